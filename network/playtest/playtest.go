// Package playtest runs a server and its clients in one test, frame by frame.
//
//	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
//		server := s.Serve(setUp, network.ServerOptions{})
//		client := s.Join(setUp, network.ClientOptions{})
//		s.Until("the greeting", func() bool { return greeted })
//	})
//
// Both real QUIC and real TLS run, but in memory and on a clock that skips every wait,
// so a minute of play takes a moment.
package playtest

import (
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
)

// Patience is how long [Session.Until] waits.
const Patience = 2 * time.Minute

// Session is some Apps on one network.
type Session struct {
	// Server is the last end that Serve returned.
	Server *End
	// Ends are all that run, in the order in which they were added.
	Ends []*End

	t      testing.TB
	memory *nettest.Network // nil on loopback
}

// End is a server or a client.
type End struct {
	*app.App
	Net *network.Plugin
	// Stalled keeps its frames from running.
	Stalled bool
	// MayFail keeps an error given to its App's Fail from failing the test.
	MayFail bool
}

// SetUp gives a new End its plugins and its game. It calls e.Use with e.Net among the
// plugins, after those that it needs. It may first put another App in the End.
type SetUp func(e *End) error

// Run runs a test inside a [synctest] bubble, on a network in memory.
func Run(t *testing.T, test func(t *testing.T, s *Session)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &Session{t: t, memory: &nettest.Network{}}
		t.Cleanup(s.close)
		test(t, s)
	})
}

// Loopback returns a session on real sockets of 127.0.0.1, in real time.
func Loopback(t testing.TB) *Session {
	s := &Session{t: t}
	t.Cleanup(s.close)
	return s
}

// Add returns a new End that is offline. With a nil setUp it has only its network.
func (s *Session) Add(setUp SetUp) *End {
	s.t.Helper()
	own := app.New()
	e := &End{App: own, Net: &network.Plugin{Game: "playtest"}}
	if e.Log = slog.New(slog.NewTextHandler(s.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})); s.memory != nil {
		e.Net.Sockets = s.memory.Listen
	}
	if setUp == nil {
		setUp = func(e *End) error { return e.Use(e.Net) }
	}
	err := setUp(e)
	if s.Ends = append(s.Ends, e); e.App != own {
		s.check(own.Close())
	}
	s.check(err)
	s.check(e.Open())
	return e
}

// Serve adds an End that listens.
func (s *Session) Serve(setUp SetUp, options network.ServerOptions) *End {
	s.t.Helper()
	s.Server = s.Add(setUp)
	s.check(s.Server.Net.Listen("127.0.0.1:0", options))
	return s.Server
}

// Join adds an End, and runs frames until it and the Server know that it has joined.
func (s *Session) Join(setUp SetUp, options network.ClientOptions) *End {
	s.t.Helper()
	e := s.Add(setUp)
	var why network.Reason
	e.Net.OnDisconnected(func(r network.Reason) { why = r })
	s.check(e.Net.Connect(s.Server.Net.Address(), options))
	s.Until("a client to join", func() bool {
		_, known := s.Server.Net.Player(e.Net.Me())
		return known || e.Net.State() == network.Offline
	})
	if e.Net.State() == network.Offline {
		s.t.Fatalf("a client could not join: %v", why)
	}
	return e
}

// Remove closes an End.
func (s *Session) Remove(e *End) {
	s.t.Helper()
	s.Ends = slices.DeleteFunc(s.Ends, func(other *End) bool { return other == e })
	if err := e.Close(); err != nil {
		s.t.Errorf("closing an App: %v", err)
	}
	if err := e.Err(); err != nil && !e.MayFail {
		s.t.Errorf("an App failed: %v", err)
	}
}

// Step runs so many frames of one tick on every End, with a tick's time between them.
func (s *Session) Step(frames int) {
	s.t.Helper()
	for range frames {
		rate := 60
		for _, e := range s.Ends {
			if rate = e.Systems.TickRate(); !e.Stalled {
				s.check(e.RunFrames(1))
			}
		}
		if time.Sleep(time.Second / time.Duration(rate)); s.memory != nil {
			synctest.Wait()
		}
	}
}

// For runs frames for some time.
func (s *Session) For(d time.Duration) {
	s.t.Helper()
	for end := time.Now().Add(d); time.Now().Before(end); {
		s.Step(1)
	}
}

// Until runs frames until done reports true, or fails the test after [Patience].
func (s *Session) Until(what string, done func() bool) {
	s.t.Helper()
	for end := time.Now().Add(Patience); !done(); s.Step(1) {
		if time.Now().After(end) {
			s.t.Fatalf("waited %v for %s", Patience, what)
		}
	}
}

func (s *Session) check(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

func (s *Session) close() {
	// Clients whose server has died then wait for it together, not in turn.
	for _, e := range s.Ends {
		if !e.Net.IsServer() {
			e.Net.Disconnect()
		}
	}
	for len(s.Ends) > 0 {
		s.Remove(s.Ends[len(s.Ends)-1])
	}
	if s.memory != nil {
		time.Sleep(time.Second) // the scripts' compiler leaves a goroutine asleep, which a bubble must not end with
	}
}
