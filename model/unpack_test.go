package model_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// branches has a triangle at each path, 1 m along X from its parent's. Parents come first.
func branches(paths ...string) *gltf.File {
	f := slider(false)
	node := f.Nodes[1]
	f.Nodes, f.Animations, node.Translation[0] = nil, nil, 1
	for _, p := range paths {
		cut := strings.LastIndex(p, "/")
		node.Name, node.Parent = p[cut+1:], slices.Index(paths, p[:max(cut, 0)])
		f.Nodes = append(f.Nodes, node)
	}
	return f
}

func house() *gltf.File { return branches("wall", "wall/door", "wall/door/knob") }

func (g *game) create(class, path string, props map[string]any) ecs.Entity {
	g.tb.Helper()
	e, err := g.Registry.Create(class, path, props)
	g.ok(err)
	return e
}

func (g *game) createModel(path, source string) ecs.Entity {
	g.tb.Helper()
	return g.create("Model", path, map[string]any{"source": source})
}

func (g *game) at(path string) ecs.Entity {
	g.tb.Helper()
	e, err := g.Registry.Find(path)
	g.ok(err)
	return e
}

func (g *game) position(path string) *geom.Vec3 {
	return &ecs.NewMap[scene.Transform](g.World).Get(g.at(path)).Position
}

func (g *game) hide(path string, hidden bool) {
	ecs.NewMap[model.Node](g.World).Get(g.at(path)).Hidden = hidden
}

// below lists the paths beneath e.
func (g *game) below(e ecs.Entity) (paths []string) {
	for child := range g.World.Children(e) {
		paths = append(paths, g.Registry.Name(child))
		for _, p := range g.below(child) {
			paths = append(paths, g.Registry.Name(child)+"/"+p)
		}
	}
	return paths
}

func (g *game) wantBelow(e ecs.Entity, want ...string) {
	g.tb.Helper()
	if got := g.below(e); !slices.Equal(got, want) {
		g.tb.Errorf("the objects are %q, want %q", got, want)
	}
}

// wantDrawn takes the X of each triangle's first corner, once things have settled.
func (g *game) wantDrawn(r *recorder, want ...float32) {
	g.tb.Helper()
	g.World.Set(g.camera, scene.At(0, 0, 100))
	g.frames(2)
	var got []float32
	for corners := range slices.Chunk(r.points, 3) {
		got = append(got, corners[0].X)
	}
	if slices.Sort(got); !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
		g.tb.Errorf("triangles are drawn at %v, want %v", got, want)
	}
}

func TestWhichModelsHaveObjects(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", house())
	g.write("a.n3d2", steps)
	g.wantBelow(g.createModel("/a", "a.glb"), "wall", "wall/door", "wall/door/knob")
	crowd, always := g.World.Spawn(model.New("a.glb")), g.World.Spawn(model.Model{Source: "a.glb", Unpack: model.UnpackAlways})
	never, mesh := g.create("Model", "/b", map[string]any{"source": "a.glb", "unpack": "never"}), g.createModel("/c", "a.n3d2")
	g.frames(1)
	g.wantBelow(always, "wall", "wall/door", "wall/door/knob")
	for _, e := range []ecs.Entity{crowd, never, mesh} {
		g.wantBelow(e)
	}
	_, err := g.model.Node(crowd, "door")
	g.ok(err)
	g.frames(1)
	g.wantBelow(crowd, "wall", "wall/door")
}

func TestObjectsMoveAndHideTheirMeshes(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", house())
	drawn, e := g.record(), g.createModel("/a", "a.glb")
	g.wantDrawn(drawn, 1, 2, 3)
	g.position("/a/wall/door").X = 11
	if at, err := g.model.NodePosition(e, "knob"); err != nil || at.X != 13 {
		t.Errorf("the knob is at %v, %v", at, err)
	}
	g.wantDrawn(drawn, 1, 12, 13)
	if g.World.Set(g.camera, scene.At(13, 0, 1)); g.RunFrames(2) != nil || len(drawn.points) == 0 {
		t.Error("the door vanishes away from the model's own bounds")
	}
	g.hide("/a/wall/door", true)
	g.wantDrawn(drawn, 1)
	g.hide("/a/wall/door", false)
	g.position("/a/wall/door").X = 1
	g.wantDrawn(drawn, 1, 2, 3)
	g.ok(g.Registry.SetParent(g.at("/a/wall/door/knob"), g.create("Node", "/hand", nil)))
	g.wantDrawn(drawn, 1, 1, 2)
	g.position("/hand").X = -7
	g.World.Destroy(g.at("/a/wall/door"))
	g.wantDrawn(drawn, -6, 1)
	if _, err := g.model.Node(e, "door"); err == nil {
		t.Error("a destroyed node came back")
	}
}

func TestPickingFollowsTheObjects(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", branches("door"))
	g.createModel("/a", "a.glb")
	g.position("/a/door").X = 20
	g.frames(1)
	hits := func(x float32) bool {
		_, ok := g.render.Pick(geom.Ray{Origin: geom.V3(x+0.2, 0.2, 5), Direction: geom.V3(0, 0, -1)})
		return ok
	}
	if hits(1) || !hits(20) {
		t.Error("the door is not picked where it is")
	}
	if g.hide("/a/door", true); hits(20) {
		t.Error("a hidden door is picked")
	}
}

func TestAMovingNodeIsSmoothAndAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", branches("door"))
	drawn, transforms := g.record(), ecs.NewMap[scene.Transform](g.World)
	g.createModel("/a", "a.glb")
	door := g.at("/a/door")
	g.World.Set(g.camera, scene.At(0, 0, 100))
	g.Systems.Add(systems.TickGame, "slide", func(systems.Tick) { transforms.Get(door).Position.X += 0.01 })
	g.frames(2)
	for range 20 {
		g.ok(g.Step(4 * time.Millisecond))
		if want := ecs.NewMap[scene.Drawn](g.World).Read(door).Translation(); drawn.box.Min.Distance(want) > 1e-5 {
			t.Fatalf("the mesh is at %v, and its object at %v", drawn.box.Min, want)
		}
	}
	drawn.countOnly = true
	if n := testing.AllocsPerRun(20, func() { _ = g.Step(time.Second / 60) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestJointsGetObjectsWhenAskedAndFollowTheClip(t *testing.T) {
	g, f := newGame(t), slider(true)
	f.Nodes[0].Name, f.Nodes[1].Name = "hand", "body"
	g.add("a.glb", f)
	a, b := g.createModel("/a", "a.glb"), g.createModel("/b", "a.glb")
	g.wantBelow(a, "body")
	g.create("Node", "/a/hand/sword", nil)
	g.ok(errors.Join(g.anim.Play(a, "Slide", anim.Loop), g.anim.Play(b, "Slide", anim.Loop)))
	g.frames(30)
	_, err := g.model.Node(b, "hand")
	g.ok(err)
	for _, path := range []string{"/a/hand/sword", "/b/hand"} {
		scenes, _ := app.Find[*scene.Plugin](g.App)
		if at := scenes.WorldOf(g.at(path)).Translation(); at.Distance(geom.V3(5, 0, 0)) > 1e-4 {
			t.Errorf("%s is at %v after half of the clip", path, at)
		}
	}
	g.anim.Animators.Get(a).Clip = ""
	if g.frames(1); *g.position("/a/hand") != (geom.Vec3{}) {
		t.Errorf("at rest the hand is at %v", *g.position("/a/hand"))
	}
}

func TestExportingAgainKeepsWhatTheGameDid(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", branches("wall", "wall/door", "wall/knob", "shelf", "rug", "vase"))
	drawn, e := g.record(), g.createModel("/a", "a.glb")
	key, book := g.create("Node", "/a/wall/knob/key", nil), g.create("Node", "/a/shelf/book", nil)
	door, knob := g.at("/a/wall/door"), g.at("/a/wall/knob")
	g.position("/a/wall/door").X = 5
	g.World.Destroy(g.at("/a/vase"))
	g.frames(1)
	f := branches("lamp", "vase", "wall", "wall/door", "wall/door/knob")
	f.Nodes[2].Translation[0], f.Nodes[3].Translation[0] = 10, 2
	g.add("a.glb", f)
	g.reload()
	g.wantBelow(e, "wall", "wall/door", "wall/door/knob", "wall/door/knob/key", "shelf", "shelf/book", "lamp")
	if g.at("/a/wall/door") != door || g.World.Parent(key) != knob || !g.World.Alive(book) {
		t.Error("handles changed")
	}
	g.wantDrawn(drawn, 1, 10, 15, 16)
	g.add("b.glb", branches("shelf"))
	ecs.NewMap[model.Model](g.World).Get(e).Source = "b.glb"
	g.position("/a/shelf").X = 3
	g.World.Destroy(key)
	g.wantDrawn(drawn, 3)
	g.wantBelow(e, "shelf", "shelf/book")
}

func TestObjectsSurviveSnapshotsAndClones(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", house())
	drawn, e := g.record(), g.createModel("/a", "a.glb")
	g.position("/a/wall/door").X = 5
	g.hide("/a/wall/door/knob", true)
	g.frames(1)
	var saved snapshot.Snapshot
	g.ok(g.Snapshots.Take(&saved))
	data, err := g.Snapshots.Marshal(&saved)
	g.frames(3)
	want, failed := g.Snapshots.Hash()
	g.ok(errors.Join(err, failed))
	g.World.Destroy(g.at("/a/wall"))
	g.wantDrawn(drawn)
	loaded, err := g.Snapshots.Unmarshal(data)
	g.ok(err)
	g.ok(g.Snapshots.Restore(loaded))
	g.frames(3)
	if got, _ := g.Snapshots.Hash(); got != want {
		t.Error("the hash differs after a restore")
	}
	g.wantDrawn(drawn, 1, 6)
	clone, err := g.Registry.Clone(e, "/b")
	g.ok(err)
	g.position("/b/wall").X = 2
	g.wantDrawn(drawn, 1, 2, 6, 7)
	g.wantBelow(clone, "wall", "wall/door", "wall/door/knob")
}

// Whatever a game does to nodes, a run that is restored on the way, and drawn, ends as one that is neither.
func TestRestoresAndFramesLeaveTheHashAlone(t *testing.T) {
	bare := slider(true)
	bare.Nodes[0].Name = "door"
	files := []*gltf.File{house(), branches("door", "door/wall"), bare}
	rapid.Check(t, func(rt *rapid.T) {
		steps := rapid.SliceOfN(rapid.IntRange(0, 99), 1, 12).Draw(rt, "steps")
		run := func(disturbed bool) uint64 {
			g := newGame(t)
			for i, f := range files {
				g.add(fmt.Sprint(i, ".glb"), f)
			}
			models := []ecs.Entity{g.createModel("/a", "2.glb"), g.World.Spawn(model.New("0.glb"))}
			if disturbed {
				g.record()
			}
			for i, step := range steps {
				e := models[step/7%len(models)]
				if step%7 == 0 {
					ecs.NewMap[model.Model](g.World).Get(e).Source = asset.ID(fmt.Sprint(step%3, ".glb"))
				} else if door, err := g.model.Node(e, "door"); err == nil {
					switch step % 7 {
					case 1:
						g.World.Destroy(door)
					case 2:
						_ = g.Registry.SetParent(door, models[0]) // the name may be taken
					case 3:
						clone, err := g.Registry.Clone(e, fmt.Sprint("/clone", i))
						g.ok(err)
						models = append(models, clone)
					case 4:
						_ = g.anim.Play(e, "Slide", anim.Loop) // only one file has it
					case 5:
						g.World.Set(door, scene.At(float32(step), 0, 0))
					}
				}
				if g.frames(1); disturbed {
					var saved snapshot.Snapshot
					g.ok(errors.Join(g.Snapshots.Take(&saved), g.Snapshots.Restore(&saved)))
				}
			}
			g.frames(1)
			hash, err := g.Snapshots.Hash()
			g.ok(err)
			return hash
		}
		if run(false) != run(true) {
			rt.Fatal("the hashes differ")
		}
	})
}

func BenchmarkCreateWithTenNodes(b *testing.B) {
	g := newGame(b)
	g.ok(g.Use(&level.Plugin{}))
	g.add("a.glb", branches(strings.Split("abcdefghij", "")...))
	for b.Loop() {
		g.World.Destroy(g.createModel("/a", "a.glb"))
	}
}

func TestScenesHoldOnlyHowObjectsDiffer(t *testing.T) {
	for name, arrange := range map[string]func(g *game){
		"created": func(g *game) { g.createModel("/s/a", "a.glb") },
		"placed": func(g *game) {
			_, err := g.Registry.Place("/s/a", model.New("a.glb"))
			g.ok(err)
		},
		"given another source": func(g *game) {
			ecs.NewMap[model.Model](g.World).Get(g.createModel("/s/a", "b.glb")).Source = "a.glb"
		},
		"over a parent": func(g *game) {
			g.create("Node", "/s/a/wall/door/key", nil)
			g.createModel("/s/a", "a.glb")
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, levels, f := newGame(t), &level.Plugin{}, branches("wall", "wall/door", "wall/door/knob", "vase", "bone")
			g.ok(g.Use(levels))
			f.Skins = []gltf.Skin{{Joints: []int{4}, InverseBind: slider(true).Skins[0].InverseBind}}
			g.add("a.glb", f)
			g.add("b.glb", branches("other", "wall"))
			drawn := g.record()
			arrange(g)
			g.frames(1)
			g.create("Node", "/s/a/wall/door/key", nil)
			g.create("Node", "/s/a/bone/ring", nil)
			g.position("/s/a/wall/door").X, g.position("/s/a/bone").X = 5, 9
			g.World.Destroy(g.at("/s/a/vase"))
			text, err := levels.Encode(g.at("/s"))
			if g.ok(err); strings.Contains(string(text), "door/knob") || strings.Contains(string(text), "other") {
				t.Errorf("the scene holds what has not changed:\n%s", text)
			}
			want := g.below(g.at("/s"))
			g.World.Destroy(g.at("/s"))
			g.write("s.scene.json", string(text))
			root, err := levels.Instantiate("s.scene.json", "/s")
			g.ok(err)
			g.wantDrawn(drawn, 1, 6, 7, 9)
			g.wantBelow(root, want...)
			if again, err := levels.Encode(root); err != nil || string(again) != string(text) || g.log.Len() > 0 {
				t.Errorf("%v %s\n%s\nwas\n%s", err, &g.log, again, text)
			}
		})
	}
}

func TestLightsAndCameras(t *testing.T) {
	for generator, lumens := range map[string]float32{"": 1, "Khronos glTF Blender I/O v4.2": 683} {
		g, f := newGame(t), branches("", "eye")
		f.Generator, f.Nodes[0].Parent, f.Nodes[1].Parent = generator, gltf.None, gltf.None
		f.Nodes[0].Light = &gltf.Light{Kind: gltf.Spot, Color: [3]float32{1, 0.214, 0}, Intensity: 4 * math.Pi * lumens, Inner: 0.25, Outer: 0.5}
		f.Nodes[1].Camera = &gltf.Camera{Height: 3, Near: 1, Far: 9}
		g.add("a.glb", f)
		g.createModel("/a", "a.glb")
		l, c := ecs.NewMap[render.Light](g.World).Read(g.at("/a/_")), ecs.NewMap[render.Camera](g.World).Read(g.at("/a/eye"))
		if l.Kind != render.Spot || math.Abs(float64(l.Intensity-4)) > 1e-4 || math.Abs(float64(l.Color.G-0.5)) > 1e-3 || l.Angle != 0.5 || l.InnerAngle != 0.25 {
			t.Errorf("%q: got %+v", generator, *l)
		}
		if !c.Disabled || c.Height != 3 || c.Near != 1 || c.Far != 9 {
			t.Errorf("got %+v", *c)
		}
	}
}

type Health struct {
	HP, Most float32
	Undead   bool
}

func TestExtrasAddComponents(t *testing.T) {
	g, f := newGame(t), branches("a", "b", "c")
	registry.Component[Health](g.Registry)
	f.Nodes[0].Extras = `{"Health": "{\"hp\": 5, \"most\": 9}", "Health.undead": 1, "Author": "me", "team": 2}`
	f.Nodes[1].Extras = `{"Health": {}}`
	g.add("a.glb", f)
	g.frames(1)
	g.createModel("/m", "a.glb")
	g.create("Model", "/n", map[string]any{"source": "a.glb", "ignoreExtras": true})
	healths := ecs.NewMap[Health](g.World)
	if h := healths.Get(g.at("/m/a")); *h != (Health{5, 9, true}) || !healths.Has(g.at("/m/b")) || healths.Has(g.at("/n/a")) || g.log.Len() > 0 {
		t.Errorf("got %+v, and the log %q", *h, &g.log)
	}
	if got := g.model.Extras(g.at("/m/a"))["team"]; got != 2.0 {
		t.Errorf("the team is %v", got)
	}
	healths.Get(g.at("/m/a")).HP = 1
	f.Nodes[0].Extras, f.Nodes[1].Extras = `{"Health": {"hp": 5, "most": 20}, "Helth": 1}`, `{"Model": "a.glb"}`
	f.Nodes[2].Extras = `{"Health.hp": "much"}`
	g.add("a.glb", f)
	g.Assets.Refresh()
	g.Assets.Update()
	_ = g.RunFrames(5)
	if h := healths.Get(g.at("/m/a")); h.HP != 1 || h.Most != 20 || healths.Has(g.at("/m/b")) {
		t.Errorf("after a reload: %+v", *h)
	}
	g.wantBelow(g.at("/m"), "a", "b", "c")
	for _, want := range []string{`a.glb: the extras of node "a": there is no component "Helth"`, `node "c": /m/c.Health.hp: `, "contains itself"} {
		if !strings.Contains(g.log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &g.log)
		}
	}
}
