package console

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/consolex.
func init() {
	inside.Lend("console.accepts", (*Plugin).accepts)
	inside.Lend("console.addLoader", (*Plugin).addLoader)
	inside.Lend("console.intercept", (*Plugin).intercept)
	inside.Lend("console.unknownClass", (*Plugin).unknownClass)
	inside.Lend("console.onReplay", (*Plugin).onReplay)
	inside.Lend("console.record", (*Session).record)
	inside.Lend("console.sourceScene", (*Session).sourceScene)
	inside.Lend("console.blank", blank)
	inside.Lend("console.incomplete", incomplete)
}
