package scriptjs_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

func (g *game) attach(path string, source asset.ID) ecs.Entity {
	g.t.Helper()
	e, err := g.Registry.Place(path, scene.At(0, 0, 0), scriptjs.Script(source))
	g.must(err)
	return e
}

func behaviour(body string) string {
	return `import { Behaviour, create, onTick, time, wait } from "carina"; const { log } = console; export default class extends Behaviour { ` + body + ` }`
}

var talker = files{
	"say.ts": `export const say = (hook: string, node: unknown, ...rest: unknown[]) => console.log(hook, String(node), ...rest)`,
	"talker.ts": `import { say } from "./say"; ` + behaviour(`
		state = { ticks: 0, name: this.node.name };
		start() { say("start", this.node) }
		resume() { say("resume", this.node, this.state) }
		tick(dt: number) { say("tick", this.node, ++this.state.ticks, dt === 1 / 60) }
		update() { say("update", this.node) }
		destroy() { say("destroy", this.node, this.node.alive) }`),
	"plain.js": `export default class { start() { console.log("plain", this.node.name, this.state) } }`,
}

func TestHooksRunInTheOrderOfStarting(t *testing.T) {
	g := newGame(t, talker)
	b := g.attach("/b", "talker.ts")
	g.frames(1).printed("start /b", "tick /b 1 true", "update /b")
	g.run(`component("Tag"); create("Node", "/up/a").add("Script", { source: "talker.ts" }); lookup("/b").add("Tag")`).printed()
	g.frames(1).printed("start /up/a", "tick /b 2 true", "tick /up/a 1 true", "update /b", "update /up/a")
	mentions(t, g.try(`destroy("/")`), "cannot destroy /")
	g.run(`destroy("/up")`).printed("destroy /up/a true")
	g.World.Destroy(b)
	g.frames(2).printed("destroy /b false")
}

func TestRemovingOrChangingTheScript(t *testing.T) {
	g := newGame(t, talker)
	e := g.attach("/a", "talker.ts")
	g.frames(1).out.Reset()
	g.run(`lookup("/a").remove("Script").add("Script", { source: "talker.ts" })`).frames(1).printed("destroy /a true", "start /a", "tick /a 1 true", "update /a")
	g.World.Set(e, scriptjs.Script("plain.js"))
	g.frames(2).printed("destroy /a true", "plain a {}")
}

func TestRestoredBehavioursResume(t *testing.T) {
	g := newGame(t, talker)
	g.attach("/a", "talker.ts")
	saved := g.frames(2).take()
	g.attach("/later", "talker.ts")
	g.frames(2).out.Reset()
	g.restore(saved).frames(1).printed(`resume /a { ticks: 2, name: "a" }`, "tick /a 3 true", "update /a")
}

func TestTimersEndWithTheirBehaviour(t *testing.T) {
	g := newGame(t, files{"b.js": behaviour(`
		async start() {
			await wait(0);
			setInterval(() => log("interval"), 100); onTick(() => time.tick > 4 && log("tick"));
			await wait(0.1); log("waited");
		}
		destroy() { setTimeout(() => log("farewell"), 100) }`)})
	e := g.attach("/a", "b.js")
	saved := g.frames(4).take()
	g.World.Destroy(e)
	g.frames(20).printed("farewell")
	g.attach("/b", "b.js")
	g.frames(3).out.Reset()
	g.restore(saved).frames(20).printed()
}

func TestABehaviourMayDestroyItselfAndOthers(t *testing.T) {
	g := newGame(t, files{"b.js": behaviour(`
		tick() { log("tick", this.node.name); this.node.parent.destroy() }
		destroy() { log("destroy", this.node.name); this.node.destroy() }`)})
	g.attach("/up/a", "b.js")
	g.attach("/up/b", "b.js")
	g.frames(2).printed("tick a", "destroy a", "destroy b")
}

func TestAnErrorStopsOnlyItsBehaviour(t *testing.T) {
	g := newGame(t, files{"b.ts": behaviour(`
		tick(): void { this.node.position.x++;
			if (this.node.name !== "good") this.node.posiiton }`)})
	for i := range 200 {
		g.attach(fmt.Sprint("/bad", i), "b.ts")
	}
	g.attach("/good", "b.ts")
	g.frames(5).logged(1, "b.ts:3:", `/bad0 has no property "posiiton"`, "(in the behaviour of /bad0)")
	g.run(`log(lookup("/good").position.x, lookup("/bad7").position.x)`).printed("5 1")
}

func TestBrokenBehaviours(t *testing.T) {
	for source, want := range map[string]string{
		"\nexport default class {":                                  "b.js:2:",
		"export const x = 1":                                        "b.js: TypeError: a behaviour's module needs a class",
		"\nthrow new Error('top')":                                  "b.js:2:7: Error: top",
		behaviour(`tick = 3`):                                       "tick must be a method, not 3",
		behaviour("async start() { await wait(0);\nnull.x }"):       "b.js:2:6: unhandled rejection",
		behaviour(`update() { this.node.position.x = 1 }`):          "cannot change the simulation",
		behaviour(`constructor(n) { super(n); throw new Error() }`): "b.js:1:",
	} {
		g := newGame(t, files{"b.js": source})
		g.attach("/a", "b.js")
		g.attach("/b", "b.js")
		g.frames(4).logged(1, want, "the behaviour of /a")
		g.hash()
	}
}

func TestALocalBehaviourIsNoPartOfTheSimulation(t *testing.T) {
	sources := files{"b.js": behaviour(`state = { f() {} }; start() { log("start") } tick() { Math.random() } update() { this.node.width++ }`)}
	g := newGame(t, sources).run(`create("Panel", "/hud").add("Script", { source: "b.js" })`).frames(3)
	if g.hash() != newGame(t, nil).frames(3).hash() {
		t.Error("it shows in the hash")
	}
	g.restore(g.take()).frames(1).run(`log(lookup("/hud").width)`).printed("start", "4")
}

// withState returns a game whose one behaviour has run some code on its state, s.
func withState(t tester, code, check string) *game {
	g := newGame(t, files{"b.js": behaviour(`start() { const s = this.state, { node } = this; ` + code + ` } resume() { const s = this.state; ` + check + ` }`)})
	g.attach("/a", "b.js")
	return g.frames(1)
}

func TestStateThatCannotBeSaved(t *testing.T) {
	for code, want := range map[string]string{
		`s.list = [1, { "on hit": () => {} }]`:               `state.list[1]."on hit" is a function`,
		`s.a = { b: [] }; s.a.b.push(s.a)`:                   "state.a.b[0] refers back to an object that contains it",
		`s.seen = new Set()`:                                 "state.seen is an instance of Set",
		`s.n = 1n`:                                           "state.n is 1n",
		`s.home = node.position`:                             "state.home is a live view of position; keep position.clone() instead",
		`s.t = node.Transform`:                               "state.t is a view",
		`s.hud = create("Panel", "/hud")`:                    "state.hud is the local object /hud",
		`for (let i = 0, o = s; i < 300; i++) o = o.x = {}`:  "nested deeper than the limit of 256",
		`this.state = { get x() { throw new Error("no") } }`: "Error: no",
	} {
		_, err := withState(t, code, "").Snapshots.Hash()
		mentions(t, err, want, "b.js", "the behaviour of /a")
	}
}

func TestStateKeepsWhatAScriptCanTell(t *testing.T) {
	g := withState(t, `const shared = [1], dead = create("Node", "/dead"); dead.destroy();
		Object.assign(s, { z: -0, a: NaN, u: undefined, lone: "\ud800é", shared, again: shared, node, dead, at: node.position.clone() });
		s.odd = JSON.parse('{"__proto__": 1}')`,
		`log(Object.keys(s).join(), Object.is(s.z, -0), s.a, s.lone === "\ud800é", s.shared === s.again, s.node === this.node, s.dead.alive, s.at, s.odd)`)
	saved := g.take()
	g.restore(saved).frames(1).printed("z,a,u,lone,shared,again,node,dead,at,odd true NaN true true true false [0, 0, 0] { __proto__: 1 }")
	if withState(t, `s.n = 0.5 * 4; s.t = "a".repeat(40) + "b"; s.x = 0 / 0`, "").hash() != withState(t, `s.n = 2; s.t = "a".repeat(40).concat("b"); s.x = -NaN`, "").hash() {
		t.Error("equal states hash differently")
	}
	if withState(t, `s.n = 1`, "").hash() == withState(t, `s.n = "1"`, "").hash() {
		t.Error("different states hash alike")
	}
}

func plainValue(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Float64().AsAny(), rapid.String().AsAny()}
	if depth > 0 {
		inner := plainValue(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(rapid.StringN(0, 3, -1), inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestStateSurvivesASnapshot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, _ := json.Marshal(plainValue(3).Draw(t, "state"))
		g := withState(t, "s.v = "+string(text), "log(JSON.stringify(s.v) === JSON.stringify("+string(text)+"))")
		saved := g.take()
		want := g.frames(1).hash()
		if g.restore(saved).frames(1).printed("true"); g.hash() != want {
			t.Fatalf("the hash differs")
		}
	})
}

func TestDamagedStateIsRefused(t *testing.T) {
	g := newGame(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		if err := g.scripts.DecodeState(rapid.SliceOf(rapid.ByteMax(13)).Draw(t, "bytes")); err != nil {
			mentions(t, err, "damaged")
		}
	})
}

func TestAllocationsDoNotGrowWithBehaviours(t *testing.T) {
	allocations := func(count int) float64 {
		g := newGame(t, files{"b.js": behaviour(`tick() {} update() {}`)})
		for range count {
			g.attach("", "b.js")
		}
		g.frames(3)
		return testing.AllocsPerRun(20, func() { _ = g.RunFrames(1) })
	}
	// The interpreter makes a stack each time that it is entered.
	if one, many := allocations(1), allocations(300); many != one {
		t.Errorf("a frame allocates %v times with one behaviour, and %v times with many", one, many)
	}
}

func BenchmarkStartUp(b *testing.B) {
	for b.Loop() {
		g := newGame(b, nil).run("")
		g.must(g.Close())
	}
}
