// Package audio plays sounds, plainly or from a place in the scene.
//
// Whether a [Sound] plays, and how far it has got, is part of the simulation
// and counted in ticks. What is heard follows that, so a game has the same hash
// with a sound device, without one, and when one fails.
//
//	To                            use
//	play a file once              Plugin.Play, Plugin.PlayAt
//	give an entity a sound        Sound, with Playing or Sound.Play
//	play and cross-fade music     Plugin.PlayMusic, Plugin.StopMusic
//	hear from another place       Listener
//	turn down, filter or duck     Bus, Plugin.Bus, Plugin.SetMasterVolume
//	give a room its echo          ReverbZone
//	hear it                       the plugin of package audio/device
//	write the mix to a file       Plugin.RecordTo, Plugin.RecordSurroundTo
//	send the mix elsewhere        Plugin.Attach
package audio

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio/internal/mixer"
)

// Sound is the component that plays a file. When a new one is added, a zero
// Volume, Pitch, Radius or Doppler becomes 1.
//
// It follows game time, and so is silent in a pause and deeper in slow motion.
// On a local entity it follows real time, which suits menus.
type Sound struct {
	Source   asset.ID `doc:"The WAV, Ogg Vorbis, MP3 or FLAC file." file:"sound"`
	Bus      string   `doc:"The bus that it plays on, as a path from /sys/buses. The default is effects."`
	Volume   float32  `doc:"The factor on the file's amplitude." min:"0" max:"1000"`
	Pitch    float32  `doc:"The speed: 2 is an octave higher and half as long." min:"0.01" max:"100"`
	Priority int      `doc:"When there are too many sounds, those of a higher priority are heard." min:"-1000" max:"1000"`
	Loop     bool     `doc:"Whether it starts over at its end, or repeats the part that its file names."`
	Playing  bool     `doc:"Whether it plays. This turns false at its end."`
	Paused   bool     `doc:"Whether it waits, in silence, where it has got to."`

	Spatial    bool    `doc:"Whether it is heard from its place."`
	Falloff    Falloff `doc:"How a spatial sound fades with distance beyond its radius."`
	Radius     float32 `doc:"Metres within which a spatial sound has its full volume." min:"0.0001"`
	Range      float32 `doc:"Metres beyond which a spatial sound is silent; 0 for no limit." min:"0"`
	ConeInner  float32 `doc:"The width in radians of the cone ahead in which a spatial sound has its full volume." min:"0" max:"6.2832"`
	ConeOuter  float32 `doc:"The width in radians of the cone outside which it has coneVolume. With both cones at 0 it sounds all around." min:"0" max:"6.2832"`
	ConeVolume float32 `doc:"The factor on its amplitude outside the outer cone." min:"0" max:"1"`
	Doppler    float32 `doc:"How much motion changes a spatial sound's pitch: 1 as in air, 0 not at all." min:"0" max:"100"`

	filled   bool     // its zeros are meant
	rewound  bool     // time has been set since the last tick
	begun    asset.ID // the source that time counts in; empty until a tick has begun it
	time     float64
	duration float64
}

// Play starts the sound from its beginning, also if it is playing.
func (s *Sound) Play() { s.Playing, s.Paused, s.rewound, s.time = true, false, true, 0 }

// Stop ends the sound, with a fade too short to notice.
func (s *Sound) Stop() { s.Playing, s.rewound, s.time = false, true, 0 }

// Seek makes the sound go on from so many seconds into its file: now, or
// once Playing is set.
func (s *Sound) Seek(seconds float64) { s.rewound, s.time = true, saneTime(seconds) }

func saneTime(seconds float64) float64 {
	if seconds > 0 {
		return min(seconds, math.MaxInt32)
	}
	return 0
}

// Time returns how many seconds of the file have been played.
func (s *Sound) Time() float64 { return s.time }

// Duration returns the file's length in seconds, or 0 until a tick has loaded it.
func (s *Sound) Duration() float64 { return s.duration }

func (s *Sound) verify() error {
	if !(s.time >= 0 && s.time <= math.MaxInt32) {
		return fmt.Errorf("its time is %v", s.time)
	}
	return nil
}

func (s *Sound) fillDefaults() {
	if !s.filled {
		s.Volume, s.Pitch, s.Radius, s.Doppler = cmp.Or(s.Volume, 1), cmp.Or(s.Pitch, 1), cmp.Or(s.Radius, 1), cmp.Or(s.Doppler, 1)
		s.filled = true
	}
}

// speed is Pitch within the range that scripts are held to.
func (s *Sound) speed() float64 {
	if pitch := cmp.Or(s.Pitch, 1); pitch > 0.01 {
		return min(float64(pitch), 100)
	}
	return 0.01 // for NaN too
}

// playback is the derived side of a Sound.
type playback struct {
	source asset.ID    // what clip was loaded from
	clip   *mixer.Clip // nil if that failed
	// cued is set from a sound's beginning until a frame starts its voices. A
	// short sound may have ended by then, and must be heard all the same.
	cued bool
	from float64 // the seconds at which it was cued
	live bool    // it was playing when the last tick ended

	voices [outputCount]mixer.Voice
	as     routing // what the voices were started with
	quiet  float32 // seconds for which they have been inaudible
	broken bool    // their stream's error has been reported
	motion motion
	shift  float32 // Doppler's factor on the pitch; 0 until it is known
}

// routing is what a voice cannot change.
type routing struct {
	bus           int
	loop, spatial bool
}

// silence lets go of the voices, which then fade out.
func (b *playback) silence() { *b = playback{source: b.source, clip: b.clip} }

func (b *playback) voiced() bool { return b.voices != [outputCount]mixer.Voice{} }

// advance moves the sound on by dt seconds, and reports that it reached its end.
func (s *Sound) advance(b *playback, dt float64) (finished bool) {
	if s.duration = 0; b.clip != nil {
		s.duration = b.clip.Duration()
	}
	switch {
	case !s.Playing || b.clip == nil:
		if b.live {
			b.silence()
		}
		if s.Playing || !s.rewound || s.time == 0 { // a seek waits
			s.end()
		}
		return false
	case s.Paused:
		b.silence()
		return false
	case s.rewound || s.begun != s.Source:
		if !s.rewound {
			s.time = 0
		}
		s.rewound, s.begun, b.cued, b.from = false, s.Source, true, s.time
	}
	b.live = true
	s.time += float64(dt * s.speed())
	// A sum of ticks falls a rounding error short of a whole number of them.
	const slack = 1e-9
	switch length := s.duration; {
	case s.Loop && length > 0:
		s.time = b.clip.Wrap(s.time)
	case s.time >= length-slack:
		// The voices stay, since the output is a little behind.
		b.live = false
		s.end()
	}
	return !b.live
}

func (s *Sound) end() { s.Playing, s.rewound, s.begun, s.time = false, false, "", 0 }
