package sim

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

// Where two floor pieces abut, a body on one meets the edge or the side of the
// other, and would hop or trip. Such a contact is known by lying in the plane
// that already bears the body, on a piece whose own face lies in that plane too.
// The whole piece is then behind the plane, and cannot be in the body's way.
const (
	seamHeight = 1.5 * slop // the highest step that counts as level
	seamInset  = 0.01       // how far in from the edge the face is looked for
	level      = 0.999      // the cosine within which two faces are one floor
)

// footing is a patch as the collider that rides on the other has it.
type footing struct {
	normal geom.Vec3 // towards that collider
	count  int32
	points [4]geom.Vec3 // on the other's surface, from the rider's origin
}

// dropSeams keeps the contacts at seams from the solver.
func (w *World) dropSeams() {
	w.grounded = w.grounded[:0]
	for _, p := range w.active {
		if p.rides {
			id := p.ids[1-p.base]
			c := &w.colliders[id]
			if c.ground == nil {
				w.grounded = append(w.grounded, id)
			}
			p.nextGround, c.ground = c.ground, p
		}
	}
	w.spread(len(w.grounded), 128, w.jobs.seams)
}

func (w *World) findSeams(lo, hi int) {
	s := w.borrow()
	for _, id := range w.grounded[lo:hi] {
		c := &w.colliders[id]
		for p := c.ground; p != nil && c.ground.nextGround != nil; p = p.nextGround {
			for i := range p.patches {
				if m := &p.patches[i]; w.atSeam(s, c, p, m) {
					m.ghost = true
					p.count--
					m.forget()
				}
			}
		}
		c.ground = nil
	}
	w.giveBack(s)
}

func (w *World) footingOf(p *pair, m *patch) footing {
	_, _, a, b := w.ends(p)
	floor := p.baseOf(a, b)
	f := footing{normal: floor.axes.out(m.normal), count: m.count}
	apart := a.Pose.Position.Sub(b.Pose.Position)
	if p.base == 1 {
		f.normal, apart = f.normal.Neg(), apart.Neg()
	}
	for k, pt := range m.points[:m.count] {
		f.points[k] = apart.Add(floor.axes.out(pt.anchors[p.base])).Sub(f.normal.Mul(pt.separation / 2))
	}
	return f
}

// atSeam reports whether another of a collider's contacts makes a patch needless.
func (w *World) atSeam(s *Scratch, c *collider, p *pair, m *patch) bool {
	// A box's normal may be that of its own face, a little off the floor's.
	aligned := float32(level)
	if !c.flat {
		aligned = 0.999995
	}
	height := min(seamHeight, c.inner/10)
	edge, piece := w.footingOf(p, m), &w.colliders[p.ids[p.base]]
	for q := c.ground; q != nil; q = q.nextGround {
		for i := range q.patches {
			if q == p || q.patches[i].ghost {
				continue
			}
			floor := w.footingOf(q, &q.patches[i])
			if edge.normal.Dot(floor.normal) >= aligned {
				continue
			}
			face, ok := faceUnder(s, piece, w.bodies[c.body].Pose.Position, &edge, &floor, height)
			if ok && face.Dot(floor.normal) > max(level, face.Dot(edge.normal)) && face.Dot(edge.normal) < aligned {
				return true
			}
		}
	}
	return false
}

// faceUnder returns the normal of a piece's face just beyond an edge, if both
// are no higher than a floor.
func faceUnder(s *Scratch, piece *collider, origin geom.Vec3, edge, floor *footing, height float32) (geom.Vec3, bool) {
	up := floor.normal
	var middle geom.Vec3
	for _, pt := range edge.points[:edge.count] {
		if pt.Sub(floor.points[0]).Dot(up) > height {
			return geom.Vec3{}, false
		}
		middle = middle.Add(pt.Mul(1 / float32(edge.count)))
	}
	inward := across(edge.normal, up).Normalize().Neg()
	if piece.Shape.Convex() {
		inward = inward.Add(across(piece.box.Center().Sub(origin).Sub(middle), up).Normalize())
	}
	const above = 4 * slop
	start := middle.Add(inward.Mul(seamInset)).Add(up.Mul(above + floor.points[0].Sub(middle).Dot(up)))
	pose := collide.Pose{Position: piece.pose.Position.Sub(origin), Rotation: piece.pose.Rotation}
	hit, ok := s.Ray(piece.Shape, pose, start, up.Neg(), 2*above)
	return hit.Normal, ok && hit.Distance >= above-height
}
