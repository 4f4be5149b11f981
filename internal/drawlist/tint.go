package drawlist

import "github.com/carina-engine/carina/geom"

// Tint is a linear colour with 16 bits to a channel.
type Tint [4]uint16

// White returns the tint that changes nothing.
func White() Tint { return Tint{0xffff, 0xffff, 0xffff, 0xffff} }

// linearOf holds the tint of each 8-bit sRGB value, and the last once more. Straight lines between them
// stay within one step of the curve.
var linearOf = func() (table [257]float32) {
	for i := range table {
		table[i] = geom.RGB(float32(min(i, 255))/255, 0, 0).Linear().R * 0xffff
	}
	return table
}()

// TintOf converts an sRGB colour, clamping each channel to [0, 1].
func TintOf(c geom.Color) Tint {
	channel := func(v float32) uint16 {
		v = unit(v) * 255
		i := int(uint8(v))
		return uint16(linearOf[i] + (linearOf[i+1]-linearOf[i])*(v-float32(i)) + 0.5)
	}
	return Tint{channel(c.R), channel(c.G), channel(c.B), uint16(unit(c.A)*0xffff + 0.5)}
}

// unit clamps v to [0, 1], and turns NaN into 0.
func unit(v float32) float32 {
	if v > 1 {
		return 1
	} else if v > 0 {
		return v
	}
	return 0
}

// Linear converts an sRGB colour to the form that lists hold.
func Linear(c geom.Color) [4]float32 {
	l := c.Linear()
	return [4]float32{l.R, l.G, l.B, l.A}
}
