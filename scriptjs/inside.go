package scriptjs

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/scriptjsx.
func init() {
	inside.Lend("scriptjs.check", (*Plugin).check)
	inside.Lend("scriptjs.checkExport", (*Plugin).checkExport)
	inside.Lend("scriptjs.newShell", (*Plugin).newShell)
}
