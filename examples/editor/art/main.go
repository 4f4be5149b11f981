// Art writes the island's heights and colours.
package main

import (
	"errors"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
	"path/filepath"
)

//go:generate go run . ../textures

const side = 129

func smooth(from, to, x float64) float64 {
	t := min(max((x-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// height goes from 0 to 1 over a square from -1 to 1: a level meadow, with hills behind it.
func height(x, z float64) float64 {
	around := math.Atan2(z, x)
	shore := math.Hypot(x, z) + 0.05*math.Sin(3*around+1) + 0.03*math.Sin(5*around)
	hill := func(cx, cz, radius float64) float64 { return smooth(radius, 0, math.Hypot(x-cx, z-cz)) }
	bumps := 0.012 * math.Sin(17*x+2*math.Sin(9*z)) * math.Cos(15*z) * smooth(0.25, 0.5, shore)
	return smooth(0.95, 0.5, shore) * (0.4 + 0.5*hill(-0.3, -0.42, 0.42) + 0.25*hill(0.35, -0.45, 0.3) + bumps)
}

func ground(x, z float64) color.Color {
	h := height(x, z)
	rgb := [3]float64{222, 203, 150}
	blend := func(to [3]float64, share float64) {
		for i := range rgb {
			rgb[i] += (to[i] - rgb[i]) * share
		}
	}
	blend([3]float64{108, 152, 72}, smooth(0.31, 0.36, h))
	blend([3]float64{78, 126, 62}, smooth(0.42, 0.7, h))
	blend([3]float64{160, 134, 94}, smooth(0.11, 0.06, math.Hypot(x-0.1, z-0.2)))
	return color.RGBA{uint8(rgb[0]), uint8(rgb[1]), uint8(rgb[2]), 255}
}

func write(name string, picture image.Image) error {
	f, err := os.Create(filepath.Join(os.Args[1], name))
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(f, picture), f.Close())
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: art FOLDER")
	}
	heights, colours := image.NewGray16(image.Rect(0, 0, side, side)), image.NewRGBA(image.Rect(0, 0, side, side))
	for row := range side {
		for column := range side {
			x, z := 2*float64(column)/(side-1)-1, 2*float64(row)/(side-1)-1
			heights.SetGray16(column, row, color.Gray16{uint16(height(x, z) * math.MaxUint16)})
			colours.Set(column, row, ground(x, z))
		}
	}
	if err := errors.Join(write("heights.png", heights), write("ground.png", colours)); err != nil {
		log.Fatal(err)
	}
}
