package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// migrations lead from each version of the schema to the next. Add to the end,
// and never edit one that a database has run. {id} stands for dialect.id.
var migrations = []string{
	// 1: what players own.
	`CREATE TABLE accounts (
		id             {id},
		name           TEXT NOT NULL UNIQUE,
		password_hash  TEXT NOT NULL,
		session        BIGINT NOT NULL DEFAULT 0,
		last_character BIGINT NOT NULL DEFAULT 0
	);
	CREATE TABLE characters (
		id           {id},
		account      BIGINT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
		nickname     TEXT NOT NULL,
		nickname_key TEXT NOT NULL UNIQUE,
		figure       INTEGER NOT NULL,
		cur_life     INTEGER NOT NULL,
		max_life     INTEGER NOT NULL,
		cur_tool     INTEGER NOT NULL,
		cur_mission  INTEGER NOT NULL,
		cash         INTEGER NOT NULL,
		game_grade   INTEGER NOT NULL
	);
	CREATE INDEX characters_by_account ON characters (account)`,

	// 2: what servers tell each other. Each row counts until it expires.
	`CREATE TABLE attempts (
		subject TEXT PRIMARY KEY,
		made    BIGINT NOT NULL,
		expires BIGINT NOT NULL
	);
	CREATE TABLE servers (
		address     TEXT PRIMARY KEY,
		name        TEXT NOT NULL,
		fingerprint TEXT NOT NULL,
		rooms       TEXT NOT NULL,
		expires     BIGINT NOT NULL
	);
	CREATE TABLE tickets (
		hash    TEXT PRIMARY KEY,
		account BIGINT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
		session BIGINT NOT NULL,
		server  TEXT NOT NULL,
		room    BIGINT NOT NULL,
		expires BIGINT NOT NULL
	)`,
}

// migrate runs the steps that the database lacks: all of them, or none.
func (s *Store) migrate(ctx context.Context, steps []string) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, s.dialect.lockSchema); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)`); err != nil {
			return err
		}
		var version uint
		if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM migrations`).Scan(&version); err != nil {
			return err
		}
		if version > uint(len(steps)) {
			return fmt.Errorf("the schema has version %d, and this server knows only up to %d; run a newer server", version, len(steps))
		}
		for _, step := range steps[version:] {
			version++
			if _, err := tx.ExecContext(ctx, strings.ReplaceAll(step, "{id}", s.dialect.id)); err != nil {
				return fmt.Errorf("migrating the schema to version %d: %w", version, err)
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO migrations VALUES ($1)`, version); err != nil {
				return err
			}
		}
		return nil
	})
}
