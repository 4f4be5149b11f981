package craft

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// Rate is the samples in a second of sound.
const Rate = 22050

// Wave is a sound's level at t seconds.
type Wave func(t float64) float64

// Tone is a sine wave.
func Tone(hertz, t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }

// WAV samples a wave as 16-bit mono.
func WAV(seconds float64, w Wave) func() ([]byte, error) {
	return func() (out []byte, err error) {
		samples := make([]int16, int(Rate*seconds))
		for i := range samples {
			samples[i] = int16(math.Tanh(w(float64(i)/Rate)) * math.MaxInt16)
		}
		size := uint32(2 * len(samples))
		for _, field := range []any{[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), []uint32{16, 1<<16 | 1, Rate, 2 * Rate, 16<<16 | 2}, []byte("data"), size, samples} {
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

// Noise returns a source of hiss, which is duller the nearer its argument is to 0.
func Noise() func(brightness float64) float64 {
	random, level := rand.New(rand.NewPCG(1, 1)), 0.0
	return func(brightness float64) float64 {
		level += brightness * (random.NormFloat64() - level)
		return level
	}
}

// Swish is a blade in the air, for a quarter of a second.
func Swish() Wave {
	hiss := Noise()
	return func(t float64) float64 {
		swell := math.Pow(math.Sin(math.Pi*t/0.25), 2)
		return 0.5 * swell * hiss(0.05+0.35*swell)
	}
}

// Hop is a jump, for 0.15 s.
func Hop(t float64) float64 { return 0.2 * math.Sin(math.Pi*t/0.15) * Tone(240+900*t, t) }

// Thump is a blow, which dies away at a rate.
func Thump(hertz, decay float64) Wave {
	hiss := Noise()
	return func(t float64) float64 {
		return (Tone(hertz*(1-0.6*t), t) + 1.6*hiss(hertz/600)) * math.Exp(-decay*t)
	}
}

// Splash is a fall into water, for 0.6 s.
func Splash() Wave {
	hiss := Noise()
	return func(t float64) float64 {
		return min(t/0.02, 1) * hiss(0.6-0.8*t) * (0.7 + 0.3*Tone(23, t)) * math.Exp(-8*t)
	}
}
