package physics

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/physicsx.
func init() {
	inside.Lend("physics.appendCharacter", (*Plugin).appendCharacter)
	inside.Lend("physics.setCharacter", (*Plugin).setCharacter)
	inside.Lend("physics.replayCharacter", (*Plugin).replayCharacter)
}
