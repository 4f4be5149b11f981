package sky

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

func shown(e drawlist.Irradiance, n geom.Vec3) (sum geom.Vec3) {
	for i, term := range []float32{1, n.X, n.Y, n.Z, n.X * n.Y, n.Y * n.Z, n.X * n.Z, n.X*n.X - n.Z*n.Z, n.Y * n.Y} {
		sum = sum.Add(e[i].Mul(term))
	}
	return sum
}

func direction(t *rapid.T, name string) geom.Vec3 {
	angle := rapid.Float32Range(-3, 3)
	return geom.Euler(angle.Draw(t, name), angle.Draw(t, name), 0).Rotate(geom.V3(0, 0, 1))
}

// Convolving with the cosine keeps a constant, takes 2/3 of a linear term and 1/4 of a quadratic harmonic.
func TestIrradianceScalesEachBandAndTurnsWithTheSky(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		axis, n, heading := direction(t, "axis"), direction(t, "normal"), rapid.Float32Range(-7, 7).Draw(t, "heading")
		e := integrate(64, 32, func(_, _ int, d geom.Vec3) geom.Vec3 {
			return geom.V3(1, 1+d.Dot(axis), d.Dot(axis)*d.Dot(axis))
		})
		c := n.Dot(geom.AxisAngle(geom.V3(0, 1, 0), heading).Rotate(axis))
		want := geom.V3(1, 1+c*2/3, 1.0/3+(c*c-1.0/3)/4).Mul(2)
		if got := shown(Turned(e, heading, 2), n); got.Distance(want) > 0.005 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAPanoramaOfAnySizeKeepsItsLight(t *testing.T) {
	for _, size := range [][2]int{{2, 1}, {6, 5}, {1500, 3}, {2, 700}} {
		p := NewPanorama("", size[0], size[1], func(x, _ int) geom.Vec3 { return geom.V3(1, float32(2*x/size[0]), 0) })
		if got := shown(p.Irradiance, geom.V3(1, 0, 0)); got.Distance(geom.V3(1, 1, 0)) > 0.005 {
			t.Errorf("%v: facing the right half shows %v", size, got)
		}
		if p.Horizon.Distance(geom.V3(1, 0.5, 0)) > 0.005 || p.Full.Validate() != nil || p.Small.Validate() != nil {
			t.Errorf("%v: the horizon is %v, and the textures %v, %v", size, p.Horizon, p.Full.Validate(), p.Small.Validate())
		}
	}
}

func TestPackingLosesAtMostHalfAStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		channel := rapid.OneOf(rapid.Float32Range(0, brightest), rapid.Float32Range(0.998, 1))
		c := geom.V3(channel.Draw(t, "r"), channel.Draw(t, "g"), channel.Draw(t, "b"))
		bits := pack(c)
		for i, want := range c.Mgl() {
			got := math.Ldexp(float64(bits>>(9*i)&511), int(bits>>27)-24)
			if math.Abs(got-float64(want)) > float64(max(c.X, c.Y, c.Z))/500+1e-7 {
				t.Fatalf("channel %d of %v comes back as %v", i, c, got)
			}
		}
	})
}

func TestADayHasNoJumps(t *testing.T) {
	for hour, want := range map[float32]geom.Vec3{6: {X: 1}, 12: {Y: 0.866, Z: 0.5}, 18: {X: -1}, -6: {X: -1}} {
		if got := SunAt(hour, 0); got.Distance(want) > 1e-3 {
			t.Errorf("at %v the sun is at %v, want %v", hour, got, want)
		}
	}
	var last [2]geom.Vec3
	for minute := range 24*60 + 1 {
		w := Weather{Sun: SunAt(float32(minute)/60, 0), Ground: geom.V3(0.2, 0.2, 0.2)}
		a := w.Atmosphere()
		toward, color := w.Light()
		now := [2]geom.Vec3{toward.Mul(color.Len()), shown(IrradianceOf(&a), geom.V3(0, 1, 0))}
		if minute > 0 && (now[0].Distance(last[0]) > 0.08 || now[1].Distance(last[1]) > 0.02) || !(now[1].X > 0.01) {
			t.Fatalf("at minute %d the light goes from %v to %v", minute, last, now)
		}
		last = now
	}
}

func BenchmarkAChangeOfHour(b *testing.B) {
	for b.Loop() {
		a := Weather{Sun: SunAt(9, 0)}.Atmosphere()
		IrradianceOf(&a)
	}
}
