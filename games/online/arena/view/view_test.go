package view

import (
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/arena/bots"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// sitting is a player at a window, and a server.
type sitting struct {
	*playtest.Session
	*View
	server *arena.Server
	me     network.PlayerID
	held   []string
	stats  arena.Stats
}

func sit(session *playtest.Session, config carina.Config) *sitting {
	s := &sitting{Session: session}
	s.Serve(func(e *playtest.End) (err error) {
		if err = e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err == nil {
			s.server, err = arena.NewServer(e.App, e.Net)
		}
		return err
	}, network.ServerOptions{})
	s.me = s.Join(func(e *playtest.End) (err error) {
		g := carina.New(config)
		e.App = g.App
		if err = e.Use(e.Net); err == nil {
			s.View, err = Open(g, e.Net)
		}
		return err
	}, network.ClientOptions{}).Net.Me()
	s.g.Input.SetSource(input.SourceFunc(func(states []input.State, _ uint64) []input.State {
		for _, action := range s.held {
			states = append(states, input.State{Action: action, Level: 1})
		}
		return states
	}))
	s.server.OnChange(func(id network.PlayerID, stats arena.Stats) {
		if id == s.me {
			s.stats = stats
		}
	})
	return s
}

func (s *sitting) addBot(nickname string, figure uint8) {
	pilot := bots.NewPilot(uint64(len(s.Ends)))
	id := s.Join(func(e *playtest.End) (err error) {
		if err = e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err == nil {
			pilot.Arena, err = arena.Open(e.App, e.Net, pilot.Read)
		}
		return err
	}, network.ClientOptions{}).Net.Me()
	s.server.Enter(id, 1, nickname, figure, arena.Stats{CurLife: 110, MaxLife: 110, GameGrade: 2})
}

func (s *sitting) hold(ticks int, actions ...string) {
	s.held = actions
	s.Step(ticks)
	s.held = nil
}

// A missing file, clip or joint fails the App, and so the test.
func TestKeysPlayAndLeavingTidiesUp(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	playtest.Run(t, func(t *testing.T, session *playtest.Session) {
		s := sit(session, carina.Config{Mode: carina.Headless})
		before := s.g.World.Stats().Entities
		for figure := range uint8(2) {
			s.ShowFigure(figure)
			s.Step(5)
		}
		s.HideFigure()
		s.server.Enter(s.me, 1, "Ann", 1, arena.Stats{CurLife: 50, MaxLife: 50, GameGrade: 2})
		s.Step(40)
		if active, _ := s.g.Render.ActiveCamera(); active != s.cameras.follow {
			t.Error("the camera does not follow her")
		}
		// She starts in the south, facing the middle, with a coin between.
		s.hold(60, "move.up")
		s.Step(20)
		if at := s.arena.Place(s.mine); at.Z > 6.5 || max(at.X, -at.X) > 0.1 || s.Status() != (Status{Playing: true, Progress: 1}) {
			t.Errorf("she ran to %v, and has %+v", at, s.Status())
		}
		s.hold(20, "move.right", "jump")
		if at := s.arena.Place(s.mine); at.X < 1 || at.Y < 1 {
			t.Errorf("she jumped to %v", at)
		}
		s.addBot("Bob", 0)
		for _, want := range []arena.Tool{arena.Wand, arena.Hammer, arena.Sword} {
			s.hold(2, "attack")
			s.hold(2, "nextTool") // in mid-swing
			if s.Step(90); s.stats.CurTool != int32(want) {
				t.Errorf("she has %+v, want the %v", s.stats, want)
			}
		}
		var winner, loser string
		s.OnDefeat(func(w, l string) { winner, loser = w, l })
		s.Until("the bot to win", func() bool { return s.Status().RespawnIn > 0 })
		s.Until("her to get up", func() bool { return s.Status().RespawnIn == 0 })
		if winner != "Bob" || loser != "Ann" {
			t.Errorf("%q defeated %q", winner, loser)
		}
		s.float("-1", s.avatars[0], red, 0)
		s.numbers[len(s.numbers)-1].age = -100 // it would last
		s.server.Leave(s.me)
		s.Step(40)
		if left := s.g.World.Stats().Entities - before; left != 0 || s.Status().Playing || len(s.avatars)+len(s.coins)+len(s.numbers) > 0 {
			t.Errorf("%d entities are left, and %+v", left, s.Status())
		}
	})
}
