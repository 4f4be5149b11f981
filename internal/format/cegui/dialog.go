package cegui

import (
	"fmt"
	"strconv"
	"strings"
)

const dialogAttributes = "id text xpos ypos width height"

// dialogTypes gives the window type of each element of a dialog.
var dialogTypes = map[string]string{
	"dialog": "FrameWindow", "static": "Label", "edit": "Editbox",
	"button": "Button", "buttom": "Button", "listbox": "Listbox",
}

func (e element) dialog() *Window { return e.control(map[string]int{}) }

// control turns an element of a dialog into a window. Lines says where each id was seen.
func (e element) control(lines map[string]int) *Window {
	tag := strings.ToLower(e.Tag)
	w := &Window{Pos: e.pos(), Type: dialogTypes[tag], Name: e.get("id")}
	set := func(name, value string) { w.Properties = append(w.Properties, Property{w.Pos, name, value}) }
	if w.Type == "" {
		w.Type = "DefaultWindow"
		e.warn("the unknown element <%s> keeps only its rectangle and children%s", e.Tag, e.hint(e.Tag, "static edit button listbox"))
	}
	if w.Name != "" {
		if _, err := strconv.ParseUint(w.Name, 10, 32); err != nil {
			e.fail("id is %q, but must be a whole number", w.Name)
		} else if line, taken := lines[w.Name]; taken {
			e.fail("line %d has the id %s too", line, w.Name)
		}
		lines[w.Name] = e.Line
		set("ID", w.Name)
	}
	x, y := e.within("xpos", 0, -maxSide, maxSide), e.within("ypos", 0, -maxSide, maxSide)
	width, height := e.within("width", 0, 0, maxSide), e.within("height", 0, 0, maxSide)
	set("Area", fmt.Sprintf("{{0,%g},{0,%g},{0,%g},{0,%g}}", x, y, x+width, y+height))
	if tag == "edit" {
		e.allow(dialogAttributes + " type")
		if e.get("type") != "" && choice(e, "type", map[string]bool{"0": false, "1": true}) {
			set("MaskText", "true")
		}
	} else {
		e.allow(dialogAttributes + " version")
	}
	if text := e.text("text"); text != "" {
		set("Text", text)
	}
	switch tag {
	case "dialog":
		set("SizingEnabled", "false")
		set("RollUpEnabled", "false")
	case "static":
		// A label's rectangle often runs under the control that follows it.
		set("HorzFormatting", "LeftAligned")
		set("MousePassThroughEnabled", "true")
	}
	for _, c := range e.Children {
		child := element{c, e.parser}.control(lines)
		// Places count from the dialog's outer corner, and what overflows stays whole.
		child.Properties = append(child.Properties,
			Property{child.Pos, "NonClient", "true"}, Property{child.Pos, "ClippedByParent", "false"},
			Property{child.Pos, "RiseOnClickEnabled", "false"})
		w.Children = append(w.Children, child)
	}
	return w
}
