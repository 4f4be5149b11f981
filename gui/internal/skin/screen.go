package skin

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/overlay"
)

// Empty panels may follow a drawing that has changed. They keep all later drawings where they are, so that a
// counter or a blinking caret rewrites only itself.
const (
	spareRoom = 32 // the most, after it has shrunk
	headroom  = 8  // after it has grown
)

// Screen paints drawings, and puts them together for the renderer. A frame in which nothing has changed needs
// none of its methods but Panels.
type Screen struct {
	library  *Library
	atlas    overlay.Kept
	epoch    uint64 // changes when the atlas is dropped
	painter  Painter
	bare     Look // for a widget without a look
	panels   drawlist.Panels
	assembly uint64
	next     int       // the panel that is written next
	display  Rect      // what is drawn on, in the device's pixels
	corner   geom.Vec2 // that drawings count from
	zoom     float32
}

// NewScreen returns an empty screen.
func NewScreen(l *Library) *Screen {
	return &Screen{library: l, epoch: 1, assembly: 1, zoom: 1, bare: Look{library: l}}
}

// Panels returns what has been put together, for a frame's [drawlist.Flat].
func (s *Screen) Panels() *drawlist.Panels { return &s.panels }

// Stale reports whether a drawing must be painted before it is added, even if its widget has not changed.
func (s *Screen) Stale(d *Drawing) bool {
	return d.version != s.library.version || d.epoch != s.epoch || d.zoom != s.zoom
}

// Paint empties a drawing, and returns the painter that fills it, which is good until the next call. The look
// may be nil.
func (s *Screen) Paint(d *Drawing, subject Subject, look *Look) *Painter {
	room := 0
	if len(d.parts) > 0 {
		room = d.parts[0].room
	}
	d.quads, d.parts = d.quads[:0], append(d.parts[:0], part{room: room})
	d.version, d.epoch, d.zoom = s.library.version, s.epoch, s.zoom
	if look == nil {
		look = &s.bare
	}
	s.painter = Painter{reader: reader{look, subject}, screen: s, drawing: d, density: s.library.density * s.zoom, clip: Everywhere}
	return &s.painter
}

// Begin starts putting the screen together anew. Drawings may become Stale in it.
func (s *Screen) Begin() {
	if s.atlas.Crowded() {
		s.panels.Free = s.atlas.Drop(s.panels.Free)
		s.epoch++
	}
	s.Enter(Rect{Max: s.library.display}, 1)
	clear(s.panels.Batches)
	s.next, s.panels.Batches = 0, s.panels.Batches[:0]
	s.assembly++
}

// Enter makes later drawings count from the corner of a part of the display, be cut to it, and be so many times as large.
func (s *Screen) Enter(part Rect, zoom float32) {
	s.display, s.zoom = snapped(part, s.library.density), zoom
	s.corner = s.display.Min
}

// Add puts a drawing over those before it, with its corner at origin, cut to a clip, and faded. A drawing that is
// as it was the last time, and in the same place, costs next to nothing.
func (s *Screen) Add(d *Drawing, origin geom.Vec2, clip Rect, alpha float32) {
	if len(d.parts) == 0 || len(d.quads)+d.parts[0].room == 0 || !(alpha > 0) {
		return
	}
	density := s.library.density * s.zoom
	at := placement{
		origin:  geom.V2(snap(origin.X*density), snap(origin.Y*density)).Add(s.corner),
		display: s.display,
		clip:    snapped(clip, density).Move(s.corner).Intersect(s.display),
		alpha:   uint32(min(alpha, 1)*0xff + 0.5),
	}
	for i := range d.parts {
		p := &d.parts[i]
		at.index, at.slots = s.next, s.slotsFor(p)
		if p.placed != at || p.assembly != s.assembly-1 {
			p.placed = at
			s.place(p, d.quads[p.first:p.end])
		}
		p.assembly = s.assembly
		s.next += p.room
	}
}

// Spare moves the far edges of a clip, where they are those of a drawing's box, to where the box ends on the
// screen. Its corner and its size are snapped apart, so it can end a pixel later and would lose its border.
func (s *Screen) Spare(clip, box Rect) Rect {
	density := s.library.density * s.zoom
	edge := func(clip, from, to float32) float32 {
		if to-clip > 0.5 { // containers round their children's places by this much
			return clip
		}
		return max(clip, (snap(from*density)+snap((to-from)*density))/density)
	}
	clip.Max = geom.V2(edge(clip.Max.X, box.Min.X, box.Max.X), edge(clip.Max.Y, box.Min.Y, box.Max.Y))
	return clip
}

// End finishes what Begin started.
func (s *Screen) End() {
	s.panels.List = s.panels.List[:s.next]
	s.library.shaper.EndFrame()
}

// slotsFor finds room for a part's textures in the last batch, or else starts another.
func (s *Screen) slotsFor(p *part) (slots [drawlist.PanelTextures]uint8) {
	if last := len(s.panels.Batches) - 1; last >= 0 {
		b := &s.panels.Batches[last]
		had, fits := b.Count, true
		for i, t := range p.textures[:p.count] {
			slot := slices.Index(b.Textures[:b.Count], t)
			if slot < 0 {
				if fits = b.Count < len(b.Textures); !fits {
					break
				}
				slot, b.Textures[b.Count] = b.Count, t
				b.Count++
			}
			slots[i] = uint8(slot)
		}
		if fits {
			return slots
		}
		b.Count = had
	}
	s.panels.Batches = append(s.panels.Batches, drawlist.PanelBatch{First: s.next, Textures: p.textures, Count: p.count})
	for i := range p.count {
		slots[i] = uint8(i)
	}
	return slots
}

// place writes a part's panels.
func (s *Screen) place(p *part, quads []quad) {
	at := &p.placed
	if need := at.index + len(quads) + spareRoom; need > len(s.panels.List) {
		s.panels.List = slices.Grow(s.panels.List, need-len(s.panels.List))[:need]
	}
	out, n := s.panels.List[at.index:], 0
	clips := [2]Rect{at.clip.Move(at.origin.Neg()), s.display.Move(at.origin.Neg())}
	var colours, converted Corners
	for _, q := range quads {
		clip := &clips[0]
		if q.unclipped {
			clip = &clips[1]
		}
		if !q.cut(*clip) {
			continue
		}
		if q.colours != colours {
			colours, converted = q.colours, premultiplied(q.colours, at.alpha)
		}
		b := q.box.Move(at.origin)
		out[n] = drawlist.Panel{
			Box: [4]float32{b.Min.X, b.Min.Y, b.Max.X, b.Max.Y}, From: [4]float32{q.from.Min.X, q.from.Min.Y, q.from.Max.X, q.from.Max.Y},
			Colors: converted, Region: q.region, Flags: q.flags, Slot: uint32(at.slots[q.texture]),
		}
		n++
	}
	if n > p.room && p.room > 0 {
		p.room = n + headroom
	} else if n > p.room || p.room-n > spareRoom {
		p.room = n
	}
	clear(out[n:p.room])
	s.panels.Touch(at.index, at.index+p.room)
}

// premultiplied fades colours, and puts them as the renderer takes them.
func premultiplied(c Corners, alpha uint32) Corners {
	one := func(argb uint32) uint32 {
		if argb>>24&alpha == 0xff {
			return argb&0xff00ff00 | argb&0xff<<16 | argb>>16&0xff
		}
		a := times(argb>>24, alpha)
		return a<<24 | times(argb&0xff, a)<<16 | times(argb>>8&0xff, a)<<8 | times(argb>>16&0xff, a)
	}
	if even(c) {
		return Solid(one(c[0]))
	}
	return Corners{one(c[0]), one(c[1]), one(c[2]), one(c[3])}
}
