package network_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/snapshot"
)

func TestASessionFromJoiningToStopping(t *testing.T) {
	play := func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{Play: true, Legacy: true})
		server.line.On(func(from network.PlayerID, m line) {
			if from != network.Server {
				server.line.Broadcast(line{Text: "re " + m.Text}, from)
			}
		})
		a, b, c := joinTalker(s), joinTalker(s), joinTalker(s)
		a.line.Send(line{Text: "a"})
		s.Until("a's line", func() bool { return len(server.heard) == 2 && len(b.heard) == 1 })
		server.line.Send(line{Text: "host"})
		s.Until("the host's line", func() bool { return len(a.heard) == 1 })
		if got := server.Net.Players(); !slices.Equal(got, []network.PlayerID{1, 2, 3, 4}) {
			t.Errorf("the players are %v", got)
		}

		server.line.SendTo(3, line{Text: "last"})
		server.Net.Kick(3, "too loud")
		s.Until("the kick", b.offline)
		a.line.Send(line{Text: "bye"})
		a.Net.Disconnect()
		s.Until("a to leave", func() bool { return len(server.Net.Players()) == 2 && len(server.heard) == 5 })
		server.Net.Stop("bedtime")
		s.Until("the stop", c.offline)

		if b.reason.Text != "too loud" || c.reason.Text != "bedtime" {
			t.Errorf("the reasons are %v and %v", b.reason, c.reason)
		}
		a.wantLog(t, "connected as 2", "0: re host", "disconnected closed")
		b.wantLog(t, "connected as 3", "0: re a", "0: re host", "0: last", "disconnected kicked")
		c.wantLog(t, "connected as 4", "0: re a", "0: re host", "0: re bye", "disconnected stopped")
		server.log = slices.DeleteFunc(server.log, func(entry string) bool { return entry == "0: re bye" }) // it races with a's leaving
		server.wantLog(t, "joined 1", "connected as 1", "joined 2", "joined 3", "joined 4", "2: a", "0: re a", "1: host",
			"left 3 kicked", "2: bye", "left 2 closed", "left 4 stopped", "left 1 stopped", "disconnected stopped")
	}
	t.Run("in memory", func(t *testing.T) { playtest.Run(t, play) })
	t.Run("on loopback", func(t *testing.T) { play(t, playtest.Loopback(t)) })
}

func TestReliableMessagesArriveOnceAndInOrderAcrossBreaks(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{Timeout: 5 * time.Second, Grace: time.Minute})
		client := joinTalker(s)
		random, sent := rand.New(rand.NewPCG(1, 2)), 0
		talk := func(faults nettest.Faults, d time.Duration) {
			succeed(t, client.Net.Simulate(faults))
			for end := time.Now().Add(d); time.Now().Before(end); s.Step(1) {
				// A break then leaves more waiting than a new connection may send at once.
				for range random.IntN(5) {
					sent++
					client.line.Send(line{N: sent})
					server.line.SendTo(1, line{N: sent})
				}
			}
		}
		bad := nettest.Faults{Loss: 0.1, Delay: 40 * time.Millisecond, Jitter: 20 * time.Millisecond, Reorder: 0.05, Duplicate: 0.05}
		for range 3 {
			talk(bad, 2*time.Second)
			talk(nettest.Faults{Loss: 1}, 12*time.Second)
			if player, _ := server.Net.Player(1); !player.Away || client.Net.State() != network.Reconnecting {
				t.Fatalf("after a break the player is %+v, and the client %v", player, client.Net.State())
			}
			succeed(t, client.Net.Simulate(bad))
			s.Until("the return", func() bool { return client.Net.State() == network.Connected })
		}
		s.Until("the last lines", func() bool { return len(server.heard) >= sent && len(client.heard) >= sent })
		for _, k := range []*talker{server, client} {
			for i, m := range k.heard {
				if m.N != i+1 {
					t.Fatalf("line %d is number %d", i+1, m.N)
				}
			}
		}
		server.wantLog(t, slices.Concat([]string{"joined 1"}, slices.Repeat([]string{"away 1", "returned 1"}, 3))...)
		client.wantLog(t, slices.Concat([]string{"connected as 1"}, slices.Repeat([]string{"reconnecting", "reconnected"}, 3))...)
	})
}

func TestASessionEndsAfterItsGrace(t *testing.T) {
	for grace, logs := range map[time.Duration][2][]string{
		5 * time.Second: {{"joined 1", "away 1", "left 1 lost"}, {"connected as 1", "reconnecting", "disconnected lost"}},
		-1:              {{"joined 1", "left 1 lost"}, {"connected as 1", "disconnected lost"}},
	} {
		playtest.Run(t, func(t *testing.T, s *playtest.Session) {
			server := serveTalker(s, network.ServerOptions{Timeout: 5 * time.Second, Grace: grace})
			client := joinTalker(s)
			s.For(12 * time.Second) // saying nothing is no silence
			succeed(t, server.Net.Simulate(nettest.Faults{Loss: 1}))
			start := time.Now()
			s.Until("the end", func() bool { return client.offline() && server.Net.Players() == nil })
			if took, want := time.Since(start), 5*time.Second+max(grace, 0); took < want-time.Second || took > want+2500*time.Millisecond { // QUIC counts from its first unanswered ping
				t.Errorf("the session ended after %v, want %v", took, want)
			}
			server.wantLog(t, logs[0]...)
			client.wantLog(t, logs[1]...)
		})
	}
}

func TestAPlayerKickedWhileAwayDoesNotReturn(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{Timeout: 5 * time.Second})
		client := joinTalker(s)
		server.Net.OnAway(func(id network.PlayerID) { server.Net.Kick(id, "") })
		succeed(t, client.Net.Simulate(nettest.Faults{Loss: 1}))
		s.For(7 * time.Second)
		succeed(t, client.Net.Simulate(nettest.Faults{}))
		s.Until("the end", client.offline)
		if want := "lost: the server no longer has this session"; client.reason.String() != want {
			t.Errorf("the reason is %q, want %q", client.reason, want)
		}
		server.wantLog(t, "joined 1", "away 1", "left 1 kicked")
	})
}

func TestRefusalsSayWhy(t *testing.T) {
	type wider struct {
		N    int
		Text string `net:"max=201"`
	}
	admit := func(_ context.Context, a network.Applicant) (string, error) {
		time.Sleep(time.Second)
		switch a.Ticket {
		case "bad":
			return "", errors.New("no such ticket")
		case "panic":
			panic("a secret of the server's")
		}
		return "holder of " + a.Ticket, nil
	}
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{Admit: admit, MaxPlayers: 1})
		server.MayFail = true
		try := func(want string, address string, options network.ClientOptions, change func(*talker)) {
			t.Helper()
			k := &talker{}
			s.Add(k.setUp)
			succeed(t, k.Net.Connect(address, options))
			if change != nil {
				change(k)
			}
			s.Until(want, k.offline)
			if !strings.Contains(k.reason.String(), want) || len(k.log) != 1 {
				t.Errorf("the reason is %q with the log %q, want %q", k.reason, k.log, want)
			}
			s.Remove(k.End)
		}
		at, plain := server.Net.Address(), network.ClientOptions{}
		try("unreachable", ":9", plain, nil)
		try(`mismatch: the server has version "", and the client "2"`, at, plain, func(k *talker) { k.Net.Version = "2" })
		try("mismatch: the server has no message wider", at, plain, func(k *talker) { network.Define[wider](k.Net, 9, network.ToServer) })
		try(`mismatch: the tick rate is "60" on the server, and "30" on the client`, at, plain, func(k *talker) { k.Systems.SetTickRate(30) })
		try("untrusted", at, network.ClientOptions{Fingerprint: strings.Repeat("0", 64)}, nil)
		try("refused: no such ticket", at, network.ClientOptions{Ticket: "bad"}, nil)
		try("refused: the server could not decide", at, network.ClientOptions{Ticket: "panic"}, nil)

		other := s.Add(nil)
		network.Define[wider](other.Net, 1, network.BothWays, network.Named("line"))
		var why network.Reason
		other.Net.OnDisconnected(func(r network.Reason) { why = r })
		succeed(t, other.Net.Connect(at, plain))
		s.Until("the refusal", func() bool { return why.Text != "" })
		for _, want := range []string{"the client has no message blob", "the message line is", "string(200)}\" on the server", "string(201)}\" on the client", "and 1 more"} {
			if !strings.Contains(why.Text, want) {
				t.Errorf("%q lacks %q", why, want)
			}
		}

		s.Join((&talker{}).setUp, network.ClientOptions{Ticket: "7", Fingerprint: server.Net.Fingerprint()})
		try("refused: the server is full", at, plain, nil)
		if player, _ := server.Net.Player(1); player.Identity != "holder of 7" || !strings.HasPrefix(player.Address, "127.0.0.1:") {
			t.Errorf("the player is %+v", player)
		}
		if got := server.Net.Stats().Refused; got != 8 {
			t.Errorf("%d were refused; want 8", got)
		}
		server.wantLog(t, "joined 1")
	})
}

func TestHandingOverToAnotherServer(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		second, first := serveTalker(s, network.ServerOptions{}), serveTalker(s, network.ServerOptions{})
		client := joinTalker(s)
		client.line.On(func(_ network.PlayerID, m line) {
			client.Net.Disconnect()
			succeed(t, client.Net.Connect(second.Net.Address(), network.ClientOptions{}))
			client.line.Send(line{Text: "early"})
		})
		first.line.Broadcast(line{Text: "go"})
		first.line.Broadcast(line{Text: "stale"})
		s.Until("the hand-over", func() bool { return len(second.heard) > 0 })
		client.wantLog(t, "connected as 1", "0: go", "disconnected closed", "connected as 1")
		first.wantLog(t, "joined 1", "left 1 closed")
		second.wantLog(t, "joined 1", "1: early")

		address := second.Net.Address()
		second.Net.Disconnect()
		succeed(t, second.Net.Listen(address, network.ServerOptions{}))
	})
}

func TestAPausedGameStillHearsAndALoadEndsOnlyAClientsSession(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{})
		client := joinTalker(s)
		reload := func(k *talker) {
			var state snapshot.Snapshot
			succeed(t, errors.Join(k.Snapshots.Take(&state), k.Snapshots.Restore(&state)))
		}
		reload(server)
		server.Systems.SetPaused(true)
		client.Stalled = true
		s.For(20 * time.Second)
		client.Stalled = false
		client.line.Send(line{Text: "still here"})
		reload(client)
		s.Until("the end", func() bool { return server.Net.Players() == nil })
		server.wantLog(t, "joined 1", "1: still here", "left 1 closed")
		client.wantLog(t, "connected as 1", "disconnected closed")
	})
}

func TestStatsAndSimulatedLag(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := serveTalker(s, network.ServerOptions{})
		client, got := joinTalker(s), 0
		client.news.On(func(network.PlayerID, news) { got++ })
		succeed(t, client.Net.Simulate(nettest.Faults{Delay: 50 * time.Millisecond, Loss: 0.1}))
		for range 600 {
			server.news.Broadcast(news{1})
			s.Step(1)
		}
		s.For(time.Second)
		sent, received := server.Net.PlayerStats(1), client.Net.Stats()
		if sent.MessagesSent != 600 || sent.BytesSent != 1200 || int(received.MessagesReceived) != got || got < 480 || got > 570 {
			t.Errorf("sent %+v, received %+v, and heard %d; want nine tenths of 600", sent, received, got)
		}
		if rtt := server.Net.Stats().RTT; rtt < 0.095 || rtt > 0.13 {
			t.Errorf("the round trip takes %v s, want 0.1", rtt)
		}
		if client.Net.Simulate(nettest.Faults{Loss: 20}) == nil {
			t.Error("a loss of 20 was accepted")
		}
	})
}

func TestWorkComesBackBetweenTicks(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		k, failure := serveTalker(s, network.ServerOptions{}), errors.New("no such row")
		for i, work := range []func() (int, error){
			func() (int, error) { return 7, nil }, func() (int, error) { return 0, failure }, func() (int, error) { panic("oops") },
		} {
			network.Go(k.Net, func(context.Context) (int, error) {
				time.Sleep(time.Duration(i+1) * time.Second)
				return work()
			}, func(n int, err error) { k.note("%d %v %v", n, err != nil, errors.Is(err, failure)) })
		}
		s.Until("the work", func() bool { return k.Net.Working() == 0 })
		k.wantLog(t, "7 false false", "0 true true", "0 true false")

		ended := false
		network.Go(k.Net, func(ctx context.Context) (int, error) { <-ctx.Done(); ended = true; return 0, nil }, nil)
		if s.Remove(k.End); !ended {
			t.Error("Close did not wait for the work")
		}
	})
}
