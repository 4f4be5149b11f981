package contour

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
)

var size = geom.V2(200, 150)

func rectangle(m *Mask, x0, y0, x1, y1 float32) {
	m.Fill(geom.V2(x0, y0), geom.V2(x1, y0), geom.V2(x1, y1))
	m.Fill(geom.V2(x0, y0), geom.V2(x0, y1), geom.V2(x1, y1))
}

func area(loop []geom.Vec2) (sum float32) {
	for i, p := range loop {
		sum += p.Cross(loop[(i+1)%len(loop)]) / 2
	}
	return sum
}

func disc(m *Mask, center geom.Vec2, radius float32, slices int) {
	rim := func(i int) geom.Vec2 {
		sin, cos := geom.Sincos(2 * math.Pi * float32(i%slices) / float32(slices))
		return center.Add(geom.V2(cos, sin).Mul(radius))
	}
	for i := range slices {
		m.Fill(center, rim(i), rim(i+1))
	}
}

func TestADiscOfSliversHasOneRoundLoop(t *testing.T) {
	var m Mask
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		center, radius := geom.V2(80+40*random.Float32(), 65+20*random.Float32()), 5+50*random.Float32()
		m.Reset(size)
		disc(&m, center, radius, 500)
		if m.Trace(); m.Loops() != 1 {
			t.Fatalf("a disc of radius %v has %d loops", radius, m.Loops())
		}
		loop := m.Loop(0)
		for i, p := range loop {
			for _, q := range []geom.Vec2{p, p.Lerp(loop[(i+1)%len(loop)], 0.5)} {
				if off := math.Abs(float64(q.Distance(center) - radius)); off > 1 {
					t.Fatalf("%v is %v pixels off the circle", q, off)
				}
			}
		}
	}
}

func TestAFrameHasALoopOutsideAndOneInside(t *testing.T) {
	var m Mask
	m.Reset(size)
	rectangle(&m, 10, 10, 110, 30)
	rectangle(&m, 10, 70, 110, 90)
	rectangle(&m, 10, 10, 30, 90)
	rectangle(&m, 90, 10, 110, 90)
	if m.Trace(); m.Loops() != 2 {
		t.Fatalf("%d loops", m.Loops())
	}
	for i, want := range []float32{100 * 80, -60 * 40} {
		if got := area(m.Loop(i)); math.Abs(float64(got/want-1)) > 0.02 || len(m.Loop(i)) > 6 {
			t.Errorf("loop %d has the area %v and %d corners; want %v", i, got, len(m.Loop(i)), want)
		}
	}
}

func TestWhatCoversTheViewHasItsLoopOutOfSight(t *testing.T) {
	var m Mask
	m.Reset(size)
	rectangle(&m, -1e30, -1e9, 1e30, 1e9)
	nan := float32(math.NaN())
	m.Fill(geom.V2(nan, 0), geom.V2(5, nan), geom.V2(9, 9))
	m.Trace()
	for _, p := range m.Loop(0) {
		if p.X > -2 && p.Y > -2 && p.X < size.X+2 && p.Y < size.Y+2 {
			t.Errorf("%v is in view", p)
		}
	}
	m.Reset(size.Mul(0.5))
	if m.Trace(); m.Loops() != 0 {
		t.Errorf("%d loops are left after a reset", m.Loops())
	}
}

func BenchmarkHundredThousandTriangles(b *testing.B) {
	var m Mask
	for b.Loop() {
		m.Reset(geom.V2(1280, 720))
		for i := range 50_000 {
			x, y := float32(300+i%250*2), float32(100+i/250*2)
			rectangle(&m, x, y, x+2, y+2)
		}
		m.Trace()
	}
}
