package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"time"

	"github.com/carina-engine/carina/games/online/messages"
)

const ticketLife = 30 * time.Second

// IssueTicket ends a session, and returns what lets its player begin the next
// on the server at address, in one of its rooms. Only the ticket's hash is stored.
func (s *Store) IssueTicket(ctx context.Context, session Session, address string, room int64) (messages.Transfer, error) {
	transfer := messages.Transfer{Address: address, Ticket: rand.Text()}
	err := s.within(ctx, session, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `SELECT fingerprint FROM servers WHERE address = $1 AND expires > `+s.dialect.now,
			address).Scan(&transfer.Fingerprint)
		if err != nil {
			return orRefuse(err, messages.RoomGone)
		}
		if session, err = nextSession(ctx, tx, session); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO tickets VALUES ($1, $2, $3, $4, $5, `+s.dialect.now+` + $6)`,
			digest(transfer.Ticket), session.Account, session.Number, address, room, ticketLife.Milliseconds())
		return err
	})
	return transfer, err
}

// RedeemTicket begins a session, and returns the room to join. A ticket works
// once, for 30 seconds, on the server that it names, and only if nobody has
// logged in to the account since.
func (s *Store) RedeemTicket(ctx context.Context, ticket, address string) (session Session, room int64, err error) {
	err = s.transact(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `DELETE FROM tickets WHERE hash = $1 AND server = $2 AND expires > `+s.dialect.now+`
			RETURNING account, session, room`, digest(ticket), address).Scan(&session.Account, &session.Number, &room)
		if err == nil {
			session, err = nextSession(ctx, tx, session)
		}
		return orRefuse(err, messages.BadTicket)
	})
	return session, room, err
}

// nextSession begins the session that follows one, if that one still lasts.
func nextSession(ctx context.Context, tx *sql.Tx, session Session) (Session, error) {
	err := tx.QueryRowContext(ctx, `UPDATE accounts SET session = session + 1 WHERE id = $1 AND session = $2 RETURNING session`,
		session.Account, session.Number).Scan(&session.Number)
	return session, err
}
