package drawlist

import "image"

// Mode is the shape of a display. It has the fields of render.DisplayMode, which describes them.
type Mode struct {
	Title         string
	Width, Height int
	X, Y          int
	Placed        bool
	Fullscreen    bool
	AlwaysOnTop   bool
	Minimized     bool
	NoVSync       bool
}

// Display owns a Builder's sink, which it can change, close and open again. A method that fails
// changes nothing.
type Display interface {
	// Open attaches a new sink.
	Open(Mode) error
	// Mode returns the mode of the open sink, with what the player has changed.
	Mode() Mode
	// SetMode changes the open sink.
	SetMode(Mode) error
	// Close detaches the sink and frees all that it holds. Closing again does nothing.
	Close() error
}

// Iconic is a sink that has an icon.
type Iconic interface {
	// SetIcon takes nil for the system's own.
	SetIcon(*image.NRGBA)
}
