package dsp

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// A LowPass is a Butterworth filter of second order for one channel. It is a
// state-variable filter with trapezoidal integrators, which stays smooth while
// its cutoff moves.
type LowPass struct{ band, low float64 }

// A Sweep is a value at the start and at the end of a block.
type Sweep struct{ From, To float32 }

// Slope returns the change in each of n frames.
func (s Sweep) Slope(n int) float32 { return (s.To - s.From) / float32(n) }

// Apply filters samples in place. The cutoff is in hertz, and wet is the share
// of the filtered signal in the result.
func (f *LowPass) Apply(samples []float32, cutoff, wet Sweep) {
	warp := func(hz float32) float64 { return math.Tan(math.Pi * float64(hz) / Rate) }
	g, share := warp(cutoff.From), float64(wet.From)
	growth := float64(geom.Exp(float32(math.Log(warp(cutoff.To)/g)) / float32(len(samples))))
	dShare := float64(wet.Slope(len(samples)))
	band, low := f.band, f.low
	for i, s := range samples {
		in := float64(s) + floor
		b := (band + g*(in-low)) * (1 / (1 + g*(g+math.Sqrt2)))
		l := low + g*b
		band, low = 2*b-band, 2*l-low
		samples[i] = float32(in + share*(l-in))
		g, share = g*growth, share+dShare
	}
	if math.Abs(band) < floor*floor {
		band = 0 // unlike low, it settles at zero
	}
	f.band, f.low = band, low
}
