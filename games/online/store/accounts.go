package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/carina-engine/carina/games/online/messages"
)

// Session is the right to change an account. An account has one at a time: a
// new one ends the last, whose changes are then refused with
// messages.LoggedInElsewhere.
type Session struct {
	Account int64
	// Number counts the account's sessions.
	Number int64
}

// Register makes an account, and begins its first session.
func (s *Store) Register(ctx context.Context, name, password string, from netip.Addr) (Session, error) {
	name, ok := messages.CleanName(name)
	if !ok {
		return Session{}, Refusal{Code: messages.BadName}
	}
	if password, ok = messages.CleanPassword(password); !ok {
		return Session{}, Refusal{Code: messages.BadPassword}
	}
	if err := s.attempt(ctx, addressSubject(from), s.options.AddressAttempts); err != nil {
		return Session{}, err
	}
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return Session{}, err
	}
	var session Session
	err = s.db.QueryRowContext(ctx, `INSERT INTO accounts (name, password_hash, session) VALUES ($1, $2, 1)
		ON CONFLICT (name) DO NOTHING RETURNING id, session`, name, hash).Scan(&session.Account, &session.Number)
	return session, orRefuse(err, messages.NameTaken)
}

// Login begins a session. An unknown name gets the answer, the hashing and the
// throttling that a wrong password gets.
func (s *Store) Login(ctx context.Context, name, password string, from netip.Addr) (Session, error) {
	name, ok := messages.CleanName(name)
	if !ok {
		name = "" // no account's, and free of bytes that a database refuses
	}
	password, _ = messages.CleanPassword(password)
	if err := s.attempt(ctx, addressSubject(from), s.options.AddressAttempts); err != nil {
		return Session{}, err
	}
	if err := s.attempt(ctx, nameSubject(name), s.options.AccountAttempts); err != nil {
		return Session{}, err
	}
	account, hash, err := s.verify(ctx, name, password)
	if err != nil {
		return Session{}, err
	}
	session := Session{Account: account}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `UPDATE attempts SET made = made - 1 WHERE subject = $1 AND made > 0`, addressSubject(from)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM attempts WHERE subject = $1`, nameSubject(name)); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `UPDATE accounts SET session = session + 1, password_hash = $2 WHERE id = $1
			RETURNING session`, account, hash).Scan(&session.Number)
	})
	return session, err
}

// verify returns the account that a name and password open, and the hash to
// keep for it, which is new if the old one's cost is not today's.
func (s *Store) verify(ctx context.Context, name, password string) (account int64, text string, err error) {
	blank := s.blankHash()
	text = blank.String()
	err = s.db.QueryRowContext(ctx, `SELECT id, password_hash FROM accounts WHERE name = $1`, name).Scan(&account, &text)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, "", err
	}
	hash, err := parseHash(text)
	if err != nil {
		return 0, "", fmt.Errorf("account %d: %w", account, err)
	}
	switch right, err := s.checkPassword(ctx, password, hash); {
	case err != nil:
		return 0, "", err
	case !right:
		return 0, "", Refusal{Code: messages.WrongLogin}
	case hash.cost != blank.cost:
		text, err = s.hashPassword(ctx, password)
		return account, text, err
	}
	return account, text, nil
}

// Ended returns those of the sessions that have ended.
func (s *Store) Ended(ctx context.Context, sessions []Session) ([]Session, error) {
	accounts := make([]int64, len(sessions))
	for i, session := range sessions {
		accounts[i] = session.Account
	}
	list, err := json.Marshal(accounts)
	if err != nil {
		return nil, err
	}
	current := make(map[Session]bool, len(sessions))
	err = s.eachRow(ctx, func(rows *sql.Rows) error {
		var session Session
		err := rows.Scan(&session.Account, &session.Number)
		current[session] = true
		return err
	}, `SELECT id, session FROM accounts WHERE id IN (`+s.dialect.numbers+`)`, string(list))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(sessions), func(session Session) bool { return current[session] }), nil
}

// within commits work if the session still lasts. It locks the account's row,
// so a newer session begins either before the work, or after it and sees it.
func (s *Store) within(ctx context.Context, session Session, work func(*sql.Tx) error) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE accounts SET session = session WHERE id = $1 AND session = $2 RETURNING id`,
			session.Account, session.Number).Scan(new(int64))
		if err != nil {
			return orRefuse(err, messages.LoggedInElsewhere)
		}
		return work(tx)
	})
}
