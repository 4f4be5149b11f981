package ecs

import "fmt"

// fork says that one system's work is about to be shared between goroutines.
// Until join with the same arguments, what they would race for panics:
// queueing in cmd, and sending or reading the events that access covers. A nil
// access covers all events, and cmd may be nil. The world must be frozen.
// Forks may nest, and overlap if their accesses do not conflict.
func (w *World) fork(access *Access, cmd *Commands) { w.countForks(access, cmd, 1) }

// join ends a fork.
func (w *World) join(access *Access, cmd *Commands) { w.countForks(access, cmd, -1) }

// The counts are not the world's, since a neighbouring system may go on
// sending its own events.
func (w *World) countForks(access *Access, cmd *Commands, by int32) {
	if cmd != nil {
		cmd.forks.Add(by)
	}
	for _, c := range w.mailboxes {
		if access == nil || access.writes.has(c.ID) {
			c.forks.Add(by)
		}
	}
}

func (c *Commands) checkUnforked() {
	if c.forks.Load() != 0 {
		panic("ecs: these Commands are shared between workers; use Spread, and the Commands of the Tick that each of its calls gets")
	}
}

// forkedEvents is the panic of a queue or reader that is used during a fork.
// Like wrongChunk, it costs the caller no call.
type forkedEvents struct{ c *component }

func (e forkedEvents) Error() string {
	if e.c.inbox {
		return fmt.Sprintf("ecs: Read of %v in work shared between workers; read before Spread or For", e.c)
	}
	return fmt.Sprintf("ecs: Send of %v in work shared between workers; use SendLater with the Commands of a Spread's call", e.c)
}
