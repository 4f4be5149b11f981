// Package arena is the part of the online game in which heroes move, fight and
// collect coins: what both ends share, and the [Server] that judges it. Package
// view shows it to a player, and package bots plays it without one.
package arena

import (
	"errors"
	"iter"
	"math"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Hero is what a room knows of a player. Only the server writes it.
type Hero struct {
	Nickname             string // plain text
	Figure               uint8
	Life, MaxLife, Grade int32
	Shielded             bool  // it has just appeared, and cannot be hurt
	Progress             int32 // towards its mission; only its owner is told
	RespawnIn            int32 // seconds
}

// Stance is the part of a hero that its owner predicts, beside its place.
type Stance struct {
	Tool, Best Tool  // in hand, and the last that it may take
	Swings     uint8 // counts attacks, and wraps
	Recovery   uint8 // ticks until the next attack
	Airborne   bool
	Down       bool
}

// Coin is a place that has a coin, unless that was taken a moment ago.
type Coin struct{ Taken bool }

// EffectKind says what has happened to a hero.
type EffectKind uint8

// The kinds.
const (
	Hurt     EffectKind = iota // by Amount
	Rewarded                   // with Amount in cash, for a mission or a win
	Promoted                   // to the grade Amount
)

// Effect is message 10100, which is only for show and may be lost.
type Effect struct {
	Kind   EffectKind `max:"2"`
	Hero   ecs.Entity
	Amount int32
}

// Defeat is message 10101. It has no Winner if the loser fell into the lake unaided.
type Defeat struct {
	Winner string `net:"max=64"`
	Loser  string `net:"max=64"`
}

// Visit is message 10102: another player has joined the room, or left it.
type Visit struct {
	Nickname string `net:"max=64"`
	Joined   bool
}

// Arena is what a server and its clients have in common: the level's colliders,
// the components and messages, and how an input moves a hero.
type Arena struct {
	Heroes  ecs.Map[Hero]
	Stances ecs.Map[Stance]
	Coins   ecs.Map[Coin]
	Effects *network.Message[Effect]
	Defeats *network.Message[Defeat]
	Visits  *network.Message[Visit]

	app     *app.App
	net     *network.Plugin
	scene   *scene.Plugin
	physics *physics.Plugin
	owners  ecs.Map[network.Replicated]
	heroes  *ecs.Query
	coins   *ecs.Query
	strike  func(attacker ecs.Entity, seen uint32) // on a server
}

// Open prepares a client, before it connects. The App needs the plugins of scene
// and physics. read is asked in each tick in which the player has a hero.
func Open(a *app.App, net *network.Plugin, read func(hero ecs.Entity) Input) (*Arena, error) {
	scenes, noScene := app.Find[*scene.Plugin](a)
	bodies, noPhysics := app.Find[*physics.Plugin](a)
	if err := errors.Join(noScene, noPhysics); err != nil {
		return nil, err
	}
	registry.Component[Hero](a.Registry).Doc("A player in a room of the arena.")
	registry.Component[Stance](a.Registry).Doc("What a hero holds and does.")
	registry.Component[Coin](a.Registry).Doc("A place in the arena that has a coin.")
	w := a.World
	ar := &Arena{
		Heroes: ecs.NewMap[Hero](w), Stances: ecs.NewMap[Stance](w), Coins: ecs.NewMap[Coin](w),
		Effects: network.Define[Effect](net, 10100, network.ToClient, network.Unreliable),
		Defeats: network.Define[Defeat](net, 10101, network.ToClient),
		Visits:  network.Define[Visit](net, 10102, network.ToClient),
		app:     a, net: net, scene: scenes, physics: bodies,
		owners: ecs.NewMap[network.Replicated](w), heroes: ecs.NewQuery(w, ecs.With[Hero](), ecs.With[Stance]()),
		coins: ecs.NewQuery(w, ecs.With[Coin]()),
	}
	network.Replicate[Hero](net, network.OwnerOnly("progress", "respawnIn"))
	network.Replicate[Stance](net, network.Omit("recovery"))
	network.Replicate[Coin](net)
	network.Rollback[Stance](net)
	network.Predict(net, func() (in Input) {
		if hero := ar.Mine(); !hero.IsZero() {
			in = read(hero)
			in.Seen = uint32(math.Round(net.ShownTick()))
		}
		return in
	}, ar.step)
	ar.addColliders()
	return ar, nil
}

// Heroes pass through one another, so one set of colliders serves every room, and
// a client predicts its hero without knowing where the others really are.
const (
	levelLayer = 1
	heroLayer  = 2
)

func (ar *Arena) addColliders() {
	for _, p := range island.Pieces() {
		shape := physics.Box
		if p.Kind.Round() {
			shape = physics.Cylinder
		}
		ar.app.World.Spawn(
			scene.Transform{Position: p.Foot, Rotation: geom.Euler(0, p.Yaw, 0)},
			physics.Collider{Shape: shape, Size: p.Size, Center: geom.V3(0, p.Size.Y/2, 0)})
	}
	ar.app.World.Spawn(scene.At(0, lakeBed-0.5, 0), physics.Collider{Shape: physics.Box, Size: geom.V3(120, 1, 120)})
}

// AllHeroes yields the heroes that this end knows: on a client, those of its room.
func (ar *Arena) AllHeroes() iter.Seq[ecs.Entity] { return ar.heroes.Entities() }

// AllCoins yields the places of coins, likewise.
func (ar *Arena) AllCoins() iter.Seq[ecs.Entity] { return ar.coins.Entities() }

// Mine returns the hero of the player here, or the zero Entity.
func (ar *Arena) Mine() ecs.Entity {
	for e := range ar.heroes.Entities() {
		if r := ar.owners.Read(e); r != nil && r.Owner == ar.net.Me() {
			return e
		}
	}
	return ecs.Entity{}
}

// Place returns where a hero's feet are, or a coin.
func (ar *Arena) Place(e ecs.Entity) geom.Vec3 { return ar.scene.Transforms.Read(e).Position }

// Facing returns the way that a hero looks.
func (ar *Arena) Facing(hero ecs.Entity) geom.Vec3 {
	return ar.scene.Transforms.Read(hero).Rotation.Rotate(geom.V3(0, 0, 1))
}

// Nearest returns the closest hero on this client that could be hurt, within a
// distance of the given one and within an angle of its facing.
func (ar *Arena) Nearest(hero ecs.Entity, distance, angle float32) (nearest ecs.Entity) {
	from, facing := ar.Place(hero), ar.Facing(hero)
	for e := range ar.heroes.Entities() {
		way := ar.Place(e).Sub(from)
		if h := ar.Heroes.Read(e); e != hero && h.Life > 0 && !h.Shielded && way.Len() < distance && facing.Angle(way) <= angle {
			nearest, distance = e, way.Len()
		}
	}
	return nearest
}

// ChestHeight is that of a blow above a hero's feet.
const ChestHeight = 1.15

// Clearance returns how far a blow from a hero at a place goes before the level
// stops it, up to a distance.
func (ar *Arena) Clearance(feet, direction geom.Vec3, distance float32) float32 {
	if hit, ok := ar.physics.RayCast(feet.Add(geom.V3(0, ChestHeight, 0)), direction, distance, physics.Query{Mask: levelLayer}); ok {
		return hit.Distance
	}
	return distance
}
