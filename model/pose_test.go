package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestCullingFollowsMorphsAndGoals(t *testing.T) {
	g := newGame(t)
	g.add("arm.glb", arm())
	drawn, e := g.record(), g.World.Spawn(model.New("arm.glb"))
	see := func(what string, at geom.Vec3) {
		t.Helper()
		g.World.Set(g.camera, scene.At(at.X, at.Y, 1))
		if g.frames(2); len(drawn.points) == 0 || drawn.points[0].Distance(at) > 1e-4 {
			t.Errorf("%s: got %v, want a corner at %v", what, drawn.points, at)
		}
	}
	g.ok(g.anim.SetMorph(e, "Lift", 10, 0))
	see("a morph that no clip drives", geom.V3(2, 10, 0))
	g.ok(g.anim.ClearMorph(e, "Lift"))
	g.ok(g.anim.Reach(e, "handslot.l", anim.Target{Point: geom.V3(-9, 0, 0)}, anim.ReachOptions{}))
	see("a goal", geom.V3(-2, 0, 0))
}

func TestSmallModelsTakeTurns(t *testing.T) {
	const n = 16
	run := func(distance float32, workers int) (uint64, []int, []geom.Vec3) {
		g := newGame(t)
		g.Systems.SetWorkers(workers)
		g.add("a.glb", slider(true))
		drawn := g.record()
		for range n {
			g.World.Spawn(model.New("a.glb"), anim.Animator{Clip: "Slide", Speed: 0.1})
		}
		near, away := scene.At(0, 0, distance), scene.At(5000, 0, 0)
		var posed []int
		for frame := 1; frame <= 30; frame++ {
			if g.World.Set(g.camera, render.Camera{Far: 900}, near); frame == 20 {
				g.World.Set(g.camera, away)
			}
			g.frames(1)
			posed = append(posed, g.model.Posed())
			for i := 0; i < len(drawn.points); i += 3 {
				// It goes 1 m a second.
				if late := float32(frame) - 60*drawn.points[i].X; late < -0.01 || late > 7.01 || g.model.Posed() == n && late > 0.01 {
					t.Fatalf("at %v m, frame %d shows a pose that is %v frames old", distance, frame, late)
				}
			}
		}
		hash, err := g.Snapshots.Hash()
		g.ok(err)
		return hash, posed, drawn.points
	}
	for distance, each := range map[float32]int{10: n, 45: n / 2, 90: n / 4, 500: n / 8} {
		hash, posed, points := run(distance, 1)
		want := slices.Repeat([]int{each}, 30)
		if want[0], want[19], want[20] = n, 0, n; !slices.Equal(posed, want) {
			t.Errorf("at %v m, frames pose %v, want %v", distance, posed, want)
		}
		if other, _, same := run(distance, 3); other != hash || !slices.Equal(points, same) {
			t.Errorf("at %v m, the workers matter", distance)
		}
	}
}

// Each joint of a chain turns a little, so that it closes into a ring.
func TestASkinOfManyJointsWithLooseWeights(t *testing.T) {
	const joints, step = 700, 0.01
	f, half := slider(true), math.Pi/joints
	joint, mesh, p := f.Nodes[0], f.Nodes[1], &f.Meshes[0].Primitives[0]
	f.Nodes, f.Skins[0], f.Animations[0].Channels = nil, gltf.Skin{}, nil
	for j := range joints {
		joint.Parent, joint.Translation[0] = j-1, step
		f.Nodes, f.Skins[0].Joints = append(f.Nodes, joint), append(f.Skins[0].Joints, j)
		f.Skins[0].InverseBind = append(f.Skins[0].InverseBind, [16]float32{0: 1, 5: 1, 10: 1, 15: 1})
		f.Animations[0].Channels = append(f.Animations[0].Channels,
			gltf.Channel{Node: j, Path: gltf.Rotation, Times: []float32{0}, Values: []float32{0, 0, float32(math.Sin(half)), float32(math.Cos(half))}})
	}
	f.Nodes = append(f.Nodes, mesh)
	p.Joints[0], p.Joints[1], p.Weights[0], p.Weights[1] = joints/2-1, joints-1, 0.2, 0.2
	g := newGame(t)
	g.add("ring.glb", f)
	drawn := g.record()
	g.World.Spawn(model.New("ring.glb"), anim.Playing("Slide"))
	// Halfway between opposite points of the ring is its centre.
	want := geom.V3(step/2, float32(step/2/math.Tan(half)), 0)
	if g.frames(1); drawn.points[0].Distance(want) > 1e-3 {
		t.Errorf("got %v, want %v", drawn.points[0], want)
	}
}
