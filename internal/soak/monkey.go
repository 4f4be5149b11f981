package soak

import (
	"math/rand/v2"
	"slices"

	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
)

// monkey works the devices as nobody would. It prefers the controls that the
// game has bound and the widgets that show, since the others do little.
type monkey struct {
	input  *input.Plugin
	gui    *gui.Plugin
	random *rand.Rand
	held   []hold
}

type hold struct {
	control input.Control
	frames  int
}

var menuControls = []string{"enter", "escape", "space", "tab", "up", "down", "left", "right", "backspace", "mouse:left", "mouse:right"}

// play pushes one frame's events.
func (m *monkey) play() {
	for i := range m.held {
		if m.held[i].frames--; m.held[i].frames == 0 {
			m.input.Push(input.ControlEvent(m.held[i].control, 0))
		}
	}
	m.held = slices.DeleteFunc(m.held, func(h hold) bool { return h.frames == 0 })
	signed := func(most float32) float32 { return (m.random.Float32()*2 - 1) * most }
	switch n := m.random.IntN(1000); {
	case n < 60:
		m.press(m.bound(), 1+m.random.IntN(90))
	case n < 70:
		m.press(menuControls[m.random.IntN(len(menuControls))], 1+m.random.IntN(4))
	case n < 80:
		m.click()
	case n < 180:
		m.input.Push(input.MotionEvent(signed(60), signed(20)))
	case n < 185:
		m.input.Push(input.WheelEvent(0, signed(3)))
	case n < 190:
		letters := []rune("az09 é剣[<")
		m.input.Push(input.TextEvent(letters[m.random.IntN(len(letters))]))
	case n < 191:
		m.input.Push(input.FocusLostEvent())
	}
}

// bound returns a control of some action, or "".
func (m *monkey) bound() string {
	actions := m.input.Actions()
	if len(actions) == 0 {
		return ""
	}
	controls, _ := m.input.Player(0).Controls(actions[m.random.IntN(len(actions))]) // a listed action exists
	if len(controls) == 0 {
		return ""
	}
	return controls[m.random.IntN(len(controls))]
}

func (m *monkey) press(name string, frames int) {
	if control, err := input.FindControl(name); err == nil {
		m.input.Push(input.ControlEvent(control, 1))
		m.held = append(m.held, hold{control, frames})
	}
}

// click presses the left button on a widget that shows and has none in it.
func (m *monkey) click() {
	var leaves []gui.Widget
	var visit func(w gui.Widget)
	visit = func(w gui.Widget) {
		if !w.Showing() || w.IsTool() {
			return
		}
		children := w.Children()
		if len(children) == 0 {
			leaves = append(leaves, w)
		}
		for _, child := range children {
			visit(child)
		}
	}
	visit(m.gui.Root())
	if len(leaves) > 0 {
		r := leaves[m.random.IntN(len(leaves))].WindowRect()
		m.input.Push(input.PointerEvent(r.X+r.Width*m.random.Float32(), r.Y+r.Height*m.random.Float32()))
	}
	m.press("mouse:left", 2)
}
