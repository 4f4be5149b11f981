package server

import (
	"context"
	"errors"
	"slices"

	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/network"
)

func statsOf(c messages.CharacterInfo) arena.Stats {
	return arena.Stats{
		CurLife: c.CurLife, MaxLife: c.MaxLife, CurTool: c.CurTool,
		CurMission: c.CurMission, Cash: c.Cash, GameGrade: c.GameGrade,
	}
}

func withStats(c messages.CharacterInfo, stats arena.Stats) messages.CharacterInfo {
	c.CurLife, c.MaxLife, c.CurTool = stats.CurLife, stats.MaxLife, stats.CurTool
	c.CurMission, c.Cash, c.GameGrade = stats.CurMission, stats.Cash, stats.GameGrade
	return c
}

func (s *Server) createCharacter(r *request, m messages.CreateCharacter) {
	c := withStats(messages.CharacterInfo{Nickname: m.Nickname, Figure: m.Figure}, arena.StartingStats())
	s.choose(r, func(ctx context.Context, session store.Session) error {
		return s.store.CreateCharacter(ctx, session, c)
	}, func(l *login) {
		s.App.Log.Info("created a character", "account", l.session.Account, "character", l.saved.CharacterID, "nickname", l.saved.Nickname)
		s.send.CharacterList.SendTo(r.id, messages.CharacterList{Characters: l.characters})
	})
}

func (s *Server) selectCharacter(r *request, m messages.SelectCharacter) {
	s.choose(r, func(ctx context.Context, session store.Session) error {
		return s.store.SelectCharacter(ctx, session, m.CharacterID)
	}, func(*login) { s.advance(r.player, messages.StageLobby) })
}

// choose commits a change of the selected character, and reads the account
// again. No write is under way at StageCharacters, so nothing is lost by that.
func (s *Server) choose(r *request, change func(context.Context, store.Session) error, done func(*login)) {
	l, session := r.login, r.login.session
	query(s, r, func(ctx context.Context) (*login, error) {
		return s.load(ctx, session, change(ctx, session))
	}, func(read *login) {
		l.characters, l.live, l.saved = read.characters, read.saved, read.saved
		s.send.CharacterInfo.SendTo(r.id, l.saved)
		done(l)
		s.answer(r, messages.OK)
	})
}

func (s *Server) leaveLobby(r *request, _ messages.LeaveLobby) {
	s.flush(r, func(err error) {
		if err != nil {
			s.refuse(r, err)
			return
		}
		s.advance(r.player, messages.StageCharacters)
		s.answer(r, messages.OK)
	})
}

// changed hears from the arena.
func (s *Server) changed(id network.PlayerID, stats arena.Stats) {
	if p := s.players[id]; p != nil && p.room != nil {
		p.login.live = withStats(p.login.live, stats)
		if !p.login.failed {
			s.save(p.login)
		}
	}
}

// flush calls done when the database has the player's character as it is now,
// or has failed to take it, if the request is still open then.
func (s *Server) flush(r *request, done func(error)) {
	r.login.flushed = func(err error) {
		if r.open() {
			done(err)
		}
	}
	s.save(r.login)
}

// save writes a character if it has changed, and then sends its CharacterInfo.
// One write is under way at a time, and the next takes all changes since.
func (s *Server) save(l *login) {
	if l.saving {
		return
	}
	if l.live == l.saved && !l.failed {
		delete(s.unsaved, l)
		l.endFlush(nil)
		return
	}
	l.saving, s.unsaved[l] = true, true
	session, c := l.session, l.live
	background(s, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, s.store.SaveCharacter(ctx, session, c)
	}, func(_ struct{}, err error) {
		l.saving, l.failed = false, err != nil
		switch {
		case err == nil:
			s.acknowledge(l, c)
			s.save(l)
		case errors.As(err, new(store.Refusal)): // the character is no longer this session's
			delete(s.unsaved, l)
			if l.player != nil {
				s.evict(l.player)
			}
		default: // the next heartbeat tries again
			s.App.Log.Error("cannot save a character", "character", c.CharacterID, "error", err)
			l.endFlush(err)
		}
	})
}

func (s *Server) acknowledge(l *login, c messages.CharacterInfo) {
	l.characters[slices.Index(l.characters, l.saved)], l.saved = c, c
	if l.player != nil {
		s.send.CharacterInfo.SendTo(l.player.id, c)
	}
}

func (l *login) endFlush(err error) {
	if done := l.flushed; done != nil {
		l.flushed = nil
		done(err)
	}
}

func (s *Server) retrySaves() {
	for l := range s.unsaved {
		s.save(l)
	}
}
