package render_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestAClearColourReplacesOnlyTheDefaultSky(t *testing.T) {
	g := newGame(t)
	if l := g.frame(t); l.Dome == nil || l.Ambient || l.Key.Vector != l.Dome.Atmosphere.Sun {
		t.Fatalf("by default the sky is %v and the sun %v", l.Dome, l.Key)
	}
	g.gfx.SetClearColor(geom.RGB(0, 0, 0))
	g.gfx.SetAmbient(geom.Color{}, geom.Color{})
	if l := g.frame(t); l.Dome != nil || l.Key.Color[0] == 0 {
		t.Errorf("with a clear colour the sky is %v and the sun %v", l.Dome, l.Key)
	}
	sky := g.World.Spawn(render.Sky{})
	if l := g.frame(t); l.Dome == nil || !l.Ambient {
		t.Error("a Sky must show, and leave the ambient colours in force")
	}
	g.World.Destroy(sky)
	g.gfx.ResetSky()
	if l := g.frame(t); l.Dome == nil || l.Ambient {
		t.Error("the default sky did not come back")
	}
}

func TestTheSkyBringsASunOrFollowsOne(t *testing.T) {
	g := newGame(t)
	e, skies := g.World.Spawn(render.Sky{Hour: 17.5}), ecs.NewMap[render.Sky](g.World)
	g.World.Spawn(render.Light{Kind: render.Point})
	if key := g.frame(t).Key; key.Vector.X > -0.9 || key.Color[0] < 1.5*key.Color[2] {
		t.Errorf("the evening sun is %v, but should be low in the west, and warm", key)
	}
	skies.Get(e).Hour = 24
	if key := g.frame(t).Key; key.Vector.Y < 0.8 || key.Color[2] > 0.3 || key.Color[2] <= key.Color[0] {
		t.Errorf("the moon is %v, but should be high, dim and cool", key)
	}
	g.World.Spawn(scene.At(3, 4, 0).LookingAt(geom.Vec3{}), render.Light{})
	if g.frame(t).Dome.Atmosphere.Night != 1 {
		t.Error("a light overruled the hour that the game chose")
	}
	skies.Get(e).Hour = 10.5
	if sun := g.frame(t).Dome.Atmosphere.Sun; sun.Distance(geom.V3(0.6, 0.8, 0)) > 1e-5 {
		t.Errorf("the sky has its sun at %v, and not where the light is", sun)
	}
	skies.Get(e).IgnoreLight = true
	if g.frame(t).Dome.Atmosphere.Sun.Z < 0.4 {
		t.Error("the sky did not keep to its hour")
	}
	skies.Get(e).Hour = 1
	early := g.frame(t).Dome.Atmosphere.Sun
	if skies.Get(e).Hour = 25; g.frame(t).Dome.Atmosphere.Sun.Distance(early) > 1e-5 {
		t.Error("the hour does not wrap")
	}
}

func TestALightThatWasNeverAimedShinesFromTheSkysSun(t *testing.T) {
	for _, hour := range []float32{10.5, 16, 24} {
		for _, at := range []scene.Transform{scene.At(0, 0, 0), scene.At(3, 8, 5)} {
			g := newGame(t)
			g.World.Spawn(render.Sky{Hour: hour})
			want, sun := g.frame(t).Key.Vector, g.last.Dome.Atmosphere.Sun
			g.World.Spawn(at, render.Light{})
			if l := g.frame(t); l.Key.Vector != want || l.Dome.Atmosphere.Sun != sun {
				t.Errorf("at %v the light is in %v and the sun in %v, want %v and %v", hour, l.Key.Vector, l.Dome.Atmosphere.Sun, want, sun)
			}
		}
	}
	g := newGame(t)
	g.gfx.SetClearColor(geom.RGB(0, 0, 0))
	g.World.Spawn(render.Light{})
	if way := g.frame(t).Key.Vector; way.Y < 0.7 {
		t.Errorf("without a sky the light is in %v", way)
	}
	g.World.Spawn(scene.At(0, 0, 5).LookingAt(geom.Vec3{}), render.Light{Intensity: 2})
	if way := g.frame(t).Key.Vector; way != geom.V3(0, 0, 1) {
		t.Errorf("a light aimed along -Z is in %v", way)
	}
}

func TestTheDefaultSkyDimsWithItsSun(t *testing.T) {
	g := newGame(t)
	e, lights := g.World.Spawn(render.Light{}), ecs.NewMap[render.Light](g.World)
	day := g.frame(t).Dome.Irradiance[0].Y
	for intensity, want := range map[float32]float32{3: 1, 0.5: 1, 0.25: 0.575, 0: 0.15} {
		lights.Get(e).Intensity = intensity
		if d := g.frame(t).Dome; geom.V2(d.Energy-want, d.Irradiance[0].Y/day-want).Len() > 1e-3 {
			t.Errorf("at an intensity of %v the sky has %v and gives %v, want %v", intensity, d.Energy, d.Irradiance[0].Y/day, want)
		}
	}
}

func TestOneNumberSizesWater(t *testing.T) {
	g := newHeadless(t)
	e, err := g.Registry.Spawn("Water", map[string]any{"size": 7.0})
	must(t, err)
	if size := ecs.NewMap[render.Water](g.World).Get(e).Size; size != geom.V2(7, 7) {
		t.Errorf("the size is %v", size)
	}
}

func TestBadSurroundingsAreReportedHeadlessToo(t *testing.T) {
	nan := float32(math.NaN())
	for want, component := range map[string]any{
		"Sky: hour is NaN":            render.Sky{Hour: nan},
		"missing.hdr":                 render.Sky{Panorama: "missing.hdr"},
		"short.hdr: row 1 of 2":       render.Sky{Panorama: "short.hdr"},
		"Fog: density is -1":          render.Fog{Density: -1},
		"ReflectionProbe: size is -1": render.ReflectionProbe{Size: geom.V3(1, -1, 1)},
		"Mirror: roughness is 2":      render.Mirror{Roughness: 2},
		"Water: waves is NaN":         render.Water{Waves: nan},
	} {
		for _, g := range []*game{newHeadless(t), newGame(t)} {
			must(t, g.Assets.AssignFS("home", fstest.MapFS{"short.hdr": {Data: []byte("#?RADIANCE\n\n-Y 2 +X 4\n")}}))
			g.World.Spawn(component)
			_ = g.RunFrames(3)
			if strings.Count(g.log.String(), want) != 1 {
				t.Errorf("the log has %q, want %q once", g.log.String(), want)
			}
		}
	}
}

// reflections runs a frame, and returns what its Reflection views were for.
func (g *game) reflections(t *testing.T) (all []drawlist.Surroundings) {
	t.Helper()
	for _, v := range g.frame(t).Views {
		if v.Purpose == drawlist.Reflection {
			all = append(all, v.Surroundings)
		}
	}
	return all
}

func TestAProbeIsTakenWholeAndThenAFaceAFrame(t *testing.T) {
	g := newGame(t)
	e := g.World.Spawn(render.ReflectionProbe{})
	expect := func(what string, counts ...int) {
		t.Helper()
		face := 0
		for frame, want := range counts {
			views := g.reflections(t)
			if len(views) != want || len(g.last.Probes) != 1 {
				t.Fatalf("%s: frame %d draws %d faces for %d probes, want %d", what, frame, len(views), len(g.last.Probes), want)
			}
			for _, v := range views {
				if v.Face != face%6 {
					t.Fatalf("%s: face %d comes in place of %d", what, v.Face, face%6)
				}
				face++
			}
		}
	}
	expect("new", 6, 0, 0)
	g.gfx.RefreshProbe(e)
	expect("on demand", 1, 1, 1, 1, 1, 1, 0)
	g.World.Spawn(render.Sky{Hour: 17})
	expect("under another sky", 1, 1, 1, 1, 1, 1, 0)
	ecs.Resource[drawlist.Builder](g.World).Attach(&struct{ *game }{g})
	expect("on another device", 6, 0)
	ecs.NewMap[render.ReflectionProbe](g.World).Get(e).Continuous = true
	expect("continuous", slices.Repeat([]int{1}, 14)...)
}

func TestTheNearestProbesAreUsedAndTheSmallestCountsMost(t *testing.T) {
	g := newGame(t)
	for i := range 12 {
		g.World.Spawn(scene.At(0, 0, -50*float32(i)), render.ReflectionProbe{Size: geom.V3(20-float32(i), 1, 1)})
	}
	must(t, g.RunFrames(4))
	slots := map[int]bool{}
	for i, p := range g.frame(t).Probes {
		if slots[p.Slot] = true; p.Half.X != float32(13+i)/2 {
			t.Errorf("probe %d is %v wide", i, 2*p.Half.X)
		}
	}
	if len(slots) != drawlist.MaxProbes {
		t.Errorf("the probes have the slots %v", slots)
	}
}

func TestMirrorsKeepToABudgetForAllCameras(t *testing.T) {
	g := newGame(t)
	g.World.Spawn(scene.At(0, 0, 10), render.Camera{})
	g.World.Spawn(scene.At(0, 0, 20), render.Mirror{})
	if n := len(g.reflections(t)); n != 0 {
		t.Errorf("a mirror behind the camera has %d pictures", n)
	}
	g.World.Spawn(render.Mirror{})
	g.World.Spawn(scene.At(1, 0, 10), render.Camera{Target: "monitor"})
	if n := len(g.reflections(t)); n != 2 {
		t.Errorf("a mirror that two cameras see has %d pictures", n)
	}
	for range drawlist.MaxMirrors {
		g.World.Spawn(render.Mirror{Size: geom.V2(8, 8), Roughness: 0.1})
	}
	views := g.reflections(t)
	if len(views) != drawlist.MaxMirrors || slices.ContainsFunc(views, func(v drawlist.Surroundings) bool { return !v.Blurred }) {
		t.Errorf("the pictures are %v, but should be of the large, rough mirrors", views)
	}
}

func TestSurroundingsAllocateNothing(t *testing.T) {
	g := newGame(t)
	g.discard = true
	e, skies := g.World.Spawn(render.Sky{Clouds: 0.5}, render.Fog{}), ecs.NewMap[render.Sky](g.World)
	g.World.Spawn(render.Mirror{}, render.Water{}, render.ReflectionProbe{Continuous: true})
	must(t, g.RunFrames(20))
	if n := testing.AllocsPerRun(20, func() {
		skies.Get(e).Hour += 0.01
		_ = g.RunFrames(1)
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
