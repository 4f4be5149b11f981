package scriptjs_test

import (
	"errors"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/internal/inside/scriptjsx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/snapshot"
)

// loadedFrom restores another game's present state by way of its portable bytes.
func (g *game) loadedFrom(other *game) *game {
	g.t.Helper()
	data, err := other.Snapshots.Marshal(other.take())
	g.must(err)
	s, err := g.Snapshots.Unmarshal(data)
	g.must(err)
	return g.restore(s)
}

func TestFuturesContinueOnTheSideThatAsked(t *testing.T) {
	g := newGame(t, files{"b.js": `import { later } from "carina"; export default class { async start() { await later(); console.log("never") } }`})
	var futures []*registry.Future[int]
	g.Registry.Function("later()", "Waits.", func() *registry.Future[int] {
		futures = append(futures, &registry.Future[int]{})
		return futures[len(futures)-1]
	})
	g.attach("/a", "b.js")
	saved := g.take()
	g.run(`later().then((n) => { create("Node", "/made"); log("tick", n, time.tick) });
		later();
		const stop = onFrame(async () => { stop(); log("frame", await later()) })`).frames(2)
	g.restore(saved).Systems.SetPaused(true)
	futures[0].Settle(1, nil)
	futures[1].Settle(0, errors.New("the disk is full"))
	futures[2].Settle(2, nil)
	futures[3].Settle(3, nil)
	g.printed()
	g.frames(2).printed("frame 3")
	g.Systems.SetPaused(false)
	g.frames(1).logged(1, "code1.js:2:", "unhandled rejection", "the disk is full")
	g.printed("tick 1 1")
}

func TestWhatAHandlerAwaitsInAPauseGoesOnInIt(t *testing.T) {
	g := newGame(t, nil)
	var future *registry.Future[int]
	g.Registry.Function("later()", "Waits.", func() *registry.Future[int] {
		future = &registry.Future[int]{}
		return future
	})
	g.run(`create("Node", "/menu").addSignal("clicked()").on("clicked", async () => {
		log(await later(), time.tick);
		log(await later(), create("Node", "/made").path);
	})`).frames(1).Systems.SetPaused(true)
	j := journal.Of(g.World)
	menu, _ := g.Registry.Lookup("/menu")
	j.Handle("click", func([]byte) { g.must(g.Registry.Emit(menu, "clicked")) })
	j.Post("click", nil)
	g.frames(3).printed()
	future.Settle(7, nil)
	g.frames(2).printed("7 1")
	future.Settle(8, nil)
	g.frames(2).printed("8 /made")
}

func TestAwaitingTicksAndSignals(t *testing.T) {
	newGame(t, nil).run(`const a = create("Node", "/a").addSignal("hit(n)").addSignal("met(a, b)");
		a.post(0.1, "hit", 5).post(0.2, "hit", 6).post(0.3, "met", 1, a);
		(async () => {
			await waitTicks(); log(time.tick); await waitTicks(3); log(time.tick);
			log(await a.once("hit"), time.tick); log((await a.once("met"))[1] === a, time.tick);
		})()`).frames(30).printed("1", "4", "5 6", "true 18")
}

func TestTimersThatNameAMethodPersist(t *testing.T) {
	sources := files{"b.js": behaviour(`
		constructor(node) { super(node); this.after(0.25, "say", "made") }
		start() { this.every(0.1, "say", "every", [this.node]); this.after(0.35, "end"); this.after(1, "say", "late") }
		say(what, list) { log(what, time.tick, list?.[0] === this.node) }
		end() { this.cancel("say") }`)}
	g := newGame(t, sources)
	g.attach("/a", "b.js")
	g.frames(8).printed("every 7 true")
	for _, g := range []*game{newGame(t, sources).loadedFrom(g), g} {
		g.frames(70).printed("every 13 true", "made 16 false", "every 19 true")
	}
}

func TestMistakesInMethodTimers(t *testing.T) {
	for code, want := range map[string]string{
		`this.after(1, "explod")`:              `did you mean "explode"?`,
		`this.after(1, () => {})`:              "give the method's name",
		`this.every(-1, "explode")`:            "not negative",
		`this.after(1, "explode", { f() {} })`: "args[0].f is a function",
	} {
		g := newGame(t, files{"b.js": behaviour(`explode() {} start() { ` + code + ` }`)})
		g.attach("/a", "b.js")
		g.frames(1).logged(1, "b.js:1:", want)
	}
}

func TestTopLevelTimersAreInSnapshots(t *testing.T) {
	const main = `setTimeout(() => log("early", time.tick), 50); setTimeout(() => log("late", time.tick), 250);
		const id = setInterval(() => log("interval", time.tick), 200); setTimeout(() => clearInterval(id), 450);
		const again = () => { log("again", time.tick); setTimeout(again, 300) }; setTimeout(again, 100)`
	g := newGame(t, nil).run(main).frames(10)
	g.printed("early 3", "again 6")
	saved, other := g.take(), newGame(t, nil).run(main).loadedFrom(g)
	rest := []string{"interval 12", "late 15", "interval 24", "again 24"}
	g.frames(30).printed(rest...)
	other.frames(30).printed(rest...)
	g.restore(saved).frames(30).printed(rest...)
}

func TestListenersDoNotDoubleAfterARestore(t *testing.T) {
	g := newGame(t, files{"b.js": behaviour(`start() { this.resume() } resume() { this.node.find("/bell").on("rang", () => log("heard")) }`)})
	g.run(`create("Node", "/bell").addSignal("rang()").post(0.03, "rang")`).attach("/a", "b.js")
	saved := g.frames(1).take()
	for range 5 {
		g.restore(saved).frames(3).printed("heard")
	}
}

func TestStoppedUnstartedAndLeavingBehavioursSurvive(t *testing.T) {
	sources := files{"b.js": behaviour(`state = { n: 0 };
		start() { log("start", this.node.name) } resume() { log("resume") } destroy() { log("destroy", this.state.n) }
		tick() { this.state.n++; if (this.node.name === "bad") null.x }`), "worse.js": `throw 1`}
	g := newGame(t, sources)
	g.attach("/bad", "b.js")
	doomed := g.attach("/doomed", "b.js")
	g.attach("/worse", "worse.js")
	g.frames(3).logged(2)
	g.World.Destroy(doomed)
	g.attach("/new", "b.js")
	g.out.Reset()
	other := newGame(t, sources).loadedFrom(g)
	if other.hash() != g.hash() {
		t.Error("the hash differs after the load")
	}
	for _, g := range []*game{g, other} {
		g.frames(2).run(`log(lookup("/bad").behaviour.state.n, lookup("/worse").behaviour)`).printed("destroy 3", "start new", "1 null")
	}
	if other.hash() != g.hash() {
		t.Error("the hash differs later")
	}
}

// deeds are what the random behaviours do. Each leaves a mark in the hash that
// depends on the order of events.
var deeds = []string{
	`this.mark(Math.random())`,
	`this.after(Math.random() / 10, "mark", Math.random())`,
	`this.after(0.05, "deed")`,
	`this.every(0.04, "mark", 7)`,
	`this.cancel("mark")`,
	`this.props.gain = Math.random()`,
	`hub.post(0.03, "ping", this.state.sum % 5)`,
	`this.other()?.behaviour?.mark(3)`,
	`this.other()?.emit("poke", 2)`,
	`this.state.friend = this.other()`,
	`this.state.friend?.alive && this.state.friend.destroy()`,
	`query("Script").length < 12 && make()`,
	`this.node.source = "a.js"`,
	`Math.random() < 0.2 && null.x`,
}

func TestHalfALoadAndHalfHashAsTheWhole(t *testing.T) {
	class := func(t *rapid.T) string {
		deed := rapid.SampledFrom(deeds)
		return fmt.Sprintf(`import { Behaviour, query } from "carina"; import { hub, make } from "./hub";
			setInterval(() => { hub.position.z = (hub.position.z * 3 + hub.position.x + 1) %% 100 }, 70);
			export default class extends Behaviour {
				props = { gain: 1 }; state = { sum: this.props.gain };
				other() { const all = query("Script"); return all[Math.floor(Math.random() * all.length)] }
				mark(x) { this.state.sum = (this.state.sum * 3 + x * this.props.gain + hub.position.x) %% 1000; hub.position.x = this.state.sum }
				resume() { hub.on("ping", (n) => { this.state.pings = (this.state.pings ?? 0) + n }) }
				start() { this.resume(); %s; %s }
				deed() { %s }
				signal(name, n) { this.mark(n) }
				tick() { this.mark(1); if (Math.random() < 0.3) { %s } }
				destroy() { hub.position.y += this.state.sum }
			}`, deed.Draw(t, "start"), deed.Draw(t, "start"), deed.Draw(t, "later"), deed.Draw(t, "tick"))
	}
	rapid.Check(t, func(t *rapid.T) {
		sources := files{"a.js": class(t), "b.js": class(t), "hub.js": `import { create, spawn } from "carina";
			export const hub = create("Node", "/hub").addSignal("ping(n)");
			export const make = () => spawn("Node").addSignal("poke(n)").add("Script", { source: Math.random() < 0.5 ? "a.js" : "b.js" });`}
		begin := func() *game {
			return newGame(t, sources).run(`import { make } from "./hub"; make(); make(); setInterval(make, 150); setTimeout(make, 120)`)
		}
		half := rapid.IntRange(0, 20).Draw(t, "ticks")
		whole := begin()
		if half > 0 {
			whole.frames(half)
		}
		resumed := begin().loadedFrom(whole)
		for tick := range half + 1 {
			if whole.hash() != resumed.hash() {
				t.Fatalf("the hash differs %d ticks after the load\n%s\n%s", tick, &whole.log, &resumed.log)
			}
			whole.frames(1)
			resumed.frames(1)
		}
	})
}

// recordV1 is a running behaviour with the state { n: [true] }, a stopped one,
// and a timer of each kind.
const recordV1 = "\x01\x02" +
	"\x00\x05\x00\x00\x00\x01\x00\x00\x00\x04b.js\x07\x07\x01\x01n\x06\x01\x03" +
	"\x01\x06\x00\x00\x00\x01\x00\x00\x00\x04b.js\x00" +
	"\x03" +
	"\x00\x03say\x00" + timesV1 + "\x02\x06\x00" +
	"\x01\x04m.js\x00" + timesV1 + "\x00" +
	"\x02\x04m.js\x01"

const timesV1 = "\x00\x00\x00\x00\x00\x00\x04\x40\x00\x00\x00\x00\x00\x00\x08\x40\x00\x00\x00\x00\x00\x00\xf0\xbf"

func TestTheRecordsFormat(t *testing.T) {
	if again, _, err := scriptjs.Reencode([]byte(recordV1)); err != nil || string(again) != recordV1 {
		t.Errorf("version 1 came back as %q, %v", again, err)
	}
	for n := 1; n < len(recordV1); n++ {
		_, _, err := scriptjs.Reencode([]byte(recordV1[:n]))
		mentions(t, err, "damaged")
	}
	_, _, err := scriptjs.Reencode([]byte("\x02" + recordV1[1:]))
	mentions(t, err, "has version 2")
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(recordV1))
	g := newGame(f, nil)
	f.Fuzz(func(t *testing.T, data []byte) {
		once, states, err := scriptjs.Reencode(data)
		if err != nil {
			return
		}
		if twice, _, err := scriptjs.Reencode(once); err != nil || string(twice) != string(once) {
			t.Fatalf("what was written reads as %q, %v", twice, err)
		}
		for _, state := range states {
			if err := g.scripts.DecodeState(state); err != nil {
				t.Fatalf("an accepted state does not decode: %v", err)
			}
		}
	})
}

func TestAKeptHandleNeverMeansAnotherEntity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Each node has a number of its own as its x, and the first is made at set-up.
		begin := func() *game {
			return newGame(t, nil).run(`let next = 0; const kept = new Map([[spawn("Node"), 0]]);
				globalThis.more = () => kept.set(spawn("Node", { position: [++next, 0, 0] }).add(tag()), next);
				const tag = () => { component("T" + next); return "T" + next };
				globalThis.check = () => {
					for (const [node, x] of kept) if (node.alive ? node.position.x !== x : x === 0) log("wrong", x);
					for (const node of query("Transform")) kept.set(node, node.position.x);
				};
				globalThis.alive = () => log([...kept.keys()].filter((node) => node.alive).length === query("Transform").length)`).frames(1)
		}
		g := begin()
		shell := scriptjsx.NewShell(g.scripts)
		eval := func(code string) {
			_, err := shell(code)
			g.must(err)
		}
		saves := []*snapshot.Snapshot{g.take()}
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, 9), 1, 25).Draw(t, "steps") {
			switch {
			case step < 3:
				eval("more()")
			case step < 5:
				saves = append(saves, g.take())
				g.restore(saves[len(saves)-1])
				eval("alive()") // nothing is lost by going nowhere
				g.printed("true")
			default:
				g.restore(saves[step%len(saves)])
			}
			eval("check()")
			g.printed()
		}
	})
}

func TestHandlesAcrossProcessesAndRewinds(t *testing.T) {
	const main = `globalThis.first = spawn("Node"); globalThis.named = create("Node", "/a")`
	saved := newGame(t, nil).run(main).frames(2).run(`spawn("Node"); first.position.x = 7`)
	g := newGame(t, nil).run(main).frames(1).run(`setTimeout(() => { globalThis.mine = spawn("Node") })`).frames(1).loadedFrom(saved)
	g.run(`log(first.position.x, named.alive, mine.alive); globalThis.all = query("Transform")`).printed("7 true false")
	g.frames(3).loadedFrom(saved).run(`log(all.every((node) => node.alive))`).printed("true")
}
