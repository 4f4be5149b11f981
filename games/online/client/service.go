package client

import (
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// shown is what layouts bind to. The first ten fields are the last message 10008.
type shown struct {
	CharacterID int64  `carina:",readonly"`
	Nickname    string `carina:",readonly"`
	Figure      uint8  `carina:",readonly" doc:"0 is male, and 1 female"`
	SuiModel    bool   `carina:",readonly" doc:"whether the character has been created"`
	CurLife     int32  `carina:",readonly"`
	MaxLife     int32  `carina:",readonly"`
	CurTool     int32  `carina:",readonly" doc:"an index of tools"`
	CurMission  int32  `carina:",readonly" doc:"from 0"`
	Cash        int32  `carina:",readonly"`
	GameGrade   int32  `carina:",readonly" doc:"the level"`

	Mission   int32  `carina:",readonly" doc:"curMission as players count, from 1"`
	Goal      string `carina:",readonly" doc:"what the mission counts: coins, hits or defeats"`
	GoalCount int32  `carina:",readonly" doc:"how many it asks for"`
	Progress  int32  `carina:",readonly" doc:"how many are done"`
	Reward    int32  `carina:",readonly" doc:"the cash that it pays"`
	RespawnIn int32  `carina:",readonly" doc:"seconds until a defeated hero is back, or 0"`

	Stage      string `carina:",readonly" doc:"login, characters, lobby or arena"`
	Room       string `carina:",readonly" doc:"the name of the player's room"`
	Address    string `carina:",readonly" doc:"the server's"`
	Ping       int32  `carina:",readonly" doc:"milliseconds there and back, or 0 while the server does not answer"`
	Silent     bool   `carina:",readonly" doc:"whether the server has gone quiet, although the connection has not broken yet"`
	Busy       bool   `carina:",readonly" doc:"whether the client waits, and takes no request"`
	RetryAfter int32  `carina:",readonly" doc:"seconds to wait after the code throttled"`
}

func (s *shown) setCharacter(c messages.CharacterInfo) {
	s.CharacterID, s.Nickname, s.Figure, s.SuiModel = c.CharacterID, c.Nickname, c.Figure, c.SuiModel
	s.CurLife, s.MaxLife, s.CurTool, s.CurMission, s.Cash, s.GameGrade = c.CurLife, c.MaxLife, c.CurTool, c.CurMission, c.Cash, c.GameGrade
	mission := arena.MissionOf(c.CurMission)
	s.Mission, s.Goal, s.GoalCount, s.Reward = c.CurMission+1, string(mission.Goal), mission.Count, mission.Reward
}

type tool struct {
	Name  string
	Grade int32 `doc:"the level that it needs"`
}

func tools(ecs.Entity) (all []tool) {
	for t := range arena.Tool(arena.Tools) {
		all = append(all, tool{t.String(), t.Grade()})
	}
	return all
}

func (c *client) show() *shown { return c.shown.Get(c.self) }

// register declares the interface messages.
func (c *client) register() {
	first := shown{Stage: string(messages.StageLogin)}
	first.setCharacter(messages.CharacterInfo{})
	registry.ServiceAs(c.g.Registry, "client", "OnlineClient", first).
		Doc("The online game's client, as its interface sees it.").
		Property("tools", "What a hero can hold.", tools, nil).
		Property("maxCharacters", "How many an account can have.", func(ecs.Entity) int { return messages.MaxCharacters }, nil).
		Method("register(name, password)", "Makes an account, and logs in to it.", func(_ ecs.Entity, name, password string) {
			c.registerAccount(name, password)
		}).
		Method("logIn(name, password)", "Leads to the characters.", func(_ ecs.Entity, name, password string) { c.logIn(name, password) }).
		Method("logOut()", "Leads to the login.", func(ecs.Entity) { ask(c, messages.TypeLogout, c.m.Logout, messages.Logout{}) }).
		Method("createCharacter(nickname, figure)", "Adds one to the account.", func(_ ecs.Entity, nickname string, figure uint8) {
			c.createCharacter(nickname, figure)
		}).
		Method("selectCharacter(id)", "Leads to the lobby.", func(_ ecs.Entity, id int64) {
			ask(c, messages.TypeSelectCharacter, c.m.SelectCharacter, messages.SelectCharacter{CharacterID: id})
		}).
		Method("leaveLobby()", "Leads back to the characters.", func(ecs.Entity) {
			ask(c, messages.TypeLeaveLobby, c.m.LeaveLobby, messages.LeaveLobby{})
		}).
		Method("createRoom(name)", "Opens a room, and joins it.", func(_ ecs.Entity, name string) { c.createRoom(name) }).
		Method("joinRoom(id)", "Leads to the arena, on whichever server runs the room.", func(_ ecs.Entity, id int64) {
			ask(c, messages.TypeJoinRoom, c.m.JoinRoom, messages.JoinRoom{RoomID: id})
		}).
		Method("leaveRoom()", "Leads back to the lobby.", func(ecs.Entity) { ask(c, messages.TypeLeaveRoom, c.m.LeaveRoom, messages.LeaveRoom{}) }).
		Method("say(text)", "Chats in the lobby or the room.", func(_ ecs.Entity, text string) { c.say(text) }).
		Method("hangUp()", "Gives up the connection, and leads to the login.", func(ecs.Entity) { c.hangUp() }).
		Method("showFigure(figure)", "Shows a hero beside the interface.", func(_ ecs.Entity, figure uint8) { c.view.ShowFigure(figure) }).
		Method("hideFigure()", "Takes that hero away.", func(ecs.Entity) { c.view.HideFigure() }).
		Signal("entered(stage)", "The player is at another stage, or in another room.").
		Signal("characters(list)", "The account's characters.").
		Signal("character(info)", "Message 10008 has come.").
		Signal("rooms(list)", "The rooms of all servers.").
		Signal("chat(nickname, text)", "Someone has said a line. Both are plain text.").
		Signal("defeat(winner, loser)", "A hero has fallen. The winner is empty if it was into the lake.").
		Signal("players(nicknames)", "Who is in the room, as plain text.").
		Signal("visit(nickname, joined)", "Another player has joined the room, or left it.").
		Signal("waiting(what)", `The client is connecting, asking, transferring or reconnecting, or with "" none of these.`).
		Signal("answered(request, code)", `A request has its outcome, which is "ok" or an error's code.`).
		Signal("lost(cause)", "The connection has ended, or could not be made.")
	c.self, _ = c.g.Registry.Lookup(Path)
	c.shown = ecs.NewMap[shown](c.g.World)
}

// longestQuiet is the seconds without a message, not even a Pulse, after which the player is warned.
const longestQuiet = 1.75

// followPlay passes on what the interface shows of play, beyond message 10008.
func (c *client) followPlay() {
	c.view.OnDefeat(func(winner, loser string) { c.tell("defeat", winner, loser) })
	c.view.Arena().Visits.On(func(_ network.PlayerID, v arena.Visit) { c.tell("visit", v.Nickname, v.Joined) })
	c.view.OnRoster(func(nicknames []string) { c.tell("players", nicknames) })
	var (
		age      float32 // of the ping, which would flicker if it were always the latest
		quiet    float32 // seconds since the last message
		received uint64
	)
	c.g.OnFrame("client.status", func(t systems.Tick) {
		shown, status := c.show(), c.view.Status()
		shown.Progress, shown.RespawnIn = status.Progress, status.RespawnIn
		stats, connected := c.net.Stats(), c.net.State() == network.Connected
		if quiet += t.RealDt; !connected || stats.MessagesReceived != received {
			quiet, received = 0, stats.MessagesReceived
		}
		shown.Silent = quiet >= longestQuiet && !shown.Busy // a wait has its own sign
		if age += t.RealDt; !connected || quiet >= longestQuiet {
			shown.Ping = 0
		} else if age >= 1 || shown.Ping == 0 {
			age, shown.Ping = 0, max(1, int32(math.Round(stats.RTT*1000)))
		}
	})
}
