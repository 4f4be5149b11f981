package carina_test

import (
	"strings"
	"testing"
)

func TestTheManualsGuardSeesLosesAndHears(t *testing.T) {
	g, out := playPage(t, "docs/ai.md", 40)
	if out != "sees thief\nlost thief at z 8\nthief is nearest\nhears thief at x 5\n" {
		t.Errorf("printed %q", out)
	}
	for _, c := range [][2]string{
		{"/game/guard.getfocus", "/game/thief"},
		{"/game/guard.cansee /game/thief", "false"},
		{"/sys/servers/ai.nearby {5 0 6} 2", "/game/thief"},
		{"/sys/servers/ai.nearest /game/guard", "/game/thief"},
		{"/sys/servers/ai.noise 0 0 0 5 source /game/thief", ""},
		{`js {const g = lookup("/game/guard"); g.forget(); g.remember(lookup("/game/wall")); g.memories().map((m) => m.place.x).join("+") + "!"}`, "3!"},
		{`js {ai.nearest([0, 0, 0], 1) === null}`, "true"},
	} {
		if got, err := g.Console.Eval(c[0]); err != nil || !strings.Contains(got, c[1]) {
			t.Errorf("%s gave %q, want %q: %v", c[0], got, c[1], err)
		}
	}
	for line, want := range map[string]string{
		"/game/guard.setsightangle 90":          "radians",
		"/game/thief.makenoise -1":              "the radius is -1",
		"/sys/servers/ai.nearby /game/theif 10": "thief",
	} {
		if _, err := g.Console.Eval(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want one with %q", line, err, want)
		}
	}
}
