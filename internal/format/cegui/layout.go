package cegui

import (
	"cmp"
)

// ParseLayout reads a .layout file, or a dialog. It does not follow imports.
func ParseLayout(name string, data []byte) (*Layout, error) {
	root, err := open(name, data, layoutVersion, "GUILayout", "dialog")
	if err != nil {
		return nil, err
	}
	if root.Tag == "dialog" {
		l := &Layout{Dialog: true, Root: root.dialog()}
		return result(root, l, &l.Warnings)
	}
	root.allow("version parent")
	l := &Layout{Old: root.old, Parent: root.get("parent")}
	for _, e := range root.children("Window") {
		if l.Root != nil {
			e.fail("a layout has one root, which is the window of line %d: put this one inside it", l.Root.Line)
		}
		l.Root = e.window()
	}
	if l.Root == nil {
		root.fail("the layout has no <Window>")
	}
	return result(root, l, &l.Warnings)
}

func (e element) window() *Window {
	w := &Window{Pos: e.pos()}
	switch e.Tag {
	case "Window":
		e.allow("type name")
		w.Type, w.Name = typeName(e.need("type")), e.get("name")
	case "AutoWindow":
		e.allow("namePath nameSuffix")
		if w.Kind, w.Name = Auto, childPath(cmp.Or(e.get("namePath"), e.get("nameSuffix"))); w.Name == "" {
			e.need("namePath")
		}
	case "LayoutImport":
		e.allow("filename prefix resourceGroup type name") // editors write the last two, which mean nothing
		w.Kind, w.Filename, w.Prefix = Import, e.need("filename"), e.get("prefix")
		e.children("")
		return w
	}
	for _, c := range e.children("Window AutoWindow LayoutImport Property UserString Event") {
		switch c.Tag {
		case "Property":
			w.Properties = append(w.Properties, c.property())
		case "UserString":
			w.UserStrings = append(w.UserStrings, c.property())
		case "Event":
			c.allow("name function")
			w.Events = append(w.Events, Event{c.pos(), c.need("name"), c.need("function")})
		default:
			w.Children = append(w.Children, c.window())
		}
	}
	return w
}
