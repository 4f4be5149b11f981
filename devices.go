package carina

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio/device"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/internal/inside/scriptjsx"
	"github.com/carina-engine/carina/internal/pack"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/window"
)

// openDevices opens what the game's mode asks for.
func (g *Game) openDevices() (err error) {
	m := g.firstDisplayMode()
	switch g.config.Mode {
	case Window:
		if !pack.Shipped() {
			g.DropDown.Attach()
		}
		err = g.Use(&window.Plugin{Title: m.Title, Width: m.Width, Height: m.Height, NoVSync: m.NoVSync})
	case Offscreen:
		err = g.Use(&opengl.Offscreen{Width: m.Width, Height: m.Height})
	case Headless:
	default:
		err = errors.New("the Config's Mode must be Window, Offscreen or Headless")
	}
	if err == nil && (g.flags.Edit == "" || g.config.Mode != Window) { // the editor's window may have shrunk to fit
		err = g.Render.SetDisplayMode(m)
	}
	switch {
	case err != nil:
	case g.flags.AudioOut != "" && g.flags.Surround:
		err = g.Audio.RecordSurroundTo(g.flags.AudioOut)
	case g.flags.AudioOut != "":
		err = g.Audio.RecordTo(g.flags.AudioOut)
	case g.config.Mode != Headless && !g.flags.Bench:
		if g.flags.Surround {
			g.Log.Warn("the sound device is stereo, so 5.1 is mixed down; --audio-out writes all six channels")
		}
		err = g.Use(&device.Plugin{})
	}
	return err
}

// firstDisplayMode takes each part from the command line, or else from a mode
// that the game has set already, or else from its configuration.
func (g *Game) firstDisplayMode() render.DisplayMode {
	c, m := g.config, g.Render.DisplayMode()
	if g.flags.Size.Width > 0 {
		m.Width, m.Height = 0, 0
	}
	m.Width, m.Height = cmp.Or(m.Width, c.Width), cmp.Or(m.Height, c.Height)
	// The default title is a folder's name, which may hold any bytes.
	m.Title = cmp.Or(m.Title, strings.Join(strings.FieldsFunc(strings.ToValidUTF8(c.Title, "?"), unicode.IsControl), " "))
	m.NoVSync = m.NoVSync || g.flags.Frames > 0 || g.flags.Bench
	return m
}

// callScript calls a function that a module exports, by default the game's entry.
func (g *Game) callScript(module asset.ID, function string, args []any) error {
	module, err := g.moduleOf(module, function)
	if err == nil {
		_, err = scriptjs.Call[any](g.Scripts, module, function, args...)
	}
	return err
}

// checkScript says why callScript would find no such function.
func (g *Game) checkScript(module asset.ID, function string) error {
	module, err := g.moduleOf(module, function)
	if err != nil {
		return err
	}
	return scriptjsx.CheckExport(g.Scripts, module, function)
}

func (g *Game) moduleOf(named asset.ID, function string) (asset.ID, error) {
	module := cmp.Or(named, g.config.Entry)
	if module == "" || strings.HasSuffix(string(module), ".n2") {
		return "", fmt.Errorf("nothing is called %q; give that name a function with gui.handle", function)
	}
	return module, nil
}

// connectScriptActions runs each "script:" action in the console session that
// mapped it, whose procedures it may call, and else in the game's own.
func (g *Game) connectScriptActions() {
	mappedBy := map[string]*console.Session{}
	consolex.Intercept(g.Console, func(s *console.Session, e ecs.Entity, command string, args []string) (string, bool, error) {
		if command == "map" && len(args) == 2 && g.Registry.Path(e) == "/sys/servers/input" {
			// A bad mapping is left to the service, which warns of it.
			if code, ok := strings.CutPrefix(args[1], "script:"); ok && inputx.Map(g.Input, args[0], args[1]) == nil {
				mappedBy[code] = s
				return "true", true, nil
			}
		}
		return "", false, nil
	})
	inputx.SetScriptRunner(g.Input, func(code string) (err error) {
		s := mappedBy[code]
		if s == nil {
			_, err = g.Console.Eval(code)
			return err
		}
		// The code may be from a game's file, it runs within a frame, and the
		// session's client may be gone.
		out, user, ownsFrames, cursor := s.Out, s.User, s.OwnsFrames, *s.Cursor()
		s.Out, s.User, s.OwnsFrames, *s.Cursor() = nil, false, false, g.Registry.Cursor()
		_, err = s.Eval(code)
		s.Out, s.User, s.OwnsFrames, *s.Cursor() = out, user, ownsFrames, cursor
		return err
	})
}
