package ecs

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/ecsx.
func init() {
	inside.Lend("ecs.appendLayout", (*World).appendLayout)
	inside.Lend("ecs.restoreLayout", (*World).restoreLayout)
	inside.Lend("ecs.splitLayout", (*World).splitLayout)
	inside.Lend("ecs.joinLayout", (*World).joinLayout)
	inside.Lend("ecs.complete", (*World).complete)
	inside.Lend("ecs.requirer", (*World).requirer)
	inside.Lend("ecs.fork", (*World).fork)
	inside.Lend("ecs.join", (*World).join)
}
