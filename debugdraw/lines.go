// Package debugdraw collects 3D lines for the renderer to draw: segments, arrows, boxes, grids, spheres,
// axes and labels.
// They are one pixel wide, unlit, and hidden by what is in front of them.
//
// It knows nothing of the rest of the engine, so any package can draw into a [Lines] that it is handed.
package debugdraw

import (
	"cmp"
	"math"
	"sync"

	"github.com/carina-engine/carina/geom"
)

// MaxSegments is the most segments that a Lines holds. Further ones are dropped.
const MaxSegments = 1 << 20

// Segment is one line in world space.
type Segment struct {
	From, To geom.Vec3
	Color    geom.Color
}

// Lines is a buffer of segments, into which several goroutines may draw at once. The zero value is empty and ready.
// Wherever a method takes a colour, the zero colour means white.
type Lines struct {
	mu       sync.Mutex
	segments []Segment
	labels   []Label
}

// MaxLabels is the most labels that a Lines holds. Further ones are dropped.
const MaxLabels = 1 << 12

// Label is text that is shown above a point in the world, and that nothing hides.
type Label struct {
	Text     string
	Position geom.Vec3
	Color    geom.Color
}

// Labels is Segments for the labels.
func (l *Lines) Labels() []Label { return l.labels }

// Label writes text above a point.
func (l *Lines) Label(text string, position geom.Vec3, color geom.Color) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.labels) < MaxLabels {
		l.labels = append(l.labels, Label{text, position, cmp.Or(color, geom.RGB(1, 1, 1))})
	}
}

// Segments returns what has been drawn since the last Reset. The slice is valid until the next change.
func (l *Lines) Segments() []Segment { return l.segments }

// Reset empties the buffer and keeps its memory.
func (l *Lines) Reset() {
	clear(l.labels)
	l.segments, l.labels = l.segments[:0], l.labels[:0]
}

// Line draws one segment.
func (l *Lines) Line(from, to geom.Vec3, color geom.Color) {
	if color == (geom.Color{}) {
		color = geom.RGB(1, 1, 1)
	}
	l.mu.Lock()
	if len(l.segments) < MaxSegments {
		l.segments = append(l.segments, Segment{from, to, color})
	}
	l.mu.Unlock()
}

// Arrow draws a segment with a head at its end.
func (l *Lines) Arrow(from, to geom.Vec3, color geom.Color) {
	l.Line(from, to, color)
	head := to.Sub(from).Len() / 5
	turn := geom.LookRotation(to.Sub(from), geom.V3(0, 1, 0))
	for _, barb := range [...]geom.Vec3{{X: 0.4, Z: -1}, {X: -0.4, Z: -1}, {Y: 0.4, Z: -1}, {Y: -0.4, Z: -1}} {
		l.Line(to, to.Add(turn.Rotate(barb.Mul(head))), color)
	}
}

// Box draws the 12 edges of a box aligned with the axes.
func (l *Lines) Box(center, size geom.Vec3, color geom.Color) {
	corner := func(bits int) geom.Vec3 {
		side := func(axis int) float32 { return float32(bits>>axis&1) - 0.5 }
		return center.Add(geom.V3(side(0)*size.X, side(1)*size.Y, side(2)*size.Z))
	}
	for bits := range 8 {
		for axis := range 3 {
			if other := bits | 1<<axis; other != bits {
				l.Line(corner(bits), corner(other), color)
			}
		}
	}
}

// Grid draws a level square of cells by cells, each spacing metres wide: cells+1 lines each way.
func (l *Lines) Grid(center geom.Vec3, cells int, spacing float32, color geom.Color) {
	if cells < 1 {
		return
	}
	half := float32(cells) * spacing / 2
	for i := 0; i <= min(cells, MaxSegments/2); i++ {
		at := float32(i)*spacing - half
		l.Line(center.Add(geom.V3(at, 0, -half)), center.Add(geom.V3(at, 0, half)), color)
		l.Line(center.Add(geom.V3(-half, 0, at)), center.Add(geom.V3(half, 0, at)), color)
	}
}

// Sphere draws a sphere as three circles, one around each axis.
func (l *Lines) Sphere(center geom.Vec3, radius float32, color geom.Color) {
	const steps = 32
	c0, s0 := radius, float32(0)
	for i := 1; i <= steps; i++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(i%steps) / steps)
		c1, s1 := radius*float32(cos), radius*float32(sin)
		l.Line(center.Add(geom.V3(0, c0, s0)), center.Add(geom.V3(0, c1, s1)), color)
		l.Line(center.Add(geom.V3(s0, 0, c0)), center.Add(geom.V3(s1, 0, c1)), color)
		l.Line(center.Add(geom.V3(c0, s0, 0)), center.Add(geom.V3(c1, s1, 0)), color)
		c0, s0 = c1, s1
	}
}

// Axes draws a transform's X, Y and Z axes in red, green and blue, each length of its own units long.
func (l *Lines) Axes(transform geom.Affine, length float32) {
	origin := transform.Translation()
	l.Line(origin, transform.Point(geom.V3(length, 0, 0)), geom.RGB(1, 0, 0))
	l.Line(origin, transform.Point(geom.V3(0, length, 0)), geom.RGB(0, 1, 0))
	l.Line(origin, transform.Point(geom.V3(0, 0, length)), geom.RGB(0, 0, 1))
}
