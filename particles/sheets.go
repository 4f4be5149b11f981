package particles

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// sheet is a built-in texture. It is painted when it is first drawn.
type sheet struct {
	drawlist.Texture
	side  int // frames each way
	shade shader
	grey  *sheet // stands in under a tint, if this one has colours
}

// A shader returns the sRGB colour of a frame at a point. Its x and y run from -1 to 1, rightwards and upwards.
type shader func(frame int, x, y float32) geom.Color

func newSheets() map[asset.ID]*sheet {
	of := func(name string, side, texels int, shade shader) *sheet {
		return &sheet{drawlist.Texture{Name: name, Width: side * texels, Height: side * texels, WrapU: drawlist.Clamp, WrapV: drawlist.Clamp}, side, shade, nil}
	}
	fire := of("flame", 4, 80, flame)
	fire.grey = of("grey flame", 4, 80, greyFlame)
	return map[asset.ID]*sheet{
		"puff": of("puff", 2, 128, puff), "flame": fire,
		"spark": of("spark", 1, 32, spark), "ring": of("ring", 1, 128, ring), "streak": of("streak", 1, 32, streak),
	}
}

func (s *sheet) paint() {
	if s.Pixels != nil {
		return
	}
	s.Pixels = make([]byte, 0, 4*s.Width*s.Height)
	texels := s.Width / s.side
	centre := func(i int) float32 { return float32(2*(i%texels)+1)/float32(texels) - 1 }
	for row := range s.Height {
		for column := range s.Width {
			c := s.shade(row/texels*s.side+column/texels, centre(column), -centre(row))
			for _, v := range [...]float32{c.R, c.G, c.B, c.A} {
				s.Pixels = append(s.Pixels, byte(geom.Clamp(v, 0, 1)*255+0.5))
			}
		}
	}
}

// smooth rises from 0 at one value of x to 1 at another, which may be the lesser.
func smooth(from, to, x float32) float32 {
	t := geom.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// noise is gradient noise, roughly from -1 to 1, with one lattice point to the unit. Its arguments are above -64.
func noise(x, y float32, layer int) float32 {
	i, j := int(x+64), int(y+64)
	x, y = x+64-float32(i), y+64-float32(j)
	slope := func(di, dj int) float32 {
		luck := scramble(uint64(layer)<<40 | uint64(i+di)<<20 | uint64(j+dj))
		return signed(luck)*(x-float32(di)) + signed(luck>>16)*(y-float32(dj))
	}
	u := smooth(0, 1, x)
	return 2 * geom.Lerp(geom.Lerp(slope(0, 0), slope(1, 0), u), geom.Lerp(slope(0, 1), slope(1, 1), u), smooth(0, 1, y))
}

// clouds sums octaves of noise, and of its size, whose creases are those between billows.
func clouds(x, y float32, layer, octaves int) (plain, billows float32) {
	weight := float32(0.55)
	for i := range octaves {
		n := noise(x, y, 8*layer+i)
		plain, billows = plain+weight*n, billows+weight*max(n, -n)
		x, y, weight = 1.6*x-1.2*y, 1.2*x+1.6*y, weight*0.52
	}
	return plain, billows
}

// puff is four balls of smoke.
func puff(frame int, x, y float32) geom.Color {
	plain, billows := clouds(1.35*x+0.3, 1.35*y+0.6, frame, 5)
	r := geom.V2(x, y).Len()
	density := smooth(0.95, 0.15, r+0.3*plain+0.5*(0.3-billows)) * smooth(1, 0.75, r)
	grey := 0.72 + 0.28*smooth(0.05, 0.6, billows)
	return geom.RGBA(grey, grey, grey, density*(0.75+0.25*smooth(0, 0.5, billows)))
}

// flame is a tongue that rises, tears and burns away over sixteen frames. It is white where it is hottest.
func flame(frame int, x, y float32) geom.Color {
	t := float32(frame) / 15
	height := (y + 1) / 2
	sway, _ := clouds(1.3*x, 0.9*y-1.1*t, 5, 2)
	edge := smooth(1, 0.8, max(x, -x, y, -y))
	x += sway * (0.12 + 0.5*height)
	tatters, _ := clouds(3.2*x, 1.05*y-1.5*t, 6, 3)
	body := 1 - geom.V2(x/(0.85-0.62*height), (y+0.3)/geom.Lerp(0.65, 1.3, smooth(-0.5, 0, y))).Len()
	heat := body + tatters*(0.25+0.45*height+0.3*t)*smooth(-0.4, 0.1, body) - 0.42*t*t
	return geom.RGBA(1, 0.58+0.42*smooth(0.05, 0.7, heat), 0.2+0.8*smooth(0.25, 1, heat), smooth(0.02, 0.36, heat)*edge)
}

func greyFlame(frame int, x, y float32) geom.Color {
	c := flame(frame, x, y)
	return geom.RGBA(c.G, c.G, c.G, c.A)
}

// spark is a hard core in a glow.
func spark(_ int, x, y float32) geom.Color {
	r := geom.V2(x, y).Len()
	glow := smooth(1, 0, r)
	return geom.RGBA(1, 1, 1, 0.7*smooth(0.55, 0.2, r)+0.3*glow*glow)
}

// ring is a wave's front, with a wake inside it.
func ring(_ int, x, y float32) geom.Color {
	r := geom.V2(x, y).Len()
	rough, _ := clouds(3*x, 3*y, 7, 3)
	wake := smooth(0.45, 0.92, r)
	return geom.RGBA(1, 1, 1, wake*wake*wake*smooth(0.99, 0.9, r)*(0.8+0.4*rough))
}

// streak is for stretching: it fades from its head, at the top, to its tail.
func streak(_ int, x, y float32) geom.Color {
	return geom.RGBA(1, 1, 1, smooth(1, 0.1, max(x, -x))*smooth(1, 0.8, y)*smooth(-1.05, 0.7, y))
}
