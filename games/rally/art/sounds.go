package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

const rate = 22050

type wave func(t float64) float64

func tone(hertz, t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }

// wav samples a wave as 16-bit mono.
func wav(seconds float64, w wave) func() ([]byte, error) {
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

// spectrum adds tones at the multiples of a frequency, so that it loops.
func spectrum(step float64, count int, level func(n int, hertz float64) float64) wave {
	random := rand.New(rand.NewPCG(1, uint64(count)))
	phases := make([]float64, count+1)
	for n := range phases {
		phases[n] = random.Float64()
	}
	return func(t float64) (sum float64) {
		for n := 1; n <= count; n++ {
			sum += level(n, step*float64(n)) * tone(1, step*float64(n)*t+phases[n])
		}
		return sum
	}
}

// engine has four cylinders at 3,600 rpm: it fires at 120 Hz, and repeats at 30.
func engine() wave {
	return spectrum(2, 1200, func(n int, hertz float64) float64 {
		level := 0.5 / (1 + hertz*hertz/(330*330))
		switch {
		case n%60 == 0:
			return level
		case n%15 == 0:
			return 0.35 * level
		}
		return 0.02 * math.Sqrt(level)
	})
}

// skid is the hiss and crunch of gravel.
func skid() wave {
	hiss := spectrum(1, 4000, func(_ int, hertz float64) float64 { return 0.012 * min(hertz/300, 1) / (1 + hertz/1100) })
	return func(t float64) float64 { return hiss(t) * (1 + 0.3*tone(31, t) + 0.3*tone(47, t)) }
}

func thud() wave {
	random, rumble := rand.New(rand.NewPCG(2, 2)), 0.0
	return func(t float64) float64 {
		rumble += 0.15 * (random.NormFloat64() - rumble)
		return (tone(75-70*t, t)+1.5*rumble)*math.Exp(-18*t) + 0.15*(tone(611, t)+tone(947, t))*math.Exp(-24*t)
	}
}

func knock() wave {
	random := rand.New(rand.NewPCG(3, 3))
	return func(t float64) float64 {
		return 0.5*(tone(190, t)+0.7*tone(437, t)+0.4*tone(820, t))*math.Exp(-36*t) + 0.3*random.NormFloat64()*math.Exp(-110*t)
	}
}

// notes strikes tones one after another.
func notes(spacing float64, pitches ...float64) wave {
	return func(t float64) (sum float64) {
		for i, hertz := range pitches {
			if age := t - spacing*float64(i); age > 0 {
				sum += 0.35 * min(age/0.004, 1) * (tone(hertz, age) + 0.3*tone(3*hertz, age)) * math.Exp(-max(16-2*float64(len(pitches)), 8)*age)
			}
		}
		return sum
	}
}
