package gui

import (
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

// Button is pressed by a click, Enter, Space or a gamepad's A.
type Button struct{ Widget }

// Click does what the user's click does, unless it is disabled.
func (b Button) Click() { b.w.Behaviour.(interface{ Click() }).Click() }

// OnClicked calls a function at each click. See [Widget.On].
func (b Button) OnClicked(call func()) (cancel func()) { return b.hear(ui.Clicked, call) }

// Image returns the name of its picture, or "".
func (b Button) Image() string { return b.text(b.firstProperty("Image", "NormalImage")) }

// SetImage gives it a picture, named as for [Image.SetImage]. It fails if the look has no place for one.
func (b Button) SetImage(name string) error {
	return b.SetProperty(b.firstProperty("Image", "NormalImage"), name)
}

// Repeat reports whether it clicks again and again while the mouse holds it.
func (b Button) Repeat() bool { return b.flag("MouseAutoRepeatEnabled") }

// SetRepeat makes it click at the press, and again and again while the mouse holds it.
func (b Button) SetRepeat(on bool) { b.setFlag("MouseAutoRepeatEnabled", on) }

// CheckBox is a button that is on or off.
type CheckBox struct{ Button }

func (c CheckBox) toggle() *controls.Toggle { return c.w.Behaviour.(*controls.Toggle) }

// Checked reports whether it is on.
func (c CheckBox) Checked() bool { return sampled(c.Widget, "checked", c.toggle().Checked()) }

// SetChecked turns it on or off.
func (c CheckBox) SetChecked(on bool) { c.toggle().SetChecked(on) }

// OnChanged calls a function when it is turned on or off, by the user or by code. See [Widget.On].
func (c CheckBox) OnChanged(call func(checked bool)) (cancel func()) {
	return hearValue(c.Widget, ui.Changed, call)
}

// RadioButton is a check box that turns off its siblings of the same group.
type RadioButton struct{ CheckBox }

// Group returns the number of its group.
func (r RadioButton) Group() int { return sampled(r.Widget, "group", r.toggle().Group()) }

// SetGroup moves it to another group.
func (r RadioButton) SetGroup(group int) { r.toggle().SetGroup(group) }

// Chosen returns the one of its group that is on, or the zero RadioButton.
func (r RadioButton) Chosen() RadioButton {
	chosen, _ := As[RadioButton](r.p.sampledWidget(r.Path()+".chosen", r.p.handle(r.toggle().Chosen())))
	return chosen
}

func (p *Plugin) registerButtons() {
	button := define[Button](p, class{
		Name: "Button", Base: baseClass, Type: "Button", Is: behaves[*controls.Button],
		Doc: "A button, pressed by a click, Enter, Space or a gamepad's A.",
	})
	button.property("image", "Its picture: an image of an imageset, or a file.", Button.Image, Button.SetImage)
	button.property("repeat", "Whether it clicks again and again while the mouse holds it.", Button.Repeat, Button.SetRepeat)
	button.method("click()", "Does what the user's click does, unless it is disabled.", Button.Click)
	button.signal("clicked()", "It was pressed.")

	box := define[CheckBox](p, class{
		Name: "CheckBox", Base: "Button", Type: "Checkbox", Is: behaves[*controls.Toggle],
		Doc: "A button that is on or off.",
	})
	box.property("checked", "Whether it is on.", CheckBox.Checked, CheckBox.SetChecked)
	box.signal("changed(checked)", "It was turned on or off.")

	radio := define[RadioButton](p, class{
		Name: "RadioButton", Base: "CheckBox", Type: "RadioButton",
		Is:  func(w *ui.Widget) bool { return w.Class().Name == "CEGUI/RadioButton" },
		Doc: "A check box that turns off its siblings of the same group.",
	})
	radio.property("group", "The number of its group.", RadioButton.Group, RadioButton.SetGroup)
	radio.method("chosen()", "Returns the one of its group that is on, or null.", RadioButton.Chosen)
}
