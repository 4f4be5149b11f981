package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/carina-engine/carina/games/online/messages"
)

// Server is what a running server tells the others about itself.
type Server struct {
	// Address is where clients connect. It identifies the server, so one that
	// starts again replaces its old rooms at once.
	Address string
	Name    string
	// Fingerprint is that of the server's certificate.
	Fingerprint string
	Rooms       []messages.Room
}

// Heartbeat lists a server and its rooms for the given time, in place of what
// it listed before. So a dead server's rooms go, and those of one that was
// only cut off come back.
func (s *Store) Heartbeat(ctx context.Context, server Server, lasts time.Duration) error {
	rooms, err := json.Marshal(server.Rooms)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO servers VALUES ($1, $2, $3, $4, `+s.dialect.now+` + $5)
		ON CONFLICT (address) DO UPDATE
		SET name = excluded.name, fingerprint = excluded.fingerprint, rooms = excluded.rooms, expires = excluded.expires`,
		server.Address, server.Name, server.Fingerprint, string(rooms), lasts.Milliseconds())
	return err
}

// Retire takes a server and its rooms off the list at once.
func (s *Store) Retire(ctx context.Context, address string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM servers WHERE address = $1`, address)
	return err
}

// Servers returns the living servers, by name.
func (s *Store) Servers(ctx context.Context) (servers []Server, err error) {
	err = s.eachRow(ctx, func(rows *sql.Rows) error {
		var server Server
		var rooms []byte
		if err := rows.Scan(&server.Address, &server.Name, &server.Fingerprint, &rooms); err != nil {
			return err
		}
		if err := json.Unmarshal(rooms, &server.Rooms); err != nil {
			return fmt.Errorf("the rooms of server %q: %w", server.Name, err)
		}
		servers = append(servers, server)
		return nil
	}, `SELECT address, name, fingerprint, rooms FROM servers WHERE expires > `+s.dialect.now+` ORDER BY name, address`)
	return servers, err
}

// Sweep deletes the rows that have expired. They count for nothing already,
// so it only frees their space.
func (s *Store) Sweep(ctx context.Context) error {
	for _, table := range []string{"attempts", "servers", "tickets"} {
		if _, err := s.db.ExecContext(ctx, `DELETE FROM `+table+` WHERE expires <= `+s.dialect.now); err != nil {
			return err
		}
	}
	return nil
}
