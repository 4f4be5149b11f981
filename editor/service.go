package editor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
)

// server is the component of /sys/servers/editor.
type server struct{}

type commandOptions struct {
	Shortcut string `doc:"Such as \"Ctrl+Shift+G\" or \"End\"."`
	Doc      string `doc:"What the command does."`
}

// rule is the key of what a script has added, so that it follows hot reloads.
type rule struct{ kind, name string }

// register makes the service. With an Editor that is not open, it serves only for typings.
func (e *Editor) register(r *registry.Registry) {
	b := registry.ServiceAs(r, "editor", "EditorServer", server{}).Doc("The editor. It exists only while a game is being edited.")
	e.registerPlugins(b)
	e.registerOperations(b)
	e.registerDocuments(b)
	b.Module("editor")
}

func (e *Editor) registerPlugins(b registry.Builder[server]) {
	b.Method("addCommand(path, run, options?)", `Adds an entry to a menu, such as "Tools/Tidy".`, e.addScriptCommand).
		Method("addPanel(title, fill)", "Adds a tab beside the inspector. fill gets its column, and makes the widgets.",
			func(_ ecs.Entity, title string, fill registry.Callable) error { return e.addScriptPanel(title, fill) }).
		Method("addImporter(ending, fill)", `Says how files such as ".csv" become prefabs. fill gets a file's name and an empty node.`, e.addScriptImporter).
		Method("change(label, run)", "Calls a function, and makes all that it changes one step that can be undone. If it throws, nothing has changed.",
			func(_ ecs.Entity, label string, run registry.Callable) error {
				return e.Change(label, func() error { return registry.Notify(run) })
			}).
		Method("say(text)", "Puts a message in the status line and the console.", func(_ ecs.Entity, text string) { e.Say(text) }).
		Signal("changed()", "The selection or the world has changed.")
}

func (e *Editor) addScriptCommand(_ ecs.Entity, path string, run registry.Callable, options commandOptions) error {
	c := e.core
	undo := func() { c.RemoveCommand(path) }
	if i := slices.IndexFunc(c.Commands(), func(old core.Command) bool { return old.Path == path }); i >= 0 {
		old := c.Commands()[i]
		undo = func() { c.AddCommand(old) }
	}
	err := e.AddCommand(Command{Path: path, Shortcut: options.Shortcut, Doc: options.Doc, Run: func() error { return registry.Notify(run) }})
	if err == nil {
		c.Registry.Declare(rule{"command", path}, undo)
	}
	return err
}

func (e *Editor) addScriptPanel(title string, fill registry.Callable) error {
	var old func(gui.Column) error
	if p := e.panels[title]; p != nil {
		old = p.fill
	}
	show := func(fill func(gui.Column) error) error {
		column, err := e.AddPanel(title)
		if err != nil {
			return err
		}
		e.panels[title].fill = fill
		return fill(column)
	}
	e.core.Registry.Declare(rule{"panel", title}, func() {
		if old != nil {
			e.core.Fail(show(old))
		} else if p := e.panels[title]; p != nil {
			p.pane.Remove()
			delete(e.panels, title)
		}
	})
	return show(func(column gui.Column) error { return registry.Notify(fill, column.Entity()) })
}

func (e *Editor) addScriptImporter(_ ecs.Entity, ending string, fill registry.Callable) error {
	if err := checkEnding(ending); err != nil {
		return err
	}
	old := e.core.SetImporter(ending, func(file asset.ID, root ecs.Entity) error { return registry.Notify(fill, string(file), root) })
	e.core.Registry.Declare(rule{"importer", ending}, func() { e.core.SetImporter(ending, old) })
	return nil
}

// Each of these is a step, or a part of the change that it is called in.
func (e *Editor) registerOperations(b registry.Builder[server]) {
	type self = ecs.Entity
	one := func(object ecs.Entity) []ecs.Entity { return []ecs.Entity{object} }
	b.Property("root", "The root of the edited scene.", func(self) ecs.Entity { return e.Root() }, nil).
		Property("selection", "The selected objects, in the order they were selected.", func(self) []ecs.Entity { return e.Selection() }, nil).
		Method("select(...objects)", "Replaces the selection.", func(_ self, objects ...ecs.Entity) { e.Select(objects...) }).
		Method("create(className, parent?)", "Adds an object, by default under the root, and selects it.",
			func(_ self, class string, parent ecs.Entity) (ecs.Entity, error) { return e.core.Create(class, parent) }).
		Method("place(file, position?, parent?)", "Adds an object for a prefab, a model, an effect, a sound, a picture or a file with an importer, at a point in world space.",
			func(_ self, file asset.ID, position geom.Vec3, parent ecs.Entity) (ecs.Entity, error) {
				return e.core.Place(file, parent, position)
			}).
		Method("rename(object, name)", "Gives an object another name.", func(_ self, object ecs.Entity, name string) error { return e.core.Rename(object, name) }).
		Method("move(object, parent, before?)", "Gives an object another parent, or another place among its siblings. It stays where it is in the world.",
			func(_ self, object, parent, before ecs.Entity) error { return e.core.Move(one(object), parent, before) }).
		Method("duplicate(...objects)", "Puts a copy of each object after it.",
			func(_ self, objects ...ecs.Entity) ([]ecs.Entity, error) { return e.core.Duplicate(objects) }).
		Method("delete(...objects)", "Destroys objects and all below them.", func(_ self, objects ...ecs.Entity) error { return e.core.Delete(objects) }).
		Method("addComponent(object, component)", "Gives an object a component.",
			func(_ self, object ecs.Entity, component string) error {
				return e.core.AddComponent(one(object), component)
			}).
		Method("removeComponent(object, component)", "Takes a component from an object.",
			func(_ self, object ecs.Entity, component string) error {
				return e.core.RemoveComponent(one(object), component)
			}).
		Method("attach(object, script)", "Makes a script an object's behaviour.",
			func(_ self, object ecs.Entity, script asset.ID) error { return e.core.Attach(object, script) }).
		Method("savePrefab(object, file)", "Writes an object and all below it to a file, of which it is then an instance.",
			func(_ self, object ecs.Entity, file asset.ID) error { return e.core.SavePrefab(object, file) })
}

func (e *Editor) registerDocuments(b registry.Builder[server]) {
	type self = ecs.Entity
	scene := func() core.Document { return e.core.SceneDocument() }
	travel := func(word string, step func(core.Document) bool) func(self) error {
		return func(self) error {
			return e.outsideChange(func() error {
				if !step(scene()) {
					return errors.New("there is nothing to " + word)
				}
				return nil
			})
		}
	}
	b.Property("file", "The edited scene's file; empty for a new scene.", func(self) asset.ID { return scene().File() }, nil).
		Property("unsaved", "Whether the scene has changes that its file lacks.", func(self) bool { return e.core.HasUnsaved(scene()) }, nil).
		Property("playing", "Whether the game plays, or is paused in its play.", func(self) bool { return e.core.Mode() != core.Editing }, nil).
		Method("undo()", "Takes back the scene's last step.", travel("undo", core.Document.Undo)).
		Method("redo()", "Makes again the step that was undone.", travel("redo", core.Document.Redo)).
		Method("save(file?)", "Saves the scene, under a new name if one is given.", func(_ self, file asset.ID) error {
			return e.outsideChange(func() error {
				if file == "" && scene().File() == "" {
					return errors.New("a new scene needs a file's name")
				} else if file == "" {
					return e.core.Save(scene())
				}
				return e.core.SaveSceneAs(file)
			})
		}).
		Method("open(file, line?)", "Opens a scene, a layout or a text. Before another scene, the editor asks about unsaved work.",
			func(_ self, file asset.ID, line int) error {
				return e.outsideChange(func() error { return e.core.Open(file, line) })
			}).
		Method("run(command)", `Runs a menu's command, such as "File/Revert".`, func(_ self, path string) error {
			return e.outsideChange(func() error { return e.Run(path) })
		}).
		Method("commands()", "Lists the paths of the commands.", func(self) (paths []string) {
			for _, c := range e.core.Commands() {
				paths = append(paths, c.Path)
			}
			return paths
		}).
		Method("problems()", "Lists the problems, each with its file and line.", func(self) (lines []string) {
			for _, p := range e.core.Problems() {
				lines = append(lines, fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Text))
			}
			return lines
		})
}

// outsideChange runs a function now, or else after the change that is running, as a line
// in the editor's console is.
func (e *Editor) outsideChange(do func() error) error {
	if !e.core.Changing() {
		return do()
	}
	journal.Of(e.core.World).Later(func() { e.core.Fail(do()) })
	return nil
}
