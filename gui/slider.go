package gui

import (
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

// Slider chooses a number in a range, which is from 0 to 1 at first.
type Slider struct{ Widget }

func (s Slider) slider() *controls.Slider { return s.w.Behaviour.(*controls.Slider) }

// Value returns the number.
func (s Slider) Value() float64 { return sampled(s.Widget, "value", s.slider().Value()) }

// SetValue sets the number, which is brought into the range and onto a step.
func (s Slider) SetValue(v float64) { s.slider().SetValue(v) }

// Min returns the least value.
func (s Slider) Min() float64 { return sampled(s.Widget, "min", s.slider().Min()) }

// SetMin sets the least value.
func (s Slider) SetMin(v float64) { s.slider().SetMin(v) }

// Max returns the greatest value.
func (s Slider) Max() float64 { return sampled(s.Widget, "max", s.slider().Max()) }

// SetMax sets the greatest value.
func (s Slider) SetMax(v float64) { s.slider().SetMax(v) }

// Step returns the distance between values, or 0 if any is allowed.
func (s Slider) Step() float64 { return sampled(s.Widget, "step", s.slider().Step()) }

// SetStep sets the distance between values, which count from the least.
func (s Slider) SetStep(v float64) { s.slider().SetStep(v) }

// OnChanged calls a function at each new value, the user's or the code's. See [Widget.On].
func (s Slider) OnChanged(call func(value float64)) (cancel func()) {
	return hearValue(s.Widget, ui.Changed, call)
}

// OnAccepted calls a function when the user lets go at a new value. See [Widget.On].
func (s Slider) OnAccepted(call func(value float64)) (cancel func()) {
	return hearValue(s.Widget, ui.Accepted, call)
}

// ProgressBar shows a share of a whole. "{percent}" in its text stands for that share.
type ProgressBar struct{ Widget }

func (b ProgressBar) bar() *controls.ProgressBar { return b.w.Behaviour.(*controls.ProgressBar) }

// Value returns how much is filled, from 0 to [ProgressBar.Max].
func (b ProgressBar) Value() float64 { return sampled(b.Widget, "value", b.bar().Value()) }

// SetValue sets how much is filled.
func (b ProgressBar) SetValue(v float64) { b.bar().SetValue(v) }

// Max returns the value of a full bar, which is 1 at first.
func (b ProgressBar) Max() float64 { return sampled(b.Widget, "max", b.bar().Max()) }

// SetMax sets the value of a full bar.
func (b ProgressBar) SetMax(v float64) { b.bar().SetMax(v) }

// Color returns the colour of the filled part.
func (b ProgressBar) Color() geom.Color { return b.colorOf("ProgressColour", "BarColour") }

// SetColor sets the colour of the filled part. It fails if the look has no property for that.
func (b ProgressBar) SetColor(c geom.Color) error {
	return b.setColorOf(c, "ProgressColour", "BarColour")
}

// ScrollBar chooses a page of a document that the game draws itself. For widgets, see [ScrollPane].
type ScrollBar struct{ Widget }

func (b ScrollBar) bar() *controls.ScrollBar { return b.w.Behaviour.(*controls.ScrollBar) }

// Value returns where the page starts.
func (b ScrollBar) Value() float64 { return sampled(b.Widget, "value", b.bar().Position()) }

// SetValue moves the page, no further than the document goes.
func (b ScrollBar) SetValue(v float64) { b.bar().SetPosition(v) }

// Document returns the length of all that is scrolled.
func (b ScrollBar) Document() float64 { return sampled(b.Widget, "document", b.bar().Document()) }

// SetDocument sets the length of all that is scrolled.
func (b ScrollBar) SetDocument(length float64) { b.bar().SetDocument(length) }

// Page returns the length that shows at once.
func (b ScrollBar) Page() float64 { return sampled(b.Widget, "page", b.bar().Page()) }

// SetPage sets the length that shows at once.
func (b ScrollBar) SetPage(length float64) { b.bar().SetPage(length) }

// Step returns how far an arrow or a notch of the wheel scrolls.
func (b ScrollBar) Step() float64 { return sampled(b.Widget, "step", b.bar().Step()) }

// SetStep sets how far an arrow or a notch of the wheel scrolls.
func (b ScrollBar) SetStep(length float64) { b.bar().SetStep(length) }

// OnChanged calls a function at each new value, the user's or the code's. See [Widget.On].
func (b ScrollBar) OnChanged(call func(value float64)) (cancel func()) {
	return hearValue(b.Widget, ui.Changed, call)
}

// flag returns a property of the widget's class that is true or false.
func (w Widget) flag(name string) bool { return sampled(w, name, w.w.BoolProperty(name, false)) }

func (w Widget) setFlag(name string, on bool) { w.must(name, strconv.FormatBool(on)) }

func (p *Plugin) registerSliders() {
	slider := define[Slider](p, class{
		Name: "Slider", Base: baseClass, Type: "Slider", Is: behaves[*controls.Slider],
		Doc: "A thumb on a track, which chooses a number.",
	})
	slider.property("value", "The number.", Slider.Value, Slider.SetValue)
	slider.property("min", "The least value, 0 at first.", Slider.Min, Slider.SetMin)
	slider.property("max", "The greatest value, 1 at first.", Slider.Max, Slider.SetMax)
	slider.property("step", "The distance between values, or 0 if any is allowed.", Slider.Step, Slider.SetStep)
	slider.signal("changed(value)", "It has a new value.")
	slider.signal("accepted(value)", "The user has let go at a new value.")

	progress := define[ProgressBar](p, class{
		Name: "ProgressBar", Base: baseClass, Type: "ProgressBar", Is: behaves[*controls.ProgressBar],
		Doc: "A bar that is partly filled. {percent} in its text stands for how far.",
	})
	progress.property("value", "How much is filled, from 0 to max.", ProgressBar.Value, ProgressBar.SetValue)
	progress.property("max", "The value of a full bar, 1 at first.", ProgressBar.Max, ProgressBar.SetMax)
	progress.property("color", "The colour of the filled part.", ProgressBar.Color, ProgressBar.SetColor)

	bar := define[ScrollBar](p, class{
		Name: "ScrollBar", Base: baseClass, Type: "VerticalScrollbar", Is: behaves[*controls.ScrollBar],
		Doc: "A bar that chooses a page of a document that the game draws itself.",
	})
	bar.property("value", "Where the page starts.", ScrollBar.Value, ScrollBar.SetValue)
	bar.property("document", "The length of all that is scrolled.", ScrollBar.Document, ScrollBar.SetDocument)
	bar.property("page", "The length that shows at once.", ScrollBar.Page, ScrollBar.SetPage)
	bar.property("step", "How far an arrow or a notch of the wheel scrolls.", ScrollBar.Step, ScrollBar.SetStep)
	bar.signal("changed(value)", "It has a new value.")
}
