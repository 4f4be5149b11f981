package scene_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

type fixture struct {
	*app.App
	*scene.Plugin
	t rapid.TB
}

func open(t rapid.TB) fixture {
	f := fixture{app.New(), &scene.Plugin{}, t}
	f.must(f.Use(f.Plugin))
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) child(parent ecs.Entity, components ...any) ecs.Entity {
	e := f.World.Spawn(components...)
	f.must(f.World.SetParent(e, parent))
	return e
}

func (f fixture) drawnX(e ecs.Entity) float32 {
	return ecs.NewMap[scene.Drawn](f.World).Read(e).Translation().X
}

func near(a, b geom.Vec3) bool { return a.Distance(b) <= 1e-4*(1+b.Len()) }

// reference multiplies mathgl's matrices, which share no code with the engine's.
func (f fixture) reference(e ecs.Entity) mgl32.Mat4 {
	t := f.Transforms.Read(e)
	if t == nil {
		return mgl32.Ident4()
	}
	p, s := t.Position, t.Scale
	return f.reference(f.World.Parent(e)).Mul4(mgl32.Translate3D(p.X, p.Y, p.Z)).Mul4(t.Rotation.Mgl().Mat4()).Mul4(mgl32.Scale3D(s.X, s.Y, s.Z))
}

func randomTransform(r *rand.Rand) scene.Transform {
	u := func() float32 { return 2*r.Float32() - 1 }
	return scene.Transform{Position: geom.V3(u(), u(), u()), Rotation: geom.Euler(u(), u(), u()), Scale: geom.V3(1+u()/8, 1+u()/8, 1+u()/8)}
}

type tag struct{}

func TestDerivedColumnsFollowAnyEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := open(t)
		defer f.Close()
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		w, bounds := f.World, ecs.NewMap[scene.Bounds](f.World)
		all := []ecs.Entity{{}}
		pick := func() ecs.Entity { return all[r.IntN(len(all))] }
		spawn := func() {
			components := []any{randomTransform(r), ecs.Local{}, scene.Bounds{}}
			if r.IntN(8) > 0 {
				components[1] = tag{}
			}
			e := w.Spawn(components[:1+r.IntN(3)]...)
			_ = w.SetParent(e, pick()) // a refusal leaves a root
			all = append(all, e)
		}
		for range rapid.IntRange(0, 300).Draw(t, "entities") {
			spawn()
		}
		var saved snapshot.Snapshot
		f.must(f.Snapshots.Take(&saved))
		var edits, kinds int
		f.OnTick("edit", func(systems.Tick) {
			for range edits {
				switch e, kind := pick(), r.IntN(kinds); {
				case !w.Alive(e):
				case kind == 0:
					if f.Transforms.Has(e) {
						*f.Transforms.Get(e) = randomTransform(r)
					}
				case kind == 1:
					bounds.Set(e, scene.Bounds{Sphere: geom.Sphere{Center: geom.V3(1, 0, 0), Radius: r.Float32()}})
				case kind == 2:
					_ = w.SetParent(e, pick()) // cycles are refused
				case kind == 3:
					spawn()
				case kind == 4:
					bounds.Remove(e)
					f.Transforms.Remove(e)
				case kind == 5:
					f.Transforms.Set(e, randomTransform(r))
				default:
					w.Destroy(e)
				}
			}
		})
		for range 12 {
			edits, kinds = []int{0, 1, 3, 400}[r.IntN(4)], []int{1, 1, 7}[r.IntN(3)]
			if r.IntN(12) == 0 {
				f.must(f.Snapshots.Restore(&saved))
			}
			f.must(f.RunFrames(1))
			f.checkColumns()
		}
	})
}

func (f fixture) checkColumns() {
	w := f.World
	q := ecs.NewQuery2[scene.World, scene.Drawn](w, ecs.With[scene.Transform](), ecs.IncludeLocal(), ecs.ReadOnly[scene.World](), ecs.ReadOnly[scene.Drawn]())
	for c := range q.Chunks() {
		worlds, drawns := q.Columns(c)
		for i, e := range c.Entities() {
			point := geom.V3(1, 2, 3)
			want := geom.Vec3Of(mgl32.TransformCoordinate(point.Mgl(), f.reference(e)))
			if got := worlds[i].Point(point); !near(got, want) || worlds[i].Affine != f.WorldOf(e) {
				f.t.Fatalf("%v: World puts the point at %v, want %v", e, got, want)
			}
			if got := drawns[i].Point(point); !near(got, want) {
				f.t.Fatalf("%v: Drawn puts the point at %v, want %v", e, got, want)
			}
			if b := ecs.NewMap[scene.Bounds](w).Read(e); b != nil {
				if got := ecs.NewMap[scene.WorldBounds](w).Read(e); got.Sphere != b.Transform(drawns[i].Affine) {
					f.t.Fatalf("%v: stale WorldBounds %v", e, got)
				}
			}
		}
	}
}

func TestALargeTreeIsTheSameOnAnyWorkersAndKernels(t *testing.T) {
	run := func(workers int, simd string) (worlds []geom.Affine) {
		t.Setenv("CARINA_SIMD", simd)
		f := open(t)
		defer f.Close()
		f.Systems.SetWorkers(workers)
		r := rand.New(rand.NewPCG(1, 2))
		var all []ecs.Entity
		for i := range 30000 {
			all = append(all, f.World.Spawn(randomTransform(r)))
			if i >= 9000 {
				f.must(f.World.SetParent(all[i], all[r.IntN(i)]))
			}
		}
		f.must(f.RunFrames(1))
		for _, e := range all {
			worlds = append(worlds, ecs.NewMap[scene.World](f.World).Read(e).Affine)
		}
		return worlds
	}
	want := run(1, "off")
	for i, got := range run(4, "") {
		if got != want[i] {
			t.Fatalf("entity %d: %v, want %v", i, got, want[i])
		}
	}
}

func TestFramesShowSteadyMotionAtAnyRate(t *testing.T) {
	for _, rate := range []int{20, 50, 240} {
		f := open(t)
		root := f.World.Spawn(scene.At(0, 0, 0))
		rider := f.child(root, scene.At(100, 0, 0))
		const speed, lastMove = 3, 30
		f.OnTick("move", func(t systems.Tick) {
			if t.Number <= lastMove {
				f.Transforms.Get(root).Position.X += speed * t.Dt
			}
		})
		for frame := 1; frame <= rate; frame++ {
			f.must(f.Step(time.Second / time.Duration(rate)))
			want := speed * min(float32(frame)/float32(rate), lastMove/60.0)
			if a, b := f.drawnX(root), f.drawnX(rider)-100; math.Abs(float64(a-want)) > 1e-4 || math.Abs(float64(b-want)) > 1e-4 {
				t.Fatalf("%d a second, frame %d: root at %v and rider at %v, want %v", rate, frame, a, b, want)
			}
		}
		f.must(f.Close())
	}
}

func TestJumpsAreNotInterpolated(t *testing.T) {
	jumps := map[string]func(f fixture, e ecs.Entity) ecs.Entity{
		"teleport": func(f fixture, e ecs.Entity) ecs.Entity {
			f.Transforms.Get(e).Position.X = 50
			f.Teleport(e)
			return e
		},
		"spawn": func(f fixture, _ ecs.Entity) ecs.Entity { return f.World.Spawn(scene.At(50, 0, 0)) },
		"clone": func(f fixture, e ecs.Entity) ecs.Entity {
			clone := f.World.Clone(e)
			f.Transforms.Get(clone).Position.X = 50
			return clone
		},
		"new parent": func(f fixture, e ecs.Entity) ecs.Entity {
			f.must(f.World.SetParent(e, f.World.Spawn(scene.At(40, 0, 0))))
			f.Transforms.Get(e).Position.X = 10
			return e
		},
	}
	for name, jump := range jumps {
		f := open(t)
		e := f.World.Spawn(scene.At(1, 0, 0))
		f.must(f.RunFrames(2))
		f.OnTick("jump", func(systems.Tick) { e = jump(f, e) })
		f.must(f.Step(time.Second / 240))
		if got := f.drawnX(e); got != 50 {
			t.Errorf("%s: drawn at %v, want 50", name, got)
		}
		f.must(f.Close())
	}
}

func TestLookAtFacesTheTargetUnderAnyParent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := open(t)
		defer f.Close()
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		parent, target := f.World.Spawn(randomTransform(r)), geom.V3(5, 1, -7)
		for sign, e := range map[float32]ecs.Entity{1: f.child(parent, randomTransform(r)), -1: f.child(parent, randomTransform(r), scene.Eye{})} {
			f.LookAt(e, target)
			m := f.reference(e)
			want := target.Sub(geom.Vec3Of(m.Col(3).Vec3())).Normalize()
			if got := geom.Vec3Of(m.Col(2).Vec3()).Mul(sign).Normalize(); !near(got, want) || !near(f.Forward(e), want) {
				t.Fatalf("faces %v, want %v", got, want)
			}
		}
	})
}

func TestZeroMeansDefaultInGoButNotByName(t *testing.T) {
	f := open(t)
	defer f.Close()
	if got := *f.Transforms.Read(f.World.Spawn(scene.Transform{})); got != scene.At(0, 0, 0) || got.Scale.X != 1 || got.Rotation.W != 1 {
		t.Errorf("a zero Transform became %v", got)
	}
	e, err := f.Registry.Create("Node", "/seed", map[string]any{"scale": 0.0})
	f.must(err)
	if got := f.Transforms.Read(e).Scale; got != (geom.Vec3{}) {
		t.Errorf("scale 0 became %v", got)
	}
}

func TestWorldPositionByName(t *testing.T) {
	f := open(t)
	defer f.Close()
	_, err := f.Registry.Create("Node", "/a", map[string]any{"position": []any{10.0, 0.0, 0.0}, "scale": 2.0, "euler": []any{0.0, math.Pi / 2, 0.0}})
	f.must(err)
	e, err := f.Registry.Create("Node", "/a/b", map[string]any{"worldPosition": geom.V3(14, 0, 0)})
	f.must(err)
	if got := f.Transforms.Read(e).Position; !near(got, geom.V3(0, 0, 2)) {
		t.Errorf("local position %v, want (0, 0, 2)", got)
	}
}

func TestAddingToAnEulerAngleKeepsTurning(t *testing.T) {
	f := open(t)
	defer f.Close()
	for lane, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		e := f.World.Spawn(scene.At(0, 0, 0))
		euler, err := f.Registry.Member(e, "euler")
		f.must(err)
		for range 200 {
			angle, err := registryx.Number(euler, e, lane)
			f.must(errors.Join(err, registryx.SetNumber(euler, e, lane, angle+0.02)))
		}
		if got, want := f.Transforms.Read(e).Rotation, geom.AxisAngle(axis, 4); math.Abs(float64(got.Dot(want))) < 0.99999 {
			t.Errorf("about %v: %v, want %v", axis, got, want)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	f := open(t)
	defer f.Close()
	var all []ecs.Entity
	for i := range 10000 {
		all = append(all, f.World.Spawn(scene.At(1, 0, 0), scene.Bounds{}))
		if i > 5000 {
			f.must(f.World.SetParent(all[i], all[i/2]))
		}
	}
	moving := all
	f.OnTick("move", func(systems.Tick) {
		for _, e := range moving {
			f.Transforms.Get(e).Position.Y++
		}
	})
	for _, moving = range [][]ecs.Entity{all, all[2600:2610]} {
		f.must(f.RunFrames(5))
		if n := testing.AllocsPerRun(10, func() { _ = f.RunFrames(1) }); n > 0 {
			t.Errorf("%d moving: %v allocations a frame", len(moving), n)
		}
	}
}
