package render_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// gpu is a sink that knows of instances only what it has been sent.
type gpu struct {
	*game
	tables map[*drawlist.Table]*gpuTable
	views  []gpuView
}

type gpuTable struct {
	matrices []geom.Affine
	looks    []drawlist.Look
}

type gpuView struct {
	purpose drawlist.Purpose
	calls   int
	things  []thing
}

// thing is an instance.
type thing struct {
	at        geom.Vec3
	width     float32
	triangles int
}

func newGPU(g *game) *gpu {
	d := &gpu{game: g, tables: map[*drawlist.Table]*gpuTable{}}
	ecs.Resource[drawlist.Builder](g.World).Attach(d)
	return d
}

func receive[T any](have []T, capacity int, u *drawlist.Upload[T]) []T {
	if u.Whole {
		have = make([]T, capacity)
	}
	for _, run := range u.Runs {
		copy(have[run.First:run.First+len(run.Items)], run.Items)
	}
	return have
}

func (d *gpu) Submit(l *drawlist.List) error {
	for _, from := range l.Tables {
		to := cmp.Or(d.tables[from], new(gpuTable))
		d.tables[from] = &gpuTable{receive(to.matrices, from.Capacity, &from.Matrices), receive(to.looks, from.Capacity, &from.Looks)}
	}
	d.views = nil
	for _, v := range l.Views {
		calls := slices.Concat(v.Opaque, v.Glass, v.Blended)
		view := gpuView{purpose: v.Purpose, calls: len(calls)}
		for _, c := range calls {
			for _, row := range c.Rows {
				table := d.tables[c.Table]
				view.things = append(view.things, thing{table.matrices[row].Translation(), table.looks[row].Scale.X, len(c.Mesh.Indices) / 3})
			}
		}
		d.views = append(d.views, view)
	}
	return nil
}

// widths returns those of the shapes that any view of a purpose shows.
func (d *gpu) widths(purpose drawlist.Purpose) (widths []float32) {
	for _, v := range d.views {
		for _, th := range v.things {
			if v.purpose == purpose {
				widths = append(widths, th.width)
			}
		}
	}
	slices.Sort(widths)
	return slices.Compact(widths)
}

func scatter(g *game, n, materials int) []ecs.Entity {
	random := rand.New(rand.NewPCG(1, 2))
	u := func() float32 { return 40*random.Float32() - 20 }
	return slices.Clone(ecs.NewSpawner2[scene.Transform, render.Shape](g.World).BatchFunc(n, func(i int, t *scene.Transform, s *render.Shape) {
		*t, *s = scene.At(u(), u(), u()), render.Shape{Color: geom.RGB(random.Float32(), 1, 1), Gloss: float32(i%materials) / 32}
	}))
}

func TestAStillSceneUploadsNoInstancesWhileTheCameraMoves(t *testing.T) {
	g := newGame(t)
	d, camera, shapes := newGPU(g), g.World.Spawn(scene.At(0, 0, 30), render.Camera{}), scatter(g, 3000, 3)
	group := g.World.Spawn(scene.At(0, 0, 0))
	for _, e := range append(shapes[2000:], camera) {
		must(t, g.World.SetParent(e, group))
	}
	must(t, g.RunFrames(3))
	counts := map[int]bool{}
	for i := range 8 {
		g.World.Set(camera, scene.At(0, 0, 30-4*float32(i)).Rotated(geom.V3(0, 1, 0), float32(i)/5))
		g.frame(t)
		if s := g.gfx.Stats(); s.InstanceBytes != 0 || s.Instances == 0 || s.ShadowInstances == 0 {
			t.Fatalf("frame %d: %+v", i, s)
		}
		counts[len(d.views[0].things)] = true
	}
	if len(counts) < 4 {
		t.Errorf("the camera saw %v shapes, so it hardly moved", counts)
	}
	g.World.Set(shapes[7], scene.At(0, 0, 0))
	g.World.Set(shapes[2500], scene.At(0, 0, 0))
	g.World.Set(shapes[900], render.Shape{Size: geom.V3(2, 2, 2), Color: geom.RGB(1, 0, 0)})
	if g.frame(t); g.gfx.Stats().InstanceBytes != 2*48+32 {
		t.Errorf("two moves and a new look sent %d bytes", g.gfx.Stats().InstanceBytes)
	}
}

func TestAMovingCrowdLeavesOtherShapesAlone(t *testing.T) {
	g := newGame(t)
	d := newGPU(g)
	g.World.Spawn(scene.At(0, 0, 100), render.Camera{})
	group, other := g.World.Spawn(scene.At(0, 0, 0)), g.World.Spawn(scene.At(0, 0, 0))
	for _, e := range scatter(g, 300, 1) {
		must(t, g.World.SetParent(e, group))
	}
	must(t, g.World.SetParent(g.World.Spawn(render.Shape{Size: geom.V3(7, 1, 1)}), other))
	for range 500 {
		g.World.Spawn(render.Shape{}, spinning{})
	}
	crowd := ecs.NewQuery1[scene.Transform](g.World, ecs.With[spinning]())
	for frame := range 8 {
		for _, place := range crowd.Each() {
			place.Position.X++
		}
		at := geom.V3(float32(frame%2), 0, 0)
		g.World.Set(other, scene.At(at.X, 0, 0))
		g.frame(t)
		if got := g.gfx.Stats().InstanceBytes; frame > 3 && got != 501*48 || !slices.Contains(d.views[0].things, thing{at, 7, 12}) {
			t.Errorf("frame %d sent %d bytes for 501 moves, or lost the child that follows its parent", frame, got)
		}
	}
}

func TestAMovingCrowdOutOfViewIsNotUploaded(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(scene.At(0, 0, -15), render.Camera{})
	g.World.Spawn(render.Light{Shadows: render.ShadowsOff})
	scatter(g, 5000, 1)
	g.frame(t)
	if s := g.gfx.Stats(); s.Instances == 0 || s.InstanceBytes != 80*s.Instances {
		t.Errorf("got %+v, want 80 bytes for each shape in view", s)
	}
}

func TestTheDeviceHasWhatTheWorldHas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t)
		g.World.Spawn(scene.At(0, 0, 100), render.Camera{})
		g.World.Spawn(render.Light{Shadows: render.ShadowsOff})
		d, all := newGPU(g), ecs.NewQuery2[scene.Transform, render.Shape](g.World, ecs.ReadOnly[scene.Transform](), ecs.ReadOnly[render.Shape]())
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
		place := func(z float32) scene.Transform { return scene.At(random.Float32(), random.Float32(), z) }
		shape := func() render.Shape {
			return render.Shape{Size: geom.V3(1+random.Float32(), 1, 1), Gloss: float32(random.IntN(2))}
		}
		var saved snapshot.Snapshot
		must(t, g.Snapshots.Take(&saved))
		for _, op := range rapid.SliceOfN(rapid.IntRange(0, 13), 10, 40).Draw(t, "steps") {
			var shapes []ecs.Entity
			for c := range all.Chunks() {
				shapes = append(shapes, c.Entities()...)
			}
			if len(shapes) == 0 {
				op = 0
				shapes = append(shapes, ecs.Entity{})
			}
			switch e := shapes[random.IntN(len(shapes))]; op {
			case 0:
				for range random.IntN(150) {
					g.World.Spawn(place(0), shape())
				}
			case 1, 2:
				g.World.Destroy(e)
			case 3:
				g.World.Set(e, place(0))
			case 4:
				g.World.Set(e, render.Shape{Size: shape().Size, Color: geom.RGB(1, 1, 1)})
			case 5:
				g.World.Set(e, spinning{})
			case 6:
				ecs.NewQuery(g.World, ecs.With[spinning]()).DestroyAll()
			case 7:
				must(t, g.Snapshots.Take(&saved))
			case 8:
				must(t, g.Snapshots.Restore(&saved))
			case 9:
				d = newGPU(g)
			case 10: // a crowd behind the camera
				for range 1100 * max(0, 2-len(shapes)/100) / 2 {
					g.World.Spawn(place(200), shape())
				}
			}
			if op < 11 && random.IntN(2) == 0 {
				continue
			}
			g.frame(t)
			want, got := map[thing]int{}, d.views[0].things
			for c := range all.Chunks() {
				places, shapes := all.Columns(c)
				for i, p := range places {
					if p.Position.Z == 0 {
						want[thing{p.Position, shapes[i].Size.X, 12}]++
					}
				}
			}
			for _, th := range got {
				want[th]--
			}
			for th, n := range want {
				if n != 0 {
					t.Fatalf("the world has %d more of %v than the device draws", n, th)
				}
			}
		}
	})
}

func TestAHundredThousandMeshesOfTwentyMaterialsTakeTwentyCallsAPass(t *testing.T) {
	n := 100_000
	if testing.Short() {
		n /= 10
	}
	g := newGame(t)
	d := newGPU(g)
	g.World.Spawn(scene.At(0, 0, 60), render.Camera{})
	scatter(g, n, 20)
	g.frame(t)
	for i, v := range d.views {
		if v.calls > 20 {
			t.Errorf("view %d takes %d calls", i, v.calls)
		}
	}
	if s := g.gfx.Stats(); s.Instances != n || s.DrawCalls != 20 || s.ShadowCalls < 20 {
		t.Errorf("got %+v", s)
	}
}

func TestSeeThroughShapesSortAcrossBatches(t *testing.T) {
	g := newGame(t)
	d := newGPU(g)
	g.World.Spawn(render.Camera{})
	for z, kind := range map[float32]render.ShapeKind{-5: render.Box, -4: render.Box, -3: render.Quad, -2: render.Box} {
		g.World.Spawn(scene.At(0, 0, z), render.Shape{Kind: kind, Color: geom.RGBA(1, 1, 1, 0.5)})
	}
	g.frame(t)
	if v := d.views[0]; v.calls != 3 || len(v.things) != 4 || !slices.IsSortedFunc(v.things, func(a, b thing) int { return cmp.Compare(a.at.Z, b.at.Z) }) {
		t.Errorf("drew %+v, want three calls from far to near", v)
	}
}

func TestVisibility(t *testing.T) {
	g := newGame(t)
	d, camera := newGPU(g), g.World.Spawn(render.Camera{})
	spawn := func(width float32, more ...any) {
		g.World.Spawn(append(more, scene.At(0, 0, -10), render.Shape{Size: geom.V3(width, 1, 1)})...)
	}
	spawn(1)
	spawn(2, render.Visibility{Layers: 2})
	spawn(3, render.Visibility{NoShadow: true})
	spawn(4, render.Visibility{ShadowOnly: true})
	spawn(5, render.Visibility{Far: 10})
	spawn(6, render.Visibility{Near: 10, Far: 15})
	for _, c := range []struct {
		layers        uint32
		detail        float32
		seen, casting []float32
	}{
		{0, 1, []float32{1, 2, 3, 6}, []float32{1, 2, 4, 6}},
		{1, 2, []float32{1, 3, 5}, []float32{1, 4, 5}},
		{1, 0.5, []float32{1, 3}, []float32{1, 4}},
		{6, 1, []float32{2}, []float32{2}},
	} {
		ecs.NewMap[render.Camera](g.World).Get(camera).Layers = c.layers
		must(t, g.gfx.SetDetail(c.detail))
		if g.frame(t); !slices.Equal(d.widths(drawlist.Screen), c.seen) || !slices.Equal(d.widths(drawlist.Shadow), c.casting) {
			t.Errorf("%+v: saw %v, and the shadows of %v", c, d.widths(drawlist.Screen), d.widths(drawlist.Shadow))
		}
	}
}

func TestBadRangesAndDetailAreNamed(t *testing.T) {
	nan := float32(math.NaN())
	for want, v := range map[string]render.Visibility{"near is -1": {Near: -1}, "far is NaN": {Far: nan}, "far is 2": {Near: 3, Far: 2}} {
		g := newHeadless(t)
		g.World.Spawn(v)
		if _ = g.RunFrames(2); strings.Count(g.log.String(), "Visibility: "+want) != 1 {
			t.Errorf("the log has %q, want %q once", &g.log, want)
		}
		if g.gfx.SetDetail(nan) == nil || g.gfx.SetDetail(0) == nil || g.gfx.Detail() != 1 {
			t.Error("a bad detail was taken")
		}
	}
}

// With a right angle of view and 100 pixels, a ball 1 m wide at distance d is 50/d pixels wide.
func TestRoundShapesTakeTheirDetailFromTheCamera(t *testing.T) {
	g := newGame(t)
	d, camera := newGPU(g), g.World.Spawn(render.Camera{})
	ball := g.World.Spawn(render.Shape{Kind: render.Sphere})
	for _, c := range []struct {
		distance, height, detail float32
		triangles                int
	}{{1.4, 0, 1, 960}, {1.5, 0, 1, 224}, {5.5, 0, 1, 224}, {5.6, 0, 1, 48}, {5.6, 0, 4, 960}, {20, 2, 1, 960}, {1, 20, 1, 48}} {
		lens := ecs.NewMap[render.Camera](g.World).Get(camera)
		lens.FOV, lens.Height = math.Pi/2, c.height
		g.World.Set(ball, scene.At(0, 0, -c.distance))
		must(t, g.gfx.SetDetail(c.detail))
		g.frame(t)
		all := []thing{d.views[0].things[0]}
		for _, v := range d.views[1:] {
			all = append(all, v.things...)
		}
		if slices.ContainsFunc(all, func(th thing) bool { return th.triangles != c.triangles }) {
			t.Errorf("%+v: the camera and its shadows drew %v", c, all)
		}
	}
}

func TestMetallicAndMaterialsChooseTheBatch(t *testing.T) {
	g := newGame(t)
	e := g.World.Spawn(render.Shape{Metallic: 0.5})
	metallic := func() (all []float32) {
		for _, c := range g.frame(t).Opaque {
			all = append(all, c.Material.Metallic)
		}
		slices.Sort(all)
		return all
	}
	g.World.Spawn(render.Shape{Metallic: 0.5})
	first := metallic()
	g.World.Set(e, render.Material{Metallic: 1})
	second := metallic()
	ecs.NewMap[render.Material](g.World).Get(e).Metallic = 0.25
	if got := slices.Concat(first, second, metallic()); !slices.Equal(got, []float32{0.5, 0.5, 1, 0.25, 0.5}) {
		t.Errorf("three frames had calls of %v", got)
	}
}
