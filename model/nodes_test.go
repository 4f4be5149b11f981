package model_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/scene"
)

// tree has a node for each name. Node i lies 2^i metres along X from its parent,
// so a position tells which node it is.
func tree(names []string, parents []int) *gltf.File {
	f := &gltf.File{}
	for i, name := range names {
		n := slider(false).Nodes[0]
		n.Name, n.Parent, n.Translation[0] = name, parents[i], float32(int(1)<<i)
		f.Nodes = append(f.Nodes, n)
	}
	return f
}

func TestNamesFromBlenderBecomePaths(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", tree([]string{"Rig", "arm L/R", "arm L/R", "hand.l", "tip", "tip", "", "Rig"}, []int{-1, 0, 0, 1, 3, 2, 0, 6}))
	e, err := g.Registry.Create("Model", "/a", map[string]any{"source": "a.glb"})
	g.ok(err)
	nodes, err := g.Registry.Member(e, "nodes")
	g.ok(err)
	got, err := nodes.Get(e)
	want := []any{"Rig", "Rig/arm L_R", "Rig/arm L_R/hand.l", "Rig/arm L_R/hand.l/tip", "Rig/arm L_R_2", "Rig/arm L_R_2/tip", "Rig/_", "Rig/_/Rig"}
	if g.ok(err); !slices.Equal(got.([]any), want) || !nodes.ReadOnly {
		t.Errorf("got %q", got)
	}
	position, err := g.Registry.Member(e, "nodePosition")
	g.ok(err)
	for node, x := range map[string]float32{"Rig": 1, "hand.l": 11, "Rig/arm L_R_2/tip": 37} {
		if got, err := position.Call(e, node); err != nil || got != geom.V3(x, 0, 0) {
			t.Errorf("%s is at %v, want %v: %v", node, got, x, err)
		}
	}
	for node, want := range map[string]string{
		"tip":        `a.glb has 2 nodes named "tip": give a path, one of "Rig/arm L_R/hand.l/tip", "Rig/arm L_R_2/tip"`,
		"hand_l":     `did you mean "hand.l"?`,
		"Rig/hand.l": `did you mean "Rig/arm L_R/hand.l"?`,
		"":           `a.glb has no node "": its nodes are named "Rig", "arm L_R", `,
	} {
		if _, err := position.Call(e, node); err == nil || !strings.HasPrefix(err.Error(), "/a") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := g.model.NodePosition(g.camera, "Rig"); err == nil || !strings.Contains(err.Error(), "no model") {
		t.Error(err)
	}
}

func TestEveryNodeHasAPathOfItsOwn(t *testing.T) {
	g := newGame(t)
	e := g.World.Spawn(model.New("a.glb"))
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "a_2", "a/a", "a_a", "..", "_", "手"}), 1, 12).Draw(t, "names")
		parents, want := make([]int, len(names)), make([]float32, len(names))
		for i := range names {
			if parents[i], want[i] = rapid.IntRange(-1, i-1).Draw(t, "parent"), float32(int(1)<<i); parents[i] >= 0 {
				want[i] += want[parents[i]]
			}
		}
		g.add("a.glb", tree(names, parents))
		g.reload()
		paths, err := g.model.Nodes(e)
		g.ok(err)
		var got []float32
		for _, path := range paths {
			at, err := g.model.NodePosition(e, path)
			g.ok(err)
			got = append(got, at.X)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("%q are at %v, want %v", paths, got, want)
		}
	})
}

func TestANodeFollowsTheClockWithoutBeingDrawn(t *testing.T) {
	g, f := newGame(t), slider(false)
	f.Nodes[1].Name, f.Nodes[1].Translation[1] = "tip", 1
	g.add("a.glb", f)
	e := g.World.Spawn(model.Model{Source: "a.glb", Hidden: true}, scene.At(0, 0, 3), anim.Playing("Slide"))
	g.ok(g.World.SetParent(e, g.World.Spawn(scene.At(100, 0, 0).Scaled(2))))
	expect := func(seconds float32) {
		t.Helper()
		if got, err := g.model.NodePosition(e, "tip"); err != nil || got.Sub(geom.V3(100+20*seconds, 2, 6)).Len() > 1e-4 {
			t.Errorf("after %v s it is at %v: %v", seconds, got, err)
		}
	}
	expect(0)
	g.frames(30)
	expect(0.5)
	g.anim.Animators.Get(e).Time = 7.25
	expect(0.25)
	g.anim.Animators.Get(e).Mode = anim.Once
	expect(1)
	g.ok(g.anim.Stop(e))
	expect(0)
	g.ok(g.anim.Play(e, "Slide", anim.Loop))
	if n := testing.AllocsPerRun(10, func() { g.frames(1); _, _ = g.model.NodePosition(e, "tip") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTheKnightsShieldIsDrawnWhereItsNodeIs(t *testing.T) {
	g := newGame(t)
	g.ok(g.Assets.AssignDir("meshes", testenv.Shared(t, "gltf/game/kaykit-adventurers")))
	drawn, e := g.record(), g.World.Spawn(model.New("meshes:Knight.glb"), scene.At(1, 0, -5), anim.Playing("Running_A"))
	g.frames(20)
	const slot = "Rig/root/hips/spine/chest/upperarm.l/lowerarm.l/wrist.l/hand.l/handslot.l"
	at := func(node string) geom.Vec3 {
		position, err := g.model.NodePosition(e, node)
		g.ok(err)
		return position
	}
	nearest := float32(math.MaxFloat32)
	for _, call := range drawn.calls {
		nearest = min(nearest, call.Instance(0).Matrix.Point(geom.Vec3{}).Sub(at(slot+"/Round_Shield")).Len())
	}
	if g.ok(g.Err()); nearest > 1e-4 || at(slot) != at("handslot.l") {
		t.Errorf("the shield is drawn %v m away; the slot is at %v and %v", nearest, at(slot), at("handslot.l"))
	}
}
