package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// wanderer is the hero of games/keep: the knight, with a cape and a shield.
func wanderer() ([]byte, error) {
	k := newSquire("Hero", tabard)
	k.buildBody()
	k.buildHelmet()
	k.buildFace()
	k.buildLimbs()
	k.morphs = nil
	cape := k.buildCape(0xc8323a)
	k.buildShield(k.tabard)
	k.clips = append(k.skirmish(),
		clip{name: "Roll", seconds: 0.5, pose: k.roll, once: true},
		clip{name: "Attack", seconds: 0.45, pose: func(t float32, j []motion) { k.blow(t, j, 0.55, 1) }},
	)
	k.flutter(cape)
	return k.glb()
}

// sentry is a guard of games/keep, in dark plate and a horned great helm.
func sentry() ([]byte, error) {
	k := newSquire("Guard", 0x7d2140)
	k.steel, k.iron, k.gold = k.atlas.swatch(0x7b8398), k.atlas.swatch(0x353a4c), k.atlas.swatch(0xc08a3e)
	k.buildBody()
	k.buildLimbs()
	head, bone := on(k.head), k.atlas.swatch(0xe8dcc0)
	k.add(shape{sides: 10, boxy: 0.15, rings: []ring{
		{1.2, 0, 0, head, k.iron},
		{1.19, 0.235, 0.245, head, k.steel},
		{1.4, 0.225, 0.25, head, k.dark},
		{1.405, 0.21, 0.215, head, patch{}},
		{1.475, 0.21, 0.215, head, k.gold},
		{1.48, 0.24, 0.255, head, patch{}},
		{1.52, 0.235, 0.25, head, k.steel},
		{1.64, 0.18, 0.19, head, patch{}},
		{1.76, 0, 0, head, patch{}},
	}})
	k.add(shape{at: geom.V3(0, 1.38, 0.24), sides: 4, rings: ball(2, 0.04, 0.2, 0.04, head, k.gold)})
	for _, s := range sides() {
		k.add(shape{at: geom.V3(s.x*0.17, 1.55, 0), turn: geom.Euler(0, 0, -s.x*1.15), sides: 6, rings: []ring{
			{0, 0.07, 0.07, head, bone}, {0.2, 0.055, 0.055, head, patch{}}, {0.24, 0, 0, head, patch{}},
		}})
		k.add(shape{at: geom.V3(s.x*0.335, 1.61, 0), turn: geom.Euler(0.15, 0, -s.x*0.15), sides: 6, rings: []ring{
			{0, 0.055, 0.055, head, bone}, {0.12, 0.04, 0.04, head, patch{}}, {0.29, 0, 0, head, patch{}},
		}})
	}
	cape := k.buildCape(0x3d1d45)
	k.clips = append(k.skirmish(), clip{name: "Attack", seconds: 1.2, pose: k.smite})
	k.flutter(cape)
	return k.glb()
}

// skirmish returns the clips that hero and guard share.
func (k *squire) skirmish() []clip {
	return []clip{
		{name: "Idle", seconds: 3, pose: k.idle},
		k.going("Walk", gait{0.8, geom.V3(0, 0, 1.4), 0.55, 0}),
		k.going("Run", gait{0.52, geom.V3(0, 0, 5.5), 0.24, 1}),
		{name: "Air", seconds: 0.8, pose: k.air},
		{name: "Cheer", seconds: 0.8, pose: k.cheer},
		{name: "Hurt", seconds: 0.35, pose: k.flinch},
		{name: "Fall", seconds: 0.7, pose: k.fall, once: true},
	}
}

// buildCape returns the cape's two joints, from the top.
func (k *squire) buildCape(cloth rgb) [2]int {
	upper := k.joint("cape", k.chest, 0, 1.17, -0.15)
	lower := k.joint("hem", upper, 0, 0.8, -0.22)
	k.add(shape{at: geom.V3(0, 1.2, -0.13), turn: geom.Euler(0.22, 0, 0), sides: 12, boxy: 0.3, rings: []ring{
		{-0.78, 0, 0, on(lower), k.gold},
		{-0.77, 0.31, 0.03, on(lower), patch{}},
		{-0.72, 0.305, 0.035, on(lower), k.atlas.swatch(cloth)},
		{-0.4, 0.27, 0.04, binding{upper, lower}, patch{}},
		{-0.1, 0.22, 0.05, on(upper), patch{}},
		{0, 0.17, 0.06, on(k.chest), patch{}},
		{0.02, 0, 0, on(k.chest), patch{}},
	}})
	return [2]int{upper, lower}
}

func (k *squire) buildShield(face patch) {
	arm := on(k.forearm[0])
	k.add(shape{at: geom.V3(0.39, 0.79, 0), turn: geom.Euler(0, 0, 0.2-math.Pi/2), sides: 12, rings: []ring{
		{0, 0, 0, arm, k.leather},
		{0, 0.25, 0.25, arm, k.steel},
		{0.035, 0.25, 0.25, arm, patch{}},
		{0.04, 0.21, 0.21, arm, face},
		{0.07, 0.07, 0.07, arm, k.gold},
		{0.12, 0, 0, arm, patch{}},
	}})
}

// flutter adds the cape's motion to every clip: the faster, the higher it flies.
func (k *squire) flutter(cape [2]int) {
	for i, c := range k.clips {
		wind := map[string]float32{"Idle": 0.06, "Walk": 0.15, "Run": 0.55, "Air": 0.8, "Attack": 0.3, "Cheer": 0.3}[c.name]
		k.clips[i].pose = func(t float32, j []motion) {
			c.pose(t, j)
			j[cape[0]].turn = geom.V3(wind*(1+0.15*sin(2*t)), 0, 0.15*wind*sin(t))
			j[cape[1]].turn.X = wind * (0.3 + 0.6*sin(2*t-1.5))
		}
	}
}

// roll is a somersault, tucked up about the hips.
func (k *squire) roll(t float32, j []motion) {
	tuck := curve(t, 0.2, 1, 0.75, 1)
	j[k.hips] = motion{turn: geom.V3(t, 0, 0), move: geom.V3(0, -0.25*tuck, 0)}
	j[k.spine].turn.X, j[k.chest].turn.X, j[k.head].turn.X = 0.7*tuck, 0.5*tuck, 0.5*tuck
	for i := range k.thigh {
		j[k.thigh[i]].turn.X, j[k.shin[i]].turn.X = -1.7*tuck, 2.1*tuck
		j[k.arm[i]].turn.X, j[k.forearm[i]].turn.X = -0.7*tuck, -1.2*tuck
	}
}

// smite holds the weapon high for a fair warning, and lands half way through.
func (k *squire) smite(t float32, j []motion) {
	back, cut := curve(t, 0.22, 1, 0.42, 1.15, 0.5, 0), curve(t, 0.42, 0, 0.5, 1, 0.72, 1)
	k.stand(j, 0.1*cut, 0)
	j[k.spine].turn.X, j[k.chest].turn.Y = 0.5*cut-0.22*back, 0.35*(cut-back)
	j[k.head].turn = geom.V3(0.15*back-0.35*cut, 0.3*(back-cut), 0)
	j[k.arm[1]].turn = geom.V3(-2.4*back-1.15*cut, 0, -0.3*back)
	j[k.forearm[1]].turn.X, j[k.hand[1]].turn.X = -0.35-0.3*back+0.25*cut, 0.6*back+1.05*cut
	j[k.arm[0]].turn = geom.V3(0.5*cut-0.8*back, 0, 0.3*(cut+back))
}
