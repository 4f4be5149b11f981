package layouts

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
)

// outline is the tree of a layout's widgets.
type outline struct {
	*workspace
	pane *shell.Pane
	tree gui.Tree
	rows []row        // that the tree has, by the windows' numbers
	ids  []gui.TreeID // likewise
	// collapsed holds paths.
	collapsed map[string]bool
}

type row struct {
	text, tooltip, icon string
	parent              int
}

func (o *outline) build(w *workspace) {
	*o = outline{workspace: w, pane: w.s.Panel(shell.Left, "Widgets", "widget"), collapsed: map[string]bool{}}
	o.tree = gui.Add[gui.Tree](o.pane, "tree")
	o.tree.SetStretch(1)
	o.tree.SetRenamable(true)
	o.tree.SetDraggable(true)
	w.s.ContextMenu(o.tree, selectionMenu...)
	o.tree.OnChanged(func(gui.TreeID) {
		if e := o.windowOf(o.tree.Selected()); !o.stale && e != o.selected {
			o.pick(o.tree.Selected())
		}
	})
	o.tree.OnRenamed(func(id gui.TreeID, name, before string) {
		w.c.Fail(o.tree.SetItemText(id, before)) // until the text has the name
		o.pick(id)
		w.c.Fail(o.rename(name))
	})
	o.tree.OnDropped(func(ids []gui.TreeID, parent, before gui.TreeID) {
		o.pick(ids[0])
		w.c.Fail(o.move(o.windowOf(parent), o.windowOf(before)))
	})
	fold := func(id gui.TreeID) {
		if e := o.windowOf(id); e != nil {
			o.collapsed[o.markup.path(e)] = !o.tree.Item(id).Expanded
		}
	}
	o.tree.OnCollapsed(fold)
	o.tree.OnExpanded(fold)
}

func (o *outline) windowOf(id gui.TreeID) *element { return o.canvas.element(slices.Index(o.ids, id)) }

func (o *outline) pick(id gui.TreeID) {
	o.properties.sheet.Finish() // what is being typed belongs to the old selection
	o.choose(o.windowOf(id))
}

func (o *outline) editName() error {
	o.pane.Show()
	o.workspace.refresh()
	return o.tree.EditItem(o.tree.Selected())
}

func (o *outline) refresh() {
	var rows []row
	for i := 0; o.markup != nil && i < len(o.markup.windows); i++ {
		e := o.markup.windows[i]
		r := row{text: cmp.Or(o.markup.name(e), "("+o.markup.typeOf(e)+")"), tooltip: o.markup.typeOf(e), parent: e.parent.number}
		if r.icon = look.ClassIcon(o.c.Registry, o.view.Class(i)); e.imports() {
			r.icon = look.Icon("link")
		}
		rows = append(rows, r)
	}
	if !slices.Equal(rows, o.rows) {
		o.fill(rows)
	}
	var id gui.TreeID
	if o.selected != nil {
		id = o.ids[o.selected.number]
	}
	if id != o.tree.Selected() {
		o.c.Fail(o.tree.SetSelected(id))
	}
}

func (o *outline) fill(rows []row) {
	scroll := o.tree.Scroll()
	o.rows, o.ids = rows, o.ids[:0]
	o.c.Fail(o.tree.RemoveItem(0))
	for i, r := range rows {
		var parent gui.TreeID
		if r.parent >= 0 {
			parent = o.ids[r.parent]
		}
		e := o.markup.windows[i]
		expanded := len(o.collapsed) == 0 || len(e.windows()) == 0 || !o.collapsed[o.markup.path(e)]
		id, err := o.tree.AddItem(gui.TreeItem{Text: r.text, Tooltip: r.tooltip, Icon: r.icon, Expanded: expanded}, parent)
		o.c.Fail(err)
		o.ids = append(o.ids, id)
	}
	o.tree.SetScroll(scroll)
}
