package sky

import (
	"math"
	"math/rand/v2"
)

// CloudSide is the width and height of the picture that Clouds returns.
const CloudSide = 256

// Clouds returns fractal noise that tiles, a byte to a texel. It is the same every time.
func Clouds() []byte {
	random := rand.New(rand.NewPCG(7, 11))
	sum := make([]float32, CloudSide*CloudSide)
	for cells, amplitude := 4, float32(1); cells < CloudSide; cells, amplitude = cells*2, amplitude*0.58 {
		slopes := make([][2]float32, cells*cells)
		for i := range slopes {
			sin, cos := math.Sincos(2 * math.Pi * random.Float64())
			slopes[i] = [2]float32{float32(sin), float32(cos)}
		}
		step := CloudSide / cells
		for i := range sum {
			x, y := i%CloudSide, i/CloudSide
			u, v := (float32(x%step)+0.5)/float32(step), (float32(y%step)+0.5)/float32(step)
			x, y = x/step, y/step
			corner := func(dx, dy int) float32 {
				s := slopes[(y+dy)&(cells-1)*cells+(x+dx)&(cells-1)]
				return s[0]*(u-float32(dx)) + s[1]*(v-float32(dy))
			}
			s, t := u*u*(3-2*u), v*v*(3-2*v)
			sum[i] += amplitude * ((corner(0, 0)*(1-s)+corner(1, 0)*s)*(1-t) + (corner(0, 1)*(1-s)+corner(1, 1)*s)*t)
		}
	}
	texels := make([]byte, len(sum))
	for i, v := range sum {
		texels[i] = uint8(min(max(128+140*v, 0), 255))
	}
	return texels
}
