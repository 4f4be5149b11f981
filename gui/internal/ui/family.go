package ui

import "github.com/carina-engine/carina/internal/format/cegui"

// A family is a skin whose types stand in for the default skin's within one widget.
type family struct{ name, font string }

// Skin returns the name of the skin of the widgets that are made in w, or "".
func (w *Widget) Skin() string {
	if w.lends == nil {
		return ""
	}
	return w.lends.name
}

// SetSkin names that skin. Widgets that are there already keep theirs.
func (w *Widget) SetSkin(name string) {
	if w.lends = nil; name != "" {
		w.lends = &family{name: name, font: name + "/Sans"}
	}
}

// typeIn returns the type that stands in for another in a family, or "".
func (c *Context) typeIn(f *family, typ string) string {
	if f == nil {
		return ""
	}
	for _, name := range [...]string{typ, c.lib.Unalias(typ)} {
		if _, ok := c.lib.Type(f.name + "/" + name); ok {
			return f.name + "/" + name
		}
	}
	return ""
}

// mappingIn is mapping for a widget that is made in a family, which may be nil.
func (c *Context) mappingIn(f *family, typ string) (cegui.Mapping, bool) {
	if own := c.typeIn(f, typ); own != "" {
		typ = own
	}
	return c.mapping(typ)
}
