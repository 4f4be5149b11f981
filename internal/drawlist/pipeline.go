package drawlist

import "github.com/carina-engine/carina/internal/format/renderpath"

// Pipeline says how a view's calls become a picture.
type Pipeline struct {
	// Path is drawn for each camera. Without one, surfaces go straight into the frame.
	Path *renderpath.Path
	Post Post
	// Debug replaces the shading of every surface.
	Debug DebugShading
	// NoShadows is set by a render path that draws none.
	NoShadows bool
}

// DebugShading is a way to look at surfaces other than lit.
type DebugShading uint8

// The kinds of debug shading.
const (
	Shaded DebugShading = iota
	ShowNormals
	ShowCascades
	ShowWireframe
)

// Post holds the settings that a path reads. Its zero value turns everything off.
type Post struct {
	Exposure              float32 // 0 stands for 1
	ToneMap               ToneMap
	Bloom, BloomThreshold float32
	Samples               int // of MSAA
	FXAA                  bool
	Automatic             bool // the device chooses Samples and FXAA
	Dither                bool
	Time                  float32

	Variables map[string][4]float32 // in place of the path's own values
	Images    map[string]*Texture   // by the IDs in Path.Images
}

// ToneMap is a curve from light to what a display shows.
type ToneMap uint8

// The curves.
const (
	Clipped ToneMap = iota
	Neutral
	ACES
	AgX
)
