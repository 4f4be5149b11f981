package model_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// arm is three joints 1 m apart along X. The last has a triangle with a corner on it,
// and a morph target that lifts that by 1 m. Swing turns the shoulder and bends the
// elbow, so fast that a line between two ticks misses the hand.
func arm() *gltf.File {
	f := slider(true)
	joint := f.Nodes[0]
	f.Nodes = []gltf.Node{joint, joint, joint, f.Nodes[1]}
	for i, name := range []string{"shoulder", "elbow", "handslot.l"} {
		f.Nodes[i].Name, f.Nodes[i].Parent, f.Nodes[i].Translation[0] = name, i-1, float32(min(i, 1))
	}
	f.Skins[0].Joints[0], f.Nodes[3].Name, f.Nodes[3].Weights = 2, "skin", []float32{0}
	f.Meshes[0].TargetNames, f.Meshes[0].Primitives[0].Targets = []string{"Lift"}, []gltf.Target{{Positions: slices.Repeat([]float32{0, 1, 0}, 3)}}
	swing := gltf.Channel{Path: gltf.Rotation, Times: []float32{0, 0.06, 0.11}, Values: []float32{0, 0, 0, 1, 0, 0, 0.8, 0.6, 0, 0.6, 0, 0.8}}
	bend := swing
	bend.Node, f.Animations[0].Channels[0].Node = 1, 0
	f.Animations = append(f.Animations, gltf.Animation{Name: "Swing", Channels: []gltf.Channel{swing, bend}})
	return f
}

func (g *game) place(e ecs.Entity) geom.Vec3 {
	return ecs.NewMap[scene.World](g.World).Read(e).Translation()
}

func (g *game) shownAt(e ecs.Entity) geom.Vec3 {
	return ecs.NewMap[scene.Drawn](g.World).Read(e).Translation()
}

func TestASwordStaysInTheHand(t *testing.T) {
	ways := map[string]func(g *game) (hero, sword ecs.Entity){
		"by a short path": func(g *game) (_, _ ecs.Entity) {
			return g.createModel("/hero", "arm.glb"), g.create("Node", "/hero/handslot.l/sword", nil)
		},
		"by the whole path": func(g *game) (_, _ ecs.Entity) {
			return g.createModel("/hero", "arm.glb"), g.create("Node", "/hero/shoulder/elbow/handslot.l/sword", nil)
		},
		"before the model": func(g *game) (_, _ ecs.Entity) {
			sword := g.create("Node", "/hero/handslot.l/sword", nil)
			return g.createModel("/hero", "arm.glb"), sword
		},
		"before the file": func(g *game) (hero, sword ecs.Entity) {
			hero, sword = g.create("Model", "/hero", nil), g.create("Node", "/hero/handslot.l/sword", nil)
			g.World.Set(hero, model.New("arm.glb"))
			return hero, sword
		},
		"without names": func(g *game) (hero, sword ecs.Entity) {
			hero, sword = g.World.Spawn(model.New("arm.glb")), g.World.Spawn(scene.At(0, 0, 0))
			g.ok(g.model.Attach(hero, sword, "handslot.l"))
			return hero, sword
		},
	}
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			g.add("arm.glb", arm())
			g.World.Set(g.camera, scene.At(0, 0, 80)) // far enough to be posed less often
			drawn := g.record()
			hero, sword := way(g)
			changes := map[int]func() error{
				2:  func() error { return g.anim.Play(hero, "Swing") },
				30: func() error { return g.anim.Play(hero, "Slide", anim.Fade(0.1)) },
				40: func() error {
					return g.anim.Reach(hero, "handslot.l", anim.Target{Point: geom.V3(1, 1, 0)}, anim.ReachOptions{Fade: 0.05})
				},
				60: func() error { return g.anim.Release(hero, "handslot.l", 0) },
				70: func() error { return g.anim.Stop(hero) },
			}
			g.frames(1)
			for frame := range 80 {
				if change := changes[frame]; change != nil {
					g.ok(change())
					g.frames(1)
				}
				g.ok(g.Step(7 * time.Millisecond))
				hand, err := g.model.NodePosition(hero, "handslot.l")
				g.ok(err)
				if g.place(sword).Distance(hand) > 1e-4 || g.shownAt(sword).Distance(drawn.points[0]) > 1e-4 {
					t.Fatalf("frame %d: it is at %v, drawn at %v, and the hand at %v, drawn at %v", frame, g.place(sword), g.shownAt(sword), hand, drawn.points[0])
				}
			}
			g.ok(g.anim.Play(hero, "Swing"))
			drawn.countOnly = true
			if g.frames(3); testing.AllocsPerRun(5, func() { g.frames(1) }) != 0 {
				t.Error("a frame allocates")
			}
			g.ok(g.Err())
		})
	}
}

func TestARidersSwordFollowsBothAndSurvivesARestore(t *testing.T) {
	g := newGame(t)
	g.add("arm.glb", arm())
	g.World.Set(g.camera, scene.At(0, 0, 20))
	drawn := g.record()
	rider, horse, sword := g.World.Spawn(model.New("arm.glb"), anim.Playing("Swing")), g.World.Spawn(model.New("arm.glb"), anim.Playing("Swing")), g.World.Spawn(scene.At(0, 0, 0))
	g.ok(g.model.Attach(rider, sword, "handslot.l"))
	g.ok(g.model.Attach(horse, rider, "handslot.l"))
	g.frames(2)
	var saved snapshot.Snapshot
	g.ok(g.Snapshots.Take(&saved))
	g.frames(2)
	want := g.place(sword)
	g.ok(g.Snapshots.Restore(&saved))
	if g.frames(2); g.place(sword) != want {
		t.Errorf("it is at %v, and was at %v", g.place(sword), want)
	}
	g.ok(g.Step(9 * time.Millisecond))
	if at := g.shownAt(sword); !slices.ContainsFunc(drawn.points, func(p geom.Vec3) bool { return p.Distance(at) < 1e-4 }) {
		t.Errorf("it is drawn at %v, and the hands at %v", at, drawn.points)
	}
}

func TestAnUnknownSocketListsTheNodes(t *testing.T) {
	g := newGame(t)
	g.add("arm.glb", arm())
	const want = `did you mean "handslot.l"? Its nodes are named "shoulder", "elbow", "handslot.l", "skin"`
	hero := g.createModel("/hero", "arm.glb")
	if err := g.model.Attach(hero, g.World.Spawn(scene.At(0, 0, 0)), "hand.l"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
	if g.create("Node", "/hero/effects/glow", nil); g.log.Len() > 0 {
		t.Errorf("a folder of the game's gives %s", &g.log)
	}
	if g.create("Node", "/hero/handslot_l/sword", nil); !strings.Contains(g.log.String(), want) {
		t.Errorf("a misspelt path gives %q", &g.log)
	}
	g.World.Set(g.at("/hero/effects"), model.Socket{Node: "wing"})
	_ = g.RunFrames(3)
	if strings.Count(g.log.String(), `no node "wing"`) != 1 {
		t.Errorf("a socket without a node gives %q", &g.log)
	}
}

func TestTheKnightHoldsASword(t *testing.T) {
	g := newGame(t)
	g.ok(g.Assets.AssignDir("samples", testenv.Shared(t, "gltf")))
	knight := g.createModel("/knight", "samples:game/kaykit-adventurers/Knight.glb")
	sword := g.create("Node", "/knight/handslot.l/sword", nil)
	start := g.place(sword)
	g.ok(g.anim.Play(knight, "Cheer"))
	g.frames(30)
	slot, err := g.model.Node(knight, "handslot.l")
	g.ok(err)
	if g.frames(1); g.place(sword).Distance(g.place(slot)) > 1e-5 || g.place(sword).Distance(start) < 0.1 {
		t.Errorf("it went from %v to %v, and the slot is at %v", start, g.place(sword), g.place(slot))
	}
}

func TestASocketTakesTheJointOfASharedNameButNotItsUnits(t *testing.T) {
	g := newGame(t)
	f := arm()
	f.Nodes[0].Scale = [3]float32{100, 100, 100}
	f.Nodes[3].Name, f.Nodes[3].Parent = "handslot.l", 0
	g.add("arm.glb", f)
	hero, sword := g.createModel("/hero", "arm.glb"), g.create("Node", "/hero/handslot.l/sword", nil)
	g.ok(g.anim.Aim(hero, "handslot.l", anim.Target{Point: geom.V3(0, 5, 5)}, anim.AimOptions{}))
	g.frames(2)
	world, drawn := ecs.NewMap[scene.World](g.World).Read(sword), ecs.NewMap[scene.Drawn](g.World).Read(sword)
	for _, size := range []float32{world.Vector(geom.V3(1, 0, 0)).Len(), drawn.Vector(geom.V3(1, 0, 0)).Len()} {
		if size < 0.999 || size > 1.001 || g.place(sword).Distance(geom.V3(200, 0, 0)) > 1e-3 {
			t.Errorf("it is at %v with the size %v", g.place(sword), size)
		}
	}
}
