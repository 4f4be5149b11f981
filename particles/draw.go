package particles

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// painter turns the pages that are in view into billboards.
type painter struct {
	*Plugin
	rules   ecs.Map[render.Visibility]
	gauges  []drawlist.Gauge // by view
	frusta  []*geom.Frustum  // of the views that show a pool
	showing []*drawlist.View // that show a page of meshes
	flat    bool             // there is no 3D scene
	back    geom.Vec3        // the way in which things come nearer

	clouds  []cloud
	strokes []stroke
	sorts   []sorting
	// Room for the billboards that are yet to be sorted.
	unsorted []drawlist.Billboard
	keys     []uint32
	packed   [pageSize]drawlist.PackedBillboard // of a page of meshes

	fillPages, sortClouds func(lo, hi int)
}

// cloud is what is in view of a pool.
type cloud struct {
	pool       *pool
	first, end int // its strokes
	count      int
	depth      float32 // along the view
	hidden     uint64  // a bit for each view that leaves it out
	bounds     geom.Sphere
}

func (c *cloud) sorted() bool {
	return !c.pool.settings.Additive && !c.pool.settings.Unsorted && c.count > 1
}

// stroke is a page in view.
type stroke struct {
	page *page
	out  []drawlist.Billboard
}

func newPainter(plugin *Plugin) *painter {
	p := &painter{Plugin: plugin, rules: ecs.NewMap[render.Visibility](plugin.app.World)}
	p.fillPages = func(lo, hi int) {
		for _, s := range p.strokes[lo:hi] {
			p.fill(s.page, s.out)
		}
	}
	p.sortClouds = func(lo, hi int) {
		for i := lo; i < hi; i++ {
			p.sorts[i].run()
		}
	}
	return p
}

// recast views billboards as another type of the same layout.
func recast[T simd.Sprite | drawlist.PackedBillboard](b []drawlist.Billboard) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b))
}

func (p *painter) fill(pg *page, out []drawlist.Billboard) {
	pl := pg.pool
	if pl.style.Packed {
		pg.pack(recast[drawlist.PackedBillboard](out))
	} else {
		p.kernels.Sprites(recast[simd.Sprite](out), pg.blocks, &pl.first, &pl.last)
	}
	if pl.settings.LocalSpace {
		for i := range out {
			out[i].Position = pl.toWorld.Point(out[i].Position)
		}
	}
	if p.flat { // the youngest lie on top
		for i := range out {
			out[i].Position.Z = -pg.blocks[i/lanes].Age[i%lanes]
		}
	}
}

func (p *painter) draw(t systems.Tick) {
	if !p.builder.Active() || p.stats.Live == 0 {
		return
	}
	flat, _ := p.builder.Flat()
	_, _, p.back = p.builder.View().Camera.Axes()
	p.flat, p.gauges = flat.Alone, p.gauges[:0]
	for _, v := range p.builder.Views() {
		p.gauges = append(p.gauges, p.builder.Gauge(v))
	}
	for _, pl := range p.pools {
		if pl.live > 0 {
			p.cull(pl)
		}
	}
	slices.SortFunc(p.clouds, paintedBefore)
	total := p.reserve()
	t.For(len(p.strokes), int(int64(len(p.strokes))*jobSize/int64(total+1))+1, p.fillPages)
	t.For(len(p.sorts), int(int64(len(p.sorts))*jobSize/int64(4*len(p.unsorted)+1))+1, p.sortClouds)
	clear(p.strokes)
	clear(p.clouds)
	clear(p.sorts)
	p.strokes, p.clouds, p.sorts = p.strokes[:0], p.clouds[:0], p.sorts[:0]
}

// reserve gives each stroke the billboards that it is to fill, and returns the work that this is.
func (p *painter) reserve() (work int) {
	sorted := 0
	for i := range p.clouds {
		if c := &p.clouds[i]; c.sorted() {
			sorted += c.count
		}
	}
	if sorted > cap(p.unsorted) {
		p.unsorted, p.keys = make([]drawlist.Billboard, sorted*3/2), make([]uint32, sorted*3)
	}
	p.unsorted = p.unsorted[:sorted]
	spare, keys := p.unsorted, p.keys
	for i := range p.clouds {
		c := &p.clouds[i]
		pl := c.pool
		texture := pl.texture
		if s := pl.sheet; s != nil {
			if s.grey != nil && pl.tinted() {
				s = s.grey
			}
			s.paint()
			texture = &s.Texture
		}
		out := p.builder.Spray(drawlist.Spray{
			Count: c.count, Texture: texture, Additive: pl.settings.Additive, Style: pl.style, Hidden: c.hidden, Bounds: c.bounds,
		})
		if c.sorted() {
			s := sorting{from: spare[:c.count], to: out, keys: keys[:2*c.count], back: p.back}
			if s.far, s.span = c.bounds.Center.Dot(p.back)-c.bounds.Radius, 2*c.bounds.Radius; p.flat {
				s.back, s.far, s.span = geom.V3(0, 0, 1), -pl.settings.Lifetime, pl.settings.Lifetime
			}
			p.sorts, out, spare, keys = append(p.sorts, s), s.from, spare[c.count:], keys[2*c.count:]
		}
		for j := c.first; j < c.end; j++ {
			s := &p.strokes[j]
			s.out, out = out[:s.page.n], out[s.page.n:]
		}
		if work += c.count; pl.style.Packed {
			work += 7 * c.count
		}
	}
	return work
}

// shows reports whether a view shows a pool. Particles that outlive their emitter keep its Visibility.
func (p *painter) shows(view int, pl *pool) bool {
	if g := &p.gauges[view]; pl.ruled {
		return g.Shows(&pl.rule, &pl.place)
	}
	return p.gauges[view].ShowsDefault()
}

// choose finds the frusta of the views that show a pool's billboards, and returns a bit for each other view.
func (p *painter) choose(pl *pool) (hidden uint64) {
	p.frusta = p.frusta[:0]
	for i, v := range p.builder.Views() {
		switch {
		case v.Purpose == drawlist.Shadow:
		case p.shows(i, pl):
			p.frusta = append(p.frusta, &v.Frustum)
		default:
			hidden |= 1 << i
		}
	}
	return hidden
}

func (p *painter) touches(s geom.Sphere) bool {
	for _, f := range p.frusta {
		if f.Touches(s) {
			return true
		}
	}
	return p.flat
}

// around returns a sphere in world space that holds all within some distance of a page's particles.
func (pg *page) around(distance float32) geom.Sphere {
	s := pg.bounds.Sphere()
	if s.Radius += distance; pg.pool.settings.LocalSpace {
		s.Center = pg.pool.toWorld.Point(s.Center)
	}
	return s
}

func (p *painter) cull(pl *pool) {
	if pl.continuous && !pl.oneShot {
		rule := p.rules.Read(pl.owner)
		if pl.ruled = rule != nil; pl.ruled {
			pl.rule = drawlist.Visibility(*rule)
		}
	}
	if len(pl.pieces) > 0 {
		p.drawMeshes(pl)
		return
	}
	c, margin := cloud{pool: pl, first: len(p.strokes), hidden: p.choose(pl)}, pl.reach()
	for i := range pl.pages {
		if pg := &pl.pages[i]; pg.n > 0 && p.touches(pg.around(margin)) {
			p.strokes, c.count = append(p.strokes, stroke{page: pg}), c.count+pg.n
		}
	}
	if c.end = len(p.strokes); c.count == 0 {
		return
	}
	c.bounds = pl.bounds().Sphere()
	c.bounds.Radius += margin
	// The emitters of an effect share a depth, and so keep their order. In 2D the newest lie on top.
	if c.depth = -c.bounds.Center.Dot(p.back); p.flat {
		c.depth = 0
	} else if pl.inEffect {
		c.depth = -pl.place.Translation().Dot(p.back)
	}
	p.clouds = append(p.clouds, c)
}

// paintedBefore puts the emitters that cover first, from far to near. Light adds
// up in any order, so the others follow by texture, to share draw calls.
func paintedBefore(a, b cloud) int {
	var c int
	switch x, y := &a.pool.settings, &b.pool.settings; {
	case x.Additive && y.Additive:
		c = cmp.Or(cmp.Compare(x.Texture, y.Texture), cmp.Compare(a.pool.style.Facing, b.pool.style.Facing), cmp.Compare(x.Softness, y.Softness))
	case x.Additive:
		c = 1
	case y.Additive:
		c = -1
	default:
		c = cmp.Compare(b.depth, a.depth)
	}
	return cmp.Or(c, a.first-b.first)
}
