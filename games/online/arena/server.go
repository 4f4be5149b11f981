package arena

import (
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// Times are in ticks.
const (
	second      = 60
	downTime    = 3 * second
	shieldTime  = 2 * second
	coinTime    = 8 * second
	blameTime   = 4 * second // a fall so soon after a blow is the attacker's win
	longestSeen = second / 2 // the furthest back that a blow is judged
)

const (
	lakeBed  = island.Lake - 1.4
	drowning = lakeBed + 0.3
)

// CoinReach is how near to a coin a hero's chest must come, in metres.
const CoinReach = 1.1

// Server runs any number of rooms in one world. Each is a zone of the network,
// on the same island. Use it on the App's goroutine.
type Server struct {
	*Arena
	rooms    []*room
	fighters map[network.PlayerID]*fighter
	lastZone uint32
	changed  []*fighter
	onChange []func(network.PlayerID, Stats)
}

type room struct {
	id       int64
	zone     uint32
	fighters []*fighter
	players  []network.PlayerID // the fighters'
	coins    []coin
}

type coin struct {
	entity ecs.Entity
	backAt uint64
}

// fighter is all that the server knows of a hero.
type fighter struct {
	player      network.PlayerID
	entity      ecs.Entity
	room        *room
	nickname    string
	stats, told Stats
	progress    int32

	upAt, shieldUntil, blameUntil uint64
	blamed                        network.PlayerID
	trail                         [longestSeen + 1]geom.Vec3 // by tick, in a ring
}

// NewServer opens the arena on a server, before it listens. The App needs the
// plugins of scene and physics, and 60 ticks a second.
func NewServer(a *app.App, net *network.Plugin) (*Server, error) {
	ar, err := Open(a, net, func(ecs.Entity) Input { return Input{} })
	if err != nil {
		return nil, err
	}
	s := &Server{Arena: ar, fighters: map[network.PlayerID]*fighter{}}
	ar.strike = s.judge
	net.OnLeft(func(player network.PlayerID, _ network.Reason) { s.Leave(player) })
	a.Systems.Add(systems.TickPhysics, "arena.rooms", s.tick, systems.After(network.PredictSystem))
	return s, nil
}

// OnChange adds a handler, which is called in a tick in which a player's stats
// have changed, once.
func (s *Server) OnChange(handler func(player network.PlayerID, stats Stats)) {
	s.onChange = append(s.onChange, handler)
}

// Enter gives a player a hero in a room, in place of any other. A room opens for
// its first player. The caller keeps it within [Capacity].
func (s *Server) Enter(player network.PlayerID, roomID int64, nickname string, figure uint8, stats Stats) {
	s.Leave(player)
	r := s.room(roomID)
	f := &fighter{player: player, room: r, nickname: nickname, stats: stats.mended(), told: stats}
	f.entity = s.app.World.Spawn(
		scene.At(0, 0, 0), newBody(), Hero{Nickname: nickname, Figure: figure}, Stance{Tool: Tool(f.stats.CurTool)},
		network.Replicated{Owner: player, Zone: r.zone}, network.Predicted{})
	s.start(f)
	s.publish(f)
	s.Visits.Multicast(r.players, Visit{nickname, true})
	r.fighters, r.players, s.fighters[player] = append(r.fighters, f), append(r.players, player), f
	s.net.SetInterest(player, network.Interest{Zone: r.zone})
}

// Leave takes away a player's hero, if there is one. A room closes with its last.
func (s *Server) Leave(player network.PlayerID) {
	f := s.fighters[player]
	if f == nil {
		return
	}
	delete(s.fighters, player)
	s.app.World.Destroy(f.entity)
	s.net.SetInterest(player, network.Interest{})
	r := f.room
	i := slices.Index(r.fighters, f)
	if r.fighters, r.players = slices.Delete(r.fighters, i, i+1), slices.Delete(r.players, i, i+1); len(r.fighters) == 0 {
		for _, c := range r.coins {
			s.app.World.Destroy(c.entity)
		}
		s.rooms = slices.DeleteFunc(s.rooms, func(other *room) bool { return other == r })
	}
	s.Visits.Multicast(r.players, Visit{f.nickname, false})
}

func (s *Server) room(id int64) *room {
	if i := slices.IndexFunc(s.rooms, func(r *room) bool { return r.id == id }); i >= 0 {
		return s.rooms[i]
	}
	s.lastZone++
	r := &room{id: id, zone: s.lastZone}
	for _, at := range island.Coins() {
		r.coins = append(r.coins, coin{entity: s.app.World.Spawn(scene.Transform{Position: at}, Coin{}, network.Replicated{Zone: r.zone})})
	}
	s.rooms = append(s.rooms, r)
	return r
}

func (s *Server) now() uint64 { return s.app.Systems.Clock().Tick }

// start puts a hero at the start that is furthest from the others.
func (s *Server) start(f *fighter) {
	var best geom.Vec3
	var most float32 = -1
	for _, at := range island.Starts() {
		room := float32(2 * island.Radius)
		for _, other := range f.room.fighters {
			if other != f {
				room = min(room, at.Distance(s.Place(other.entity)))
			}
		}
		if room > most {
			best, most = at, room
		}
	}
	*s.scene.Transforms.Get(f.entity) = scene.Transform{Position: best, Rotation: geom.Euler(0, Heading(best.Neg()), 0)}.WithDefaults()
	s.scene.Teleport(f.entity)
	for i := range f.trail {
		f.trail[i] = best
	}
	f.shieldUntil, f.blameUntil = s.now()+shieldTime, 0
}

func (s *Server) tick(systems.Tick) {
	now := s.now()
	s.changed = s.changed[:0]
	for _, r := range s.rooms {
		for _, f := range r.fighters {
			s.live(f, now)
		}
		for _, c := range r.coins {
			if taken := now < c.backAt; taken != s.Coins.Read(c.entity).Taken {
				s.Coins.Get(c.entity).Taken = taken
			}
		}
		for _, f := range r.fighters {
			if s.publish(f); f.stats != f.told {
				f.told, s.changed = f.stats, append(s.changed, f)
			}
		}
	}
	// The handlers come last, since they may have players leave.
	for _, f := range s.changed {
		for _, handler := range s.onChange {
			handler(f.player, f.stats)
		}
	}
}

// live lets a hero drown, get up and take coins.
func (s *Server) live(f *fighter, now uint64) {
	at := s.Place(f.entity)
	f.trail[now%uint64(len(f.trail))] = at
	f.stats.CurTool = int32(s.Stances.Read(f.entity).Tool)
	switch {
	case f.stats.CurLife == 0:
		if now >= f.upAt {
			f.stats.CurLife = f.stats.MaxLife
			s.start(f)
		}
	case at.Y < drowning:
		s.defeat(f)
	default:
		chest := at.Add(geom.V3(0, ChestHeight, 0))
		for i := range f.room.coins {
			if c := &f.room.coins[i]; now >= c.backAt && chest.Distance(s.Place(c.entity)) < CoinReach {
				c.backAt = now + coinTime
				f.stats.earn(coinCash)
				f.stats.CurLife += min(coinLife, f.stats.MaxLife-f.stats.CurLife)
				s.count(f, Coins)
			}
		}
	}
}

// count credits a deed to a fighter's mission.
func (s *Server) count(f *fighter, deed Goal) {
	mission := MissionOf(f.stats.CurMission)
	if mission.Goal != deed {
		return
	} else if f.progress++; f.progress < mission.Count {
		return
	}
	f.progress, f.stats.CurMission = 0, min(f.stats.CurMission+1, mostMissions)
	s.reward(f, mission.Reward)
	if f.stats.CurMission%missionsPerGrade == 0 && f.stats.GameGrade < topGrade {
		f.stats.GameGrade++
		if f.stats.MaxLife += lifePerGrade; f.stats.CurLife > 0 {
			f.stats.CurLife = f.stats.MaxLife
		}
		s.show(f, Promoted, f.stats.GameGrade)
	}
}

func (s *Server) reward(f *fighter, cash int32) {
	f.stats.earn(cash)
	s.show(f, Rewarded, cash)
}

func (s *Server) show(f *fighter, kind EffectKind, amount int32) {
	s.Effects.Multicast(f.room.players, Effect{kind, f.entity, amount})
}

// publish brings a hero's components up to date with its fighter.
func (s *Server) publish(f *fighter) {
	h, stance := s.Heroes.Get(f.entity), s.Stances.Get(f.entity)
	h.Life, h.MaxLife, h.Grade, h.Progress = f.stats.CurLife, f.stats.MaxLife, f.stats.GameGrade, f.progress
	h.Shielded, h.RespawnIn = s.now() < f.shieldUntil, 0
	if stance.Best, stance.Down = bestTool(h.Grade), h.Life == 0; stance.Down {
		h.RespawnIn = int32((f.upAt - s.now() + second - 1) / second)
	}
}
