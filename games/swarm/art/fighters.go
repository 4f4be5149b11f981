package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// champion is the online game's man: the knight, with a fighter's clips.
func champion() ([]byte, error) {
	k := newSquire("Champion", tabard)
	k.buildBody()
	k.buildHelmet()
	return k.fighter()
}

// huntress is the online game's woman. She has the knight's joints.
func huntress() ([]byte, error) {
	k := newSquire("Huntress", 0xd8344f)
	hips, spine, chest, head, tail := on(k.hips), on(k.spine), on(k.chest), on(k.head), on(k.plume)
	hair, linen := k.atlas.swatch(0xd9782b), k.atlas.swatch(shell)
	k.add(shape{sides: 12, rings: []ring{
		{0.6, 0, 0, hips, k.iron},
		{0.5, 0.31, 0.27, hips, linen},
		{0.55, 0.295, 0.255, hips, k.tabard},
		{0.72, 0.225, 0.18, hips, patch{}},
		{0.82, 0.15, 0.12, hips, k.leather},
		{0.825, 0.165, 0.135, hips, patch{}},
		{0.89, 0.16, 0.13, binding{k.hips, k.spine}, k.tabard},
		{0.895, 0.145, 0.115, spine, patch{}},
		{1.04, 0.195, 0.17, binding{k.spine, k.chest}, patch{}},
		{1.13, 0.195, 0.14, chest, linen},
		{1.2, 0.13, 0.11, chest, patch{}},
		{1.25, 0, 0, chest, patch{}},
	}})
	k.add(shape{at: geom.V3(0, 0.858, 0.135), sides: 4, rings: ball(3, 0.055, 0.045, 0.025, hips, k.gold)})
	k.add(shape{at: geom.V3(0, 1.42, 0.01), sides: 12, rings: ball(7, 0.22, 0.215, 0.22, head, k.skin)})
	k.add(shape{at: geom.V3(0, 1.45, -0.01), turn: geom.Euler(-0.62, 0, 0), sides: 12, rings: []ring{
		{-0.02, 0, 0, head, hair},
		{-0.03, 0.245, 0.245, head, patch{}},
		{0.05, 0.25, 0.255, head, k.gold},
		{0.085, 0.245, 0.25, head, hair},
		{0.18, 0.18, 0.185, head, patch{}},
		{0.24, 0, 0, head, patch{}},
	}})
	for _, s := range sides() {
		k.add(shape{at: geom.V3(s.x*0.2, 1.39, 0.07), sides: 6, rings: ball(4, 0.05, 0.18, 0.07, head, hair)})
		k.add(shape{at: geom.V3(s.x*0.09, 1.55, 0.165), turn: geom.Euler(-0.5, 0, s.x*1.05), sides: 6, rings: ball(4, 0.055, 0.125, 0.05, head, hair)})
	}
	k.add(shape{at: geom.V3(0, 1.66, -0.17), sides: 6, rings: ball(4, 0.07, 0.06, 0.07, head, k.tabard)})
	k.add(shape{at: geom.V3(0, 1.72, -0.24), turn: geom.Euler(0.25, 0, 0), sides: 7, rings: []ring{
		{-0.68, 0, 0, tail, hair},
		{-0.45, 0.075, 0.07, tail, patch{}},
		{-0.2, 0.115, 0.105, tail, patch{}},
		{-0.03, 0.08, 0.08, binding{k.head, k.plume}, patch{}},
		{0.03, 0, 0, head, patch{}},
	}})
	return k.fighter()
}

// fighter finishes a figure. Its blows land when the online game judges them.
func (k *squire) fighter() ([]byte, error) {
	k.buildFace()
	k.buildLimbs()
	smile := k.morphs[0]
	for i, offset := range smile.offsets {
		v := &k.vertices[smile.first+i]
		v.position = v.position.Add(offset.Mul(0.7))
	}
	k.morphs = nil
	k.clips = []clip{
		{name: "Idle", seconds: 3, pose: k.idle},
		k.going("Walk", gait{0.8, geom.V3(0, 0, 1.4), 0.55, 0}),
		k.going("Run", gait{0.52, geom.V3(0, 0, 5.5), 0.24, 1}),
		{name: "Air", seconds: 0.8, pose: k.air},
		{name: "Cheer", seconds: 0.8, pose: k.cheer},
		{name: "Wave", seconds: 1.6, pose: k.wave},
		{name: "Hurt", seconds: 0.35, pose: k.flinch},
		{name: "Fall", seconds: 0.7, pose: k.fall, once: true},
		{name: "sword", seconds: 0.45, pose: func(t float32, j []motion) { k.blow(t, j, 0.55, 1) }},
		{name: "hammer", seconds: 1.1, pose: func(t float32, j []motion) { k.blow(t, j, 0, 1.9) }},
		{name: "wand", seconds: 0.7, pose: k.point},
	}
	return k.glb()
}

func (k *squire) air(t float32, j []motion) {
	j[k.plume].turn.X = 0.5 + 0.1*sin(t)
	for i, s := range sides() {
		j[k.thigh[i]].turn.X, j[k.shin[i]].turn.X = -0.45-0.5*s.x, 0.95+0.2*s.x
		j[k.arm[i]].turn, j[k.forearm[i]].turn.X = geom.V3(0.3*s.x, 0, s.x*(0.8+0.1*sin(t))), -0.6
	}
}

// blow raises the right hand, and brings it down at 0.3 of its time.
func (k *squire) blow(t float32, j []motion, twist, weight float32) {
	back, cut := curve(t, 0.15, 1, 0.3, 0), curve(t, 0.15, 0, 0.3, 1, 0.55, 1)
	k.stand(j, 0, 0)
	j[k.spine].turn.X = weight * (0.3*cut - 0.15*back)
	j[k.chest].turn.Y, j[k.head].turn = (0.3+twist)*(cut-back), geom.V3(-0.2*weight*cut, (0.2+twist)*(back-cut), 0)
	j[k.arm[1]].turn = geom.V3(-2.4*back-1.15*cut, -twist*back, -twist*back)
	j[k.forearm[1]].turn.X, j[k.hand[1]].turn.X = -0.35-0.6*back+0.25*cut, 1.05*cut
	j[k.arm[0]].turn = geom.V3(0.5*cut-0.6*back, 0, 0.3*(cut+back))
}

// point thrusts the right hand straight ahead.
func (k *squire) point(t float32, j []motion) {
	out, kick := curve(t, 0.15, 1, 0.6, 1), curve(t, 0.2, 0, 0.3, 1, 0.5, 0)
	k.stand(j, 0, 0)
	j[k.chest].turn.Y, j[k.head].turn.Y = 0.5*out, -0.5*out
	j[k.arm[1]].turn = geom.V3(-1.45*out-0.25*kick, -0.3*out, 0)
	j[k.forearm[1]].turn.X, j[k.hand[1]].turn.X = -0.35*(1-out), 1.35*out
	j[k.arm[0]].turn = geom.V3(0.5*out, 0, 0.4*out)
}

func (k *squire) flinch(t float32, j []motion) {
	jolt := curve(t, 0.2, 1)
	k.stand(j, 0, 0)
	j[k.spine].turn.X, j[k.head].turn.X = -0.4*jolt, -0.3*jolt
	for i, s := range sides() {
		j[k.arm[i]].turn = geom.V3(-0.6*jolt, 0, 0.5*s.x*jolt)
	}
}

// fall topples backwards, bounces and lies.
func (k *squire) fall(t float32, j []motion) {
	down := min(1, t/(1.2*math.Pi))
	down *= down
	bounce := curve(t, 0.6, 0, 0.75, 1)
	j[k.root] = motion{turn: geom.V3(-1.5*down, 0, 0), move: geom.V3(0, 0.14*down+0.08*bounce, 0.6*down)}
	j[k.head].turn.Y = 0.5 * down
	for i, s := range sides() {
		j[k.arm[i]].turn.Z, j[k.thigh[i]].turn = 1.1*s.x*down, geom.V3(-0.6*bounce, 0, 0.2*s.x*down)
		j[k.hand[i]].turn.Y = 1.4 * s.x * down
	}
}
