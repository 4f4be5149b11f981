package main

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/games/internal/craft"
)

// noise returns a source of hiss, which is duller the nearer its argument is to 0.
func noise() func(brightness float64) float64 {
	random, level := rand.New(rand.NewPCG(1, 1)), 0.0
	return func(brightness float64) float64 {
		level += brightness * (random.NormFloat64() - level)
		return level
	}
}

func swish() craft.Wave {
	hiss := noise()
	return func(t float64) float64 {
		swell := math.Pow(math.Sin(math.Pi*t/0.25), 2)
		return 0.5 * swell * hiss(0.05+0.35*swell)
	}
}

func zap(t float64) float64 {
	return 0.4 * min(t/0.004, 1) * craft.Tone(1500-2100*t, t) * (1 + 0.4*craft.Tone(55, t)) * math.Exp(-16*t)
}

func hop(t float64) float64 { return 0.2 * math.Sin(math.Pi*t/0.15) * craft.Tone(240+900*t, t) }

func thump(hertz, decay float64) craft.Wave {
	hiss := noise()
	return func(t float64) float64 {
		return (craft.Tone(hertz*(1-0.6*t), t) + 1.6*hiss(hertz/600)) * math.Exp(-decay*t)
	}
}

func splash() craft.Wave {
	hiss := noise()
	return func(t float64) float64 {
		return min(t/0.02, 1) * hiss(0.6-0.8*t) * (0.7 + 0.3*craft.Tone(23, t)) * math.Exp(-8*t)
	}
}
