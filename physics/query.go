package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
)

// Query narrows a cast or an overlap. The zero value finds every solid collider.
type Query struct {
	// Mask has the layers to look on; 0 is all.
	Mask uint32
	// Ignore has objects to pass over with all that is under them, such as the
	// one that shoots. The query does not keep the slice.
	Ignore []ecs.Entity
	// Triggers has triggers found too.
	Triggers bool
}

// Unlimited is the distance of a cast that reaches across the whole world.
const Unlimited = 4 * MaxSize

// Hit is where a ray or a moving shape meets a collider.
type Hit struct {
	Entity   ecs.Entity `doc:"The object that has the collider." carina:"node,always"`
	Body     ecs.Entity `doc:"The body that the collider is part of; for a static collider, the same as node." carina:"body,always"`
	Point    geom.Vec3  `doc:"Where, in the world."`
	Normal   geom.Vec3  `doc:"The way that the collider's surface faces there."`
	Distance float32    `doc:"How many metres the ray or the shape went."`
}

// Volume is a shape placed in the world, to cast or to test for overlaps.
type Volume struct {
	Shape    ShapeKind // a Box, Sphere, Capsule or Cylinder; Auto is a box
	Size     geom.Vec3 // the width, height and depth, each above 0
	Position geom.Vec3 // of its centre
	Rotation geom.Quat // zero is no turn
}

// searches is the working memory of queries.
type searches struct {
	scratch sim.Scratch
	hits    []sim.CastHit
	targets []sim.Target
	// The objects that the query in hand passes over.
	ignored    []ecs.Entity
	notIgnored func(sim.ColliderID) bool
}

// filter returns the sim's filter for a query, which holds until the next call.
func (p *Plugin) filter(q Query) sim.Filter {
	f := sim.Filter{Mask: q.Mask, Triggers: q.Triggers}
	if s := &p.searches; len(q.Ignore) > 0 {
		s.ignored, f.Accept = append(s.ignored[:0], q.Ignore...), s.notIgnored
	}
	return f
}

// notIgnored reports whether a collider is under none of the ignored objects.
func (p *Plugin) notIgnored(id sim.ColliderID) bool {
	for e := p.entityOf(p.sim.ColliderKey(id).Entity); !e.IsZero(); e = p.app.World.Parent(e) {
		if slices.Contains(p.searches.ignored, e) {
			return false
		}
	}
	return true
}

func (p *Plugin) hitOf(h sim.CastHit) Hit {
	return Hit{p.entityOf(h.Key.Entity), p.entityOf(p.sim.BodyKey(h.Body)), h.Point, h.Normal, h.Distance}
}

// aim checks a cast, and returns its direction at length 1 and its reach.
func aim(origin, direction geom.Vec3, distance float32) (geom.Vec3, float32, error) {
	size := direction.Abs()
	longest := max(size.X, size.Y, size.Z)
	switch {
	case !isNear(origin.Mul(0.5)):
		return direction, 0, fmt.Errorf("the start is %v, but must be within %v m of the origin", origin, 2*MaxSize)
	case !(longest > 0) || !direction.IsFinite():
		return direction, 0, fmt.Errorf("the direction is %v, but must be finite and have a length", direction)
	case !(distance >= 0):
		return direction, 0, fmt.Errorf("the distance is %v, but must not be negative", distance)
	}
	direction = geom.V3(direction.X/longest, direction.Y/longest, direction.Z/longest)
	return direction.Normalize(), min(distance, Unlimited), nil
}

// RayCast returns the first collider that a ray enters within a distance, which
// may be [Unlimited], as things are now. The direction may have any length. A
// ray that starts inside a solid does not hit it, and one that is not finite or
// has no direction hits nothing.
func (p *Plugin) RayCast(origin, direction geom.Vec3, distance float32, q Query) (Hit, bool) {
	direction, reach, err := aim(origin, direction, distance)
	if err != nil {
		return Hit{}, false
	}
	p.sync()
	if h, ok := p.sim.Ray(&p.searches.scratch, origin, direction, reach, p.filter(q)); ok {
		return p.hitOf(h), true
	}
	return Hit{}, false
}

// RayCastAll appends where a ray first enters each collider, nearest first.
func (p *Plugin) RayCastAll(dst []Hit, origin, direction geom.Vec3, distance float32, q Query) []Hit {
	direction, reach, err := aim(origin, direction, distance)
	if err != nil {
		return dst
	}
	p.sync()
	s, start := &p.searches, len(dst)
	s.hits = p.sim.RayAll(s.hits[:0], &s.scratch, origin, direction, reach, p.filter(q))
	several := false // a collider of several shapes has been met
	for _, h := range s.hits {
		hit := p.hitOf(h)
		if several = several || h.Key.Part > 0; !several || !slices.ContainsFunc(dst[start:], func(o Hit) bool { return o.Entity == hit.Entity }) {
			dst = append(dst, hit)
		}
	}
	return dst
}

func (p *Plugin) shapeOf(v Volume) (*collide.Shape, collide.Pose, error) {
	pose := collide.Pose{Position: v.Position, Rotation: v.Rotation.Normalize()}
	if v.Shape > Cylinder {
		return nil, pose, errors.New("the shape must be a box, sphere, capsule or cylinder")
	}
	r := recipe{kind: cmp.Or(v.Shape, Box), size: v.Size, scale: splat(1)}
	if err := cmp.Or(checkSize(r.size), frame{pose, r.scale}.check()); err != nil {
		return nil, pose, err
	}
	if p.forms.idle > 16*mostIdleForms { // a paused game's frames may ask for ever new sizes
		p.forms.sweep()
	}
	f := p.forms.get(r, func(r recipe) ([]piece, error) { return p.build(r, nil) })
	if f.err != nil {
		return nil, pose, f.err
	}
	return f.pieces[0].shape, pose, nil
}

// ShapeCast moves a volume by a distance along a direction, and returns the
// first collider that it meets. One that it starts in is hit at distance 0,
// unless the move leads out of it. A volume that is not valid hits nothing.
func (p *Plugin) ShapeCast(v Volume, direction geom.Vec3, distance float32, q Query) (Hit, bool) {
	direction, reach, err := aim(v.Position, direction, distance)
	shape, pose, bad := p.shapeOf(v)
	if err != nil || bad != nil {
		return Hit{}, false
	}
	p.sync()
	if h, ok := p.sim.Cast(&p.searches.scratch, shape, pose, direction, reach, p.filter(q)); ok {
		return p.hitOf(h), true
	}
	return Hit{}, false
}

// Overlap appends the objects that a volume touches, each once, in the order of
// their ids: triggers, static colliders and whole bodies. A volume that is not
// valid touches nothing.
func (p *Plugin) Overlap(dst []ecs.Entity, v Volume, q Query) []ecs.Entity {
	shape, pose, err := p.shapeOf(v)
	if err != nil {
		return dst
	}
	p.sync()
	s, start := &p.searches, len(dst)
	s.targets = p.sim.Overlap(s.targets[:0], &s.scratch, shape, pose, p.filter(q))
	for _, target := range s.targets {
		dst = append(dst, p.speaker(target.Collider))
	}
	return distinct(dst, start)
}

// distinct sorts the entities from start on, and drops the repeats.
func distinct(all []ecs.Entity, start int) []ecs.Entity {
	slices.SortFunc(all[start:], func(a, b ecs.Entity) int { return cmp.Compare(a.Bits(), b.Bits()) })
	return all[:start+len(slices.Compact(all[start:]))]
}
