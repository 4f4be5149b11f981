// Package editing is where the engine and the editor meet, since the engine does
// not import the editor. In a game that is not being edited, nothing is set.
package editing

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
)

// Hooks is a local resource.
type Hooks struct {
	// The editor sets these.

	// Failed takes what would end the game's start, or make its exit status 1. Any
	// goroutine may call it.
	Failed func(error)
	// Closing is called in place of quitting when the user closes the window.
	Closing func()
	// FitScreen makes a new window no larger than its screen.
	FitScreen bool
	// Switching is asked before a scene is loaded to replace the current one. If it
	// reports true, nothing is, and it calls settle when it sees fit.
	Switching func(source asset.ID, settle func(ecs.Entity, error)) bool
	// Switched is told when a scene has replaced the current one.
	Switched func()
	// Reloading is told before scripts or scenes that have changed are taken up, and
	// the function that it returns is called afterwards.
	Reloading func(scripts bool) (done func())
	// Redefining is told before a component gets other fields or defaults.
	Redefining func()
	// Edited is the root of the scene that is being edited. It does not follow its file.
	Edited ecs.Entity
	// Guests are objects within a scene that are no part of it, as local ones are not.
	Guests map[ecs.Entity]bool

	// The engine's plugins set these.

	Scenes  Scenes
	Scripts Scripts
}

// Of returns a world's hooks.
func Of(w *ecs.World) *Hooks { return ecs.Resource[Hooks](w) }

// Reload calls Reloading, if that is set.
func (h *Hooks) Reload(scripts bool) (done func()) {
	if h.Reloading == nil {
		return func() {}
	}
	return h.Reloading(scripts)
}

// Scenes is what only an editor does with scenes.
type Scenes interface {
	// Adopt takes a text as what a file now holds, unless it could not be loaded, and
	// brings the file's instances up to date.
	Adopt(file asset.ID, text []byte) error
	// Check returns why a text could not be loaded if a file held it, or nil.
	Check(file asset.ID, text []byte) error
	// Fit makes the current scene what a text describes, as an instance of a file
	// unless that is empty. Objects that remain keep their handles.
	Fit(file asset.ID, text []byte) error
	// Link makes e an instance of a file that was written from it.
	Link(e ecs.Entity, file asset.ID) error
	// Refresh brings all instances up to date with their files.
	Refresh()
	// Untouched reports whether e is still just what a text made.
	Untouched(e ecs.Entity, text []byte) bool
	// Copy describes objects, with their references to one another.
	Copy(objects []ecs.Entity) ([]byte, error)
	// Paste makes what Copy described under a parent, with the names that rename returns.
	Paste(text []byte, parent ecs.Entity, rename func(string) string) ([]ecs.Entity, error)
}

// Scripts is what only an editor does with scripts.
type Scripts interface {
	// Mark notes what top-level code has declared. After the world is restored to what
	// it is now, call rewind. If that reports that modules have been reloaded since,
	// Rerun makes the world what the new code asks for.
	Mark() (rewind func() (reloaded bool))
	// Rerun runs modules again as a reload would: those that pick accepts, and their
	// importers. No script may be running.
	Rerun(pick func(module asset.ID) bool) error
}
