package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/testenv"
)

// says runs a command that must end in a status, and print some words.
func says(t *testing.T, status int, words []string, args ...string) {
	t.Helper()
	got, out, log := command(args...)
	for _, word := range append(words, "") {
		if got != status || !strings.Contains(out+log, word) {
			t.Fatalf("carina %q gave status %d, want %d and %q:\n%s%s", args, got, status, word, out, log)
		}
	}
}

func TestANewGamePlays(t *testing.T) {
	folder(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	const dir = "my games/Größe 2"
	says(t, 0, []string{`carina run "` + dir}, "new", dir)
	says(t, 0, nil, "test", dir)
	says(t, 0, []string{"script.bounce", "compiled"}, "bench", dir, "--headless", "--frames", "5")
	for name, want := range map[string]string{typingsName: "HazardComponent", ".gitignore": "node_modules", "game.toml": `id = "gr-e-2"`, "README.md": "# Größe 2"} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}

func TestNewOverwritesNothing(t *testing.T) {
	folder(t, "notes/README.md", "mine", "old/main.js", "", "file", "")
	says(t, 1, []string{"README.md already"}, "new", "notes")
	if entries, _ := os.ReadDir("notes"); len(entries) != 1 {
		t.Errorf("it wrote %v", entries)
	}
	says(t, 1, []string{"holds a game"}, "new", "old")
	says(t, 1, []string{"is a file"}, "new", "file")
	says(t, 1, []string{"neither a folder"}, "new", "fresh", "--go", "--engine", "notes")
	says(t, 2, []string{"add --go"}, "new", "fresh", "--engine", "v1.0.0")
	says(t, 2, []string{"needs a folder"}, "new")
	if _, err := os.Stat("fresh"); err == nil {
		t.Error("a refused call left a folder")
	}
}

func TestANewGoGameBuildsElsewhere(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	root := testenv.Root(t)
	folder(t)
	t.Setenv("GOPROXY", "off")
	says(t, 0, nil, "new", "keep", "--go", "--engine", root)
	says(t, 0, nil, "test", "keep")
	t.Setenv(cli.UserVariable, t.TempDir())
	consoleCase{"/game/player.getspeed\ntime.tick\nstep 3\nbad\ntime.tick\n", "keep --seed 4", 1, "7.0\n0\n\n3\n", "line 4: "}.check(t)
}

func TestWhichEngineAGoGameGets(t *testing.T) {
	root := testenv.Root(t)
	installed := &debug.BuildInfo{Main: debug.Module{Version: "v0.0.0-20260101000000-0123456789ab", Sum: "h1:x"}}
	built := &debug.BuildInfo{Main: debug.Module{Version: "v0.1.0+dirty"}}
	for _, c := range []struct {
		given   string
		info    *debug.BuildInfo
		builtIn string
		want    engineSource
	}{
		{"", installed, root, engineSource{version: installed.Main.Version}},
		{"", built, root, engineSource{dir: root}},
		{root, installed, "", engineSource{dir: root}},
		{"v0.2.0", built, root, engineSource{version: "v0.2.0"}},
		{"", built, engineModule, engineSource{}},
		{"", nil, t.TempDir(), engineSource{}},
	} {
		got, err := chooseEngine(c.given, c.info, c.builtIn)
		if got != c.want || c.want == (engineSource{}) && !strings.Contains(err.Error(), "--engine") {
			t.Errorf("%+v gave %+v, %v", c, got, err)
		}
	}
}
