// Package dropdown puts the console on a game's screen. The ` key drops it down,
// with the engine's log and what scripts print, and a line to type commands in.
package dropdown

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/cmdline"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// Plugin is the drop-down console, and the service dropdown. It needs [input.Plugin],
// [gui.Plugin] and [console.Plugin], and makes no widget until it is first shown.
type Plugin struct {
	// HistoryFile keeps the lines that were entered from one run to the next, unless it is empty.
	HistoryFile string

	app     *app.App
	input   *input.Plugin
	gui     *gui.Plugin
	console *console.Plugin
	journal *journal.Journal

	disabled, visible bool
	key               string
	toggled           bool   // the last key was the console's own, so its text is not to be typed
	cancel            func() // ends the interception of input; nil until Attach

	backlog cmdline.Backlog
	view    view
	line    *cmdline.Line // nil until it is first shown
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	p.app, p.journal, p.key = a, journal.Of(a.World), "grave"
	if p.input, err = app.Find[*input.Plugin](a); err != nil {
		return err
	}
	if p.gui, err = app.Find[*gui.Plugin](a); err != nil {
		return err
	}
	if p.console, err = app.Find[*console.Plugin](a); err != nil {
		return err
	}
	p.register()
	a.Systems.Add(systems.FrameInput, "dropdown", p.update)
	return nil
}

// Attach makes the key work, and copies what goes to the App's Log and Stdout from
// now on. A carina.Game calls it when it opens a window, and so does showing the console.
func (p *Plugin) Attach() {
	if p.cancel == nil {
		p.backlog.Follow(p.app)
	} else {
		p.cancel()
	}
	p.cancel = p.input.Intercept(p.intercept) // the newest is asked first
}

// Enabled reports whether the console can be shown.
func (p *Plugin) Enabled() bool { return p.flag("enabled", !p.disabled) }

// SetEnabled says whether the console can be shown. Disabled, it leaves its key to the game.
func (p *Plugin) SetEnabled(on bool) {
	p.disabled = !on
	p.SetVisible(p.visible)
}

// Visible reports whether the console is down.
func (p *Plugin) Visible() bool { return p.flag("visible", p.visible) }

// SetVisible drops the console down, if it is enabled, or takes it away.
func (p *Plugin) SetVisible(on bool) {
	// Nothing that it reads or starts is the simulation's.
	defer p.journal.SetSimulating(p.journal.SetSimulating(false))
	if on = on && !p.disabled; on == p.visible {
		return
	}
	if p.visible = on; !on {
		p.view.hide()
		return
	}
	if p.Attach(); p.line == nil {
		p.line = cmdline.NewLine(p.console, p.app.Registry, &p.view.View, &p.backlog, p.HistoryFile)
		p.backlog.Say("Type help for the commands, and Tab to complete. Escape closes this.", cmdline.Faint)
	}
	p.show()
}

func (p *Plugin) show() {
	if err := p.view.show(p.gui.Root()); err != nil {
		p.visible = false
		p.app.Log.Error("the console cannot be shown: " + err.Error())
	}
	p.line.Prompt()
}

// Key returns the name of the key that shows and hides the console, which is "grave" at first.
func (p *Plugin) Key() string { return p.journal.Text("dropdown:", "key", p.key) }

// SetKey chooses that key by its name in a binding, such as "f12".
func (p *Plugin) SetKey(name string) error {
	control, err := input.FindControl(name)
	if err != nil {
		return err
	} else if strings.Contains(control.Name(), ":") {
		return fmt.Errorf("%q is not a key of the keyboard", name)
	}
	p.key = control.Name()
	return nil
}

// flag returns a state as recorded input.
func (p *Plugin) flag(name string, on bool) bool {
	answer := ""
	if on {
		answer = "1"
	}
	return p.journal.Text("dropdown:", name, answer) != ""
}

type server struct{}

func (p *Plugin) register() {
	type self = ecs.Entity
	registry.ServiceAs(p.app.Registry, "dropdown", "DropDownServer", server{}).Doc("The console on the screen.").
		Property("enabled", "Whether it can be shown. Disabled, it leaves its key to the game.",
			func(self) bool { return p.Enabled() }, func(_ self, on bool) { p.SetEnabled(on) }).
		Property("visible", "Whether it is down.", func(self) bool { return p.Visible() }, func(_ self, on bool) { p.SetVisible(on) }).
		Property("key", `The key that shows and hides it, "grave" at first.`,
			func(self) string { return p.Key() }, func(_ self, name string) error { return p.SetKey(name) })
}

// update runs commands between ticks, as a remote client's are, and shows what has been printed.
func (p *Plugin) update(t systems.Tick) {
	if p.line != nil {
		p.line.Run()
	}
	if p.visible && !p.view.Alive() { // the game has cleared /gui
		p.show()
	}
	if p.visible {
		p.backlog.Drain(p.view.Print)
		p.view.slide(t.RealDt)
	}
}
