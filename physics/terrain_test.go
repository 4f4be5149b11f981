package physics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// hillyTerrain is a square of rolling hills, from -1 to 1 m high.
func hillyTerrain(side int, metres float32) render.Terrain {
	t := render.Terrain{Size: geom.V3(metres, 1, metres)}
	for i := range side * side {
		t.Heights = append(t.Heights, float32(math.Sin(float64(i%side)/3)*math.Cos(float64(i/side)/4)))
	}
	return t
}

// tiled returns a level mesh of 40 by 40 cells, each of 1 m.
func tiled() physics.Collider {
	c := physics.Collider{Shape: physics.Mesh, Friction: physics.None}
	for i := range 40 * 40 {
		at := func(x, z int) geom.Vec3 { return geom.V3(float32(i%40+x-20), 0, float32(i/40+z-20)) }
		c.Points = append(c.Points, at(0, 0), at(0, 1), at(1, 0), at(1, 1), at(1, 0), at(0, 1))
	}
	return c
}

func TestSeamsCostNoSpeedOrHeight(t *testing.T) {
	onEnd := scene.At(0, 0, 0)
	onEnd.Rotation = geom.Euler(math.Pi/2, 0, 0)
	for name, ground := range map[string][]any{
		"mesh floor": {tiled()}, "mesh wall": {tiled(), onEnd},
		"terrain": {render.Terrain{Size: geom.V3(40, 1, 40), Heights: make([]float32, 41*41)}, physics.Collider{Friction: physics.None}},
	} {
		g := newGame(t)
		turn := g.scene.Transforms.Read(g.spawn("/ground", ground...)).Rotation
		g.must(g.SetGravity(turn.Rotate(geom.V3(0, -9.81, 0))))
		up, velocity := turn.Rotate(geom.Vec3{Y: 1}), turn.Rotate(geom.V3(12, 0, 1.7))
		var all []ecs.Entity
		for i, shape := range []physics.ShapeKind{physics.Sphere, physics.Box, physics.Cylinder, physics.Hull} {
			at := turn.Rotate(geom.V3(-15, 0.5, float32(3*i-8)))
			all = append(all, g.spawn("", scene.At(at.X, at.Y, at.Z), physics.Collider{Shape: shape}, physics.RigidBody{Velocity: velocity}))
		}
		for tick := 0; tick < 150 && !t.Failed(); tick++ {
			g.ticks(1)
			for _, e := range all {
				g.near(name+": the height", g.at(e).Dot(up), 0.5, 0.003)
				if tick > 10 {
					g.nearVec(name+": the velocity", g.Bodies.Read(e).Velocity, velocity, 0.02)
				}
			}
		}
	}
}

func TestThinMeshStopsBodiesFromBothSides(t *testing.T) {
	g := newGame(t)
	g.must(g.SetGravity(geom.Vec3{}))
	g.spawn("/sheet", tiled())
	sides := map[ecs.Entity]float32{}
	for i := range 24 {
		side, speed := float32(i%2*2-1), []float32{3, 40, 500}[i%3]
		shape := []physics.ShapeKind{physics.Sphere, physics.Box, physics.Capsule, physics.Cylinder}[i/6]
		sides[g.spawn("", scene.At(float32(i%6)*3.5-9, side, float32(i/6)*3), physics.Collider{Shape: shape, Size: geom.V3(0.2, 0.4, 0.2)},
			physics.RigidBody{Velocity: geom.V3(0, -side*speed, 0)})] = side
	}
	g.ticks(40)
	for e, side := range sides {
		if at := g.at(e); at.Y*side < 0.09 {
			t.Errorf("a body from side %v is at %v", side, at)
		}
	}
}

func TestBodiesSettleOnHills(t *testing.T) {
	gfx := &render.Plugin{}
	g := newGame(t, gfx)
	hills := g.spawn("/hills", hillyTerrain(65, 64), physics.Collider{})
	var all []ecs.Entity
	for i := range 30 {
		// Some start underground, and some come down very fast.
		place := scene.At(float32(i%6)*4-12, []float32{3, -1.5, 20}[i%3], float32(i/6)*4-10)
		place.Rotation = geom.Euler(float32(i), float32(2*i), 0)
		shape := []physics.ShapeKind{physics.Sphere, physics.Box, physics.Capsule, physics.Cylinder, physics.Hull}[i%5]
		all = append(all, g.spawn("", place, physics.Collider{Shape: shape, Size: geom.V3(0.6, 0.8, 0.6)},
			physics.RigidBody{Velocity: geom.V3(0, -float32(i%3/2)*200, 0), Damping: 1, AngularDamping: 3}))
	}
	g.ticks(400)
	for i, e := range all {
		at := g.at(e)
		ground, err := gfx.HeightAt(hills, at.X, at.Z)
		g.must(err)
		if over, b := at.Y-ground, g.Bodies.Read(e); over < 0.29 || over > 0.5 || !b.Asleep && (i%5 == 1 || i%5 == 4) {
			t.Errorf("body %d is %v over the ground, at %v m/s, and asleep is %v", i, over, b.Velocity.Len(), b.Asleep)
		}
	}
}

func TestColliderFollowsItsTerrain(t *testing.T) {
	gfx := &render.Plugin{}
	g := newGame(t, gfx)
	hills := g.spawn("/hills", scene.At(1, 2, 3), hillyTerrain(9, 20), physics.Collider{})
	terrains := ecs.NewMap[render.Terrain](g.World)
	for _, change := range []func(){
		func() {},
		func() { terrains.Get(hills).Heights[40] = 7 },
		func() { g.scene.Transforms.Get(hills).Scale = geom.V3(2, 3, 1) },
		func() { g.scene.Transforms.Get(hills).Scale = geom.V3(-1, 1, 1) },
	} {
		change()
		for i := range 20 {
			x, z := float32(i)*0.71-6, float32(i%7)*0.93
			want, err := gfx.HeightAt(hills, x, z)
			g.must(err)
			hit, _ := g.RayCast(geom.V3(x, 50, z), geom.V3(0, -1, 0), physics.Unlimited, physics.Query{})
			g.near("the solid ground", hit.Point.Y, want, 1e-4)
		}
	}
	g.Bodies.Set(hills, physics.RigidBody{})
	if log := g.ticksWithErrors(1); !strings.Contains(log, "/hills: Collider: it fits the object's Terrain, which cannot") {
		t.Errorf("the log is %q", log)
	}
}
