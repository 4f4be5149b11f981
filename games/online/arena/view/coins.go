package view

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// A coin that the player touches goes at once. It comes back if the server has not
// agreed within these seconds.
const coinTrust = 1

type coin struct {
	replica, model ecs.Entity
	gone           bool
	touchedUntil   float64
}

func (v *View) newCoin(e ecs.Entity) *coin {
	gone := v.arena.Coins.Read(e).Taken
	return &coin{replica: e, gone: gone, model: v.spawnUnder(e,
		model.Model{Source: "arena:coin.glb", Hidden: gone}, render.Material{Emission: geom.RGB(0.5, 0.33, 0.02), Roughness: 0.35})}
}

func (v *View) animateCoins(t systems.Tick) {
	ar := v.arena
	v.coins = slices.DeleteFunc(v.coins, func(c *coin) bool { return !ar.Coins.Has(c.replica) })
	me := ar.Stances.Read(v.mine)
	for i, c := range v.coins {
		at := ar.Place(c.replica)
		if me != nil && !me.Down && !c.gone && chestOf(ar.Place(v.mine)).Distance(at) < arena.CoinReach {
			c.touchedUntil = t.Time + coinTrust
		}
		if gone := ar.Coins.Read(c.replica).Taken || t.Time < c.touchedUntil; gone != c.gone {
			if c.gone, v.models.Get(c.model).Hidden = gone, gone; gone {
				v.burst("arena:glitter.toml", at, gold, 0.7)
				v.sound("arena:coin.wav", at)
			}
		}
		v.hover(c.model, 2*t.Time+float64(i), 0)
	}
}

// hover turns something, and bobs it about a height.
func (v *View) hover(e ecs.Entity, phase float64, height float32) {
	t := v.g.Scene.Transforms.Get(e)
	t.Position.Y, t.Rotation = height+0.1*float32(math.Sin(phase)), geom.Euler(0, float32(math.Mod(phase, 2*math.Pi)), 0)
}
