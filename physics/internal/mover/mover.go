// Package mover moves an upright capsule among solids, as a character walks,
// jumps and falls. It knows nothing of bodies or entities.
//
// A move starts with the solids near the capsule, cut into convex pieces. All
// sweeps then run against that short list, in coordinates that start at the
// feet, so that they are as exact far from the origin as near it.
package mover

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

const (
	// slop is how deep a sweep must go into a surface to count as a hit. A
	// capsule that slides along a plane goes no deeper into the next piece of
	// that plane than into the last, so seams never stop it.
	slop = 5e-4
	// snug is the widest gap across which a surface holds the capsule up.
	snug = 2e-3
	// nearby is the widest gap that counts as a touch.
	nearby = 4e-3
)

var up = geom.V3(0, 1, 0)

// Rank says what gives way when a capsule is squeezed: a solid cannot press it
// into one of a lower rank.
type Rank uint8

// The ranks.
const (
	Fixed  Rank = iota // static
	Driven             // kinematic
	Loose              // dynamic
	Peer               // another capsule, which backs off by itself too
)

// Solid is something that is in the capsule's way.
type Solid struct {
	Shape *collide.Shape
	Pose  collide.Pose
	Rank  Rank
	// Floor marks the parts of what the capsule rides on.
	Floor bool
	// Aside is the level direction in which to leave a peer on the same spot.
	Aside geom.Vec3
}

// Contact is where the capsule meets a solid, or is nearest to it.
type Contact struct {
	Solid  int       // counted in the order of Add
	Point  geom.Vec3 // on the solid
	Normal geom.Vec3 // out of it
	gap    float32
	rank   Rank
}

// Build is a character's size and what it can walk on.
type Build struct {
	Radius, Height float32
	StepHeight     float32
	MaxSlope       float32 // radians
	// Shape is the capsule of that radius and height.
	Shape *collide.Shape
}

// Mover is the working memory of one move at a time. The zero value is ready.
type Mover struct {
	build    Build
	level    float32 // the least Y of a walkable normal
	sine     float32 // of the steepest walkable slope
	origin   geom.Vec3
	reach    geom.Box // all that the move can touch, in the world
	room     float32  // how far that goes beyond what the move asks for
	roomy    bool
	cramped  bool // the move needs more room than it has
	solids   int
	pieces   []piece
	faces    []collide.Face
	touching []Contact
	buried   float32 // how far the feet are beneath a height field
	scratch  collide.Scratch
}

// Begin starts a move of the capsule whose feet are at a point. It returns the
// box whose solids must be given to Add, in an order that never varies. Most
// moves need little room; one that Move refuses is begun again as roomy.
func (m *Mover) Begin(feet geom.Vec3, b Build, in *Input, roomy bool) geom.Box {
	if b.MaxSlope != m.build.MaxSlope || m.level == 0 {
		m.sine, m.level = geom.Sincos(b.MaxSlope)
		m.level -= 1e-3
	}
	m.build, m.origin, m.roomy, m.cramped = b, feet, roomy, false
	m.solids, m.pieces, m.buried = 0, m.pieces[:0], 0
	if m.room = b.Radius / 10; roomy {
		m.room = b.Radius
	}

	// A stride may be followed by a slide as long.
	far := in.Carry.Len() + 2*in.Walk.Len() + abs(in.Rise) + m.room + 2*nearby
	wide, deep := far+b.Radius, far+m.snapDepth(in.Walk.Len())
	m.reach = geom.Box{
		Min: feet.Sub(geom.V3(wide, deep, wide)),
		Max: feet.Add(geom.V3(wide, deep+max(b.Height, in.Height), wide)),
	}
	return m.reach
}

// Add puts a solid in the way.
func (m *Mover) Add(s *Solid) {
	pose := collide.Pose{Position: s.Pose.Position.Sub(m.origin), Rotation: s.Pose.Rotation}
	if pose.Rotation == (geom.Quat{}) {
		pose.Rotation = geom.QuatIdentity()
	}
	whole := piece{solid: m.solids, rank: s.Rank, floor: s.Floor, kind: s.Shape.Kind(), shape: s.Shape, pose: pose}
	m.solids++
	if !s.Shape.Convex() {
		m.addSurface(&whole)
		return
	}
	whole.bounds = s.Shape.Bounds(pose)
	switch {
	case whole.kind == collide.Box:
		whole.v[0] = s.Shape.Bounds(collide.Pose{}).Max
	case s.Rank == Peer:
		whole.v[0] = s.Aside
	}
	m.pieces = append(m.pieces, whole)
}

// addSurface adds the triangles of a mesh or height field that are within reach.
func (m *Mover) addSurface(whole *piece) {
	near := geom.Box{Min: m.reach.Min.Sub(m.origin), Max: m.reach.Max.Sub(m.origin)}
	place := geom.TRS{Position: whole.pose.Position, Rotation: whole.pose.Rotation, Scale: geom.V3(1, 1, 1)}.Affine()
	m.faces = m.scratch.Gather(m.faces[:0], whole.shape, near.Transform(place.Inverse()))
	first, field := len(m.pieces), whole.kind == collide.HeightField
	whole.kind = collide.Triangle
	for i := range m.faces {
		f := &m.faces[i].Corners
		a, b, c := place.Point(f[0]), place.Point(f[1]), place.Point(f[2])
		whole.bounds = geom.Box{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)}
		if whole.bounds.Overlaps(near) {
			whole.v = [4]geom.Vec3{a, b, c, place.Vector(f[1].Sub(f[0]).Cross(f[2].Sub(f[0])).Normalize())}
			m.pieces = append(m.pieces, *whole)
		}
	}
	if !field {
		return
	}
	// A height field is solid below, where there are no triangles to push the capsule out.
	for i := first; i < len(m.pieces); i++ {
		if p := &m.pieces[i]; p.under(geom.V3(0, m.build.Radius, 0)) {
			return
		}
	}
	top := whole.shape.Bounds(whole.pose).Max.Y + 1
	if hit, ok := m.scratch.Ray(whole.shape, whole.pose, geom.V3(0, top, 0), up.Neg(), top-m.build.Radius); ok && top > m.build.Radius {
		m.buried = max(m.buried, top-hit.Distance)
	}
}

func abs(x float32) float32 { return max(x, -x) }

func flat(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }
