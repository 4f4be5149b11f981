package editor

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/internal/editing"
)

// openCrate edits a scene with a crate, which is selected, beside a ball that the entry makes.
func openCrate(t *testing.T) *edittest.Editor {
	e := edittest.Open(t, edittest.Game{Entry: "main.js", Start: "a.scene.json", Files: map[string]string{
		"a.scene.json": `{"version": 1, "children": [{"name": "crate"}]}`,
		"main.js":      "import { create } from 'carina';\ncreate('Shape', '/game/ball');\n",
	}}, addPanes)
	e.Select(find(e, "crate"))
	e.Frames(2)
	return e
}

func exists(e *edittest.Editor, path string) bool {
	_, ok := e.Registry.Lookup(path)
	return ok
}

func TestAValueThatIsBeingTypedIsSavedAndAskedAbout(t *testing.T) {
	e := openCrate(t)
	typeY := func(text string) {
		e.Click(e.Widget("position/body/lanes/y"))
		e.Press("Ctrl+A")
		e.Type(text)
	}
	typeY("7")
	if e.Press("Ctrl+S"); !strings.Contains(e.Read("a.scene.json"), "[0, 7, 0]") {
		t.Errorf("the file has\n%s", e.Read("a.scene.json"))
	}
	typeY("8")
	e.Quit() // as the window's close button does
	if e.Frames(2); !e.Dialog().Alive() {
		t.Error("nothing was asked")
	}
}

func TestAnEmptyFolderBecomesAGame(t *testing.T) {
	e := edittest.Open(t, edittest.Game{Setup: func(a *app.App) { editing.Of(a.World).OfScripts = true }}, addPanes)
	_, err := e.Create("Shape", e.Root())
	e.Must(err)
	e.Press("Ctrl+S")
	if e.Type("yard\n"); !strings.Contains(e.Status().Text, "Start the Game Here") {
		t.Errorf("the status is %v", e.Status())
	}
	e.Must(e.Run("Scene/Start the Game Here"))
	e.Must(e.Run("Interface/New Layout"))
	e.Type("menu\n")
	e.Must(e.Run("Interface/Load in the Game"))
	const want = "import { gui, scenes } from \"carina\";\n\nscenes.switch(\"scenes/yard.scene.json\");\n\ngui.load(\"gui/menu.layout\");\n"
	if e.Frames(3); e.Read("main.ts") != want || e.LoadLayoutInGame("gui/menu.layout") == nil {
		t.Errorf("the entry is\n%s", e.Read("main.ts"))
	}
	for range 2 {
		if e.Press("F6"); e.Mode() != core.Playing || !exists(e, "/game/scene/shape") || !exists(e, "/gui/menu") {
			t.Errorf("in mode %v, the scene is there: %v, and the layout: %v", e.Mode(), exists(e, "/game/scene/shape"), exists(e, "/gui/menu"))
		}
		e.Press("F8")
	}
	if p := e.Problems(); len(p) > 0 || !exists(e, "/game/scene/shape") || e.SceneDocument().Dirty() {
		t.Errorf("the scene has changed, or there are problems: %v", p)
	}
}

func TestPlayAndSaveAllTakeWhatIsTypedInAScript(t *testing.T) {
	e := openCrate(t)
	e.Must(e.Open("main.js", 3))
	e.Frames(2)
	e.Type("create('Node', '/game/one');")
	if e.Press("Ctrl+Shift+S"); !strings.Contains(e.Read("main.js"), "one") {
		t.Error("Save All has not saved")
	}
	e.Type("create('Node', '/game/two');")
	if e.Press("F5"); e.Mode() != core.Playing || !exists(e, "/game/two") {
		t.Errorf("the old script plays: %v", e.Status())
	}
	e.SetProblems("test", core.Problem{File: "main.js", Line: 1, Text: "a mistake"})
	if e.Press("F8"); e.Mode() != core.Editing || !exists(e, "/game/two") {
		t.Error("F8 does not stop a game that has a problem")
	}
}

func TestShortcutsWorkFromTheTree(t *testing.T) {
	e := openCrate(t)
	ball, _ := e.Registry.Lookup("/game/ball")
	e.Press("Ctrl+Shift+F")
	e.Type("ball\n")
	if !e.Selected(ball) {
		t.Fatal("the search has not selected the ball")
	}
	e.Press("Ctrl+Shift+A")
	if e.Type("light\n"); !exists(e, "/game/scene/light") {
		t.Errorf("there is no light in the scene: %v", e.Status())
	}
	e.Press("Ctrl+F2")
	e.Widget("centre/Interface")
}

func TestNoShortcutIsAnAltGrKey(t *testing.T) {
	for _, c := range openCrate(t).Commands() {
		if strings.Contains(c.Shortcut, "Ctrl") && strings.Contains(c.Shortcut, "Alt") {
			t.Errorf("%s, for %s, is not heard in a text", c.Shortcut, c.Path)
		}
	}
}
