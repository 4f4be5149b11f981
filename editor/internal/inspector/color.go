package inspector

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
)

// newColor is a swatch and the colour's hex digits. The swatch unfolds a picker.
func newColor(l *line, sp spec) control {
	swatch := gui.Add[gui.Button](l.cell, "swatch")
	stretch(swatch.Widget, 1)
	swatch.SetTooltip("Show or hide the picker")
	swatch.SetEnabled(!l.readOnly)
	solid, opacity := addFill(swatch, "solid"), addFill(swatch, "opacity")
	solid.SetArea(gui.Px(3), gui.Px(3), gui.Percent(100).Plus(-6), gui.Percent(100).Plus(-6))
	hex := newEntry(l, l.cell, "value", func(text string) {
		if c, err := parseColor(text); err != nil {
			l.refuse(err)
		} else {
			l.edit(to(c))
		}
	})
	hex.SetStretch(1.3)
	var picker control
	show := func(values []any) {
		first, same := common(values)
		c := as[geom.Color](first)
		hex.show(values, func(any) string { return c.Hex() })
		solid.SetVisible(same)
		tint(solid, geom.RGB(c.R, c.G, c.B))
		// As in a paint program, a line along the bottom tells the opacity.
		opacity.SetVisible(same && c.A < 1)
		opacity.SetArea(gui.Px(3), gui.Percent(100).Plus(-6), gui.Percent(100*c.A).Plus(-6*c.A), gui.Px(3))
		if picker != nil {
			picker(values)
		}
	}
	swatch.OnClicked(func() {
		if picker != nil {
			l.sheet.Finish()
			picker = nil
			l.below.Destroy()
			return
		}
		picker = newPicker(l, sp)
		picker(l.values)
		l.below.Reveal()
	})
	return show
}

// parseColor reads "#rgb", "#rrggbb" and those with an opacity, also without the sign.
func parseColor(text string) (geom.Color, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if len(digits) == 3 || len(digits) == 4 {
		short := digits
		digits = ""
		for _, digit := range short {
			digits += string(digit) + string(digit)
		}
	}
	c, err := registry.Convert[geom.Color]("#" + digits)
	if err != nil {
		return c, fmt.Errorf("%.40q is not a colour such as #ff8000, or #ff800080 with its opacity", text)
	}
	return c, nil
}

// A picker has a field of saturation and value, a bar of hues, a bar of opacity, and the four numbers.
type picker struct {
	line *line
	// The hue and the saturation outlast a grey and a black, which have none.
	hue, saturation, value     float32
	color                      geom.Color
	shades, opacities          gui.Image
	spot, hueMark, opacityMark gui.Image
}

func newPicker(l *line, sp spec) control {
	p := &picker{line: l}
	black := geom.RGB(0, 0, 0)
	field := p.addArea("shades", 120, func(across, down float32) {
		p.saturation, p.value = across, 1-down
		p.pick()
	})
	p.shades = addFill(field, "hue")
	blend(addFill(field, "dark"), geom.Color{}, geom.Color{}, black, black)
	p.spot = addMark(field)

	hues := p.addArea("hues", 14, func(across, _ float32) {
		p.hue = across
		p.pick()
	})
	for i := range 6 {
		sixth := addFill(hues, fmt.Sprint(i))
		sixth.SetArea(gui.Percent(float32(i)*100/6), gui.Px(0), gui.Percent(100.0/6).Plus(1), gui.Percent(100))
		left, right := geom.HSV(float32(i)/6, 1, 1), geom.HSV(float32(i+1)/6, 1, 1)
		blend(sixth, left, right, left, right)
	}
	p.hueMark = addMark(hues)

	opacities := p.addArea("opacities", 14, func(across, _ float32) {
		l.edit(func(old any) any {
			c := as[geom.Color](old)
			return geom.RGBA(c.R, c.G, c.B, float32(roundTo(float64(across), 0.01)))
		})
	})
	tint(addFill(opacities, "ground"), look.Field)
	p.opacities = addFill(opacities, "ramp")
	p.opacityMark = addMark(opacities)

	sp.doc, sp.limits = "", &limits{0, 4}
	numbers := addLanes(l, gui.Add[gui.Row](l.body(), "lanes"), "rgba", sp, lanesOf, func(_ any, v [4]float64) any {
		return geom.RGBA(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
	})
	return func(values []any) {
		numbers(values)
		p.show(as[geom.Color](values[0]))
	}
}

func (p *picker) addArea(name string, height int, move func(across, down float32)) gui.Widget {
	area := gui.Add[gui.Widget](p.line.body(), name)
	set(area, "Height", fmt.Sprint(height))
	area.SetMargin(0, 0, 0, lineGap)
	p.line.trackShares(area, move)
	return area
}

// addMark adds a white frame with a dark middle, which shows on any colour.
func addMark(parent gui.Widget) gui.Image {
	mark := addFill(parent, "mark")
	middle := addFill(mark, "middle")
	middle.SetArea(gui.Px(2), gui.Px(2), gui.Percent(100).Plus(-4), gui.Percent(100).Plus(-4))
	tint(middle, look.Backdrop)
	return mark
}

// blend gives a rectangle a colour at each corner: top left, top right, bottom left and bottom right.
func blend(fill gui.Image, corners ...geom.Color) {
	texts := make([]any, len(corners))
	for i, c := range corners {
		rgba := c.Hex()[1:] + "ff"
		texts[i] = rgba[6:8] + rgba[:6]
	}
	set(fill.Widget, "ImageColours", fmt.Sprintf("tl:%s tr:%s bl:%s br:%s", texts...))
}

// pick keeps each colour's opacity, except that of one which is all zero and so stands for none.
func (p *picker) pick() {
	picked := geom.HSV(p.hue, p.saturation, p.value)
	// Three decimals are finer than a screen, and keep the scene's file short.
	for _, channel := range []*float32{&picked.R, &picked.G, &picked.B} {
		*channel = float32(roundTo(float64(*channel), 0.001))
	}
	p.color = picked
	p.line.edit(func(old any) any {
		if c := as[geom.Color](old); c != (geom.Color{}) {
			return geom.RGBA(picked.R, picked.G, picked.B, c.A)
		}
		return picked
	})
}

func (p *picker) show(c geom.Color) {
	if opaque := geom.RGB(c.R, c.G, c.B); opaque != p.color {
		hue, saturation, value := opaque.HSV()
		if p.color, p.value = opaque, min(value, 1); value > 0 {
			p.saturation = saturation
		}
		if saturation > 0 {
			p.hue = hue
		}
	}
	white, pure, faded := geom.RGB(1, 1, 1), geom.HSV(p.hue, 1, 1), geom.RGBA(c.R, c.G, c.B, 0)
	blend(p.shades, white, pure, white, pure)
	blend(p.opacities, faded, p.color, faded, p.color)
	at := func(share, size float32) gui.Length { return gui.Percent(100 * share).Plus(-size * share) }
	p.spot.SetArea(at(p.saturation, 8), at(1-p.value, 8), gui.Px(8), gui.Px(8))
	p.hueMark.SetArea(at(p.hue, 6), gui.Px(0), gui.Px(6), gui.Percent(100))
	p.opacityMark.SetArea(at(min(c.A, 1), 6), gui.Px(0), gui.Px(6), gui.Percent(100))
}
