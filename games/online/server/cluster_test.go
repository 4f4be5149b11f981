package server

import (
	"testing"

	"github.com/carina-engine/carina/games/online/messages"
)

// follow goes where the last Transfer says.
func (c *client) follow(want messages.Code) {
	c.w.t.Helper()
	c.dial(c.transfer.Address, c.transfer.Fingerprint)
	ask(c, c.Redeem, messages.Redeem{Ticket: c.transfer.Ticket}, want)
}

func TestTwoServers(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		east, west := w.serve(Config{Name: "East"}), w.serve(Config{Name: "West"})
		bob, ada := w.play(west, "bob"), w.play(east, "ada")
		room := bob.stage.RoomID
		w.Until("the other server's room", func() bool { _, _, found := east.findElsewhere(room); return found })

		// The hand-over waits for a change that is not yet committed.
		unlock := w.lock()
		east.earn(ada, 500)
		east.earn(ada, 600)
		ask(ada, ada.LeaveRoom, messages.LeaveRoom{}, messages.OK)
		ada.JoinRoom.Send(messages.JoinRoom{RoomID: room})
		ask(ada, ada.Say, messages.Say{Text: "bye"}, messages.Busy)
		unlock()
		ada.next(messages.OK)
		ada.expect(messages.StageLobby, "Result CharacterInfo CharacterInfo Transfer Result")
		if ada.transfer.Address != west.Address() || ada.transfer.Fingerprint != west.Fingerprint() || east.Fingerprint() == west.Fingerprint() {
			t.Fatalf("sent to %+v", ada.transfer)
		}
		ask(ada, ada.Say, messages.Say{Text: "still here?"}, messages.WrongStage)
		ask(ada, ada.Redeem, messages.Redeem{Ticket: ada.transfer.Ticket}, messages.BadTicket)

		ada.info = messages.CharacterInfo{}
		ada.follow(messages.OK)
		ada.expect(messages.StageArena, "CharacterInfo StageChanged Result")
		if ada.stage.RoomID != room || ada.info.Cash != 600 {
			t.Errorf("arrived in %+v with %+v", ada.stage, ada.info)
		}
		ask(ada, ada.Say, messages.Say{Text: "hello"}, messages.OK)
		w.Until("chat in the room", func() bool { return len(bob.chat) == 1 })

		second := w.connect(west)
		ask(second, second.Redeem, messages.Redeem{Ticket: ada.transfer.Ticket}, messages.BadTicket)

		// A login on one server ends the session on the other.
		second.dial(east.Address(), east.Fingerprint())
		ask(second, second.Login, messages.Login{Name: "ada", Password: password}, messages.OK)
		if r := ada.next(messages.LoggedInElsewhere); r.Request != 0 || ada.stage.Stage != messages.StageLogin {
			t.Errorf("the old session got %+v at %+v", r, ada.stage)
		}

		// The room closes while a player is on the way.
		ask(second, second.SelectCharacter, messages.SelectCharacter{CharacterID: second.info.CharacterID}, messages.OK)
		ask(second, second.JoinRoom, messages.JoinRoom{RoomID: room}, messages.OK)
		ask(bob, bob.LeaveRoom, messages.LeaveRoom{}, messages.OK)
		second.follow(messages.RoomGone)
		second.expect(messages.StageLobby, "CharacterInfo StageChanged Result")
	})
}

func TestASilentServer(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		east, west := w.serve(Config{Name: "East"}), w.serve(Config{Name: "West"})
		bob, ada := w.play(west, "bob"), w.enter(east, "ada")
		listed := func() bool { return len(ada.rooms) == 1 && ada.rooms[0].Server == "West" }
		w.Until("the other server's room", listed)

		west.end.Stalled = true
		west.working.Wait()
		w.exec(`UPDATE servers SET expires = expires - 10000 WHERE name = 'West'`)
		ask(ada, ada.JoinRoom, messages.JoinRoom{RoomID: bob.stage.RoomID}, messages.RoomGone)
		w.Until("its room to go", func() bool { return len(ada.rooms) == 0 })
		west.end.Stalled = false
		w.Until("its room to come back", listed)

		// Back from a silence, it cannot overwrite what a newer session has.
		west.end.Stalled = true
		again := w.connect(east)
		ask(again, again.Login, messages.Login{Name: "bob", Password: password}, messages.OK)
		west.earn(bob, 500)
		west.end.Stalled = false
		bob.next(messages.LoggedInElsewhere)
		w.Until("the write to end", func() bool { return len(west.unsaved) == 0 })
		if stored := w.stored(bob.info.CharacterID); stored != again.info || bob.info != again.info {
			t.Errorf("the database has %+v and the old session %+v; want %+v", stored, bob.info, again.info)
		}
	})
}
