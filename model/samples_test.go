package model_test

import (
	"encoding/json"
	"image"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
)

// sample is what three.js made of one of the public models.
type sample struct {
	Triangles  int
	Animations []model.Animation
	Rest       pose
	Poses      []pose
}

type pose struct {
	Clip     int
	Time     float64
	Min, Max [3]float32
}

func boxOf(low, high [3]float32) geom.Box {
	return geom.Box{Min: geom.Vec3Of(low), Max: geom.Vec3Of(high)}
}

// eachSample runs a test on the public models. Their poses begin with the rest pose.
func eachSample(t *testing.T, wanted func(name string) bool, test func(*testing.T, *game, asset.ID, sample)) {
	data, err := os.ReadFile(testenv.Shared(t, "gltf/expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var samples map[string]sample
	if err := json.Unmarshal(data, &samples); err != nil || len(samples) == 0 {
		t.Fatalf("%d samples: %v", len(samples), err)
	}
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		if !wanted(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			g, s := newGame(t), samples[name]
			g.ok(g.Assets.AssignDir("samples", testenv.Shared(t, "gltf")))
			s.Rest.Clip = -1
			s.Poses = append([]pose{s.Rest}, s.Poses...)
			test(t, g, asset.ID("samples:"+name), s)
		})
	}
}

func isCharacter(name string) bool {
	return strings.HasSuffix(name, "Fox.glb") || strings.HasSuffix(name, "CesiumMan.glb")
}

func (p pose) compare(t *testing.T, got geom.Box) {
	t.Helper()
	want := boxOf(p.Min, p.Max)
	off := got.Min.Sub(want.Min).Abs().Max(got.Max.Sub(want.Max).Abs())
	if !(max(off.X, off.Y, off.Z) <= 1e-3*want.Size().Len()) {
		t.Errorf("clip %d at %v s: got %v, want %v", p.Clip, p.Time, got, want)
	}
}

// hold puts e in a pose, and keeps it there.
func (g *game) hold(e ecs.Entity, p pose) {
	clips, err := g.anim.Clips(e)
	g.ok(err)
	if p.Clip >= 0 {
		g.anim.Animators.Set(e, anim.Animator{Clip: clips[p.Clip].Name, Time: p.Time})
	}
}

// Inspect and a game's frames both give every pose, within the model's bounds.
func TestSamples(t *testing.T) {
	wanted := func(name string) bool { return !testing.Short() || isCharacter(name) }
	eachSample(t, wanted, func(t *testing.T, g *game, id asset.ID, s sample) {
		inspectSample(t, g, id, s)
		drawSample(t, g, id, s)
	})
}

func TestOBJSamples(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "obj/expected.json"))
	g := newGame(t)
	g.ok(err)
	var samples map[string]model.Info
	if err := json.Unmarshal(data, &samples); err != nil || len(samples) == 0 {
		t.Fatalf("%d samples: %v", len(samples), err)
	}
	g.ok(g.Assets.AssignDir("samples", testenv.Shared(t, "obj")))
	for name, want := range samples {
		got, err := model.Inspect(g.Assets, asset.ID("samples:"+name), -1, 0)
		g.ok(err)
		off := geom.Vec3Of(got.Min).Distance(geom.Vec3Of(want.Min)) + geom.Vec3Of(got.Max).Distance(geom.Vec3Of(want.Max))
		if got.Triangles != want.Triangles || off > 1e-5 || got.Warnings != nil {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func inspectSample(t *testing.T, g *game, id asset.ID, s sample) {
	for _, p := range s.Poses {
		facts, err := model.Inspect(g.Assets, id, p.Clip, p.Time)
		g.ok(err)
		p.compare(t, boxOf(facts.Min, facts.Max))
		same := slices.EqualFunc(facts.Animations, s.Animations, func(a, b model.Animation) bool {
			return a.Name == b.Name && math.Abs(float64(a.Duration-b.Duration)) < 1e-5
		})
		if facts.Triangles != s.Triangles || !same || facts.Warnings != nil {
			t.Fatalf("got %+v, want %d triangles and %v", facts, s.Triangles, s.Animations)
		}
	}
}

func drawSample(t *testing.T, g *game, id asset.ID, s sample) {
	drawn, e := g.record(), g.World.Spawn(model.New(id))
	g.model.FullRate = 0
	size := boxOf(s.Rest.Min, s.Rest.Max).Size().Len()
	g.World.Set(g.camera, render.Camera{FOV: 2, Near: size, Far: 100 * size}, scene.At(0, 0, 20*size))
	for _, p := range s.Poses {
		g.hold(e, p)
		g.frames(1)
		p.compare(t, drawn.box)
		bounds := ecs.NewMap[scene.WorldBounds](g.World).Read(e).Sphere
		bounds.Radius *= 1.0001
		if slices.ContainsFunc(drawn.points, func(v geom.Vec3) bool { return !bounds.Contains(v) }) {
			t.Errorf("clip %d at %v s leaves the bounds %v", p.Clip, p.Time, bounds)
		}
	}
	g.ok(g.Err())
}

// From far away along X, a picture's outline is the pose's box in Y and Z.
func TestTheGPUSkinsAndMorphsTheSamples(t *testing.T) {
	wanted := func(name string) bool {
		return isCharacter(name) || !testing.Short() && slices.Contains([]string{"AnimatedMorphCube.glb", "RobotExpressive.glb", "Knight.glb"}, path.Base(name))
	}
	eachSample(t, wanted, func(t *testing.T, g *game, id asset.ID, s sample) {
		const pixels, distance = 300, 200
		if err := g.Use(&opengl.Offscreen{Width: pixels, Height: pixels}); err != nil {
			t.Skip(err)
		}
		g.render.SetClearColor(geom.RGB(1, 0, 1))
		e, all := g.World.Spawn(model.New(id)), boxOf(s.Rest.Min, s.Rest.Max).Sphere()
		width, eye := 2.4*all.Radius, all.Center.Add(geom.V3(-distance*all.Radius, 0, 0))
		g.World.Set(g.camera, scene.At(eye.X, eye.Y, eye.Z).LookingAt(all.Center),
			render.Camera{FOV: 2.4 / distance, Near: (distance - 2) * all.Radius, Far: (distance + 2) * all.Radius})
		for _, p := range s.Poses {
			g.hold(e, p)
			g.frames(1)
			picture, err := g.render.Picture()
			g.ok(err)
			var got image.Rectangle
			for i := range pixels * pixels {
				if x, y := i%pixels, i/pixels; picture.RGBAAt(x, y) != picture.RGBAAt(0, 0) {
					got = got.Union(image.Rect(x, y, x+1, y+1))
				}
			}
			at := func(v [3]float32) (x, y int) {
				return int(pixels*(0.5+(v[2]-all.Center.Z)/width) + 0.5), int(pixels*(0.5-(v[1]-all.Center.Y)/width) + 0.5)
			}
			left, bottom := at(p.Min)
			right, top := at(p.Max)
			if want := image.Rect(left, top, right, bottom); !got.In(want.Inset(-2)) || !want.Inset(2).In(got) {
				t.Errorf("clip %d at %v s covers %v, want %v", p.Clip, p.Time, got, want)
			}
		}
	})
}
