package sim

import (
	"fmt"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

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

func TestSeamsOfAnyMakeAreNotFelt(t *testing.T) {
	var corners []geom.Vec3
	for i := range 8 {
		corners = append(corners, v3(float32(i&1)-0.5, float32(i>>1&1)-0.5, float32(i>>2)*2-1))
	}
	hull := solid(made(collide.NewHull(corners)))
	mesh := solid(made(collide.NewMesh([]geom.Vec3{corners[2], corners[3], corners[7], corners[6]}, []uint32{0, 2, 1, 0, 3, 2})))
	for _, floor := range []struct {
		name string
		kind Kind
		tile Collider
	}{{"hulls", Static, hull}, {"meshes", Static, mesh}, {"kinematic", Kinematic, cuboid(1, 1, 2)}, {"crates", Dynamic, cuboid(1, 1, 2)}} {
		for name, rider := range map[string]Collider{"ball": ball(0.25), "box": cuboid(0.5, 0.5, 0.5)} {
			for _, speed := range []float32{2, 9} {
				t.Run(fmt.Sprint(floor.name, "/", name, "/", speed), func(t *testing.T) {
					y := newYard(t)
					y.add(Static, v3(0, -1.5, 0), cuboid(40, 1, 40))
					floor.tile.Density = 100
					for x := range 12 {
						y.add(floor.kind, v3(float32(x), -0.5, 0), floor.tile)
					}
					id := y.add(Dynamic, v3(0.03, 0.25, 0.1), rider.slippery())
					y.run(10)
					height := y.at(id).Y
					y.throw(id, v3(speed, 0, 0), geom.Vec3{})
					for step := range 60 {
						y.run(1)
						if s := y.State(id); abs(s.Pose.Position.Y-height) > 0.002 || abs(s.Velocity.X-speed) > 0.01*speed {
							t.Fatalf("after step %d it is at %v with velocity %v", step, s.Pose.Position, s.Velocity)
						}
					}
				})
			}
		}
	}
}

func TestABallBouncesTrueBesideASeam(t *testing.T) {
	for _, speed := range []float32{3, 10, 60} {
		for offset := range 40 {
			y := newYard(t)
			y.Gravity = geom.Vec3{}
			y.add(Static, v3(-5, -0.5, 0), cuboid(10, 1, 10))
			y.add(Static, v3(5, -0.5, 0), cuboid(10, 1, 10))
			drop := 0.5 + float32(offset%7)/30
			id := y.add(Dynamic, v3(float32(offset-20)/100-drop, 0.25+drop, 0), ball(0.25).slippery().bouncy(1))
			y.throw(id, v3(speed, -speed, 0), geom.Vec3{})
			y.run(20)
			if v := y.State(id).Velocity; v.Distance(v3(speed, speed, 0)) > 0.02*speed {
				t.Errorf("at %v m/s and %d cm from the seam, it leaves with %v", speed, offset-20, v)
			}
		}
	}
}

func TestAShallowRampIsNoSeam(t *testing.T) {
	for _, rider := range []Collider{ball(0.25), cuboid(0.5, 0.5, 0.5)} {
		y := newYard(t)
		y.floor()
		ramp := cuboid(20, 1, 4).at(0, -0.5, 0)
		y.edit(y.add(Static, v3(1, 0, 0), ramp), func(s *State) { s.Pose.Rotation = geom.AxisAngle(v3(0, 0, 1), 0.1) })
		id := y.add(Dynamic, v3(0, 0.25, 0), rider.slippery())
		y.throw(id, v3(3, 0, 0), geom.Vec3{})
		var top float32
		for range 240 {
			y.run(1)
			top = max(top, y.at(id).Y)
		}
		y.near("the climb", top-0.25, 3*3/(2*9.81), 0.03)
	}
}
