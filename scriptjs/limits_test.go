package scriptjs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/carina-engine/carina/registry"
)

const shortLimit = 60 * time.Millisecond

// works checks that the interpreter, its promises included, has come through.
func (g *game) works() {
	g.t.Helper()
	g.scripts.SetLimits(time.Minute, 1<<30)
	g.run(`(async () => { await 0; log("job"); await wait(0); log("timer") })()`).frames(2).printed("job", "timer")
}

func TestEndlessCode(t *testing.T) {
	for code, want := range map[string]string{
		`for (;;) {}`: "limit for one call",
		`for (;;) try { for (;;) spawn("Node").destroy() } catch {}`:              "limit for one call",
		`const f = () => Promise.resolve().then(f); f()`:                          "limit for one call",
		`(async () => { for (;;) {} })()`:                                         "limit for one call",
		`(async () => { await 0; for (;;) {} })()`:                                "limit for one call",
		`(async () => { for (;;) await 0 })()`:                                    "limit for one call",
		`function* g() { for (;;) {} } for (const x of g()) {}`:                   "limit for one call",
		`function* g() { for (;;) yield } for (const x of g()) {}`:                "limit for one call",
		`call(() => { for (;;) {} })`:                                             "limit for one call",
		`log({ get x() { for (;;) {} } })`:                                        "limit for one call",
		`const f = () => f(); f()`:                                                "deeper than the limit of 2000",
		`const f = async () => f(); f()`:                                          "deeper than the limit of 2000",
		`(async () => { await 0; const f = () => f(); f() })()`:                   "deeper than the limit of 2000",
		`const o = { get x() { return [1].map(() => o.x) } }; o.x`:                "deeper than the limit of 2000",
		`function* g() { yield* g() } [...g()]`:                                   "deeper than the limit of 256",
		`function* g() { for (const x of g()) yield x } g().next()`:               "deeper than the limit of 256",
		`let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; JSON.stringify(a)`: "limit for one call",
		`let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; String(a)`:         "limit for one call",
		`const f = () => call(f); f()`:                                            "deeper than the limit of 256",
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			g := newGame(t, nil)
			if want == "limit for one call" {
				g.scripts.SetLimits(shortLimit, 1<<30)
			}
			g.Registry.Function("call(f)", "", func(f registry.Callable) (any, error) { return f.Call() })
			err := g.try(code)
			if mentions(t, err, want, ".js"); len(fmt.Sprint(err)) > 4000 {
				t.Errorf("the message has %d bytes", len(err.Error()))
			}
			g.works()
		})
	}
}

func TestRunawayCallbacksAreStopped(t *testing.T) {
	g := newGame(t, files{"b.js": behaviour(`tick() { log("behaviour"); for (;;) {} }`)})
	g.run(`onTick(() => { log("tick"); for (;;) {} });
		setInterval(async () => { log("interval"); await 0; for (;;) {} });
		system("s", ["Transform"], () => { log("system"); for (;;) {} })`)
	g.attach("/a", "b.js")
	g.attach("/b", "b.js")
	g.scripts.SetLimits(shortLimit, 1<<30)
	g.frames(5).logged(4, "b.js:1:", ".js:2:", ".js:3:")
	g.printed("interval", "behaviour", "tick", "system")
	g.works()
}

func TestTheEnginesOwnTimeDoesNotCount(t *testing.T) {
	g := newGame(t, nil)
	g.scripts.SetLimits(200*time.Millisecond, 1<<30)
	g.Registry.Function("loadSlowly()", "", func() { time.Sleep(400 * time.Millisecond) })
	g.run(`loadSlowly(); log("loaded")`).printed("loaded")
}

func TestHeapGrowth(t *testing.T) {
	g := newGame(t, nil)
	g.scripts.SetLimits(time.Minute, 32<<20)
	mentions(t, g.try(`const kept = []; for (;;) kept.push(new Uint8Array(1 << 16))`), "more than 32 MiB of memory", ".js:1:")
	g.run(`for (let i = 0; i < 3000; i++) new Uint8Array(1 << 16)`).works()
}

func TestHugeValuesAreRefused(t *testing.T) {
	const doubled = `let s = "0123456789".repeat(9); for (let i = 0; i < 35; i++) s += s; `
	g := newGame(t, nil)
	for _, code := range []string{
		`new ArrayBuffer(2 ** 40)`, `new Float64Array(2 ** 28)`, `new (new Uint8Array(1).constructor)(2 ** 40)`, `new Int32Array({ length: 2 ** 40 })`,
		`"ab".repeat(2 ** 30)`, `"".padEnd(2 ** 40)`, `new Array(1e6).join("x".repeat(1e6))`,
		`new Array(4e9).fill(0)`, `new Array(4e9).indexOf(1)`, `[...new Array(4e9)]`, `const a = []; a.length = 4e9; a.sort()`, `[].concat(new Array(4e9))`,
		`Array.from({ length: 4e9 })`, `Math.max.apply(null, { length: 4e9 })`, `Array.prototype.includes.call({ length: 2 ** 50 }, 1)`,
		`const a = []; a.push(a); a.flat(Infinity)`, `let a = []; for (let i = 0; i < 1e4; i++) a = [a]; String(a)`,
		`const e = new Error(); e.message = e; String(e)`, `JSON.parse("[".repeat(1e6))`, `3n ** 10000000000n`,
		`let s = "0123456789".repeat(9); for (let i = 0; i < 35; i++) s += s; log(s)`,
		doubled + `s.indexOf("x")`, doubled + `"x".includes(s)`, doubled + `s.slice(0, 1)`, doubled + `/x/.test(s)`, doubled + `[s].join()`,
		doubled + `JSON.stringify({ s })`, doubled + `JSON.parse(s)`, doubled + `parseInt(s)`, doubled + `Array.from(s)`, doubled + `s.concat("")`,
		`JSON.stringify(new Array(4e9))`, `JSON.stringify({ a: new Array(4e9) }, ["a"])`, `let a = []; for (let i = 0; i < 1e4; i++) a = [a]; JSON.stringify(a)`,
		`const o = { toJSON: () => [o] }; JSON.stringify(o)`, `JSON.stringify(1, (key, v) => [v])`, `new Array(1e5).fill("x".repeat(1e5)).join("")`,
		`"x".repeat(1e5).replaceAll("x", "y".repeat(1e5))`, `Reflect.apply(Math.max, null, { length: 4e9 })`,
	} {
		g.run(`try { ` + code + ` } catch (e) { log(e.message.includes("limit") || e) }`).printed("true")
	}
}

func TestEndlessDoublingIsAnError(t *testing.T) {
	g := newGame(t, nil)
	mentions(t, g.try(`let s = "0123456789".repeat(9); for (;;) s += s`), ".js")
	g.works()
}

func TestGuardedBuiltInsStillWork(t *testing.T) {
	newGame(t, nil).run(`class Bytes extends Uint8Array {} const f = Float32Array.from([3, 1, 2]);
		log(f.slice(1) instanceof Float32Array, f.buffer instanceof ArrayBuffer, f.constructor === Float32Array, new Bytes(2) instanceof Bytes, ArrayBuffer.isView(f) && new Float32Array(f.buffer, 4).length === 2);
		log([3, [1, [2]]].flat(Infinity).sort().map((n) => n * 2).join("-"), [].map.length, [].map.name, "a".padStart(3, "ab".repeat(2)));
		log("a1b22".replace(/\d+/g, (m) => m.length), "a, b".split(/,\s*/), /(?<n>b)/.exec("ab").groups.n, JSON.parse('["[["]'))`).
		printed("true true true true true", "2-4-6 1 map aba", `a1b2 ["a", "b"] b ["[["]`)
}

func TestGuardedJSONAndGeneratorsStillWork(t *testing.T) {
	newGame(t, nil).run(`const shared = [1], o = { b: shared, a: { b: shared, c: undefined, d: new Date(0) }, v: vec2(1, 2) };
		log(JSON.stringify(o), JSON.stringify(o, ["a", "b"]), JSON.stringify({ n: 2 }, function (key, v) { return key ? v * this.n : v }, 1), JSON.stringify());
		o.o = o; try { JSON.stringify(o) } catch (e) { log(e.message) }
		function* down(n) { if (n) yield* down(n - 1); yield n }
		log([...down(200)].length, ("x".repeat(1e5) + "!").replace(/!/g, "y".repeat(1e5)).length, Number.parseInt === parseInt)`).
		printed(`{"b":[1],"a":{"b":[1],"d":"1970-01-01T00:00:00.000Z"},"v":[1,2]} {"a":{"b":[1]},"b":[1]} {`, ` "n": 4`, `} undefined`,
			"Converting circular structure to JSON", "201 200000 true")
}

func TestBacktrackingRegularExpressions(t *testing.T) {
	g := newGame(t, nil).run(`globalThis.text = "a".repeat(60) + "!"`)
	defer func(limit time.Duration) { regexp2.DefaultMatchTimeout = limit }(regexp2.DefaultMatchTimeout)
	if regexp2.DefaultMatchTimeout != 2*time.Second {
		t.Errorf("a match may take %v", regexp2.DefaultMatchTimeout)
	}
	regexp2.DefaultMatchTimeout = shortLimit
	for _, use := range []string{`r.test(text)`, `text.match(r)`, `text.replace(r, "")`, `text.search(r)`, `text.split(r)`, `[...text.matchAll(r)]`} {
		mentions(t, g.try(`const r = /^(a|aa)+\1$/g; log(`+use+`)`), "regular expression", "limit", ".js:1:")
	}
	g.run(`onTick(() => { log("once"); /^(a|aa)+\1$/.test(text) })`).frames(3).logged(1, "regular expression")
	g.printed("once")
	g.works()
}
