package carina_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func openWithServices(t *testing.T, files fstest.MapFS) *carina.Game {
	g := carina.New(carina.Config{Mode: carina.Headless, Assets: files})
	user := t.TempDir()
	t.Cleanup(func() {
		if err := errors.Join(g.Close(), g.Err()); err != nil {
			t.Error(err)
		}
	})
	if err := errors.Join(g.Assets.AssignDir("user", user), g.Assets.AssignDir("art", "games/swarm/assets"), g.Open()); err != nil {
		t.Fatal(err)
	}
	return g
}

var german = fstest.MapFS{"locale/de.toml": {Data: []byte(`apples = { one = "ein Apfel", other = "{count} Äpfel" }`)}}

func TestServicesAnswerTheConsole(t *testing.T) {
	g := openWithServices(t, german)
	g.Spawn("/game/hero", model.New("art:hero.glb"), anim.Playing("Run"))
	g.Spawn("/props/ball", scene.At(1, 2, 3), render.Shape{Kind: render.Sphere})
	if err := g.RunFrames(30); err != nil {
		t.Fatal(err)
	}
	session := g.Console.NewSession()
	for _, c := range [][2]string{
		{"time.gettime", "0.5"}, {"time.setscale 2", ""}, {"time.getscale", "2.0"},
		{"variable.set wind 2 0 0.5", ""}, {"variable.getvectorvariable wind", "2.0 0.0 0.5"},
		{"variable.declarevariable lives LIVE", ""}, {"variable.getintvariable lives", "0"}, {"variable.getnames", "lives wind"},
		{"prefs.writestring name 007", ""}, {"prefs.get name", "007"}, {"prefs.get volume 0.5", "0.5"}, {"prefs.keyexists name", "true"},
		{"prefs.set name 007", ""}, {"prefs.readstring name", "007"}, {`prefs.set v {"1.10"}`, ""}, {"prefs.readstring v", "1.10"},
		{"locale.setlanguage de", ""}, {`locale.text apples {{"count": 1}}`, "ein Apfel"}, {"locale.text apples 3", "3 Äpfel"},
		{"scene.outline /props", "/props (Node)\n  ball (Shape)"}, {"scene.bounds /props", "1.0 2.0 3.0 0.5"}, {"scene.getnodes", "5"},
		{"anim.playing Run", "/game/hero"}, {"anim.stopall", ""}, {"anim.playing", ""},
	} {
		if got, err := session.Eval("/sys/servers/" + c[0]); got != c[1] || err != nil {
			t.Errorf("%s: %q, %v; want %q", c[0], got, err, c[1])
		}
	}
}

func TestServicesAnswerScripts(t *testing.T) {
	files := fstest.MapFS{"locale/de.toml": german["locale/de.toml"], "main.js": {Data: []byte(`
		import { locale, lookup, prefs, variables } from "carina";
		lookup("/sys/servers/locale").on("changed", (language) => console.log(language));
		locale.language = "de";
		prefs.set("keys", { fire: ["space"] });
		variables.set("score", variables.get("score", 0) + 1);
		console.log(locale.text("apples", { count: variables.get("score") }), prefs.get("keys").fire[0], prefs.get("keys", 7));`)}}
	g, out := openWithServices(t, files), new(strings.Builder)
	g.Stdout = out
	if err := g.Scripts.Run("main.js"); err != nil || out.String() != "de\nein Apfel space 7\n" {
		t.Errorf("printed %q: %v", out, err)
	}
}

func TestOnlyTheDeviceAndRemoteServicesCanBeDeleted(t *testing.T) {
	g := openWithServices(t, fstest.MapFS{})
	session := g.Console.NewSession()
	for i, name := range strings.Fields("gfx input audio remote script resource variable console scene particle anim file2 time prefs locale") {
		at := "/sys/servers/" + name
		class, err := session.Eval(at + ".getclass")
		if err != nil {
			t.Fatal(err)
		}
		_, err = session.Eval("delete " + at)
		if _, there := g.Registry.Lookup(at); there != (err != nil) || there == (i < 4) {
			t.Errorf("deleting %s: %v", at, err)
		}
		if got, err := session.Eval("new " + strings.ToUpper(class) + " " + at); got != at || g.RunFrames(2) != nil {
			t.Errorf("creating %s: %q, %v", at, got, err)
		}
	}
}
