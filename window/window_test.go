//go:build cgo && linux

package window

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/render/opengl"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// game shows a bit of everything, and adds up what its ticks were told.
type game struct {
	*app.App
	t       *testing.T
	gfx     *render.Plugin
	id      uintptr // of its X window
	held    map[string]bool
	presses map[string]int
	travel  map[string]float32
}

func (d *desktop) newGame(t *testing.T, sink app.Plugin) *game {
	t.Helper()
	g := &game{App: app.New(), t: t, gfx: &render.Plugin{}, held: map[string]bool{}, presses: map[string]int{}, travel: map[string]float32{}}
	g.Log = app.NewLog(t.Output())
	in := &input.Plugin{}
	must(t, g.Use(&scene.Plugin{}, in, g.gfx, sink))
	t.Cleanup(func() { must(t, g.Close()) })
	controls := []string{"w", "alt", "space", "mouse:left", "mouse:right", "mouse:+x", "mouse:+y", "wheel:up"}
	for _, c := range controls {
		must(t, in.Bind(c, c))
	}
	g.OnTick("listen", func(systems.Tick) {
		for _, c := range controls {
			g.held[c] = in.Held(c)
			g.travel[c] += in.Travel(c)
			if in.Pressed(c) {
				g.presses[c]++
			}
		}
		g.gfx.Canvas().Text("Carina", 4, 4, 0, geom.Color{})
		g.gfx.Lines().Grid(geom.Vec3{}, 10, 1, geom.RGB(1, 0, 1))
	})
	g.World.Spawn(render.Shape{Kind: render.Sphere, Size: geom.V3(3, 3, 3), Color: geom.RGB(0.9, 0.5, 0.2), Gloss: 0.6})
	if p, ok := sink.(*Plugin); ok {
		opened, _ := p.display.screen.(*device)
		g.id = uintptr(opened.window.GetX11Window())
		d.xdotool("windowmove %d 0 0 windowfocus --sync %[1]d", g.id)
	}
	must(t, g.RunFrames(1))
	return g
}

func small() *Plugin { return &Plugin{Width: 160, Height: 120, NoVSync: true} }

// until runs frames until the server's events have had an effect.
func (g *game) until(what string, done func() bool) {
	g.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); {
		if must(g.t, g.RunFrames(1)); time.Now().After(deadline) {
			g.t.Fatalf("never saw %s; held %v, presses %v, travel %v", what, g.held, g.presses, g.travel)
		}
	}
	must(g.t, g.Err())
}

func (g *game) hasSize(width, height int) func() bool {
	return func() bool {
		w, h := g.gfx.Size()
		return w == width && h == height
	}
}

func (g *game) picture() *image.RGBA {
	g.t.Helper()
	img, err := g.gfx.Picture()
	must(g.t, err)
	return img
}

func (g *game) showsOn(d *desktop, want *image.RGBA) {
	g.t.Helper()
	g.until("the picture on the screen", func() bool { return bytes.Equal(d.screenshot(want.Rect.Max).Pix, want.Pix) })
}

func (d *desktop) offscreenPicture(t *testing.T, width, height int) *image.RGBA {
	t.Helper()
	return d.newGame(t, &opengl.Offscreen{Width: width, Height: height}).picture()
}

func TestWindow(t *testing.T) {
	d := newDesktop(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *desktop)
	}{
		{"shows the offscreen picture at any size", testPicture},
		{"passes on keys and the mouse", testInput},
		{"releases keys when it loses the focus", testFocus},
		{"captures the pointer without a jump", testCapture},
		{"types and labels keys by the layout", testText},
		{"ticks but does not draw while minimised", testMinimise},
		{"takes an icon, and tells where the mouse is", testIconAndPointer},
		{"quits when closed", testClose},
		{"counts in points on a dense screen", testDenseScreen},
		{"takes a new size, place and title, and fills the screen", testMode},
		{"comes back from full screen with its title bar where it was", testBorder},
		{"takes a size in points on a dense screen", testModeOnADenseScreen},
		{"closes and opens again at any point of a frame", testReopen},
		{"lets go of keys when closed, and survives a failure to open", testClosedWindow},
		{"keeps to one goroutine and one window", testMisuse},
		{"allocates nothing in a steady frame", testAllocations},
		{"names a driver that is too old", testOldDriver},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, d) })
	}
}

func testPicture(t *testing.T, d *desktop) {
	before, after := d.offscreenPicture(t, 160, 120), d.offscreenPicture(t, 301, 97)
	g := d.newGame(t, small())
	g.showsOn(d, before)
	d.xdotool("windowsize %d 301 97", g.id)
	g.showsOn(d, after)
	if !bytes.Equal(g.picture().Pix, after.Pix) {
		t.Error("Picture differs from the screen")
	}
}

func testInput(t *testing.T, d *desktop) {
	d.xdotool("mousemove 20 20")
	g := d.newGame(t, small())
	d.xdotool("mousemove 21 21 keydown w key space mousedown 3")
	g.until("W and the right button", func() bool { return g.held["w"] && g.held["mouse:right"] })
	clear(g.travel)
	d.xdotool("mousemove_relative 30 10 click 4 click 4 click 1 mouseup 3 keyup w")
	g.until("the releases", func() bool { return !g.held["w"] && !g.held["mouse:right"] })
	if g.presses["w"] != 1 || g.presses["space"] != 1 || g.presses["mouse:left"] != 1 {
		t.Errorf("presses %v, want one each", g.presses)
	}
	if g.travel["mouse:+x"] != 3 || g.travel["mouse:+y"] != 1 || g.travel["wheel:up"] != 2 {
		t.Errorf("travel %v, want 3 right and 1 down (in tens of points), and 2 notches", g.travel)
	}
}

func testFocus(t *testing.T, d *desktop) {
	d.xdotool("mousemove 500 400")
	g := d.newGame(t, small())
	d.xdotool("keydown w keydown Alt_L")
	g.until("W and Alt", func() bool { return g.held["w"] && g.held["alt"] })
	d.xdotool("windowfocus %d keyup w keyup Alt_L windowfocus --sync %d key space", d.root(d.display), g.id)
	g.until("a key after the return", func() bool { return g.presses["space"] == 1 })
	if g.held["w"] || g.held["alt"] {
		t.Errorf("still held: %v", g.held)
	}
}

func testMinimise(t *testing.T, d *desktop) {
	g := d.newGame(t, small())
	before := g.picture()
	d.setState(g.id, iconicState)
	g.until("no size", g.hasSize(0, 0))
	tick := g.Systems.Clock().Tick
	must(t, g.RunFrames(10))
	if ticks := g.Systems.Clock().Tick - tick; ticks != 10 || g.gfx.Stats().DrawCalls != 0 {
		t.Errorf("%d ticks and %+v", ticks, g.gfx.Stats())
	}
	d.setState(g.id, normalState)
	g.until("its size again", g.hasSize(160, 120))
	g.showsOn(d, before)
}

func testClose(t *testing.T, d *desktop) {
	g := d.newGame(t, small())
	d.clickClose(g.id)
	g.until("the App quit", g.Quitting)
}

func testDenseScreen(t *testing.T, d *desktop) {
	d.setDPI(192)
	defer d.setDPI(96)
	g := d.newGame(t, small())
	if img := g.picture(); !g.hasSize(160, 120)() || img.Rect != image.Rect(0, 0, 320, 240) {
		t.Errorf("a picture of %v, want twice the window's size", img.Rect)
	}
	d.xdotool("windowsize %d 400 300 mousemove 20 20 mousemove 22 22 key space", g.id)
	g.until("the new size", func() bool { return g.hasSize(200, 150)() && g.presses["space"] == 1 })
	g.showsOn(d, g.picture())
	clear(g.travel)
	d.xdotool("mousemove_relative 60 0 key space")
	g.until("the mouse", func() bool { return g.presses["space"] == 2 })
	if got := g.travel["mouse:+x"]; got != 3 {
		t.Errorf("60 pixels were %v tens of points, want 3", got)
	}
}

func open() error { return app.New().Use(&scene.Plugin{}, &render.Plugin{}, small()) }

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want %q", err, word)
		}
	}
}

func testMisuse(t *testing.T, d *desktop) {
	g := d.newGame(t, small())
	wantError(t, open(), "one window at a time")
	done := make(chan error)
	go func() { done <- g.RunFrames(5) }()
	must(t, <-done)
	if wantError(t, g.Err(), "goroutine that opened it"); !g.Quitting() {
		t.Error("the game goes on without its window")
	}
}

func testAllocations(t *testing.T, d *desktop) {
	g := d.newGame(t, small())
	must(t, g.RunFrames(5))
	if n := testing.AllocsPerRun(20, func() { must(t, g.RunFrames(1)) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

// Mesa reads its override once, so that takes another process.
func testOldDriver(t *testing.T, _ *desktop) {
	for _, version := range []string{"3.3", "2.1"} {
		child := exec.Command(os.Args[0], "-test.run=^TestOpenWithAnOldDriver$", "-test.v")
		child.Env = append(os.Environ(), "MESA_GL_VERSION_OVERRIDE="+version, "CARINA_TEST_OLD_GL="+version)
		if out, err := child.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS")) {
			t.Errorf("%v: %s", err, out)
		}
	}
}

func TestOpenWithAnOldDriver(t *testing.T) {
	version := os.Getenv("CARINA_TEST_OLD_GL")
	if version == "" {
		t.Skip("TestWindow runs it")
	}
	wantError(t, open(), "OpenGL 4.1 or later is needed", `offers "`+version, "update the graphics driver")
}

func TestNoDisplaySaysWhatToDo(t *testing.T) {
	for display, want := range map[string]string{"": "DISPLAY is not set", "nonsense": "does not answer"} {
		t.Setenv("DISPLAY", display)
		wantError(t, open(), want, "--offscreen")
	}
}
