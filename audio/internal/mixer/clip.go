package mixer

import (
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/internal/format/sound"
	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// A Clip is a sound that any number of voices may play: either from memory, or
// each from a stream of its own. Once made, it is for the game's goroutine.
type Clip struct {
	info    sound.Info // its loop is never empty, unless the sound is
	open    func() (sound.Stream, error)
	planes  [Surround + 1][][]float32 // by the number of channels; empty for a stream
	natural int                       // the fewest channels that lose nothing: 1, 2 or 6
}

// Stream returns a clip whose every voice calls open, and closes what that
// returns if it is an io.Closer.
func Stream(info sound.Info, open func() (sound.Stream, error)) (*Clip, error) {
	if err := info.Check(); err != nil {
		return nil, err
	}
	if info.Speakers = pcm.Layout(info.Speakers, info.Channels); info.Speakers == 0 {
		return nil, fmt.Errorf("the sound has %d channels and names no speakers for them; the limit is then 8", info.Channels)
	}
	if info.Frames < 0 {
		return nil, errors.New("the sound has no length")
	}
	if info.LoopStart < 0 || info.LoopEnd <= info.LoopStart || info.LoopEnd > info.Frames {
		info.LoopStart, info.LoopEnd = 0, info.Frames
	}
	c := &Clip{info: info, open: open, natural: info.Channels}
	if c.natural > Stereo {
		c.natural = Surround
	}
	return c, nil
}

// NewClip returns a clip in memory, of samples that lie frame after frame.
func NewClip(info sound.Info, samples []float32) (*Clip, error) {
	info.Frames = int64(len(samples) / max(info.Channels, 1))
	c, err := Stream(info, nil)
	if err != nil {
		return nil, err
	}
	planes := newPlanes(c.natural, int(info.Frames))
	for channel, shares := range fold(c.info.Speakers, info.Channels, c.natural) {
		gather(planes[channel], samples, shares)
	}
	c.planes[c.natural] = planes
	return c, nil
}

// Duration returns the clip's length in seconds.
func (c *Clip) Duration() float64 { return float64(c.info.Frames) / float64(c.info.Rate) }

// Wrap returns where a loop is after so many seconds.
func (c *Clip) Wrap(seconds float64) float64 {
	start, end := c.Loop()
	if seconds < end || end == start {
		return seconds
	}
	return start + math.Mod(seconds-start, end-start)
}

// Loop returns the seconds between which a loop repeats.
func (c *Clip) Loop() (start, end float64) {
	return float64(c.info.LoopStart) / float64(c.info.Rate), float64(c.info.LoopEnd) / float64(c.info.Rate)
}

// wrap is Wrap in frames.
func (c *Clip) wrap(frame int64) int64 {
	if frame < c.info.LoopEnd {
		return frame
	}
	return c.info.LoopStart + (frame-c.info.LoopStart)%(c.info.LoopEnd-c.info.LoopStart)
}

// folded returns the samples in no more channels than they have.
func (c *Clip) folded(channels int) [][]float32 {
	if c.planes[channels] == nil {
		planes := newPlanes(channels, int(c.info.Frames))
		for to, shares := range fold(pcm.Layout(0, c.natural), c.natural, channels) {
			for from, share := range shares {
				for i, s := range c.planes[c.natural][from] {
					planes[to][i] += float32(s * share)
				}
			}
		}
		c.planes[channels] = planes
	}
	return c.planes[channels]
}

func newPlanes(channels, frames int) [][]float32 {
	planes := make([][]float32, channels)
	for c := range planes {
		planes[c] = make([]float32, frames)
	}
	return planes
}

// gather makes one channel of interleaved frames, given each channel's share.
func gather(dst, frames, shares []float32) {
	for i := range dst {
		var sum float32
		for c, s := range frames[i*len(shares):][:len(shares)] {
			sum += float32(s * shares[c])
		}
		// What nobody can hear would breed slow subnormal numbers.
		if size := math.Abs(float64(sum)); !(size > 1e-9 && size < math.MaxInt32) {
			sum = 0
		}
		dst[i] = sum
	}
}

// fold returns, for each of 1, 2 or 6 channels, the shares in it of a sound's.
func fold(speakers pcm.Speakers, from, to int) [][]float32 {
	const half = math.Sqrt2 / 2 // of the power
	shares, speaker := newPlanes(to, from), pcm.Speakers(1)
	for c := range from {
		for speakers&speaker == 0 {
			speaker <<= 1
		}
		var s [Surround]float32
		switch speaker {
		case pcm.FrontLeft, pcm.FrontLeftOfCenter:
			s[FrontLeft] = 1
		case pcm.FrontRight, pcm.FrontRightOfCenter:
			s[FrontRight] = 1
		case pcm.LowFrequency:
			s[Subwoofer] = 1
		case pcm.BackLeft, pcm.SideLeft:
			s[BackLeft] = 1
		case pcm.BackRight, pcm.SideRight:
			s[BackRight] = 1
		case pcm.BackCenter:
			s[BackLeft], s[BackRight] = half, half
		default:
			s[Centre] = 1
		}
		speaker <<= 1
		if from <= Stereo { // whatever speakers the file names
			s = [Surround]float32{}
			s[c] = 1
		}
		if to < Surround {
			s[0], s[1] = s[FrontLeft]+half*(s[Centre]+s[BackLeft]), s[FrontRight]+half*(s[Centre]+s[BackRight])
		}
		if to == 1 && from > 1 {
			s[0] = (s[0] + s[1]) / 2
		}
		for channel := range shares {
			shares[channel][c] = s[channel]
		}
	}
	return shares
}
