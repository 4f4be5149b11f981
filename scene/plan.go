package scene

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// plan lists every child with pointers to its own and its parent's data, a level
// of the tree at a time and in memory order within it. It holds until the
// children's tables change. It points into no table of roots, which come and go
// far more often, but to copies of the roots that have children.
type plan struct {
	revision uint64
	links    []simd.Link      // for World
	blends   []simd.BlendLink // for Drawn
	ends     []int            // of each level
	anchors  []ecs.Entity     // the parents of the first level
	copies   []geom.Affine    // their matrices
	current  bool             // the children were last worked out from the copies

	first   int // of the level that is running
	compose func(lo, hi int)
	queue   []ecs.Entity
	next    []int // where each level's next link goes
}

func (g *propagator[M]) runPlan(revision uint64) {
	p := &g.plan
	if p.revision != revision {
		g.measureLevels()
		g.buildLinks()
		p.revision = revision
	}
	for c := range g.kids.Chunks() {
		g.matrices.Column(c) // marks the rows as changed
	}
	for i, e := range p.anchors {
		p.copies[i] = *g.matrixOrIdentity(e)
	}
	p.first, p.current = 0, true
	for _, end := range p.ends {
		g.scheduler.For(end-p.first, grain, p.compose)
		p.first = end
	}
}

func (g *propagator[M]) composeLinks(lo, hi int) {
	p := &g.plan
	if lo, hi = lo+p.first, hi+p.first; g.blended {
		g.kernels.ComposeBlendedLinks(p.blends[lo:hi], g.back)
	} else {
		g.kernels.ComposeLinks(p.links[lo:hi])
	}
}

// measureLevels finds the levels' sizes and the anchors. It notes each child's
// level in its matrix, which the plan is about to overwrite.
func (g *propagator[M]) measureLevels() {
	p, w := &g.plan, g.world
	p.queue, p.ends, p.anchors = p.queue[:0], p.ends[:0], p.anchors[:0]
	for c := range g.kids.Chunks() {
		for _, e := range c.Entities() {
			if parent := w.Parent(e); !g.Transforms.Has(parent) || w.Parent(parent).IsZero() {
				p.queue = append(p.queue, e)
				if n := len(p.anchors); n == 0 || p.anchors[n-1] != parent {
					p.anchors = append(p.anchors, parent)
				}
			}
		}
	}
	for start := 0; start < len(p.queue); start = p.ends[len(p.ends)-1] {
		level := float32(len(p.ends))
		p.ends = append(p.ends, len(p.queue))
		for _, e := range p.queue[start:] {
			affineOf(g.matrices.Read(e))[0][0] = level
			for child := range w.Children(e) {
				if g.Transforms.Has(child) {
					p.queue = append(p.queue, child)
				}
			}
		}
	}
}

func (g *propagator[M]) buildLinks() {
	p := &g.plan
	p.copies = resized(p.copies, len(p.anchors))
	if g.blended {
		p.blends = resized(p.blends, len(p.queue))
	} else {
		p.links = resized(p.links, len(p.queue))
	}
	p.next = append(append(p.next[:0], 0), p.ends...)
	anchor := 0
	for c := range g.kids.Chunks() {
		results, locals, pasts := as[geom.Affine](g.matrices.ReadColumn(c)), as[geom.TRS](g.Transforms.ReadColumn(c)), as[simd.Past](g.pasts.ReadColumn(c))
		for i, e := range c.Entities() {
			link, level, parent := simd.Link{Local: &locals[i], World: &results[i]}, int(results[i][0][0]), g.world.Parent(e)
			if level > 0 {
				link.Parent = affineOf(g.matrices.Read(parent))
			} else {
				if p.anchors[anchor] != parent {
					anchor++
				}
				link.Parent = &p.copies[anchor]
			}
			if g.blended {
				p.blends[p.next[level]] = simd.BlendLink{Link: link, Past: &pasts[i]}
			} else {
				p.links[p.next[level]] = link
			}
			p.next[level]++
		}
	}
}

// resized returns n elements, and keeps nothing alive beyond them.
func resized[T any](s []T, n int) []T {
	if n < len(s) {
		clear(s[n:])
	}
	return slices.Grow(s[:0], n)[:n]
}
