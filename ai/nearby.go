package ai

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Presence lets [Senses] see its object, and [Plugin.Nearby] find it.
//
// When one is added, each zero field takes its default; [physics.None] stands
// for a real 0.
type Presence struct {
	Factions   uint32  `doc:"A bit for each of 32 factions that it belongs to; by default the first." carina:",bits"`
	Height     float32 `doc:"How far it reaches above its origin; by default 1.8. A Character's own height counts instead." min:"0"`
	Visibility float32 `doc:"The part of their range from which others see it; by default 1. At 0 it is hidden." min:"0" max:"1"`

	complete bool // the defaults have been filled in
}

func (c *Presence) setDefaults() {
	if !c.complete {
		c.complete = true
		c.Factions, c.Height, c.Visibility = cmp.Or(c.Factions, 1), orDefault(c.Height, 1.8), orDefault(c.Visibility, 1)
	}
}

func (c *Presence) check() error {
	return cmp.Or(senseRange("height", c.Height, 0, longestSense), senseRange("visibility", c.Visibility, 0, 1))
}

// NearbyOptions narrows a search for neighbours. The zero value finds all.
type NearbyOptions struct {
	Factions uint32     `doc:"The factions to find; 0 is all." carina:",bits"`
	Ignore   ecs.Entity `doc:"An object to leave out, such as the one that asks."`
	Most     int        `doc:"How many to find at most; 0 is no limit." min:"0"`
}

// Nearby appends the objects with a [Presence] whose origins are within a radius
// of a point, nearest first, as things are now. The radius may be infinite.
func (p *Plugin) Nearby(dst []ecs.Entity, center geom.Vec3, radius float32, options NearbyOptions) []ecs.Entity {
	x := &p.presences
	p.updatePresences()
	x.found = x.gather(x.found[:0], center, radius, options)
	near.Sort(x.found)
	if options.Most > 0 {
		x.found = x.found[:min(len(x.found), options.Most)]
	}
	for _, h := range x.found {
		dst = append(dst, x.all[h.Index].entity)
	}
	return dst
}

// Nearest returns the first object that [Plugin.Nearby] would.
func (p *Plugin) Nearest(center geom.Vec3, radius float32, options NearbyOptions) (ecs.Entity, bool) {
	var first [1]ecs.Entity
	options.Most = 1
	found := p.Nearby(first[:0], center, radius, options)
	return first[0], len(found) > 0
}

// nearbyAny is Nearby round a point, an object or a path. An object is not its own neighbour.
func (p *Plugin) nearbyAny(center any, radius float32, options NearbyOptions) (_ []ecs.Entity, err error) {
	if text, ok := center.(string); ok {
		var x, y, z float64
		if _, notPoint := fmt.Sscan(text, &x, &y, &z); notPoint == nil {
			center = []any{x, y, z} // the console's {5 0 6}
		} else if center, err = p.app.Registry.Find(text); err != nil {
			return nil, err
		}
	}
	if e, ok := center.(ecs.Entity); ok {
		options.Ignore = cmp.Or(options.Ignore, e)
	}
	point, err := p.scene.PointOf(ecs.Entity{}, center)
	if err = cmp.Or(err, senseRange("the radius", radius, 0, float32(math.Inf(1)))); err != nil {
		return nil, err
	}
	return p.Nearby([]ecs.Entity{}, point, radius, options), nil
}

func (p *Plugin) openPresences() {
	w := p.app.World
	p.Presences = ecs.NewMap[Presence](w)
	w.Require(p.Presences.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(_ ecs.Entity, c *Presence, _ *ecs.Commands) { c.setDefaults() })
	p.watchPresences()

	var c Presence
	c.setDefaults()
	registry.Component[Presence](p.app.Registry).
		Doc("Lets Senses see an object, and ai.nearby find it.").
		Default(c).Check((*Presence).check).
		Method("makeNoise(radius)", "Makes a noise where it is, which Senses hear within so many metres.", func(e ecs.Entity, radius float32) error {
			return p.Noise(p.scene.WorldOf(e).Translation(), radius, NoiseOptions{Source: e})
		})
	p.server.
		Method("nearby(center, radius, options?)", "Returns the objects with a Presence within so many metres of a point or of another object, nearest first.",
			func(_ ecs.Entity, center any, radius float32, options NearbyOptions) ([]ecs.Entity, error) {
				return p.nearbyAny(center, radius, options)
			}).
		Method("nearest(center, radius?, options?)", "Returns the object with a Presence that is nearest to a point or to another object, or null.",
			func(_ ecs.Entity, center any, radius *float32, options NearbyOptions) (ecs.Entity, error) {
				anywhere := float32(math.Inf(1))
				options.Most = 1
				found, err := p.nearbyAny(center, *cmp.Or(radius, &anywhere), options)
				if len(found) == 0 {
					return ecs.Entity{}, err
				}
				return found[0], nil
			})
}
