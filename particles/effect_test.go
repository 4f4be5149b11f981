package particles

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
)

// folder gives the game a "home:", and returns a function that writes a file there and reloads it.
func (g *game) folder() (write func(name, text string)) {
	files, writes := fstest.MapFS{}, int64(0)
	g.ok(g.Assets.AssignFS("home", files))
	g.Assets.OnWarning(func(message string) { g.Log.Warn(message) })
	return func(name, text string) {
		writes++
		files[name] = &fstest.MapFile{Data: []byte(text), ModTime: time.Unix(writes, 0)}
		g.Assets.Refresh()
		g.Assets.Update()
	}
}

func TestPresetsPlayOnceAndLeaveNothing(t *testing.T) {
	if got := fmt.Sprint(Presets()); got != "[explosion fire rain smoke sparks]" {
		t.Errorf("got %s", got)
	}
	for _, name := range Presets() {
		g, idle := newGame(t), newGame(t)
		defer g.Close()
		defer idle.Close()
		g.ok(g.Play(asset.ID(name), geom.V3(1, 2, 3), Options{Duration: 0.5}))
		most := 0
		for range 65 {
			g.ok(g.Step(100 * time.Millisecond))
			g.ok(idle.Step(100 * time.Millisecond))
			most = max(most, g.Stats().Live)
		}
		if most < 5 || g.Stats() != (Stats{}) || len(g.pools)+g.slots+g.oneShots != 0 || g.hash() != idle.hash() || g.log.Len() > 0 {
			t.Errorf("%s had %d particles, and left %+v in %d pools; %s", name, most, g.Stats(), len(g.pools), &g.log)
		}
		if box, err := g.Reach(asset.ID(name)); err != nil || box.Size().Y < 1 || box.Size().Len() > 50 {
			t.Errorf("%s reaches %v; %v", name, box, err)
		}
	}
}

func TestOneShotsAllocateNothing(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	g.count()
	g.ok(g.Define("hit", Emitter{Lifetime: 0.1, Bursts: []Burst{{Count: 50}}, Spin: 1, Planes: []Plane{{}}}))
	frame := func() {
		g.ok(g.Play("hit", geom.Vec3{}, Options{Size: 2}))
		g.ok(g.RunFrames(1))
	}
	for range 20 {
		frame()
	}
	if n := testing.AllocsPerRun(20, frame); n != 0 || g.Stats().Live < 250 {
		t.Errorf("%v allocations in a frame, for %+v", n, g.Stats())
	}
}

func TestAnEffectIsScaledFlippedAndAimedAsAWhole(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	emitter := everything(200)
	emitter.Turbulence, emitter.Attractors[0].Swirl, emitter.Texture = 0, 0, ""
	g.ok(g.Define("all", emitter))
	a, b := g.World.Spawn(Effect{Source: "all", Seed: 3}), g.World.Spawn(Effect{Source: "all", Seed: 3, Size: 4, FlipY: true})
	g.ok(g.RunFrames(5))
	if len(g.of(a)) < 100 || !slices.EqualFunc(g.of(a), g.of(b), func(p, q Particle) bool { return p.Position.Scale(geom.V3(4, -4, 4)).Distance(q.Position) < 1e-3 }) {
		t.Errorf("%d and %d particles differ", len(g.of(a)), len(g.of(b)))
	}
	g.World.Destroy(a)
	g.World.Destroy(b)
	g.Clear()
	s := g.watch()
	g.ok(g.Define("up", Emitter{Velocity: geom.V3(0, 6, 0), Bursts: []Burst{{Count: 1}}}))
	g.ok(g.Play("up", geom.V3(0, 1, 0), Options{Direction: geom.V3(-9, 0, 0)}))
	if g.ok(g.RunFrames(10)); len(s.billboards) != 1 || s.billboards[0].Position.Distance(geom.V3(-1, 1, 0)) > 1e-3 || len(g.effects) != 0 {
		t.Errorf("got %v", s.billboards)
	}
}

func TestFilesReplacePresetsAndReload(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	write := g.folder()
	e := g.World.Spawn(Effect{Source: "sparks"})
	expect := func(text string, live, dropped int) {
		t.Helper()
		write("particles/sparks.toml", text)
		g.Clear()
		if g.ok(g.RunFrames(2)); g.StatsOf(e).Stats != (Stats{live, dropped}) {
			t.Errorf("%q: got %+v; %s", text, g.StatsOf(e), &g.log)
		}
	}
	if g.ok(g.RunFrames(1)); g.StatsOf(e).Live < 30 {
		t.Errorf("the preset has %+v", g.StatsOf(e))
	}
	expect("[[emitter]]\nbursts = [{count = 3}]", 3, 0)
	expect("[[emitter]]\nbursts = [{count = 4}]\n[[emitter]]\nbursts = [{count = 9}]\ncapacity = 2", 6, 7)
	expect("[[emitter]]\nrate = 600.1", 20, 0)
	g.Assets.Unload()
	expect("[[emitter]]\nrate = 6000\ntexture = 'gone.png'", 20, 0)
	if log := g.log.String(); !strings.Contains(log, "sparks.toml: line 3: emitter[0].texture") || !strings.Contains(log, "keeping") {
		t.Errorf("got %q", log)
	}
}

var badFiles = map[string]string{
	"":                                        "each headed [[emitter]]",
	"[emitter]\nrate = 1":                     "line 1: emitter: an effect has from 1 to 64 tables",
	"version = 2":                             "line 1: version: this carina reads version 1",
	"\n[[emiter]]":                            `line 2: emiter: unknown key; did you mean "emitter"?`,
	"[[emitter]]\n[[emitter]]\n\nrat = 1":     `line 4: `,
	"[[emitter]]\n\nshape = 'ball'":           `line 3: `,
	"[[emitter]]\nrate = nan":                 "finite",
	"[[emitter]]\nrate = 1\nspread = 45":      "line 3: emitter[0].spread: the spread is 45, but must be in radians",
	"[[emitter]]\ntexture = 'puf'":            `line 2: emitter[0].texture: there is no built-in texture "puf"; did you mean "puff"? There are only flame, puff`,
	"[[emitter]]\nmodel = 'cube'":             "only box, sphere",
	"[[emitter]]\nsizeOverLife=[[1,1],[0,1]]": "line 2: emitter[0].sizeOverLife: point 1 is at 0",
	"[[emitter]]\nbursts=[{count=9999999}]":   "line 2: emitter[0].bursts: item 0: the count",
	"[[emitter]]\nrows=99\ncolumns=99":        "line 3: emitter[0].columns",
}

func TestMistakesAreNamed(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	write := g.folder()
	for text, want := range badFiles {
		write("particles/bad.toml", text)
		if err := g.Play("bad", geom.Vec3{}); err == nil || !strings.Contains(err.Error(), "bad.toml: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := g.Registry.Create("Effect", "/e", map[string]any{"source": "fier"}); err == nil || !strings.Contains(err.Error(), `did you mean "fire"? There are only explosion, fire, rain`) {
		t.Errorf("got %v", err)
	}
}

// FuzzEffect runs and draws whatever is accepted.
func FuzzEffect(f *testing.F) {
	for text := range badFiles {
		f.Add(text)
	}
	f.Add("[[emitter]]\nrate=1e9\nloop=true\nduration=0.01\nprewarm=3600\nlifetime=3600\ncapacity=9\nbursts=[{count=9,repeat=1000}]\nmodel='box'")
	f.Add("[[emitter]]\nrate=99\nshape='mesh'\nsurface='cone'\nturbulence=1e9\nattractors=[{swirl=1e9}]\nplanes=[{bounce=1}]\nspeedOverLife=[[0,1e6]]\nrows=3")
	explosion, _ := presets.ReadFile("presets/explosion.toml")
	f.Add(string(explosion))
	f.Fuzz(func(t *testing.T, text string) {
		g := newGame(t)
		defer g.Close()
		emitters, err := decode([]byte(text), g.library.exists)
		if err != nil {
			return
		}
		for i := range emitters {
			emitters[i].Capacity, emitters[i].Texture = 40, ""
		}
		g.watch()
		if g.Define("x", emitters...) == nil {
			g.World.Spawn(Effect{Source: "x"})
			g.ok(g.Step(200 * time.Millisecond))
			if g.ok(g.RunFrames(2)); g.Stats().Live > 40*len(emitters) || g.Stats().Dropped < 0 {
				t.Errorf("got %+v", g.Stats())
			}
		}
	})
}
