package main

import (
	"math"

	"github.com/carina-engine/carina/games/internal/craft"
)

func zap(t float64) float64 {
	return 0.4 * min(t/0.004, 1) * craft.Tone(1500-2100*t, t) * (1 + 0.4*craft.Tone(55, t)) * math.Exp(-16*t)
}
