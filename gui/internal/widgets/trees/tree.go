// Package trees is the behaviour of the tree. Its items are not widgets: only the
// rows in view are measured and painted. An item's text is always plain.
package trees

import (
	"math"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// The signals of a tree, beside [ui.Changed] and [ui.Accepted]. Items are given by their IDs.
const (
	Expanded       ui.Signal = "expanded"       // item
	Collapsed      ui.Signal = "collapsed"      // item
	ChildrenNeeded ui.Signal = "childrenNeeded" // item
	Renamed        ui.Signal = "renamed"        // item, its text, the text before
	MarkClicked    ui.Signal = "markClicked"    // item, the index of its mark
	Dropped        ui.Signal = "dropped"        // items, the parent, the child to go before or 0
)

const itemArea = "ItemRenderingArea"

// A Tree shows items that hold others.
type Tree struct {
	model
	w        *ui.Widget
	scroller controls.Scroller
	metrics  metrics
	widest   float32   // of the rows that have been in view
	covered  geom.Vec2 // how much of the look's area lies under the bars

	cursor   *Item // where the keys are
	anchor   *Item // where a range starts
	wanted   *Item // to scroll to at the next layout
	renaming *Item
	editor   *ui.Widget
	hovered  int // a row, or -1
	drag     drag
	search   search
	missing  map[string]bool // the icons that have been warned of

	multiple, renamable, draggable bool
}

// metrics is the measures of a row.
type metrics struct {
	height, indent, icon float32
	padding              geom.Vec2
}

// Classes returns the classes, for one context.
func Classes() []*ui.Class {
	return []*ui.Class{{
		Name: "CEGUI/Tree", Focus: ui.ClickFocus, New: newTree, Ignored: []string{"Sort", "ItemTooltips"},
		Properties: append(controls.ScrollerProperties(func(t *Tree) *controls.Scroller { return &t.scroller }),
			ui.Bool("MultiSelect", (*Tree).Multiple, (*Tree).SetMultiple),
			ui.BoolField("Renamable", func(t *Tree) *bool { return &t.renamable }),
			ui.BoolField("Draggable", func(t *Tree) *bool { return &t.draggable }),
		),
	}}
}

func newTree(w *ui.Widget) ui.Behaviour {
	t := &Tree{w: w, missing: map[string]bool{}, hovered: -1, metrics: metrics{height: 1}}
	t.root.expanded, t.byID = true, map[int]*Item{}
	t.scroller.Scrolled = w.Relayout
	return t
}

// Init implements [ui.Initer].
func (t *Tree) Init() {
	t.scroller.Init(t.w)
	t.covered = geom.Vec2{}
}

// Refresh has the rows laid out and painted again.
func (t *Tree) Refresh() {
	t.w.Relayout()
	t.w.Repaint()
}

// narrowed is Refresh for when the widest row may have gone.
func (t *Tree) narrowed() {
	t.widest = 0
	t.Refresh()
}

func (t *Tree) measure() {
	font := t.w.Font()
	m := metrics{icon: t.w.NumberProperty("IconSize", skin.Round(font.Height)), padding: geom.V2(4, 1)}
	text, _ := t.w.Property("ItemPadding")
	across, down, _ := strings.Cut(text, " ")
	if x, err := cegui.ParseNumber(across); err == nil {
		m.padding = geom.V2(x, x)
	}
	if y, err := cegui.ParseNumber(down); err == nil {
		m.padding.Y = y
	}
	m.height = max(skin.Round(font.Spacing+2*m.padding.Y), 1)
	m.indent = max(t.w.NumberProperty("Indent", m.icon), 1)
	if m != t.metrics {
		t.metrics, t.widest = m, 0
	}
}

// start returns where an item's icon or text starts in the document. Its button lies in the indent before that.
func (t *Tree) start(it *Item) float32 {
	return float32(it.depth)*t.metrics.indent + t.metrics.padding.X
}

func (t *Tree) textStart(it *Item) float32 {
	if it.Icon != "" {
		return t.start(it) + t.metrics.icon + t.metrics.padding.X
	}
	return t.start(it)
}

// top returns the row at the top of the view.
func (t *Tree) top() int { return int(t.scroller.Vert.Position() / float64(t.metrics.height)) }

// rowBox returns where a row is in the widget.
func (t *Tree) rowBox(row int) ui.Rect {
	view := t.scroller.View
	y := view.Min.Y + float32(float64(row)*float64(t.metrics.height)-math.Round(t.scroller.Vert.Position()))
	return skin.R(view.Min.X, y, view.Max.X, y+t.metrics.height)
}

// rowAt returns the row at a height of the widget, which may have no item, and how far down it that is, from 0 to 1.
func (t *Tree) rowAt(y float32) (row int, share float32) {
	at := (float64(y-t.scroller.View.Min.Y) + math.Round(t.scroller.Vert.Position())) / float64(t.metrics.height)
	return int(math.Floor(at)), float32(at - math.Floor(at))
}

// left returns where the document starts in the widget.
func (t *Tree) left() float32 { return t.scroller.View.Min.X - t.scroller.Offset().X }

// inView calls visit for the rows that are in view.
func (t *Tree) inView(visit func(it *Item, row int, box ui.Rect)) {
	row := t.top()
	for it := t.atRow(row); it != nil; it, row = t.below(it), row+1 {
		box := t.rowBox(row)
		if box.Min.Y >= t.scroller.View.Max.Y {
			return
		}
		visit(it, row, box)
	}
}

func (t *Tree) fit() {
	document := func(geom.Vec2) geom.Vec2 {
		return geom.V2(t.widest, float32(t.rows())*t.metrics.height).Add(t.covered)
	}
	view := t.scroller.Fit(itemArea, document)
	if t.w.Look().HasArea(itemArea + "VScroll") {
		return
	}
	// CEGUI's looks lay the bars over the rows. One bar may call for the other.
	for range 2 {
		t.covered = geom.Vec2{}
		if bar := t.w.Part("__auto_vscrollbar__"); bar.Visible() {
			t.covered.X = geom.Clamp(view.Max.X-bar.Box().Min.X, 0, view.Width()/2)
		}
		if bar := t.w.Part("__auto_hscrollbar__"); bar.Visible() {
			t.covered.Y = geom.Clamp(view.Max.Y-bar.Box().Min.Y, 0, view.Height()/2)
		}
		t.scroller.Fit(itemArea, document)
	}
	t.scroller.View.Max = view.Max.Sub(t.covered)
}

// Arrange implements [ui.Arranger].
func (t *Tree) Arrange() {
	t.measure()
	t.scroller.Vert.Step = t.metrics.height
	across := t.scroller.Horz.Position()
	// The rows in view decide whether there is a bar below, which decides what is in view.
	for range 2 {
		t.fit()
		if t.wanted != nil {
			y := float64(t.row(t.wanted.shown())) * float64(t.metrics.height)
			t.scroller.Vert.Reveal(y, y+float64(t.metrics.height+t.covered.Y))
		}
		before := t.widest
		t.inView(func(it *Item, _ int, _ ui.Rect) { t.widest = max(t.widest, t.end(it)) })
		if t.widest == before {
			break
		}
	}
	t.fit()
	t.scroller.Horz.SetPosition(min(across, t.scroller.Horz.End()))
	if it := t.wanted; it != nil {
		// As much as tells what it is, so that a long text does not push the others out.
		from := t.start(it) - t.metrics.indent - t.metrics.padding.X
		t.scroller.Horz.Reveal(float64(from), float64(min(t.end(it), from+t.scroller.View.Width()/2)))
		t.wanted = nil
	}
	t.placeEditor()
	if t.hovered >= 0 {
		t.hover(t.w.Context().PointerAt().Sub(t.w.Rect().Min))
	}
}

// end returns where an item's row ends in the document.
func (t *Tree) end(it *Item) float32 {
	return t.textStart(it) + t.w.Font().Extent(label(it.Text)) + t.metrics.padding.X + float32(len(it.Marks))*t.markWidth()
}

func (t *Tree) markWidth() float32 { return t.metrics.icon + t.metrics.padding.X }

// marksStart returns where an item's marks start in the widget. They keep to the view's right edge.
func (t *Tree) marksStart(it *Item) float32 {
	return t.scroller.View.Max.X - float32(len(it.Marks))*t.markWidth()
}

// VisitInView calls a function for the items whose rows are in view.
func (t *Tree) VisitInView(visit func(*Item)) {
	t.w.Context().Layout()
	t.inView(func(it *Item, _ int, _ ui.Rect) { visit(it) })
}

// label returns as much of a text as a row shows: the start of its first line.
func label(text string) string {
	const longest = 1024 // bytes
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "")
	}
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// itemAt returns the item at a point of the widget, or nil.
func (t *Tree) itemAt(at geom.Vec2) *Item {
	if t.w.Context().Layout(); !t.scroller.View.Contains(at) {
		return nil
	}
	row, _ := t.rowAt(at.Y)
	return t.atRow(row)
}

// MenuAnchor returns where a context menu that a key opens hangs: from the row that the keys are on.
func (t *Tree) MenuAnchor() ui.Rect {
	view := t.scroller.View
	if t.cursor != nil {
		it := t.cursor.shown()
		box := t.rowBox(t.row(it))
		if box.Min.X = t.left() + t.start(it); !box.Intersect(view).Empty() {
			return box.Intersect(view)
		}
	}
	return ui.Rect{Min: view.Min, Max: view.Min}
}

// Scroller returns what scrolls the rows.
func (t *Tree) Scroller() *controls.Scroller { return &t.scroller }

// Pointed returns the item under the pointer, or nil.
func (t *Tree) Pointed() *Item { return t.atRow(t.hovered) }
