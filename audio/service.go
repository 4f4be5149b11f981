package audio

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// service is the component of /sys/servers/audio. The settings are the
// plugin's, so that they outlast it.
type service struct{}

func (p *Plugin) registerService(r *registry.Registry) {
	p.volume, p.maxVoices = 1, 256
	registry.ServiceAs(r, "audio", "AudioServer", service{}).
		Doc("The sound output. Destroying it fades that out and closes it, and creating it opens that again.").
		Property("masterVolume", "The factor on every sound's amplitude, from 0 to 10.",
			func(ecs.Entity) float32 { return p.MasterVolume() }, func(_ ecs.Entity, v float32) error { return p.SetMasterVolume(v) }).
		Property("muted", "Whether all is silent, whatever the master volume.",
			func(ecs.Entity) bool { return p.Muted() }, func(_ ecs.Entity, muted bool) { p.SetMuted(muted) }).
		Property("sounds", "How many Sounds there are.", func(ecs.Entity) int { return p.simulated.Count() + p.local.Count() }, nil).
		Property("playing", "How many Sounds are playing, heard or not.", func(ecs.Entity) int { return p.countPlaying() }, nil).
		Property("voices", "How many sounds the output is mixing; 0 when there is no output.", func(ecs.Entity) int { return p.countVoices() }, nil).
		Property("maxVoices", "The most sounds that are heard at once, from 1 to 1,024. Priority and then loudness decide which.",
			func(ecs.Entity) int { return p.MaxVoices() }, func(_ ecs.Entity, n int) error { return p.SetMaxVoices(n) }).
		Property("music", "The file that playMusic was last given, or nothing once that is stopped or has ended.", func(ecs.Entity) asset.ID { return p.Music() }, nil).
		Property("device", `The sound device's state: "none", "idle" until there is a sound, "open" or "failed".`,
			func(ecs.Entity) string { return p.deviceState() }, nil).
		Method("play(source, options?)", "Plays a file once. It leaves nothing behind, and is no part of the simulation.",
			func(_ ecs.Entity, source asset.ID, o scriptOptions) error { return p.fireScripted(source, nil, o) }).
		Method("playAt(source, place, options?)", "Plays a file once from a point, or from where an object is now.",
			func(_ ecs.Entity, source asset.ID, place any, o scriptOptions) error {
				point, err := p.scene.PointOf(r.Root(), place)
				if err != nil {
					return err
				}
				return p.fireScripted(source, &point, o)
			}).
		Method("playMusic(source, options?)", "Loops a file on the bus music, cross-fading from what plays there.",
			func(_ ecs.Entity, source asset.ID, o scriptMusicOptions) error {
				return p.playMusic(source, MusicOptions{o.Fade, orOne(o.Volume), o.Once})
			}).
		Method("stopMusic(fade?)", "Fades the music out over so many seconds.", func(_ ecs.Entity, fade float32) error { return p.StopMusic(fade) }).
		Method("stopAll()", "Stops every sound and the music. This changes the simulation, so it is not for a frame's scripts.", func(ecs.Entity) { p.StopAll() }).
		Module("audio")
	r.AliasClass("AudioServer", "nAudioServer", "nAudioServer3", "nDSoundServer3", "nOpenALServer")
	registryx.SetRestart(r, "audio", func() error {
		p.closed, p.failed = false, false
		return nil
	}, func() error {
		p.closed = true
		p.stopDevice()
		return nil
	})
}

// SetMasterVolume sets the factor on every sound's amplitude, from 0 to 10. Like
// muting, it is no part of the simulation.
func (p *Plugin) SetMasterVolume(volume float32) error {
	if !(volume >= 0 && volume <= 10) {
		return fmt.Errorf("the master volume is %v, but must be from 0 to 10", volume)
	}
	p.volume = volume
	return nil
}

// MasterVolume returns the factor on every sound's amplitude, which starts as 1.
func (p *Plugin) MasterVolume() float32 { return p.volume }

// SetMuted silences the mix, or ends that. Sounds keep their time meanwhile.
func (p *Plugin) SetMuted(muted bool) { p.muted = muted }

// Muted reports whether the mix is silenced.
func (p *Plugin) Muted() bool { return p.muted }

// SetMaxVoices sets how many sounds are heard at once, from 1 to 1,024.
func (p *Plugin) SetMaxVoices(n int) error {
	const most = mixer.Slots / 2 // as many again may be fading out
	if n < 1 || n > most {
		return fmt.Errorf("the limit on voices is %d, but must be from 1 to %d", n, most)
	}
	p.maxVoices = n
	return nil
}

// MaxVoices returns how many sounds are heard at once, which starts as 256.
func (p *Plugin) MaxVoices() int { return p.maxVoices }

func (p *Plugin) masterGain() float32 {
	if p.muted || p.closed {
		return 0
	}
	return p.volume
}

// StopAll stops every [Sound], what [Plugin.Play] began, and the music. That
// changes the simulation, so call it in a tick or between frames.
func (p *Plugin) StopAll() {
	p.shots = slices.Delete(p.shots, 0, len(p.shots))
	for _, q := range [...]*ecs.Query2[Sound, playback]{p.simulated, p.local} {
		for s := range q.Each() {
			s.Stop()
		}
	}
}

func (p *Plugin) countPlaying() (n int) {
	for _, q := range [...]*ecs.Query2[Sound, playback]{p.simulated, p.local} {
		for s := range q.Each() {
			if s.Playing {
				n++
			}
		}
	}
	return n
}

func (p *Plugin) countVoices() (n int) {
	for _, m := range p.mixers {
		if m != nil {
			n = max(n, m.Busy())
		}
	}
	return n
}

func (p *Plugin) deviceState() string {
	switch {
	case p.device == nil:
		return "none"
	case p.failed:
		return "failed"
	case p.mixers[toDevice] == nil:
		return "idle"
	}
	return "open"
}
