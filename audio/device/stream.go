package device

import (
	"encoding/binary"
	"io"
	"math"
	"sync/atomic"

	"github.com/carina-engine/carina/audio"
)

const (
	frameBytes = 2 * 4
	// oto asks for a whole buffer whenever its own is not full. Short reads keep
	// it from holding twice the delay.
	readFrames = audio.Rate * 3 / 400 // 7.5 ms
	fadeFrames = audio.Rate / 100
)

// A stream gives the mix as little-endian floats, and ends with a fade.
type stream struct {
	mix     func(out []float32)
	ending  atomic.Bool
	faded   int // frames since the end began
	samples [2 * readFrames]float32
}

func (s *stream) Read(b []byte) (int, error) {
	if s.faded >= fadeFrames {
		return 0, io.EOF
	}
	samples := s.samples[:2*min(len(b)/frameBytes, readFrames)]
	s.mix(samples)
	if s.ending.Load() {
		for i := range samples {
			samples[i] *= max(0, 1-float32(s.faded+i/2+1)/fadeFrames)
		}
		s.faded += len(samples) / 2
	}
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(b[4*i:], math.Float32bits(sample))
	}
	return 4 * len(samples), nil
}
