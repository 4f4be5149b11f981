package bots

import (
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
)

// Pilot plays a hero from what its client can see. For some seconds at a time it
// fights or gathers coins, and it keeps away from the shore.
type Pilot struct {
	// Arena must be set before the first Read.
	Arena *arena.Arena

	random   *rand.Rand
	moodLeft int // ticks
	fights   bool
	tool     arena.Tool
	last     geom.Vec3
	stuck    int
	detour   int
}

// NewPilot returns a pilot whose choices follow from a seed.
func NewPilot(seed uint64) *Pilot { return &Pilot{random: rand.New(rand.NewPCG(seed, 1))} }

func inland(at geom.Vec3) bool { return at.Y < 1.45 && geom.V2(at.X, at.Z).Len() < island.Radius-3 }

// Read returns the input of one tick, as [arena.Open] asks.
func (p *Pilot) Read(hero ecs.Entity) arena.Input {
	ar := p.Arena
	at, stance, me := ar.Place(hero), ar.Stances.Read(hero), ar.Heroes.Read(hero)
	if p.moodLeft--; p.moodLeft <= 0 {
		p.moodLeft, p.fights = 180+p.random.IntN(240), p.random.IntN(2) == 0 && 3*me.Life > me.MaxLife
		p.tool = arena.Tool(p.random.IntN(int(stance.Best) + 1))
	}
	in := arena.Input{Take: true, Tool: p.tool}
	goal, near := p.nearestCoin(at), float32(0.3)
	if foe := ar.Nearest(hero, 2*island.Radius, math.Pi); p.fights && !foe.IsZero() && inland(ar.Place(foe)) {
		goal, near = ar.Place(foe), 0.7*stance.Tool.Attack().Reach
		// It hesitates and aims loosely, so that a player has a chance.
		in.Attack = at.Distance(goal) < 1.3*near && p.random.IntN(25) == 0
		in.Aim = arena.Heading(goal.Sub(at)) + 0.25*(p.random.Float32()-0.5)
	}
	way := geom.V2(goal.X-at.X, goal.Z-at.Z)
	if way.Len() > near {
		in.Move = way.Normalize().Mul(0.8) // a player can outrun it
	}

	if p.stuck++; in.Move == (geom.Vec2{}) || at.Distance(p.last) > 0.02 {
		p.stuck = 0
	} else if p.stuck > 10 {
		p.stuck, p.detour, in.Jump = 0, 25, true
	}
	if p.last = at; p.detour > 0 {
		p.detour--
		in.Move = geom.V2(-in.Move.Y, in.Move.X)
	}
	return in
}

// nearestCoin returns the place of a coin that can be walked to, or else the middle.
func (p *Pilot) nearestCoin(from geom.Vec3) (best geom.Vec3) {
	least := float32(math.MaxFloat32)
	for e := range p.Arena.AllCoins() {
		if at := p.Arena.Place(e); !p.Arena.Coins.Read(e).Taken && inland(at) && from.Distance(at) < least {
			best, least = at, from.Distance(at)
		}
	}
	return best
}
