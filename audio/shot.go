package audio

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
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
	Volume          *float32 `doc:"The factor on the file's amplitude. The default is 1."`
	Pitch           float32  `doc:"The speed: 2 is an octave higher. The default is 1." min:"0" max:"100"`
	VolumeVariation float32  `doc:"The fraction by which the volume differs at random, either way." min:"0" max:"1"`
	PitchVariation  float32  `doc:"The fraction by which the pitch differs at random, either way." min:"0" max:"1"`
	Bus             string   `doc:"The bus, as a path from /sys/buses. The default is effects."`
	Priority        int      `doc:"When there are too many sounds, those of a higher priority are heard." min:"-1000" max:"1000"`
	Falloff         Falloff  `doc:"How it fades with distance beyond its radius."`
	Radius          float32  `doc:"Metres within which it has its full volume. The default is 1." min:"0"`
	Range           float32  `doc:"Metres beyond which it is silent. The default is no limit." min:"0"`
}

func (s scriptOptions) options() Options {
	o := Options{1, s.Pitch, s.VolumeVariation, s.PitchVariation, s.Bus, s.Priority, s.Falloff, s.Radius, s.Range}
	if s.Volume != nil {
		o.Volume = *s.Volume
	}
	return o
}

// mostShots bounds the memory of sounds that are begun faster than they end.
const mostShots = 4096

// A shot is a sound without an entity.
type shot struct {
	Sound
	playback
	place    geom.Affine
	realTime bool

	// For music: how far it has faded in, from 0 to 1, and the change in a second.
	faded, fading float32
}

// Play plays a file once, with at most one Options. It leaves nothing behind and
// is no part of the simulation. The sound follows game time, or real time if it
// is begun in a pause.
func (p *Plugin) Play(source asset.ID, options ...Options) error {
	return p.fire(source, nil, one(options))
}

// PlayAt is [Plugin.Play] for a sound that is heard from a point in the world.
func (p *Plugin) PlayAt(source asset.ID, point geom.Vec3, options ...Options) error {
	return p.fire(source, &point, one(options))
}

func one(options []Options) (o Options) {
	if len(options) > 1 {
		panic("audio: give one Options at most")
	} else if len(options) == 1 {
		o = options[0]
	}
	o.Volume = cmp.Or(o.Volume, 1)
	return o
}

func (p *Plugin) fire(source asset.ID, point *geom.Vec3, o Options) error {
	clip, err := p.load(source)
	if err != nil || len(p.shots) >= mostShots {
		return err
	}
	vary := func(by float32) float32 { return 1 + float32(by*(2*p.random.Float32()-1)) }
	s := shot{
		Sound: Sound{
			Source: source, Bus: o.Bus, Priority: o.Priority, Falloff: o.Falloff, Radius: o.Radius, Range: o.Range, Doppler: 1,
			Volume: o.Volume * vary(o.VolumeVariation), Pitch: cmp.Or(o.Pitch, 1) * vary(o.PitchVariation), Playing: true, Spatial: point != nil,
		},
		playback: playback{source: source, clip: clip}, realTime: p.paused(),
	}
	if point != nil {
		s.place[0][3], s.place[1][3], s.place[2][3] = point.X, point.Y, point.Z
	}
	p.shots = append(p.shots, s)
	return nil
}

// PlayMusic loops a file on the bus "music", in real time. It cross-fades at
// constant power from the music before, over so many seconds. Music that is
// playing already goes on, and after an error nothing changes.
func (p *Plugin) PlayMusic(source asset.ID, fade float32) error {
	clip, err := p.load(source)
	if err != nil || source == p.Music() {
		return err
	}
	p.StopMusic(fade)
	i := slices.IndexFunc(p.shots, func(s shot) bool { return s.Loop && s.Source == source && s.faded > 0 })
	if i < 0 {
		i, p.shots = len(p.shots), append(p.shots, shot{
			Sound:    Sound{Source: source, Bus: musicBus, Priority: mostPriority, Loop: true, Playing: true},
			playback: playback{source: source, clip: clip}, realTime: true,
		})
	}
	p.shots[i].fade(1, fade)
	return nil
}

// StopMusic fades the music out over so many seconds.
func (p *Plugin) StopMusic(fade float32) {
	for i := range p.shots {
		if s := &p.shots[i]; s.Loop {
			before := s.fading
			s.fade(-1, fade)
			s.fading = min(s.fading, before) // what is on its way out is not held up
		}
	}
}

// Music returns the file that PlayMusic was last given, or "" once that is stopped.
func (p *Plugin) Music() asset.ID {
	for i := range p.shots {
		if p.shots[i].fading > 0 {
			return p.shots[i].Source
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

func (p *Plugin) offerShots(wall, game pace) {
	kept := 0
	for i := range p.shots {
		s := &p.shots[i]
		if s.Playing && (s.fading >= 0 || s.faded > 0) || !s.Loop && (s.cued || s.voiced()) {
			if kept != i {
				p.shots[kept] = *s
			}
			kept++
		}
	}
	p.shots = slices.Delete(p.shots, kept, len(p.shots))
	for i := range p.shots {
		s, at := &p.shots[i], game
		if s.realTime {
			at = wall
		}
		if s.Loop {
			s.faded = geom.Clamp(s.faded+float32(s.fading*at.dt), 0, 1)
			s.Volume, _ = geom.Sincos(s.faded * (math.Pi / 2))
		}
		s.advance(&s.playback, float64(at.dt))
		p.offer(&s.Sound, &s.playback, &place{Affine: &s.place}, at)
	}
}
