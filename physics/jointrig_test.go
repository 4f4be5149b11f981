package physics_test

import (
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// rig is bodies and their joints, whose anchors it watches.
type rig struct {
	g      game
	bodies []ecs.Entity
	pins   []pin
}

type pin struct {
	bodies [2]ecs.Entity
	points [2]geom.Vec3
}

func (r *rig) add(at, size geom.Vec3, shape physics.ShapeKind, mass float32) ecs.Entity {
	e := r.g.spawn("", placed(at), physics.Collider{Shape: shape, Size: size}, physics.RigidBody{Mass: mass})
	r.bodies = append(r.bodies, e)
	return e
}

func (r *rig) pin(body, other ecs.Entity, at geom.Vec3, j physics.Joint) ecs.Entity {
	p := pin{[2]ecs.Entity{body, other}, [2]geom.Vec3{at.Sub(r.g.at(body)), at}}
	if j.Other = other; !other.IsZero() {
		p.points[1] = at.Sub(r.g.at(other))
	}
	r.pins = append(r.pins, p)
	return r.g.join(body, at, j)
}

// run returns the greatest sum of the joints' gaps, and the greatest speed.
func (r *rig) run(ticks int) (stretch, speed float32) {
	for range ticks {
		r.g.ticks(1)
		sum := float32(0)
		for _, p := range r.pins {
			for side, e := range p.bodies {
				if !e.IsZero() {
					p.points[side] = r.g.scene.WorldOf(e).Point(p.points[side])
				}
			}
			sum += p.points[0].Distance(p.points[1])
		}
		stretch = max(stretch, sum)
		for _, e := range r.bodies {
			speed = max(speed, r.g.Bodies.Read(e).Velocity.Len())
		}
	}
	return stretch, speed
}

func (r *rig) asleep() bool {
	for _, e := range r.bodies {
		if !r.g.Bodies.Read(e).Asleep {
			return false
		}
	}
	return true
}

// chain is 20 links of 25 cm and 1 kg from a point along an axis, with a ball at the end.
func (g game) chain(from, along geom.Vec3, mass float32) (r *rig, ball ecs.Entity) {
	r = &rig{g: g}
	var last ecs.Entity
	for i := range float32Range(20) {
		link := r.add(from.Add(along.Mul(0.25*i+0.125)), along.Abs().Mul(0.19).Add(geom.V3(0.06, 0.06, 0.06)), physics.Box, 1)
		r.pin(link, last, from.Add(along.Mul(0.25*i)), physics.Joint{Kind: physics.BallJoint})
		last = link
	}
	ball = r.add(from.Add(along.Mul(5.5)), geom.V3(1, 1, 1), physics.Sphere, mass)
	r.pin(ball, last, from.Add(along.Mul(5)), physics.Joint{Kind: physics.BallJoint})
	return r, ball
}

func float32Range(n int) func(func(float32) bool) {
	return func(yield func(float32) bool) {
		for i := 0; i < n && yield(float32(i)); i++ {
		}
	}
}

// ragdoll is 11 parts, standing on a point.
func (g game) ragdoll(at geom.Vec3) *rig {
	r := &rig{g: g}
	part := func(x, y, width, height, mass float32) ecs.Entity {
		return r.add(at.Add(geom.V3(x, y, 0)), geom.V3(width, height, width), physics.Capsule, mass)
	}
	ball := func(body, other ecs.Entity, x, y, cone float32) {
		r.pin(body, other, at.Add(geom.V3(x, y, 0)), physics.Joint{Kind: physics.BallJoint, Cone: cone, Min: -0.4, Max: 0.4, MotorForce: 1})
	}
	hinge := func(body, other ecs.Entity, x, y, least, most float32) {
		r.pin(body, other, at.Add(geom.V3(x, y, 0)), physics.Joint{Kind: physics.HingeJoint, Axis: alongX, Min: least, Max: most, MotorForce: 1})
	}
	hips, chest := part(0, 1.05, 0.26, 0.3, 12), part(0, 1.35, 0.28, 0.36, 18)
	ball(chest, hips, 0, 1.2, 0.5)
	ball(part(0, 1.68, 0.2, 0.26, 5), chest, 0, 1.55, 0.6)
	for _, side := range []float32{-1, 1} {
		thigh, arm := part(0.1*side, 0.7, 0.15, 0.44, 8), part(0.23*side, 1.35, 0.1, 0.3, 2)
		ball(thigh, hips, 0.1*side, 0.92, 1)
		hinge(part(0.1*side, 0.24, 0.12, 0.48, 4), thigh, 0.1*side, 0.48, 0, 2.3)
		ball(arm, chest, 0.23*side, 1.5, 1.5)
		hinge(part(0.23*side, 1.03, 0.09, 0.34, 1.5), arm, 0.23*side, 1.2, -2.3, 0)
	}
	return r
}

func TestAChainCarriesAHeavyEnd(t *testing.T) {
	for _, mass := range []float32{1, 100, 1000} {
		g := newGame(t)
		r, ball := g.chain(geom.Vec3{}, alongX, mass)
		stretch, speed := r.run(240)
		if stretch > 0.05 || speed > 25 || g.at(ball).Y > 0 {
			t.Errorf("with %v kg, 5 m of chain stretched by %v m and reached %v m/s", mass, stretch, speed)
		}
	}
}

func TestAHangingChainSleepsAndReadsItsLoad(t *testing.T) {
	g := newGame(t)
	r, ball := g.chain(geom.Vec3{}, alongY.Neg(), 100)
	r.run(90)
	g.near("the ball's height", g.at(ball).Y, -5.5, 0.01)
	if !r.asleep() {
		t.Error("it is still awake")
	}
	for _, j := range ecs.NewQuery1[physics.Joint](g.World).Each() {
		g.near("a joint's pull", j.Force.Y, 9.81*(100+max(0, (5.125+g.at(j.Body).Y)/0.25)), 1)
	}
}

func TestAChainCalmsDownAfterAHardBlow(t *testing.T) {
	g := newGame(t)
	r, _ := g.chain(geom.Vec3{}, alongY.Neg(), 500)
	g.spawn("", scene.At(-3, -2, 0), sphereOf(0.5), physics.RigidBody{Mass: 30, Velocity: geom.V3(40, 0, 0)})
	r.run(150)
	if stretch, speed := r.run(60); stretch > 0.1 || speed > 15 {
		t.Errorf("it still gapes by %v m, and moves at %v m/s", stretch, speed)
	}
}

// tail is 10 light links of 50 cm, level, with a heavy last one.
func (g game) tail(j physics.Joint) *rig {
	r := &rig{g: g}
	var last ecs.Entity
	for i := range float32Range(10) {
		link := r.add(geom.V3(i/2+0.25, 0, 0), geom.V3(0.5, 0.1, 0.1), physics.Box, 1)
		r.pin(link, last, geom.V3(i/2, 0, 0), j)
		last = link
	}
	g.Bodies.Get(last).Mass = 20
	return r
}

func TestLimitsAndBrakesHoldALoadThroughARig(t *testing.T) {
	for bend, j := range map[float32]physics.Joint{
		0:    {Kind: physics.HingeJoint, Axis: alongZ, MotorForce: 1e5},
		0.05: {Kind: physics.HingeJoint, Axis: alongZ, Min: -0.05, Max: 1},
		0.1:  {Kind: physics.BallJoint, Axis: alongX, Cone: 0.1},
	} {
		g := newGame(t)
		r := g.tail(j)
		r.run(200)
		var tip geom.Vec3
		for i := range float32Range(10) {
			sin, cos := geom.Sincos(bend * (i + 1))
			tip = tip.Add(geom.V3(cos, -sin, 0).Mul(0.5))
		}
		g.nearVec("the tip", g.scene.WorldOf(r.bodies[9]).Point(alongX.Mul(0.25)), tip, 0.02)
		if !r.asleep() {
			t.Errorf("bent by %v, it is still awake", bend)
		}
	}
}

func TestVeryStiffSpringsDoNotExplode(t *testing.T) {
	r := newGame(t).tail(physics.Joint{Kind: physics.BallJoint, Axis: alongX, Frequency: 1e5})
	if stretch, speed := r.run(180); stretch > 0.01 || speed > 12 {
		t.Errorf("it gaped by %v m, and reached %v m/s", stretch, speed)
	}
}

func TestRopesInARowKeepTheirLength(t *testing.T) {
	g := newGame(t)
	var last ecs.Entity
	for i := range float32Range(10) {
		knot := g.spawn("", scene.At(0.5*(i+1), 0, 0), sphereOf(0.2), freeBody(1))
		g.join(knot, g.at(knot), physics.Joint{Kind: physics.DistanceJoint, Other: last, Max: 0.5})
		last = knot
	}
	g.Bodies.Get(last).Mass = 200
	farthest := float32(0)
	for range 120 {
		g.ticks(1)
		farthest = max(farthest, g.at(last).Len())
	}
	g.near("the farthest reach", farthest, 5, 0.02)
}

func TestATautBridgeCarriesALoad(t *testing.T) {
	g := newGame(t)
	r := &rig{g: g}
	var last ecs.Entity
	hinge := physics.Joint{Kind: physics.HingeJoint, Axis: alongZ}
	for i := range float32Range(20) {
		plank := r.add(geom.V3(0.5*i+0.25, 0, 0), geom.V3(0.48, 0.1, 2), physics.Box, 5)
		g.Bodies.Get(plank).Damping = 2
		r.pin(plank, last, geom.V3(0.5*i, 0, 0), hinge)
		last = plank
	}
	r.pin(last, ecs.Entity{}, geom.V3(10, 0, 0), hinge)
	load := g.spawn("", scene.At(5, 2, 0), physics.Collider{}, physics.RigidBody{Mass: 200, Damping: 2, AngularDamping: 2})
	stretch, speed := r.run(420)
	if stretch > 0.1 || speed > 12 || !r.asleep() {
		t.Errorf("10 m of bridge stretched by %v m and reached %v m/s; asleep: %v", stretch, speed, r.asleep())
	}
	g.nearVec("the load", g.at(load), geom.V3(5, 0.35, 0), 0.3)
}

func TestANetWithManyLoopsHolds(t *testing.T) {
	const side = 9
	g := newGame(t)
	r := &rig{g: g}
	ball := physics.Joint{Kind: physics.BallJoint}
	for i := range side * side {
		at := geom.V3(float32(i%side), 0, float32(i/side)).Mul(0.5)
		knot, above := r.add(at, geom.V3(0.3, 0.3, 0.3), physics.Sphere, 1), ecs.Entity{}
		if i >= side {
			above = r.bodies[i-side]
		}
		r.pin(knot, above, at.Sub(alongZ.Mul(0.25)), ball)
		if i%side > 0 {
			r.pin(knot, r.bodies[i-1], at.Sub(alongX.Mul(0.25)), ball)
		}
	}
	g.Bodies.Get(r.bodies[side*side-1]).Velocity.Y = 10
	stretch, speed := r.run(75)
	if gap := stretch / float32(len(r.pins)); gap > 0.005 || speed > 25 {
		t.Errorf("its joints gaped by %v m on average, and it reached %v m/s", gap, speed)
	}
}

func TestARagdollComesToRestAndSleeps(t *testing.T) {
	for i := range float32Range(3) {
		g := newGame(t)
		g.floor()
		r := g.ragdoll(geom.V3(0, 1+i, 0))
		g.Bodies.Get(r.bodies[1]).Velocity = geom.V3(6*i, 0, 10-8*i)
		worst, ticks := float32(0), 0
		for ; ticks < 420 && !r.asleep(); ticks += 10 {
			stretch, _ := r.run(10)
			worst = max(worst, stretch)
		}
		rest, _ := r.run(1)
		if head := g.at(r.bodies[2]).Y; !r.asleep() || worst > 0.15 || rest > 0.01 || head < 0.09 || head > 1 {
			t.Errorf("after %d ticks asleep is %v, with the head at %v m; its joints gaped by %v m in all, and now by %v", ticks, r.asleep(), head, worst, rest)
		}
	}
}

// workshop has rigs of every sort in motion, one of which breaks.
func (g game) workshop() {
	g.floor()
	g.chain(geom.V3(0, 5, -5), alongX, 50)
	for i := range float32Range(6) {
		g.Bodies.Get(g.ragdoll(geom.V3(3+1.5*i, 0.3*i, 3)).bodies[1]).Velocity = geom.V3(2, 0, i)
	}
	g.door(physics.Joint{MotorSpeed: 8, MotorForce: 100})
	g.join(g.crate("", -5, 5, 0), geom.V3(-5, 5.5, 0), physics.Joint{Kind: physics.DistanceJoint, OtherAnchor: geom.V3(-6, 6, 0), Max: 3, BreakForce: 50})
	g.join(g.crate("", -9, 3, 0), geom.V3(-9, 3, 0), physics.Joint{Kind: physics.SliderJoint, Frequency: 1})
}

func TestJointsGiveOneHashOnAnyWorkersAndAcrossASave(t *testing.T) {
	one, four := newGame(t), newGame(t)
	four.Systems.SetWorkers(4)
	one.workshop()
	four.workshop()
	for range 3 {
		one.ticks(1)
		four.ticks(1)
		loaded := one.reopened()
		for _, g := range []game{one, four, loaded} {
			g.ticks(20)
		}
		if one.hash() != four.hash() || one.hash() != loaded.hash() {
			t.Fatalf("the hashes are %x on one worker, %x on four and %x after a load", one.hash(), four.hash(), loaded.hash())
		}
	}
}

func TestJointsAllocateNothingInASteadyStep(t *testing.T) {
	g := newGame(t)
	g.chain(geom.V3(0, 5, -5), alongX, 50)
	_, hinge := g.door(physics.Joint{MotorForce: 100, Min: -1, Max: 1})
	g.ticks(120)
	if n := testing.AllocsPerRun(30, func() {
		g.Joints.Get(hinge).MotorSpeed += 0.1
		_ = g.Systems.StepTick()
	}); n != 0 {
		t.Errorf("a step allocates %v times", n)
	}
}

func BenchmarkJoints(b *testing.B) {
	for name, build := range map[string]func(game, geom.Vec3) *rig{
		"chain":   func(g game, at geom.Vec3) *rig { r, _ := g.chain(at, alongY.Neg(), 50); return r },
		"ragdoll": game.ragdoll,
	} {
		b.Run(name, func(b *testing.B) {
			g, joints := newGame(b), 0
			g.floor()
			for i := range float32Range(20) {
				r := build(g, geom.V3(3*i, 7, 0))
				joints += len(r.pins)
				for _, e := range r.bodies {
					g.Bodies.Get(e).NoSleep = true
				}
			}
			g.ticks(180)
			for b.Loop() {
				g.ticks(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*joints), "ns/joint")
		})
	}
}
