package keyframes_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/keyframes"
	"github.com/carina-engine/carina/registry"
)

const sample = `duration = 2
events = [{ time = 1, name = "half" }]

[[tracks]]
member = "power"
interpolation = "cubic"
keys = [
  [0, 0],
  { time = 1, value = 60, in = 60, ease = "linear" },
]

[[tracks]]
path = "."
member = "level"
keys = [[0, 0], [1, 1, "outBack"]]
`

func (g game) withFile(text string) keyframes.Timeline {
	g.must(g.Assets.AssignFS("home", fstest.MapFS{"a.keys.toml": {Data: []byte(text)}}))
	return keyframes.FromFile("a.keys.toml")
}

func TestMistakesNameTheFileTheLineAndTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"duration = 2", "version = 2", "line 1: version"},
		{"duration = 2", "duration = 0.5", "line 2: events[0].time: 1 is after"},
		{`"power"`, `"powr"`, `line 5: tracks[0].member: /game/lamp has no property "powr"`},
		{`"power"`, `"watts"`, "watts cannot be set"},
		{`"power"`, `"on"`, "line 8: tracks[0].keys[0]: expected true or false"},
		{`"cubic"`, `"cubik"`, `line 6: tracks[0].interpolation: expected one of "linear", "step", "cubic"`},
		{`"cubic"`, `"step"`, "line 9: tracks[0].keys[1]: in and out are for"},
		{"in = 60", "in = [1, 2]", "a slope has 2 numbers"},
		{"  [0, 0],", "  [3, 0],", "line 9: tracks[0].keys[1]: its time, 1, is before"},
		{"  [0, 0],", "  [nan, 0],", "line 8: tracks[0].keys[0].time: expected a finite"},
		{`path = "."`, `path = "bulb"`, "line 13: tracks[1].path"},
		{`path = "."`, `paht = "."`, "line 13: tracks[1].paht: unknown key"},
		{"[1, 1,", "[1, 2,", "line 15: tracks[1].keys[1]: /game/lamp.level: 2 is above the greatest value"},
	} {
		g := newGame(t)
		e := g.lamp("/game/lamp")
		_, err := g.Animate(e, g.withFile(strings.Replace(sample, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), "a.keys.toml") || g.Timelines.Has(e) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestAReloadTakesEffectUnlessItIsBad(t *testing.T) {
	g, dir := newGame(t), t.TempDir()
	var log bytes.Buffer
	g.Log = slog.New(slog.NewTextHandler(&log, nil))
	write := func(member, top string) {
		text := "[[tracks]]\nmember = '" + member + "'\nkeys = [[0, 0], [1, " + top + "]]"
		g.must(os.WriteFile(filepath.Join(dir, "a.keys.toml"), []byte(text), 0o600))
		g.Assets.Refresh()
		g.Assets.Update()
	}
	g.must(g.Assets.AssignDir("home", dir))
	write("power", "60")
	e := g.lamp("/game/lamp")
	g.World.Set(e, keyframes.FromFile("a.keys.toml"))
	g.ticks(10)
	for i, edit := range [][2]string{{"power", "600"}, {"power", "[[["}, {"misspelt", "1"}} {
		write(edit[0], edit[1])
		g.ticks(10)
		g.near(g.read(e).Power, float64(200+100*i))
	}
	g.expect(strings.Count(log.String(), "the old keys stay"), 1)
}

func TestTheConsoleGivesKeysAndOptions(t *testing.T) {
	g := newGame(t)
	e := g.lamp("/game/lamp")
	animate, err := g.Registry.Command(e, "animate")
	g.must(err)
	var words []any
	for word := range strings.FieldsSeq(`{"tracks":[{"member":"power","keys":[[0,0],[1,60]]}]} mode pingpong speed 3`) {
		words = append(words, registry.Word(word))
	}
	_, err = animate.Run(e, e, words...)
	g.must(err)
	g.ticks(30)
	g.near(g.read(e).Power, 30)
}

func FuzzFile(f *testing.F) {
	f.Add(sample)
	f.Add("[[tracks]]\nmember = 'params.a'\nkeys = [[0, '#ff0000'], [1e-9, '#000000']]")
	f.Add("tracks = [{member = 'rotation', interpolation = 'cubic', keys = [[0, [0, 0, 0, 1]], [0.1, [0, 1, 0, 0]]]}]")
	f.Fuzz(func(t *testing.T, text string) {
		g := newGame(t)
		g.Log = slog.New(slog.DiscardHandler)
		e, timeline := g.lamp("/game/lamp"), g.withFile(text)
		timeline.Mode, timeline.Speed = keyframes.Mode(len(text)%3), 9
		if _, err := g.Animate(e, timeline); err == nil {
			_ = g.RunFrames(4)
		}
		if tr := g.scene.Transforms.Read(e); tr != nil && !(tr.Position.IsFinite() && tr.Rotation.IsFinite()) {
			t.Errorf("the transform is %v", *tr)
		}
	})
}
