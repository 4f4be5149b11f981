// Package sound streams the samples of WAV, Ogg Vorbis, MP3 and FLAC files.
// Its errors give the cause and the offset, and leave it to the caller to name
// the file.
package sound

import (
	"errors"
	"fmt"
	"io"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// MaxBytes limits a file, and the samples that ReadAll returns.
const MaxBytes = 1 << 30

// Info describes a sound.
type Info = pcm.Info

// A Stream is a position in a sound. It is for one goroutine at a time, but
// any number of them may share a file.
type Stream interface {
	Info() Info
	// Read fills dst with whole frames, interleaved in WAV's channel order,
	// finite, with full scale at 1. It gives fewer only at the end or with an
	// error, and returns 0 and io.EOF once no frame is left.
	Read(dst []float32) (frames int, err error)
	// SeekFrame moves to any frame from 0 to Info().Frames, exactly. It also
	// clears the error of a Read.
	SeekFrame(frame int64) error
}

// Extensions returns the usual endings of the names of sound files.
func Extensions() []string { return []string{".wav", ".ogg", ".oga", ".mp3", ".flac"} }

// Open tells a file's format by its content, and reads its headers.
func Open(r io.ReaderAt, size int64) (Stream, error) {
	switch {
	case size <= 0:
		return nil, errors.New("the sound file is empty")
	case size > MaxBytes:
		return nil, fmt.Errorf("the sound file has %d MiB; the limit is 1 GiB", size>>20)
	}
	d, err := openDecoder(pcm.NewFile(r, size))
	if err != nil {
		return nil, err
	}
	s := &stream{decoder: d, info: d.Info()}
	s.info.LoopEnd = min(s.info.LoopEnd, s.info.Frames)
	if s.info.LoopStart < 0 || s.info.LoopStart >= s.info.LoopEnd {
		s.info.LoopStart, s.info.LoopEnd = 0, 0
	}
	if err := s.SeekFrame(0); err != nil {
		return nil, err
	}
	return s, nil
}

// ReadAll returns the samples of a stream that is at its start.
func ReadAll(s Stream) ([]float32, error) {
	info := s.Info()
	if info.Frames > MaxBytes/4/int64(info.Channels) {
		return nil, fmt.Errorf("the %s file decodes to %.0f MiB; the limit is 1 GiB",
			info.Format, float64(info.Frames)*float64(info.Channels)/(1<<18))
	}
	// A damaged header may claim any length, so memory follows what is there.
	var samples []float32
	for frames := min(info.Frames, 1<<19); ; frames = min(info.Frames, 4*frames) {
		done := len(samples)
		samples = append(make([]float32, 0, int(frames)*info.Channels), samples...)
		n, err := s.Read(samples[done:cap(samples)])
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if samples = samples[:done+n*info.Channels]; err != nil || frames == info.Frames {
			return samples, nil
		}
	}
}
