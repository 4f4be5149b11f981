package lists

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

const (
	verticalBar   = "__auto_vscrollbar__"
	horizontalBar = "__auto_hscrollbar__"
	maxShown      = 4096 // rows in view, however tall the list is
)

// A List shows a model's items as rows of one height. It emits [ui.Accepted], with the
// index, for a double click, Enter and a gamepad's A.
type List struct {
	table
	w        *ui.Widget
	m        *Model
	combo    *Combo // whose drop list it is, or nil
	scroller controls.Scroller
	style    style
	search   typeAhead

	holdsEntries bool // child widgets are its items, as in CEGUI's ItemListbox
	iconSize     float32
	height       float32 // of a row
	widest       float32 // of the rows that have been in view
	covered      float32 // of the view by the vertical bar, in a look that leaves that no room
	wanted       int     // the item to scroll to, or -1
	centres      bool    // it is to lie in the middle of the view
	hover        int     // the row that was last painted under the pointer

	shown, spare []shownItem // the rows in view, from row first
	first        int
	version      int // of the model, as of shown
}

type shownItem struct {
	Item
	index int
	cut   bool // its text did not fit
}

func newList(w *ui.Widget) *List {
	l := &List{w: w, wanted: -1, hover: -1, height: 1, table: table{sortable: true, sizable: true}}
	l.m = newModel(w, l.changed)
	l.scroller.Scrolled = w.Relayout
	return l
}

// Model implements [Lister].
func (l *List) Model() *Model { return l.m }

// Init implements [ui.Initer].
func (l *List) Init() {
	l.scroller.Init(l.w)
	for _, name := range [...]string{verticalBar, horizontalBar} {
		if bar := l.w.Part(name); bar != nil {
			bar.SetNonClient(true)
		}
	}
}

func (l *List) changed(c change) {
	if c == chosen && l.m.moved {
		l.wanted = l.m.cursor
	}
	if c == replaced {
		l.widest = 0
	}
	l.w.Relayout()
	if l.w.Repaint(); l.holdsEntries {
		l.w.Walk((*ui.Widget).Repaint)
	}
}

// ScrollTo scrolls as little as shows an item.
func (l *List) ScrollTo(index int) {
	l.wanted = index
	l.w.Relayout()
}

// Scroll returns how many pixels of rows lie above the view, as last laid out.
func (l *List) Scroll() float64 { return l.scroller.Vert.Position() }

// SetScroll moves the view, no further than the rows go.
func (l *List) SetScroll(to float64) {
	l.wanted = -1
	l.scroller.Vert.SetPosition(to)
}

func (l *List) areaName() string {
	if l.w.Look().HasArea("ItemRenderArea") {
		return "ItemRenderArea"
	}
	return "ItemRenderingArea"
}

// measure reads the look, and works out the height of a row.
func (l *List) measure() {
	l.style = styleOf(l.w, l.iconSize)
	l.height = max(1, l.style.rowHeight())
	if tallest := l.measureEntries(); tallest > 0 {
		l.height = tallest
	}
}

// Arrange implements [ui.Arranger].
func (l *List) Arrange() {
	l.measure()
	l.findHeader()
	l.scroller.Vert.Step = l.height
	widest := l.widest
	l.fit()
	switch row := float64(l.m.rowOf(l.wanted)); {
	case l.centres:
		l.scroller.Vert.SetPosition((row - float64(l.page()/2)) * float64(l.height))
	case row >= 0:
		l.scroller.Vert.Reveal(row*float64(l.height), (row+1)*float64(l.height)+float64(l.inset))
	}
	l.wanted, l.centres = -1, false
	if l.read(); l.widest != widest {
		l.fit()
	}
	l.arrangeHeader()
	l.arrangeEntries()
	l.w.Repaint()
}

func (l *List) fit() {
	document := func(view geom.Vec2) geom.Vec2 {
		height := float32(math.Ceil(float64(l.m.count)*float64(l.height))) + l.inset
		return geom.V2(max(l.spread(view.X-l.covered), l.widest)+l.covered, height)
	}
	view, bar := l.scroller.Fit(l.areaName(), document), l.w.Part(verticalBar)
	var covered float32
	if bar.Visible() && bar.Box().Min.X > (view.Min.X+view.Max.X)/2 {
		covered = max(view.Max.X-bar.Box().Min.X, 0)
	}
	if covered != l.covered {
		l.covered = covered
		l.scroller.Fit(l.areaName(), document)
	}
}

// read takes the rows in view from the model, but for those that it has already. That is
// not left to painting, during which a source could not safely touch the interface.
func (l *List) read() {
	m, view := l.m, l.view()
	if m.reading {
		return
	}
	if l.version != m.version {
		l.shown = l.shown[:0]
	}
	first, end := max(l.rowAtY(view.Min.Y), 0), min(l.rowAtY(view.Max.Y-0.01)+1, m.count)
	next := l.spare[:0]
	for row := first; row < end && row-first < maxShown; row++ {
		index := m.indexAt(row)
		if old := l.shownAt(row); old != nil && old.index == index {
			next = append(next, *old)
			continue
		}
		item := m.Item(index)
		if next = append(next, shownItem{Item: item, index: index}); l.scroller.Horz.Force && len(l.columns) == 0 {
			l.widest = max(l.widest, l.style.width(&item))
		}
	}
	l.shown, l.spare, l.first, l.version = next, l.shown, first, m.version
}

func (l *List) shownAt(row int) *shownItem {
	if i := row - l.first; i >= 0 && i < len(l.shown) {
		return &l.shown[i]
	}
	return nil
}

// view returns where the rows show.
func (l *List) view() ui.Rect {
	view := l.scroller.View
	view.Min.Y, view.Max.X = min(view.Min.Y+l.inset, view.Max.Y), view.Max.X-l.covered
	return view
}

// ClientArea implements [ui.ClientAreaer].
func (l *List) ClientArea() ui.Rect {
	if l.holdsEntries {
		return l.view()
	}
	return l.w.NamedArea("inner_rect")
}

// top returns where row 0 starts. In a long list that is beyond a float32.
func (l *List) top() float64 { return float64(l.view().Min.Y) - math.Round(l.Scroll()) }

func (l *List) rowAtY(y float32) int {
	return int(math.Floor((float64(y) - l.top()) / float64(l.height)))
}

// rowAt returns the row at a point, or -1.
func (l *List) rowAt(at geom.Vec2) int {
	if row := l.rowAtY(at.Y); l.view().Contains(at) && l.m.has(row) {
		return row
	}
	return -1
}

// rowBox returns a row as wide as the view.
func (l *List) rowBox(row int) ui.Rect {
	view, y := l.view(), float32(l.top()+float64(row)*float64(l.height))
	return skin.R(view.Min.X, y, view.Max.X, y+l.height)
}

// pointed returns the row under the pointer, or -1.
func (l *List) pointed() int {
	if !l.w.Hovered() {
		return -1
	}
	return l.rowAt(l.w.Context().PointerAt().Sub(l.w.Rect().Min))
}

// Pointed returns the index of the item under the pointer, or -1.
func (l *List) Pointed() int { return l.m.indexAt(l.pointed()) }

// Tip implements [ui.Tipper]: the item's tooltip, or else its text if that was cut.
func (l *List) Tip() string {
	row := l.pointed()
	if row < 0 && l.w.ShowsFocus() && !l.w.HoveredWithin() {
		row = l.m.rowOf(l.m.cursor)
	}
	switch item := l.shownAt(row); {
	case item == nil:
		return ""
	case item.Tooltip == "" && item.cut:
		return shortened(item.Text)
	default:
		return item.Tooltip
	}
}
