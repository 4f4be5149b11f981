// Package audio plays sounds, plainly or from a place in the scene.
//
// Whether a [Sound] plays, and how far it has got, is part of the simulation
// and counted in ticks. What is heard follows that, so a game has the same hash
// with a sound device, without one, and when one fails.
//
//	To                          use
//	play a WAV file             Sound, with Playing or Sound.Play
//	hear it                     the plugin of package audio/device
//	turn it all down            Plugin.SetMasterVolume, Plugin.SetMuted
//	write the mix to a file     Plugin.RecordTo
//	send the mix elsewhere      Plugin.Attach
package audio

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio/internal/mixer"
)

// Sound is the component that plays a file. When one is added, a zero Volume,
// Pitch or Radius becomes 1.
//
// It follows game time, and so is silent in a pause and deeper in slow motion.
// On a local entity it follows real time, which suits menus and music.
type Sound struct {
	Source  asset.ID `doc:"The WAV file."`
	Volume  float32  `doc:"The factor on the file's amplitude." min:"0" max:"1000"`
	Pitch   float32  `doc:"The speed: 2 is an octave higher and half as long." min:"0.01" max:"100"`
	Radius  float32  `doc:"Metres within which a spatial sound has its full volume. At twice that it has half." min:"0.0001"`
	Loop    bool     `doc:"Whether it starts over at its end."`
	Spatial bool     `doc:"Whether it is heard from its place, by the active camera."`
	Playing bool     `doc:"Whether it plays. This turns false at its end."`

	rewound bool     // by Play or Stop, since the last tick
	begun   asset.ID // the source that time counts in; empty until a tick has begun it
	time    float64
}

// Play starts the sound from its beginning, also if it is playing.
func (s *Sound) Play() { s.Playing, s.rewound, s.time = true, true, 0 }

// Stop ends the sound, with a fade too short to notice.
func (s *Sound) Stop() { s.Playing, s.rewound, s.time = false, true, 0 }

// Time returns how many seconds of the file have been played.
func (s *Sound) Time() float64 { return s.time }

func (s *Sound) verify() error {
	if !(s.time >= 0 && s.time <= math.MaxInt32) {
		return fmt.Errorf("its time is %v", s.time)
	}
	return nil
}

func (s *Sound) fillDefaults() {
	for _, field := range [...]*float32{&s.Volume, &s.Pitch, &s.Radius} {
		if *field == 0 {
			*field = 1
		}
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
	cued   bool
	live   bool // it was playing when the last tick ended
	voices [outputCount]mixer.Voice
}

// silence lets go of the voices, which the next sweep stops.
func (b *playback) silence() { *b = playback{source: b.source, clip: b.clip} }

// advance moves the sound on by dt seconds.
func (s *Sound) advance(b *playback, dt float64) {
	switch {
	case !s.Playing || b.clip == nil:
		if b.live {
			b.silence()
		}
		s.end()
		return
	case s.rewound || s.begun != s.Source:
		s.rewound, s.begun, s.time, b.cued = false, s.Source, 0, true
	}
	b.live = true
	s.time += float64(dt * s.speed())
	// A sum of ticks falls a rounding error short of a whole number of them.
	const slack = 1e-9
	switch length := b.clip.Duration(); {
	case s.Loop && length > 0:
		s.time = math.Mod(s.time, length)
	case s.time >= length-slack:
		// The voices stay, since the output is a little behind.
		b.live = false
		s.end()
	}
}

func (s *Sound) end() { s.Playing, s.rewound, s.begun, s.time = false, false, "", 0 }
