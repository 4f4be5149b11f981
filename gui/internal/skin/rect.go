package skin

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// Rect is a rectangle in the interface's pixels. Y points down.
type Rect struct{ Min, Max geom.Vec2 }

// Everywhere is a clip that cuts nothing.
var Everywhere = R(-1e30, -1e30, 1e30, 1e30)

// R returns the rectangle with the given edges.
func R(left, top, right, bottom float32) Rect {
	return Rect{geom.V2(left, top), geom.V2(right, bottom)}
}

// At returns the rectangle with the given top left corner and size.
func At(corner, size geom.Vec2) Rect { return Rect{corner, corner.Add(size)} }

// Size returns the width and the height.
func (r Rect) Size() geom.Vec2 { return r.Max.Sub(r.Min) }

// Width returns the distance from the left edge to the right.
func (r Rect) Width() float32 { return r.Max.X - r.Min.X }

// Height returns the distance from the top edge to the bottom.
func (r Rect) Height() float32 { return r.Max.Y - r.Min.Y }

// Empty reports whether r has no inside. It is true for NaN.
func (r Rect) Empty() bool { return !(r.Min.X < r.Max.X && r.Min.Y < r.Max.Y) }

// Move returns r moved by v.
func (r Rect) Move(v geom.Vec2) Rect { return Rect{r.Min.Add(v), r.Max.Add(v)} }

// Intersect returns what lies in both rectangles, which may be Empty.
func (r Rect) Intersect(s Rect) Rect { return Rect{r.Min.Max(s.Min), r.Max.Min(s.Max)} }

// Contains reports whether p is in r. The right and bottom edges are outside.
func (r Rect) Contains(p geom.Vec2) bool {
	return p.X >= r.Min.X && p.X < r.Max.X && p.Y >= r.Min.Y && p.Y < r.Max.Y
}

// Round returns the nearest whole number, with halves away from zero.
func Round(v float32) float32 { return float32(math.Round(float64(v))) }
