package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// gait is a way of going. Every gait starts as the left foot lands, so that any
// two blend, and a foot on the ground moves at exactly the gait's velocity.
type gait struct {
	seconds  float32
	velocity geom.Vec3
	planted  float32 // the part of the cycle for which a foot is down
	effort   float32 // 0 for a walk, 1 for a run
}

func (k *squire) going(name string, g gait) clip {
	return clip{name: name, seconds: g.seconds, pose: func(t float32, j []motion) { k.stride(g, t, j) }}
}

func (k *squire) moves() []clip {
	walk := gait{0.8, geom.V3(0, 0, 1.4), 0.55, 0}
	return []clip{
		{name: "Idle", seconds: 3, pose: k.idle},
		k.going("Walk", walk),
		k.going("Run", gait{0.6, geom.V3(0, 0, 4), 0.28, 1}),
		k.going("WalkBack", gait{0.7, geom.V3(0, 0, -1.4), 0.55, 0}),
		k.going("StrafeLeft", gait{0.5, geom.V3(1.4, 0, 0), 0.45, 0.3}),
		k.going("StrafeRight", gait{0.5, geom.V3(-1.4, 0, 0), 0.45, 0.3}),
		{name: "Jump", seconds: 1, pose: k.jump},
		{name: "Wave", seconds: 1.6, pose: k.wave},
		{name: "Attack", seconds: 0.8, pose: k.attack},
		{name: "Cheer", seconds: 0.8, pose: k.cheer},
		{name: "March", seconds: walk.seconds, pose: k.going("", walk).pose, travel: walk.velocity.Mul(walk.seconds)},
	}
}

// curve passes smoothly through pairs of a part of the cycle and a value. It is
// 0 at both ends.
func curve(phase float32, points ...float32) float32 {
	t, from, value := phase/(2*math.Pi), float32(0), float32(0)
	for points = append(points, 1, 0); len(points) > 2 && t > points[0]; points = points[2:] {
		from, value = points[0], points[1]
	}
	x := (t - from) / (points[0] - from)
	return value + (points[1]-value)*x*x*(3-2*x)
}

// place bends a leg so that its foot is at an offset from rest, with the toes
// pitched down. The hips must have been posed.
func (k *squire) place(j []motion, i int, offset geom.Vec3, pitch float32) {
	const bone = hipHeight - kneeHeight
	turn := j[k.hips].turn
	unturn := geom.Euler(turn.X, turn.Y, turn.Z).Inverse()
	reach := unturn.Rotate(k.joints[k.foot[i]].at.Add(offset).Sub(k.joints[k.hips].at).Sub(j[k.hips].move)).Sub(k.offset(k.thigh[i]))
	bend := float32(math.Acos(min(1, math.Sqrt(float64(reach.Dot(reach)))/(2*bone))))
	thigh := geom.RotationBetween(geom.V3(0, -1, 0), reach.Normalize()).Mul(geom.Euler(-bend, 0, 0))
	j[k.thigh[i]].turn, j[k.shin[i]].turn.X = thigh.Euler(), 2*bend
	j[k.foot[i]].turn = thigh.Mul(geom.Euler(2*bend, 0, 0)).Inverse().Mul(unturn).Mul(geom.Euler(pitch, 0, 0)).Euler()
}

// stand lowers the hips, and keeps the feet on the ground or lifts them.
func (k *squire) stand(j []motion, crouch, lift float32) {
	j[k.hips].move.Y = -0.015 - crouch
	for i, s := range sides() {
		k.place(j, i, geom.V3(s.x*0.03, lift, s.x*0.04), 1.5*lift)
		j[k.forearm[i]].turn.X = -0.35
	}
}

func (k *squire) idle(t float32, j []motion) {
	j[k.hips].move.X = 0.012 * sin(t)
	k.stand(j, 0.008-0.008*cos(2*t), 0)
	j[k.chest].turn = geom.V3(0.025*sin(2*t), 0.05*sin(t), 0)
	j[k.head].turn = geom.V3(-0.04*sin(2*t-0.8), 0.2*sin(t), 0.03*sin(t+1))
	j[k.plume].turn.X = 0.1 * sin(2*t-1.6)
	for i, s := range sides() {
		j[k.arm[i]].turn.Z = s.x * 0.04 * sin(2*t-0.6)
		j[k.forearm[i]].turn.X -= 0.06 * sin(2*t-1)
	}
}

func (k *squire) stride(g gait, t float32, j []motion) {
	heading := g.velocity.Normalize()
	swing := heading.Z * cos(t) // 1 with the left foot ahead
	// A walk is highest over the planted foot, and a run lowest.
	bob := (0.025 - 0.065*g.effort) * cos(2*t-2*math.Pi*g.planted)
	j[k.hips] = motion{turn: geom.V3(0.1*g.effort*heading.Z, -0.1*swing, -0.06*heading.X), move: geom.V3(0, bob-0.055, 0)}
	j[k.spine].turn.X = (0.04 + 0.1*g.effort) * heading.Z
	j[k.chest].turn.Y = (0.22 + 0.2*g.effort) * swing
	j[k.head].turn = geom.V3(-0.16*g.effort*heading.Z+0.03*cos(2*t), 0.25*heading.X-(0.12+0.2*g.effort)*swing, 0)
	j[k.plume].turn.X = (0.12 + 0.15*g.effort) * cos(2*t-1.8)
	for i, s := range sides() {
		part := float32(math.Mod(float64(t)/(2*math.Pi)+float64(i)/2, 1))
		along, raised := 0.5-part/g.planted, float32(0)
		if x := (part - g.planted) / (1 - g.planted); x > 0 {
			along, raised = -0.5*cos(math.Pi*x)-0.3*g.effort*sin(2*math.Pi*x), sin(math.Pi*x)
		}
		foot := g.velocity.Mul(along * g.planted * g.seconds).Add(geom.V3(s.x*0.13*abs(heading.X), (0.1+0.2*g.effort)*raised, -0.05*g.effort))
		k.place(j, i, foot, raised*(0.25+0.5*g.effort-0.7*along*heading.Z))
		j[k.arm[i]].turn = geom.V3(s.x*(0.45+0.45*g.effort)*swing, 0, s.x*(0.05+0.2*abs(heading.X)))
		j[k.forearm[i]].turn.X = -0.45 - 0.85*g.effort + 0.25*s.x*swing
	}
}

// jump leaves the ground at a quarter of its time, and lands at three quarters.
func (k *squire) jump(t float32, j []motion) {
	x := (t/(2*math.Pi) - 0.5) / 0.25
	air, crouch := max(0, 1-x*x), curve(t, 0.15, 0.2, 0.26, 0, 0.72, 0, 0.82, 0.18)
	k.stand(j, crouch-0.45*air, 0.45*air+0.18*air*air)
	j[k.spine].turn.X, j[k.head].turn.X = 2*crouch, -1.2*crouch
	j[k.plume].turn.X = curve(t, 0.3, -0.5, 0.7, 0.5, 0.85, -0.3)
	for i, s := range sides() {
		j[k.arm[i]].turn = geom.V3(curve(t, 0.15, 0.7, 0.35, -0.9, 0.8, -0.3), 0, s.x*1.1*air)
	}
}

// wave uses the left hand, which leaves the right for a sword.
func (k *squire) wave(t float32, j []motion) {
	k.stand(j, 0, 0)
	up := curve(t, 0.2, 1, 0.8, 1)
	j[k.chest].turn.Z, j[k.head].turn.Z = 0.1*up, 0.12*up
	j[k.arm[0]].turn = geom.V3(-0.3*up, 0, 1.6*up)
	j[k.forearm[0]].turn = geom.V3(-0.35*(1-up), 0, up*(0.7+0.45*sin(4*t)))
	j[k.hand[0]].turn.Z = 0.3 * up * sin(4*t-1)
}

// attack is a cut with the right hand, which lands half way through.
func (k *squire) attack(t float32, j []motion) {
	back, cut := curve(t, 0.33, 1, 0.5, 0), curve(t, 0.33, 0, 0.5, 1, 0.65, 1)
	j[k.hips] = motion{turn: geom.V3(0, 0.2*(cut-back), 0), move: geom.V3(0, 0, 0.1*cut-0.04*back)}
	k.stand(j, 0.09*cut, 0)
	j[k.spine].turn.X = 0.3*cut - 0.12*back
	j[k.chest].turn.Y, j[k.head].turn = 0.45*(cut-back), geom.V3(-0.2*cut, 0.55*(back-cut), 0)
	j[k.plume].turn.X = 0.5*cut - 0.2*back
	j[k.arm[1]].turn = geom.V3(-2.3*back-1.1*cut, -0.5*back, 0)
	j[k.forearm[1]].turn.X, j[k.hand[1]].turn.X = -0.35-0.7*back+0.25*cut, 0.9*cut
	j[k.arm[0]].turn = geom.V3(0.5*cut-0.6*back, 0, 0.3*(cut+back))
}

func (k *squire) cheer(t float32, j []motion) {
	hop := 0.14 * sin(t)
	k.stand(j, -hop*0.9, max(0, hop))
	j[k.head].turn.X, j[k.plume].turn.X = -0.2-0.1*sin(t), -0.35*cos(t)
	for i, s := range sides() {
		j[k.arm[i]].turn = geom.V3(-0.3, 0, s.x*(1.85+0.3*sin(t)))
		j[k.forearm[i]].turn = geom.V3(0, 0, s.x*(0.55-0.35*sin(t)))
	}
}
