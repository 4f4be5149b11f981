//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/carina-engine/carina/input"
)

// KeyLabel implements inputx.Host.
func (d *device) KeyLabel(k input.Key) string {
	if key, ok := d.keys[k]; ok && d.onOwnThread() == nil {
		return glfw.GetKeyName(key, 0)
	}
	return ""
}

// Clipboard implements inputx.Host.
func (d *device) Clipboard() string {
	if d.onOwnThread() != nil {
		return ""
	}
	return glfw.GetClipboardString()
}

// SetClipboard implements inputx.Host.
func (d *device) SetClipboard(text string) {
	if d.onOwnThread() == nil {
		glfw.SetClipboardString(text)
	}
}

// SetPointerMode implements inputx.Host. GLFW lets a captured pointer go while
// the window lacks the focus.
func (d *device) SetPointerMode(mode input.PointerMode) {
	if d.onOwnThread() != nil {
		return
	}
	m, capture := &d.mouse, mode == input.PointerCaptured
	if m.raw = capture && glfw.RawMouseMotionSupported(); m.raw {
		d.window.SetInputMode(glfw.RawMouseMotion, glfw.True) // it counts only while captured
	}
	d.window.SetInputMode(glfw.CursorMode, [...]int{glfw.CursorNormal, glfw.CursorHidden, glfw.CursorDisabled}[mode])
	if capture != m.captured {
		m.captured, m.freed = capture, !capture
		m.restart()
		m.resized()
	}
}

// SetPointerShape implements inputx.Host.
func (d *device) SetPointerShape(shape input.PointerShape) {
	if d.onOwnThread() != nil {
		return
	}
	if shape != input.ShapeArrow && d.cursors[shape] == nil {
		d.cursors[shape] = glfw.CreateStandardCursor([...]glfw.StandardCursor{
			glfw.ArrowCursor, glfw.IBeamCursor, glfw.HandCursor, glfw.HResizeCursor, glfw.VResizeCursor, glfw.CrosshairCursor,
		}[shape])
	}
	d.window.SetCursor(d.cursors[shape])
}

// AddGamepads implements inputx.Host.
func (d *device) AddGamepads(mappings string) {
	if d.onOwnThread() == nil {
		glfw.UpdateGamepadMappings(mappings)
	}
}
