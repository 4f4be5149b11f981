package editor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
)

func withService(c *core.Core, s *shell.Shell) error {
	(&Editor{core: c, shell: s, panels: map[string]*panel{}}).register(c.Registry)
	return nil
}

func find(e *edittest.Editor, path string) ecs.Entity {
	found, _ := e.Registry.Lookup("/game/scene/" + path)
	return found
}

func TestTheExamplePlugins(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "island")
	if err := os.CopyFS(dir, os.DirFS("../examples/editor")); err != nil {
		t.Fatal(err)
	}
	e := edittest.Open(t, edittest.Game{Dir: dir, Entry: "main.js"}, withService)
	if p := e.Problems(); len(p) > 0 {
		t.Fatal(p)
	}
	before, ground := e.Hash(), find(e, "ground")
	expectGrounded := func(object ecs.Entity) {
		t.Helper()
		at := e.Scene.WorldOf(object).Translation()
		if want, _ := e.Render.HeightAt(ground, at.X, at.Z); at.Y-want > 0.01 || want-at.Y > 0.01 {
			t.Errorf("%s is at %v, and the ground at %v", e.Registry.Path(object), at, want)
		}
	}

	rock := find(e, "rocks/rock")
	e.Must(e.Change("Lift", func() error { e.Scene.Transforms.Get(rock).Position = geom.V3(8, 9, 7); return nil }))
	e.Select(rock)
	e.Must(e.Run("Tools/Drop to Ground"))
	expectGrounded(rock)

	e.Shell.Show("Scatter")
	e.Frames(2)
	e.Click(e.Widget("content/scatter"))
	if len(e.Selection()) != 8 {
		t.Fatalf("%d are selected: %v", len(e.Selection()), e.Status())
	}
	for _, object := range e.Selection() {
		expectGrounded(object)
	}
	for range 3 {
		e.Must(e.Run("Edit/Undo"))
	}
	if e.Hash() != before {
		t.Error("three undos do not take back three steps")
	}

	e.Write("maps/ruin.csv", "0,7\r\n")
	ruin, err := e.Import("maps/ruin.csv")
	if children := slices.Collect(e.World.Children(ruin)); err != nil || ruin != find(e, "ruin") || len(children) != 1 || children[0] != find(e, "ruin/block_1_0") {
		t.Errorf("importing again gives %d blocks, and %v", len(children), err)
	}
	before = e.Hash()
	e.Write("maps/ruin.csv", "1\n2,x\n")
	if _, err := e.Import("maps/ruin.csv"); err == nil || !strings.Contains(err.Error(), `ruin.csv:2: "x"`) || e.Hash() != before {
		t.Errorf("a bad cell gives %v", err)
	}
}

func TestScriptPluginsFollowReloads(t *testing.T) {
	plugin := func(version string) string {
		return strings.ReplaceAll(`import { create, editor } from "carina";
editor.addCommand("Tools/Make", () => editor.rename(editor.create("Node"), "@"));
editor.addCommand("Tools/@", () => {});
editor.addImporter(".@", () => {});
editor.addPanel("Mine", (panel) => create("Label", panel.path + "/@"));`, "@", version)
	}
	e := edittest.Open(t, edittest.Game{Files: map[string]string{"editor/mine.js": plugin("one")}}, withService)
	e.ExpectErrors = true
	reload := func(text string) {
		e.Write("editor/mine.js", text)
		_ = e.Scripts.Reload() // some are meant to fail
		e.Frames(2)
	}
	expect := func(want, gone string) {
		t.Helper()
		e.Shell.Show("Mine")
		e.Frames(1)
		e.Widget("content/" + want)
		e.Must(e.Run("Tools/Make"))
		if find(e, want).IsZero() || e.Run("Tools/"+want) != nil || e.Run("Tools/"+gone) == nil || !e.CanPlace(e.FileID("a."+want)) || e.CanPlace(e.FileID("a."+gone)) {
			t.Errorf("the plugin is not version %s alone", want)
		}
		e.Must(e.Run("Edit/Undo"))
	}
	expect("one", "two")
	reload(plugin("two"))
	expect("two", "one")
	reload(plugin("three") + "missing();")
	expect("two", "three")
	reload("")
	if e.Shell.Show("Mine") || e.Run("Tools/Make") == nil || e.CanPlace("a.two") {
		t.Error("an empty plugin has left something")
	}

	e.Write("editor/late.ts", plugin("four")+`editor.create("Light");`)
	e.Frames(130)
	if !e.InScene(find(e, "light")) {
		t.Error("a step of a plugin's top level would not be saved")
	}
	expect("four", "two")
}

func TestTheConsoleEdits(t *testing.T) {
	e := edittest.Open(t, edittest.Game{}, withService)
	eval := func(line string) string {
		t.Helper()
		out, err := e.Console.Eval("/sys/servers/editor." + line)
		e.Must(err)
		return out
	}
	eval("create Shape")
	eval("duplicate /game/scene/shape")
	eval("move /game/scene/shape2 /game/scene/shape")
	eval("addcomponent /game/scene/shape Collider")
	eval("delete /game/scene/shape")
	e.Must(e.Change("A line of the console pane", func() error { eval("undo"); return nil }))
	e.Frames(1)
	eval("save a.scene.json")
	if text := e.Read("a.scene.json"); !strings.Contains(text, "shape2") || !strings.Contains(text, "Collider") || eval("getunsaved") != "false" {
		t.Errorf("the scene is\n%s", text)
	}
}
