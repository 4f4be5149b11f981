package replay_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/systems"
)

// walker is the whole of the test game's own state. Sum depends on the order of
// everything that was mixed in.
type walker struct {
	X   float32
	Sum uint64
}

func (w *walker) mix(text string) {
	for _, c := range []byte(text + "|") {
		w.Sum = w.Sum*1099511628211 + uint64(c)
	}
}

type game struct {
	*carina.Game
	t       testing.TB
	walker  *walker
	session *console.Session
	user    string
	log     strings.Builder
}

func TestMain(m *testing.M) {
	if kind := os.Getenv(crashVariable); kind != "" {
		crashingGame(kind).Main()
	}
	home, err := os.MkdirTemp("", "replay")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"} {
		os.Setenv(name, home)
	}
	m.Run()
}

// newGame returns a game that has not opened.
func newGame(t testing.TB, script string) *game {
	t.Helper()
	files := fstest.MapFS{
		"main.js": {Data: []byte(script)}, "data/a.txt": {Data: []byte("a")},
		"locale/en.toml": {Data: []byte(`hi = "Hello"`)}, "locale/de.toml": {Data: []byte(`hi = "Hallo"`)},
	}
	g := &game{Game: carina.New(carina.Config{ID: "walk", Mode: carina.Headless, Assets: files, Entry: "main.js", Width: 64, Height: 48}), t: t, user: t.TempDir()}
	g.Log, g.Stdout, g.walker = app.NewLog(&g.log), &g.log, ecs.Resource[walker](g.World)
	g.must(g.Assets.AssignDir("user", g.user))
	g.must(g.Input.Bind("right", "d", "mouse:+x"))
	g.Registry.Function("mix(text)", "Mixes a text into the state.", g.walker.mix)
	g.OnTick("walk", func(t systems.Tick) {
		if g.walker.X += g.Input.Value("right"); g.Input.Pressed("right") {
			g.walker.Sum += t.Rand.Uint64()
		}
	})
	t.Cleanup(func() { _ = g.Close() })
	return g
}

// record opens the game with a recording, and returns its file.
func (g *game) record() string {
	g.t.Helper()
	file := filepath.Join(g.t.TempDir(), "run.replay")
	g.Replay.CheckEvery = cmp.Or(g.Replay.CheckEvery, 1)
	g.must(g.Replay.Record(file))
	g.open()
	return file
}

func (g *game) open() {
	g.t.Helper()
	g.must(g.Open())
	g.session = g.Console.NewSession()
	g.session.User = true
}

// stop ends the recording, and returns the state's hash.
func (g *game) stop() uint64 {
	g.t.Helper()
	g.must(g.Replay.Stop())
	g.must(g.Err())
	return g.hash()
}

func (g *game) watch(file string) {
	g.t.Helper()
	_, err := g.Replay.Play(file)
	g.must(err)
	g.open()
}

// play replays a file to its end.
func (g *game) play(file string) error {
	g.t.Helper()
	g.watch(file)
	return g.finish()
}

func (g *game) finish() error {
	g.t.Helper()
	if g.must(g.RunFrames(100_000)); !g.Quitting() {
		g.t.Fatal("the replay does not end")
	}
	return g.Err()
}

// repeats checks that a file leads to a hash.
func (g *game) repeats(file string, want uint64) {
	g.t.Helper()
	if g.must(g.play(file)); g.hash() != want {
		g.t.Errorf("the replay ends with the hash %x, not %x\n%s", g.hash(), want, &g.log)
	}
}

func (g *game) hash() uint64 {
	g.t.Helper()
	hash, err := g.Snapshots.Hash()
	g.must(err)
	return hash
}

func (g *game) tick() uint64 { return g.Systems.Clock().Tick }

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatalf("%v\n%s", err, &g.log)
	}
}

func (g *game) say(line string) string {
	g.t.Helper()
	result, err := g.session.Eval(line)
	g.must(err)
	return result
}

// wander runs frames with input that differs from one to the next.
func (g *game) wander(frames int) {
	g.t.Helper()
	for i := range frames {
		g.Input.Push(input.KeyEvent(input.KeyD, i%7 < 3), input.MotionEvent(float32(i%5)*1.7, 0))
		g.must(g.RunFrames(1))
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, which lacks %q", err, part)
		}
	}
}
