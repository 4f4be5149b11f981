package scene

import (
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/systems"
)

// grain is how many rows a worker takes at a time: some microseconds of work.
const grain = 4096

// Rough costs, in units of one link of a plan, that decide between walking the
// moved subtrees and running the plan. Both give the same bits.
const (
	visitCost = 10 // a node of a walk
	buildCost = 8  // a link of a new plan
)

// matrix is World or Drawn.
type matrix interface{ ~struct{ geom.Affine } }

// propagator works out one kind of world matrix from the Transforms.
//
// Roots are runs of a column, which a kernel takes as they lie. Children are
// either walked from the few that moved, or all done by a [plan].
type propagator[M matrix] struct {
	*Plugin
	scheduler   *systems.Scheduler
	matrices    ecs.Map[M]
	roots, kids *ecs.Query
	blended     bool
	back        float32 // how far towards the past to blend

	movedRoots, movedKids []ecs.Chunk
	spans                 []span
	composeSpans          func(lo, hi int)
	budget                int // what a walk may still cost
	plan                  plan
	lastRevision          uint64
}

// span is a run of roots.
type span struct {
	results []geom.Affine
	locals  []geom.TRS
	pasts   []simd.Past

	bounds, worldBounds []geom.Sphere // only for Drawn, and if they have any
}

func newPropagator[M matrix](p *Plugin, s *systems.Scheduler, blended bool) *propagator[M] {
	w := p.world
	g := &propagator[M]{
		Plugin: p, scheduler: s, matrices: ecs.NewMap[M](w), blended: blended,
		roots: ecs.NewQuery(w, ecs.Watch[Transform](), ecs.Without[ecs.ChildOf](), ecs.IncludeLocal()),
		kids:  ecs.NewQuery(w, ecs.Watch[Transform](), ecs.With[ecs.ChildOf](), ecs.IncludeLocal()),
	}
	g.composeSpans, g.plan.compose = g.composeRoots, g.composeLinks
	return g
}

// run updates the matrices of what was moved after since, and of its descendants.
func (g *propagator[M]) run(since ecs.Version, back float32) {
	g.back = back
	roots, kids := collect(&g.movedRoots, g.roots, since), collect(&g.movedKids, g.kids, since)
	if roots > 0 {
		g.runRoots(roots)
	}
	all := g.kids.Count()
	if all == 0 || roots+kids == 0 {
		return
	}
	revision := g.kids.Revision()
	g.budget = all - roots
	// A new plan pays only if the tree then keeps its shape for a while.
	if revision != g.lastRevision {
		g.budget += all * buildCost
	}
	g.lastRevision = revision
	// A crowd of moving roots must not cost the children of others a run of the
	// plan, which would also count them all as changed.
	if p := &g.plan; p.current && p.revision == revision && len(p.anchors) < roots {
		if g.budget = all; kids*visitCost > g.budget || !g.walkAnchors() || !g.walkKids() {
			g.runPlan(revision)
		}
		return
	}
	if g.plan.current = false; kids*visitCost > g.budget || !g.walkMoved() {
		g.runPlan(revision)
	}
}

// walkAnchors is the first half of walkMoved for a plan that is current.
func (g *propagator[M]) walkAnchors() bool {
	p := &g.plan
	for i, e := range p.anchors {
		if m := g.matrixOrIdentity(e); *as32(m) != *as32(&p.copies[i]) {
			if p.copies[i] = *m; !g.walkChildren(e, m) {
				return false
			}
		}
	}
	return true
}

// as32 gives a matrix's bits, in which a NaN equals itself and the zeros differ.
func as32(m *geom.Affine) *[12]uint32 { return (*[12]uint32)(unsafe.Pointer(m)) }

// collect lists the changed runs of a query, and returns their number of rows.
func collect(runs *[]ecs.Chunk, q *ecs.Query, since ecs.Version) (rows int) {
	*runs = (*runs)[:0]
	for c := range q.Changed(&since) {
		*runs = append(*runs, c)
		rows += c.Len()
	}
	return rows
}

func (g *propagator[M]) runRoots(rows int) {
	for _, c := range g.movedRoots {
		results, locals, pasts := as[geom.Affine](g.matrices.Column(c)), as[geom.TRS](g.Transforms.ReadColumn(c)), as[simd.Past](g.pasts.ReadColumn(c))
		var bounds, worldBounds []geom.Sphere
		if g.blended {
			bounds, worldBounds = as[geom.Sphere](g.bounds.ReadColumn(c)), as[geom.Sphere](g.worldBounds.Column(c))
		}
		for lo := 0; lo < len(results); lo += grain {
			hi := min(lo+grain, len(results))
			s := span{results: results[lo:hi], locals: locals[lo:hi], pasts: pasts[lo:hi]}
			if len(bounds) > 0 {
				s.bounds, s.worldBounds = bounds[lo:hi], worldBounds[lo:hi]
			}
			g.spans = append(g.spans, s)
		}
	}
	g.scheduler.For(len(g.spans), len(g.spans)*grain/rows, g.composeSpans)
	clear(g.spans)
	g.spans = g.spans[:0]
}

func (g *propagator[M]) composeRoots(lo, hi int) {
	for _, s := range g.spans[lo:hi] {
		switch {
		case !g.blended:
			g.kernels.Compose(s.results, s.locals)
		case s.bounds == nil:
			g.kernels.ComposeBlended(s.results, s.locals, s.pasts, g.back)
		default:
			const cached = 128 // rows whose matrices are still in the nearest cache when their bounds need them
			for from := 0; from < len(s.results); from += cached {
				to := min(from+cached, len(s.results))
				g.kernels.ComposeBlended(s.results[from:to], s.locals[from:to], s.pasts[from:to], g.back)
				g.kernels.TransformSpheres(s.worldBounds[from:to], s.results[from:to], s.bounds[from:to])
			}
		}
	}
}

// walkMoved updates the subtree of each moved entity, or reports false when
// that has cost too much. The order is free: a subtree that is done before its
// ancestor is done again after it.
func (g *propagator[M]) walkMoved() bool {
	for _, c := range g.movedRoots {
		results := as[geom.Affine](g.matrices.ReadColumn(c))
		for i, e := range c.Entities() {
			if !g.walkChildren(e, &results[i]) {
				return false
			}
		}
	}
	return g.walkKids()
}

func (g *propagator[M]) walkKids() bool {
	for _, c := range g.movedKids {
		for _, e := range c.Entities() {
			if !g.walk(e, g.matrixOrIdentity(g.world.Parent(e))) {
				return false
			}
		}
	}
	return true
}

func (g *propagator[M]) walkChildren(e ecs.Entity, m *geom.Affine) bool {
	for child := range g.world.Children(e) {
		if !g.walk(child, m) {
			return false
		}
	}
	return true
}

func (g *propagator[M]) walk(e ecs.Entity, parent *geom.Affine) bool {
	if g.budget -= visitCost; g.budget < 0 {
		return false
	}
	t := g.Transforms.Read(e)
	if t == nil {
		return true
	}
	local := geom.TRS(*t)
	if g.blended {
		local = simd.Blend((*geom.TRS)(t), (*simd.Past)(g.pasts.Read(e)), g.back)
	}
	m := affineOf(g.matrices.Get(e))
	*m = parent.Mul(local.Affine())
	return g.walkChildren(e, m)
}

var identity = geom.Identity()

func (g *propagator[M]) matrixOrIdentity(e ecs.Entity) *geom.Affine {
	if g.Transforms.Has(e) {
		return affineOf(g.matrices.Read(e))
	}
	return &identity
}

func affineOf[M matrix](m *M) *geom.Affine { return (*geom.Affine)(unsafe.Pointer(m)) }

// as views a column as the type that its component wraps.
func as[To, From any](column []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}
