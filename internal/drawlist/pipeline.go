package drawlist

// Pipeline says how a view's calls become a picture.
type Pipeline struct {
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
