// Package heights gives a terrain's grid to what draws it and what collides
// with it, from numbers or from a picture.
package heights

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/picture"
)

// MaxSide is the most samples that a grid has each way.
const MaxSide = 4097

// Grid is rows of heights along X, from the row at -Z on. The diagonal of a
// cell joins its corners at (+X, -Z) and (-X, +Z).
type Grid struct {
	Heights       []float32 // not to be changed
	Columns, Rows int
}

// Of returns the grid of a picture, or else of some heights, whose values it
// does not look at. With no columns they are a square, and with neither a
// picture nor heights the grid is flat.
func Of(assets *asset.Server, file asset.ID, heights []float32, columns int) (Grid, error) {
	switch {
	case file != "" && len(heights) > 0:
		return Grid{}, errors.New("it has both heights and a heightmap; empty one of them")
	case file != "":
		return asset.Load(assets, file, decode)
	case len(heights) == 0:
		return Grid{make([]float32, 4), 2, 2}, nil
	case columns == 0:
		if columns = int(math.Sqrt(float64(len(heights)))); columns*columns != len(heights) {
			return Grid{}, fmt.Errorf("%d heights do not make a square; set columns to the length of a row", len(heights))
		}
	case columns < 0 || len(heights)%columns != 0:
		return Grid{}, fmt.Errorf("%d heights do not make whole rows of %d columns", len(heights), columns)
	}
	g := Grid{heights, columns, len(heights) / columns}
	return g, checkSides(g.Columns, g.Rows)
}

func checkSides(columns, rows int) error {
	if min(columns, rows) < 2 || max(columns, rows) > MaxSide {
		return fmt.Errorf("there are %d by %d heights, but must be from 2 to %d each way", columns, rows, MaxSide)
	}
	return nil
}

func decode(data []byte) (Grid, error) {
	size, err := picture.Size(data)
	if err == nil {
		err = checkSides(size.X, size.Y)
	}
	if err != nil {
		return Grid{}, err
	}
	var img image.Image
	if bytes.HasPrefix(data, []byte("\x89PNG")) { // 8 bits would turn slopes into steps
		img, err = png.Decode(bytes.NewReader(data))
	} else {
		img, err = picture.Decode(data)
	}
	if err != nil {
		return Grid{}, err
	}
	g := Grid{make([]float32, 0, size.X*size.Y), size.X, size.Y}
	for y := range size.Y {
		for x := range size.X {
			g.Heights = append(g.Heights, float32(red(img.At(x, y)))/0xffff)
		}
	}
	return g, nil
}

// red returns a colour's first channel, whatever its alpha.
func red(c color.Color) uint32 {
	switch c := c.(type) {
	case color.NRGBA:
		return uint32(c.R) * 0x101
	case color.NRGBA64:
		return uint32(c.R)
	}
	r, _, _, _ := c.RGBA()
	return r
}

// At returns the height on the grid's triangles, where u and v run from 0 to 1
// along X and Z. Beyond that it is the height at the rim.
func (g Grid) At(u, v float32) float32 {
	cell := func(share float32, count int) (int, float32) {
		if !(share > 0) {
			return 0, 0
		}
		at := float32(min(share, 1) * float32(count-1))
		i := min(int(at), count-2)
		return i, at - float32(i)
	}
	x, s := cell(u, g.Columns)
	z, t := cell(v, g.Rows)
	near, far := g.Heights[z*g.Columns+x:], g.Heights[(z+1)*g.Columns+x:]
	if s+t <= 1 {
		return near[0] + float32(s*(near[1]-near[0])) + float32(t*(far[0]-near[0]))
	}
	return far[1] + float32((1-s)*(far[0]-far[1])) + float32((1-t)*(near[1]-far[1]))
}
