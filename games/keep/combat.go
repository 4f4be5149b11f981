package main

import (
	"errors"
	"math"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

const (
	reelSeconds = 0.35 // for which a blow stops a fighter
	knockback   = 4    // metres a second
	lowBlow     = 0.7  // metres; feet above that are clear of a blow at the ground
)

// Fighter deals and takes blows. Its object has a Character and a Presence, and a
// model with the graph anims:fighter.toml.
type Fighter struct {
	HP       float32 `doc:"Hit points." min:"0"`
	MaxHP    float32 `doc:"The most that healing gives." min:"1"`
	Enemies  uint32  `doc:"The factions that its blows hurt."`
	Damage   float32 `doc:"The hit points that a blow takes." min:"0"`
	Span     float32 `doc:"The metres that a blow reaches." min:"0"`
	Quake    bool    `doc:"A blow runs all round along the ground, and can be jumped."`
	Windup   float32 `doc:"The seconds from a swing's start to its blow." min:"0.02"`
	Recovery float32 `doc:"The seconds from a blow to the next swing." min:"0"`
	Poise    float32 `doc:"The seconds after reeling in which no blow makes it reel again." min:"0"`
	Immune   float32 `doc:"The seconds that are left in which it cannot be hurt." min:"0"`
	Engaged  bool    `doc:"Its health shows."`

	// Seconds that are left: to its blow, until it can act, and of its poise.
	winding, busy, steady float32
}

// ready reports whether it can begin something.
func (f *Fighter) ready() bool { return f.HP > 0 && f.busy == 0 }

type combat struct {
	*carina.Game
	fighters ecs.Map[Fighter]
	all      *ecs.Query2[Fighter, physics.Character]
	striking []ecs.Entity
	near     []ecs.Entity
}

func addCombat(g *carina.Game) {
	c := &combat{
		Game: g, fighters: ecs.NewMap[Fighter](g.World),
		all: ecs.NewQuery2[Fighter, physics.Character](g.World, ecs.ReadOnly[physics.Character]()),
	}
	ready := func(e ecs.Entity) bool { return c.fighters.Has(e) && c.fighters.Read(e).ready() }
	registry.Component[Fighter](g.Registry).Doc("Deals and takes blows.").
		Default(Fighter{HP: 100, MaxHP: 100, Damage: 10, Span: 2, Windup: 0.6, Recovery: 0.6}).
		Property("ready", "Whether it is alive, and neither swinging nor reeling.", ready, nil).
		Method("swing()", "Begins a blow, and returns whether it was ready to.", c.swing).
		Method("wound(damage)", "Takes hit points, whether or not it is immune.", c.wound).
		Signal("swung()", "It has begun a blow.").
		Signal("struck()", "Its blow has come down, on something or on nothing.").
		Signal("wounded()", "It has lost hit points.").
		Signal("reeled()", "A blow has thrown it back, and ended its swing.").
		Signal("died()", "It has lost its last hit point.")
	g.Fail(g.AI.DefineLeaf("ready()", func(l *ai.Leaf) ai.Outcome { return ai.SuccessIf(ready(l.Entity)) }, nil))
	g.OnTick("combat.blows", c.blows)
	g.OnTick("combat.legs", c.legs)
}

func (c *combat) emit(e ecs.Entity, signal string) { c.Fail(c.Registry.Emit(e, signal)) }

func (c *combat) swing(e ecs.Entity) bool {
	f := c.fighters.Get(e)
	if !f.ready() {
		return false
	}
	f.winding, f.busy = f.Windup, f.Windup+f.Recovery
	c.emit(e, "swung")
	return true
}

func (c *combat) wound(e ecs.Entity, damage float32) {
	f := c.fighters.Get(e)
	if f.HP == 0 {
		return
	}
	f.HP = geom.Clamp(f.HP-damage, 0, f.MaxHP)
	dead := f.HP == 0
	if c.emit(e, "wounded"); dead {
		c.emit(e, "died")
	}
}

// blows runs the fighters' clocks. The blows land after the loop, since the
// behaviours that hear of them may change anything.
func (c *combat) blows(t systems.Tick) {
	c.striking = c.striking[:0]
	for chunk := range c.all.Chunks() {
		fighters := c.fighters.Column(chunk)
		for i, e := range chunk.Entities() {
			f := &fighters[i]
			if f.winding > 0 && f.winding <= t.Dt && f.HP > 0 {
				c.striking = append(c.striking, e)
			}
			f.winding, f.busy = max(f.winding-t.Dt, 0), max(f.busy-t.Dt, 0)
			f.steady, f.Immune = max(f.steady-t.Dt, 0), max(f.Immune-t.Dt, 0)
		}
	}
	for _, e := range c.striking {
		c.strike(e)
	}
}

func (c *combat) strike(e ecs.Entity) {
	const halfArc = math.Sqrt2 / 4 // the cosine of about 70°
	blow, from, facing := *c.fighters.Read(e), c.Scene.WorldOf(e).Translation(), c.Scene.Forward(e)
	c.emit(e, "struck")
	c.near = c.AI.Nearby(c.near[:0], from, blow.Span, ai.NearbyOptions{Factions: blow.Enemies})
	for _, victim := range c.near {
		f, way := c.fighters.Get(victim), c.Scene.WorldOf(victim).Translation().Sub(from)
		away := geom.V3(way.X, 0, way.Z).Normalize()
		missed := blow.Quake && way.Y > lowBlow || !blow.Quake && away.Dot(facing) < halfArc
		if f == nil || f.HP == 0 || f.Immune > 0 || missed || c.shielded(e, victim, from, way) {
			continue
		}
		if f.steady == 0 {
			f.winding, f.busy, f.steady = 0, reelSeconds, f.Poise
			c.Physics.Characters.Get(victim).Launch(away.Mul(knockback).Add(geom.V3(0, 2.5, 0)))
			c.emit(victim, "reeled")
		}
		c.wound(victim, blow.Damage)
	}
}

// shielded reports whether a wall or a gate stands between two fighters.
func (c *combat) shielded(e, victim ecs.Entity, from, way geom.Vec3) bool {
	hit, found := c.Physics.RayCast(from.Add(geom.V3(0, 1.2, 0)), way, way.Len(), physics.Query{Ignore: []ecs.Entity{e, victim}})
	return found && !c.fighters.Has(hit.Body)
}

// legs tells each fighter's animation graph how its body moves.
func (c *combat) legs(systems.Tick) {
	for chunk := range c.all.Chunks() {
		fighters, bodies := c.fighters.ReadColumn(chunk), c.Physics.Characters.ReadColumn(chunk)
		for i, e := range chunk.Entities() {
			v := bodies[i].Velocity()
			c.Fail(errors.Join(
				c.Anim.SetNumber(e, "speed", geom.V2(v.X, v.Z).Len()),
				c.Anim.SetBoolean(e, "airborne", !bodies[i].Grounded() && fighters[i].busy == 0),
			))
		}
	}
}
