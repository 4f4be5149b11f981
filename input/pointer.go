package input

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/journal"
)

// pointer follows the mouse's place for ticks or for frames.
type pointer struct {
	latest, shown geom.Vec2
	clicked       bool // shown is already where a button went down
}

func (p *pointer) follow(events []Event) {
	for _, e := range events {
		switch {
		case e.kind == eventPointer:
			p.latest = geom.V2(e.x, e.y)
		case e.kind == eventDown && e.control >= firstButton && !p.clicked:
			p.shown, p.clicked = p.latest, true
		}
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
	if p.current == &p.frame {
		return p.framePointer.shown
	}
	at := [...]float32{p.tickPointer.shown.X, p.tickPointer.shown.Y}
	journal.Of(p.app.World).Numbers("input.pointer", at[:])
	return geom.V2(at[0], at[1])
}
