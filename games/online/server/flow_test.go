package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
)

func TestFromLoginToPlay(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.serve(Config{Name: "East"})
		c := w.connect(s)
		ask(c, c.Login, messages.Login{Name: "ada", Password: password}, messages.WrongLogin)
		ask(c, c.Register, messages.Register{Name: "ada", Password: "short"}, messages.BadPassword)
		ask(c, c.Register, messages.Register{Name: "ada", Password: password}, messages.OK)
		c.expect(messages.StageCharacters, "CharacterInfo CharacterList StageChanged Result")
		if c.info != (messages.CharacterInfo{}) {
			t.Errorf("a new account has the character %+v", c.info)
		}

		nickname := strings.Repeat("龙", 16)
		ask(c, c.CreateCharacter, messages.CreateCharacter{Nickname: nickname + "龙"}, messages.BadNickname)
		ask(c, c.CreateCharacter, messages.CreateCharacter{Nickname: nickname, Figure: messages.Female}, messages.OK)
		c.expect(messages.StageCharacters, "CharacterInfo CharacterList Result")
		first := c.info
		if !first.SuiModel || first.Nickname != nickname || first.Figure != messages.Female || statsOf(first) != arena.StartingStats() {
			t.Errorf("the new character is %+v", first)
		}
		ask(c, c.CreateCharacter, messages.CreateCharacter{Nickname: "Second"}, messages.OK)
		ask(c, c.SelectCharacter, messages.SelectCharacter{CharacterID: 99}, messages.NoCharacter)
		ask(c, c.SelectCharacter, messages.SelectCharacter{CharacterID: first.CharacterID}, messages.OK)
		c.expect(messages.StageLobby, "CharacterInfo StageChanged Result")

		ask(c, c.CreateRoom, messages.CreateRoom{Name: " "}, messages.BadRoomName)
		ask(c, c.CreateRoom, messages.CreateRoom{Name: "大厅"}, messages.OK)
		c.expect(messages.StageArena, "StageChanged Result")
		id := c.stage.RoomID
		bob := w.enter(s, "bob")
		want := []messages.Room{{RoomID: id, Name: "大厅", Server: "East", Players: 1, Capacity: arena.Capacity}}
		w.Until("the room in the list", func() bool { return slices.Equal(bob.rooms, want) })

		c.input = arena.Input{Take: true, Tool: 1}
		w.Until("10008 with the new tool", func() bool { return c.info.CurTool == 1 })
		ask(c, c.LeaveRoom, messages.LeaveRoom{}, messages.OK)
		w.Until("the hero and the room to go", func() bool { return c.arena.Mine().IsZero() && len(bob.rooms) == 0 })
		ask(bob, bob.JoinRoom, messages.JoinRoom{RoomID: id}, messages.RoomGone)
		ask(c, c.LeaveLobby, messages.LeaveLobby{}, messages.OK)
		played := c.info
		if len(c.characters) != 2 || c.characters[0] != played || played != w.stored(first.CharacterID) {
			t.Errorf("the list is %+v after playing %+v", c.characters, played)
		}
		ask(c, c.Logout, messages.Logout{}, messages.OK)
		c.expect(messages.StageLogin, "StageChanged Result")

		w.Remove(s.end)
		c = w.connect(w.serve(Config{}))
		if ask(c, c.Login, messages.Login{Name: "ada", Password: password}, messages.OK); c.info != played {
			t.Errorf("after a restart the character is %+v, want %+v", c.info, played)
		}
	})
}

func TestWrongStagesDoNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	s := w.serve(Config{})
	host := w.play(s, "host")
	c := w.connect(s)
	w.Until("the server to see the player", func() bool { return s.players[c.Net.Me()] != nil })
	requests := []struct {
		number uint16
		stages string
		send   func()
	}{
		{10001, "login", func() { c.Register.Send(messages.Register{Name: "other", Password: password}) }},
		{10002, "login", func() { c.Login.Send(messages.Login{Name: "host", Password: password}) }},
		{10003, "characters lobby arena", func() { c.Logout.Send(messages.Logout{}) }},
		{10006, "characters", func() { c.CreateCharacter.Send(messages.CreateCharacter{Nickname: "Other"}) }},
		{10007, "characters", func() { c.SelectCharacter.Send(messages.SelectCharacter{CharacterID: 2}) }},
		{10010, "lobby", func() { c.LeaveLobby.Send(messages.LeaveLobby{}) }},
		{10012, "lobby", func() { c.CreateRoom.Send(messages.CreateRoom{Name: "Other"}) }},
		{10013, "lobby", func() { c.JoinRoom.Send(messages.JoinRoom{RoomID: host.stage.RoomID}) }},
		{10014, "arena", func() { c.LeaveRoom.Send(messages.LeaveRoom{}) }},
		{10016, "login", func() { c.Redeem.Send(messages.Redeem{Ticket: "ticket"}) }},
		{10020, "lobby arena", func() { c.Say.Send(messages.Say{Text: "hello"}) }},
	}
	state := func() string {
		var rows, sessions int
		must(t, w.db.QueryRow(`SELECT count(*) + (SELECT count(*) FROM characters), sum(session) FROM accounts`).Scan(&rows, &sessions))
		return fmt.Sprint(rows, sessions, s.ownRooms(), s.players[c.Net.Me()].stage, len(host.chat))
	}
	tryAll := func(stage messages.Stage) {
		t.Helper()
		before := state()
		c.heard = nil
		var sent []uint16
		for _, r := range requests {
			if !strings.Contains(r.stages, string(stage)) {
				r.send()
				sent = append(sent, r.number)
			}
		}
		for _, number := range sent {
			if got := c.next(messages.WrongStage); got.Request != number {
				t.Errorf("at %s, the result of %d is %+v", stage, number, got)
			}
		}
		c.expect(c.stage.Stage, strings.TrimSpace(strings.Repeat("Result ", len(sent))))
		if after := state(); after != before {
			t.Errorf("at %s, the state went from %s to %s", stage, before, after)
		}
	}
	tryAll(messages.StageLogin)
	ask(c, c.Register, messages.Register{Name: "ada", Password: password}, messages.OK)
	ask(c, c.CreateCharacter, messages.CreateCharacter{Nickname: "Ada"}, messages.OK)
	tryAll(messages.StageCharacters)
	ask(c, c.SelectCharacter, messages.SelectCharacter{CharacterID: host.info.CharacterID}, messages.NoCharacter)
	ask(c, c.SelectCharacter, messages.SelectCharacter{CharacterID: c.info.CharacterID}, messages.OK)
	tryAll(messages.StageLobby)
	ask(c, c.JoinRoom, messages.JoinRoom{RoomID: host.stage.RoomID}, messages.OK)
	tryAll(messages.StageArena)
	ask(c, c.Logout, messages.Logout{}, messages.OK)
	tryAll(messages.StageLogin)
}

func TestChatAndLogsHoldText(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer file.Close()
	s := w.serve(Config{Log: slog.New(slog.NewJSONHandler(file, nil))})
	bob, carol, stranger := w.enter(s, "bob"), w.play(s, "carol"), w.connect(s)

	const nickname, line = `"}';--%s[b]小明`, `'); DROP TABLE accounts; [colour='FFFF0000'] %n 你好`
	c := w.connect(s)
	ask(c, c.Login, messages.Login{Name: password, Password: password}, messages.WrongLogin)
	ask(c, c.Register, messages.Register{Name: "ada", Password: password}, messages.OK)
	ask(c, c.CreateCharacter, messages.CreateCharacter{Nickname: nickname}, messages.OK)
	ask(c, c.SelectCharacter, messages.SelectCharacter{CharacterID: c.info.CharacterID}, messages.OK)
	ask(c, c.Say, messages.Say{Text: strings.Repeat("x", 201)}, messages.BadText)
	ask(c, c.Say, messages.Say{Text: line}, messages.OK)
	ask(c, c.JoinRoom, messages.JoinRoom{RoomID: carol.stage.RoomID}, messages.OK)
	ask(c, c.Say, messages.Say{Text: "two\nlines"}, messages.OK)

	inLobby, inRoom := messages.Chat{Nickname: nickname, Text: line}, messages.Chat{Nickname: nickname, Text: "two lines"}
	for hearer, want := range map[*client][]messages.Chat{c: {inLobby, inRoom}, bob: {inLobby}, carol: {inRoom}, stranger: nil} {
		// An answer comes after everything that was sent before it.
		ask(hearer, hearer.CreateCharacter, messages.CreateCharacter{}, messages.WrongStage)
		if !slices.Equal(hearer.chat, want) {
			t.Errorf("%q heard %q, want %q", hearer.info.Nickname, hearer.chat, want)
		}
	}

	for range 20 {
		bob.Say.Send(messages.Say{Text: "again"})
	}
	w.Until("twenty results", func() bool { return len(bob.results) == 20 })
	for range 5 {
		bob.next(messages.OK)
	}
	if !slices.Contains(bob.results, messages.Result{Request: 10020, Code: messages.Throttled, RetryAfter: 1}) {
		t.Errorf("after five lines came %v", bob.results)
	}
	bob.results = nil
	s.skip(t, 2)
	ask(bob, bob.Say, messages.Say{Text: "sorry"}, messages.OK)

	log, err := os.ReadFile(file.Name())
	must(t, err)
	logged := false
	for entry := range strings.Lines(string(log)) {
		var fields struct{ Nickname string }
		must(t, json.Unmarshal([]byte(entry), &fields))
		logged = logged || fields.Nickname == nickname
	}
	if !logged || strings.Contains(string(log), password) || w.stored(c.info.CharacterID).Nickname != nickname {
		t.Errorf("the log or the database lacks the nickname, or the log has the password:\n%s", log)
	}
}

func TestFullRoomsAndLists(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	s := w.serve(Config{})
	c := w.enter(s, "ada")
	for id := range int64(messages.MaxRooms) {
		s.rooms[id] = &room{id: id, name: strings.Repeat("房", messages.MaxRoomName), players: make([]network.PlayerID, arena.Capacity)}
	}
	w.Until("the longest list", func() bool { return len(c.rooms) == messages.MaxRooms })
	ask(c, c.CreateRoom, messages.CreateRoom{Name: "One more"}, messages.TooManyRooms)
	ask(c, c.JoinRoom, messages.JoinRoom{RoomID: 7}, messages.RoomFull)
	s.rooms[7].players = s.rooms[7].players[1:]
	ask(c, c.JoinRoom, messages.JoinRoom{RoomID: 7}, messages.OK)
}

func TestLoginsAreThrottled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	s := w.serve(Config{})
	c := w.connect(s)
	for range 5 {
		ask(c, c.Login, messages.Login{Name: "ada", Password: "a guess"}, messages.WrongLogin)
	}
	c.dial(s.Address(), s.Fingerprint())
	if r := ask(c, c.Login, messages.Login{Name: "ada", Password: "a guess"}, messages.Throttled); r.RetryAfter < 1 || r.RetryAfter > 300 {
		t.Errorf("the wait is %d s", r.RetryAfter)
	}
	var made int
	must(t, w.db.QueryRow(`SELECT made FROM attempts WHERE subject = 'address 127.0.0.1'`).Scan(&made))
	if made != 6 {
		t.Errorf("the address has %d attempts, want 6", made)
	}

	bob := w.enter(s, "bob")
	s.now = s.now.Add(loginPatience)
	w.Until("the idle connection to be dropped", func() bool { return c.Net.State() == network.Offline })
	ask(bob, bob.Say, messages.Say{Text: "still here"}, messages.OK)
}

func TestReconnection(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	s := w.serve(Config{Network: network.ServerOptions{Timeout: time.Second, Grace: time.Minute}})
	c := w.play(s, "ada")
	id, room := c.Net.Me(), c.stage
	must(t, c.Net.Simulate(nettest.Faults{Loss: 1}))
	w.Until("the break", func() bool { return s.players[id].away && c.Net.State() == network.Reconnecting })
	s.earn(c, 77)
	c.stage = messages.StageChanged{}
	c.Say.Send(messages.Say{Text: "anyone?"})
	must(t, c.Net.Simulate(nettest.Faults{}))
	c.next(messages.OK)
	w.Until("the same room, and the change", func() bool { return c.stage == room && c.info.Cash == 77 && !c.arena.Mine().IsZero() })

	// A player who starts the game again need not wait for the old session to end.
	must(t, c.Net.Simulate(nettest.Faults{Loss: 1}))
	again := w.connect(s)
	ask(again, again.Login, messages.Login{Name: "ada", Password: password}, messages.OK)
	if again.info.Cash != 77 || len(s.rooms) != 0 {
		t.Errorf("the new session has %+v, and %d rooms are left", again.info, len(s.rooms))
	}
	must(t, c.Net.Simulate(nettest.Faults{}))
	c.next(messages.LoggedInElsewhere)
}

func TestBadConfigs(t *testing.T) {
	t.Parallel()
	taken := newWorld(t, "").serve(Config{}).Address()
	path := filepath.Join(t.TempDir(), "online.db")
	for want, config := range map[string]Config{
		"cannot listen":      {Listen: taken},
		"visible characters": {Listen: ":0", Name: "\x00"},
		`to "0.0.0.0:8380"`:  {Listen: ":0", Advertise: "0.0.0.0:8380"},
		`to "east.example"`:  {Listen: ":0", Advertise: "east.example"},
	} {
		config.Database = path
		if _, err := New(context.Background(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", config, err, want)
		}
	}
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a server that did not start made its database: %v", err)
	}
}
