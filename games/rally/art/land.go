package main

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/geom"
)

// The land is a square, in metres. The road's map holds the distance from its
// middle line, up to roadReach.
const (
	landSide, landHeight = 448, 80
	roadReach            = 16
	spacing              = 4 // between the line's points
)

// bends are the points through which the road goes, as X and Z.
var bends = []geom.Vec2{
	{X: -118, Y: -40}, {X: -120, Y: 25}, {X: -112, Y: 85}, {X: -70, Y: 122}, {X: -22, Y: 100}, {X: 12, Y: 66}, {X: 52, Y: 84}, {X: 92, Y: 120},
	{X: 128, Y: 88}, {X: 126, Y: 25}, {X: 122, Y: -40}, {X: 108, Y: -100}, {X: 62, Y: -116}, {X: 34, Y: -72}, {X: -4, Y: -52}, {X: -40, Y: -88}, {X: -78, Y: -124}, {X: -112, Y: -100},
}

type land struct{ line []geom.Vec3 }

func smooth(from, to, x float32) float32 {
	t := geom.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// noise is smooth, from -1 to 1, with features a unit wide, and repeats after a period.
func noise(x, y float32, period int) float32 {
	i, j := int(math.Floor(float64(x))), int(math.Floor(float64(y)))
	at := func(di, dj int) float32 {
		var source rand.PCG
		source.Seed(uint64((i+di)%period+period)%uint64(period)*7919+1, uint64((j+dj)%period+period)%uint64(period)*104729+1)
		return float32(source.Uint64()>>40)/(1<<23) - 1
	}
	u, v := smooth(0, 1, x-float32(i)), smooth(0, 1, y-float32(j))
	return geom.Lerp(geom.Lerp(at(0, 0), at(1, 0), u), geom.Lerp(at(0, 1), at(1, 1), u), v)
}

// wild is the height before the road: hills, a hollow for the lake, and mountains around.
func wild(p geom.Vec2) float32 {
	octave := func(width float32) float32 { return noise(p.X/width+40, p.Y/width+17, 1000) }
	rim := smooth(148, 215, geom.Pow(geom.Pow(p.X*p.X, 3)+geom.Pow(p.Y*p.Y, 3), 1.0/6))
	hills := 20 + 9*octave(75) + 3.5*octave(31) + 0.7*octave(11) + 0.15*octave(4)
	hills += 13 * smooth(50, 0, p.Distance(geom.V2(-62, 55)))
	return geom.Lerp(hills, 5, smooth(72, 18, p.Distance(geom.V2(48, 4)))) + rim*(34+13*octave(42)+6*octave(17)+2*octave(7))
}

func newLand() land {
	var l land
	n, last := len(bends), bends[0]
	for step := range 1000 * n {
		i, t := step/1000, float32(step%1000)/1000
		a, b, c, d := bends[(i+n-1)%n], bends[i], bends[(i+1)%n], bends[(i+2)%n]
		// A Catmull-Rom spline.
		p := b.Add(c.Sub(a).Add(a.Mul(2).Sub(b.Mul(5)).Add(c.Mul(4)).Sub(d).Add(b.Sub(c).Mul(3).Add(d).Sub(a).Mul(t)).Mul(t)).Mul(t / 2))
		if step == 0 || p.Distance(last) >= spacing && (i < n-1 || p.Distance(bends[0]) > spacing/2) {
			l.line, last = append(l.line, geom.V3(p.X, wild(p), p.Y)), p
		}
	}
	for range 14 {
		for i, count := 0, len(l.line); i < count; i++ {
			l.line[i].Y = (l.line[(i+count-1)%count].Y + l.line[i].Y + l.line[(i+1)%count].Y) / 3
		}
	}
	return l
}

// nearest returns the distance to the road's line, how many points along that
// is, and the height of the road thereabouts.
func (l land) nearest(p geom.Vec2) (distance, along, height float32) {
	distance = landSide
	var weights float32
	for i, from := range l.line {
		to := l.line[(i+1)%len(l.line)]
		a, way := geom.V2(from.X, from.Z), geom.V2(to.X-from.X, to.Z-from.Z)
		t := geom.Clamp(p.Sub(a).Dot(way)/way.LenSq(), 0, 1)
		d := p.Distance(a.Add(way.Mul(t)))
		if d < distance {
			distance, along = d, float32(i)+t
		}
		w := 1 / (9 + p.Sub(a).LenSq())
		weights, height = weights+w*w*w, height+w*w*w*from.Y
	}
	return distance, along, height / weights
}

func (l land) height(p geom.Vec2) float32 {
	distance, along, road := l.nearest(p)
	// One stretch is a washboard, and all of it is a little rough.
	waves, _ := geom.Sincos(along * spacing * 2 * math.Pi / 9)
	road += 0.13*waves*smooth(56, 60, along)*smooth(76, 72, along) + 0.07*noise(p.X/4, p.Y/4, 1000)
	return geom.Lerp(road, wild(p), smooth(7, 26, distance))
}

func encode(picture image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, picture)
	return out.Bytes(), err
}

func (l land) heightmap() ([]byte, error) {
	const cells = 256
	picture := image.NewGray16(image.Rect(0, 0, cells+1, cells+1))
	for i := range (cells + 1) * (cells + 1) {
		x, y := i%(cells+1), i/(cells+1)
		height := l.height(geom.V2(float32(x)/cells-0.5, float32(y)/cells-0.5).Mul(landSide))
		picture.SetGray16(x, y, color.Gray16{Y: uint16(geom.Clamp(height/landHeight, 0, 1)*math.MaxUint16) &^ 7})
	}
	return encode(picture)
}

// grey paints a square from the centres of its pixels, which go from 0 to 1.
func grey(side int, shade func(u, v float32) float32) ([]byte, error) {
	picture := image.NewGray(image.Rect(0, 0, side, side))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(255 * geom.Clamp(shade((float32(i%side)+0.5)/float32(side), (float32(i/side)+0.5)/float32(side)), 0, 1))
	}
	return encode(picture)
}

func (l land) roadmap() ([]byte, error) {
	return grey(512, func(u, v float32) float32 {
		distance, _, _ := l.nearest(geom.V2(u-0.5, v-0.5).Mul(landSide))
		return distance / roadReach
	})
}

func (l land) course() ([]byte, error) {
	var line [][2]float64
	for _, p := range l.line {
		line = append(line, [2]float64{math.Round(float64(p.X)*10) / 10, math.Round(float64(p.Z)*10) / 10})
	}
	return json.Marshal(map[string]any{"size": []int{landSide, landHeight, landSide}, "spacing": spacing, "line": line})
}

func grain() ([]byte, error) {
	return grey(128, func(u, v float32) float32 {
		shade := float32(0.5)
		for _, period := range []int{4, 8, 16, 32, 64, 128} {
			shade += 0.11 * noise(u*float32(period), v*float32(period), period)
		}
		return shade
	})
}

// crate is planks, a frame and a brace.
func crate() ([]byte, error) {
	return grey(64, func(u, v float32) float32 {
		inside := min(u, v, 1-u, 1-v, max(u-v, v-u)+0.04)
		switch wood := 0.06 * noise(5*u, 40*v, 1000); {
		case inside < 0.13:
			return 0.92 + wood
		case inside < 0.16 || int(v*64)%12 == 1:
			return 0.42
		default:
			return 0.72 + wood
		}
	})
}
