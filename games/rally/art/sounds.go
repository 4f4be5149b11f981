package main

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/games/internal/craft"
)

// spectrum adds tones at the multiples of a frequency, so that it loops.
func spectrum(step float64, count int, level func(n int, hertz float64) float64) craft.Wave {
	random := rand.New(rand.NewPCG(1, uint64(count)))
	phases := make([]float64, count+1)
	for n := range phases {
		phases[n] = random.Float64()
	}
	return func(t float64) (sum float64) {
		for n := 1; n <= count; n++ {
			sum += level(n, step*float64(n)) * craft.Tone(1, step*float64(n)*t+phases[n])
		}
		return sum
	}
}

// engine has four cylinders at 3,600 rpm: it fires at 120 Hz, and repeats at 30.
func engine() craft.Wave {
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
func skid() craft.Wave {
	hiss := spectrum(1, 4000, func(_ int, hertz float64) float64 { return 0.012 * min(hertz/300, 1) / (1 + hertz/1100) })
	return func(t float64) float64 { return hiss(t) * (1 + 0.3*craft.Tone(31, t) + 0.3*craft.Tone(47, t)) }
}

func thud() craft.Wave {
	random, rumble := rand.New(rand.NewPCG(2, 2)), 0.0
	return func(t float64) float64 {
		rumble += 0.15 * (random.NormFloat64() - rumble)
		return (craft.Tone(75-70*t, t)+1.5*rumble)*math.Exp(-18*t) + 0.15*(craft.Tone(611, t)+craft.Tone(947, t))*math.Exp(-24*t)
	}
}

func knock() craft.Wave {
	random := rand.New(rand.NewPCG(3, 3))
	return func(t float64) float64 {
		return 0.5*(craft.Tone(190, t)+0.7*craft.Tone(437, t)+0.4*craft.Tone(820, t))*math.Exp(-36*t) + 0.3*random.NormFloat64()*math.Exp(-110*t)
	}
}
