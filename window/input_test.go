//go:build cgo && linux

package window

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/systems"
)

func (g *game) input() *input.Plugin {
	in, err := app.Find[*input.Plugin](g.App)
	must(g.t, err)
	return in
}

func testText(t *testing.T, d *desktop) {
	if testing.Short() {
		t.Skip("opens a window")
	}
	if err := exec.Command("setxkbmap", "fr").Run(); err != nil {
		t.Skip("needs setxkbmap")
	}
	t.Cleanup(func() { must(t, exec.Command("setxkbmap", "us").Run()) })
	g, line := d.newGame(t, small()), ""
	in := g.input()
	g.OnTick("type", func(systems.Tick) { line = in.Edit(line) })
	for _, k := range strings.Fields("w f24 nonusbackslash") { // no layout has F24
		label, err := in.Label(k)
		if must(t, err); k == "w" && label != "Z" {
			t.Errorf("W is labelled %q on a French keyboard", label)
		}
	}
	in.SetClipboard("日本")
	const keyW, key2 = 25, 11 // X's codes for those places
	d.xdotool("key %d %d space BackSpace ctrl+v", keyW, key2)
	g.until("the text", func() bool { return line == "zé日本" })
	if g.presses["w"] != 1 {
		t.Errorf("presses %v", g.presses)
	}
}

func testCapture(t *testing.T, d *desktop) {
	if testing.Short() {
		t.Skip("opens a window")
	}
	d.xdotool("mousemove 600 400")
	g := d.newGame(t, small())
	in := g.input()
	var moved geom.Vec2
	in.Intercept(func(r input.Raw) bool {
		if r.Kind == input.RawMotion {
			moved = moved.Add(r.Delta.Max(r.Delta.Neg()))
		}
		return false
	})
	do := func(commands string, want geom.Vec2) {
		t.Helper()
		must(t, g.RunFrames(2))
		presses := g.presses["space"]
		d.xdotool("%s key space", commands)
		g.until("the key after the motion", func() bool { return g.presses["space"] > presses })
		if moved != want {
			t.Errorf("after %q the mouse has moved by %v, want %v", commands, moved, want)
		}
		moved = geom.Vec2{}
	}
	in.SetPointerMode(input.PointerCaptured)
	do("mousemove_relative 500 3 mousemove_relative 500 0", geom.V2(1000, 3))
	if at := in.Pointer(); at != geom.V2(80, 60) {
		t.Errorf("the pointer is at %v", at)
	}
	d.xdotool("windowfocus %d", d.root(d.display))
	must(t, g.RunFrames(2))
	d.xdotool("mousemove 900 500 windowfocus --sync %d", g.id)
	do("mousemove_relative 7 0", geom.V2(7, 0))
	in.SetPointerMode(input.PointerHidden)
	do("mousemove 20 20 mousemove 25 20", geom.V2(5, 0))
}

// fakeSticks has a device in slot 2, unless its reading is nil.
type fakeSticks struct{ now *reading }

func (*fakeSticks) name(int) string { return "Fake" }

func (f *fakeSticks) read(slot int, into *reading) bool {
	if slot != 2 || f.now == nil {
		return false
	}
	*into = *f.now
	return true
}

func TestReadingsBecomeControls(t *testing.T) {
	a, in, fake := app.New(), &input.Plugin{}, &fakeSticks{}
	defer a.Close()
	must(t, a.Use(in))
	controls := strings.Fields("pad:y pad:left pad:-lefty pad:+rightx pad:lefttrigger pad:righttrigger joy2:+z joy2:-b joy2:+c joy2:btn127")
	for _, c := range controls {
		must(t, in.Bind(c, c))
	}
	p := pads{push: func(e input.Event) { in.Push(e) }, sticks: fake}
	expect := func(heed bool, want string) {
		t.Helper()
		p.poll(heed)
		must(t, a.RunFrames(1))
		got := fmt.Sprint(in.Devices()[1:])
		for _, c := range controls {
			if v := in.Value(c); v > 0 {
				got += fmt.Sprintf(" %s=%.2g", c, v)
			}
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect(true, "[]")
	fake.now = &reading{axes: [9]float32{2: 1}, hats: [3]uint8{hatUp, hatRight}, buttons: [128]bool{127: true}}
	expect(true, "[{pad2 Fake 2 []}] joy2:+z=1 joy2:-b=1 joy2:+c=1 joy2:btn127=1")
	// The mapping has no left trigger.
	fake.now = &reading{mapped: true, padButtons: [15]bool{3: true, 14: true}, padAxes: [6]float32{1: -1, 2: 0.6, 5: 0.2}}
	const held = "[{pad2 Fake 1 []}] pad:y=1 pad:left=1 pad:-lefty=1 pad:+rightx=0.5 pad:righttrigger=0.5"
	expect(true, held)
	expect(false, "[{pad2 Fake 1 []}]")
	expect(true, held)
	if n := testing.AllocsPerRun(10, func() { p.poll(true) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	fake.now = nil
	expect(true, "[]")
}
