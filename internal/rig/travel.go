package rig

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// Pin is the motion of one joint that a game takes out of the pose, to move the
// whole model by it instead. The joint stays as each clip's first frame has it in
// the model's X and Z. Its ancestors are taken to be at rest.
type Pin struct {
	Joint    int
	Vertical bool // in Y too
	Turn     bool // and in its turn about Y
}

// Travel returns how a model is to move while a pinned clip goes from one time to
// another, in either direction and without passing its end: first by move, in its
// own space as it was, and then turning about its own Y.
func (r *Rig) Travel(c *Clip, p Pin, from, to float32) (move geom.Vec3, turn float32) {
	if c == nil {
		return move, 0
	}
	t := r.trail(c, p)
	start, heading := t.at(r.sampleJoint(c, p.Joint, from))
	end, next := t.at(r.sampleJoint(c, p.Joint, to))
	back := heading.Inverse()
	if q := back.Mul(next); p.Turn {
		turn = float32(math.Remainder(float64(2*geom.Atan2(q.Y, q.W)), 2*math.Pi))
	}
	return back.Rotate(end.Sub(start)), turn
}

// Root returns the joint that carries a rig: the first of those that some clip
// moves over the ground, with the most joints beneath it. It is NoParent if none does.
func (r *Rig) Root(clips ...*Clip) int {
	beneath := make([]int, len(r.Parents))
	for joint := len(beneath) - 1; joint >= 0; joint-- {
		if beneath[joint]++; r.Parents[joint] != NoParent {
			beneath[r.Parents[joint]] += beneath[joint]
		}
	}
	root := NoParent
	for _, c := range clips {
		for _, line := range c.timelines {
			for _, t := range line.tracks {
				if t.property == Position && len(line.times) > 1 && (root == NoParent || beneath[t.target] > beneath[root]) {
					root = t.target
				}
			}
		}
	}
	return root
}

// trail is a pinned joint's first frame.
type trail struct {
	Pin
	parent geom.Affine
	start  geom.Vec3 // in the model's space
	facing geom.Quat // in its parent's
	up     geom.Vec3 // the model's Y, as an axis in the parent's space
}

func (r *Rig) trail(c *Clip, p Pin) trail {
	t, first := trail{Pin: p, parent: r.atRest(int(r.Parents[p.Joint]))}, localOf(c.prepared().first.rows, p.Joint)
	t.start, t.facing = t.parent.Point(first.Position), first.Rotation
	if p.Turn {
		t.up = axisIn(t.parent, geom.V3(0, 1, 0))
	}
	return t
}

// at returns where the model's origin is to be, and its heading, when the joint has
// a transform.
func (t *trail) at(local geom.TRS) (origin geom.Vec3, heading geom.Quat) {
	heading = geom.QuatIdentity()
	if t.Turn {
		q := local.Rotation.Mul(t.facing.Inverse())
		heading = geom.Quat{Y: t.up.Dot(geom.V3(q.X, q.Y, q.Z)), W: q.W}.Normalize()
	}
	if origin = t.parent.Point(local.Position).Sub(heading.Rotate(t.start)); !t.Vertical {
		origin.Y = 0
	}
	return origin, heading
}

// hold takes the travel out of a joint's transform.
func (t *trail) hold(local geom.TRS) geom.TRS {
	place := t.start
	if !t.Vertical {
		place.Y = t.parent.Point(local.Position).Y
	}
	if t.Turn {
		_, heading := t.at(local)
		axis := t.up.Mul(-heading.Y)
		local.Rotation = geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: heading.W}.Mul(local.Rotation)
	}
	if held := t.parent.Inverse().Point(place); held.IsFinite() {
		local.Position = held
	}
	return local
}

// atRest returns a joint's matrix at rest, and the identity for NoParent.
func (r *Rig) atRest(joint int) geom.Affine {
	m := geom.Identity()
	for ; joint != NoParent; joint = int(r.Parents[joint]) {
		m = r.Rest[joint].Affine().Mul(m)
	}
	return m
}

// axisIn returns an axis of rotation in the space that m maps from, where a mirror
// reverses the sense of a turn.
func axisIn(m geom.Affine, axis geom.Vec3) geom.Vec3 {
	x, y, z := m.Axes()
	axis = geom.V3(x.Dot(axis), y.Dot(axis), z.Dot(axis)).Normalize()
	if m.Determinant() < 0 {
		return axis.Mul(-1)
	}
	return axis
}
