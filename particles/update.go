package particles

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/systems"
)

const (
	// jobSize is how many particles a worker takes at a time: some
	// microseconds of work.
	jobSize = 16 * pageSize
	// birthCost is how many updates take as long as making one particle.
	birthCost = 64

	// So that a stream of short effects allocates nothing, this many finished
	// pools of up to this size are kept.
	maxSpares, maxSpareSlots = 256, 4 * pageSize
)

// update plans each pool's frame, and then has the workers carry the plans out.
func (p *Plugin) update(t systems.Tick) {
	if p.disabled {
		return
	}
	for c := range p.query.Chunks() {
		emitters, drawns := p.query.Columns(c)
		for i, e := range c.Entities() {
			p.poolFor(e, &emitters[i]).follow(&drawns[i].Affine)
		}
	}
	work := 1
	for _, pl := range p.pools {
		p.plan(pl, t.Dt)
		for i := range pl.pages {
			if pg := &pl.pages[i]; pg.n+pg.born > 0 {
				p.pages, work = append(p.pages, pg), work+pg.n+birthCost*pg.born
			}
		}
	}
	t.For(len(p.pages), int(int64(len(p.pages))*jobSize/int64(work))+1, p.updatePages)
	clear(p.pages)
	p.pages, p.stats.Live = p.pages[:0], 0
	p.pools = slices.DeleteFunc(p.pools, p.finish)
	p.followAssets()
}

func (p *Plugin) plan(pl *pool, dt float32) {
	p.slots -= pl.slots()
	dropped := pl.plan(dt, MaxParticles-p.slots)
	p.slots += pl.slots()
	p.stats.Dropped += dropped
	// An emitter that fills a capacity of its own choosing is no surprise.
	if chosen := pl.settings.Capacity; dropped > 0 && !p.warned && (chosen == 0 || pl.slots() < chosen) {
		p.warned = true
		p.app.Log.Warn(fmt.Sprintf("%s: particles are dropped at the limit of %d for an emitter, or of %d for all",
			p.app.Registry.Describe(pl.owner), MaxCapacity, MaxParticles))
	}
}

// finish ends a pool's frame, and reports whether the pool is done with.
func (p *Plugin) finish(pl *pool) bool {
	pl.live = 0
	for i := range pl.pages {
		pl.live += pl.pages[i].n
	}
	p.stats.Live += pl.live
	done := pl.live == 0 && !pl.followed
	pl.shots, pl.continuous, pl.followed = pl.shots[:0], pl.followed, false
	if done {
		p.disown(pl)
		p.slots, pl.texture = p.slots-pl.slots(), nil
		if len(p.spare) < maxSpares && pl.slots() <= maxSpareSlots {
			p.spare = append(p.spare, pl)
		}
	}
	return done
}

func (p *Plugin) disown(pl *pool) {
	delete(p.poolOf, pl.owner)
	pl.owner = ecs.Entity{}
}

// restored lets go of the emitters that a restore has taken away, since their
// handles will be given out again. The others may have jumped.
func (p *Plugin) restored() {
	for _, pl := range p.pools {
		if pl.continuous = false; !p.Emitters.Has(pl.owner) {
			p.disown(pl)
		}
	}
}

// poolFor returns e's pool, set up as its emitter now says.
func (p *Plugin) poolFor(e ecs.Entity, emitter *Emitter) *pool {
	pl, ok := p.poolOf[e]
	if !ok {
		pl = p.startPool(e)
	}
	if !ok || !reflect.DeepEqual(&pl.given, emitter) {
		p.configure(pl, emitter)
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
		blocks: pl.blocks, pages: pl.pages, shots: pl.shots,
		owner: e, seed: scramble(scramble(p.app.Systems.Clock().Seed) + p.made),
	}
	p.pools, p.poolOf[e], p.slots = append(p.pools, pl), pl, p.slots+pl.slots()
	return pl
}

// configure takes on an emitter's settings. Go code can store bad ones: then
// no particles are born, and the living keep the settings that they had.
func (p *Plugin) configure(pl *pool, emitter *Emitter) {
	settings, wasBroken := emitter.withDefaults(), pl.broken
	err := settings.check()
	if pl.given, pl.broken = *emitter, err != nil; err == nil {
		if settings.Texture != pl.settings.Texture {
			pl.texture, err = loadTexture(p.app.Assets, settings.Texture)
		}
		pl.set(&settings)
	} else if wasBroken {
		return
	}
	if err != nil {
		p.fail(pl, err)
	}
}

func (p *Plugin) fail(pl *pool, err error) {
	p.app.Fail(fmt.Errorf("%s: %w", p.app.Registry.Describe(pl.owner), err))
}
