// Command art draws the sheet of examples/sprites: go run ./examples/sprites/art
package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"math/rand/v2"
	"os"
)

const side = 16 // of a frame

var (
	none   = color.NRGBA{}
	ink    = rgb(0x22202e)
	grass  = rgb(0x5c9e4a)
	leaves = rgb(0x2f7044)
	gold   = rgb(0xffcd3c)
)

func rgb(v uint32) color.NRGBA { return color.NRGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 0xff} }

func shade(c color.NRGBA, factor float64) color.NRGBA {
	channel := func(v uint8) uint8 { return uint8(min(float64(v)*factor, 0xff)) }
	return color.NRGBA{channel(c.R), channel(c.G), channel(c.B), c.A}
}

// ball is an outlined ellipse that is lit from the top left.
func ball(x, y, width, height float64, c color.NRGBA) color.NRGBA {
	switch {
	case math.Hypot(x/(width+1), y/(height+1)) > 1:
		return none
	case math.Hypot(x/width, y/height) > 1:
		return ink
	}
	return shade(c, 1-0.17*math.Round(x/width+y/height))
}

func over(layers ...color.NRGBA) color.NRGBA {
	for _, c := range layers {
		if c != none {
			return c
		}
	}
	return none
}

func where(inside bool, c color.NRGBA) color.NRGBA {
	if inside {
		return c
	}
	return none
}

// texel gives a frame's colour at x, y from its centre. The sheet's rows are tiles, the hero, a coin and a spark.
func texel(frame int, x, y, noise float64) color.NRGBA {
	step, far := float64(frame%4), max(math.Abs(x), math.Abs(y))
	ground := over(where(noise < 0.1, shade(grass, 0.9)), where(noise > 0.95, shade(grass, 1.12)), grass)
	switch {
	case frame == 0:
		return ground
	case frame == 1:
		return over(where(math.Hypot(x+3.5, y-2.5) < 1.1, rgb(0xfff3d6)), where(math.Hypot(x-3.5, y+3.5) < 1.1, rgb(0xf5a3c0)), ground)
	case frame == 2:
		mortar := math.Mod(y+7.5, 4) == 3 || math.Mod(x+7.5+4*math.Floor((y+8)/4), 8) == 7
		return over(where(mortar, rgb(0x4b4a5e)), shade(rgb(0x8b8ba3), 0.93+0.1*math.Round(noise)))
	case frame == 3: // a panel for nine-slices
		return over(where(far < 6, color.NRGBA{0x2b, 0x28, 0x40, 0xe0}), where(far < 7, rgb(0xd9b779)), where(math.Abs(x)+math.Abs(y) < 15, ink))
	case frame < 8:
		squash := math.Sin(step * math.Pi / 2)
		eyes := (x == 0.5 || x == 3.5) && math.Abs(y-1-squash) < 1
		return over(where(eyes, ink), ball(x, y-2-squash, 5.6+squash, 5-squash, rgb(0x62c6f2)))
	case frame < 12:
		return ball(x, y, 1+3*math.Abs(math.Cos(step*math.Pi/4)), 4.2, gold)
	case frame < 16:
		return where(math.Abs(math.Hypot(x, y)-2.5-1.6*step) < 1.3-0.25*step, shade(gold, 1-0.15*step))
	case frame == 16:
		return over(ball(x, y+2, 6.6, 5, shade(leaves, 0.92+0.16*math.Round(noise))), where(y > 0 && math.Abs(x) < 2, rgb(0x6b4630)))
	}
	return none
}

func main() {
	sheet, random := image.NewNRGBA(image.Rect(0, 0, 4*side, 5*side)), rand.New(rand.NewPCG(1, 2))
	for y := range sheet.Rect.Dy() {
		for x := range sheet.Rect.Dx() {
			sheet.SetNRGBA(x, y, texel(y/side*4+x/side, float64(x%side)-7.5, float64(y%side)-7.5, random.Float64()))
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, sheet)
	if err == nil {
		err = os.WriteFile("examples/sprites/textures/sheet.png", file.Bytes(), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
