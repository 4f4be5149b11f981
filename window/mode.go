//go:build cgo

package window

import (
	"errors"
	"image"
	"math"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/carina-engine/carina/internal/drawlist"
)

func (d *device) currentMode() drawlist.Mode { return d.mode }

// setMode asks only for what differs, so that a new title leaves a maximised window alone.
func (d *device) setMode(m drawlist.Mode) error {
	if err := d.onOwnThread(); err != nil {
		return err
	}
	if err := d.renderer.CheckSize(rounded(m.Width, d.surface.Scale), rounded(m.Height, d.surface.Scale)); err != nil {
		return err
	}
	was := d.mode
	if !m.Placed {
		m.X, m.Y, m.Placed = was.X, was.Y, true
	}
	if m.Fullscreen && !was.Fullscreen {
		if err := d.fillScreen(); err != nil {
			return err
		}
	}
	if !m.Fullscreen {
		d.reshape(was, m)
	}
	if m.AlwaysOnTop != was.AlwaysOnTop {
		d.window.SetAttrib(glfw.Floating, oneIf(m.AlwaysOnTop))
	}
	if m.Minimized && !was.Minimized {
		d.window.Iconify()
	} else if was.Minimized && !m.Minimized {
		d.window.Restore()
	}
	d.window.SetTitle(m.Title)
	glfw.SwapInterval(oneIf(!m.NoVSync))
	d.measure()
	d.mode = m // a window manager may answer later, and the callbacks then note what it granted
	return nil
}

// SetIcon implements [drawlist.Iconic].
func (d *device) SetIcon(picture *image.NRGBA) {
	if picture == nil {
		d.window.SetIcon(nil)
	} else {
		d.window.SetIcon([]image.Image{picture})
	}
}

// fillScreen keeps the resolution of the monitor that the window is on, since
// changing that blanks the screen and moves every other window.
func (d *device) fillScreen() error {
	width, height := d.window.GetSize()
	middle := image.Pt(d.window.GetPos()).Add(image.Pt(width/2, height/2))
	var monitor *glfw.Monitor
	var video *glfw.VidMode
	for _, m := range glfw.GetMonitors() { // the primary one is first
		v := m.GetVideoMode()
		if v != nil && (monitor == nil || middle.In(image.Rect(0, 0, v.Width, v.Height).Add(image.Pt(m.GetPos())))) {
			monitor, video = m, v
		}
	}
	if monitor == nil {
		return errors.New("there is no monitor to fill")
	}
	d.window.SetMonitor(monitor, 0, 0, video.Width, video.Height, video.RefreshRate)
	return nil
}

// fitScreen shrinks and centres a window that would not fit on the primary monitor.
func (d *device) fitScreen() error {
	monitor, m := glfw.GetPrimaryMonitor(), d.mode
	if monitor == nil {
		return nil
	}
	x, y, width, height := monitor.GetWorkarea()
	const titleBar = 40 // a window manager may not have added it yet
	mostWidth, mostHeight := rounded(width, d.pointsPerUnit), rounded(height-titleBar, d.pointsPerUnit)
	if width <= 0 || m.Width <= mostWidth && m.Height <= rounded(height-d.border.Y, d.pointsPerUnit) {
		return nil
	}
	m.Width, m.Height = min(m.Width, mostWidth), min(m.Height, mostHeight)
	m.X, m.Y, m.Placed = x+(width-rounded(m.Width, 1/d.pointsPerUnit))/2, y, true
	return d.setMode(m)
}

// reshape gives an ordinary window its size and place.
func (d *device) reshape(was, m drawlist.Mode) {
	width, height := rounded(m.Width, 1/d.pointsPerUnit), rounded(m.Height, 1/d.pointsPerUnit)
	// GLFW places the inside, which at 0, 0 would put the title bar off the screen.
	x, y := m.X+d.border.X, m.Y+d.border.Y
	if was.Fullscreen {
		d.window.SetMonitor(nil, x, y, width, height, glfw.DontCare)
		return
	}
	if m.Width != was.Width || m.Height != was.Height {
		if d.window.GetAttrib(glfw.Maximized) == glfw.True {
			d.window.Restore()
		}
		d.window.SetSize(width, height)
	}
	if m.X != was.X || m.Y != was.Y {
		d.window.SetPos(x, y)
	}
}

// ordinary reports whether the window's size and place are the ones to come back to.
func (d *device) ordinary() bool { return d.window.GetMonitor() == nil && !d.surface.Empty() }

func (d *device) noteSize() {
	if s := d.surface; d.ordinary() {
		d.mode.Width, d.mode.Height = rounded(s.Width, 1/s.Scale), rounded(s.Height, 1/s.Scale)
	}
}

func (d *device) notePlace() {
	if d.ordinary() && d.window.GetAttrib(glfw.Iconified) == glfw.False {
		x, y := d.window.GetPos()
		// For a while after full screen, a window is said to have no border.
		if left, top, _, _ := d.window.GetFrameSize(); top > 0 {
			d.border = image.Pt(left, top)
		}
		d.mode.X, d.mode.Y, d.mode.Placed = x-d.border.X, y-d.border.Y, true
	}
}

func rounded(side int, factor float32) int {
	return max(1, int(math.Round(float64(side)*float64(factor))))
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
