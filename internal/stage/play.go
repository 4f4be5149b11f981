package stage

// Mode says how much of the game runs.
type Mode uint8

// The modes.
const (
	// Running leaves all to the game.
	Running Mode = iota
	// Paused stops its sounds, and all ticks but forced ones, whatever its own pause says.
	Paused
	// Editing also stops forced ticks, and the game's frame systems and handlers.
	Editing
)

// Play is what an editor needs to start and stop a game within one App.
type Play struct {
	Mode Mode
	// Guest says that the game's own Go code is running, and not the engine's or a
	// tool's. The frame systems that it adds are the game's.
	Guest bool
	// Quit, if set, is called in place of quitting when the game asks to.
	Quit func()
	// Faulted, if set, is told when one of the game's scripts has thrown.
	Faulted func()
	// Scripts is set by the script plugin.
	Scripts Scripts

	keepers []func() (restore func())
}

// Scripts runs a game's scripts afresh for each play.
type Scripts interface {
	// Booting is called before the entry first runs, and booted afterwards. Other modules
	// that are run for their own sake after that, while editing, are tools.
	Booting(entry string) (booted func())
	// SetEntry names the entry of a game that had none at Booting.
	SetEntry(entry string)
	// Park sets the interpreter aside, with all but its tools silent, so that scripts start
	// anew in another. unpark ends that one, and takes up the files that have changed. The
	// world must then be as it was.
	Park() (unpark func())
	// Prelude runs the modules that had run before Booting, and reports whether there are any.
	Prelude() (ran bool, err error)
}

// Keep adds a function that notes what a game can change in a plugin and no snapshot
// holds. The function that it returns puts that back, as often as it is called.
func (p *Play) Keep(note func() (restore func())) { p.keepers = append(p.keepers, note) }

// Note calls the functions that Keep was given.
func (p *Play) Note() (restore func()) {
	var all []func()
	for _, note := range p.keepers {
		all = append(all, note())
	}
	return func() {
		for _, restore := range all {
			restore()
		}
	}
}
