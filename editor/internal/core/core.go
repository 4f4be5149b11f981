// Package core is the editor's model: the documents, the selection, the history,
// the operations on a scene, saving and recovery. It has no widgets. The panes
// show it, and meet only through it.
//
// Everything is for the goroutine that runs the game, outside query loops.
package core

import (
	"errors"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/systems"
)

// Core is one editor's state. Reach other plugins with [app.Find].
type Core struct {
	App      *app.App
	World    *ecs.World
	Registry *registry.Registry
	Scene    *scene.Plugin
	GUI      *gui.Plugin
	Levels   *level.Plugin
	Scripts  *scriptjs.Plugin
	Render   *render.Plugin
	Cameras  *camera.Plugin
	Input    *input.Plugin
	Console  *console.Plugin
	Replay   *replay.Plugin

	// Prompter asks the user. Until the shell sets it, every question is cancelled.
	Prompter Prompter
	// Title is the game's.
	Title string
	// Entry is the file that the game starts with, if it has one. RunEntry runs it, at
	// first as a script.
	Entry    asset.ID
	RunEntry func() error
	// Boot is how [Core.Start] runs the entry, or a function that does nothing if there
	// is none or it is a scene. That is after Go's hooks and before the plugins' scripts.
	Boot func(entry func() error) error

	SelectionChanged Event
	// WorldChanged follows a change, also each within a gesture, and an undo, a
	// redo, a stop, a reload or the opening of a scene. Any handle, type or member
	// may have gone.
	WorldChanged Event
	// DocumentsChanged says that one was opened, closed, saved, brought to the
	// front, or has gained or lost its unsaved mark.
	DocumentsChanged Event
	// Finishing asks the panes to store what is being typed. It comes before a command,
	// and before the question about unsaved work.
	Finishing Event
	// EntryChanged says that a game without an entry has gained one.
	EntryChanged Event
	// Stopping comes just before the world is put back after playing.
	Stopping        Event
	ModeChanged     Event
	ProblemsChanged Event
	CommandsChanged Event
	// Said follows [Core.Say] and [Core.Fail]; see [Core.Status].
	Said Event

	hooks      *editing.Hooks
	started    bool
	generation uint64  // of the assets, when the files were last looked at
	now        float64 // seconds since the first frame
	mode       Mode
	selection  []ecs.Entity
	selected   map[ecs.Entity]bool
	commands   []Command
	importers  map[string]Importer
	clipboard  []copied
	status     Status
	problems
	documents
	history
	reloads
	startUp
	recovery
}

// New returns the model for an App with the engine's plugins. The panes open next, and
// then comes [Core.Start].
func New(a *app.App) (*Core, error) {
	c := &Core{App: a, World: a.World, Registry: a.Registry, Prompter: silent{}, hooks: editing.Of(a.World), importers: map[string]Importer{}}
	err := errors.Join(find(a, &c.Scene), find(a, &c.GUI), find(a, &c.Levels), find(a, &c.Scripts), find(a, &c.Render),
		find(a, &c.Cameras), find(a, &c.Input), find(a, &c.Console), find(a, &c.Replay))
	if err != nil {
		return nil, err
	}
	stage.Of(a.World).Mode = stage.Editing
	c.RunEntry = func() error { return c.Scripts.Run(c.Entry) }
	c.Boot = func(entry func() error) error { return entry() }
	c.locals = ecs.NewQuery(a.World, ecs.With[ecs.Local](), ecs.With[ecs.ChildOf](), ecs.IncludeLocal())
	c.budget = historyBytes
	c.openProblems()
	c.openDocuments()
	c.addCommands()
	h := c.hooks
	h.Closing, h.Switching, h.Switched, h.Reloading, h.Redefining, h.Pinned = c.Quit, c.switching, c.switched, c.reloading, c.redefining, true
	a.OnFrame("editor.documents", c.frame)
	a.OnClose(c.keepAtEnd)
	return c, nil
}

func find[P app.Plugin](a *app.App, into *P) (err error) {
	*into, err = app.Find[P](a)
	return err
}

func (c *Core) frame(t systems.Tick) {
	if !c.started {
		return
	}
	c.now += float64(t.RealDt)
	if now := c.App.Assets.Generation(); now != c.generation {
		c.generation = now
		c.filesChanged()
	}
	c.watchPlugins()
	c.takeLogged()
	c.watchWorld()
	c.watchMarks()
	c.keepInTime()
}

func (c *Core) filesChanged() {
	c.forgetLogged(false)
	for _, o := range c.open {
		c.compareWithDisk(o)
	}
	c.retryScenes()
	if c.mode == Editing {
		c.runScripts()
		c.retryWithheld()
		c.retryRecovery()
	}
}
