package network

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/carina-engine/carina/network/internal/link"
)

const (
	defaultTimeout = 15 * time.Second
	// linger is how long an end that leaves waits for the other to hear of that.
	linger = 3 * time.Second
	// closeLinger is the same for an App that closes, and so holds up its process.
	closeLinger = 2 * time.Second
)

// server is the part of a server that goroutines run. It reaches the game only through
// the inbox.
type server struct {
	p        *Plugin
	options  ServerOptions
	log      *slog.Logger
	listener *link.Listener
	epoch    uint64
	ctx      context.Context
	cancel   context.CancelFunc

	mu     sync.Mutex
	seats  map[token]*seat
	tokens map[PlayerID]token
}

// seat is a player's session. The server's lock guards it.
type seat struct {
	pipe    *pipe
	conn    *link.Conn // the latest
	since   time.Time  // when that began
	expires *time.Timer
}

func (s *server) accept() {
	for {
		c, err := s.listener.Accept(s.ctx)
		if err != nil {
			if s.ctx.Err() == nil {
				s.p.inbox.add(event{what: ended, epoch: s.epoch, reason: Reason{Lost, err.Error()}})
			}
			return
		}
		s.p.running.Go(func() {
			if st, why := s.greet(c); st != nil {
				s.broke(st, c, st.pipe.carry(s.ctx, c))
			} else if s.ctx.Err() == nil {
				s.p.traffic.refuse(s.log, c.RemoteAddr(), why)
				closeFor(c, why)
			}
		})
	}
}

// greet returns a client's seat, or why it has none.
func (s *server) greet(c *link.Conn) (*seat, Reason) {
	h, err := parseHello(c.Hello())
	if err != nil {
		return nil, Reason{Violation, err.Error()}
	} else if h.token != (token{}) {
		return s.resume(c, h)
	}
	applicant := Applicant{c.RemoteAddr().String(), h.ticket}
	v := s.examine(h.digest, applicant)
	if v.terms != nil {
		if c.Welcome(welcome{}.bytes()) == nil {
			_ = c.Send(uint32(kindTerms), v.terms) // without them the client still hears of a mismatch
		}
		return nil, Reason{Mismatch, differentTerms}
	}
	if v.refusal != "" {
		return nil, Reason{Refused, v.refusal}
	}
	return s.seat(c, event{what: joined, address: applicant.Address, data: []byte(v.identity)})
}

func (s *server) seat(c *link.Conn, e event) (*seat, Reason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.seats); n >= s.options.MaxPlayers || s.options.Play && n+1 >= s.options.MaxPlayers {
		return nil, Reason{Refused, "the server is full"}
	}
	w := welcome{player: PlayerID(s.p.lastID.Add(1)), grace: s.options.Grace}
	_, _ = rand.Read(w.token[:]) // it never fails
	st := &seat{pipe: s.p.newPipe(s.epoch, w.player), conn: c, since: time.Now()}
	if err := c.Welcome(w.bytes()); err != nil {
		return nil, Reason{Lost, err.Error()}
	}
	s.seats[w.token], s.tokens[w.player] = st, w.token
	st.pipe.attach(c, 0, e)
	return st, Reason{}
}

// resume also replaces a connection that this end has not yet found broken.
func (s *server) resume(c *link.Conn, h hello) (*seat, Reason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.seats[h.token]
	if st == nil || st.pipe.hasFailed() || s.options.Grace == 0 {
		return nil, Reason{Lost, "the server no longer has this session"}
	}
	w := welcome{st.pipe.player, h.token, st.pipe.detach(), s.options.Grace}
	st.conn.Drop(link.Lost, "a newer connection has the session")
	// What the client could not send meanwhile comes at once.
	c.Excuse(min(time.Since(st.since), s.options.Timeout+s.options.Grace))
	if st.conn, st.since = c, time.Now(); st.expires != nil {
		st.expires.Stop()
	}
	if c.Welcome(w.bytes()) == nil { // otherwise reading it fails, and the grace begins anew
		st.pipe.attach(c, h.received, event{what: returned})
	}
	return st, Reason{}
}

// broke deals with the end of a seat's connection.
func (s *server) broke(st *seat, c *link.Conn, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil || st.conn != c || s.ctx.Err() != nil || st.pipe.hasFailed() {
		return
	}
	why, passing := reasonOf(err)
	if e, ok := errors.AsType[*link.Error](err); ok && e.Remote {
		why, passing = Reason{Cause: Closed}, false // a client does not choose what the game hears
	}
	if !passing || s.options.Grace == 0 {
		st.pipe.end(why)
		return
	}
	st.pipe.detach()
	st.expires = time.AfterFunc(s.options.Grace, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if st.conn == c {
			st.pipe.end(why)
		}
	})
}

// release frees the seat of a player who has left.
func (s *server) release(id PlayerID, why Reason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if st := s.seats[s.tokens[id]]; st != nil {
		st.close(why)
		delete(s.seats, s.tokens[id])
		delete(s.tokens, id)
	}
}

func (st *seat) close(why Reason) {
	st.pipe.shut()
	if closeFor(st.conn, why); st.expires != nil {
		st.expires.Stop()
	}
}

// stop returns a channel that is closed once the socket is.
func (s *server) stop(why Reason) <-chan struct{} {
	s.cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, st := range s.seats {
		st.close(why)
	}
	stopped := make(chan struct{})
	s.p.running.Go(func() {
		defer close(stopped)
		ctx, cancel := context.WithTimeout(s.p.lingering, linger)
		defer cancel()
		s.listener.Close(ctx, why.String())
	})
	return stopped
}
