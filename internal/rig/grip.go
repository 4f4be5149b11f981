package rig

import "github.com/carina-engine/carina/geom"

// allAtRest returns each joint's transform in the model's space.
func (r *Rig) allAtRest() []geom.Affine {
	all := make([]geom.Affine, len(r.Rest))
	for j, parent := range r.Parents {
		if all[j] = r.Rest[j].Affine(); parent != NoParent {
			all[j] = all[parent].Mul(all[j])
		}
	}
	return all
}

// findGrips notes how to undo the scale of each joint that has one at rest.
func (r *Rig) findGrips() {
	r.grips = map[int]geom.Vec3{}
	for j, m := range r.allAtRest() {
		x, y, z := m.Axes()
		if undo := geom.V3(ratio(1, x.Len()), ratio(1, y.Len()), ratio(1, z.Len())); undo.Distance(geom.V3(1, 1, 1)) > 1e-4 {
			r.grips[j] = undo
		}
	}
}

// Grip returns a posed joint's transform without the scale that it has at rest,
// which is a matter of the file's units.
func (r *Rig) Grip(p *Pose, joint int) geom.Affine {
	if undo, ok := r.grips[joint]; ok {
		return p.Joints[joint].Mul(geom.TRS{Rotation: geom.QuatIdentity(), Scale: undo}.Affine())
	}
	return p.Joints[joint]
}
