package text

import (
	"image"
	"math"
)

// maxFittedPixels is the size of an em beyond which a blurred row of pixels no longer shows.
const maxFittedPixels = 40

// DrawFitted is Draw for upright text that stands still, with an em of a width and a height. Small glyphs are
// stretched a little, so that the tops of lower-case and of capital letters lie between rows of pixels and are
// sharp. For a glyph that is OnGrid, with width as the grid, the stems are moved onto columns of pixels too.
func (z *Rasterizer) DrawFitted(face *Face, id uint32, width, height, shift, outline float32, onGrid bool) *image.Alpha {
	scale := height / float32(face.Upem())
	z.flatten(outlineOf(face, id), scale, 0)
	var low, high float32
	if height <= maxFittedPixels {
		low, high = topOf(face, 'x')*scale, topOf(face, 'H')*scale
	}
	var columns []column
	if onGrid {
		columns, _ = fitStems(face, id, width)
	}
	for i := range z.edges {
		for end := range z.edges[i] {
			p := &z.edges[i][end]
			p.X, p.Y = moved(columns, p.X*(width/height))+shift, -fitted(-p.Y, low, high)
		}
	}
	return z.fill(max(width, height), outline)
}

// topOf returns how high a letter reaches in the face's units, or 0.
func topOf(face *Face, r rune) (top float32) {
	if id, ok := face.NominalGlyph(r); ok {
		for _, s := range outlineOf(face, uint32(id)) {
			for _, p := range s.ArgsSlice() {
				top = max(top, p.Y)
			}
		}
	}
	return top
}

// fitted moves a height above the baseline so that low and high become whole. Low rather grows than shrinks,
// since small letters are then easier to read.
func fitted(y, low, high float32) float32 {
	newLow, newHigh := float32(math.Floor(float64(low)+0.625)), float32(math.Round(float64(high)))
	switch {
	case y <= 0 || low < 3:
		return y
	case y <= low:
		return y * newLow / low
	case high < low+1 || newHigh <= newLow:
		return y - low + newLow
	case y <= high:
		return newLow + (y-low)*(newHigh-newLow)/(high-low)
	}
	return y - high + newHigh
}
