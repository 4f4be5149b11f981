package files

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/filesx.
func init() {
	inside.Lend("files.setInteractive", (*Plugin).setInteractive)
}
