package edittest

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
)

// Middle returns the middle of a widget, in window pixels.
func (e *Editor) Middle(h gui.Handle) geom.Vec2 {
	e.t.Helper()
	w, _ := gui.As[gui.Widget](h)
	if !w.Alive() || !w.Showing() {
		e.t.Fatal("the widget does not show")
	}
	w.Reveal()
	return w.WindowRect().Center()
}

// MoveTo moves the mouse to a point of the window.
func (e *Editor) MoveTo(at geom.Vec2) {
	e.t.Helper()
	by := at.Sub(e.pointer)
	e.pointer = at
	e.Input.Push(input.PointerEvent(at.X, at.Y), input.MotionEvent(by.X, by.Y))
	e.Frames(1)
}

// Down holds keys or buttons, such as "Ctrl+Shift", "W" or "mouse:right".
func (e *Editor) Down(keys string) {
	e.t.Helper()
	for _, c := range e.controls(keys) {
		e.Input.Push(input.ControlEvent(c, 1))
	}
	e.Frames(1)
}

// Up lets go of them.
func (e *Editor) Up(keys string) {
	e.t.Helper()
	for _, c := range slices.Backward(e.controls(keys)) {
		e.Input.Push(input.ControlEvent(c, 0))
	}
	e.Frames(2)
}

// Press taps keys or shortcuts one after another, such as "Ctrl+Shift+P", "F2" or "Escape".
func (e *Editor) Press(shortcuts ...string) {
	e.t.Helper()
	for _, keys := range shortcuts {
		e.Down(keys)
		e.Up(keys)
	}
}

func (e *Editor) controls(keys string) (controls []input.Control) {
	e.t.Helper()
	for name := range strings.SplitSeq(strings.ToLower(keys), "+") {
		if name == "ctrl" || name == "shift" || name == "alt" {
			name = "left" + name
		}
		c, err := input.FindControl(name)
		e.Must(err)
		controls = append(controls, c)
	}
	return controls
}

// Type types characters. "\n", "\t" and "\b" tap Enter, Tab and Backspace.
func (e *Editor) Type(text string) {
	e.t.Helper()
	for _, char := range text {
		if key, ok := map[rune]string{'\n': "enter", '\t': "tab", '\b': "backspace"}[char]; ok {
			e.Press(key)
		} else {
			e.Input.Push(input.TextEvent(char))
		}
	}
	e.Frames(2)
}

// Fill clicks on a field, replaces its text, and presses Enter.
func (e *Editor) Fill(field gui.Handle, text string) {
	e.t.Helper()
	e.Click(field)
	e.Press("Ctrl+A", "Backspace")
	e.Type(text + "\n")
}

// Click clicks on the middle of a widget.
func (e *Editor) Click(w gui.Handle) {
	e.t.Helper()
	e.ClickAt(e.Middle(w))
}

// ClickAt clicks at a point. It is never the second of a double click.
func (e *Editor) ClickAt(at geom.Vec2) {
	e.t.Helper()
	e.approach(at)
	e.Press("mouse:left")
}

// DoubleClickAt clicks twice.
func (e *Editor) DoubleClickAt(at geom.Vec2) {
	e.t.Helper()
	e.ClickAt(at)
	e.Press("mouse:left")
}

// RightClickAt clicks with the right button.
func (e *Editor) RightClickAt(at geom.Vec2) {
	e.t.Helper()
	e.approach(at)
	e.Press("mouse:right")
}

func (e *Editor) approach(at geom.Vec2) {
	e.t.Helper()
	const near, pause = 8, 26 // pixels and frames, beyond those of a double click
	if at.Distance(e.pointer) < near {
		e.Frames(pause)
	}
	e.MoveTo(at)
}

// Drag drags with the left button, in several steps.
func (e *Editor) Drag(from, to geom.Vec2) {
	e.t.Helper()
	const steps = 4
	e.approach(from)
	e.Down("mouse:left")
	for i := range steps {
		e.MoveTo(from.Lerp(to, float32(i+1)/steps))
	}
	e.Up("mouse:left")
}

// Scroll turns the wheel away from the user.
func (e *Editor) Scroll(notches float32) {
	e.t.Helper()
	e.Input.Push(input.WheelEvent(0, notches))
	e.Frames(2)
}

// Row scrolls to an item of a tree, and returns a point in the middle of its row. It moves the mouse.
func (e *Editor) Row(tree gui.Tree, id gui.TreeID) geom.Vec2 {
	e.t.Helper()
	e.Must(tree.ScrollTo(id))
	return e.sweep(tree.Widget, func() bool { return tree.Pointed() == id })
}

// ListRow is [Editor.Row] for a list.
func (e *Editor) ListRow(list gui.ListBox, index int) geom.Vec2 {
	e.t.Helper()
	list.ScrollTo(index)
	return e.sweep(list.Widget, func() bool { return list.Pointed() == index })
}

// sweep moves the mouse down a widget, and returns the middle of the stretch in which something holds.
func (e *Editor) sweep(w gui.Widget, holds func() bool) geom.Vec2 {
	e.t.Helper()
	const step = 4
	var hits []geom.Vec2
	r := w.WindowRect()
	for y := r.Y + 1; y < r.Y+r.Height; y += step {
		if e.MoveTo(geom.V2(r.X+r.Width*0.7, y)); holds() {
			hits = append(hits, e.pointer)
		} else if len(hits) > 0 {
			break
		}
	}
	if len(hits) == 0 {
		e.t.Fatalf("the row is not in view in %s", w.Path())
	}
	return hits[0].Lerp(hits[len(hits)-1], 0.5)
}
