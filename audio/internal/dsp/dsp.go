// Package dsp holds the mixer's signal processing: resampling, gain, a low-pass
// filter, a reverb and a limiter. Nothing in it allocates once it is set up.
//
// Each vector kernel has a scalar twin that gives the same bits, so none fuses a
// multiply with an add, and the twins add in the kernels' order.
package dsp

import "github.com/carina-engine/carina/internal/simd"

//go:generate go run -C gen . -out ../avx2_amd64.s

const (
	// Rate is the number of frames a second of the mix.
	Rate = 48000
	// Lanes is how many frames a kernel takes at once.
	Lanes = 8

	// A filter that feeds back gets this added to its input, so that it settles
	// there and not among the subnormal numbers, which are slow.
	floor = 1e-18
)

// Kernels runs the kernels, as vector code or as their twins.
type Kernels struct{ vector bool }

// Select returns the vector kernels if they are asked for and the CPU has them.
func Select(vector bool) Kernels { return Kernels{simd.Select(vector).Vector()} }

// AddRamp adds src to dst, with a gain that changes by slope in each frame.
func (k Kernels) AddRamp(dst, src []float32, gain, slope float32) {
	src = src[:len(dst)]
	i := 0
	if k.vector && len(dst) >= Lanes {
		i = len(dst) &^ (Lanes - 1)
		addRampAVX2(&dst[0], &src[0], i, gain, slope)
	}
	for at := float32(i); i < len(dst); i, at = i+1, at+1 {
		dst[i] += float32((float32(at*slope) + gain) * src[i])
	}
}

// Resample fills dst, whose length is a multiple of Lanes. Frame i is made from
// the taps that begin at the whole part of fraction + i*step in src, both with
// 32 bits of fraction, and is the signal at that place plus f.Lead.
func (k Kernels) Resample(dst, src []float32, f *Filter, fraction uint32, step uint64) {
	src = src[:f.Span(fraction, step, len(dst))]
	pos := uint64(fraction)
	if f.phases == shortPhases {
		pos += halfPhase
	}
	switch {
	case len(dst) == 0 || len(dst)%Lanes != 0:
		panic("dsp: round the number of frames up to a multiple of Lanes")
	case f.phases == shortPhases && k.vector:
		shortAVX2(&dst[0], &src[0], &f.table[0], pos, step, len(dst))
	case f.phases == shortPhases:
		short(dst, src, (*[shortPhases * Lanes]float32)(f.table), pos, step)
	case k.vector:
		longAVX2(&dst[0], &src[0], &f.table[0], pos, step, len(dst), f.taps, f.phases)
	default:
		long(dst, src, f, pos, step)
	}
}

func short(dst, src []float32, table *[shortPhases * Lanes]float32, pos, step uint64) {
	for i := range dst {
		frame, row := pos>>32, pos>>22%shortPhases*Lanes
		s, w := src[frame:frame+Lanes:frame+Lanes], table[row:row+Lanes:row+Lanes]
		dst[i] = ((float32(s[0]*w[0]) + float32(s[1]*w[1])) + (float32(s[2]*w[2]) + float32(s[3]*w[3]))) +
			((float32(s[4]*w[4]) + float32(s[5]*w[5])) + (float32(s[6]*w[6]) + float32(s[7]*w[7])))
		pos += step
	}
}

func long(dst, src []float32, f *Filter, pos, step uint64) {
	for i := range dst {
		phase := uint64(uint32(pos)) * uint64(f.phases)
		between := float32(int32(uint32(phase) >> 8))
		row, from := f.table[int(phase>>32)*2*f.taps:], src[pos>>32:]
		var a, b, c, d, e, g, h, j float32
		for tap := 0; tap < f.taps; tap += Lanes {
			s, w := (*[Lanes]float32)(from[tap:]), (*[2 * Lanes]float32)(row[2*tap:])
			term := func(k int) float32 { return float32((float32(w[Lanes+k]*between) + w[k]) * s[k]) }
			a, b, c, d, e, g, h, j = a+term(0), b+term(1), c+term(2), d+term(3), e+term(4), g+term(5), h+term(6), j+term(7)
		}
		dst[i] = ((a + b) + (c + d)) + ((e + g) + (h + j))
		pos += step
	}
}

// Peak returns the largest magnitude.
func Peak(samples []float32) (peak float32) {
	for _, s := range samples {
		if s > peak || -s > peak {
			peak = max(s, -s)
		}
	}
	return peak
}
