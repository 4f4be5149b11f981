package replay_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/window"
)

// crashVariable makes the test program a game that crashes in the way it names.
const crashVariable = "REPLAY_TEST_CRASH"

// crashingGame crashes on an answer that no other run would get.
func crashingGame(kind string) *carina.Game {
	g := carina.New(carina.Config{ID: "crash", Mode: carina.Headless, TickRate: 1000})
	g.OnTick("doom", func(t systems.Tick) {
		pid, _ := g.Replay.Sample("pid", func() ([]byte, error) { return fmt.Append(nil, os.Getpid(), "@", t.Number), nil })
		if t.Number < 20 {
			return
		}
		g.Log.Info("doomed " + string(pid))
		switch kind {
		case "system":
			panic("boom")
		case "worker":
			g.Systems.For(64, 1, func(int, int) { panic("boom") })
		case "goroutine":
			go panic("boom")
			time.Sleep(time.Minute)
		case "fatal":
			new(sync.Mutex).Unlock()
		}
		g.Quit()
	})
	return g
}

func TestACrashLeavesALogAndItsReplay(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("it starts programs, and knows where Linux keeps settings")
	}
	for kind, says := range map[string]string{"system": `"doom" panicked: boom`, "worker": "boom", "goroutine": "panic: boom", "fatal": "fatal error: sync", "none": ""} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			config := t.TempDir()
			folder := filepath.Join(config, "carina", "crash", "crashes")
			run := func(args ...string) (string, error) {
				c := exec.Command(must(os.Executable()), args...)
				c.Env = append(os.Environ(), crashVariable+"="+kind, "XDG_CONFIG_HOME="+config)
				out, err := c.CombinedOutput()
				return string(out), err
			}
			if kind == "none" {
				if out, err := run(); err != nil || len(must(os.ReadDir(config))) > 0 {
					t.Errorf("a clean run failed or left something: %v\n%s", err, out)
				}
				return
			}
			_ = os.MkdirAll(folder, 0o700)
			for _, name := range append(strings.Fields("1 2 3 4 5 6 7"), "") {
				_ = os.WriteFile(filepath.Join(folder, "2001010"+name+"-000000-1.log"), nil, 0o600)
			}
			out, err := run()
			replays, logs := must(filepath.Glob(folder+"/*.replay")), must(filepath.Glob(folder+"/*.log"))
			if err == nil || len(replays) != 1 || len(logs) != 7 || !strings.Contains(logs[1], "20010103") {
				t.Fatalf("%v: %v %v\n%s", err, replays, logs, out)
			}
			doomed, _, _ := strings.Cut(out, "\n")
			log := string(must(os.ReadFile(strings.TrimSuffix(replays[0], "replay") + "log")))
			again, err := run("--replay", replays[0])
			for _, text := range []string{log, again} {
				// The runtime prints a fatal error's first line to standard error alone.
				if text == log && kind == "fatal" {
					says = "sync.(*Mutex).Unlock"
				}
				if err == nil || !strings.HasSuffix(doomed, "@20") || !strings.Contains(text, doomed) || !strings.Contains(text, says) {
					t.Errorf("%v; no %q or %q in\n%s", err, doomed, says, text)
				}
			}
		})
	}
}

func TestPlayInAWindowReplaysHeadless(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens a window")
	}
	desktop := testenv.NewDesktop(t)
	g := newGame(t, "")
	g.OnOpen(func() error { return g.Use(&window.Plugin{Title: "walk", Width: 320, Height: 240}) })
	file := g.record()
	frame := func() error {
		pause := time.Duration(rand.IntN(45)) * time.Millisecond
		time.Sleep(pause / 10)
		return g.Step(pause)
	}
	g.must(frame())
	for i := range 4 {
		from := g.walker.X
		desktop.Do(fmt.Sprintf("mousemove %d 50 mousemove_relative 20 0 keydown d", 40+i*30))
		desktop.Await("the key", frame, func() bool { return g.walker.X > from+8 && g.Input.Held("right") })
		g.say(fmt.Sprintf("new Shape /s%d; mix [time.tick]", i))
		desktop.Do("keyup d")
		desktop.Await("its release", frame, func() bool { return !g.Input.Held("right") })
	}
	want := g.stop()
	g.must(g.Close())
	newGame(t, "").repeats(file, want)
}
