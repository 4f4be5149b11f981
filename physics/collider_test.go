package physics_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// topAt returns the height of what is below a place, or -1000 if nothing is.
func (g game) topAt(x, z float32) float32 {
	if hit, ok := g.RayCast(geom.V3(x, 100, z), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{}); ok {
		return hit.Point.Y
	}
	return -1000
}

func scaledAt(position, scale geom.Vec3) scene.Transform {
	return scene.Transform{Position: position, Scale: scale}.WithDefaults()
}

func TestAColliderFitsEachKindOfShape(t *testing.T) {
	for _, c := range []struct {
		kind        render.ShapeKind
		size        geom.Vec3
		top, volume float32
	}{
		{render.Box, geom.V3(2, 4, 3), 2, 24},
		{render.Sphere, geom.V3(2, 2, 2), 1, 4 * math.Pi / 3},
		{render.Capsule, geom.V3(2, 4, 2), 2, 4*math.Pi/3 + 2*math.Pi},
		{render.Cylinder, geom.V3(2, 4, 2), 2, 4 * math.Pi},
		{render.Cylinder, geom.V3(2, 4, 1), 2, 2 * math.Pi},
		{render.Cone, geom.V3(2, 4, 2), 2, 4 * math.Pi / 3},
		{render.Octahedron, geom.V3(2, 4, 2), 2, 16.0 / 6},
		{render.Plane, geom.V3(2, 0, 3), 0, 1.2},
		{render.Quad, geom.V3(2, 4, 0), 2, 0.16},
	} {
		g, name := newGame(t), c.kind.Names()[c.kind]
		e := g.spawn("", render.Shape{Kind: c.kind, Size: c.size}, physics.Collider{Density: 1}, physics.RigidBody{})
		g.near(name+"'s top", g.topAt(0.001, 0.001), c.top, 0.01)
		g.near(name+"'s mass", g.Mass(e), c.volume, 0.02*c.volume)
	}
}

func TestAColliderFollowsWhatItFits(t *testing.T) {
	g := newGame(t)
	shapes := ecs.NewMap[render.Shape](g.World)
	e := g.spawn("/a/b", render.Shape{Size: geom.V3(2, 2, 2)}, physics.Collider{})
	parent := g.World.Parent(e)
	g.near("at first", g.topAt(0, 0), 1, 1e-4)
	shapes.Get(e).Size.Y = 6
	g.near("with a taller Shape", g.topAt(0, 0), 3, 1e-4)
	g.scene.Transforms.Get(parent).Scale = geom.V3(1, 2, 1)
	g.near("under a scaled parent", g.topAt(0, 0), 6, 1e-4)
	g.Colliders.Get(e).Center.Y = 1
	g.near("off centre", g.topAt(0, 0), 8, 1e-4)
	shapes.Remove(e)
	g.near("without the Shape", g.topAt(0, 0), 3, 1e-4)
	g.must(g.Registry.SetParent(e, g.spawn("/c", scene.At(0, 10, 0))))
	g.near("under another parent", g.topAt(0, 0), 11.5, 1e-4)
	g.Colliders.Remove(e)
	g.near("removed", g.topAt(0, 0), -1000, 0)
}

// A wedge's corners must be where the scene's matrices put them.
func TestCollidersAreWhereTheSceneDrawsThem(t *testing.T) {
	corners := []geom.Vec3{{}, {X: 1}, {Y: 2}, {Z: 3}}
	g := newGame(t)
	rapid.Check(t, func(t *rapid.T) {
		number := func() float32 { return float32(rapid.IntRange(-20, 20).Draw(t, "n")) / 10 }
		sign := func() float32 { return rapid.SampledFrom([]float32{1, -1}).Draw(t, "sign") }
		var chain []ecs.Entity
		for i := range 3 {
			size := geom.V3(1, 1, 1).Mul(1 + number()/4)
			if i == 2 {
				size.Y *= 2 // an uneven scale above a turn would shear
			}
			chain = append(chain, g.spawn("", scene.Transform{
				Position: geom.V3(number(), number(), number()), Rotation: geom.Euler(number(), number(), number()),
				Scale: size.Scale(geom.V3(sign(), sign(), sign())),
			}))
			if i > 0 {
				g.must(g.World.SetParent(chain[i], chain[i-1]))
			}
		}
		defer g.World.Destroy(chain[0])
		g.Colliders.Set(chain[2], physics.Collider{Points: corners})
		if i := rapid.IntRange(0, 3).Draw(t, "body"); i < 3 {
			g.Bodies.Set(chain[i], physics.RigidBody{})
		}
		matrix, middle := g.scene.WorldOf(chain[2]), geom.V3(0.25, 0.5, 0.75)
		for _, corner := range corners {
			for reach, want := range map[float32]int{0.95: 1, 1.2: 0} {
				at := matrix.Point(middle.Lerp(corner, reach))
				if got := len(g.Overlap(nil, physics.Volume{Shape: physics.Sphere, Size: geom.V3(0.01, 0.01, 0.01), Position: at}, physics.Query{})); got != want {
					t.Fatalf("%v of the way to %v meets %d", reach, corner, got)
				}
			}
		}
	})
}

func TestChildrenMakeACompound(t *testing.T) {
	g := newGame(t)
	g.floor()
	table := g.spawn("/table", scene.At(0, 2, 0), physics.RigidBody{})
	top := g.spawn("/table/top", physics.Collider{Size: geom.V3(3, 0.2, 1)})
	for _, x := range []float32{-1, 1} {
		g.must(g.World.SetParent(g.spawn("", scene.At(x, -0.6, 0), physics.Collider{Size: geom.V3(0.2, 1, 1)}), table))
	}
	g.near("mass", g.Mass(table), 100, 0.01)
	if hit, _ := g.RayCast(geom.V3(0, 9, 0), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{}); hit.Entity != top || hit.Body != table {
		t.Errorf("hit %+v", hit)
	}
	g.ticks(90)
	g.nearVec("the table", g.at(table), geom.V3(0, 1.1, 0), 0.02)

	twin, err := g.Registry.Clone(table, "/twin")
	g.must(err)
	g.scene.Transforms.Get(twin).Position = geom.V3(10, 3, 0)
	g.Bodies.Set(top, physics.RigidBody{Mass: 7})
	g.near("mass without the top", g.Mass(table), 40, 0.01)
	g.Bodies.Remove(table)
	g.ticks(90)
	g.nearVec("the clone", g.at(twin), geom.V3(10, 1.1, 0), 0.02)
	g.near("the top on static legs", g.at(top).Y, 1.1, 0.01)
	if stats := g.Stats(); stats.Bodies != 5 || stats.Shapes != 3 {
		t.Errorf("%+v, want 5 bodies that share 3 shapes", stats)
	}
}

func TestLayersAndMasks(t *testing.T) {
	g := newGame(t)
	g.floor()
	ghost := g.spawn("", scene.At(0, 0.5, 0), physics.Collider{Layers: 2, Mask: 2}, physics.RigidBody{})
	solid := g.spawn("", scene.At(3, 0.5, 0), physics.Collider{Layers: 4}, physics.RigidBody{})
	g.ticks(60)
	if g.at(ghost).Y > -4 || g.at(solid).Y < 0.49 {
		t.Errorf("at %v and %v", g.at(ghost), g.at(solid))
	}
}

func TestScriptsAreRefusedBadValuesAtTheCall(t *testing.T) {
	g := newGame(t)
	e := g.spawn("/crate", scene.At(0, 0, 0))
	flat := []any{[]any{0., 0., 0.}, []any{1., 0., 0.}, []any{0., 0., 1.}, []any{1., 0., 1.}}
	for _, c := range []struct {
		component, member string
		value             any
		want              string
	}{
		{"Collider", "size", 0., "size"},
		{"Collider", "size", []any{1., -1., 1.}, "size"},
		{"Collider", "size", []any{1., 0., 1.}, "size"},
		{"Collider", "size", math.NaN(), "size"},
		{"Collider", "density", 0., "density"},
		{"Collider", "points", flat, "hull"},
		{"Collider", "source", "a.obj", "a.obj"},
		{"RigidBody", "mass", 0., "mass"},
		{"RigidBody", "mass", -1., "mass"},
		{"RigidBody", "velocity", []any{1e30, 0., 0.}, "velocity"},
	} {
		err := g.Registry.Add(e, c.component, map[string]any{c.member: c.value})
		if err == nil || !strings.Contains(err.Error(), "/crate") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %v: %v", c.member, c.value, err)
		}
	}
	g.must(g.Registry.Add(e, "Collider", map[string]any{"friction": 0.}))
	twin := g.World.Clone(e)
	ice := g.spawn("", physics.Collider{Friction: physics.None})
	for _, e := range []ecs.Entity{e, twin, ice} {
		g.near("friction", g.Colliders.Read(e).Friction, 0, 0)
	}
}

func TestABadBodyIsLeftOutAndHarmsNoOther(t *testing.T) {
	nan := float32(math.NaN())
	build := func() (game, ecs.Entity, ecs.Entity) {
		g := newGame(t)
		g.floor()
		g.crate("/a", 0, 0.6, 0)
		return g, g.crate("/b", 0.4, 2, 0), g.crate("/bad", 0.2, 3.2, 0)
	}
	clean, witness, bad := build()
	clean.World.Destroy(bad)
	clean.ticks(30)
	for want, spoil := range map[string]func(game){
		"velocity": func(g game) { g.Bodies.Get(bad).Velocity.X = nan },
		"pushed": func(g game) {
			g.ApplyForce(bad, geom.V3(nan, 0, 0))
			g.World.Remove(bad, g.Bodies.ID(), g.Colliders.ID())
		},
		"damping": func(g game) {
			g.Bodies.Get(bad).Damping = -1
			for range 2 {
				g.ApplyForce(bad, geom.V3(math.MaxFloat32, 0, 0))
			}
		},
		"mass":    func(g game) { g.Bodies.Get(bad).Mass = -1 },
		"size":    func(g game) { g.Colliders.Get(bad).Size = geom.V3(1, 0, 1) },
		"hull":    func(g game) { g.Colliders.Get(bad).Points = []geom.Vec3{{}, {X: 1}, {X: 2}, {X: 3}} },
		"scale":   func(g game) { g.scene.Transforms.Get(bad).Scale.Y = 0 },
		"is at":   func(g game) { g.scene.Transforms.Get(bad).Position.Y = nan },
		"Terrain": func(g game) { g.Colliders.Get(bad).Shape = physics.HeightField },
		"Shape":   func(g game) { g.World.Set(bad, render.Shape{Size: geom.V3(1, 0, 1)}) },
	} {
		g, _, _ := build()
		g.topAt(0, 0)
		spoil(g)
		if log := g.ticksWithErrors(30); strings.Count(log, "/bad: ") != 1 || !strings.Contains(log, want) {
			t.Errorf("%s: logged %q", want, log)
		}
		g.nearVec("the witness", g.at(witness), clean.at(witness), 0)
		g.World.Remove(bad, ecs.IDOf[render.Shape](g.World))
		g.World.Set(bad, scene.At(9, 1, 0), physics.Collider{}, physics.RigidBody{})
		g.ticksWithErrors(40)
		g.nearVec("once mended, it", g.at(bad), geom.V3(9, 0.5, 0), 0.01)
	}
}

func TestUsefulThingsAreDoneForOddBodies(t *testing.T) {
	g := newGame(t)
	g.floor()
	bare := g.spawn("/bare", scene.At(5, 1, 0), physics.RigidBody{})
	mesh := g.spawn("/mesh", scene.At(0, 1, 0), render.Shape{Size: geom.V3(1, 1, 1)}, physics.Collider{Shape: physics.Mesh}, physics.RigidBody{})
	g.ticks(60)
	if log := g.log.String(); g.at(bare).Y > -3 || strings.Count(log, "/bare: RigidBody: it has no Collider") != 1 {
		t.Errorf("at %v, logged %q", g.at(bare), log)
	}
	g.nearVec("a dynamic mesh", g.at(mesh), geom.V3(0, 0.5, 0), 0.01)

	g.spawn("/lost", scene.At(0, -physics.MaxSize+1, 0), physics.Collider{}, physics.RigidBody{Velocity: geom.V3(0, -100, 0)})
	g.spawn("/sys/wall", physics.Collider{})
	if log := g.ticksWithErrors(2); !strings.Contains(log, "/lost: RigidBody") || !strings.Contains(log, "/sys/wall: Collider: the object is local") {
		t.Errorf("logged %q", log)
	}
}
