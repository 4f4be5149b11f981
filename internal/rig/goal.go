package rig

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
)

// Limb is three joints, each somewhere beneath the one before, such as a shoulder,
// an elbow and a hand.
type Limb struct{ Root, Middle, End int }

// Limb finds a limb by the names of its joints. An empty middle stands for the
// end's parent, and an empty root for the middle's.
func (r *Rig) Limb(root, middle, end string) (l Limb, err error) {
	if l.End, err = r.Joint(end); err != nil {
		return l, err
	}
	if l.Middle, err = r.above(l.End, middle); err != nil {
		return l, err
	}
	l.Root, err = r.above(l.Middle, root)
	return l, err
}

func (r *Rig) above(joint int, name string) (int, error) {
	parent := int(r.Parents[joint])
	if name == "" && parent == NoParent {
		return 0, fmt.Errorf("%s has no joint above %q, and a limb needs two above its end", r.Source, r.Names.Name(joint))
	} else if name == "" {
		return parent, nil
	}
	found, err := r.Joint(name)
	if err == nil && !r.carries(found, parent) {
		err = fmt.Errorf("in %s, %q is not above %q, whose path is %q", r.Source, name, r.Names.Name(joint), r.Names.Path(joint))
	}
	return found, err
}

// carries reports whether a joint is another, or an ancestor of it.
func (r *Rig) carries(joint, other int) bool {
	for other > joint {
		other = int(r.Parents[other])
	}
	return other == joint
}

// IK bends a limb so that its end comes to a point, or as near as it can.
type IK struct {
	Limb
	Target geom.Vec3 // in the model's space
	// Pole is a point in the model's space that the middle joint turns towards, if
	// HasPole. Otherwise the limb bends as the clips have it.
	Pole    geom.Vec3
	HasPole bool
	Weight  float32 // from 0 to 1
}

// Look turns a joint towards a point.
type Look struct {
	Joint  int
	Target geom.Vec3 // in the model's space
	// Forward is the way that the joint faces at rest, in the model's space. Zero
	// stands for +Z.
	Forward geom.Vec3
	Limit   float32 // the most that it turns from where the clips have it, in radians; 0 for no limit
	Weight  float32 // from 0 to 1
}

// goal is one of the two, by which has weight.
type goal struct {
	ik   IK
	look Look
}

func (g *goal) turns(joint int) bool {
	if g.ik.Weight > 0 {
		return joint == g.ik.Root || joint == g.ik.Middle
	}
	return joint == g.look.Joint
}

// HasGoals reports whether a joint's transform may depend on those of others.
func (m *Mix) HasGoals() bool { return m != nil && len(m.goals()) > 0 }

// IK adds a goal. One without weight, or with a point that is not finite, is left out.
func (m *Mix) IK(g IK) {
	if g.Weight = unit(g.Weight); g.Weight > 0 && g.Target.IsFinite() && g.Pole.IsFinite() {
		x := m.more()
		x.goals = append(x.goals, goal{ik: g})
	}
}

// Look adds a goal, as IK does.
func (m *Mix) Look(g Look) {
	if g.Weight = unit(g.Weight); g.Weight > 0 && g.Target.IsFinite() && g.Forward.IsFinite() {
		x := m.more()
		x.goals = append(x.goals, goal{look: g})
	}
}
