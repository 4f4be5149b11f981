package controls

import (
	"strconv"
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// percentMark in a progress bar's text stands for the progress, from 0 to 100.
const percentMark = "{percent}"

// ProgressBar shows a share of a whole.
type ProgressBar struct {
	w                   *ui.Widget
	value, high, step   float64
	axis                direction
	reversed, stretches bool

	caption struct { // as last made
		from, made string
		percent    int
	}
}

func progressClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/ProgressBar",
		New:  func(w *ui.Widget) ui.Behaviour { return &ProgressBar{w: w, high: 1, step: 0.01} },
		Properties: []ui.Property{
			number("CurrentProgress", (*ProgressBar).Share, func(b *ProgressBar, v float64) { b.SetValue(v * b.high) }),
			number("CurrentValue", (*ProgressBar).Value, (*ProgressBar).SetValue),
			number("MaximumValue", (*ProgressBar).Max, (*ProgressBar).SetMax),
			numberField("StepSize", func(b *ProgressBar) *float64 { return &b.step }),
			ui.BoolField("VerticalProgress", func(b *ProgressBar) *bool { return (*bool)(&b.axis) }),
			ui.BoolField("ReversedProgress", func(b *ProgressBar) *bool { return &b.reversed }),
			ui.BoolField("StretchProgress", func(b *ProgressBar) *bool { return &b.stretches }),
		},
	}
}

// Value returns how much is done, from 0 to [ProgressBar.Max].
func (b *ProgressBar) Value() float64 { return min(b.value, b.high) }

// SetValue sets how much is done.
func (b *ProgressBar) SetValue(v float64) { b.set(&b.value, v) }

// Max returns the value of a full bar.
func (b *ProgressBar) Max() float64 { return b.high }

// SetMax sets the value of a full bar.
func (b *ProgressBar) SetMax(v float64) { b.set(&b.high, v) }

// Share returns how much is done, from 0 to 1.
func (b *ProgressBar) Share() float64 { return share(b.value, b.high) }

func (b *ProgressBar) set(field *float64, v float64) {
	before := b.Share()
	if *field = clamp(v, 0, largest); b.Share() != before {
		b.w.Repaint()
	}
}

// Caption implements [ui.Captioner].
func (b *ProgressBar) Caption() skin.Text {
	text, c := b.w.RichText(), &b.caption
	// Rounded down, so that 100 means done.
	if percent := int(tidy(b.Share() * 100)); text.String != c.from || percent != c.percent {
		c.from, c.percent, c.made = text.String, percent, strings.ReplaceAll(text.String, percentMark, strconv.Itoa(percent))
	}
	text.String = c.made
	return text
}

// Paint implements [ui.Painter].
func (b *ProgressBar) Paint(p *skin.Painter) {
	w := b.w
	p.State(w.EnabledState())
	area := w.NamedArea("ProgressArea")
	from, to := b.axis.of(area.Min), b.axis.of(area.Max)
	if length := skin.Round((to - from) * float32(b.Share())); (b.axis == down) != b.reversed {
		from = to - length
	} else {
		to = from + length
	}
	filled := b.axis.cut(area, from, to)
	if b.stretches {
		area = filled
	}
	// A look with a label for the filled part covers the other with its bar.
	label, twoTone := either(w, "EnabledLabel", "DisabledLabel"), !w.Disabled() && w.Look().HasState("FilledLabel")
	if twoTone {
		p.State(label)
	}
	if !filled.Empty() {
		clip := p.Clip(filled)
		p.StateIn(either(w, "EnabledProgress", "DisabledProgress"), area, skin.White)
		if twoTone {
			p.State("FilledLabel")
		}
		p.Clip(clip)
	}
	if !twoTone {
		p.State(label)
	}
}
