package main

import (
	"image"
	"image/color"
	"math"
)

// A colour is 0xRRGGBB. Black stands for nothing.
type colour uint32

// A ramp goes from dark to light.
type ramp []colour

// at dithers between the two colours around a level from 0 to 1.
func (r ramp) at(level float64, x, y int) colour {
	bayer := [4][4]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}
	return r[min(max(int(level*float64(len(r)-1)+(bayer[y&3][x&3]+0.5)/16), 0), len(r)-1)]
}

// paint makes a row of frames.
func paint(width, height, frames int, texel func(x, y, frame int) colour) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width*frames, height))
	for y := range height {
		for x := range width * frames {
			if c := texel(x%width, y, x/width); c != 0 {
				picture.SetNRGBA(x, y, color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255})
			}
		}
	}
	return picture
}

// outlined puts a dark rim around a figure.
func outlined(texel func(x, y, frame int) colour) func(x, y, frame int) colour {
	return func(x, y, frame int) colour {
		if c := texel(x, y, frame); c != 0 || texel(x-1, y, frame)|texel(x+1, y, frame)|texel(x, y-1, frame)|texel(x, y+1, frame) == 0 {
			return c
		}
		return 0x07060f
	}
}

// chance is a number from 0 to 1 that depends only on its arguments.
func chance(x, y, seed int) float64 {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77 ^ uint32(seed+1)*0xc2b2ae3d
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h^h>>15) / (1 << 32)
}

// noise is smooth, and repeats every period units.
func noise(x, y float64, period, seed int) float64 {
	left, top := math.Floor(x), math.Floor(y)
	corner := func(dx, dy int) float64 {
		return chance(((int(left)+dx)%period+period)%period, ((int(top)+dy)%period+period)%period, seed)
	}
	mix := func(a, b, t float64) float64 { return a + (b-a)*t*t*(3-2*t) }
	return mix(mix(corner(0, 0), corner(1, 0), x-left), mix(corner(0, 1), corner(1, 1), x-left), y-top)
}

// clouds repeat every unit.
func clouds(x, y float64, seed int) (sum float64) {
	for period, weight := 3, 0.52; period < 64; period, weight = 2*period, weight/2 {
		sum += weight * noise(x*float64(period), y*float64(period), period, seed+period)
	}
	return sum
}

// polar returns a texel's distance and angle from the middle of a square frame.
func polar(x, y, side int) (distance, angle float64) {
	dx, dy := float64(x)-float64(side-1)/2, float64(y)-float64(side-1)/2
	return math.Hypot(dx, dy), math.Atan2(dy, dx)
}
