package nebula

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

// transformOf folds the pivots into the position. Nebula takes a point p to
//
//	R(S(p - sp) + sp - rp) + rp + t
//
// which is RSp plus a part that does not depend on p.
func transformOf(s settings) scene.Transform {
	t := scene.Transform{Rotation: rotationOf(s), Scale: s.get(scale, "").vector()}
	t.Position = s.get(position, "").vector().Add(pivotShift(s, t))
	return t
}

func pivotShift(s settings, t scene.Transform) geom.Vec3 {
	rp, sp := s.point(rotatePivot), s.point(scalePivot)
	return t.Rotation.Rotate(sp.Sub(sp.Scale(t.Scale)).Sub(rp)).Add(rp)
}

func rotationOf(s settings) geom.Quat {
	if s.has(quat, "") {
		// One that is whole already must stay as it is, to be saved and loaded unchanged.
		q := quatOf(s.get(quat, ""))
		if math.Abs(float64(q.Dot(q))-1) > 1e-5 {
			q = q.Normalize()
		}
		return q
	}
	return turnBy(s.get(euler, "").Numbers)
}

// turnBy turns by degrees about X, then Y, then Z.
func turnBy(degrees []float64) geom.Quat {
	q := geom.QuatIdentity()
	for i, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		if degrees[i] != 0 {
			q = geom.AxisAngle(axis, float32(math.Mod(degrees[i], 720)*math.Pi/180)).Mul(q)
		}
	}
	return q
}

func quatOf(v setting) geom.Quat { return geom.Quat{X: v.at(0), Y: v.at(1), Z: v.at(2), W: v.at(3)} }

// eulerOf returns the degrees about X, then Y, then Z that make up q.
func eulerOf(q geom.Quat) geom.Vec3 {
	x, y, z := q.Rotate(geom.V3(1, 0, 0)), q.Rotate(geom.V3(0, 1, 0)), q.Rotate(geom.V3(0, 0, 1))
	level := geom.V2(x.X, x.Y).Len()
	angles := geom.V3(geom.Atan2(y.Z, z.Z), geom.Atan2(-x.Z, level), geom.Atan2(x.Y, x.X))
	if level < 1e-4 { // the turns about X and Z are the same turn
		angles.X, angles.Z = geom.Atan2(-z.Y, y.Y), 0
	}
	return angles.Mul(180 / math.Pi)
}

// followTransform returns settings that stand for t.
func followTransform(s settings, t scene.Transform) settings {
	if q := t.Rotation; q != rotationOf(s) && q != (geom.Quat{}) {
		s = s.withNumbers(quat, "", q.X, q.Y, q.Z, q.W)
	}
	if t.Scale != s.get(scale, "").vector() {
		s = s.withVector(scale, t.Scale)
	}
	if derived := transformOf(s); t.Position != derived.Position {
		s = s.withVector(position, t.Position.Sub(pivotShift(s, derived)))
	}
	return s
}
