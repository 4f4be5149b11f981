package scriptjs_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs"
)

func TestImports(t *testing.T) {
	g := newGame(t, files{
		"main.ts": `import { count, bump } from "./lib/counter"; import settings from "./settings.json"; import { Kind } from "./lib/kind.js";
			import again from "scripts:again.js"; import "./lib"; import "./empty.js"; import * as carina from "carina";
			bump(); again(); const n: number = count;
			console.log(n, settings.lives, Kind.B, carina.time.tick);
			import("./lib/counter.ts").then((m) => console.log("later", m.count));`,
		"lib/counter.ts":   `console.log("counter"); export let count = 0; export function bump(): void { count++ }`,
		"lib/kind.ts":      `export enum Kind { A, B }`,
		"lib/index.js":     "#!/usr/bin/env carina\nconsole.log('index')",
		"scripts/again.js": `import { bump } from "../lib/counter.ts"; export default bump;`,
		"settings.json":    `{"lives": 3}`,
		"empty.js":         "",
		"second.js":        `import { count } from "home:lib/counter"; console.log(count)`,
		"a.js":             `import { b } from "./b.js"; export function a() { return "a" } console.log(b())`,
		"b.js":             `import { a } from "./a.js"; export function b() { return a() + "b" }`,
	})
	for _, id := range []asset.ID{"main.ts", "second.js", "home:main.ts", "a.js"} {
		g.must(g.scripts.Run(id))
	}
	g.printed("counter", "index", "2 3 1 0", "later 2", "2", "ab")
}

func TestReexportsTypesAndOrder(t *testing.T) {
	g := newGame(t, files{
		"main.ts": `console.log("main"); import { one, two, all, Mode, Fast, speed } from "./hub"; import type { Shape } from "./types.d.ts";
			import { type Other } from "./unused"; const s: Shape | Other = 0; console.log(one, two, all.one, Mode[Mode.On], Fast.Yes, speed, s)`,
		"hub.ts": `export * from "./one"; export { default as two } from "./two"; export * as all from "./one"; export type { T } from "./unused";
			export { speed } from "./data.json"`,
		"one.ts":    `console.log("one"); export const one = 1; export enum Mode { Off, On } export const enum Fast { Yes = "y" }`,
		"two.ts":    `console.log("two"); export default 2`,
		"unused.ts": `console.log("never"); export type Other = number; export type T = 1`,
		"data.json": `{"speed": 9}`,
	})
	g.must(g.scripts.Run("main.ts"))
	g.printed("one", "two", "main", "1 2 1 On y 9 0")
}

func TestTopLevelAwait(t *testing.T) {
	g := newGame(t, files{
		"main.ts": "import { time } from 'carina'; import { late } from './slow'; import './quick'\r\n" +
			"const é = await(1) + await -2, text = 'await'\nawait\n0\nconsole.log(late, time.tick, é, text)\n" +
			"const { default: n } = await import('./slower'); console.log(n, time.tick)",
		"slow.ts":   `import { wait } from "carina"; console.log("slow"); await wait(2 / 60); export const late = "late"`,
		"quick.ts":  `console.log("quick")`,
		"slower.ts": `import { wait } from "carina"; export default await wait(1 / 60).then(() => 7)`,
		"door.ts":   `import { wait } from "carina"; await wait(9); export default class {}`,
	})
	g.must(g.scripts.Run("main.ts"))
	g.printed("slow", "quick")
	g.frames(4).printed("late 2 -1 await", "7 3")
	g.run(`spawn("Node").add("Script", { source: "door.ts" })`).frames(1).logged(1, "cannot wait for a top-level await")
}

func TestRecentSyntax(t *testing.T) {
	newGame(t, nil).run(`class A { static #n = 1; static { A.m = A.#n ?? 2 } } let x; x ||= 1_000;
		async function* two() { yield 1; yield 2 }
		(async () => { for await (const n of two()) log(n, A.m, x, [3].at(-1)) })()`).printed("1 1 1000 3", "2 1 1000 3")
}

func TestLoadErrorsNameTheFileAndLine(t *testing.T) {
	for _, c := range []struct{ main, want string }{
		{"\nlet x = ;", "main.ts:2:9: SyntaxError: Unexpected \";\""},
		{"\n\nimport './broken.ts'", "broken.ts:3:"},
		{"\nimport { save } from 'carina'; save()", `main.ts:2:10: "carina" has no export "save"`},
		{"import { craete } from 'carina'; craete()", `did you mean "create"?`},
		{"import * as c from 'carina'; c.spwan()", `did you mean "spawn"?`},
		{"import { speeed } from './lib'; speeed()", `lib.ts has no export "speeed"; did you mean "speed"?`},
		{"import { x } from './plain.js'; x()", `plain.js has no export "x"`},
		{"\nimport './lip.ts'", `main.ts:2:8: cannot import "./lip.ts": home:lip.ts: file does not exist; did you mean "lib.ts"?`},
		{"import 'lodash'", `cannot import "lodash": there is no such module`},
		{"import '/etc/hostname'", "there is no such module"},
		{"import '../outside.js'", "lies outside"},
		{"import './notes.txt'", "must end in .js, .ts or .json"},
		{"import './bad.json'", "bad.json:2:"},
		{"import './deep.json'", "deep.json:1: the JSON is nested deeper than the limit of 256"},
		{"\n// caf\xe9", "main.ts:2: this is not UTF-8"},
		{"\nfor await (const x of []); export {}", "main.ts:2:5: this await must be inside an async function"},
		{"\nawait 1; throw new Error('late')", "main.ts:2:16: unhandled rejection: Error: late"},
		{"import './main.ts'; await 1", "main.ts: a cycle of imports cannot wait for a top-level await"},
		{"type T = 1;\n\nconst r = /(/", "main.ts:3:"},
		{"type T = 1;\n\nconst r = /[b-a]/; r.test('')", "main.ts:3:"},
		{"interface I {\n}\nfunction f(o: any): void {\n  o.a.b\n}\nf({})", "main.ts:4:7: TypeError: Cannot read property 'b' of undefined\n\tat f (main.ts:4:7)"},
		{"type T = 1;\n\n(null as any).x", "main.ts:3:"},
		{"\nimport { boom } from './lib';\nboom()", "lib.ts:2:"},
		{"\nthrow { code: 7 }", "main.ts:2:1: uncaught { code: 7 }"},
		{"\nthrow { get x() { throw 1 } }", "main.ts:2:1: uncaught "},
		{"(async () => {\n await 0;\n throw new RangeError('late') })()", "main.ts:3:8: unhandled rejection: RangeError: late"},
		{"\nPromise.reject('why')", `main.ts:2:16: unhandled rejection: "why"`},
		{"\nundeclared = 1", "main.ts:2:1: ReferenceError: undeclared is not defined"},
	} {
		g := newGame(t, files{
			"main.ts": c.main, "broken.ts": "\n\nfunction (", "notes.txt": "", "bad.json": "{\n,}", "plain.js": "1",
			"lib.ts": "export const speed = 1;\nexport function boom(): never { throw new Error('x') }", "deep.json": strings.Repeat("[", 300),
		})
		mentions(t, g.scripts.Run("main.ts"), c.want)
		g.run(`log("alive")`).printed("alive")
	}
}

func TestFilesOnDiskAreNamedByTheirPath(t *testing.T) {
	g, dir := newGame(t, nil), filepath.Join(t.TempDir(), "my game 100%")
	g.must(os.Mkdir(dir, 0o755))
	g.must(os.WriteFile(filepath.Join(dir, "é #1.ts"), []byte("type T = 1;\nthrow new Error('x')"), 0o644))
	g.must(g.Assets.AssignDir("home", dir))
	mentions(t, g.scripts.Run("é #1.ts"), filepath.Join(dir, "é #1.ts")+":2:7: Error: x")
	mentions(t, g.scripts.Run("none.js"), filepath.Join(dir, "none.js"), "does not exist")
}

func TestEncodingsAndLineEnds(t *testing.T) {
	const source = "console.log('café');\n\nthrow new Error('x')"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	for _, text := range []string{"\uFEFF" + source, wide, strings.ReplaceAll(source, "\n", "\r\n"), strings.ReplaceAll(source, "\n", "\r")} {
		g := newGame(t, files{"MAIN.JS": text})
		mentions(t, g.scripts.Run("MAIN.JS"), "MAIN.JS:3:7")
		g.printed("café")
	}
}

func TestAHandledRejectionIsNoError(t *testing.T) {
	newGame(t, nil).run(`const p = Promise.reject(1); (async () => { try { await p } catch { log("caught") } })()`).printed("caught")
}

func TestRegisteredFunctionsAndValues(t *testing.T) {
	g := newGame(t, nil).run(`log(Object.keys(time).includes("tick"))`)
	volume, r := 0.5, g.Registry
	r.Function("mix.scaled(v, by?)", "", func(v geom.Vec3, by *float32) geom.Vec3 { return v.Mul(*by) })
	r.Function("mix.deep.fail()", "", func() error { return errors.New("no luck") })
	r.Function("crash()", "", func() { panic("a bug") })
	r.Value("mix.volume", "", func() float64 { return volume }, func(v float64) { volume = v })
	r.Value("loudness", "", func() float64 { return 2 * volume }, nil)
	g.run(`mix.volume += 0.25; log(mix.scaled([1, 2, 3], 2), loudness, time.dt === 1 / 60);
		try { crash() } catch (e) { log(e.message) }`).printed("true", "[2, 4, 6] 1.5 true", "a panic in Go code: a bug")
	mentions(t, g.try(`mix.deep.fail()`), "mix.deep.fail: no luck")
	mentions(t, g.try(`mix.volum`), `mix has no property "volum"; did you mean "volume"?`)
	mentions(t, g.try(`time.tick = 3`), "time.tick: is read-only")
	mentions(t, g.try(`mix.scaled("up")`), `argument "v" of mix.scaled`, "expected [x, y, z]")
}

func TestGoCallsAScriptsFunction(t *testing.T) {
	g := newGame(t, nil)
	var kept registry.Callable
	g.Registry.Function("keep(f)", "", func(f registry.Callable) (any, error) {
		kept = f
		return f.Call(1.0, geom.V3(0, 2, 0))
	})
	g.run("log(keep((n, v) => {\n if (n < 0) throw new Error('negative');\n return n + v.y }))").printed("3")
	if got, err := kept.Call(5.0, geom.V3(0, 2, 0)); got != 7.0 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := kept.Call(-1.0)
	mentions(t, err, ".js:2:", "negative")
}

func TestRunNeedsAnOpenPlugin(t *testing.T) {
	mentions(t, new(scriptjs.Plugin).Run("main.js"), "not open")
	g := newGame(t, nil).run("")
	g.must(g.Close())
	mentions(t, g.try(""), "not open")
}

func TestConsole(t *testing.T) {
	g := newGame(t, nil).run(`globalThis.a = create("Node", "/a", { position: [0.1, 2, -3] })`)
	for code, want := range map[string]string{
		`log("text", 1.5, true, null, undefined, 2n, Symbol("s"))`: "text 1.5 true null undefined 2n Symbol(s)",
		`log()`: "",
		`log("%s has %d%%", "Ann", 5, "more"); log("%s")`:            "Ann has 5% more\n%s",
		`console.warn("w"); console.error("e")`:                      "warning: w\nerror: e",
		`log({ a: [1, "b"], "c d": {}, e: [] })`:                     `{ a: [1, "b"], "c d": {}, e: [] }`,
		`const l = [1]; l.push(l); log(l, String(l))`:                "[1, [Circular]] 1,",
		`const s = {}; log([s, s])`:                                  "[{}, {}]",
		`log(new Map([[a, 1]]), new Set("x"), new Uint8Array(2))`:    `Map { <Node /a> => 1 } Set { "x" } Uint8Array [0, 0]`,
		`class P { x = 1 }; log(new P(), P, () => {}, /r/g)`:         "P { x: 1 } [function P] [function] /r/g",
		`log(new TypeError("t"), wait(1), Object.create(null))`:      "TypeError: t Promise { pending } {}",
		"log(a.position, `${a} ${a.position}`, JSON.stringify([a]))": `[0.1, 2, -3] /a [0.1, 2, -3] ["/a"]`,
		`log(a.Transform)`: "Transform { position: [0.1, 2, -3], rotation: [0, 0, 0, 1], scale: [1, 1, 1] }",
		`const b = create("Node", "/b"), p = b.position; b.destroy(); log(b, p)`: "<destroyed /b> [unreadable]",
	} {
		g.run(code).printed(want)
	}
	g.run(`log(new Array(4e9)); let d = []; for (let i = 0; i < 1e4; i++) d = [d, d, d]; log(d)`)
	if mentions(t, &g.out, "… 3999999900 more"); g.out.Len() > 1<<17 {
		t.Errorf("printed %d bytes", g.out.Len())
	}
}
