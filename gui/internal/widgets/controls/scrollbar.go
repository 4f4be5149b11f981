package controls

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const (
	increasePart = "__auto_incbtn__"
	decreasePart = "__auto_decbtn__"
	// wheelSteps is how many steps a notch of the wheel scrolls a document.
	wheelSteps = 3
)

// extent is a page's place in a document. What is asked for is kept until the next
// layout, so that a position may be set before the document that it lies in.
type extent struct {
	document, page float64
	asked          float64
	askedShare     bool // asked is a share of the range
	endLock        bool
}

func (e *extent) end() float64 { return max(e.document-e.page, 0) }

func (e *extent) position() float64 {
	if e.askedShare {
		return clamp(e.asked, 0, 1) * e.end()
	}
	return clamp(e.asked, 0, e.end())
}

func (e *extent) settle() { e.asked, e.askedShare = e.position(), false }

// ScrollBar chooses a page of a document, and emits [ui.Changed] with its position.
type ScrollBar struct {
	extent
	track
	w             *ui.Widget // nil for the stand-in of a [Scroller] whose look has no bar
	viewer        *Scroller
	step, overlap float64
	proportional  bool
	paging        float64 // the way that a press on the track goes
	dragging      bool
}

func scrollBarClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/Scrollbar", Focus: ui.KeyFocus,
		New: func(w *ui.Widget) ui.Behaviour {
			w.SetAutoRepeat(true)
			return &ScrollBar{w: w, extent: extent{document: 1}, step: 1}
		},
		Properties: []ui.Property{
			number("DocumentSize", (*ScrollBar).Document, (*ScrollBar).SetDocument),
			number("PageSize", (*ScrollBar).Page, (*ScrollBar).SetPage),
			number("StepSize", (*ScrollBar).Step, (*ScrollBar).SetStep),
			numberField("OverlapSize", func(b *ScrollBar) *float64 { return &b.overlap }),
			number("ScrollPosition", (*ScrollBar).Position, (*ScrollBar).SetPosition),
			number("UnitIntervalScrollPosition", (*ScrollBar).Share, (*ScrollBar).SetShare),
			ui.BoolField("EndLockEnabled", func(b *ScrollBar) *bool { return &b.endLock }),
			ui.BoolField("VerticalScrollbar", func(b *ScrollBar) *bool { return (*bool)(&b.axis) }),
			ui.BoolField("ProportionalThumb", func(b *ScrollBar) *bool { return &b.proportional }),
		},
	}
}

// Init implements [ui.Initer].
func (b *ScrollBar) Init() {
	for _, name := range [...]string{increasePart, decreasePart} {
		if button := b.w.Part(name); button != nil {
			button.SetAutoRepeat(true)
		}
	}
}

// Document returns the length of what is scrolled.
func (b *ScrollBar) Document() float64 { return b.document }

// SetDocument sets the length of what is scrolled.
func (b *ScrollBar) SetDocument(length float64) { b.resize(length, b.page) }

// Page returns the length that shows at once.
func (b *ScrollBar) Page() float64 { return b.page }

// SetPage sets the length that shows at once.
func (b *ScrollBar) SetPage(length float64) { b.resize(b.document, length) }

// Step returns how far a button or an arrow key scrolls.
func (b *ScrollBar) Step() float64 { return b.step }

// SetStep sets how far a button or an arrow key scrolls.
func (b *ScrollBar) SetStep(length float64) { b.step = clamp(length, 0, largest) }

// Position returns where the page starts.
func (b *ScrollBar) Position() float64 { return b.position() }

// SetPosition moves the page, no further than the document goes.
func (b *ScrollBar) SetPosition(to float64) { b.ask(to, false) }

// Share returns the position from 0 at the start to 1 at the end.
func (b *ScrollBar) Share() float64 { return share(b.position(), b.end()) }

// SetShare sets the position from 0 at the start to 1 at the end.
func (b *ScrollBar) SetShare(to float64) { b.ask(to, true) }

func (b *ScrollBar) ask(to float64, isShare bool) {
	to = clamp(to, 0, largest)
	if to == b.asked && isShare == b.askedShare {
		return
	}
	before := b.position()
	b.asked, b.askedShare = to, isShare
	if b.viewer != nil && (isShare || to > b.end()) {
		b.viewer.w.Relayout() // which may lengthen the document, and settles the position
	}
	b.changed(before)
}

func (b *ScrollBar) resize(document, page float64) {
	document, page = clamp(document, 0, largest), clamp(page, 0, largest)
	if document == b.document && page == b.page {
		return
	}
	before := b.position()
	if b.endLock && !b.askedShare && before >= b.end() {
		b.asked, b.askedShare = 1, true
	}
	b.document, b.page = document, page
	b.changed(before)
}

func (b *ScrollBar) changed(before float64) {
	if b.w != nil {
		b.w.Relayout()
	}
	now := b.position()
	if now == before {
		return
	}
	if b.viewer != nil {
		b.viewer.scrolled()
	}
	switch {
	case b.w == nil:
	case b.w.IsPart():
		b.w.Emit(ui.Changed) // without the argument, which would allocate
	default:
		b.w.Emit(ui.Changed, now)
	}
}

// move scrolls by a distance, and reports whether there was any way to go.
func (b *ScrollBar) move(by float64) bool {
	before := b.position()
	b.SetPosition(clamp(before+by, 0, b.end()))
	return b.position() != before
}

func (b *ScrollBar) pageLength() float64 { return max(b.page-b.overlap, b.step) }

// Arrange implements [ui.Arranger].
func (b *ScrollBar) Arrange() {
	b.settle()
	size, room := b.measure(b.w), b.axis.of(b.area.Size())
	if b.proportional {
		b.length = min(max(b.length, skin.Round(room*float32(share(b.page, b.document)))), max(room, 0))
	}
	b.place(b.w, size, b.Share())
}

// Heard implements [ui.Listener].
func (b *ScrollBar) Heard(part *ui.Widget, s ui.Signal) {
	switch {
	case s != ui.Clicked:
	case part.Name() == increasePart:
		b.move(b.step)
	case part.Name() == decreasePart:
		b.move(-b.step)
	}
}

// Pointer implements [ui.PointerHandler]. A press on the track turns pages until the
// thumb reaches the pointer. With Shift it brings the thumb there.
func (b *ScrollBar) Pointer(p ui.Pointer) bool {
	if p.Button != ui.ButtonLeft {
		return false
	}
	if p.Kind == ui.PointerDown && !p.Repeat {
		b.paging, b.dragging = b.side(p.At), p.Shift
		b.jump()
	}
	switch {
	case !b.w.Pressed():
	case b.dragging:
		b.dragThumb(p.At)
	case p.Kind == ui.PointerDown && b.side(p.At) == b.paging:
		b.move(b.paging * b.pageLength())
	}
	return true
}

func (b *ScrollBar) grabThumb(at geom.Vec2) { b.grab(at) }

func (b *ScrollBar) dragThumb(at geom.Vec2) {
	if to, ok := b.drag(at); ok {
		b.SetPosition(to * b.end())
	}
}

func (b *ScrollBar) dropThumb() {}

// Wheel implements [ui.WheelHandler].
func (b *ScrollBar) Wheel(delta geom.Vec2) bool {
	notches := float64(delta.X - delta.Y)
	if b.viewer != nil {
		notches *= wheelSteps
	}
	b.move(notches * b.step)
	return true
}

// Key implements [ui.KeyHandler].
func (b *ScrollBar) Key(k ui.Key) bool {
	_, mine := b.press(k, b.axis)
	return mine
}

// press obeys a key that scrolls along an axis.
func (b *ScrollBar) press(k ui.Key, axis direction) (moved, mine bool) {
	by := axis.arrow(k) * b.step
	switch k.Name {
	case "pageup":
		by = -b.pageLength()
	case "pagedown":
		by = b.pageLength()
	case "home":
		by = -largest
	case "end":
		by = largest
	}
	return by != 0 && b.move(by), by != 0
}
