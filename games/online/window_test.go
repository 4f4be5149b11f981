//go:build linux && cgo

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carina-engine/carina/remote"
)

// With this variable set, the test's program is the game.
const playVariable = "ONLINE_TEST_PLAY"

func TestMain(m *testing.M) {
	if os.Getenv(playVariable) == "" {
		os.Exit(m.Run())
	}
	g := newGame()
	g.Registry.Function("heroes()", "Where each is.", func() map[string][2]float64 { return heroesOf(g) })
	g.OnOpen(func() error { return g.Render.SetRenderPath("cheap") }) // the CPU draws both windows
	g.Main()
}

// start runs a program until the test ends, which it must then do cleanly. It returns
// the first match of each pattern's group in the program's output.
func start(t *testing.T, program *exec.Cmd, patterns ...string) (found []string) {
	t.Helper()
	output, err := program.StdoutPipe()
	must(t, err)
	program.Stderr = program.Stdout
	must(t, program.Start())
	lines := bufio.NewScanner(io.TeeReader(output, t.Output()))
	drained := make(chan bool)
	defer func() {
		go func() {
			_, _ = io.Copy(t.Output(), output)
			close(drained)
		}()
	}()
	t.Cleanup(func() {
		_ = program.Process.Signal(syscall.SIGTERM) // Wait tells if it had ended already
		<-drained
		if err := program.Wait(); err != nil {
			t.Errorf("%s: %v", program.Path, err)
		}
	})
	for _, pattern := range patterns {
		var match []string
		for wanted := regexp.MustCompile(pattern); match == nil; match = wanted.FindStringSubmatch(lines.Text()) {
			if !lines.Scan() {
				t.Fatalf("%s ended before it said %s", program.Path, pattern)
			}
		}
		found = append(found, match[1])
	}
	return found
}

// window is a game in a process of its own. Its remote access is only read.
type window struct {
	t       *testing.T
	game    *remote.Client
	id      string
	address string // of its server
}

const windowWidth, windowHeight = 420, 240

func openWindow(t *testing.T, place int, listen string) window {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	run := exec.Command(program, "--remote=0", "--listen", listen, "--size", fmt.Sprintf("%dx%d", windowWidth, windowHeight))
	run.Env = append(os.Environ(), playVariable+"=1", "LC_ALL=C.UTF-8", "LANGUAGE=en")
	said := start(t, run, `remote.*?(127\.0\.0\.1:\d+)`, `server.*?(127\.0\.0\.1:\d+)`)
	w := window{t: t, address: said[1]}
	w.game, err = remote.Dial(said[0])
	must(t, err)
	t.Cleanup(func() { must(t, w.game.Close()) })
	w.pass()
	w.id = strings.TrimSpace(w.xdotool("search", "--sync", "--onlyvisible", "--pid", strconv.Itoa(run.Process.Pid)))
	w.xdotool("windowmove", w.id, strconv.Itoa(place*windowWidth), "0")
	return w
}

func (w window) xdotool(args ...string) string {
	w.t.Helper()
	output, err := exec.CommandContext(w.t.Context(), "xdotool", args...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("xdotool %q: %v: %s", args, err, output)
	}
	return string(output)
}

// do gives the window the focus, works the keys or the mouse, and lets the game see that.
func (w window) do(args ...string) {
	w.t.Helper()
	w.xdotool(append([]string{"windowfocus", w.id}, args...)...)
	w.pass()
}

func (w window) read(path, member string, into any) {
	w.t.Helper()
	must(w.t, w.game.Call("get", map[string]any{"path": path, "member": member}, into))
}

func (w window) heroes() (all map[string][2]float64) {
	must(w.t, w.game.Call("call", map[string]any{"member": "heroes"}, &all))
	return all
}

func (w window) clickAt(x, y float64) {
	w.do("mousemove", "--window", w.id, strconv.Itoa(int(x)), strconv.Itoa(int(y)), "click", "--delay", "0", "1")
}

func (w window) write(text string) { w.do("type", "--delay", "0", text) }

func (w window) tap(key string) {
	w.do("key", "--delay", "0", map[string]string{"enter": "Return", "escape": "Escape"}[key])
}

func (w window) hold(key string, down bool) {
	w.do(map[bool]string{true: "keydown", false: "keyup"}[down], key)
}

// pass waits for a tick.
func (w window) pass() {
	var first, now int
	for w.read("/sys/servers/time", "tick", &first); now <= first; w.read("/sys/servers/time", "tick", &now) {
		time.Sleep(5 * time.Millisecond)
	}
}

func TestTwoWindows(t *testing.T) {
	for _, program := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s, which make test installs", program)
		}
	}
	screen := fmt.Sprintf("%dx%dx24", 2*windowWidth, windowHeight)
	display := start(t, exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-noreset", "-nolisten", "tcp"), `^(\d+)$`)
	t.Setenv("DISPLAY", ":"+display[0])
	t.Setenv("CARINA_USER", t.TempDir())
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())

	first := openWindow(t, 0, "127.0.0.1:0")
	second := openWindow(t, 1, first.address)
	meet(t, player{first, t}, player{second, t})
}
