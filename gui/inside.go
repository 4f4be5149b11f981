package gui

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/guix.
func init() {
	inside.Lend("gui.setScriptCaller", (*Plugin).setScriptCaller)
}
