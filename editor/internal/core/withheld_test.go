package core_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
)

const (
	door      = `import { Behaviour } from "carina"; export default class extends Behaviour { props = { speed: 1 }; }`
	doorScene = `{ "version": 1, "children": [{ "name": "door", "Script": { "source": "door.js", "props": { "speed": 3 } } }] }`
	// cart has a wheel, and a clip that moves it.
	cart = `{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "wheel" }],
  "buffers": [{ "byteLength": 16, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAA==" }],
  "bufferViews": [{ "buffer": 0, "byteLength": 16 }],
  "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR", "min": [0], "max": [0] },
    { "bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 1, "type": "VEC3" }],
  "animations": [{ "name": "roll", "samplers": [{ "input": 0, "output": 1 }], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }] }`
	cartScene = `{ "version": 1, "children": [{ "name": "cart", "class": "Model", "source": "cart.gltf", "unlit": true, "clip": "roll",
  "overrides": { "wheel": { "Light": { "intensity": 6 } } } }] }`
)

func (e *editor) expectSaved(words ...string) {
	e.t.Helper()
	e.Must(e.Save(e.SceneDocument()))
	e.Frames(2)
	for _, word := range words {
		e.check(strings.Contains(e.Read(yardFile), word), "%s is not in\n%s", word, e.Read(yardFile))
	}
}

func (e *editor) expectProblems(count int) []core.Problem {
	e.t.Helper()
	if len(e.Problems()) != count {
		e.t.Fatalf("the problems are %+v, want %d", e.Problems(), count)
	}
	return e.Problems()
}

func TestASceneOpensWithoutItsBrokenScript(t *testing.T) {
	for _, mistake := range []string{"\n(;", "\nmissing();"} {
		e := openYard(t, "door.js", door+mistake, yardFile, doorScene)
		p := e.expectProblems(1)[0]
		e.check(p.File == "door.js" && p.Line == 2 && !p.Warning && !e.dirty(), "the problem is %+v", p)
		e.place("door", 2)
		e.expectSaved(`"source": "door.js"`, `"speed": 3`)
		e.place("door", 4)
		e.outside("door.js", door)
		for _, x := range []float32{4, 2, 0} {
			e.expectProblems(0)
			e.expectAt("door", x)
			e.expect("door", "source", "door.js")
			e.expect("door", "props", "map[speed:3]")
			e.check(e.dirty() == (x != 2) && e.SceneDocument().Undo() == (x != 0), "the repair has changed the history at %v", x)
		}
	}
}

func TestASceneOpensWithoutItsMissingModel(t *testing.T) {
	e := openYard(t, yardFile, cartScene)
	e.check(strings.Contains(e.expectProblems(1)[0].Text, "cart.gltf"), "the problems are %+v", e.Problems())
	e.expect("cart", "unlit", true)
	e.place("cart", 2)
	kept := []string{`"source": "cart.gltf"`, `"clip": "roll"`, `"intensity": 6`}
	e.expectSaved(kept...)
	before := e.text()
	e.outside("cart.gltf", cart)
	e.Frames(40)
	e.expect("cart", "source", "cart.gltf")
	e.expect("cart", "clip", "roll")
	e.expect("cart/wheel", "intensity", 6)
	e.expectProblems(0)
	e.check(!e.dirty() && e.text() == before, "the scene is\n%s", e.text())
}

func TestARepairThatDoesNotFitLosesNothing(t *testing.T) {
	e := openYard(t, yardFile, doorScene)
	e.outside("door.js", behaviour)
	e.check(strings.Contains(e.expectProblems(1)[0].Text, `no prop "speed"`), "the problems are %+v", e.Problems())
	e.place("door", 2)
	e.expectSaved(`"speed": 3`)

	e = openYard(t, yardFile, cartScene)
	e.outside("cart.gltf", strings.Replace(cart, "roll", "spin", 1))
	e.check(strings.Contains(e.expectProblems(1)[0].Text, "roll"), "the problems are %+v", e.Problems())
	e.place("cart", 2)
	e.expectSaved(`"clip": "roll"`, `"intensity": 6`)
}

func TestAnotherFileTakesTheMissingOnesPlace(t *testing.T) {
	e := openYard(t, yardFile, doorScene, "other.js", behaviour)
	e.Must(e.Attach(e.at("door"), "other.js"))
	e.expectProblems(0)
	e.expectSaved("other.js")
	e.Must(e.RemoveComponent(e.all("door"), "Script"))
	e.check(!strings.Contains(e.text(), "Script"), "the scene is\n%s", e.text())
	e.undo()
	e.undo()
	e.expectProblems(1)
	e.Must(e.Delete(e.all("door")))
	e.expectProblems(0)

	e = openYard(t, yardFile, cartScene, "other.gltf", cart)
	e.set("cart", "source", "other.gltf")
	e.expect("cart", "clip", "roll")
	e.expectSaved("other.gltf", `"intensity": 6`)
}

func TestWhatAPrefabLacksIsNoOverride(t *testing.T) {
	e := openYard(t, "lamp.scene.json", doorScene)
	e.expectProblems(1)
	e.place("crate", 2)
	e.SetMode(core.Playing)
	_, err := e.Levels.SwitchNow(yardFile)
	e.check(err != nil, "the game has loaded the scene")
	e.expectSaved("[2, 0, 0]")
	e.SetMode(core.Editing)
	_, err = e.Levels.Instantiate("lamp.scene.json", "/game/lamp")
	e.check(err != nil, "code has made an instance")
	e.outside("door.js", door)
	e.expect("lamp/door", "source", "door.js")
	e.check(!strings.Contains(e.text()+e.Read(yardFile), "door"), "the scene is\n%s", e.text())
}

func TestAScenesOwnMistakeIsNotWithheld(t *testing.T) {
	e := openYard(t, "door.js", door, yardFile, strings.Replace(doorScene, "3", `"fast"`, 1))
	e.check(!e.has("door") && e.frontText().file == yardFile, "the scene is\n%s", e.text())
}

func TestKeptWorkIsRestoredWithoutItsBrokenScript(t *testing.T) {
	e := openYard(t, "door.js", door)
	e.Must(e.Attach(e.at("crate"), "door.js"))
	e.Frames(130)
	e.Write("door.js", "(;")
	next := open(t, edittest.Game{Dir: e.Dir, User: e.killed().User})
	next.press(yardFile, "Restore")
	next.expectProblems(1)
	next.expectSaved(`"source": "door.js"`)
}
