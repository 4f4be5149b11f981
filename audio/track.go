package audio

import (
	"cmp"
	"slices"
	"time"

	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/internal/format/sound"
	"github.com/carina-engine/carina/internal/soundtrack"
)

// A track is another plugin's stream. Unlike a Sound, it takes its time from
// the output.
type track struct {
	Sound
	playback
	plugin *Plugin
	joined float64 // the time at which it last began to sound
	err    error
}

func (p *Plugin) newTrack(info sound.Info, open func() (sound.Stream, error)) (soundtrack.Track, error) {
	clip, err := mixer.Stream(info, open)
	if err != nil {
		return nil, err
	}
	t := &track{Sound: Sound{Priority: mostPriority}, playback: playback{clip: clip}, plugin: p}
	p.tracks = append(p.tracks, t)
	return t, nil
}

func (t *track) Set(s soundtrack.Settings) {
	t.Bus, t.Volume, t.Pitch, t.Playing, t.Loop = s.Bus, s.Volume, s.Speed, s.Playing, s.Loop
}

func (t *track) SeekTo(seconds float64) {
	t.time = min(saneTime(seconds), t.clip.Duration())
	t.silence()
}

// played returns the time that the first output with a voice has mixed up to.
func (t *track) played() (seconds float64, output int, ok bool) {
	for output, m := range t.plugin.mixers {
		if v := t.voices[output]; m != nil && m.Playing(v) {
			t.err = cmp.Or(t.err, m.Err(v))
			return m.Played(v), output, t.err == nil
		}
	}
	return 0, 0, false
}

func (t *track) within(seconds float64) float64 {
	if t.Loop {
		return t.clip.Wrap(seconds)
	}
	return min(seconds, t.clip.Duration())
}

func (t *track) Heard() (seconds float64, live bool) {
	seconds, output, live := t.played()
	if !live {
		return t.time, false
	}
	lag := float64(mixer.Delay) / Rate
	if d, ok := t.plugin.device.(interface{ Latency() time.Duration }); ok && output == toDevice {
		lag += d.Latency().Seconds()
	}
	return t.within(max(seconds-float64(lag*t.speed()), min(t.joined, seconds))), true
}

func (t *track) Err() error {
	t.played()
	return t.err
}

func (t *track) Close() {
	t.silence()
	t.plugin.tracks = slices.DeleteFunc(t.plugin.tracks, func(other *track) bool { return other == t })
}

func (t *track) advance(dt float32) {
	if seconds, _, ok := t.played(); ok {
		t.time = t.within(seconds)
	}
	if !t.Playing || !t.Loop && !t.voiced() && t.time >= t.clip.Duration() {
		t.silence()
		return
	}
	if !t.voiced() || t.as.loop != t.Loop {
		t.cued, t.from, t.joined = true, t.time, t.time
	}
	t.live, t.time = true, t.within(t.time+float64(float64(dt)*t.speed()))
}
