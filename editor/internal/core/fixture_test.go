package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
)

const (
	yardFile = "scenes/yard.scene.json"
	yard     = `// The yard.
{ "version": 1, "children": [
  { "name": "crate", "class": "Shape", "position": [1, 0, 0] },
  { "name": "shed", "position": [0, 0, 4], "euler": [0, 1, 0], "scale": 2, "children": [{ "name": "crate", "class": "Shape" }, { "class": "Light" }] },
  { "name": "lamp", "prefab": "lamp.scene.json" },
] }`
	lamp = `{ "version": 1, "children": [{ "name": "bulb", "class": "Light", "intensity": 1 }] }`
)

// editor is a core whose questions wait for the test's answers.
type editor struct {
	*edittest.Editor
	t         testing.TB
	questions []question
	saveAs    asset.ID // the answer to the next such question
}

type question struct {
	text    string
	buttons []string
	answer  func(int)
}

func (e *editor) Ask(_, text string, buttons []string, answer func(int)) {
	e.questions = append(e.questions, question{text, buttons, answer})
}

func (e *editor) ChooseFile(string, []string, func(asset.ID)) {}

func (e *editor) SaveAs(_ string, _ asset.ID, _ string, chosen func(asset.ID)) {
	if e.saveAs != "" {
		chosen(e.saveAs)
	}
}

func open(t testing.TB, game edittest.Game) *editor {
	t.Helper()
	e := &editor{t: t}
	e.Editor = edittest.Open(t, game, func(c *core.Core, _ *shell.Shell) error {
		c.Prompter = e
		c.Register(nil, func(file asset.ID, data []byte) (core.Document, error) {
			return &text{file: file, now: string(data), saved: string(data)}, nil
		})
		return nil
	})
	return e
}

// openYard opens the yard, with further files as pairs of a name and a text. main.js is the entry.
func openYard(t testing.TB, more ...string) *editor {
	t.Helper()
	game := edittest.Game{Files: map[string]string{yardFile: yard, "lamp.scene.json": lamp}, Start: yardFile}
	for pair := range slices.Chunk(more, 2) {
		if game.Files[pair[0]] = pair[1]; pair[0] == "main.js" {
			game.Entry = "main.js"
		}
	}
	return open(t, game)
}

// press answers the oldest question, which must contain some words.
func (e *editor) press(words, button string) {
	e.t.Helper()
	if len(e.questions) == 0 || !strings.Contains(e.questions[0].text, words) || !slices.Contains(e.questions[0].buttons, button) {
		e.t.Fatalf("no question about %q has the button %s: %v", words, button, e.questions)
	}
	q := e.questions[0]
	e.questions = e.questions[1:]
	q.answer(slices.Index(q.buttons, button))
}

// outside changes a file as another program would, and lets the editor follow.
func (e *editor) outside(name, text string) {
	e.t.Helper()
	_ = os.Remove(filepath.Join(e.Dir, name)) // so that it differs whatever the clock's grain
	e.Write(name, text)
	e.App.Assets.Refresh()
	if strings.HasSuffix(name, ".js") {
		if err := e.Scripts.Reload(); err != nil {
			e.App.Log.Error(err.Error())
		}
	}
	e.Frames(3)
}

func (e *editor) at(path string) ecs.Entity {
	e.t.Helper()
	found, err := e.Registry.FindFrom(e.Root(), path)
	e.Must(err)
	return found
}

func (e *editor) has(path string) bool {
	_, err := e.Registry.FindFrom(e.Root(), path)
	return err == nil
}

func (e *editor) set(path, member string, value any) {
	e.t.Helper()
	m, err := e.Registry.Member(e.at(path), member)
	e.Must(err)
	e.Must(e.Set([]ecs.Entity{e.at(path)}, m, value))
}

func (e *editor) place(path string, x float32) {
	e.t.Helper()
	e.set(path, "position", geom.V3(x, 0, 0))
}

// expect compares a member, as printed.
func (e *editor) expect(path, member string, want any) {
	e.t.Helper()
	m, err := e.Registry.Member(e.at(path), member)
	e.Must(err)
	if got, err := m.Get(e.at(path)); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		e.t.Errorf("%s.%s is %v (%v), want %v", path, member, got, err, want)
	}
}

func (e *editor) expectAt(path string, x float32) {
	e.t.Helper()
	e.expect(path, "position", geom.V3(x, 0, 0))
}

func (e *editor) check(ok bool, format string, args ...any) {
	e.t.Helper()
	if !ok {
		e.t.Errorf(format, args...)
	}
}

func (e *editor) undo()       { e.t.Helper(); e.check(e.SceneDocument().Undo(), "nothing was undone") }
func (e *editor) redo()       { e.t.Helper(); e.check(e.SceneDocument().Redo(), "nothing was redone") }
func (e *editor) dirty() bool { return e.SceneDocument().Dirty() }

func (e *editor) text() string {
	e.t.Helper()
	text, err := e.SceneDocument().Text()
	e.Must(err)
	return string(text)
}

func (e *editor) names(path string) string {
	var names []string
	for child := range e.World.Children(e.at(path)) {
		names = append(names, e.Registry.Name(child))
	}
	return strings.Join(names, " ")
}

// text is the simplest document.
type text struct {
	file       asset.ID
	now, saved string
	line       int
	closed     bool
}

func (d *text) File() asset.ID            { return d.file }
func (d *text) Dirty() bool               { return d.now != d.saved }
func (d *text) Text() ([]byte, error)     { return []byte(d.now), nil }
func (d *text) Saved()                    { d.saved = d.now }
func (d *text) Restore(data []byte) error { d.now = string(data); return nil }
func (d *text) Undo() bool                { return false }
func (d *text) Redo() bool                { return false }
func (d *text) Show(line int)             { d.line = line }
func (d *text) Close()                    { d.closed = true }

func (e *editor) frontText() *text {
	e.t.Helper()
	d, ok := e.Front().(*text)
	if !ok {
		e.t.Fatal("no text is in front")
	}
	return d
}
