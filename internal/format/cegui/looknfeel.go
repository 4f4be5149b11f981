package cegui

import (
	"cmp"
	"slices"
)

// ParseLooks reads a .looknfeel file. Animations, and links between events, are left out.
func ParseLooks(name string, data []byte) (*LookFile, error) {
	root, err := open(name, data, lookVersion, "Falagard")
	if err != nil {
		return nil, err
	}
	root.allow("version")
	file := &LookFile{Old: root.old}
	for _, e := range root.children("WidgetLook") {
		file.Looks = append(file.Looks, e.look())
	}
	return result(root, file, &file.Warnings)
}

func (e element) look() *Look {
	e.allow("name inherits")
	l := &Look{Pos: e.pos(), Name: e.need("name"), Inherits: e.get("inherits")}
	for _, c := range e.children("PropertyDefinition PropertyLinkDefinition Property NamedArea Child ImagerySection StateImagery AnimationDefinition EventLinkDefinition") {
		switch c.Tag {
		case "PropertyDefinition", "PropertyLinkDefinition":
			l.Definitions = append(l.Definitions, c.definition())
		case "Property":
			l.Properties = append(l.Properties, c.property())
		case "NamedArea":
			c.allow("name")
			named := NamedArea{c.pos(), c.need("name"), wholeArea(c.pos())}
			for _, a := range c.children("Area") {
				named.Area = a.area()
			}
			l.Areas = append(l.Areas, named)
		case "Child":
			l.Children = append(l.Children, c.child())
		case "ImagerySection":
			l.Sections = append(l.Sections, c.section())
		case "StateImagery":
			l.States = append(l.States, c.state())
		}
	}
	return l
}

func (e element) definition() Definition {
	e.allow("name type initialValue redrawOnWrite layoutOnWrite widget targetProperty fireEvent help")
	d := Definition{
		Pos: e.pos(), Name: e.propertyName(e.need("name")), Type: e.get("type"), Initial: ImageName(e.text("initialValue")),
		Redraw: e.flag("redrawOnWrite", false), Layout: e.flag("layoutOnWrite", false),
	}
	if e.Tag == "PropertyDefinition" {
		return d
	}
	link := func(widget, property string) {
		if widget != "" || property != "" {
			d.Targets = append(d.Targets, Target{childPath(widget), cmp.Or(e.propertyName(property), d.Name)})
		}
	}
	link(e.get("widget"), e.get("targetProperty"))
	for _, c := range e.children("PropertyLinkTarget") {
		c.allow("widget property")
		link(c.get("widget"), c.get("property"))
	}
	return d
}

var (
	horzAlignments = map[string]Format{"LeftAligned": Start, "CentreAligned": Centre, "RightAligned": End}
	vertAlignments = map[string]Format{"TopAligned": Start, "CentreAligned": Centre, "BottomAligned": End}
)

func (e element) child() Child {
	e.allow("type nameSuffix look renderer autoWindow")
	child := Child{
		Pos: e.pos(), Name: e.need("nameSuffix"), Type: typeName(e.need("type")),
		Look: e.get("look"), Renderer: rendererName(e.get("renderer")), Area: wholeArea(e.pos()),
	}
	for _, c := range e.children("Area HorzAlignment VertAlignment Property EventAction") {
		switch c.Tag {
		case "Area":
			child.Area = c.area()
		case "HorzAlignment":
			child.Horz = choice(c, "type", horzAlignments)
		case "VertAlignment":
			child.Vert = choice(c, "type", vertAlignments)
		case "Property":
			child.Properties = append(child.Properties, c.property())
		}
	}
	return child
}

func (e element) state() State {
	e.allow("name clipped")
	s := State{Pos: e.pos(), Name: e.need("name"), Unclipped: !e.flag("clipped", true)}
	for _, l := range e.children("Layer") {
		l.allow("priority")
		layer := Layer{Priority: int(l.number("priority", 0))}
		for _, c := range l.children("Section") {
			c.allow("look section controlProperty controlValue controlWidget")
			ref := SectionRef{
				Pos: c.pos(), Look: c.get("look"), Section: c.need("section"), Colours: Colours{Corners: White},
				ControlProperty: c.propertyName(c.get("controlProperty")), ControlValue: c.text("controlValue"),
				ControlWidget: childPath(c.get("controlWidget")),
			}
			for _, colours := range c.children(colourTags) {
				colours.colours(&ref.Colours)
			}
			layer.Sections = append(layer.Sections, ref)
		}
		s.Layers = append(s.Layers, layer)
	}
	slices.SortStableFunc(s.Layers, func(a, b Layer) int { return cmp.Compare(a.Priority, b.Priority) })
	return s
}
