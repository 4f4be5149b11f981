package main

import (
	"os"
	"strings"
	"testing"
)

func TestCommandsOnSavesReplaysAndTestFiles(t *testing.T) {
	const test = `import { test } from "carina:test"; test("it", () => {});`
	consoleHome(t, "g/main.js", "", "g/a.test.ts", test, "g/deep/b.test.js", test, "bad.save", "no", "bad.replay", "no",
		"f/main.js", `import { create } from "carina"; create("Node", "/a").add("Script", { source: "b.js" })`,
		"f/b.js", `export default class { state = { f() {} } }`)
	for _, c := range []struct {
		args   string
		status int
		want   []string // each once
		not    string
	}{
		{"run g --headless --frames=90 --seed=7 --record=r.replay --save-as=s.save", 0, nil, "error"},
		{"inspect s.save", 0, []string{"game      g\n", "tick      90\n", "seconds   1.5\n"}, "error"},
		{"inspect r.replay", 0, []string{"seed      7\n", "ticks     90\n"}, "problem"},
		{"inspect r.replay --json", 0, []string{`"ticks":90`}, "problem"},
		{"inspect bad.save", 1, []string{"bad.save: ", "not a saved game"}, "glTF"},
		{"inspect bad.replay", 1, []string{"bad.replay: it is not a replay"}, "glTF"},
		{"bench g --headless --replay=r.replay", 0, nil, "quit after"},
		{"test g/a.test.ts", 0, []string{"1 passed"}, "error"},
		{"test g/deep/b.test.js -v", 0, []string{"deep/b.test.js: it", "1 passed"}, "a.test.ts"},
		{"test g/c.test.ts", 1, []string{"c.test.ts: "}, "passed"},
		{"run f --headless --frames=3 --record=f.replay --hash", 1, []string{"error: ", "state.f is a function"}, "scriptjs"},
		{"run f --headless --frames=3 --hash", 1, []string{"state.f is a function"}, "snapshot:"},
	} {
		status, out, log := command(strings.Fields(c.args)...)
		ok := status == c.status && !strings.Contains(out+log, c.not)
		for _, want := range c.want {
			ok = ok && strings.Count(out+log, want) == 1
		}
		if !ok {
			t.Errorf("%s: status %d:\n%s%s", c.args, status, out, log)
		}
	}
	if _, out, log := piped(t, "sel /sys/servers/saves\n.save quick\n.load quick\n", "g"); !strings.HasSuffix(out, "saved quick at tick 0\nloaded quick at tick 0\n") {
		t.Errorf("the console printed %q and %q", out, log)
	}
	whole, err := os.ReadFile("r.replay")
	if err == nil {
		err = os.WriteFile("r.replay", whole[:len(whole)-3], 0o600)
	}
	if _, out, _ := command("inspect", "r.replay"); err != nil || !strings.Contains(out, "cut short") {
		t.Errorf("%s%v", out, err)
	}
}
