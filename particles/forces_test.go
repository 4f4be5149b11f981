package particles

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/scene"
)

func TestForcesAgainstClosedForms(t *testing.T) {
	v, down := geom.V3, geom.V3(0, -10, 0)
	blown, _ := flight(v(0, 0, 0), v(6, 0, 0), 2, 1)
	for name, c := range map[string]struct {
		emitter   Emitter
		want      []geom.Vec3 // where it is after a second, from an emitter at (0, 5, 0)
		tolerance float32
	}{
		"wind":         {Emitter{Wind: v(3, 0, 0), Drag: 2}, []geom.Vec3{blown}, 1e-4},
		"speed curve":  {Emitter{Velocity: v(4, 0, 0), SpeedOverLife: Curve{{X: 0, Y: 1}, {X: 0.5, Y: 0}}}, []geom.Vec3{v(2, 0, 0)}, 1e-3},
		"attractor":    {Emitter{Attractors: []Attractor{{Position: v(9, 5, 0), World: true, Strength: 4}}}, []geom.Vec3{v(2, 0, 0)}, 0.04},
		"out of range": {Emitter{Attractors: []Attractor{{Position: v(9, 0, 0), Strength: 4, Range: 8}}}, []geom.Vec3{{}}, 1e-6},
		"swirl":        {Emitter{Attractors: []Attractor{{Position: v(-99, 0, 0), Swirl: 2}}}, []geom.Vec3{v(0, 0, -1)}, 0.02},
		// A pull of v²/r keeps it on a circle.
		"orbit": {Emitter{Velocity: v(2, 0, 0), Attractors: []Attractor{{Position: v(0, 2, 0), Strength: 2}}},
			[]geom.Vec3{v(2*0.84147, 2-2*0.5403, 0)}, 0.03},
		"absorbed": {Emitter{Velocity: v(2, 0, 0), Attractors: []Attractor{{Position: v(1, 0, 0), Absorb: 0.2}}}, nil, 0},
		// It lands after 0.6 s at 6 m/s, and leaves at half that.
		"bounce": {Emitter{Gravity: down, Planes: []Plane{{Position: v(0, -1.8, 0), Bounce: 0.5}}}, []geom.Vec3{v(0, -1.8+1.2-0.8, 0)}, 1e-3},
		// It slides v²/2μg.
		"friction": {Emitter{Velocity: v(4, 0, 0), Gravity: down, Planes: []Plane{{Friction: 0.5}}}, []geom.Vec3{v(1.6, 0, 0)}, 0.04},
		"wall":     {Emitter{Velocity: v(4, 1, 0), Planes: []Plane{{Position: v(1, 0, 0), Normal: v(-3, 0, 0), Bounce: 1}}}, []geom.Vec3{v(-2, 1, 0)}, 1e-3},
		"killed":   {Emitter{Gravity: down, Planes: []Plane{{Position: v(0, 1, 0), World: true, Kill: true}}}, nil, 0},
	} {
		g := newGame(t)
		defer g.Close()
		c.emitter.Lifetime, c.emitter.Bursts = 2, []Burst{{Count: 1}}
		e := g.World.Spawn(c.emitter, scene.At(0, 5, 0))
		g.ok(g.Step(0))
		g.ok(g.RunFrames(60))
		if got := g.of(e); !slices.EqualFunc(got, c.want, func(p Particle, at geom.Vec3) bool { return p.Position.Distance(at.Add(v(0, 5, 0))) <= c.tolerance }) {
			t.Errorf("%s: got %+v, want it %v from the emitter", name, got, c.want)
		}
	}
}

func TestBouncesNeitherLeakNorGainEnergy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t)
		defer g.Close()
		plane := Plane{Position: geom.V3(0, -1, 0), Bounce: rapid.SampledFrom([]float32{0, 0.5, 1}).Draw(t, "bounce"), Friction: rapid.Float32Range(0, 1).Draw(t, "friction")}
		speed := vector(t, "velocity")
		e := g.World.Spawn(Emitter{Lifetime: 9, Rate: 10, Velocity: speed, Spread: 3, Gravity: geom.V3(0, -30, 0), Planes: []Plane{plane}})
		for _, ms := range rapid.SliceOfN(rapid.IntRange(1, 100), 15, 15).Draw(t, "frames") {
			g.ok(g.Step(time.Duration(ms) * time.Millisecond))
			for p := range g.Particles(e) {
				if p.Position.Y < -1.0001 || p.Velocity.LenSq()/2+30*p.Position.Y > speed.LenSq()/2+0.01 {
					t.Fatalf("%+v", p)
				}
			}
		}
	})
}

func TestTurbulenceIsAsStrongAsAskedAndBunchesNothing(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	e := g.World.Spawn(Emitter{Extent: geom.V3(20, 20, 20), Turbulence: 6, Bursts: []Burst{{Count: 4000}}})
	g.ok(g.Step(0))
	g.ok(g.RunFrames(1))
	var mean geom.Vec3
	var square float32
	for _, p := range g.of(e) {
		mean, square = mean.Add(p.Velocity.Mul(60./4000)), square+p.Velocity.Mul(60).LenSq()/4000
	}
	if mean.Len() > 0.25 || !near(geom.Sqrt(square), 6, 0.2) {
		t.Errorf("the mean acceleration is %v, and its root mean square %v", mean, geom.Sqrt(square))
	}
	// Lane 0 is a point, and lanes 1 to 3 are a step from it along each axis.
	b := []simd.ParticleBlock{{X: [8]float32{1: 0.1}, Y: [8]float32{2: 0.1}, Z: [8]float32{3: 0.1}}}
	g.kernels.Stir(b, &simd.Eddies{Frequency: 1, Phase: 0.3, Push: 1})
	if f := b[0]; f.VX[1] != f.VX[0] || f.VY[2] != f.VY[0] || f.VZ[3] != f.VZ[0] || f.VX[2] == f.VX[0] {
		t.Errorf("the field diverges, or does not curl: %+v", f)
	}
}

// everything uses all the features that billboards can have together.
func everything(rate float32) Emitter {
	e := fountain(rate)
	ramp := Curve{{X: 0, Y: 0.5}, {X: 0.3, Y: 1}, {X: 1, Y: 0.2}}
	e.Shape, e.Surface, e.Outward, e.Wind, e.Turbulence, e.LocalSpace = Mesh, "sphere", 1, geom.V3(1, 0, 0), 3, true
	e.Attractors, e.Planes = []Attractor{{Position: geom.V3(0, 3, 0), Strength: 2, Swirl: 1}}, []Plane{{Position: geom.V3(0, -1, 0), Bounce: 0.5, Friction: 0.2}}
	e.SpeedOverLife, e.SizeOverLife, e.AlphaOverLife, e.SpinOverLife = ramp, ramp, ramp, ramp
	e.ColorOverLife = Gradient{{0, geom.RGB(1, 1, 0)}, {1, geom.RGB(1, 0, 0)}}
	e.SizeVariation, e.ColorVariation, e.RollVariation, e.SpinVariation = 0.5, 0.5, math.Pi, 2
	e.Texture, e.FrameRate, e.RandomFrame, e.Lit, e.Softness = "puff", 8, true, true, 0.3
	e.Bursts, e.Duration, e.Loop, e.Prewarm = []Burst{{Count: 10}}, 0.1, true, 1
	return e
}

func TestWorkersAndKernelsChangeNoFeature(t *testing.T) {
	run := func(workers int, vector bool) []drawlist.Billboard {
		g := newGame(t)
		defer g.Close()
		g.Systems.SetWorkers(workers)
		g.kernels = simd.Select(vector)
		s := g.watch()
		e := everything(9000)
		e.Texture = ""
		g.World.Spawn(e)
		g.ok(g.RunFrames(3))
		return s.billboards
	}
	a, b := run(1, false), run(4, true)
	if len(a) < 6000 || !slices.Equal(recast[drawlist.PackedBillboard](a), recast[drawlist.PackedBillboard](b)) {
		t.Errorf("%d and %d billboards differ", len(a), len(b))
	}
}
