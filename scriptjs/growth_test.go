package scriptjs_test

import "testing"

func TestDoublingIsRefusedBeforeItTakesMemory(t *testing.T) {
	g := newGame(t, nil)
	for _, step := range []string{
		`s += s`, `s = s + s`, `s = "(" + s + ", " + s + ")"`, "s = `${s}-${s}`", "s += `-${s}`", `s = twice(s)`,
		`o.s += o.s`, `a[0] += " " + a[0]`, `o[key] = o[key] + o[key]`, `new class { #s = s; f() { for (;;) this.#s += this.#s } }().f()`,
		`let n = 3n; for (;;) n *= n`, `let n = BigInt(3); for (;;) n = n * n`, `let n = 3n, m = 5n; for (;;) [n, m] = [m, n * m]`,
		`BigInt.asUintN(2 ** 40, -1n)`,
	} {
		g.run(`let s = "0123456789".repeat(9); const o = { s }, a = [s], key = "s", twice = (x) => x + x;
			try { for (let i = 0; i < 40; i++) { ` + step + ` } } catch (e) { log(e instanceof RangeError && e.message.includes("limit") || e) }`).printed("true")
	}
}

func TestCheckedOperandsKeepTheirMeaning(t *testing.T) {
	newGame(t, nil).run("let s = 'a', n = 2, b = 3n, reads = 0; s += s; n += n + n; b *= b * 2n; " +
		"const o = { get v() { return ++reads } }, tag = (parts, ...values) => values.join(); " +
		"log(s, n, String(b), o.v + o.v, reads, `${n}${n}`, tag`${n}${n}`, n * n)").printed("aa 6 18 3 2 66 6,6 36")
}
