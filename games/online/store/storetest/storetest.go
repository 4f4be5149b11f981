// Package storetest gives tests empty databases of both kinds. For PostgreSQL
// it starts a private cluster in a temporary folder, which listens only on a
// socket in that folder. The tests import the drivers.
package storetest

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// Databases makes databases. Its zero value is ready. Keep one for a package's
// tests, and close it in TestMain.
type Databases struct {
	start   sync.Once
	err     error
	url     string
	keeper  *exec.Cmd
	hold    io.Closer
	schemas atomic.Int64
}

// Each runs a test once on SQLite and once on PostgreSQL.
func (d *Databases) Each(t *testing.T, test func(t *testing.T, source string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "online.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, d.Postgres(t)) })
}

// Postgres returns the URL of an empty schema. It skips the test only if
// PostgreSQL is not installed.
func (d *Databases) Postgres(t testing.TB) string {
	t.Helper()
	programs := findPrograms()
	if programs == "" {
		t.Skip("PostgreSQL is not installed: initdb is neither on the PATH nor in /usr/lib/postgresql")
	}
	if d.start.Do(func() { d.err = d.startCluster(programs) }); d.err != nil {
		t.Fatalf("starting PostgreSQL: %v", d.err)
	}
	db, err := sql.Open("pgx", d.url)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	schema := fmt.Sprint("test", d.schemas.Add(1))
	if _, err := db.Exec("CREATE SCHEMA " + schema); err != nil {
		t.Fatal(err)
	}
	return d.url + "&search_path=" + schema
}

// Close stops the cluster, if one runs, and removes its folder.
func (d *Databases) Close() error {
	if d.keeper == nil {
		return nil
	}
	return errors.Join(d.hold.Close(), d.keeper.Wait())
}

func findPrograms() string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			found = append(found, path)
		}
	}
	if len(found) == 0 {
		return ""
	}
	return filepath.Dir(found[len(found)-1])
}

// keeperScript runs a cluster until its input ends, which also happens when
// the tests crash or are killed. $1 holds the programs, and $2 is the folder.
const keeperScript = `
trap '"$1/pg_ctl" stop -D "$2/data" -m immediate >/dev/null 2>&1; cd /; rm -rf "$2"' EXIT
trap '' PIPE
"$1/initdb" -D "$2/data" -U carina -A trust -E UTF8 --locale=C --no-sync >&2 || exit 1
"$1/pg_ctl" start -D "$2/data" -w -l "$2/log" -o "-F -h '' -p 5432 -k $2 -c shared_buffers=16MB" >"$2/start" 2>&1 </dev/null ||
	{ cat "$2/start" "$2/log" >&2; exit 1; }
echo ready
read -r _
exit 0
`

func (d *Databases) startCluster(programs string) error {
	// $TMPDIR may be too long for a socket's name, or closed to other users.
	folder, err := os.MkdirTemp("/tmp", "carina-postgres-")
	if err != nil {
		return err
	}
	keeper := exec.Command("sh", "-c", keeperScript, "sh", programs, folder)
	var log bytes.Buffer
	keeper.Dir, keeper.Stderr = folder, &log
	keeper.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	hold, holdErr := keeper.StdinPipe()
	out, outErr := keeper.StdoutPipe()
	if err = errors.Join(holdErr, outErr, detach(keeper)); err == nil {
		err = keeper.Start()
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(folder))
	}
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		err = keeper.Wait()
		return fmt.Errorf("%w\n%s", err, &log)
	}
	d.keeper, d.hold = keeper, hold
	d.url = "postgres://carina@/postgres?sslmode=disable&port=5432&host=" + url.QueryEscape(folder)
	return nil
}
