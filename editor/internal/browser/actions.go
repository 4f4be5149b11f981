package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/level"
)

const emptyScene = "{\n  \"version\": 1,\n  \"class\": \"Node\"\n}\n"

// accept answers a double click.
func (b *browser) accept(id gui.TreeID) {
	switch e := b.entry(id); {
	case e.Folder && b.tree.Item(id).Expanded:
		b.core.Fail(b.tree.Collapse(id))
	case e.Folder:
		b.core.Fail(b.tree.Expand(id))
	case e.ID == "":
	case folders.IsText(e.ID):
		b.openFile(e.ID)
	case b.core.CanPlace(e.ID):
		b.place(e.ID)
	default:
		b.core.Say(fmt.Sprintf("%s can be neither opened nor placed. Drag it to a field that takes it.", e.Name))
	}
}

func (b *browser) openFile(file asset.ID) {
	if b.core.Open(file, 0) == nil && b.core.Front() == b.core.SceneDocument() { // it shows its error
		b.showScene()
	}
}

func (b *browser) place(file asset.ID) {
	if _, err := b.core.Place(file, ecs.Entity{}, geom.Vec3{}); err == nil { // it shows its error
		b.showScene()
	}
}

func (b *browser) showScene() { b.shell.Show(shell.SceneWorkspace) }

// addMenu adds the context menu, which has only what suits the selection.
func (b *browser) addMenu() {
	menu := b.shell.ContextMenu(b.tree)
	b.fillMenu(menu) // an empty one would not open
	menu.On("shown", func([]any) { b.fillMenu(menu) })
}

func (b *browser) fillMenu(menu gui.Menu) {
	c, file := b.core, b.file()
	menu.ClearChildren()
	add := func(suits bool, text, icon string, run func()) {
		if suits {
			item := menu.AddItem(text, "")
			item.SetIcon(look.Icon(icon))
			item.OnClicked(run)
		}
	}
	if file != "" {
		add(folders.IsText(file), "Open", "open", func() { b.openFile(file) })
		add(level.IsScene(string(file)), "Open as Text", "text", func() { _ = c.OpenText(file, 0) }) // it shows its error
		add(c.CanPlace(file), "Place in the Scene", "add", func() { b.place(file) })
		add(c.CanImport(file), "Import", "import", func() { _, _ = c.Import(file) }) // it shows its error
		for _, action := range b.shell.FileActions() {
			add(action.Takes(file), action.Title, "external", func() { c.Fail(action.Run(file)) })
		}
		add(true, "Copy Name", "copy", func() {
			c.Input.SetClipboard(string(file))
			c.Say("Copied " + string(file))
		})
		menu.AddSeparator()
	}
	add(true, "New Scene", "scene", b.newScene)
	for _, kind := range [][2]string{{"Scene/New Script", "script"}, {"Interface/New Layout", "layout"}} {
		_, text, _ := strings.Cut(kind[0], "/")
		known := slices.ContainsFunc(c.Commands(), func(command core.Command) bool { return command.Path == kind[0] })
		add(known, text, kind[1], func() { b.shell.RunIn(b.folder(), kind[0]) })
	}
	add(true, "New Folder", "folder", b.newFolder)
}

// folder returns the selected folder, or the one that the selected file is in.
func (b *browser) folder() asset.ID {
	e := b.selected()
	if !e.Folder {
		e.ID, _ = folders.Split(e.ID)
	}
	return e.ID
}

func (b *browser) newScene() {
	b.shell.NewFile("New Scene", folders.In(b.folder(), "new"+level.Extension), level.Extension, func(file asset.ID) error {
		err := b.core.WriteFile(file, []byte(emptyScene))
		if err == nil {
			b.reveal(file)
			b.openFile(file)
		}
		return err
	})
}

func (b *browser) newFolder() {
	b.shell.NewFile("New Folder", folders.In(b.folder(), "new"), "", func(folder asset.ID) error {
		dir, err := b.assets.Path(folder)
		if err != nil {
			return err
		} else if !filepath.IsAbs(dir) {
			return fmt.Errorf("%s is not on the disk", folder)
		} else if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		b.reveal(folder + "/")
		return nil
	})
}
