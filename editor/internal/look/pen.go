package look

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
)

const (
	density = 2                  // texels to a pixel
	side    = IconSize * density // of an icon, in texels
	cell    = side + 2*density
	columns = 14
	tint    = 0.3 // the opacity of what a stroke with ~ encloses
	radius  = 3   // of a button's corners
)

// coverage is how opaque each texel of an icon is.
type coverage [side][side]float32

// drawSheet returns a picture of all icons and of the buttons' frames, and its imageset.
func drawSheet() (picture, imageset string, err error) {
	names := slices.Sorted(maps.Keys(icons))
	frames := []struct {
		name string
		rim  float32
	}{{"Box", side}, {"BoxLine", 1}, {"BoxRing", 2}}
	sheet := image.NewNRGBA(image.Rect(0, 0, columns*cell, ((len(names)+len(frames))/columns+1)*cell))
	var set, encoded strings.Builder
	set.WriteString(`<Imageset version="2" name="Editor" imagefile="editor.png" density="2">`)
	list := func(name string, r image.Rectangle) {
		fmt.Fprintf(&set, `<Image name=%q xPos="%d" yPos="%d" width="%d" height="%d"/>`, name, r.Min.X, r.Min.Y, r.Dx(), r.Dy())
	}
	place := func(i int, c *coverage, ink geom.Color) image.Point {
		at := image.Pt(i%columns*cell+density, i/columns*cell+density)
		for y := range side {
			for x, alpha := range c[y] {
				sheet.SetNRGBA(at.X+x, at.Y+y, color.NRGBA{uint8(ink.R * 255), uint8(ink.G * 255), uint8(ink.B * 255), uint8(alpha*255 + 0.5)})
			}
		}
		return at
	}
	for i, name := range names {
		c, err := trace(icons[name].strokes)
		if err != nil {
			return "", "", fmt.Errorf("the icon %s: %w", name, err)
		}
		list(iconPrefix+name, image.Rect(0, 0, side, side).Add(place(i, c, icons[name].ink)))
	}
	for i, f := range frames {
		at, cuts := place(len(names)+i, frame(f.rim), plain), [...]int{0, radius * density, side - radius*density, side}
		for j, part := range [...]string{"Nw", "N", "Ne", "W", "C", "E", "Sw", "S", "Se"} {
			list(f.name+part, image.Rect(cuts[j%3], cuts[j/3], cuts[j%3+1], cuts[j/3+1]).Add(at))
		}
	}
	set.WriteString("</Imageset>")
	err = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, sheet)
	return encoded.String(), set.String(), err
}

// middle returns the middle of a texel, in pixels.
func middle(x, y int) geom.Vec2 { return geom.V2(float32(x)+0.5, float32(y)+0.5).Mul(1.0 / density) }

// cover is how much of a texel lies within an outline whose distance is negative inside.
func cover(distance float32) float32 { return geom.Clamp(0.5-distance*density, 0, 1) }

// frame draws the rim of a rounded square.
func frame(rim float32) *coverage {
	var c coverage
	for y := range side {
		for x := range side {
			p := middle(x, y)
			d := p.Distance(geom.V2(geom.Clamp(p.X, radius, IconSize-radius), geom.Clamp(p.Y, radius, IconSize-radius))) - radius
			c[y][x] = cover(d) - cover(d+rim)
		}
	}
	return &c
}

// trace draws strokes as the list of icons writes them.
func trace(strokes string) (*coverage, error) {
	var c coverage
	width := float32(1)
	for stroke := range strings.SplitSeq(strokes, ";") {
		verb, rest, _ := strings.Cut(strings.TrimSpace(stroke), " ")
		var numbers []float32
		for word := range strings.FieldsSeq(rest) {
			v, err := strconv.ParseFloat(word, 32)
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, float32(v))
		}
		if verb == "pen" && len(numbers) == 1 {
			width = numbers[0]
			continue
		}
		points := outline(strings.Trim(verb, "-~*"), numbers)
		if len(points) < 2 {
			return nil, fmt.Errorf("%q is no stroke", stroke)
		}
		var fill float32
		if strings.HasSuffix(verb, "*") {
			fill = 1
		} else if strings.HasSuffix(verb, "~") {
			fill = tint
		}
		c.draw(points, width, fill, verb[0] == '-')
	}
	return &c, nil
}

// outline returns the points of a stroke, or none if its numbers do not suit it.
func outline(verb string, n []float32) (points []geom.Vec2) {
	curve := func(rx, ry, from, to float32) {
		const steps = 20
		for i := range steps + 1 {
			sin, cos := math.Sincos(float64(from+(to-from)*float32(i)/steps) * math.Pi / 180)
			points = append(points, geom.V2(n[0]+rx*float32(cos), n[1]+ry*float32(sin)))
		}
	}
	switch {
	case (verb == "line" || verb == "shape") && len(n)%2 == 0 && len(n) >= 4:
		for pair := range slices.Chunk(n, 2) {
			points = append(points, geom.V2(pair[0], pair[1]))
		}
		if verb == "shape" {
			points = append(points, points[0])
		}
	case verb == "box" && len(n) == 4:
		return outline("shape", []float32{n[0], n[1], n[2], n[1], n[2], n[3], n[0], n[3]})
	case verb == "ring" && len(n) == 3:
		curve(n[2], n[2], 0, 360)
	case verb == "oval" && len(n) == 4:
		curve(n[2], n[3], 0, 360)
	case verb == "arc" && len(n) == 5:
		curve(n[2], n[2], n[3], n[4])
	}
	return points
}

// draw lays a line through some points, and fills what it encloses; or it erases that.
func (c *coverage) draw(points []geom.Vec2, width, fill float32, erase bool) {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = low.Min(p), high.Max(p)
	}
	texel := func(v float32) int { return int(geom.Clamp(v*density, 0, side)) }
	for y := texel(low.Y - width); y < texel(high.Y+width); y++ {
		for x := texel(low.X - width); x < texel(high.X+width); x++ {
			distance, inside := locate(middle(x, y), points)
			alpha := cover(distance - width/2)
			if inside {
				alpha = max(alpha, fill)
			}
			if erase {
				c[y][x] *= 1 - alpha
			} else {
				c[y][x] = max(c[y][x], alpha)
			}
		}
	}
}

// locate returns how far p is from a line, and whether the line goes round it.
func locate(p geom.Vec2, points []geom.Vec2) (distance float32, inside bool) {
	nearest := float32(math.MaxFloat32)
	for i, b := range points[1:] {
		a := points[i]
		along, to := b.Sub(a), p.Sub(a)
		off := to.Sub(along.Mul(geom.Clamp(to.Dot(along)/max(along.Dot(along), 1e-9), 0, 1)))
		nearest = min(nearest, off.Dot(off))
		if a.Y > p.Y != (b.Y > p.Y) && to.X < to.Y*along.X/along.Y {
			inside = !inside
		}
	}
	return float32(math.Sqrt(float64(nearest))), inside
}
