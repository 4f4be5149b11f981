package particles

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

const (
	maxSize = 1e6
	// maxOneShots is the most emitters that Play has going at a time.
	maxOneShots = 1 << 14
)

// Effect runs the emitters of an effect on its entity. A zero Size means 1.
type Effect struct {
	Source  asset.ID   `doc:"An effect's file, or a name: one given to particles.define, that of a .toml file in \"particles:\", or the preset fire, smoke, sparks, explosion or rain." file:".toml"`
	Size    float32    `doc:"Multiplies all of the effect's lengths and speeds." min:"0.0001"`
	Tint    geom.Color `doc:"Gives every particle this hue in place of its own, and multiplies its opacity; all zeros for none."`
	Stopped bool       `doc:"Whether it is switched off. Switched on again, it starts from the beginning."`
	Seed    uint32     `doc:"Gives the same particles every time; with 0 each emitter's own seed counts."`
	FlipY   bool       `doc:"Turns it upside down, gravity and all, for a 2D game, whose Y points down."`
}

func (e *Effect) check() error {
	t := e.Tint
	return cmp.Or(within("size", e.Size, 0, maxSize), within("tint", min(t.R, t.G, t.B, t.A), 0, huge), within("tint", max(t.R, t.G, t.B, t.A), 0, huge))
}

// Options change what [Plugin.Play] shows. A zero Size means 1.
type Options struct {
	Size      float32    `doc:"Multiplies all of the effect's lengths and speeds." min:"0.0001"`
	Tint      geom.Color `doc:"Gives every particle this hue in place of its own, and multiplies its opacity; all zeros for none."`
	Direction geom.Vec3  `doc:"Where the effect's up points, such as the normal of a wall that was hit."`
	Duration  float32    `doc:"Seconds after which emitters that would go on for ever stop; 0 means 1." min:"0"`
	Seed      uint32     `doc:"Gives the same particles every time."`
	FlipY     bool       `doc:"Turns it upside down, gravity and all, for a 2D game, whose Y points down."`
}

// running is an entity's Effect as it is shown.
type running struct {
	given      Effect
	definition *definition // nil if it has none, or a bad one
	pools      []*pool
	frame      uint64 // the last in which the entity had it
	stale      bool   // its source may mean something else now
}

// Play shows an effect once, at a place in the world. It makes no entity, so the
// simulation is untouched, and nothing is left when the last particle has gone.
// The source is as an [Effect]'s. Only the last of the options counts.
func (p *Plugin) Play(source asset.ID, at geom.Vec3, options ...Options) error {
	var o Options
	if len(options) > 0 {
		o = options[len(options)-1]
	}
	effect := Effect{Source: source, Size: o.Size, Tint: o.Tint, Seed: o.Seed, FlipY: o.FlipY}
	if err := cmp.Or(effect.check(), short("the position", at), short("the direction", o.Direction), within("duration", o.Duration, 0, huge)); err != nil {
		return err
	}
	d, err := p.library.effect(source)
	if err != nil || p.disabled {
		return err
	}
	place := geom.TRS{Position: at, Rotation: geom.QuatIdentity(), Scale: geom.V3(1, 1, 1)}
	if up := geom.V3(0, 1, 0).Scale(effect.scale()); o.Direction != (geom.Vec3{}) {
		place.Rotation = geom.RotationBetween(up.Normalize(), o.Direction.Normalize())
	}
	if p.oneShots+len(d.emitters) > maxOneShots {
		for _, e := range d.emitters {
			p.stats.Dropped += e.promised(cmp.Or(o.Duration, 1))
		}
		return nil
	}
	for i := range d.emitters {
		pl := p.startPool(ecs.Entity{})
		pl.oneShot, pl.place, pl.until = true, place.Affine(), float64(cmp.Or(o.Duration, 1))
		p.configurePart(pl, &effect, d, i)
		if pl.settings.steady() {
			pl.settings.Prewarm = 0 // it would use up the duration
		}
		p.oneShots++
	}
	return nil
}

// Define gives emitters a name, which is then a source for [Effect] and
// [Plugin.Play], before any file or preset. Effects that use it change at once.
// Definitions are not saved: make them as the game starts.
func (p *Plugin) Define(name string, emitters ...Emitter) error {
	if !bare(asset.ID(name)) {
		return fmt.Errorf("%q cannot name an effect: it needs a letter or more, and no dot, colon or slash", name)
	} else if len(emitters) == 0 || len(emitters) > maxEmitters {
		return fmt.Errorf("%s: an effect has from 1 to %d emitters, not %d", name, maxEmitters, len(emitters))
	}
	d := new(definition)
	for i, e := range emitters {
		e = e.withDefaults()
		if err := p.library.check(&e); err != nil {
			return fmt.Errorf("%s: emitter %d: %w", name, i, err)
		}
		e.Bursts, e.Attractors, e.Planes = slices.Clone(e.Bursts), slices.Clone(e.Attractors), slices.Clone(e.Planes)
		e.ColorOverLife = slices.Clone(e.ColorOverLife)
		for _, c := range [...]*Curve{&e.RateOverTime, &e.SpeedOverLife, &e.SizeOverLife, &e.AlphaOverLife, &e.SpinOverLife} {
			*c = slices.Clone(*c)
		}
		d.emitters = append(d.emitters, e)
	}
	p.library.defined[asset.ID(name)] = d
	for _, r := range p.effects {
		r.stale = true
	}
	return nil
}

// checkEffect returns what would fail if an effect were shown.
func (p *Plugin) checkEffect(e *Effect) error {
	if err := e.check(); err != nil || e.Source == "" {
		return err
	}
	d, err := p.library.effect(e.Source)
	for i := 0; err == nil && i < len(d.emitters); i++ {
		err = p.library.check(&d.emitters[i])
	}
	return err
}

func (e *Effect) scale() geom.Vec3 {
	s := cmp.Or(e.Size, 1)
	if e.FlipY {
		return geom.V3(s, -s, s)
	}
	return geom.V3(s, s, s)
}

// configurePart sets a pool up as one of an effect's emitters.
func (p *Plugin) configurePart(pl *pool, effect *Effect, d *definition, i int) {
	e := d.emitters[i]
	if e.Stopped = e.Stopped || effect.Stopped; effect.Seed != 0 {
		e.Seed = uint32(scramble(uint64(effect.Seed)<<8+uint64(i))) | 1
	}
	pl.inEffect, pl.scale, pl.tint = true, effect.scale(), effect.Tint
	p.configure(pl, &e)
}

// followEffect keeps an entity's pools in step with its Effect.
func (p *Plugin) followEffect(e ecs.Entity, effect *Effect, place *geom.Affine) {
	r, known := p.effects[e]
	if !known {
		r = new(running)
		p.effects[e] = r
	}
	if !known || r.stale || r.given != *effect {
		p.configureEffect(e, r, effect)
	}
	r.frame = p.frame
	for _, pl := range r.pools {
		p.follow(pl, place)
	}
}

func (p *Plugin) configureEffect(e ecs.Entity, r *running, effect *Effect) {
	d, err := (*definition)(nil), effect.check()
	if err == nil && effect.Source != "" {
		d, err = p.library.effect(effect.Source)
	}
	p.fail(e, err)
	// The particles of another effect live on as they were, and those of a changed file change with it.
	if d == nil || effect.Source != r.given.Source {
		r.pools = r.pools[:0]
	}
	changed := d != r.definition
	if r.given, r.definition, r.stale = *effect, d, false; d == nil {
		return
	}
	for len(r.pools) < len(d.emitters) {
		r.pools = append(r.pools, p.startPool(e))
	}
	r.pools = r.pools[:len(d.emitters)]
	for i, pl := range r.pools {
		if p.configurePart(pl, effect, d, i); changed && !pl.settings.steady() {
			pl.started = false // so that whoever edits the file sees it again
		}
	}
}

// Reach returns a box that holds most of what an effect shows in its first
// seconds, in its own space, for a camera to frame.
func (p *Plugin) Reach(source asset.ID) (geom.Box, error) {
	const sample, steps = 512, 60
	all := geom.EmptyBox()
	if source == "" {
		return all, errors.New("no effect is named")
	} else if err := p.checkEffect(&Effect{Source: source}); err != nil {
		return all, err
	}
	d, _ := p.library.effect(source) // it has just been found
	for _, e := range d.emitters {
		pl := &pool{scale: geom.V3(1, 1, 1)}
		e.Capacity, e.Delay, e.Prewarm, e.Stopped = sample, 0, 0, false
		p.configure(pl, &e)
		p.follow(pl, new(geom.Identity()))
		pl.start()
		// The oldest particles have mostly faded.
		dt := (float32(min(pl.lastBurst(), 10)) + 0.7*e.Lifetime) / steps
		for range steps {
			pl.plan(dt, geom.Vec3{}, sample)
			for i := range pl.pages {
				pl.pages[i].update(p.kernels)
			}
			if pl.settle(); pl.live > 0 {
				b, margin := pl.bounds(), geom.V3(1, 1, 1).Mul(pl.margin/2)
				all = all.Union(geom.Box{Min: b.Min.Sub(margin), Max: b.Max.Add(margin)})
			}
		}
	}
	return all, nil
}
