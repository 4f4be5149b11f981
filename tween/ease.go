package tween

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/internal/detmath"
)

// Ease is how a tween's pace changes. An In curve starts slowly, an Out curve
// ends slowly, and an InOut curve does both.
type Ease uint8

// The curves. Back and Elastic overshoot.
const (
	Linear Ease = iota
	InSine
	OutSine
	InOutSine
	InQuad
	OutQuad
	InOutQuad
	InCubic
	OutCubic
	InOutCubic
	InQuart
	OutQuart
	InOutQuart
	InExpo
	OutExpo
	InOutExpo
	InCirc
	OutCirc
	InOutCirc
	InBack
	OutBack
	InOutBack
	InElastic
	OutElastic
	InOutElastic
	InBounce
	OutBounce
	InOutBounce
)

// families holds the In curves, in the order of the constants.
var families = [...]struct {
	name string
	in   func(t float64) float64
}{
	{"Sine", func(t float64) float64 { return 1 - math.Cos(t*(math.Pi/2)) }},
	{"Quad", func(t float64) float64 { return t * t }},
	{"Cubic", func(t float64) float64 { return t * t * t }},
	{"Quart", func(t float64) float64 { return t * t * t * t }},
	{"Expo", doubling},
	{"Circ", func(t float64) float64 { return 1 - math.Sqrt(1-float64(t*t)) }},
	{"Back", func(t float64) float64 { return t * t * (t + float64(1.70158*(t-1))) }}, // dips by a tenth
	{"Elastic", func(t float64) float64 { return doubling(t) * math.Cos((1-t)*(2*math.Pi/0.3)) }},
	{"Bounce", bounce},
}

// doubling doubles ten times, and is moved so that it starts from 0.
func doubling(t float64) float64 { return (detmath.Exp(t*(10*math.Ln2)) - 1) / 1023 }

// bounce is, backwards in time, a fall and three hops, each half as long as the
// last. In units of the fall's time, a hop of half-length h peaks at h².
func bounce(t float64) float64 {
	x, half := float64((1-t)*2.75), 1.0
	for ; x > half && half > 0.125; half /= 2 {
		x -= float64(1.5 * half)
	}
	return float64(half*half) - float64(x*x)
}

var easeNames = func() []string {
	names := []string{"linear"}
	for _, f := range families {
		names = append(names, "in"+f.name, "out"+f.name, "inOut"+f.name)
	}
	return names
}()

// Names lists the curves as scripts spell them.
func (Ease) Names() []string { return slices.Clone(easeNames) }

// At returns how far a tween has come when a part t of its time has passed: 0
// up to t = 0, and 1 from t = 1. It gives the same bits on every CPU.
func (e Ease) At(t float64) float64 {
	if t <= 0 || t >= 1 || e == Linear || e > InOutBounce {
		return min(max(t, 0), 1)
	}
	switch in, form := families[(e-1)/3].in, (e-1)%3; {
	case form == 0:
		return in(t)
	case form == 1:
		return 1 - in(1-t)
	case t < 0.5:
		return in(2*t) / 2
	default:
		return 1 - float64(in(2*(1-t))/2)
	}
}
