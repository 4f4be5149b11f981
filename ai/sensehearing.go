package ai

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

const (
	mostNoises = 1 << 16 // in one tick
	// noiseLift raises a noise made on the ground, so that a kerb does not muffle it.
	noiseLift   = 0.5
	shownNoises = 32
)

// NoiseOptions says whose a noise is.
type NoiseOptions struct {
	Source   ecs.Entity `doc:"Who makes it. It does not hear its own noise, and others remember it at that place."`
	Factions uint32     `doc:"Whose it is; by default those of the source's Presence, or else all." carina:",bits"`
}

type noise struct {
	NoiseOptions
	At     geom.Vec3
	Radius float32
}

// ears is the working memory of hearing.
type ears struct {
	index  near.Index
	places []geom.Vec3 // by observer
	hits   []near.Hit
	recent [shownNoises]pastNoise // for the debug view
	next   int
}

type pastNoise struct {
	noise
	tick uint64
}

// Noise makes a noise at a place in the world, which carries for a radius in
// metres. [Senses] hear it when they next run. It plays no sound.
func (p *Plugin) Noise(at geom.Vec3, radius float32, options NoiseOptions) error {
	state := p.sensing.state
	switch {
	case !at.IsFinite():
		return fmt.Errorf("the noise is at %v, but must be at a finite place", at)
	case options.Source.IsLocal():
		return fmt.Errorf("the source %s is local, but a noise is part of the simulation", p.app.Registry.Describe(options.Source))
	case len(state.Noises) >= mostNoises:
		return fmt.Errorf("the limit is %d noises in a tick", mostNoises)
	}
	if err := senseRange("the radius", radius, 0, longestSense); err != nil {
		return err
	}
	if c := p.Presences.Read(options.Source); c != nil {
		options.Factions = cmp.Or(options.Factions, p.presenceOf(options.Source, *c).factions)
	}
	options.Factions = cmp.Or(options.Factions, allFactions)
	state.Noises = append(state.Noises, noise{options, at, radius})
	return nil
}

func (p *Plugin) hearNoises(tick uint64) {
	k, x := &p.sensing, &p.sensing.ears
	if len(k.state.Noises) == 0 {
		return
	}
	var keenest, radii float32
	x.places = x.places[:0]
	for _, o := range k.observers {
		x.places, keenest = append(x.places, p.eyeOf(o)), max(keenest, o.Hearing)
	}
	for _, n := range k.state.Noises {
		radii += n.Radius
	}
	x.index.Build(x.places, radii/float32(len(k.state.Noises)))
	for _, n := range k.state.Noises {
		if !p.app.World.Alive(n.Source) {
			n.Source = ecs.Entity{} // a grenade is gone by the time it is heard
		}
		x.recent[x.next], x.next = pastNoise{n, tick}, (x.next+1)%shownNoises
		x.hits = x.index.Within(x.hits[:0], n.At, n.Radius*keenest)
		for _, h := range x.hits {
			if o := k.observers[h.Index]; p.hears(o, x.places[h.Index], n) {
				o.learn(n.Source, n.At, true)
				p.perceive(Heard, o, Memory{Entity: n.Source, Place: n.At})
			}
		}
	}
	k.state.Noises = k.state.Noises[:0]
}

func (p *Plugin) hears(o observer, ear geom.Vec3, n noise) bool {
	distance, reach := ear.Distance(n.At), float32(n.Radius*o.Hearing)
	if reach == 0 || distance > reach || n.Factions&o.Notices == 0 || p.isUnder(o.entity, n.Source) {
		return false
	}
	if distance <= float32(reach*(1-o.Muffling)) {
		return true
	}
	return p.clearLine(o, ear, n.Source, n.At.Add(geom.Vec3{Y: geom.Clamp(ear.Y-n.At.Y, 0, noiseLift)}))
}
