package sim

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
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
			y.near("the point of the hit", log[1].Point.X, -0.01, 0.13)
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
	y.run(120)
	for i, id := range ids {
		y.near("a box's height", y.at(id).Y, 0.25+0.5*float32(i), 0.02)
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

func TestSeamsAreNotFelt(t *testing.T) {
	capsule := solid(made(collide.NewCapsule(0.25, 1.5)))
	capsule.Local.Rotation = geom.AxisAngle(v3(0, 0, 1), geom.Radians(90))
	riders := map[string]Collider{"rolling ball": ball(0.25), "box": cuboid(0.5, 0.5, 0.5).slippery(), "capsule": capsule.slippery()}
	for name, rider := range riders {
		for _, speed := range []float32{0.5, 3, 11, 47} {
			for _, slant := range []float32{0, 0.3} {
				t.Run(fmt.Sprint(name, "/", speed, "/", slant), func(t *testing.T) {
					y := newYard(t)
					for x := range int(speed) + 3 {
						for z := -1; z < 2+int(slant*speed); z++ {
							y.add(Static, v3(float32(x), -0.5, float32(z)+0.5), cuboid(1, 1, 1))
						}
					}
					id := y.add(Dynamic, v3(0.2, 0.25, 0), rider)
					y.run(10)
					height, velocity, spin := y.at(id).Y, v3(speed, 0, slant*speed), geom.Vec3{}
					if rider.Friction > 0 {
						spin = v3(0, 1, 0).Cross(velocity).Mul(1 / 0.25)
					}
					y.throw(id, velocity, spin)
					for step := range 60 {
						y.run(1)
						if s := y.State(id); abs(s.Pose.Position.Y-height) > 0.002 || s.Velocity.Distance(velocity) > 0.01*speed+0.02 {
							t.Fatalf("after step %d it is at %v with velocity %v", step, s.Pose.Position, s.Velocity)
						}
					}
					y.near("the distance", y.at(id).X-0.2, speed, 0.01*speed)
				})
			}
		}
	}
}

func TestAKerbIsNoSeam(t *testing.T) {
	y := newYard(t)
	y.floor()
	y.add(Static, v3(2, 0.015, 0), cuboid(1, 0.03, 4))
	id := y.add(Dynamic, v3(0, 0.25, 0), cuboid(1, 0.5, 1).slippery())
	y.throw(id, v3(1, 0, 0), geom.Vec3{})
	y.run(120)
	if x := y.at(id).X; x > 1.01 {
		t.Errorf("it got to x = %v", x)
	}
}
