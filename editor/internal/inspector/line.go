package inspector

import (
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

const (
	lineGap    = 2 // pixels between fields
	indent     = 10
	labelShare = 0.42
	// mixed stands for values that differ between the objects.
	mixed = "—"
)

// A change makes an object's new value of its old one, which it leaves as it is. So
// objects that are edited together keep the parts in which they differ.
type change func(old any) any

func to(value any) change { return func(any) any { return value } }

// A control shows the value that each object has. It must bear values of any type.
type control func(values []any)

// A line is a label with a control beside it or below it.
type line struct {
	spec
	sheet   *Sheet
	key     string
	apply   func(change) error
	box     gui.Column
	title   gui.Row    // has the label and the reset button
	cell    gui.Row    // the rest of the first row
	below   gui.Column // made when it is needed, as are the next two
	reset   gui.Button
	refusal gui.Label

	control control
	values  []any
}

func newLine(s *Sheet, parent gui.Column, above string, sp spec, apply func(change) error) *line {
	l := &line{spec: sp, sheet: s, key: above + "/" + sp.name, apply: apply}
	l.box = gui.Add[gui.Column](parent, s.freeName(parent, sp.name))
	l.box.SetSpacing(lineGap)
	head := gui.Add[gui.Row](l.box, "head")
	head.SetSpacing(look.Gap)
	set(head.Widget, "MinSize", "0 24")
	l.title, l.cell = gui.Add[gui.Row](head, "title"), gui.Add[gui.Row](head, "cell")
	stretch(l.title.Widget, labelShare)
	stretch(l.cell.Widget, 1-labelShare)
	l.cell.SetSpacing(lineGap)
	label := gui.Add[gui.Label](l.title, "label")
	stretch(label.Widget, 1)
	label.SetMargin(look.Gap, 0, 0, 0)
	label.SetText(inWords(sp.name))
	tip := strings.TrimSpace(sp.name + "\n" + sp.doc)
	if k := sp.kind(); k == rotationKind || sp.angle() && (k == numberKind || k == vectorKind) {
		tip += "\nIt is shown in degrees here."
	}
	if label.SetTooltip(tip); sp.readOnly {
		_ = label.SetColor(look.Muted) // the skin's labels have a colour
	}
	l.control = l.newControl(sp)
	return l
}

func (l *line) newControl(sp spec) control {
	makers := [...]func(*line, spec) control{
		freeKind: newFree, hiddenKind: func(*line, spec) control { return func([]any) {} },
		flagKind: newFlag, choiceKind: newChoice, bitsKind: newBits, numberKind: newNumber, optionalKind: newOptional,
		textKind: newText, fileKind: newFile, pathKind: newPath, objectKind: newObject,
		vectorKind: newVector, rotationKind: newRotation, colorKind: newColor,
		listKind: newList, structKind: newStruct, mapKind: newMap,
	}
	return makers[sp.kind()](l, sp)
}

// body returns the column below the first row.
func (l *line) body() gui.Column {
	if !l.below.Alive() {
		l.below = gui.Add[gui.Column](l.box, "body")
		l.below.SetSpacing(lineGap)
		l.below.SetMargin(indent, 0, 0, 0)
	}
	return l.below
}

// empty takes its control away.
func (l *line) empty() {
	if l.cell.ClearChildren(); l.below.Alive() {
		l.below.Destroy()
	}
}

func (l *line) show(values []any) {
	if len(values) == 0 {
		return
	}
	if !reflect.DeepEqual(values, l.values) {
		l.values = values
		l.refuse(nil)
		l.control(values)
	}
	if l.standard == nil || l.readOnly {
		return
	}
	standard := l.standard()
	changed := slices.ContainsFunc(values, func(v any) bool { return !reflect.DeepEqual(v, standard) })
	if changed && !l.reset.Alive() {
		l.reset = l.sheet.shell.ToolButton(l.title, "revert", "Reset", func() { l.edit(to(l.standard())) })
		set(l.reset.Widget, "TabIndex", "-1")
	} else if l.reset.Alive() {
		l.reset.SetVisible(changed)
	}
}

// edit changes the value, and shows what it then is, or why it has not changed.
func (l *line) edit(c change) {
	err := l.apply(c)
	l.sheet.Refresh()
	if l.refuse(err); l.box.Alive() {
		l.control(l.values)
	}
}

// refuse shows an error below the line, or with nil none.
func (l *line) refuse(err error) {
	if l.refusal.Alive() {
		l.refusal.Destroy()
	}
	if err != nil && l.box.Alive() {
		l.refusal = gui.Add[gui.Label](l.box, "error")
		l.refusal.SetWrap(true)
		l.refusal.SetMargin(indent, 0, 0, lineGap)
		_ = l.refusal.SetColor(look.Error) // the skin's labels have a colour
		l.refusal.SetText(err.Error())
	}
}

// button adds a tool button to its cell, unless the value cannot be changed.
func (l *line) button(icon, tooltip string, run func()) {
	if !l.readOnly {
		set(l.sheet.shell.ToolButton(l.cell, icon, tooltip, run).Widget, "TabIndex", "-1")
	}
}

// track makes a drag on a widget one change. move gets each place of the pointer, from the press on.
func (l *line) track(w gui.Widget, start, move func(x, y float32)) {
	if l.readOnly {
		return
	}
	w.SetGrabbable(true)
	w.OnGrabbed(func(at geom.Vec2) {
		l.sheet.grab(w, "Set "+inWords(l.name))
		start(at.X, at.Y)
	})
	w.OnDragged(func(at geom.Vec2) {
		if l.sheet.dragged == w {
			move(at.X, at.Y)
		}
	})
	w.OnReleased(l.sheet.release)
}

// trackShares is track for a widget whose width and height each run from 0 to 1.
func (l *line) trackShares(w gui.Widget, move func(across, down float32)) {
	at := func(x, y float32) {
		size := w.Size()
		move(min(max(x/max(size.X, 1), 0), 1), min(max(y/max(size.Y, 1), 0), 1))
	}
	l.track(w, at, at)
}

// common returns the first value, and whether all are that.
func common(values []any) (first any, same bool) {
	for _, v := range values[1:] {
		if !reflect.DeepEqual(v, values[0]) {
			return values[0], false
		}
	}
	return values[0], true
}

// as returns a value if it is a T, and otherwise zero.
func as[T any](value any) T {
	v, _ := value.(T)
	return v
}

// each returns a part of each value.
func each(values []any, part func(any) any) []any {
	parts := make([]any, len(values))
	for i, v := range values {
		parts[i] = part(v)
	}
	return parts
}
