package keyframes

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drive"
)

// curve is a track's keys as the numbers of one member.
type curve struct {
	drive.Target
	keys      []Key
	points    []point // one for each key
	style     Interpolation
	param     string // the name within a member of named values
	placement bool   // it is a member of Transform
}

type point struct {
	time    float64
	value   drive.Numbers // as it is written
	mixed   drive.Numbers // as it is mixed: a colour in linear light, a rotation on its neighbour's side
	in, out drive.Numbers
	moving  bool // the value changes on the way to the next point
}

// shape works out all but the points' times and values.
func (c *curve) shape() {
	p := c.points
	for i := range p {
		v := &p[i].mixed
		switch *v = p[i].value; c.Kind {
		case drive.Color:
			l := geom.RGB(float32(v[0]), float32(v[1]), float32(v[2])).Linear()
			v[0], v[1], v[2] = float64(l.R), float64(l.G), float64(l.B)
		case drive.Rotation:
			if normalize(v); i > 0 && dot(v, &p[i-1].mixed) < 0 {
				*v = drive.Numbers{-v[0], -v[1], -v[2], -v[3]}
			}
		}
	}
	for i := range p {
		if c.style == Cubic && i > 0 && i < len(p)-1 {
			p[i].in = smoothSlope(&p[i-1], &p[i], &p[i+1])
			p[i].out = p[i].in
		}
		copy(p[i].in[:], c.keys[i].In)
		copy(p[i].out[:], c.keys[i].Out)
		if c.Kind == drive.Rotation && dot(&p[i].mixed, &p[i].value) < 0 {
			negate(p[i].in[:len(c.keys[i].In)])
			negate(p[i].out[:len(c.keys[i].Out)])
		}
		if i > 0 && c.style != Step {
			p[i-1].moving = p[i-1].value != p[i].value || p[i-1].out != drive.Numbers{} || p[i].in != drive.Numbers{}
		}
	}
}

// smoothSlope is that of the line from a to c, held to three times that of either
// side, within which a cubic does not overshoot. At a peak it is flat.
func smoothSlope(a, b, c *point) (slope drive.Numbers) {
	if a.time == b.time || b.time == c.time {
		return slope
	}
	for i := range slope {
		before, after := (b.mixed[i]-a.mixed[i])/(b.time-a.time), (c.mixed[i]-b.mixed[i])/(c.time-b.time)
		if before*after > 0 {
			across := (c.mixed[i] - a.mixed[i]) / (c.time - a.time)
			slope[i] = math.Copysign(min(math.Abs(across), 3*math.Abs(before), 3*math.Abs(after)), across)
		}
	}
	return slope
}

// index returns the last point at or before a time, or -1.
func (c *curve) index(time float64) int {
	low, high := 0, len(c.points)
	for low < high {
		if middle := int(uint(low+high) / 2); c.points[middle].time <= time {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low - 1
}

// at returns the value at a time, whose index is i.
func (c *curve) at(i int, time float64) (v drive.Numbers) {
	a := &c.points[max(i, 0)]
	if i < 0 || !a.moving || time == a.time {
		return a.value
	}
	b := &c.points[i+1]
	span := b.time - a.time
	x := c.keys[i+1].Ease.At((time - a.time) / span)
	if c.style == Cubic {
		// Hermite's basis, as glTF has it.
		rise, leave, arrive := float64(x*x)*(3-float64(2*x)), span*x*(1-x)*(1-x), span*x*x*(x-1)
		for n := range v {
			v[n] = a.mixed[n] + float64(rise*(b.mixed[n]-a.mixed[n])) + float64(leave*a.out[n]) + float64(arrive*b.in[n])
		}
		if c.Kind == drive.Rotation {
			normalize(&v)
		}
	} else {
		v = c.Kind.Mix(&a.mixed, &b.mixed, x)
	}
	if c.Kind == drive.Color {
		v[0], v[1], v[2] = toSRGB(v[0]), toSRGB(v[1]), toSRGB(v[2])
	}
	c.Fit(&v)
	return v
}

// toSRGB does by roots what geom.Color.SRGB does by a far slower power: 1/2.4 is
// a third of one and a quarter.
func toSRGB(x float64) float64 {
	if x <= 0.0031308 {
		return 12.92 * x
	}
	return float64(1.055*math.Cbrt(x*math.Sqrt(math.Sqrt(x)))) - 0.055
}

func dot(a, b *drive.Numbers) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2]) + float64(a[3]*b[3])
}

func normalize(v *drive.Numbers) {
	length := math.Sqrt(dot(v, v))
	for i := range v {
		v[i] /= length
	}
}

func negate(v []float64) {
	for i := range v {
		v[i] = -v[i]
	}
}
