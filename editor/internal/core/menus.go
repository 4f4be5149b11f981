package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/level"
)

func always(do func()) func() error {
	return func() error {
		do()
		return nil
	}
}

// The errors that these commands drop have been shown.
func (c *Core) addCommands() {
	atScene := func() bool { return c.front == Document(c.scene) }
	selected := func() bool { return atScene() && len(c.selection) > 0 }
	// Another document's steps are its own secret.
	canTravel := func(by int) func() bool {
		return func() bool { return !atScene() || c.mode == Editing && c.at+by >= 0 && c.at+by < len(c.steps) }
	}
	for _, command := range []Command{
		{Path: "File/New Scene", Shortcut: "Ctrl+N", Doc: "Starts an empty scene.", Run: always(c.NewScene)},
		{Path: "File/Open Scene", Shortcut: "Ctrl+O", Doc: "Edits another scene or prefab.", Run: always(func() {
			c.Prompter.ChooseFile("Open a scene", []string{level.Extension}, func(file asset.ID) { _ = c.Open(file, 0) })
		})},
		{Path: "File/Import", Doc: "Makes a prefab of a file with a plugin's importer, and adds it to the scene.", Run: always(func() {
			c.Prompter.ChooseFile("Import", slices.Sorted(maps.Keys(c.importers)), func(file asset.ID) { _, _ = c.Import(file) })
		}), Enabled: func() bool { return len(c.importers) > 0 && c.mode == Editing }},
		{Path: "File/Save", Shortcut: "Ctrl+S", Separator: true, Doc: "Writes the document in front.", Run: func() error { return c.Save(c.front) }},
		{Path: "File/Save As", Doc: "Writes the scene under another name.", Enabled: atScene, Run: always(func() { c.askSceneName(func() {}) })},
		{Path: "File/Save All", Shortcut: "Ctrl+Shift+S", Doc: "Writes all that is unsaved.", Run: c.SaveAll},
		{
			Path: "File/Revert", Doc: "Goes back to what the file holds. That can be undone.",
			Enabled: func() bool { return c.front.File() != "" }, Run: func() error { return c.Revert(c.front) },
		},
		{Path: "File/Close", Shortcut: "Ctrl+W", Doc: "Closes the document in front.", Enabled: func() bool { return !atScene() }, Run: always(func() { c.Close(c.front) })},
		{Path: "File/Quit", Shortcut: "Ctrl+Q", Separator: true, Doc: "Ends the editor.", Run: always(c.Quit)},

		{Path: "Edit/Undo", Shortcut: "Ctrl+Z", Doc: "Takes back the last change.", Enabled: canTravel(-1), Run: always(func() { c.front.Undo() })},
		{Path: "Edit/Redo", Shortcut: "Ctrl+Shift+Z", Doc: "Makes again what was undone.", Enabled: canTravel(1), Run: always(func() { c.front.Redo() })},

		{Path: "Scene/Cut", Shortcut: "Ctrl+X", Doc: "Copies and deletes the selection.", Enabled: selected, Run: func() error {
			if err := c.Copy(c.selection); err != nil {
				return err
			}
			return c.Delete(c.selection)
		}},
		{Path: "Scene/Copy", Shortcut: "Ctrl+C", Doc: "Keeps the selection, to paste it in any scene.", Enabled: selected, Run: func() error { return c.Copy(c.selection) }},
		{
			Path: "Scene/Paste", Shortcut: "Ctrl+V", Doc: "Adds what was copied beside the selection.",
			Enabled: func() bool { return atScene() && len(c.clipboard) > 0 }, Run: always(func() { _, _ = c.Paste(c.besideSelection()) }),
		},
		{Path: "Scene/Duplicate", Shortcut: "Ctrl+D", Doc: "Adds a copy of the selection.", Enabled: selected, Run: always(func() { _, _ = c.Duplicate(c.selection) })},
		{Path: "Scene/Delete", Shortcut: "Delete", Doc: "Destroys the selection.", Enabled: selected, Run: func() error { return c.Delete(c.selection) }},
		{
			Path: "Scene/Save as Prefab", Separator: true, Doc: "Writes the selected object to a file, of which it is then an instance.",
			Enabled: func() bool {
				return selected() && len(c.selection) == 1 && c.selection[0] != c.Root() && c.mode == Editing
			},
			Run: always(func() {
				e := c.selection[0]
				suggested := asset.ID("prefabs/" + cmp.Or(c.Registry.Name(e), "new") + level.Extension)
				c.Prompter.SaveAs("Save as prefab", suggested, level.Extension, func(file asset.ID) { _ = c.SavePrefab(e, file) })
			}),
		},
		{
			Path: "Scene/Start the Game Here", Doc: "Saves the scene, and makes the game's entry script switch to it.",
			Enabled: func() bool { return c.mode == Editing }, Run: c.startHere,
		},
	} {
		c.AddCommand(command)
	}
}

// besideSelection returns the parent of the last selected object, if that is in the scene.
func (c *Core) besideSelection() ecs.Entity {
	if n := len(c.selection); n > 0 {
		if parent := c.World.Parent(c.selection[n-1]); c.InScene(parent) {
			return parent
		}
	}
	return c.Root()
}
