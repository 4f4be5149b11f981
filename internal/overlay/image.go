package overlay

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// CheckImage loads an Image item's file, and tests its region and border.
func (p *Painter) CheckImage(it *Item) error {
	texture, err := p.Files.Image(it.File)
	// The size of a camera's or a film's picture is known only once it is drawn.
	if err == nil && texture.Format != drawlist.Rendered && !texture.Streamed {
		_, err = slicing(texture, it)
	}
	return err
}

// slicing returns an item's region, if that has room for its border.
func slicing(texture *drawlist.Texture, it *Item) ([4]float32, error) {
	r, err := Region(texture, it.Region)
	if b := it.Border; err == nil && !(min(b[0], b[1], b[2], b[3]) >= 0 && b[0]+b[2] < r[2] && b[1]+b[3] < r[3]) {
		err = fmt.Errorf("the border %v (left, top, right, bottom) leaves no middle in %vx%v texels of %s", b, r[2], r[3], texture.Name)
	}
	return r, err
}

// image draws up to nine slices. Borders shrink together where they would meet.
func (p *Painter) image(it *Item, color [4]uint8) {
	texture, _ := p.Files.Image(it.File)
	r, err := slicing(texture, it)
	if err != nil {
		return // the file has changed since the item was checked, or a camera's picture is too small
	}
	size := geom.V2(cmp.Or(it.B.X, r[2]), cmp.Or(it.B.Y, r[3]))
	var to, from [2][4]float32
	for axis, span := range [...][2]float32{{it.A.X, size.X}, {it.A.Y, size.Y}} {
		near, far, scale := it.Border[axis], it.Border[axis+2], it.Size
		if length := max(span[1], -span[1]); (near+far)*scale > length {
			scale = length / (near + far)
		}
		if span[1] < 0 {
			scale = -scale
		}
		to[axis] = [4]float32{span[0], span[0] + near*scale, span[0] + span[1] - far*scale, span[0] + span[1]}
		from[axis] = [4]float32{r[axis], r[axis] + near, r[axis] + r[axis+2] - far, r[axis] + r[axis+2]}
	}
	v := drawlist.Vertex2D{Ink: drawlist.ImageInk, Color: color}
	if it.Nearest {
		v.Ink = drawlist.NearestInk
	}
	for slice := range 9 {
		x, y := slice%3, slice/3
		if to[0][x] == to[0][x+1] || to[1][y] == to[1][y+1] {
			continue
		}
		a, b := geom.V2(from[0][x], from[1][y]), geom.V2(from[0][x+1], from[1][y+1])
		v.Shape = [4]float32{a.X, a.Y, b.X - a.X, b.Y - a.Y}
		p.quad(v, p.corners(geom.V2(to[0][x], to[1][y]), geom.V2(to[0][x+1], to[1][y+1])), rectangle(a, b), nil, texture)
	}
}
