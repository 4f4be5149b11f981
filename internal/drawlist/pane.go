package drawlist

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// pane is the box around an instance of glass or water, as one view sees it.
type pane struct {
	center geom.Vec3
	axes   [3]geom.Vec3 // of length 1
	half   [3]float32
	front  geom.Vec3 // the normal of the face that looks largest; zero if the eye is inside
	reach  float32   // from the centre to that face
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// toEye returns the way from a place to the eye, or for parallel rays to far behind it.
func (l *Lens) toEye(from geom.Vec3) geom.Vec3 {
	if l.Orthographic {
		_, _, back := l.Camera.Axes()
		return back.Mul(l.Far - l.Near)
	}
	return l.Camera.Translation().Sub(from)
}

// box returns the centre of one of a call's instances, and the way from there to three of its faces.
func (c *Call) box(row uint32) (center geom.Vec3, arms [3]geom.Vec3) {
	m, look := c.Table.Row(row)
	x, y, z := m.Axes()
	s := look.Scale
	return m.Point(geom.V3(c.Center.X*s.X, c.Center.Y*s.Y, c.Center.Z*s.Z)),
		[...]geom.Vec3{x.Mul(c.Half.X * s.X), y.Mul(c.Half.Y * s.Y), z.Mul(c.Half.Z * s.Z)}
}

func (c *Call) ball(row uint32) geom.Sphere {
	center, arms := c.box(row)
	return geom.Sphere{Center: center, Radius: geom.V3(arms[0].Len(), arms[1].Len(), arms[2].Len()).Len()}
}

func paneOf(c *Call, row uint32, lens *Lens) pane {
	center, arms := c.box(row)
	p := pane{center: center}
	for i, arm := range arms {
		if p.half[i] = arm.Len(); p.half[i] == 0 {
			arm = arms[(i+1)%3].Cross(arms[(i+2)%3])
		}
		p.axes[i] = arm.Normalize()
	}
	eye, largest := lens.toEye(center), float32(0)
	for i, axis := range p.axes {
		along := eye.Dot(axis)
		if size := (abs(along) - p.half[i]) * p.half[(i+1)%3] * p.half[(i+2)%3]; size > largest {
			if largest, p.front, p.reach = size, axis, p.half[i]; along < 0 {
				p.front = axis.Neg()
			}
		}
	}
	return p
}

// hides reports whether a ball's centre is past the pane's front by more than depth, and the two overlap on
// the screen. It errs towards yes, since glass drawn over a thing only tints it.
func (p *pane) hides(ball geom.Sphere, depth float32, lens *Lens) bool {
	const flush = 1e-4 // what lies on the surface is before it
	at := ball.Center.Sub(p.center)
	if p.front == (geom.Vec3{}) {
		for i, axis := range p.axes {
			if abs(at.Dot(axis))-p.half[i] > depth {
				return true
			}
		}
		return false
	}
	if p.reach-at.Dot(p.front) <= depth+flush {
		return false
	}
	way, enter, leave := lens.toEye(ball.Center), float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for i, axis := range p.axes {
		from, step, half := at.Dot(axis), way.Dot(axis), p.half[i]+ball.Radius
		if step != 0 {
			a, b := (-half-from)/step, (half-from)/step
			enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		} else if abs(from) > half {
			return false
		}
	}
	return enter <= leave
}

// panes are those of one layer.
type panes []pane

func (ps panes) hide(ball geom.Sphere, lens *Lens) bool {
	for i := range ps {
		if ps[i].hides(ball, 0, lens) {
			return true
		}
	}
	return false
}

// maxPanes bounds the tests for each see-through thing.
const maxPanes = 64

// simplified replaces a crowd of panes, given from far to near, by an endless one through the nearest.
func (ps panes) simplified(lens *Lens) panes {
	if len(ps) <= maxPanes {
		return ps
	}
	_, _, back := lens.Camera.Axes()
	return append(ps[:0], pane{center: ps[len(ps)-1].center, front: back})
}
