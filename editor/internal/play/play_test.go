package play

import (
	"bytes"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/systems"
)

const (
	imports = `import { audio, component, create, destroy, gui, input, load, lookup, onFrame, onTick, query,
		quit, save, scenes, spawn, system, time, wait } from "carina"; const { log } = console;`
	yard  = `{"version": 1, "class": "Node", "children": [{"name": "crate", "class": "Node", "position": [1, 0, 0]}]}`
	cave  = `{"version": 1, "class": "Node", "children": [{"name": "bat", "class": "Node"}]}`
	crate = "/game/scene/crate"
)

var inside, outside = geom.V2(600, 250), geom.V2(5, 715)

type kit struct {
	*edittest.Editor
	t     testing.TB
	out   bytes.Buffer
	stage *stage.Stage
}

// open edits a game whose entry is a script. A bare workspace stands in for the viewport.
func open(t testing.TB, script string, change ...func(*edittest.Game)) *kit {
	t.Helper()
	return openWith(t, script, func(*core.Core) {}, change...)
}

// openWith also runs a hook where a Go game's run: after the editor has opened, and before the entry.
func openWith(t testing.TB, script string, hook func(*core.Core), change ...func(*edittest.Game)) *kit {
	t.Helper()
	k := &kit{t: t}
	game := edittest.Game{Entry: "main.js", Files: map[string]string{"main.js": imports + script, "yard.scene.json": yard, "cave.scene.json": cave}}
	for _, f := range change {
		f(&game)
	}
	k.Editor = edittest.Open(t, game, func(c *core.Core, s *shell.Shell) error {
		s.Workspace(shell.SceneWorkspace, "scene")
		k.stage, c.App.Stdout = stage.Of(c.World), &k.out
		k.stage.Rect = image.Rect(400, 100, 800, 400)
		hook(c)
		return nil
	}, Open)
	return k
}

func (k *kit) printed(want ...string) {
	k.t.Helper()
	if got := strings.Fields(k.out.String()); strings.Join(got, " ") != strings.Join(want, " ") {
		k.t.Errorf("printed %q, want %q", got, want)
	}
	k.out.Reset()
}

func (k *kit) is(mode core.Mode, tick uint64) {
	k.t.Helper()
	if now := k.App.Systems.Clock().Tick; k.Mode() != mode || now != tick {
		k.t.Fatalf("the mode is %d at tick %d, want %d at %d", k.Mode(), now, mode, tick)
	}
}

// do runs a command, and the frame that follows it.
func (k *kit) do(command string) {
	k.t.Helper()
	k.Must(k.Run(command))
	k.Frames(1)
}

func (k *kit) at(path string) ecs.Entity {
	k.t.Helper()
	e, err := k.Registry.Find(path)
	k.Must(err)
	return e
}

func (k *kit) has(path string) bool {
	_, ok := k.Registry.Lookup(path)
	return ok
}

func (k *kit) x(path string) float32 { return k.Scene.WorldOf(k.at(path)).Translation().X }

func (k *kit) move(path string, x float32) {
	k.t.Helper()
	k.Must(k.Change("Move", func() error {
		return k.Registry.Add(k.at(path), "Transform", map[string]any{"position": geom.V3(x, 0, 0)})
	}))
}

func TestEditingHoldsTheGameStill(t *testing.T) {
	frames := 0
	k := open(t, `input.bind("fire", ["x"]); time.paused = false;
		onTick(() => log("tick")); onFrame(() => log("frame"));
		create("Node", "/game/a").add("Script", { source: "b.js" }); create("MayaCamera", "/game/eye").add("Script", { source: "b.js" });`,
		func(g *edittest.Game) {
			g.Files["b.js"] = `export default class { start() { console.log("start") } update() { console.log("update") } }`
			g.Files["editor/tool.js"] = imports + `let n = 0; onFrame(() => { if (++n === 4) log("tool") })`
			g.Setup = func(a *app.App) {
				stage.Of(a.World).Guest = true
				a.OnFrame("game", func(systems.Tick) { frames++ })
				stage.Of(a.World).Guest = false
			}
		})
	before := k.Hash()
	k.Must(k.Replay.Step(3))
	k.Replay.SetPaused(false)
	k.Down("x")
	k.Frames(3)
	if k.is(core.Editing, 0); k.Hash() != before || frames != 0 || k.Input.Held("fire") {
		t.Errorf("the game has stirred: %d of its frames ran", frames)
	}
	k.printed("tool")
	k.do(playCommand)
	if k.is(core.Playing, 1); frames != 1 || !strings.Contains(k.out.String(), "frame") {
		t.Errorf("playing, %d frames ran and printed %q", frames, k.out.String())
	}
	k.do(stopCommand)
	k.out.Reset()
	k.Frames(2)
	k.printed()
}

func TestTheKeysPlayPauseStepAndStop(t *testing.T) {
	k := open(t, `gui.message("A modal window of the game must not block them.")`)
	k.Press("F5")
	k.Press("F7")
	tick := k.App.Systems.Clock().Tick
	k.Frames(3)
	k.is(core.Paused, tick)
	k.Press("F10", "F10")
	k.is(core.Paused, tick+2)
	k.Press("F7")
	if k.Mode() != core.Playing || k.App.Systems.Clock().Tick <= tick+2 {
		t.Error("F7 did not go on")
	}
	k.Press("F8")
	k.is(core.Editing, 0)
	k.Click(k.Widget("play"))
	k.Click(k.Widget("stop"))
	k.is(core.Editing, 0)
}

func TestTheGamesOwnPauseOutlastsTheEditors(t *testing.T) {
	k := open(t, `onTick(() => { if (time.tick === 2) time.paused = true })`)
	for range 2 {
		k.do(playCommand)
		k.Frames(4)
		k.do(pauseCommand)
		k.do(pauseCommand)
		k.Frames(2)
		k.is(core.Playing, 2)
	}
}

func TestStopBringsBackTheSceneWhateverTheGameDid(t *testing.T) {
	for name, mischief := range map[string]string{
		"switch":   `scenes.switch("cave.scene.json")`,
		"destroy":  `for (const e of query("Transform")) if (e.alive) e.destroy(); spawn("Node")`,
		"load":     `save("user:a").then(() => load("user:a"))`,
		"late":     `save("user:a").then(() => onTick(() => { load("user:a"); quit() }))`,
		"widgets":  `for (const w of lookup("/gui").children) if (!w.tool) w.destroy()`,
		"switches": `onTick(() => { scenes.switch("cave.scene.json") })`,
	} {
		t.Run(name, func(t *testing.T) {
			k := open(t, `scenes.switch("yard.scene.json"); let done; onTick(() => { if (!done) { done = true; `+mischief+` } })`)
			untouched, e := k.Hash(), k.at(crate)
			k.move(crate, 5)
			k.Select(e)
			edited := k.Hash()
			k.do(playCommand)
			k.Frames(8)
			k.SetMode(core.Editing)
			k.Frames(3)
			if selected := k.Selection(); k.Hash() != edited || k.at(crate) != e || len(selected) != 1 || selected[0] != e {
				t.Fatalf("after the stop the hash is %x, want %x, and the selection %v, want %v", k.Hash(), edited, selected, e)
			}
			if k.do("Edit/Undo"); k.Hash() != untouched {
				t.Error("the edit could not be undone")
			}
		})
	}
}

func TestStopClearsWhatNoSnapshotHolds(t *testing.T) {
	music, err := os.ReadFile("../../../games/comet/sounds/hit.wav")
	if err != nil {
		t.Fatal(err)
	}
	k := open(t, `input.load("keys.toml"); create("Label", "/gui/hud", { text: "0" }); let ticks = 0;
		log(lookup("/gui/hud").text, !!lookup("/gui/menu"), input.context(), time.scale, !!audio.music);
		setTimeout(() => log("timer"), 50);
		onTick(() => {
			if (++ticks > 1) return;
			lookup("/gui/hud").text = "9"; gui.push(create("Column", "/gui/menu", { modal: true }));
			audio.playMusic("m.wav"); create("Emitter", "/game/e", { lifetime: 9 }).burst(20);
			create("FlyCamera", "/game/eye"); input.pointerMode = "captured"; time.scale = 2;
		});
		onFrame(() => input.pushContext("menu"));`,
		func(g *edittest.Game) {
			g.Files["m.wav"], g.Files["keys.toml"] = string(music), "[contexts.menu]\nback = [\"escape\"]\n"
		})
	sounds, _ := app.Find[*audio.Plugin](k.App)
	sparks, _ := app.Find[*particles.Plugin](k.App)
	left := func() [7]bool {
		return [...]bool{
			sounds.Music() != "", sparks.Stats().Live > 0, k.has("/gui/menu"), k.has("/game/eye"), k.Input.Context() != "game",
			k.App.Systems.TimeScale() != 1, k.Input.PointerMode() != input.PointerFree,
		}
	}
	for range 2 {
		k.out.Reset()
		k.do(playCommand)
		k.Frames(3)
		if got := left(); got != [7]bool{true, true, true, true, true, true, true} {
			t.Fatalf("the game has made only %v", got)
		}
		k.printed("0 false game 1 false timer")
		if k.do(stopCommand); left() != [7]bool{} || len(k.GUI.Screens()) > 0 {
			t.Errorf("the stop has left %v", left())
		}
	}
}

func TestPlayRunsTheSceneThatIsOpenWithItsUnsavedChanges(t *testing.T) {
	k := open(t, `const root = await scenes.switch("cave.scene.json"); log(root.children[0].name);
		await wait(0.1); await scenes.switch("yard.scene.json"); log(lookup("/game/scene/crate").position.x)`,
		func(g *edittest.Game) { g.Start = "yard.scene.json" })
	k.move(crate, 5)
	k.Select(k.at(crate))
	k.do(playCommand)
	if selected := k.Selection(); k.x(crate) != 5 || len(selected) != 1 || selected[0] != k.at(crate) {
		t.Errorf("the crate is at %v, and %v is selected", k.x(crate), selected)
	}
	finish := func() {
		for range 12 {
			k.Frames(1)
			journal.Of(k.World).Wait()
		}
	}
	finish()
	k.printed("crate 5")
	k.do("Play/Play Whole Game")
	finish()
	k.printed("bat 5")
	if k.do(stopCommand); k.Read("yard.scene.json") != yard || !k.SceneDocument().Dirty() {
		t.Error("playing has saved the scene")
	}
}

func TestAScenesViewCameraIsThereOnceInEachPlayAndAfterIt(t *testing.T) {
	const scene = `{"version": 1, "class": "Node", "children": [{"name": "eye", "class": "FlyCamera", "fov": 0.5}]}`
	const mischief = `onTick(() => { if (time.tick === 2) scenes.switch("cave.scene.json") })`
	for _, byGo := range []bool{false, true} {
		script, hook := `scenes.switch("yard.scene.json");`+mischief, func(*core.Core) {}
		if byGo {
			script, hook = mischief, func(c *core.Core) { c.Levels.Switch("yard.scene.json") }
		}
		k := openWith(t, script, hook, func(g *edittest.Game) { g.Files["yard.scene.json"] = scene })
		flies := ecs.NewQuery1[camera.Fly](k.World, ecs.IncludeLocal())
		for i, command := range []string{playCommand, stopCommand, playCommand, playCommand, stopCommand} {
			if k.do(command); flies.Count() != 1 || !k.has("/game/scene/eye") || k.SceneDocument().Dirty() {
				t.Fatalf("by Go: %v; after command %d there are %d cameras", byGo, i, flies.Count())
			}
			if k.Frames(1); i < 2 {
				journal.Of(k.World).Wait()
				k.Frames(1)
			}
		}
	}
}

func TestTheGameHasTheInputOnlyWithTheFocus(t *testing.T) {
	k := open(t, `input.bind("fire", ["delete"]); input.bind("grab", ["g"]); scenes.switch("yard.scene.json");
		onTick(() => { if (input.pressed("fire")) log("fire"); if (input.pressed("grab")) input.pointerMode = "captured" })`)
	k.Select(k.at(crate))
	k.do(playCommand)
	if k.Press("Delete"); !k.has(crate) {
		t.Error("the game's key ran the editor's command")
	}
	k.printed("fire")
	k.Select()
	k.ClickAt(outside)
	k.Press("Delete")
	k.printed()
	k.ClickAt(inside)
	k.Press("Delete", "G")
	k.ClickAt(outside) // a captured pointer is nowhere
	k.Press("Delete")
	k.printed("fire fire")
	if k.Press("Shift+F1"); !k.stage.Deaf || k.Mode() != core.Playing {
		t.Fatal("the pointer was not freed")
	}
	k.Click(k.Widget("stop"))
	k.is(core.Editing, 0)
}

func TestEachPlayHasAServerOfItsOwn(t *testing.T) {
	end := &network.Plugin{Sockets: new(nettest.Network).Listen}
	k := open(t, `import { network } from "carina"; network.listen("127.0.0.1:7777")`, func(g *edittest.Game) {
		g.Setup = func(a *app.App) { a.Fail(a.Use(end)) }
	})
	edited := k.Hash()
	for range 2 {
		if k.do(playCommand); !end.IsServer() || k.Mode() != core.Playing {
			t.Fatal("the game does not listen")
		}
		if k.do(stopCommand); end.IsServer() || k.Hash() != edited {
			t.Fatal("the server has outlasted its game")
		}
	}
}

func TestTheGamesQuitStopsPlay(t *testing.T) {
	for _, script := range []string{`onTick(() => { if (time.tick === 2) quit() })`, `onFrame(() => quit())`, `quit()`, ``} {
		k := open(t, script, func(g *edittest.Game) {
			g.Setup = func(a *app.App) {
				a.OnTick("quit", func(t systems.Tick) {
					if t.Number == 3 {
						a.Quit()
					}
				})
			}
		})
		k.do(playCommand)
		k.Frames(3)
		if k.is(core.Editing, 0); k.App.Quitting() {
			t.Errorf("%q has ended the editor", script)
		}
	}
}

func TestAScriptsErrorPausesAtItsTick(t *testing.T) {
	k := open(t, `onTick(() => { if (time.tick >= 3) null.x })`)
	k.ExpectErrors = true
	for range 2 {
		k.do(playCommand)
		k.Must(k.App.Step(100e6)) // six ticks are due
		k.Frames(2)
		k.is(core.Paused, 3)
		k.do(pauseCommand)
		k.Frames(2)
		k.is(core.Playing, 6)
	}
}

func TestAScriptSavedDuringPlayStaysInEffect(t *testing.T) {
	const script = `scenes.switch("yard.scene.json"); component("Spin", { FIELDS }); create("Node", "/game/a", { position: [X, 0, 0] }).add("Spin");
		onTick(() => { if (time.tick === 1) log(X) })`
	version := func(x, fields string) string { return strings.NewReplacer("X", x, "FIELDS", fields).Replace(script) }
	for _, fields := range []string{"speed: 1", "speed: 1, turns: 2"} {
		k := open(t, version("1", "speed: 1"))
		k.move(crate, 5)
		k.do(playCommand)
		k.Write("main.js", imports+version("2", fields))
		k.Must(k.Scripts.Reload())
		k.do(stopCommand)
		k.Frames(2)
		if k.x("/game/a") != 2 || k.x(crate) != 5 {
			t.Errorf("after the stop the script's object is at %v, and the crate at %v", k.x("/game/a"), k.x(crate))
		}
		k.do(playCommand)
		k.printed("1 2")
	}
}

func TestTheTimelineGoesBackAndForthAndPlaysOn(t *testing.T) {
	k := open(t, `const a = create("Node", "/game/a"); onTick(() => { a.position.x += 1 })`)
	k.Shell.Show("Timeline")
	k.do(playCommand)
	hashes := []uint64{0}
	for range 40 {
		hashes = append(hashes, k.Hash())
		k.Frames(1)
	}
	k.do(pauseCommand)
	slider := edittest.Find[gui.Slider](k.Editor, "Timeline/track/slider")
	for _, tick := range []uint64{30, 1, 40, 20} {
		slider.SetValue(float64(tick) - 41)
		k.Frames(3)
		if k.is(core.Paused, tick); k.Hash() != hashes[tick] || k.x("/game/a") != float32(tick) {
			t.Errorf("tick %d is not as it was", tick)
		}
	}
	k.do(backCommand)
	k.is(core.Paused, 19)
	k.do(stepCommand)
	k.is(core.Paused, 20)
	k.do(pauseCommand)
	k.Frames(4)
	if k.is(core.Playing, 25); k.Hash() != hashes[25] || slider.Min() != -25 || slider.Value() != 0 {
		t.Errorf("playing on, the slider is at %v from %v", slider.Value(), slider.Min())
	}
	r := slider.WindowRect()
	k.ClickAt(geom.V2(r.X+r.Width/2, r.Y+r.Height/2))
	if tick := k.App.Systems.Clock().Tick; k.Mode() != core.Paused || tick > 30 {
		t.Errorf("a click on the slider led to tick %d", tick)
	}
}

func BenchmarkPlayAndStop(b *testing.B) {
	k := open(b, `for (let i = 0; i < 10000; i++) spawn("Node"); onTick(() => {})`)
	for b.Loop() {
		k.do(playCommand)
		k.do(stopCommand)
	}
}
