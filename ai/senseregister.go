package ai

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

func (p *Plugin) openSenses() {
	w, k := p.app.World, &p.sensing
	p.openPresences()
	p.Senses, p.Perceptions = ecs.NewMap[Senses](w), ecs.NewEvents[Perception](w)
	w.Require(p.Senses.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(e ecs.Entity, s *Senses, _ *ecs.Commands) {
		if s.setDefaults(); e.IsLocal() {
			p.fail(e, "Senses", errLocalSenses)
		}
	})
	snapshot.Name[senseState](p.app.Snapshots, "ai.senses")
	k.state, k.all = ecs.Resource[senseState](w), ecs.NewQuery1[Senses](w)
	p.app.Systems.Add(systems.TickAI, "ai.senses", p.sense, systems.If(p.sensesBusy))
	p.registerSenses()
	p.server.
		Method("noise(place, radius, options?)", "Makes a noise that Senses hear within so many metres. It plays no sound.",
			func(_ ecs.Entity, at geom.Vec3, radius float32, options NoiseOptions) error {
				return p.Noise(at, radius, options)
			}).
		Property("sightRays", "How many rays all Senses together cast for sight in a tick; further looks wait. It is saved with the game.",
			func(ecs.Entity) int { return p.SightRays() }, func(_ ecs.Entity, rays int) error { return p.SetSightRays(rays) }).
		Simulated("noise", "sightRays")
	p.addView("showSenses", "Draws the cones of sight, what is seen and remembered, and noises.", &p.ShowSenses, p.drawSenses)
}

func (p *Plugin) registerSenses() {
	orNull := func(m Memory, found bool) *Memory {
		if !found {
			return nil
		}
		return &m
	}
	var s Senses
	s.setDefaults()
	registry.Component[Senses](p.app.Registry).
		Doc("Lets an object see those with a Presence, hear noises, and remember them for a while.").
		Default(s).Check((*Senses).check).
		Property("focus", "The memory that matters most, or null: of what is in sight, that which has been so longest; or else the freshest.",
			func(e ecs.Entity) *Memory { return orNull(p.Senses.Read(e).Focus()) }, nil).
		Property("awareness", "How near it is to seeing something, from 0 to 1.", func(e ecs.Entity) float32 { return p.Senses.Read(e).Awareness() }, nil).
		Method("memories()", "Returns all that it remembers, the focus first.", func(e ecs.Entity) []Memory { return p.Senses.Read(e).Memories([]Memory{}) }).
		Method("recall(other)", "Returns its memory of an object, or null.", func(e, other ecs.Entity) *Memory { return orNull(p.Senses.Read(e).Recall(other)) }).
		Method("sees(other)", "Returns whether an object was in sight at its last look.", func(e, other ecs.Entity) bool { return p.Senses.Read(e).Sees(other) }).
		Method("canSee(other)", "Returns whether any object is in view now, without waiting for a look.", p.CanSee).
		Method("remember(other, place?)", "Tells it that an object is at a place; by default, where that is.", p.rememberAt).
		Method("forget(other?)", "Drops its memory of an object, or all its memories.", func(e ecs.Entity, other *ecs.Entity) {
			if other == nil {
				p.Senses.Get(e).ForgetAll()
			} else {
				p.Senses.Get(e).Forget(*other)
			}
		}).
		Signal("see(other, place)", "An object has come into sight.").
		Signal("lose(other, place)", "An object has gone out of sight, and was last seen at that place. It is null if it was destroyed.").
		Signal("hear(other, place)", "It has heard a noise. The other is its source, or null.").
		Signal("forgot(other, place)", "A memory has faded, or its object has been destroyed.").
		Class("Node")
}

func (p *Plugin) rememberAt(e, other ecs.Entity, place *geom.Vec3) error {
	switch {
	case other.IsLocal():
		return p.fault(other, "Presence", errLocalSenses)
	case place != nil:
		p.Senses.Get(e).Remember(other, *place)
	case other.IsZero():
		return errNothingToRemember
	default:
		p.Senses.Get(e).Remember(other, p.scene.WorldOf(other).Translation())
	}
	return nil
}
