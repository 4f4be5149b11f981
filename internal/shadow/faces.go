package shadow

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// widestAtlas keeps an atlas within what any GPU has the memory for.
const widestAtlas = 8192

// Atlas hands out square tiles: first the large ones, which take four cells each, and then the small.
type Atlas struct {
	cell, blocksAcross, next int
	// Size is its width and height in texels.
	Size [2]int
}

// NewAtlas has room for so many tiles of a side, and of half that. The tiles shrink if they would not fit.
func NewAtlas(side, large, small int) Atlas {
	blocks := large + (small+3)/4
	across := int(math.Ceil(math.Sqrt(float64(blocks))))
	if blocks == 0 {
		return Atlas{}
	}
	cell := min(side, widestAtlas/across) / 2
	return Atlas{cell: cell, blocksAcross: across, Size: [2]int{2 * cell * across, 2 * cell * ((blocks + across - 1) / across)}}
}

// Take returns the next tile.
func (a *Atlas) Take(large bool) image.Rectangle {
	block, part := a.next/4, a.next%4
	x, y := a.cell*(block%a.blocksAcross*2+part%2), a.cell*(block/a.blocksAcross*2+part/2)
	side, cells := a.cell, 1
	if large {
		side, cells = 2*a.cell, 4
	}
	a.next += cells
	return image.Rect(x, y, x+side, y+side)
}

// FaceCount returns how many faces a lamp's shadow takes. One would spread its texels too thin in a wide cone.
func FaceCount(l *drawlist.Light) int {
	if l.Axis != (geom.Vec3{}) && l.CosOuter > 0.49 {
		return 1
	}
	return 6
}

// Face returns one of a lamp's faces, without its view.
func Face(l *drawlist.Light, i int, tile image.Rectangle, filterRadius float32) drawlist.Face {
	forward, tangent := l.Axis, float32(1)
	if FaceCount(l) == 1 {
		tangent = max(geom.Sqrt(1-l.CosOuter*l.CosOuter)/l.CosOuter, 1e-3)
	} else {
		forward = [...]geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}[i]
	}
	axes, side := basis(forward.Neg()), float32(tile.Dx())
	return drawlist.Face{
		Right: axes[0], Up: axes[1], Forward: forward, Tangent: tangent * side / (side - 2*Border(filterRadius)),
		Near: min(l.Range/200, 0.05), Far: min(l.Range, 1e5), X: tile.Min.X, Y: tile.Min.Y, Side: tile.Dx(),
	}
}

// Matters reports whether a lamp lights anything in a frustum through one of its faces.
func Matters(l *drawlist.Light, f *drawlist.Face, frustum *geom.Frustum) bool {
	// A face's corners are 54.7 degrees from its middle.
	if l.Axis != (geom.Vec3{}) && float64(l.Axis.Angle(f.Forward)) > math.Acos(float64(l.CosOuter))+0.96 {
		return false
	}
	for _, plane := range frustum {
		n := plane.Normal
		across, up := n.Dot(f.Right), n.Dot(f.Up)
		reach := f.Far * (n.Dot(f.Forward) + f.Tangent*(max(across, -across)+max(up, -up)))
		if plane.Distance(l.Vector)+max(reach, 0) < 0 {
			return false
		}
	}
	return true
}

// Aim makes v the view of a face of the lamp at a position.
func Aim(v *drawlist.View, f *drawlist.Face, position geom.Vec3) {
	camera := place(f.Right, f.Up, f.Forward.Neg(), position)
	edge := f.Near * f.Tangent
	projection := mgl32.Frustum(-edge, edge, -edge, edge, f.Near, f.Far)
	lean := f.Forward.Mul(f.Tangent)
	frustum := geom.Frustum{
		{Normal: lean.Add(f.Right)}, {Normal: lean.Sub(f.Right)}, {Normal: lean.Add(f.Up)}, {Normal: lean.Sub(f.Up)},
		{Normal: f.Forward, D: -f.Near}, {Normal: f.Forward.Neg(), D: f.Far},
	}
	for i := range frustum {
		frustum[i].Normal = frustum[i].Normal.Normalize()
		frustum[i].D -= frustum[i].Normal.Dot(position)
	}
	v.Lens = drawlist.Lens{
		Camera: camera, Projection: projection, ViewProjection: projection.Mul4(camera.Inverse().Mgl()),
		Frustum: frustum, Near: f.Near, Far: f.Far,
	}
	f.View, v.Viewport = v, image.Rect(f.X, f.Y, f.X+f.Side, f.Y+f.Side)
}
