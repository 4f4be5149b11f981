package geom

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/internal/detmath"
)

// Color is a colour in sRGB, as a colour picker shows it, with each channel
// from 0 to 1. A is opacity, and is not multiplied into the other channels.
// The zero value is transparent black.
type Color struct{ R, G, B, A float32 }

// RGB returns an opaque colour.
func RGB(r, g, b float32) Color { return Color{r, g, b, 1} }

// RGBA returns a colour with opacity a.
func RGBA(r, g, b, a float32) Color { return Color{r, g, b, a} }

// HSV returns an opaque colour from its hue, saturation and value, each from 0
// to 1. The hue goes from red through green and blue, and wraps round.
func HSV(h, s, v float32) Color {
	// A channel is full within a sixth of a turn of its own hue, and lowest beyond a third.
	channel := func(own float64) float32 {
		sixths := float32(6 * math.Abs(math.Remainder(float64(h)-own, 1)))
		return float32(v * (1 - float32(s*Clamp(sixths-1, 0, 1))))
	}
	return Color{channel(0), channel(1.0 / 3), channel(2.0 / 3), 1}
}

// HSV undoes the function [HSV]. A grey has hue 0.
func (c Color) HSV() (h, s, v float32) {
	v = max(c.R, c.G, c.B)
	chroma := v - min(c.R, c.G, c.B)
	switch {
	case chroma == 0 || v == 0:
		return 0, 0, v
	case v == c.R:
		h = (c.G - c.B) / chroma
	case v == c.G:
		h = 2 + (c.B-c.R)/chroma
	default:
		h = 4 + (c.R-c.G)/chroma
	}
	if h < 0 {
		h += 6
	}
	return h / 6, chroma / v, v
}

// Hex returns "#rrggbb", or "#rrggbbaa" unless c is opaque.
func (c Color) Hex() string {
	var bytes []byte
	for _, x := range [...]float32{c.R, c.G, c.B, c.A} {
		if !(x > 0) {
			x = 0
		}
		bytes = append(bytes, byte(float32(min(x, 1)*255)+0.5))
	}
	if bytes[3] == 255 {
		bytes = bytes[:3]
	}
	return fmt.Sprintf("#%x", bytes)
}

// Lerp returns c at t = 0 and d at t = 1, mixing each channel as it stands.
func (c Color) Lerp(d Color, t float32) Color {
	return Color{Lerp(c.R, d.R, t), Lerp(c.G, d.G, t), Lerp(c.B, d.B, t), Lerp(c.A, d.A, t)}
}

// Linear converts c from sRGB to linear light, in which lighting is worked
// out. A is unchanged. Channels above 1 follow the same curve.
func (c Color) Linear() Color { return Color{toLinear(c.R), toLinear(c.G), toLinear(c.B), c.A} }

// SRGB converts c from linear light to sRGB. It undoes [Color.Linear].
func (c Color) SRGB() Color { return Color{toSRGB(c.R), toSRGB(c.G), toSRGB(c.B), c.A} }

// IsFinite reports whether no channel of c is NaN or infinite.
func (c Color) IsFinite() bool { return poison(c.R)+poison(c.G)+poison(c.B)+poison(c.A) == 0 }

func toLinear(v float32) float32 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return float32(detmath.Pow((float64(v)+0.055)/1.055, 2.4))
}

func toSRGB(v float32) float32 {
	if v <= 0.0031308 {
		return float32(v * 12.92)
	}
	return float32(float64(1.055*detmath.Pow(float64(v), 1/2.4)) - 0.055)
}
