package controls

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Scroller gives a widget a document that is larger than its view, with the two
// scroll bars of its look. It works without them too. It must not be copied.
type Scroller struct {
	Horz, Vert Axis
	// View is where the document shows, in the widget's coordinates, as of [Scroller.Fit].
	View ui.Rect
	// Scrolled, if set, is called when the offset has changed. The widget is repainted anyway.
	Scrolled func()

	w     *ui.Widget
	base  string
	areas [4]string // base without bars, and with each and both
}

// Axis is one direction of a [Scroller].
type Axis struct {
	Force bool    // the bar shows even when all fits
	Never bool    // it never shows, though the document still scrolls
	Step  float32 // pixels for an arrow. The default is a tenth of the view.

	part    *ScrollBar
	standIn ScrollBar
	shown   bool
}

// ScrollerProperties returns ForceHorzScrollbar and ForceVertScrollbar.
func ScrollerProperties[B any](of func(B) *Scroller) []ui.Property {
	return []ui.Property{
		ui.BoolField("ForceHorzScrollbar", func(b B) *bool { return &of(b).Horz.Force }),
		ui.BoolField("ForceVertScrollbar", func(b B) *bool { return &of(b).Vert.Force }),
	}
}

// Init finds the bars. Call it from the widget's own Init.
func (s *Scroller) Init(w *ui.Widget) {
	s.w = w
	s.Horz.adopt(s, w.Part("__auto_hscrollbar__"))
	s.Vert.adopt(s, w.Part("__auto_vscrollbar__"))
}

func (a *Axis) adopt(s *Scroller, part *ui.Widget) {
	before := a.bar().extent
	a.part = behaviour[ScrollBar](part)
	bar := a.bar()
	before.endLock = before.endLock || bar.endLock
	bar.extent, bar.viewer = before, s
	a.show(a.shown)
}

func (a *Axis) bar() *ScrollBar {
	if a.part != nil {
		return a.part
	}
	return &a.standIn
}

func (a *Axis) show(on bool) {
	a.shown = on && a.part != nil
	a.bar().w.SetVisible(a.shown)
}

// Position returns how many pixels of the document lie before the view.
func (a *Axis) Position() float64 { return a.bar().Position() }

// SetPosition scrolls. What lies past the end is cut after the next [Scroller.Fit].
func (a *Axis) SetPosition(to float64) { a.bar().SetPosition(to) }

// End returns the greatest position.
func (a *Axis) End() float64 { return a.bar().end() }

// Shown reports whether the bar shows.
func (a *Axis) Shown() bool { return a.shown }

// EndLock reports whether a view at the end stays there as the document grows.
func (a *Axis) EndLock() bool { return a.bar().endLock }

// SetEndLock makes a view at the end stay there as the document grows.
func (a *Axis) SetEndLock(on bool) { a.bar().endLock = on }

// Reveal scrolls as little as shows a stretch of the document, or else its start.
func (a *Axis) Reveal(from, to float64) {
	a.SetPosition(min(from, max(a.Position(), to-a.bar().page)))
}

// overhang is how much may be cut off without calling for a bar.
const overhang = 0.5

func (a *Axis) needs(document, view float32) bool {
	return a.part != nil && !a.Never && (a.Force || document > view+overhang)
}

func (a *Axis) fit(document, view float32) {
	bar := a.bar()
	if document <= view+overhang {
		document = min(document, view)
	}
	if bar.step = float64(a.Step); a.Step <= 0 {
		bar.step = float64(max(1, view/10))
	}
	bar.resize(float64(document), float64(view))
	bar.settle()
}

// Fit shows the bars that a document needs, and returns the view: the look's area of
// that name, or its variant that ends in HScroll, VScroll or HVScroll. document gives
// the size for a view, and is called last with the one returned. Call Fit from Arrange.
func (s *Scroller) Fit(area string, document func(view geom.Vec2) geom.Vec2) ui.Rect {
	if area != s.base {
		s.base, s.areas = area, [...]string{area, area + "HScroll", area + "VScroll", area + "HVScroll"}
	}
	// A bar takes room, which may call for the other. Neither is taken away again.
	horz, vert := s.Horz.needs(0, 0), s.Vert.needs(0, 0)
	for {
		view := s.viewWith(horz, vert)
		room := view.Size()
		size := document(room)
		needsHorz, needsVert := s.Horz.needs(size.X, room.X), s.Vert.needs(size.Y, room.Y)
		switch {
		case needsVert && !vert:
			vert = true
		case needsHorz && !horz:
			horz = true
		default:
			if view != s.View || horz != s.Horz.shown || vert != s.Vert.shown {
				s.w.Repaint()
			}
			s.View = view
			s.Horz.show(horz)
			s.Vert.show(vert)
			s.Horz.fit(size.X, room.X)
			s.Vert.fit(size.Y, room.Y)
			return view
		}
	}
}

func (s *Scroller) viewWith(horz, vert bool) ui.Rect {
	variant := 0
	if horz {
		variant |= 1
	}
	if vert {
		variant |= 2
	}
	var view ui.Rect
	if s.w.Look().HasArea(s.areas[variant]) {
		view = s.w.NamedArea(s.areas[variant])
	} else {
		view = s.w.NamedArea(s.base)
	}
	view.Max = view.Max.Max(view.Min)
	return view
}

func (s *Scroller) scrolled() {
	s.w.Repaint()
	if s.Scrolled != nil {
		s.Scrolled()
	}
}

// Offset returns the point of the document at the view's top left corner, in whole pixels.
func (s *Scroller) Offset() geom.Vec2 {
	return geom.V2(float32(math.Round(s.Horz.Position())), float32(math.Round(s.Vert.Position())))
}

// SetOffset scrolls both ways.
func (s *Scroller) SetOffset(to geom.Vec2) {
	s.Horz.SetPosition(float64(to.X))
	s.Vert.SetPosition(float64(to.Y))
}

// Reveal scrolls as little as shows a rectangle of the document.
func (s *Scroller) Reveal(r ui.Rect) {
	s.Horz.Reveal(float64(r.Min.X), float64(r.Max.X))
	s.Vert.Reveal(float64(r.Min.Y), float64(r.Max.Y))
}

// Wheel scrolls by three steps a notch, but no more than a view. It goes sideways
// with Shift, or if that is the only way. It reports whether anything moved, so that
// at the end the pane around takes over.
func (s *Scroller) Wheel(delta geom.Vec2) bool {
	if s.w != nil && s.w.Context().Mods().Shift || s.Vert.End() == 0 && s.Horz.shown {
		delta = geom.V2(delta.X-delta.Y, 0)
	}
	horz, vert := s.Horz.turn(delta.X), s.Vert.turn(-delta.Y)
	return horz || vert
}

func (a *Axis) turn(notches float32) bool {
	bar := a.bar()
	return notches != 0 && bar.move(float64(notches)*min(wheelSteps*bar.step, max(bar.page, bar.step)))
}

// Key scrolls by Page Up, Page Down, Home and End, and by the arrows while the widget
// itself has the focus. It reports whether anything moved.
func (s *Scroller) Key(k ui.Key) bool {
	if !s.w.Focused() && (across.arrow(k) != 0 || down.arrow(k) != 0) {
		return false
	}
	if across.arrow(k) != 0 {
		moved, _ := s.Horz.bar().press(k, across)
		return moved
	}
	moved, _ := s.Vert.bar().press(k, down)
	return moved
}
