package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestModelsAtRestAreUploadedOnce(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(false))
	drawn := g.record()
	for i := range 200 {
		g.World.Spawn(model.New("a.glb"), scene.At(float32(i), 0, 0))
	}
	mover, total := g.World.Spawn(model.New("a.glb")), 0
	walk := func() (bytes int) {
		for x := range 21 {
			g.World.Set(g.camera, scene.At(10*float32(x), 0, 20))
			g.frames(1)
			bytes, total = bytes+g.render.Stats().InstanceBytes, total+g.render.Stats().Instances
		}
		return bytes
	}
	if first, second := walk(), walk(); first != 201*80 || second != 0 || total < 400 {
		t.Errorf("a walk past 201 models sent %d bytes, and another %d", first, second)
	}
	g.World.Set(mover, scene.At(200, 3, 0))
	if g.frames(1); g.render.Stats().InstanceBytes != 48 || drawn.box.Max.Y != 4 {
		t.Errorf("a move sent %d bytes, and drew %v", g.render.Stats().InstanceBytes, drawn.box)
	}
}

func TestAModelIsPosedOnceForAnyViews(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(true))
	drawn := g.record()
	e := g.World.Spawn(model.New("a.glb"), anim.Playing("Slide"))
	g.World.Spawn(render.Camera{Viewport: render.Viewport{X: 0.5}, Layers: 3}, scene.At(0, 0, 6))
	for _, c := range []struct {
		rule             render.Visibility
		skins, instances int
		shadow           bool
	}{
		{render.Visibility{Layers: 1}, 1, 2, true},
		{render.Visibility{Layers: 4, NoShadow: true}, 1, 1, false},
		{render.Visibility{Layers: 1, ShadowOnly: true}, 1, 0, true},
		{render.Visibility{Layers: 1, Near: 5.5}, 1, 1, true},
		{render.Visibility{Layers: 1, Far: 2}, 0, 0, false},
	} {
		g.World.Set(e, c.rule)
		g.frames(1)
		if s := g.render.Stats(); drawn.skins != c.skins || s.Instances != c.instances || s.ShadowInstances > 0 != c.shadow {
			t.Errorf("%+v: %d skin matrices for %+v", c, drawn.skins, s)
		}
	}
}

// Each level stands a little higher than the last, which tells them apart.
func TestOneLevelOfDetailIsDrawnAtATime(t *testing.T) {
	g, f := newGame(t), slider(false)
	first := f.Nodes[1]
	f.Nodes, f.Animations, first.Parent = nil, nil, gltf.None
	for level := range 3 {
		node := first
		node.Name, node.Translation[1] = fmt.Sprint("Rock_LOD", level), float32(level)/1024
		f.Nodes = append(f.Nodes, node)
	}
	g.add("a.glb", f)
	drawn := g.record()
	g.World.Spawn(model.New("a.glb"))
	// The triangle is 1.41 m across, and the view is 1.15 times as high as it is distant.
	for distance, want := range map[float32]float32{2: 0, 4.5: 0, 5.5: 1, 9: 1, 11: 2, 500: 2} {
		g.World.Set(g.camera, scene.At(0.5, 0.5, distance))
		if g.frames(1); len(drawn.tints) != 1 || drawn.box.Min.Y*1024 != want {
			t.Errorf("from %v m: %d parts at level %v, want one at %v", distance, len(drawn.tints), drawn.box.Min.Y*1024, want)
		}
	}
}

func TestAMaterialOverridesOnlyItsOwnModels(t *testing.T) {
	g := newGame(t)
	g.add("a.glb", slider(false))
	drawn := g.record()
	g.World.Spawn(model.New("a.glb"))
	for range 2 {
		g.World.Spawn(model.New("a.glb"), render.Material{Albedo: geom.RGB(1, 0, 0)})
	}
	g.frames(1)
	isRed := func(c drawlist.Call) bool { return c.Material.Color == [4]float32{1, 0, 0, 1} }
	if i := slices.IndexFunc(drawn.calls, isRed); len(drawn.calls) != 2 || i < 0 || drawn.calls[i].Len() != 2 || isRed(drawn.calls[1-i]) {
		t.Errorf("got %+v", drawn.calls)
	}
}

func TestFilesAreLevelsOfDetail(t *testing.T) {
	g := newGame(t)
	for level := range 3 {
		f := slider(false)
		if f.Nodes[1].Translation[1] = float32(level) / 1024; level == 2 {
			f.Animations = nil
		}
		g.add(fmt.Sprintf("rock_lod%d.glb", level), f)
	}
	drawn, e := g.record(), g.World.Spawn(model.New("rock_lod0.glb"))
	for _, c := range []struct {
		clip            string
		distance, level float32
	}{{"", 4.5, 0}, {"", 5.5, 1}, {"", 500, 2}, {"Slide", 500, 1}, {"Slide", 2, 0}} {
		g.World.Set(e, anim.Animator{Clip: c.clip, Time: 1, Mode: anim.Once})
		x := 2 * float32(len(c.clip)) // where the clip ends
		g.World.Set(g.camera, scene.At(0.5, 0.5, c.distance).LookingAt(geom.V3(x, 0, 0)))
		if g.frames(1); len(drawn.tints) != 1 || drawn.box.Min != geom.V3(x, c.level/1024, 0) {
			t.Errorf("%+v: %d parts in %v", c, len(drawn.tints), drawn.box)
		}
	}

	g.add("bad_LOD0.glb", slider(false))
	g.write("bad_LOD1.glb", "")
	g.World.Destroy(e)
	g.World.Spawn(model.New("bad_LOD0.glb"))
	g.World.Set(g.camera, scene.At(0, 0, 500))
	if _ = g.RunFrames(1); !strings.Contains(g.log.String(), "bad_LOD1.glb: the file is empty") || len(drawn.tints) != 1 {
		t.Errorf("with a damaged level: %d parts, and the log has %q", len(drawn.tints), &g.log)
	}
}
