package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

type spinning struct{}

// crowd scatters shapes of many styles over three tables, one of them local.
func crowd(g *game, n int) {
	random := rand.New(rand.NewPCG(5, 6))
	u := func() float32 { return 40*random.Float32() - 20 }
	g.World.Spawn(scene.At(0, 0, 10), render.Camera{})
	for i := range n {
		extra := [...]any{scene.Eye{}, spinning{}, ecs.Local{}}[i%3]
		g.World.Spawn(scene.At(u(), u(), u()), extra, render.Shape{
			Kind: render.ShapeKind(random.IntN(8)), Color: geom.RGBA(random.Float32(), 1, 1, 1-float32(i%5/4)/2), Wire: i%7 == 0,
		})
	}
	moving := ecs.NewQuery1[scene.Transform](g.World, ecs.With[spinning]())
	g.OnTick("spin", func(t systems.Tick) {
		for _, place := range moving.Each() {
			*place = place.Rotated(geom.V3(0, 1, 0), t.Dt)
		}
	})
}

func TestTheListIsTheSameWithAnyWorkersAndKernels(t *testing.T) {
	var first *drawlist.List
	for workers, simd := range map[int]string{1: "on", 2: "off", 5: "on"} {
		t.Setenv("CARINA_SIMD", simd)
		g := newGame(t)
		g.Systems.SetWorkers(workers)
		crowd(g, 15_000)
		g.frame(t)
		if l := g.frame(t); first == nil {
			first = l
		} else if !reflect.DeepEqual(l, first) {
			t.Errorf("the list differs with %d workers and kernels %s", workers, simd)
		}
	}
	meshes := map[*drawlist.Mesh]bool{}
	for _, call := range first.Opaque {
		meshes[call.Mesh] = true
	}
	if len(meshes) < 16 || len(first.Opaque) != len(meshes) || len(first.Blended) < 16 {
		t.Errorf("%d opaque calls for %d meshes, and %d blended; want one for each level of 8 shapes, solid and wire", len(first.Opaque), len(meshes), len(first.Blended))
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.discard = true
	crowd(g, 10_000)
	g.World.Spawn(render.Light{Kind: render.Point})
	shapes := ecs.NewQuery1[render.Shape](g.World)
	g.OnTick("paint", func(systems.Tick) {
		for _, s := range shapes.Each() {
			s.Color.G = 1 - s.Color.G
		}
		g.gfx.Lines().Box(geom.Vec3{}, geom.V3(1, 1, 1), geom.Color{})
		g.gfx.Canvas().Text("steady", 0, 0, 0, geom.RGB(1, 1, 1))
	})
	must(t, g.RunFrames(5))
	if n := testing.AllocsPerRun(10, func() { g.frame(t) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestDrawingLeavesTheSimulationAloneAndFollowsARestore(t *testing.T) {
	drawn, headless := newGame(t), newHeadless(t)
	var hashes [2]uint64
	for i, g := range []*game{drawn, headless} {
		crowd(g, 300)
		must(t, g.RunFrames(3))
		var err error
		hashes[i], err = g.Snapshots.Hash()
		must(t, err)
	}
	if hashes[0] != hashes[1] || headless.gfx.Stats() != (render.Stats{}) {
		t.Errorf("hashes %x drawn and headless; headless drew %+v", hashes, headless.gfx.Stats())
	}
	var saved snapshot.Snapshot
	must(t, drawn.Snapshots.Take(&saved))
	want := *drawn.frame(t)
	ecs.NewQuery(drawn.World, ecs.With[spinning]()).DestroyAll()
	drawn.frame(t)
	must(t, drawn.Snapshots.Restore(&saved))
	if !reflect.DeepEqual(*drawn.frame(t), want) {
		t.Error("the frame after a restore differs")
	}
}

// The model is the clip cube: a shape with a vertex inside it must be drawn, and
// one whose centre is far outside must not.
func TestCullingKeepsWhatShowsAndDropsWhatIsFarOff(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vec := func(lo, hi float32) geom.Vec3 {
			f := rapid.Float32Range(lo, hi)
			return geom.V3(f.Draw(t, "x"), f.Draw(t, "y"), f.Draw(t, "z"))
		}
		g := newGame(t)
		turn := vec(-3, 3)
		shape := render.Shape{Kind: render.ShapeKind(rapid.IntRange(0, 7).Draw(t, "kind")), Size: vec(0.1, 4)}
		e := g.World.Spawn(scene.At(0, 0, 0), shape)
		seen := g.frame(t).Opaque[0]
		g.World.Spawn(scene.Transform{Rotation: geom.Euler(turn.X, turn.Y, turn.Z)}, render.Camera{Far: 20})
		for range 10 {
			turn = vec(-3, 3)
			place := scene.Transform{Position: vec(-25, 25), Rotation: geom.Euler(turn.X, turn.Y, turn.Z), Scale: vec(-2, 2)}
			g.World.Set(e, place)
			l := g.frame(t)
			toClip := l.ViewProjection.Mul4(geom.TRS(place).Affine().Mul(seen.Instance(0).Matrix).Mgl())
			shows := slices.ContainsFunc(seen.Mesh.Positions, func(p geom.Vec3) bool {
				c := toClip.Mul4x1(p.Mgl().Vec4(1))
				return max(c[0], -c[0], c[1], -c[1], c[2], -c[2]) < 0.9999*c[3]
			})
			const reach = 7 // half the diagonal of the largest shape
			p := l.Camera.Inverse().Point(place.Position)
			farOff := p.Z > reach || -p.Z > 20+reach || max(p.Y, -p.Y)*0.866+p.Z*0.5 > reach
			if drawn := len(l.Opaque) > 0; shows && !drawn || farOff && drawn {
				t.Fatalf("at %+v: shows %v, far off %v, drawn %v", place, shows, farOff, drawn)
			}
		}
	})
}

func TestChangesShowInTheNextFrame(t *testing.T) {
	g := newGame(t)
	e := g.World.Spawn(render.Shape{})
	shapes := ecs.NewMap[render.Shape](g.World)
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "opaque box 1 65535"},
		{func() { shapes.Get(e).Size.X = 3 }, "opaque box 3 65535"},
		{func() { shapes.Get(e).Kind = render.Cone }, "opaque cone 3 65535"},
		{func() { shapes.Get(e).Color = geom.RGBA(0, 1, 1, 0.5) }, "blended cone 3 0"},
		{func() { shapes.Get(e).Hidden = true }, ""},
		{func() { shapes.Get(e).Hidden = false }, "blended cone 3 0"},
		{func() { shapes.Remove(e) }, ""},
		{func() { shapes.Set(e, render.Shape{}) }, "opaque box 1 65535"},
		{func() { g.World.Destroy(e) }, ""},
	} {
		step.change()
		l, got := g.frame(t), ""
		for pass, calls := range map[string][]drawlist.Call{"opaque": l.Opaque, "blended": l.Blended} {
			for _, c := range calls {
				got += fmt.Sprint(pass, " ", c.Mesh.Name, " ", c.Instance(0).Matrix[0][0], c.Instance(0).Tint[0])
			}
		}
		if got != step.want {
			t.Errorf("drew %q, want %q", got, step.want)
		}
	}
}

func TestRowsThatMoveBetweenCullingAndBatching(t *testing.T) {
	g := newGame(t)
	doomed := g.World.Spawn(scene.At(1, 0, 0), render.Shape{})
	g.World.Spawn(scene.At(0, 0, 500), render.Shape{})
	g.World.Spawn(scene.At(-1, 0, 0), render.Shape{})
	g.Systems.Add(systems.Frame3D, "destroy", func(systems.Tick) {
		g.World.Destroy(doomed)
		g.World.Spawn(render.Shape{})
	}, systems.After(render.CullSystem), systems.Before(render.BatchSystem))
	if got := g.frame(t).Opaque[0]; got.Len() != 1 || got.Instance(0).Matrix[0][3] != -1 {
		t.Errorf("drew %v, want only the shape at x = -1", got)
	}
}

func TestACapsuleKeepsItsEndsRound(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(render.Shape{Kind: render.Capsule, Size: geom.V3(0.6, 1.8, 0.6)})
	call := g.frame(t).Opaque[0]
	for _, p := range call.Mesh.Positions {
		p = call.Instance(0).Matrix.Point(p)
		if d := p.Distance(geom.V3(0, geom.Clamp(p.Y, -0.6, 0.6), 0)); math.Abs(float64(d)-0.3) > 0.01 {
			t.Fatalf("%v is %v from the axis, want 0.3", p, d)
		}
	}
}

func TestBadValuesAreNamedAndTheRestIsDrawn(t *testing.T) {
	nan := float32(math.NaN())
	for want, c := range map[string]struct {
		value any
		drawn int
	}{
		"Shape: there is no shape 99":    {render.Shape{Kind: 99}, 1},
		"Shape: size is":                 {render.Shape{Size: geom.V3(1, -1, 1)}, 1},
		"Shape: color is":                {render.Shape{Color: geom.RGB(nan, 0, 0)}, 1},
		"Shape: gloss is NaN":            {render.Shape{Gloss: nan}, 1},
		"Shape: tiling is -1":            {render.Shape{Tiling: -1}, 1},
		"Shape: gone.png: file does not": {render.Shape{Texture: "gone.png"}, 2},
		"Shape: junk.png: ":              {render.Shape{Texture: "junk.png"}, 2},
		"Camera: fov is 60":              {render.Camera{FOV: 60}, 1},
		"Camera: near is 5 and far is 2": {render.Camera{Near: 5, Far: 2}, 1},
		"Light: there is no kind 7":      {render.Light{Kind: 7}, 1},
		"Light: intensity is NaN":        {render.Light{Intensity: nan}, 1},
	} {
		for i, g := range []*game{newHeadless(t), newGame(t)} {
			must(t, g.Assets.AssignFS("home", fstest.MapFS{"junk.png": {Data: []byte("junk")}}))
			g.World.Spawn(render.Shape{})
			e, err := g.Registry.Place("/game/bad", c.value)
			must(t, err)
			must(t, g.RunFrames(3))
			if log := g.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "/game/bad: "+want) {
				t.Errorf("logged %q, want one line with %q", log, want)
			}
			if got := g.gfx.Stats().Instances; got != i*c.drawn {
				t.Errorf("%s: drew %d shapes, want %d", want, got, i*c.drawn)
			}
			if g.Registry.Check(e) == nil {
				t.Errorf("%s: a script could have set this value", want)
			}
		}
	}
}

func TestShapesByName(t *testing.T) {
	g := newGame(t)
	var file bytes.Buffer
	must(t, png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, 2, 3))))
	must(t, g.Assets.AssignFS("home", fstest.MapFS{"textures/leaf.png": {Data: file.Bytes()}}))
	_, err := g.Registry.Create("Shape", "/game/leaf", map[string]any{
		"shape": "quad", "size": 2.0, "color": []any{1.0, 0.0, 0.0}, "texture": "textures:leaf.png", "tiling": 4.0,
	})
	must(t, err)
	call := g.frame(t).Opaque[0]
	want := drawlist.Instance{Matrix: geom.Affine{{0: 2}, {1: 2}, {2: 1}}, Tint: drawlist.Tint{0xffff, 0, 0, 0xffff}, Repeat: 4}
	if m := call.Material; call.Mesh.Name != "quad" || call.Instance(0) != want || m.Texture.Height != 3 || m.Alpha != drawlist.Mask || !m.DoubleSided {
		t.Errorf("drew a %s as %+v with %+v", call.Mesh.Name, call.Instance(0), m)
	}
	for want, props := range map[string]map[string]any{"sphere": {"shape": "spere"}, "leaf.png": {"texture": "textures:leef.png"}} {
		if _, err := g.Registry.Spawn("Shape", props); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want a hint of %s", props, err, want)
		}
	}
}

func BenchmarkShapes(b *testing.B) {
	const n = 50_000
	for _, system := range []string{"render.looks", render.CullSystem, render.BatchSystem, render.PresentSystem} {
		b.Run(system, func(b *testing.B) {
			g := newGame(b)
			g.discard = true
			crowd(g, n)
			shapes := ecs.NewQuery1[render.Shape](g.World, ecs.IncludeLocal())
			for b.Loop() {
				for c := range shapes.Chunks() {
					shapes.Columns(c) // marks them as changed
				}
				g.frame(b)
			}
			profile := g.Systems.Profile()
			at := slices.IndexFunc(profile, func(t systems.Timing) bool { return t.System == system })
			b.ReportMetric(float64(profile[at].Median)/n, "ns/shape")
		})
	}
}
