package scriptjs_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/carina-engine/carina/internal/detmath"
)

func TestASystemMovesItsEntities(t *testing.T) {
	newGame(t, nil).run(`component("Drift", { speed: 1 });
		const fast = spawn("Node").add("Drift", { speed: 2 }), slow = spawn("Node").add("Drift"), still = spawn("Node");
		system("drift", ["Transform", "Drift"], (t, d, dt) => { t.position.x += d.speed * dt });
		wait(1).then(() => log([fast, slow, still].map((n) => Math.round(n.position.x * 60))))`).frames(60).printed("[118, 59, 0]")
}

func TestASystemMayChangeStructure(t *testing.T) {
	g := newGame(t, nil).run(`component("Id", { n: 0 }); component("Seen");
		const nodes = [0, 1, 2, 3, 4].map((n) => spawn("Node").add("Id", { n })), kept = [];
		system("churn", ["Id"], (id, dt, node) => {
			kept.push(id); node.add("Seen");
			if (id.n !== 0) return;
			nodes[2].destroy(); nodes[3].remove("Id");
			for (let i = 0; i < 500; i++) spawn("Node").add("Id", { n: 9 });
		});
		system("views", ["Seen"], (seen) => { globalThis.seen = seen });
		system("kept", ["Transform"], (t) => { globalThis.t = t });
		onFrame(() => log(kept.map((id) => id.n)))`).frames(1)
	g.printed("[0, 1, 4]")
	mentions(t, g.try(`system("churn", ["Id"], () => {})`), `system "churn" exists already`)
	mentions(t, g.restore(g.take()).try(`t.position.x`), "before the world was restored")
}

func TestErrorsInCallbacksAreLoggedOnceAndTheGameGoesOn(t *testing.T) {
	g := newGame(t, nil).run(`component("Count", { n: 0 }); const nodes = ["a", "b", "c"].map((n) => create("Node", "/" + n).add("Count"));
		onTick(() => { throw new Error("tick " + time.tick) });
		system("count", ["Count"], (c, dt, node) => { if (node.name === "b") c.m++; c.n++ });
		setInterval(async () => { await 0; null.x }, 10);
		wait(1).then(() => log(nodes.map((n) => n.n)))`).frames(60)
	g.logged(3, ".js:2:", "Error: tick 1", ".js:3:", `(in system "count", on /b)`, ".js:4:", "unhandled rejection")
	if g.printed("[59, 0, 59]"); g.Err() == nil {
		t.Error("the App has not failed")
	}
}

func TestTimersRunOnGameTime(t *testing.T) {
	newGame(t, nil).run(`const at = (what) => log(what, time.tick, Date.now());
		setTimeout(at, 100, "timeout"); setTimeout(at, 0, "soon"); setTimeout(at, 95, "earlier"); clearTimeout(setTimeout(at, 1, "never"));
		queueMicrotask(() => at("microtask"));
		let n = 0; const id = setInterval(() => { if (++n === 40) { at("interval"); clearInterval(id) } }, 25);
		const stop = onTick(() => { at("tick"); stop() });
		(async () => { await wait(2); at("wait"); await wait(0); at("next"); quit() })()`).frames(200).
		printed("microtask 0 0", "soon 1 16", "tick 1 16", "earlier 6 100", "timeout 6 100", "interval 60 1000", "wait 120 2000", "next 121 2016")
}

func TestATimerKeepsItsRemainingTimeAcrossARestore(t *testing.T) {
	g := newGame(t, nil).frames(5)
	saved := g.take()
	g.run(`wait(1).then(() => log(time.tick))`).frames(50).restore(saved).frames(60).printed("15")
}

func TestFramesCannotChangeTheSimulation(t *testing.T) {
	for _, code := range []string{
		`n.position.x = 1`, `n.scale = 2`, `n.lookAt([1, 0, 0])`, `n.destroy()`, `n.add("Transform")`, `n.parent = null`, `spawn("Node")`,
		`create("Node", "/m")`, `create("Panel", "/new/panel")`, `setTimeout(() => { n.scale = 2 })`, `wait(0).then(() => { n.scale = 2 })`, `resolve()`,
	} {
		g := newGame(t, nil).run(`const n = create("Node", "/n"); let resolve; new Promise((r) => { resolve = r }).then(() => { n.scale = 2 });
			onFrame(() => { ` + code + ` })`).frames(3)
		g.logged(1, "cannot change the simulation")
	}
	newGame(t, nil).run(`onFrame(() => { create("Panel", "/hud").width = 3; create("Node", "/hud/a/b"); spawn("Panel").destroy(); log(lookup("/hud").width) })`).
		frames(1).printed("3")
}

const dice = `import { Behaviour, spawn, wait } from "carina";
	const table = [Math.random(), Math.random()];
	export default class extends Behaviour {
		state = { sum: Math.random(), children: [] };
		tick(dt) {
			this.state.sum += Math.random() ** 1.5 * table[1];
			this.node.position.x += this.state.sum * dt + Date.now() % 7;
			if (Math.random() < 0.2) this.state.children.push(spawn("Node"));
			if (Math.random() < 0.1) this.state.children.shift()?.destroy();
		}
		update() { Math.random(); wait(0).then(() => Math.random()) }
	}`

const casino = `for (const name of "abc") create("Node", "/" + name).add("Script", { source: "dice.js" });
	onFrame(() => { Math.random(); setTimeout(Math.random) })`

func TestTheHashDependsOnlyOnTheSeed(t *testing.T) {
	play := func(seed uint64, rate int) uint64 {
		g := newGame(t, files{"dice.js": dice})
		g.Systems.Clock().Seed = seed
		g.run(casino + `; onTick(() => { lookup("/a").scale = setTimeout(() => {}); if (time.tick === 120) quit() })`)
		for !g.Quitting() {
			g.must(g.Step(time.Second / time.Duration(rate)))
		}
		g.printed()
		return g.hash()
	}
	if want := play(1, 60); play(1, 20) != want || play(1, 240) != want || play(2, 60) == want {
		t.Error("the hash varies with the frame rate, or not with the seed")
	}
}

func TestARestoredGameGoesOnAlike(t *testing.T) {
	g := newGame(t, files{"dice.js": dice}).run(casino).frames(50)
	saved := g.take()
	want := g.frames(50).hash()
	for _, other := range []*game{g, newGame(t, files{"dice.js": dice})} {
		if other.restore(saved).hash() != saved.Hash() {
			t.Error("a restore changed the hash")
		}
		if other.frames(50).hash() != want {
			t.Error("the restored game diverged")
		}
		other.printed()
	}
}

func TestRandomNumbersAreUniform(t *testing.T) {
	// The chi-squared statistic with 15 degrees of freedom passes 37.7 once in 1,000.
	newGame(t, nil).run(`const bins = new Array(16).fill(0), quarter = () => Math.floor(4 * Math.random());
		for (let i = 0; i < 16000; i++) bins[4 * quarter() + quarter()]++;
		log(bins.length, bins.reduce((sum, n) => sum + (n - 1000) ** 2 / 1000, 0) < 37.7)`).printed("16 true")
}

func TestExponentialsAreTheEnginesOwn(t *testing.T) {
	g, code, differs := newGame(t, nil), "", false
	for i := range 100 {
		x := 0.01 + float64(i)*0.0737
		differs = differs || detmath.Pow(x, 2.7) != math.Pow(x, 2.7)
		code += fmt.Sprintf("check(%v, [%v, %v, %v, %v, %v, %[6]v, %[6]v]);", x, detmath.Exp(x), detmath.Sinh(x), detmath.Cosh(x), detmath.Tanh(x), detmath.Pow(x, 2.7))
	}
	if !differs {
		t.Fatal("these numbers cannot tell the two apart")
	}
	g.run(`function check(x, want) {
			let y = x; y **= 2.7;
			const got = [Math.exp(x), Math.sinh(x), Math.cosh(x), Math.tanh(x), Math.pow(x, 2.7), x ** 2.7, y];
			if (got.some((v, i) => v !== want[i])) log(x, got, want);
		}` + code + `log(2 ** 10, 2n ** 70n, (-8) ** (1 / 3))`).printed("1024 1180591620717411303424n NaN")
}

func BenchmarkSystem(b *testing.B) {
	const entities = 10000
	g := newGame(b, nil).run(fmt.Sprintf(`component("Drift", { speed: 1 }); for (let i = 0; i < %d; i++) spawn("Node").add("Drift");
		system("drift", ["Transform", "Drift"], (t, d, dt) => {
			t.position.x += d.speed * dt; t.position.y += d.speed * dt; t.position.z += d.speed * dt;
		})`, entities)).frames(1)
	for _, interpret := range []bool{false, true} {
		b.Run(fmt.Sprint("interpret=", interpret), func(b *testing.B) {
			g.scripts.SetInterpret(interpret)
			for b.Loop() {
				g.must(g.Systems.RunSystem("script.drift"))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*entities), "ns/entity")
		})
	}
}
