package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// The hero's colours.
const (
	shell  rgb = 0xf4f1ea
	orange rgb = 0xf5812a
	navy   rgb = 0x2b3555
	teal   rgb = 0x2fc4c0
	gold   rgb = 0xffd24a
	visor  rgb = 0x141b33
	glow   rgb = 0x9df6ff
	blush  rgb = 0xf0739a
)

// astronaut is the hero while it is being built.
type astronaut struct {
	*figure
	hips, chest, head, antenna      int
	arm, forearm, thigh, shin, foot [2]int // left, right
	shell, orange, navy, teal, gold patch
}

// hero is a small astronaut with a big helmet.
func hero() ([]byte, error) {
	a := astronaut{figure: newFigure("Hero", 512)}
	a.shell, a.orange, a.navy = a.atlas.swatch(shell), a.atlas.swatch(orange), a.atlas.swatch(navy)
	a.teal, a.gold = a.atlas.swatch(teal), a.atlas.swatch(gold)
	a.hips = a.joint("hips", noParent, 0, 0.64, 0)
	a.chest = a.joint("chest", a.hips, 0, 0.78, 0)
	a.head = a.joint("head", a.chest, 0, 1.1, 0)
	a.antenna = a.joint("antenna", a.head, 0.2, 1.6, -0.05)
	a.buildBody()
	a.buildHelmet()
	for i, s := range sides() {
		a.buildArm(i, s)
		a.buildLeg(i, s)
	}
	a.clips = []clip{{name: "Idle", seconds: 3, pose: a.idle}, {name: "Run", seconds: 0.6, pose: a.run}}
	return a.glb()
}

func (a *astronaut) buildBody() {
	hips, waist, chest := on(a.hips), binding{a.hips, a.chest}, on(a.chest)
	a.add(shape{sides: 14, boxy: 0.15, rings: []ring{
		{0.52, 0, 0, hips, a.orange},
		{0.56, 0.18, 0.14, hips, patch{}},
		{0.67, 0.235, 0.18, hips, a.navy},
		{0.68, 0.25, 0.195, hips, patch{}},
		{0.74, 0.25, 0.195, waist, patch{}},
		{0.75, 0.235, 0.18, waist, a.orange},
		{0.92, 0.24, 0.185, chest, patch{}},
		{1.04, 0.2, 0.16, chest, a.teal},
		{1.05, 0.235, 0.215, chest, patch{}},
		{1.11, 0.24, 0.22, chest, patch{}},
		{1.14, 0, 0, chest, patch{}},
	}})
	// The buckle, and a badge on the chest.
	a.add(shape{at: geom.V3(0, 0.71, 0.19), sides: 8, boxy: 0.5, rings: ball(4, 0.055, 0.05, 0.025, hips, a.gold)})
	a.add(shape{at: geom.V3(0, 0.9, 0.17), sides: 8, boxy: 0.5, rings: ball(4, 0.12, 0.085, 0.045, chest, a.shell)})
	for i, light := range []patch{a.teal, a.orange, a.navy} {
		a.add(shape{at: geom.V3(float32(i-1)*0.06, 0.9, 0.207), sides: 6, rings: ball(3, 0.022, 0.022, 0.018, chest, light)})
	}
	// A player mostly sees the back, so that is where the detail is.
	a.add(shape{at: geom.V3(0, 0, -0.25), sides: 12, boxy: 0.6, rings: []ring{
		{0.7, 0, 0, chest, a.shell},
		{0.7, 0.15, 0.07, chest, patch{}},
		{0.74, 0.18, 0.1, chest, patch{}},
		{1.03, 0.18, 0.1, chest, patch{}},
		{1.07, 0.15, 0.07, chest, patch{}},
		{1.07, 0, 0, chest, patch{}},
	}})
	for _, s := range sides() {
		a.add(shape{at: geom.V3(s.x*0.085, 0, -0.37), sides: 8, rings: []ring{
			{0.66, 0, 0, chest, a.gold},
			{0.62, 0.066, 0.066, chest, a.navy},
			{0.72, 0.04, 0.04, chest, a.teal},
			{0.75, 0.072, 0.072, chest, patch{}},
			{0.9, 0.072, 0.072, chest, a.shell},
			{0.93, 0.072, 0.072, chest, a.teal},
			{0.99, 0.062, 0.062, chest, patch{}},
			{1.03, 0, 0, chest, patch{}},
		}})
	}
}

func (a *astronaut) buildHelmet() {
	head := on(a.head)
	a.add(shape{at: geom.V3(0, 1.38, 0.01), sides: 20, rings: ball(12, 0.37, 0.33, 0.35, head, a.atlas.globe(0, 0.5, helmet))})
	for _, s := range sides() {
		a.add(shape{at: geom.V3(s.x*0.33, 1.36, 0), turn: geom.Euler(0, 0, -s.x*math.Pi/2), sides: 10, rings: []ring{
			{0, 0.125, 0.125, head, a.orange},
			{0.065, 0.11, 0.11, head, patch{}},
			{0.08, 0.065, 0.065, head, a.navy},
			{0.085, 0, 0, head, patch{}},
		}})
	}
	antenna, base, lean := on(a.antenna), a.joints[a.antenna].at, geom.Euler(-0.1, 0, -0.35)
	a.add(shape{at: base, turn: lean, sides: 5, rings: []ring{{0, 0.018, 0.018, head, a.navy}, {0.2, 0.01, 0.01, antenna, patch{}}}})
	a.add(shape{at: base.Add(lean.Rotate(geom.V3(0, 0.21, 0))), sides: 8, rings: ball(5, 0.045, 0.045, 0.045, antenna, a.gold)})
}

// helmet paints a smiling visor in front, a stripe on top and a star behind.
func helmet(d geom.Vec3) rgb {
	x, y := abs(d.X), d.Y
	if d.Z < 0 {
		if star := math.Sqrt(float64(x)) + math.Sqrt(float64(abs(y-0.12))); star < 0.57 {
			return gold
		}
		if oval(x, y-0.12, 0.37, 0.39) {
			return navy
		}
	}
	// The visor is a rectangle with well rounded corners.
	pane := math.Pow(float64(x)/0.76, 2.8) + math.Pow(float64(abs(y+0.04))/0.52, 2.8)
	switch {
	case d.Z < 0 || pane > 1.35:
		if x < 0.13 && y > 0.3 {
			return orange
		}
		return shell
	case pane > 1:
		return teal
	case oval(x-0.3, y-0.03, 0.1, 0.17):
		return glow
	case y < -0.2 && oval(x, y+0.15, 0.15, 0.15) && !oval(x, y+0.11, 0.15, 0.14):
		return glow
	case oval(x-0.49, y+0.22, 0.09, 0.05):
		return blush
	case d.X < -0.3 && y > 0.22 && pane > 0.6 && pane < 0.76:
		return 0x55648f // a reflection
	}
	return visor
}

func (a *astronaut) buildArm(i int, s side) {
	shoulder, hang := geom.V3(s.x*0.25, 0.98, 0), geom.Euler(0, 0, s.x*0.25)
	elbow := shoulder.Add(hang.Rotate(geom.V3(0, -0.18, 0)))
	a.arm[i] = a.joint("arm"+s.suffix, a.chest, shoulder.X, shoulder.Y, 0)
	a.forearm[i] = a.joint("forearm"+s.suffix, a.arm[i], elbow.X, elbow.Y, 0)
	upper, lower := on(a.arm[i]), on(a.forearm[i])
	a.add(shape{at: shoulder, turn: hang, sides: 8, rings: []ring{
		{-0.46, 0, 0, lower, a.shell},
		{-0.435, 0.062, 0.066, lower, patch{}},
		{-0.375, 0.084, 0.09, lower, patch{}},
		{-0.315, 0.064, 0.066, lower, a.navy},
		{-0.31, 0.084, 0.084, lower, patch{}},
		{-0.27, 0.084, 0.084, lower, patch{}},
		{-0.265, 0.068, 0.068, lower, a.orange},
		{-0.18, 0.072, 0.072, binding{a.arm[i], a.forearm[i]}, patch{}},
		{-0.07, 0.076, 0.076, upper, a.shell},
		{-0.065, 0.095, 0.095, upper, patch{}},
		{0.03, 0.082, 0.085, upper, patch{}},
		{0.07, 0, 0, upper, patch{}},
	}})
}

func (a *astronaut) buildLeg(i int, s side) {
	x := s.x * 0.125
	a.thigh[i] = a.joint("thigh"+s.suffix, a.hips, x, 0.6, 0)
	a.shin[i] = a.joint("shin"+s.suffix, a.thigh[i], x, 0.37, 0)
	a.foot[i] = a.joint("foot"+s.suffix, a.shin[i], x, 0.12, 0)
	thigh, shin, foot := on(a.thigh[i]), on(a.shin[i]), on(a.foot[i])
	a.add(shape{at: geom.V3(x, 0, 0), sides: 8, rings: []ring{
		{0.08, 0.085, 0.09, foot, a.shell},
		{0.21, 0.092, 0.095, shin, a.navy},
		{0.215, 0.108, 0.11, shin, patch{}},
		{0.26, 0.108, 0.11, shin, patch{}},
		{0.265, 0.088, 0.09, shin, a.orange},
		{0.37, 0.095, 0.1, binding{a.thigh[i], a.shin[i]}, patch{}},
		{0.55, 0.108, 0.115, thigh, patch{}},
		{0.68, 0, 0, on(a.hips), patch{}},
	}})
	a.add(shape{at: geom.V3(x, 0, 0.045), sides: 10, boxy: 0.25, rings: []ring{
		{0, 0, 0, foot, a.navy},
		{0, 0.105, 0.16, foot, patch{}},
		{0.04, 0.11, 0.165, foot, a.shell},
		{0.11, 0.095, 0.145, foot, patch{}},
		{0.155, 0, 0, foot, patch{}},
	}})
}

// idle breathes twice while looking about.
func (a *astronaut) idle(t float32, j []motion) {
	breath := sin(2 * t)
	j[a.chest] = motion{turn: geom.V3(0.02*breath, 0.06*sin(t), 0), move: geom.V3(0, 0.012*breath, 0)}
	j[a.head].turn = geom.V3(-0.04*sin(2*t-0.8), 0.28*sin(t), 0.06*sin(t+1))
	j[a.antenna].turn = geom.V3(0.12*sin(2*t-1.6), 0, 0.15*sin(t-1))
	for i, s := range sides() {
		j[a.arm[i]].turn = geom.V3(0.04*s.x*sin(t), 0, s.x*0.05*sin(2*t-0.6))
		j[a.forearm[i]].turn.X = -0.3 - 0.06*sin(2*t-1)
	}
}

// run is two strides. The left leg is furthest forward at a quarter of it.
func (a *astronaut) run(t float32, j []motion) {
	j[a.hips] = motion{turn: geom.V3(0.12, -0.14*sin(t), 0), move: geom.V3(0, 0.025-0.025*cos(2*t), 0)}
	j[a.chest].turn = geom.V3(0.1+0.04*cos(2*t), 0.36*sin(t), 0)
	j[a.head].turn = geom.V3(-0.17+0.05*cos(2*t-0.9), -0.18*sin(t), 0.03*cos(t))
	j[a.antenna].turn = geom.V3(-0.4+0.3*cos(2*t-1.8), 0, 0)
	for i, s := range sides() {
		forward, lifted := s.x*sin(t), max(0, s.x*cos(t+0.5))
		j[a.thigh[i]].turn.X = -0.3 - 0.85*forward
		j[a.shin[i]].turn.X = 0.35 + 1.45*lifted
		j[a.foot[i]].turn.X = -0.1 - 0.25*forward + 0.25*lifted
		j[a.arm[i]].turn = geom.V3(0.9*forward, 0, s.x*0.15)
		j[a.forearm[i]].turn.X = -1.15 + 0.3*forward
	}
}
