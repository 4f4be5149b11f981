package particles

import (
	"errors"
	"fmt"
	"maps"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
)

// configure takes on an emitter's settings. Go code can store bad ones: then
// no particles are born, and the living keep the settings that they had.
func (p *Plugin) configure(pl *pool, emitter *Emitter) {
	settings, wasBroken := emitter.withDefaults(), pl.broken
	err := settings.check()
	if pl.configured, pl.broken = true, err != nil; pl.broken {
		if !wasBroken {
			p.fail(pl.owner, err)
		}
		return
	}
	if settings.Texture != pl.settings.Texture {
		pl.texture, pl.sheet, err = p.library.texture(settings.Texture)
		p.fail(pl.owner, err)
	}
	if settings.Model != pl.settings.Model {
		pl.solid, err = p.library.solid(solidKey{id: settings.Model})
		p.fail(pl.owner, err)
	}
	if settings.Seed != 0 {
		pl.seed = scramble(uint64(settings.Seed))
	}
	pl.set(&settings)
	pl.setPieces()
}

// followAssets gives each pool the newest of its files.
func (p *Plugin) followAssets() {
	now := p.app.Assets.Generation()
	if now == p.assets {
		return
	}
	p.assets = now
	for _, pl := range p.pools {
		if !pl.holdsFiles() && !p.Emitters.Has(pl.owner) {
			continue // it ends in this frame, and must not load again what was just unloaded
		}
		var texture, model error
		pl.texture, pl.sheet, texture = p.library.texture(pl.settings.Texture)
		pl.solid, model = p.library.solid(solidKey{id: pl.settings.Model})
		pl.surface = nil
		pl.setPieces()
		p.fail(pl.owner, errors.Join(texture, model))
	}
	for _, r := range p.effects {
		r.stale = true
	}
}

func (pl *pool) holdsFiles() bool { return pl.live+pl.burst() > 0 || pl.inEffect }

// hold names the files that no component does: those of effects, and of particles that have outlived their emitter.
func (p *Plugin) hold(keep func(asset.ID)) {
	for _, pl := range p.pools {
		if pl.holdsFiles() {
			keep(pl.settings.Texture)
			keep(pl.settings.Model)
			keep(pl.settings.Surface)
		}
	}
	for _, r := range p.effects {
		if id := r.given.Source; bare(id) {
			keep(fileOf(id))
		}
	}
}

// restored lets go of the emitters that a restore has taken away, since their handles will be given
// out again, and of those that it has moved far or switched on. Their places are taken by pools that
// start as if they had been running. The others go on, so that rolling back a few ticks shows no seam.
func (p *Plugin) restored() {
	const far = 2 // metres
	stays := func(pl *pool) bool {
		pl.continuous = false
		return pl.owner.IsLocal() || !pl.settings.Stopped && p.scene.WorldOf(pl.owner).Translation().Distance(pl.place.Translation()) < far
	}
	for e, pl := range p.poolOf {
		if !p.Emitters.Has(e) || !stays(pl) {
			p.disown(pl)
		}
	}
	maps.DeleteFunc(p.effects, func(e ecs.Entity, r *running) (gone bool) {
		gone = !p.Effects.Has(e)
		for _, pl := range r.pools {
			gone = gone || !stays(pl)
		}
		return gone
	})
	for _, pl := range p.pools {
		if pl.inEffect && p.effects[pl.owner] == nil {
			p.disown(pl)
		}
	}
	clear(p.resumed)
	resume := func(entities []ecs.Entity) {
		for _, e := range entities {
			p.resumed[e] = !e.IsLocal()
		}
	}
	for c := range p.query.Chunks() {
		resume(c.Entities())
	}
	for c := range p.effectQuery.Chunks() {
		resume(c.Entities())
	}
}

// teleported may be called by any worker.
func (p *Plugin) teleported(e ecs.Entity) {
	if len(p.pools) > p.oneShots {
		p.jumping.Lock()
		defer p.jumping.Unlock()
		p.jumped[e] = true
	}
}

func (p *Plugin) describe(e ecs.Entity) string {
	if e.IsZero() {
		return "particles"
	}
	return p.app.Registry.Describe(e)
}

// fail ignores nil.
func (p *Plugin) fail(e ecs.Entity, err error) {
	if err != nil {
		p.app.Fail(fmt.Errorf("%s: %w", p.describe(e), err))
	}
}
