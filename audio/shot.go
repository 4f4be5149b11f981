package audio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
)

// Options refine [Plugin.Play]. A zero Volume, Pitch or Radius means 1, and the
// fields that a [Sound] has too mean what they do there.
type Options struct {
	Volume, Pitch float32
	// Each playing differs at random by up to this fraction, either way.
	VolumeVariation, PitchVariation float32

	Bus           string
	Priority      int
	Falloff       Falloff
	Radius, Range float32
}

// scriptOptions is Options for those who can leave a field out, and so mean a
// volume of 0 when they give one.
type scriptOptions struct {
	Volume          *float32 `doc:"The factor on the file's amplitude. The default is 1." min:"0" max:"1000"`
	Pitch           *float32 `doc:"The speed: 2 is an octave higher. The default is 1." min:"0.01" max:"100"`
	VolumeVariation float32  `doc:"The fraction by which the volume differs at random, either way." min:"0" max:"1"`
	PitchVariation  float32  `doc:"The fraction by which the pitch differs at random, either way." min:"0" max:"1"`
	Bus             string   `doc:"The bus, as a path from /sys/buses. The default is effects."`
	Priority        int      `doc:"When there are too many sounds, those of a higher priority are heard." min:"-1000" max:"1000"`
	Falloff         Falloff  `doc:"How it fades with distance beyond its radius."`
	Radius          *float32 `doc:"Metres within which it has its full volume. The default is 1." min:"0.0001"`
	Range           float32  `doc:"Metres beyond which it is silent. The default is no limit." min:"0"`
	Loop            bool     `doc:"Must be false: to loop a file, create a Sound."`
}

func (p *Plugin) fireScripted(source asset.ID, point *geom.Vec3, s scriptOptions) error {
	if s.Loop {
		return errors.New(`an event sound cannot loop, since nothing could stop it; create a "Sound" with loop: true, or use playMusic`)
	}
	return p.fire(source, point, Options{orOne(s.Volume), orOne(s.Pitch), s.VolumeVariation, s.PitchVariation, s.Bus, s.Priority, s.Falloff, orOne(s.Radius), s.Range})
}

func orOne(given *float32) float32 {
	if given == nil {
		return 1
	}
	return *given
}

func (o Options) check() error {
	return cmp.Or(within("volume", o.Volume, 0, 1000), within("pitch", cmp.Or(o.Pitch, 1), 0.01, 100),
		within("volume's variation", o.VolumeVariation, 0, 1), within("pitch's variation", o.PitchVariation, 0, 1),
		within("priority", float32(o.Priority), -mostPriority, mostPriority),
		within("radius", o.Radius, 0, math.MaxFloat32), within("range", o.Range, 0, math.MaxFloat32))
}

func within(what string, value, least, most float32) error {
	switch {
	case value >= least && value <= most:
		return nil
	case most == math.MaxFloat32:
		return fmt.Errorf("the %s is %v, but must be finite and at least %v", what, value, least)
	}
	return fmt.Errorf("the %s is %v, but must be from %v to %v", what, value, least, most)
}

// mostShots bounds the memory of sounds that are begun faster than they end.
const mostShots = 4096

// A shot is a sound without an entity.
type shot struct {
	Sound
	playback
	place    geom.Affine
	realTime bool
	preview  bool // an editor plays it

	music bool
	// For music: its full volume, how far it has faded in, from 0 to 1, and the change in a second.
	full, faded, fading float32
}

// Play plays a file once, with at most one Options. It leaves nothing behind and
// is no part of the simulation. The sound follows game time, or real time if it
// is begun in a pause.
func (p *Plugin) Play(source asset.ID, options ...Options) error {
	return p.fire(source, nil, one(options).withVolume())
}

// PlayAt is [Plugin.Play] for a sound that is heard from a point in the world.
func (p *Plugin) PlayAt(source asset.ID, point geom.Vec3, options ...Options) error {
	return p.fire(source, &point, one(options).withVolume())
}

func one[T any](options []T) (o T) {
	if len(options) > 1 {
		panic("audio: give one set of options at most")
	} else if len(options) == 1 {
		o = options[0]
	}
	return o
}

func (o Options) withVolume() Options {
	o.Volume = cmp.Or(o.Volume, 1)
	return o
}

func (p *Plugin) fire(source asset.ID, point *geom.Vec3, o Options) error {
	clip, err := p.load(source)
	if err = cmp.Or(err, o.check()); err != nil || len(p.shots) >= mostShots {
		return err
	}
	vary := func(by float32) float32 { return 1 + float32(by*(2*p.random.Float32()-1)) }
	s := shot{
		Sound: Sound{
			Source: source, Bus: o.Bus, Priority: o.Priority, Falloff: o.Falloff, Radius: o.Radius, Range: o.Range, Doppler: 1,
			Volume: o.Volume * vary(o.VolumeVariation), Pitch: cmp.Or(o.Pitch, 1) * vary(o.PitchVariation), Playing: true, Spatial: point != nil,
		},
		playback: playback{source: source, clip: clip}, realTime: p.paused(),
		preview: p.stage.Mode == stage.Editing && !journal.Of(p.app.World).Simulating(),
	}
	if point != nil {
		s.place[0][3], s.place[1][3], s.place[2][3] = point.X, point.Y, point.Z
	}
	p.shots = append(p.shots, s)
	return nil
}

func (p *Plugin) offerShots(wall, game, preview pace) {
	kept := 0
	for i := range p.shots {
		s := &p.shots[i]
		if (s.fading >= 0 || s.faded > 0) && (s.Playing || s.cued || s.voiced()) {
			if kept != i {
				p.shots[kept] = *s
			}
			kept++
		}
	}
	p.shots = slices.Delete(p.shots, kept, len(p.shots))
	for i := range p.shots {
		s, at := &p.shots[i], game
		if s.preview {
			at = preview
		} else if s.realTime {
			at = wall
		}
		if s.music {
			if p.guests.HoldMusic {
				at = pace{}
			}
			s.faded = geom.Clamp(s.faded+float32(s.fading*at.dt), 0, 1)
			sin, _ := geom.Sincos(s.faded * (math.Pi / 2))
			s.Volume = s.full * sin
		}
		s.advance(&s.playback, float64(at.dt))
		p.offer(&s.Sound, &s.playback, &place{Affine: &s.place}, at)
	}
}
