// Package pcm holds what the decoders of sound files have in common.
package pcm

import (
	"fmt"
	"math/bits"
)

// Limits of every format.
const (
	MaxRate     = 768_000
	MaxChannels = 32
	MaxLevel    = 1 << 16 // 96 dB over full scale: a sample beyond it is damage
)

// Info describes a sound.
type Info struct {
	Format   string   // "WAV", "Ogg Vorbis", "MP3" or "FLAC"
	Rate     int      // frames a second
	Channels int      // samples a frame
	Frames   int64    // the exact length
	Speakers Speakers // whom the channels are for; 0 if unknown

	// The frames from LoopStart to just before LoopEnd are the part that the
	// file asks to have repeated. Both are 0 if it names none.
	LoopStart, LoopEnd int64
}

// Check refuses a rate or a number of channels beyond the limits.
func (i Info) Check() error {
	switch {
	case i.Channels < 1 || i.Channels > MaxChannels:
		return fmt.Errorf("the %s file has %d channels; the limit is 1 to %d", i.Format, i.Channels, MaxChannels)
	case i.Rate < 1 || i.Rate > MaxRate:
		return fmt.Errorf("the %s file's rate is %d Hz; the limit is 1 to %d", i.Format, i.Rate, MaxRate)
	}
	return nil
}

// A Decoder gives a file's samples in blocks of its own choosing. Package
// sound cuts them to what is asked for, and to the sound's length.
type Decoder interface {
	Info() Info
	// Next returns the next block of interleaved frames, which may be empty
	// and lasts until the next call, or io.EOF if there is none.
	Next() ([]float32, error)
	// Locate makes the next block begin at or shortly before a frame, and
	// returns where. That is negative if the sound's start is to be cut off.
	// It is called before the first Next, and after any error.
	Locate(frame int64) (int64, error)
}

// Speakers is WAV's channel mask. The channels are those of its bits, from
// the lowest up.
type Speakers uint32

// The speakers of layouts up to 7.1.
const (
	FrontLeft Speakers = 1 << iota
	FrontRight
	FrontCenter
	LowFrequency
	BackLeft
	BackRight
	FrontLeftOfCenter
	FrontRightOfCenter
	BackCenter
	SideLeft
	SideRight
)

// Layout returns mask if it has a speaker for each channel, and otherwise the
// layout that Vorbis and FLAC both give to so many channels.
func Layout(mask Speakers, channels int) Speakers {
	const front, back, side = FrontLeft | FrontRight, BackLeft | BackRight, SideLeft | SideRight
	const core = front | FrontCenter | LowFrequency
	usual := [...]Speakers{1: FrontCenter, front, front | FrontCenter, front | back,
		front | FrontCenter | back, core | back, core | BackCenter | side, core | back | side}
	switch {
	case bits.OnesCount32(uint32(mask)) == channels:
		return mask
	case channels < len(usual):
		return usual[channels]
	}
	return 0
}
