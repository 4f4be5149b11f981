package core

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/stage"
)

// Mode says whether the game runs.
type Mode uint8

// The modes.
const (
	Editing Mode = iota
	Playing
	Paused
)

// Mode returns the present mode.
func (c *Core) Mode() Mode { return c.mode }

// SetMode changes the mode and emits ModeChanged. Leaving Editing it keeps the world and
// the selection, and coming back it restores them, even if files have been reloaded
// meanwhile. All else that playing involves is for the listeners, which hear after the
// keeping and the restoring.
func (c *Core) SetMode(mode Mode) {
	was := c.mode
	if was == mode || !c.started {
		return
	}
	if was == Editing {
		c.settle()
		c.steps[c.at].locals = c.localObjects()
		c.scene.freeze()
		c.forgetLogged(true)
	} else if mode == Editing {
		c.Stopping.Emit()
	}
	c.mode = mode
	stage.Of(c.World).Mode = [...]stage.Mode{Editing: stage.Editing, Playing: stage.Running, Paused: stage.Paused}[mode]
	if mode == Editing {
		c.stop()
	}
	c.ModeChanged.Emit()
	// By now the listeners have brought back the scripts that editing uses.
	if p := c.scene.played; mode == Editing && p.redefinitions != c.redefinitions {
		done := c.reloading(true)
		c.unredefined = p.text
		done()
	}
}

// played is the scene as it was when the game began to play.
type played struct {
	text          []byte
	err           error
	selection     []ecs.Entity
	redefinitions int
}

func (c *Core) stop() {
	was := c.scene.played
	c.Fail(c.restore(c.at))
	c.generation-- // files may have changed that had to wait
	c.worldChanged(was.selection)
}
