package flac

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mewkiz/flac/frame"
)

// A source gives the library a frame's header, and then what follows it.
type source struct {
	buffer       [maxHeader]byte
	header, rest []byte
}

func (s *source) Read(p []byte) (int, error) {
	from := &s.rest
	if len(s.header) > 0 {
		from = &s.header
	} else if len(s.rest) == 0 {
		return 0, io.EOF
	}
	if len(p) == 1 { // as nearly all are
		p[0], *from = (*from)[0], (*from)[1:]
		return 1, nil
	}
	n := copy(p, *from)
	*from = (*from)[n:]
	return n, nil
}

// Next implements pcm.Decoder.
func (d *Decoder) Next() ([]float32, error) {
	at := d.next.at
	b, err := d.file.Peek(at, maxHeader)
	if err != nil {
		return nil, err
	} else if len(b) == 0 || len(b) >= 8 && (string(b[:3]) == "TAG" || string(b[:8]) == "APETAGEX") {
		return nil, io.EOF
	}
	h, first, ok := d.headerIn(b)
	switch {
	case !ok && len(b) < maxHeader:
		return nil, cutShort(at)
	case !ok:
		return nil, fmt.Errorf("the FLAC file is damaged: no frame of its stream begins at byte %d", at)
	case first != d.next.frame:
		return nil, fmt.Errorf("the FLAC file is damaged: the frame at byte %d begins with sample %d, not %d", at, first, d.next.frame)
	}
	if b, err = d.file.Peek(at, d.maxFrame(h.frames)); err != nil {
		return nil, err
	}
	f, err := d.parse(h, b)
	if errors.Is(err, io.ErrUnexpectedEOF) && at+int64(len(b)) == d.file.Size {
		return nil, cutShort(at)
	} else if err != nil {
		return nil, fmt.Errorf("the FLAC file is damaged, in the frame at byte %d: %s", at, cause(err))
	}
	d.next = place{at + int64(len(b)-len(d.source.rest)), first + int64(h.frames)}
	d.block = slices.Grow(d.block[:0], h.frames*h.channels)[:h.frames*h.channels]
	// The shift brings a sample that is out of range back into it.
	shift := uint(32-d.depth) & 31
	for c, sub := range f.Subframes {
		for i, v := range sub.Samples {
			d.block[i*h.channels+c] = float32(v<<shift) * (1.0 / (1 << 31))
		}
	}
	return d.block, nil
}

func cutShort(at int64) error {
	return fmt.Errorf("the FLAC file is cut short, in the frame at byte %d", at)
}

var errChecksum = errors.New("it fails its checksum")

// parse decodes the frame that begins b.
func (d *Decoder) parse(h header, b []byte) (f *frame.Frame, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	s := &d.source
	s.header, s.rest = append(s.buffer[:0], b[:h.size]...), b[h.size:]
	// The library writes to the log for each frame of 24 or 176.4 kHz, so it is
	// told to see the stream's rate. The checksum is then for us to check.
	rate := b[2] & 15
	changed := rate == 2 || rate == 7
	if changed {
		s.header[2] &^= 15
		s.header[h.size-1] = crc8(s.header[:h.size-1])
	}
	if f, err = frame.New(s); err != nil {
		return nil, err
	}
	f.BitsPerSample = uint8(d.depth) // which it would leave at 0 for "the stream's"
	if err = f.Parse(); err != nil && strings.Contains(err.Error(), "CRC-16") {
		err = errChecksum
	}
	if changed && (err == nil || errors.Is(err, errChecksum)) {
		var crc uint16
		for _, v := range b[:len(b)-len(s.rest)] {
			crc = crc16(crc, v)
		}
		if err = nil; crc != 0 {
			err = errChecksum
		}
	}
	return f, err
}

// cause leaves out the name of the library's function.
func cause(err error) string {
	if name, text, ok := strings.Cut(err.Error(), ": "); ok && strings.Contains(name, ".") {
		return text
	}
	return err.Error()
}
