//go:build cgo && linux

package glbackend

import (
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
)

func TestATableIsKeptUpdatedAndSplitOnASmallDevice(t *testing.T) {
	s := newStage(t)
	table, batch := drawlist.Table{Symmetric: true}, drawlist.Batch{Mesh: shapes.Quad(false), Material: flat(1, 1, 1)}
	table.Grow(200)
	put := func(row uint32, x, y, mirror float32, tint drawlist.Tint) {
		look := drawlist.Plain(tint)
		table.Set(row, placed(geom.V3(x, y, 0), geom.QuatIdentity(), geom.V3(mirror, 1, 1)), &look)
	}
	rows := []uint32{199, 0, 70, 71, 130}
	for i, row := range rows {
		put(row, float32(i)-2, 0, float32(1-i%2*2), drawlist.White())
	}
	draw := func(l *drawlist.List) { l.DrawRows(&batch, &table, rows) }
	all := s.sink.renderer.maxTexels
	for i, texels := range []int{all, all, 2 * texelsPerMatrix, all} {
		s.sink.renderer.maxTexels = texels
		y, red := float32(i)-1.5, float64(i%2)
		put(130, 3, y, 1, drawlist.Tint{uint16(i%2) * 0xffff, 0xffff, 0, 0xffff})
		shot := s.frame(draw)
		shot.want("the row that changes", 3, float64(y), red, 1, 0)
		shot.want("where it was", 3, float64(y)-1, 0, 0, 0)
		for x := -2.0; x < 2; x++ {
			shot.want("a row that stays, mirrored or not", x, 0, 1, 1, 1)
		}
	}
}
