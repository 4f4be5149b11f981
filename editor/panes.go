package editor

import "github.com/carina-engine/carina/editor/internal/core"

// openPanes puts the frame and the panes on the screen.
func openPanes(_ *core.Core) error {
	return nil
}
