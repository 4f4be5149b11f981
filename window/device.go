//go:build cgo

package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glbackend"
)

// glfwInUse mirrors GLFW's own state, of which a process has one: its events and its shutdown are global.
var glfwInUse atomic.Bool

// device is an open window, and the sink that draws in it. Its goroutine is pinned to a thread until close.
type device struct {
	window        *glfw.Window
	renderer      *glbackend.Renderer
	surface       drawlist.Surface
	mode          drawlist.Mode
	border        image.Point // from the window's corner to its inside
	pointsPerUnit float32     // window pixels to one unit of GLFW's cursor positions
	mouse         mouse
	pads          pads
	keys          map[input.Key]glfw.Key
	cursors       [input.ShapeCross + 1]*glfw.Cursor // made when first asked for; nil is the arrow
	unfocused     bool
}

func openDevice(m drawlist.Mode, push func(input.Event)) (screen, error) {
	if width, height := m.Width, m.Height; width < 1 || height < 1 || max(width, height) > drawlist.MaxTextureSide {
		return nil, fmt.Errorf("a %dx%d window: each side must be from 1 to %d", width, height, drawlist.MaxTextureSide)
	}
	if err := checkThread(); err != nil {
		return nil, err
	}
	if !glfwInUse.CompareAndSwap(false, true) {
		return nil, errors.New("a process can have one window at a time; run the other games offscreen or headless")
	}
	runtime.LockOSThread()
	d := &device{pointsPerUnit: 1}
	if err := d.open(m); err != nil {
		d.free()
		return nil, err
	}
	d.forward(push)
	return d, nil
}

func (d *device) open(m drawlist.Mode) (err error) {
	if err := initGLFW(); err != nil {
		return err
	}
	glfw.WindowHint(glfw.ContextVersionMajor, 4)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True) // macOS has no other kind
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	glfw.WindowHint(glfw.DepthBits, 0) // the window only receives finished pictures
	glfw.WindowHint(glfw.StencilBits, 0)
	if d.window, err = createWindow(m.Width, m.Height, m.Title); err != nil {
		return explain(err)
	}
	d.window.MakeContextCurrent()
	if d.renderer, err = glbackend.NewRenderer(glfw.GetProcAddress); err != nil {
		return err
	}
	resized := func(*glfw.Window, int, int) {
		d.measure()
		d.noteSize()
		d.mouse.resized()
	}
	d.window.SetPosCallback(func(*glfw.Window, int, int) { d.notePlace() })
	d.window.SetSizeCallback(resized)
	d.window.SetFramebufferSizeCallback(resized)
	d.window.SetContentScaleCallback(func(*glfw.Window, float32, float32) { d.measure() })
	d.window.SetIconifyCallback(func(_ *glfw.Window, minimized bool) {
		d.mode.Minimized = minimized
		d.measure()
	})
	d.measure()
	d.mode = drawlist.Mode{Title: m.Title, Width: m.Width, Height: m.Height}
	d.notePlace()
	return d.setMode(m)
}

// initGLFW reports a missing display, which the binding only logs before it panics in the next call.
func initGLFW() (err error) {
	const advice = "run with --offscreen or --headless"
	usesX11 := runtime.GOOS != "windows" && runtime.GOOS != "darwin"
	if usesX11 && os.Getenv("DISPLAY") == "" {
		return errors.New("cannot open a window: there is no display (DISPLAY is not set); " + advice)
	}
	defer func() {
		if recover() != nil {
			err = errors.New("cannot open a window: the display does not answer; " + advice)
		}
	}()
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False) // relative paths keep their meaning in a macOS bundle
	glfw.InitHint(glfw.JoystickHatButtons, glfw.False)  // a hat is not four more buttons as well
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("cannot open a window: %w", err)
	}
	glfw.DefaultWindowHints()
	return nil
}

// createWindow turns the binding's other two ways to fail, a panic and a nil window, into errors.
func createWindow(width, height int, title string) (w *glfw.Window, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		} else if w == nil {
			err = cmp.Or(err, errors.New("the window system refused"))
		}
	}()
	return glfw.CreateWindow(width, height, title, nil, nil)
}

// explain opens a hidden window with whatever OpenGL there is, to tell whether an old driver is the cause.
func explain(cause error) error {
	for _, core := range [...]bool{true, false} {
		glfw.DefaultWindowHints()
		glfw.WindowHint(glfw.Visible, glfw.False)
		if core { // macOS offers only 2.1 otherwise
			glfw.WindowHint(glfw.ContextVersionMajor, 3)
			glfw.WindowHint(glfw.ContextVersionMinor, 2)
			glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
			glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
		}
		if probe, err := createWindow(1, 1, ""); err == nil {
			probe.MakeContextCurrent()
			cause = cmp.Or(glbackend.CheckVersion(glfw.GetProcAddress), cause)
			break
		}
	}
	return fmt.Errorf("cannot open a window: %w", cause)
}

// measure reads the window's size. Doing so allocates, so it is left to the callbacks.
func (d *device) measure() {
	width, height := d.window.GetFramebufferSize()
	units, _ := d.window.GetSize()
	scale, _ := d.window.GetContentScale()
	if !(scale > 0) {
		scale = 1
	}
	if width > 0 && units > 0 {
		d.pointsPerUnit = float32(width) / float32(units) / scale
	}
	if d.window.GetAttrib(glfw.Iconified) == glfw.True {
		width, height = 0, 0
	}
	d.surface = drawlist.Surface{Width: width, Height: height, Scale: scale}
}

// onOwnThread tells by the current context, which belongs to a thread.
func (d *device) onOwnThread() error {
	if glfw.GetCurrentContext() != d.window {
		return errors.New("a game with a window must stay on the goroutine that opened it")
	}
	return nil
}

func (d *device) poll() (closing bool, err error) {
	if err := d.onOwnThread(); err != nil {
		return false, err
	}
	if d.surface.Empty() {
		glfw.WaitEventsTimeout(1.0 / 60) // with nothing to present, vsync no longer paces the loop
	} else {
		glfw.PollEvents()
	}
	d.mouse.polled()
	d.pads.poll(!d.unfocused)
	closing = d.window.ShouldClose()
	d.window.SetShouldClose(false)
	return closing, nil
}

// Surface returns the size of the window's framebuffer.
func (d *device) Surface() drawlist.Surface { return d.surface }

// Name says which GPU and driver draw.
func (d *device) Name() string { return d.renderer.Name() }

// Submit draws a list and shows it.
func (d *device) Submit(l *drawlist.List) error {
	if err := d.onOwnThread(); err != nil {
		return err
	}
	if err := d.renderer.Draw(l); err != nil || l.Surface.Empty() {
		return err
	}
	d.renderer.Present()
	d.window.SwapBuffers()
	return nil
}

// Picture returns a copy of the last frame.
func (d *device) Picture() (*image.RGBA, error) {
	if err := d.onOwnThread(); err != nil {
		return nil, err
	}
	return d.renderer.Picture()
}

func (d *device) close() error {
	if err := d.onOwnThread(); err != nil {
		return err
	}
	d.pads.unplugAll()
	d.free()
	return nil
}

func (d *device) free() {
	if d.window != nil {
		d.window.Destroy()
	}
	glfw.Terminate()
	runtime.UnlockOSThread()
	glfwInUse.Store(false)
}
