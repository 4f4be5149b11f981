package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/console"
)

// piped runs carina console with text on its standard input.
func piped(t *testing.T, input string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	go func() {
		_, _ = io.WriteString(w, input) // the console may leave before the end
		w.Close()
	}()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = r
	return command(append([]string{"console"}, args...)...)
}

func consoleHome(t *testing.T, files ...string) {
	folder(t, files...)
	home := t.TempDir()
	if err := os.Chmod(home, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "AppData", "LocalAppData"} {
		t.Setenv(name, home)
	}
}

type consoleCase struct {
	input, args    string
	status         int
	stdout, stderr string
}

func (c consoleCase) check(t *testing.T, args ...string) {
	t.Helper()
	status, stdout, stderr := piped(t, c.input, append(args, strings.Fields(c.args)...)...)
	if status != c.status || stdout != c.stdout || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
		t.Errorf("%.80q %s: got %d, %.200q and %.200q", c.input, c.args, status, stdout, stderr)
	}
}

var consoleScripts = []string{"good.tcl", "set a 1\nputs [incr a]\n", "bad.tcl", "puts a\nif 1 {\n  bad\n}\nputs b\n", "lib/x.tcl", "return found"}

// These hold for an engine of the console's own and for a running game.
var consoleCases = []consoleCase{
	{"new Node /a\n/a.setscale 2\n\n# nothing\n/a.getscale", "", 0, "/a\n\n2.0 2.0 2.0\n", ""},
	{"psel\nsel /none\npsel\n", "", 1, "/\n/\n", "error: line 2: "},
	{"\nproc p {} {\n  return \"a\\nb\"\n}\np\nif 1 {\n\n  bad\n}\n", "", 1, "\na\\nb\n", `error: line 8: there is no command "bad"`},
	{"\ufefflist\u3000a \\\r\n b\r\nlist c\rlist d", "", 0, "a b\nc\nd\n", ""},
	{"\xff\xfep\x00s\x00e\x00l\x00\r\x00\n\x00", "", 0, "/\n", ""},
	{"psel\nlist {a\n", "", 1, "/\n", "line 2: missing close-brace"},
	{"list " + strings.Repeat("x", 2*console.MaxLine) + "\npsel\n", "", 1, "/\n", "line 1: a command is longer than the limit of 1 MiB"},
	{"if 0 {\n" + strings.Repeat("a {b}\n", 20_000) + "}\npsel\n", "", 0, "\n/\n", ""},
	{"const n = [\n1]\nconsole.log(n.length)\nexit\npsel\n", "", 0, "\n1\n\n", ""},
	{"", "good.tcl", 0, "2\n", ""},
	{"", "bad.tcl", 1, "a\n", "bad.tcl:3: "},
	{"", "none.tcl", 1, "", "none.tcl: "},
	{"", "good.tcl bad.tcl", 2, "", "one script"},
}

func TestConsoleOnItsOwnEngine(t *testing.T) {
	consoleHome(t, consoleScripts...)
	for _, c := range append([]consoleCase{
		{"get extra:x.tcl\nstep 3\ntime.tick\n", "--assign extra=lib", 0, "found\n\n3\n", ""},
		{"onTick(() => { throw new Error('late') }); 1\nstep\n", "", 1, "1\n\n", "late"},
		{"exit 3\n", "", 1, "", "exit 3"},
		{"exists /sys/servers/remote\n", "--remote=127.0.0.1:0", 0, "1\n", "127.0.0.1:"},
		{"", "--connect 127.0.0.1:0 --assign extra=lib", 2, "", "--connect"},
	}, consoleCases...) {
		c.check(t)
	}
}

func TestConsoleOpensAScriptGame(t *testing.T) {
	consoleHome(t, append([]string{"keep/main.js", `
		import { component, create, onTick, setting } from "carina";
		component("Purse", { coins: 0 });
		const hero = create("Node", "/hero").add("Purse", { coins: setting("coins", 3) });
		onTick(() => { hero.coins++ });`, "look.js", `import { lookup } from "carina"; console.log(lookup("/hero").coins)`}, consoleScripts...)...)
	for _, c := range []consoleCase{
		{"/hero.getcoins\nstep 2\n/hero.getcoins\nsave two; list\n", "keep", 0, "3.0\n\n5.0\n\n", ""},
		{"/hero.getcoins\ntime.tick\n", "keep --load two", 0, "5.0\n2\n", ""},
		{"get extra:x.tcl\n", "--assign extra=lib keep", 0, "found\n", ""},
		{"", "keep --set coins=9 look.js", 0, "9\n", ""},
		{"", "keep -- bad.tcl", 1, "a\n", "bad.tcl:3: "},
		{"", "keep --set coin=9", 2, "", `"coins"`},
		{"", "keep --frames 3", 2, "", "not for a console"},
		{"", "keep --sed 3", 2, "", "did you mean"},
		{"", "keep good.tcl bad.tcl", 2, "", "one script"},
		{"", "keep --connect 127.0.0.1:0", 2, "", "--connect"},
		{"", "lib", 1, "", "is not a game"},
	} {
		c.check(t)
	}
	roll := func(seed string) string {
		_, out, _ := piped(t, "js Math.random()\n", "keep", "--seed", seed)
		return out
	}
	if a, again, b := roll("1"), roll("1"), roll("2"); a != again || a == b {
		t.Errorf("the seeds 1, 1 and 2 gave %q, %q and %q", a, again, b)
	}
}

func TestConsoleSavesPreferencesAfterEachLine(t *testing.T) {
	consoleHome(t)
	if _, out, log := piped(t, "prefs.set a 1\n/sys/servers/file2.exists user:prefs.json\n"); out != "\ntrue\n" {
		t.Errorf("printed %q and %q", out, log)
	}
}

func TestConsoleChangesARunningGame(t *testing.T) {
	consoleHome(t, consoleScripts...)
	g := carina.New(carina.Config{Mode: carina.Headless})
	g.Log = app.NewLog(io.Discard)
	if err := errors.Join(g.Open(), g.Remote.Listen("127.0.0.1:0")); err != nil {
		t.Fatal(err)
	}
	address, ended := g.Remote.Address(), make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	go func() { ended <- g.Run(ctx, 500) }()
	for _, c := range consoleCases {
		c.check(t, "--connect", address)
	}
	stop()
	if err := errors.Join(<-ended, g.Close()); err != nil {
		t.Error(err)
	}
	if e, ok := g.Registry.Lookup("/a"); !ok || g.Scene.Transforms.Read(e).Scale.X != 2 || g.Quitting() {
		t.Error("the game was not changed, or exit ended it")
	}
}

func TestControlsAreReboundAtTheConsole(t *testing.T) {
	consoleHome(t)
	consoleCase{
		input:  "input.bind jump {[\"space\", \"pad:a\"]}\ninput.rebind jump {\"1\"}\ninput.controls jump\ninput.resetControls jump\ninput.controls jump\n",
		stdout: "\n\n1\n\nspace pad:a\n",
	}.check(t)
}
