package gizmo

import "github.com/carina-engine/carina/geom"

// LocalAxes returns the directions in the world of the axes of an object under a parent.
func LocalAxes(parent geom.Affine, local geom.TRS) [3]geom.Vec3 {
	axes := WorldAxes()
	for i, axis := range axes {
		axes[i] = parent.Vector(local.Rotation.Rotate(axis)).Normalize()
	}
	return axes
}

// Apply returns an object's transform after a change. It is the one given if the
// parent is scaled to nothing, and what a change does not touch keeps its bits.
//
// A transform cannot hold shear. So under an unevenly scaled parent the angle of a turn
// is measured in the parent's space, and each of an object's axes takes the factor of the
// gizmo's axis that is nearest to it.
func (g *Gizmo) Apply(c Change, parent geom.Affine, local geom.TRS) geom.TRS {
	toParent := parent.Inverse()
	if toParent == (geom.Affine{}) {
		return local
	}
	out, arm, shift := local, parent.Point(local.Position).Sub(g.Origin), g.combine(c.Along)
	if c.Angle != 0 {
		shift = shift.Add(geom.AxisAngle(c.Axis, c.Angle).Rotate(arm).Sub(arm))
		angle := c.Angle
		if parent.Determinant() < 0 {
			angle = -angle
		}
		q := geom.AxisAngle(toParent.Vector(c.Axis), angle).Mul(local.Rotation).Normalize()
		out.Rotation = geom.Quat{X: tidy(q.X, 1), Y: tidy(q.Y, 1), Z: tidy(q.Z, 1), W: tidy(q.W, 1)}
	}
	if c.Factors != [3]float32{1, 1, 1} {
		parts, scale := g.measure(arm), [3]*float32{&out.Scale.X, &out.Scale.Y, &out.Scale.Z}
		for i, own := range g.match(LocalAxes(parent, local)) {
			parts[i] *= c.Factors[i] - 1
			if c.Factors[i] != 1 {
				*scale[own] = tidy(*scale[own]*c.Factors[i], 0)
			}
		}
		shift = shift.Add(g.combine(parts))
	}
	shift = toParent.Vector(shift)
	size := shift.Len()
	add := func(x, dx float32) float32 {
		if abs(dx) <= 1e-6*size {
			return x
		}
		return tidy(x+dx, max(size, abs(x)))
	}
	out.Position = geom.V3(add(local.Position.X, shift.X), add(local.Position.Y, shift.Y), add(local.Position.Z, shift.Z))
	if !out.IsFinite() {
		return local
	}
	return out
}

// match pairs each of the gizmo's axes with one of an object's, as nearly parallel as can be.
func (g *Gizmo) match(own [3]geom.Vec3) (best [3]int) {
	most := float32(-1)
	for _, order := range [...][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		sum := float32(0)
		for i, k := range order {
			sum += abs(g.Axes[i].Dot(own[k]))
		}
		if sum > most+1e-6 {
			best, most = order, sum
		}
	}
	return best
}
