package store

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/carina-engine/carina/games/online/messages"
)

var (
	east = Server{Name: "East", Address: "east.example:1", Fingerprint: "ee", Rooms: []messages.Room{
		{RoomID: 1 << 52, Name: `大厅 "';--`, Server: "East", Players: 2, Capacity: 8},
	}}
	west = Server{Name: "West", Address: "west.example:2", Fingerprint: "ff"}
)

func TestRoomList(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		a, b := open(t, source, Options{}), open(t, source, Options{})
		listed := func(servers ...Server) {
			t.Helper()
			got, err := b.Servers(ctx)
			if diff := cmp.Diff(servers, got); err != nil || diff != "" {
				t.Fatal(err, diff)
			}
		}
		want(t, b.Heartbeat(ctx, west, 3*time.Hour), messages.OK)
		want(t, a.Heartbeat(ctx, east, time.Hour), messages.OK)
		listed(east, west)
		pass(t, a, time.Hour)
		listed(west)
		want(t, b.Sweep(ctx), messages.OK)
		if n := scalar[int](t, a, `SELECT count(*) FROM servers`); n != 1 {
			t.Errorf("the sweep left %d servers, want 1", n)
		}
		want(t, a.Heartbeat(ctx, east, time.Hour), messages.OK)
		listed(east, west)

		emptied := east
		emptied.Name, emptied.Fingerprint, emptied.Rooms = "Restarted", "dd", nil
		want(t, a.Heartbeat(ctx, emptied, time.Hour), messages.OK)
		want(t, b.Retire(ctx, west.Address), messages.OK)
		listed(emptied)
	})
}

func TestTickets(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		a, b := open(t, source, Options{}), open(t, source, Options{})
		want(t, b.Heartbeat(ctx, east, time.Hour), messages.OK)
		session := register(t, a, "ada")
		c := create(t, a, session, "Ada")
		redeem := func(ticket, server string) error {
			_, _, err := b.RedeemTicket(ctx, ticket, server)
			return err
		}
		issue := func() string {
			t.Helper()
			session, _ = a.Login(ctx, "ada", password, home)
			transfer, err := a.IssueTicket(ctx, session, east.Address, 1<<52)
			if err != nil || transfer.Address != east.Address || transfer.Fingerprint != east.Fingerprint {
				t.Fatalf("got %v, %v", transfer, err)
			}
			return transfer.Ticket
		}

		_, err := a.IssueTicket(ctx, session, west.Address, 1)
		want(t, err, messages.RoomGone)
		want(t, a.SaveCharacter(ctx, session, c), messages.OK)

		ticket := issue()
		want(t, a.SaveCharacter(ctx, session, c), messages.LoggedInElsewhere)
		want(t, redeem(scalar[string](t, a, `SELECT hash FROM tickets`), east.Address), messages.BadTicket)
		want(t, redeem(ticket, west.Address), messages.BadTicket)
		next, room, err := b.RedeemTicket(ctx, ticket, east.Address)
		if err != nil || room != 1<<52 {
			t.Fatalf("got room %d, %v", room, err)
		}
		want(t, redeem(ticket, east.Address), messages.BadTicket)
		want(t, b.SaveCharacter(ctx, next, c), messages.OK)

		ticket = issue()
		if got := atOnce(6, func(int) error { return redeem(ticket, east.Address) }); got[messages.OK] != 1 || got[messages.BadTicket] != 5 {
			t.Errorf("six uses at once gave %v", got)
		}

		ticket = issue()
		want(t, login(a, "ada", password, home), messages.OK)
		want(t, redeem(ticket, east.Address), messages.BadTicket)

		ticket = issue()
		pass(t, a, 30*time.Second)
		want(t, redeem(ticket, east.Address), messages.BadTicket)
	})
}
