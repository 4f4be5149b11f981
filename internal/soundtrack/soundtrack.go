// Package soundtrack lets a plugin have a stream of its own played on one of
// package audio's buses. A track is presentation: nothing in it may steer a tick.
package soundtrack

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/format/sound"
	"github.com/carina-engine/carina/snapshot"
)

// Desk is a local resource, which the audio plugin fills in.
type Desk struct {
	// New returns a paused track at its beginning. It is nil in a game without
	// the audio plugin.
	//
	// open is called whenever the track begins to sound on an output: at first,
	// and after a pause or a seek. Its stream must have info's rate and channels.
	// It gets a SeekFrame at once and at each loop, may block in Read, is padded
	// with silence if it ends before info.Frames, and is closed if it is an
	// io.Closer. For a device all that happens on another goroutine, and for a
	// recording within the frame. Without an output open is never called.
	New func(info sound.Info, open func() (sound.Stream, error)) (Track, error)
	// HoldMusic makes the music wait where it is, as under a cut-scene.
	HoldMusic bool
}

// Of returns a world's.
func Of(w *ecs.World, snapshots *snapshot.Store) *Desk {
	snapshot.Local[Desk](snapshots)
	return ecs.Resource[Desk](w)
}

// Settings says how a track plays.
type Settings struct {
	Bus           string // a path from /sys/buses; empty for "effects"
	Volume        float32
	Speed         float32 // against real time; 0 means 1
	Playing, Loop bool
}

// A Track is for the game's goroutine. What it is told takes effect, without a
// click, in the next FrameAudio stage.
type Track interface {
	Set(Settings)
	// SeekTo makes the track go on from so many seconds into its stream.
	SeekTo(seconds float64)
	// Heard returns how far into the stream the listener's ears are. It wraps in
	// a loop, stops at the end, and stands still while a stream is late. live
	// says that an output's clock gave it; otherwise the frames' time did.
	Heard() (seconds float64, live bool)
	// Err returns the first error of open or of a stream, which is then silent.
	Err() error
	// Close fades the track out and lets go of it.
	Close()
}
