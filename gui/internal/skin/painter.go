package skin

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// maxTiles bounds the copies of one tiled image along an axis. More are drawn larger.
const maxTiles = 512

// Painter fills one widget's Drawing. Places are from the widget's top left corner.
type Painter struct {
	// Lettering applies to all text that follows.
	Lettering Lettering

	reader
	screen    *Screen
	drawing   *Drawing
	density   float32
	clip      Rect
	unclipped bool
	caption   *Text // in place of the subject's
	held      Text
}

// Clip cuts all that follows to a rectangle, in place of the one before, which it returns.
func (p *Painter) Clip(to Rect) (before Rect) {
	before, p.clip = p.clip, to
	return before
}

// SetCaption makes the text components that follow draw a text in place of the subject's, such as a row's.
func (p *Painter) SetCaption(t Text) { p.held, p.caption = t, &p.held }

// ResetCaption undoes SetCaption.
func (p *Painter) ResetCaption() { p.caption = nil }

// State draws a StateImagery over the whole widget, and reports whether the look has it.
func (p *Painter) State(name string) bool {
	return p.StateIn(name, Rect{Max: p.subject.Size()}, White)
}

// StateIn draws a StateImagery within a box, tinted, and reports whether the look has it.
func (p *Painter) StateIn(name string, box Rect, tint Corners) bool {
	if !p.look.HasState(name) {
		return false
	}
	state := p.look.states[name]
	p.unclipped = state.Unclipped
	for _, layer := range state.Layers {
		for i := range layer.Sections {
			ref := &layer.Sections[i]
			if !p.shows(ref) {
				continue
			}
			look := p.otherLook(ref.Pos, ref.Look)
			if look == nil {
				continue
			}
			if section := look.sections[ref.Section]; section != nil {
				p.section(section, box, Modulate(tint, p.colours(ref.Pos, &ref.Colours)))
			} else {
				warnMissing(look.library, ref.Pos, "imagery section", ref.Section, look.sections)
			}
		}
	}
	p.unclipped = false
	return true
}

// Section draws an ImagerySection over the whole widget, and reports whether the look has it.
func (p *Painter) Section(name string) bool {
	return p.SectionIn(name, Rect{Max: p.subject.Size()}, White)
}

// SectionIn draws an ImagerySection within a box, tinted, and reports whether the look has it.
func (p *Painter) SectionIn(name string, box Rect, tint Corners) bool {
	if !p.look.HasSection(name) {
		return false
	}
	p.section(p.look.sections[name], box, tint)
	return true
}

func (p *Painter) section(s *cegui.Section, box Rect, tint Corners) {
	tint = Modulate(tint, p.colours(s.Pos, &s.Colours))
	clip := p.clip
	// A component is cut to its own area.
	enter := func(c *cegui.Component) (Rect, Corners, bool) {
		area := p.area(&c.Area, box)
		p.clip = clip.Intersect(area)
		return area, Modulate(tint, p.colours(c.Pos, &c.Colours)), !p.clip.Empty()
	}
	for i := range s.Frames {
		if area, colours, ok := enter(&s.Frames[i].Component); ok {
			p.frame(&s.Frames[i], area, colours)
		}
	}
	for i := range s.Images {
		c := &s.Images[i]
		if area, colours, ok := enter(&c.Component); ok {
			p.FormatImage(p.image(c.Pos, c.Image), area, p.format(c.Pos, c.Horz), p.format(c.Pos, c.Vert), colours)
		}
	}
	for i := range s.Texts {
		c := &s.Texts[i]
		if area, colours, ok := enter(&c.Component); ok {
			t, font := p.textOf(c)
			if p.caption != nil && c.Text == "" && c.TextProperty == "" {
				t = *p.caption
			}
			p.Text(t, font, area, p.format(c.Pos, c.Horz), p.format(c.Pos, c.Vert), colours)
		}
	}
	p.clip = clip
}

// frame draws the corners at their own size, the edges between them, and the background within the edges.
func (p *Painter) frame(c *cegui.FrameComponent, area Rect, colours Corners) {
	var images [cegui.PartCount]*Image
	// near and far are how far each part reaches into the frame from its top left and from its bottom right.
	var size, near, far [cegui.PartCount]geom.Vec2
	for i := range c.Parts {
		if img := p.image(c.Pos, c.Parts[i].Image); img != nil {
			images[i], size[i], near[i], far[i] = img, img.Size, img.Size.Add(img.Offset), img.Size.Sub(img.Offset)
		}
	}
	const (
		tl, tr, bl, br           = cegui.PartTopLeft, cegui.PartTopRight, cegui.PartBottomLeft, cegui.PartBottomRight
		left, right, top, bottom = cegui.PartLeft, cegui.PartRight, cegui.PartTop, cegui.PartBottom
	)
	x0, y0, x1, y1 := area.Min.X, area.Min.Y, area.Max.X, area.Max.Y
	for _, part := range [...]struct {
		index int
		box   Rect
	}{
		{tl, R(x0, y0, x0+size[tl].X, y0+size[tl].Y)},
		{tr, R(x1-size[tr].X, y0, x1, y0+size[tr].Y)},
		{bl, R(x0, y1-size[bl].Y, x0+size[bl].X, y1)},
		{br, R(x1-size[br].X, y1-size[br].Y, x1, y1)},
		{top, R(x0+near[tl].X, y0, x1-far[tr].X, y0+size[top].Y)},
		{bottom, R(x0+near[bl].X, y1-size[bottom].Y, x1-far[br].X, y1)},
		{left, R(x0, y0+near[tl].Y, x0+size[left].X, y1-far[bl].Y)},
		{right, R(x1-size[right].X, y0+near[tr].Y, x1, y1-far[br].Y)},
		{cegui.PartBackground, R(x0+near[left].X, y0+near[top].Y, x1-far[right].X, y1-far[bottom].Y)},
	} {
		img, box := images[part.index], part.box
		if img == nil {
			continue
		}
		horz, vert, formats := cegui.Stretched, cegui.Stretched, &c.Parts[part.index]
		switch part.index {
		case top, bottom:
			horz = p.format(c.Pos, formats.Horz)
		case left, right:
			vert = p.format(c.Pos, formats.Vert)
		case cegui.PartBackground:
			horz, vert = p.format(c.Pos, formats.Horz), p.format(c.Pos, formats.Vert)
		}
		if part.index != cegui.PartBackground {
			box = box.Intersect(area)
		}
		p.FormatImage(img, box, horz, vert, within(colours, area, box.Move(img.Offset)))
	}
}

// span is the copies of an image along one axis.
type span struct {
	start, size float32
	count       int
}

// spanOf places an image between two edges, leaving out the tiles that lie beyond a clip.
func spanOf(format cegui.Format, from, to, size, clipFrom, clipTo float32) span {
	switch format {
	case cegui.Stretched:
		return span{from, to - from, 1}
	case cegui.Centre:
		return span{from + Round((to-from-size)/2), size, 1}
	case cegui.End:
		return span{to - size, size, 1}
	case cegui.Tiled:
		length := min(to, clipTo) - max(from, clipFrom)
		if !(length > 0) {
			return span{}
		}
		size = max(size, length/maxTiles, 1)
		from += size * float32(math.Floor(float64(max(clipFrom-from, 0)/size)))
		return span{from, size, min(int(math.Ceil(float64((min(to, clipTo)-from)/size))), maxTiles+1)}
	}
	return span{from, size, 1}
}

// FormatImage draws an image aligned, stretched, tiled or fitted within a box. The image may be nil.
func (p *Painter) FormatImage(img *Image, box Rect, horz, vert cegui.Format, colours Corners) {
	if img == nil || box.Empty() {
		return
	}
	if horz == cegui.Fitted || vert == cegui.Fitted {
		if img.Size.X > 0 && img.Size.Y > 0 {
			size := img.Size.Mul(min(box.Width()/img.Size.X, box.Height()/img.Size.Y))
			p.Image(img, At(box.Min.Add(box.Size().Sub(size).Mul(0.5)), size), colours)
		}
		return
	}
	clip := p.clip
	seen := clip.Move(img.Offset.Neg())
	x := spanOf(horz, box.Min.X, box.Max.X, img.Size.X, seen.Min.X, seen.Max.X)
	y := spanOf(vert, box.Min.Y, box.Max.Y, img.Size.Y, seen.Min.Y, seen.Max.Y)
	tiled := horz == cegui.Tiled || vert == cegui.Tiled
	if tiled {
		p.clip = clip.Intersect(box.Move(img.Offset))
	}
	for row := range y.count {
		for column := range x.count {
			// Neighbours share their edges exactly, so that no seam opens between them.
			edge := func(s span, i int) float32 { return s.start + float32(s.size*float32(i)) }
			tile := R(edge(x, column), edge(y, row), edge(x, column+1), edge(y, row+1))
			if tiled {
				p.Image(img, tile, within(colours, box, tile))
			} else {
				p.Image(img, tile, colours)
			}
		}
	}
	p.clip = clip
}

// Image draws an image stretched over a box, and moved by its offset. The image may be nil.
func (p *Painter) Image(img *Image, box Rect, colours Corners) {
	if img == nil || img.Texture == nil {
		return
	}
	q := quad{box: p.device(box.Move(img.Offset)), from: img.Source, colours: colours}
	texture, corner := p.screen.atlas.Icon(img.Texture)
	switch {
	case !img.Source.Empty():
		q.from = q.from.Move(corner)
	case texture != img.Texture:
		q.from = At(corner, geom.V2(float32(img.Texture.Width), float32(img.Texture.Height)))
	default:
		q.from, q.flags = R(0, 0, 1, 1), drawlist.WholeTexture
	}
	if texture.Format == drawlist.Rendered {
		q.flags |= drawlist.LinearLight
	}
	p.add(q, texture)
}

// Fill draws a rectangle of plain colour.
func (p *Painter) Fill(box Rect, colours Corners) {
	p.add(quad{box: p.device(box), colours: colours, flags: drawlist.Untextured}, nil)
}

// Border draws a line of plain colour along the inside of a rectangle.
func (p *Painter) Border(box Rect, width float32, colours Corners) {
	x0, y0, x1, y1 := box.Min.X, box.Min.Y, box.Max.X, box.Max.Y
	p.Fill(R(x0, y0, x1, y0+width), colours)
	p.Fill(R(x0, y1-width, x1, y1), colours)
	p.Fill(R(x0, y0+width, x0+width, y1-width), colours)
	p.Fill(R(x1-width, y0+width, x1, y1-width), colours)
}

// device returns a rectangle in whole pixels of the screen.
func (p *Painter) device(r Rect) Rect { return snapped(r, p.density) }

func snapped(r Rect, density float32) Rect {
	return R(snap(r.Min.X*density), snap(r.Min.Y*density), snap(r.Max.X*density), snap(r.Max.Y*density))
}

// snap rounds halves up, so that a rectangle keeps its size on either side of zero.
func snap(v float32) float32 { return float32(math.Floor(float64(v) + 0.5)) }

func (p *Painter) add(q quad, texture *drawlist.Texture) {
	p.addWithin(q, texture, p.device(p.clip))
}

// addWithin adds a quad, cut to a clip in the screen's pixels.
func (p *Painter) addWithin(q quad, texture *drawlist.Texture, clip Rect) {
	if (q.colours[0]|q.colours[1]|q.colours[2]|q.colours[3])>>24 == 0 {
		return
	}
	q.region = [4]uint16{uint16(q.from.Min.X), uint16(q.from.Min.Y), uint16(q.from.Max.X + 0.99), uint16(q.from.Max.Y + 0.99)}
	if q.unclipped = p.unclipped; q.cut(clip) {
		p.drawing.add(q, texture)
	}
}
