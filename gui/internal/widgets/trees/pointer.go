package trees

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const (
	dragSlop    = 6   // pixels that a press moves before it is a drag
	springDelay = 0.7 // seconds that a drag rests on an item before that expands
	edgeSpeed   = 16  // rows a second that a drag scrolls at the very edge
)

// drag is a press on an item, which may come to move the selection.
type drag struct {
	item    *Item
	narrows bool // a release without a drag selects only the item
	moving  bool
	at      geom.Vec2
	target  target
	over    *Item
	rest    float32 // seconds that it has been over that
}

// target is where dragged items would go. It has no parent if they cannot.
type target struct {
	parent, before *Item
	row            int // of the parent if into, and otherwise the one below the gap
	into           bool
}

// Wheel implements [ui.WheelHandler].
func (t *Tree) Wheel(delta geom.Vec2) bool { return t.scroller.Wheel(delta) }

// Pointer implements [ui.PointerHandler].
func (t *Tree) Pointer(p ui.Pointer) bool {
	switch d := &t.drag; p.Kind {
	case ui.PointerDown:
		return t.press(p)
	case ui.PointerMove:
		t.hover(p.At)
		if d.at = p.At; d.item != nil && t.draggable && d.item.selected && p.Travel.Distance(geom.Vec2{}) > dragSlop {
			d.moving = true
			t.w.SetTicking(true)
		}
		t.aim()
	case ui.PointerUp:
		t.release()
	case ui.PointerCancel:
		t.endDrag()
	case ui.PointerLeave:
		t.hover(geom.V2(-1, -1))
	}
	return true
}

// hover lights the row at a point.
func (t *Tree) hover(at geom.Vec2) {
	row := -1
	if t.scroller.View.Contains(at) {
		row, _ = t.rowAt(at.Y)
	}
	if row != t.hovered {
		t.hovered = row
		t.w.Repaint()
	}
}

// Tip implements [ui.Tipper].
func (t *Tree) Tip() string {
	if it := t.Pointed(); it != nil {
		return it.Tooltip
	}
	return ""
}

func (t *Tree) press(p ui.Pointer) bool {
	it := t.itemAt(p.At)
	switch {
	case p.Button == ui.ButtonMiddle:
		return false
	case it == nil:
		if p.Mods == (ui.Mods{}) && t.scroller.View.Contains(p.At) {
			t.Select()
		}
	case p.Button == ui.ButtonRight:
		// A context menu is for the selection, so a click within that keeps it.
		if t.cursor = it; !it.selected {
			t.Select(it)
		}
	case it.branch() && t.onButton(it, p.At.X):
		t.SetExpanded(it, !it.expanded)
	case p.At.X >= t.marksStart(it) && p.Mods == (ui.Mods{}):
		t.Select(it)
		t.w.Emit(MarkClicked, it.id, int((p.At.X-t.marksStart(it))/t.markWidth()))
	case p.Clicks == 2 && p.Mods == (ui.Mods{}) && it == t.cursor:
		t.w.Emit(ui.Accepted, it.id)
	default:
		t.drag = drag{item: it, narrows: it.selected && p.Mods == (ui.Mods{})}
		if t.cursor = it; !t.drag.narrows {
			t.pick(it, p.Mods)
		}
	}
	return true
}

func (t *Tree) onButton(it *Item, x float32) bool {
	x -= t.left() + t.start(it)
	return x < 0 && x >= -t.metrics.indent-t.metrics.padding.X
}

func (t *Tree) release() {
	t.aim()
	d := t.drag
	t.endDrag()
	switch {
	case d.target.parent != nil:
		var ids []int
		for _, it := range t.Selection() {
			if !t.withinSelection(it.parent) {
				ids = append(ids, it.id)
			}
		}
		t.w.Emit(Dropped, ids, d.target.parent.id, d.target.before.ID())
	case d.narrows && !d.moving:
		t.Select(d.item)
	}
}

func (t *Tree) endDrag() {
	t.drag = drag{}
	t.w.SetTicking(false)
	t.w.Repaint()
}

// withinSelection reports whether an item is selected, or in one that is.
func (t *Tree) withinSelection(it *Item) bool {
	for it != nil && !it.selected {
		it = it.parent
	}
	return it != nil
}

// aim finds where a drag would drop.
func (t *Tree) aim() {
	d := &t.drag
	if !d.moving {
		return
	}
	t.w.Context().Layout()
	var to target
	var over *Item
	if t.scroller.View.Contains(d.at) && t.selectedCount() > 0 {
		to = t.targetAt(d.at.Y)
	}
	if t.withinSelection(to.parent) {
		to = target{}
	}
	for to.before != nil && to.before.selected {
		to.before = to.before.next()
	}
	if to.into {
		over = to.parent
	}
	if over != d.over {
		d.over, d.rest = over, 0
	}
	if to != d.target {
		d.target = to
		t.w.Repaint()
	}
}

// targetAt gives the middle half of a row to its item, and the rest to the gaps beside it.
func (t *Tree) targetAt(y float32) target {
	row, share := t.rowAt(y)
	switch it := t.atRow(row); {
	case it == nil:
		return target{parent: &t.root, row: t.rows()}
	case share < 0.25:
		return target{parent: it.parent, before: it, row: row}
	case share < 0.75:
		return target{parent: it, row: row, into: true}
	case it.expanded && it.children != nil:
		return target{parent: it, before: firstOf(it.children), row: row + 1}
	default:
		return target{parent: it.parent, before: it.next(), row: row + 1}
	}
}

// Tick implements [ui.Ticker]. A drag scrolls near the edges, and expands what it rests on.
func (t *Tree) Tick(dt float32) {
	d, view, height := &t.drag, t.scroller.View, t.metrics.height
	if !d.moving {
		t.endDrag()
		return
	}
	if depth := min(d.at.Y-view.Min.Y-height, 0) + max(d.at.Y-view.Max.Y+height, 0); depth != 0 {
		t.scroller.Vert.SetPosition(t.scroller.Vert.Position() + float64(depth*edgeSpeed*dt))
	}
	t.aim()
	if d.rest += dt; d.over != nil && d.rest > springDelay && d.over.branch() {
		t.SetExpanded(d.over, true)
	}
}
