// Package store keeps the online game's accounts, characters, rooms and
// tickets in SQLite or PostgreSQL. A method that returns no error has
// committed. Any goroutine may call any method.
//
// The program imports the drivers: modernc.org/sqlite, and
// github.com/jackc/pgx/v5/stdlib for PostgreSQL.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/carina-engine/carina/games/online/messages"
)

// Options tune a Store. A zero field means its default.
type Options struct {
	// HashMemory is the KiB that hashing one password takes: 19 MiB.
	HashMemory uint32
	// Hashers is how many passwords are hashed at once: half the cores, from
	// 1 to 4.
	Hashers int
	// AccountAttempts is how many failed logins a name may have in a window
	// of five minutes: 5.
	AccountAttempts int
	// AddressAttempts is how many failed logins and registrations an address
	// may have in such a window: 100.
	AddressAttempts int
}

// Refusal is the error for a request that breaks a rule. Any other error is
// the database's.
type Refusal struct {
	Code messages.Code
	// RetryAfter is set with messages.Throttled.
	RetryAfter time.Duration
}

// Error returns the code.
func (r Refusal) Error() string { return string(r.Code) }

// Store is an open database.
type Store struct {
	db      *sql.DB
	dialect dialect
	options Options
	hashers chan struct{} // holds a value for each hash under way
}

// dialect holds the few phrases in which the two databases differ.
type dialect struct {
	driver string
	// id declares a key that counts up and is never used again.
	id string
	// now is the time in Unix milliseconds. It comes from the database, so
	// that the servers' clocks need not agree.
	now string
	// numbers selects the numbers of the JSON array $1.
	numbers string
	// lockSchema keeps other migrations out until the transaction ends.
	lockSchema  string
	connections int
}

var (
	sqlite = dialect{
		driver:      "sqlite",
		id:          "INTEGER PRIMARY KEY AUTOINCREMENT",
		now:         "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
		numbers:     "SELECT value FROM json_each($1)",
		lockSchema:  "SELECT 1", // every transaction begins by locking the file
		connections: 1,
	}
	postgres = dialect{
		driver:      "pgx",
		id:          "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
		now:         "(extract(epoch FROM statement_timestamp()) * 1000)::bigint",
		numbers:     "SELECT value::bigint FROM json_array_elements_text($1::text::json)",
		lockSchema:  "SELECT pg_advisory_xact_lock(hashtext('carina online schema'))",
		connections: 8,
	}
)

// Open opens a database and brings its schema up to date. The source is a
// postgres:// URL, or the path of an SQLite file, which is made if need be.
func Open(ctx context.Context, source string, options Options) (*Store, error) {
	s, err := connect(ctx, source, options)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx, migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", describe(source), err), s.Close())
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func connect(ctx context.Context, source string, options Options) (*Store, error) {
	if options.Hashers < 0 || options.AccountAttempts < 0 || options.AddressAttempts < 0 || options.HashMemory > maxHashMemory {
		return nil, errors.New("store options must not be negative, nor HashMemory over 1 GiB")
	}
	options.HashMemory = cmp.Or(options.HashMemory, 19*1024)
	options.Hashers = cmp.Or(options.Hashers, min(max(runtime.GOMAXPROCS(0)/2, 1), 4))
	options.AccountAttempts = cmp.Or(options.AccountAttempts, 5)
	options.AddressAttempts = cmp.Or(options.AddressAttempts, 100)
	s := &Store{options: options, hashers: make(chan struct{}, options.Hashers)}

	var err error
	name := source
	switch scheme, _, isURL := strings.Cut(source, "://"); {
	case source == "" || isURL && scheme != "postgres" && scheme != "postgresql":
		return nil, errors.New("the database must be an SQLite file's path or a postgres:// URL")
	case isURL:
		s.dialect = postgres
	default:
		s.dialect = sqlite
		if name, err = prepareFile(source); err != nil {
			return nil, err
		}
	}
	if s.db, err = sql.Open(s.dialect.driver, name); err != nil {
		return nil, fmt.Errorf("%s: %w", describe(source), err)
	}
	s.db.SetMaxOpenConns(s.dialect.connections)
	s.db.SetMaxIdleConns(s.dialect.connections)
	if err := s.ping(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", describe(source), err), s.Close())
	}
	return s, nil
}

// describe names a source in an error. A URL may hold a password.
func describe(source string) string {
	if strings.Contains(source, "://") {
		return "PostgreSQL"
	}
	return source
}

// prepareFile makes a missing SQLite file, for its owner's eyes only, and
// returns the driver's name for it.
func prepareFile(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	name := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		// With synchronous(FULL), a commit waits for the disk.
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)" +
			"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)",
	}
	return name.String(), nil
}

// ping makes the first connection. When two servers turn a new SQLite file to
// WAL mode at once, one is refused without the usual wait, and tries again.
func (s *Store) ping(ctx context.Context) error {
	const sqliteBusy = 5
	for tries := 1; ; tries++ {
		err := s.db.PingContext(ctx)
		var coded interface{ Code() int }
		if !errors.As(err, &coded) || coded.Code()&0xff != sqliteBusy || tries == 10 {
			return err
		}
		time.Sleep(time.Duration(tries) * 20 * time.Millisecond)
	}
}

// transact commits what work does, unless it returns an error.
func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // a connection that cannot roll back is discarded
		return err
	}
	return tx.Commit()
}

// orRefuse turns the absence of a row into a Refusal.
func orRefuse(err error, code messages.Code) error {
	if errors.Is(err, sql.ErrNoRows) {
		return Refusal{Code: code}
	}
	return err
}

// eachRow calls scan for each row of a query.
func (s *Store) eachRow(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
