package main

import (
	"os"
	"regexp"
	"testing"
)

func TestASoakFindsErrorsAndLeaks(t *testing.T) {
	const start = `import { create, input, onTick, quit, time } from "carina";
		const box = create("Node", "/game/box");
		`
	for _, c := range []struct {
		name, length, script, want string
		status                     int
	}{
		{"sound", "2m", `onTick(() => { if (input.pressed("fire")) { box.position.x++; quit(); } });`,
			`7200 ticks in 7200 frames, [1-9]\d* saves, [1-9]\d* loads, [1-9]\d* reloads\nok`, 0},
		{"reloads", "2m", `if (globalThis.ran) throw new Error("ran again"); globalThis.ran = true;`, `ran again`, 1},
		{"throws", "2m", `onTick(() => { if (input.pressed("fire")) box.nothing(); });`, `main.js:3`, 1},
		{"leaks", "15s", `globalThis.kept ??= []; onTick(() => kept.push(new ArrayBuffer(4096)));`, `memory grew`, 1},
		{"sticks", "2s", `onTick(() => { time.paused = true; });`, `stayed paused`, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("TMPDIR", t.TempDir())
			folder(t, "main.js", start+c.script, "game.toml", "[input]\nfire = \"f\"\n")
			status, stdout, stderr := command("test", "--soak", c.length)
			if status != c.status || !regexp.MustCompile(c.want).MatchString(stdout+stderr) {
				t.Errorf("status %d, want %d and %q:\n%s%s", status, c.status, c.want, stdout, stderr)
			}
			if text, _ := os.ReadFile("main.js"); string(text) != start+c.script {
				t.Errorf("the game's own script is now %q", text)
			}
		})
	}
}
