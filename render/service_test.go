package render_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

const server = "/sys/servers/gfx"

// try gives the service a command, as the console does, and prints the result.
func (g *game) try(t failer, words ...string) (string, error) {
	t.Helper()
	e, err := g.Registry.Find(server)
	must(t, err)
	c, err := g.Registry.Command(e, words[0])
	must(t, err)
	var args []any
	for _, word := range words[1:] {
		args = append(args, registry.Word(word))
	}
	result, err := c.Run(e, e, args...)
	return fmt.Sprint(result), err
}

func (g *game) say(t failer, line string) string {
	t.Helper()
	result, err := g.try(t, strings.Fields(line)...)
	must(t, err)
	return result
}

func TestHeadlessTheModeIsRemembered(t *testing.T) {
	g := newHeadless(t)
	for _, test := range []struct{ command, want string }{
		{"setdisplaymode Keep AlwaysOnTop -10 20 640 480 false", "[Keep alwaysontop -10 20 640 480 false]"},
		{"setdisplaymode 7 childwindow 1 2 3 4 true", "[7 windowed 1 2 3 4 true]"},
		{"setdisplaymode -type(win)-w(800)-h(600)", "[7 windowed 1 2 800 600 true]"},
		{"setdisplaymode dev(0)--TYPE(full)-h(768)-bpp(32)-zbuf(24)-sbuf(8)", "[7 fullscreen 1 2 512 768 true]"},
		{"setdisplaymode w(100)", "[7 windowed 1 2 100 384 true]"},
		{"settitle Other", "[Other windowed 1 2 100 384 true]"},
		{"setfullscreen on", "[Other fullscreen 1 2 100 384 true]"},
		{"setvsync off", "[Other fullscreen 1 2 100 384 false]"},
	} {
		g.say(t, test.command)
		e, _ := g.Registry.Lookup(server)
		must(t, g.Registry.Destroy(e))
		_, err := g.Registry.Create("nd3d8server", server, nil)
		must(t, err)
		if got := g.say(t, "getdisplaymode"); got != test.want {
			t.Errorf("after %s the mode is %s, want %s", test.command, got, test.want)
		}
	}
}

func TestABadCommandChangesNothing(t *testing.T) {
	g := newHeadless(t)
	g.say(t, "setdisplaymode Keep windowed 1 2 300 200 true")
	g.say(t, "setperspective 45 2 1 100")
	for command, want := range map[string]string{
		"setdisplaymode ---":                               "is empty",
		"setdisplaymode w(800)-h(0)":                       "800x0",
		"setdisplaymode w(-800)":                           "not a tag",
		"setdisplaymode w(16385)":                          "from 1 to 16384",
		"setdisplaymode w(8e2)":                            "whole number",
		"setdisplaymode w(1)-w(2)":                         "twice",
		"setdisplaymode w(800)h(600)":                      "whole number",
		"setdisplaymode tpye(full)":                        `"type"`,
		"setdisplaymode type(fool)":                        "win or full",
		"setdisplaymode T windowed 0 0 800 600":            "seven",
		"setdisplaymode T windwoed 0 0 800 600 true":       `"windowed"`,
		"setdisplaymode T windowed 0 0 -800 600 true":      "from 1 to 16384",
		"setdisplaymode T windowed 99999 0 800 600 true":   "32767",
		"setdisplaymode T\x00 windowed 0 0 800 600 true":   "control characters",
		"setdisplaymode T windowed 0 0 800 600 true extra": "too many",
		"setperspective 0 1 1 10":                          "180 degrees",
		"setperspective 180 1 1 10":                        "180 degrees",
		"setperspective 45 -1 1 10":                        "aspect",
		"setperspective 45 1 0 10":                         "near",
		"setperspective 45 1 10 10":                        "near",
		"setperspective 45 1 1":                            "DEGREES ASPECT NEAR FAR",
		"screenshot user:a.bmp":                            ".png",
		"screenshot user:a.png":                            "headless",
	} {
		if _, err := g.try(t, strings.Fields(command)...); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), server) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
	if got := g.say(t, "getdisplaymode") + g.say(t, "getperspective"); got != "[Keep windowed 1 2 300 200 true][45 2 1 100]" {
		t.Errorf("the settings are %s", got)
	}
}

func TestAnyModeStringIsTakenOrRefusedWhole(t *testing.T) {
	g := newHeadless(t)
	pieces := rapid.SampledFrom([]string{"-", "-", "w(", "h(", "type(", "full", "win", ")", ")-", "0", "64", "(", " ", "\xff"})
	rapid.Check(t, func(r *rapid.T) {
		before := g.gfx.DisplayMode()
		_, err := g.try(r, "setdisplaymode", strings.Join(rapid.SliceOf(pieces).Draw(r, "mode"), ""))
		if after := g.gfx.DisplayMode(); err != nil && after != before || err == nil && min(after.Width, after.Height) < 1 {
			r.Fatalf("%v, and the mode is %+v", err, after)
		}
	})
}

func TestPerspectiveStandsInForAnyCamera(t *testing.T) {
	g, plain := newGame(t), newGame(t)
	for _, g := range []*game{g, plain} {
		g.World.Spawn(scene.At(0, 0, 0), render.Camera{FOV: math.Pi / 2, Near: 0.5, Far: 8})
		g.World.Spawn(scene.At(0, 0, -20), render.Shape{})
	}
	// sees checks which point is at the top right corner, and whether the box is drawn.
	sees := func(corner geom.Vec3, boxes int, perspective string) {
		t.Helper()
		plain.frame(t)
		clip := g.frame(t).ViewProjection.Mul4x1(mgl32.Vec4{corner.X, corner.Y, corner.Z, 1})
		if !clip.Vec2().Mul(1/clip.W()).ApproxEqualThreshold(mgl32.Vec2{1, 1}, 1e-4) || g.gfx.Stats().Instances != boxes {
			t.Errorf("%v is at %v, with %+v", corner, clip, g.gfx.Stats())
		}
		if got := g.say(t, "getperspective"); got != perspective {
			t.Errorf("the perspective is %s, want %s", got, perspective)
		}
	}
	sees(geom.V3(4, 2, -2), 0, "[90 0 0.5 8]")
	g.say(t, "setperspective 45 1.5 1 100")
	const tan = math.Sqrt2 - 1 // of 22.5 degrees
	sees(geom.V3(3*tan, 2*tan, -2), 1, "[45 1.5 1 100]")
	a, errA := g.Snapshots.Hash()
	b, errB := plain.Snapshots.Hash()
	if a != b || errA != nil || errB != nil {
		t.Errorf("the hashes differ: %v, %v", errA, errB)
	}
	g.say(t, "setperspective 45 0 1 100")
	sees(geom.V3(4*tan, 2*tan, -2), 1, "[45 0 1 100]")
	g.say(t, "resetperspective")
	sees(geom.V3(4, 2, -2), 0, "[90 0 0.5 8]")
}
