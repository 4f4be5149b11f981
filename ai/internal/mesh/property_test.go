package mesh

import (
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

// judge knows a level only by the exact rays and overlaps of package collide.
type judge struct {
	solids []Solid
	bounds []geom.Box
	collide.Scratch
}

func newJudge(solids []Solid) *judge {
	j := &judge{solids: solids}
	for _, s := range solids {
		j.bounds = append(j.bounds, s.Shape.Bounds(s.Pose))
	}
	return j
}

// tops calls found with where a ray straight down enters each solid.
func (j *judge) tops(from geom.Vec3, depth float32, found func(collide.Hit)) {
	ray := geom.Box{Min: from.Sub(geom.V3(0, depth, 0)), Max: from}
	for i, s := range j.solids {
		if j.bounds[i].Overlaps(ray) {
			if hit, ok := j.Ray(s.Shape, s.Pose, from, geom.V3(0, -1, 0), depth); ok {
				found(hit)
			}
		}
	}
}

// fits reports whether an upright cylinder touches nothing, with its base so far over a point.
func (j *judge) fits(body *collide.Shape, at geom.Vec3, over float32) bool {
	pose := collide.Pose{Position: at.Add(geom.V3(0, over+body.Bounds(collide.Pose{}).Max.Y, 0))}
	bounds := body.Bounds(pose)
	for i, s := range j.solids {
		if j.bounds[i].Overlaps(bounds) && j.Overlap(body, pose, s.Shape, s.Pose) {
			return false
		}
	}
	return true
}

func TestPathsNeverLeaveTheWalkableSurface(t *testing.T) {
	// Within the radius, ground may rise by a slope and a step, and the line may stray from it by a step.
	const knees, crown = 0.35 + 2*0.3, 1.8 - 0.35
	body, _ := collide.NewCylinder(adult.Radius-0.005, crown-knees)
	for seed := range levelCount(12) {
		solids := level(seed)
		m, j, s, r := baked(t, adult, solids...), newJudge(solids), new(Scratch), rand.New(rand.NewPCG(seed, 1))
		anywhere := func() geom.Vec3 { return geom.V3(r.Float32()*14-7, float32(r.IntN(2))*2.6, r.Float32()*14-7) }
		check := func(what string, at geom.Vec3) {
			supported := false
			for i := 4; i < 13 && !supported; i++ { // a foot of a cell each way spans a crack
				foot := geom.V3(float32(i%3-1)*adult.Cell, knees, float32(i/3%3-1)*adult.Cell)
				j.tops(at.Add(foot), knees+0.5, func(hit collide.Hit) { supported = supported || hit.Point.Y < at.Y+0.5 })
			}
			if !supported || !j.fits(body, at, knees) {
				t.Errorf("level %d: %s passes %v, which has ground: %v", seed, what, at, supported)
			}
		}
		for range 20 {
			way, _ := m.Path(s, nil, anywhere(), anywhere())
			for i := 1; i < len(way); i++ {
				from, to := way[i-1].Point, way[i].Point
				for d := float32(0); d < from.Distance(to); d += 0.1 {
					check("a path", from.MoveToward(to, d))
				}
				if hit, _ := m.Cast(from, to); hit.Point.Distance(to) > 0.02 {
					t.Errorf("level %d: a walk from %v to %v, as a path goes, ends at %v", seed, from, to, hit)
				}
			}
			at := way[0].Point
			for range 10 {
				next := m.Move(at, at.MoveToward(anywhere(), 1.5))
				if check("a move", next); !reaches(m, at, next) {
					t.Errorf("level %d: a move from %v to %v went through a wall", seed, at, next)
				}
				at = next
			}
		}
	}
}

// fineGrid is the points of a level, 10 cm apart, at which a walker has room to spare.
type fineGrid struct {
	points []geom.Vec3
	cells  map[spot][]int
}

const fine = 0.1

func fineCell(p geom.Vec3) spot {
	return spot{int32(math.Round(float64(p.X / fine))), int32(math.Round(float64(p.Z / fine)))}
}

func newFineGrid(j *judge) *fineGrid {
	const spare = 7 // points, for a radius of 0.35 m and three of the mesh's cells
	tall, _ := collide.NewCylinder(0.1, 1.8)
	all := &fineGrid{cells: map[spot][]int{}}
	for z := int32(-70); z <= 70; z++ {
		for x := int32(-70); x <= 70; x++ {
			j.tops(geom.V3(float32(x)*fine, 9, float32(z)*fine), 12, func(hit collide.Hit) {
				if hit.Normal.Y > 0.77 && j.fits(tall, hit.Point, 0.2) {
					all.add(hit.Point)
				}
			})
		}
	}
	// Spread inwards from the points that lack a neighbour.
	depth, edge := make([]int, len(all.points)), []int(nil)
	for i := range all.points {
		var sides uint
		all.beside(i, func(_, direction int) { sides |= 1 << direction })
		if sides != 0x1ff {
			depth[i], edge = 1, append(edge, i)
		}
	}
	for n := 0; n < len(edge) && depth[edge[n]] < spare-1; n++ {
		all.beside(edge[n], func(k, _ int) {
			if depth[k] == 0 {
				depth[k], edge = depth[edge[n]]+1, append(edge, k)
			}
		})
	}
	roomy := &fineGrid{cells: map[spot][]int{}}
	for i, p := range all.points {
		if depth[i] == 0 {
			roomy.add(p)
		}
	}
	return roomy
}

func (g *fineGrid) add(p geom.Vec3) {
	g.cells[fineCell(p)] = append(g.cells[fineCell(p)], len(g.points))
	g.points = append(g.points, p)
}

func (g *fineGrid) beside(i int, visit func(k, direction int)) {
	cell := fineCell(g.points[i])
	for d := range 9 {
		for _, k := range g.cells[cell.add(spot{int32(d%3 - 1), int32(d/3 - 1)})] {
			if rise := g.points[k].Y - g.points[i].Y; max(rise, -rise) < 0.2 {
				visit(k, d)
			}
		}
	}
}

type queue []entry

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].total < q[j].total }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(entry)) }

func (q *queue) Pop() (x any) {
	x, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return x
}

func (g *fineGrid) distances(from int) []float64 {
	far, open := slices.Repeat([]float64{math.Inf(1)}, len(g.points)), &queue{{0, int32(from)}}
	for far[from] = 0; open.Len() > 0; {
		if e := heap.Pop(open).(entry); e.total == far[e.node] {
			g.beside(int(e.node), func(k, _ int) {
				if d := e.total + float64(g.points[k].Distance(g.points[e.node])); d < far[k] {
					far[k] = d
					heap.Push(open, entry{d, int32(k)})
				}
			})
		}
	}
	return far
}

func TestPathsExistWhereAFineGridFindsRoom(t *testing.T) {
	tried, worst := 0, 0.0
	for seed := range levelCount(6) {
		solids := level(seed)
		m, g, s, r := baked(t, adult, solids...), newFineGrid(newJudge(solids)), new(Scratch), rand.New(rand.NewPCG(seed, 2))
		for range 3 {
			from := r.IntN(len(g.points))
			far := g.distances(from)
			for range 60 {
				to := r.IntN(len(g.points))
				if math.IsInf(far[to], 1) {
					continue
				}
				way, whole := m.Path(s, nil, g.points[from], g.points[to])
				got := float64(length(way))
				if !whole || way[0].Point.Distance(g.points[from]) > 0.2 || way[len(way)-1].Point.Distance(g.points[to]) > 0.2 || got > 1.05*far[to]+0.1 {
					t.Errorf("level %d: the grid goes from %v to %v in %v m, but the mesh in %v m by %v", seed, g.points[from], g.points[to], far[to], got, way)
				}
				if tried++; far[to] > 2 {
					worst = max(worst, got/far[to])
				}
			}
		}
	}
	if t.Logf("%d ways, the worst %.3f times as long as the grid's", tried, worst); tried < 50 {
		t.Errorf("the grids found only %d ways", tried)
	}
}

// Dense clutter, coarse cells and no radius give the outlines that touch themselves.
func TestAnyLevelGivesASoundMesh(t *testing.T) {
	for seed := range levelCount(12) {
		r, s := rand.New(rand.NewPCG(seed, 3)), adult
		s.Radius, s.Cell, s.Step, s.Height = float32(r.IntN(3))*0.2, 0.15+0.3*r.Float32(), float32(r.IntN(3))*0.2, 0.6+r.Float32()
		solids := append(clutter(r, 20, 40), slab(20))
		for range 150 {
			solids = append(solids, box(r.Float32()*20-10, r.Float32()*3, r.Float32()*20-10, 0.01+3*r.Float32()*r.Float32(), 0.1, 0.01+3*r.Float32()*r.Float32()))
		}
		m, work := baked(t, s, solids...), new(Scratch)
		for range 50 {
			from, to := m.polys[r.IntN(len(m.polys))], m.polys[r.IntN(len(m.polys))]
			start := m.world(place{from.edges[0].a.lerp(from.edges[0].b, float64(r.IntN(2))/2), from})
			way, _ := m.Path(work, nil, start, m.world(place{to.edges[0].a, to}))
			for i := 1; i < len(way); i++ {
				at := way[i].Point.Lerp(way[i-1].Point, 0.5)
				if on, _ := m.Nearest(at); math.Hypot(float64(on.X-at.X), float64(on.Z-at.Z)) > 0.01 && s.Step < 0.45*s.Height {
					t.Fatalf("level %d: %v passes %v, but the mesh is at %v", seed, way, at, on)
				}
			}
		}
	}
}

// The manual promises these widths, wherever a passage lies among the cells.
func TestAPassageOfThePromisedWidthIsOpen(t *testing.T) {
	for seed := range levelCount(16) {
		r, width, turn := rand.New(rand.NewPCG(seed, 4)), 2*adult.Radius+3*adult.Cell, geom.Euler(0, 0, 0)
		if seed%4 != 0 {
			width, turn = width+3*adult.Cell, geom.Euler(0, 7*r.Float32(), 0)
		}
		center := geom.V3(r.Float32(), 0, r.Float32())
		at := func(x, y, z float32) geom.Vec3 { return center.Add(turn.Rotate(geom.V3(x, y, z))) }
		solids := []Solid{placed(at(0, -0.5, 0), turn)(collide.NewBox(geom.V3(7, 1, 3)))}
		for _, z := range []float32{-1 - width/2, 1 + width/2} {
			solids = append(solids, placed(at(0, 1, z), turn)(collide.NewBox(geom.V3(3, 2, 2))))
		}
		if !reaches(baked(t, adult, solids...), at(-2.6, 0, 0), at(2.6, 0, 0)) {
			t.Errorf("passage %d, of %v m, is shut", seed, width)
		}
	}
}
