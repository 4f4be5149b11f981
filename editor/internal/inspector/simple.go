package inspector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

func newFlag(l *line, _ spec) control {
	box := gui.Add[gui.CheckBox](l.cell, "value")
	box.SetEnabled(!l.readOnly)
	box.OnClicked(func() { l.edit(to(box.Checked())) })
	return func(values []any) {
		first, same := common(values)
		box.SetChecked(same && as[bool](first))
		if box.SetText("On"); !same {
			box.SetText(mixed)
		}
	}
}

func newChoice(l *line, sp spec) control {
	names := sp.names()
	box := gui.Add[gui.ComboBox](l.cell, "value")
	stretch(box.Widget, 1)
	box.SetEnabled(!l.readOnly)
	l.refuse(box.SetTexts(names...))
	box.OnAccepted(func(i int) {
		if first, same := common(l.values); i >= 0 && (!same || first != names[i]) {
			l.edit(to(names[i]))
		}
	})
	return func(values []any) {
		first, same := common(values)
		if !same {
			first = mixed
		}
		box.SetPlaceholder(fmt.Sprint(first))
		if !box.Open() {
			_ = box.SetSelected(slices.Index(names, as[string](first))) // -1 is none
		}
	}
}

// newText is an edit box, or a text area for a text of several lines.
func newText(l *line, _ spec) control {
	store := func(text string) { l.edit(to(text)) }
	box := newEntry(l, l.cell, "value", store)
	var lines *entry
	show := func(values []any) {
		if lines == nil {
			box.show(values, as[string])
		} else {
			lines.show(values, as[string])
		}
	}
	grow := func() {
		l.sheet.Finish()
		l.cell.ClearChildren()
		area := gui.Add[gui.TextArea](l.body(), "value")
		set(area.Widget, "Height", "96")
		lines = follow(l, area.TextField, store)
		area.OnChanged(lines.touch)
		area.OnAccepted(lines.leave)
	}
	l.button("more", "Edit as several lines", func() {
		grow()
		show(l.values)
	})
	return func(values []any) {
		if lines == nil && !box.Focused() && slices.ContainsFunc(values, func(v any) bool { return strings.ContainsAny(as[string](v), "\n\t") }) {
			grow()
		}
		show(values)
	}
}

// newBits is two rows of squares, which a click turns on or off and a drag paints.
func newBits(l *line, _ spec) control {
	const columns, rows = 16, 2
	grid := gui.Add[gui.Widget](l.body(), "value")
	set(grid, "Height", "30")
	var squares [columns * rows]gui.Image
	for i := range squares {
		squares[i] = addFill(grid, fmt.Sprint(i))
		squares[i].SetArea(gui.Percent(float32(i%columns)*100/columns), gui.Percent(float32(i/columns)*100/rows),
			gui.Percent(100.0/columns).Plus(-lineGap), gui.Percent(100/rows).Plus(-lineGap))
		squares[i].SetTooltip(fmt.Sprintf("Bit %d, worth %d", i, uint32(1)<<i))
	}
	number := newEntry(l, l.cell, "value", func(text string) {
		if x, err := evaluate(text); err != nil {
			l.refuse(err)
		} else {
			l.edit(to(x))
		}
	})
	mask := func(v any) uint32 { return uint32(as[float64](v)) }
	bitAt := func(x, y float32) uint32 {
		size := grid.Size()
		return 1 << (min(max(int(x/size.X*columns), 0), columns-1) + columns*min(max(int(y/size.Y*rows), 0), rows-1))
	}
	var on uint32 // all ones while a drag turns them on
	paint := func(x, y float32) {
		bit := bitAt(x, y)
		l.edit(func(old any) any { return float64(mask(old)&^bit | bit&on) })
	}
	l.track(grid, func(x, y float32) {
		if on = 0; mask(l.values[0])&bitAt(x, y) == 0 {
			on = ^on
		}
		paint(x, y)
	}, paint)
	return func(values []any) {
		all, some := ^uint32(0), uint32(0)
		for _, v := range values {
			all, some = all&mask(v), some|mask(v)
		}
		for i, square := range squares {
			tint(square, [...]geom.Color{look.Field, look.Disabled, look.Accent}[all>>i&1+some>>i&1])
		}
		number.show(values, func(v any) string { return fmt.Sprint(mask(v)) })
	}
}

// addFill adds a plain rectangle that covers its parent.
func addFill(parent gui.Handle, name string) gui.Image {
	fill := gui.Add[gui.Image](parent, name)
	set(fill.Widget, "Image", "Carina/Solid")
	set(fill.Widget, "HorzFormatting", "Stretched")
	set(fill.Widget, "Size", "100% 100%")
	return fill
}

func tint(fill gui.Image, c geom.Color) { _ = fill.SetColor(c) } // the skin's images have a colour
