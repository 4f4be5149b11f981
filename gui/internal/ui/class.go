// Package ui is the core of the toolkit: the tree of widgets with their
// properties and geometry, the routing of input, and the order of painting. It
// knows nothing of entities, scripts or devices.
//
// A [Widget] is the same struct for every kind. What differs is its [Behaviour],
// which a [Class] makes, and whose optional interfaces say what it handles.
// Nothing here is safe for concurrent use.
package ui

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

// Rect is a rectangle in pixels, with y growing downwards.
type Rect = skin.Rect

// A Class is a kind of behaviour, with its properties.
type Class struct {
	// Name is the class as a scheme names it, such as "CEGUI/PushButton".
	Name string
	// Also lists further classes, and renderers such as "Core/StaticText", that
	// mean this one. A renderer counts only where the class is DefaultWindow.
	Also []string
	// Base lends its properties. Those of every widget need not be asked for.
	Base *Class
	// New makes the behaviour of w, which has no look, parts or parent yet.
	New        func(w *Widget) Behaviour
	Properties []Property
	Focus      FocusMode
	// Fills makes a widget as large as its parent until it is given a size, as
	// CEGUI's DefaultWindow is. Other classes start with none.
	Fills bool
	// Ignored names properties that are accepted and kept, to no effect.
	Ignored []string

	table map[string]*Property
}

// FocusMode says how a widget comes by the keyboard.
type FocusMode uint8

// The modes.
const (
	NoFocus FocusMode = iota
	// KeyFocus is reached by Tab, arrows, a gamepad or code. A click does not give
	// it, so that a button on a HUD leaves Space and the arrows to the game.
	KeyFocus
	ClickFocus // by a click too
)

// Behaviour is what a widget does. It may be nil, or implement any of the
// interfaces below. Points and rectangles are in the widget's own coordinates,
// from the top left corner of its outer rectangle.
type Behaviour any

// An Initer is told when the look and its parts are in place: once before the
// look's property values are set, and again whenever the skin is reloaded.
type Initer interface{ Init() }

// A Stater names the look's state to draw. The default is Enabled or Disabled.
// See [Widget.FirstState].
type Stater interface{ State() string }

// A Painter draws the widget in the place of a state, and only after
// [Widget.Repaint]. It is not called for a widget without a look.
type Painter interface{ Paint(p *skin.Painter) }

// An Arranger places, shows and hides its children and parts, after the look has
// placed the parts. It is called when the widget's size, text, font or properties
// or its children's geometry have changed, and after [Widget.Relayout].
type Arranger interface{ Arrange() }

// A Measurer knows the size that suits its content. Call [Widget.Remeasure] when
// that changes.
type Measurer interface{ Measure() geom.Vec2 }

// A Folder is a [Measurer] whose height depends on its width. The core works it
// out for a text with a wrapping HorzFormatting.
type Folder interface{ HeightFor(width float32) float32 }

// A Facer is lower than its look's size says, as a combo box whose rectangle holds
// its closed list is.
type Facer interface{ FaceHeight() float32 }

// An Areaer works out named areas that its look uses and does not define.
type Areaer interface {
	Area(name string) (Rect, bool)
}

// A ClientAreaer says where its children go and are clipped. The default is the
// look's area inner_rect, or else the whole widget.
type ClientAreaer interface{ ClientArea() Rect }

// A PaneOwner keeps the children that it is given in one of its parts.
type PaneOwner interface {
	// Pane returns the part, or nil to keep the child itself.
	Pane(child *Widget) *Widget
}

// A ChildWatcher is told of its children, also those in its pane, but not of parts.
// A child from a layout has its properties by then.
type ChildWatcher interface {
	ChildAdded(child *Widget)
	ChildRemoved(child *Widget)
}

// A Listener hears the signals of its parts, and of their parts.
type Listener interface{ Heard(part *Widget, s Signal) }

// A TextWatcher is told when [Widget.SetText] or the Text property changes the text.
type TextWatcher interface{ TextChanged() }

// A Captioner supplies the text that the look's text components draw, such as a
// password's dots.
type Captioner interface{ Caption() skin.Text }

// A PointerHandler gets the mouse. A press that it does not handle goes to its
// parent. The one that handles it gets all events until the release.
type PointerHandler interface{ Pointer(p Pointer) bool }

// A WheelHandler gets the wheel, in notches right and away from the user. What it
// does not handle goes to its parent.
type WheelHandler interface{ Wheel(delta geom.Vec2) bool }

// A KeyHandler gets keys and gamepad buttons while it or something in it has the
// focus. What nobody handles moves the focus or closes a popup.
type KeyHandler interface{ Key(k Key) bool }

// A KeyFinisher is told when a key is let go while it has the focus.
type KeyFinisher interface{ KeyReleased() }

// A Typer gets characters while it has the focus, and keeps the keys that type
// from the game.
type Typer interface{ Type(text string) }

// A Searcher gets characters while it has the focus, as a list does to jump to a
// row, but leaves the keys to the game.
type Searcher interface{ Search(text string) }

// A FocusWatcher is told when it gains or loses the focus.
type FocusWatcher interface{ FocusChanged(focused bool) }

// A Revealer scrolls to show a rectangle, as when the focus moves into it.
type Revealer interface{ Reveal(r Rect) }

// A Ticker gets the time of each frame, in seconds, while [Widget.SetTicking] is on.
type Ticker interface{ Tick(dt float32) }

// A PopupWatcher is told when a popup that it is or owns has closed, for any reason.
type PopupWatcher interface{ PopupClosed(popup *Widget) }

// A Cursorer chooses the pointer's shape over a point.
type Cursorer interface{ Cursor(at geom.Vec2) Cursor }

// A Destroyer is told before its widget is destroyed.
type Destroyer interface{ Destroyed() }

// Cursor is a shape of the pointer.
type Cursor uint8

// The shapes.
const (
	CursorArrow Cursor = iota
	CursorText
	CursorHand
	CursorSizeH
	CursorSizeV
	CursorSizeCorner
)

// A Signal names something that happened to a widget. A class may add its own.
type Signal string

// The signals that classes emit.
const (
	Clicked  Signal = "clicked"
	Changed  Signal = "changed"
	Accepted Signal = "accepted"
)

// The signals that the core emits for every widget.
const (
	Closed        Signal = "closed"
	Entered       Signal = "entered"
	Left          Signal = "left"
	Focused       Signal = "focused"
	Blurred       Signal = "blurred"
	Shown         Signal = "shown"
	Hidden        Signal = "hidden"
	DoubleClicked Signal = "doubleClicked"
	RightClicked  Signal = "rightClicked"
	Moved         Signal = "moved"   // a window, when the user has dragged it
	Resized       Signal = "resized" // likewise
)

// Emit announces a signal: to the widgets that w is a part of, to the functions
// given to [Widget.On], and to [Hooks.Signal] with the arguments.
func (w *Widget) Emit(s Signal, args ...any) {
	for part := w; part.auto && part.parent != nil; part = part.parent {
		if l, ok := part.parent.Behaviour.(Listener); ok {
			l.Heard(w, s)
		}
	}
	for _, h := range w.handlers {
		if h.signal == s {
			h.call()
		}
	}
	if hook := w.ctx.Hooks.Signal; hook != nil && !w.destroyed && w.ctx.building == 0 {
		hook(w, s, args)
	}
}

type handler struct {
	signal Signal
	call   func()
}

// On calls f at once on each such signal, for the life of w. It is for behaviours and tests.
func (w *Widget) On(s Signal, f func()) { w.handlers = append(w.handlers, handler{s, f}) }
