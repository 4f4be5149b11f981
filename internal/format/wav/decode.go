// Package wav reads and writes RIFF WAVE files of uncompressed samples.
package wav

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

const blockSamples = 2048

// A Decoder is the pcm.Decoder of integer samples of up to 32 bits and
// floating-point ones of 32 or 64, under a plain or an extensible header.
type Decoder struct {
	format
	file  *pcm.File
	data  int64 // the offset of frame 0
	frame int64
	block []float32
}

// Open reads a file's headers.
func Open(file *pcm.File) (*Decoder, error) {
	c, err := findChunks(file)
	if err != nil {
		return nil, err
	}
	b, err := file.Peek(c.format.at, int(min(c.format.size, 40)))
	if err != nil {
		return nil, err
	}
	f, err := parseFormat(b)
	if err != nil {
		return nil, err
	}
	if b, err = file.Peek(c.sampler.at, int(min(c.sampler.size, 60))); err != nil {
		return nil, err
	}
	f.info.LoopStart, f.info.LoopEnd = parseLoop(b)
	f.info.Frames = c.data.size / int64(f.info.Channels*f.width)
	return &Decoder{format: f, file: file, data: c.data.at, block: make([]float32, blockSamples)}, nil
}

// Info implements pcm.Decoder.
func (d *Decoder) Info() pcm.Info { return d.info }

// Locate implements pcm.Decoder.
func (d *Decoder) Locate(frame int64) (int64, error) {
	d.frame = frame
	return frame, nil
}

// Next implements pcm.Decoder.
func (d *Decoder) Next() ([]float32, error) {
	frames := min(int64(blockSamples/d.info.Channels), d.info.Frames-d.frame)
	if frames == 0 {
		return nil, io.EOF
	}
	block, at := d.block[:int(frames)*d.info.Channels], d.data+d.frame*int64(d.info.Channels*d.width)
	data, err := d.file.Peek(at, len(block)*d.width)
	if err != nil {
		return nil, err
	}
	d.frame += frames
	if d.float {
		return block, decodeFloats(block, data, d.width, at)
	}
	decodeIntegers(block, data, d.width)
	return block, nil
}

// A Sound is the content of a file.
type Sound struct {
	Rate     int       // frames a second
	Channels int       // samples a frame
	Samples  []float32 // frame after frame, finite, with full scale at 1
}

// Frames returns the number of samples in each channel.
func (s *Sound) Frames() int { return len(s.Samples) / s.Channels }

// Decode reads back a whole file, such as a Writer's. A stranger's file goes
// through package sound, which limits what it may decode to.
func Decode(file []byte) (*Sound, error) {
	d, err := Open(pcm.NewFile(bytes.NewReader(file), int64(len(file))))
	if err != nil {
		return nil, err
	}
	s := &Sound{d.info.Rate, d.info.Channels, make([]float32, 0, int(d.info.Frames)*d.info.Channels)}
	for d.frame < d.info.Frames {
		block, err := d.Next()
		if err != nil {
			return nil, err
		}
		s.Samples = append(s.Samples, block...)
	}
	return s, nil
}

func decodeIntegers(dst []float32, data []byte, width int) {
	le := binary.LittleEndian
	switch width {
	case 1:
		for i := range dst {
			dst[i] = float32(int(data[i])-128) / (1 << 7)
		}
	case 2:
		for i := range dst {
			dst[i] = float32(int16(le.Uint16(data[2*i:]))) / (1 << 15)
		}
	case 3:
		for i := range dst {
			b := data[3*i : 3*i+3]
			dst[i] = float32(int32(b[0])|int32(b[1])<<8|int32(int8(b[2]))<<16) / (1 << 23)
		}
	default:
		for i := range dst {
			dst[i] = float32(int32(le.Uint32(data[4*i:]))) / (1 << 31)
		}
	}
}

func decodeFloats(dst []float32, data []byte, width int, at int64) error {
	for i := range dst {
		var v float64
		if width == 4 {
			v = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		} else {
			v = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		}
		if !(math.Abs(v) <= pcm.MaxLevel) {
			return fmt.Errorf("the WAV file is damaged: the sample at byte %d is %g, where full scale is 1", at+int64(i*width), v)
		}
		dst[i] = float32(v)
	}
	return nil
}
