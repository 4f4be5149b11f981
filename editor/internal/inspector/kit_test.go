package inspector

import (
	"reflect"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
)

type mood uint8

func (mood) Names() []string { return []string{"calm", "angry", "asleep"} }

type stop struct {
	At   geom.Vec3
	Wait float32 `min:"0.5"`
	Mood mood
}

type heading geom.Vec2

// Guard has a field of each type that the registry takes.
type Guard struct {
	Speed    float32 `doc:"Metres a second." min:"0"`
	Courage  float64 `min:"0" max:"1"`
	Cone     float32 `doc:"In radians."`
	Reach    float32 `carina:",infinite"`
	Lives    int8
	Gold     uint64
	Teams    uint32 `carina:",bits"`
	Awake    bool
	Mood     mood
	Motto    string
	Portrait asset.ID `file:"picture"`
	Post     registry.Ref
	Boss     ecs.Entity
	Heading  heading
	Home     geom.Vec3
	Gaze     geom.Quat
	Cloak    geom.Color
	Rest     stop
	Route    []stop
	Dice     [2]int
	Maze     [][]float32
	Friends  []ecs.Entity
	Memory   registry.Values
	Kills    int `carina:",readonly"`
}

func setup(a *app.App) {
	guards := ecs.NewMap[Guard](a.World)
	registry.Component[Guard](a.Registry).Doc("Stands watch.").
		Default(Guard{Speed: 2, Gaze: geom.QuatIdentity(), Cloak: geom.RGB(1, 1, 1), Rest: stop{Wait: 1}}).
		Method("slay()", "Adds a kill.", func(e ecs.Entity) { guards.Get(e).Kills++ }).
		Method("pay(gold)", "Adds gold.", func(e ecs.Entity, gold uint64) { guards.Get(e).Gold += gold })
}

var barracks = map[string]string{
	"a.scene.json": `{"version": 1, "children": [
		{"name": "ann", "Guard": {}, "position": [1, 2, 3]},
		{"name": "bob", "class": "Light", "Guard": {"speed": 5}, "position": [1, 5, 6]},
		{"name": "mine", "Script": {"source": "mine.js"}},
		{"name": "post", "prefab": "post.scene.json", "overrides": {"cat": {"Guard": {"speed": 9}, "Script": {"props": {"fuse": 1}}}}}]}`,
	"post.scene.json": `{"version": 1, "children": [{"name": "cat", "prefab": "cat.scene.json", "Guard": {"speed": 7, "boss": {"$ref": ".."}}}]}`,
	"cat.scene.json":  `{"version": 1, "Guard": {"speed": 3, "cloak": "#ff0000"}, "Script": {"source": "mine.js", "props": {"fuse": 8, "flash": [0, 1, 0]}}}`,
	"main.js": `import { component } from "carina";
		component("Drift", { speed: 1, on: false, label: "", way: [0, 1, 0], flat: [1, 2], keys: [1], to: null });`,
	"mine.js": `import { Behaviour, color } from "carina";
		export default class extends Behaviour {
			props = { fuse: 2, armed: true, owner: null, flash: color(1, 0, 0), delays: [1], blast: { radius: 3 } };
		}`,
	"face.png": "",
}

type kit struct {
	*edittest.Editor
	t *testing.T
}

func newKit(t *testing.T, selected ...string) kit {
	t.Helper()
	k := kit{edittest.Open(t, edittest.Game{Files: barracks, Start: "a.scene.json", Entry: "main.js", Setup: setup}, Open), t}
	k.choose(selected...)
	return k
}

func (k kit) at(path string) ecs.Entity {
	k.t.Helper()
	e, err := k.Registry.FindFrom(k.Root(), path)
	k.Must(err)
	return e
}

func (k kit) choose(paths ...string) {
	k.t.Helper()
	var entities []ecs.Entity
	for _, path := range paths {
		entities = append(entities, k.at(path))
	}
	k.Select(entities...)
	k.Frames(1)
}

// find returns a widget of a line, such as "Guard.rest.wait" and "head/cell/value", or the zero Widget.
func (k kit) find(line, part string) gui.Widget {
	k.t.Helper()
	w, _ := gui.Find[gui.Widget](k.Widget("sheet"), strings.ReplaceAll(line, ".", "/body/")+"/"+part)
	return w
}

func (k kit) part(line, part string) gui.Widget {
	k.t.Helper()
	w := k.find(line, part)
	if !w.Alive() {
		k.t.Fatalf("%s has no %s", line, part)
	}
	return w
}

func (k kit) box(line string) gui.Widget { return k.part(line, "head/cell/value") }

func (k kit) lane(line, name string) gui.Widget { return k.part(line, "body/lanes/"+name) }

func (k kit) value(path, member string) any {
	k.t.Helper()
	m, err := k.Registry.Member(k.at(path), member)
	k.Must(err)
	value, err := m.Get(k.at(path))
	k.Must(err)
	return value
}

func (k kit) has(path, member string, want any) {
	k.t.Helper()
	if got := k.value(path, member); !reflect.DeepEqual(got, want) {
		k.t.Errorf("%s.%s is %v, want %v", path, member, got, want)
	}
}

func (k kit) reads(w gui.Widget, want string) {
	k.t.Helper()
	if got := w.Text(); got != want {
		k.t.Errorf("%s reads %q, want %q", w.Path(), got, want)
	}
}

// oneStep checks that an action changes the world, and that one undo takes that back. It then redoes it.
func (k kit) oneStep(act func()) {
	k.t.Helper()
	before := k.Hash()
	act()
	after := k.Hash()
	if k.Must(k.Run("Edit/Undo")); after == before || k.Hash() != before {
		k.t.Errorf("the hash went from %x to %x, and to %x after an undo", before, after, k.Hash())
	}
	k.Must(k.Run("Edit/Redo"))
	k.Frames(1)
}

// dragBy drags from the middle of a widget.
func (k kit) dragBy(w gui.Widget, x, y float32) {
	k.t.Helper()
	from := k.Middle(w)
	k.Drag(from, from.Add(geom.V2(x, y)))
}
