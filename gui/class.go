package gui

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

const baseClass = "Widget"

// Handle is [Widget], or the handle of one class of widget, such as Button.
type Handle interface{ base() Widget }

func (w Widget) base() Widget { return w }

var handleType = reflect.TypeFor[Handle]()

// class joins a class of the registry to the toolkit's widgets.
type class struct {
	Name, Base, Doc string
	// Type is the skin's type of those that are created by the class's name.
	Type string
	// Is reports whether one of the toolkit's widgets is of the class.
	Is func(w *ui.Widget) bool

	markers []any // the components that make an entity one of the class
}

// behaves is a class's Is for the widgets whose behaviour is a B.
func behaves[B any](w *ui.Widget) bool {
	_, ok := w.Behaviour.(B)
	return ok
}

// marker is the component of a class. It is called ButtonWidget and so on, which
// leaves names such as Tree and Image to a game's own components.
type marker[H Handle] struct{}

// definition adds members to a class. Their functions take a handle first, as a
// method expression does.
type definition[H Handle] struct {
	p           *Plugin
	class       *class
	addProperty func(name, doc string, get, set any)
	addMethod   func(signature, doc string, fn any)
	addSignal   func(signature, doc string)
}

// define registers a class whose handle is H, a struct that embeds only Widget.
func define[H Handle](p *Plugin, c class) definition[H] {
	r := p.app.Registry
	snapshot.Local[marker[H]](p.app.Snapshots)
	b := registry.ComponentAs[marker[H]](r, c.Name+baseClass).Doc(c.Doc)
	r.AddClass(registry.Class{Name: c.Name, Doc: c.Doc, Base: c.Base, Components: []string{c.Name + baseClass}})
	c.markers = append(slices.Clone(p.classNamed[c.Base].markers), marker[H]{})
	return newDefinition[H](p, &c, b)
}

func newDefinition[H Handle, T any](p *Plugin, c *class, b registry.Builder[T]) definition[H] {
	p.classes, p.classNamed[c.Name], p.classOfHandle[reflect.TypeFor[H]()] = append(p.classes, c), c, c
	return definition[H]{
		p: p, class: c,
		addProperty: func(name, doc string, get, set any) { b.Property(name, doc, get, set) },
		addMethod:   func(signature, doc string, fn any) { b.Method(signature, doc, fn) },
		addSignal:   func(signature, doc string) { b.Signal(signature, doc) },
	}
}

// property adds a member that reads like a field. set may be nil.
func (d definition[H]) property(name, doc string, get, set any) {
	if set != nil {
		set = d.p.byEntity(set)
	}
	// Bindings read these in every frame, so they go round reflection, which allocates.
	switch typed := get.(type) {
	case func(H) float32:
		get = direct(d.p, typed)
	case func(H) float64:
		get = direct(d.p, typed)
	case func(H) int:
		get = direct(d.p, typed)
	case func(H) bool:
		get = direct(d.p, typed)
	case func(H) string:
		get = direct(d.p, typed)
	default:
		get = d.p.byEntity(get)
	}
	d.addProperty(name, doc, get, set)
}

func (d definition[H]) method(signature, doc string, fn any) {
	d.addMethod(signature, doc, d.p.byEntity(fn))
}

func (d definition[H]) signal(signature, doc string) { d.addSignal(signature, doc) }

func direct[H Handle, T any](p *Plugin, get func(H) T) func(ecs.Entity) (T, error) {
	c := p.classOfHandle[reflect.TypeFor[H]()]
	return func(e ecs.Entity) (value T, err error) {
		w, err := p.widgetAs(e, c)
		if err != nil {
			return value, err
		}
		return get(narrow[H](w)), nil
	}
}

// widgetAs returns the widget of an entity, which must be of a class.
func (p *Plugin) widgetAs(e ecs.Entity, c *class) (Widget, error) {
	w, err := p.Widget(e)
	if err == nil && c != nil && !p.isA(w.class, c) {
		err = fmt.Errorf("%s is a %s, not a %s", p.app.Registry.Describe(e), w.class.Name, c.Name)
	}
	return w, err
}

func (p *Plugin) isA(c, wanted *class) bool {
	for c != nil && c != wanted {
		c = p.classNamed[c.Base]
	}
	return c != nil
}

// classOf returns the class that was registered last of those that a widget is of.
func (p *Plugin) classOf(w *ui.Widget) *class {
	for _, c := range slices.Backward(p.classes[1:]) {
		if c.Is(w) {
			return c
		}
	}
	return p.classes[0]
}
