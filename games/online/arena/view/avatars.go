package view

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const beamTicks = 12

// avatar is a hero as it is shown. It acts on changes of the replica, so the player's
// own follows the prediction, and the others keep time with their places.
type avatar struct {
	replica, body, tool, beam, shield ecs.Entity

	stance   arena.Stance
	at       geom.Vec3
	age      int // ticks since its swing began
	beamLeft int

	life       float32 // the bar's trailing part, from 0 to 1
	grade      int32
	gradeLabel string
}

func toolModel(tool arena.Tool) asset.ID { return asset.ID("arena:" + tool.String() + ".glb") }

// newFigure makes a hero's body, and the tool in its hand.
func (v *View) newFigure(parent ecs.Entity, figure uint8, tool arena.Tool, tags ...any) (body, held ecs.Entity) {
	source := asset.ID("arena:champion.glb")
	if figure == messages.Female {
		source = "arena:huntress.glb"
	}
	body = v.spawnUnder(parent, append(tags, model.New(source), anim.Animator{Graph: "arena:hero.toml", Speed: 1})...)
	held = v.g.Spawn("", append(tags, model.New(toolModel(tool)))...)
	v.g.Fail(v.g.Models.Attach(body, held, "handslot.r"))
	return body, held
}

func (v *View) newAvatar(e ecs.Entity) *avatar {
	a := &avatar{replica: e, stance: *v.arena.Stances.Read(e), at: v.arena.Place(e), age: math.MaxUint8}
	a.body, a.tool = v.newFigure(e, v.arena.Heroes.Read(e).Figure, a.stance.Tool)
	glow, flat := render.Material{Emission: cyan, EmissionStrength: 3}, render.Visibility{NoShadow: true}
	a.beam = v.g.Spawn("", render.Shape{Kind: render.Cylinder, Color: cyan, Hidden: true}, glow, flat)
	a.shield = v.spawnUnder(e, scene.At(0, 0.95, 0), flat,
		render.Shape{Kind: render.Sphere, Size: geom.V3(1.7, 2.2, 1.7), Color: geom.RGBA(0.6, 0.9, 1, 0.1), Unlit: true, Hidden: true})
	return a
}

func (v *View) animateAvatars(t systems.Tick) {
	before := len(v.avatars)
	v.avatars = slices.DeleteFunc(v.avatars, func(a *avatar) bool {
		return !v.arena.Heroes.Has(a.replica) && v.g.World.Destroy(a.beam)
	})
	v.rosterChanged = v.rosterChanged || len(v.avatars) != before
	for _, a := range v.avatars {
		v.move(a, t.Dt)
		v.fight(a)
	}
}

func (v *View) move(a *avatar, dt float32) {
	g, s, at := v.g, *v.arena.Stances.Read(a.replica), v.arena.Place(a.replica)
	speed := min(geom.V2(at.X-a.at.X, at.Z-a.at.Z).Len()/dt, arena.RunSpeed)
	g.Fail(g.Anim.SetNumber(a.body, "speed", speed))
	g.Fail(g.Anim.SetBoolean(a.body, "airborne", s.Airborne))
	g.Fail(g.Anim.SetBoolean(a.body, "down", s.Down))
	if s.Airborne && !a.stance.Airborne && at.Y > a.at.Y {
		v.sound("arena:jump.wav", at)
	}
	if at.Y < island.Lake && a.at.Y >= island.Lake {
		v.burst("arena:shock.toml", geom.V3(at.X, island.Lake, at.Z), geom.RGB(0.8, 0.93, 1), 0.6)
		v.sound("arena:splash.wav", at)
	}
	if s.Down && !a.stance.Down {
		v.sound("arena:defeat.wav", at)
	} else if !s.Down && a.stance.Down {
		v.burst("arena:glitter.toml", chestOf(at), cyan, 1.2)
		if a.replica == v.mine {
			v.followHero()
		}
	}
	a.at, a.stance.Airborne, a.stance.Down = at, s.Airborne, s.Down
	if hidden := !v.arena.Heroes.Read(a.replica).Shielded; hidden != v.shapes.Read(a.shield).Hidden {
		v.shapes.Get(a.shield).Hidden = hidden
	}
}

func (v *View) fight(a *avatar) {
	s := *v.arena.Stances.Read(a.replica)
	if s.Tool != a.stance.Tool {
		a.stance.Tool, v.models.Get(a.tool).Source = s.Tool, toolModel(s.Tool)
	}
	// A correction may take a swing back, which must not look like another.
	if a.age++; int8(s.Swings-a.stance.Swings) > 0 {
		a.age = 0
		v.gesture(a.body, s.Tool.String())
	}
	a.stance.Swings = s.Swings
	if a.age == int(s.Tool.Attack().Windup) && !s.Down {
		v.blow(a, s.Tool)
	}
	if a.beamLeft > 0 {
		a.beamLeft--
		beam, width := v.shapes.Get(a.beam), 0.16*float32(a.beamLeft+1)/beamTicks
		beam.Size.X, beam.Size.Z, beam.Hidden = width, width, a.beamLeft == 0
	}
}

// gesture plays a clip on the upper body, while the legs go on.
func (v *View) gesture(body ecs.Entity, clip string) {
	_, err := v.g.Anim.OneShot(body, clip, anim.OnLayer("upper"), anim.Fade(0.04))
	v.g.Fail(err)
}

// blow shows an attack landing. Whether it hurts is the server's to say.
func (v *View) blow(a *avatar, tool arena.Tool) {
	facing := v.arena.Facing(a.replica)
	v.sound(asset.ID("arena:"+tool.String()+".wav"), a.at)
	switch tool {
	case arena.Hammer:
		v.burst("arena:shock.toml", a.at, geom.RGB(1, 0.85, 0.6), 1)
	case arena.Sword:
		for i := range 7 {
			way := geom.Euler(0, 0.3*float32(i-3), 0).Rotate(facing)
			v.burst("arena:trail.toml", chestOf(a.at).Add(way.Mul(1.5)).Add(up.Mul(0.08*float32(2-i))), white, 1)
		}
	case arena.Wand:
		length := v.arena.Clearance(a.at, facing, tool.Attack().Reach)
		for _, other := range v.avatars {
			if other != a && !other.stance.Down && v.arena.Reaches(tool, a.at, facing, other.at) {
				length = min(length, a.at.Distance(other.at))
			}
		}
		from, to := chestOf(a.at).Add(facing.Mul(min(1.1, length/2))), chestOf(a.at).Add(facing.Mul(length))
		place := v.g.Scene.Transforms.Get(a.beam)
		place.Position, place.Rotation = from.Lerp(to, 0.5), geom.RotationBetween(up, facing)
		v.g.Scene.Teleport(a.beam)
		a.beamLeft, v.shapes.Get(a.beam).Size.Y = beamTicks, max(from.Distance(to), 0.01)
		v.burst("arena:glitter.toml", to, cyan, 0.5)
	}
}
