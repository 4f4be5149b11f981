//go:build cgo && linux

package main

import (
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"
)

func TestScreenshotsAreComparedAndUpdated(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws")
	}
	folder(t, "main.js", `import { draw, lookup, onFrame, setting } from "carina";
lookup("/sys/servers/gfx").setClearColor(0, 0, 0);
const width = setting("width", 10), shade = setting("shade", 0.5);
onFrame(() => draw.rect(0, 0, width, 10, [shade, shade, shade]));`,
		"ui/a.test.js", `import { screenshot, test } from "carina:test";
test("bar", { flags: ["--size=40x20"] }, () => screenshot("bar"));`)
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"", 1, "ui/a.test.js:2:58: there is no ui/screenshots/bar.png yet"},
		{"--update", 0, "wrote ui/screenshots/bar.png"},
		{"--set shade=0.51", 0, "1 passed"},
		{"--set width=13", 1, "30 of 800 pixels differ"},
	} {
		if status, out, log := command(append([]string{"test"}, strings.Fields(c.args)...)...); status != c.status || !strings.Contains(out, c.want) {
			t.Fatalf("%s: status %d:\n%s%s", c.args, status, out, log)
		}
	}
	file, err := os.Open("ui/screenshots/bar.diff.png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	red := color.RGBA{R: 255, A: 255}
	if diff, err := png.Decode(file); err != nil || diff.At(11, 5) != red || diff.At(5, 5) == red {
		t.Errorf("the difference is not where the bar grew: %v", err)
	}
	command("test")
	if left, _ := os.ReadDir("ui/screenshots"); len(left) != 1 {
		t.Errorf("a pass left %v", left)
	}
}

func TestTheExamplesMatchTheirGoldenPictures(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws")
	}
	for _, name := range []string{"materials", "lights", "sky"} {
		if status, out, log := command("test", "../../examples/"+name); status != 0 {
			t.Errorf("%s: status %d:\n%s%s", name, status, out, log)
		}
	}
}
