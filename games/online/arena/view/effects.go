package view

import (
	"strconv"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
)

var (
	white = geom.RGB(1, 1, 1)
	gold  = geom.RGB(1, 0.82, 0.2)
	cyan  = geom.RGB(0.3, 0.85, 1)
	red   = geom.RGB(1, 0.32, 0.25)
	green = geom.RGB(0.4, 0.88, 0.35)
)

func chestOf(feet geom.Vec3) geom.Vec3 { return feet.Add(up.Mul(arena.ChestHeight)) }

func (v *View) burst(file asset.ID, at geom.Vec3, tint geom.Color, size float32) {
	v.g.Fail(v.g.Particles.Play(file, at, particles.Options{Tint: tint, Size: size}))
}

func (v *View) sound(file asset.ID, at geom.Vec3) {
	v.g.Fail(v.g.Audio.PlayAt(file, at, audio.Options{Radius: 8, PitchVariation: 0.04}))
}

// show plays what the server reports, where this client has the hero.
func (v *View) show(e arena.Effect) {
	for _, a := range v.avatars {
		if a.replica != e.Hero {
			continue
		}
		chest, amount := chestOf(a.at), strconv.Itoa(int(e.Amount))
		switch e.Kind {
		case arena.Hurt:
			v.burst("arena:hit.toml", chest, geom.Color{}, 1)
			v.sound("arena:hit.wav", chest)
			v.float("-"+amount, a, red, 0.6)
			if a.age > int(a.stance.Tool.Attack().Period) {
				v.gesture(a.body, "Hurt")
			}
		case arena.Rewarded:
			v.burst("arena:glitter.toml", chest, gold, 1.2)
			v.sound("arena:reward.wav", chest)
			if a.replica == v.mine {
				v.float("+"+amount, a, gold, -0.6)
			}
		case arena.Promoted:
			v.burst("arena:shock.toml", a.at, gold, 0.8)
			v.burst("arena:glitter.toml", chest, green, 2)
			v.gesture(a.body, "Cheer")
		}
	}
}
