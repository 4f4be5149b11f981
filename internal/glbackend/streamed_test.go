//go:build cgo && linux

package glbackend

import (
	"bytes"
	"testing"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
)

func TestAStreamedTextureFollowsItsPixelsAndItsSize(t *testing.T) {
	s, quad, m := newStage(t), shapes.Quad(false), flat(1, 1, 1)
	m.Texture = &drawlist.Texture{Streamed: true}
	for channel, size := range []int{2, 2, 5} {
		texel := [4]byte{3: 255}
		texel[channel] = 255
		m.Texture.Width, m.Texture.Height, m.Texture.Pixels = size, size, bytes.Repeat(texel[:], size*size)
		m.Texture.Version++
		p := s.frame(func(*drawlist.List) { s.put(quad, m, sized(0, 0, 0, 8, 8)) })
		p.want("the newest picture", 2, 2, float64(texel[0]/255), float64(texel[1]/255), float64(texel[2]/255))
	}
}
