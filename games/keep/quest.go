package main

import (
	"fmt"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// Phase is how far a game has come.
type Phase uint8

// The phases, in their order. A game ends in one of the last two.
const (
	Waiting Phase = iota
	Playing
	Won
	Lost
)

// Names returns the phases as scripts and scenes spell them.
func (Phase) Names() []string { return []string{"waiting", "playing", "won", "lost"} }

// Quest is the player's progress. The level's root has it, so a new level is a new game.
type Quest struct {
	Phase   Phase   `doc:"It is waiting behind the title."`
	Goal    string  `doc:"What the player is to do next."`
	Embers  int     `doc:"How many have been found." min:"0"`
	Coins   int     `doc:"How many have been found." min:"0"`
	Seconds float64 `doc:"The time played." min:"0"`
}

func addQuest(g *carina.Game) {
	quests, all := ecs.NewMap[Quest](g.World), ecs.NewQuery1[Quest](g.World)
	registry.Component[Quest](g.Registry).Doc("The player's progress.").
		Property("clock", "The time played, in minutes and seconds.", func(e ecs.Entity) string {
			seconds := int(quests.Read(e).Seconds)
			return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
		}, nil)
	g.OnTick("quest.clock", func(t systems.Tick) {
		for _, q := range all.Each() {
			if q.Phase == Playing {
				q.Seconds += float64(t.Dt)
			}
		}
	}, systems.Uses(all))
}
