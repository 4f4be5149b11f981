package particles

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/systems"
)

const (
	// jobSize is how many particles a worker takes at a time: some
	// microseconds of work.
	jobSize = 16 * pageSize
	// birthCost and steerCost are how many plain updates take as long as making
	// one particle, and as one with forces or planes.
	birthCost, steerCost = 64, 8

	// So that a stream of short effects allocates nothing, this many finished
	// pools of up to this size are kept.
	maxSpares, maxSpareSlots = 256, 4 * pageSize

	// What has no closed form is warmed in steps of this many seconds, or else in this many.
	warmStep, maxWarmSteps = 1. / 30, 120
)

// update plans each pool's frame, and then has the workers carry the plans out.
func (p *Plugin) update(t systems.Tick) {
	if p.disabled {
		return
	}
	p.frame++
	p.followAssets()
	p.followEntities()
	for _, pl := range p.pools {
		if pl.oneShot && !pl.spent() {
			p.follow(pl, &pl.place)
		}
		if !pl.started && pl.emitting() {
			p.warm(t, pl, pl.start())
		}
		pl.resumed = false
	}
	for _, pl := range p.pools {
		p.plan(pl, t.Dt)
	}
	p.run(t)
	p.stats.Live = 0
	p.pools = slices.DeleteFunc(p.pools, p.finish)
}

// followEntities tells the pools what their entities are now, and where.
func (p *Plugin) followEntities() {
	for c := range p.changed.Changed(&p.seen) {
		emitters := p.Emitters.ReadColumn(c)
		for i, e := range c.Entities() {
			p.configure(p.poolFor(e), &emitters[i])
		}
	}
	for c := range p.query.Chunks() {
		emitters, drawns := p.query.Columns(c)
		for i, e := range c.Entities() {
			pl := p.poolFor(e)
			if !pl.configured {
				p.configure(pl, &emitters[i])
			}
			p.follow(pl, &drawns[i].Affine)
		}
	}
	for c := range p.effectQuery.Chunks() {
		effects, drawns := p.effectQuery.Columns(c)
		for i, e := range c.Entities() {
			p.followEffect(e, &effects[i], &drawns[i].Affine)
		}
	}
	if len(p.effects) > p.effectQuery.Count() {
		maps.DeleteFunc(p.effects, func(_ ecs.Entity, r *running) bool { return r.frame != p.frame })
	}
	clear(p.jumped)
	clear(p.resumed)
}

// follow says where a pool's emitter is at the end of this frame.
func (p *Plugin) follow(pl *pool, place *geom.Affine) {
	for e := pl.owner; len(p.jumped) > 0 && pl.continuous && !e.IsZero(); e = p.app.World.Parent(e) {
		pl.continuous = !p.jumped[e]
	}
	if pl.settings.Shape == Mesh {
		p.followSurface(pl)
	}
	pl.follow(place)
}

// followSurface gives a pool the mesh that its emitter names, or else its entity shows.
func (p *Plugin) followSurface(pl *pool) {
	key := surfaceKey{solidKey{pl.settings.Surface, pl.settings.SurfacePart}, geom.V3(1, 1, 1)}
	if key.id == "" && !pl.owner.IsZero() {
		if s := p.shapes.Read(pl.owner); s != nil && int(s.Kind) < len(p.shapeNames) {
			key.id, key.size = asset.ID(p.shapeNames[s.Kind]), s.Size
		} else if shown := p.library.models.Shown; shown != nil {
			key.id, key.part = shown(pl.owner)
		}
	}
	if pl.surface == nil || pl.surface.key != key {
		var err error
		pl.surface, err = p.library.surface(key)
		p.fail(pl.owner, err)
	}
}

// warm runs a pool through some seconds at once, with its emitter standing still.
func (p *Plugin) warm(t systems.Tick, pl *pool, seconds float64) {
	if seconds <= 0 {
		return
	}
	steps := 1.0
	if pl.steered || len(pl.walls)+len(pl.rates) > 0 || pl.settings.Capacity > 0 {
		steps = min(math.Ceil(seconds/warmStep), maxWarmSteps)
	}
	p.waiting = append(p.waiting[:0], pl.shots...)
	waiting := p.waiting
	pl.shots, pl.from, pl.metres = pl.shots[:0], pl.to, 0
	for range int(steps) {
		p.plan(pl, float32(seconds/steps))
		p.run(t)
		pl.settle()
	}
	pl.shots, p.waiting = append(pl.shots, waiting...), waiting
}

func (p *Plugin) plan(pl *pool, dt float32) {
	p.slots -= pl.slots()
	dropped := pl.plan(dt, p.wind, MaxParticles-p.slots)
	p.slots += pl.slots()
	p.stats.Dropped, pl.dropped = p.stats.Dropped+dropped, pl.dropped+dropped
	// An emitter that fills a capacity of its own choosing is no surprise.
	if chosen := pl.settings.Capacity; dropped > 0 && !p.warned && (chosen == 0 || pl.slots() < chosen) {
		p.warned = true
		p.app.Log.Warn(fmt.Sprintf("%s: particles are dropped at the limit of %d for an emitter, or of %d for all",
			p.describe(pl.owner), MaxCapacity, MaxParticles))
	}
	cost := 1
	if pl.steered || len(pl.walls) > 0 {
		cost = steerCost
	}
	for i := range pl.pages {
		if pg := &pl.pages[i]; pg.n+pg.born > 0 {
			p.pages, p.work = append(p.pages, pg), p.work+int64(cost*pg.n+birthCost*pg.born)
		}
	}
}

// run carries out the plans.
func (p *Plugin) run(t systems.Tick) {
	t.For(len(p.pages), int(int64(len(p.pages))*jobSize/(p.work+1))+1, p.updatePages)
	clear(p.pages)
	p.pages, p.work = p.pages[:0], 0
}

// finish ends a pool's frame, and reports whether the pool is done with.
func (p *Plugin) finish(pl *pool) bool {
	pl.settle()
	p.stats.Live += pl.live
	done := pl.live == 0 && !pl.followed
	if !pl.followed && !pl.oneShot {
		pl.started = false // for an Emitter that is added again
	}
	if pl.continuous, pl.followed = pl.followed, false; !done {
		return false
	}
	if p.disown(pl); pl.oneShot {
		p.oneShots--
	}
	p.slots, pl.texture, pl.surface = p.slots-pl.slots(), nil, nil
	if len(p.spare) < maxSpares && pl.slots() <= maxSpareSlots {
		p.spare = append(p.spare, pl)
	}
	return true
}

// disown leaves a pool's particles to live out their lives.
func (p *Plugin) disown(pl *pool) {
	if p.poolOf[pl.owner] == pl {
		delete(p.poolOf, pl.owner)
	}
	pl.owner = ecs.Entity{}
}

// poolFor returns the pool of e's Emitter, which may be yet to be configured.
func (p *Plugin) poolFor(e ecs.Entity) *pool {
	pl := p.poolOf[e]
	if pl == nil {
		pl = p.startPool(e)
		p.poolOf[e] = pl
	}
	return pl
}

func (p *Plugin) startPool(e ecs.Entity) (pl *pool) {
	if last := len(p.spare) - 1; last >= 0 {
		pl = p.spare[last]
		p.spare = slices.Delete(p.spare, last, last+1)
	} else {
		pl = new(pool)
	}
	p.made++
	*pl = pool{
		memory: pl.memory, owner: e, scale: geom.V3(1, 1, 1), toWorld: geom.Identity(),
		seed: scramble(scramble(p.app.Systems.Clock().Seed) + p.made), timeline: timeline{resumed: p.resumed[e]},
	}
	pl.pieces, pl.wells, pl.walls, pl.bursts, pl.rates = pl.pieces[:0], pl.wells[:0], pl.walls[:0], pl.bursts[:0], pl.rates[:0]
	p.pools, p.slots = append(p.pools, pl), p.slots+pl.slots()
	return pl
}
