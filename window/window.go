// Package window shows a game in a desktop window, with GLFW and OpenGL 4.1
// core, and hands its keyboard, mouse and gamepads to package input.
//
// It needs cgo. Without, it compiles, and Open says why it cannot work.
package window

import (
	"cmp"
	"errors"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// PollSystem takes the window's events, in the FrameInput stage.
const PollSystem = "window.poll"

// Plugin opens a window that the player can resize. Closing it quits the App.
//
// A process has one window at a time. The goroutine that opens it must also
// step and close the App, and on macOS that must be the one that runs main.
type Plugin struct {
	Title string // empty means "Carina"
	// Width and Height are in window pixels, each of which is four on a Retina
	// screen. Zero means 1280 and 720.
	Width, Height int
	// NoVSync shows each frame at once, without waiting for the screen.
	NoVSync bool

	display display
}

// screen is an open window.
type screen interface {
	drawlist.Sink
	inputx.Host
	// poll handles waiting events, and reports whether the player has asked to
	// close the window since the last poll.
	poll() (closing bool, err error)
	currentMode() drawlist.Mode
	setMode(drawlist.Mode) error
	close() error
}

// Open implements [app.Plugin]. It needs [render.Plugin], and passes events to
// [input.Plugin] if that is open.
func (p *Plugin) Open(a *app.App) error {
	if _, err := app.Find[*render.Plugin](a); err != nil {
		return err
	}
	builder := ecs.Resource[drawlist.Builder](a.World)
	if builder.Sink() != nil || builder.Display != nil {
		return errors.New("cannot open a window: the game already draws in a window or offscreen")
	}
	d := &p.display
	d.builder, d.push, d.setHost = builder, func(input.Event) {}, func(inputx.Host) {}
	if in, err := app.Find[*input.Plugin](a); err == nil {
		d.push, d.setHost = func(e input.Event) { in.Push(e) }, func(h inputx.Host) { inputx.SetHost(in, h) }
	}
	if err := d.Open(drawlist.Mode{
		Title: cmp.Or(p.Title, "Carina"), Width: cmp.Or(p.Width, 1280), Height: cmp.Or(p.Height, 720), NoVSync: p.NoVSync,
	}); err != nil {
		return err
	}
	builder.Display = d
	editor := editing.Of(a.World)
	if s, ok := d.screen.(interface{ fitScreen() error }); ok && editor.FitScreen {
		a.Fail(s.fitScreen())
	}
	a.Systems.Add(systems.FrameInput, PollSystem, func(t systems.Tick) {
		if d.screen == nil {
			time.Sleep(d.idle.wait(t.RealDt, a.Systems.TickRate()))
		} else if closing, err := d.screen.poll(); closing && editor.Closing != nil {
			editor.Closing()
		} else if closing || err != nil {
			a.Fail(err)
			a.Quit()
		}
	})
	return nil
}

// Close closes the window, and frees every mesh and texture in its context.
func (p *Plugin) Close() error {
	d := &p.display
	err := d.Close()
	if err == nil && d.builder != nil && d.builder.Display == d {
		d.builder.Display = nil // so that the service cannot open it again
	}
	return err
}

// display is the [drawlist.Display] whose sinks are windows.
type display struct {
	builder *drawlist.Builder
	push    func(input.Event)
	setHost func(inputx.Host)
	screen  screen // nil while closed
	idle    pacer
}

func (d *display) Open(m drawlist.Mode) error {
	s, err := openDevice(m, d.push)
	if err != nil {
		return err
	}
	d.screen, d.idle = s, pacer{}
	d.builder.Attach(s)
	d.setHost(s)
	return nil
}

func (d *display) Mode() drawlist.Mode { return d.screen.currentMode() }

func (d *display) SetMode(m drawlist.Mode) error { return d.screen.setMode(m) }

func (d *display) Close() error {
	if d.screen == nil {
		return nil
	}
	if err := d.screen.close(); err != nil {
		return err
	}
	d.screen = nil
	d.builder.Attach(nil)
	d.setHost(nil)
	d.push(input.FocusLostEvent()) // no window is left to report that a key came up
	return nil
}

// A pacer holds a game that has closed its window to one frame a tick. It goes
// by the frames' own lengths, so it never slows [app.App.RunFrames].
type pacer struct{ ahead float32 } // seconds

func (p *pacer) wait(elapsed float32, tickRate int) time.Duration {
	tick := 1 / float32(tickRate)
	p.ahead = min(max(p.ahead+(tick-elapsed), 0), tick)
	return time.Duration(p.ahead*1000) * time.Millisecond
}
