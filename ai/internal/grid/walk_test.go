package grid

import (
	"math"
	"math/rand/v2"
	"testing"
)

// fits is the model of where a walker may be, with a little more than the skin to spare.
func fits(w Walker, p Point) bool {
	r := w.Margin - 1.01*skin
	return w.Open(Point{p.X - r, p.Y - r}.Cell()) && w.Open(Point{p.X + r, p.Y - r}.Cell()) &&
		w.Open(Point{p.X - r, p.Y + r}.Cell()) && w.Open(Point{p.X + r, p.Y + r}.Cell())
}

func towards(p, aim Point, step float64) Point {
	if d := p.Distance(aim); d > step {
		return Point{p.X + (aim.X-p.X)*step/d, p.Y + (aim.Y-p.Y)*step/d}
	}
	return aim
}

func eachWalker(test func(w Walker, start Point, r *rand.Rand)) {
	eachGrid(func(g *Grid, r *rand.Rand) {
		w := Walker{g, []float64{MinMargin, 0.2, 0.4, MaxMargin}[r.IntN(4)]}
		if start, ok := w.Nearest(anyPoint(g, r)); ok {
			test(w, start, r)
		}
	})
}

func TestAWalkerNeverEntersOrCrossesAWall(t *testing.T) {
	var s Scratch
	eachWalker(func(w Walker, p Point, r *rand.Rand) {
		start := p
		for i := range 60 {
			aim := anyPoint(w.Grid, r)
			if near, _ := w.Nearest(aim); !fits(w, near) || fits(Walker{w.Grid, w.Margin + 2*skin}, aim) && near.Distance(aim) > 1e-9 {
				t.Fatalf("the nearest to %v is %v", aim, near)
			}
			switch i % 3 {
			case 0:
				p = w.Move(p, aim)
			case 1:
				p = w.Move(p, towards(p, aim, 0.3))
			default:
				center := p
				if p, _ = w.Random(p, 4, r.Uint64()); p.Distance(center) > 4+skin {
					t.Fatalf("%v is too far from %v", p, center)
				}
			}
			if _, joined := w.Path(&s, nil, start.Cell(), p.Cell()); !joined || !fits(w, p) {
				t.Fatalf("step %d: it got from %v to %v", i, start, p)
			}
		}
	})
}

func TestAWalkerSlidesAlongAWall(t *testing.T) {
	w := Walker{New(9, 3, func(int) float32 { return 1 }), 0.25}
	if got := w.Move(Point{1, 1}, Point{6, 9}); got.Distance(Point{6, 2.75}) > 1e-9 {
		t.Errorf("it ends at %v", got)
	}
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e38, -1e38} {
		for _, wild := range []Point{{v, 1}, {1, v}, {v, v}} {
			random, _ := w.Random(wild, v, 1)
			ends := []Point{w.Move(Point{1, 1}, wild), w.Move(wild, Point{1, 1}), w.Move(wild, wild), random}
			w.Way(&Scratch{}, wild, wild, func(p Point) { ends = append(ends, p) })
			for _, p := range ends {
				if !fits(w, p) {
					t.Errorf("%v leads to %v", wild, p)
				}
			}
		}
	}
}

func TestStraightenedWaysAreClearAndNoDearer(t *testing.T) {
	var s Scratch
	eachWalker(func(w Walker, from Point, r *rand.Rand) {
		for range 5 {
			to := anyPoint(w.Grid, r)
			var corners []Point
			whole := w.Way(&s, from, to, func(p Point) { corners = append(corners, p) })
			cells, reachable := w.Path(&s, nil, from.Cell(), to.Cell())
			if whole != reachable || corners[0].Distance(from) > 1e-9 || whole && corners[len(corners)-1].Cell() != to.Cell() {
				t.Fatalf("%v to %v: %v, whole: %v", from, to, corners, whole)
			}
			if wayCost(t, w, corners); !whole {
				continue
			}
			_, stepped := w.Measure(cells)
			corners = corners[:0]
			for _, c := range w.Straighten(&s, cells) {
				corners = append(corners, Center(c))
			}
			if got := wayCost(t, w, corners); got > 1.03*stepped || corners[len(corners)-1].Cell() != to.Cell() {
				t.Fatalf("%v costs %v, against %v", corners, got, stepped)
			}
		}
	})
}

// wayCost samples a way, all along which the walker must fit.
func wayCost(t *testing.T, w Walker, corners []Point) (cost float64) {
	for i := 1; i < len(corners); i++ {
		a, b := corners[i-1], corners[i]
		n := 2 * math.Ceil(8*a.Distance(b))
		for k := 0.5; k < n; k++ {
			p := towards(a, b, k/n*a.Distance(b))
			if cost += float64(w.Cost(p.Cell())) * a.Distance(b) / n; !fits(w, p) {
				t.Fatalf("%v touches a wall at %v", corners, p)
			}
		}
	}
	return cost
}

func TestFollowingAFieldArrives(t *testing.T) {
	var f Field
	eachWalker(func(w Walker, p Point, r *rand.Rand) {
		goal, _ := w.Nearest(anyPoint(w.Grid, r))
		f.Fill(w.Grid, goal.Cell(), math.Inf(1))
		_, length, ok := f.Ahead(w, p, goal)
		const step = 0.11
		for walked := 0.0; ok && p != goal; walked += step {
			aim, _, _ := f.Ahead(w, p, goal)
			if p = w.Move(p, towards(p, aim, step)); walked > 1.1*length+1 {
				t.Fatalf("at %v after %v, on a way of %v to %v", p, walked, length, goal)
			}
		}
	})
}
