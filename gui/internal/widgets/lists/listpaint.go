package lists

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/text"
)

const (
	maxTextBytes = 1024 // of a cell, that are shaped
	maxIconSize  = 1024
	iconGap      = 6
)

var half = skin.Solid(0x80ffffff)

// style is how items are drawn.
type style struct {
	w       *ui.Widget
	font    *skin.Font
	padding geom.Vec2
	icon    float32 // the side of its square
	brush   *skin.Image

	normal, selected, disabled, selection skin.Corners
}

// styleOf reads a widget's look. CEGUI's list looks have no colours, which its programs
// give to each item, so what is missing comes from the skin's ListboxItem.
func styleOf(w *ui.Widget, iconSize float32) style {
	lib := w.Context().Library()
	var lent []cegui.Definition
	if typ := w.Sibling("ListboxItem"); typ != "ListboxItem" {
		m, _ := lib.Type(typ)
		if look := lib.Look(m.Look); look != nil {
			lent = look.Definitions
		}
	}
	value := func(name string) string {
		own, _ := w.Property(name)
		if i := slices.IndexFunc(lent, func(d cegui.Definition) bool { return d.Name == name }); own == "" && i >= 0 {
			return lent[i].Initial
		}
		return own
	}
	colour := func(name string, otherwise skin.Corners) skin.Corners {
		if spelt := value(name); spelt != "" {
			if c, err := cegui.ParseCorners(spelt); err == nil {
				return c
			}
		}
		return otherwise
	}
	s := style{w: w, font: w.Font(), padding: geom.V2(3, 0), brush: lib.Image(value("SelectionBrush"))}
	if across, down, _ := strings.Cut(strings.TrimSpace(value("ItemPadding")), " "); across != "" {
		s.padding = geom.V2(pixels(across), pixels(cmp.Or(down, across)))
	}
	s.icon = cmp.Or(iconSize, skin.Round(s.font.Height))
	s.normal = colour("TextColour", skin.White)
	s.selected = colour("SelectedTextColour", s.normal)
	s.disabled = colour("DisabledTextColour", skin.Modulate(s.normal, half))
	s.selection = colour("SelectionColour", skin.Solid(0xff4444aa))
	return s
}

func pixels(spelt string) float32 {
	v, _ := cegui.ParseNumber(spelt) // what is no number is none
	return geom.Clamp(v, 0, maxIconSize)
}

func (s *style) rowHeight() float32 { return skin.Round(max(s.font.Spacing, s.icon) + 2*s.padding.Y) }

// shortened returns no more of a text than a row could show.
func shortened(s string) string {
	if len(s) <= maxTextBytes {
		return s
	}
	end := maxTextBytes
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// width returns the room that an item's icon and text take.
func (s *style) width(item *Item) float32 {
	width := s.font.Extent(shortened(item.Text)) + 2*s.padding.X + 1
	if item.Icon != "" {
		width += s.icon + iconGap
	}
	return width
}

func (s *style) ink(item *Item, selected bool) skin.Corners {
	switch c := item.Color; {
	case (item.Disabled || s.w.Disabled()) && selected:
		return skin.Modulate(s.selected, half)
	case item.Disabled || s.w.Disabled():
		return s.disabled
	case c != geom.Color{}:
		channel := func(v float32) uint32 { return uint32(geom.Clamp(v, 0, 1)*0xff + 0.5) }
		return skin.Solid(channel(c.A)<<24 | channel(c.R)<<16 | channel(c.G)<<8 | channel(c.B))
	case selected:
		return s.selected
	}
	return s.normal
}

// cell draws a column of an item, and reports whether its text was cut.
func (s *style) cell(p *skin.Painter, item *Item, column int, box ui.Rect, align Align, ink skin.Corners) bool {
	box.Min.X, box.Max.X = box.Min.X+s.padding.X, box.Max.X-s.padding.X
	if column == 0 && item.Icon != "" {
		s.drawIcon(p, item, box)
		box.Min.X += s.icon + iconGap
	}
	whole := item.Cell(column)
	if whole == "" || box.Empty() {
		return whole != ""
	}
	lines := s.font.Shape(shortened(whole), 0).Lines
	line, em := lines[0], s.font.Em.X
	at := geom.V2(box.Min.X, box.Min.Y+(box.Height()-s.font.Height)/2)
	if spare := box.Width() - line.Width*em; spare > -0.5 && len(lines) == 1 {
		at.X += spare * float32(align) / 2
		p.Line(s.font, &line, at, ink, nil)
		return false
	}
	dots := &s.font.Shape("...", 0).Lines[0]
	room := box.Width()/em - dots.Width
	if room < 0 {
		return true
	}
	if line.Width > room && len(line.Glyphs) > 0 {
		// The glyph that starts last within the room does not end there.
		n := slices.IndexFunc(line.Glyphs, func(g text.Glyph) bool { return g.X > room })
		if n < 0 {
			n = len(line.Glyphs)
		}
		n = max(n-1, 0)
		line.Glyphs, line.Width = line.Glyphs[:n], line.Glyphs[n].X
	}
	p.Line(s.font, &line, at, ink, nil)
	p.Line(s.font, dots, geom.V2(at.X+line.Width*em, at.Y), ink, nil)
	return true
}

func (s *style) drawIcon(p *skin.Painter, item *Item, box ui.Rect) {
	img := s.w.Context().Library().Image(item.Icon)
	if img == nil {
		s.w.Context().Warn("%s: there is no image %q", s.w.Path(), item.Icon)
		return
	}
	tint := skin.White
	if item.Disabled || s.w.Disabled() {
		tint = skin.Solid(0x66ffffff)
	}
	size := img.Size.Mul(min(1, s.icon/max(img.Size.X, img.Size.Y, 1)))
	corner := geom.V2(box.Min.X+(s.icon-size.X)/2, box.Min.Y+(box.Height()-size.Y)/2)
	before := p.Clip(box)
	p.Clip(before.Intersect(box))
	p.Image(img, skin.At(corner, size), tint)
	p.Clip(before)
}

// frame draws the state of a list or a combo box.
func frame(p *skin.Painter, w *ui.Widget, focused bool) {
	if w.Disabled() {
		_ = p.State("Disabled") || p.State("Enabled")
	} else {
		_ = focused && p.State("EnabledFocused") || w.HoveredWithin() && p.State("EnabledHover") || p.State("Enabled")
	}
}

// Paint implements [ui.Painter].
func (l *List) Paint(p *skin.Painter) {
	frame(p, l.w, l.w.Focused())
	p.Clip(l.view())
	l.hover = l.pointed()
	left := l.view().Min.X - l.scroller.Offset().X
	for i := range l.shown {
		item, box := &l.shown[i], l.rowBox(l.first+i)
		if l.entryAt(item.index) != nil {
			continue
		}
		ink := l.style.ink(&item.Item, l.highlight(p, item, l.first+i, box))
		box.Max.X = left
		for column, width := range l.widths {
			box.Min.X, box.Max.X = box.Max.X, box.Max.X+max(width, l.widest)
			var align Align
			if column < len(l.columns) {
				align = l.columns[column].Align
			}
			if cut := l.style.cell(p, &item.Item, column, box, align, ink); column == 0 {
				item.cut = cut
			}
		}
	}
}

// highlight draws what lies under a row, and reports whether it is drawn as selected.
func (l *List) highlight(p *skin.Painter, item *shownItem, row int, box ui.Rect) bool {
	w, m := l.w, l.m
	selected, state := m.IsSelected(item.index), "ItemSelected"
	switch {
	case l.combo != nil:
		// A drop list marks what a click would choose, and more faintly what is chosen.
		if selected && item.index != m.cursor {
			p.StateIn("ItemSelectedInactive", box, skin.White)
		}
		selected = item.index == m.cursor
	case !w.Focused():
		state = w.FirstState("ItemSelectedInactive", state)
	}
	switch {
	case !selected, p.StateIn(state, box, skin.White):
	case l.style.brush != nil:
		p.Image(l.style.brush, box, l.style.selection)
	default:
		p.Fill(box, l.style.selection)
	}
	if row == l.hover && l.combo == nil && !item.Disabled && !w.Disabled() {
		p.StateIn("ItemHover", box, skin.White)
	}
	if item.index == m.cursor && w.Focused() && (w.ShowsFocus() || !selected) && !p.StateIn("ItemFocus", box, skin.White) && m.multiple {
		p.Fill(skin.R(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y), l.style.normal)
	}
	return selected
}
