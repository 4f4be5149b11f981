package gui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

const (
	rootPath  = "/gui"
	plainType = "DefaultWindow"
)

// widget is the component of every widget.
type widget struct {
	Type string `doc:"Its type in the skin, such as \"TaharezLook/Button\". It is chosen when the widget is created."`

	// of is the entity that this was written for. A clone finds its original by it.
	of    ecs.Entity
	built string // Type, once it cannot change
}

func (c *widget) check() error {
	if c.built != "" && c.Type != c.built {
		return errors.New("a widget's type is chosen when it is created")
	}
	return nil
}

// node joins an entity to one of the toolkit's widgets, whose Data it is.
type node struct {
	p     *Plugin
	e     ecs.Entity
	w     *ui.Widget // a reloaded layout may replace it
	class *class

	tool bool
	// makeshift marks a parent that was made on the way, and may yet be created as any class.
	makeshift bool
	events    []func() // end the listeners of its Event elements
	bindings  []*binding
	gone      func() // is told when it is destroyed
}

// tree keeps the entities under /gui and the toolkit's widgets alike.
type tree struct {
	nodes      map[ecs.Entity]*node
	components ecs.Map[widget]
	// An observer of the world cannot change its structure, so it leaves that for later.
	observing bool
	moved     []ecs.Entity // have another parent, or are clones
	doomed    []ecs.Entity
	muted     bool // the toolkit's widgets are being changed to match the entities
}

func nodeIn(w *ui.Widget) *node {
	n, _ := w.Data.(*node)
	return n
}

// observe starts following the world, when the first widget is needed.
func (p *Plugin) observe() {
	world, t := p.app.World, &p.tree
	ecs.OnRemove(world, func(e ecs.Entity, _ *widget, _ *ecs.Commands) {
		if n := t.nodes[e]; n != nil {
			p.forget(n)
			t.observing = true
			n.w.Destroy()
			t.observing = false
		}
	})
	ecs.OnAdd(world, func(e ecs.Entity, _ *ecs.ChildOf, _ *ecs.Commands) {
		if e.IsLocal() && !t.muted {
			if c := t.components.Read(e); c != nil && !c.of.IsZero() {
				t.moved = append(t.moved, e)
			}
		}
	})
}

func (p *Plugin) forget(n *node) {
	delete(p.tree.nodes, n.e)
	if n.w.Data = nil; n.gone != nil {
		n.gone()
	}
}

// settle finishes what the observers have noted.
func (p *Plugin) settle() {
	t := &p.tree
	if len(t.doomed)+len(t.moved) == 0 || t.observing {
		return
	}
	doomed, moved := t.doomed, t.moved
	t.doomed, t.moved = nil, nil
	for _, e := range doomed {
		p.app.World.Destroy(e)
	}
	for _, e := range moved {
		if t.components.Has(e) {
			p.app.Fail(p.rehang(e))
		}
	}
}

// rehang puts a widget where its entity is. One that was taken from under /gui is gone.
func (p *Plugin) rehang(e ecs.Entity) error {
	w, err := p.Widget(e)
	var parent Widget
	if err == nil {
		parent, err = p.parentOf(e)
	}
	if err == nil && w.w.Owner() != parent.w && !w.w.IsPart() {
		err = p.mutedly(func() error { return parent.w.Add(w.w) })
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err)
		p.app.World.Destroy(e)
	}
	return err
}

func (p *Plugin) mutedly(change func() error) error {
	was := p.tree.muted
	p.tree.muted = true
	defer func() { p.tree.muted = was }()
	return change()
}

// Widget returns the widget that an entity is.
func (p *Plugin) Widget(e ecs.Entity) (Widget, error) {
	p.context()
	p.settle()
	r := p.app.Registry
	n := p.tree.nodes[e]
	switch {
	case n != nil && (!n.makeshift || registryx.IsImplicit(r, e)):
		return Widget{n}, nil
	case n == nil && !p.tree.components.Has(e) && !(registryx.IsImplicit(r, e) && strings.HasPrefix(r.Path(e), rootPath+"/")):
		return Widget{}, fmt.Errorf("%s is not a widget", r.Describe(e))
	}
	return p.realise(e, n)
}

func (p *Plugin) parentOf(e ecs.Entity) (Widget, error) {
	if !strings.HasPrefix(p.app.Registry.Path(e), rootPath+"/") {
		return Widget{}, errors.New("a widget needs a path under " + rootPath)
	}
	return p.Widget(p.app.World.Parent(e))
}

// realise makes the toolkit's widget for an entity, in place of a makeshift one if old is not nil.
func (p *Plugin) realise(e ecs.Entity, old *node) (Widget, error) {
	r := p.app.Registry
	parent, err := p.parentOf(e)
	if err != nil {
		return Widget{}, err
	}
	var c widget
	if there := p.tree.components.Read(e); there != nil {
		c = *there
	}
	wanted := cmp.Or(p.classNamed[r.ClassOf(e).Name], p.classes[0])
	w, err := p.create(cmp.Or(c.Type, wanted.Type), r.Name(e), parent, wanted)
	if err != nil {
		return Widget{}, err
	}
	n := cmp.Or(old, &node{p: p, e: e})
	if old != nil {
		if err := old.replace(w); err != nil {
			w.Destroy()
			return Widget{}, err
		}
	}
	if original := p.tree.nodes[c.of]; original != nil && c.of != e {
		defer n.copyFrom(original)
	}
	n.w, n.class, n.makeshift = w, p.classOf(w), registryx.IsImplicit(r, e)
	p.tree.nodes[e], w.Data = n, n
	p.app.World.Set(e, n.components()...)
	return Widget{n}, nil
}

// create makes a widget of a type, which must be of a class.
func (p *Plugin) create(typ, name string, parent Widget, wanted *class) (w *ui.Widget, err error) {
	err = p.mutedly(func() error {
		w, err = p.ctx.Create(typ, name, parent.w)
		return err
	})
	if err != nil {
		return nil, err
	}
	if got := p.classOf(w); !p.isA(got, wanted) {
		w.Destroy()
		return nil, fmt.Errorf("the type %q makes a %s, not a %s", typ, got.Name, wanted.Name)
	}
	return w, nil
}

func (n *node) components() []any {
	c := widget{of: n.e}
	if !n.makeshift {
		c.Type, c.built = n.w.Type(), n.w.Type()
	}
	return append(slices.Clone(n.class.markers), c)
}

// replace gives the node's place, children and entity to a sibling, and destroys its own.
func (n *node) replace(w *ui.Widget) error {
	old := n.w
	w.SetIndex(old.Index())
	for _, child := range slices.Collect(old.Content()) {
		if err := n.p.mutedly(func() error { return w.Add(child) }); err != nil {
			return err
		}
	}
	old.Data, w.Data, n.w = nil, n, w
	for _, b := range n.bindings {
		b.texts, b.written = textsVersion{}, nil // so that it sets the new one
	}
	old.Destroy()
	return nil
}

// handle returns the handle of one of the toolkit's widgets, and gives it an entity if it has none.
func (p *Plugin) handle(w *ui.Widget) Widget {
	if w == nil || w.Destroyed() {
		return Widget{}
	}
	if n := nodeIn(w); n != nil {
		return Widget{n}
	}
	parent := p.handle(w.Owner())
	if parent.node == nil {
		return Widget{}
	}
	// An old layout's names are global, and often repeat the parent's.
	return p.name(w, parent, strings.TrimPrefix(w.Name(), parent.w.Name()+"/"))
}

// name gives a widget an entity under its parent's, with a name or else a numbered one like it.
func (p *Plugin) name(w *ui.Widget, parent Widget, name string) Widget {
	r := p.app.Registry
	path := p.freePath(r.Path(parent.e) + "/" + registry.SafeName(name))
	n := &node{p: p, w: w, class: p.classOf(w)}
	var err error
	if n.e, err = r.Place(path, n.components()...); err != nil {
		p.app.Fail(err)
		return Widget{}
	}
	p.tree.components.Get(n.e).of = n.e
	p.tree.nodes[n.e], w.Data = n, n
	return Widget{n}
}

// freePath returns a path, or else a numbered one like it. It bisects, as there may be thousands.
func (p *Plugin) freePath(stem string) string {
	if !p.taken(stem) {
		return stem
	}
	numbered := func(n int) string { return stem + "_" + strconv.Itoa(n) }
	used, free := 1, 2
	for p.taken(numbered(free)) {
		used, free = free, 2*free
	}
	for used+1 < free {
		if middle := (used + free) / 2; p.taken(numbered(middle)) {
			used = middle
		} else {
			free = middle
		}
	}
	return numbered(free)
}

func (p *Plugin) taken(path string) bool {
	_, ok := p.app.Registry.Lookup(path)
	return ok
}

// added follows a widget that the toolkit has put somewhere.
func (p *Plugin) added(w *ui.Widget) {
	if p.tree.muted || p.tree.observing {
		return
	}
	h, parent := p.handle(w), p.handle(w.Owner())
	if h.node != nil && parent.node != nil && p.app.World.Parent(h.e) != parent.e {
		p.app.Fail(p.mutedly(func() error { return p.app.World.SetParent(h.e, parent.e) }))
	}
}

// destroyed follows a widget that the toolkit has destroyed.
func (p *Plugin) destroyed(w *ui.Widget) {
	n := nodeIn(w)
	if n == nil {
		return
	}
	if p.forget(n); p.tree.observing {
		p.tree.doomed = append(p.tree.doomed, n.e)
	} else {
		p.app.World.Destroy(n.e)
	}
}
