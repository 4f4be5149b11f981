package sim_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
)

// yard is a floor of a kilometre, whose top is at y = 0, and things that never sleep.
type yard struct {
	*sim.World
	t      *testing.T
	keys   uint64
	things []sim.BodyID
}

func newYard(t *testing.T) *yard {
	y := &yard{World: sim.New(), t: t}
	y.put(sim.Static, y.shape(collide.NewBox(geom.V3(1000, 2, 1000))), collide.Pose{Position: geom.V3(0, -1, 0)}, 0)
	return y
}

func (y *yard) shape(s *collide.Shape, err error) *collide.Shape {
	if err != nil {
		y.t.Fatal(err)
	}
	return s
}

func (y *yard) put(kind sim.Kind, shape *collide.Shape, pose collide.Pose, rolling float32) sim.BodyID {
	y.keys++
	pose.Rotation = pose.Rotation.Normalize()
	id, err := y.AddBody(y.keys, sim.Body{Kind: kind, GravityScale: 1, NoSleep: true}, sim.State{Pose: pose})
	if err == nil {
		_, err = y.AddCollider(id, sim.Key{Entity: y.keys}, sim.Collider{Shape: shape, Friction: 0.5, Rolling: rolling, Density: 1000, Layers: 1, Mask: 1})
	}
	if err != nil {
		y.t.Fatal(err)
	}
	if kind == sim.Dynamic {
		y.things = append(y.things, id)
	}
	return id
}

func (y *yard) run(steps int) {
	for range steps {
		y.Step(1.0/60, nil)
	}
}

func (y *yard) random(r *rand.Rand, kind collide.Kind) *collide.Shape {
	size := func() float32 { return 0.4 + 0.6*r.Float32() }
	switch kind {
	case collide.Sphere:
		return y.shape(collide.NewSphere(size() / 2))
	case collide.Capsule:
		return y.shape(collide.NewCapsule(size()/3, 0.7+size()/2))
	case collide.Box:
		return y.shape(collide.NewBox(geom.V3(size(), size(), size())))
	case collide.Cylinder:
		return y.shape(collide.NewCylinder(size()/2, size()))
	}
	points := make([]geom.Vec3, 10+r.IntN(30))
	for i := range points {
		points[i] = geom.V3(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Normalize().Mul(size() * 0.6)
	}
	return y.shape(collide.NewHull(points))
}

// deepest returns the greatest overlap of any two colliders.
func (y *yard) deepest() (depth float32) {
	var s collide.Scratch
	var all []sim.ColliderID
	for id := range sim.BodyID(y.keys) {
		a := y.Colliders(id + 1)[0]
		for _, b := range all {
			if gap, ok := s.Closest(y.Collider(a).Shape, y.ColliderPose(a), y.Collider(b).Shape, y.ColliderPose(b), 0); ok && y.Body(id+1).Kind == sim.Dynamic {
				depth = max(depth, -gap.Distance)
			}
		}
		all = append(all, a)
	}
	return depth
}

func (y *yard) fastest() (speed float32) {
	for _, id := range y.things {
		s := y.State(id)
		speed = max(speed, s.Velocity.Len()+s.Spin.Len()/4)
	}
	return speed
}

func (y *yard) heap(seed uint64, kinds ...collide.Kind) {
	r, at := rand.New(rand.NewPCG(seed, 1)), geom.V3(400, 0, -300)
	for _, side := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		size := geom.V3(6, 20, 6).Sub(side.Abs().Mul(5))
		y.put(sim.Static, y.shape(collide.NewBox(size)), collide.Pose{Position: at.Add(side.Mul(2.1))}, 0)
	}
	for i := range 30 {
		place := geom.V3(float32(i&1)*1.6-0.8, 1+float32(i/4)*1.5, float32(i&2)*0.8-0.8)
		pose := collide.Pose{Position: at.Add(place), Rotation: geom.Euler(7*r.Float32(), 7*r.Float32(), 7*r.Float32())}
		y.put(sim.Dynamic, y.random(r, kinds[i%len(kinds)]), pose, 0.02)
	}
}

func TestHeapsOfShapesComeToRest(t *testing.T) {
	heaps := [][]collide.Kind{
		{collide.Sphere, collide.Capsule, collide.Box, collide.Cylinder, collide.Hull},
		{collide.Box}, {collide.Capsule}, {collide.Cylinder},
	}
	if testing.Short() {
		heaps = heaps[:1]
	}
	for _, kinds := range heaps {
		y := newYard(t)
		y.heap(4, kinds...)
		// A heap may rock or slip for some seconds, but jitter never ends.
		for step, still := 0, 0; still < 120; step++ {
			if y.run(1); y.fastest() > 0.01 {
				still = -1
			}
			if still++; step == 1800 {
				t.Fatalf("a heap of kinds %v has not rested after 30 s", kinds)
			}
		}
		if depth := y.deepest(); depth > 0.005 {
			t.Errorf("in a heap of kinds %v two things overlap by %v m", kinds, depth)
		}
	}
}

func TestCylindersStandOnEachOther(t *testing.T) {
	y := newYard(t)
	can := y.shape(collide.NewCylinder(0.5, 1))
	var top sim.BodyID
	for i := range 7 {
		pose := collide.Pose{Position: geom.V3(0.01*float32(i%3), 0.5+float32(i), 0), Rotation: geom.Euler(0, float32(i), 0)}
		top = y.put(sim.Dynamic, can, pose, 0)
	}
	y.run(600)
	if at := y.State(top).Pose.Position; at.Distance(geom.V3(0, 6.5, 0)) > 0.005 || y.fastest() > 0.005 {
		t.Errorf("the top one is at %v, and they move at %v m/s", at, y.fastest())
	}
}

// Friction turns a third of a sliding cylinder's speed into spin, and then has
// nothing more to do.
func TestSlidingCylinderRollsOn(t *testing.T) {
	y := newYard(t)
	pose := collide.Pose{Position: geom.V3(0, 0.5, 0), Rotation: geom.Euler(0, 0, math.Pi/2)}
	id := y.put(sim.Dynamic, y.shape(collide.NewCylinder(0.5, 1)), pose, 0)
	if err := y.SetState(id, sim.State{Pose: pose, Velocity: geom.V3(0, 0, 6)}); err != nil {
		t.Fatal(err)
	}
	y.run(60)
	for range 300 {
		y.run(1)
		if s := y.State(id); s.Velocity.Distance(geom.V3(0, 0, 4)) > 0.004 {
			t.Fatalf("it goes at %v, want 4 m/s along Z", s.Velocity)
		}
	}
}

func TestSpunCoinLiesDown(t *testing.T) {
	y := newYard(t)
	pose := collide.Pose{Position: geom.V3(0, 0.6, 0), Rotation: geom.Euler(1.2, 0.4, 0)}
	id := y.put(sim.Dynamic, y.shape(collide.NewCylinder(0.5, 0.1)), pose, 0.02)
	if err := y.SetState(id, sim.State{Pose: pose, Spin: geom.V3(0, 6, 0)}); err != nil {
		t.Fatal(err)
	}
	y.run(480)
	if at := y.State(id).Pose.Position; math.Abs(float64(at.Y)-0.05) > 0.001 || y.fastest() > 0.001 {
		t.Errorf("it is at %v, and moves at %v m/s", at, y.fastest())
	}
}

func TestFinelyCutPebblesStopRocking(t *testing.T) {
	for seed := range uint64(4) {
		r, y := rand.New(rand.NewPCG(seed+8, 1)), newYard(t)
		points := make([]geom.Vec3, 200)
		for i := range points {
			points[i] = geom.V3(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Normalize().Scale(geom.V3(0.06, 0.03, 0.05))
		}
		pebble := y.shape(collide.NewHull(points))
		shelf := y.shape(collide.NewMesh([]geom.Vec3{{X: -5, Z: -5}, {Z: 5}, {X: 5, Z: -5}}, nil))
		y.put(sim.Static, shelf, collide.Pose{Position: geom.V3(0, 1, 0)}, 0)
		for _, height := range []float32{0.1, 1.1} {
			y.put(sim.Dynamic, pebble, collide.Pose{Position: geom.V3(0, height, 0), Rotation: geom.Euler(7*r.Float32(), 0, 1)}, 0)
		}
		if y.run(300); y.fastest() > 0.002 {
			t.Errorf("seed %d: one still moves at %v m/s", seed, y.fastest())
		}
	}
}
