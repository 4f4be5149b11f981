package audio

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
)

// MusicOptions refine [Plugin.PlayMusic].
type MusicOptions struct {
	Fade   float32 // seconds of the cross-fade
	Volume float32 // the factor on the file's amplitude; 0 means 1
	Once   bool    // it ends with its file, instead of looping
}

// scriptMusicOptions is to MusicOptions what scriptOptions is to Options.
type scriptMusicOptions struct {
	Fade   float32  `doc:"Seconds of the cross-fade from the music before." min:"0"`
	Volume *float32 `doc:"The factor on the file's amplitude. The default is 1." min:"0" max:"1000"`
	Once   bool     `doc:"Ends with the file, instead of looping."`
}

// PlayMusic loops a file on the bus "music", in real time, with at most one
// MusicOptions. It cross-fades at constant power from the music before. Music
// that is playing already goes on with the new options, and after an error
// nothing changes.
func (p *Plugin) PlayMusic(source asset.ID, options ...MusicOptions) error {
	o := one(options)
	o.Volume = cmp.Or(o.Volume, 1)
	return p.playMusic(source, o)
}

func (p *Plugin) playMusic(source asset.ID, o MusicOptions) error {
	clip, err := p.load(source)
	if err = cmp.Or(err, within("volume", o.Volume, 0, 1000), checkFade(o.Fade)); err != nil {
		return err
	}
	i := slices.IndexFunc(p.shots, func(s shot) bool {
		return s.music && s.Playing && s.Source == source && (s.faded > 0 || s.fading > 0)
	})
	if i < 0 {
		i, p.shots = len(p.shots), append(p.shots, shot{
			Sound:    Sound{Source: source, Bus: musicBus, Priority: mostPriority, Playing: true},
			playback: playback{source: source, clip: clip}, realTime: true, music: true,
		})
	}
	s := &p.shots[i]
	if s.full, s.Loop = o.Volume, !o.Once; s.fading <= 0 {
		p.fadeMusicOut(o.Fade)
		s.fade(1, o.Fade)
	}
	return nil
}

func checkFade(seconds float32) error { return within("fade", seconds, 0, math.MaxFloat32) }

// StopMusic fades the music out over so many seconds.
func (p *Plugin) StopMusic(fade float32) error {
	err := checkFade(fade)
	if err == nil {
		p.fadeMusicOut(fade)
	}
	return err
}

func (p *Plugin) fadeMusicOut(seconds float32) {
	for i := range p.shots {
		if s := &p.shots[i]; s.music {
			before := s.fading
			s.fade(-1, seconds)
			s.fading = min(s.fading, before) // what is on its way out is not held up
		}
	}
}

// Music returns the file that PlayMusic was last given, or "" once that is stopped or has ended.
func (p *Plugin) Music() asset.ID {
	for i := range p.shots {
		if s := &p.shots[i]; s.fading > 0 && s.Playing {
			return s.Source
		}
	}
	return ""
}

func (s *shot) fade(direction, seconds float32) {
	if s.fading = direction; seconds > 1e-3 {
		s.fading /= min(seconds, math.MaxInt32)
	} else {
		s.faded = max(direction, 0)
	}
}
