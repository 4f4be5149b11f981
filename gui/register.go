package gui

import (
	"maps"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

func (p *Plugin) registerWidget() {
	const doc = "A rectangle of the interface. By itself it draws nothing, and holds others."
	r := p.app.Registry
	snapshot.Local[widget](p.app.Snapshots)
	b := registry.ComponentAs[widget](r, baseClass).Doc(doc).Check((*widget).check)
	r.AddClass(registry.Class{Name: baseClass, Doc: doc, Components: []string{baseClass}, Local: true, Init: func(e ecs.Entity) error {
		_, err := p.Widget(e)
		return err
	}})
	registryx.AddClassHint(r, p.typeHint)
	k := newDefinition[Widget](p, &class{Name: baseClass, Type: plainType}, b)

	k.property("text", "Its text, which is shown as it is. Markup reads without its tags.", Widget.Text, Widget.SetText)
	k.property("markup", "Its text with tags, such as [colour='FFFF0000']. Pass what players write through gui.escape.", Widget.Markup, Widget.SetMarkup)
	k.property("visible", "Whether it is set to show.", Widget.Visible, Widget.SetVisible)
	k.property("showing", "Whether it and all that it is in are visible.", Widget.Showing, nil)
	k.property("enabled", "Whether it is set to take input.", Widget.Enabled, Widget.SetEnabled)
	k.property("alpha", "Its opacity, from 0 to 1.", Widget.Alpha, Widget.SetAlpha)
	k.property("tooltip", "The text that shows when the pointer rests on it.", Widget.Tooltip, Widget.SetTooltip)
	k.property("font", "The name of its font, or empty for the default.", Widget.Font, Widget.SetFont)
	k.property("skin", "The skin whose types stand in for the default ones in widgets that are made in it.", Widget.Skin, Widget.SetSkin)
	k.property("fontSize", "The size of its text in pixels. Setting 0 leaves that to the font.", Widget.FontSize, Widget.SetFontSize)
	k.property("outline", "The width in pixels of a line round its letters, which keeps them readable over any scene.", Widget.Outline, Widget.SetOutline)
	k.property("outlineColor", "The colour of that line, black at first.", Widget.OutlineColor, Widget.SetOutlineColor)
	k.property("closable", "Whether Escape closes it while it is modal, and whether a window has a close button.", Widget.Closable, Widget.SetClosable)
	k.property("id", "The number that byID finds it by.", Widget.ID, Widget.SetID)
	k.property("modal", "Whether it dims what is behind it and takes all input while it shows.", Widget.Modal, Widget.SetModal)
	k.property("navigable", "Whether Tab, the arrows and a gamepad enter it while nothing has the focus.", Widget.Navigable, Widget.SetNavigable)
	k.property("focused", "Whether it, or anything in it, has the keyboard.", Widget.Focused, nil)
	k.property("hovered", "Whether the pointer is over it, or over anything in it.", Widget.Hovered, nil)
	k.property("order", "Its place among its siblings, for containers and for Tab.", Widget.Order, Widget.SetOrder)
	k.property("tool", "Whether it is a tool's, whose handlers run within the frame and are not recorded.", Widget.IsTool, Widget.SetTool)
	k.property("bindings", `Binds properties, as in { value: "/game/player.hp" }, and reads as all that are bound. See bind.`, Widget.bindingValues, Widget.setBindings)
	registerArea(k)
	p.registerFollowing(k)
	registerDragging(k)

	k.method("focus()", "Gives the keyboard to it, or to the first widget in it that takes keys.", Widget.Focus)
	k.method("bind(property, source?)",
		`Makes a property follow "/game/player.hp", a text such as "@menu.quit", or a template such as "HP {/game/player.hp}". No source ends that.`, Widget.Bind)
	k.method("close()", "Hides it and signals closed, as Escape does to a modal one.", Widget.Close)
	k.method("raise()", "Puts it in front of its siblings.", Widget.Raise)
	k.method("lower()", "Puts it behind its siblings.", Widget.Lower)
	k.method("reveal()", "Scrolls the panes that it is in to show it.", Widget.Reveal)
	k.method("clearChildren()", "Destroys the widgets in it.", Widget.ClearChildren)
	k.method("byID(id)", "Returns the first widget in it that has an ID, or null.", Widget.ByID)
	k.method("part(name)", `Returns a widget that its look gives it, such as "__auto_titlebar__", or null.`, Widget.Part)
	k.method("property(name)", "Returns any property, by its name in a layout and as text.", Widget.Property)
	k.method("setProperty(name, value)", "Sets any property, by its name in a layout.",
		func(w Widget, name string, value any) error { return setter(name)(w, value) })
	k.method("propertyNames()", "Lists the properties that a layout can set on it.", Widget.PropertyNames)
	k.method("userString(name)", "Returns what a layout's UserString element attached, or an empty string.", Widget.UserString)
	k.method("setUserString(name, value)", "Attaches a text under a name.", Widget.SetUserString)

	k.signal("entered()", "The pointer has come over it.")
	k.signal("left()", "The pointer has left it.")
	k.signal("focused()", "It has gained the keyboard.")
	k.signal("blurred()", "It has lost the keyboard.")
	k.signal("shown()", "It was made visible.")
	k.signal("hidden()", "It was hidden.")
	k.signal("closed()", "It was closed, or has left the stack of screens.")
	k.signal("doubleClicked()", "It was clicked twice.")
	k.signal("rightClicked()", "It was clicked with the right button.")
}

func (w Widget) setProperties(values registry.Values) error {
	all := values.Map()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := w.SetProperty(name, propertyText(all[name])); err != nil {
			return err
		}
	}
	return nil
}
