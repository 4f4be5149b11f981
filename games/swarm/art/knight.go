package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// The knight's colours, beside the hero's.
const (
	steel   rgb = 0xc3ccd9
	iron    rgb = 0x596279
	tabard  rgb = 0x3572d4
	leather rgb = 0x7a4a2c
	skin    rgb = 0xf6c7a0
	crimson rgb = 0xe2433c
)

// The heights of the joints of a knight's leg, and how far it is from the middle.
const hipHeight, kneeHeight, ankleHeight, legSpread = 0.72, 0.41, 0.1, 0.11

// squire is the knight while it is being built.
type squire struct {
	*figure
	root, hips, spine, chest, head, plume          int
	arm, forearm, hand, thigh, shin, foot          [2]int // left, right
	steel, iron, tabard, leather, skin, gold, dark patch
}

// knight is the examples' character. It shows all that a model can do: it has
// slots for things to hold, morph targets, and a clip that moves its root.
func knight() ([]byte, error) {
	k := newSquire("Knight", tabard)
	k.buildBody()
	k.buildHelmet()
	k.buildFace()
	k.buildLimbs()
	k.clips = k.moves()
	return k.glb()
}

func newSquire(name string, cloth rgb) *squire {
	k := &squire{figure: newFigure(name, 64)}
	a := k.atlas
	k.steel, k.iron, k.tabard, k.leather = a.swatch(steel), a.swatch(iron), a.swatch(cloth), a.swatch(leather)
	k.skin, k.gold, k.dark = a.swatch(skin), a.swatch(gold), a.swatch(ink)
	k.root = k.joint("root", noParent, 0, 0, 0)
	k.hips = k.joint("hips", k.root, 0, 0.76, 0)
	k.spine = k.joint("spine", k.hips, 0, 0.86, 0)
	k.chest = k.joint("chest", k.spine, 0, 1, 0)
	k.head = k.joint("head", k.chest, 0, 1.22, 0)
	k.plume = k.joint("plume", k.head, 0, 1.7, -0.03)
	return k
}

func (k *squire) buildLimbs() {
	for i, s := range [2]side{{".l", 1}, {".r", -1}} {
		k.buildArm(i, s)
		k.buildLeg(i, s)
	}
}

func (k *squire) buildBody() {
	hips, spine, chest := on(k.hips), on(k.spine), on(k.chest)
	k.add(shape{sides: 10, boxy: 0.2, rings: []ring{
		{0.66, 0, 0, hips, k.iron},
		{0.63, 0.245, 0.185, hips, k.gold},
		{0.665, 0.238, 0.178, hips, k.tabard},
		{0.79, 0.19, 0.14, hips, k.leather},
		{0.795, 0.205, 0.155, hips, patch{}},
		{0.86, 0.205, 0.155, binding{k.hips, k.spine}, k.tabard},
		{0.865, 0.185, 0.135, spine, patch{}},
		{1, 0.22, 0.165, binding{k.spine, k.chest}, patch{}},
		{1.13, 0.215, 0.15, chest, k.steel},
		{1.2, 0.15, 0.125, chest, patch{}},
		{1.25, 0, 0, chest, patch{}},
	}})
	k.add(shape{at: geom.V3(0, 0.828, 0.155), sides: 4, rings: ball(3, 0.06, 0.048, 0.025, hips, k.gold)})
	for _, z := range []float32{0.158, -0.158} {
		k.add(shape{at: geom.V3(0, 1.02, z), sides: 4, rings: ball(2, 0.07, 0.09, 0.025, chest, k.gold)})
	}
}

func (k *squire) buildHelmet() {
	head, plume := on(k.head), on(k.plume)
	k.add(shape{at: geom.V3(0, 1.42, 0.01), sides: 12, rings: ball(7, 0.225, 0.215, 0.22, head, k.skin)})
	// The helmet is pushed back, to show the face.
	k.add(shape{at: geom.V3(0, 1.44, -0.01), turn: geom.Euler(-0.48, 0, 0), sides: 12, rings: []ring{
		{0, 0, 0, head, k.iron},
		{-0.01, 0.275, 0.28, head, k.gold},
		{0.03, 0.255, 0.26, head, k.steel},
		{0.12, 0.235, 0.24, head, patch{}},
		{0.21, 0.165, 0.17, head, patch{}},
		{0.265, 0.045, 0.045, head, k.gold},
		{0.31, 0, 0, head, patch{}},
	}})
	k.add(shape{at: geom.V3(0, 1.69, -0.12), turn: geom.Euler(-1.15, 0, 0), sides: 6, rings: []ring{
		{-0.05, 0, 0, head, k.atlas.swatch(crimson)},
		{0.04, 0.05, 0.075, binding{k.head, k.plume}, patch{}},
		{0.17, 0.055, 0.085, plume, patch{}},
		{0.33, 0, 0, plume, patch{}},
	}})
}

func (k *squire) buildFace() {
	head := on(k.head)
	k.add(shape{at: geom.V3(0, 1.385, 0.225), sides: 5, rings: ball(3, 0.03, 0.026, 0.03, head, k.skin)})

	eyes := len(k.vertices)
	for _, s := range sides() {
		k.add(shape{at: geom.V3(s.x*0.085, 1.435, 0.204), sides: 6, rings: ball(4, 0.027, 0.042, 0.018, head, k.dark)})
	}
	blink := k.morph("Blink", eyes, func(p geom.Vec3) geom.Vec3 { return geom.V3(0, -0.85*(p.Y-1.425), 0) })
	mouth := len(k.vertices)
	k.add(shape{at: geom.V3(0, 1.32, 0.196), turn: geom.Euler(0, 0, math.Pi/2), sides: 4, rings: ball(6, 0.009, 0.042, 0.012, head, k.dark)})
	smile := k.morph("Smile", mouth, func(p geom.Vec3) geom.Vec3 {
		return geom.V3(0.8*p.X, 20*p.X*p.X-0.008+1.2*(p.Y-1.32), 0.003)
	})
	k.morphs = []morph{smile, blink}
}

func (k *squire) buildArm(i int, s side) {
	shoulder, hang := geom.V3(s.x*0.245, 1.12, 0), geom.Euler(0, 0, s.x*0.2)
	joint := func(name string, parent int, down float32) int {
		at := shoulder.Add(hang.Rotate(geom.V3(0, -down, 0)))
		return k.joint(name+s.suffix, parent, at.X, at.Y, at.Z)
	}
	k.arm[i] = joint("upperarm", k.chest, 0)
	k.forearm[i] = joint("lowerarm", k.arm[i], 0.22)
	k.hand[i] = joint("hand", k.forearm[i], 0.41)
	joint("handslot", k.hand[i], 0.47)
	upper, lower, hand := on(k.arm[i]), on(k.forearm[i]), on(k.hand[i])
	k.add(shape{at: shoulder, turn: hang, sides: 7, rings: []ring{
		{-0.545, 0, 0, hand, k.leather},
		{-0.51, 0.06, 0.066, hand, patch{}},
		{-0.45, 0.068, 0.075, hand, patch{}},
		{-0.4, 0.048, 0.05, binding{k.forearm[i], k.hand[i]}, k.steel},
		{-0.28, 0.078, 0.078, lower, k.iron},
		{-0.275, 0.056, 0.056, lower, patch{}},
		{-0.22, 0.058, 0.058, binding{k.arm[i], k.forearm[i]}, patch{}},
		{-0.08, 0.064, 0.064, upper, k.gold},
		{-0.085, 0.11, 0.115, upper, patch{}},
		{-0.055, 0.108, 0.113, upper, k.steel},
		{0.035, 0.085, 0.09, upper, patch{}},
		{0.08, 0, 0, upper, patch{}},
	}})
}

func (k *squire) buildLeg(i int, s side) {
	x := s.x * legSpread
	k.thigh[i] = k.joint("upperleg"+s.suffix, k.hips, x, hipHeight, 0)
	k.shin[i] = k.joint("lowerleg"+s.suffix, k.thigh[i], x, kneeHeight, 0)
	k.foot[i] = k.joint("foot"+s.suffix, k.shin[i], x, ankleHeight, 0)
	thigh, shin, foot := on(k.thigh[i]), on(k.shin[i]), on(k.foot[i])
	k.add(shape{at: geom.V3(x, 0, 0), sides: 7, rings: []ring{
		{0.07, 0.066, 0.07, foot, k.steel},
		{0.16, 0.066, 0.07, shin, patch{}},
		{0.35, 0.092, 0.097, shin, k.iron},
		{0.355, 0.072, 0.075, shin, patch{}},
		{kneeHeight, 0.076, 0.08, binding{k.thigh[i], k.shin[i]}, patch{}},
		{0.62, 0.09, 0.095, thigh, patch{}},
		{0.76, 0, 0, on(k.hips), patch{}},
	}})
	k.add(shape{at: geom.V3(x, 0, 0.045), sides: 8, boxy: 0.25, rings: []ring{
		{0, 0, 0, foot, k.leather},
		{0, 0.085, 0.145, foot, patch{}},
		{0.08, 0.08, 0.13, foot, patch{}},
		{0.135, 0, 0, foot, patch{}},
	}})
}
