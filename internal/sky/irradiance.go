package sky

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// integrate finds the irradiance under a panorama, whose texel at x, y lies in the direction d.
//
// Light from d adds max(n.d, 0)/pi to a surface. In three Legendre bands that is
// (1/4 + t/2 + 5/32 (3tt - 1))/pi with t = n.d, which needs only the light's moments up to the second.
func integrate(width, height int, radiance func(x, y int, d geom.Vec3) geom.Vec3) (e drawlist.Irradiance) {
	var sums [len(e)][3]float64
	stepSin, stepCos := math.Sincos(2 * math.Pi / float64(width))
	for row := range height {
		top, bottom := math.Cos(math.Pi*float64(row)/float64(height)), math.Cos(math.Pi*float64(row+1)/float64(height))
		weight := (top - bottom) * 2 / float64(width) // the texel's solid angle over pi
		y, yy := (top+bottom)/2, (top*top+top*bottom+bottom*bottom)/3
		radius := math.Sqrt(1 - yy)
		sin, cos := math.Sincos(math.Pi/float64(width) - math.Pi)
		for column := range width {
			x, z := radius*sin, -radius*cos
			c := radiance(column, row, geom.V3(float32(x), float32(y), float32(z)))
			const k = 15.0 / 32
			level := (1 - yy) / 2
			for i, term := range [...]float64{
				3.0/32 + k*level, x / 2, y / 2, z / 2, 2 * k * x * y, 2 * k * y * z, 2 * k * x * z, k * (x*x - z*z) / 2, k * (yy - level),
			} {
				term *= weight
				sums[i][0] += term * float64(c.X)
				sums[i][1] += term * float64(c.Y)
				sums[i][2] += term * float64(c.Z)
			}
			sin, cos = sin*stepCos+cos*stepSin, cos*stepCos-sin*stepSin
		}
	}
	for i, s := range sums {
		e[i] = geom.V3(float32(s[0]), float32(s[1]), float32(s[2]))
	}
	return e
}

// Turned returns the irradiance of the same sky, turned about +Y and multiplied by energy.
func Turned(e drawlist.Irradiance, radians, energy float32) drawlist.Irradiance {
	turn := func(x, z geom.Vec3, radians float32) (geom.Vec3, geom.Vec3) {
		sin, cos := geom.Sincos(radians)
		return x.Mul(cos).Add(z.Mul(sin)), z.Mul(cos).Sub(x.Mul(sin))
	}
	e[1], e[3] = turn(e[1], e[3], radians)
	e[4], e[5] = turn(e[4], e[5], radians)
	e[7], e[6] = turn(e[7], e[6].Mul(0.5), 2*radians)
	e[6] = e[6].Mul(2)
	for i := range e {
		e[i] = e[i].Mul(energy)
	}
	return e
}
