package skin

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// maxQuads bounds one widget's drawing.
const maxQuads = 1 << 17

// Drawing is what one widget looks like, from its own top left corner, so that it can be moved, clipped and faded
// without being painted again. The zero value is empty.
type Drawing struct {
	quads []quad
	parts []part
	// The library's version and the screen's epoch that it was painted in.
	version, epoch uint64
	zoom           float32
}

// quad is a rectangle in the screen's pixels.
type quad struct {
	box, from Rect
	colours   Corners
	region    [4]uint16 // from, before it was cut
	flags     drawlist.PanelFlags
	texture   uint8 // among its part's
	unclipped bool
}

// part is a run of a drawing's quads with few enough textures for one draw call.
type part struct {
	first, end int
	textures   [drawlist.PanelTextures]*drawlist.Texture
	count      int // of textures
	placed     placement
	room       int // how many panels it took
	assembly   uint64
}

// placement is all that decides what panels a part becomes, and where they go.
type placement struct {
	index         int
	origin        geom.Vec2
	clip, display Rect
	alpha         uint32
	slots         [drawlist.PanelTextures]uint8
}

func (d *Drawing) add(q quad, texture *drawlist.Texture) {
	if len(d.quads) == maxQuads {
		return
	}
	if texture != nil {
		p := &d.parts[len(d.parts)-1]
		slot := slices.Index(p.textures[:p.count], texture)
		if slot < 0 {
			if p.count == len(p.textures) {
				d.parts = append(d.parts, part{first: len(d.quads)})
				p = &d.parts[len(d.parts)-1]
			}
			slot, p.textures[p.count] = p.count, texture
			p.count++
		}
		q.texture = uint8(slot)
	}
	d.quads = append(d.quads, q)
	d.parts[len(d.parts)-1].end = len(d.quads)
}

// cut leaves what lies within a clip, and reports whether anything does.
func (q *quad) cut(clip Rect) bool {
	b := q.box
	if b.Min.X >= clip.Min.X && b.Min.Y >= clip.Min.Y && b.Max.X <= clip.Max.X && b.Max.Y <= clip.Max.Y {
		return !b.Empty()
	}
	left := b.Intersect(clip)
	if left.Empty() {
		return false
	}
	x, y := q.from.Width()/b.Width(), q.from.Height()/b.Height()
	q.from = R(q.from.Min.X+(left.Min.X-b.Min.X)*x, q.from.Min.Y+(left.Min.Y-b.Min.Y)*y,
		q.from.Max.X-(b.Max.X-left.Max.X)*x, q.from.Max.Y-(b.Max.Y-left.Max.Y)*y)
	q.box, q.colours = left, within(q.colours, b, left)
	return true
}
