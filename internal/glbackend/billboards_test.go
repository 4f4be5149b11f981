//go:build cgo && linux

package glbackend

import (
	"math"
	"testing"
	"unsafe"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
)

// spray adds one white billboard.
func (s *stage) spray(texture *drawlist.Texture, style drawlist.SprayStyle, b drawlist.PackedBillboard) {
	style.Packed, b.RG, b.BA = true, drawlist.Pair(1, 1), drawlist.Pair(1, 1)
	out := s.Spray(drawlist.Spray{Count: 1, Texture: texture, Style: style})
	*(*drawlist.PackedBillboard)(unsafe.Pointer(&out[0])) = b
}

func TestBillboardsTurnStretchFlipFadeAndTakeLight(t *testing.T) {
	s := newStage(t)
	white := &drawlist.Texture{Width: 1, Height: 1, Pixels: []byte{255, 255, 255, 255}}
	redOverBlue := &drawlist.Texture{Width: 1, Height: 2, Nearest: true, Pixels: []byte{255, 0, 0, 255, 0, 0, 255, 255}}
	type style = drawlist.SprayStyle
	type packed = drawlist.PackedBillboard
	p := s.frame(func(l *drawlist.List) {
		l.Sky, l.Ground = [3]float32{0.25, 0.5, 0}, [3]float32{0.25, 0.5, 0}
		s.put(shapes.Quad(false), flat(0, 0, 0), at(0, 0, -1))
		s.spray(redOverBlue, style{}, packed{Position: geom.V3(-3, 3, 0), Size: 2, Turn: math.Float32bits(math.Pi / 2)})
		s.spray(redOverBlue, style{Facing: drawlist.Stretched}, packed{Position: geom.V3(3, 3, 0), Size: 1, Turn: drawlist.Pair(3, 0)})
		s.spray(redOverBlue, style{Columns: 1, Rows: 2}, packed{Position: geom.V3(-3, 0, 0), Size: 2, Frame: drawlist.FrameSteps * 5 / 4})
		s.spray(white, style{Softness: 2}, packed{Size: 2})
		s.spray(white, style{Lit: true}, packed{Position: geom.V3(3, 0, 0), Size: 2})
		s.spray(white, style{Facing: drawlist.Level}, packed{Position: geom.V3(0, -3, 0), Size: 2})
	})
	p.want("a quarter turn takes the top to the left", -3.5, 3, 1, 0, 0)
	p.want("a streak's head", 3.3, 3, 1, 0, 0)
	p.want("its tail", -0.3, 3, 0, 0, 1)
	p.want("beside it", 1, 2.3, 0, 0, 0)
	p.want("the last frame, on its way to the first", -3, 0.5, 0.25, 0, 0.75)
	p.want("half the softness from a wall", 0, 0, 0.5, 0.5, 0.5)
	p.want("beside the wall", 0.8, 0, 1, 1, 1)
	p.want("lit", 3, 0, 0.25, 0.5, 0)
	p.want("level, and so edge on", 0, -2.5, 0, 0, 0)

	p = s.frame(func(l *drawlist.List) {
		l.Alone, l.World = true, drawlist.Placement{Origin: geom.V2(32, 32), Axis: geom.V2(8, 0)}
		s.spray(redOverBlue, style{}, packed{Position: geom.V3(2, 2, 0), Size: 2})
	})
	p.want("in 2D, the top", 2, -1.5, 1, 0, 0)
	p.want("in 2D, the bottom", 2, -2.5, 0, 0, 1)
}
