package core

import (
	"errors"
	"fmt"
	"maps"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
)

// An era lasts until files are reloaded. A step of an earlier era holds a world that the
// old files made, so it is brought up to date when it is next restored.
type era struct {
	scenes  int // grows when a prefab or the scene's name changes
	scripts *declared
}

// declared is what the scripts of an era asked for.
type declared struct {
	rewind func()
	shapes int // see [Core.shapes]
}

type reloads struct {
	era
	// own has the scene's objects from before code that is running, and those of its steps.
	own           map[ecs.Entity]bool
	reloadingNow  bool
	redefinitions int
	// unredefined is the scene's text from before a component was redefined.
	unredefined []byte
}

// shapes grows whenever a component is defined or redefined.
func (c *Core) shapes() int { return len(c.Registry.Types()) + c.redefinitions }

func (c *Core) scriptsMoved() {
	c.scripts = &declared{c.hooks.Scripts.Mark(), c.shapes()}
}

// reloading is called by the engine around a reload, which is no step.
func (c *Core) reloading(scripts bool) (done func()) {
	if !scripts {
		c.scenes++
	}
	if c.reloadingNow || c.nesting > 0 || c.mode != Editing || !c.started {
		return func() {}
	}
	c.settle()
	after := c.beforeReload(scripts)
	return func() {
		shapes := c.scripts.shapes
		c.Fail(after(shapes))
		// A reload that has left the world alone gives the steps nothing to catch up with.
		if differs, _ := c.differs(); scripts && (differs || shapes != c.shapes()) {
			c.scriptsMoved()
		}
		c.Fail(c.retake())
		c.worldChanged(c.selection)
	}
}

// beforeReload returns what fits the scene to the new code, given the shapes that it has.
func (c *Core) beforeReload(scripts bool) (after func(shapes int) error) {
	if c.reloadingNow = true; scripts {
		c.own = c.sceneObjects()
	}
	return func(shapes int) error {
		defer func() { c.reloadingNow = false }()
		if !scripts {
			return nil
		}
		c.noteGuests(c.own)
		c.own = nil
		return c.refit(shapes != c.shapes())
	}
}

func (c *Core) redefining() {
	if c.redefinitions++; c.reloadingNow && c.unredefined == nil {
		c.unredefined, _ = c.scene.Text() // without it the values are carried over as in a game
	}
}

// refit loads the scene's text again if the components have changed or values are withheld.
// The values of a field that has gone are then kept as unknown ones, and those that
// were unknown are used.
func (c *Core) refit(changed bool) (err error) {
	text := c.unredefined
	if c.unredefined = nil; text == nil && (changed || c.withholding()) && !c.Root().IsZero() {
		text, err = c.scene.Text()
	}
	if text != nil {
		err = c.hooks.Scenes.Fit(c.scene.file, text)
	}
	if err != nil {
		return fmt.Errorf("the scene does not fit the components as they are now, so some of its values are the defaults: %w", err)
	}
	return nil
}

// catchUp does to a world that has just been restored what the reloads since its era did.
func (c *Core) catchUp(from era) (err error) {
	scripts := from.scripts != c.scripts
	after := c.beforeReload(scripts)
	if scripts {
		if from.scripts.rewind(); c.hooks.Scripts.Running() {
			journal.Of(c.World).Later(func() {
				defer c.reloading(true)()
				c.Fail(c.hooks.Scripts.Rerun())
			})
		} else {
			err = c.hooks.Scripts.Rerun()
		}
	}
	err = errors.Join(err, after(from.scripts.shapes))
	if root := c.Root(); c.scene.file != "" && !root.IsZero() && c.FileID(string(c.Levels.Source(root))) != c.scene.file {
		err = errors.Join(err, c.hooks.Scenes.Link(root, c.scene.file))
	}
	c.reloadingNow = true
	if c.hooks.Scenes.Refresh(); !scripts {
		err = errors.Join(err, c.refit(false))
	}
	if c.reloadingNow = false; scripts {
		c.scriptsMoved() // the objects that were made again have other handles
	}
	return errors.Join(err, c.retake())
}

func (c *Core) sceneObjects() map[ecs.Entity]bool {
	all := map[ecs.Entity]bool{}
	c.walk(c.Root(), func(e ecs.Entity) bool {
		all[e] = true
		return true
	})
	return all
}

// walk visits e, and what is below it if visit returns true.
func (c *Core) walk(e ecs.Entity, visit func(ecs.Entity) bool) {
	if c.World.Alive(e) && visit(e) {
		for child := range c.World.Children(e) {
			c.walk(child, visit)
		}
	}
}

// noteGuests keeps what code has added to the scene out of its file. The code will add
// it again.
func (c *Core) noteGuests(own map[ecs.Entity]bool) {
	guests, root := map[ecs.Entity]bool{}, c.Root()
	c.walk(root, func(e ecs.Entity) bool {
		if e != root && (!own[e] || c.hooks.Guests[e]) {
			guests[e] = true
		}
		return !guests[e]
	})
	if !maps.Equal(guests, c.hooks.Guests) {
		c.hooks.Guests = guests
	}
}
