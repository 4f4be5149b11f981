// Package view shows the arena to a player, and turns their keys into inputs.
package view

import (
	"embed"
	"errors"
	"io/fs"
	"slices"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

//go:embed assets
var assets embed.FS

// View is the client's picture and sound. While the player has no hero, it flies
// round the island.
type View struct {
	g      *carina.Game
	arena  *arena.Arena
	drawn  ecs.Map[scene.Drawn]
	shapes ecs.Map[render.Shape]
	models ecs.Map[model.Model]

	mine     ecs.Entity
	avatars  []*avatar
	sorted   []*avatar // from far to near
	coins    []*coin
	trees    []ecs.Entity
	numbers  []number
	cameras  cameras
	controls controls

	onRoster      func(nicknames []string)
	rosterChanged bool
}

// Status is what the interface needs beside the character's info.
type Status struct {
	Playing   bool  // the player has a hero
	Progress  int32 // of the Count of its mission
	RespawnIn int32 // seconds; 0 while it lives
}

// Open adds the arena to a game that uses net, before that connects. Its files are
// under the assign "arena:".
func Open(g *carina.Game, net *network.Plugin) (*View, error) {
	v := &View{g: g, drawn: ecs.NewMap[scene.Drawn](g.World), shapes: ecs.NewMap[render.Shape](g.World), models: ecs.NewMap[model.Model](g.World)}
	files, err := fs.Sub(assets, "assets")
	if err != nil {
		return nil, err
	}
	if v.arena, err = arena.Open(g.App, net, v.read); err != nil {
		return nil, err
	}
	net.OnAppeared(v.dress)
	v.arena.Effects.On(func(_ network.PlayerID, e arena.Effect) { v.show(e) })
	g.OnOpen(func() error {
		v.addScenery()
		v.addCameras()
		return nil
	})
	g.OnTick("view.controls", func(systems.Tick) { v.listen() })
	g.Systems.Add(systems.TickPhysics, "view.follow", v.tick, systems.After(network.PredictSystem))
	g.OnFrame("view.cameras", v.moveCameras)
	g.OnFrame("view.trees", v.fadeTrees)
	g.OnDraw2D("view.plates", v.drawPlates)
	return v, errors.Join(g.Assets.AssignFS("arena", files), v.bindKeys())
}

// Arena returns the room as this client knows it.
func (v *View) Arena() *arena.Arena { return v.arena }

// Status returns how the player's hero is doing.
func (v *View) Status() Status {
	if h := v.arena.Heroes.Read(v.mine); h != nil {
		return Status{true, h.Progress, h.RespawnIn}
	}
	return Status{}
}

// OnDefeat adds a handler for each defeat in the room. The names are plain text, and
// the winner's is empty if the loser fell into the lake unaided.
func (v *View) OnDefeat(handler func(winner, loser string)) {
	v.arena.Defeats.On(func(_ network.PlayerID, d arena.Defeat) { handler(d.Winner, d.Loser) })
}

// OnRoster sets the handler that is told who is in the room, whenever that changes.
// The names are plain text, and sorted.
func (v *View) OnRoster(handler func(nicknames []string)) { v.onRoster = handler }

func (v *View) tellRoster() {
	if v.rosterChanged && v.onRoster != nil {
		names := make([]string, len(v.avatars))
		for i, a := range v.avatars {
			names[i] = v.arena.Heroes.Read(a.replica).Nickname
		}
		slices.Sort(names)
		v.onRoster(names)
	}
	v.rosterChanged = false
}

// dress gives a replica its looks, as children that go with it.
func (v *View) dress(e ecs.Entity) {
	if v.arena.Heroes.Has(e) && v.arena.Stances.Has(e) {
		v.avatars = append(v.avatars, v.newAvatar(e))
		v.rosterChanged = true
	} else if v.arena.Coins.Has(e) {
		v.coins = append(v.coins, v.newCoin(e))
	}
}

func (v *View) spawnUnder(parent ecs.Entity, components ...any) ecs.Entity {
	e := v.g.Spawn("", components...)
	v.g.Fail(v.g.World.SetParent(e, parent))
	return e
}

func (v *View) tick(t systems.Tick) {
	if mine := v.arena.Mine(); mine != v.mine {
		v.mine, v.numbers = mine, v.numbers[:0]
		v.followHero()
	}
	v.animateAvatars(t)
	v.animateCoins(t)
	v.tellRoster()
}
