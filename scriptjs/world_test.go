package scriptjs_test

import (
	"testing"
	"time"

	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/tween"
)

func TestSpawnMany(t *testing.T) {
	newGame(t, nil).run(`component("Boid", { speed: 1, trail: [1, 2, 3, 4, 5] }); component("Chief");
		const all = spawnMany("Node", 3, { scale: 2, Boid: { speed: 0 } }, (i) => i === 1 ? { position: [i, 0, 0], Boid: { speed: 7 }, Chief: {} } : undefined);
		for (const n of all) log(n.position, n.scale.x, n.speed, n.has("Chief"));
		log(query("Chief")[0] === all[1], spawnMany("Node", 0).length, spawnMany("Node", 2, (i) => ({ worldPosition: [0, i, 0] }))[1].position)`).
		printed("[0, 0, 0] 2 0 false", "[1, 0, 0] 2 7 true", "[0, 0, 0] 2 0 false", "true 0 [0, 1, 0]")
}

func TestAFailedSpawnManyLeavesNothing(t *testing.T) {
	g := newGame(t, nil)
	for code, want := range map[string]string{
		`spawnMany("Node", 9, {}, (i) => i < 5 ? {} : { positiom: 1 })`:            `new Node 5 has no property "positiom"; did you mean "position"?`,
		`spawnMany("Node", 9, (i) => ({ position: [0, 0, 5 / (5 - i)] }))`:         "new Node 5.position: z: expected a finite number",
		`spawnMany("Node", 9, (i) => { if (i > 3) throw new RangeError("mine") })`: "RangeError: mine",
		`spawnMany("Node", 9, (i) => i)`:                                           "expected an object of properties", `spawnMany("Node", 1e9)`: "limit", `spawnMany("Node", -1)`: "from 0",
		`spawnMany("Node", 1.5)`: "whole number", `spawnMany("Nod", 1)`: `did you mean "Node"`, `spawnMany("Node", 1, {}, 3)`: "expected a function",
	} {
		mentions(t, g.try(code), want, ".js:1:")
	}
	g.scripts.SetLimits(shortLimit, 1<<30)
	mentions(t, g.try(`try { spawnMany("Node", 9, (i) => { while (i > 3); }) } catch {}`), "limit for one call")
	g.scripts.SetLimits(time.Minute, 1<<30)
	g.run(`onFrame(() => { log(spawnMany("Panel", 2).length); spawnMany("Node", 2) })`).frames(1).logged(1, "cannot change the simulation")
	g.run(`log(query("Transform").length)`).printed("2", "0")
}

func BenchmarkSpawn100000(b *testing.B) {
	for b.Loop() {
		g := newGame(b, nil)
		g.must(g.Use(&render.Plugin{}))
		g.run(`component("Boid", { velocity: [0, 0, 0] });
			spawnMany("Shape", 1e5, { shape: "box", Boid: {} }, (i) => ({ position: [i, 0.5, 0], Boid: { velocity: [0, i / 7, 1] } }))`)
	}
}

func TestQueryWorksAnywhere(t *testing.T) {
	g := newGame(t, files{"b.js": `import { Behaviour, query } from "carina";
		export default class extends Behaviour { start() { console.log("start", query("Transform").length) } }`})
	g.run(`const count = (where) => log(where, query("Transform").length);
		spawn("Node").add("Script", { source: "b.js" }); count("top");
		system("s", ["Script"], () => { spawn("Node"); count("system") }); onFrame(() => count("frame")); setTimeout(() => count("timer"), 0)`)
	g.frames(1).printed("top 1", "timer 1", "start 1", "system 2", "frame 2")
}

func TestNamesFollowANodesComponents(t *testing.T) {
	newGame(t, nil).run(`component("A", { size: 1 }); component("B", { size: 2 }); const n = spawn("Node").add("B"), say = () => { try { log(n.size) } catch { log("none") } };
		say(); say(); n.add("A"); say(); n.remove("A"); say(); n.remove("B"); say(); n.add("B"); n.destroy(); spawn("Node").add("B"); say()`).
		printed("2", "2", "1", "2", "none", "none")
}

func TestTweensFromScripts(t *testing.T) {
	g := newGame(t, nil)
	g.must(g.Use(&tween.Plugin{}))
	g.run(`const n = create("Node", "/n");
		(async () => {
			log(await n.tween({ position: [0, 3, 0] }, 0.5, { ease: "outCubic" }), n.position, n.isTweening());
			const spin = n.tween({ scale: 2 }, 1, { loop: true, pingPong: true });
			n.stopTweens("scale");
			log(await spin);
		})()`)
	g.frames(15).run(`log(lookup("/n").position.y)`).printed("2.625")
	g.frames(20).printed("true [0, 3, 0] false", "false")
	mentions(t, g.try(`lookup("/n").tween({ scale: 1 }, 1, { ease: "outCubik" })`), `did you mean "outCubic"`, ".js:1:")
	g.run(`onFrame(() => lookup("/n").tween({ scale: 1 }, 1))`).frames(1).logged(1, "cannot change the simulation")
}

func TestGoCallsScripts(t *testing.T) {
	type weapon struct {
		Name   string
		Damage int
	}
	g := newGame(t, files{"rules.ts": `import { bonus, spawn } from "carina";
		console.log("once");
		export const upgrade = (w: { name: string; damage: number }, by: number[]) => ({ name: w.name + "+", damage: w.damage + bonus(by) });
		export function fail() {
			throw new Error("no");
		}
		export const make = () => void spawn("Node");
		export function hang() { for (;;); }`})
	g.Registry.Function("bonus(list)", "", func(list []int) int { return list[0] * list[1] })
	got, err := scriptjs.Call[weapon](g.scripts, "rules.ts", "upgrade", weapon{"axe", 1}, []int{2, 3})
	if g.must(err); got != (weapon{"axe+", 7}) {
		t.Errorf("got %+v", got)
	}
	_, err = scriptjs.Call[int](g.scripts, "rules.ts", "upgrade", weapon{}, []int{2, 3})
	mentions(t, err, "the result of upgrade: expected a whole number")
	_, err = scriptjs.Call[any](g.scripts, "rules.ts", "fail")
	mentions(t, err, "rules.ts:5:", "Error: no")
	_, err = scriptjs.Call[any](g.scripts, "rules.ts", "upgade")
	mentions(t, err, "rules.ts", `did you mean "upgrade"`)

	var inTick, inFrame error
	g.OnTick("tick", func(systems.Tick) { _, inTick = scriptjs.Call[any](g.scripts, "rules.ts", "make") })
	g.OnFrame("frame", func(systems.Tick) { _, inFrame = scriptjs.Call[any](g.scripts, "rules.ts", "make") })
	g.frames(1).must(inTick)
	mentions(t, inFrame, "cannot change the simulation")
	g.scripts.SetLimits(shortLimit, 1<<30)
	_, err = scriptjs.Call[registry.Callable](g.scripts, "rules.ts", "hang")
	mentions(t, err, "rules.ts:8:", "limit for one call")
	g.printed("once")
}
