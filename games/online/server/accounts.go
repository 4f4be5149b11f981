package server

import (
	"context"

	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
)

// login is an account's session on this server. It outlives its player's
// connection until its changes are committed.
type login struct {
	session store.Session
	player  *player // nil once the session has ended here
	// characters is the account's list, as committed.
	characters []messages.CharacterInfo
	// live is the selected character as the arena has it, and saved as the
	// database has it. Clients hear only of saved.
	live, saved messages.CharacterInfo
	// saving says that a write is under way, and failed that the last one went
	// wrong, so that the database may hold either version.
	saving, failed bool
	// flushed, if set, waits for the database to have live.
	flushed func(error)
}

// load reads a session's characters. It runs off the App's goroutine.
func (s *Server) load(ctx context.Context, session store.Session, err error) (*login, error) {
	if err != nil {
		return nil, err
	}
	all, last, err := s.store.Characters(ctx, session)
	return &login{session: session, characters: all, live: last, saved: last}, err
}

func (s *Server) register(r *request, m messages.Register) {
	s.authenticate(r, func(ctx context.Context) (store.Session, error) {
		return s.store.Register(ctx, m.Name, m.Password, r.address)
	})
}

func (s *Server) logIn(r *request, m messages.Login) {
	s.authenticate(r, func(ctx context.Context) (store.Session, error) {
		return s.store.Login(ctx, m.Name, m.Password, r.address)
	})
}

func (s *Server) authenticate(r *request, begin func(context.Context) (store.Session, error)) {
	query(s, r, func(ctx context.Context) (*login, error) {
		session, err := begin(ctx)
		return s.load(ctx, session, err)
	}, func(l *login) {
		if s.beginSession(r.player, l) {
			s.advance(r.player, messages.StageCharacters)
			s.answer(r, messages.OK)
		}
	})
}

// beginSession gives a player a login, unless a newer one has overtaken it.
func (s *Server) beginSession(p *player, l *login) bool {
	if other := s.logins[l.session.Account]; other != nil {
		if other.session.Number > l.session.Number {
			s.evict(p)
			return false
		}
		s.evict(other.player)
	}
	p.login, l.player, s.logins[l.session.Account] = l, p, l
	s.App.Log.Info("logged in", "player", p.id, "account", l.session.Account, "address", p.address)
	s.send.CharacterInfo.SendTo(p.id, l.saved)
	return true
}

func (s *Server) logOut(r *request, _ messages.Logout) {
	s.exitRoom(r.player)
	// If the write fails it is tried again later, and the player need not wait.
	s.flush(r, func(error) {
		s.endSession(r.player)
		s.advance(r.player, messages.StageLogin)
		s.answer(r, messages.OK)
	})
}

// endSession puts a player back at StageLogin, and sends nothing.
func (s *Server) endSession(p *player) {
	s.exitRoom(p)
	if l := p.login; l != nil {
		s.App.Log.Info("logged out", "player", p.id, "account", l.session.Account)
		delete(s.logins, l.session.Account)
		p.login, l.player = nil, nil
	}
	p.stage, p.since = messages.StageLogin, s.now
}

// evict tells a player that a newer login has taken the account.
func (s *Server) evict(p *player) {
	s.endSession(p)
	s.advance(p, messages.StageLogin)
	result := messages.Result{Code: messages.LoggedInElsewhere}
	if p.request != nil {
		result.Request, p.request = p.request.number, nil
	}
	s.send.Result.SendTo(p.id, result)
}
