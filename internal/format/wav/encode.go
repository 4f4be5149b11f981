package wav

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// A Writer streams 16-bit samples into a file. The file is whole after each
// Write, so that a crash leaves one that plays.
type Writer struct {
	file           io.WriterAt
	rate, channels int
	header         int64 // its bytes
	size           int64 // bytes of samples so far
	buf            []byte
}

// NewWriter begins a sound in an empty file. One of more than two channels
// gets an extensible header, which names the usual speakers.
func NewWriter(file io.WriterAt, rate, channels int) (*Writer, error) {
	w := &Writer{file: file, rate: rate, channels: channels, header: 44}
	if channels > 2 {
		w.header += 24
	}
	return w, w.writeHeader()
}

// Write appends whole frames, clipping them to full scale.
func (w *Writer) Write(samples []float32) error {
	if w.header+w.size+2*int64(len(samples)) > math.MaxUint32 {
		return errors.New("a WAV file holds at most 4 GiB")
	}
	w.buf = w.buf[:0]
	for _, s := range samples {
		level := min(max(math.RoundToEven(float64(s)*(1<<15)), math.MinInt16), math.MaxInt16)
		w.buf = binary.LittleEndian.AppendUint16(w.buf, uint16(int16(level)))
	}
	if _, err := w.file.WriteAt(w.buf, w.header+w.size); err != nil {
		return err
	}
	w.size += int64(len(w.buf))
	return w.writeHeader()
}

func (w *Writer) writeHeader() error {
	le := binary.LittleEndian
	b := le.AppendUint32(append(w.buf[:0], "RIFF"...), uint32(w.header-8+w.size))
	b = le.AppendUint32(append(b, "WAVEfmt "...), uint32(w.header-28))
	tag := uint16(tagPCM)
	if w.channels > 2 {
		tag = tagExtensible
	}
	b = le.AppendUint16(b, tag)
	b = le.AppendUint16(b, uint16(w.channels))
	b = le.AppendUint32(b, uint32(w.rate))
	b = le.AppendUint32(b, uint32(2*w.channels*w.rate))
	b = le.AppendUint16(b, uint16(2*w.channels))
	b = le.AppendUint16(b, 16)
	if tag == tagExtensible {
		b = le.AppendUint16(le.AppendUint16(b, 22), 16)
		b = le.AppendUint32(b, uint32(pcm.Layout(0, w.channels)))
		b = append(le.AppendUint16(b, tagPCM), guidTail...)
	}
	w.buf = le.AppendUint32(append(b, "data"...), uint32(w.size))
	_, err := w.file.WriteAt(w.buf, 0)
	return err
}
