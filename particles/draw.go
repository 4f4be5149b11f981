package particles

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// loadTexture returns nil for no file.
func loadTexture(assets *asset.Server, id asset.ID) (*drawlist.Texture, error) {
	img, err := textures.Load(assets, id)
	if img == nil {
		return nil, err
	}
	return &img.Clamp, nil
}

// holdTextures names the textures of particles that have outlived their emitter,
// with all the others.
func (p *Plugin) holdTextures(keep func(asset.ID)) {
	for _, pl := range p.pools {
		if pl.live+pl.burst() > 0 {
			keep(pl.settings.Texture)
		}
	}
}

// followAssets gives each pool its file's newest texture.
func (p *Plugin) followAssets() {
	now := p.app.Assets.Generation()
	if now == p.assets {
		return
	}
	p.assets = now
	for _, pl := range p.pools {
		var err error
		if pl.texture, err = loadTexture(p.app.Assets, pl.settings.Texture); err != nil {
			p.fail(pl, err)
		}
	}
}

// painter turns the pages that are in view into billboards.
type painter struct {
	*Plugin
	builder   *drawlist.Builder
	rules     ecs.Map[render.Visibility]
	drawn     ecs.Map[scene.Drawn]
	gauges    []drawlist.Gauge // by view
	frusta    []*geom.Frustum  // of the views that show a pool
	strokes   []stroke
	fillPages func(lo, hi int)
}

// stroke is a page in view.
type stroke struct {
	page    *page
	order   int         // among the pages of all pools
	depth   float32     // of its pool, along the view
	hidden  uint64      // a bit for each view that leaves its pool out
	bounds  geom.Sphere // of its pool
	sprites []simd.Sprite
}

func newPainter(plugin *Plugin) *painter {
	p := &painter{Plugin: plugin, builder: ecs.Resource[drawlist.Builder](plugin.app.World)}
	p.rules, p.drawn = ecs.NewMap[render.Visibility](plugin.app.World), ecs.NewMap[scene.Drawn](plugin.app.World)
	p.fillPages = func(lo, hi int) {
		for _, s := range p.strokes[lo:hi] {
			p.kernels.Sprites(s.sprites, s.page.blocks, &s.page.pool.start, &s.page.pool.end)
		}
	}
	return p
}

func (p *painter) draw(t systems.Tick) {
	if !p.builder.Active() {
		return
	}
	p.gauges = p.gauges[:0]
	for _, v := range p.builder.Views() {
		p.gauges = append(p.gauges, p.builder.Gauge(v))
	}
	for _, pl := range p.pools {
		p.cull(pl)
	}
	slices.SortFunc(p.strokes, paintedBefore)
	total := int64(1)
	for i := range p.strokes {
		s := &p.strokes[i]
		billboards := p.builder.Spray(drawlist.Spray{Count: s.page.n, Texture: s.page.pool.texture, Additive: s.page.pool.settings.Additive, Hidden: s.hidden, Bounds: s.bounds})
		// The two types have one layout.
		s.sprites = unsafe.Slice((*simd.Sprite)(unsafe.Pointer(&billboards[0])), len(billboards))
		total += int64(s.page.n)
	}
	t.For(len(p.strokes), int(int64(len(p.strokes))*jobSize/total)+1, p.fillPages)
	clear(p.strokes)
	p.strokes = p.strokes[:0]
}

// choose finds the frusta of the views that show a pool, and returns a bit for
// each other view. Particles that outlive their emitter keep its Visibility.
func (p *painter) choose(pl *pool) (hidden uint64) {
	if pl.continuous {
		pl.ruled = false
		if rule, at := p.rules.Read(pl.owner), p.drawn.Read(pl.owner); rule != nil && at != nil {
			pl.ruled, pl.rule, pl.place = true, drawlist.Visibility(*rule), at.Affine
		}
	}
	p.frusta = p.frusta[:0]
	for i, v := range p.builder.Views() {
		switch g := &p.gauges[i]; {
		case v.Purpose == drawlist.Shadow:
		case pl.ruled && g.Shows(&pl.rule, &pl.place), !pl.ruled && g.ShowsDefault():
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
	return false
}

func (p *painter) cull(pl *pool) {
	hidden := p.choose(pl)
	const halfDiagonal = 0.7072
	margin := max(pl.start.Size, pl.end.Size) * halfDiagonal
	first, all := len(p.strokes), geom.EmptyBox()
	for i := range pl.pages {
		pg := &pl.pages[i]
		if pg.n == 0 {
			continue
		}
		all = all.Union(pg.bounds)
		if s := pg.bounds.Sphere(); p.touches(geom.Sphere{Center: s.Center, Radius: s.Radius + margin}) {
			p.strokes = append(p.strokes, stroke{page: pg, order: len(p.strokes), hidden: hidden})
		}
	}
	_, _, backward := p.builder.View().Camera.Axes()
	for i := first; i < len(p.strokes); i++ {
		s := &p.strokes[i]
		s.depth, s.bounds = -all.Center().Dot(backward), all.Sphere()
		s.bounds.Radius += margin
	}
}

// paintedBefore puts the emitters that cover first, from far to near. Light adds
// up in any order, so the others follow by texture, to share draw calls.
func paintedBefore(a, b stroke) int {
	var c int
	switch x, y := &a.page.pool.settings, &b.page.pool.settings; {
	case x.Additive && y.Additive:
		c = cmp.Compare(x.Texture, y.Texture)
	case x.Additive:
		c = 1
	case y.Additive:
		c = -1
	default:
		c = cmp.Compare(b.depth, a.depth)
	}
	return cmp.Or(c, a.order-b.order)
}
