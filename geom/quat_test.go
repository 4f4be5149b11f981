package geom_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
)

func TestZeroQuatIsTheIdentity(t *testing.T) {
	var zero geom.Quat
	q, v := geom.Euler(1, 2, 3), geom.V3(1, 2, 3)
	if zero.Mul(q) != q || q.Mul(zero) != q || zero.Inverse().Mul(q) != q || zero.Rotate(v) != v {
		t.Error("the zero value rotates")
	}
	for i, got := range []geom.Quat{
		zero.Normalize(), zero.Slerp(zero, 0.5), geom.AxisAngle(geom.Vec3{}, 1), geom.LookRotation(geom.Vec3{}, v),
	} {
		if got != geom.QuatIdentity() {
			t.Errorf("case %d is %v", i, got)
		}
	}
	if got := (geom.TRS{Scale: geom.V3(1, 1, 1)}).Affine(); got != geom.Identity() {
		t.Errorf("Affine = %v", got)
	}
	if got := zero.Euler(); got != (geom.Vec3{}) {
		t.Errorf("Euler = %v", got)
	}
}

func TestRotationsMatchMathgl(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q, r, v := rotation(t), rotation(t), vector(t)
		nearRotation(t, "Mul", q.Mul(r), q.Mgl().Mat4().Mul4(r.Mgl().Mat4()))
		nearRotation(t, "Inverse", q.Inverse(), q.Mgl().Mat4().Transpose())
		nearRotation(t, "QuatOf", geom.QuatOf(q.Mgl()), q.Mgl().Mat4())
		nearVec(t, "Rotate", q.Rotate(v), q.Mgl().Rotate(v.Mgl()))
		nearRotation(t, "Euler", geom.Euler(v.X, v.Y, v.Z),
			mgl32.HomogRotate3DY(v.Y).Mul4(mgl32.HomogRotate3DX(v.X)).Mul4(mgl32.HomogRotate3DZ(v.Z)))
		if angle := number(t, 7); v.Len() > 0 {
			nearRotation(t, "AxisAngle", geom.AxisAngle(v, angle), mgl32.HomogRotate3D(angle, v.Mgl().Normalize()))
		}
	})
}

func TestEulerAnglesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := geom.V3(number(t, 3)/2, number(t, 3), number(t, 3))
		nearVec(t, "angles", geom.Euler(want.X, want.Y, want.Z).Euler(), want.Mgl())
		q := rotation(t)
		e := q.Euler()
		nearRotation(t, "rotation", geom.Euler(e.X, e.Y, e.Z), q.Mgl().Mat4())
	})
	nearVec(t, "straight up", geom.Euler(math.Pi/2, 1, 0.25).Euler(), mgl32.Vec3{math.Pi / 2, 0.75, 0})
	nearVec(t, "straight down", geom.Euler(-math.Pi/2, 1, 0.25).Euler(), mgl32.Vec3{-math.Pi / 2, 1.25, 0})
}

func TestSlerpTurnsSteadilyTheShortWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q, axis, angle, f := rotation(t), vector(t), number(t, 3), number(t, 1)
		r := q.Mul(geom.AxisAngle(axis, angle))
		if rapid.Bool().Draw(t, "negate") {
			r = geom.Quat{X: -r.X, Y: -r.Y, Z: -r.Z, W: -r.W}
		}
		got := q.Slerp(r, f)
		nearRotation(t, "Slerp", got, q.Mul(geom.AxisAngle(axis, angle*f)).Mgl().Mat4())
		nearNumber(t, "length", got.Dot(got), 1)
	})
}

func TestLookRotation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		forward, up := vector(t), vector(t)
		if forward.Len() == 0 {
			return
		}
		for _, up := range []geom.Vec3{up, forward, forward.Mul(-3), {}} {
			nearVec(t, "+Z", geom.LookRotation(forward, up).Rotate(geom.V3(0, 0, 1)), forward.Mgl().Normalize())
		}
		if right := up.Normalize().Mgl().Cross(forward.Mgl().Normalize()); right.Len() > 0.01 {
			nearVec(t, "+X", geom.LookRotation(forward, up).Rotate(geom.V3(1, 0, 0)), right.Normalize())
		}
	})
}

func TestTurningTowardAndBetween(t *testing.T) {
	x, y, z := geom.V3(1, 0, 0), geom.V3(0, 1, 0), geom.V3(0, 0, 1)
	for _, to := range []geom.Vec3{x, y, x.Neg(), geom.V3(-1, 1e-5, 0), geom.V3(1, 2, 2).Normalize()} {
		if got := geom.RotationBetween(x.Mul(3), to).Rotate(x); got.Distance(to) > 1e-6 {
			t.Errorf("turning to %v gives %v", to, got)
		}
	}
	if got := (geom.Quat{}).RotateToward(geom.AxisAngle(z, 2), 0.5); got.Angle(geom.AxisAngle(z, 0.5)) > 1e-6 {
		t.Errorf("half a radian toward two gives %v", got)
	}
	if got := geom.V3(1, -2, 3).Reflect(y.Mul(5)); got != geom.V3(1, 2, 3) {
		t.Errorf("the bounce is %v", got)
	}
}
