package systems

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/systemsx.
func init() {
	inside.Lend("systems.beforeTick", (*Scheduler).beforeTick)
	inside.Lend("systems.force", (*Scheduler).force)
	inside.Lend("systems.isStepping", (*Scheduler).isStepping)
}
