package core_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/level"
)

const imports = `import { component, create, scenes, spawn } from "carina";` + "\n"

func (e *editor) count(component string) int {
	return ecs.NewQuery(e.World, ecs.WithID(registryx.TypeNamed(e.Registry, component).ID)).Count()
}

func TestUndoKeepsWhatAReloadedScriptDeclares(t *testing.T) {
	e := openYard(t, "main.js", imports+`create("Shape", "/game/old");
create("Shape", "/game/moved", { position: [1, 0, 0] });
spawn("Fog");`)
	e.place("crate", 2)
	e.place("crate", 3)
	e.outside("main.js", imports+`create("Shape", "/game/new");
create("Shape", "/game/moved", { position: [5, 0, 0] });
spawn("Fog");
spawn("Mirror");`)
	expect := func(x float32, dirty bool) {
		t.Helper()
		e.expectAt("crate", x)
		e.expectAt("/game/moved", 5)
		e.check(e.has("/game/new") && !e.has("/game/old") && e.count("Fog") == 1 && e.count("Mirror") == 1, "the script's objects are the old code's")
		e.check(e.dirty() == dirty, "dirty is %v", !dirty)
	}
	expect(3, true)
	e.place("crate", 4)
	for _, x := range []float32{3, 2, 1} {
		e.undo()
		expect(x, x != 1)
	}
	for _, x := range []float32{2, 3, 4} {
		e.redo()
		expect(x, true)
	}
}

func TestARedefinedComponentCostsNoValueAndNoStep(t *testing.T) {
	define := func(fields string) string { return imports + `component("Drift", { ` + fields + ` });` }
	e := openYard(t, "main.js", define("speed: 1, tint: 0"))
	e.Must(e.AddComponent([]ecs.Entity{e.at("crate")}, "Drift"))
	e.set("crate", "speed", 7.0)
	e.set("crate", "tint", 3.0)

	e.outside("main.js", define("sped: 1, tint: 0, reach: 2"))
	e.expect("crate", "reach", 2)
	e.check(strings.Contains(e.text(), `"speed": 7`), "the dropped field's value would not be saved:\n%s", e.text())
	e.place("crate", 6)
	e.outside("main.js", define("speed: 1, tint: 0, reach: 4"))
	e.expect("crate", "speed", 7)
	e.expect("crate", "reach", 4) // as the file would give it
	e.undo()
	e.undo()
	e.expect("crate", "tint", 0)
	e.expect("crate", "speed", 7)
	e.redo()
	e.expect("crate", "tint", 3)

	e.outside("main.js", define(`speed: 1, tint: "red"`))
	e.expect("crate", "speed", 7)
	for range 3 {
		e.undo()
	}
	e.check(!e.dirty() && e.count("Drift") == 0, "the first step was not reached")
}

func TestAReloadWhilePlayingCostsNoWork(t *testing.T) {
	e := openYard(t, "main.js", imports+`component("Drift", { speed: 1, tint: 0 });`)
	e.Must(e.AddComponent([]ecs.Entity{e.at("crate")}, "Drift"))
	e.set("crate", "speed", 7.0)
	e.set("crate", "tint", 3.0)
	e.SetMode(core.Playing)
	e.outside("main.js", imports+`component("Drift", { reach: 2, speed: 1 });`)
	e.outside("lamp.scene.json", strings.Replace(lamp, `"intensity": 1`, `"intensity": 6`, 1))
	e.SetMode(core.Editing)
	e.expect("crate", "speed", 7)
	e.expect("lamp/bulb", "intensity", 6)
	e.check(e.dirty() && strings.Contains(e.text(), `"tint": 3`), "the scene is\n%s", e.text())
}

func TestUndoKeepsAChangedPrefab(t *testing.T) {
	e := openYard(t)
	e.place("lamp/bulb", 2)
	e.place("crate", 5)
	e.Must(e.Save(e.SceneDocument()))
	e.place("crate", 1) // as in the file's first text
	e.outside("lamp.scene.json", `{ "version": 1, "children": [{ "name": "bulb", "class": "Light", "intensity": 6 }, { "name": "shade" }] }`)
	e.expectAt("crate", 1)
	e.expectAt("lamp/bulb", 2)
	for range 3 {
		e.undo()
		e.expect("lamp/bulb", "intensity", 6)
		e.check(e.has("lamp/shade") && !strings.Contains(e.text(), "intensity") && !strings.Contains(e.text(), "shade"), "the old prefab has become overrides:\n%s", e.text())
	}
	e.expectAt("crate", 1)
	e.expectAt("lamp/bulb", 0)
	e.redo()
	e.redo()
	e.check(!e.dirty(), "the saved step is dirty")
}

func TestAVariantFollowsItsPrefab(t *testing.T) {
	e := openYard(t, yardFile, `{ "version": 1, "prefab": "lamp.scene.json" }`)
	e.place("bulb", 2)
	e.outside("lamp.scene.json", strings.Replace(lamp, `"intensity": 1`, `"intensity": 6`, 1))
	e.expectAt("bulb", 2)
	e.undo()
	e.expectAt("bulb", 0)
	e.expect("bulb", "intensity", 6)
	e.check(strings.Contains(e.text(), `"prefab": "lamp.scene.json"`) && !strings.Contains(e.text(), "intensity"), "the scene is\n%s", e.text())
}

func TestTheEntryChoosesTheSceneAndNeverReplacesIt(t *testing.T) {
	entry := func(scene string) string {
		return imports + `await scenes.switch("` + scene + `"); create("Shape", "/game/scene/player");`
	}
	e := open(t, edittest.Game{Entry: "main.js", Files: map[string]string{yardFile: yard, "lamp.scene.json": lamp, "main.js": entry(yardFile)}})
	e.check(e.SceneDocument().File() == yardFile, "the scene is %q", e.SceneDocument().File())
	e.place("crate", 2)
	e.outside("main.js", entry("lamp.scene.json")+"\n")
	e.Frames(40)
	e.expectAt("crate", 2)
	e.check(!e.has("player"), "what awaits the scene has run")

	again := open(t, edittest.Game{Dir: e.Dir, User: e.User})
	again.check(again.SceneDocument().File() == yardFile, "without an entry the scene is %q", again.SceneDocument().File())
}

func TestWhatCodeAddsToTheSceneIsNotSaved(t *testing.T) {
	e := open(t, edittest.Game{Files: map[string]string{yardFile: yard, "lamp.scene.json": lamp, "main.js": imports}, Entry: "main.js", Start: yardFile})
	e.outside("main.js", imports+`create("Shape", "`+level.CurrentPath+`/shed/player");`)
	e.check(!e.InScene(e.at("shed/player")) && !e.dirty(), "it counts as the scene's")
	e.place("crate", 2)
	e.undo()
	e.check(e.has("shed/player") && !strings.Contains(e.text(), "player"), "the scene is\n%s", e.text())
}

func TestABrokenEntryIsAProblemUntilItIsRepaired(t *testing.T) {
	for _, broken := range []string{"let = = 1;", "missing();"} {
		e := openYard(t, "main.js", imports+broken, yardFile, `{ "version": 1, "children": [{ "name": "crate", "Drift": { "speed": 7 } }] }`)
		found := false
		for _, p := range e.Problems() {
			found = found || p.File == "main.js" && p.Line == 2 && !p.Warning
		}
		e.check(found, "%s gives %v", broken, e.Problems())
		e.place("crate", 2)
		e.outside("main.js", imports+`component("Drift", { speed: 1 }); create("Node", "/game/late");`)
		for _, p := range e.Problems() {
			e.check(p.File != "main.js", "the problem stays: %v", p)
		}
		e.expect("crate", "speed", 7)
		e.undo()
		e.expect("crate", "speed", 7)
		e.check(e.has("/game/late") && !e.dirty(), "the undo has taken the entry's objects")
	}
}

func TestAFailedReloadIsAProblemUntilItsFileChanges(t *testing.T) {
	e := openYard(t, "main.js", imports)
	e.outside("main.js", imports+"\n  missing();")
	if p := e.Problems(); len(p) != 1 || p[0].File != "main.js" || p[0].Line != 3 || !strings.HasPrefix(p[0].Text, "ReferenceError") {
		t.Errorf("the problems are %+v", p)
	}
	e.outside("main.js", imports+"// mended")
	e.check(len(e.Problems()) == 0 && !e.dirty(), "the problems are %+v", e.Problems())
}
