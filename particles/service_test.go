package particles

import (
	"fmt"
	"math"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

func TestTheServiceCountsClearsAndDisables(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	service, _ := g.Registry.Lookup("/sys/servers/particle")
	do := func(name string, args ...any) any {
		command, err := g.Registry.Command(service, name)
		g.ok(err)
		result, err := command.Run(service, service, args...)
		g.ok(err)
		return result
	}
	e := g.World.Spawn(Emitter{Lifetime: 9, Capacity: 8})
	expect := func(want string) {
		t.Helper()
		g.ok(g.RunFrames(1))
		if got := fmt.Sprint(do("getenabled"), do("getemitters"), do("getlive"), len(g.of(e)), do("getdropped")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	g.ok(g.Burst(e, 10))
	expect("true 1 8 8 2")
	before := g.hash()
	g.ok(g.Burst(e, 1))
	do("clear")
	do("setenabled", true)
	if g.hash() != before {
		t.Error("the service changed the hash")
	}
	expect("true 1 0 0 2")
	g.ok(g.Burst(e, 3))
	expect("true 1 3 3 2")
	do("setenabled", false)
	g.ok(g.Burst(e, 3))
	expect("false 1 0 0 2")
	do("setenabled", true)
	g.ok(g.Burst(e, 5))
	expect("true 1 5 5 2")
}

func TestBirthsFillTheBoxAroundTheOffset(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	// A quarter turn about Z takes X to Y, and Y to -X.
	e := g.World.Spawn(Emitter{Offset: geom.V3(3, 0, 0), Extent: geom.V3(1, 2, 0)}, scene.At(0, 0, 7).Rotated(geom.V3(0, 0, 1), math.Pi/2).Scaled(2))
	g.ok(g.Burst(e, 4000))
	g.ok(g.RunFrames(1))
	box, corner := geom.EmptyBox(), 0
	for _, p := range g.of(e) {
		if box = box.Extend(p.Position); p.Position.X > 0 && p.Position.Y > 6 {
			corner++
		}
	}
	if box.Min.Sub(geom.V3(-4, 4, 7)).Len() > 0.05 || box.Max.Sub(geom.V3(4, 8, 7)).Len() > 0.05 || corner < 900 || corner > 1100 {
		t.Errorf("born in %v, with %d of 4000 in one quarter", box, corner)
	}
}

func TestATintChangesTheHueAndKeepsTheLight(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	plain := g.World.Spawn(Effect{Source: "fire"})
	blue := g.World.Spawn(Effect{Source: "fire", Tint: geom.RGBA(0, 0, 1, 0.5)})
	g.ok(g.RunFrames(1))
	for i, pl := range g.effects[blue].pools {
		for j, c := range g.effects[plain].pools[i].tables.color {
			if got, want := pl.tables.color[j], [4]float32{0, 0, max(c[0], c[1], c[2]), c[3] / 2}; got != want {
				t.Fatalf("emitter %d has %v, want %v", i, got, want)
			}
		}
	}
	if g.Play("fire", geom.Vec3{}, Options{Tint: geom.RGB(float32(math.NaN()), 0, 0)}) == nil {
		t.Error("a tint that is no number is taken")
	}
}

func TestSteadyPresetsAreThereInTheFirstFrame(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	for _, source := range []asset.ID{"fire", "smoke", "rain"} {
		e := g.World.Spawn(Effect{Source: source})
		g.ok(g.RunFrames(1))
		for i, pl := range g.effects[e].pools {
			if full := pl.settings.Rate * pl.settings.Lifetime; float32(pl.live) < full/2 {
				t.Errorf("%s: emitter %d has %d of about %v", source, i, pl.live, full)
			}
		}
	}
}
