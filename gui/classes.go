package gui

import (
	"github.com/carina-engine/carina/gui/internal/ui"
)

// toolkitClasses lists the behaviours that the toolkit has beside its core's.
func toolkitClasses() (all [][]*ui.Class) {
	// controls

	// lists

	// edits

	return all
}

// registerClasses registers each class after its base.
func (p *Plugin) registerClasses() {
	p.registerWidget()

	// core
	p.registerWindow()
	p.registerContainers()

	// controls

	// lists

	// edits
}
