package bots

import (
	crand "crypto/rand"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/systems"
)

const (
	roomful      = arena.Capacity / 2 // which leaves room for players
	mostRefusals = 10
)

// visitor takes a bot through the login and the lobby, one request at a time.
type visitor struct {
	app    *app.App
	net    *network.Plugin
	send   *messages.Set
	config Config
	number int

	stage      messages.Stage // empty while there is no connection
	characters []messages.CharacterInfo
	rooms      []messages.Room
	ticket     string
	leaving    bool // for another server
	asking     bool
	wait       int // ticks
	refusals   int
}

func newVisitor(a *app.App, net *network.Plugin, config Config, number int) *visitor {
	v := &visitor{app: a, net: net, send: messages.Define(net), config: config, number: number}
	net.OnConnected(func() { v.stage, v.asking = messages.StageLogin, false })
	net.OnDisconnected(func(why network.Reason) {
		if !v.leaving {
			v.stop(fmt.Errorf("disconnected: %v", why))
		}
		v.leaving = false
	})
	v.send.StageChanged.On(func(_ network.PlayerID, m messages.StageChanged) {
		if v.stage = m.Stage; m.Stage == messages.StageArena {
			a.Log.Info("playing", "room", m.RoomName)
		}
	})
	v.send.CharacterList.On(func(_ network.PlayerID, m messages.CharacterList) { v.characters = m.Characters })
	v.send.RoomList.On(func(_ network.PlayerID, m messages.RoomList) { v.rooms = m.Rooms })
	v.send.Result.On(func(_ network.PlayerID, m messages.Result) { v.hear(m) })
	v.send.Transfer.On(func(_ network.PlayerID, m messages.Transfer) {
		v.stage, v.ticket, v.leaving = "", m.Ticket, true
		net.Disconnect()
		v.connect(m.Address, m.Fingerprint)
	})
	a.OnTick("bots.visit", func(systems.Tick) {
		if v.wait--; v.wait <= 0 && !v.asking {
			v.asking = v.ask()
		}
	})
	return v
}

func (v *visitor) stop(err error) {
	v.app.Fail(err)
	v.app.Quit()
}

func (v *visitor) connect(address, fingerprint string) {
	err := v.config.allows(address)
	if err == nil {
		err = v.net.Connect(address, network.ClientOptions{Fingerprint: fingerprint})
	}
	if err != nil {
		v.stop(err)
	}
}

func (v *visitor) hear(r messages.Result) {
	if v.asking = false; r.Code == messages.OK {
		return
	}
	v.wait = v.app.Systems.TickRate() * max(int(r.RetryAfter), 1)
	v.app.Log.Warn("refused", "request", r.Request, "code", r.Code, "retryAfter", r.RetryAfter)
	if v.refusals++; v.refusals == mostRefusals {
		v.stop(fmt.Errorf("refused %d times, last with %s", mostRefusals, r.Code))
	}
}

// ask sends the request that leads on from the stage, and reports whether there was one.
func (v *visitor) ask() bool {
	switch {
	case v.stage == messages.StageLogin && v.ticket != "":
		v.send.Redeem.Send(messages.Redeem{Ticket: v.ticket})
		v.ticket = ""
	case v.stage == messages.StageLogin:
		v.send.Register.Send(messages.Register{Name: "bot_" + strings.ToLower(crand.Text()[:12]), Password: crand.Text()})
	case v.stage == messages.StageCharacters && len(v.characters) == 0:
		names := [...]string{"Alder", "Briar", "Corin", "Dahlia", "Edric", "Freya", "Garth", "Hazel"}
		nickname := fmt.Sprintf("%s bot %d", names[v.number%len(names)], rand.IntN(1000))
		v.send.CreateCharacter.Send(messages.CreateCharacter{Nickname: nickname, Figure: uint8(v.number % 2)})
	case v.stage == messages.StageCharacters:
		v.send.SelectCharacter.Send(messages.SelectCharacter{CharacterID: v.characters[0].CharacterID})
	case v.stage == messages.StageLobby:
		return v.findRoom()
	default:
		return false
	}
	return true
}

// findRoom joins the room of the bot's group. The group's first opens it.
func (v *visitor) findRoom() bool {
	name := fmt.Sprintf("Bots %d", 1+v.number/roomful)
	if i := slices.IndexFunc(v.rooms, func(r messages.Room) bool { return r.Name == name && r.Players < r.Capacity }); i >= 0 {
		v.send.JoinRoom.Send(messages.JoinRoom{RoomID: v.rooms[i].RoomID})
	} else if v.number%roomful == 0 {
		v.send.CreateRoom.Send(messages.CreateRoom{Name: name})
	} else {
		return false
	}
	return true
}
