package lists

import (
	"slices"
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Sorted is emitted, with the column and whether it descends, when the user clicks a heading.
const Sorted ui.Signal = "sorted"

const (
	headerPart = "__auto_listheader__"
	gripWidth  = 7 // at the right of a heading, where it is sized
)

// header holds the headings, and has nothing to do itself.
type header struct {
	segmentType string
	segments    []*ui.Widget
}

// findHeader gives a list with columns a header, if its look has none and its skin has one.
func (l *List) findHeader() {
	w := l.w
	l.header, l.inset = w.Part(headerPart), 0
	if w.Look() != nil && slices.ContainsFunc(w.Look().Children, func(c cegui.Child) bool { return c.Name == headerPart }) {
		return
	}
	headed := slices.ContainsFunc(l.columns, func(c Column) bool { return c.Text != "" })
	if l.header == nil && headed {
		if typ := w.Sibling("ListHeader"); w.Context().ClassOf(typ) != nil {
			l.header = w.AddPart(typ, headerPart)
		}
	}
	if l.header.SetVisible(headed); l.header.Visible() {
		l.header.SetNonClient(true)
		l.inset = skin.Round(l.style.font.Spacing + max(2*l.style.padding.Y, 6) + 2)
	}
}

func (l *List) arrangeHeader() {
	if l.header == nil {
		return
	}
	h, ok := l.header.Behaviour.(*header)
	if !ok {
		return
	}
	view := l.scroller.View
	if l.inset > 0 {
		l.header.Place(skin.At(view.Min, geom.V2(l.view().Width(), l.inset)))
	}
	h.fill(l, l.header)
	box := l.header.Box()
	left := view.Min.X - box.Min.X - l.scroller.Offset().X
	for i, part := range h.segments {
		// The first heading reaches over the frame, which the rows lie within.
		part.Place(skin.R(min(left, float32(i)*maxWidth), 0, left+l.widths[i], box.Height()))
		part.SetText(l.columns[i].Text)
		part.Repaint()
		left += l.widths[i]
	}
}

// fill makes one segment for each column.
func (h *header) fill(l *List, w *ui.Widget) {
	if h.segmentType == "" {
		h.segmentType = w.Sibling("ListHeaderSegment")
	}
	for n := len(h.segments); n > 0 && (n > len(l.columns) || h.segments[n-1].Type() != h.segmentType); n-- {
		h.segments[n-1].Destroy()
		h.segments = h.segments[:n-1]
	}
	for i := len(h.segments); i < len(l.columns); i++ {
		part := w.AddPart(h.segmentType, "__auto_seg_"+strconv.Itoa(i))
		if part == nil {
			return
		}
		if s, ok := part.Behaviour.(*segment); ok {
			s.list, s.column = l, i
		}
		h.segments = append(h.segments, part)
	}
}

// segment is a heading. A click sorts by its column, and its right edge sizes that.
type segment struct {
	w      *ui.Widget
	list   *List // nil outside a header
	column int
	sizing bool
	from   float32 // the width when sizing began
}

func (s *segment) attached() bool {
	return s.list != nil && s.column < min(len(s.list.columns), len(s.list.widths))
}

func (s *segment) onGrip(at geom.Vec2) bool {
	return s.attached() && s.list.sizable && at.X >= s.w.Size().X-gripWidth
}

// sorting returns 1 or -1 if the list is sorted by this column, and otherwise 0.
func (s *segment) sorting() int {
	switch {
	case !s.attached() || s.list.m.column != s.column:
		return 0
	case s.list.m.descending:
		return -1
	}
	return 1
}

// Pointer implements [ui.PointerHandler].
func (s *segment) Pointer(p ui.Pointer) bool {
	if s.w.Repaint(); !s.attached() {
		return false
	}
	switch l := s.list; {
	case p.Kind == ui.PointerDown:
		s.sizing, s.from = p.Button == ui.ButtonLeft && s.onGrip(p.At), l.widths[s.column]
	case p.Kind == ui.PointerMove && s.sizing:
		l.resize(s.column, s.from+p.Travel.X)
	case p.Kind == ui.PointerUp && p.Button == ui.ButtonLeft && p.Inside && !s.sizing && l.sortable:
		descending := s.sorting() > 0
		_ = l.m.Sort(s.column, descending) // there is such a column
		l.w.Emit(Sorted, s.column, descending)
	case p.Kind == ui.PointerUp || p.Kind == ui.PointerCancel:
		s.sizing = false
	}
	return true
}

// Cursor implements [ui.Cursorer].
func (s *segment) Cursor(at geom.Vec2) ui.Cursor {
	if s.sizing || s.onGrip(at) {
		return ui.CursorSizeH
	}
	return ui.CursorArrow
}

// Paint implements [ui.Painter].
func (s *segment) Paint(p *skin.Painter) {
	w, state := s.w, "Normal"
	switch {
	case w.Disabled():
		state = "Disabled"
	case s.sizing || w.Hovered() && s.onGrip(w.Context().PointerAt().Sub(w.Rect().Min)):
		state = "SplitterHover"
	case w.Hovered() && s.attached() && s.list.sortable:
		state = "Hover"
	}
	p.State(w.FirstState(state, "Normal"))
	p.State([...]string{"DescendingSortIcon", "", "AscendingSortIcon"}[s.sorting()+1])
}

// formatting returns the column's alignment as a look reads it.
func (s *segment) formatting() string {
	var align Align
	if s.attached() {
		align = s.list.columns[s.column].Align
	}
	return [...]string{"LeftAligned", "CentreAligned", "RightAligned"}[align]
}
