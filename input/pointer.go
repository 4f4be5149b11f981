package input

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// pointer follows the mouse's place for ticks or for frames.
type pointer struct {
	latest, shown geom.Vec2
	clicked       bool // shown is already where a button went down
}

func (p *pointer) follow(e Event) {
	switch {
	case e.kind == eventPointer:
		p.latest = geom.V2(e.x, e.y)
	case e.kind == eventDown && e.on.control.isMouse() && !p.clicked:
		p.shown, p.clicked = p.latest, true
	}
}

func (p *pointer) advance() {
	if !p.clicked {
		p.shown = p.latest
	}
	p.clicked = false
}

// Pointer returns where the mouse is, in window pixels from the top left. In the
// tick or frame of a click it is where the button went down, however far the
// mouse has moved since. For a tick it is recorded input, so call it from a
// system that runs alone.
func (p *Plugin) Pointer() geom.Vec2 {
	if p.inFrame() {
		return p.framePointer.shown
	}
	at := [...]float32{p.tickPointer.shown.X, p.tickPointer.shown.Y}
	p.journal.Numbers("input.pointer", at[:])
	return geom.V2(at[0], at[1])
}

// PointerMode says what the mouse pointer does over the window.
type PointerMode uint8

// The pointer's modes.
const (
	PointerFree   PointerMode = iota
	PointerHidden             // it moves as usual, unseen
	// PointerCaptured hides it and holds it at the window's centre. Motion has no
	// edges, and no acceleration where the system can leave that out.
	PointerCaptured
)

// Names lists the modes as scripts spell them.
func (PointerMode) Names() []string { return slices.Clone(pointerModes[:]) }

var pointerModes = [...]string{"free", "hidden", "captured"}

// SetPointerMode frees, hides or captures the pointer, from the next frame on.
// A game that is being replayed leaves the viewer's pointer alone.
func (p *Plugin) SetPointerMode(mode PointerMode) {
	if mode <= PointerCaptured && !p.replaying() {
		p.pointerMode = mode
	}
}

// lendPointer frees the pointer while on, whatever its mode, which stays as it is.
// An interface does that while it shows a dialog.
func (p *Plugin) lendPointer(on bool) { p.pointerLent = on }

func (p *Plugin) shownPointerMode() PointerMode {
	if p.pointerLent || p.stage.Deaf {
		return PointerFree
	}
	return p.pointerMode
}

// PointerMode returns what [Plugin.SetPointerMode] was given.
func (p *Plugin) PointerMode() PointerMode {
	return PointerMode(max(slices.Index(pointerModes[:], p.recordedWord("input.pointerMode", pointerModes[p.pointerMode])), 0))
}
