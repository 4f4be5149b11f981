package carina_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/gui"
)

func TestWhatScriptsGiveToServicesFollowsReloads(t *testing.T) {
	const (
		base = `import { ai, create, gui } from "carina";
			gui.load("form.layout");
			const list = create("ListBox", "/gui/list");`
		rules = `gui.handle("press", () => console.log("V press"));
			list.setSource("V".length, (i) => "V item");
			ai.defineLeaf("say()", () => console.log("V leaf"));
			ai.defineLeaf("Vonly()", () => console.log("V tree"));
			ai.defineTree("mind", { tree: { sequence: ["say()", "Vonly()"] } });
			create("Brain", "/game/mind", { tree: "mind" });`
	)
	d := newDecider(t)
	d.files["form.layout"] = &fstest.MapFile{Data: []byte(`<GUILayout version="4"><Window type="Button" name="form">
		<Event name="Clicked" function="press"/></Window></GUILayout>`)}
	d.start(base + strings.ReplaceAll(rules, "V", "old"))
	list, err := gui.Find[gui.ListBox](d.GUI.Root(), "list")
	if err != nil {
		t.Fatal(err)
	}
	reload := func(script string) {
		t.Helper()
		d.write(script)
		if err := d.Scripts.Reload(); (err != nil) != strings.HasSuffix(script, "oops()") {
			t.Fatalf("the reload gave %v", err)
		}
	}
	expect := func(version string) {
		t.Helper()
		d.out.Reset()
		if _, err := d.Console.Eval("/gui/form.click"); err != nil {
			t.Fatal(err)
		} else if err := d.RunFrames(30); err != nil {
			t.Fatal(err)
		}
		for _, what := range []string{" press", " leaf", " tree"} {
			if out := d.out.String(); !strings.Contains(out, what) || strings.Count(out, version+what) != strings.Count(out, what) {
				t.Errorf("want only %s%s in:\n%s%s", version, what, out, d.log)
			}
		}
		if list.Count() != len(version) || list.Item(0).Text != version+" item" {
			t.Errorf("the list has %d items such as %q, want those of %s", list.Count(), list.Item(0).Text, version)
		}
	}
	reload(base + strings.ReplaceAll(rules, "V", "second"))
	for i := range 6 {
		reload(base + strings.ReplaceAll(rules, "V", "bad") + strings.Repeat(" ", i) + "oops()")
	}
	expect("second")
	reload(base + strings.ReplaceAll(rules, "V", "third"))
	expect("third")

	reload(base)
	if _, err := d.Console.Eval("new Brain /game/late; /game/late.settree mind"); err == nil || list.Count() != 0 {
		t.Errorf("the deleted tree gives %v, and the list has %d items", err, list.Count())
	}
}

func TestATopLevelCallFollowsAnObjectThatTheGameReplaced(t *testing.T) {
	const script = `import { create, lookup, scenes } from "carina";
		const level = scenes.instantiate("level.scene.json", "/game/scene");
		const copy = create("Node", "/game/a").clone("/game/b");
		console.log(level === lookup("/game/scene"), copy === lookup("/game/b"), copy.position.x);`
	d := newDecider(t)
	d.files["level.scene.json"] = &fstest.MapFile{Data: []byte(`{"version": 1}`)}
	d.start(script)
	if _, err := d.Levels.SwitchNow("level.scene.json"); err != nil {
		t.Fatal(err)
	} else if _, err := d.Console.Eval("delete /game/b; new Node /game/b; /game/b.setposition 7 0 0"); err != nil {
		t.Fatal(err)
	}
	d.out.Reset()
	d.write(script + "\n")
	if err := d.Scripts.Reload(); err != nil || d.out.String() != "true true 7\n" {
		t.Errorf("the reload gave %v and %q", err, d.out)
	}
}
