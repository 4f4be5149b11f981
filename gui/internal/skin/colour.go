package skin

import "github.com/carina-engine/carina/internal/format/cegui"

// Corners is four colours as 0xAARRGGBB: top left, top right, bottom left, bottom right.
type Corners = cegui.Corners

// White is the colours that change nothing.
var White = cegui.White

// Solid returns one colour at all four corners.
func Solid(argb uint32) Corners { return Corners{argb, argb, argb, argb} }

func even(c Corners) bool { return c == Corners{c[0], c[0], c[0], c[0]} }

// times multiplies two bytes that stand for 0 to 1.
func times(a, b uint32) uint32 { return (a*b + 0x7f) / 0xff }

// Modulate multiplies colours, corner by corner.
func Modulate(a, b Corners) Corners {
	if b == White {
		return a
	}
	if a == White {
		return b
	}
	var out Corners
	for i := range out {
		for shift := 0; shift < 32; shift += 8 {
			out[i] |= times(a[i]>>shift&0xff, b[i]>>shift&0xff) << shift
		}
	}
	return out
}

// within returns the colours at the corners of a part of a rectangle. The order of the channels is no matter.
func within(c Corners, whole, part Rect) Corners {
	if even(c) || whole.Empty() {
		return c
	}
	var out Corners
	for i := range out {
		x, y := [2]float32{part.Min.X, part.Max.X}[i&1], [2]float32{part.Min.Y, part.Max.Y}[i>>1]
		u, v := min(max((x-whole.Min.X)/whole.Width(), 0), 1), min(max((y-whole.Min.Y)/whole.Height(), 0), 1)
		for shift := 0; shift < 32; shift += 8 {
			at := func(corner int) float32 { return float32(c[corner] >> shift & 0xff) }
			out[i] |= uint32((at(0)*(1-u)+at(1)*u)*(1-v)+(at(2)*(1-u)+at(3)*u)*v+0.5) << shift
		}
	}
	return out
}
