package client

import (
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
)

// requestNames has the interface's name for each request. An answer to none is named "".
var requestNames = map[uint16]string{
	messages.TypeRegister: "register", messages.TypeLogin: "logIn", messages.TypeLogout: "logOut",
	messages.TypeCreateCharacter: "createCharacter", messages.TypeSelectCharacter: "selectCharacter",
	messages.TypeLeaveLobby: "leaveLobby", messages.TypeCreateRoom: "createRoom", messages.TypeJoinRoom: "joinRoom",
	messages.TypeRedeem: "joinRoom", messages.TypeLeaveRoom: "leaveRoom", messages.TypeSay: "say",
}

// ask sends a request, and connects first if need be. While another waits it does
// nothing, so that a double click asks once.
func ask[T any](c *client, request uint16, kind *network.Message[T], message T) {
	if c.waiting != "" {
		return
	}
	if c.net.State() == network.Offline {
		if request != messages.TypeLogin && request != messages.TypeRegister {
			c.refuse(request, messages.WrongStage)
			return
		}
		c.pending = request
		address, options, err := c.locate()
		if c.cancelled, c.show().Address = false, address; err == nil {
			err = c.connect(address, options)
		}
		if err != nil {
			c.disconnected(network.Reason{Cause: network.Unreachable, Text: err.Error()})
			return
		}
	}
	c.pending = request
	kind.Send(message)
	c.tellWaiting()
}

// refuse answers in the server's place, by the rules that both ends share.
func (c *client) refuse(request uint16, code messages.Code) {
	c.tell("answered", requestNames[request], string(code))
}

func (c *client) logIn(name, password string) {
	name, named := messages.CleanName(name)
	if _, fits := messages.CleanPassword(password); !named || !fits {
		c.refuse(messages.TypeLogin, messages.WrongLogin)
		return
	}
	ask(c, messages.TypeLogin, c.m.Login, messages.Login{Name: name, Password: password})
}

func (c *client) registerAccount(name, password string) {
	name, named := messages.CleanName(name)
	switch _, fits := messages.CleanPassword(password); {
	case !named:
		c.refuse(messages.TypeRegister, messages.BadName)
	case !fits:
		c.refuse(messages.TypeRegister, messages.BadPassword)
	default:
		ask(c, messages.TypeRegister, c.m.Register, messages.Register{Name: name, Password: password})
	}
}

func (c *client) createCharacter(nickname string, figure uint8) {
	if nickname, ok := messages.CleanNickname(nickname); ok {
		ask(c, messages.TypeCreateCharacter, c.m.CreateCharacter, messages.CreateCharacter{Nickname: nickname, Figure: figure})
	} else {
		c.refuse(messages.TypeCreateCharacter, messages.BadNickname)
	}
}

func (c *client) createRoom(name string) {
	if name, ok := messages.CleanRoomName(name); ok {
		ask(c, messages.TypeCreateRoom, c.m.CreateRoom, messages.CreateRoom{Name: name})
	} else {
		c.refuse(messages.TypeCreateRoom, messages.BadRoomName)
	}
}

// say does not wait for other requests, nor they for it.
func (c *client) say(text string) {
	switch text, ok := messages.CleanChat(text); {
	case !ok:
		c.refuse(messages.TypeSay, messages.BadText)
	case c.net.State() == network.Offline || c.pending == messages.TypeRedeem:
		c.refuse(messages.TypeSay, messages.WrongStage)
	default:
		c.m.Say.Send(messages.Say{Text: text})
	}
}
