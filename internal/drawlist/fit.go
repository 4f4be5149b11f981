package drawlist

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// Fitted returns t, or a copy that is scaled down by whole factors until no side is longer than limit. Colours
// are averaged as light. Half texels are picked, not averaged.
func (t *Texture) Fitted(limit int) *Texture {
	if t.Width <= limit && t.Height <= limit || len(t.Pixels) == 0 {
		return t
	}
	shrunk := func(side int) int {
		factor := (side + limit - 1) / limit
		return (side + factor - 1) / factor
	}
	var light [256]float32
	for i := range light {
		light[i] = geom.RGB(float32(i)/255, 0, 0).Linear().R
	}
	out, size := *t, t.Format.size()
	out.Width, out.Height = shrunk(t.Width), shrunk(t.Height)
	out.Pixels = make([]byte, 0, out.Width*out.Height*size)
	for y := range out.Height {
		top, bottom := y*t.Height/out.Height, (y+1)*t.Height/out.Height
		for x := range out.Width {
			left, right := x*t.Width/out.Width, (x+1)*t.Width/out.Width
			if t.Format == Half {
				out.Pixels = append(out.Pixels, t.Pixels[(top*t.Width+left)*size:][:size]...)
				continue
			}
			for c := range size {
				colour, sum := t.Format == SRGBA && c < 3, float32(0)
				for row := top; row < bottom; row++ {
					for column := left; column < right; column++ {
						if v := t.Pixels[(row*t.Width+column)*size+c]; colour {
							sum += light[v]
						} else {
							sum += float32(v) / 255
						}
					}
				}
				mean := float64(sum) / float64((bottom-top)*(right-left))
				if colour {
					mean = encoded(mean)
				}
				out.Pixels = append(out.Pixels, byte(mean*255+0.5))
			}
		}
	}
	return &out
}

// encoded is the sRGB transfer function.
func encoded(light float64) float64 {
	if light <= 0.0031308 {
		return 12.92 * light
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}
