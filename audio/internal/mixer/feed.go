package mixer

import (
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/carina-engine/carina/internal/format/sound"
)

const (
	ringFrames  = 1 << 16
	chunkFrames = 1 << 11
	// fastestFeed is the highest step at which a ring holds enough to go on with.
	fastestFeed = 16 * oneFrame
)

// A feed decodes a stream into a ring ahead of one voice. It unrolls a loop, so
// that the voice meets no seam, and follows the end with silence. Its frames
// are counted from the one at which the voice began.
type feed struct {
	ring              [][]float32
	written, consumed atomic.Int64
	err               atomic.Pointer[error]
	quit              chan struct{} // nil if the output does the decoding

	// The decoder's own.
	clip   *Clip
	loop   bool
	next   int64 // in the clip
	stream sound.Stream
	dry    bool // the stream has ended before its time
	shares [][]float32
	chunk  []float32
}

func newFeed(c *Clip, channels int, from int64, loop, background bool) *feed {
	f := &feed{ring: make([][]float32, channels), clip: c, loop: loop, next: from}
	if background {
		f.quit = make(chan struct{})
		go f.run()
	}
	return f
}

// run polls, since waking it would have the output take a lock.
func (f *feed) run() {
	defer f.release()
	poll := time.NewTicker(20 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case <-f.quit:
			return
		default:
		}
		if !f.fill() {
			select {
			case <-f.quit:
			case <-poll.C:
			}
		}
	}
}

func (f *feed) close() {
	if f.quit != nil {
		close(f.quit)
	} else {
		f.release()
	}
}

func (f *feed) release() {
	if c, ok := f.stream.(io.Closer); ok {
		_ = c.Close() // it was only read
	}
}

// fill adds a chunk, and reports whether it could.
func (f *feed) fill() bool {
	if f.err.Load() != nil || f.written.Load()+chunkFrames > f.consumed.Load()+ringFrames {
		return false
	}
	if err := f.decode(); err != nil {
		f.err.Store(new(err))
		return false
	}
	return true
}

func (f *feed) begin() error {
	info := f.clip.info
	stream, err := f.clip.open()
	if err != nil {
		return err
	}
	f.stream = stream
	if now := stream.Info(); now.Rate != info.Rate || now.Channels != info.Channels {
		return errors.New("its rate or channels have changed since it was loaded")
	}
	copy(f.ring, newPlanes(len(f.ring), ringFrames))
	f.shares, f.chunk = fold(info.Speakers, info.Channels, len(f.ring)), make([]float32, chunkFrames*info.Channels)
	return stream.SeekFrame(f.next)
}

func (f *feed) decode() (err error) {
	info := &f.clip.info
	end := info.Frames
	if f.loop {
		end = info.LoopEnd
	}
	if f.stream == nil {
		err = f.begin()
	} else if f.loop && f.next >= end {
		f.next, f.dry = info.LoopStart, false
		err = f.stream.SeekFrame(f.next)
	}
	if err != nil {
		return err
	}
	at := int(f.written.Load() % ringFrames)
	n := min(chunkFrames, ringFrames-at)
	if f.next < end {
		n = int(min(int64(n), end-f.next))
	}
	chunk := f.chunk[:n*info.Channels]
	if f.next >= end || f.dry {
		clear(chunk)
	} else if n, err = f.stream.Read(chunk); errors.Is(err, io.EOF) || n == 0 && err == nil {
		f.dry, err = true, nil
	}
	for c, shares := range f.shares {
		gather(f.ring[c][at:at+n], chunk, shares)
	}
	f.next += int64(n)
	f.written.Add(int64(n))
	return err
}

// read copies frames that have been written.
func (f *feed) read(dst []float32, channel int, from int64) {
	if from < 0 {
		dst, from = dst[lead(dst, f.ring[channel], from):], 0
	}
	ring := f.ring[channel]
	copy(dst[copy(dst, ring[from%ringFrames:]):], ring)
}
