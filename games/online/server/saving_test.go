package server

import (
	"log/slog"
	"testing"

	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
)

// While the database is held up, ticks and chat go on, and nothing is acknowledged.
func TestAcknowledgedAfterCommit(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.serve(Config{})
		c := w.play(s, "ada")
		c.CharacterInfo.On(func(_ network.PlayerID, m messages.CharacterInfo) {
			if stored := w.stored(m.CharacterID); stored.Cash < m.Cash {
				t.Errorf("heard of %+v while the database has %+v", m, stored)
			}
		})
		unlock := w.lock()
		for cash := range int32(50) {
			s.earn(c, 1001+cash)
		}
		ask(c, c.Say, messages.Say{Text: "rich"}, messages.OK)
		c.expect(messages.StageArena, "Chat Result")
		c.Logout.Send(messages.Logout{})
		ask(c, c.Say, messages.Say{Text: "bye"}, messages.Busy)
		c.expect(messages.StageArena, "Result")

		unlock()
		c.next(messages.OK)
		// Fifty changes took two writes.
		c.expect(messages.StageLogin, "Result CharacterInfo CharacterInfo StageChanged Result")
		if c.info.Cash != 1050 {
			t.Errorf("the cash is %d, want 1050", c.info.Cash)
		}
	})
}

func TestDatabaseOutage(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.serve(Config{Log: slog.New(slog.DiscardHandler)})
		ada, bob := w.play(s, "ada"), w.play(s, "bob")
		w.exec(`ALTER TABLE accounts RENAME TO gone`)
		s.earn(ada, 500)
		s.earn(bob, 600)
		bob.Net.Disconnect()
		ask(ada, ada.LeaveRoom, messages.LeaveRoom{}, messages.OK)
		ask(ada, ada.LeaveLobby, messages.LeaveLobby{}, messages.ServerError)
		ada.expect(messages.StageLobby, "Result")
		w.Until("the outage to show", func() bool { return !s.DatabaseUp() && len(s.players) == 1 })

		w.exec(`ALTER TABLE gone RENAME TO accounts`)
		w.Until("both changes", func() bool { return ada.info.Cash == 500 && len(s.unsaved) == 0 && s.DatabaseUp() })
		if cash := w.stored(bob.info.CharacterID).Cash; cash != 600 {
			t.Errorf("the player who left in the outage has %d, want 600", cash)
		}
	})
}

func TestCloseSavesAndRetires(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.serve(Config{})
		c := w.play(s, "ada")
		s.earn(c, 500)
		s.earn(c, 600) // waits for the first write
		w.Remove(s.end)
		var servers int
		must(t, w.db.QueryRow(`SELECT count(*) FROM servers`).Scan(&servers))
		if cash := w.stored(c.info.CharacterID).Cash; cash != 600 || servers != 0 {
			t.Errorf("the cash is %d, and %d servers are listed", cash, servers)
		}
	})
}

func TestLeavingDuringARequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	s := w.serve(Config{})
	c := w.enter(s, "ada")
	ask(c, c.Logout, messages.Logout{}, messages.OK)
	unlock := w.lock()
	c.Login.Send(messages.Login{Name: "ada", Password: password})
	ask(c, c.Logout, messages.Logout{}, messages.Busy)
	c.Net.Disconnect()
	w.Until("the player to leave", func() bool { return len(s.players) == 0 })
	unlock()
	w.Until("the work to end", func() bool { return s.Net.Working() == 0 })
	if len(s.logins) != 0 {
		t.Errorf("a player who left is logged in")
	}
}
