package particles

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

func unpair(pair uint32) (high, low float32) {
	return math.Float32frombits(pair &^ 0xffff), math.Float32frombits(pair << 16)
}

// packedAfter returns the billboards of a burst after some frames.
func packedAfter(t *testing.T, e Emitter, count, frames int) []drawlist.PackedBillboard {
	g := newGame(t)
	defer g.Close()
	s := g.watch()
	e.Bursts = []Burst{{Count: count}}
	g.World.Spawn(e)
	if g.ok(g.RunFrames(frames)); len(s.billboards) != count || !s.sprays[0].Style.Packed {
		t.Fatalf("%d billboards in %+v", len(s.billboards), s.sprays)
	}
	return recast[drawlist.PackedBillboard](s.billboards)
}

func TestCurvesShapeTheLook(t *testing.T) {
	rise := Curve{{X: 0, Y: 0}, {X: 0.5, Y: 1}}
	e := Emitter{
		Lifetime: 2, Size: 3, SizeOverLife: rise, AlphaOverLife: rise, Brightness: 8, Roll: 1, Spin: 4, SpinOverLife: rise, Columns: 3, Rows: 3,
		ColorOverLife: Gradient{{0, geom.RGB(1, 0, 0)}, {0.125, geom.RGB(1, 0, 0)}, {0.625, geom.RGB(0, 0.5, 1)}},
	}
	b := packedAfter(t, e, 1, 30)[0] // a quarter of the way
	red, green := unpair(b.RG)
	blue, alpha := unpair(b.BA)
	got := []float32{b.Size, red, green, blue, alpha, math.Float32frombits(b.Turn), float32(b.Frame) / drawlist.FrameSteps}
	want := []float32{1.5, 6, 2 * 0.21404, 2, 0.5, 1.5, 2}
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return near(a, b, b/100) }) {
		t.Errorf("got %v, want %v", got, want)
	}

	b = packedAfter(t, Emitter{Velocity: geom.V3(2, -4, 6), Stretch: 0.5, Columns: 4, FrameRate: 11}, 1, 30)[0]
	x, y := unpair(b.Turn)
	z, _ := unpair(b.Frame)
	if frame := float32(b.Frame&0xffff) / drawlist.FrameSteps; geom.V3(x, y, z) != geom.V3(1, -2, 3) || !near(frame, 1.5, 0.02) {
		t.Errorf("stretched by %v, %v, %v at frame %v", x, y, z, frame)
	}
}

func TestVariationsAreEvenIndependentAndLasting(t *testing.T) {
	const n = 3000
	e := Emitter{Size: 1, EndSize: 1, SizeVariation: 0.5, RollVariation: 1, Columns: 4, RandomFrame: true, Additive: true}
	early, late := packedAfter(t, e, n, 1), packedAfter(t, e, n, 5)
	var cells [4][2][2]float32
	for i, b := range early {
		roll := math.Float32frombits(b.Turn)
		if l := late[i]; b.Size < 0.5 || b.Size > 1 || !near(roll, 0, 1) || l.Size != b.Size || l.Turn != b.Turn || l.Frame != b.Frame {
			t.Fatalf("%+v, and later %+v", b, l)
		}
		cells[b.Frame/drawlist.FrameSteps][int(b.Size*3.9999)-2][int(roll+1)] += 16. / n
	}
	for _, frame := range cells {
		if all := slices.Concat(frame[0][:], frame[1][:]); slices.Min(all) < 0.65 || slices.Max(all) > 1.35 {
			t.Errorf("the cells hold %v of their shares", cells)
		}
	}
}

func TestCoveringParticlesAreSortedFromFarToNear(t *testing.T) {
	for _, n := range []int{2, 700, 5000} {
		g := newGame(t)
		defer g.Close()
		s := g.watch()
		e := g.World.Spawn(Emitter{Extent: geom.V3(3, 3, 3), Bursts: []Burst{{Count: n}}})
		g.ok(g.RunFrames(1))
		left, last := map[geom.Vec3]bool{}, float32(-9)
		for p := range g.Particles(e) {
			left[p.Position] = true
		}
		for _, b := range s.billboards {
			if !left[b.Position] || b.Position.Z < last-2e-4 {
				t.Fatalf("of %d, %v follows %v", n, b.Position, last)
			}
			delete(left, b.Position)
			last = b.Position.Z
		}
		if len(left) > 0 || len(s.billboards) != n {
			t.Errorf("%d of %d are not drawn", len(left), n)
		}
	}
}

func TestWithoutA3DSceneNothingIsCulledAndTheYoungestLieOnTop(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	s := g.watch()
	g.Systems.Add(systems.Frame2D, "flat", func(systems.Tick) {
		flat, _ := g.builder.Flat()
		flat.Alone = true
	})
	g.World.Spawn(Emitter{Rate: 300, Lifetime: 0.2, Velocity: geom.V3(-9, 0, 0)}, scene.At(900, 900, 0))
	g.ok(g.RunFrames(20))
	if b := s.billboards; len(b) < 59 || !slices.IsSortedFunc(b, func(a, b drawlist.Billboard) int { return int(1e3 * (a.Position.X - b.Position.X)) }) {
		t.Errorf("got %v", b)
	}
}

// tally is a sink that counts billboards, and may keep the main view's calls.
type tally struct {
	keep       bool
	billboards int
	calls      []drawlist.Call
}

func (*tally) Name() string                  { return "tally" }
func (*tally) Surface() drawlist.Surface     { return drawlist.Surface{Width: 64, Height: 64, Scale: 1} }
func (*tally) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (s *tally) Submit(l *drawlist.List) error {
	s.billboards, s.calls = len(l.Billboards), nil
	for i := 0; s.keep && i < len(l.Opaque); i++ {
		s.calls = append(s.calls, l.Opaque[i].Clone())
	}
	return nil
}

func (g *game) count() *tally {
	s := new(tally)
	ecs.Resource[drawlist.Builder](g.World).Attach(s)
	g.World.Spawn(render.Camera{}, scene.At(0, 0, 20))
	return s
}

func TestMeshParticlesAreInstances(t *testing.T) {
	g := newGame(t)
	defer g.Close()
	s := g.count()
	g.World.Spawn(Emitter{
		Model: "box", Size: 2, EndSize: 2, AlphaOverLife: Curve{{Y: 1}}, Velocity: geom.V3(6, 0, 0), Stretch: 0.5, Bursts: []Burst{{Count: 7}},
	})
	g.World.Spawn(Emitter{Model: "sphere", Rate: 600, Spin: 1, Lifetime: 0.1}, scene.At(0, 3, 0))
	g.ok(g.RunFrames(10))
	if n := testing.AllocsPerRun(18, func() { g.ok(g.RunFrames(1)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	s.keep = true
	if g.ok(g.RunFrames(1)); len(s.calls) != 1 || s.calls[0].Len() != 7 || s.billboards != 0 {
		t.Fatalf("got %+v", s)
	}
	// It is 2 m thick, and reaches 3 m back from the particle.
	m := s.calls[0].Instance(0).Matrix
	if m.Point(geom.V3(0, 0, 0.5)).Distance(geom.V3(4, 0, 0)) > 1e-2 || !near(m.Determinant(), 2*2*5, 1e-2) {
		t.Errorf("got %v", m)
	}
}

// crowd returns a game with a little over n particles of one emitter in view.
func crowd(tb testing.TB, n float32, of func(rate float32) Emitter) (*game, *tally) {
	g := newGame(tb)
	tb.Cleanup(func() { g.ok(g.Close()) })
	s, e := g.count(), of(n/0.74/4)
	e.Lifetime, e.Prewarm, e.Gravity.Y = 4, 4, -2
	g.World.Spawn(e)
	g.ok(g.RunFrames(2))
	return g, s
}

func plain(rate float32) Emitter {
	e := fountain(rate)
	e.Additive = true
	return e
}

func TestManyParticlesAllocateNothing(t *testing.T) {
	million := float32(1e6)
	if testing.Short() {
		million = 1e4
	}
	for n, of := range map[float32]func(float32) Emitter{million: plain, million / 50: everything} {
		g, s := crowd(t, n, of)
		if allocations := testing.AllocsPerRun(3, func() { g.ok(g.RunFrames(1)) }); allocations != 0 || s.billboards < int(n) {
			t.Errorf("%v allocations for %d particles", allocations, s.billboards)
		}
	}
}

// BenchmarkMillion times whole frames on one worker: births, flight, billboards and, but for the plain ones, sorting.
func BenchmarkMillion(b *testing.B) {
	for _, c := range []struct {
		name string
		of   func(float32) Emitter
	}{{"plain", plain}, {"sorted", fountain}, {"everything", everything}} {
		b.Run(c.name, func(b *testing.B) {
			g, s := crowd(b, 1e6, c.of)
			g.Systems.SetWorkers(1)
			b.ReportAllocs()
			for b.Loop() {
				_ = g.RunFrames(1) // it has not failed so far
			}
			b.ReportMetric(float64(s.billboards), "particles")
		})
	}
}
