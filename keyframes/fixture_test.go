package keyframes_test

import (
	"fmt"
	"math"
	"strings"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/keyframes"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

type Lamp struct {
	Power  float64
	Level  float32 `min:"0" max:"1"`
	Bulbs  int
	Tint   geom.Color
	On     bool
	Label  string
	Params registry.Values
	Watts  float32 `carina:",readonly"`
}

type game struct {
	*app.App
	*keyframes.Plugin
	scene *scene.Plugin
	t     rapid.TB
}

func newGame(t rapid.TB) game {
	g := game{app.New(), &keyframes.Plugin{}, &scene.Plugin{}, t}
	g.must(g.Use(g.scene, g.Plugin))
	registry.Component[Lamp](g.Registry).Class("Node")
	return g
}

func (g game) must(err error) {
	if g.t.Helper(); err != nil {
		g.t.Fatalf("%v", err)
	}
}

func (g game) lamp(path string) ecs.Entity {
	e, err := g.Registry.Create("Lamp", path, nil)
	g.must(err)
	return e
}

func (g game) timeline(mode keyframes.Mode, c keyframes.Clip) keyframes.Timeline {
	g.t.Helper()
	t, err := keyframes.New(c)
	g.must(err)
	t.Mode = mode
	return t
}

func (g game) play(e ecs.Entity, mode keyframes.Mode, tracks ...keyframes.Track) *registry.Future[bool] {
	g.t.Helper()
	f, err := g.Animate(e, g.timeline(mode, keyframes.Clip{Tracks: tracks}))
	g.must(err)
	return f
}

// track takes times and values in turn.
func track(member string, style keyframes.Interpolation, keys ...any) keyframes.Track {
	t := keyframes.Track{Member: member, Interpolation: style}
	if path, name, ok := strings.Cut(member, ":"); ok {
		t.Path, t.Member = path, name
	}
	for ; len(keys) > 0; keys = keys[2:] {
		time, _ := registry.Convert[float64](keys[0])
		t.Keys = append(t.Keys, keyframes.Key{Time: time, Value: keys[1]})
	}
	return t
}

func (g game) ticks(n int)             { g.t.Helper(); g.must(g.RunFrames(n)) }
func (g game) read(e ecs.Entity) *Lamp { return ecs.NewMap[Lamp](g.World).Get(e) }

func state(f *registry.Future[bool]) string {
	if arrived, _ := f.Result(); f.Done() {
		return fmt.Sprint(arrived)
	}
	return "waiting"
}

func (g game) expect(got, want any) {
	if g.t.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		g.t.Errorf("got %v, want %v", got, want)
	}
}

func (g game) near(got, want float64) {
	if g.t.Helper(); !(math.Abs(got-want) < 1e-4) {
		g.t.Errorf("got %v, want %v", got, want)
	}
}
