//go:build linux && cgo

package editor

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/systems"
)

// person works an editor in a window, which runs as it does for a user but waits at the
// start of each frame. Meanwhile its state can be read. Only X events change it.
type person struct {
	*Editor
	t       *testing.T
	desktop testenv.Desktop
	game    *carina.Game

	resume chan func() // lets a frame run, after a function that needs the window's thread
	rested chan bool   // closed when the editor has ended
	status int
}

func sitDown(t *testing.T, desktop testenv.Desktop, dir string) *person {
	t.Helper()
	p := &person{t: t, desktop: desktop, resume: make(chan func()), rested: make(chan bool)}
	go func() {
		defer close(p.rested)
		g := carina.New(carina.Config{Dir: dir})
		g.OnOpen(func() error { return g.Render.SetRenderPath("cheap") }) // the CPU draws
		Extend(g.App, func(e *Editor) error {
			p.Editor, p.game = e, g
			g.Systems.Add(systems.FrameUpdate, "person", func(systems.Tick) {
				p.rested <- true
				(<-p.resume)()
			})
			return nil
		})
		p.status = g.Execute([]string{"--edit", "--size", "1024x600"}, t.Output(), t.Output())
	}()
	if !<-p.rested {
		t.Fatalf("the editor ended with status %d", p.status)
	}
	t.Cleanup(func() {
		for p.step(func() { stage.Of(p.game.World).Quit = nil; p.game.Quit() }) {
			t.Log("the editor is still open")
		}
	})
	p.frame()
	return p
}

// step runs a frame, and reports whether the editor goes on.
func (p *person) step(first func()) bool {
	select {
	case p.resume <- first:
	case <-p.rested:
	}
	return <-p.rested
}

func (p *person) frame() {
	p.t.Helper()
	if !p.step(func() {}) {
		p.t.Fatalf("the editor ended with status %d", p.status)
	}
}

func (p *person) await(what string, done func() bool) {
	p.t.Helper()
	p.desktop.Await(what, func() error { p.frame(); return nil }, done)
}

// do runs xdotool, whose events the X server has when it ends. One frame takes them, and
// the next shows what they led to.
func (p *person) do(format string, args ...any) {
	p.t.Helper()
	p.desktop.Do(fmt.Sprintf(format, args...))
	p.frame()
	p.frame()
}

func (p *person) press(keys string) { p.t.Helper(); p.do("key --delay 0 %s", keys) }

// Without a window manager, the window is at the screen's corner.
func moveTo(at geom.Vec2) string { return fmt.Sprintf("mousemove %.0f %.0f", at.X, at.Y) }

func (p *person) clickAt(at geom.Vec2) { p.t.Helper(); p.do("%s click --delay 0 1", moveTo(at)) }

func (p *person) click(names string) { p.t.Helper(); p.clickAt(p.reach(p.widget(names))) }

// fill replaces a field's text with one word, and presses Enter.
func (p *person) fill(names, word string) {
	p.t.Helper()
	p.click(names)
	p.desktop.Do("key --delay 0 ctrl+a type --delay 0 " + word)
	p.press("Return")
}

func (p *person) drag(from, to geom.Vec2) {
	p.t.Helper()
	p.do("%s mousedown 1 %s", moveTo(from), moveTo(from.Lerp(to, 0.5)))
	p.do("%s", moveTo(to))
	p.do("mouseup 1")
}

// widget waits for one that shows, and whose path ends in some names or whose text they are.
func (p *person) widget(names string) (found gui.Widget) {
	p.t.Helper()
	var search func(gui.Widget) bool
	search = func(w gui.Widget) bool {
		found = w
		return w.Visible() && (strings.HasSuffix(w.Path(), "/"+names) || w.Text() == names || slices.ContainsFunc(w.Children(), search))
	}
	p.await(names+" shows", func() bool { return search(p.shell.Root()) })
	return found
}

// reach turns the wheel until a widget is within its scroll pane, and returns its middle.
func (p *person) reach(w gui.Widget) geom.Vec2 {
	p.t.Helper()
	for above := w; above.Alive(); above = above.Parent() {
		if _, scrolls := gui.As[gui.ScrollPane](above); scrolls {
			r := above.WindowRect()
			p.await(w.Path()+" is in view", func() bool {
				y := w.WindowRect().Center().Y
				if y > r.Y && y < r.Y+r.Height {
					return true
				}
				p.do("%s click --delay 0 --repeat 3 %d", moveTo(geom.V2(r.X+4, r.Center().Y)), map[bool]int{true: 4, false: 5}[y <= r.Y])
				return false
			})
		}
	}
	return w.WindowRect().Center()
}

// selectedRow finds a tree's selected row with the pointer, by halves.
func (p *person) selectedRow(names string) geom.Vec2 {
	p.t.Helper()
	tree, _ := gui.As[gui.Tree](p.widget(names))
	var rows []gui.TreeID
	tree.VisitInView(func(id gui.TreeID, _ any) { rows = append(rows, id) })
	r, wanted := tree.WindowRect(), slices.Index(rows, tree.Selected())
	for top, bottom := r.Y, r.Y+r.Height; wanted >= 0 && bottom-top > 1; {
		at := geom.V2(r.Center().X, (top+bottom)/2)
		p.do("%s", moveTo(at))
		switch row := slices.Index(rows, tree.Pointed()); {
		case row == wanted:
			return at
		case row >= 0 && row < wanted:
			top = at.Y
		default:
			bottom = at.Y
		}
	}
	p.t.Fatalf("no selected row shows in %s", tree.Path())
	return geom.Vec2{}
}

// pixel asks the renderer where in the window a point of the world shows.
func (p *person) pixel(point geom.Vec3) geom.Vec2 {
	p.t.Helper()
	s := stage.Of(p.game.World)
	at, inFront := p.game.Render.ToScreen(point)
	if at = at.Add(s.Corner()); !inFront || !s.Holds(at) {
		p.t.Fatalf("%v is not in view", point)
	}
	return at
}

// colorsAround returns the window's pixels in a square about a point of the world.
func (p *person) colorsAround(point geom.Vec3) (colors []uint32) {
	p.t.Helper()
	const reach = 30
	var picture image.Image
	var err error
	at := p.pixel(point)
	if !p.step(func() { picture, err = p.game.Render.Picture() }) || err != nil {
		p.t.Fatalf("there is no picture: %v", err)
	}
	for y := -reach; y < reach; y++ {
		for x := -reach; x < reach; x++ {
			r, g, b, _ := picture.At(int(at.X)+x, int(at.Y)+y).RGBA()
			colors = append(colors, r>>8<<16|g>>8<<8|b>>8)
		}
	}
	return colors
}

func (p *person) object(name string) (e ecs.Entity) {
	p.t.Helper()
	p.await("the scene has "+name, func() (found bool) {
		e, found = p.game.Registry.Lookup("/game/scene/" + name)
		return found
	})
	return e
}

func (p *person) hash() uint64 {
	p.t.Helper()
	hash, err := p.game.Snapshots.Hash()
	must(p.t, err)
	return hash
}

// quit expects the editor to end well, without a question.
func (p *person) quit() {
	p.t.Helper()
	p.desktop.Do("key --delay 0 ctrl+q")
	ended := false
	p.desktop.Await("the editor ends", func() error { ended = !p.step(func() {}); return nil }, func() bool { return ended })
	if p.status != 0 {
		p.t.Errorf("the editor ended with status %d", p.status)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
