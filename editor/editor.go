package editor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/snapshot"
)

// Editor is an open editor, as a plugin sees it. Use it on the goroutine that runs the game.
type Editor struct {
	core   *core.Core
	shell  *shell.Shell
	panels map[string]*panel
}

// extensions is the local resource with a game's Go plugins.
type extensions struct{ plugins []func(*Editor) error }

func extensionsOf(a *app.App) *extensions {
	snapshot.Local[extensions](a.Snapshots)
	return ecs.Resource[extensions](a.World)
}

// Extend adds a plugin, which is called once the editor has opened its scene, and never
// in a game that is not being edited. Its error is shown among the problems. Call Extend
// before the game runs, or in an OnOpen hook.
func Extend(a *app.App, plugin func(*Editor) error) {
	x := extensionsOf(a)
	x.plugins = append(x.plugins, plugin)
}

// Command is an entry of a menu, and of the command palette.
type Command struct {
	Path     string // the menus and the entry's name, such as "Tools/Drop to Ground"
	Shortcut string // such as "Ctrl+Shift+G" or "End"
	Doc      string
	Run      func() error // its error is shown
	Enabled  func() bool  // nil means always
}

// AddCommand adds a command, in place of any with the same path.
func (e *Editor) AddCommand(c Command) error {
	if parts := strings.Split(c.Path, "/"); len(parts) < 2 || slices.Contains(parts, "") {
		return fmt.Errorf(`a command's path is a menu and a name, such as "Tools/Tidy", and not %q`, c.Path)
	} else if c.Run == nil {
		return fmt.Errorf("the command %s has nothing to run", c.Path)
	}
	e.core.AddCommand(core.Command{Path: c.Path, Shortcut: c.Shortcut, Doc: c.Doc, Run: c.Run, Enabled: c.Enabled})
	return nil
}

// Run runs a command of the editor or of a plugin, such as "File/Save" or "Edit/Undo".
func (e *Editor) Run(path string) error { return e.core.Run(path) }

type panel struct {
	pane    *shell.Pane
	content gui.Column
	fill    func(gui.Column) error // a script's
}

// AddPanel adds a tab beside the inspector, and returns its column.
// Widgets in it get the editor's look. A title that is used again empties that panel.
func (e *Editor) AddPanel(title string) (gui.Column, error) {
	p := e.panels[title]
	if p != nil {
		p.content.Destroy()
	} else if strings.TrimSpace(title) == "" || strings.Contains(title, "/") {
		return gui.Column{}, fmt.Errorf("a panel's title is not empty and has no slash, unlike %q", title)
	} else {
		p = &panel{pane: e.shell.Panel(shell.Right, title, "plugin")}
		e.panels[title] = p
	}
	var err error
	if p.content, err = gui.Create[gui.Column](p.pane, "content"); err == nil {
		p.content.SetPadding(8, 8)
		p.content.SetSpacing(6)
	}
	return p.content, err
}

// AddImporter says how the files with an ending, such as ".csv", become prefabs. fill
// makes a file's objects under root, an empty node. The editor writes that beside the
// file, with ".scene.json" added to its name, and leaves an instance in the scene.
func (e *Editor) AddImporter(ending string, fill func(file asset.ID, root ecs.Entity) error) error {
	if err := checkEnding(ending); err != nil {
		return err
	}
	e.core.SetImporter(ending, fill)
	return nil
}

func checkEnding(ending string) error {
	if len(ending) < 2 || ending[0] != '.' || strings.HasSuffix(level.Extension, strings.ToLower(ending)) { //nolint:gocritic // ".json" is refused too
		return fmt.Errorf(`an importer is for an ending such as ".csv" that no scene has, and not %q`, ending)
	}
	return nil
}

// Change runs a function that changes the world in any way, as one step that can be
// undone. If it fails, nothing has changed and its error is shown. While the game plays,
// the change lasts until the stop.
func (e *Editor) Change(label string, do func() error) error { return e.core.Change(label, do) }

// Root returns the root of the edited scene.
func (e *Editor) Root() ecs.Entity { return e.core.Root() }

// Selection returns the selected objects, in the order they were selected.
func (e *Editor) Selection() []ecs.Entity { return slices.Clone(e.core.Selection()) }

// Select replaces the selection.
func (e *Editor) Select(objects ...ecs.Entity) { e.core.Select(objects...) }

// OnChange adds a function that is called when the selection or the world has changed.
func (e *Editor) OnChange(changed func()) {
	e.core.SelectionChanged.On(changed)
	e.core.WorldChanged.On(changed)
}

// Say puts a message in the status line and the console.
func (e *Editor) Say(text string) { e.core.Say(text) }
