// Package controls is the behaviour of the simple widgets: texts and images,
// buttons, sliders, scroll bars and panes, progress bars, tabs and group boxes.
// Classes, properties, states, areas and parts have CEGUI's names. A look may lack
// any of them.
package controls

import (
	"math"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Classes returns the classes, for one context.
func Classes() []*ui.Class {
	toggle, static := toggleClass(), staticClass()
	return []*ui.Class{
		buttonClass(), toggle, radioClass(toggle), thumbClass(),
		static, staticImageClass(static), staticTextClass(static),
		scrollBarClass(), sliderClass(), progressClass(),
		scrollPaneClass(), tabsClass(), tabButtonClass(), groupClass(),
	}
}

// number makes a property that keeps all the digits of a float64.
func number[B any](name string, get func(B) float64, set func(B, float64)) ui.Property {
	return ui.Value(name, parseNumber, formatNumber, get, set)
}

func numberField[B any](name string, field func(B) *float64) ui.Property {
	return number(name, func(b B) float64 { return *field(b) }, func(b B, v float64) { *field(b) = v })
}

func parseNumber(text string) (float64, error) {
	rough, err := cegui.ParseNumber(text)
	if exact, inexact := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && inexact == nil {
		return exact, nil
	}
	return float64(rough), err
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// largest bounds what code sets, so that sums and products stay finite.
const largest = 1e15

// clamp brings v within two bounds. The lower one wins, and stands for NaN.
func clamp(v, low, high float64) float64 {
	if math.IsNaN(v) {
		return low
	}
	return max(low, min(v, high))
}

// share returns part / whole within 0 to 1, and 0 of nothing.
func share(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return clamp(part/whole, 0, 1)
}

// either chooses between the names of a state for an enabled and a disabled widget.
func either(w *ui.Widget, enabled, disabled string) string {
	if w.Disabled() {
		return disabled
	}
	return enabled
}

// direction is the axis that a widget works along. It is true for down the screen.
type direction bool

const (
	across direction = false
	down   direction = true
)

// of returns the component along the axis.
func (d direction) of(v geom.Vec2) float32 {
	if d == down {
		return v.Y
	}
	return v.X
}

// with returns v with another component along the axis.
func (d direction) with(v geom.Vec2, along float32) geom.Vec2 {
	if d == down {
		return geom.V2(v.X, along)
	}
	return geom.V2(along, v.Y)
}

// cut returns the part of r between two places on the axis.
func (d direction) cut(r ui.Rect, from, to float32) ui.Rect {
	return ui.Rect{Min: d.with(r.Min, from), Max: d.with(r.Max, to)}
}

// arrow returns -1 or 1 for an arrow key along the axis, and otherwise 0.
func (d direction) arrow(k ui.Key) float64 {
	switch {
	case d == down && k.Name == "up", d == across && k.Name == "left":
		return -1
	case d == down && k.Name == "down", d == across && k.Name == "right":
		return 1
	}
	return 0
}

// behaviour returns the behaviour of w, or nil if there is no w or it has another.
func behaviour[B any](w *ui.Widget) *B {
	if w == nil {
		return nil
	}
	b, _ := w.Behaviour.(*B)
	return b
}

// imageSize returns the size of the image that a property names, or zero.
func imageSize(w *ui.Widget, property string) geom.Vec2 {
	if name, _ := w.Property(property); name != "" {
		if img := w.Context().Library().Image(name); img != nil {
			return img.Size
		}
	}
	return geom.Vec2{}
}
