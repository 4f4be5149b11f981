package drawlist

// Flat is what a frame draws in 2D, over the scene.
type Flat struct {
	Overlay []Vertex2D // triangles
	Atlas   *Texture   // the Coverage texture that Overlay samples
}

func (f *Flat) reset() { f.Overlay = f.Overlay[:0] }

// Vertex2D is a corner of an overlay triangle.
type Vertex2D struct {
	X, Y  float32  // in device pixels from the top left
	U, V  float32  // in texels, so that the atlas may grow in mid-frame
	Color [4]uint8 // sRGB
}
