package server

import (
	"context"
	"errors"
	"math"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/network"
)

const (
	// databaseTimeout bounds one piece of database work, hashing included.
	databaseTimeout = 10 * time.Second
	// loginPatience is how long a connection may hold a place without logging in.
	loginPatience = 10 * time.Minute
)

// player is a connection, and how far it has come.
type player struct {
	id      network.PlayerID
	address netip.Addr
	away    bool
	stage   messages.Stage
	since   time.Time // when the stage began
	login   *login    // nil at StageLogin
	room    *room     // nil except at StageArena
	request *request  // the one that has no Result yet
	chat    *rate.Limiter
}

// request is a message that is owed a Result.
type request struct {
	*player
	number uint16
}

// open reports whether the request still wants an answer: it has none, its
// player is here, and the session that it was made in lasts.
func (r *request) open() bool { return r.request == r }

// accept is the state machine: it lets a request through to its handler only
// at the given stages, and only one at a time for each player.
func accept[T any](s *Server, m *network.Message[T], number uint16, handle func(*request, T), stages ...messages.Stage) {
	m.On(func(from network.PlayerID, message T) {
		switch p := s.players[from]; {
		case p == nil:
		case p.request != nil:
			s.send.Result.SendTo(from, messages.Result{Request: number, Code: messages.Busy})
		case !slices.Contains(stages, p.stage):
			s.send.Result.SendTo(from, messages.Result{Request: number, Code: messages.WrongStage})
		default:
			p.request = &request{p, number}
			handle(p.request, message)
		}
	})
}

func (s *Server) addHandlers() {
	const (
		login      = messages.StageLogin
		characters = messages.StageCharacters
		lobby      = messages.StageLobby
		arena      = messages.StageArena
	)
	m := s.send
	accept(s, m.Register, messages.TypeRegister, s.register, login)
	accept(s, m.Login, messages.TypeLogin, s.logIn, login)
	accept(s, m.Redeem, messages.TypeRedeem, s.redeem, login)
	accept(s, m.CreateCharacter, messages.TypeCreateCharacter, s.createCharacter, characters)
	accept(s, m.SelectCharacter, messages.TypeSelectCharacter, s.selectCharacter, characters)
	accept(s, m.LeaveLobby, messages.TypeLeaveLobby, s.leaveLobby, lobby)
	accept(s, m.CreateRoom, messages.TypeCreateRoom, s.createRoom, lobby)
	accept(s, m.JoinRoom, messages.TypeJoinRoom, s.joinRoom, lobby)
	accept(s, m.LeaveRoom, messages.TypeLeaveRoom, s.leaveRoom, arena)
	accept(s, m.Say, messages.TypeSay, s.say, lobby, arena)
	accept(s, m.Logout, messages.TypeLogout, s.logOut, characters, lobby, arena)

	s.Net.OnJoined(s.joined)
	s.Net.OnLeft(s.left)
	s.Net.OnAway(func(id network.PlayerID) { s.players[id].away = true })
	s.Net.OnReturned(func(id network.PlayerID) {
		p := s.players[id]
		p.away = false
		s.advance(p, p.stage)
	})
	s.arena.OnChange(s.changed)
}

func (s *Server) joined(id network.PlayerID) {
	known, _ := s.Net.Player(id)
	// An address that does not parse is throttled together with all its like.
	address, _ := netip.ParseAddrPort(known.Address)
	s.players[id] = &player{
		id: id, address: address.Addr(), stage: messages.StageLogin, since: s.now,
		chat: rate.NewLimiter(chatRate, chatBurst),
	}
}

func (s *Server) left(id network.PlayerID, _ network.Reason) {
	p := s.players[id]
	p.request = nil
	s.endSession(p)
	delete(s.players, id)
}

// advance puts a player at a stage, and sends what its screen shows.
func (s *Server) advance(p *player, stage messages.Stage) {
	p.stage, p.since = stage, s.now
	changed := messages.StageChanged{Stage: stage}
	switch stage {
	case messages.StageCharacters:
		s.send.CharacterList.SendTo(p.id, messages.CharacterList{Characters: p.login.characters})
	case messages.StageLobby:
		s.send.RoomList.SendTo(p.id, messages.RoomList{Rooms: s.listed})
	case messages.StageArena:
		changed.RoomID, changed.RoomName = p.room.id, p.room.name
	}
	s.send.StageChanged.SendTo(p.id, changed)
}

// answer ends a request.
func (s *Server) answer(r *request, code messages.Code) {
	s.refuse(r, store.Refusal{Code: code})
}

// refuse ends a request with what an error means to the player. The error's
// text goes only to the log.
func (s *Server) refuse(r *request, err error) {
	refusal := store.Refusal{Code: messages.ServerError}
	if !errors.As(err, &refusal) {
		s.App.Log.Error("a request failed", "player", r.id, "request", r.number, "error", err)
	}
	if refusal.Code == messages.LoggedInElsewhere {
		s.evict(r.player)
		return
	}
	if r.stage == messages.StageLogin && refusal.Code != messages.OK {
		s.App.Log.Info("refused a login", "player", r.id, "address", r.address, "code", refusal.Code)
	}
	r.request = nil
	s.send.Result.SendTo(r.id, messages.Result{
		Request: r.number, Code: refusal.Code, RetryAfter: int32(math.Ceil(refusal.RetryAfter.Seconds())),
	})
}

// background runs database work off the App's goroutine, and then done on it.
func background[T any](s *Server, work func(context.Context) (T, error), done func(T, error)) {
	s.working.Add(1)
	network.Go(s.Net, func(ctx context.Context) (T, error) {
		defer s.working.Done()
		ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
		defer cancel()
		return work(ctx)
	}, done)
}

// query is background for a request. It refuses the request if the work fails,
// and calls done only if the request is still open.
func query[T any](s *Server, r *request, work func(context.Context) (T, error), done func(T)) {
	background(s, work, func(result T, err error) {
		switch {
		case !r.open():
		case err != nil:
			s.refuse(r, err)
		default:
			done(result)
		}
	})
}

// dropIdlers frees the places of connections that do not log in.
func (s *Server) dropIdlers() {
	for id, p := range s.players {
		if p.stage == messages.StageLogin && p.request == nil && s.now.Sub(p.since) > loginPatience {
			s.Net.Kick(id, "no login for ten minutes")
		}
	}
}
