package gui

import "github.com/carina-engine/carina/gui/internal/widgets/lists"

// ComboBox shows one of its items, and drops a list of them all. Its text is the
// selected item's, or what was typed, and setting it selects the item that has it.
type ComboBox struct{ ItemList }

func (c ComboBox) combo() *lists.Combo { return c.w.Behaviour.(*lists.Combo) }

// Editable reports whether the user can type any text.
func (c ComboBox) Editable() bool { return !c.flag("ReadOnly") }

// SetEditable lets the user type any text. While that is no item's, none is selected.
func (c ComboBox) SetEditable(on bool) { c.setFlag("ReadOnly", !on) }

// Placeholder returns the hint that shows while it has no text.
func (c ComboBox) Placeholder() string { return c.text("Placeholder") }

// SetPlaceholder sets that hint.
func (c ComboBox) SetPlaceholder(hint string) { c.must("Placeholder", hint) }

// Open reports whether its list shows.
func (c ComboBox) Open() bool { return sampled(c.Widget, "open", c.combo().IsOpen()) }

// SetOpen shows or hides its list. One without items stays closed.
func (c ComboBox) SetOpen(on bool) { c.combo().SetOpen(on) }

// OnEdited calls a function when the user has changed its text by typing. See [Widget.On].
func (c ComboBox) OnEdited(call func(text string)) (cancel func()) {
	return hearValue(c.Widget, lists.Edited, call)
}

func (p *Plugin) registerComboBox() {
	k := define[ComboBox](p, class{
		Name: "ComboBox", Base: "ItemList", Type: "Combobox", Is: behaves[*lists.Combo],
		Doc: "One of its items, with a list of them all that drops down. Its text is the selected item's, or what was typed.",
	})
	k.property("editable", "Whether the user can type any text.", ComboBox.Editable, ComboBox.SetEditable)
	k.property("placeholder", "The hint that shows while it has no text.", ComboBox.Placeholder, ComboBox.SetPlaceholder)
	k.property("open", "Whether its list shows.", ComboBox.Open, ComboBox.SetOpen)
	k.signal("edited(text)", "The user has changed its text by typing.")
}
