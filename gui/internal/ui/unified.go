package ui

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// parseDims fills dims from CEGUI's braces, or from a plain list such as
// "10 50% 100%-20".
func parseDims(text string, dims []Dim) error {
	if strings.Contains(text, "{") {
		var buffer [8]float32
		values := buffer[:2*len(dims)]
		err := cegui.ParseUnified(text, values)
		for i := range dims {
			dims[i] = Dim{values[2*i], values[2*i+1]}
		}
		return err
	}
	words := splitList(text)
	if len(words) != len(dims) {
		return fmt.Errorf("%q has %d dimensions, but needs %d, each such as 20, 50%%, 100%%-20 or {0.5,10}", text, len(words), len(dims))
	}
	for i, word := range words {
		percent, pixels, relative := strings.Cut(word, "%")
		if !relative {
			percent, pixels = "0", word
		} else if pixels == "" {
			pixels = "0"
		}
		scale, err := cegui.ParseNumber(percent)
		offset, offsetErr := cegui.ParseNumber(pixels)
		if err != nil || offsetErr != nil {
			return fmt.Errorf("%q is not a dimension such as 20, 50%%, 100%%-20 or {0.5,10}", word)
		}
		dims[i] = Dim{scale / 100, offset}
	}
	return nil
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r <= ' ' })
}

// ParseDim reads "{0.5,10}" or "50%+10".
func ParseDim(text string) (Dim, error) {
	var d [1]Dim
	err := parseDims(text, d[:])
	return d[0], err
}

// ParsePair reads "{{0.5,10},{0,20}}" or "50%+10 20".
func ParsePair(text string) (Pair, error) {
	var d [2]Dim
	err := parseDims(text, d[:])
	return Pair{d[0], d[1]}, err
}

// ParseArea reads the left, top, right and bottom edges.
func ParseArea(text string) (Area, error) {
	var d [4]Dim
	err := parseDims(text, d[:])
	return Area{Pair{d[0], d[1]}, Pair{d[2].plus(d[0], -1), d[3].plus(d[1], -1)}}, err
}

func (d Dim) plus(e Dim, sign float32) Dim {
	return Dim{d.Scale + float32(sign*e.Scale), d.Offset + float32(sign*e.Offset)}
}

// String returns CEGUI's spelling.
func (d Dim) String() string { return "{" + FormatNumber(d.Scale) + "," + FormatNumber(d.Offset) + "}" }

// String returns CEGUI's spelling.
func (p Pair) String() string { return "{" + p.X.String() + "," + p.Y.String() + "}" }

// String returns CEGUI's spelling: the left, top, right and bottom edges.
func (a Area) String() string {
	p := a.Position
	return fmt.Sprintf("{%v,%v,%v,%v}", p.X, p.Y, p.X.plus(a.Size.X, 1), p.Y.plus(a.Size.Y, 1))
}

// String returns CEGUI's spelling.
func (m Margin) String() string {
	return fmt.Sprintf("{top:%v,left:%v,bottom:%v,right:%v}", m.Top, m.Left, m.Bottom, m.Right)
}

// parseMargin reads CEGUI's spelling, or one dimension for all sides, two for
// across and down, or four for left, top, right and bottom.
func parseMargin(text string) (Margin, error) {
	var d [4]Dim
	if strings.Contains(text, "top:") {
		for _, label := range [...]string{"top:", "left:", "bottom:", "right:"} {
			text = strings.Replace(text, label, "", 1)
		}
		err := parseDims(text, d[:])
		return Margin{Top: d[0], Left: d[1], Bottom: d[2], Right: d[3]}, err
	}
	n := len(splitList(text))
	if strings.Contains(text, "{") {
		n /= 2
	}
	if n != 1 && n != 2 {
		n = 4
	}
	err := parseDims(text, d[:n])
	return Margin{d[0], d[1%n], d[2%n], d[3%n]}, err
}

func parsePadding(text string) (geom.Vec2, error) {
	words := splitList(text)
	if len(words) != 1 && len(words) != 2 {
		return geom.Vec2{}, fmt.Errorf("%q is not one number of pixels, or two for across and down", text)
	}
	x, err := cegui.ParseNumber(words[0])
	if err != nil {
		return geom.Vec2{}, err
	}
	y, err := cegui.ParseNumber(words[len(words)-1])
	return geom.V2(x, y), err
}

func formatPadding(v geom.Vec2) string { return FormatNumber(v.X) + " " + FormatNumber(v.Y) }

// parseSides reads pixels for all sides, for across and down, or for left, top, right and bottom.
func parseSides(text string) (sides [4]float32, err error) {
	list, err := parseNumbers(text)
	n := len(list)
	if err != nil || n != 1 && n != 2 && n != 4 {
		return sides, fmt.Errorf("%q is not one number of pixels, two for across and down, or four for left, top, right and bottom", text)
	}
	return [4]float32{list[0], list[1%n], list[2%n], list[3%n]}, nil
}

func formatSides(sides [4]float32) string {
	if sides[0] == sides[2] && sides[1] == sides[3] {
		return formatNumbers(sides[:2])
	}
	return formatNumbers(sides[:])
}
