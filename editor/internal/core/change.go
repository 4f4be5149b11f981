package core

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/level"
)

// Change runs a function that changes the world, as one step of the history, or as none
// if it leaves the world as it was. After an error nothing has changed, and the error
// has been shown.
//
// Within another change or a gesture it is part of that one's step, and only that one is
// rolled back. While the game plays it is no step, and goes at the stop.
func (c *Core) Change(label string, do func() error) error {
	return c.change(label, false, do)
}

// Changing reports whether the function of a change is running. Nothing can be undone,
// saved or opened then.
func (c *Core) Changing() bool { return c.nesting > 0 }

// change lets do replace the root if whole is set.
func (c *Core) change(label string, whole bool, do func() error) error {
	g := c.Begin(label)
	defer g.Cancel() // after an error or a panic
	if g.whole = whole; g.err != nil {
		return c.shown(g.err)
	}
	if err := c.nested(do); err != nil {
		if c.nesting > 0 {
			return err
		}
		return c.shown(err)
	}
	if !g.over {
		return c.shown(g.end())
	} else if c.nesting == 0 {
		c.worldChanged(c.selection)
	}
	return nil
}

func (c *Core) nested(do func() error) error {
	c.nesting++
	defer func() { c.nesting-- }()
	return do()
}

// Gesture is a step that takes several frames, such as a drag.
type Gesture struct {
	c         *Core
	label     string
	selection []ecs.Entity
	root      ecs.Entity
	source    asset.ID
	whole     bool
	over      bool
	err       error // why it could not begin
}

// Begin starts a gesture. Until it ends, changes take no snapshot, so they are cheap
// enough for each frame, and one that fails is not rolled back.
func (c *Core) Begin(label string) *Gesture {
	g := &Gesture{c: c, label: label, selection: c.selection, root: c.Root(), source: c.Levels.Source(c.Root())}
	if g.over = c.gesture != nil || c.nesting > 0 || c.mode != Editing || !c.started; g.over {
		return g
	}
	if g.err = c.notice(); g.err != nil {
		g.over = true
		return g
	}
	c.steps[c.at].locals, c.gesture = c.localObjects(), g // frames may have moved those
	return g
}

// End makes all that has changed since Begin one step. It does nothing if the
// gesture is over, as it is after an undo, a save, a reload or a change of mode.
func (g *Gesture) End() {
	if !g.over {
		g.c.Fail(g.end())
		g.Cancel()
	}
}

// end leaves the gesture to be cancelled after an error.
func (g *Gesture) end() error {
	c := g.c
	if !g.whole && (c.Root() != g.root || c.Levels.Source(g.root) != g.source) {
		return errRoot
	}
	differs, err := c.differs()
	if err == nil && (differs || !sameLocals(c.localObjects(), c.steps[c.at].locals)) {
		err = c.push(g.label, g.selection)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", g.label, err)
	}
	if g.over, c.gesture = true, nil; c.own != nil { // a plugin's top level has made the step
		c.own = c.sceneObjects()
	}
	c.worldChanged(c.selection)
	return nil
}

var errRoot = errors.New("the scene's root stays at " + level.CurrentPath + ", as an instance of its own file")

// Cancel puts back what was there at Begin, unless the gesture is over.
func (g *Gesture) Cancel() {
	if c := g.c; !g.over {
		g.over, c.gesture = true, nil
		if differs, err := c.differs(); differs || err != nil {
			c.Fail(c.restore(c.at))
		} else {
			c.Fail(c.restoreLocals(c.steps[c.at].locals))
		}
		c.worldChanged(g.selection)
	}
}
