package scriptjs_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

// Sample has a field of each kind that compiled systems know.
type Sample struct {
	A, B   float64
	F      float32
	Ranged float32 `min:"-100" max:"100"`
	V      geom.Vec3
	Size   geom.Vec3 `carina:",uniform"`
	I8     int8
	U8     uint8
	On     bool
	I16    int16
	U16    uint16
	I32    int32
	U32    uint32
	I64    int64
	U64    uint64
	Fixed  float32 `carina:",readonly"`
}

// Vetted has a check, which only the interpreter can run.
type Vetted struct{ X float32 }

var awkward = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, 3, 0.5, -0.5, 2.5, -2.5, 0.1, 7, 100, -129, 256, 1e-310, 1e300, -1e39,
	1 << 31, 1<<32 + 5, 1 << 53, -1 << 63, 0.49999999999999994, math.NaN(), math.Inf(1), math.Inf(-1),
}

// sampleGame has n entities whose samples hold awkward numbers, in two tables.
func sampleGame(t tester, sources files, n int, seed uint64) *game {
	g := newGame(t, sources)
	registry.Component[Sample](g.Registry)
	registry.Component[Vetted](g.Registry).Check(func(*Vetted) error { return nil })
	samples, vetted := ecs.NewMap[Sample](g.World), ecs.NewMap[Vetted](g.World)
	draw := func() uint64 {
		seed = seed*6364136223846793005 + 1442695040888963407
		return seed >> 33
	}
	number := func() float64 { return awkward[draw()%uint64(len(awkward))] }
	for i := range n {
		e, bits := g.World.Spawn(), int64(draw()<<33|draw())>>(draw()%64)
		samples.Set(e, Sample{
			A: number(), B: number(), F: float32(number()), V: geom.V3(float32(number()), float32(i), float32(number())), On: draw()%2 == 0,
			I8: int8(bits), U8: uint8(bits), I16: int16(bits), U16: uint16(bits), I32: int32(bits), U32: uint32(bits), I64: bits, U64: uint64(bits),
		})
		if i%7 == 6 {
			vetted.Set(e, Vetted{})
		}
	}
	return g
}

// samples shows every bit of the entities' samples.
func (g *game) samples() (rows []string) {
	samples := ecs.NewMap[Sample](g.World)
	for e := range ecs.NewQuery(g.World, ecs.With[Sample]()).Entities() {
		s := samples.Read(e)
		rows = append(rows, fmt.Sprint(e, *s, math.Float64bits(s.A), math.Float64bits(s.B), math.Float32bits(s.F), math.Float32bits(s.Ranged),
			math.Float32bits(s.V.X), math.Float32bits(s.V.Y), math.Float32bits(s.V.Z), math.Float32bits(s.Size.Z)))
	}
	return rows
}

func (g *game) lastSystem() scriptjs.SystemInfo {
	all := g.scripts.Systems()
	return all[len(all)-1]
}

// agree runs code compiled and interpreted, and returns how its last system ran.
func agree(t tester, sources files, code string, n, workers, ticks int, seed uint64) (first, last scriptjs.SystemInfo) {
	t.Helper()
	compiled, interpreted := sampleGame(t, sources, n, seed), sampleGame(t, sources, n, seed)
	compiled.Systems.SetWorkers(workers)
	interpreted.scripts.SetInterpret(true)
	if err := compiled.try(code); err != nil || len(compiled.scripts.Systems()) == 0 {
		return scriptjs.SystemInfo{Reason: fmt.Sprint(err)}, last
	}
	first = compiled.lastSystem()
	interpreted.run(code)
	for tick := range ticks {
		got, want := compiled.frames(1).samples(), interpreted.frames(1).samples()
		if len(got) != len(want) {
			t.Fatalf("tick %d of\n%s\nleaves %d entities, and interpreted %d", tick, code, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("tick %d of\n%s\ncompiled:    %s\ninterpreted: %s", tick, code, got[i], want[i])
			}
		}
	}
	if got, want := compiled.log.String()+compiled.out.String(), interpreted.log.String()+interpreted.out.String(); got != want {
		t.Fatalf("%s\ncompiled, it wrote:\n%s\ninterpreted:\n%s", code, got, want)
	}
	return first, compiled.lastSystem()
}

var helperFiles = files{
	"lib.ts": `export const gravity = -9.8; export let wind = 1; export const blow = () => { wind += 1 };
		export enum Mode { Rest, Run }
		export function square(x: number): number { return x * x }
		export default function push(v: { x: number }, by = 2) { if (by < 0) return; v.x += by }`,
	"tuning.json": `{ "speed": 3, "gains": [1, 2, 4] }`,
}

// withinSubset has a system for each construct; s is a Sample.
var withinSubset = []string{
	`S((s, dt) => { const p = s.v, { x, y: height } = p, [, , z] = p; p.z = x + height * dt; s.a = z; s.b = p.z })`,
	`S(({ v, a }, dt) => v.x = a * dt)`,
	`S(function (s) { let x; if (s.on) x = 1; else if (s.a > 0) x = 2; else x = 3; s.a = x; s.v.y **= 2; s.v[0] **= s.b })`,
	`S((s) => { s.v = [s.v.y, s.v.x, NaN]; s.size = s.a; if (s.on) s.size = s.v })`,
	`S((s) => { s.on ||= s.a > 1; s.a &&= 5; s.on && s.b++; s.f = s.b ?? 1; s.u8 = s.u8 + 1 & 255; s.i32 = s.a | 0 })`,
	`S((s) => { switch (s.u8 % 4) { case 0: s.a = 1; case 1: s.b = 2; break; default: s.f = 3; case 2: return } s.v.x = 9 })`,
	`const wells = [{ x: 1 }, { x: 5 }]; onTick(() => { wells.push({ x: time.tick }) });
		S((s) => { for (let i = 0; i < wells.length; i++) { if (s.a > i) continue; if (s.b > wells[i].x) break; s.f += wells[i].x } s.a = 0 })`,
	`import push, { gravity, wind, blow, square, Mode } from "./lib"; import * as lib from "./lib"; import tuning from "./tuning.json"; onTick(blow);
		S((s) => { push(s.v, s.a); push(s.v); s.a = gravity + wind + square(s.b) + lib.square(2) + tuning.gains[2] * tuning.speed + Mode.Run })`,
	`let config = { speed: 1, on: true }; onTick(() => { config = { speed: config.speed + 1, on: !config.on } }); S((s) => { if (config.on) s.a = config.speed + time.now })`,
	`let f = (x) => x + 1; onTick(() => { if (time.tick === 2) f = (x) => x * 2 }); S((s) => { s.v.y = f(s.v.y) })`,
	`onTick(() => { if (time.tick === 2) Math.sin = Math.cos }); const { tan } = Math; S((s) => { s.a = Math.sin(s.v.y) + tan(Math.PI) })`,
	`const by = (k) => (s) => { s.a = k }; const tools = { twice: (x) => 2 * x }; S(by(tools.twice(2)))`,
	`const polar = (r, a) => ({ x: r * Math.cos(a), y: r * Math.sin(a) }); S((s) => { const { x, y } = polar(2, s.v.y); s.a = x; s.b = y })`,
	`const hero = create("Node", "/hero"), aim = vec3(1, 2, 3); onTick(() => { hero.position.x++; aim.y++ });
		S((s) => { s.a = hero.position.x + hero.Transform.scale.y + aim.y })`,
	`S((s, dt, node) => { s.v.y -= 5; if (s.v.y < 0) { node.destroy(); return } s.a = 1 })`,

	`let k; onTick(() => { if (time.tick === 2) k = 2 }); S((s) => { s.a = k ?? 1 })`,
}

const sampleSystem = `const S = (f) => system("s", ["Sample"], f); `

func TestTheSubsetCompilesAndAgrees(t *testing.T) {
	for _, code := range withinSubset {
		if first, last := agree(t, helperFiles, sampleSystem+code, 50, 1, 3, 1); !first.Compiled || !last.Compiled {
			t.Errorf("%s\nis interpreted: %v, then %v", code, first, last)
		}
	}
}

func TestTheRestIsInterpretedAndSaysWhy(t *testing.T) {
	for code, reason := range map[string]string{
		`S((s) => { s.a = Math.random() })`:                                               "Math.random depends on the order",
		`let n = 0; S((s) => { s.a = n++ })`:                                              "it changes n, which all entities share",
		`const all = { n: 0 }; S((s) => { all.n += 1; s.a = all.n })`:                     "it changes all.n",
		`let n = 0; const o = { get n() { return n++ } }; S((s) => { s.a = o.n })`:        "o.n is a getter",
		`let n = 0; const o = new Proxy({}, { get: () => n++ }); S((s) => { s.a = o.n })`: "o.n is a getter",
		`const first = query("Sample")[0]; S((s) => { s.v.y += first.v.y + 1 })`:          "may change while the system runs",
		`S((s) => { while (s.v.y > 3) s.v.y -= 3 })`:                                      "`while (s.v.y > 3)",
		`S((s) => { for (let i = 0; i < s.u8; i++) s.a++ })`:                              "count is not the same",
		`S((s) => { for (let i = 0; i < 65; i++) s.a++ })`:                                "more than 64 times",
		`const list = [1, 2]; S((s) => { s.a = list[s.u8 & 1] })`:                         "index in `list[s.u8 & 1]`",
		`const f = (n) => n < 1 ? 0 : f(n - 1); S((s) => { s.a = f(s.u8) })`:              "f is recursive",
		`S((s) => { log(s.u8) })`:                                                         "log is built in",
		`Math.abs = (x) => log(1) ?? 2; S((s) => { s.a = Math.abs(s.a) })`:                "log is built in",
		`S((s) => { s.on = 1 })`:                                                          "wrong type",
		`S((s) => { s.fixed = 1 })`:                                                       "Sample.fixed is read-only",
		`S((s) => { s.aa = 1 })`:                                                          `did you mean "a"`,
		`S((s) => { s.a = late; const late = 1 })`:                                        "before its declaration",
		`S((s) => { s.a = missing })`:                                                     "missing is a getter, has no value yet",
		`S(async (s) => { s.a = 1 })`:                                                     "async",
		`S(((s) => { s.a = 1 }).bind(null))`:                                              "the callback is built in",
		`system("s", ["Vetted"], (v) => { v.x = 1 })`:                                     "checked by Go code",
		`let k = 1; onTick(() => { k = "2" }); S((s) => { s.a = s.u8 * k })`:              "k is not a number",
		`S((s) => { s.a = 1; s.u8 += 100; s.b = 2 })`:                                     "some entity threw",
		`S((s) => { s.ranged = s.v.y * 3 })`:                                              "some entity threw",
		`S((s) => { let x; if (s.on) x = 1; s.a = x + 1 })`:                               "had no value",
		`S((s, dt, node) => { if (s.v.y-- < 1) node.destroy(); s.a = 1 })`:                "some entity threw",
		`const all = query("Sample"); all[1].parent = all[0]; all[0].add("Vetted"); all[2].parent = all[3];
			S((s, dt, node) => { if (time.tick === 2 && s.v.y % 3 === 0) node.destroy() })`: "an entity with children",
	} {
		if _, info := agree(t, nil, sampleSystem+code, 50, 1, 2, 1); info.Compiled || !strings.Contains(info.Reason, reason) {
			t.Errorf("%s\ngives %+v, want the reason %q", code, info, reason)
		}
	}
}

func TestTheLineThatPreventsCompilingIsTheSources(t *testing.T) {
	g := sampleGame(t, files{
		"noise.ts": "// A helper.\n\ntype N = number;\nexport function noise(x: N): N {\n  return (\n    x +\n    Math.random()\n  );\n}\n",
		"main.ts": `import { system } from "carina";
			import { noise } from "./noise";
			interface Unused { x: number }

			system("own", ["Sample"], (s: any) => {
				s.a = 1; // é

				s.b = "text".length;
			});
			system("helped", ["Sample"], (s: any) => { s.a = noise(1) });
			system("fine", ["Sample"], (s: any) => { s.a = 1 });`,
	}, 1, 1)
	g.must(g.scripts.Run("main.ts"))
	g.run(`for (const s of scriptSystems()) log(s.name, s.compiled, s.place.match(/\w+\.ts:\d+/)[0])`).
		printed("script.own false main.ts:8", "script.helped false noise.ts:7", "script.fine true main.ts:11")
}

func TestExposingLeavesFunctionsAsTheyWere(t *testing.T) {
	newGame(t, nil).run(`const a = () => 1, o = { b: function () {}, "c d": () => 2 }; let e; e = (x, y) => hoisted();
		log(a.name, o.b.name, o["c d"].name, e.name, e.length, e(), String(a), Object.keys(a).length, Math.hypot(3, 4), Math.hypot(NaN, -1 / 0));
		function hoisted() { return arguments.length }`).printed("a b c d e 2 0 () => 1 0 5 Infinity")
}

func TestCompiledSystemsAgreeOnManyWorkers(t *testing.T) {
	for _, workers := range []int{2, 5} {
		agree(t, nil, sampleSystem+`S((s, dt, node) => { s.f += s.v.y * dt; if (s.v.y++ % 97 === 0) node.destroy() })`, 5000, workers, 2, 3)
	}
}

func TestAViewThatIsKeptStaysWithItsEntity(t *testing.T) {
	for _, keep := range []string{
		`kept.push(s.v)`, `const p = s.v; kept.push(p)`, `kept.push({ s }.s.v)`, `kept.push({ get y() { return s.v.y } })`,
		`kept.push(arguments[0].v)`, `let p; p = s.v; kept.push(p)`, `kept.push(s.v ||= 0)`, `kept.push(s["v"])`, `kept.push(s.valueOf().v)`,
		`for (let i = 0; i < 2; i++) { if (i) kept.push(p); var p = s.v }`, `const { v } = s; kept.push(v)`, `kept.push(s.v.addInPlace([0, 0, 0]))`,
		`const p = s.v; p.x = s.a; kept.push({ y: p.y })`,
	} {
		sampleGame(t, nil, 3, 1).run(sampleSystem + `const kept = []; S(function (s) { ` + keep + ` });
			onFrame(() => log(kept.map((v) => v.y)))`).frames(1).printed("[0, 1, 2]")
	}
}

func TestOnlySystemsStoreNaN(t *testing.T) {
	for _, interpret := range []bool{false, true} {
		g := sampleGame(t, nil, 1, 1)
		g.scripts.SetInterpret(interpret)
		g.run(sampleSystem + `S((s) => { s.a = 0 / 0; s.f = 1e39; s.v = [-0, -1 / 0, s.a] })`).frames(1)
		g.run(`const [n] = query("Sample"); log(n.a, n.f, 1 / n.v.x, n.v.y, n.v.z)`).printed("NaN Infinity -Infinity -Infinity NaN")
		mentions(t, g.try(`query("Sample")[0].a = NaN`), "expected a finite number")
	}
}

func TestACompiledSystemMarksOnlyWhatItWritesAndAllocatesNothing(t *testing.T) {
	g := newGame(t, nil).run(`const tuning = { gain: 1.5 };
		component("Drift", { speed: 1 }); spawnMany("Node", 5000, { Drift: {} }, (i) => ({ position: [i, 0, 0] }));
		const hero = create("Node", "/hero"); let gain = 0.25;
		system("reads", ["Transform", "Drift"], (t, d) => { d.speed = Math.sin(t.position.x) * tuning.gain * gain + hero.position.x });
		system("never", ["Transform", "Drift"], (t, d, dt, node) => { if (d.speed > 9) t.position.y = 1; if (d.speed < -9) node.destroy() });
		system("all", ["Transform", "Drift"], (t, d, dt) => { t.position.y += dt })`).frames(2)
	moved := ecs.NewQuery(g.World, ecs.Watch[scene.Transform]())
	for name, want := range map[string]int{"script.reads": 0, "script.never": 0, "script.all": 5000} {
		since, rows := g.World.Checkpoint(), 0
		if allocs := testing.AllocsPerRun(5, func() { _ = g.Systems.RunSystem(name) }); allocs != 0 {
			t.Errorf("%s allocates %v times", name, allocs)
		}
		for c := range moved.Changed(&since) {
			rows += c.Len()
		}
		if rows != want {
			t.Errorf("%s marks %d transforms, want %d", name, rows, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, code := range withinSubset {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		// What is compared must end, and be the same on each run.
		for _, word := range []string{"while", "do", "for", "Date", "import(", "eval", "Function"} {
			if strings.Contains(code, word) && !strings.Contains(code, "i < wells.length; i++") {
				t.Skip()
			}
		}
		agree(t, helperFiles, sampleSystem+code, 17, 1, 2, 1)
	})
}
