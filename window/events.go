//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/carina-engine/carina/input"
)

// forward makes the window hand its devices' events to push.
func (d *device) forward(push func(input.Event)) {
	keys := keyTable()
	d.keys = map[input.Key]glfw.Key{}
	for theirs, ours := range keys {
		if glfw.GetKeyScancode(theirs) >= 0 { // asking for the name of any other is an error
			d.keys[ours] = theirs
		}
	}
	d.window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		push(input.KeyEvent(keys[key], action != glfw.Release))
	})
	d.window.SetCharCallback(func(_ *glfw.Window, char rune) { push(input.TextEvent(char)) })
	d.window.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		push(input.ButtonEvent(input.Button(button), action == glfw.Press)) // both count left, right, middle, back, forward
	})
	d.window.SetScrollCallback(func(_ *glfw.Window, dx, dy float64) {
		push(input.WheelEvent(float32(-dx), float32(dy))) // GLFW counts leftwards
	})

	m := &d.mouse
	*m = mouse{device: d, push: push}
	m.point(d.window.GetCursorPos())
	d.window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { m.moved(x, y) })
	// A pointer that leaves and comes back elsewhere has not moved by the distance
	// between the two. On X11, entering also resets a captured pointer's position.
	d.window.SetCursorEnterCallback(func(*glfw.Window, bool) { m.known = false })
	d.window.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		d.unfocused = !focused
		if m.restart(); !focused {
			push(input.FocusLostEvent())
		}
	})

	d.pads = pads{push: push, sticks: &glfwSticks{}}
	glfw.SetJoystickCallback(func(slot glfw.Joystick, _ glfw.PeripheralEvent) { d.pads.slots[slot].replaced = true })
}

// mouse turns GLFW's positions into motion.
type mouse struct {
	device        *device
	push          func(input.Event)
	lastX, lastY  float64
	known         bool // motion can be measured from the last position
	captured, raw bool
	freed         bool // since the last poll, so waiting events are from around the centre
}

func (m *mouse) point(x, y float64) {
	m.push(input.PointerEvent(float32(x)*m.device.pointsPerUnit, float32(y)*m.device.pointsPerUnit))
}

func (m *mouse) moved(x, y float64) {
	scale := m.device.pointsPerUnit
	if m.raw {
		scale = 1 // the mouse's own counts, whatever the screen
	}
	if m.known && !m.freed && !(m.captured && m.device.unfocused) {
		m.push(input.MotionEvent(float32(x-m.lastX)*scale, float32(y-m.lastY)*scale))
	}
	if m.lastX, m.lastY, m.known = x, y, true; !m.captured {
		m.point(x, y)
	}
}

// restart measures anew. A captured pointer's position is GLFW's own sum, which no
// waiting event can be older than.
func (m *mouse) restart() {
	if m.known = m.captured; m.captured {
		m.lastX, m.lastY = m.device.window.GetCursorPos()
	}
}

func (m *mouse) resized() {
	if m.captured {
		width, height := m.device.window.GetSize()
		m.point(float64(width)/2, float64(height)/2)
	}
}

func (m *mouse) polled() {
	if m.freed {
		m.freed, m.known = false, false
		m.point(m.device.window.GetCursorPos())
	}
}
