package main

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/games/internal/craft"
)

func sounds() craft.Files {
	return craft.Files{
		"swing": craft.WAV(0.25, craft.Swish()), "jump": craft.WAV(0.15, craft.Hop), "splash": craft.WAV(0.6, craft.Splash()),
		"step": craft.WAV(0.1, craft.Thump(120, 55)), "hurt": craft.WAV(0.3, craft.Thump(140, 16)), "slam": craft.WAV(0.7, craft.Thump(55, 7)),
		"clash": craft.WAV(0.45, clash()), "alert": craft.WAV(0.5, horn), "gate": craft.WAV(2, chains()),
		"fire": craft.WAV(2, crackle()), "water": craft.WAV(2, trickle()),
		"click":  craft.WAV(0.2, craft.Notes(0, 587)),
		"coin":   craft.WAV(0.4, craft.Notes(0.07, 1175, 1760)),
		"potion": craft.WAV(0.6, craft.Notes(0.07, 440, 587, 698)),
		"ember":  craft.WAV(1.1, craft.Notes(0.09, 587, 698, 880, 1175, 1397)),
		"won":    craft.WAV(1.8, craft.Notes(0.16, 294, 440, 587, 740, 880, 1175, 1480)),
		"lost":   craft.WAV(1.6, craft.Notes(0.28, 294, 262, 233, 147)),
	}
}

// clash is steel on plate: a knock, and partials that are no harmonics.
func clash() craft.Wave {
	knock := craft.Thump(220, 35)
	return func(t float64) float64 {
		sum := 0.7 * knock(t)
		for i, hertz := range []float64{930, 1510, 2270, 3190, 4420} {
			sum += 0.16 * craft.Tone(hertz, t) * math.Exp(-float64(11+3*i)*t)
		}
		return sum
	}
}

// horn is a guard's call, which leaps a fifth.
func horn(t float64) float64 {
	if t < 0.16 {
		return 0.5 * reed(147, t) * math.Sin(math.Pi*t/0.16)
	}
	return 0.5 * reed(220, t) * math.Sin(math.Pi*(t-0.16)/0.34)
}

func reed(hertz, t float64) (sum float64) {
	for n := 1.0; n <= 6; n++ {
		sum += 0.5 * craft.Tone(n*hertz, t) / n
	}
	return sum
}

func chains() craft.Wave {
	hiss := craft.Noise()
	return func(t float64) float64 {
		link := math.Mod(t, 0.11)
		return math.Sqrt(math.Sin(math.Pi*t/2)) * (2.2*hiss(0.02) + 0.25*(craft.Tone(610, link)+craft.Tone(1370, link))*math.Exp(-60*link))
	}
}

func crackle() craft.Wave {
	roar, random, pop := craft.Noise(), rand.New(rand.NewPCG(2, 2)), 0.0
	return func(float64) float64 {
		if pop *= 0.985; random.Float64() < 9.0/craft.Rate {
			pop = 0.35 * random.Float64()
		}
		return 0.7*roar(0.025) + pop*random.NormFloat64()
	}
}

func trickle() craft.Wave {
	hiss := craft.Noise()
	return func(t float64) float64 {
		return 0.15 * hiss(0.4) * (1 + 0.25*craft.Tone(7, t) + 0.2*craft.Tone(11.5, t))
	}
}
