package gui

import (
	"strconv"

	"github.com/carina-engine/carina/gui/internal/ui"
)

// Placement is where one widget lies.
type Placement struct {
	// Name is what CEGUI calls it: the names that its layout gives, panes included,
	// joined by slashes. In a layout without a version it is the widget's own name.
	Name string
	Type string
	// Rect is its outer rectangle on the display, unclipped.
	Rect Rect
	// Part is set for what a look has added.
	Part    bool
	Showing bool
}

// Inspect lays out and paints the interface, which needs no graphics and reports the
// mistakes of its looks. It lists the widget and all that is in it, parents first.
func (w Widget) Inspect() (all []Placement) {
	p := w.p
	p.fit()
	p.ctx.Update(0)
	p.ctx.Draw()
	global := false
	for _, l := range p.layouts.all {
		global = global || l.root == w.node && l.layout.Old
	}
	names, uses := map[*ui.Widget]string{}, map[string]int{}
	w.w.Walk(func(v *ui.Widget) {
		parent, inside := names[v.Parent()]
		name := v.Name()
		switch {
		case global && v.IsPart():
			name = parent + name
		case inside && (!global || uses[name] > 0):
			name = parent + "/" + name
		}
		if uses[name]++; uses[name] > 1 { // CEGUI refuses such a twin
			name += "#" + strconv.Itoa(uses[name])
		}
		names[v] = name
		at, size := v.Rect().Min, v.Size()
		all = append(all, Placement{name, v.Type(), Rect{at.X, at.Y, size.X, size.Y}, v.IsPart(), v.Showing()})
	})
	return all
}
