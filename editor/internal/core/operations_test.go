package core_test

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

func (e *editor) all(paths ...string) (all []ecs.Entity) {
	for _, path := range paths {
		all = append(all, e.at(path))
	}
	return all
}

func TestMoveKeepsThePlaceAndFollowsTheOrder(t *testing.T) {
	e := openYard(t)
	crate := e.at("crate")
	e.Must(e.Move(e.all("lamp", "lamp/bulb", "crate"), e.at("shed"), e.at("shed/crate")))
	e.check(e.names("shed") == "lamp crate2 crate " && e.at("shed/crate2") == crate, "the shed has %q", e.names("shed"))
	world := e.Scene.WorldOf(crate)
	e.check(world.Point(geom.V3(0, 1, 1)).Sub(geom.V3(1, 1, 1)).Len() < 1e-5, "the crate is at %v", world)
	e.Must(e.Move(e.all("shed/lamp"), e.at("shed"), ecs.Entity{}))
	e.check(e.names("shed") == "crate2 crate  lamp", "the shed has %q", e.names("shed"))
}

func TestWhatWouldBeLostIsRefused(t *testing.T) {
	e := openYard(t, "main.js", imports+`create("Shape", "/game/player");`)
	before, second := e.Hash(), func(_ any, err error) error { return err }
	for words, err := range map[string]error{
		"cycle":               e.Move(e.all("shed"), e.at("shed/crate"), ecs.Entity{}),
		"only one of them":    e.Move(e.all("crate"), e.at("/game/player"), ecs.Entity{}),
		"no file would hold":  second(e.Create("Node", e.at("/game/player"))),
		"root stays":          e.Delete(e.all("crate", "/game")),
		"stays at":            e.Rename(e.Root(), "other"),
		"its own file":        e.RemoveComponent(e.all("."), "Scene"),
		"could not undo":      e.Delete(e.all("/gui/editor")),
		"contain itself":      second(e.Place(yardFile, ecs.Entity{}, geom.Vec3{})),
		"is there already":    e.Rename(e.at("crate"), "shed"),
		"no class and no imp": second(e.Place("notes.txt", ecs.Entity{}, geom.Vec3{})),
		"Save As":             e.SavePrefab(e.at("shed"), yardFile),
	} {
		e.check(err != nil && strings.Contains(err.Error(), words), "want %q, got %v", words, err)
	}
	e.check(e.Hash() == before && !e.dirty(), "something has changed")
}

func TestCopiesGetNamesAndPlaces(t *testing.T) {
	e := openYard(t)
	_, err := e.Duplicate(e.all("crate", "shed", "shed/crate"))
	e.Must(err)
	_, err = e.Duplicate(e.all("crate2"))
	e.Must(err)
	e.check(e.names(".") == "crate crate2 crate3 shed shed2 lamp" && e.names("shed2") == "crate ", "the scene has %q", e.names("."))
	_, err = e.Duplicate(e.all("crate"))
	e.check(err == nil && e.names(".") == "crate crate2 crate3 crate4 shed shed2 lamp", "the scene has %q (%v)", e.names("."), err)
	unnamed := e.World.PreviousChild(e.at("shed"), ecs.Entity{})
	made, err := e.Create("Shape", unnamed)
	e.check(err == nil && e.World.Parent(made) == unnamed && e.Selected(made), "under an object without a name: %v", err)

	e.place("lamp/bulb", 3)
	e.Must(e.Copy(e.all("lamp", "crate")))
	e.NewScene()
	e.press("unsaved", "Don't Save")
	pasted, err := e.Paste(ecs.Entity{})
	e.Must(err)
	e.expectAt("lamp/bulb", 3)
	e.check(e.names(".") == "lamp crate" && e.Levels.Source(pasted[0]) == "lamp.scene.json" && slices.Equal(e.Selection(), pasted), "the scene is\n%s", e.text())
}

type Poem struct {
	Source asset.ID `file:".poem"`
}

func TestAFileIsPlacedByTheClassThatTakesIt(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	e := open(t, edittest.Game{Start: yardFile, Files: map[string]string{
		yardFile: yard, "lamp.scene.json": lamp, "meshes/Tri.OBJ": triangle, "wall.png": picture.String(), "ode.poem": "",
	}, Setup: func(a *app.App) { registry.Component[Poem](a.Registry).Class("Node") }})
	for file, want := range map[asset.ID]string{"meshes:Tri.OBJ": "Tri Model", "wall.png": "wall Shape", "ode.poem": "ode Poem", "lamp.scene.json": "lamp Node"} {
		made, err := e.Place(file, e.at("shed"), geom.V3(1, 2, 3))
		e.Must(err)
		got := e.Registry.Name(made) + " " + e.Registry.ClassOf(made).Name
		e.check(e.CanPlace(file) && got == want && e.Scene.WorldOf(made).Translation().Sub(geom.V3(1, 2, 3)).Len() < 1e-5, "%s gives %s at %v", file, got, e.Scene.WorldOf(made))
	}
	for file, want := range map[asset.ID]bool{"a.ogg": true, "fire.toml": true, "game.toml": false, "main.js": false} {
		e.check(e.CanPlace(file) == want, "CanPlace(%s) is %v", file, !want)
	}
	source, err := e.Registry.Member(e.at("lamp"), "source")
	e.Must(err)
	e.check(slices.Equal(e.Extensions(source), []string{".scene.json"}), "an instance takes %v", e.Extensions(source))
}

func TestSavePrefabLeavesAnInstance(t *testing.T) {
	e := openYard(t)
	e.Must(e.SavePrefab(e.at("shed"), "prefabs/shed.scene.json"))
	e.check(strings.Contains(e.text(), `"prefab": "prefabs/shed.scene.json"`) && strings.Contains(e.Read("prefabs/shed.scene.json"), "Light"), "the scene is\n%s", e.text())
	e.undo()
	e.check(!e.dirty() && !strings.Contains(e.text(), "shed.scene.json"), "the scene is\n%s", e.text())
}
