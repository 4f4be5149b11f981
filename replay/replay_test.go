package replay_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/filesx"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/systems"
)

// curious mixes all that a script can learn of the outside into the state.
const curious = `
import { onTick, mix, prefs, locale, files, time, viewDirection, preload, lookup, input } from "carina";
mix(files.exists("user:notes.json") ? JSON.stringify(files.readJSON("user:notes.json")) : "none");
onTick(() => {
  mix([prefs.get("level", 0), prefs.keys, locale.text("hi"), locale.language, time.scale, time.paused, viewDirection().x].join());
  mix("" + lookup("/sys/servers/resource").progress);
  if (time.tick % 9 === 0) preload(["data"]).then(() => mix("loaded " + time.tick));
  if (time.tick % 13 === 0) files.writeText("user:tick.txt", "at " + time.tick);
  try { mix(files.readText("user:tick.txt") + files.list("user:")); } catch (e) { mix(e.message); }
  if (prefs.exists("jump")) mix("" + input.held("jump"));
});`

func curiousGame(t *testing.T, outside *int) *game {
	t.Helper()
	g := newGame(t, curious)
	g.Spawn("/eye", camera.Orbit(geom.V3(0, 0, 10), geom.Vec3{}))
	g.Replay.Handle("chat", func(data []byte) { g.walker.mix(string(data)) })
	g.OnTick("ask", func(systems.Tick) {
		answer, _ := g.Replay.Sample("weather", func() ([]byte, error) { return []byte(strconv.Itoa(*outside)), nil })
		g.walker.mix(string(answer))
	})
	return g
}

func TestEverythingFromOutsideIsRecorded(t *testing.T) {
	for seed := range uint64(2) {
		random, weather := rand.New(rand.NewPCG(seed, 1)), 0
		g := curiousGame(t, &weather)
		g.Systems.Clock().Seed = seed << 60
		g.must(g.Assets.Write("user:notes.json", []byte(`{"best": [1, 2]}`)))
		file := g.record()
		g.Files.SetHotReload(false)
		filesx.SetInteractive(g.Files, true)
		other := g.Console.NewSession()
		g.say(`set n 0; proc bump {} { global n; incr n; mix $n }; /sys/servers/input.map keyb0:b.down script:bump`)
		moves := []func(){
			func() { g.Input.Push(input.KeyEvent(input.KeyD, random.IntN(2) == 0)) },
			func() { g.Input.Push(input.KeyEvent(input.KeyB, true), input.KeyEvent(input.KeyB, false)) },
			func() { g.Input.Push(input.MotionEvent(random.Float32()*9, 0)) },
			func() { g.Cameras.Mayas.Get(must(g.Registry.Lookup("/eye"))).Yaw += 0.3 },
			func() { g.say("bump") },
			func() { g.say("new Object /o$n; sel /o$n") },
			func() { g.say("mix [psel][time.scale]") },
			func() { _, _ = other.Eval("js globalThis.k = (globalThis.k ?? 0) + 1; mix('' + k)\nset n 77; fails") },
			func() { g.must(g.Prefs.Set("level", random.IntN(9))) },
			func() { g.must(g.Locale.SetLanguage([]string{"de", "en"}[random.IntN(2)])) },
			func() { g.must(g.Systems.SetTimeScale(float64(random.IntN(4)+1) / 2)) },
			func() { g.Systems.SetPaused(random.IntN(3) == 0) },
			func() {
				g.must(g.Input.Bind("right", "d"))
				g.must(g.Input.Bind("jump", "d"))
				g.must(g.Prefs.Set("jump", true))
			},
			func() { g.must(g.Files.Preload(nil, "data")) },
			func() { weather++ },
			func() { g.Replay.Post("chat", []byte("hello")) },
		}
		for range 200 {
			moves[random.IntN(len(moves))]()
			g.must(g.Step(time.Duration(random.IntN(40)) * time.Millisecond))
		}
		g.say("bump")
		want, other2 := g.stop(), -1
		again := curiousGame(t, &other2)
		if again.repeats(file, want); again.tick() != g.tick() || g.tick() < 50 {
			t.Errorf("the replay ends at tick %d, and the run at %d", again.tick(), g.tick())
		}
		if again.must(again.Close()); len(must(os.ReadDir(again.user))) > 0 {
			t.Error("the replay wrote to the player's folder")
		}
	}
}

func must[T, E any](value T, _ E) T { return value }

func TestDivergenceNamesTheTickAndThePart(t *testing.T) {
	for every, when := range map[int]string{1: "at tick 17,", 10: "after tick 11 and by tick 21", -1: "by its end at tick 30"} {
		g := newGame(t, "")
		g.Replay.CheckEvery = every
		file := g.record()
		g.wander(30)
		g.stop()
		again := newGame(t, "")
		again.OnTick("bug", func(t systems.Tick) {
			if t.Number == 17 {
				again.walker.X++
			}
		})
		err := again.play(file)
		if wantError(t, err, "run.replay", when); every > 0 && !strings.HasSuffix(err.Error(), ", in replay_test.walker") {
			t.Error(err)
		}
	}
}

func TestACutOrDamagedFilePlaysAsFarAsItGoes(t *testing.T) {
	g := newGame(t, "")
	file := g.record()
	hashes := []uint64{g.hash()}
	for range 12 {
		g.wander(1)
		hashes = append(hashes, g.hash())
	}
	g.stop()
	data := must(os.ReadFile(file))
	for n := len(data) - 1; n > len(data)/2; n -= 23 {
		g.must(os.WriteFile(file, data[:n], 0o600))
		again := newGame(t, "")
		again.must(again.play(file))
		if !strings.Contains(again.log.String(), "without being closed") || n == len(data)-1 && again.hash() != hashes[12] {
			t.Errorf("%d bytes: tick %d\n%s", n, again.tick(), &again.log)
		}
	}
	data[len(data)-20] ^= 1
	g.must(os.WriteFile(file, data, 0o600))
	wantError(t, newGame(t, "").play(file), "ends at tick 12", "damaged at byte")
}

func TestRecordingCanStartAndStopAtAnyTime(t *testing.T) {
	const script = `import { onTick, replay, time, mix } from "carina";
let hidden = 0;
onTick(() => {
  mix("" + hidden++);
  if (time.tick === 10) try { replay.record("home:x"); } catch (e) { mix(e.message); }
  if (time.tick === 20) replay.record("user:late/a.replay");
  if (time.tick === 30) replay.stop();
});`
	g := newGame(t, script)
	g.must(g.Replay.Begin(replay.Header{}, nil))
	g.open()
	g.wander(30)
	at30 := g.hash()
	g.wander(5)
	g.say("replay.record user:b.replay")
	_, err := g.session.Eval("replay.record user:b.replay")
	wantError(t, err, "already")
	g.wander(5)
	g.say("replay.stop")
	g.must(g.Step(0))
	newGame(t, script).repeats(filepath.Join(g.user, "late", "a.replay"), at30)
	newGame(t, script).repeats(filepath.Join(g.user, "b.replay"), g.hash())

	late := newGame(t, "")
	late.open()
	wantError(t, late.Replay.Record(filepath.Join(late.user, "x")), "--record")
}

func TestAStrangersLinesHaveNoPowerOverTheMachine(t *testing.T) {
	g, outside := newGame(t, ""), t.TempDir()
	file := g.record()
	g.say("new Shape /s")
	for _, line := range []string{
		"/sys/servers/file2.setassign user " + outside, "prefs.set a 1; prefs.flush", "files.writetext user:a.txt a",
		"/s.saveas " + outside + "/s.n2", "save " + outside + "/a.save", "replay.record user:x", "/sys/servers/remote.stop",
		"/sys/servers/remote.listen 127.0.0.1:0", "delete /sys/servers/remote",
	} {
		_, _ = g.session.Eval(line)
		g.must(g.Step(0))
	}
	g.must(g.Close())
	if len(must(os.ReadDir(outside))) < 3 {
		t.Fatal("the user's own lines should have written there")
	}
	g.must(os.RemoveAll(outside))
	g.must(os.Mkdir(outside, 0o700))

	again := newGame(t, "")
	again.watch(file)
	again.must(again.Remote.Listen("127.0.0.1:0"))
	address := again.Remote.Address()
	if _ = again.finish(); again.Remote.Address() != address {
		t.Errorf("the port went from %s to %q", address, again.Remote.Address())
	}
	again.must(again.Close())
	if files := append(must(os.ReadDir(outside)), must(os.ReadDir(again.user))...); len(files) > 0 {
		t.Errorf("the replay wrote %v", files)
	}
}

func TestAConsoleWithItsOwnFramesReplaysOrSaysWhyNot(t *testing.T) {
	g := newGame(t, "")
	file := g.record()
	g.session.OwnsFrames = true
	g.say("replay.keep 8")
	g.say("step 9")
	if got := g.say("rewind 4"); got != "5" {
		t.Errorf("rewind gives %q", got)
	}
	g.say("step 2")
	g.say("mix a; step 1; mix b")
	g.stop()
	wantError(t, newGame(t, "").play(file), "past tick 7", "ran frames")
}

func TestARecordedFrameAllocatesNothing(t *testing.T) {
	g := newGame(t, "")
	g.Replay.CheckEvery = -1
	g.record()
	g.wander(100)
	if n := testing.AllocsPerRun(200, func() {
		g.Input.Push(input.MotionEvent(rand.Float32(), 0))
		g.must(g.RunFrames(1))
	}); n > 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

// execute runs a game with a flag and a setting from its command line.
func execute(t *testing.T, args ...string) (status int, output string) {
	t.Helper()
	g := newGame(t, `import { setting, mix } from "carina"; mix(setting("name", "x"));`)
	boost, level := g.Flags.Float64("boost", 0, ""), g.Flags.String("level", "", "")
	g.OnTick("boost", func(t systems.Tick) { g.walker.mix(fmt.Sprint(*boost, *level, t.Rand.Int())) })
	var out strings.Builder
	return g.Execute(args, &out, &out), out.String()
}

func TestTheCommandLine(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.replay")
	_, want := execute(t, "--record", file, "--frames=90", "--seed=7", "--boost=1.5", "--level=a/b.json", "--set=name=Ada", "--hash")
	if status, got := execute(t, "--replay", file, "--hash", "--level=a/b.json"); status != 0 || got != want || !strings.HasPrefix(got, "hash ") {
		t.Errorf("status %d: %q, not %q", status, got, want)
	}
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"", 1, "give that flag yourself"},
		{"--level=other", 1, "diverges at tick 1, in replay_test.walker"},
		{"--level=a/b.json --bench", 0, "30 frames after 60"},
		{"--level=a/b.json --frames=3", 0, ""},
		{"--seed=1", 2, "its own seed"},
		{"--record=x", 2, "exclude"},
		{"--replay=" + file + "x", 1, "no such file"},
	} {
		if status, got := execute(t, append([]string{"--replay", file}, strings.Fields(c.args)...)...); status != c.status || !strings.Contains(got, c.says) {
			t.Errorf("%s: status %d: %s", c.args, status, got)
		}
	}
}

// The fixture's game is the test's own. It has no hashes, which would change
// with the engine's components.
func TestVersion1StillPlays(t *testing.T) {
	const fixture = "testdata/v1.replay"
	if os.Getenv("CARINA_WRITE_FIXTURE") != "" {
		g := newGame(t, "")
		g.Replay.CheckEvery = -1
		g.Replay.KeepHistory(1 << 20)
		g.must(g.Replay.Record(fixture))
		g.open()
		g.Input.Push(input.KeyEvent(input.KeyD, true))
		g.must(g.RunFrames(10))
		g.say("set n 7; rewind 4")
		g.must(g.Step(0))
		g.Input.Push(input.KeyEvent(input.KeyD, false), input.MotionEvent(5, 0))
		g.must(g.RunFrames(3))
		g.say("new Object /made$n")
		g.must(g.Close())
	}
	g := newGame(t, "")
	g.must(g.play(fixture))
	if _, made := g.Registry.Lookup("/made7"); !made || g.tick() != 9 || g.walker.X != 6.5 {
		t.Errorf("made %v, tick %d, at %v", made, g.tick(), g.walker.X)
	}
}

func TestViewDirectionFollowsTheActiveCamera(t *testing.T) {
	g := newGame(t, "")
	g.Spawn("/eye", camera.Orbit(geom.V3(3, 4, 0), geom.Vec3{}))
	if got := g.Cameras.ViewDirection(); got != geom.V3(0, 0, -1) {
		t.Errorf("before any frame: %v", got)
	}
	g.must(g.RunFrames(1))
	if got := g.Cameras.ViewDirection(); got.Dot(geom.V3(-0.6, -0.8, 0)) < 0.9999 {
		t.Error(got)
	}
}

func TestAScriptsFrameActsThroughTheConsole(t *testing.T) {
	const script = `import { onFrame, lookup } from "carina";
let frames = 0;
onFrame(() => { if (++frames % 5 === 0) lookup("/sys/servers/script").run("mix " + frames); });`
	g := newGame(t, script)
	file := g.record()
	for range 40 {
		g.must(g.Step(7 * time.Millisecond))
	}
	if want := g.stop(); g.walker.Sum == 0 {
		t.Error("no line ran")
	} else {
		newGame(t, script).repeats(file, want)
	}
}
