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
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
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

	SelectionChanged Event
	// WorldChanged follows a change, also each within a gesture, and an undo, a
	// redo, a stop, a reload or the opening of a scene. Any handle, type or member
	// may have gone.
	WorldChanged Event
	// DocumentsChanged says that one was opened, closed, saved, brought to the
	// front, or has gained or lost its unsaved mark.
	DocumentsChanged Event
	ModeChanged      Event
	ProblemsChanged  Event
	CommandsChanged  Event
	// Said follows [Core.Say] and [Core.Fail]; see [Core.Status].
	Said Event

	mode      Mode
	selection []ecs.Entity
	selected  map[ecs.Entity]bool
	commands  []Command
	problems  map[string][]Problem
	status    Status
	documents
	history
}

// New returns the model for an App with the engine's plugins, and pauses its
// clock. The panes open next, and then comes [Core.Start].
func New(a *app.App) (*Core, error) {
	c := &Core{App: a, World: a.World, Registry: a.Registry, Prompter: silent{}, problems: map[string][]Problem{}}
	err := errors.Join(find(a, &c.Scene), find(a, &c.GUI), find(a, &c.Levels), find(a, &c.Scripts), find(a, &c.Render),
		find(a, &c.Cameras), find(a, &c.Input), find(a, &c.Console), find(a, &c.Replay))
	if err != nil {
		return nil, err
	}
	a.Systems.SetPaused(true)
	c.scene = &sceneDocument{c: c}
	c.open, c.front = []Document{c.scene}, c.scene
	c.addCommands()
	return c, nil
}

func find[P app.Plugin](a *app.App, into *P) (err error) {
	*into, err = app.Find[P](a)
	return err
}

// Start opens a file of any kind, if one is given, and makes sure that there is a
// scene. What goes wrong is shown, as ever. The App is open by then, or in its last
// OnOpen hook.
func (c *Core) Start(file asset.ID) {
	if file != "" {
		_ = c.Open(file, 0) // it is shown
	}
	if c.Root().IsZero() {
		_, err := c.Registry.Create("Node", level.CurrentPath, nil)
		c.Fail(err)
	}
	c.scene.file = c.Levels.Source(c.Root())
	c.WorldChanged.Emit()
	c.DocumentsChanged.Emit()
}

// Finish waits for the scene that the entry has asked for.
func (c *Core) Finish() error {
	j := journal.Of(c.World)
	j.Wait()
	return j.Flush(false)
}
