package gizmo

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// Tool is what a gizmo does.
type Tool uint8

// The tools. Select has no handles.
const (
	Select Tool = iota
	Move
	Rotate
	Scale
)

// Handle is a part of a gizmo that can be dragged.
type Handle uint8

// The handles. An axis of the Rotate tool is its ring, and a plane is named after the
// axis that it lacks. Free is in the middle: it moves across the view, turns like a
// ball, or scales evenly. Rim turns about the line of sight.
const (
	None Handle = iota
	AxisX
	AxisY
	AxisZ
	PlaneX
	PlaneY
	PlaneZ
	Free
	Rim
)

func (h Handle) isAxis() bool  { return h >= AxisX && h <= AxisZ }
func (h Handle) isPlane() bool { return h >= PlaneX && h <= PlaneZ }

// index returns the axis of an axis or a plane.
func (h Handle) index() int { return int(h-AxisX) % 3 }

// Uses reports whether a handle acts along an axis.
func (h Handle) Uses(axis int) bool { return h >= Free || h.isAxis() == (h.index() == axis) }

// The sizes, in pixels.
const (
	armLength  = 100
	ringRadius = 84
	rimRadius  = 100
	planeFrom  = 22
	planeTo    = 44
	hubRadius  = 9
	grip       = 8 // how near the pointer must come to a line
)

// Below these sines of the angle to the line of sight, a pixel would mean too much.
const (
	leastArm   = 0.15
	leastPlane = 0.2
)

const ringSteps = 72

// Gizmo is the handles of a tool at a place, as a view shows them.
type Gizmo struct {
	View   View
	Tool   Tool
	Origin geom.Vec3
	// Axes have length 1. Under a stretched parent they are not square to each other.
	Axes [3]geom.Vec3
	// Flat leaves out what would take an object out of the XY plane.
	Flat bool
}

// WorldAxes returns the axes of the world.
func WorldAxes() [3]geom.Vec3 { return [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} }

// Shows reports whether a handle is there, and is not seen too nearly edge-on to use.
func (g *Gizmo) Shows(h Handle) bool {
	if _, ok := g.View.Project(g.Origin); !ok || g.Tool == Select || h == None {
		return false
	}
	switch sight := g.View.toEye(g.Origin); {
	case g.Tool == Rotate:
		return !h.isPlane() && (!g.Flat || h == AxisZ)
	case h.isAxis():
		return g.Axes[h.index()].Cross(sight).Len() > leastArm
	case h.isPlane():
		return abs(g.normal(h.index()).Dot(sight)) > leastPlane
	}
	return h == Free
}

// normal returns that of the plane of the two other axes.
func (g *Gizmo) normal(i int) geom.Vec3 { return g.Axes[(i+1)%3].Cross(g.Axes[(i+2)%3]).Normalize() }

// pixel returns where a point shows that is given from the origin, in pixels at the origin's depth.
func (g *Gizmo) pixel(offset geom.Vec3) geom.Vec2 {
	v := &g.View
	seen := v.Seen(g.Origin)
	offset = offset.Mul(v.Unit(g.Origin))
	return v.Pixel(seen.Add(geom.V3(offset.Dot(v.Right), -offset.Dot(v.Up), -offset.Dot(v.Back))))
}

// Center returns where the origin shows.
func (g *Gizmo) Center() geom.Vec2 { return g.pixel(geom.Vec3{}) }

// square returns the corners of a plane's handle, which lies in the quarter nearest the eye.
func (g *Gizmo) square(i int) [4]geom.Vec2 {
	sight, sides := g.View.toEye(g.Origin), [2]geom.Vec3{g.Axes[(i+1)%3], g.Axes[(i+2)%3]}
	for k, side := range sides {
		if side.Dot(sight) < -leastArm {
			sides[k] = side.Neg()
		}
	}
	at := func(a, b float32) geom.Vec2 { return g.pixel(sides[0].Mul(a).Add(sides[1].Mul(b))) }
	return [4]geom.Vec2{at(planeFrom, planeFrom), at(planeTo, planeFrom), at(planeTo, planeTo), at(planeFrom, planeTo)}
}

// ring is a circle about an axis. Its angles count from the point nearest the eye.
type ring struct {
	front, side geom.Vec3 // as long as the radius
	half        float32   // of the angle that shows
}

func (g *Gizmo) ring(i int) ring {
	axis, sight := g.Axes[i], g.View.toEye(g.Origin)
	side, half := axis.Cross(sight), float32(math.Pi/2+0.1)
	if side.Len() < 0.3 {
		half = math.Pi
	}
	if side.Len() < 1e-3 {
		side = axis.Cross(g.View.Up)
	}
	side = side.Normalize().Mul(ringRadius)
	return ring{side.Cross(axis), side, half}
}

func (r *ring) at(angle float32) geom.Vec3 {
	sin, cos := geom.Sincos(angle)
	return r.front.Mul(cos).Add(r.side.Mul(sin))
}

// arc appends the pixels of a ring from one angle to another.
func (g *Gizmo) arc(points []geom.Vec2, r *ring, from, to float32) []geom.Vec2 {
	steps := 1 + int(min(abs(to-from)/(2*math.Pi), 1)*(ringSteps-1))
	for k := range steps + 1 {
		points = append(points, g.pixel(r.at(geom.Lerp(from, to, float32(k)/float32(steps)))))
	}
	return points
}

// Grip returns a pixel that lies on a handle.
func (g *Gizmo) Grip(h Handle) geom.Vec2 {
	switch {
	case h == Rim:
		return g.Center().Add(geom.V2(0.6, -0.8).Mul(rimRadius))
	case h.isPlane():
		corners := g.square(h.index())
		return corners[0].Lerp(corners[2], 0.5)
	case !h.isAxis():
		return g.Center()
	case g.Tool == Rotate:
		r := g.ring(h.index())
		return g.pixel(r.at(0.3))
	}
	return g.pixel(g.Axes[h.index()].Mul(0.85 * armLength))
}

// HandleAt returns the handle under a pixel.
func (g *Gizmo) HandleAt(at geom.Vec2) Handle {
	best, nearest, center := None, float32(grip), g.Center()
	out := at.Distance(center)
	if g.Tool != Rotate && g.Shows(Free) && out <= hubRadius+2 {
		return Free
	}
	try := func(h Handle, distance float32) {
		if distance < nearest && g.Shows(h) {
			best, nearest = h, distance
		}
	}
	for i := range 3 {
		if g.Tool == Rotate {
			var room [ringSteps + 1]geom.Vec2
			r := g.ring(i)
			try(AxisX+Handle(i), toPath(at, g.arc(room[:0], &r, -r.half, r.half)))
			continue
		}
		try(AxisX+Handle(i), toSegment(at, center, g.pixel(g.Axes[i].Mul(armLength))))
		// Within a square, only an arm that is right under the pointer wins.
		if corners := g.square(i); within(at, corners) {
			try(PlaneX+Handle(i), 2.5)
		} else {
			try(PlaneX+Handle(i), 5+toPath(at, []geom.Vec2{corners[0], corners[1], corners[2], corners[3], corners[0]}))
		}
	}
	try(Rim, abs(out-rimRadius))
	if best == None && g.Tool == Rotate && g.Shows(Free) && out < ringRadius {
		return Free
	}
	return best
}

func toSegment(p, a, b geom.Vec2) float32 {
	along := b.Sub(a)
	return p.Distance(a.Add(along.Mul(geom.Clamp(p.Sub(a).Dot(along)/max(along.LenSq(), 1e-12), 0, 1))))
}

func toPath(p geom.Vec2, points []geom.Vec2) float32 {
	nearest := float32(math.MaxFloat32)
	for i := 1; i < len(points); i++ {
		nearest = min(nearest, toSegment(p, points[i-1], points[i]))
	}
	return nearest
}

// within reports whether a point is inside a convex shape.
func within(p geom.Vec2, corners [4]geom.Vec2) bool {
	left := 0
	for i, a := range corners {
		switch turn := corners[(i+1)%4].Sub(a).Cross(p.Sub(a)); {
		case turn > 0:
			left++
		case turn < 0:
			left--
		}
	}
	return left == 4 || left == -4
}
