package core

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

// SetMode pauses the clock unless the mode is Playing, and emits ModeChanged.
// Leaving Editing it keeps the world and the selection, and coming back it restores
// them, even if a script has been reloaded meanwhile. All else that playing
// involves is for the listeners, which hear after the keeping and the restoring.
func (c *Core) SetMode(mode Mode) {
	was := c.mode
	if was == mode {
		return
	}
	c.mode = mode
	c.App.Systems.SetPaused(mode != Playing)
	if was == Editing {
		c.played = c.take()
	} else if mode == Editing {
		c.put(c.played)
	}
	c.ModeChanged.Emit()
}
