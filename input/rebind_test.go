package input_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/prefs"
)

func TestListen(t *testing.T) {
	for _, c := range []struct {
		options input.ListenOptions
		events  []input.Event
		want    string
	}{
		{input.ListenOptions{}, append([]input.Event{input.MotionEvent(50, 0), down(input.KeySpace)}, text(" ")...), "space"},
		{input.ListenOptions{}, chord("rightctrl", "space"), "ctrl&space"},
		{input.ListenOptions{}, taps("rightshift"), "rightshift"},
		{input.ListenOptions{}, taps("escape"), ""},
		{input.ListenOptions{Cancel: []string{}}, taps("escape"), "escape"},
		{input.ListenOptions{}, []input.Event{input.WheelEvent(0.1, -1)}, "wheel:down"},
		{input.ListenOptions{}, []input.Event{set("pad:+lefty", 0.3), set("pad:-rightx", 0.8)}, "pad:-rightx"},
		{input.ListenOptions{}, append([]input.Event{input.PlugEvent(1, "", true)}, taps("joy1:btn0", "pad1:b")...), "pad:b"},
		{input.ListenOptions{Only: "pad"}, taps("space", "joy2:btn7"), "joy:btn7"},
		{input.ListenOptions{Timeout: 0.03}, nil, ""},
	} {
		g := newGame(t, "space")
		g.play(1, down(input.KeyEnter))
		g.Systems.SetPaused(c.want == "space")
		future, err := g.in.Player(0).Listen(c.options)
		g.must(err)
		ticks := g.play(1, append([]input.Event{down(input.KeyEnter), up(input.KeyEnter)}, c.events...)...) + g.in.Edit("") + g.play(1)
		if got, _ := future.Result(); !future.Done() || got != c.want || strings.Trim(ticks, ".") != "" {
			t.Errorf("got %q and the ticks %q, want %q", got, ticks, c.want)
		}
	}
}

func TestConflicts(t *testing.T) {
	g := newMenuGame(t)
	g.must(errors.Join(g.in.Bind("run", "shift", "pad1:a"), g.in.Bind("save", "ctrl&s"), g.in.Bind("charge", "j.long")))
	for control, want := range map[string]string{
		"space": "[jump]", "keyb0:j.down": "[jump]", "f12": "[shot]", "escape": "[]", "rightshift": "[run]", "s": "[]", "leftctrl&s": "[save]",
		"pad:a": "[run]", "pad0:a": "[]", "pad:-lefty": "[move.up]", "j.longdown": "[charge]",
	} {
		got, err := g.in.Player(0).Conflicts("open", control)
		g.must(err)
		expect(t, control, fmt.Sprint(got), want)
	}
}

func TestAPlayersChoiceOutlivesTheRun(t *testing.T) {
	user := t.TempDir()
	run := func() (*game, *prefs.Plugin) {
		g, store := newGame(t, "space"), &prefs.Plugin{}
		g.must(errors.Join(g.Assets.AssignDir("user", user), g.Use(store)))
		g.play(1)
		g.must(g.in.Bind("move", "wasd"))
		return g, store
	}
	g, store := run()
	g.must(errors.Join(g.in.Player(0).Rebind("jump", "J"), g.in.Player(0).Rebind("move", "arrows"), g.in.Player(1).Rebind("jump"), store.Save()))

	g, store = run()
	expect(t, "the old key, then the new", g.play(1, down(input.KeySpace))+g.play(1, down(input.KeyJ), down(input.KeyLeft)), ".P")
	expect(t, "bound late", g.in.Vector("move").X, -1)
	g.must(errors.Join(g.in.Player(0).ResetControls("move"), store.Save()))

	g, store = run()
	controls := func(player int, action string) []string {
		list, err := g.in.Player(player).Controls(action)
		g.must(err)
		return list
	}
	expect(t, "controls", fmt.Sprint(controls(0, "move"), controls(0, "jump"), controls(1, "jump"), controls(2, "jump")), "[a d w s] [j] [] [space]")
	g.must(g.in.Player(0).ResetControls(""))
	expect(t, "keys", slices.Equal(store.Keys(), []string{"input.controls.1"}), true)
	g.must(errors.Join(store.Set("input.controls.0", table{"jump": "spcae", "move.up": "i"}), store.Save()))

	g, _ = run()
	expect(t, "edited by hand", fmt.Sprint(controls(0, "jump"), controls(0, "move.up")), "[space] [i]")
	if _, err := os.Stat(filepath.Join(user, "prefs.json")); err != nil || !strings.Contains(g.log.String(), `did you mean "space"?`) {
		t.Errorf("%v; the log has %q", err, g.log.String())
	}
}
