package input

import (
	"maps"
	"slices"
)

// deafen lets go of all that the game holds when the stage takes the devices from it.
func (p *Plugin) deafen() {
	if r := &p.router; r.deaf != p.stage.Deaf {
		if r.deaf = p.stage.Deaf; r.deaf {
			p.deliver(FocusLostEvent())
		}
	}
}

// keep notes what a game changes that no snapshot holds.
func (p *Plugin) keep() (restore func()) {
	s := &p.stack
	layers, framed, mode, shape := slices.Clone(s.layers), maps.Clone(s.framed), p.pointerMode, p.host.shape
	return func() {
		s.layers, s.framed, p.dirty = slices.Clone(layers), maps.Clone(framed), true
		p.pointerMode, p.host.shape, p.listener = mode, shape, listener{}
		p.tickPointer, p.framePointer, p.router.strayed = pointer{}, pointer{}, true
		p.tickText.reset()
		p.frameText.reset()
		p.ticks.skip()
	}
}
