package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

const standardGravity = 9.81

func (g game) rigid(e ecs.Entity) *physics.RigidBody {
	return ecs.NewMap[physics.RigidBody](g.World).Get(e)
}

func TestFreeFallFollowsTheParabola(t *testing.T) {
	g := newGame(t)
	e := g.crate("", 0, 0, 0)
	for tick := 1; tick <= 180; tick++ {
		g.ticks(1)
		time := float32(tick) / 60
		drop := standardGravity * time * time / 2
		g.near(fmt.Sprint("the drop at tick ", tick), -g.at(e).Y, drop, drop/1000)
		g.near("the speed", -g.rigid(e).Velocity.Y, standardGravity*time, standardGravity*time/1000)
	}
}

func TestBounceHeightIsRestitutionSquared(t *testing.T) {
	for _, shape := range []physics.ShapeKind{physics.Sphere, physics.Box} {
		for _, restitution := range []float32{0, 0.3, 0.5, 0.8, 1} {
			// The heights differ so that impacts fall at all moments of a tick.
			for _, height := range []float32{1, 2, 2.03, 2.06, 5, 20} {
				g := newGame(t)
				g.floor()
				e := g.spawn("", scene.At(0, height+0.5, 0), physics.Collider{Shape: shape, Restitution: restitution}, physics.RigidBody{})
				fall := 60 * geom.Sqrt(2*height/standardGravity)
				g.ticks(int(fall) + 2)
				var peak float32
				for range int(fall*restitution) + 10 {
					g.ticks(1)
					peak = max(peak, g.at(e).Y-0.5)
				}
				want := restitution * restitution * height
				g.near(fmt.Sprintf("the bounce of a %s of restitution %v from %v m", shape.Names()[shape], restitution, height), peak, want, want/100+0.002)
			}
		}
	}
}

func TestBoxThatFallsFlatStaysPut(t *testing.T) {
	for _, size := range []geom.Vec3{geom.V3(1, 1, 1), geom.V3(2, 0.2, 1), geom.V3(0.4, 2, 0.4)} {
		for _, height := range []float32{0.3, 1, 1.02, 1.04, 5, 5.05, 5.1} {
			g := newGame(t)
			g.floor()
			e := g.spawn("", scene.At(0, height+size.Y/2, 0), physics.Collider{Size: size}, physics.RigidBody{})
			g.ticks(120)
			g.nearVec(fmt.Sprintf("a box of %v from %v m", size, height), g.at(e), geom.V3(0, size.Y/2, 0), 0.005)
		}
	}
}

func TestBoxSlidesFromTheAngleOfFriction(t *testing.T) {
	for _, friction := range []float32{0.2, 0.5, 0.8} {
		for _, heading := range []float32{0, 0.6, math.Pi / 4} {
			for _, beyond := range []float32{-0.25, 0.25, 5} { // degrees
				angle := geom.Atan2(friction, 1) + geom.Radians(beyond)
				sin, cos := geom.Sincos(angle)
				tilt := geom.AxisAngle(geom.AxisAngle(geom.V3(0, 1, 0), heading).Rotate(geom.V3(0, 0, 1)), angle)
				g := newGame(t)
				place := func(height float32, size geom.Vec3, more ...any) ecs.Entity {
					at := scene.Transform{Position: tilt.Rotate(geom.V3(0, height, 0)), Rotation: tilt, Scale: geom.V3(1, 1, 1)}
					return g.spawn("", append(more, at, physics.Collider{Size: size, Friction: friction})...)
				}
				place(-0.5, geom.V3(40, 1, 40))
				e := place(0.25, geom.V3(1, 0.5, 1), physics.RigidBody{NoSleep: true})
				start := g.at(e)
				g.ticks(60)
				before := g.at(e).Distance(start)
				g.ticks(60)
				after := g.at(e).Distance(start)
				what := fmt.Sprintf(" at friction %v, heading %v, %v degrees beyond the angle", friction, heading, beyond)
				if want := standardGravity * (sin - friction*cos); want > 0 {
					g.near("the acceleration"+what, after-2*before, want, want/100)
				} else {
					g.near("the slip"+what, after, 0, 0.002)
					g.near("the creep"+what, after, before, 1e-5)
				}
			}
		}
	}
}

func TestCollisionKeepsMomentum(t *testing.T) {
	for _, c := range []struct {
		shape               physics.ShapeKind
		restitution, offset float32
	}{{physics.Sphere, 1, 0}, {physics.Sphere, 0, 0}, {physics.Box, 0.5, 0}, {physics.Sphere, 0.5, 0.6}, {physics.Box, 0.3, 0.7}} {
		g := newGame(t)
		masses, speeds := [2]float32{2, 5}, [2]float32{6, -1}
		var bodies [2]ecs.Entity
		for i, mass := range masses {
			bodies[i] = g.spawn("", scene.At(3*float32(i), c.offset*float32(i), 0), physics.Collider{Shape: c.shape, Restitution: c.restitution},
				physics.RigidBody{Mass: mass, Velocity: geom.V3(speeds[i], 0, 0), GravityScale: physics.None, AngularDamping: physics.None})
		}
		g.ticks(60)
		var linear, angular geom.Vec3
		for i, e := range bodies {
			b, inertia := g.rigid(e), masses[i]/6
			if c.shape == physics.Sphere {
				inertia = masses[i] / 10
			}
			p := b.Velocity.Mul(masses[i])
			linear, angular = linear.Add(p), angular.Add(g.at(e).Cross(p)).Add(b.AngularVelocity.Mul(inertia))
		}
		g.nearVec(fmt.Sprint(c, ": the momentum"), linear, geom.V3(7, 0, 0), 1e-3)
		// A contact's place is fixed for a step, in which the bodies move on.
		g.nearVec(fmt.Sprint(c, ": the angular momentum"), angular, geom.V3(0, 0, 5*c.offset), 0.01+5*c.offset/20)
		if a, b := g.rigid(bodies[0]).Velocity, g.rigid(bodies[1]).Velocity; c.offset == 0 {
			g.near(fmt.Sprint(c, ": the speed of parting"), b.X-a.X, 7*c.restitution, 0.02)
		} else if a.X > 5 {
			t.Errorf("%v: they missed", c)
		}
	}
}

func TestRollingFollowsTheClosedForm(t *testing.T) {
	// The share of the pull along the slope that does not go into turning.
	for shape, share := range map[physics.ShapeKind]float32{physics.Sphere: 5.0 / 7, physics.Cylinder: 2.0 / 3} {
		for given, resistance := range map[float32]float32{physics.None: 0, 0: 0.005, 0.03: 0.03} {
			for _, degrees := range []float32{1, 2, 10} {
				g := newGame(t)
				g.floor()
				sin, cos := geom.Sincos(geom.Radians(degrees))
				g.must(g.SetGravity(geom.V3(sin, -cos, 0).Mul(standardGravity)))
				e := g.spawn("", scene.At(0, 0.5, 0).Rotated(geom.V3(1, 0, 0), math.Pi/2),
					physics.Collider{Shape: shape, RollingResistance: given}, physics.RigidBody{AngularDamping: physics.None})
				g.rigid(e).NoSleep = resistance > 0.01 // on 2 degrees it starts too slowly to stay awake
				g.ticks(300)
				want := share * standardGravity * max(sin-resistance*cos, 0) * 25 / 2
				g.near(fmt.Sprintf("the way of a %s of resistance %v on %v degrees", shape.Names()[shape], resistance, degrees), g.at(e).X, want, want/100+0.005)
			}
		}
	}
}

func TestAHeapWithRoundThingsComesToRest(t *testing.T) {
	g := newGame(t)
	g.floor()
	for i := range 24 {
		at := scene.At(float32(i%3)*1.1+float32(i)*0.003, 1+float32(i/9)*1.5, float32(i/3%3)*1.1).Rotated(geom.V3(0.6, 0.8, 0), float32(i))
		g.spawn("", at, physics.Collider{Shape: physics.Box + physics.ShapeKind(i%4)}, physics.RigidBody{})
	}
	seconds := 1
	for g.ticks(60); g.Stats().Moving > 0; g.ticks(60) {
		if seconds++; seconds > 90 {
			t.Fatalf("%d bodies still move", g.Stats().Moving)
		}
	}
	t.Logf("it rests after %d s", seconds)
}
