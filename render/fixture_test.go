package render_test

import (
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// game is an App that draws into a copy of each list.
type game struct {
	*app.App
	gfx     *render.Plugin
	log     strings.Builder
	surface drawlist.Surface
	last    drawlist.List
	discard bool
}

type failer interface {
	Helper()
	Fatal(...any)
	Cleanup(func())
}

func newHeadless(t failer) *game {
	t.Helper()
	g := &game{App: app.New(), gfx: &render.Plugin{}}
	g.Log = app.NewLog(&g.log)
	must(t, g.Use(&scene.Plugin{}, g.gfx))
	t.Cleanup(func() { must(t, g.Close()) })
	return g
}

func newGame(t failer) *game {
	t.Helper()
	g := newHeadless(t)
	g.surface = drawlist.Surface{Width: 200, Height: 100, Scale: 1}
	ecs.Resource[drawlist.Builder](g.World).Attach(g)
	return g
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (g *game) Name() string                  { return "a copier" }
func (g *game) Surface() drawlist.Surface     { return g.surface }
func (g *game) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (g *game) Submit(l *drawlist.List) error {
	if g.discard {
		return nil
	}
	calls := func(from []drawlist.Call) []drawlist.Call {
		to := slices.Clone(from)
		for i := range to {
			to[i] = to[i].Clone()
		}
		return to
	}
	g.last = *l
	g.last.View = new(*l.View)
	g.last.Opaque, g.last.Blended = calls(l.Opaque), calls(l.Blended)
	g.last.Lights, g.last.Lines, g.last.Overlay = slices.Clone(l.Lights), slices.Clone(l.Lines), slices.Clone(l.Overlay)
	return nil
}

func (g *game) frame(t failer) *drawlist.List {
	t.Helper()
	must(t, g.RunFrames(1))
	return &g.last
}

// call runs a registered function as a script would.
func (g *game) call(t *testing.T, name string, args ...any) any {
	t.Helper()
	for _, f := range g.Registry.Functions() {
		if f.Name == name {
			result, err := f.Call(ecs.Entity{}, args...)
			must(t, err)
			return result
		}
	}
	t.Fatalf("there is no function %s", name)
	return nil
}
