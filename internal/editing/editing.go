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
	// Switched is told when a scene has become the current one.
	Switched func()
	// Reloading is told before scripts or scenes that have changed are taken up, and
	// the function that it returns is called afterwards.
	Reloading func(scripts bool) (done func())
	// Redefining is told before a component gets other fields or defaults.
	Redefining func()
	// Pinned keeps the current scene from following its own file, and lets values be withheld.
	Pinned bool
	// Guests are objects within a scene that are no part of it, as local ones are not.
	Guests map[ecs.Entity]bool

	// OfScripts is set by the command for a game without Go code, whose main script is its entry.
	OfScripts bool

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
	// Link makes e an instance of a file, as if that had just been written from it.
	Link(e ecs.Entity, file asset.ID) error
	// Refresh brings all instances up to date with their files.
	Refresh()
	// Withheld says why objects of the current scene lack values, once for each file. While
	// editing, a value whose file is missing or has a mistake is kept aside and saved again,
	// and Fit tries it anew. DropReplaced forgets those in whose place an object has another.
	Withheld() []error
	DropReplaced()
	// Untouched reports whether e is still just what a text made.
	Untouched(e ecs.Entity, text []byte) bool
	// Copy describes an object and all below it. Paste makes that under a parent, and
	// PasteOver makes an object of the same class just that.
	Copy(e ecs.Entity) ([]byte, error)
	Paste(text []byte, parent ecs.Entity, name string) (ecs.Entity, error)
	PasteOver(text []byte, e ecs.Entity) error
}

// Scripts is what only an editor does with scripts.
type Scripts interface {
	// Mark notes what top-level code has declared. If the world is restored to this time
	// after a reload, rewind and then Rerun make it what the new code asks for.
	Mark() (rewind func())
	// Rerun runs all modules again, as a reload would. No script may be Running.
	Rerun() error
	Running() bool
}
