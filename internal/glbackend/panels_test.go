//go:build cgo && linux

package glbackend

import (
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/internal/drawlist"
)

func stripe(i int, rgba uint32) drawlist.Panel {
	return drawlist.Panel{
		Box: [4]float32{float32(4 * i), 0, float32(4*i + 4), 8}, Colors: [4]uint32{rgba, rgba, rgba, rgba}, Flags: drawlist.Untextured,
	}
}

func TestPanelsReadTheirOwnTexturesWithinTheirRegions(t *testing.T) {
	s := newStage(t)
	panels := &drawlist.Panels{Batches: []drawlist.PanelBatch{{Count: drawlist.PanelTextures}}}
	for i := range drawlist.PanelTextures {
		// The green texel lies beside the region, and must not bleed into it.
		panels.Batches[0].Textures[i] = &drawlist.Texture{
			Width: 2, Height: 1, Pixels: []byte{uint8(100 + 10*i), 0, 0, 255, 0, 255, 0, 255}, Format: drawlist.Data,
		}
		p := stripe(i, 0xFFFFFFFF)
		p.Flags, p.Slot, p.From, p.Region = 0, uint32(i), [4]float32{0, 0, 1, 1}, [4]uint16{0, 0, 1, 1}
		panels.List = append(panels.List, p)
	}
	panels.List = append(panels.List, drawlist.Panel{
		Box: [4]float32{0, 8, 32, 40}, Colors: [4]uint32{0xFF000000, 0xFF0000FF, 0xFFFF0000, 0xFFFF00FF}, Flags: drawlist.Untextured,
	})
	picture := s.frame(func(l *drawlist.List) { l.Panels = panels })
	for x := range 32 {
		if got, want := picture.RGBAAt(x, 4), (color.RGBA{uint8(100 + x/4*10), 0, 0, 255}); got != want {
			t.Errorf("column %d shows %v, want %v", x, got, want)
		}
	}
	// Red rises to the right and blue downwards: 255 * 24.5/32 and 255 * 8.5/32.
	if got := picture.RGBAAt(24, 16); got != (color.RGBA{195, 0, 68, 255}) {
		t.Errorf("the gradient shows %v", got)
	}
}

func TestTheDeviceFollowsChangesToPanels(t *testing.T) {
	for _, most := range []int{1 << 10, 5} {
		s, random := newStage(t), rand.New(rand.NewPCG(1, 2))
		s.sink.renderer.maxTexels = most * texelsPerPanel
		panels := &drawlist.Panels{Batches: []drawlist.PanelBatch{{}, {First: 2}}}
		for round := range 24 {
			count := 3 + random.IntN(12)
			panels.List = panels.List[:min(count, len(panels.List))]
			for i := range count {
				if i == len(panels.List) {
					panels.List = append(panels.List, drawlist.Panel{})
				} else if random.IntN(8) > 0 {
					continue
				}
				panels.List[i] = stripe(i, 0xFF000000|uint32(10*round+10))
				panels.Touch(i, i+1)
			}
			picture := s.frame(func(l *drawlist.List) { l.Alone, l.Panels = true, panels })
			for i := range 15 {
				var want uint8
				if i < count {
					want = uint8(panels.List[i].Colors[0])
				}
				if got := picture.RGBAAt(4*i+2, 4).R; got != want {
					t.Fatalf("with room for %d, round %d: panel %d shows %d, want %d", most, round, i, got, want)
				}
			}
		}
	}
}
