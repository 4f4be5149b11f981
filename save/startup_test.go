package save_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
)

// release runs a game with a script, and returns what it printed and logged.
func release(t *testing.T, user, source string, args ...string) (out, log string) {
	t.Helper()
	const imports = `import { component, create, load, lookup, onTick, preload, query, save, saves, scenes, spawn, time, wait, waitTicks } from "carina";` + "\n"
	g := newGame(t, user, carina.Config{Entry: "main.js", Assets: fstest.MapFS{
		"main.js":      {Data: []byte(imports + source)},
		"s.scene.json": {Data: []byte(`{"version": 1, "children": [{"name": "h", "class": "Shape"}]}`)},
	}})
	var stderr strings.Builder
	if status := g.Execute(append([]string{"--headless"}, args...), &g.out, &stderr); status != 0 {
		t.Fatalf("status %d: %s%s", status, &g.out, &stderr)
	}
	return g.out.String(), stderr.String()
}

func TestTopLevelAwaitsGoOnAsInTheSavedGame(t *testing.T) {
	const play = `component("Life", { hp: 1 }); const hero = spawn("Node").add("Life");
		onTick(() => { hero.Life.hp++ }); setInterval(() => { hero.position.x++ }, 130);`
	for name, source := range map[string]string{
		"switch":            `const root = await scenes.switch("s.scene.json"), h = root.find("h"); onTick(() => { h.position.x++ });` + play,
		"scenes.load":       `await scenes.load("s.scene.json");` + play,
		"preload":           `await preload(["s.scene.json"]);` + play,
		"not awaited":       `scenes.switch("s.scene.json");` + play,
		"passed wait":       `await wait(0.1); spawn("Shape");`,
		"pending wait":      `await wait(0.75);` + play,
		"equal lines":       "await wait(0.2);\nspawn('Node');\nawait wait(0.2);\nspawn('Node');\nawait wait(0.2);\n" + play,
		"ticks spawn first": `onTick(() => { spawn("Node") }); await wait(0.1);` + play,
		"loop":              `while (true) { await wait(0.35); spawn("Shape") }`,
		"loop of two":       `while (true) { await wait(0.15); spawn("Shape"); await wait(0.2); spawn("Node") }`,
		"finished loop":     `for (let i = 0; i < 5; i++) await waitTicks(2);` + play,
		"async functions":   `for (const s of [0.35, 0.11]) (async () => { for (;;) { await wait(s); spawn("Node", { position: [s, 0, 0] }) } })();`,
		"ties":              `(async () => { await wait(0.75); spawn("Shape") })(); setTimeout(() => spawn("Node"), 750);`,
		"loop with timers":  `while (true) { await wait(0.2); setTimeout(() => spawn("Node"), 20) }`,
		"pending tween":     `await create("Node", "/a").tween({ position: [1, 0, 0] }, 0.75);` + play,
		"timeout":           `await new Promise((resolve) => setTimeout(resolve, 100));` + play,
		"tween":             `await create("Node", "/a").tween({ position: [1, 0, 0] }, 0.1);` + play,
		"signal":            `const a = create("Node", "/a").addSignal("go()").post(0.1, "go"); await a.once("go");` + play,
		"save":              `await wait(0.1); await save("early");` + play,
	} {
		t.Run(name, func(t *testing.T) {
			user := t.TempDir()
			recording := filepath.Join(user, "run.replay")
			whole, _ := release(t, user, source, "--frames=60", "--hash")
			release(t, user, source, "--frames=30", "--save-as=half")
			if joined, log := release(t, user, source, "--frames=30", "--hash", "--load=half", "--record", recording); joined != whole || log != "" {
				t.Errorf("60 ticks give %s30 and 30 give %s%s", whole, joined, log)
			}
			if again, log := release(t, user, source, "--hash", "--replay", recording); again != whole {
				t.Errorf("the replay gives %s%s", again, log)
			}
		})
	}
}

func TestASaveInAnyTickOfTheStartUpLoads(t *testing.T) {
	const source = `await scenes.load("s.scene.json"); await waitTicks(); const root = await scenes.switch("s.scene.json");
		await waitTicks(2); component("Life", { hp: 1 }); root.add("Life"); onTick(() => { root.Life.hp++ });`
	user := t.TempDir()
	whole, _ := release(t, user, source, "--frames=9", "--hash")
	for half := 1; half < 9; half++ {
		release(t, user, source, fmt.Sprint("--frames=", half), "--save-as=half")
		if joined, log := release(t, user, source, fmt.Sprint("--frames=", 9-half), "--hash", "--load=half"); joined != whole || log != "" {
			t.Errorf("a save after %d ticks gives another hash %s", half, log)
		}
	}
}

func TestAQuickLoadSetsATopLevelWaitBack(t *testing.T) {
	out, log := release(t, t.TempDir(), `let n = 0;
		onTick(() => { if (++n === 5) save("q"); else if (n === 18) load("q") });
		while (true) { await waitTicks(10); console.log(time.tick) }`, "--frames=35")
	if out != "10\n10\n20\n" || log != "" {
		t.Errorf("printed %q; %s", out, log)
	}
}

func TestCatchingUpNeitherSavesNorLoads(t *testing.T) {
	const source = `await wait(0.1); if (saves.exists("early")) await load("early"); else save("early");
		onTick(() => { if (time.tick === 31) console.log(saves.list().find((s) => s.slot === "early").tick) });`
	user := t.TempDir()
	release(t, user, source, "--frames=30", "--save-as=half")
	if out, _ := release(t, user, source, "--frames=3", "--load=half"); out != "6\n" {
		t.Errorf("printed %q", out)
	}
}

func TestCodeAfterAnAwaitedLoadSeesTheLoadedWorld(t *testing.T) {
	const source = `if (saves.exists("last")) console.log((await load("last")).tick, time.tick > 9);`
	user := t.TempDir()
	release(t, user, source, "--frames=10", "--save-as=last")
	for _, want := range []string{"10 true\n", "20 true\n"} {
		if out, log := release(t, user, source, "--frames=10", "--save-as=last"); out != want || log != "" {
			t.Errorf("printed %q, want %q; %s", out, want, log)
		}
	}
}

func TestALoadTellsOfCodeThatItCannotBringFarEnough(t *testing.T) {
	const source = `while (time.tick < 5) await waitTicks(); console.log("on");`
	user := t.TempDir()
	release(t, user, source, "--frames=10", "--save-as=old")
	out, log := release(t, user, source, "--frames=2", "--load=old")
	wantText(t, out+log, "on\n", "main.js:2:", "goes on in the loaded world")
}

func TestALoadRejectsTheSceneThatItCallsOff(t *testing.T) {
	user := t.TempDir()
	release(t, user, "", "--frames=10", "--save-as=old")
	out, _ := release(t, user, `setTimeout(() => {
		load("old"); scenes.load("s.scene.json"); scenes.load("s.scene.json").catch((e) => console.log(e.message));
	})`, "--frames=5")
	wantText(t, out, "s.scene.json was not loaded: a load or a rewind")
}

func TestHandlesOutlastAReleaseThatMakesMore(t *testing.T) {
	const old = `const p = create("Shape", "/game/p"), at = p.position, x = create("Node", "/game/a/x"); create("Node", "/game/b/x");
		const hero = spawn("Shape", { position: [1, 0, 0] }); spawn("Shape", { position: [2, 0, 0] });
		onTick(() => console.log(++at.x, p === lookup("/game/p"), x.path, hero.alive && hero.position.x));`
	user := t.TempDir()
	release(t, user, old, "--frames=3", "--save-as=old")
	for more, want := range map[string]string{
		`create("Node", "/game/new");`:                          "1",
		`create("Node", "/game/n"); create("Node", "/game/m");`: "1",
		`spawn("Shape", { position: [9, 0, 0] });`:              "false",
		`spawn("Node").destroy(); create("Node", "/game/new");`: "false",
	} {
		out, log := release(t, user, more+old, "--frames=1", "--load=old")
		if out != "4 true /game/a/x "+want+"\n" || strings.Contains(log, "handles of them are dead") != (want == "false") {
			t.Errorf("with %s: %s%s", more, out, log)
		}
	}
}

func TestTimersOutlastAReleaseThatSetsMore(t *testing.T) {
	const a, once = `setInterval(() => console.log("a", time.tick), 200);`, `setTimeout(() => console.log("once"), 50);`
	user := t.TempDir()
	release(t, user, once+a, "--frames=10", "--save-as=old")
	for source, want := range map[string]string{
		`setInterval(() => console.log("b", time.tick), 300);` + once + a: "a 12\na 24\nb 28\n",
		`setInterval(() => console.log("b", time.tick), 200);` + a + once: "a 12\nb 22\na 24\n",
		`setTimeout(() => console.log("new", time.tick), 50);` + once + a: "a 12\nnew 13\na 24\n",
		strings.Replace(a, "200", "150", 1):                               "a 12\na 21\na 30\n",
		strings.Replace(a, `"a"`, `"A"`, 1):                               "A 12\nA 24\n",
	} {
		if out, log := release(t, user, source, "--frames=20", "--load=old"); out != want {
			t.Errorf("%s printed %q, want %q; %s", source, out, want, log)
		}
	}
}
