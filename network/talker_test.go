package network_test

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
)

var quiet = slog.New(slog.DiscardHandler)

type (
	line struct {
		N    int
		Text string `net:"max=200"`
	}
	order struct{ N int }
	news  struct{ N int }
	blob  struct {
		Data []byte `net:"max=1000000"`
	}
)

// talker is an end that notes what it hears.
type talker struct {
	*playtest.End
	line   *network.Message[line]
	order  *network.Message[order]
	news   *network.Message[news]
	blob   *network.Message[blob]
	heard  []line
	log    []string
	reason network.Reason
}

func (k *talker) note(format string, args ...any) {
	k.log = append(k.log, fmt.Sprintf(format, args...))
}

func (k *talker) setUp(e *playtest.End) error {
	k.End = e
	if err := e.Use(e.Net); err != nil {
		return err
	}
	n := e.Net
	k.line = network.Define[line](n, 1, network.BothWays)
	k.order = network.Define[order](n, 2, network.ToServer)
	k.news = network.Define[news](n, 3, network.ToClient, network.Unreliable)
	k.blob = network.Define[blob](n, 4, network.BothWays)
	k.line.On(func(from network.PlayerID, m line) {
		if k.heard = append(k.heard, m); m.Text != "" {
			k.note("%d: %s", from, m.Text)
		}
	})
	n.OnJoined(func(id network.PlayerID) { k.note("joined %d", id) })
	n.OnAway(func(id network.PlayerID) { k.note("away %d", id) })
	n.OnReturned(func(id network.PlayerID) { k.note("returned %d", id) })
	n.OnLeft(func(id network.PlayerID, why network.Reason) { k.reason = why; k.note("left %d %v", id, why.Cause) })
	n.OnConnected(func() { k.note("connected as %d", n.Me()) })
	n.OnReconnecting(func() { k.note("reconnecting") })
	n.OnReconnected(func() { k.note("reconnected") })
	n.OnDisconnected(func(why network.Reason) { k.reason = why; k.note("disconnected %v", why.Cause) })
	return nil
}

func serveTalker(s *playtest.Session, options network.ServerOptions) *talker {
	k := &talker{}
	s.Serve(k.setUp, options)
	return k
}

func joinTalker(s *playtest.Session) *talker {
	k := &talker{}
	s.Join(k.setUp, network.ClientOptions{})
	return k
}

func (k *talker) wantLog(t *testing.T, want ...string) {
	t.Helper()
	if got := fmt.Sprintf("%q", k.log); got != fmt.Sprintf("%q", want) {
		t.Errorf("the log is\n%s, want\n%q", got, want)
	}
	k.log = nil
}

func (k *talker) offline() bool { return k.Net.State() == network.Offline }

func succeed(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}
