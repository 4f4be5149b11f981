package scriptjs_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

var guardFiles = files{
	"base.ts": `import { Behaviour } from "carina"; export class Base extends Behaviour { props = { hp: 10 } }`,
	"guard.ts": `import { vec3, wait } from "carina"; import { Base } from "./base";
		export default class Guard extends Base {
			props = { speed: 2, name: "Bob", target: null, home: vec3(1, 2, 3), route: [0], gun: { rate: 1, loud: true } };
			state = { hp: this.props.hp };
			constructor(node) { super(node); console.log("made") }
			hurt(n: number) { return this.state.hp -= n }
			async fall() { await wait(0.1); console.log("fell") }
			fail() {
				throw new Error("no") }
		}`,
}

func TestPropsAreCheckedWithoutConstructing(t *testing.T) {
	g := newGame(t, guardFiles).run(`create("Node", "/a")`)
	for props, want := range map[string]string{
		`{ sped: 3 }`:                         `guard.ts has no prop "sped"; did you mean "speed"?`,
		`{ speed: "fast" }`:                   `the prop "speed" of guard.ts: expected a number, got "fast"`,
		`{ hp: NaN }`:                         "expected a finite number",
		`{ home: [1, 2] }`:                    `the prop "home"`,
		`{ target: 3 }`:                       "expected an entity",
		`{ route: [1, "x"] }`:                 "item 1: expected a number",
		`{ gun: { rat: 1 } }`:                 `did you mean "rate"?`,
		`{ speed() {} }`:                      "speed: a function",
		`{ target: create("Panel", "/hud") }`: "by its path",
	} {
		mentions(t, g.try(`lookup("/a").add("Script", { source: "guard.ts", props: `+props+` })`), "/a", want)
	}
	g.run(`log(lookup("/a").has("Script"))`).printed("false")
	props, err := g.scripts.Props("guard.ts")
	g.must(err)
	var got []string
	for _, p := range props {
		got = append(got, p.Name+" "+p.Type)
	}
	want := []string{"hp number", "speed number", "name string", "target node", "home vec3", "route list", "gun object"}
	if g.printed(); !slices.Equal(got, want) || props[4].Default != geom.V3(1, 2, 3) {
		t.Errorf("the props are %v", props)
	}
}

func TestPropsAreOneStoreForAll(t *testing.T) {
	g := newGame(t, guardFiles).run(`create("Node", "/post");
		const a = create("Node", "/a").add("Script", { source: "guard.ts", props: { hp: 5, target: "../post", gun: { rate: 4 } } });
		const { props, state } = a.behaviour;
		log(state.hp, props.speed, props.target.name, props.gun.rate, props.gun.loud);
		a.setProp("speed", 3); log(props.speed);
		props.home = [4, 5, 6]; props.home.x = 9; log(a.getProp("home"), props.home, Object.keys(a.props).join());
		a.props = { name: "Al" }; log(props.name, props.speed, a.listProps()[2].value)`)
	g.printed("made", "5 2 post 4 true", "3", "[4, 5, 6] [4, 5, 6] gun,home,hp,speed,target", "Al 2 Al")
	mentions(t, g.try(`lookup("/a").behaviour.props.sped`), `did you mean "speed"?`)

	e, _ := g.Registry.Lookup("/a")
	for _, line := range []string{"setprops hp 8 name Jo", "setprop home 7 8 9"} {
		var args []any
		for _, word := range strings.Fields(line)[1:] {
			args = append(args, registry.Word(word))
		}
		command, err := g.Registry.Command(e, strings.Fields(line)[0])
		g.must(err)
		_, err = command.Run(e, e, args...)
		g.must(err)
	}
	saved := g.take()
	g.World.Set(e, scriptjs.Script("guard.ts").With("hp", 1))
	const show = `const { props } = lookup("/a").behaviour; log(props.hp, props.name, props.home)`
	g.run(show).printed("1 Bob [1, 2, 3]")
	g.restore(saved).run(show).printed("made", "8 Jo [7, 8, 9]")
}

func TestAClonesPropsMeanItsOwnNodes(t *testing.T) {
	newGame(t, guardFiles).run(`create("Node", "/a").add("Script", { source: "guard.ts", props: { target: create("Node", "/a/post") } });
		log(lookup("/a").clone("/b").getProp("target").path)`).printed("/b/post")
}

func TestAPropFromGoIsCheckedAtTheStart(t *testing.T) {
	g := newGame(t, guardFiles)
	_, err := g.Registry.Place("/a", scene.At(0, 0, 0), scriptjs.Script("guard.ts").With("sped", 3).With("hp", 4))
	g.must(err)
	g.frames(2).logged(1, "/a", `did you mean "speed"?`)
	g.run(`log(lookup("/a").behaviour.state.hp)`).printed("made", "4")
}

func TestCallingABehaviour(t *testing.T) {
	sources := files{"bullet.js": behaviour(`start() { this.node.find("/a").behaviour.fall(); this.node.destroy() }`)}
	maps.Copy(sources, guardFiles)
	g := newGame(t, sources)
	e := g.attach("/a", "guard.ts")
	if left, err := g.scripts.Call(e, "hurt", 3); left != 7.0 || err != nil {
		t.Errorf("hurt gave %v, %v", left, err)
	}
	_, err := g.scripts.Call(e, "hrut")
	mentions(t, err, "/a", `did you mean "hurt"?`)
	_, err = g.scripts.Call(e, "fail")
	mentions(t, err, "/a", "guard.ts:9:", "Error: no")
	_, err = g.scripts.Call(ecs.Entity{}, "hurt")
	mentions(t, err, "no behaviour")

	saved := g.take()
	g.run(`import Guard from "./guard"; const b = globalThis.kept = lookup("/a").behaviour;
		log(b instanceof Guard, b.hurt(1), lookup("/a").call("hurt", 1), "hurt" in b, "heal" in b)`).printed("made", "true 6 5 true false")
	g.restore(saved).run(`log(kept.hurt(1))`).printed("made", "6")
	g.attach("/bullet", "bullet.js")
	g.frames(10).printed("fell")
}

func TestTheSignalHookAndItsErrors(t *testing.T) {
	g := newGame(t, files{
		"ear.js": behaviour(`signal(name, n) { log(this.node.name, name, n); if (n === 2) throw new Error("deaf") }
			destroy() { this.node.emit("hit", 9) }`),
		"spy.js":   behaviour(`start() { this.node.find("/ear").on("hit", () => { throw new Error("seen") }) } tick() { log("spy") }`),
		"mouth.js": behaviour(`tick() { this.node.find("/ear").emit("hit", time.tick); log("said") }`),
	})
	g.run(`create("Node", "/ear").addSignal("hit(n)").add("Script", { source: "ear.js" }).emit("hit", 0);
		create("Node", "/other").addSignal("hit(n)").add("Script", { source: "ear.js" }).emit("hit", 0).destroy()`).printed("ear hit 0", "other hit 0")
	g.attach("/spy", "spy.js")
	g.attach("/mouth", "mouth.js")
	g.frames(3).logged(2, "seen (in the behaviour of /spy)", "deaf (in the behaviour of /ear)")
	g.printed("ear hit 1", "said", "ear hit 2", "said", "said")
}

func TestAMisnamedHookGetsOneWarning(t *testing.T) {
	g := newGame(t, files{"b.js": behaviour(`onTick() {} Start() {} udpate() {} kick() {} restart() {} destroy() {} onDestroy() {} get x() { throw 1 }`)})
	g.attach("/a", "b.js")
	g.attach("/b", "b.js")
	if g.frames(2); strings.Count(g.log.String(), "\n") != 3 {
		t.Errorf("logged:\n%s", &g.log)
	}
	g.logged(0, "b.js", "onTick(); did you mean the hook tick()?", "Start()", "udpate()")
}

func TestClassesRunInTheOrderOfTheirSourcesAndHaveRows(t *testing.T) {
	say := behaviour(`tick() { log(this.node.name) } update() {}`)
	g := newGame(t, files{"a.js": say, "b.js": say, "c.js": say}).run(`onTick(() => log("."))`)
	g.attach("/b", "b.js")
	g.frames(1).printed("b", ".")
	g.attach("/c", "c.js")
	g.attach("/a", "a.js")
	g.frames(2).printed("a", "b", "c", ".", "a", "b", "c", ".")
	var rows []string
	for _, row := range g.Systems.Profile() {
		if name, ok := strings.CutPrefix(row.System, "behaviour."); ok {
			rows = append(rows, name)
		}
	}
	if diff := cmp.Diff([]string{"a.js", "b.js", "c.js", "a.js.update", "b.js.update", "c.js.update"}, rows); diff != "" {
		t.Error(diff)
	}
}

func TestEachHookOfABatchIsAsIfCalledAlone(t *testing.T) {
	g := newGame(t, files{"b.js": behaviour(`async tick() {
		const { name } = this.node;
		log(name); await 0; log(name, "again");
		if (name === "b") throw new Error("late") }`)})
	for _, name := range []string{"a", "b", "c"} {
		g.attach("/"+name, "b.js")
	}
	g.frames(2).logged(1, "b.js:4:", "unhandled rejection: Error: late (in the behaviour of /b)")
	g.printed("a", "a again", "b", "b again", "c", "c again", "a", "a again", "c", "c again")
}

func TestTheTimeLimitIsForEachHookOfABatch(t *testing.T) {
	g := newGame(t, files{
		"slow.js": `import { nap } from "carina"; export default class { tick() { for (let i = 0; i < 5; i++) nap() } }`,
		"loop.js": behaviour(`tick() { for (;;); }`),
	})
	g.Registry.Function("nap()", "Sleeps.", func() { time.Sleep(2 * time.Millisecond) })
	g.scripts.SetLimits(200*time.Millisecond, 1<<30)
	for i := range 30 {
		g.attach(fmt.Sprint("/slow", i), "slow.js")
		g.attach(fmt.Sprint("/loop", i), "loop.js")
	}
	g.frames(1).logged(1, "loop.js:1:", "ran for more than", "the behaviour of /loop0")
}

func TestAnErrorInAFrameLeavesTheSimulationAlone(t *testing.T) {
	play := func(update string) *game {
		g := newGame(t, files{"b.js": behaviour(`state = { n: 0 }; tick() { this.state.n++ } update() { log("update"); ` + update + ` }`)})
		g.attach("/a", "b.js")
		return g.frames(3)
	}
	g := play(`null.x`)
	if g.logged(1, "the behaviour of /a"); g.hash() != play("").hash() {
		t.Error("it shows in the hash")
	}
	g.printed("update")
}
