package sim

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

func sheet(size float32) Collider {
	h := size / 2
	return solid(made(collide.NewMesh([]geom.Vec3{v3(0, -h, -h), v3(0, h, -h), v3(0, h, h), v3(0, -h, h)}, []uint32{0, 2, 1, 0, 3, 2})))
}

func anyVec(r *rand.Rand, size float32) geom.Vec3 {
	return v3(r.Float32()*2-1, r.Float32()*2-1, r.Float32()*2-1).Mul(size)
}

func anyRotation(r *rand.Rand) geom.Quat {
	v := anyVec(r, 3.2)
	return geom.Euler(v.X, v.Y, v.Z)
}

func TestNothingPassesAThinWall(t *testing.T) {
	shots := map[string][]Collider{
		"box":      {cuboid(0.5, 0.5, 0.5)},
		"compound": {cuboid(0.3, 0.3, 0.3).at(0, 0.4, 0), cuboid(0.3, 0.3, 0.3).at(0, -0.4, 0)},
		"pellet":   {ball(0.01)},
		"plank":    {cuboid(2, 0.05, 0.2)},
		"capsule":  {solid(made(collide.NewCapsule(0.05, 1)))},
	}
	walls := map[string]Collider{"box": cuboid(0.02, 2000, 2000), "mesh": sheet(2000)}
	tries := 24
	if testing.Short() {
		tries = 4
	}
	for name, shot := range shots {
		for wallName, wall := range walls {
			t.Run(name+"/"+wallName, func(t *testing.T) {
				r := rand.New(rand.NewPCG(1, 2))
				for try := range tries {
					y := newYard(t)
					y.add(Kind(try%2), v3(0, 0, 0), wall)
					id := y.add(Dynamic, v3(-3-10*r.Float32(), 0, 0), shot...)
					velocity, spin := v3(500, 0, 0), geom.Vec3{}
					if try > 1 {
						y.edit(id, func(s *State) { s.Pose.Rotation = anyRotation(r) })
						velocity, spin = v3(480, 0, 0).Add(anyVec(r, 100)).Mul(1/float32(1+try%3*3)), anyVec(r, 60)
					}
					y.throw(id, velocity, spin)
					for step := range 40 {
						y.run(1)
						for _, c := range y.Colliders(id) {
							if x := y.ColliderPose(c).Position.X; x > 0 {
								t.Fatalf("try %d: a collider is at x = %v after step %d", try, x, step)
							}
						}
					}
					if heard := y.heard(); len(heard) < 2 || heard[0] != 'E' {
						t.Errorf("try %d: heard %q, want a hit", try, heard)
					}
				}
			})
		}
	}
}

func TestABulletPassesItsMomentumToAPlate(t *testing.T) {
	for _, asleep := range []bool{false, true} {
		y := newYard(t)
		y.Gravity = geom.Vec3{}
		plate, bullet := y.add(Dynamic, v3(0, 0, 0), cuboid(0.01, 1, 1)), y.add(Dynamic, v3(-11, 0, 0), ball(0.01))
		y.tune(plate, func(b *Body) { b.Mass = 1 })
		y.tune(bullet, func(b *Body) { b.Mass = 0.02 })
		y.edit(plate, func(s *State) { s.Asleep = asleep })
		y.throw(bullet, v3(400, 0, 0), geom.Vec3{})
		y.run(10)
		y.near("the plate's speed", y.State(plate).Velocity.X, 8/1.02, 0.08)
		y.near("the momentum", y.State(plate).Velocity.X+0.02*y.State(bullet).Velocity.X, 8, 0.01)
		if y.at(bullet).X > y.at(plate).X {
			t.Errorf("the bullet is at %v, beyond the plate at %v", y.at(bullet), y.at(plate))
		}
	}
}

func TestBulletsMeetHeadOn(t *testing.T) {
	y := newYard(t)
	y.Gravity = geom.Vec3{}
	a, b := y.add(Dynamic, v3(-7, 0, 0), ball(0.05).bouncy(1)), y.add(Dynamic, v3(9, 0, 0), ball(0.05))
	y.throw(a, v3(300, 0, 0), geom.Vec3{})
	y.throw(b, v3(-100, 0, 0), geom.Vec3{})
	y.run(6)
	y.near("a's speed", y.State(a).Velocity.X, -100, 2)
	y.near("b's speed", y.State(b).Velocity.X, 300, 2)
}

func TestRestitutionHoldsAtAnySpeed(t *testing.T) {
	for _, speed := range []float32{2, 5, 12, 40, 500} {
		for offset := range 7 {
			y := newYard(t)
			y.Gravity = geom.Vec3{}
			y.add(Static, v3(0, 0, 0), cuboid(0.02, 10, 10))
			id := y.add(Dynamic, v3(-0.3-speed*tick*(1+float32(offset)/7), 0, 0), ball(0.25).bouncy(0.6))
			y.throw(id, v3(speed, 0, 0), geom.Vec3{})
			y.run(12)
			y.near(fmt.Sprint("the rebound from ", speed), y.State(id).Velocity.X, -0.6*speed, 0.01*speed)
			log := y.log
			if heard := y.heard(); heard != "EHX" {
				t.Fatalf("at %v m/s, heard %q", speed, heard)
			}
			y.near("the impulse", log[1].Impulse/y.Mass(id), 1.6*speed, 0.02*speed)
			y.near("the speed of the hit", log[1].Speed, speed, 0.01*speed)
			y.near("the point of the hit", log[1].Point.X, -0.01, 0.01)
		}
	}
}

func TestANearMissIsAMiss(t *testing.T) {
	for _, speed := range []float32{3, 10, 30, 500} {
		for offset := range 12 {
			for _, shot := range []Collider{ball(0.25), cuboid(0.5, 0.5, 0.5)} {
				y := newYard(t)
				y.Gravity = geom.Vec3{}
				y.add(Kind(offset%3), v3(0, -0.5, 0), cuboid(1, 1, 1))
				id := y.add(Dynamic, v3(-1-speed*tick*float32(offset)/12, 0.26, 0), shot)
				y.throw(id, v3(speed, 0, 0), geom.Vec3{})
				y.run(int(120/speed) + 2)
				if v, heard := y.State(id).Velocity, y.heard(); v.Distance(v3(speed, 0, 0)) > 1e-4*speed || heard != "" {
					t.Fatalf("a %v passing at %v m/s ends with %v, and heard %q", shot.Shape.Kind(), speed, v, heard)
				}
			}
		}
	}
}

func TestAFastKinematicBodyStrikes(t *testing.T) {
	for _, asleep := range []bool{false, true} {
		y := newYard(t)
		y.Gravity = geom.Vec3{}
		bat, id := y.add(Kinematic, v3(-4, 0, 0), cuboid(0.05, 1, 1)), y.add(Dynamic, v3(0, 0, 0), ball(0.05).bouncy(0.5))
		y.edit(id, func(s *State) { s.Asleep = asleep })
		y.throw(bat, v3(100, 0, 0), geom.Vec3{})
		y.run(6)
		y.near("the ball's speed", y.State(id).Velocity.X, 150, 2)
		y.near("the bat's place", y.at(bat).X, 6, 1e-3)
	}
}

func TestAFallingStackKeepsItsOrder(t *testing.T) {
	y := newYard(t)
	y.floor()
	var ids []BodyID
	for i := range 4 {
		ids = append(ids, y.add(Dynamic, v3(0, 5+0.5*float32(i), 0), cuboid(2, 0.5, 2)))
		y.throw(ids[i], v3(0, -100, 0), geom.Vec3{})
	}
	y.run(3)
	for i, id := range ids {
		y.near("a box's height on landing", y.at(id).Y, 0.25+0.5*float32(i), 0.05)
	}
}

func TestALandingIsOneHit(t *testing.T) {
	for offset := range 40 {
		y := newYard(t)
		y.floor()
		height := 1 + float32(offset)/400
		id := y.add(Dynamic, v3(3, 0.5+height, 0), cuboid(1, 1, 1))
		y.run(50)
		log := y.log
		if heard := y.heard(); heard != "EH" {
			t.Fatalf("from %v m, heard %q", height, heard)
		}
		speed := geom.Sqrt(2 * 9.81 * height)
		y.near("the speed", log[1].Speed, speed, 0.2)
		y.near("the impulse", log[1].Impulse/y.Mass(id), speed, 0.4)
		y.near("the point", log[1].Point.Distance(v3(3, 0, 0)), 0, 0.01)
		y.near("the normal", log[1].Normal.Y, 1, 1e-4)
	}
}

func TestADiscreteBodyIsNotSwept(t *testing.T) {
	y := newYard(t)
	y.add(Static, v3(0, 0, 0), cuboid(0.02, 10, 10))
	id := y.add(Dynamic, v3(-4, 0, 0), ball(0.1))
	y.tune(id, func(b *Body) { b.Discrete = true })
	y.throw(id, v3(480, 0, 0), geom.Vec3{})
	y.run(1)
	y.near("x", y.at(id).X, 4, 0.01)
}

func TestNothingLeavesAClosedRoom(t *testing.T) {
	for seed := range uint64(3) {
		r := rand.New(rand.NewPCG(seed, 5))
		y := newYard(t)
		for _, side := range []float32{-4, 4} {
			y.add(Static, geom.Vec3{}, cuboid(0.02, 9, 9).at(side, 0, 0), cuboid(9, 0.02, 9).at(0, side, 0), cuboid(9, 9, 0.02).at(0, 0, side))
		}
		var ids []BodyID
		for i := range 12 {
			c := anyCollider(r).bouncy(r.Float32())
			c.Trigger, c.Mask = false, AllLayers
			ids = append(ids, y.add(Dynamic, v3(float32(i%3*2-2), float32(i/3%2*3-1), float32(i/6*3-1)), c))
		}
		for step := range 90 {
			if step%5 == 0 {
				y.throw(ids[r.IntN(len(ids))], anyVec(r, 280), anyVec(r, 50))
			}
			y.run(1)
			for _, id := range ids {
				if at := y.at(id).Abs(); max(at.X, at.Y, at.Z) > 4 {
					t.Fatalf("seed %d: after step %d a %v is at %v", seed, step, y.Collider(y.Colliders(id)[0]).Shape.Kind(), y.at(id))
				}
			}
		}
	}
}

func TestAFastWheelLosesNoTime(t *testing.T) {
	wheel := solid(made(collide.NewCylinder(0.3, 0.2)))
	wheel.Local.Rotation = geom.AxisAngle(v3(1, 0, 0), geom.Radians(90))
	y := newYard(t)
	y.floor()
	id := y.add(Dynamic, v3(0, 0.3, 0), wheel)
	y.throw(id, v3(30, 0, 0), v3(0, 0, -100))
	y.run(60)
	y.near("the distance", y.at(id).X, 30, 0.3)
	y.near("the height", y.at(id).Y, 0.3, 0.005)
}

func TestASpinningPaddleStrikes(t *testing.T) {
	for _, spin := range []float32{5, 20, 60} {
		for offset := range 10 {
			y := newYard(t)
			y.Gravity = geom.Vec3{}
			paddle, id := y.add(Kinematic, v3(0, 0, 0), cuboid(1.5, 0.3, 0.02).at(0.75, 0, 0)), y.add(Dynamic, v3(1, 0, 0), ball(0.03))
			y.edit(paddle, func(s *State) { s.Pose.Rotation = geom.AxisAngle(v3(0, 1, 0), -0.1-spin*tick*float32(offset)/10) })
			y.throw(paddle, geom.Vec3{}, v3(0, spin, 0))
			for range 4 {
				y.run(1)
				if at := y.State(paddle).Pose.Local(y.at(id)); at.X > 0 && at.X < 1.5 && at.Z > 0 {
					t.Errorf("at %v rad/s, offset %d, the ball is behind the paddle at %v", spin, offset, at)
				}
			}
			// At a radian a step the ball is carried round too far before it slides off.
			if v := y.State(id).Velocity; v.Len() < 0.9*spin || v.Len() > 1.7*spin || spin < 60 && v.Z > 0 {
				t.Errorf("at %v rad/s, offset %d, the ball leaves with %v", spin, offset, v)
			}
		}
	}
}

func TestJointedBodiesStopAtAWall(t *testing.T) {
	y := newYard(t)
	y.add(Static, v3(0, 0, 0), cuboid(0.02, 200, 200))
	var ids []BodyID
	for i := range 4 {
		ids = append(ids, y.add(Dynamic, v3(-9-float32(i)/2, float32(i)/2, 0), cuboid(0.3, 0.3, 0.3)))
		y.throw(ids[i], v3(300, 0, 0), geom.Vec3{})
		if i > 0 {
			frames := [2]collide.Pose{{Position: v3(-0.25, 0.25, 0)}, {Position: v3(0.25, -0.25, 0)}}
			_ = y.SetJoint(uint64(i), Joint{Bodies: [2]BodyID{ids[i-1], ids[i]}, Frames: frames, Rules: solve.JointRules{Kind: solve.Ball}})
		}
	}
	y.run(60)
	for i, id := range ids {
		if at := y.at(id); at.X > 0 || i > 0 && at.Distance(y.at(ids[i-1])) > 0.75 {
			t.Errorf("link %d is at %v", i, at)
		}
	}
}
