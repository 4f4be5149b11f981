package carina_test

import (
	"context"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/systems"
)

func TestAScriptIsEditedWhileTheGameRunsInAWindow(t *testing.T) {
	if testing.Short() {
		t.Skip("opens a window")
	}
	testenv.NewDesktop(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	dir := t.TempDir()
	save := func(name, text string) {
		draft := filepath.Join(dir, "draft")
		if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
			t.Error(err)
		} else if err := os.Rename(draft, filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
	const wall = `import { create } from "carina"; import paint from "./paint.json";
		create("Shape", "/wall", { size: 3, unlit: true, color: %s });`
	save("paint.json", `{"color": "#ff0000"}`)
	save("main.ts", fmt.Sprintf(wall, "paint.color"))

	var log strings.Builder
	g := carina.New(carina.Config{Dir: dir, Entry: "main.ts", Width: 160, Height: 120})
	g.Log = app.NewLog(&log)
	shows := func(want color.RGBA) bool {
		picture, err := g.Render.Picture()
		return err == nil && color.RGBAModel.Convert(picture.At(80, 60)) == want
	}
	red, green, blue := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}, color.RGBA{0, 0, 255, 255}
	steps := []struct {
		reached func() bool
		then    func()
	}{
		{func() bool { return shows(red) }, func() { save("paint.json", `{"color": "#00ff00"}`) }},
		{func() bool { return shows(green) }, func() { save("main.ts", "let = = 1") }},
		{func() bool { return strings.Contains(log.String(), "main.ts:1:") && shows(green) }, func() { save("main.ts", `import "./later"`) }},
		{func() bool { return strings.Contains(log.String(), "cannot import") && shows(green) }, func() { save("later.ts", fmt.Sprintf(wall, `"#0000ff"`)) }},
		{func() bool { return shows(blue) }, g.Quit},
	}
	g.OnFrame("edit", func(systems.Tick) {
		if len(steps) > 0 && steps[0].reached() {
			steps[0].then()
			steps = steps[1:]
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if err := g.Run(ctx, 60); err != nil || g.Err() != nil || len(steps) > 0 || strings.Count(log.String(), "error: ") != 2 {
		t.Errorf("%d steps were left, after %v, %v and:\n%s", len(steps), err, g.Err(), &log)
	}
	if err := g.Close(); err != nil {
		t.Error(err)
	}
}
