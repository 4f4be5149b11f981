package render

import (
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/render/internal/scatter"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	pieceRows = 4096 // what a worker takes at a time
	lineWords = 16   // counters in a cache line
)

// gatherer turns the shapes in view into instances, by a parallel counting
// sort: each piece of rows is culled and counts its survivors by batch, sums of
// the counts give it a place in every batch, and then it writes its instances
// straight there. So a batch is in row order, however many workers there are.
type gatherer struct {
	*catalog
	builder     *drawlist.Builder
	kernels     simd.Kernels
	query       *ecs.Query
	drawn       ecs.Map[scene.Drawn]
	worldBounds ecs.Map[scene.WorldBounds]

	view     *drawlist.View
	revision uint64 // of the query, when the runs were cut
	runs     []run
	starts   []int    // of each piece in runs, and their end
	visible  []uint32 // the memory of every run's list
	// counts has a row for each piece and a column for each slot. A count then
	// becomes the index of the piece's next instance in that batch.
	counts  []uint32
	stride  int
	targets [][]drawlist.Instance // by slot; nil for what is not drawn

	cull, count, fill func(lo, hi int)
}

// run is the rows that a piece has in one table.
type run struct {
	ecs.Chunk
	visible []uint32
}

func newGatherer(a *app.App, c *catalog, b *drawlist.Builder) *gatherer {
	w := a.World
	g := &gatherer{
		catalog: c, builder: b, kernels: simd.Select(a.SIMD()),
		query: ecs.NewQuery(w, ecs.With[Shape](), ecs.IncludeLocal()),
		drawn: ecs.NewMap[scene.Drawn](w), worldBounds: ecs.NewMap[scene.WorldBounds](w),
	}
	g.cull, g.count, g.fill = g.cullPieces, g.countPieces, g.fillPieces
	return g
}

func (g *gatherer) cullShapes(t systems.Tick) {
	if g.builder.Active() {
		g.revision, g.view = g.query.Revision(), g.builder.View()
		t.For(g.cut(), 1, g.cull)
	}
}

func (g *gatherer) batchShapes(t systems.Tick) {
	if !g.builder.Active() {
		return
	}
	if g.revision != g.query.Revision() || g.starts == nil { // rows have moved since they were culled
		g.cullShapes(t)
	}
	for i, v := range g.builder.Views() {
		if g.view = v; i > 0 {
			t.For(g.cut(), 1, g.cull)
		}
		if v.Layers&1 != 0 {
			g.batchView(t)
		}
	}
}

func (g *gatherer) batchView(t systems.Tick) {
	// The padding keeps two workers' counters out of one cache line.
	pieces := len(g.starts) - 1
	g.stride = len(g.batches) + lineWords
	g.counts = resized(g.counts, pieces*g.stride)
	t.For(pieces, 1, g.count)
	g.reserve()
	t.For(pieces, 1, g.fill)
}

// cut divides the rows into pieces, and returns their number.
func (g *gatherer) cut() int {
	g.visible = resized(g.visible, g.query.Count())
	g.runs, g.starts = g.runs[:0], g.starts[:0]
	done := 0
	for c := range g.query.Chunks() {
		for lo := 0; lo < c.Len(); {
			if done%pieceRows == 0 {
				g.starts = append(g.starts, len(g.runs))
			}
			n := min(pieceRows-done%pieceRows, c.Len()-lo)
			g.runs = append(g.runs, run{c.Slice(lo, lo+n), g.visible[done : done+n]})
			lo, done = lo+n, done+n
		}
	}
	g.starts = append(g.starts, len(g.runs))
	return len(g.starts) - 1
}

func (g *gatherer) piece(i int) (runs []run, counts []uint32) {
	return g.runs[g.starts[i]:g.starts[i+1]], g.counts[i*g.stride:][:len(g.batches)]
}

func (g *gatherer) cullPieces(lo, hi int) {
	frustum := &g.view.Frustum
	for i := g.starts[lo]; i < g.starts[hi]; i++ {
		r := &g.runs[i]
		r.visible = r.visible[:g.kernels.Cull(r.visible, as[geom.Sphere](g.worldBounds.ReadColumn(r.Chunk)), frustum)]
	}
}

func (g *gatherer) countPieces(lo, hi int) {
	for piece := lo; piece < hi; piece++ {
		runs, counts := g.piece(piece)
		clear(counts)
		for _, r := range runs {
			slots := g.slots.ReadColumn(r.Chunk)
			for _, row := range r.visible {
				counts[slots[row]]++
			}
		}
	}
}

func (g *gatherer) reserve() {
	g.targets = resized(g.targets, len(g.batches))
	clear(g.targets)
	for s := int(firstSlot); s < len(g.batches); s++ {
		total := uint32(0)
		for at := s; at < len(g.counts); at += g.stride {
			g.counts[at], total = total, total+g.counts[at]
		}
		if total > 0 {
			g.targets[s] = g.view.Instances(g.batches[s], int(total))
		}
	}
}

func (g *gatherer) fillPieces(lo, hi int) {
	for piece := lo; piece < hi; piece++ {
		runs, next := g.piece(piece)
		for _, r := range runs {
			scatter.Instances(g.kernels, g.targets, next, r.visible, scatter.Rows{
				Slots:    as[uint32](g.slots.ReadColumn(r.Chunk)),
				Looks:    as[scatter.Look](g.looks.ReadColumn(r.Chunk)),
				Matrices: as[geom.Affine](g.drawn.ReadColumn(r.Chunk)),
			})
		}
	}
}

// as views a column as the type that its component wraps.
func as[To, From any](column []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
