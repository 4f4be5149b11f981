package render

import (
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	pieceRows = 4096 // what a worker takes at a time
	lineWords = 16   // counters in a cache line

	// A round shape takes its second and third level of detail below these
	// diameters in pixels, where their outlines are a third of a pixel off.
	coarsePixels, coarsestPixels = 34, 9
)

// gatherer lists the shapes in each view by batch, with a parallel counting
// sort: each piece of rows is culled and counts its survivors by batch, sums of
// the counts give it a place in every batch, and then it writes the numbers of
// its rows straight there. So a batch is in row order, however many workers
// there are.
type gatherer struct {
	*catalog
	builder     *drawlist.Builder
	kernels     simd.Kernels
	query       *ecs.Query
	shelves     *shelves
	worldBounds ecs.Map[scene.WorldBounds]
	visibility  ecs.Map[Visibility]

	revision uint64 // of the query, when the pieces were cut
	pieces   []piece
	gauges   []drawlist.Gauge // by view
	rows     [][]uint32       // by view: the memory of its calls

	view int      // that is being batched
	busy []*piece // those that it sees something of

	cull, count, fill func(lo, hi int)
}

// piece is a worker's share of the rows.
type piece struct {
	runs    []ecs.Chunk
	visible []uint32 // rows of a run, for each view and within that for each run
	starts  []int    // of those lists, and their end
	places  []place  // of the rows that the view being batched sees
	// counts has a place for each slot. A count then becomes the index of the
	// piece's first row in that batch.
	counts []uint32
	_      [lineWords]uint32 // keeps two workers out of one cache line
}

// place is a row's batch, and how many of its piece's rows come before it there.
type place struct {
	slot slot
	rank uint32
}

func newGatherer(a *app.App, c *catalog, b *drawlist.Builder) *gatherer {
	w := a.World
	g := &gatherer{
		catalog: c, builder: b, kernels: simd.Select(a.SIMD()), shelves: newShelves(w),
		query:       ecs.NewQuery(w, ecs.With[Shape](), ecs.IncludeLocal()),
		worldBounds: ecs.NewMap[scene.WorldBounds](w), visibility: ecs.NewMap[Visibility](w),
	}
	g.cull, g.count, g.fill = g.cullPieces, g.countPieces, g.fillPieces
	return g
}

func (g *gatherer) cullShapes(t systems.Tick) {
	if !g.builder.Active() {
		return
	}
	g.revision, g.gauges = g.query.Revision(), g.gauges[:0]
	for _, v := range g.builder.Views() {
		g.gauges = append(g.gauges, g.builder.Gauge(v))
	}
	g.cut()
	t.For(len(g.pieces), 1, g.cull)
}

func (g *gatherer) batchShapes(t systems.Tick) {
	if !g.builder.Active() {
		return
	}
	views := g.builder.Views()
	if g.revision != g.query.Revision() || len(g.gauges) != len(views) { // rows have moved since they were culled
		g.cullShapes(t)
	}
	g.shelves.update()
	for len(g.rows) < len(views) {
		g.rows = append(g.rows, nil)
	}
	for i, v := range views {
		g.view, g.busy = i, g.busy[:0]
		for p := range g.pieces {
			if g.pieces[p].seen(i) > 0 {
				g.busy = append(g.busy, &g.pieces[p])
			}
		}
		if len(g.busy) > 0 {
			t.For(len(g.busy), 1, g.count)
			g.reserve(v)
			t.For(len(g.busy), 1, g.fill)
		}
	}
}

// cut divides the rows into pieces.
func (g *gatherer) cut() {
	g.pieces = resized(g.pieces, (g.query.Count()+pieceRows-1)/pieceRows)
	done := 0
	for c := range g.query.Chunks() {
		for lo := 0; lo < c.Len(); {
			p, n := &g.pieces[done/pieceRows], min(pieceRows-done%pieceRows, c.Len()-lo)
			if done%pieceRows == 0 {
				p.runs = p.runs[:0]
			}
			p.runs = append(p.runs, c.Slice(lo, lo+n))
			lo, done = lo+n, done+n
		}
	}
}

// seen returns how many of the piece's rows a view sees.
func (p *piece) seen(view int) int {
	return p.starts[(view+1)*len(p.runs)] - p.starts[view*len(p.runs)]
}

// list returns the rows of a run that a view sees.
func (p *piece) list(view, run int) []uint32 {
	at := view*len(p.runs) + run
	return p.visible[p.starts[at]:p.starts[at+1]]
}

// cullPieces takes a piece through every view while its spheres are in the cache.
func (g *gatherer) cullPieces(lo, hi int) {
	for i := lo; i < hi; i++ {
		p := &g.pieces[i]
		p.visible, p.starts = p.visible[:0], append(p.starts[:0], 0)
		for view, v := range g.builder.Views() {
			for _, run := range p.runs {
				end := len(p.visible)
				p.visible = slices.Grow(p.visible, run.Len())
				p.visible = p.visible[:end+g.cullRun(p.visible[end:end+run.Len()], run, &v.Frustum, &g.gauges[view])]
				p.starts = append(p.starts, len(p.visible))
			}
		}
	}
}

func (g *gatherer) cullRun(visible []uint32, run ecs.Chunk, frustum *geom.Frustum, gauge *drawlist.Gauge) int {
	rules, spheres := as[drawlist.Visibility](g.visibility.ReadColumn(run)), as[geom.Sphere](g.worldBounds.ReadColumn(run))
	if len(rules) == 0 && !gauge.ShowsDefault() {
		return 0
	}
	n := g.kernels.Cull(visible, spheres, frustum)
	if len(rules) == 0 {
		return n
	}
	kept, drawn := 0, g.shelves.drawn.ReadColumn(run)
	for _, row := range visible[:n] {
		if gauge.Shows(&rules[row], &drawn[row].Affine) {
			visible[kept] = row
			kept++
		}
	}
	return kept
}

func (g *gatherer) countPieces(lo, hi int) {
	gauge := &g.gauges[g.view]
	coarse, coarsest := coarsePixels/gauge.Height, coarsestPixels/gauge.Height
	for _, p := range g.busy[lo:hi] {
		p.counts, p.places = resized(p.counts, len(g.batches)+lineWords), resized(p.places, p.seen(g.view))
		clear(p.counts)
		free := p.places
		for i, run := range p.runs {
			visible := p.list(g.view, i)
			chosen := free[:len(visible)]
			free = free[len(visible):]
			if g.anyRound {
				slots, spheres := g.slots.ReadColumn(run), g.worldBounds.ReadColumn(run)
				for k, row := range visible {
					s := slots[row]
					if g.round[s] {
						s += slot(gauge.Level(&spheres[row].Sphere, coarse, coarsest))
					}
					chosen[k] = place{s, p.counts[s]}
					p.counts[s]++
				}
			} else {
				countSlots(p.counts, chosen, g.slots.ReadColumn(run), visible)
			}
		}
	}
}

func countSlots(counts []uint32, chosen []place, slots []slot, visible []uint32) {
	chosen = chosen[:len(visible)]
	for i, row := range visible {
		s := slots[row]
		rank := counts[s]
		chosen[i], counts[s] = place{s, rank}, rank+1
	}
}

// reserve turns counts into places, and makes the view's calls. Rows that are
// not drawn get places too, which saves fill a branch.
func (g *gatherer) reserve(v *drawlist.View) {
	total := 0
	for _, p := range g.busy {
		total += len(p.places)
	}
	rows, end := resized(g.rows[g.view], total), uint32(0)
	g.rows[g.view] = rows
	for s, batch := range g.batches {
		first := end
		for _, p := range g.busy {
			p.counts[s], end = end, end+p.counts[s]
		}
		if batch != nil && end > first {
			v.DrawRows(batch, &g.shelves.table, rows[first:end])
		}
	}
}

func (g *gatherer) fillPieces(lo, hi int) {
	for _, p := range g.busy[lo:hi] {
		places := p.places
		for i, run := range p.runs {
			visible := p.list(g.view, i)
			fillRows(g.rows[g.view], p.counts, places, visible, uint32(g.shelves.rowOf(run)))
			places = places[len(visible):]
		}
	}
}

// fillRows loads four rows before it stores any. Otherwise a CPU may hold each
// load back until it knows where the last store goes.
func fillRows(rows, starts []uint32, places []place, visible []uint32, first uint32) {
	places = places[:len(visible)]
	for len(places) >= 4 && len(visible) >= 4 {
		p, v := (*[4]place)(places), (*[4]uint32)(visible)
		a, b, c, d := starts[p[0].slot]+p[0].rank, starts[p[1].slot]+p[1].rank, starts[p[2].slot]+p[2].rank, starts[p[3].slot]+p[3].rank
		rows[a], rows[b], rows[c], rows[d] = first+v[0], first+v[1], first+v[2], first+v[3]
		places, visible = places[4:], visible[4:]
	}
	for i, p := range places {
		rows[starts[p.slot]+p.rank] = first + visible[i]
	}
}

// as views a column as the type that its component wraps.
func as[To, From any](column []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
