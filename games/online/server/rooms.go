package server

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/network"
)

// A player may say chatBurst lines at once, and then chatRate a second.
const (
	chatRate  = 1
	chatBurst = 5
)

// room is one of this server's. It lasts while it has players.
type room struct {
	id      int64
	name    string
	players []network.PlayerID
}

// newRoomID returns an id that sorts by age, that no other server is likely to
// choose, and that a script's number holds exactly.
func (s *Server) newRoomID() int64 {
	s.lastRoom = max(time.Now().UnixMilli()<<10|rand.Int64N(1<<10), s.lastRoom+1)
	return s.lastRoom
}

func (s *Server) createRoom(r *request, m messages.CreateRoom) {
	name, ok := messages.CleanRoomName(m.Name)
	switch {
	case !ok:
		s.answer(r, messages.BadRoomName)
	case len(s.allRooms()) >= messages.MaxRooms:
		s.answer(r, messages.TooManyRooms)
	default:
		id := s.newRoomID()
		s.rooms[id] = &room{id: id, name: name}
		s.App.Log.Info("opened a room", "room", id, "name", name, "player", r.id)
		s.answer(r, s.enterRoom(r.player, id))
	}
}

func (s *Server) joinRoom(r *request, m messages.JoinRoom) {
	address, listed, elsewhere := s.findElsewhere(m.RoomID)
	switch {
	case s.rooms[m.RoomID] != nil || !elsewhere:
		s.answer(r, s.enterRoom(r.player, m.RoomID))
	case listed.Players >= listed.Capacity:
		s.answer(r, messages.RoomFull)
	default:
		s.transfer(r, address, m.RoomID)
	}
}

// transfer hands a player to another server, which will read the character
// from the database.
func (s *Server) transfer(r *request, address string, room int64) {
	s.flush(r, func(err error) {
		if err != nil {
			s.refuse(r, err)
			return
		}
		session := r.login.session
		query(s, r, func(ctx context.Context) (messages.Transfer, error) {
			return s.store.IssueTicket(ctx, session, address, room)
		}, func(transfer messages.Transfer) {
			s.App.Log.Info("sent a player on", "player", r.id, "server", address, "room", room)
			s.send.Transfer.SendTo(r.id, transfer)
			s.answer(r, messages.OK)
			s.endSession(r.player)
		})
	})
}

func (s *Server) redeem(r *request, m messages.Redeem) {
	type arrival struct {
		login *login
		room  int64
	}
	query(s, r, func(ctx context.Context) (arrival, error) {
		session, room, err := s.store.RedeemTicket(ctx, m.Ticket, s.identity.Address)
		l, err := s.load(ctx, session, err)
		if err == nil && !l.saved.SuiModel {
			err = store.Refusal{Code: messages.NoCharacter}
		}
		return arrival{l, room}, err
	}, func(a arrival) {
		if !s.beginSession(r.player, a.login) {
			return
		}
		code := s.enterRoom(r.player, a.room)
		if code != messages.OK {
			s.advance(r.player, messages.StageLobby)
		}
		s.answer(r, code)
	})
}

func (s *Server) enterRoom(p *player, id int64) messages.Code {
	room := s.rooms[id]
	if room == nil {
		return messages.RoomGone
	} else if len(room.players) >= arena.Capacity {
		return messages.RoomFull
	}
	p.room, room.players, s.roomsChanged = room, append(room.players, p.id), true
	s.advance(p, messages.StageArena)
	c := p.login.live
	s.arena.Enter(p.id, id, c.Nickname, c.Figure, statsOf(c))
	return messages.OK
}

func (s *Server) leaveRoom(r *request, _ messages.LeaveRoom) {
	s.exitRoom(r.player)
	s.advance(r.player, messages.StageLobby)
	s.answer(r, messages.OK)
}

// exitRoom takes a player who is in a room to the lobby, and sends nothing.
func (s *Server) exitRoom(p *player) {
	room := p.room
	if room == nil {
		return
	}
	s.arena.Leave(p.id)
	p.room, p.stage, s.roomsChanged = nil, messages.StageLobby, true
	room.players = slices.DeleteFunc(room.players, func(id network.PlayerID) bool { return id == p.id })
	if len(room.players) == 0 {
		delete(s.rooms, room.id)
	}
}

func (s *Server) say(r *request, m messages.Say) {
	text, ok := messages.CleanChat(m.Text)
	if !ok {
		s.answer(r, messages.BadText)
		return
	}
	if !r.chat.AllowN(s.now, 1) {
		s.refuse(r, store.Refusal{Code: messages.Throttled, RetryAfter: time.Second / chatRate})
		return
	}
	line := messages.Chat{Nickname: r.login.saved.Nickname, Text: text}
	if r.room != nil {
		s.send.Chat.Multicast(r.room.players, line)
	} else {
		s.send.Chat.Multicast(s.lobby(true), line)
	}
	s.answer(r, messages.OK)
}

// lobby returns the players in the lobby, with or without those whose
// connection is broken.
func (s *Server) lobby(withAway bool) (ids []network.PlayerID) {
	for id, p := range s.players {
		if p.stage == messages.StageLobby && (withAway || !p.away) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (s *Server) ownRooms() (list []messages.Room) {
	for _, room := range s.rooms {
		list = append(list, messages.Room{
			RoomID: room.id, Name: room.name, Server: s.identity.Name,
			Players: int32(len(room.players)), Capacity: arena.Capacity,
		})
	}
	return list
}

// allRooms returns the rooms of all servers, oldest first. Servers that open
// rooms at the same moment can pass the limit together, so it cuts the list.
func (s *Server) allRooms() []messages.Room {
	list := s.ownRooms()
	for _, other := range s.others {
		list = append(list, other.Rooms...)
	}
	slices.SortFunc(list, func(a, b messages.Room) int { return cmp.Compare(a.RoomID, b.RoomID) })
	return list[:min(len(list), messages.MaxRooms)]
}

func (s *Server) findElsewhere(id int64) (address string, room messages.Room, found bool) {
	for _, other := range s.others {
		for _, room := range other.Rooms {
			if room.RoomID == id {
				return other.Address, room, true
			}
		}
	}
	return "", messages.Room{}, false
}

// listRooms tells the lobby of a change to the room list.
func (s *Server) listRooms() {
	if list := s.allRooms(); !slices.Equal(list, s.listed) {
		s.listed = list
		s.send.RoomList.Multicast(s.lobby(false), messages.RoomList{Rooms: list})
	}
}
