package carina_test

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// deviceGame is an open game with a console session, whose user: is a temporary folder.
type deviceGame struct {
	*carina.Game
	t        *testing.T
	session  *console.Session
	user     string
	out, log strings.Builder
}

func newDeviceGame(t *testing.T, mode carina.Mode) *deviceGame {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	if mode != carina.Headless {
		probe := app.New()
		if err := probe.Use(&scene.Plugin{}, &render.Plugin{}, &opengl.Offscreen{}); err != nil {
			t.Skip(err)
		}
		_ = probe.Close()
	}
	g := &deviceGame{Game: carina.New(carina.Config{Title: "Keep", Mode: mode, Width: 64, Height: 48}), t: t, user: t.TempDir()}
	g.Stdout, g.Log = &g.out, app.NewLog(&g.log)
	g.must(g.Assets.AssignDir("user", g.user))
	g.must(g.Open())
	t.Cleanup(func() { g.must(g.Close()) })
	g.session = g.Console.NewSession()
	return g
}

func (g *deviceGame) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *deviceGame) say(script string) string {
	g.t.Helper()
	result, err := g.session.Eval(script)
	g.must(err)
	return result
}

// shoot returns the size of a new frame, and the part of it that is red.
func (g *deviceGame) shoot() (size image.Point, red image.Rectangle) {
	g.t.Helper()
	g.must(g.RunFrames(2))
	g.say("/sys/servers/gfx.screenshot user:shots/a.png")
	file, err := os.Open(filepath.Join(g.user, "shots", "a.png"))
	g.must(err)
	defer file.Close()
	img, err := png.Decode(file)
	g.must(err)
	size = img.Bounds().Size()
	for i := range size.X * size.Y {
		switch x, y := i%size.X, i/size.X; color.RGBAModel.Convert(img.At(x, y)) {
		case color.RGBA{R: 255, A: 255}:
			red = red.Union(image.Rect(x, y, x+1, y+1))
		case color.RGBA{A: 255}:
		default:
			g.t.Fatalf("pixel %d, %d is %v", x, y, img.At(x, y))
		}
	}
	return size, red
}

const nebulaExample = `
new nd3d8server /sys/servers/gfx
sel /sys/servers/gfx
    .setdisplaymode "-type(win)-w(800)-h(600)"
    .setclearcolor 0.0 0.0 0.0 0
    .setperspective 45 1.33 1.0 10000.0
sel ..
`

func TestNebulasExampleChangesARunningDisplay(t *testing.T) {
	for name, mode := range map[string]carina.Mode{"headless": carina.Headless, "offscreen": carina.Offscreen, "window": carina.Window} {
		t.Run(name, func(t *testing.T) {
			if mode == carina.Window {
				testenv.NewDesktop(t)
			}
			g := newDeviceGame(t, mode)
			g.say("/sys/servers/gfx.setantialiasing none") // the square's edges are counted in whole pixels
			g.Spawn("/eye", camera.Orbit(geom.V3(0, 0, 10), geom.Vec3{}))
			g.Spawn("/square", render.Shape{Kind: render.Quad, Size: geom.V3(2, 2, 0), Color: geom.RGB(1, 0, 0), Unlit: true})
			g.must(g.RunFrames(1))
			for range 3 {
				g.say(nebulaExample)
				if got := g.say("gfx.getdisplaymode"); !strings.HasPrefix(got, "Keep windowed ") || !strings.HasSuffix(got, " 800 600 true") {
					t.Errorf("the mode is %q", got)
				}
				// Half the square is 300 / (10 tan 22.5°) = 72.4 pixels high, and 72.6 wide.
				if mode != carina.Headless {
					if size, red := g.shoot(); size != image.Pt(800, 600) || red != image.Rect(327, 228, 473, 372) {
						t.Errorf("a picture of %v with the square at %v", size, red)
					}
				}
				g.say("delete /sys/servers/gfx")
				g.must(g.RunFrames(2))
			}
			if g.log.Len() > 0 {
				t.Error(g.log.String())
			}
		})
	}
}

func TestAScreenshotStaysInTheUsersFolders(t *testing.T) {
	g := newDeviceGame(t, carina.Offscreen)
	home := t.TempDir()
	g.must(g.Assets.AssignDir("home", home))
	g.must(g.RunFrames(1))
	for _, file := range []string{"a.png", "home:a.png", "user:../a.png", filepath.Join(home, "a.png")} {
		if _, err := g.session.Eval("/sys/servers/gfx.screenshot {" + file + "}"); err == nil {
			t.Errorf("%s was written", file)
		}
	}
	if found, _ := filepath.Glob(filepath.Join(filepath.Dir(home), "*", "*.png")); len(found) > 0 {
		t.Errorf("found %v", found)
	}
}

func TestAScreenshotOfADeletedDisplaySaysWhy(t *testing.T) {
	g := carina.New(carina.Config{Mode: carina.Offscreen, Width: 8, Height: 8})
	g.OnTick("close", func(systems.Tick) {
		_, err := g.Console.Eval("delete /sys/servers/gfx")
		g.Fail(err)
	})
	newDeviceGame(t, carina.Offscreen) // skips where nothing can be drawn
	status, _, log := execute(g, "--frames", "1", "--screenshot", filepath.Join(t.TempDir(), "a.png"))
	if status != 1 || !strings.Contains(log, "/sys/servers/gfx was deleted") {
		t.Errorf("status %d: %s", status, log)
	}
}

func TestAModeThatIsSetBeforeTheGameOpensHolds(t *testing.T) {
	for want, args := range map[int][]string{300: {"--frames", "1"}, 40: {"--frames", "1", "--size", "40x30"}} {
		g := headless()
		g.Fail(g.Render.SetDisplayMode(render.DisplayMode{Width: 300, Height: 200, Fullscreen: true}))
		status, _, log := execute(g, args...)
		if m := g.Render.DisplayMode(); status != 0 || m.Width != want || !m.Fullscreen || m.Title == "" {
			t.Errorf("%v gave %+v: %s", args, m, log)
		}
	}
}

func TestScriptActionsRunInTheSessionThatMappedThem(t *testing.T) {
	g := newDeviceGame(t, carina.Headless)
	var client strings.Builder
	g.session.User, g.session.Out = true, &client
	trusted := true
	g.Console.AddCommand("note", "", "", func(s *console.Session, _ []string) (string, error) {
		trusted = s.Trusted()
		return "", nil
	})
	g.say(`
		proc Greet {} { puts "hello from [psel]"; note; sel /sys }
		new Node /crate
		sel [new ndi8server /sys/servers/input]
		.beginmap
		.map "keyb0:ctrl&keyb0:g.down" "script:Greet"
		.map "keyb0:g.up" {script:js lookup("/crate").position.y = 2}
		.map "keyb0:g.pressed" grab
		.endmap
		js lookup("/sys/servers/input").map("g.down", "script:/crate.setscale 3")`)
	g.Input.Push(input.KeyEvent(input.KeyLeftControl, true), input.KeyEvent(input.KeyG, true))
	g.must(g.RunFrames(3))
	if got := g.say(".getbutton grab") + " " + g.say(`js input.held("grab")`); got != "true true" {
		t.Errorf("grab is %s", got)
	}
	g.Input.Push(input.KeyEvent(input.KeyG, false))
	g.must(g.RunFrames(3))
	got := g.out.String() + g.say("psel") + " " + g.say("/crate.getposition") + " " + g.say("/crate.getscale")
	if want := "hello from /\n/sys/servers/input 0.0 2.0 0.0 3.0 3.0 3.0"; got != want || g.log.Len()+client.Len() > 0 {
		t.Errorf("got %q, want %q; the log has %q", got, want, g.log.String())
	}
	if trusted || !g.session.Trusted() {
		t.Error("an action ran with the user's rights, or the user lost them")
	}
}
