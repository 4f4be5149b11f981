//go:build cgo && linux

package glbackend

import (
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

func TestSpritesBeyondABufferTextureAreDrawnInPages(t *testing.T) {
	s := newStage(t)
	s.sink.renderer.maxTexels = 3 * texelsPerSprite
	white := &drawlist.Texture{Width: 1, Height: 1, Pixels: []byte{255, 255, 255, 255}, Format: drawlist.Data}
	picture := s.frame(func(l *drawlist.List) {
		l.Alone = true
		for i := range 8 {
			l.Sprites = append(l.Sprites, drawlist.Quad{
				Origin: geom.V2(float32(8*i), 0), Across: geom.V2(8, 0), Down: geom.V2(0, 8),
				Color: [4]uint8{uint8(10 + i), 0, 0, 255}, Region: [4]float32{0, 0, 1, 1},
			})
		}
		l.Flat.Layers = []drawlist.Layer{{Texture: white, Count: 2}, {Texture: white, First: 2, Count: 4}, {Texture: white, First: 6, Count: 2}}
	})
	for i := range 8 {
		if got := picture.RGBAAt(8*i+4, 4); int(got.R) != 10+i {
			t.Errorf("sprite %d shows %v", i, got)
		}
	}
}
