package gui

import (
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
	"github.com/carina-engine/carina/gui/internal/widgets/menus"
	"github.com/carina-engine/carina/gui/internal/widgets/trees"
)

// toolkitClasses lists the behaviours that the toolkit has beside its core's.
func toolkitClasses() (all [][]*ui.Class) {
	all = append(all, controls.Classes())

	all = append(all, lists.Classes())

	all = append(all, edits.Classes())
	all = append(all, trees.Classes(), menus.Classes())

	return all
}

// registerClasses registers each class after its base.
func (p *Plugin) registerClasses() {
	p.registerWidget()

	// core
	p.registerWindow()
	p.registerContainers()
	p.registerSplitter()
	p.registerGraph()

	p.registerLabels()
	p.registerButtons()
	p.registerSliders()
	p.registerPanes()

	p.registerLists()

	p.registerEdits()
	p.registerTree()
	p.registerMenus()
}
