//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/carina-engine/carina/input"
)

// forward makes the window hand its key, mouse and focus events to push.
func (d *device) forward(push func(input.Event)) {
	keys := keyTable()
	point := func(x, y float64) { push(input.PointerEvent(float32(x)*d.pointsPerUnit, float32(y)*d.pointsPerUnit)) }
	point(d.window.GetCursorPos())
	d.window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if action != glfw.Repeat {
			push(input.KeyEvent(keys[key], action == glfw.Press))
		}
	})
	d.window.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		push(input.ButtonEvent(input.Button(button), action == glfw.Press)) // both count left, right, middle, back, forward
	})
	d.window.SetScrollCallback(func(_ *glfw.Window, dx, dy float64) {
		push(input.WheelEvent(float32(-dx), float32(dy))) // GLFW counts leftwards
	})

	// A pointer that leaves and comes back elsewhere has not moved by the distance between the two.
	var lastX, lastY float64
	known := false
	d.window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		if known {
			push(input.MotionEvent(float32(x-lastX)*d.pointsPerUnit, float32(y-lastY)*d.pointsPerUnit))
		}
		lastX, lastY, known = x, y, true
		point(x, y)
	})
	d.window.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		known = known && entered
	})
	d.window.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		if !focused {
			known = false
			push(input.FocusLostEvent())
		}
	})
}
