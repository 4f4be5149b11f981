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

var alongX, alongY, alongZ = geom.V3(1, 0, 0), geom.V3(0, 1, 0), geom.V3(0, 0, 1)

// freeBody is a body without damping that never sleeps.
func freeBody(mass float32) physics.RigidBody {
	return physics.RigidBody{Mass: mass, AngularDamping: physics.None, NoSleep: true}
}

func weightless(mass float32) physics.RigidBody {
	b := freeBody(mass)
	b.GravityScale = physics.None
	return b
}

func sphereOf(diameter float32) physics.Collider {
	return physics.Collider{Shape: physics.Sphere, Size: geom.V3(diameter, diameter, diameter)}
}

func placed(v geom.Vec3) scene.Transform { return scene.At(v.X, v.Y, v.Z) }

// join ties a body at a point of the world, from an object of its own.
func (g game) join(body ecs.Entity, at geom.Vec3, j physics.Joint) ecs.Entity {
	j.Body = body
	return g.spawn("", placed(at), j)
}

// door is a weightless slab of 20 kg, 1 m wide, hinged at its edge on the Y axis.
func (g game) door(j physics.Joint) (door, hinge ecs.Entity) {
	door = g.spawn("/door", scene.At(0.5, 1, 0), physics.Collider{Size: geom.V3(1, 2, 0.1)}, weightless(20))
	j.Kind = physics.HingeJoint
	return door, g.spawn("/door/hinge", scene.At(-0.5, 0, 0), j)
}

const doorInertia = 20 * (1.01/12 + 0.25) // about its hinge

// swings runs ticks, and returns a value's mean period and its peaks.
func (g game) swings(ticks int, value func() float32) (period float32, peaks []float32) {
	var rises []float32
	var peak float32
	for i, was := 0, value(); i < ticks; i++ {
		g.ticks(1)
		now := value()
		if was < 0 && now >= 0 {
			rises = append(rises, (float32(i)+was/(was-now))/60)
		} else if was > 0 && now <= 0 && len(rises) > 0 {
			peaks, peak = append(peaks, peak), 0
		}
		if was = now; len(rises) > 0 {
			peak = max(peak, now)
		}
	}
	if len(peaks) < 2 {
		g.t.Fatalf("it swung %d times", len(peaks))
	}
	return (rises[len(rises)-1] - rises[0]) / float32(len(rises)-1), peaks
}

func TestAPendulumHasItsPeriod(t *testing.T) {
	const length, radius = 2, 0.05
	for _, kind := range []physics.JointKind{physics.BallJoint, physics.HingeJoint, physics.DistanceJoint} {
		for _, degrees := range []float64{5, 90, 150} {
			t.Run(fmt.Sprint(kind.Names()[kind], degrees), func(t *testing.T) {
				g, amplitude := newGame(t), degrees*math.Pi/180
				start := geom.V3(length*float32(math.Sin(amplitude)), -length*float32(math.Cos(amplitude)), 0)
				bob := g.spawn("", placed(start), sphereOf(2*radius), freeBody(3))
				if kind == physics.DistanceJoint {
					g.join(bob, start, physics.Joint{Kind: kind})
				} else {
					g.join(bob, geom.Vec3{}, physics.Joint{Kind: kind, Axis: alongZ})
				}
				// The exact period, by the arithmetic-geometric mean.
				a, b := 1.0, math.Cos(amplitude/2)
				for range 8 {
					a, b = (a+b)/2, math.Sqrt(a*b)
				}
				want := float32(2 * math.Pi * math.Sqrt(length/9.81) / a)
				period, peaks := g.swings(int(want*60*3), func() float32 { return geom.Atan2(g.at(bob).X, -g.at(bob).Y) })
				g.near("the period", period, want, 0.005*want)
				g.near("the last swing", peaks[len(peaks)-1], float32(amplitude), 0.01*float32(amplitude))
				g.near("the length", g.at(bob).Len(), length, 0.002)
			})
		}
	}
}

func TestASpringHasItsFrequencyAndDecay(t *testing.T) {
	const hertz, ratio = 2, 0.05
	for _, kind := range []physics.JointKind{physics.HingeJoint, physics.SliderJoint, physics.DistanceJoint, physics.BallJoint} {
		for _, mass := range []float32{0.1, 500} {
			g := newGame(t)
			body := g.spawn("", scene.At(1, 0, 0), physics.Collider{}, weightless(mass))
			j, at := physics.Joint{Kind: kind, Frequency: hertz, DampingRatio: ratio, Target: 0.3}, geom.Vec3{}
			switch kind {
			case physics.DistanceJoint:
				j.Target, at = 1.3, g.at(body)
			case physics.BallJoint:
				j.Axis = alongX
			}
			e := g.join(body, at, j)
			g.ticks(1)
			period, peaks := g.swings(180, func() float32 { return g.Joints.Read(e).Angle + g.Joints.Read(e).Travel - j.Target })
			what, damped := fmt.Sprint("of a ", kind.Names()[kind], " with ", mass, " kg"), math.Sqrt(1-ratio*ratio)
			decay := float32(math.Log(float64(peaks[0]/peaks[len(peaks)-1]))) / float32(len(peaks)-1)
			g.near("the period "+what, period, float32(1/(hertz*damped)), 0.0025)
			g.near("the decay "+what, decay, float32(2*math.Pi*ratio/damped), 0.01)
		}
	}
}

func TestASpringOfNoLengthPullsToAMovingPoint(t *testing.T) {
	g := newGame(t)
	crate := g.crate("/crate", 0, 0, 0)
	grip := g.spawn("/crate/grip", physics.Joint{Kind: physics.DistanceJoint, Frequency: 3, DampingRatio: 1})
	g.ticks(120)
	if !g.Bodies.Read(crate).Asleep {
		t.Error("it does not sleep")
	}
	g.Joints.Get(grip).OtherAnchor = geom.V3(2, 1, -1)
	g.ticks(60)
	const w = 2 * math.Pi * 3
	g.nearVec("the crate", g.at(crate), geom.V3(2, 1-9.81/(w*w), -1), 0.002)
}

func TestAMotorGainsSpeedByItsTorqueAndCountsTurns(t *testing.T) {
	g := newGame(t)
	door, hinge := g.door(physics.Joint{MotorSpeed: -3, MotorForce: 10})
	g.ticks(60)
	const gain = 10 / doorInertia
	g.near("the speed after a second", g.Bodies.Read(door).AngularVelocity.Y, -gain, 0.005*gain)
	g.nearVec("the torque", g.Joints.Read(hinge).Torque, geom.V3(0, -10, 0), 0.01)
	g.ticks(540)
	g.near("the final speed", g.Bodies.Read(door).AngularVelocity.Y, -3, 0.002)
	g.near("the angle", g.Joints.Read(hinge).Angle, -3*(10-1.5/gain), 0.03)
	g.near("the pull of the hinge", g.Joints.Read(hinge).Force.Len(), 20*9*0.5, 0.5)
}

func TestAMotorStallsUnderTooMuchLoad(t *testing.T) {
	for force, want := range map[float32]float32{120: 0.5, 98.1: 0, 80: -1.81} {
		g := newGame(t)
		lift := g.spawn("/lift", physics.Collider{}, freeBody(10))
		g.spawn("/lift/rail", physics.Joint{Kind: physics.SliderJoint, MotorSpeed: 0.5, MotorForce: force})
		g.ticks(60)
		g.nearVec(fmt.Sprint("the velocity at ", force, " N"), g.Bodies.Read(lift).Velocity, geom.V3(0, want, 0), 0.005)
	}
}

func TestASlowMotorDoesNotFallAsleep(t *testing.T) {
	g := newGame(t)
	hand := g.crate("/hand", 0, 0, 0)
	pin := g.join(hand, geom.Vec3{}, physics.Joint{Kind: physics.HingeJoint, MotorSpeed: 0.01, MotorForce: 1})
	g.ticks(180)
	g.near("the angle", g.Joints.Read(pin).Angle, 0.03, 0.001)
}

func TestAMotorLiftsALoadOnALightArm(t *testing.T) {
	g := newGame(t)
	arm := g.spawn("", scene.At(1, 0, 0), physics.Collider{Size: geom.V3(2, 0.1, 0.1)}, freeBody(1))
	load := g.spawn("", scene.At(2, 0, 0), sphereOf(0.5), freeBody(100))
	g.join(load, geom.V3(2, 0, 0), physics.Joint{Kind: physics.BallJoint, Other: arm})
	pin := g.join(arm, geom.Vec3{}, physics.Joint{Kind: physics.HingeJoint, Axis: alongZ, MotorSpeed: 0.5, MotorForce: 1e5, Min: -1, Max: 0.75})
	for i := range 60 {
		g.ticks(1)
		g.near("the angle", g.Joints.Read(pin).Angle, 0.5*float32(i+1)/60, 0.01)
	}
	g.ticks(60)
	g.near("the angle at the limit", g.Joints.Read(pin).Angle, 0.75, 0.02)
}

func TestLimitsHold(t *testing.T) {
	for _, spin := range []float32{40, -40} {
		g := newGame(t)
		door, hinge := g.door(physics.Joint{Min: -0.5, Max: 4}) // past half a turn
		g.Bodies.Get(door).AngularVelocity.Y = spin
		farthest := float32(0)
		for range 60 {
			g.ticks(1)
			farthest = max(farthest, g.Joints.Read(hinge).Angle*spin/40)
		}
		g.near("the farthest angle", farthest, max(4*spin/40, 0.5), 0.01)
	}

	g := newGame(t)
	slope := geom.V3(3, -4, 0)
	sled := g.crate("", 0, 0, 0)
	rail := g.join(sled, geom.V3(0, 0.5, 0), physics.Joint{Kind: physics.SliderJoint, Axis: slope, Min: -1, Max: 2.5})
	weight := g.crate("", 10, 0, 0)
	rope := g.join(weight, geom.V3(10, 0.5, 0), physics.Joint{Kind: physics.DistanceJoint, OtherAnchor: geom.V3(10, 1, 0), Max: 3})
	g.ticks(30)
	g.near("the travel", g.Joints.Read(rail).Travel, 0.8*9.81/8, 0.015)
	g.near("the slack rope's length", g.Joints.Read(rope).Travel, 0.5+9.81/8, 0.015)
	g.ticks(90)
	g.nearVec("the sled", g.at(sled), slope.Mul(0.5), 0.002)
	g.near("the sled's turn", g.scene.Transforms.Read(sled).Rotation.Angle(geom.Quat{}), 0, 0.002)
	g.near("the taut rope's length", g.Joints.Read(rope).Travel, 3, 0.002)
	g.nearVec("the rope's pull", g.Joints.Read(rope).Force, geom.V3(0, 9.81, 0), 0.01)
}

func TestABallStaysInItsConeAndTwist(t *testing.T) {
	g := newGame(t)
	limb := g.spawn("/limb", scene.At(0, 0.5, 0), physics.Collider{Size: geom.V3(0.3, 1, 0.3)}, freeBody(4))
	socket := g.spawn("/limb/socket", scene.At(0, -0.5, 0), physics.Joint{Kind: physics.BallJoint, Cone: 0.7, Min: -0.2, Max: 0.4})
	var swing, least, most float32
	for i := range 300 {
		if i%30 == 0 {
			s, c := geom.Sincos(float32(i))
			g.Bodies.Get(limb).AngularVelocity = geom.V3(15*s, 12*float32(i/30%2*2-1), 15*c)
		}
		g.ticks(1)
		twist := g.Joints.Read(socket).Angle
		swing, least, most = max(swing, g.at(limb).Angle(alongY)), min(least, twist), max(most, twist)
	}
	g.near("the widest swing", swing, 0.7, 0.01)
	g.near("the least twist", least, -0.2, 0.02)
	g.near("the most twist", most, 0.4, 0.02)
}

func TestAFixedJointCarriesALever(t *testing.T) {
	g := newGame(t)
	shelf := g.crate("", 2, 0, 0)
	bolt := g.join(shelf, geom.Vec3{}, physics.Joint{})
	g.ticks(20)
	g.nearVec("the shelf", g.at(shelf), geom.V3(2, 0, 0), 0.005)
	g.nearVec("the force", g.Joints.Read(bolt).Force, geom.V3(0, 9.81, 0), 0.01)
	g.nearVec("the torque", g.Joints.Read(bolt).Torque, geom.V3(0, 0, 2*9.81), 0.02)
}

func TestJointsKeepMomentum(t *testing.T) {
	for _, j := range []physics.Joint{
		{}, {Kind: physics.BallJoint, Cone: 0.5, Frequency: 1}, {Kind: physics.HingeJoint, MotorSpeed: 2, MotorForce: 5},
		{Kind: physics.SliderJoint, Axis: alongX, Min: -0.3, Max: 0.5}, {Kind: physics.DistanceJoint},
	} {
		g := newGame(t)
		a, b := g.spawn("", sphereOf(1), weightless(2)), g.spawn("", scene.At(2, 0, 0), sphereOf(1), weightless(5))
		j.Other = a
		g.join(b, geom.V3(1, 0.2, 0), j)
		g.Bodies.Get(a).Velocity, g.Bodies.Get(b).AngularVelocity = geom.V3(1, 3, -2), geom.V3(4, 0, 1)
		momenta := func() (linear, angular geom.Vec3) {
			for _, e := range []ecs.Entity{a, b} {
				body := g.Bodies.Read(e)
				p := body.Velocity.Mul(body.Mass)
				linear, angular = linear.Add(p), angular.Add(g.at(e).Cross(p)).Add(body.AngularVelocity.Mul(0.1*body.Mass))
			}
			return linear, angular
		}
		linear, angular := momenta()
		g.ticks(180)
		linearNow, angularNow := momenta()
		g.nearVec("the momentum with a "+j.Kind.Names()[j.Kind], linearNow, linear, 0.001)
		g.nearVec("the angular momentum with a "+j.Kind.Names()[j.Kind], angularNow, angular, 0.01*angular.Len())
	}
}
