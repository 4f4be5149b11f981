package trees

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// CEGUI's looks leave the colours of items to the program. These stand in.
const (
	plainText      = 0xFFFFFFFF
	plainDisabled  = 0xFF7F7F7F
	plainSelection = 0xC04466AA
	plainHover     = 0x304466AA
)

func (t *Tree) state() string {
	switch w := t.w; {
	case w.Disabled():
		return w.EnabledState()
	case w.FocusedWithin():
		return w.FirstState("EnabledFocused", "Enabled")
	}
	return "Enabled"
}

// Paint implements [ui.Painter].
func (t *Tree) Paint(p *skin.Painter) {
	w := t.w
	p.State(t.state())
	p.Clip(t.scroller.View)
	ink := w.ColourProperty("NormalTextColour", plainText)
	selectedInk := w.ColourProperty("SelectedTextColour", ink[0])
	if w.Disabled() {
		ink = w.ColourProperty("DisabledTextColour", plainDisabled)
		selectedInk = ink
	}
	var cursor *Item
	if t.cursor != nil && w.ShowsFocus() {
		cursor = t.cursor.shown()
	}
	t.inView(func(it *Item, row int, box ui.Rect) {
		t.paintBackground(p, it, row, box)
		if it == cursor && !p.StateIn("ItemFocus", box, skin.White) {
			outline(p, box, ink)
		}
		switch {
		case it.selected:
			t.paintItem(p, it, box, selectedInk)
		case it.Colour != 0 && !w.Disabled():
			t.paintItem(p, it, box, skin.Solid(it.Colour))
		default:
			t.paintItem(p, it, box, ink)
		}
	})
	t.paintDrop(p, ink)
}

func (t *Tree) paintBackground(p *skin.Painter, it *Item, row int, box ui.Rect) {
	var state string
	var plain uint32
	switch {
	case it.selected && t.w.FocusedWithin():
		state, plain = "ItemSelected", plainSelection
	case it.selected:
		state, plain = t.w.FirstState("ItemSelectedInactive", "ItemSelected"), plainSelection
	case row == t.hovered && !t.drag.moving:
		state, plain = "ItemHover", plainHover
	default:
		return
	}
	if !p.StateIn(state, box, skin.White) {
		p.Fill(box, skin.Solid(plain))
	}
}

func (t *Tree) paintItem(p *skin.Painter, it *Item, box ui.Rect, ink skin.Corners) {
	m, start := t.metrics, t.left()+t.start(it)
	if it.branch() {
		// As in CEGUI, a button is named for what a click on it does.
		section := "OpenTreeButton"
		if it.expanded {
			section = "CloseTreeButton"
		}
		side := t.w.NumberProperty("ButtonSize", 8)
		centre := geom.V2(start-(m.padding.X+m.indent)/2, box.Min.Y+m.height/2)
		p.SectionIn(section, around(centre, geom.V2(side, side)), skin.White)
	}
	t.paintIcon(p, it.Icon, start, box)
	box.Min.X, box.Max.X = t.left()+t.textStart(it), t.marksStart(it)
	for i, mark := range it.Marks {
		t.paintIcon(p, mark, box.Max.X+float32(i)*t.markWidth(), box)
	}
	if it != t.renaming {
		view := p.Clip(box.Intersect(t.scroller.View))
		p.Text(skin.Text{String: label(it.Text)}, t.w.Font(), box, cegui.Start, cegui.Centre, ink)
		p.Clip(view)
	}
}

func (t *Tree) paintIcon(p *skin.Painter, name string, left float32, row ui.Rect) {
	m := t.metrics
	if img := t.w.Context().Library().Image(name); img != nil {
		size := img.Size.Mul(min(1, m.icon/img.Size.X, m.icon/img.Size.Y))
		p.Image(img, around(geom.V2(left+m.icon/2, row.Min.Y+m.height/2), size), skin.White)
	} else if name != "" && !t.missing[name] {
		t.missing[name] = true
		t.w.Context().Warn("%s: there is no image %q", t.w.Path(), name)
	}
}

// paintDrop marks where the dragged items would go: a frame round their new parent,
// or a line between their new siblings.
func (t *Tree) paintDrop(p *skin.Painter, ink skin.Corners) {
	d := t.drag.target
	if d.parent == nil {
		return
	}
	box, ink := t.rowBox(d.row), t.w.ColourProperty("DropColour", ink[0])
	if d.into {
		if !p.StateIn("ItemDrop", box, skin.White) {
			outline(p, box, ink)
		}
		return
	}
	y := geom.Clamp(box.Min.Y-1, t.scroller.View.Min.Y, max(t.scroller.View.Min.Y, t.scroller.View.Max.Y-2))
	p.Fill(skin.R(t.left()+t.start(d.parent)+t.metrics.indent, y, box.Max.X, y+2), ink)
}

func around(centre, size geom.Vec2) ui.Rect {
	corner := centre.Sub(size.Mul(0.5))
	return skin.At(geom.V2(skin.Round(corner.X), skin.Round(corner.Y)), size)
}

func outline(p *skin.Painter, r ui.Rect, ink skin.Corners) {
	p.Fill(skin.R(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), ink)
	p.Fill(skin.R(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y), ink)
	p.Fill(skin.R(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), ink)
	p.Fill(skin.R(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y), ink)
}
