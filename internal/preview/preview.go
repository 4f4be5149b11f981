// Package preview is how a tool shows a layout that is being edited: on a display of its
// own, with the game's skins, and without objects, handlers or input.
package preview

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
)

// New turns a plain gui.Widget into a view. Package gui sets it.
var New func(widget any, handlers Handlers) View

// A View shows one layout. Its elements are the Window, AutoWindow and LayoutImport
// elements of the layout's own text, or the controls of a dialog, numbered from 0 in
// the order in which they start.
type View interface {
	// Show builds a text that stands in for a file's. After an error it shows nothing.
	Show(file asset.ID, text []byte) (warnings []string, err error)
	// SetDisplay gives the display a size, magnifies it, and puts its corner at a place in the widget.
	SetDisplay(size geom.Vec2, zoom float32, corner geom.Vec2)
	// SetMarks sets what is drawn under the display and over it.
	SetMarks(under, over []Mark)
	// Box returns where an element is, or false if it made no widget.
	Box(element int) (Box, bool)
	// At returns the element in front at a point of the display, or -1.
	At(point geom.Vec2) int
	// Reveal shows an element and those that it is in, even if they are hidden or on another tab.
	Reveal(element int)
	// Class returns the registry's class for an element's widget.
	Class(element int) string
	// ClassOfType returns it for a window type, while a layout shows.
	ClassOfType(typ string) string
	// Properties lists what a layout can set on an element, by name.
	Properties(element int) []Property
	// Signal returns the signal that an Event element's name stands for.
	Signal(event string) string
	// Types lists the window types that suit a layout.
	Types() []string
}

// Rect is a rectangle by its corners.
type Rect struct{ Min, Max geom.Vec2 }

// Size returns the width and the height.
func (r Rect) Size() geom.Vec2 { return r.Max.Sub(r.Min) }

// Length is a share of the parent's width or height, plus pixels.
type Length struct{ Share, Pixels float32 }

// Box is an element's geometry, in the display's pixels.
type Box struct {
	Rect Rect
	// Base is what its lengths count from, and Client what those of its children do.
	Base, Client Rect
	// Area is its x, y, width and height as they were given.
	Area [4]Length
	// Sized is false on an axis where its content decides. Align is 0, 0.5 or 1.
	Sized [2]bool
	Align [2]float32
	// Placed says that its parent, such as a row, decides where it is.
	Placed  bool
	Showing bool
}

// Kind is the type of a property's value.
type Kind uint8

// The kinds. Text stands for any other, too.
const (
	Text Kind = iota
	Bool
	Int
	Number
	Choice
	Colour
	Image
)

// Property is one of a widget's, with the value that it has.
type Property struct {
	Name, Value string
	Default     string // what a new widget of the type has
	Kind        Kind
	Words       []string // of a choice
	// Common says that every widget has it, and FromLook that the look defines it.
	Common, FromLook bool
}

// Mark is a rectangle of the widget in one colour.
type Mark struct {
	Rect  Rect
	Color geom.Color
	// Line is the width of its border, or 0 to fill it.
	Line float32
}

// Action is what the mouse did.
type Action uint8

// The actions.
const (
	Moved Action = iota
	Pressed
	Released
	Cancelled
	Left
)

// Pointer is an event of the mouse.
type Pointer struct {
	Action        Action
	At            geom.Vec2 // in the widget
	Middle, Right bool      // the button, if it is not the left one
	Clicks        int
	Shift, Alt    bool
}

// Handlers get the widget's input, at once. All must be set.
type Handlers struct {
	Pointer func(Pointer)
	Wheel   func(notches float32, at geom.Vec2)
	// Key reports whether it has used a key, such as "left", "delete" or "copy".
	Key func(name, pasted string, shift bool) bool
	// Grip returns the edges that a drag from a point would move, -1, 0 or 1 on each axis, for the pointer's shape.
	Grip func(at geom.Vec2) geom.Vec2
}
