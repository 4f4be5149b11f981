package geom

// Ray is a half line. Its Direction should have length 1, so that distances along it are in metres.
type Ray struct{ Origin, Direction Vec3 }

// At returns the point at a distance along the ray.
func (r Ray) At(distance float32) Vec3 { return r.Origin.Add(r.Direction.Mul(distance)) }

// HitPlane returns the distance at which the ray meets a plane, or false if it never does.
func (r Ray) HitPlane(p Plane) (float32, bool) {
	distance := -(p.Normal.Dot(r.Origin) + p.D) / p.Normal.Dot(r.Direction)
	if distance >= 0 && r.At(distance).IsFinite() {
		return distance, true
	}
	return 0, false
}

// HitSphere returns the distance at which the ray enters a sphere, which is 0 from inside, or false if it
// misses.
func (r Ray) HitSphere(s Sphere) (float32, bool) {
	nearest := s.Center.Sub(r.Origin).Dot(r.Direction)
	aside := r.At(nearest).Sub(s.Center)
	half := Sqrt(float32(s.Radius*s.Radius) - aside.Dot(aside)) // NaN for a miss
	if nearest+half >= 0 {
		return max(nearest-half, 0), true
	}
	return 0, false
}
