package layouts

import (
	"slices"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
)

// dialogControls are the elements of the short form, and dialogClasses what they make.
var (
	dialogControls = []string{"button", "edit", "listbox", "static"}
	dialogClasses  = map[string]string{"button": "Button", "edit": "EditBox", "listbox": "ListBox", "static": "Label"}
)

// palette lists the types that can be added.
type palette struct {
	*workspace
	list    gui.ListBox
	empty   gui.Label
	types   []string
	choices []shell.Choice
}

func (p *palette) build(w *workspace) {
	p.workspace = w
	pane := w.s.Panel(shell.LeftLow, "Palette", "add")
	p.empty = hint(pane, "Open a layout to add widgets to it.")
	p.list = gui.Add[gui.ListBox](pane, "list")
	p.list.SetVisible(false)
	p.list.SetStretch(1)
	p.list.SetDragSource(true)
	p.list.OnAccepted(p.addBySelection)
	cv := &w.canvas
	cv.widget.SetDropTarget(true)
	cv.widget.OnReceived(func(source gui.Widget) {
		if i := p.list.Selected(); source == p.list.Widget && i >= 0 {
			at := cv.toDisplay(cv.pointer)
			w.c.Fail(w.add(p.types[i], cv.element(w.view.At(at)), &at))
			cv.widget.Focus()
		}
	})
}

func (p *palette) addBySelection(i int) {
	if p.sync(); i >= 0 && i < len(p.types) {
		p.c.Fail(p.add(p.types[i], p.selected, nil))
	}
}

func (p *palette) ask() { p.s.Choose("Add Widget", p.choices, p.addBySelection) }

func (p *palette) refresh() {
	var types []string
	if p.markup != nil && p.markup.dialog {
		types = dialogControls
	} else if p.markup != nil {
		types = p.view.Types()
	}
	if slices.Equal(types, p.types) {
		return
	}
	p.types, p.choices = types, nil
	var items []gui.ListItem
	for _, typ := range types {
		name := dialogClasses[typ]
		if name == "" {
			name = p.view.ClassOfType(typ)
		}
		class, _ := p.c.Registry.Class(name) // the interface has registered it
		icon := look.ClassIcon(p.c.Registry, name)
		p.choices = append(p.choices, shell.Choice{Text: typ, Detail: name, Doc: class.Doc, Icon: icon})
		items = append(items, gui.ListItem{Text: typ, Icon: icon, Tooltip: class.Doc + "\nDrag it onto the layout, or double-click it."})
	}
	p.c.Fail(p.list.SetItems(items))
	p.list.SetVisible(len(items) > 0)
	p.empty.SetVisible(len(items) == 0)
}
