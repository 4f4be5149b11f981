package drawlist

import "testing"

func TestAnOverrideKeepsWhatItLeavesEmpty(t *testing.T) {
	own, other := new(Texture), new(Texture)
	under := Material{
		Color: [4]float32{0.5, 1, 1, 1}, Texture: own, MetalRoughTexture: own, Metallic: 1, NormalTexture: own, NormalScale: 2,
		Emissive: [3]float32{1}, Alpha: Mask, Cutoff: 0.3, DoubleSided: true, Transmission: 1, IOR: 2,
	}
	under.Mappings[ColorMap].Second, under.Mappings[NormalMap].Second = true, true
	over := Material{Color: [4]float32{0.5, 0.5, 1, 1}, Texture: other, Gloss: 0.5, NormalScale: 1}

	want := under
	want.Color, want.Texture, want.Mappings[ColorMap] = [4]float32{0.25, 0.5, 1, 1}, other, Mapping{}
	if got := under.With(&over); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	over.Replaces, over.ForcesAlpha = true, true
	want = over
	want.DoubleSided = true
	if got := under.With(&over); got != want {
		t.Errorf("replaced: got %+v, want %+v", got, want)
	}
}
