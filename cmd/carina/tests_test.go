package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/internal/scripttest"
)

const testedGame = `import { component, create, input, onFrame, onTick, quit, setting, time } from "carina";
import { shared } from "./shared.js";
for (const action of ["right", "menu", "break", "quit"]) input.bind(action, []);
component("Life", { hp: setting("hp", 3) });
const hero = create("Node", "/game/hero", { position: [0, 0.3, 0] }).add("Life");
onTick((dt) => {
  shared.ticks++;
  hero.position.x += 6 * input.value("right") * dt;
  if (input.pressed("break")) throw new Error("boom");
  if (input.pressed("quit")) quit();
});
onFrame(() => { if (input.pressed("menu")) time.paused = !time.paused; });`

const testImports = `import { lookup, prefs, time, wait } from "carina"; import { shared } from "./shared.js"; ` +
	`import { at, expect, hash, press, quitting, release, screenshot, seconds, tap, test, ticks, until } from "carina:test";` + "\n"

func tested(t *testing.T, tests string) {
	folder(t, "main.js", testedGame, "shared.js", "export const shared = { ticks: 0 };", "a.test.ts", testImports+tests)
}

func TestPassingTests(t *testing.T) {
	tested(t, `
test("time", async () => {
  expect(time.tick).toBe(0);
  await ticks(3); await seconds(0.1); await ticks(0); await wait(0.5); await ticks();
  expect([time.tick, shared.ticks]).toEqual([40, 40]);
  expect(await until(() => time.tick === 50 && "now")).toBe("now");
});
test("actions", async () => {
  press("right", 0.5); await seconds(1); release("right"); await ticks(5); await tap("right");
  expect(at("/game/hero").position).toBeNear([3.1, 0.3, 0]);
});
test("frames see actions", async () => {
  await tap("menu"); await ticks(5);
  expect(time.tick).toBe(1);
  await tap("menu");
  expect(time.paused).toBe(false);
});
for (const n of [1, 2]) test("fresh " + n, () => {
  expect([prefs.exists("seen"), shared.ticks, at("/game/hero").hp]).toEqual([false, 0, 3]);
  prefs.set("seen", true); prefs.flush(); shared.ticks++; at("/game/hero").hp = 0;
  console.log("said", n);
});
test("flags", { flags: ["--set=hp=9"] }, () => expect(at("/game/hero").Life).toEqual({ hp: 9 }));
test("quit", async () => { await tap("quit"); expect(quitting()).toBe(true); });
test("checks", () => {
  const hero = at("/game/hero"), before = hash();
  expect(hero).toHave({ path: "/game/hero", position: { x: 0, y: 0.3, z: 0 } });
  expect(hero.position.y).toBe(0.3);
  expect(2 ** 24).not.toBe(2 ** 24 + 1);
  expect([hero, [1]]).toContain([1]);
  expect("abc").not.toContain("d");
  expect({ a: 1 }).not.toEqual({ a: 1, b: 2 });
  expect(() => hero.hpp).toThrow(/did you mean "hp"/);
  expect("/game/hero").toExist();
  hero.destroy();
  expect(hero).not.toExist();
  expect("/game/hero").not.toExist();
  expect(hash()).not.toBe(before);
});
test("later", { skip: true }, () => { throw 1; });`)
	settings := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", settings)
	status, out, log := command("test")
	if !regexp.MustCompile(`^skip a.test.ts: later\n8 passed, 0 failed, 1 skipped in \S+ s\n$`).MatchString(out) || status != 0 {
		t.Errorf("status %d:\n%s%s", status, out, log)
	}
	if entries, _ := os.ReadDir(settings); len(entries) > 0 {
		t.Errorf("the tests wrote %v among the user's settings", entries)
	}
	status, out, _ = command("test", "--match", "ts: fresh 2", "-v", ".")
	if !regexp.MustCompile(`^ok   a.test.ts: fresh 2 \(0 ticks, \S+ s\)\n     \| said 2\n1 passed`).MatchString(out) || status != 0 {
		t.Errorf("status %d:\n%s", status, out)
	}
}

func TestFailuresSayWhereAndWhy(t *testing.T) {
	cases := []struct{ body, want string }{
		{`expect(at("/game/hero").hp, "life").toBe(4)`, `HERE: life: expected 4, got 3`},
		{`expect(at("/game/hero").position).toEqual([0, 1, 0])`, `HERE: expected [0, 1, 0], got [0, 0.3, 0]` + "\n     \tat [1]: expected 1, got 0.3"},
		{`await ticks(); expect(1).toBeNear(2, 0.5)`, `HERE: expected 2 within 0.5, got 1`},
		{`expect([1]).toBe([1])`, `HERE: expected [1], got another object like it; toEqual compares contents`},
		{`expect(NaN).toBeLessThan(1)`, `HERE: expected less than 1, got NaN`},
		{`expect(undefined).not.toBeGreaterThan(1)`, `HERE: expected a number, got undefined`},
		{`expect(at("/game/hero")).not.toEqual(lookup("/game/hero"))`, `HERE: expected not /game/hero, got /game/hero`},
		{`expect(() => 1).toThrow("x")`, `HERE: expected an exception with "x", got none`},
		{`expect("/game/her").toExist()`, `did you mean "hero"`},
		{`press("rigth")`, `HERE: no action is named "rigth"; did you mean "right"?`},
		{`await until(() => time.tick < 0, 0.5)`, `HERE: still not true after 0.5 s of game time: () => time.tick < 0`},
		{`await until(() => time.tick > 1 && at("/game/hero").hpp)`, `HERE: TypeError: /game/hero has no property "hpp"`},
		{`seconds(1)`, `HERE: the test ended before this did; put await before it`},
		{`await seconds("1")`, `HERE: seconds(duration): expected a number that is not negative, got "1"`},
		{`press("break"); await seconds(1)`, `main.js:9:37: Error: boom`},
		{`press("quit"); await seconds(1)`, `HERE: the game quit while the test was waiting`},
		{`press("quit"); await wait(1)`, `the game quit while the test was waiting`},
		{`await new Promise(() => {})`, `did not end within 1 s of game time`},
		{`throw 7`, `uncaught 7`},
		{`test("inner", () => {})`, `HERE: a test cannot declare another`},
	}
	var source string
	for i, c := range cases {
		source += `test("` + string(rune('a'+i)) + `", { timeout: 1 }, async () => { ` + c.body + " });\n"
	}
	tested(t, source)
	status, out, _ := command("test", ".")
	reports := strings.Split(out, "FAIL a.test.ts: ")[1:]
	if status != 1 || len(reports) != len(cases) {
		t.Fatalf("status %d:\n%s", status, out)
	}
	for i, c := range cases {
		place := regexp.MustCompile(`(?m)^     a\.test\.ts:` + strconv.Itoa(i+2) + `:\d+`)
		if got := place.ReplaceAllString(reports[i], "HERE"); !strings.Contains(got, c.want) || strings.Contains(got, "carina") || strings.Contains(got, "|") {
			t.Errorf("%s\ngave %swant %s", c.body, got, c.want)
		}
	}
}

func TestTestsThatCannotRun(t *testing.T) {
	const fine = `test("fine", () => {});`
	for _, c := range []struct {
		tests, args string
		status      int
		want        string
	}{
		{"let = = 1;", "", 1, "a.test.ts:2:"},
		{"", "", 1, "declares no test"},
		{fine + fine, "", 1, `two tests named "fine"`},
		{`test("a", { timout: 1 }, () => {});`, "", 1, `did you mean "timeout"`},
		{`test("a", { flags: ["--sed=1"] }, () => {});`, "", 1, `did you mean "--seed"`},
		{`test("slow", { timeout: 1e9 }, () => seconds(1e9));`, "--timeout 50ms", 1, "within 50ms of real time"},
		{fine, "--match fien", 2, `did you mean "fine"`},
		{fine, "--match (", 2, "--match"},
		{fine, "--frames 3", 2, "for playing"},
		{fine, "--wat", 2, "unknown flag: --wat"},
		{fine, "--set hpp=1", 2, `did you mean "hp"`},
		{fine, "a.test.ts", 0, "1 passed"},
		{fine, "gone", 1, "no such file"},
	} {
		t.Run(c.want, func(t *testing.T) {
			tested(t, c.tests)
			if status, out, log := command(append([]string{"test"}, strings.Fields(c.args)...)...); status != c.status || strings.Count(out+log, c.want) != 1 {
				t.Errorf("status %d:\n%s%s", status, out, log)
			}
		})
	}
	folder(t, "main.js", "", "my (1).test.js", "\uFEFFimport { expect, test } from 'carina:test';\r\ntest('a', () => expect(1).toBe(2));")
	if _, out, _ := command("test"); !strings.Contains(out, " my (1).test.js:2:") {
		t.Errorf("the place is not in the file: %s", out)
	}
	folder(t, "main.js", "", "node_modules/a.test.js", "", ".hidden/a.test.js", "")
	if status, _, log := command("test"); status != 1 || !strings.Contains(log, "has no tests") {
		t.Errorf("status %d: %s", status, log)
	}
}

func TestTheScriptGamesPassTheirTests(t *testing.T) {
	for _, args := range [][]string{{"../../examples/script"}, {"../../examples/controls"}, {"../../examples/save"}, {"../../examples/level"}, {"../../examples/keyframes"}, {"../../examples/pathfinding"}, {"../../examples/sprites"}, {"../../examples/sound"}, {"../../examples/particles"}, {"../../examples/video"}, {"../../examples/character"}, {"../../examples/platformer"}, {"../../examples/guards"}, {"../../examples/widgets"}, {"../../examples/netchat"}, {"../../games/showroom"}, {"../../games/rally"}, {"../../games/comet"}, {"../../games/flock", "--set=birds=2000"}} {
		if status, out, log := command(append([]string{"test"}, args...)...); status != 0 {
			t.Errorf("%s: status %d:\n%s%s", args[0], status, out, log)
		}
	}
}

func TestAGoGameIsTestedInProcessesOfItsOwn(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	err := withLauncher(&cobra.Command{}, "testdata/tested", func(dir string, launch scripttest.Launch) error {
		for _, c := range []struct {
			name, want string
			timeout    time.Duration
		}{{"hangs", "the game hung", time.Millisecond}, {"exits", "exit status 7", 0}, {"first", "", 0}, {"second", "", 0}} {
			runner := scripttest.Runner{Dir: dir, Flags: []string{"--lives=5"}, Launch: launch, Timeout: c.timeout}
			o := runner.Run(t.Context(), "game.test.js", scripttest.Test{Name: c.name})
			if !strings.Contains(o.Failure, c.want) || (o.Failure == "") != (c.want == "") {
				t.Errorf("%s: got %q, want %q\n%s", c.name, o.Failure, c.want, o.Output)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTypesKnowWhatTheGameDeclares(t *testing.T) {
	typings := func(status int, args ...string) string {
		t.Helper()
		if got, out, log := command(append([]string{"types"}, args...)...); got != status || out != "" {
			t.Fatalf("status %d:\n%s%s", got, out, log)
		}
		text, err := os.ReadFile("carina.d.ts")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	const strict = "type ComponentName = keyof Components;"
	folder(t)
	if text := typings(0); !strings.Contains(text, "Shape: ShapeComponent;") || strings.Contains(text, strict) {
		t.Error("without a game, the typings should be the engine's, and take any component")
	}
	folder(t, "game.toml", "entry = 'main.js'\n[input]\nfire = 'space'", "late.js", `import { component } from "carina"; component("Late"); export default class {}`,
		"main.js", `import { create } from "carina"; console.log("hi"); create("Node", "/a").add("Script", { source: "late.js" });`)
	if text := typings(0); !strings.Contains(text, "Late: LateComponent;") || !strings.Contains(text, "fire: true;") || !strings.Contains(text, strict) {
		t.Error("the typings lack a behaviour's component or the action")
	}
	folder(t, "main.js", `import { component } from "carina"; component("Early"); throw 1;`)
	if text := typings(1, "."); !strings.Contains(text, "Early: EarlyComponent;") || strings.Contains(text, strict) {
		t.Error("a game that fails should get what it had declared, and leniency")
	}
}
