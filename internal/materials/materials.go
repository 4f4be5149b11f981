// Package materials holds what the features that draw need of the Material component, and loads users' shaders.
package materials

import "github.com/carina-engine/carina/internal/drawlist"

// System brings every Resolved up to date. It runs in the FrameInterpolate stage, before render.looks.
const System = "render.materials"

// Resolved is derived from an entity's Material, and is for drawlist.Batch.Override. Equal materials have the
// same pointer. What it points to may change between frames, and pointers are used again, so their number
// follows the most different materials that there were at once: a map by pointer needs no pruning.
type Resolved struct {
	Material *drawlist.Material // nil if the entity has none, or a faulty one
}
