package arena

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// match is a server and its clients.
type match struct {
	*playtest.Session
	t      *testing.T
	server *Server
	stats  map[network.PlayerID]Stats // as OnChange gave them
}

type player struct {
	*playtest.End
	*Arena
	in      Input
	effects []Effect
	defeats []Defeat
}

func play(t *testing.T, test func(t *testing.T, m *match)) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		m := &match{Session: s, t: t, stats: map[network.PlayerID]Stats{}}
		s.Serve(func(e *playtest.End) (err error) {
			if err = e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err == nil {
				m.server, err = NewServer(e.App, e.Net)
			}
			return err
		}, network.ServerOptions{})
		m.server.OnChange(func(id network.PlayerID, stats Stats) { m.stats[id] = stats })
		test(t, m)
	})
}

func (m *match) join(nickname string, room int64, stats Stats) *player {
	p := &player{}
	p.End = m.Join(func(e *playtest.End) (err error) {
		if err = e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err == nil {
			p.Arena, err = Open(e.App, e.Net, func(ecs.Entity) Input { return p.in })
		}
		return err
	}, network.ClientOptions{})
	p.Effects.On(func(_ network.PlayerID, e Effect) { p.effects = append(p.effects, e) })
	p.Defeats.On(func(_ network.PlayerID, d Defeat) { p.defeats = append(p.defeats, d) })
	m.stats[p.Net.Me()] = stats
	m.server.Enter(p.Net.Me(), room, nickname, 0, stats)
	m.fighter(p).shieldUntil = 0
	m.Until("a predicted hero", func() bool { return p.physics.Characters.Has(p.Mine()) })
	return p
}

func (m *match) fighter(p *player) *fighter { return m.server.fighters[p.Net.Me()] }
func (m *match) told(p *player) Stats       { return m.stats[p.Net.Me()] }
func (m *match) place(p *player) geom.Vec3  { return m.server.Place(m.fighter(p).entity) }

// put moves a hero on the server, and waits for the clients to see that.
func (m *match) put(p *player, x, y, z float32) {
	e := m.fighter(p).entity
	m.server.scene.Transforms.Get(e).Position = geom.V3(x, y, z)
	m.server.scene.Teleport(e)
	m.Step(30)
}

func (m *match) swing(p *player, aim float32) {
	p.in.Attack, p.in.Aim = true, aim
	m.Step(1)
	p.in.Attack = false
	m.Step(70)
}

func (m *match) delay(p *player, faults nettest.Faults) {
	if err := p.Net.Simulate(faults); err != nil {
		m.t.Fatal(err)
	}
	m.Step(180)
}

func (p *player) sees(nickname string) ecs.Entity {
	for e := range p.AllHeroes() {
		if p.Heroes.Read(e).Nickname == nickname {
			return e
		}
	}
	return ecs.Entity{}
}

func armed(tool Tool) Stats { return Stats{100, 100, int32(tool), 0, 0, 2} }

const east = math.Pi / 2

func TestAHeroMovesAtOnceAndOthersSeeIt(t *testing.T) {
	play(t, func(t *testing.T, m *match) {
		ann, bob := m.join("Ann", 1, StartingStats()), m.join("[b]小明", 1, StartingStats())
		m.delay(ann, nettest.Faults{Delay: 100 * time.Millisecond})
		start, corrections := m.place(ann), ann.Net.Corrections()
		ann.in.Move = geom.V2(2, 0) // twice what a stick gives
		m.Step(4)
		if own := ann.Place(ann.Mine()); own.X <= start.X || m.place(ann) != start {
			t.Errorf("after four ticks she is at %v for herself, and %v for the server", own, m.place(ann))
		}
		ann.in.Jump = true
		m.Step(1)
		ann.in.Jump = false
		var top float32
		for range 55 {
			m.Step(1)
			top = max(top, ann.Place(ann.Mine()).Y)
		}
		ann.in = Input{}
		m.Step(60)
		end := m.place(ann)
		if run := end.X - start.X; run < 5 || run > 5.6 || top < 1.3 || top > 1.4 {
			t.Errorf("a second's run went %v m, and a jump %v m", run, top)
		}
		if own, seen := ann.Place(ann.Mine()), bob.Place(bob.sees("Ann")); own != end || seen.Distance(end) > 0.01 {
			t.Errorf("the server has her at %v, she at %v and he at %v", end, own, seen)
		}
		if n := ann.Net.Corrections() - corrections; n > 0 || ann.sees("[b]小明").IsZero() {
			t.Errorf("she was corrected %d times, and sees him as %v", n, ann.sees("[b]小明"))
		}
	})
}

func TestRoomsAreApart(t *testing.T) {
	play(t, func(t *testing.T, m *match) {
		empty := m.Server.World.Stats().Entities
		ann, bob := m.join("Ann", 1, armed(Hammer)), m.join("Bob", 1<<40, StartingStats())
		m.put(ann, 0, 0, 6.5)
		m.put(bob, 0, 0, 6.5)
		m.swing(ann, 0)
		if a, b := m.told(ann), m.told(bob); a.Cash != 5 || b.Cash != 5 || b.CurLife != 100 || !ann.sees("Bob").IsZero() || !bob.sees("Ann").IsZero() {
			t.Errorf("on one spot of two rooms they have %+v and %+v", a, b)
		}
		m.server.Enter(bob.Net.Me(), 1, "Bob", 0, m.told(bob))
		m.Step(40)
		if coins := len(slices.Collect(bob.AllCoins())); bob.sees("Ann").IsZero() || coins != len(island.Coins()) {
			t.Errorf("in her room he sees her as %v, and %d coins", bob.sees("Ann"), coins)
		}
		m.server.Leave(bob.Net.Me())
		m.Remove(ann.End)
		m.Step(40)
		if left := m.Server.World.Stats().Entities - empty; left != 0 || len(slices.Collect(bob.AllCoins())) > 0 || !bob.Mine().IsZero() {
			t.Errorf("%d entities outlast the rooms", left)
		}
	})
}

func TestToolsReachWhatTheyShould(t *testing.T) {
	play(t, func(t *testing.T, m *match) {
		ann, bob := m.join("Ann", 1, armed(Sword)), m.join("Bob", 1, Stats{1000, 1000, 0, 0, 0, 1})
		ann.in.Take = true
		for _, c := range []struct {
			name   string
			tool   Tool
			from   geom.Vec3
			x, z   float32
			damage int32
		}{
			{"ahead", Sword, geom.V3(-3, 0, 13), 2, 0, 18},
			{"too far", Sword, geom.V3(-3, 0, 13), 2.4, 0, 0},
			{"behind", Sword, geom.V3(-3, 0, 13), -1, 0, 0},
			{"far ahead", Wand, geom.V3(-8, 0, 14), 13, 0.4, 12},
			{"aside", Wand, geom.V3(-8, 0, 14), 5, 0.9, 0},
			{"behind a column", Wand, geom.V3(-4, 0, 0), 8, 0, 0},
			{"behind", Hammer, geom.V3(3, 0, 13), -2.5, 0, 30},
		} {
			ann.in.Tool = c.tool
			m.put(ann, c.from.X, 0, c.from.Z)
			m.put(bob, c.from.X+c.x, 0, c.from.Z+c.z)
			life, stood := m.told(bob).CurLife, m.place(bob)
			m.swing(ann, east)
			if got := life - m.told(bob).CurLife; got != c.damage || m.told(ann).CurTool != int32(c.tool) {
				t.Errorf("%v, %s: %d damage, want %d; she has %+v", c.tool, c.name, got, c.damage, m.told(ann))
			}
			if thrown := stood.X - m.place(bob).X; thrown > 2 != (c.tool == Hammer) {
				t.Errorf("%v, %s: thrown by %v m", c.tool, c.name, thrown)
			}
		}
		if want := (Effect{Hurt, bob.Mine(), 18}); len(bob.effects) != 3 || bob.effects[0] != want {
			t.Errorf("he was shown %v", bob.effects)
		}
		bob.in = Input{Take: true, Tool: Hammer}
		if m.Step(30); m.told(bob).CurTool != 0 {
			t.Error("he took the hammer at grade 1")
		}
	})
}

// She fires at where she sees a runner. By then he is metres further on.
func TestABlowLandsWhereTheAttackerSawIt(t *testing.T) {
	for delay, damage := range map[time.Duration]int32{0: 12, 120 * time.Millisecond: 12, 400 * time.Millisecond: 0} {
		play(t, func(t *testing.T, m *match) {
			ann, bob := m.join("Ann", 1, armed(Wand)), m.join("Bob", 1, StartingStats())
			m.put(ann, 0, 0, 9)
			m.put(bob, -7, 0, 14.5)
			m.delay(ann, nettest.Faults{Delay: delay})
			bob.in.Move = geom.V2(1, 0)
			seen := func() geom.Vec3 { return ann.Place(ann.sees("Bob")) }
			m.Until("him to come by", func() bool { return seen().X > -2 })
			for tick := range 70 {
				ann.in = Input{Attack: tick == 0, Aim: Heading(seen().Sub(ann.Place(ann.Mine())))}
				m.Step(1)
			}
			if got := 100 - m.told(bob).CurLife; got != damage {
				t.Errorf("with %v each way: %d damage, want %d", delay, got, damage)
			}
		})
	}
}

func TestAFightOnABadLinkEndsInDefeatAndRespawn(t *testing.T) {
	play(t, func(t *testing.T, m *match) {
		ann, bob := m.join("Ann", 1, Stats{40, 100, 0, 1, 0, 1}), m.join("Bob", 1, StartingStats())
		m.put(ann, 0, 0, 13)
		m.put(bob, 1.5, 0, 13)
		m.delay(ann, nettest.Faults{Delay: 100 * time.Millisecond, Loss: 0.2})
		ann.in = Input{Attack: true, Aim: east}
		m.Until("his defeat", func() bool { return m.told(bob).CurLife == 0 })
		// Four hits end her second mission, which pays 30 and raises her grade; a win pays 20.
		if want := (Stats{110, 110, 0, 2, 50, 2}); m.told(ann) != want {
			t.Errorf("she has %+v, want %+v", m.told(ann), want)
		}
		m.Step(30)
		bob.in.Move = geom.V2(1, 0)
		m.Step(120)
		if h := bob.Heroes.Read(bob.Mine()); m.place(bob).X > 1.51 || h.Life != 0 || h.RespawnIn != 1 {
			t.Errorf("lying down he is at %v, with %+v", m.place(bob), *h)
		}
		bob.in = Input{}
		m.Step(40)
		if m.told(bob).CurLife != 100 || m.place(bob).Distance(m.place(ann)) < 15 {
			t.Errorf("he got up at %v with %+v", m.place(bob), m.told(bob))
		}
		m.put(bob, 1.5, 0, 13)
		if m.Step(40); m.told(bob).CurLife != 100 {
			t.Error("he was hurt under his shield")
		}
		if want := []Defeat{{"Ann", "Bob"}}; !slices.Equal(ann.defeats, want) || !slices.Equal(bob.defeats, want) {
			t.Errorf("they heard of %v and %v", ann.defeats, bob.defeats)
		}
	})
}

func TestTheLakeDrowns(t *testing.T) {
	play(t, func(t *testing.T, m *match) {
		ann, bob := m.join("Ann", 1, armed(Hammer)), m.join("Bob", 1, StartingStats())
		m.put(ann, -15.5, 0, 6)
		m.put(bob, -17, 0, 6.5)
		m.swing(ann, 0)
		ann.in.Move = geom.V2(-1, 0)
		m.Until("both to drown", func() bool { return len(bob.defeats) == 2 })
		if want := []Defeat{{"Ann", "Bob"}, {"", "Ann"}}; !slices.Equal(bob.defeats, want) {
			t.Errorf("got %v, want %v", bob.defeats, want)
		}
	})
}

func TestCoinsPayHealAndComeBack(t *testing.T) {
	play(t, func(t *testing.T, m *match) {
		ann, bob := m.join("Ann", 1, Stats{75, 100, 0, 0, 7, 1}), m.join("Bob", 1, StartingStats())
		m.put(ann, 0, 0, 6.5)
		m.put(ann, 6.5, 0, 0)
		m.put(bob, 6.5, 0, 0)
		taken := 0
		for e := range bob.AllCoins() {
			if bob.Coins.Read(e).Taken {
				taken++
			}
		}
		if own, seen := ann.Heroes.Read(ann.Mine()), bob.Heroes.Read(bob.sees("Ann")); taken != 2 || m.told(bob).Cash != 0 || own.Progress != 2 || seen.Progress != 0 || seen.Life != 95 {
			t.Errorf("%d coins are gone; she is %+v, and to him %+v", taken, *own, *seen)
		}
		m.put(bob, 0, 0, 13)
		m.Step(380)
		if m.told(ann).Cash != 17 {
			t.Errorf("within 8 s she has %+v", m.told(ann))
		}
		m.Step(50)
		if want := (Stats{100, 100, 0, 1, 7 + 3*5 + 20, 1}); m.told(ann) != want {
			t.Errorf("she has %+v, want %+v", m.told(ann), want)
		}
	})
}

func TestAnyStatsCanBePlayed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.Make[Stats]().Draw(t, "stats").mended()
		mission := MissionOf(s.CurMission)
		s.earn(mission.Reward)
		if s.CurLife < 1 || s.CurLife > s.MaxLife || s.MaxLife+lifePerGrade < 0 || s.Cash < 1 || mission.Count < 1 ||
			s.CurTool < 0 || s.CurTool >= Tools || Tool(s.CurTool).Grade() > s.GameGrade || s.mended() != s {
			t.Fatalf("%+v", s)
		}
	})
}

func TestASteadyTickOfTheRulesAllocatesNothing(t *testing.T) {
	var server *Server
	playtest.Loopback(t).Add(func(e *playtest.End) (err error) {
		if err = e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err == nil {
			server, err = NewServer(e.App, e.Net)
		}
		return err
	})
	for i := range 8 {
		server.Enter(network.PlayerID(i+1), int64(i%2), "", 0, armed(Tool(i%Tools)))
	}
	if n := testing.AllocsPerRun(100, func() {
		for _, f := range server.fighters {
			server.step(f.entity, Input{Move: geom.V2(1, 0), Attack: true, Seen: 1}, 1.0/60)
		}
		server.tick(systems.Tick{})
	}); n > 0 {
		t.Errorf("%v allocations a tick", n)
	}
}
