package render_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
)

func TestARenderPathFollowsItsFilesAndKeepsTheLastGoodOne(t *testing.T) {
	g, dir := newGame(t), t.TempDir()
	must(t, g.Assets.AssignDir("renderpath", dir))
	g.Assets.OnWarning(func(message string) { g.log.WriteString(message) })
	write := func(name, text string) *drawlist.List {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		g.Assets.Refresh()
		g.Assets.Update()
		return g.frame(t)
	}
	if l := write("e.glsl", "first"); l.NoShadows || g.gfx.RenderPath() != render.DefaultPath {
		t.Fatalf("the path is %s at first", g.gfx.RenderPath())
	}
	write("a.xml", `<RenderPath extends="cheap"><Float4 name="tint" value="1 2 3 4"/><Pass name="e" shader="e.glsl"/></RenderPath>`)
	must(t, g.gfx.SetRenderPath("renderpath:a.xml"))
	must(t, g.gfx.SetPathVariable("tint", 5, 6))
	g.Assets.Unload()

	l := write("e.glsl", "the second")
	if code := l.Path.Passes[1].Shader.Code.Text; code != "the second" || !l.NoShadows || l.Post.Variables["tint"] != [4]float32{5, 6, 3, 4} {
		t.Errorf("after a reload: %q, with %v", code, l.Post.Variables)
	}
	good := l.Path
	if l = write("a.xml", "<RenderPath>\n<Pass"); l.Path != good || !strings.Contains(g.log.String(), "a.xml:2: ") {
		t.Errorf("a damaged file gave another path, or this log: %s", g.log.String())
	}
	for want, err := range map[string]error{
		`no render path "cheep"`: g.gfx.SetRenderPath("cheep"),
		"gone.xml":               g.gfx.SetRenderPath("renderpath:gone.xml"),
		`no variable "tnit"`:     g.gfx.SetPathVariable("tnit", 1),
		"1 to 4 numbers":         g.gfx.SetPathVariable("tint"),
		"finite":                 g.gfx.SetPathVariable("tint", float32(math.Inf(1))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if g.frame(t).Path != good {
		t.Error("a refused path was used")
	}
}

func TestPostSettingsReachTheFrameOrAreRefused(t *testing.T) {
	g := newGame(t)
	if p := g.frame(t).Post; p.ToneMap != drawlist.Neutral || !p.Automatic || !p.Dither || p.Bloom == 0 {
		t.Errorf("the defaults are %+v", p)
	}
	must(t, g.gfx.SetPost(render.Post{Exposure: 2, ToneMap: render.ToneMapAgX, Antialiasing: render.MSAA8}))
	for _, bad := range []render.Post{{Exposure: -1}, {Bloom: float32(math.NaN())}, {BloomThreshold: -1}, {ToneMap: 9}, {Antialiasing: 9}} {
		if g.gfx.SetPost(bad) == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	if p := g.frame(t).Post; p.ToneMap != drawlist.AgX || p.Automatic || p.Samples != 8 || p.Exposure != 2 || p.Bloom != 0 {
		t.Errorf("got %+v", p)
	}
}
