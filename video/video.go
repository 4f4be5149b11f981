// Package video plays films, on a texture or full screen, through the programs
// ffmpeg and ffprobe.
//
//	To                                use
//	show a cut-scene                  [Plugin.Play]
//	show a film on a surface          [Video], and "video:NAME" as the texture
//	act when that one ends            its signal "finished"
//
// Pictures follow the sound. A film's length, progress and end reach the
// simulation as recorded input, so a replay agrees with or without ffmpeg.
// Without it a film ends at once, and the log says what to install.
package video

import (
	"errors"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/video/internal/ffmpeg"
)

// Video is the component that plays a film into a texture. When one is added, a
// zero Volume becomes 1.
//
// It follows game time, and so stands still in a pause. On a local entity it
// follows real time, which suits menus.
type Video struct {
	Source  asset.ID `doc:"The film: an MP4, WebM, Matroska, Ogg or AVI file, among others." file:"film"`
	Target  string   `doc:"It shows in the texture video:NAME."`
	Bus     string   `doc:"The bus that its sound goes to; empty for effects."`
	Volume  float32  `doc:"The factor on its sound's amplitude." min:"0" max:"1000"`
	Muted   bool     `doc:"Whether it is silent."`
	Loop    bool     `doc:"Whether it starts over at its end."`
	Playing bool     `doc:"Whether it plays. This turns false at its end."`
	Paused  bool     `doc:"Whether it holds its picture and waits."`

	filled   bool     // a zero Volume is meant
	started  bool     // it has played since the last seek
	cued     bool     // it shows the picture at its time, even if it does not play
	ended    bool     // and keeps its last picture
	seeks    uint32   // counts the jumps of time
	begun    asset.ID // the source that time and duration belong to
	time     float64
	duration float64
}

// Play starts the film from its beginning, also if it is playing.
func (v *Video) Play() {
	if v.follow(); v.time != 0 || v.ended { // one that Seek has opened there stays ready
		v.Seek(0)
	}
	v.Playing, v.Paused = true, false
}

func (v *Video) moving() bool { return v.Playing && !v.Paused }

// Stop goes back to the start, blacks the texture and ends the decoding. It
// does not signal an end.
func (v *Video) Stop() {
	v.Seek(0)
	v.Playing, v.cued = false, false
}

// Seek shows the film from so many seconds on, whether it plays or not. A time
// outside the film means its nearer end.
func (v *Video) Seek(seconds float64) {
	v.follow()
	v.time, v.cued, v.ended, v.started = clampTime(seconds, v.duration), true, false, false
	v.seeks++
}

// Time returns how many seconds into the film it is.
func (v *Video) Time() float64 { return v.time }

// Duration returns the film's length in seconds, or 0 until it has been opened.
func (v *Video) Duration() float64 { return v.duration }

func clampTime(seconds, duration float64) float64 {
	if !(seconds > 0) {
		return 0
	}
	if duration > 0 {
		return min(seconds, duration)
	}
	return min(seconds, ffmpeg.MaxDuration)
}

// follow starts over for a new source.
func (v *Video) follow() {
	if v.begun != v.Source {
		v.begun, v.time, v.duration, v.ended = v.Source, 0, 0, false
	}
}

// prepare takes in what the game has done to the fields.
func (v *Video) prepare() {
	if v.follow(); v.Playing && v.ended {
		v.Seek(0)
	} else if v.started && !v.Playing {
		v.Stop()
	}
	v.cued, v.started = v.cued && v.Source != "" || v.Playing, v.Playing
}

func (v *Video) end() {
	v.Playing, v.started, v.cued, v.ended, v.time = false, false, false, true, v.duration
}

func (v *Video) checkTarget() error {
	if strings.ContainsAny(v.Target, `.:/\`) {
		return fmt.Errorf("the target %q must be a plain name, such as tv; textures then call it video:tv", v.Target)
	}
	return nil
}

func (v *Video) verify() error {
	if !(v.time >= 0 && v.time <= ffmpeg.MaxDuration && v.duration >= 0 && v.duration <= ffmpeg.MaxDuration) {
		return fmt.Errorf("its time is %v of %v", v.time, v.duration)
	}
	return nil
}

var errNoSource = errors.New("the video has no source to play")
