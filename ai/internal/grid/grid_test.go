package grid

import (
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var rounds = flag.Int("grids", 120, "how many grids each property test generates")

// eachGrid generates grids of scattered cells and walls. Some are wider or
// higher than a word of bits, and every other one has costs.
func eachGrid(test func(g *Grid, r *rand.Rand)) {
	for seed := range *rounds {
		r := rand.New(rand.NewPCG(uint64(seed), 7))
		width, height := 1+r.IntN(30), 1+r.IntN(30)
		switch seed % 5 {
		case 0:
			width, height = 60+r.IntN(80), 1+r.IntN(12)
		case 1:
			width, height = 1+r.IntN(12), 60+r.IntN(80)
		}
		density := 0.45 * r.Float64() * r.Float64()
		g := New(width, height, func(int) float32 {
			if r.Float64() < density {
				return 0
			}
			return 1
		})
		for range r.IntN(12) {
			c, cost := anyCell(g, r), float32(0)
			if seed%2 == 1 {
				cost = []float32{0, 0.5, 1.25, 3, 20}[r.IntN(5)]
			}
			for d := directions[r.IntN(8)]; g.Holds(c) && r.IntN(20) > 0; c = (Cell{c[0] + d[0], c[1] + d[1]}) {
				g.Set(c, cost)
			}
		}
		test(g, r)
	}
}

func anyCell(g *Grid, r *rand.Rand) Cell { return Cell{r.IntN(g.width), r.IntN(g.height)} }

func anyPoint(g *Grid, r *rand.Rand) Point {
	return Point{r.Float64()*float64(g.width+2) - 1, r.Float64()*float64(g.height+2) - 1}
}

// modelStep is the rule of movement: the cost of a step, or infinity.
func modelStep(g *Grid, a, b Cell) float64 {
	if max(abs(a[0]-b[0]), abs(a[1]-b[1])) != 1 || !g.Open(a) || !g.Open(b) || !g.Open(Cell{a[0], b[1]}) || !g.Open(Cell{b[0], a[1]}) {
		return math.Inf(1)
	}
	return Center(a).Distance(Center(b)) * float64(g.Cost(a)+g.Cost(b)) / 2
}

// modelCosts relaxes steps until nothing improves.
func modelCosts(g *Grid, from Cell) map[Cell]float64 {
	costs := map[Cell]float64{}
	if g.Open(from) {
		costs[from] = 0
	}
	for todo := []Cell{from}; len(todo) > 0; todo = todo[1:] {
		for _, d := range directions {
			next := Cell{todo[0][0] + d[0], todo[0][1] + d[1]}
			if step := modelStep(g, todo[0], next); !math.IsInf(step, 1) {
				if known, ok := costs[next]; !ok || costs[todo[0]]+step < known-1e-9 {
					costs[next], todo = costs[todo[0]]+step, append(todo, next)
				}
			}
		}
	}
	return costs
}

func modelCost(g *Grid, path []Cell) (cost float64) {
	for i := 1; i < len(path); i++ {
		cost += modelStep(g, path[i-1], path[i])
	}
	return cost
}

func TestPathsAndFieldsAreAsCheapAsAModelsWays(t *testing.T) {
	var s Scratch
	var f Field
	eachGrid(func(g *Grid, r *rand.Rand) {
		from := anyCell(g, r)
		costs, limit := modelCosts(g, from), []float64{math.Inf(1), 9.1}[r.IntN(2)]
		f.Fill(g, from, limit)
		for range 30 {
			to := anyCell(g, r)
			want, reachable := costs[to]
			path, ok := g.Path(&s, nil, from, to)
			_, measured := g.Measure(path)
			if ok != reachable || ok && (path[0] != from || path[len(path)-1] != to || math.Abs(modelCost(g, path)-want)+math.Abs(measured-want) > 1e-6) {
				t.Fatalf("%v to %v: %v costs %v, want %v (reachable: %v)", from, to, path, modelCost(g, path), want, reachable)
			}
			got, known := f.Cost(to)
			for path = []Cell{to}; known && path[len(path)-1] != from; {
				path = append(path, f.Next(path[len(path)-1]))
			}
			if known != (reachable && want <= limit) || known && math.Abs(got-want)+math.Abs(modelCost(g, path)-want) > 1e-5 {
				t.Fatalf("the field to %v has %v, %v at %v; want %v", from, got, known, to, want)
			}
		}
	})
}

func TestAPartialPathEndsAsNearAsCanBe(t *testing.T) {
	var s Scratch
	eachGrid(func(g *Grid, r *rand.Rand) {
		from, to := anyPoint(g, r).Cell(), anyPoint(g, r).Cell()
		path := g.PathTowards(&s, nil, from, to)
		if len(path) == 0 {
			if slices.Max(g.costs) > 0 {
				t.Fatalf("no way from %v", from)
			}
			return
		}
		for at, cost := range g.costs {
			if cost > 0 && Center(g.cell(at)).Distance(Center(from)) < Center(path[0]).Distance(Center(from)) {
				t.Fatalf("from %v it starts at %v, not %v", from, path[0], g.cell(at))
			}
		}
		costs, end := modelCosts(g, path[0]), path[len(path)-1]
		for c := range costs {
			if Center(c).Distance(Center(to)) < Center(end).Distance(Center(to)) || math.Abs(modelCost(g, path)-costs[end]) > 1e-6 {
				t.Fatalf("towards %v it ends at %v, but %v can be reached", to, end, c)
			}
		}
	})
}

func TestAChangedGridIsLikeANewOne(t *testing.T) {
	eachGrid(func(g *Grid, r *rand.Rand) {
		c := anyCell(g, r)
		before, cost := g.Digest(), g.Cost(c)
		if g.Set(c, 0.125); g.Digest() == before {
			t.Fatal("the digest missed a change")
		}
		g.Set(c, cost)
		if fresh := New(g.width, g.height, func(i int) float32 { return g.Cost(Cell{i % g.width, i / g.width}) }); !reflect.DeepEqual(g, fresh) {
			t.Fatalf("a grid of %dx%d differs from a new one with its costs", g.width, g.height)
		}
	})
}

func TestTheOutlineHasEachFaceOnce(t *testing.T) {
	eachGrid(func(g *Grid, _ *rand.Rand) {
		faces := 0
		for at, cost := range g.costs {
			for _, d := range directions[:straightDirections] {
				if c := g.cell(at); cost > 0 && !g.Open(Cell{c[0] + d[0], c[1] + d[1]}) {
					faces++
				}
			}
		}
		g.Outline(func(a, b, in Cell) {
			faces -= b[0] - a[0] + b[1] - a[1]
			if c := (Cell{a[0] + min(in[0], 0), a[1] + min(in[1], 0)}); !g.Open(c) || g.Open(Cell{c[0] - in[0], c[1] - in[1]}) {
				t.Fatalf("there is no wall from %v to %v", a, b)
			}
		})
		if faces != 0 {
			t.Fatalf("%d faces are left over", faces)
		}
	})
}

func TestAShortSearchOnOpenGroundStaysNear(t *testing.T) {
	var s Scratch
	g := New(300, 300, func(i int) float32 { return float32(min(i%97, 1)) })
	if _, ok := g.Path(&s, nil, Cell{150, 150}, Cell{153, 151}); !ok || len(s.queue) > 100 {
		t.Errorf("found: %v, with %d cells queued", ok, len(s.queue))
	}
}

// benchmarkGrid has rooms of 16 cells with a door in each wall, and with costs, a dear cell in every seven.
func benchmarkGrid(costs bool) func(i int) float32 {
	return func(i int) float32 {
		x, y := i%512, i/512
		door := 1 + int(Mix(uint64(y/16*32+x/16))%15)
		if x%16 == 0 && y%16 != door || y%16 == 0 && x%16 != door {
			return 0
		} else if costs && i%7 == 0 {
			return 3
		}
		return 1
	}
}

func BenchmarkGrid(b *testing.B) {
	for _, kind := range []string{"uniform", "costs"} {
		cost := benchmarkGrid(kind == "costs")
		g := New(512, 512, cost)
		var s Scratch
		var f Field
		var path []Cell
		n, w := 0, Walker{g, 0.4}
		run := func(name string, job func()) {
			b.Run(kind+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for job(); b.Loop(); n++ {
					job()
				}
			})
		}
		run("new", func() { New(512, 512, cost) })
		run("set", func() { g.Set(Cell{100, 100}, float32(n&1)) })
		run("path", func() { path, _ = g.Path(&s, path[:0], Cell{5, 5}, Cell{500, 405}) })
		run("partial", func() { path = g.PathTowards(&s, path[:0], Cell{5, 5}, Cell{496, 400}) })
		run("way", func() { w.Way(&s, Point{5, 5}, Point{500, 405}, func(Point) {}) })
		run("field", func() { f.Fill(g, Cell{250 + n&1, 250}, math.Inf(1)) })
		run("ahead", func() { f.Ahead(w, Center(Cell{n % 509, n % 499}), Center(f.goal)) })
		run("move", func() { w.Move(Point{5.5, 5.5}, Point{5.55, 5.52}) })
	}
}
