package view

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

var up = geom.V3(0, 1, 0)

func (v *View) addScenery() {
	g, random := v.g, rand.New(rand.NewPCG(1, 1))
	between := func(low, high float32) float32 { return geom.Lerp(low, high, random.Float32()) }
	put := func(file asset.ID, at geom.Vec3, scale float32, more ...any) ecs.Entity {
		place := scene.Transform{Position: at}.WithDefaults().Scaled(scale).Rotated(up, between(0, 2*math.Pi))
		return g.Spawn("", append(more, ecs.Local{}, place, model.New(file))...)
	}
	flat := render.Visibility{NoShadow: true}

	g.Spawn("/game/arena/sky", render.Sky{Hour: 15, Clouds: 0.3})
	g.Spawn("/game/arena/haze", render.Fog{Density: 0.004, Start: 35})
	g.Spawn("/game/arena/lake", scene.At(0, island.Lake, 0), render.Water{Size: geom.V2(900, 900), Color: geom.RGB(0.04, 0.36, 0.5), Waves: 0.5, Clarity: 2})
	g.Spawn("/game/arena/island", model.New("arena:island.glb"))
	for _, p := range island.Pieces() {
		switch p.Kind {
		case island.Tree:
			v.trees = append(v.trees, put("arena:pine.glb", p.Foot, between(0.55, 0.7)))
		case island.Brazier:
			g.Spawn("", scene.Transform{Position: p.Top()}, particles.Effect{Source: "arena:flame.toml"})
		}
	}
	for range 110 {
		if at := island.Around(between(0, 1), between(9.4, island.Radius-0.6), 0); max(at.X, -at.X) > 1.8 {
			put("arena:flowers.glb", at, between(0.8, 1.3), flat)
		}
	}
	for i := range 22 {
		put("arena:rock.glb", island.Around((float32(i)+between(2.5, 3.3))/25, island.Radius+between(0.8, 2.2), island.Lake), between(0.4, 1.1), flat)
	}
	for i := range 16 {
		size := between(45, 85)
		put("arena:hill.glb", island.Around((float32(i)+between(0, 0.6))/16, 95+1.3*size, island.Lake), size, flat)
	}

	crystal := g.Spawn("/game/arena/crystal", scene.At(0, 3.1, 0),
		render.Shape{Kind: render.Octahedron, Size: geom.V3(0.9, 1.7, 0.9), Color: geom.RGB(0.2, 0.7, 1)},
		render.Material{Emission: geom.RGB(0.1, 0.55, 1), EmissionStrength: 1.2, Roughness: 0.25}, particles.Effect{Source: "arena:motes.toml"})
	g.OnTick("view.crystal", func(t systems.Tick) { v.hover(crystal, t.Time, 3.1) })
}

// fadeTrees makes those see-through that stand between the camera and the hero.
func (v *View) fadeTrees(t systems.Tick) {
	level := func(e ecs.Entity) geom.Vec2 {
		at := v.g.Scene.Transforms.Read(e).Position
		return geom.V2(at.X, at.Z)
	}
	for _, tree := range v.trees {
		step := 4 * t.Dt
		if v.arena.Heroes.Has(v.mine) {
			sight, way := level(v.cameras.follow).Sub(level(v.mine)), level(tree).Sub(level(v.mine))
			if along := geom.Clamp(way.Dot(sight)/max(sight.LenSq(), 0.01), 0, 1); way.Distance(sight.Mul(along)) < 2 {
				step = -step
			}
		}
		old := v.models.Read(tree).Tint.A
		if alpha := geom.Clamp(old+step, 0.2, 1); alpha != old {
			m := v.models.Get(tree)
			m.Tint.A, m.Blend = alpha, alpha < 1
		}
	}
}
