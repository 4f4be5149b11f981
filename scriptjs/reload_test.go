package scriptjs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/registry"
)

// save writes files, of which the scripts import everything on their first line.
func (g *game) save(sources files) *game {
	for name, text := range sources {
		if !strings.HasSuffix(name, ".json") {
			text = fmt.Sprintf(`import { %s } from "carina"; const { log } = console; %s`, strings.Join(g.scripts.ExportNames(), ", "), text)
		}
		g.home[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return g
}

func started(t tester, sources files) *game {
	t.Helper()
	g := newGame(t, nil).save(sources)
	g.must(g.scripts.Run("main.ts"))
	return g
}

func (g *game) reload(sources files) *game {
	g.t.Helper()
	g.must(g.save(sources).scripts.Reload())
	if log := g.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "reloaded") {
		g.t.Errorf("the reload logged: %s", log)
	}
	g.log.Reset()
	return g
}

func TestReloadDoublesNothing(t *testing.T) {
	const source = `
		const door = create("Node", "/door").addSignal("knock()").addSignal("late()");
		spawn("Node"); spawnMany("Node", 3); door.clone();
		door.on("knock", () => log("knock V")); door.on("late", () => log("late V")); door.post(3 / 60, "late");
		component("Tag"); door.add("Tag"); system("s", ["Tag"], () => log("system V"));
		onTick(() => log("tick V")); onFrame(() => log("frame V")); setInterval(() => log("timer V"), 1);
		(async () => { for (;;) { await wait(0); log("await V") } })();`
	g := started(t, files{"main.ts": strings.ReplaceAll(source, "V", "1")}).frames(1)
	g.out.Reset()
	for _, version := range []string{"2", "3"} {
		g.reload(files{"main.ts": strings.ReplaceAll(source, "V", version)})
	}
	g.frames(1).run(`lookup("/door").emit("knock"); log(query("Transform").length)`)
	lines := slices.Sorted(strings.Lines(g.out.String()))
	if got, want := strings.Join(lines, ""), "6\nawait 3\nframe 3\nknock 3\nsystem 3\ntick 3\ntimer 3\n"; got != want {
		t.Errorf("printed:\n%swant:\n%s", got, want)
	}
	if n := strings.Count(g.frames(9).out.String(), "late"); n != 1 {
		t.Errorf("the posted signal came %d times", n)
	}
}

func TestOnlyEditedValuesTakeEffect(t *testing.T) {
	const show = `const a = lookup("/a"); log(a.position, a.scale, a.Spin)`
	g := started(t, files{"main.ts": `component("Spin", { speed: 1, turns: 0, rate: 1 });
		create("Node", "/a", { position: [1, 0, 0], scale: 2 }).add("Spin", { speed: 2, turns: 1 })`})
	g.run(`const a = lookup("/a"); a.position.x = 9; a.turns = 5`)
	g.reload(files{"main.ts": `component("Spin", { speed: 1, turns: 0, rate: 7 });
		create("Node", "/a", { position: [1, 0, 0], scale: 3 }).add("Spin", { speed: 4, turns: 1 })`})
	g.run(show).printed("[9, 0, 0] [3, 3, 3] Spin { speed: 4, turns: 5, rate: 7 }")
	g.reload(files{"main.ts": `component("Spin", { speed: 1, turns: 0, rate: 7 });
		create("Node", "/a", { position: [1, 1, 0] }).add("Spin", { turns: 1 })`})
	g.run(show).printed("[1, 1, 0] [1, 1, 1] Spin { speed: 1, turns: 5, rate: 7 }")
}

func TestAComponentThatTheGameRemoved(t *testing.T) {
	const source = `component("A", { n: 0 }); component("B", { n: 0, m: 0 }); create("Node", "/a", { A: { n: %d } }).add("B", { n: 3 })`
	g := started(t, files{"main.ts": fmt.Sprintf(source, 1)}).run(`lookup("/a").remove("A").remove("B")`)
	g.reload(files{"main.ts": fmt.Sprintf(source, 2)}).run(`log(lookup("/a").has("A"), lookup("/a").B)`).printed("false B { n: 3, m: 0 }")
}

func TestUnnamedObjectsFollowTheirLines(t *testing.T) {
	const tree, rock = "\nglobalThis.tree = spawn('Node', { scale: 2 });", "\nglobalThis.rock = spawn('Node', { scale: 3 });"
	g := started(t, files{"main.ts": tree + rock}).run(`globalThis.was = [tree, rock]; tree.position.x = 5`)
	g.reload(files{"main.ts": "\nspawn('Node');" + rock + tree})
	g.run(`log(tree === was[0], rock === was[1], tree.position.x, query("Transform").length)`).printed("true true 5 3")
	g.reload(files{"main.ts": "\nspawn('Node');" + rock + strings.Replace(tree, "2", "6", 1)})
	g.run(`log(tree === was[0], tree.position.x, tree.scale.x); rock.destroy()`).printed("true 5 6")
	g.reload(files{"main.ts": rock})
	g.run(`log(was[0].alive, rock.alive, query("Transform").length)`).printed("false true 1")
}

func TestWhatIsNoLongerDeclaredGoes(t *testing.T) {
	g := started(t, files{
		"main.ts": `import "./extra"; component("Tag"); create("Node", "/a").add("Tag"); create("Node", "/b"); create("Node", "/c"); create("Node", "/c/d");
			create("Node", "/swapped"); system("gone", ["Tag"], () => log("system"))`,
		"extra.ts": `create("Node", "/extra"); create("Node", "/moved"); onTick(() => log("extra"))`,
	}).run(`create("Node", "/mine"); globalThis.moved = lookup("/moved")`)
	g.reload(files{"main.ts": `create("Node", "/a"); create("Node", "/c/d"); create("Object", "/swapped"); create("Node", "/moved"); create("Node", "/mine")`})
	g.frames(1).run(`log(lookup("/a").has("Tag"), ["/b", "/c/d", "/extra"].map((p) => !!lookup(p)), lookup("/swapped").className, moved.alive)`)
	g.printed("false [false, true, false] Object true")
}

func TestImportersFollowALibraryAndJSON(t *testing.T) {
	g := started(t, files{
		"main.ts":   `import { n } from "./lib"; import "./other"; log("main", n); onTick(() => log("tick main"))`,
		"lib.ts":    `import data from "./data.json"; export const n = data.n; component("Tag"); spawn("Node").add("Tag"); system("a", ["Tag"], () => log("a")); onTick(() => log("tick lib"))`,
		"other.ts":  `log("other"); system("b", ["Tag"], () => log("b")); onTick(() => log("tick other"))`,
		"data.json": `{"n": 1}`,
	})
	g.printed("other", "main 1")
	g.reload(files{"data.json": `{"n": 2}`}).frames(1).printed("main 2", "tick lib", "tick other", "tick main", "a", "b")
	g.must(g.scripts.Reload())
	g.printed()
}

func TestAChangedComponentMigratesItsColumn(t *testing.T) {
	const user = `import "./defs"; `
	g := started(t, files{
		"defs.ts": `component("Body", { gone: 1, mass: 2, aim: [1, 2, 3], label: 5 })`,
		"main.ts": user,
	})
	g.run(`globalThis.n = spawn("Node").add("Body", { mass: 10, aim: [4, 5, 6] }); globalThis.kept = { view: n.Body, aim: n.aim, x: n.gone };
		system("grow", ["Body"], (b) => { b.mass += 1 })`).frames(1)
	old := g.take()
	g.reload(files{"defs.ts": `component("Body", { fresh: "new", aim: [0, 0, 0], label: "text", mass: 0 })`}).frames(1)
	g.run(`log(kept.view, kept.aim, n.mass, query("Body").length)`).printed(`Body { fresh: "new", aim: [4, 5, 6], label: "text", mass: 12 } [4, 5, 6] 12 1`)
	mentions(t, g.try(`n.gone`), `no property "gone"`)
	mentions(t, g.Snapshots.Restore(old), "Body")
	g.restore(g.take()).reload(files{"defs.ts": `component("Body", { mass: 0, aim: 1 })`})
	mentions(t, g.try(`kept.aim.x`), "Body has changed")
	g.run(`log(n.aim, n.Body.aim, n.mass)`).printed("1 1 12")
	mentions(t, g.try(`component("Body", {})`), "is taken")
}

func TestAFailedReloadKeepsTheOldCode(t *testing.T) {
	const good = `component("C", { n: 0 }); const a = create("Node", "/a").add("C"); spawn("Node");
		system("count", ["C"], (c) => { c.n++ }); onTick(() => log("old", a.n));`
	g := started(t, files{"main.ts": good})
	for i, c := range []struct{ source, want string }{
		{"\nlet x = ;", "main.ts:2:9: SyntaxError"},
		{"\nimport './missing'", `main.ts:2:8: cannot import "./missing"`},
		{"component('C', { m: 1 }); create('Node', '/b'); spawnMany('Node', 2); system('count', ['C'], () => log('new')); onTick(() => log('new'));\nnull.x", "main.ts:2:"},
		{"create('Node', '/a', { posiion: 1 })", `did you mean "position"?`},
		{"onTick(() => log('new')); await 0;\nthrow new Error('late')", "main.ts:2:7"},
	} {
		mentions(t, g.save(files{"main.ts": c.source}).scripts.Reload(), c.want, "the old code is still running")
		g.frames(1).run(`log(query("Transform").length, Object.keys(lookup("/a").C))`).printed(fmt.Sprint("old ", i), `2 ["n"]`)
	}
	g.reload(files{"main.ts": strings.Replace(good, "old", "mended", 1)}).frames(1).printed("mended 5")
}

func TestReloadAcrossATopLevelAwait(t *testing.T) {
	const source = "await wait(0); component('C', { V: 1 });\nspawn('Node').add('C');\ncreate('Node', '/V');\nfor (;;) { await wait(0);\n spawn('Node', { Panel2: {} }) }"
	g := newGame(t, nil).run(`component("Panel2")`).save(files{"main.ts": strings.ReplaceAll(source, "V", "a")})
	g.must(g.scripts.Run("main.ts"))
	g.frames(4).reload(files{"main.ts": strings.ReplaceAll(source, "V", "b")}).frames(4)
	g.run(`log(query("C").map((n) => n.C), query("Panel2").length, !!lookup("/b"))`).printed("[C { b: 1 }] 5 true")
}

func TestFinishedWorkIsNotRepeated(t *testing.T) {
	g, calls := newGame(t, nil), 0
	g.Registry.Function("fetch(name)", "", func(name string) *registry.Future[string] {
		var result registry.Future[string]
		calls++
		result.Settle(fmt.Sprint(name, calls), nil)
		return &result
	})
	g.must(g.save(files{"main.ts": `log(await fetch("a"))`}).scripts.Run("main.ts"))
	g.frames(1).reload(files{"main.ts": `log(await fetch("a"), "again")`}).frames(1)
	g.reload(files{"main.ts": `log(await fetch("b"))`}).frames(1).printed("a1", "a1 again", "b2")
}

func TestReloadFromAScriptWaitsForTheGap(t *testing.T) {
	g := started(t, files{"main.ts": `log("one")`}).save(files{"main.ts": `log("two")`})
	g.run(`lookup("/sys/servers/modules").reload(); log("asked")`).frames(1)
	g.log.Reset()
	g.printed("one", "asked", "two")
}

// A world that nothing else changes must come out as a new game's would.
func TestReloadsEndWhereANewGameStarts(t *testing.T) {
	number := rapid.IntRange(1, 3)
	line := rapid.Custom(func(t *rapid.T) string {
		props := rapid.SampledFrom([]string{"", "scale: N", "position: [N, 0, 0]", "C: { n: N }", "C: {}, scale: N"}).Draw(t, "props")
		text := rapid.SampledFrom([]string{
			"spawn('Node', { P })", "spawn('Node', { P }).add('D', { n: N })", "spawnMany('Node', N, { P })",
			"spawnMany('Node', N, (i) => ({ P }))", "create('Node', '/x#', { P })", "create('Node', '/x#', { P }).add('D')",
		}).Draw(t, "call")
		return strings.ReplaceAll(strings.ReplaceAll(text, "{ P }", "{ "+props+" }"), " N", fmt.Sprint(" ", number.Draw(t, "n")))
	})
	program := rapid.Custom(func(t *rapid.T) files {
		text := fmt.Sprintf("component('C', { n: %d }); component('D', { n: %d });", number.Draw(t, "c"), number.Draw(t, "d"))
		for i, call := range rapid.SliceOfN(line, 0, 5).Draw(t, "lines") {
			text += "\n" + strings.NewReplacer("#", fmt.Sprint(i), "[N", "[2").Replace(call) + ";"
		}
		return files{"main.ts": text}
	})
	const dump = `log(query("Transform").map((n) => [n.name, n.position, n.scale, n.has("C") && n.C.n, n.has("D") && n.D.n].join()).sort().join("\n"))`
	rapid.Check(t, func(t *rapid.T) {
		g, last := started(t, program.Draw(t, "first")), files{}
		for range 2 {
			last = program.Draw(t, "next")
			g.must(g.save(last).scripts.Reload())
		}
		if got, want := g.run(dump).out.String(), started(t, last).run(dump).out.String(); got != want {
			t.Fatalf("reloaded:\n%s\nnew:\n%s", got, want)
		}
	})
}
