package scriptjs_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMathsAgainstClosedForms(t *testing.T) {
	g := newGame(t, nil)
	for _, c := range [][2]string{
		{`vec3()`, `[0, 0, 0]`}, {`vec3(2)`, `[2, 2, 2]`}, {`vec3({ x: 1, y: 2, z: 3 })`, `[1, 2, 3]`}, {`vec2(new Float32Array([1, 2]))`, `[1, 2]`},
		{`vec3(1, 2, 3).add([1, 1, 1], 2).sub(vec3(1))`, `[2, 3, 4]`}, {`vec3(1, 2, 3).scale(2).scale([1, 0, -1])`, `[2, 0, -6]`},
		{`vec3(1, 2, 3).dot([4, 5, 6])`, `32`}, {`vec3(1, 2, 3).cross([4, 5, 6])`, `[-3, 6, -3]`}, {`vec2(1, 0).cross([0, 2])`, `2`},
		{`vec3(2, 3, 6).length()`, `7`}, {`vec2(3, 4).lengthSquared()`, `25`}, {`vec2(1, 1).distance([4, 5])`, `5`}, {`vec2(1, 1).distanceSquared([4, 5])`, `25`},
		{`vec2(3, 4).normalize()`, `[0.6, 0.8]`}, {`vec3().normalize()`, `[0, 0, 0]`}, {`vec2(1, 1).directionTo([4, 5])`, `[0.6, 0.8]`},
		{`vec2(0, 4).lerp([4, 0], 0.25)`, `[1, 3]`}, {`vec2().moveToward([6, 8], 5)`, `[3, 4]`}, {`vec2().moveToward([6, 8], 50)`, `[6, 8]`},
		{`vec3(1, -1, 0).reflect([0, 5, 0])`, `[1, 1, 0]`}, {`vec2(3, 1).project([1, 1])`, `[2, 2]`}, {`vec2(3, 1).slide([1, 1])`, `[1, -1]`},
		{`vec3(-5, 0.5, 5).clamp(0, [1, 1, 2])`, `[0, 0.5, 2]`}, {`vec2(6, 8).clampLength(5)`, `[3, 4]`}, {`vec2(3, 0).clampLength(5)`, `[3, 0]`},
		{`vec2(-1.5, 2.5).round()`, `[-1, 3]`}, {`vec2(-1.5, 2.5).floor().abs().negate()`, `[-2, -2]`}, {`vec2(1, 5).min(3).max([2, 0])`, `[2, 3]`},
		{`vec3(1, 0, 0).angleTo([1, 1, 0])`, `PI / 4`}, {`vec2(0, -2).angle()`, `-PI / 2`}, {`vec2.fromAngle(PI).rotate(PI / 2)`, `[0, -1]`},
		{`quat()`, `[0, 0, 0, 1]`}, {`quat.axisAngle([0, 2, 0], PI / 3)`, `[0, 0.5, 0, Math.sqrt(0.75)]`},
		{`quat.euler(0, PI / 2, 0).rotate([0, 0, 1])`, `[1, 0, 0]`}, {`vec3(0, 0, 1).rotate(quat.look([0, 3, 4]))`, `[0, 0.6, 0.8]`},
		{`quat.euler([0.1, 0.2, 0.3]).toEuler()`, `[0.1, 0.2, 0.3]`}, {`quat.between([1, 0, 0], [-1, 0, 0]).rotate([2, 0, 0])`, `[-2, 0, 0]`},
		{`quat.euler(0, PI / 2, 0).multiply(quat.euler(PI / 2, 0, 0)).rotate([0, 1, 0])`, `[1, 0, 0]`},
		{`quat().slerp(quat.euler(2, 0, 0), 0.25).inverse().toEuler()`, `[-0.5, 0, 0]`}, {`quat(0, 0, 3, 4).normalize()`, `[0, 0, 0.6, 0.8]`},
		{`quat().rotateToward(quat.euler(0, 0, 2), 0.5).angleTo([0, 0, 0, -1])`, `0.5`}, {`quat().dot([0, 0, 0.6, 0.8])`, `0.8`},
		{`color()`, `[1, 1, 1, 1]`}, {`color("#ff003366")`, `[1, 0, 0.2, 0.4]`}, {`color({ r: 1, g: 0, b: 0 }).mix([0, 0, 1], 0.25)`, `[0.75, 0, 0.25, 1]`},
		{`color.hsv(1 / 12, 1, 1)`, `[1, 0.5, 0, 1]`}, {`color.hsv(-1 / 3, 0.5, 0.8, 0.1)`, `[0.4, 0.4, 0.8, 0.1]`}, {`color(1, 0, 1).toHSV()`, `[5 / 6, 1, 1]`},
		{`color(1, 0.5, 0).scale(0.5).multiply([1, 0, 1]).withAlpha(0.3)`, `[0.5, 0, 0, 0.3]`},
		{`clamp(5, 0, 2)`, `2`}, {`lerp(2, 4, 1.5)`, `5`}, {`inverseLerp(2, 4, 5)`, `1.5`}, {`remap(5, 0, 10, 100, 0)`, `50`},
		{`smoothstep(1, 5, 2)`, `5 / 32`}, {`smoothstep(1, 1, 2)`, `1`}, {`moveToward(5, 0, 2)`, `3`}, {`moveToward(5, 4, 2)`, `4`},
		{`wrap(-1, 0, 360)`, `359`}, {`wrap(-1e-20, 0, 1)`, `0`}, {`radians(90)`, `PI / 2`}, {`degrees(PI)`, `180`},
	} {
		g.run(fmt.Sprintf(`const { PI } = Math, list = (v) => typeof v === "number" ? [v] : [...v], got = list(%s), want = list(%s);
			if (got.length !== want.length || !got.every((x, i) => Math.abs(x - want[i]) < 1e-6)) log(%[1]q, got)`, c[0], c[1])).printed()
	}
	g.run(`log(color(1, 0.2, 0).toHex(), color(2, -1, NaN, 0.4).toHex(), vec2(0.1, 0).add([0.2, 0]).x === 0.1 + 0.2, vec2(1, 2).equals([1, 2.1]), vec2(1, 2).equals([1, 2.1], 0.2))`).
		printed("#ff3300 #ff000066 true false true")
}

func TestMathsIdentities(t *testing.T) {
	g := newGame(t, nil)
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.SliceOfN(rapid.IntRange(-9, 9), 6, 6).Draw(r, "numbers")
		g.t = r
		g.run(fmt.Sprintf(`const a = vec3(%d, %d, %d), b = vec3(%d, %d, %d), q = quat.between(a, b), c = color(...a.abs().scale(1 / 9));
			const facts = [
				a.cross(b).lengthSquared() + a.dot(b) ** 2 === a.lengthSquared() * b.lengthSquared(),
				a.reflect(b).reflect(b).equals(a), a.project(b).add(a.slide(b)).equals(a),
				a.length() * b.length() === 0 || a.normalize().rotate(q).equals(b.normalize(), 1e-5),
				Math.abs(q.angleTo(quat()) - a.angleTo(b)) < 1e-5, q.multiply(q.inverse()).equals(quat(), 1e-5),
				color.hsv(...c.toHSV()).equals(c, 1e-5), color(c.toHex()).equals(c, 0.51 / 255),
			];
			if (facts.includes(false)) log(facts)`, n[0], n[1], n[2], n[3], n[4], n[5])).printed()
	})
	g.t = t
}

func TestOnlyInPlaceMethodsChangeAView(t *testing.T) {
	g := newGame(t, nil).run(`const n = create("Node", "/n", { position: [1, 2, 3] }), p = n.position, sum = p.add([1, 1, 1]);
		log(p.clone(), sum, p.addInPlace(sum, 2) === p, n.position, sum);
		p.set(3, 0, 4).normalizeInPlace().scaleInPlace(10); n.worldPosition.subInPlace([1, 1, 1]); log(p);
		n.rotation.multiplyInPlace([0, 2, 0, 0]); log(n.rotation);
		for (const f of [() => p.addInPlace([1, NaN, 1]), () => n.rotation.set(0, 0, 0, 0), () => n.forward.scaleInPlace(2)]) try { f() } catch (e) { log(e.message) }
		log(p); onFrame(() => p.addInPlace(sum))`)
	g.printed("[1, 2, 3] [2, 3, 4] true [5, 8, 11] [2, 3, 4]", "[5, -1, 7]", "[0, 1, 0, 0]",
		"/n.position: y: expected a finite number, got NaN", "/n.rotation: [0, 0, 0, 0] is not a rotation; no turn at all is [0, 0, 0, 1]",
		"/n.forward: is read-only", "[5, -1, 7]")
	g.frames(1).logged(1, "a frame or a local object cannot change")
}

func TestMathsMistakes(t *testing.T) {
	g := newGame(t, nil)
	for code, want := range map[string]string{
		`vec3().normalise()`: `did you mean "normalize"`, `vec3(1, 2)`: "vec3(x, y, z): argument 3: expected a number", `vec2(1, 2, 3)`: "has 2 numbers, not 3",
		`vec3().add(vec2())`: "expected a vec3 or [x, y, z]", `vec2().add({ x: 1, y: 2, z: 3 })`: "expected a vec2", `vec3().add([1, "2", 3])`: "argument 1",
		`vec3().add(spawn("Node"))`: "expected a vec3", `color("#ff")`: "#rrggbb", `vec3().add.call(quat(), [1, 2, 3])`: "must be called on a vec3",
		`vec3()[""]`: "has no property", `clamp("1", 0, 2)`: "expected a number", `random.int(0.2, 0.8)`: "whole numbers", `random.pick([])`: "something in it",
		`const n = spawn("Node"), p = n.position; n.destroy(); spawn("Node"); p.addInPlace([1, 1, 1])`: "was destroyed",
	} {
		mentions(t, g.try(code), want, ".js:1:")
	}
}

func TestRandomHelpersAreEvenAndSeeded(t *testing.T) {
	const code = `const counts = {}, n = 3000, count = (key) => { counts[key] = (counts[key] ?? 0) + 1 };
		for (let i = 0; i < n; i++) {
			count("int " + random.int(-1, 1)); count("pick " + random.pick(["a", "b", "c"])); count("range " + Math.floor(random.range(2, 5)));
			count("shuffled " + random.shuffled([1, 2, 3]).indexOf(1));
			const d = random.direction();
			count("z " + Math.floor((d.z + 1) * 1.5)); count("x " + Math.floor((d.x + 1) * 1.5));
			if (random.chance(1 / 3) || Math.abs(d.length() - 1) > 1e-12) count("chance");
		}
		log(Object.keys(counts).length, Object.values(counts).every((c) => Math.abs(c - n / 3) < 110)); globalThis.counts = counts`
	a, b := newGame(t, nil).run(code), newGame(t, nil).run(code)
	a.printed("19 true")
	b.printed("19 true")
	a.run(`log(JSON.stringify(counts))`)
	if b.run(`log(JSON.stringify(counts))`); a.out.String() != b.out.String() {
		t.Error("two runs differ")
	}
}

func TestAnInPlaceCallAllocatesNothing(t *testing.T) {
	allocations := func(times int) float64 {
		const calls = `n.position.addInPlace(v, dt); n.Transform.scale.set(v); n.scale = v;`
		g := newGame(t, nil).run(`const n = spawn("Node"), v = vec3(1, 2, 3); onTick((dt) => { ` + strings.Repeat(calls, times) + ` })`).frames(3)
		return testing.AllocsPerRun(20, func() { g.frames(1) })
	}
	if once, often := allocations(1), allocations(20); often > once {
		t.Errorf("a tick allocates %v times with one round of calls, and %v with twenty", once, often)
	}
}

func BenchmarkAccess(b *testing.B) {
	for _, c := range [][2]string{
		{"empty", ``}, {"plain", `plain.position.x += 0.5`}, {"lane", `n.position.x += 0.5`}, {"component", `n.Transform.position.x += 0.5`},
		{"native", `Math.max(dt, dt)`}, {"inPlace", `n.position.addInPlace(v, dt)`}, {"assign", `n.position = n.position.add(v, dt)`},
	} {
		b.Run(c[0], func(b *testing.B) {
			g := newGame(b, nil).run(`onTick((dt) => { const n = lookup("/n") ?? create("Node", "/n"), v = vec3(1), plain = { position: { x: 0.1 } };
				for (let i = 0; i < 1000; i++) { ` + c[1] + ` } })`)
			for b.Loop() {
				g.frames(1)
			}
		})
	}
}
