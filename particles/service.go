package particles

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// Clear ends every particle at once, the bursts that wait, and what [Plugin.Play] has started. Emitters go on.
func (p *Plugin) Clear() {
	for _, pl := range p.pools {
		pl.empty()
		pl.settings.Stopped = pl.settings.Stopped || pl.oneShot
	}
	p.stats.Live = 0
}

// SetEnabled turns all particles on or off. While they are off there are none,
// and they cost nothing.
func (p *Plugin) SetEnabled(on bool) {
	if on && p.disabled {
		p.restored()
	}
	if p.disabled = !on; p.disabled {
		clear(p.poolOf)
		clear(p.effects)
		p.pools, p.spare, p.slots, p.oneShots, p.stats.Live = nil, nil, 0, 0, 0
	}
}

// SetWind sets a velocity of the air that is added to every emitter's own. It is not saved.
func (p *Plugin) SetWind(velocity geom.Vec3) error {
	err := short("the wind", velocity)
	if err == nil {
		p.wind = velocity
	}
	return err
}

// service is the component of /sys/servers/particle.
type service struct{}

func (p *Plugin) register(r *registry.Registry) {
	const (
		restart = "Starts it from the beginning. The living particles go on."
		live    = "How many of its particles the last frame left. Keep it out of the simulation."
		dropped = "How many of its particles there has been no room for. Keep it out of the simulation."
	)
	liveOf, droppedOf := func(e ecs.Entity) int { return p.StatsOf(e).Live }, func(e ecs.Entity) int { return p.StatsOf(e).Dropped }
	registry.Component[Emitter](r).Doc("A source of particles.").Default(Emitter{}.withDefaults()).Check(p.library.check).
		Method("burst(count)", "Sends out so many particles at once, from where the emitter is now.", p.Burst).
		Method("restart()", restart, p.Restart).
		Property("live", live, liveOf, nil).Property("dropped", dropped, droppedOf, nil).
		Class("Node")
	registry.Component[Effect](r).Doc("Several emitters together, from a file or a preset.").Default(Effect{Size: 1}).Check(p.checkEffect).
		Method("restart()", restart, p.Restart).
		Property("live", live, liveOf, nil).Property("dropped", dropped, droppedOf, nil).
		Class("Node")

	registry.ServiceAs(r, "particle", "ParticleServer", service{}).
		Doc("All emitters' particles. Their counts depend on the frame rate, so keep them out of the simulation.").
		Property("enabled", "Whether there are particles at all. Turning it off ends them.",
			func(ecs.Entity) bool { return !p.disabled }, func(_ ecs.Entity, on bool) { p.SetEnabled(on) }).
		Property("wind", "A velocity of the air that is added to every emitter's own. It is not saved.",
			func(ecs.Entity) geom.Vec3 { return p.wind }, func(_ ecs.Entity, v geom.Vec3) error { return p.SetWind(v) }).
		Property("emitters", "How many emitters there are, with those of effects.", p.countEmitters, nil).
		Property("live", "How many particles the last frame left.", func(ecs.Entity) int { return p.stats.Live }, nil).
		Property("dropped", "How many particles there has been no room for, since the start.",
			func(ecs.Entity) int { return p.stats.Dropped }, nil).
		Method("play(source, position, options?)", "Shows an effect once, by its file or its name. It makes no object, and leaves nothing behind.",
			func(_ ecs.Entity, source asset.ID, at geom.Vec3, o Options) error { return p.Play(source, at, o) }).
		Method("define(name, emitters)", "Gives a list of emitters a name, which is then an effect's source. It is not saved.",
			func(_ ecs.Entity, name string, emitters []Emitter) error { return p.Define(name, emitters...) }).
		Method("clear()", "Ends every particle at once. Emitters go on.", func(ecs.Entity) { p.Clear() }).
		Module("particles")
	r.AliasClass("ParticleServer", "nParticleServer", "nParticleServer2")
}

func (p *Plugin) countEmitters(ecs.Entity) int {
	n := p.query.Count() + p.oneShots
	for _, r := range p.effects {
		n += len(r.pools)
	}
	return n
}
