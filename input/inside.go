package input

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/inputx.
func init() {
	inside.Lend("input.beginMap", (*Plugin).beginMap)
	inside.Lend("input.mapControl", (*Plugin).mapControl)
	inside.Lend("input.endMap", (*Plugin).endMap)
	inside.Lend("input.setScriptRunner", (*Plugin).setScriptRunner)
	inside.Lend("input.adopt", (*View).adopt)
	inside.Lend("input.postpone", (*Plugin).postpone)
	inside.Lend("input.lendPointer", (*Plugin).lendPointer)
	inside.Lend("input.coverPointerShape", (*Plugin).coverPointerShape)
	inside.Lend("input.setHost", (*Plugin).setHost)
	inside.Lend("input.setFrameSource", (*Plugin).setFrameSource)
}
