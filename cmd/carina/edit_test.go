package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditOpensAGameWithMistakes(t *testing.T) {
	t.Setenv("CARINA_USER", t.TempDir())
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.js":             "console.log('entry');\nmissing();",
		"scenes/a.scene.json": `{ "version": 1, "children": [{ "name": "box" }] }`,
		"editor/tell.js":      `import { editor } from "carina"; console.log(editor.file, editor.root.children.length, editor.problems().join());`,
	} {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	status, out, log := command("edit", filepath.Join(dir, "scenes", "a.scene.json"), "--headless", "--frames", "2")
	if status != 0 || !strings.HasPrefix(out, "entry\nscenes/a.scene.json 1 main.js:2: ReferenceError") {
		t.Errorf("status %d\n%s%s", status, out, log)
	}
	if status, _, log := command("edit", dir, "--headless", "--record", filepath.Join(dir, "a.replay")); status != 2 {
		t.Errorf("--record gives status %d\n%s", status, log)
	}
}

func TestEditGivesAFolderAnEntryThatRuns(t *testing.T) {
	t.Setenv("CARINA_USER", t.TempDir())
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.scene.json":    `{ "version": 1, "children": [{ "name": "box" }] }`,
		"menu.layout":     `<GUILayout version="4"><Window type="Button"><Event name="clicked" function="begin"/></Window></GUILayout>`,
		"editor/start.js": `import { editor, gui } from "carina"; editor.run("Scene/Start the Game Here"); gui.load("menu.layout");`,
	} {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	status, _, log := command("edit", filepath.Join(dir, "a.scene.json"), "--headless", "--frames", "5")
	if status != 0 || strings.Contains(log, "nothing is called") {
		t.Errorf("the handler is not looked for in the new entry: status %d\n%s", status, log)
	}
	if status, _, log := command("run", dir, "--headless", "--frames", "2"); status != 0 {
		t.Errorf("the game gives status %d\n%s", status, log)
	}
}
