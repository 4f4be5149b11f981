package viewport

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/viewport/contour"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

// These keep the outline of a huge selection within a frame's time. A mesh that would
// pass the first is outlined by its box, and those past the second together by one box.
const (
	mostTriangles = 200_000
	mostPieces    = 2000
)

func selectionColor() geom.Color { return geom.RGB(1, 0.6, 0.15) }

// outline is the line round the selection. It is traced again only when something has moved.
type outline struct {
	stale  bool
	view   gizmo.View // that it was traced in
	pieces []piece
	mask   contour.Mask
	seen   []geom.Vec3 // the corners of one piece, in the view's space
	pixels []geom.Vec2
}

func (v *viewport) drawOutline(canvas *render.Canvas) {
	o := &v.outline
	if o.stale {
		v.gatherPieces()
	}
	if o.stale || o.view != v.view {
		o.stale, o.view = false, v.view
		o.mask.Reset(v.view.Size)
		for i := range o.pieces {
			o.fill(&o.pieces[i])
		}
		o.mask.Trace()
	}
	for i := range o.mask.Loops() {
		canvas.Polygon(o.mask.Loop(i), selectionColor(), 2)
	}
}

func (v *viewport) gatherPieces() {
	o := &v.outline
	clear(o.pieces)
	o.pieces = o.pieces[:0]
	// A line round everything would say nothing.
	if root := v.Root(); len(v.Selection()) == 0 || v.Selected(root) && !v.World.NextChild(root, ecs.Entity{}).IsZero() {
		return
	}
	triangles, rest, known := 0, geom.EmptyBox(), boxes{}
	v.visit(v.leadsToSelection(), func(p piece) {
		switch {
		case !v.inSelection(p.owner):
		case len(o.pieces) >= mostPieces:
			rest = rest.Union(known.of(&p).Transform(p.place))
		case triangles+p.triangles() > mostTriangles:
			o.pieces = append(o.pieces, boxPiece(known.of(&p), p.place))
		default:
			o.pieces, triangles = append(o.pieces, p), triangles+p.triangles()
		}
	})
	if !rest.IsEmpty() {
		o.pieces = append(o.pieces, boxPiece(rest, geom.Identity()))
	}
}

func boxPiece(box geom.Box, place geom.Affine) piece {
	corners := cornersOf(box)
	return piece{positions: corners[:], place: place, indices: []uint32{
		0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5,
	}}
}

func (o *outline) fill(p *piece) {
	o.seen, o.pixels = o.seen[:0], o.pixels[:0]
	for _, at := range p.positions {
		seen := o.view.Seen(p.place.Point(at))
		o.seen, o.pixels = append(o.seen, seen), append(o.pixels, o.view.Pixel(seen))
	}
	for i := range p.triangles() {
		if a, b, c := p.corners(i); min(o.seen[a].Z, o.seen[b].Z, o.seen[c].Z) >= o.view.Near {
			o.mask.Fill(o.pixels[a], o.pixels[b], o.pixels[c])
		} else {
			o.fillCut([3]geom.Vec3{o.seen[a], o.seen[b], o.seen[c]})
		}
	}
}

// fillCut fills the part of a triangle that is beyond the near plane.
func (o *outline) fillCut(corners [3]geom.Vec3) {
	var room [4]geom.Vec2
	kept, near := room[:0], o.view.Near
	for i, a := range corners {
		if a.Z >= near {
			kept = append(kept, o.view.Pixel(a))
		}
		b := corners[(i+1)%3]
		if a.Z > b.Z { // so that the triangle across the edge finds the same point
			a, b = b, a
		}
		if a.Z < near && b.Z >= near {
			kept = append(kept, o.view.Pixel(b.Lerp(a, (b.Z-near)/(b.Z-a.Z))))
		}
	}
	for i := 2; i < len(kept); i++ {
		o.mask.Fill(kept[0], kept[i-1], kept[i])
	}
}
