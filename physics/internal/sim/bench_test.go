package sim

import (
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// heap is layers of 10 by 10 boxes that fall in a pile and never sleep.
func heap(tb testing.TB, layers int) *yard {
	y, r, box := newYard(tb), rand.New(rand.NewPCG(1, 1)), cuboid(1, 1, 1)
	y.floor()
	for i := range 100 * layers {
		shift := 0.6 * float32(i/100%2)
		at := v3(1.25*float32(i%10)+shift, 1+1.25*float32(i/100), 1.25*float32(i/10%10)+shift)
		y.tune(y.add(Dynamic, at.Add(anyVec(r, 0.1).Scale(v3(1, 0, 1))), box), func(b *Body) { b.NoSleep = true })
	}
	return y
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	y := heap(t, 1)
	y.add(Static, v3(-9, 1, 0), cuboid(0.1, 9, 9).bouncy(1))
	y.add(Static, v3(-29, 1, 0), cuboid(0.1, 9, 9).bouncy(1))
	y.add(Static, v3(-20, 1, 0), cuboid(0.1, 9, 9).sensor())
	shot, napper := y.add(Dynamic, v3(-15, 1, 0), ball(0.1)), y.add(Dynamic, v3(30, 0.5, 0), cuboid(1, 1, 1))
	y.tune(shot, func(b *Body) { b.GravityScale = 0 })
	y.throw(shot, v3(200, 0, 0), geom.Vec3{})
	var s Scratch
	var saved []byte
	round := func() {
		y.Wake(napper)
		for range 40 {
			y.Step(tick, nil)
		}
		y.Ray(&s, v3(0, 9, 0), v3(0, -1, 0), 20, Filter{})
		saved = y.AppendContacts(saved[:0])
	}
	round()
	if n := testing.AllocsPerRun(2, round); n != 0 {
		t.Errorf("40 steps allocate %v times", n)
	}
}

func BenchmarkPile(b *testing.B) {
	for b.Loop() {
		y := heap(b, 10)
		for range 300 {
			y.Step(tick, nil)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N)/300, "µs/step")
}

// BenchmarkResting steps 10,000 boxes on a floor, of which some are kept awake.
func BenchmarkResting(b *testing.B) {
	for _, c := range []struct {
		name  string
		every int
	}{{"awake", 1}, {"100 awake", 100}, {"asleep", 0}} {
		b.Run(c.name, func(b *testing.B) {
			y, box := newYard(b), cuboid(1, 1, 1)
			y.floor()
			for i := range 10000 {
				id := y.add(Dynamic, v3(1.5*float32(i%100), 0.5, 1.5*float32(i/100)), box)
				y.tune(id, func(b *Body) { b.NoSleep = c.every > 0 && i%c.every == 0 })
			}
			y.run(40)
			for b.Loop() {
				y.Step(tick, nil)
			}
		})
	}
}
