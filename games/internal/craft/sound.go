package craft

import (
	"encoding/binary"
	"math"
)

const rate = 22050

// Wave is a sound's level at t seconds.
type Wave func(t float64) float64

// Tone is a sine wave.
func Tone(hertz, t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }

// WAV samples a wave as 16-bit mono.
func WAV(seconds float64, w Wave) func() ([]byte, error) {
	return func() (out []byte, err error) {
		samples := make([]int16, int(rate*seconds))
		for i := range samples {
			samples[i] = int16(math.Tanh(w(float64(i)/rate)) * math.MaxInt16)
		}
		size := uint32(2 * len(samples))
		for _, field := range []any{[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), []uint32{16, 1<<16 | 1, rate, 2 * rate, 16<<16 | 2}, []byte("data"), size, samples} {
			if out, err = binary.Append(out, binary.LittleEndian, field); err != nil {
				return nil, err
			}
		}
		return out, nil
	}
}

// Notes strikes tones one after another.
func Notes(spacing float64, pitches ...float64) Wave {
	return func(t float64) (sum float64) {
		for i, hertz := range pitches {
			if age := t - spacing*float64(i); age > 0 {
				sum += 0.35 * min(age/0.004, 1) * (Tone(hertz, age) + 0.3*Tone(3*hertz, age)) * math.Exp(-max(16-2*float64(len(pitches)), 8)*age)
			}
		}
		return sum
	}
}
