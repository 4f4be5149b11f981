package inspector

import (
	"math"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

const degrees = 180 / math.Pi

// A dial is a number that is typed or dragged. It may be one of a vector's.
type dial struct {
	*entry
	limits limits
	whole  bool
	unit   float64 // what shows for a 1
	get    func(value any) float64
	put    func(value any, x float64) any

	first  float64
	differ bool
}

func newDial(l *line, parent gui.Handle, name string, sp spec, get func(any) float64, put func(any, float64) any) *dial {
	d := &dial{limits: sp.bounds(), whole: sp.whole(), unit: 1, get: get, put: put}
	if sp.angle() {
		d.unit = degrees
	}
	d.entry = newEntry(l, parent, name, func(text string) {
		x, err := evaluate(text)
		if err != nil {
			l.refuse(err)
			return
		}
		// A limit that was written with few digits, or as a float32, is still within reach.
		if x /= d.unit; d.unit != 1 && math.Abs(d.limits.clamp(x)-x) < 1e-4 {
			x = d.limits.clamp(x)
		}
		d.set(x)
	})
	var step, exact float64
	var before float32
	l.track(d.Widget, func(x, _ float32) {
		step, exact, before = d.step(sp), d.first*d.unit, x
	}, func(x, _ float32) {
		pace, grain := step, math.Pow10(int(math.Floor(math.Log10(step))))
		switch keys := l.sheet.core.GUI.Modifiers(); {
		case keys.Shift:
			pace, grain = pace/10, grain/10
		case keys.Ctrl:
			grain *= 10
		}
		if d.whole {
			grain = max(grain, 1)
		}
		exact, before = d.limits.clamp((exact+float64(x-before)*pace)/d.unit)*d.unit, x
		d.shift(d.limits.clamp(roundTo(exact, grain) / d.unit))
	})
	return d
}

// step returns how much of what shows a pixel of a drag is worth.
func (d *dial) step(sp spec) float64 {
	const sweep = 200 // pixels for a whole range
	step := max(0.01, math.Abs(d.first)/sweep)
	switch {
	case math.IsInf(d.first, 0):
		return 1
	case d.unit != 1:
		return 1
	case d.whole:
		step = max(step, 0.125)
	}
	if sp.ranged() && !d.whole {
		step = min(step, (d.limits.max-d.limits.min)/sweep)
	}
	return step
}

// roundTo returns the nearest multiple of a power of ten, without stray digits.
func roundTo(x, grain float64) float64 {
	if grain >= 1 {
		return math.Round(x/grain) * grain
	}
	return math.Round(x/grain) / math.Round(1/grain)
}

func (d *dial) set(x float64) { d.line.edit(func(old any) any { return d.put(old, x) }) }

// shift sets the first object's number, and moves the others' by as much.
func (d *dial) shift(x float64) {
	if by := x - d.first; d.differ {
		d.line.edit(func(old any) any { return d.put(old, d.limits.clamp(d.get(old)+by)) })
	} else if by != 0 {
		d.set(x)
	}
}

func (d *dial) show(values []any) {
	d.first = d.get(values[0])
	texts := each(values, func(v any) any { return d.format(d.get(v)) })
	_, same := common(texts)
	d.differ = !same
	d.entry.show(texts, as[string])
}

func (d *dial) format(x float64) string {
	switch {
	case d.whole:
		return strconv.FormatFloat(x, 'f', -1, 64)
	case d.unit != 1:
		return formatNumber(roundTo(x*d.unit, 0.01)) + "°"
	}
	return formatNumber(x)
}

// formatNumber writes six digits, which hides what a float32 adds, but all before the point.
func formatNumber(x float64) string {
	switch size := math.Abs(x); {
	case x == 0:
		return "0"
	case math.IsInf(x, 0):
		return strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+") + "inity"
	case size >= 1e6 && size < 1e15:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}

func newNumber(l *line, sp spec) control {
	d := newDial(l, l.cell, "value", sp, as[float64], func(_ any, x float64) any { return x })
	const longest = 1000 // a slider over more could not reach the useful values
	if !sp.ranged() || l.readOnly || d.limits.max-d.limits.min > longest {
		return d.show
	}
	// The holder takes the mouse, so that a slide ends as any other drag does.
	holder := gui.Add[gui.Row](l.cell, "slider")
	stretch(holder.Widget, 1.4)
	slider := gui.Add[gui.Slider](holder, "bar")
	stretch(slider.Widget, 1)
	set(slider.Widget, "Focusable", "false")
	set(slider.Widget, "MousePassThroughEnabled", "true")
	set(slider.Part("__auto_thumb__"), "MousePassThroughEnabled", "true")
	span := d.limits.max - d.limits.min
	grain := math.Pow10(int(math.Floor(math.Log10(span * d.unit / 100))))
	if d.whole {
		grain = 1
	}
	l.trackShares(holder.Widget, func(across, _ float32) {
		d.set(d.limits.clamp(roundTo((d.limits.min+float64(across)*span)*d.unit, grain) / d.unit))
	})
	return func(values []any) {
		d.show(values)
		slider.SetValue((d.first - d.limits.min) / span)
	}
}

var axisColors = [...]geom.Color{look.AxisX, look.AxisY, look.AxisZ, look.Muted}

// addLanes adds a dial for each letter, with that before it in its axis's colour.
func addLanes(l *line, row gui.Row, letters string, sp spec, get func(any) [4]float64, put func(old any, lanes [4]float64) any) control {
	row.SetSpacing(lineGap)
	dials := make([]*dial, len(letters))
	for i := range dials {
		name := letters[i : i+1]
		label := gui.Add[gui.Label](row, name+"Label")
		label.SetText(name)
		label.SetMargin(float32(min(i, 1))*look.Gap, 0, lineGap, 0)
		_ = label.SetColor(axisColors[i]) // the skin's labels have a colour
		dials[i] = newDial(l, row, name, sp, func(v any) float64 { return get(v)[i] }, func(old any, x float64) any {
			lanes := get(old)
			if sp.uniform && (lanes == [4]float64{} || l.sheet.isOpen(l.key, false)) {
				lanes = scaled(lanes, i, x)
			}
			lanes[i] = x
			return put(old, lanes)
		})
		// A text such as "1, 2, 3" sets them all at once.
		one := dials[i].store
		dials[i].store = func(text string) {
			parts := strings.Split(strings.Trim(text, "[] "), ",")
			if len(parts) != len(dials) {
				one(text)
				return
			}
			var lanes [4]float64
			for j, part := range parts {
				x, err := evaluate(part)
				if lanes[j] = x / dials[j].unit; err != nil {
					l.refuse(err)
					return
				}
			}
			l.edit(func(old any) any { return put(old, lanes) })
		}
	}
	return func(values []any) {
		for _, d := range dials {
			d.show(values)
		}
	}
}

// scaled returns numbers in the same proportions, of which one is x. If that was 0, all are x.
func scaled(lanes [4]float64, lane int, x float64) (result [4]float64) {
	for i := range result {
		if result[i] = x; lanes[lane] != 0 {
			result[i] *= lanes[i] / lanes[lane]
		}
	}
	return result
}

func lanesOf(value any) (lanes [4]float64) {
	var of [4]float32
	switch v := value.(type) {
	case geom.Vec2:
		of = [4]float32{v.X, v.Y}
	case geom.Vec3:
		of = [4]float32{v.X, v.Y, v.Z}
	case geom.Color:
		of = [4]float32{v.R, v.G, v.B, v.A}
	}
	for i, x := range of {
		lanes[i] = float64(x)
	}
	return lanes
}

func vec3Of(lanes [4]float64) geom.Vec3 {
	return geom.V3(float32(lanes[0]), float32(lanes[1]), float32(lanes[2]))
}

func newVector(l *line, sp spec) control {
	if is[geom.Vec2](sp.typ) {
		return addLanes(l, l.cell, "xy", sp, lanesOf, func(_ any, v [4]float64) any { return geom.V2(float32(v[0]), float32(v[1])) })
	}
	if sp.uniform && !l.readOnly {
		l.cell.SetJustify(gui.JustifyEnd)
		link := l.sheet.shell.ToolToggle(l.cell, "link", "Keep the proportions", func(on bool) { l.sheet.open[l.key] = on })
		link.SetChecked(l.sheet.isOpen(l.key, false))
		set(link.Widget, "TabIndex", "-1")
	}
	return addLanes(l, gui.Add[gui.Row](l.body(), "lanes"), "xyz", sp, lanesOf, func(_ any, v [4]float64) any { return vec3Of(v) })
}

// newRotation shows Euler angles. It remembers those that it was given, since a rotation
// past a quarter turn of pitch, or half a turn of the others, would read back as others.
func newRotation(l *line, _ spec) control {
	given := map[geom.Quat][4]float64{}
	get := func(v any) [4]float64 {
		if angles, ok := given[as[geom.Quat](v)]; ok {
			return angles
		}
		return lanesOf(as[geom.Quat](v).Euler())
	}
	show := addLanes(l, gui.Add[gui.Row](l.body(), "lanes"), "xyz", spec{doc: "radians"}, get, func(_ any, angles [4]float64) any {
		v := vec3Of(angles)
		q := geom.Euler(v.X, v.Y, v.Z)
		given[q] = angles
		return q
	})
	return func(values []any) {
		shown := map[geom.Quat][4]float64{}
		for _, v := range values {
			shown[as[geom.Quat](v)] = get(v)
		}
		given = shown
		show(values)
	}
}
