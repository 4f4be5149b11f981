package gizmo

import (
	"fmt"
	"math"
	"strings"

	"github.com/carina-engine/carina/geom"
)

const (
	// farthest is how many times deeper than it began a drag can take a point. Without
	// it, a pointer near the horizon would throw an object out of sight.
	farthest = 30
	// A ring that faces the eye less than this is dragged along, and not round.
	leastRound = 0.3
	leastScale = 0.01
)

// Steps are what a drag's amounts are multiples of. Zero leaves one as fine as can be seen.
type Steps struct{ Metres, Degrees, Factor float32 }

// Drag is a handle that is held.
type Drag struct {
	Gizmo  Gizmo // as it was at the start
	Handle Handle

	start, last geom.Vec2
	swept       float32   // radians round a ring, with whole turns
	slid        geom.Vec3 // the last good move within a plane
}

// Change is what a drag comes to, in the world, about the gizmo's origin.
type Change struct {
	Along   [3]float32 // metres along the gizmo's axes
	Axis    geom.Vec3
	Angle   float32    // radians about Axis
	Factors [3]float32 // along the gizmo's axes
}

// Grab begins a drag at a pixel.
func (g *Gizmo) Grab(h Handle, at geom.Vec2) Drag {
	return Drag{Gizmo: *g, Handle: h, start: at, last: at}
}

// To follows the pointer, and returns the change since the start.
func (d *Drag) To(at geom.Vec2, steps Steps) Change {
	c := Change{Factors: [3]float32{1, 1, 1}}
	switch d.Gizmo.Tool {
	case Move:
		c.Along = d.move(at, steps.Metres)
	case Rotate:
		c.Axis, c.Angle = d.turn(at)
		c.Angle = geom.Radians(Snap(geom.Degrees(c.Angle), orElse(steps.Degrees, 0.1)))
	case Scale:
		step := orElse(steps.Factor, 0.001)
		factor := 1 + Snap(d.factor(at)-1, step)
		if factor < leastScale {
			factor = 1 - step*float32(math.Floor(float64((1-leastScale)/step)))
		}
		for i := range c.Factors {
			if d.Handle.Uses(i) && (i < 2 || !d.Gizmo.Flat) {
				c.Factors[i] = factor
			}
		}
	}
	d.last = at
	return c
}

func orElse(step, fine float32) float32 {
	if step > 0 {
		return step
	}
	return fine
}

// Snap returns the multiple of a step that is nearest to x.
func Snap(x, step float32) float32 {
	return tidy(float32(math.Round(float64(x)/float64(step))*float64(step)), x)
}

// tidy takes away the noise of sums of numbers up to some size, so that files say 0.7 and not 0.70000005.
func tidy(x, size float32) float32 {
	const places, noise = 1e4, 3e-7
	if round := float32(math.Round(float64(x)*places) / places); abs(round-x) <= noise*max(abs(size), abs(x)) {
		x = round
	}
	if x == 0 {
		return 0 // never -0
	}
	return x
}

// FineStep returns the largest power of ten, in metres, that cannot be seen at a point.
func (v *View) FineStep(p geom.Vec3) float32 {
	return float32(math.Pow(10, math.Floor(math.Log10(float64(v.Unit(p))))))
}

func (d *Drag) move(at geom.Vec2, step float32) (along [3]float32) {
	g, h := &d.Gizmo, d.Handle
	if h.isAxis() {
		axis := g.Axes[h.index()]
		along[h.index()] = g.alongLine(axis, at) - g.alongLine(axis, d.start)
	} else {
		normal := g.View.Back
		if h.isPlane() {
			normal = g.normal(h.index())
		}
		from, grabbed := g.onPlane(normal, d.start)
		if to, ok := g.onPlane(normal, at); ok && grabbed {
			d.slid = to.Sub(from)
		}
		along = g.measure(d.slid)
	}
	step = orElse(step, g.View.FineStep(g.Origin))
	for i := range along {
		if along[i] = Snap(along[i], step); !h.Uses(i) {
			along[i] = 0
		}
	}
	return along
}

// alongLine returns the metres from the origin to the point of a line that shows nearest to a pixel.
func (g *Gizmo) alongLine(direction geom.Vec3, at geom.Vec2) float32 {
	flow, recedes := g.View.flow(g.Origin, direction)
	// After t metres the picture has moved by flow * t / (1 + t*recedes).
	flat := at.Sub(g.Center()).Dot(flow) / flow.LenSq()
	if flat*recedes > 1-1.0/farthest {
		return (farthest - 1) / recedes
	}
	return flat / (1 - flat*recedes)
}

// onPlane returns the way from the origin to what a pixel shows of a plane through it,
// or false near and beyond its horizon.
func (g *Gizmo) onPlane(normal geom.Vec3, at geom.Vec2) (geom.Vec3, bool) {
	ray := g.View.Ray(at)
	from := ray.Origin.Sub(g.Origin)
	distance := -from.Dot(normal) / ray.Direction.Dot(normal)
	offset, depth := from.Add(ray.Direction.Mul(distance)), -distance*ray.Direction.Dot(g.View.Back)
	return offset, offset.IsFinite() && (g.View.Orthographic || depth > 0 && depth <= farthest*g.View.Depth(g.Origin))
}

// measure returns how much of each axis makes up a vector.
func (g *Gizmo) measure(v geom.Vec3) (parts [3]float32) {
	for i, axis := range g.Axes {
		normal := g.normal(i)
		if slant := axis.Dot(normal); slant != 0 {
			parts[i] = v.Dot(normal) / slant
		}
	}
	return parts
}

// combine undoes measure.
func (g *Gizmo) combine(parts [3]float32) (v geom.Vec3) {
	for i, axis := range g.Axes {
		v = v.Add(axis.Mul(parts[i]))
	}
	return v
}

// pivot returns the axis of a ring or of the rim.
func (d *Drag) pivot() geom.Vec3 {
	if d.Handle.isAxis() {
		return d.Gizmo.Axes[d.Handle.index()]
	}
	return d.Gizmo.View.toEye(d.Gizmo.Origin)
}

func (d *Drag) goesRound() bool {
	return abs(d.pivot().Dot(d.Gizmo.View.toEye(d.Gizmo.Origin))) >= leastRound
}

func (d *Drag) turn(at geom.Vec2) (axis geom.Vec3, angle float32) {
	g, way := &d.Gizmo, at.Sub(d.start)
	switch axis = d.pivot(); {
	case d.Handle == Free:
		return g.View.Up.Mul(way.X).Add(g.View.Right.Mul(way.Y)).Normalize(), way.Len() / ringRadius
	case d.goesRound():
		from, to := g.bearing(axis, d.last), g.bearing(axis, at)
		d.swept += geom.Atan2(from.Cross(to).Dot(axis), from.Dot(to))
		return axis, d.swept
	}
	r := g.ring(d.Handle.index())
	flow, _ := g.View.flow(g.Origin, r.side)
	return axis, way.Dot(flow.Normalize()) / ringRadius
}

// bearing returns the direction from the origin to what a pixel shows of a plane. It
// needs no division, and so goes on smoothly past the plane's horizon.
func (g *Gizmo) bearing(normal geom.Vec3, at geom.Vec2) geom.Vec3 {
	if at.Distance(g.Center()) < 0.5 {
		at = g.Center().Add(geom.V2(1, 0)) // the very centre has no direction
	}
	ray := g.View.Ray(at)
	from := ray.Origin.Sub(g.Origin)
	if g.View.toEye(g.Origin).Dot(normal) > 0 {
		normal = normal.Neg()
	}
	return from.Mul(ray.Direction.Dot(normal)).Sub(ray.Direction.Mul(from.Dot(normal))).Normalize()
}

// factor grows with the pointer's distance from the centre, along the handle as it
// shows. That is as steady at a grazing angle as at any other.
func (d *Drag) factor(at geom.Vec2) float32 {
	g, way := &d.Gizmo, at.Sub(d.start)
	if d.Handle == Free {
		return geom.Exp(geom.Clamp((way.X-way.Y)/armLength*math.Ln2, -20, 20))
	}
	outwards := g.Grip(d.Handle).Sub(g.Center()).Normalize()
	const shortest = 20 // a handle that is held near the centre must not race
	return 1 + way.Dot(outwards)/max(d.start.Sub(g.Center()).Dot(outwards), shortest)
}

// Describe returns a change as the read-out shows it.
func (d *Drag) Describe(c Change) string {
	g := &d.Gizmo
	if g.Tool == Rotate {
		text := fmt.Sprintf("%.6g°", Snap(geom.Degrees(c.Angle), 0.001))
		if d.Handle.isAxis() && !g.Flat {
			text = fmt.Sprintf("%c  %s", 'X'+d.Handle.index(), text)
		}
		return text
	}
	if g.Tool == Scale && d.Handle == Free {
		return fmt.Sprintf("×%.5g", c.Factors[0])
	}
	var parts []string
	for i := range 3 {
		switch {
		case !d.Handle.Uses(i) || g.Flat && i == 2:
		case g.Tool == Scale:
			parts = append(parts, fmt.Sprintf("%c  ×%.5g", 'X'+i, c.Factors[i]))
		case g.Flat:
			parts = append(parts, fmt.Sprintf("%c  %.6g", 'X'+i, c.Along[i]))
		default:
			parts = append(parts, fmt.Sprintf("%c  %.6g m", 'X'+i, c.Along[i]))
		}
	}
	return strings.Join(parts, "     ")
}
