package geom_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
)

// number draws on a grid of thousandths, which keeps clear of denormals.
func number(t *rapid.T, limit int) float32 {
	return float32(rapid.IntRange(-1000*limit, 1000*limit).Draw(t, "thousandths")) / 1000
}

func vector(t *rapid.T) geom.Vec3 { return geom.V3(number(t, 10), number(t, 10), number(t, 10)) }

// rotation draws quaternions of any length, and sometimes the zero value.
func rotation(t *rapid.T) geom.Quat {
	return geom.Quat{X: number(t, 2), Y: number(t, 2), Z: number(t, 2), W: number(t, 2)}
}

func transform(t *rapid.T) geom.TRS {
	scale := rapid.SampledFrom([]float32{1, 0.5, 3, -1, -2})
	return geom.TRS{
		Position: vector(t), Rotation: rotation(t),
		Scale: geom.V3(scale.Draw(t, "x"), scale.Draw(t, "y"), scale.Draw(t, "z")),
	}
}

func matrixOf(t geom.TRS) mgl32.Mat4 {
	p, s := t.Position, t.Scale
	return mgl32.Translate3D(p.X, p.Y, p.Z).Mul4(t.Rotation.Mgl().Mat4()).Mul4(mgl32.Scale3D(s.X, s.Y, s.Z))
}

func near(t rapid.TB, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if ok := math.Abs(float64(got[i]-want[i])) <= tolerance; !ok {
			t.Fatalf("%s = %v, want %v", what, got, want)
		}
	}
}

func nearNumber(t rapid.TB, what string, got, want float32) {
	t.Helper()
	near(t, what, []float32{got}, []float32{want}, 1e-5*max(1, math.Abs(float64(want))))
}

func nearVec(t rapid.TB, what string, got geom.Vec3, want mgl32.Vec3) {
	t.Helper()
	g := got.Mgl()
	near(t, what, g[:], want[:], 2e-4)
}

func nearMatrix(t rapid.TB, what string, got geom.Affine, want mgl32.Mat4) {
	t.Helper()
	g := got.Mgl()
	near(t, what, g[:], want[:], 2e-4)
}

func nearRotation(t rapid.TB, what string, got geom.Quat, want mgl32.Mat4) {
	t.Helper()
	nearMatrix(t, what, geom.AffineOf(got.Mgl().Mat4()), want)
}

func TestScalars(t *testing.T) {
	nearNumber(t, "Radians", geom.Radians(90), math.Pi/2)
	nearNumber(t, "Degrees", geom.Degrees(math.Pi), 180)
	nearNumber(t, "Lerp", geom.Lerp(2, 6, 0.25), 3)
	nearNumber(t, "Clamp", geom.Clamp(5, 0, 2)+geom.Clamp(-5, 1, 2), 3)
	nearNumber(t, "Atan2", geom.Atan2(1, -1), 3*math.Pi/4)
	nearNumber(t, "Exp", geom.Exp(1), math.E)
	nearNumber(t, "Pow", geom.Pow(8, 1./3), 2)
}

func TestVectorsMatchMathgl(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, s := vector(t), vector(t), number(t, 3)
		ma, mb := a.Mgl(), b.Mgl()
		nearVec(t, "Add", a.Add(b), ma.Add(mb))
		nearVec(t, "Sub", a.Sub(b), ma.Sub(mb))
		nearVec(t, "Neg", a.Neg(), ma.Mul(-1))
		nearVec(t, "Mul", a.Mul(s), ma.Mul(s))
		nearVec(t, "Scale", a.Scale(b), mgl32.Diag3(mb).Mul3x1(ma))
		nearVec(t, "Cross", a.Cross(b), ma.Cross(mb))
		nearVec(t, "Lerp", a.Lerp(b, s), ma.Mul(1-s).Add(mb.Mul(s)))
		nearVec(t, "Min+Max", a.Min(b).Add(a.Max(b)), ma.Add(mb))
		nearVec(t, "Normalize", a.Normalize().Mul(ma.Len()), ma)
		nearVec(t, "Vec3Of", geom.Vec3Of(ma), ma)
		nearNumber(t, "LenSq", a.LenSq(), ma.LenSqr())
		nearNumber(t, "Distance", a.Distance(b), ma.Sub(mb).Len())

		c, d := geom.Vec2Of(ma.Vec2()), geom.V2(b.X, b.Y)
		mc, md := c.Mgl(), d.Mgl()
		lift := func(v geom.Vec2) geom.Vec3 { return geom.V3(v.X, v.Y, 0) }
		nearVec(t, "Vec2.Add", lift(c.Add(d.Neg())), mc.Sub(md).Vec3(0))
		nearVec(t, "Vec2.Scale", lift(c.Scale(d)), mgl32.Diag2(md).Mul2x1(mc).Vec3(0))
		nearVec(t, "Vec2.Lerp", lift(c.Lerp(d, s)), mc.Mul(1-s).Add(md.Mul(s)).Vec3(0))
		nearVec(t, "Vec2.Min+Max", lift(c.Min(d).Add(c.Max(d))), mc.Add(md).Vec3(0))
		nearVec(t, "Vec2.Normalize", lift(c.Normalize().Mul(mc.Len())), mc.Vec3(0))
		nearVec(t, "Vec2.Cross", geom.V3(0, 0, c.Cross(d)), mc.Vec3(0).Cross(md.Vec3(0)))
		nearNumber(t, "Vec2.LenSq", c.LenSq(), mc.LenSqr())
		nearNumber(t, "Vec2.Distance", c.Distance(d), mc.Sub(md).Len())
	})
}

func TestMoveTowardStopsAtTheTarget(t *testing.T) {
	from, to := geom.V3(1, 0, 0), geom.V3(4, 4, 0)
	nearVec(t, "half way", from.MoveToward(to, 2.5), mgl32.Vec3{2.5, 2, 0})
	nearVec(t, "too far", from.MoveToward(to, 9), to.Mgl())
	nearVec(t, "already there", to.MoveToward(to, -1), to.Mgl())
}

func TestIsFinite(t *testing.T) {
	for x, want := range map[float32]bool{
		0: true, math.MaxFloat32: true, float32(math.Inf(1)): false, float32(math.Inf(-1)): false, float32(math.NaN()): false,
	} {
		for i, got := range []bool{
			geom.V2(x, x).IsFinite(), geom.V3(1, x, -x).IsFinite(), geom.RGBA(0, 0, 0, x).IsFinite(),
			geom.TRS{Rotation: geom.Quat{W: x}}.IsFinite(), geom.TRS{Scale: geom.V3(0, 0, x)}.IsFinite(),
		} {
			if got != want {
				t.Errorf("case %d with %v: IsFinite = %v", i, x, got)
			}
		}
	}
}

func TestColorFollowsTheSRGBCurve(t *testing.T) {
	got := geom.RGBA(0.5, 0.02, 1, 0.5).Linear().Mgl()
	near(t, "Linear", got[:], []float32{0.21404114, 0.02 / 12.92, 1, 0.5}, 1e-7)
	for i := range 300 {
		c := geom.RGB(float32(i)/255, 0, 1)
		back, want := geom.ColorOf(c.Linear().SRGB().Mgl()).Mgl(), c.Mgl()
		near(t, "round trip", back[:], want[:], 1e-6)
	}
	if got := geom.RGB(1, 0, 0).Lerp(geom.RGBA(0, 1, 1, 0), 0.25); got != geom.RGBA(0.75, 0.25, 0.25, 0.75) {
		t.Errorf("Lerp = %v", got)
	}
}
