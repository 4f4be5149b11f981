package particles

import (
	"github.com/carina-engine/carina/geom"
)

// Curve is points joined by straight lines, and level beyond its ends. A point's
// X is a share of some time, from 0 to 1 and in order, and its Y the value then.
// A curve without points is 1 throughout.
type Curve []geom.Vec2

// At returns the curve's value at a share of the time.
func (c Curve) At(t float32) float32 {
	if len(c) == 0 {
		return 1
	}
	for i, b := range c {
		if t < b.X {
			if i == 0 {
				return b.Y
			}
			a := c[i-1]
			return geom.Lerp(a.Y, b.Y, (t-a.X)/(b.X-a.X))
		}
	}
	return c[len(c)-1].Y
}

// area returns the curve's integral from 0 to t.
func (c Curve) area(t float64) (sum float64) {
	x, y := 0.0, float64(c.At(-1))
	for _, b := range c {
		bx, by := float64(b.X), float64(b.Y)
		if t < bx {
			return sum + (t-x)*(y+(by-y)*(t-x)/(bx-x)/2)
		}
		sum, x, y = sum+(bx-x)*(y+by)/2, bx, by
	}
	return sum + (t-x)*y
}

// peak returns the greatest size of any of the curve's values.
func (c Curve) peak() float32 {
	most := c.At(0)
	for _, p := range c {
		most = max(most, p.Y, -p.Y)
	}
	return most
}

// Stop is a colour in a [Gradient].
type Stop struct {
	At    float32    `doc:"A share of a particle's life." min:"0" max:"1"`
	Color geom.Color `doc:"The colour then."`
}

// Gradient is colours in the order of their times, mixed in linear light. One
// without stops is white throughout.
type Gradient []Stop

// table samples something evenly over a life. Its last item repeats the one
// before, so that the very end can be looked up like any other time.
type table[T any] [steps + 2]T

const steps = 64

// sample fills t from a function of the share of a life.
func (t *table[T]) sample(f func(share float32) T) {
	for i := range t {
		t[i] = f(float32(min(i, steps)) / steps)
	}
}

// locate returns the item of a table before a share of a life, and how far that is on the way to the next.
func locate(share float32) (i uint, f float32) {
	x := share * steps
	i = min(uint(int32(x)), steps)
	return i, x - float32(int32(i))
}
