package save_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
)

const roleVariable = "CARINA_SAVE_TEST_ROLE"

// roles are what the test binary does when a test starts it again.
var roles = map[string]func(args []string){
	"game": func(args []string) {
		os.Exit(carina.New(carina.Config{Dir: args[0], Entry: "main.js"}).Execute(args[1:], os.Stdout, os.Stderr))
	},
}

func TestMain(m *testing.M) {
	if role := roles[os.Getenv(roleVariable)]; role != nil {
		role(os.Args[1:])
		return
	}
	home, err := os.MkdirTemp("", "saves")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "AppData"} {
		err = errors.Join(err, os.Setenv(name, home))
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	m.Run()
}

func child(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
	return cmd
}

type game struct {
	*carina.Game
	t    testing.TB
	user string
	out  strings.Builder
}

// newGame returns a game that has not opened, whose "user:" is a given folder.
func newGame(t testing.TB, user string, config carina.Config) *game {
	t.Helper()
	config.ID, config.Mode = "test", carina.Headless
	g := &game{Game: carina.New(config), t: t, user: user}
	g.Stdout, g.Log = &g.out, app.NewLog(io.Discard)
	g.must(g.Assets.AssignPath("user", user))
	t.Cleanup(func() { _ = g.Close() })
	return g
}

func sample(t testing.TB) *game {
	t.Helper()
	g := newGame(t, t.TempDir(), carina.Config{Dir: "testdata/game", Entry: "main.js"})
	g.must(g.Open())
	return g
}

func scripted(t *testing.T, user, source string) *game {
	t.Helper()
	const imports = `import { component, create, load, lookup, onFrame, onTick, quit, save, saves, time, wait } from "carina";`
	return newGame(t, user, carina.Config{Entry: "main.js", Assets: fstest.MapFS{"main.js": {Data: []byte(imports + source)}}})
}

// execute runs a game to its end, and returns what it printed.
func (g *game) execute(args ...string) string {
	g.t.Helper()
	var stderr strings.Builder
	if status := g.Execute(append([]string{"--headless"}, args...), &g.out, &stderr); status != 0 {
		g.t.Fatalf("status %d: %s%s", status, &g.out, &stderr)
	}
	return g.out.String()
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) run(frames int) {
	g.t.Helper()
	g.must(errors.Join(g.RunFrames(frames), g.Err()))
}

func (g *game) hash() uint64 {
	g.t.Helper()
	h, err := g.Snapshots.Hash()
	g.must(err)
	return h
}

func (g *game) file(slot string) string { return filepath.Join(g.user, "saves", slot+".save") }

func (g *game) read(slot string) []byte {
	g.t.Helper()
	data, err := os.ReadFile(g.file(slot))
	g.must(err)
	return data
}

func (g *game) at(path string) ecs.Entity {
	g.t.Helper()
	e, err := g.Registry.Find(path)
	g.must(err)
	return e
}

func (g *game) get(path, member string) string {
	g.t.Helper()
	m, err := g.Registry.Member(g.at(path), member)
	g.must(err)
	value, err := m.Get(g.at(path))
	g.must(err)
	return fmt.Sprint(value)
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("got %q, want %q in it", fmt.Sprint(got), part)
		}
	}
}
