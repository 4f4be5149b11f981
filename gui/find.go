package gui

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// Root returns /gui, which covers the window and holds all other widgets.
func (p *Plugin) Root() Widget { return p.handle(p.context().Root()) }

// Create makes a widget at a path relative to parent, with the parents that are
// missing. One of that class that is there already is returned. A type of the skin,
// such as "TaharezLook/Button", may be given in place of the default skin's.
func Create[H Handle](parent Handle, path string, skinType ...string) (h H, err error) {
	from := parent.base()
	p := from.p
	if !from.Alive() {
		return h, fmt.Errorf("cannot create %s: its parent was destroyed", path)
	}
	if path == "" || path[0] != '/' {
		path = from.Path() + "/" + path
	}
	c := p.classOfHandle[reflect.TypeFor[H]()]
	props := map[string]any{}
	if typ := cmp.Or(skinType...); typ != "" {
		props["type"] = typ
	}
	e, err := p.app.Registry.Create(c.Name, path, props)
	if err != nil {
		return h, err
	}
	w, err := p.widgetAs(e, c)
	return narrow[H](w), err
}

// Add is [Create] for a path that is known to be good. It panics if it is not.
func Add[H Handle](parent Handle, path string, skinType ...string) H {
	h, err := Create[H](parent, path, skinType...)
	if err != nil {
		panic(fmt.Sprintf("gui: %v; use Create to get this as an error", err))
	}
	return h
}

// Find returns the widget at a path, which is absolute or relative to another widget.
func Find[H Handle](from Handle, path string) (h H, err error) {
	start := from.base()
	p := start.p
	e, err := p.app.Registry.FindFrom(start.e, path)
	if err != nil {
		return h, err
	}
	w, err := p.widgetAs(e, p.classOfHandle[reflect.TypeFor[H]()])
	if err != nil {
		return h, err
	}
	return narrow[H](w), nil
}

// As returns a widget's handle for a class, or false if it is not of that class.
func As[H Handle](widget Handle) (h H, ok bool) {
	w := widget.base()
	if w.node == nil || !w.p.isA(w.class, w.p.classOfHandle[reflect.TypeFor[H]()]) {
		return h, false
	}
	return narrow[H](w), true
}

// Entity returns the widget's entity, or the zero one for the zero Widget.
func (w Widget) Entity() ecs.Entity {
	if w.node == nil {
		return ecs.Entity{}
	}
	return w.e
}

// Alive reports whether there is a widget, and it has not been destroyed.
func (w Widget) Alive() bool { return w.node != nil && !w.w.Destroyed() }

// Path returns its path, such as "/gui/login/ok", or "" once it is destroyed.
func (w Widget) Path() string { return w.p.app.Registry.Path(w.e) }

// Name returns the last part of its path.
func (w Widget) Name() string { return w.p.app.Registry.Name(w.e) }

// Type returns its type in the skin.
func (w Widget) Type() string { return w.w.Type() }

// Parent returns the widget that holds it, or the zero Widget for the root.
func (w Widget) Parent() Widget {
	w.p.settle()
	return w.p.handle(w.w.Owner())
}

// SetParent moves it to the end of another widget's children.
func (w Widget) SetParent(parent Handle) error {
	err := w.p.app.Registry.SetParent(w.e, parent.base().e)
	w.p.settle()
	return err
}

// Children returns the widgets in it, in their order, without its parts.
func (w Widget) Children() (children []Widget) {
	w.p.settle()
	for _, child := range slices.Collect(w.w.Content()) {
		children = append(children, w.p.handle(child))
	}
	return children
}

// ByID returns the first widget in it, or itself, that has an ID, or else the zero Widget.
func (w Widget) ByID(id uint32) Widget {
	w.p.settle()
	return w.p.handle(w.w.FindID(id))
}

// Part returns one of the widgets that its look gives it, such as "__auto_titlebar__",
// or the zero Widget. A part has an entity only from then on, and until the skin is reloaded.
func (w Widget) Part(path string) Widget { return w.p.handle(w.w.Part(path)) }

// Destroy removes it with all that is in it. The root only loses its children.
func (w Widget) Destroy() {
	w.p.settle()
	w.w.Destroy()
}

// ClearChildren destroys the widgets in it.
func (w Widget) ClearChildren() {
	for _, child := range slices.Backward(w.Children()) {
		child.Destroy()
	}
}
