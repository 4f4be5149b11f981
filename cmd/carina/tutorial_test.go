package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	tutorialStep = regexp.MustCompile(`(?m)^## \d+\. `)
	// A block is a whole file, or in the language diff a change to one.
	tutorialBlock = regexp.MustCompile("(?ms)^```(js|toml|diff)(?: file=(\\S+))?\n(.*?)^```")
)

// patched applies changes whose old lines are each in the text once.
func patched(t *testing.T, text, diff string) string {
	for hunk := range strings.SplitSeq(diff, "@@\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line == "\n" {
				line = " \n"
			}
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if strings.Count(text, before) != 1 {
			t.Fatalf("the file does not have these lines once:\n%s", before)
		}
		text = strings.Replace(text, before, after, 1)
	}
	return text
}

func TestTheTutorialsStepsRunAndEndInComet(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	finished, dir := os.DirFS("../../games/comet"), t.TempDir()
	t.Setenv("CARINA_USER", t.TempDir())
	for _, name := range []string{"textures", "sounds", "maps"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS("../../games/comet/"+name)); err != nil {
			t.Fatal(err)
		}
	}
	// Beside each step's own code, this plays it and counts what it brings.
	const player = `import { query } from "carina";
		import { expect, press, seconds, tap, test } from "carina:test";
		test("plays", async () => {
			await tap("start");
			press("fire");
			press("move.right");
			await seconds(6);
			expect(query("NEW").length, "objects with a NEW").not.toBe(0);
		});`
	brings := []string{"TileMap", "Shot", "Foe", "Round", "Shot", "Shot"}
	steps, files := tutorialStep.Split(string(page), -1)[1:], map[string]string{}
	if len(steps) != len(brings) {
		t.Fatalf("the tutorial has %d steps, want %d", len(steps), len(brings))
	}
	for i, step := range steps {
		for _, block := range tutorialBlock.FindAllStringSubmatch(step, -1) {
			language, name, code := block[1], block[2], block[3]
			if !strings.Contains(step, "`"+name+"`") || name == "" {
				t.Fatalf("step %d has code whose file it does not name:\n%s", i+1, code)
			} else if language == "diff" {
				code = patched(t, files[name], code)
			}
			files[name] = code
		}
		all := maps.Clone(files)
		all["step.test.js"] = strings.ReplaceAll(player, "NEW", brings[i])
		for name, code := range all {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(code), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if status, out, log := command("test", dir); status != 0 {
			t.Errorf("step %d: status %d: %s%s", i+1, status, out, log)
		}
	}
	names, _ := fs.Glob(finished, "*.js") // the pattern is well formed
	for _, name := range slices.Concat(names, []string{"game.toml"}, slices.Collect(maps.Keys(files))) {
		if want, err := fs.ReadFile(finished, name); err != nil || string(want) != files[name] {
			t.Errorf("the tutorial's %s is not that of games/comet: %v", name, err)
		}
	}
}
