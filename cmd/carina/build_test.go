//go:build cgo && linux

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// asPlayer runs a built game from an empty folder, with no Go at hand.
func asPlayer(t *testing.T, program, user string, args ...string) (status int, output string) {
	t.Helper()
	game := exec.Command(program, args...)
	game.Dir, game.Env = t.TempDir(), []string{"CARINA_TEST_AS_COMMAND=1", "CARINA_USER=" + user, "CARINA_HOME=/nowhere"}
	out, err := game.CombinedOutput()
	if game.ProcessState == nil {
		t.Fatal(err)
	}
	return game.ProcessState.ExitCode(), string(out)
}

func TestABuiltScriptGamePlaysWithoutItsSources(t *testing.T) {
	folder(t, "game/game.toml", "id = 'moth'\n[assigns]\nlib = '../shared/lib'\nwords = '../shared/words'\nown = 'scripts'\nlater = 'lib:sub'\n[build]\nexclude = ['tools']",
		"game/main.js", `import { create, files, lookup } from "carina";
			import { word } from "lib:word.js";
			create("Node", "/game/a", { Script: { source: "own:walk.ts" } });
			console.log(word, files.readText("later:a.txt"), files.list("home:").join(" "));
			console.log(lookup("/sys/servers/resource").hotReload);`,
		"game/scripts/walk.ts", "import { Behaviour } from 'carina';\nexport default class extends Behaviour { tick() { this.node.position.x += Math.random(); } }",
		"game/tools/make.js", "import fs from 'node:fs';", "game/editor/plugin.js", "import 'carina:editor';", "game/main.test.js", "import 'carina:test';",
		"shared/lib/word.js", "export { default as word } from '../words/word.json';", "shared/lib/sub/a.txt", "wing", "shared/words/word.json", `"moth"`)
	here, _ := os.Getwd()
	t.Setenv("CARINA_TEST_AS_COMMAND", "1")
	t.Setenv("PATH", here)
	run := []string{"--headless", "--frames=5", "--seed=3", "--hash"}
	_, want, _ := command(append([]string{"run", "game"}, run...)...)
	_, hash, _ := strings.Cut(want, "hash ")
	if status, out, log := command("build", "game", "--out", "out"); status != 0 || hash == "" {
		t.Fatalf("status %d: %s%s%s", status, want, out, log)
	}
	program, user := filepath.Join(here, "out", "moth"), filepath.Join(here, "user")
	built, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}

	// A script that has not run by the first tick is checked too, and so is one that needs a file that is left out.
	for name, source := range map[string]string{"late.ts:2": "\nlet = = 1;", "late.ts:1": "import '../editor/plugin.js';"} {
		if err := os.WriteFile("game/scripts/late.ts", []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		status, _, log := command("build", "game", "--out", "out")
		if after, _ := os.ReadFile(program); status != 1 || !strings.Contains(log, name) || !bytes.Equal(after, built) {
			t.Errorf("status %d, and the old program is kept: %v: %s", status, bytes.Equal(after, built), log)
		}
	}

	if err := errors.Join(os.RemoveAll("game"), os.RemoveAll("shared")); err != nil {
		t.Fatal(err)
	}
	if status, out := asPlayer(t, program, user, run...); status != 0 || out != "moth wing game.toml main.js scripts/\nfalse\nhash "+hash {
		t.Errorf("status %d: %q, and its sources gave %q", status, out, want)
	}
	for _, flag := range []string{"--remote", "--edit", "--bench", "--carina-job=x", "--carina-console=", "--assign=lib=.", "--history=1"} {
		if status, out := asPlayer(t, program, user, "--headless", "--frames=1", flag); status != 2 || !strings.Contains(out, "unknown flag") {
			t.Errorf("%s: status %d: %s", flag, status, out)
		}
	}
	if status, out := asPlayer(t, program, user); status != 1 || !strings.Contains(out, "no display") {
		t.Errorf("status %d: %s", status, out)
	} else if log, _ := os.ReadFile(filepath.Join(user, "last-failure.log")); !bytes.Contains(log, []byte("no display")) {
		t.Errorf("the failure's log is %q", log)
	}
	if err := os.Truncate(program, int64(len(built)-100)); err != nil {
		t.Fatal(err)
	}
	if status, out := asPlayer(t, program, user, run...); status != 1 || !strings.Contains(out, "damaged or incomplete") {
		t.Errorf("a program that is cut short gives status %d: %s", status, out)
	}
}

func TestBuildRefusesWhatItCannotMake(t *testing.T) {
	folder(t, "game/main.js", "", "bin/go", "", "empty/notes.txt", "mine", "bad/main.js", "", "bad/game.toml", "[build]\nexclude = ['[']")
	here, _ := os.Getwd()
	if err := os.Chmod("bin/go", 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CARINA_TEST_AS_COMMAND", "1")
	t.Setenv("PATH", filepath.Join(here, "bin"))
	for args, want := range map[string]string{
		"game --target windwos": `did you mean "windows"`, "game --target windows": "apt install gcc-mingw-w64", "game/main.js": "whole folder",
		"gone": "no such file", "empty": "is not a game", "game out": "--out", "bad": "game.toml:2: build.exclude",
		"game --out empty": "carina build did not make it", "game --out game/main.js": "not a directory",
	} {
		if status, _, log := command(slices.Insert(strings.Fields(args), 0, "build")...); status == 0 || !strings.Contains(log, want) {
			t.Errorf("carina build %s: status %d and %q, want %q", args, status, log, want)
		}
	}
}
