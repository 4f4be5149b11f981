// Package client stands between the online game's interface and its server. It turns
// the interface's messages into network messages, and those into the interface's.
//
// The interface's end is the object /sys/servers/client: its methods are what the
// interface sends, its signals what that receives, and its fields what layouts show.
package client

import (
	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena/view"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/registry"
)

// Path is that of the object that the interface talks to.
const Path = "/sys/servers/client"

// Locator says where the server is, and how to connect to it. It is called for each
// login that needs a new connection.
type Locator func() (address string, options network.ClientOptions, err error)

type client struct {
	g      *carina.Game
	net    *network.Plugin
	m      *messages.Set
	view   *view.View
	locate Locator
	self   ecs.Entity
	shown  ecs.Map[shown]

	options   network.ClientOptions // of the last connection
	pending   uint16                // the request that waits for its Result, or 0
	waiting   string                // what the interface was last told that it waits for
	room      int64
	transfer  *messages.Transfer // where to go once this connection has ended
	cancelled bool               // the player ended the connection, and needs no notice
}

// Open adds the client to a game that uses net, and has not opened yet.
func Open(g *carina.Game, net *network.Plugin, locate Locator) (err error) {
	c := &client{g: g, net: net, m: messages.Define(net), locate: locate}
	if c.view, err = view.Open(g, c.net); err != nil {
		return err
	}
	c.register()
	c.followServer()
	c.followPlay()
	c.net.OnConnected(c.tellWaiting)
	c.net.OnReconnecting(c.tellWaiting)
	c.net.OnReconnected(c.tellWaiting)
	c.net.OnDisconnected(c.disconnected)
	return nil
}

// followServer passes the server's messages on to the interface.
func (c *client) followServer() {
	c.m.Result.On(func(_ network.PlayerID, r messages.Result) { c.answered(r) })
	c.m.StageChanged.On(func(_ network.PlayerID, s messages.StageChanged) { c.enter(s) })
	c.m.CharacterInfo.On(func(_ network.PlayerID, info messages.CharacterInfo) {
		c.show().setCharacter(info)
		c.tell("character", info)
	})
	c.m.CharacterList.On(func(_ network.PlayerID, l messages.CharacterList) { c.tell("characters", l.Characters) })
	c.m.RoomList.On(func(_ network.PlayerID, l messages.RoomList) { c.tell("rooms", l.Rooms) })
	c.m.Chat.On(func(_ network.PlayerID, line messages.Chat) { c.tell("chat", line.Nickname, line.Text) })
	c.m.Transfer.On(func(_ network.PlayerID, t messages.Transfer) {
		c.transfer, c.pending = &t, messages.TypeRedeem
		c.net.Disconnect()
		c.tellWaiting()
	})
}

// tell sends an interface message.
func (c *client) tell(message string, content ...any) {
	for i, value := range content {
		content[i] = registry.Export(value)
	}
	c.g.Fail(c.g.Registry.Emit(c.self, message, content...))
}

func (c *client) tellWaiting() {
	what := ""
	switch state := c.net.State(); {
	case state == network.Reconnecting:
		what = "reconnecting"
	case c.pending == messages.TypeRedeem:
		what = "transferring"
	case state == network.Connecting:
		what = "connecting"
	case c.pending != 0:
		what = "asking"
	}
	if what != c.waiting {
		c.waiting, c.show().Busy = what, what != ""
		c.tell("waiting", what)
	}
}

func (c *client) answered(r messages.Result) {
	if r.Request != c.pending && r.Request != messages.TypeSay && r.Request != 0 {
		return // such as JoinRoom's, after a Transfer
	}
	if r.Request != messages.TypeSay {
		c.pending = 0
		c.tellWaiting()
	}
	if r.Request == messages.TypeRedeem && r.Code != messages.OK && r.Code != messages.RoomGone && r.Code != messages.RoomFull {
		c.enter(messages.StageChanged{Stage: messages.StageLogin}) // neither server has a session now
	}
	c.show().RetryAfter = r.RetryAfter
	c.tell("answered", requestNames[r.Request], string(r.Code))
}

// enter changes the screen. A reconnection repeats the stage, and that must not clear
// what the player has typed.
func (c *client) enter(s messages.StageChanged) {
	shown := c.show()
	if string(s.Stage) == shown.Stage && s.RoomID == c.room {
		return
	}
	c.room, shown.Stage, shown.Room = s.RoomID, string(s.Stage), s.RoomName
	if s.Stage == messages.StageLogin {
		shown.setCharacter(messages.CharacterInfo{})
	}
	c.tell("entered", string(s.Stage))
}

func (c *client) connect(address string, options network.ClientOptions) error {
	c.options, c.cancelled, c.show().Address = options, false, address
	return c.net.Connect(address, options)
}

func (c *client) hangUp() {
	c.cancelled, c.transfer = true, nil
	c.net.Disconnect()
}

func (c *client) disconnected(why network.Reason) {
	if t := c.transfer; t != nil {
		c.transfer = nil
		options := c.options
		options.Fingerprint = t.Fingerprint
		err := c.connect(t.Address, options)
		if err == nil {
			c.m.Redeem.Send(messages.Redeem{Ticket: t.Ticket})
			return
		}
		why = network.Reason{Cause: network.Unreachable, Text: err.Error()}
	}
	// A connection that was idle at the login screen is no loss: the next login makes another.
	noticed := !c.cancelled && (c.pending != 0 || c.show().Stage != string(messages.StageLogin))
	c.pending = 0
	c.tellWaiting()
	c.enter(messages.StageChanged{Stage: messages.StageLogin})
	if noticed {
		c.g.Log.Warn("no connection", "server", c.show().Address, "reason", why)
		c.tell("lost", why.Cause.String())
	}
}
