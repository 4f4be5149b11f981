package gui

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/locale"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// kit is a headless App with an interface of 1280 by 720, which it works as a user would.
type kit struct {
	*Plugin
	*app.App
	t      testing.TB
	Input  *input.Plugin
	Locale *locale.Plugin
	files  fstest.MapFS
	log    bytes.Buffer
}

// newKit opens an App whose home: holds the files, with any further plugins.
func newKit(t testing.TB, files map[string]string, more ...app.Plugin) *kit {
	t.Helper()
	k := &kit{Plugin: &Plugin{}, App: app.New(), t: t, Input: &input.Plugin{}, Locale: &locale.Plugin{}, files: fstest.MapFS{}}
	k.Log = app.NewLog(&k.log)
	k.Assets.OnWarning(func(message string) { k.Log.Warn(message) })
	for name, text := range files {
		k.files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	k.check(k.Assets.AssignFS("home", k.files))
	k.check(k.Use(&scene.Plugin{}, k.Locale, k.Input, &render.Plugin{}, k.Plugin))
	k.check(k.Use(more...))
	k.check(k.App.Open())
	t.Cleanup(func() { k.check(k.Close()) })
	return k
}

func (k *kit) check(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

// frames runs so many, and fails on any error of the game.
func (k *kit) frames(n int) {
	k.t.Helper()
	k.check(k.RunFrames(n))
	k.check(k.Err())
}

// push sends events, and runs until their handlers have.
func (k *kit) push(events ...input.Event) {
	k.t.Helper()
	k.Input.Push(events...)
	k.frames(2)
}

func (k *kit) clickAt(at geom.Vec2) {
	k.t.Helper()
	k.push(input.PointerEvent(at.X, at.Y), input.ButtonEvent(input.ButtonLeft, true), input.ButtonEvent(input.ButtonLeft, false))
}

func (k *kit) click(h Handle) {
	k.t.Helper()
	k.clickAt(h.base().Rect().Center().Mul(k.scale))
}

// keys taps controls in turn, such as "tab", "leftshift+tab" or "pad:a".
func (k *kit) keys(chords ...string) {
	k.t.Helper()
	for _, chord := range chords {
		for _, level := range []float32{1, 0} {
			for name := range strings.SplitSeq(chord, "+") {
				c, err := input.FindControl(name)
				k.check(err)
				k.Input.Push(input.ControlEvent(c, level))
			}
		}
		k.frames(2)
	}
}

// write types a text.
func (k *kit) write(text string) {
	k.t.Helper()
	for _, char := range text {
		k.Input.Push(input.TextEvent(char))
	}
	k.frames(2)
}

// edit changes a file, and has it reloaded.
func (k *kit) edit(name, text string) {
	k.t.Helper()
	var before time.Time
	if old := k.files[name]; old != nil {
		before = old.ModTime
	}
	k.files[name] = &fstest.MapFile{Data: []byte(text), ModTime: before.Add(time.Hour)}
	k.Assets.Refresh()
	k.Assets.Update()
	k.frames(1)
}

// make creates an object by its class's name, as a script does.
func (k *kit) make(class, path string, props map[string]any) ecs.Entity {
	k.t.Helper()
	e, err := k.Registry.Create(class, path, props)
	k.check(err)
	return e
}

// get reads a member by name, as a script does.
func (k *kit) get(path, member string) any {
	k.t.Helper()
	e, err := k.Registry.Find(path)
	k.check(err)
	m, err := k.Registry.Member(e, member)
	k.check(err)
	value, err := m.Get(e)
	k.check(err)
	return value
}

func (k *kit) at(path string) Widget {
	k.t.Helper()
	w, err := Find[Widget](k.Root(), path)
	k.check(err)
	return w
}

func (k *kit) exists(path string) bool { return k.taken(path) }

// layout wraps windows in a file of 0.8.
func layout(windows string) string { return `<GUILayout version="4">` + windows + `</GUILayout>` }
