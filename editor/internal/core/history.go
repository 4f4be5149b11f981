package core

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/snapshot"
)

type state struct {
	world     snapshot.Snapshot
	selection []ecs.Entity
}

type history struct {
	undo, redo []*state
	played     *state
	depth      int
}

func (c *Core) take() *state {
	s := &state{selection: c.selection}
	c.Fail(c.App.Snapshots.Take(&s.world))
	return s
}

func (c *Core) put(s *state) {
	c.Fail(c.App.Snapshots.Restore(&s.world))
	c.Select(s.selection...)
	c.WorldChanged.Emit()
}

// Change runs a function that changes the world, as one step of the history.
// After an error nothing has changed, and the error has been shown. Within another
// change or a gesture it is part of that one's step. While the game plays it is no
// step, and goes at the stop.
func (c *Core) Change(label string, do func() error) error {
	g := c.Begin(label)
	if err := do(); err != nil {
		g.Cancel()
		return c.shown(err)
	}
	g.End()
	return nil
}

// Gesture is a step that takes several frames, such as a drag.
type Gesture struct {
	c      *Core
	before *state
	over   bool
}

// Begin starts a gesture. Until it ends, changes take no snapshot, so they are cheap
// enough for each frame, and one that fails is not rolled back.
func (c *Core) Begin(_ string) *Gesture {
	g := &Gesture{c: c}
	if c.depth++; c.depth == 1 {
		g.before = c.take()
	}
	return g
}

// End makes all that has changed since Begin one step. It does nothing if the
// gesture is over, as it is after an undo, a save or a change of mode.
func (g *Gesture) End() {
	if c := g.c; !g.over {
		g.over = true
		if c.depth--; g.before != nil && c.mode == Editing {
			c.undo, c.redo = append(c.undo, g.before), nil
		}
		c.Select(c.selection...)
		c.WorldChanged.Emit()
		c.DocumentsChanged.Emit()
	}
}

// Cancel puts back what was there at Begin, unless the gesture is over.
func (g *Gesture) Cancel() {
	if !g.over {
		g.over = true
		if g.c.depth--; g.before != nil {
			g.c.put(g.before)
		}
	}
}

func (c *Core) travel(from, to *[]*state) bool {
	n := len(*from) - 1
	if n < 0 || c.mode != Editing {
		return false
	}
	s := (*from)[n]
	*from, *to = (*from)[:n], append(*to, c.take())
	c.put(s)
	c.DocumentsChanged.Emit()
	return true
}
