package store

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store/storetest"
)

var (
	databases storetest.Databases
	ctx       = context.Background()
	// Addresses are only counted here; nothing connects to them.
	home = netip.MustParseAddr("192.0.2.1")
	away = netip.MustParseAddr("192.0.2.2")
)

const password = "correct horse"

func TestMain(m *testing.M) {
	status := m.Run()
	if err := databases.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// open opens a store whose hashes are cheap.
func open(t testing.TB, source string, options Options) *Store {
	t.Helper()
	if options.HashMemory == 0 {
		options.HashMemory = 8
	}
	s, err := Open(ctx, source, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { want(t, s.Close(), messages.OK) })
	return s
}

func register(t testing.TB, s *Store, name string) Session {
	t.Helper()
	session, err := s.Register(ctx, name, password, home)
	want(t, err, messages.OK)
	return session
}

func codeOf(err error) messages.Code {
	var refusal Refusal
	if err == nil {
		return messages.OK
	} else if errors.As(err, &refusal) {
		return refusal.Code
	}
	return messages.Code(err.Error())
}

func want(t testing.TB, err error, code messages.Code) {
	t.Helper()
	if got := codeOf(err); got != code {
		t.Fatalf("got %s, want %s", got, code)
	}
}

// pass makes it as if some time had passed.
func pass(t *testing.T, s *Store, d time.Duration) {
	t.Helper()
	for _, table := range []string{"attempts", "servers", "tickets"} {
		_, err := s.db.Exec(`UPDATE `+table+` SET expires = expires - $1`, d.Milliseconds())
		want(t, err, messages.OK)
	}
}

// atOnce runs n calls together, and counts their outcomes.
func atOnce(n int, call func(i int) error) map[messages.Code]int {
	var group sync.WaitGroup
	errs := make([]error, n)
	for i := range n {
		group.Go(func() { errs[i] = call(i) })
	}
	group.Wait()
	counts := map[messages.Code]int{}
	for _, err := range errs {
		counts[codeOf(err)]++
	}
	return counts
}

func scalar[T any](t *testing.T, s *Store, query string) (value T) {
	t.Helper()
	want(t, s.db.QueryRow(query).Scan(&value), messages.OK)
	return value
}

func TestServersStartTogether(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		got := atOnce(6, func(int) error {
			s, err := Open(ctx, source, Options{})
			if err != nil {
				return err
			}
			return s.Close()
		})
		if got[messages.OK] != 6 {
			t.Fatalf("six starts gave %v", got)
		}
		if n := scalar[int](t, open(t, source, Options{}), `SELECT count(*) FROM migrations`); n != len(migrations) {
			t.Errorf("%d migrations ran, want %d", n, len(migrations))
		}
	})
}

func TestMigrations(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		old, err := connect(ctx, source, Options{HashMemory: 8})
		want(t, err, messages.OK)
		defer old.Close()
		want(t, old.migrate(ctx, migrations[:1]), messages.OK)
		hash, _ := old.hashPassword(ctx, password)
		_, err = old.db.Exec(`INSERT INTO accounts (name, password_hash) VALUES ('ada', $1)`, hash)
		want(t, err, messages.OK)

		// A step that fails takes the steps before it back.
		err = old.migrate(ctx, append(slices.Clone(migrations), `NOT SQL`))
		if err == nil || !strings.Contains(err.Error(), fmt.Sprint("to version ", len(migrations)+1)) {
			t.Errorf("a broken step gave %v", err)
		}
		if version := scalar[int](t, old, `SELECT max(version) FROM migrations`); version != 1 {
			t.Errorf("a broken step left version %d", version)
		}

		_, err = open(t, source, Options{}).Login(ctx, "ada", password, home)
		want(t, err, messages.OK)

		want(t, old.migrate(ctx, append(slices.Clone(migrations), `CREATE TABLE later (n INTEGER)`)), messages.OK)
		if _, err := Open(ctx, source, Options{}); err == nil || !strings.Contains(err.Error(), "run a newer server") {
			t.Errorf("a newer schema gave %v", err)
		}
	})
}

func TestSQLiteFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new 文件夹", "a#b%20&c.db")
	s := open(t, path, Options{})
	if mode, sync := scalar[string](t, s, `PRAGMA journal_mode`), scalar[int](t, s, `PRAGMA synchronous`); mode != "wal" || sync != 2 {
		t.Errorf("the journal mode is %s, and synchronous is %d", mode, sync)
	}
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestBadSources(t *testing.T) {
	folder := t.TempDir()
	text := filepath.Join(folder, "notes.txt")
	want(t, os.WriteFile(text, []byte(strings.Repeat("not a database\n", 100)), 0o600), messages.OK)
	for source, part := range map[string]string{
		"":                                       "postgres:// URL",
		"mysql://a:hunter2@/b":                   "postgres:// URL",
		text:                                     "notes.txt: file is not a database",
		"postgres://a:hunter2@/b?host=" + folder: "PostgreSQL: ",
		"postgres://a:hunter2@/b?port=perhaps&host=" + folder: "invalid port",
	} {
		if _, err := Open(ctx, source, Options{}); err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want %q and no password", source, err, part)
		}
	}
}
