package mp3

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// ErrNoFrames says that a file is no MP3 file at all.
var ErrNoFrames = errors.New("no MP3 frame is near the file's start")

// maxJunk is how far the first frame is looked for, after tags and zeros.
const maxJunk = 64 << 10

// A cursor is a frame of the file.
type cursor struct{ number, at int64 }

// frames finds the frames among a file's tags.
type frames struct {
	file  *pcm.File
	end   int64 // where the tags at the end begin
	first header

	// The offsets of frames 0, stride, 2*stride and so on, as far as they have
	// been visited. When it is full, stride doubles.
	index  []int64
	stride int64
}

func (f *frames) peek(at int64, n int) ([]byte, error) {
	return f.file.Peek(at, int(min(int64(n), f.end-at)))
}

// trimTags moves the end to before the ID3v1 and APE tags.
func (f *frames) trimTags(start int64) error {
	for range 2 {
		if f.end-start >= 128 {
			if b, err := f.peek(f.end-128, 8); err != nil {
				return err
			} else if string(b[:3]) == "TAG" {
				f.end -= 128
			}
		}
		if f.end-start >= 32 {
			b, err := f.peek(f.end-32, 32)
			if err != nil {
				return err
			}
			size := int64(binary.LittleEndian.Uint32(b[12:])) + 32*int64(b[23]>>7) // with its header
			if string(b[:8]) == "APETAGEX" && size <= f.end-start {
				f.end -= size
			}
		}
	}
	return nil
}

// findRun returns where, from at to just before limit, three frames follow one
// another, or fewer that end the file; or else limit.
func (f *frames) findRun(at, limit int64) (int64, error) {
	for ; ; at++ {
		var err error
		if at, err = f.file.Find(0xFF, at, limit); err != nil || at >= limit {
			return limit, err
		}
		b, err := f.peek(at, 2*maxFrameBytes+4)
		if err != nil {
			return limit, err
		}
		for n, h := 1, headerOf(b); headerOf(b).matches(h); n++ {
			size := headerOf(b).size()
			if n == 3 || size == len(b) {
				return at, nil
			}
			b = b[min(size, len(b)):]
		}
	}
}

// findFirst returns the offset of the first frame, and sets its header.
func (f *frames) findFirst(at int64) (int64, error) {
	for {
		b, err := f.peek(at, 4)
		if err != nil {
			return 0, err
		} else if f.first = headerOf(b); len(b) < 4 || b[0] != 0 {
			break
		}
		at++
	}
	limit := min(at+maxJunk, f.end)
	run, err := f.findRun(at, limit)
	switch h := f.first; {
	case err != nil:
		return 0, err
	case h.valid() && (run == limit || run >= at+int64(h.size())):
		return at, nil // and whatever is wrong comes after it
	case run < limit:
		b, err := f.peek(run, 4)
		f.first = headerOf(b)
		return run, err
	case !h.plausible() || h>>16 == 0xFFFE: // which begins text in UTF-16
		return 0, ErrNoFrames
	case h&layerBits != layer3:
		return 0, fmt.Errorf("the file holds MPEG audio of layer %d at byte %d, not MP3, which is layer 3; convert it", 4-h>>17&3, at)
	}
	return 0, fmt.Errorf("the MP3 file has a free-format bitrate at byte %d, which is not supported; encode it again", at)
}

// next returns a frame and its offset, or io.EOF, and moves the cursor on.
// Within its capacity is the start of what follows it.
func (f *frames) next(c *cursor) (frame []byte, at int64, err error) {
	for {
		b, err := f.peek(c.at, maxFrameBytes+8)
		if err != nil {
			return nil, 0, err
		}
		h := headerOf(b)
		switch {
		case h.matches(f.first) && h.size() > len(b):
			return nil, 0, fmt.Errorf("the MP3 file is cut short: its frame at byte %d has %d of %d bytes", c.at, len(b), h.size())
		case h.matches(f.first):
			f.visit(*c)
			at, c.at, c.number = c.at, c.at+int64(h.size()), c.number+1
			return b[:h.size()], at, nil
		case len(b) >= 10 && string(b[:3]) == "ID3": // between files that were joined
			if c.at, err = f.file.SkipID3(c.at); err != nil {
				return nil, 0, err
			}
		case len(b) >= 128 && string(b[:3]) == "TAG":
			c.at += 128
		default:
			return nil, 0, f.explainGap(c.at, h)
		}
	}
}

// explainGap tells damage from rubbish after the last frame.
func (f *frames) explainGap(at int64, h header) error {
	switch run, err := f.findRun(at, f.end); {
	case err != nil:
		return err
	case run == f.end:
		return io.EOF
	case run == at:
		return fmt.Errorf("the MP3 file changes at byte %d from %d Hz in %d channels to %d Hz in %d",
			at, f.first.rate(), f.first.channels(), h.rate(), h.channels())
	default:
		return fmt.Errorf("the MP3 file is damaged: it has no frame from byte %d to byte %d", at, run)
	}
}

func (f *frames) visit(c cursor) {
	if c.number != int64(len(f.index))*f.stride {
		return
	}
	if len(f.index) == cap(f.index) {
		for i := range len(f.index) / 2 {
			f.index[i] = f.index[2*i]
		}
		f.index, f.stride = f.index[:len(f.index)/2], 2*f.stride
	}
	f.index = append(f.index, c.at)
}

// find returns the cursor of a frame, or the one after the last.
func (f *frames) find(number int64) (cursor, error) {
	i := min(number/f.stride, int64(len(f.index)-1))
	c := cursor{i * f.stride, f.index[i]}
	for c.number < number {
		if _, _, err := f.next(&c); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return c, err
		}
	}
	return c, nil
}
