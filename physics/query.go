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
	Distance float32    `doc:"How many metres a cast reaches; 0 is no limit." min:"0"`
	Mask     uint32     `doc:"The layers to look on; 0 is all."`
	Ignore   ecs.Entity `doc:"A collider or a body to pass over, such as the one that shoots."`
	Triggers bool       `doc:"Find triggers too."`
}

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
	Shape    ShapeKind `doc:"A box, sphere, capsule or cylinder; by default a box."`
	Size     geom.Vec3 `doc:"The width, height and depth in metres; one number sets all three. By default 1." carina:",uniform"`
	Position geom.Vec3 `doc:"Its centre, in the world."`
	Rotation geom.Quat `doc:"Its turn, as a quaternion; by default none."`
}

// farthest is the reach of a cast without a limit: across the whole world.
const farthest = 4 * MaxSize

// searches is the working memory of queries.
type searches struct {
	scratch sim.Scratch
	hits    []sim.CastHit
	targets []sim.Target
	// A collider to pass over that is only a part of its body.
	ignored    uint64
	notIgnored func(sim.ColliderID) bool
}

// filter returns the sim's filter for a query, which holds until the next call.
func (p *Plugin) filter(q Query) sim.Filter {
	f := sim.Filter{Mask: q.Mask, Triggers: q.Triggers}
	if q.Ignore.IsZero() {
		return f
	}
	if f.Skip = p.sim.FindBody(q.Ignore.Bits()); f.Skip == 0 {
		p.searches.ignored, f.Accept = q.Ignore.Bits(), p.searches.notIgnored
	}
	return f
}

func (p *Plugin) hitOf(h sim.CastHit) Hit {
	return Hit{p.entityOf(h.Key.Entity), p.entityOf(p.sim.BodyKey(h.Body)), h.Point, h.Normal, h.Distance}
}

// aim checks a cast, and returns its direction at length 1 and its reach.
func aim(origin, direction geom.Vec3, q Query) (geom.Vec3, float32, error) {
	size := direction.Abs()
	longest := max(size.X, size.Y, size.Z)
	switch {
	case !isNear(origin.Mul(0.5)):
		return direction, 0, fmt.Errorf("the start is %v, but must be within %v m of the origin", origin, 2*MaxSize)
	case !(longest > 0) || !direction.IsFinite():
		return direction, 0, fmt.Errorf("the direction is %v, but must be finite and have a length", direction)
	case !(q.Distance >= 0):
		return direction, 0, fmt.Errorf("the distance is %v, but must not be negative", q.Distance)
	}
	direction = geom.V3(direction.X/longest, direction.Y/longest, direction.Z/longest)
	return direction.Normalize(), min(cmp.Or(q.Distance, farthest), farthest), nil
}

// RayCast returns the first collider that a ray enters, as things are now. The
// direction may have any length. A ray that starts inside a solid does not hit
// it, and one that is not finite or has no direction hits nothing.
func (p *Plugin) RayCast(origin, direction geom.Vec3, q Query) (Hit, bool) {
	direction, reach, err := aim(origin, direction, q)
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
func (p *Plugin) RayCastAll(dst []Hit, origin, direction geom.Vec3, q Query) []Hit {
	direction, reach, err := aim(origin, direction, q)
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
	r := recipe{kind: cmp.Or(v.Shape, Box), size: cmp.Or(v.Size, splat(1)), scale: splat(1)}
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

// ShapeCast moves a volume along a direction, and returns the first collider
// that it meets. One that it starts in is hit at distance 0, unless the move
// leads out of it. A volume that is not valid hits nothing.
func (p *Plugin) ShapeCast(v Volume, direction geom.Vec3, q Query) (Hit, bool) {
	direction, reach, err := aim(v.Position, direction, q)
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
