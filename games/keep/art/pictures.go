package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/games/internal/craft"
	"github.com/carina-engine/carina/geom"
)

// picture asks for the colour at the middle of each pixel.
func picture(width, height int, brush func(p geom.Vec2) geom.Color) ([]byte, error) {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	level := func(v float32) uint8 { return uint8(geom.Clamp(v, 0, 1)*255 + 0.5) }
	for y := range height {
		for x := range width {
			c := brush(geom.V2(float32(x)+0.5, float32(y)+0.5))
			img.SetNRGBA(x, y, color.NRGBA{level(c.R), level(c.G), level(c.B), level(c.A)})
		}
	}
	var b bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&b, img)
	return b.Bytes(), err
}

func abs(v float32) float32   { return max(v, -v) }
func floor(v float32) float32 { return float32(math.Floor(float64(v))) }

// chance is a number from 0 to 1 for a cell of a grid that repeats.
func chance(x, y float32, period int) float32 {
	wrap := func(v float32) uint64 { return uint64((int(floor(v))%period + period) % period) }
	return float32(rand.NewPCG(wrap(x)*977+uint64(period), wrap(y)*7919).Uint64()>>40) / (1 << 24)
}

// mottle is smooth noise with so many cells across a tile, which is 1 wide.
func mottle(p geom.Vec2, cells int) float32 {
	p = p.Mul(float32(cells))
	ease := func(v float32) float32 { v -= floor(v); return v * v * (3 - 2*v) }
	row := func(y float32) float32 { return geom.Lerp(chance(p.X, y, cells), chance(p.X+1, y, cells), ease(p.X)) }
	return geom.Lerp(row(p.Y), row(p.Y+1), ease(p.Y)) - 0.5
}

// courses is a tile of stones in rows. Red is their shade, and green and blue
// their slope across and along the rows.
func courses(rows, columns int, bevel float32) ([]byte, error) {
	const side = 384
	surface := func(p geom.Vec2) (height, shade float32) {
		p = p.Add(geom.V2(mottle(p, 23), mottle(p, 19)).Mul(0.005))
		y := p.Y * float32(rows)
		x := p.X*float32(columns) + floor(y)/2 + 0.3*chance(0, y, rows)
		joint := func(i float32) float32 { return i + 0.45*(chance(i, y*float32(columns)/float32(rows), columns)-0.5) }
		i := floor(x + 0.5)
		if x < joint(i) {
			i--
		}
		edge := min(min(x-joint(i), joint(i+1)-x)/float32(columns), (0.5-abs(y-floor(y)-0.5))/float32(rows))
		face := geom.Clamp((edge-0.001)/bevel, 0, 1)
		own := chance(i-float32(columns)*floor(i/float32(columns)), y, rows)
		return face*(2-face) + 0.5*mottle(p, 31) + 0.2*mottle(p, 67), geom.Lerp(0.3, 0.6+0.36*own+0.14*mottle(p, 43), min(2.5*face, 1))
	}
	coarse := func(v float32) float32 { return floor(v*40+0.5) / 40 } // which packs far better
	return picture(side, side, func(p geom.Vec2) geom.Color {
		const step = 0.5 / side
		p = p.Mul(1.0 / side)
		height, shade := surface(p)
		right, _ := surface(p.Add(geom.V2(step, 0)))
		below, _ := surface(p.Add(geom.V2(0, step)))
		return geom.RGB(coarse(shade), coarse(0.5+1.2*(height-right)), coarse(0.5+1.2*(height-below)))
	})
}

func bricks() ([]byte, error) { return courses(10, 5, 0.011) }
func paving() ([]byte, error) { return courses(7, 6, 0.012) }

// emboss paints a shape as bevelled metal with a dark rim. Its depth is how many
// pixels a point lies inside.
func emboss(width, height int, top, bottom uint32, depth func(p geom.Vec2) float32) ([]byte, error) {
	return picture(width, height, func(p geom.Vec2) geom.Color {
		d := depth(p)
		light := 1 + 0.3*(depth(p.Add(geom.V2(0.6, 0.8)))-d)
		c := craft.Hex(top).Lerp(craft.Hex(bottom), p.Y/float32(height))
		c = craft.Hex(0x24120c).Lerp(geom.RGB(c.R*light, c.G*light, c.B*light), geom.Clamp(d+0.5, 0, 1))
		c.A = geom.Clamp(d+3.5, 0, 1)
		return c
	})
}

// stroke is the depth in a line through triples of X, Y and half a width.
func stroke(p geom.Vec2, points ...float32) float32 {
	depth := float32(-100)
	for ; len(points) > 3; points = points[3:] {
		from, along := geom.V2(points[0], points[1]), geom.V2(points[3]-points[0], points[4]-points[1])
		t := geom.Clamp(p.Sub(from).Dot(along)/along.LenSq(), 0, 1)
		depth = max(depth, geom.Lerp(points[2], points[5], t)-p.Distance(from.Add(along.Mul(t))))
	}
	return depth
}

// logo spells the game's name in chiselled capitals, each drawn 100 high.
func logo() ([]byte, error) {
	stem := [][]float32{{14, 5, 5, 14, 14, 10, 14, 50, 8.5, 14, 86, 10, 14, 95, 5}, {-4, 0, 1, 14, 4, 5, 30, 0, 1}, {-4, 100, 1, 14, 96, 5, 30, 100, 1}}
	with := func(strokes ...[]float32) [][]float32 { return append(strokes, stem...) }
	letters := map[rune][][]float32{
		'K': with([]float32{16, 54, 4, 62, 4, 5.5}, []float32{48, 0, 1, 62, 3, 4, 78, 0, 1}, []float32{30, 45, 7, 64, 90, 9.5, 86, 101, 1}),
		'E': with([]float32{14, 4, 5, 58, 4, 5, 63, 24, 1}, []float32{14, 49, 4, 48, 49, 5}, []float32{50, 36, 1, 48, 49, 4, 50, 62, 1}, []float32{14, 96, 5, 60, 96, 5, 67, 74, 1}),
		'P': with([]float32{14, 4, 4.5, 42, 4, 5, 56, 12, 7.5, 63, 28, 9, 57, 45, 7.5, 42, 55, 5, 16, 56, 3}),
		'T': {{38, 6, 8, 38, 88, 9}, {-2, 24, 1, 2, 4, 5, 74, 4, 5, 78, 24, 1}, {18, 100, 1, 38, 95, 6, 58, 100, 1}},
		'H': with([]float32{14, 50, 4.5, 64, 50, 4.5}, []float32{64, 8, 9, 64, 92, 9}, []float32{48, 0, 1, 64, 4, 5, 82, 0, 1}, []float32{48, 100, 1, 64, 96, 5, 82, 100, 1}),
	}
	return emboss(660, 290, 0xfff0b0, 0xe08a28, func(p geom.Vec2) float32 {
		depth := max(stroke(p, 30, 42, 0, 200, 42, 3.5, 214, 42, 0), stroke(p, 446, 42, 0, 460, 42, 3.5, 630, 42, 0))
		write := func(word string, y, scale float32, lefts ...float32) {
			for i, letter := range word {
				for _, points := range letters[letter] {
					depth = max(depth, scale*stroke(p.Sub(geom.V2(lefts[i], y)).Mul(1/scale), points...))
				}
			}
		}
		write("THE", 12, 0.6, 244, 306, 372)
		write("KEEP", 98, 1.75, 24, 206, 360, 514)
		return depth
	})
}

func emberIcon() ([]byte, error) {
	return emboss(64, 64, 0xffe070, 0xff4a10, func(p geom.Vec2) float32 { return (19 - abs(p.X-32) - 0.7*abs(p.Y-32)) * 0.82 })
}

func coinIcon() ([]byte, error) {
	return emboss(64, 64, 0xffe070, 0xd98a1a, func(p geom.Vec2) float32 {
		d := 25 - p.Distance(geom.V2(32, 32))
		return min(d, 1+abs(d-8))
	})
}

func heartIcon() ([]byte, error) {
	return emboss(64, 64, 0xff6070, 0xc01830, func(p geom.Vec2) float32 { return stroke(geom.V2(abs(p.X-32), p.Y), 13, 23, 14, 0, 54, 3) })
}
