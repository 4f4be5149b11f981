package level

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/levelx.
func init() {
	inside.Lend("level.inherited", (*Plugin).inherited)
}
