package server

import (
	"context"
	"slices"
	"time"

	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/systems"
)

const (
	pulseEvery = time.Second / 4
	// A server beats every beatEvery, or after quickBeat if its rooms have changed.
	beatEvery = time.Second
	quickBeat = beatEvery / 4
	// beatLasts is how long the others list a server that has fallen silent.
	beatLasts  = 10 * time.Second
	sweepEvery = time.Minute
)

// heart is the state of the heartbeat.
type heart struct {
	pulsed      time.Time
	beat, swept time.Time
	beating     bool
}

// news is what a heartbeat learns.
type news struct {
	servers []store.Server
	ended   []store.Session
}

// tick only keeps time, and starts what is due.
func (s *Server) tick(t systems.Tick) {
	s.now = s.now.Add(time.Duration(float64(t.Dt) * float64(time.Second)))
	if s.Net.IsServer() && s.now.Sub(s.heart.pulsed) >= pulseEvery {
		s.heart.pulsed = s.now
		s.send.Pulse.Broadcast(messages.Pulse{})
	}
	since := s.now.Sub(s.heart.beat)
	if !s.Net.IsServer() || since < quickBeat || since < beatEvery && !s.roomsChanged {
		return
	}
	s.heart.beat, s.roomsChanged = s.now, false
	s.listRooms()
	s.retrySaves()
	s.dropIdlers()
	if !s.heart.beating {
		s.heartbeat()
	}
}

// heartbeat publishes this server's rooms, and learns of the others' rooms and
// of logins there.
func (s *Server) heartbeat() {
	self := s.identity
	self.Rooms, self.Fingerprint = s.ownRooms(), s.Net.Fingerprint() // a certificate may be renewed
	sessions := make([]store.Session, 0, len(s.logins))
	for _, l := range s.logins {
		sessions = append(sessions, l.session)
	}
	sweep := s.now.Sub(s.heart.swept) >= sweepEvery
	if s.heart.beating = true; sweep {
		s.heart.swept = s.now
	}
	background(s, func(ctx context.Context) (n news, err error) {
		if err = s.store.Heartbeat(ctx, self, beatLasts); err != nil {
			return n, err
		}
		if n.servers, err = s.store.Servers(ctx); err != nil {
			return n, err
		}
		if n.ended, err = s.store.Ended(ctx, sessions); err != nil || !sweep {
			return n, err
		}
		return n, s.store.Sweep(ctx)
	}, s.hear)
}

func (s *Server) hear(n news, err error) {
	s.heart.beating = false
	switch was := s.trouble.Swap(err != nil); {
	case err != nil && !was:
		s.App.Log.Error("lost the database", "error", err)
	case err == nil && was:
		s.App.Log.Info("the database is back")
	}
	// Without the database there are no tickets, so no other rooms to list.
	s.others = slices.DeleteFunc(n.servers, func(other store.Server) bool { return other.Address == s.identity.Address })
	s.listRooms()
	for _, session := range n.ended {
		// A request under way may be the transfer that ended the session. If
		// not, the next heartbeat finds it.
		if l := s.logins[session.Account]; l != nil && l.session == session && l.player.request == nil {
			s.evict(l.player)
		}
	}
}
