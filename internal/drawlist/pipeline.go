package drawlist

// Pipeline says how a view's calls become a picture.
type Pipeline struct {
	// Debug replaces the shading of every surface.
	Debug DebugShading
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
