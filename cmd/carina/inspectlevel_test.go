package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
)

func TestASceneRunsInItsGameAndAnswersTheConsole(t *testing.T) {
	config, err := scriptGame("../../examples/level/scenes/night.scene.json")
	if err != nil || config.Entry != "home:scenes/night.scene.json" {
		t.Fatal(config, err)
	}
	config.Mode = carina.Headless
	g := carina.New(config)
	defer g.Close()
	if err := errors.Join(g.Assets.AssignDir("user", t.TempDir()), g.RunFrames(1)); err != nil {
		t.Fatal(err)
	}
	var listed strings.Builder
	if err := printLevel(&listed, listObjects(g, g.Levels.Current(), ".", nil)); err != nil {
		t.Fatal(err)
	}
	if text := strings.Join(strings.Fields(listed.String()), " "); !strings.Contains(text, "plain/left/bulb Shape -5.8 2.6 0") || strings.Contains(text, "broken") {
		t.Errorf("the objects are\n%s", &listed)
	}
	session := g.Console.NewSession()
	for _, c := range [][2]string{
		{"scenes.save /game/scene/painted user:gate.scene.json", ""},
		{"scenes.instantiate user:gate.scene.json /copy", "/copy"},
		{"scenes.text /copy", `"speed": 5`},
		{"scenes.save /copy home:gate.scene.json", "only files in"},
	} {
		got, err := session.Eval(c[0])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[1]) || c[1] == "" && err != nil {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}
