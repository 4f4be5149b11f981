package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func point(r *rand.Rand, span int) geom.Vec3 {
	// Whole numbers make boxes that only just touch common.
	return geom.V3(float32(r.IntN(span)), float32(r.IntN(span)), float32(r.IntN(span)))
}

func randomBox(r *rand.Rand, span int) geom.Box {
	p := point(r, span)
	return geom.Box{Min: p, Max: p.Add(point(r, 4))}
}

// enter is where a moving box meets another, worked out in float64.
func enter(from geom.Box, d geom.Vec3, b geom.Box) (float64, bool) {
	lo, hi := 0.0, math.Inf(1)
	near, far := b.Min.Sub(from.Max).Mgl(), b.Max.Sub(from.Min).Mgl()
	for a, v := range d.Mgl() {
		if v == 0 {
			if near[a] > 0 || far[a] < 0 {
				return 0, false
			}
			continue
		}
		s, u := float64(near[a])/float64(v), float64(far[a])/float64(v)
		lo, hi = max(lo, min(s, u)), min(hi, max(s, u))
	}
	return lo, lo <= hi
}

func TestQueriesAgreeWithAList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tree Tree
	var leaves []Leaf
	var boxes []geom.Box
	for step := range 3000 {
		b, i := randomBox(r, 20), r.IntN(len(leaves)+1)
		switch op := r.IntN(40); {
		case op == 0:
			leaves, boxes = append(leaves, tree.Stage(b, int32(len(leaves)))), append(boxes, b)
			tree.Rebuild()
		case op < 4 || i == len(leaves):
			leaves, boxes = append(leaves, tree.Insert(b, int32(len(leaves)))), append(boxes, b)
		case leaves[i] == 0:
			leaves[i], boxes[i] = tree.Insert(b, int32(i)), b
		case op < 20:
			tree.Remove(leaves[i])
			leaves[i] = 0
		case op < 30:
			tree.Move(leaves[i], b)
			boxes[i] = b
		default:
			tree.Nudge(leaves[i], b)
			boxes[i] = b
		}

		q, d := randomBox(r, 20), point(r, 5).Sub(geom.V3(2, 2, 2))
		if step%2 == 0 {
			q.Max = q.Min
		}
		var want []int32
		first, firstAt, count := int32(-1), math.Inf(1), 0
		for j, l := range leaves {
			if l == 0 {
				continue
			}
			count++
			if boxes[j].Overlaps(q) {
				want = append(want, int32(j))
			}
			if s, ok := enter(q, d, boxes[j]); ok && s < firstAt {
				first, firstAt = int32(j), s
			}
		}
		got := tree.Query(nil, q)
		if slices.Sort(got); !slices.Equal(got, want) || tree.Len() != count {
			t.Fatalf("step %d: found %v of %d, want %v of %d", step, got, tree.Len(), want, count)
		}
		hit := int32(-1)
		tree.Sweep(q, d, 1000, func(v int32, limit float32) float32 {
			if s, ok := enter(q, d, boxes[v]); ok && (float32(s) < limit || float32(s) == limit && v < hit) {
				hit = v
				return float32(s)
			}
			return limit
		})
		if hit != first {
			t.Fatalf("step %d: the sweep met %d first, want %d", step, hit, first)
		}
	}
}

func TestAwkwardOrdersStayShallow(t *testing.T) {
	const n = 4096
	cube := func(x, z, size float32) geom.Box {
		return geom.Box{Min: geom.V3(x, 0, z), Max: geom.V3(x+size, size, z+size)}
	}
	for name, box := range map[string]func(i int) geom.Box{
		"row":        func(i int) geom.Box { return cube(float32(i), 0, 1) },
		"grid":       func(i int) geom.Box { return cube(float32(i%64), float32(i/64), 1) },
		"coincident": func(int) geom.Box { return cube(0, 0, 1) },
		"points":     func(int) geom.Box { return cube(0, 0, 0) },
		"nested":     func(i int) geom.Box { return cube(0, 0, float32(i)) },
		"spreading":  func(i int) geom.Box { return cube(geom.Pow(1.005, float32(i)), 0, 1) },
	} {
		var tree Tree
		for i := range n {
			tree.Insert(box(i), int32(i))
		}
		inserted := tree.nodes[tree.root].height
		tree.Rebuild()
		if rebuilt := tree.nodes[tree.root].height; max(inserted, rebuilt) > 36 {
			t.Errorf("%s: heights %d and %d, want at most three times the least, 12", name, inserted, rebuilt)
		}
	}
}

func crowd(n int) (*Tree, []Leaf, *rand.Rand) {
	r, tree := rand.New(rand.NewPCG(3, 4)), new(Tree)
	leaves := make([]Leaf, n)
	for i := range leaves {
		leaves[i] = tree.Insert(randomBox(r, 100), int32(i))
	}
	return tree, leaves, r
}

func TestSteadyUseAllocatesNothing(t *testing.T) {
	tree, leaves, r := crowd(300)
	found := make([]int32, 0, len(leaves))
	if n := testing.AllocsPerRun(10, func() {
		tree.Move(leaves[r.IntN(len(leaves))], randomBox(r, 100))
		tree.Rebuild()
		found = tree.Query(found[:0], randomBox(r, 100))
		tree.Ray(geom.Vec3{}, geom.V3(1, 1, 1), 100, func(v int32, limit float32) float32 {
			found = append(found[:0], v)
			return limit
		})
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkTreeOf10000(b *testing.B) {
	tree, leaves, r := crowd(10000)
	var found []int32
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"move", func() { tree.Move(leaves[r.IntN(len(leaves))], randomBox(r, 100)) }},
		{"query", func() { found = tree.Query(found[:0], randomBox(r, 100)) }},
		{"ray", func() {
			tree.Ray(point(r, 100), point(r, 100).Sub(geom.V3(50, 50, 50)), 0.2, func(_ int32, limit float32) float32 { return limit })
		}},
		{"rebuild", tree.Rebuild},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
