package bots

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/carina-engine/carina/games/online/server"
	"github.com/carina-engine/carina/games/online/store"
)

func TestBotsLogInAndEarnCash(t *testing.T) {
	file := filepath.Join(t.TempDir(), "online.db")
	s, err := server.New(t.Context(), server.Config{
		Database: file, Listen: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler), Store: store.Options{HashMemory: 8},
	})
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	playing, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	serving, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	served, played := make(chan error, 1), make(chan error, 1)
	go func() { served <- errors.Join(s.App.Run(serving, 60), s.Close()) }()
	go func() {
		played <- Run(playing, Config{Address: s.Address(), Fingerprint: s.Fingerprint(), Count: 2})
		stop()
	}()

	var earners int
	for earners < 2 && playing.Err() == nil {
		time.Sleep(50 * time.Millisecond)
		err = db.QueryRow(`SELECT count(*) FROM characters WHERE cash > 0`).Scan(&earners)
	}
	stop()
	err = errors.Join(err, <-played, db.Close())
	hangUp()
	if err = errors.Join(err, <-served); err != nil || earners != 2 {
		t.Errorf("%d bots have earned cash; %v", earners, err)
	}
}

func TestOnlyLoopbackIsAllowedByDefault(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:1": true, "[::1]:1": true, "localhost:1": true,
		"192.0.2.1:1": false, "localhost.example:1": false, "0.0.0.0:1": false, ":1": false, "127.0.0.1": false,
	} {
		if err := (Config{}).allows(address); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
	if err := (Config{Remote: true}).allows("192.0.2.1:1"); err != nil {
		t.Error(err)
	}
}

func TestRunsAreBounded(t *testing.T) {
	for _, c := range []Config{{}, {Count: MaxCount + 1}, {Count: 1, Duration: -1}} {
		if err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), "from 1 to 64") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
