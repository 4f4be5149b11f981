// Package mp3 decodes MPEG audio layer 3 with go-mp3, and does for itself the
// tags, the framing, the bit reservoir, the length and seeking.
package mp3

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	gomp3 "github.com/hajimehoshi/go-mp3"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

const (
	// A granule overlaps the one before it, and the filters remember less
	// than another.
	leadGranules = 2
	// The smallest frame adds a byte to a reservoir of 255.
	reservoirFrames = 255
)

// A Decoder is the pcm.Decoder of an MP3 file.
type Decoder struct {
	frames
	info pcm.Info
	cut  int64 // frames decoded before the sound's first

	cursor    cursor
	reservoir reservoir
	unit      *unit // to decode next
	ahead     *unit
	carried   int // bytes of unit that go-mp3 has been given

	library *gomp3.Decoder // nil after a seek
	input   bytes.Buffer   // being no io.Seeker keeps go-mp3 from scanning it
	output  []byte
	block   []float32
}

// Open reads the headers of a file whose ID3v2 tags end at an offset. Unless a
// Xing header gives the length, that means those of all frames.
func Open(file *pcm.File, at int64) (*Decoder, error) {
	d := &Decoder{frames: frames{file: file, end: file.Size, stride: 16}, unit: &unit{}, ahead: &unit{}}
	err := d.trimTags(at)
	if err == nil {
		at, err = d.findFirst(at)
	}
	if err != nil {
		return nil, err
	}
	h := d.first
	if h.rate() == 8000 {
		return nil, errors.New("the MP3 file's rate is 8000 Hz, which is not supported; encode it at 11025 Hz or more")
	}
	d.index = append(make([]int64, 0, 512), at)
	d.info = pcm.Info{Format: "MP3", Rate: h.rate(), Channels: h.channels(), Speakers: pcm.Layout(0, h.channels())}
	d.output, d.block = make([]byte, 4*h.frames()), make([]float32, h.channels()*h.frames())
	d.input.Grow(maxFrameBytes)
	return d, d.measure(at)
}

func (d *Decoder) measure(at int64) error {
	c := cursor{at: at}
	frame, _, err := d.next(&c)
	if err != nil {
		return err
	}
	s := parseSummary(d.first, frame)
	if s.present {
		d.index[0] = c.at
	}
	count := s.count
	if count == 0 || s.bytes != d.end-at || count > s.bytes {
		if c, err = d.find(math.MaxInt64); err != nil {
			return err
		} else if c.number < s.count {
			return fmt.Errorf("the MP3 file is cut short: it ends at byte %d, after %d of its %d blocks", c.at, c.number, s.count)
		}
		count = c.number
	}
	d.info.Frames = count * int64(d.first.frames())
	if s.gapless {
		d.cut = s.delay + decoderDelay
		d.info.Frames = max(d.info.Frames-s.delay-max(s.padding, decoderDelay), 0)
	}
	return nil
}

// Info implements pcm.Decoder.
func (d *Decoder) Info() pcm.Info { return d.info }

// Locate implements pcm.Decoder.
func (d *Decoder) Locate(frame int64) (int64, error) {
	size := int64(d.first.frames())
	start := max((frame+d.cut)/size-int64(leadGranules/d.first.granules()), 0)
	var err error
	if d.cursor, err = d.find(max(start-reservoirFrames, 0)); err != nil {
		return 0, err
	}
	d.reservoir.bytes, d.library, d.carried = d.reservoir.bytes[:0], nil, 0
	for d.cursor.number < start {
		b, _, err := d.next(&d.cursor)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		d.reservoir.add(b[headerOf(b).payloadAt():])
	}
	at := (d.cursor.number-1)*size - d.cut
	// A silent frame goes first, to carry the start of the real one.
	*d.unit = unit{at: d.cursor.at, header: d.first &^ intensityBit, data: d.unit.data[:0]}
	return at, nil
}

func (d *Decoder) readUnit(u *unit) {
	var frame []byte
	u.data = u.data[:0]
	if frame, u.at, u.err = d.next(&d.cursor); u.err == nil {
		if err := u.unpack(frame, &d.reservoir); err != nil {
			u.err = fmt.Errorf("the MP3 file's frame at byte %d %w", u.at, err)
		}
	}
}

// Next implements pcm.Decoder.
func (d *Decoder) Next() ([]float32, error) {
	u := d.unit
	if u.err != nil {
		return nil, u.err
	}
	d.readUnit(d.ahead)
	var frame []byte
	d.input.Reset()
	frame, d.carried = u.pack(d.input.AvailableBuffer(), d.carried, d.ahead)
	d.input.Write(frame)
	d.unit, d.ahead = d.ahead, u
	if err := d.decode(); err != nil {
		return nil, fmt.Errorf("the MP3 file's frame at byte %d is damaged: %s", u.at, err.Error())
	}
	// go-mp3 gives two channels of 16 bits, with full scale at 32767.
	step := 4 / d.info.Channels
	for i := range d.block {
		d.block[i] = float32(int16(binary.LittleEndian.Uint16(d.output[i*step:]))) * (1.0 / 32767)
	}
	return d.block, nil
}

func (d *Decoder) decode() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if d.library == nil {
		if d.library, err = gomp3.NewDecoder(&d.input); err != nil {
			return err
		}
	}
	_, err = io.ReadFull(d.library, d.output)
	return err
}
