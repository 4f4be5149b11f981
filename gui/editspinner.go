package gui

import (
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
)

// Spinner is a number that is typed or stepped. It is whole while its step is.
type Spinner struct{ Widget }

func (s Spinner) spinner() *edits.Spinner { return s.w.Behaviour.(*edits.Spinner) }

// Value returns the number.
func (s Spinner) Value() float64 { return sampled(s.Widget, "value", s.spinner().Value()) }

// SetValue sets the number, which is brought into the range.
func (s Spinner) SetValue(v float64) { s.spinner().SetValue(v) }

// Min returns the least value, which is -32768 at first.
func (s Spinner) Min() float64 { return sampled(s.Widget, "min", s.spinner().Min()) }

// SetMin sets the least value.
func (s Spinner) SetMin(v float64) { s.spinner().SetMin(v) }

// Max returns the greatest value, which is 32767 at first.
func (s Spinner) Max() float64 { return sampled(s.Widget, "max", s.spinner().Max()) }

// SetMax sets the greatest value.
func (s Spinner) SetMax(v float64) { s.spinner().SetMax(v) }

// Step returns what its arrows add or take away, which is 1 at first.
func (s Spinner) Step() float64 { return sampled(s.Widget, "step", s.spinner().Step()) }

// SetStep sets what its arrows add or take away.
func (s Spinner) SetStep(v float64) { s.spinner().SetStep(v) }

// OnChanged calls a function when the user has given it a new value. See [Widget.On].
func (s Spinner) OnChanged(call func(value float64)) (cancel func()) {
	return hearValue(s.Widget, ui.Changed, call)
}

// OnAccepted calls a function when Enter is pressed in it. See [Widget.On].
func (s Spinner) OnAccepted(call func(value float64)) (cancel func()) {
	return hearValue(s.Widget, ui.Accepted, call)
}

func (p *Plugin) registerSpinner() {
	spinner := define[Spinner](p, class{
		Name: "Spinner", Base: baseClass, Type: "Spinner", Is: behaves[*edits.Spinner],
		Doc: "A number that is typed or stepped. It is whole while its step is.",
	})
	spinner.property("value", "The number.", Spinner.Value, Spinner.SetValue)
	spinner.property("min", "The least value, -32768 at first.", Spinner.Min, Spinner.SetMin)
	spinner.property("max", "The greatest value, 32767 at first.", Spinner.Max, Spinner.SetMax)
	spinner.property("step", "What its arrows add or take away, 1 at first.", Spinner.Step, Spinner.SetStep)
	spinner.signal("changed(value)", "The user has given it a new value.")
	spinner.signal("accepted(value)", "Enter was pressed in it.")
}
