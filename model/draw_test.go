package model_test

import (
	"slices"
	"testing"
	"time"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

func TestCullingFollowsThePose(t *testing.T) {
	for _, skinned := range []bool{false, true} {
		g := newGame(t)
		g.add("a.glb", slider(skinned))
		drawn := g.record()
		e := g.World.Spawn(model.New("a.glb"))
		for _, c := range []struct {
			clip      string
			cameraX   float32
			instances int
		}{{"", 0, 1}, {"", 10, 0}, {"Slide", 10, 1}, {"Slide", 0, 0}, {"", 0, 1}} {
			g.World.Set(e, anim.Animator{Clip: c.clip, Time: 1, Mode: anim.Once})
			g.World.Set(g.camera, scene.At(c.cameraX, 0, 5))
			g.frames(1)
			if got := g.render.Stats().Instances; got != c.instances || got > 0 && drawn.box.Min.X != c.cameraX {
				t.Errorf("skinned %v, %+v: %d instances in %v", skinned, c, got, drawn.box)
			}
		}
	}
}

func TestAModelAndAShapeOnOneEntityAreBothSeen(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(true))
	g.record()
	e := g.World.Spawn(model.New("a.glb"), anim.Animator{Clip: "Slide", Time: 1, Mode: anim.Once}, render.Shape{})
	g.World.Set(g.camera, scene.At(10, 0, 5))
	g.frames(1)
	ecs.NewMap[render.Shape](g.World).Get(e).Gloss = 1
	if g.frames(1); g.render.Stats().Instances == 0 {
		t.Error("the model vanished when the shape changed")
	}
	ecs.NewMap[render.Shape](g.World).Get(e).Size.X = 100
	g.World.Set(g.camera, scene.At(-45, 0, 5))
	g.frames(1)
	g.World.Set(e, anim.Animator{})
	if g.frames(1); g.render.Stats().Instances == 0 {
		t.Error("the shape vanished when the clip changed")
	}
}

func TestUnseenModelsAreNotPosed(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(true))
	drawn := g.record()
	for range 5 {
		g.World.Spawn(model.New("a.glb"))
		g.World.Spawn(model.New("a.glb"), anim.Playing("Slide"))
		g.World.Spawn(model.New("a.glb"), anim.Playing("Slide"), scene.At(0, 0, 100))
	}
	g.frames(1)
	if instances := g.render.Stats().Instances; drawn.skins != 1+5 || instances != 10 {
		t.Errorf("%d skin matrices for %d instances, want 6 for 10", drawn.skins, instances)
	}
}

func TestPosesMoveBetweenTicks(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(true))
	drawn := g.record()
	g.World.Spawn(model.New("a.glb"), anim.Playing("Slide"))
	for i := range 20 {
		g.ok(g.Step(4 * time.Millisecond))
		if want := geom.V3(0.04*float32(i+1), 0, 0); drawn.box.Min.Distance(want) > 1e-5 {
			t.Fatalf("frame %d shows it at %v, want %v", i, drawn.box.Min, want)
		}
	}
}

func TestMirroredModelsKeepTheirFronts(t *testing.T) {
	for bits := range 16 {
		skinned, inFile, inGame, playing := bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0
		g, f, parent := newGame(t), slider(skinned), scene.At(0, 0, 0)
		if inFile {
			f.Nodes[0].Scale[0] = -1
		}
		if inGame {
			parent.Scale.X = -1
		}
		g.add("a.glb", f)
		drawn, e := g.record(), g.World.Spawn(model.New("a.glb"))
		g.ok(g.World.SetParent(e, g.World.Spawn(parent)))
		if playing {
			g.ok(g.anim.Play(e, "Slide", anim.Loop))
		}
		g.frames(1)
		if flipped := drawn.points[1].X < drawn.points[0].X; drawn.front != 1 || flipped != (inFile != inGame) {
			t.Errorf("skinned %v, mirrored in the file %v and the game %v, playing %v: %d fronts at %v", skinned, inFile, inGame, playing, drawn.front, drawn.points)
		}
	}
}

func TestTint(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(false))
	drawn, e := g.record(), g.World.Spawn(model.Model{Source: "a.glb"})
	g.frames(1)
	first := drawn.tints
	ecs.NewMap[model.Model](g.World).Get(e).Tint = geom.RGB(1, 0, 0)
	g.frames(1)
	if got := slices.Concat(first, drawn.tints); !slices.Equal(got, []drawlist.Tint{drawlist.White(), {0xffff, 0, 0, 0xffff}}) {
		t.Errorf("got %v", got)
	}
}

func (g *game) spawnCrowd(n int) {
	for i := range n {
		place := scene.At(float32(i%20-10), float32(i/20%10-5), float32(-30-i/200))
		g.World.Spawn(model.New("art:creature.glb"), place, anim.Animator{Clip: "Walk", Time: float64(i) / 100})
	}
}

func TestACrowdIsOneCallAndAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.record().countOnly = true
	g.spawnCrowd(200)
	g.frames(5)
	if stats := g.render.Stats(); stats.DrawCalls != 1 || stats.Instances != 200 {
		t.Errorf("got %+v", stats)
	}
	if n := testing.AllocsPerRun(20, func() { g.frames(1) }); n != 0 {
		t.Errorf("%v allocations in a frame", n)
	}
}

func TestDrawingChangesNothing(t *testing.T) {
	run := func(workers int, draw, restore bool) (uint64, []geom.Vec3) {
		g, drawn := newGame(t), new(recorder)
		g.Systems.SetWorkers(workers)
		if draw {
			drawn = g.record()
		}
		g.model.FullRate = 0 // a restore poses all anew
		g.spawnCrowd(120)
		g.frames(2)
		if restore {
			var saved snapshot.Snapshot
			g.ok(g.Snapshots.Take(&saved))
			g.frames(2)
			g.ok(g.Snapshots.Restore(&saved))
		}
		g.frames(1)
		hash, err := g.Snapshots.Hash()
		g.ok(err)
		return hash, drawn.points
	}
	headless, _ := run(1, false, false)
	one, a := run(1, true, false)
	four, b := run(4, true, true)
	if headless != one || one != four || len(a) == 0 || !slices.Equal(a, b) {
		t.Errorf("hashes %x, %x and %x; the same vertices: %v", headless, one, four, slices.Equal(a, b))
	}
}

func BenchmarkCrowd(b *testing.B) {
	const n = 1000
	g := newGame(b)
	g.Systems.SetWorkers(1)
	g.record().countOnly = true
	g.spawnCrowd(n)
	g.frames(5)
	for b.Loop() {
		_ = g.RunFrames(1) // it has not failed so far
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/model")
}
