package ai

import (
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// game is a headless engine with physics and AI, at 60 ticks a second on one worker.
type game struct {
	*app.App
	*Plugin
	log *strings.Builder
	t   testing.TB
}

// newGame opens any further plugins between the scene's and physics.
func newGame(t testing.TB, more ...app.Plugin) game {
	t.Helper()
	g := game{app.New(), &Plugin{}, new(strings.Builder), t}
	g.Log = slog.New(slog.NewTextHandler(g.log, nil))
	g.Systems.SetWorkers(1)
	g.must(g.Use(append(append([]app.Plugin{&scene.Plugin{}}, more...), &physics.Plugin{}, g.Plugin)...))
	g.must(g.App.Open())
	t.Cleanup(func() { _ = g.Close() })
	return g
}

func (g game) must(err error) {
	if g.t.Helper(); err != nil {
		g.t.Fatal(err)
	}
}

// spawn places components at a path, which may be empty.
func (g game) spawn(path string, components ...any) ecs.Entity {
	g.t.Helper()
	e, err := g.Registry.Place(path, components...)
	g.must(err)
	return e
}

// floor is a static slab of 40 m each way, whose top is at y = 0.
func (g game) floor() ecs.Entity {
	return g.spawn("/floor", scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(40, 1, 40)})
}

// block is a static box without a name.
func (g game) block(center, size geom.Vec3) ecs.Entity {
	return g.spawn("", scene.At(center.X, center.Y, center.Z), physics.Collider{Size: size})
}

// ticks runs n ticks, and fails the test if the game reports an error.
func (g game) ticks(n int) {
	g.t.Helper()
	g.ticksWithErrors(n)
	g.must(g.Err())
}

// ticksWithErrors runs n ticks, and returns all that has been logged.
func (g game) ticksWithErrors(n int) string {
	g.t.Helper()
	for range n {
		g.must(g.Systems.StepTick())
	}
	return g.log.String()
}

// at returns an entity's position in the world.
func (g game) at(e ecs.Entity) geom.Vec3 { return g.scene.WorldOf(e).Translation() }

func (g game) hash() uint64 {
	g.t.Helper()
	h, err := g.Snapshots.Hash()
	g.must(err)
	return h
}

func (g game) near(what string, got, want, tolerance float32) {
	if g.t.Helper(); !(math.Abs(float64(got-want)) <= float64(tolerance)) {
		g.t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func (g game) nearVec(what string, got, want geom.Vec3, tolerance float32) {
	if g.t.Helper(); !(got.Distance(want) <= tolerance) {
		g.t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}
