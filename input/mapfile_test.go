package input_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
)

const (
	wholeMap = `version = 1
gamepads = "pads.txt"
jump = ["space", "pad:a"]
move = { controls = "pad:leftstick", deadZone = 0.5, up = "i" }
aim.left = "mouse:-x"

[contexts.menu]
passing = true
accept = "enter"

[players.1]
jump = "rightshift"
`
	padLine = "03000000aaaa0000bbbb000000000000,Odd pad,a:b1,leftx:a0,lefty:a1~,dpup:h0.1,misc1:b9,platform:Linux,\n"
)

func (g *game) loadText(text, pads string) error {
	g.must(g.Assets.AssignFS("home", fstest.MapFS{"in/map.toml": {Data: []byte(text)}, "in/pads.txt": {Data: []byte(pads)}}))
	return g.in.Load("in/map.toml")
}

func TestAMapFromAFile(t *testing.T) {
	for _, text := range []string{wholeMap, "\uFEFF" + strings.ReplaceAll(wholeMap, "\n", " \r\n")} {
		g, h := newGame(t), &host{}
		inputx.SetHost(g.in, h)
		g.must(errors.Join(g.loadText(text, "# Pads\r\nxinput,Pad,a:b0,\r\n"+padLine), g.in.PushContext("menu")))
		expect(t, "actions", fmt.Sprint(g.in.Actions()), "[accept aim.left jump move move.down move.left move.right move.up]")
		expect(t, "jump", g.play(1, down(input.KeySpace), down(input.KeyI), set("pad:+leftx", 0.5)), "P")
		expect(t, "move", fmt.Sprint(g.in.Value("move.up"), g.in.Value("move.right")), "1 0")
		second, _ := g.in.Player(1).Controls("jump")
		expect(t, "the second player's", fmt.Sprint(second), "[rightshift]")
		expect(t, "gamepads", h.gamepads, padLine)
	}
}

func TestMistakesInAMapNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"a = 'w'\nb = [\n'w', 'spcae']":                     `line 2: b: cannot bind "b" to "spcae": no key, button or axis is named "spcae"; did you mean "space"?`,
		"a = 'w'\n[contexts.menu]\n\nb = 'pad:leftstik'":    `line 4: contexts.menu.b: cannot bind "b" to "pad:leftstik": no key, button or axis is named "pad:leftstik"; did you mean "pad:leftstick"?`,
		"a = ['wasd', 'space']":                             "only one of them is 2D",
		"a = 'w'\njump = 'wasd'":                            `line 2: jump: "jump" is a button or slider already`,
		"a = 5":                                             "line 1: a: expected a name in quotes",
		"[a]\ncontrols = 'w'\ndeadZone = 1":                 "line 3: a.deadZone: expected a number from 0 to 0.9",
		"[a]\ndeadzone = 0.1":                               `line 2: a.deadzone: expected controls; an action's only number is "deadZone"`,
		"[a]\ndeadZone = 0.1":                               "line 1: a: ",
		"a = 'w'\n[contexts.menu]\na = 's'":                 `line 3: contexts.menu.a: "a" is in the context "game" already`,
		"[contexts.menu]\nblocking = true":                  `line 2: contexts.menu.blocking: expected controls; a context's only switch is "passing"`,
		"[players.8]\na = 'w'":                              "line 1: players.8: players are numbered from 0 to 7",
		"version = 2":                                       "line 1: version: this carina reads version 1",
		"include = 'map.toml'":                              "line 1: include: only game.toml",
		"a = 'w'\ngamepads = 'pads.txt'":                    "pads.txt: line 2: a mapping starts with a GUID",
		"a = 'w'\ntool = 'wasd'":                            "a view has that name",
		"a = 'w'\ntool.garb = 'w'":                          `line 2: tool.garb: no action is named "tool.garb"; did you mean "tool.grab"?`,
		"a = 'w'\n[players.1]\na = 'wasd'":                  "line 3: players.1.a: ",
		"a = 'w'\n\"script:exit\" = 'w'":                    "only a map in Nebula's way",
		"a = 'w'\n[contexts.global]\npassing = true\nb = 1": "line 4: ",
	} {
		g := newGame(t, "space")
		g.must(g.in.NewView("tool").Bind("grab", "g"))
		if err := g.loadText(text, padLine+"03,short,a:b0,"); err == nil || !strings.Contains(err.Error(), "map.toml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
		expect(t, text, fmt.Sprint(g.in.Actions()), "[jump]")
	}
}

func TestAMapFollowsItsFileAndOutlivesABadOne(t *testing.T) {
	g, dir := newGame(t), t.TempDir()
	g.Assets.OnWarning(func(message string) { g.Log.Warn(message) })
	write := func(text string) {
		g.must(os.WriteFile(filepath.Join(dir, "map.toml"), []byte(text), 0o600))
		g.Assets.Refresh()
		g.Assets.Update()
	}
	write("jump = 'space'\nfire = 'f'")
	g.must(errors.Join(g.Assets.AssignDir("home", dir), g.in.Load("map.toml")))
	expect(t, "first", g.play(1, down(input.KeySpace)), "P")
	write("jump = 'j'")
	expect(t, "second", g.play(1)+g.play(1, down(input.KeyJ), down(input.KeyF)), "RP")
	expect(t, "dropped", g.in.Held("fire") || g.Err() != nil, false)
	for _, bad := range []string{"jump = 'spcae'", "\njump = 'wasd'\n\n"} {
		write(bad)
		expect(t, bad, g.play(2), "HH")
	}
	if log := g.log.String(); !strings.Contains(log, "line 1") || !strings.Contains(log, "line 2") {
		t.Errorf("the log has %q", log)
	}
}

func FuzzMap(f *testing.F) {
	f.Add(wholeMap, padLine)
	f.Add("a = 'ctrl&pad3:dpad'\n[players.0]\na = []\n[contexts.global]\nb.up = 'joy:+zbtn.long'", "")
	f.Fuzz(func(t *testing.T, text, pads string) {
		g := newGame(t)
		if err := g.loadText(text, pads); err != nil && !strings.Contains(err.Error(), "map.toml") {
			t.Error(err)
		}
		g.play(1, taps("space", "pad:a", "joy:+z")...)
		for _, action := range g.in.Actions() {
			_, err := g.in.Player(1).Prompt(action)
			g.must(err)
		}
	})
}
