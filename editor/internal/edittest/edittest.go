// Package edittest opens a headless editor on a temporary game, and works it as a person does.
//
//	e := edittest.Open(t, edittest.Game{Files: map[string]string{"a.scene.json": text}, Start: "a.scene.json"}, outline.Open)
//	e.Click(e.Widget("add"))
//	e.Type("light\n")
//
// Each action runs the frames that it needs, and a mistake in it ends the test.
package edittest

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/files"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/keyframes"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/locale"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/prefs"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/save"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/sprite"
	"github.com/carina-engine/carina/tween"
	"github.com/carina-engine/carina/variables"
)

// Game describes what is edited. The zero Game is an empty folder.
type Game struct {
	Files map[string]string // by their paths in the game's folder
	// Dir and User are the game's folder and "user:", by default new ones. An earlier
	// Editor's give a second run.
	Dir, User string
	Setup     func(a *app.App) // may register components, as a Go game does
	Entry     asset.ID         // a script that runs first
	Start     asset.ID         // the file that the editor opens
}

// Editor is an open editor in a window of 1280 by 720. Errors given to App.Fail fail
// the test at its end, unless ExpectErrors is set.
type Editor struct {
	*core.Core
	Shell        *shell.Shell
	Dir, User    string
	ExpectErrors bool

	t       testing.TB
	pointer geom.Vec2
}

// Open opens the frame and some panes, and runs the first frames.
func Open(t testing.TB, game Game, panes ...func(*core.Core, *shell.Shell) error) *Editor {
	t.Helper()
	e := &Editor{t: t, Dir: cmp.Or(game.Dir, t.TempDir()), User: cmp.Or(game.User, t.TempDir())}
	for name, text := range game.Files {
		e.Write(name, text)
	}
	a := app.New()
	out := t.Output()
	if _, benchmark := t.(*testing.B); benchmark {
		out = io.Discard
	}
	a.Stdout, a.Log = out, app.NewLog(out)
	t.Cleanup(func() {
		if err := cmp.Or(a.Close(), a.Err()); err != nil && !e.ExpectErrors && !t.Failed() {
			t.Error(err)
		}
	})
	e.Must(a.Assets.AssignDir("home", e.Dir))
	e.Must(a.Assets.AssignPath("user", e.User))
	e.Must(a.Use(
		&scene.Plugin{}, &files.Plugin{}, &prefs.Plugin{}, &locale.Plugin{}, &variables.Plugin{}, &input.Plugin{}, &render.Plugin{},
		&anim.Plugin{}, &particles.Plugin{}, &sprite.Plugin{}, &audio.Plugin{}, &model.Plugin{}, &camera.Plugin{}, &tween.Plugin{},
		&keyframes.Plugin{}, &physics.Plugin{}, &ai.Plugin{}, &gui.Plugin{}, &scriptjs.Plugin{}, &console.Plugin{},
		&save.Plugin{Game: "edited"}, &level.Plugin{}, &replay.Plugin{},
	))
	if game.Setup != nil {
		game.Setup(a)
	}
	e.Must(a.Open())
	var err error
	e.Core, err = core.New(a)
	e.Must(err)
	e.Entry = game.Entry
	e.Resize(1280, 720)
	e.Shell, err = shell.Open(e.Core)
	e.Must(err)
	for _, open := range panes {
		e.Must(open(e.Core, e.Shell))
	}
	e.Start(game.Start)
	e.Frames(2)
	return e
}

// Must ends the test at an error.
func (e *Editor) Must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// Frames runs frames of a sixtieth of a second.
func (e *Editor) Frames(n int) {
	e.t.Helper()
	e.Must(e.App.RunFrames(n))
}

// Resize gives the window another size, from the next frame on.
func (e *Editor) Resize(width, height int) {
	e.t.Helper()
	e.Must(e.Render.SetDisplayMode(render.DisplayMode{Width: width, Height: height}))
}

// Hash returns the hash of the simulation.
func (e *Editor) Hash() uint64 {
	e.t.Helper()
	hash, err := e.App.Snapshots.Hash()
	e.Must(err)
	return hash
}

// Write writes a file of the game, as another program would.
func (e *Editor) Write(name, text string) {
	e.t.Helper()
	name = filepath.Join(e.Dir, filepath.FromSlash(name))
	e.Must(os.MkdirAll(filepath.Dir(name), 0o755))
	e.Must(os.WriteFile(name, []byte(text), 0o644))
}

// Read returns a file of the game.
func (e *Editor) Read(name string) string {
	e.t.Helper()
	data, err := os.ReadFile(filepath.Join(e.Dir, filepath.FromSlash(name)))
	e.Must(err)
	return string(data)
}

// Widget returns the first of the editor's widgets that shows and whose path ends in
// some names, such as "Inspector/search". A pane is named by its title, and the open
// dialog "dialog".
func (e *Editor) Widget(names string) gui.Widget {
	e.t.Helper()
	w := first(e.Shell.Root(), func(w gui.Widget) bool { return strings.HasSuffix(w.Path(), "/"+names) })
	if !w.Alive() {
		e.t.Fatalf("no widget that shows has a path that ends in %s", names)
	}
	return w
}

// WithText returns the first widget that shows a text, in the open dialog if there is
// one. It is the zero Widget if none does.
func (e *Editor) WithText(text string) gui.Widget {
	from := e.Dialog()
	if !from.Alive() {
		from = e.Shell.Root()
	}
	return first(from, func(w gui.Widget) bool { return w != from && w.Text() == text })
}

// Dialog returns the open dialog, whose Text is its title, or the zero Widget.
func (e *Editor) Dialog() gui.Widget { return first(e.Shell.Root(), gui.Widget.Modal) }

// Find is [Editor.Widget] for a widget of some class.
func Find[H gui.Handle](e *Editor, names string) H {
	e.t.Helper()
	h, ok := gui.As[H](e.Widget(names))
	if !ok {
		e.t.Fatalf("%s is no %T", names, h)
	}
	return h
}

func first(w gui.Widget, matches func(gui.Widget) bool) gui.Widget {
	if !w.Visible() {
		return gui.Widget{}
	} else if matches(w) {
		return w
	}
	for _, child := range w.Children() {
		if found := first(child, matches); found.Alive() {
			return found
		}
	}
	return gui.Widget{}
}
