package render_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func ExamplePlugin_SetShadows() {
	a, gfx := app.New(), &render.Plugin{}
	defer a.Close()
	if err := a.Use(&scene.Plugin{}, gfx); err != nil {
		fmt.Println(err)
		return
	}
	a.World.Spawn(scene.At(0, 4, 2).LookingAt(geom.Vec3{}),
		render.Light{Kind: render.Spot, Angle: geom.Radians(30), Intensity: 20, Shadows: render.ShadowsOn})

	fmt.Println(gfx.SetShadows(render.ShadowSettings{Distance: 40, Softness: 4}))
	fmt.Println(gfx.SetShadows(render.ShadowSettings{Cascades: 9}))
	// Output:
	// <nil>
	// the shadows' cascades is 9, but must be from 1 to 4, or 0 to leave it to the engine
}

func TestTheKeyLightIsTheBrightestThatCasts(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(render.Shape{})
	if l := g.frame(t); l.Key.Vector.Y <= 0 || l.Key.Color[0] <= 0 || len(l.Cascades) == 0 {
		t.Errorf("without lights: %+v, want a sun from above that casts", l.Lighting)
	}
	_, err := g.Registry.Spawn("Light", map[string]any{"intensity": 0.0})
	must(t, err)
	if l := g.frame(t); l.Key.Color != [3]float32{} || len(l.Lights) != 0 || len(l.Cascades) != 0 {
		t.Errorf("with a light switched off: %+v, want darkness", l.Lighting)
	}
	for i := range 12 {
		g.World.Spawn(render.Light{Intensity: float32(3 + i), Shadows: render.ShadowsOff})
	}
	g.World.Spawn(render.Light{})
	g.World.Spawn(scene.At(5, 0, 0).LookingAt(geom.Vec3{}), render.Light{Color: geom.RGB(1, 0, 0), Intensity: 2})
	l := g.frame(t)
	if l.Key.Vector.Distance(geom.V3(1, 0, 0)) > 1e-5 || l.Key.Color != [3]float32{2, 0, 0} || len(l.Lights) != 7 || l.Lights[6].Color[0] < 7.9 {
		t.Errorf("got %v and %v, want a red sun from +X and the seven brightest others", l.Key, l.Lights)
	}
}

func TestPastTheLimitTheNearestLampsShade(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(render.Camera{})
	g.World.Spawn(scene.At(0, 0, 1.5), render.Light{Kind: render.Point, Range: 1})
	g.World.Spawn(scene.At(0, 0, 1).LookingAt(geom.V3(0, 0, 9)), render.Light{Kind: render.Spot, Angle: 0.3})
	for i := drawlist.MaxLamps + 100; i > 0; i-- {
		g.World.Spawn(scene.At(0, 0, -float32(i)/8), render.Light{Kind: render.Point, Range: 1})
	}
	l := g.frame(t)
	if len(l.Lights) != drawlist.MaxLamps || l.Clustered != drawlist.MaxLamps || l.Clusters == nil {
		t.Fatalf("%d lights, %d of them clustered", len(l.Lights), l.Clustered)
	}
	for _, lamp := range l.Lights {
		if z := lamp.Vector.Z; z > 0 || z < -drawlist.MaxLamps/8 {
			t.Fatalf("%v shades, but is out of view or among the farthest", lamp)
		}
	}
}

func TestTheShadowServer(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(render.Camera{})
	g.World.Spawn(render.Shape{Kind: render.Plane, Size: geom.V3(900, 0, 900)})
	g.World.Spawn(scene.At(1, 3, 2).LookingAt(geom.Vec3{}), render.Light{})
	for i := range 12 {
		g.World.Spawn(scene.At(0, 1, -float32(14-i)), render.Light{Kind: render.Spot, Shadows: render.ShadowsOn})
	}
	g.World.Spawn(scene.At(0, 1, -2), render.Light{Kind: render.Point, Intensity: 99})
	server, err := g.Registry.Find("/sys/servers/shadow")
	must(t, err)
	set := func(name string, value any) error {
		m, err := g.Registry.Member(server, name)
		must(t, err)
		return m.Set(server, value)
	}
	for _, step := range []struct {
		name            string
		value           any
		cascades, faces int
	}{{"bias", 2.0, 4, 8}, {"cascades", 2.0, 2, 8}, {"budget", -1.0, 2, 0}, {"budget", 3.0, 2, 3}, {"enabled", false, 0, 0}} {
		must(t, set(step.name, step.value))
		l := g.frame(t)
		if len(l.Cascades) != step.cascades || len(l.Faces) != step.faces || len(l.Views) != 1+step.cascades+step.faces {
			t.Errorf("with %s %v: %d cascades and %d faces in %d views", step.name, step.value, len(l.Cascades), len(l.Faces), len(l.Views))
		}
		for _, lamp := range l.Lights {
			if wanted := lamp.Axis != (geom.Vec3{}) && lamp.Vector.Z > -float32(3+step.faces); wanted != (lamp.FaceCount > 0) {
				t.Errorf("with %s %v: %+v, but the nearest that ask are to cast", step.name, step.value, lamp)
			}
		}
	}
	before := g.gfx.Shadows()
	for name, value := range map[string]float64{"resolution": 8, "cascades": 5, "distance": -1, "softness": 0.5, "bias": 99, "budget": 17} {
		if err := set(name, value); err == nil || !strings.Contains(err.Error(), name) || g.gfx.Shadows() != before {
			t.Errorf("setting %s to %v: %v, and the settings are %+v", name, value, err, g.gfx.Shadows())
		}
	}
	if g.gfx.SetShadows(render.ShadowSettings{Distance: float32(math.NaN())}) == nil {
		t.Error("a distance that is not a number was taken")
	}
}

func TestBadLightsAreNamedHeadlessToo(t *testing.T) {
	for want, light := range map[string]render.Light{
		"angle is 30": {Kind: render.Spot, Angle: 30}, "innerAngle is NaN": {InnerAngle: float32(math.NaN())}, "shadows is 3": {Shadows: 3},
	} {
		g := newHeadless(t)
		g.World.Spawn(light)
		if _ = g.RunFrames(1); !strings.Contains(g.log.String(), want) {
			t.Errorf("the log has %q, want %q", g.log.String(), want)
		}
	}
}

// lampField is a floor under a sun, with lamps in view of which every eighth asks for a shadow.
func lampField(t failer, lamps int) *game {
	g, r := newGame(t), rand.New(rand.NewPCG(1, 2))
	g.discard = true
	g.World.Spawn(scene.At(0, 5, 0), render.Camera{})
	g.World.Spawn(render.Shape{Kind: render.Plane, Size: geom.V3(400, 0, 400)})
	g.World.Spawn(scene.At(1, 3, 2).LookingAt(geom.Vec3{}), render.Light{})
	for i := range lamps {
		depth, light := 10+190*geom.Sqrt(r.Float32()), render.Light{Kind: render.Point + render.LightKind(i%3/2), Range: 4}
		if i%8 == 0 {
			light.Shadows = render.ShadowsOn
		}
		g.World.Spawn(scene.At(depth*(2*r.Float32()-1), 1, -depth), light)
	}
	must(t, g.RunFrames(3))
	return g
}

func TestAFrameOfLightsAndShadowsAllocatesNothing(t *testing.T) {
	g := lampField(t, 300)
	if n := testing.AllocsPerRun(10, func() { g.frame(t) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkLights(b *testing.B) {
	for _, n := range []int{0, 256, 1024, 4096} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			g := lampField(b, n)
			b.ReportAllocs()
			for b.Loop() {
				g.frame(b)
			}
		})
	}
}
