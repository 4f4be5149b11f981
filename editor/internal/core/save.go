package core

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/wholefile"
	"github.com/carina-engine/carina/level"
)

const newSceneName = "scenes/new" + level.Extension

// Save writes a document if it has unsaved work, whole or not at all, and reloads what
// the game has made of the file. It asks for a new scene's name, and before it replaces
// what another program has written.
func (c *Core) Save(d Document) error {
	if o := c.entry(d); o != nil {
		return c.save(o, func() {})
	}
	return nil
}

// SaveAll saves every document that has unsaved work.
func (c *Core) SaveAll() (err error) {
	for _, o := range c.unsaved(c.open) {
		err = errors.Join(err, c.save(o, func() {}))
	}
	return c.shown(err)
}

// SaveTexts saves the edits of all documents but the scene, and goes on if that succeeds.
func (c *Core) SaveTexts(then func()) {
	c.saveInTurn(slices.DeleteFunc(slices.Clone(c.open[1:]), func(o *opened) bool { return !o.Dirty() }), then)
}

// HasUnsaved reports whether a document has work that its file lacks.
func (c *Core) HasUnsaved(d Document) bool {
	if c.gesture == nil {
		c.settle()
	}
	o := c.entry(d)
	return o != nil && o.unsaved()
}

func (c *Core) unsaved(among []*opened) []*opened {
	c.settle()
	return slices.DeleteFunc(slices.Clone(among), func(o *opened) bool { return !o.unsaved() })
}

// save calls then once the file holds the document, which may be after a question or never.
func (c *Core) save(o *opened, then func()) error {
	file := o.File()
	if c.settle(); file == "" {
		c.askSceneName(then)
		return nil
	} else if !o.unsaved() {
		then()
		return nil
	}
	disk, unread := c.App.Assets.Read(file)
	if unread != nil || bytes.Equal(disk, o.base) {
		return c.write(o, then)
	}
	if o == c.open[0] {
		if err := c.hooks.Scenes.Check(file, disk); err != nil {
			c.noteLoad(file, err)
			return c.shown(fmt.Errorf("%s was changed and has a mistake, so it is not overwritten; repair it, or use Save As", file))
		}
	}
	c.Prompter.Ask("Changed on disk", o.name()+" was changed by another program. Saving replaces those changes.",
		[]string{"Cancel", "Overwrite"}, func(button int) {
			if button == 1 && c.entry(o.Document) == o && o.File() == file {
				o.base = disk
				_ = c.save(o, then) // it is shown
			}
		})
	return nil
}

func (c *Core) write(o *opened, then func()) error {
	file, isScene := o.File(), o == c.open[0]
	disk, unread := c.App.Assets.Read(file)
	text, err := disk, error(nil)
	// A scene that is again what its file says keeps the file's comments.
	if !isScene || unread != nil || c.mode != Editing || !c.hooks.Scenes.Untouched(c.Root(), disk) {
		text, err = o.Text()
	}
	if err == nil && isScene {
		err = c.writeScene(file, text)
	} else if err == nil {
		err = c.WriteFile(file, text)
	}
	if err != nil {
		return c.shown(fmt.Errorf("%s is not saved: %w", file, err))
	}
	o.base, o.seen, o.behind = text, text, false
	c.saved(o)
	then()
	return nil
}

func (c *Core) saved(o *opened) {
	o.Saved()
	_, _ = c.App.Assets.Follow(o.File()) // only for the news of the next change
	c.Say("Saved " + o.name())
	c.DocumentsChanged.Emit()
	c.keep()
}

func (c *Core) writeScene(file asset.ID, text []byte) error {
	if err := c.hooks.Scenes.Check(file, text); err != nil {
		return fmt.Errorf("it could not be loaded again: %w", err)
	} else if err := c.WriteFile(file, text); err != nil {
		return err
	}
	c.noteLoad(file, nil)
	return c.hooks.Scenes.Adopt(file, text)
}

func (c *Core) askSceneName(then func()) {
	c.Prompter.SaveAs("Save the scene", cmp.Or(c.scene.file, newSceneName), level.Extension, func(file asset.ID) {
		if c.SaveSceneAs(file) == nil {
			c.hintAtStart()
			then()
		}
	})
}

// SaveSceneAs writes the scene to a file, which it is from then on.
func (c *Core) SaveSceneAs(file asset.ID) error {
	if file = c.FileID(string(file)); file == c.scene.file {
		return c.Save(c.scene)
	}
	c.settle()
	text, err := c.scene.Text()
	if err = cmp.Or(c.checkSceneTarget(file), err); err == nil {
		err = c.writeScene(file, text)
	}
	if err != nil {
		return c.shown(fmt.Errorf("%s is not saved: %w", file, err))
	}
	c.scene.adopt(file, text)
	if c.scenes++; c.mode == Editing && c.nesting == 0 {
		err = c.catchUp(c.era)
		c.worldChanged(c.selection)
	}
	c.saved(c.open[0])
	return c.shown(err)
}

// checkSceneTarget refuses to let a tree replace a file that the user may yet repair.
func (c *Core) checkSceneTarget(file asset.ID) error {
	if !level.IsScene(string(file)) {
		return errors.New("a scene's name ends in " + level.Extension)
	}
	if old, unread := c.App.Assets.Read(file); unread == nil {
		if err := c.hooks.Scenes.Check(file, old); err != nil {
			return fmt.Errorf("a scene that cannot be loaded is never overwritten; repair or delete it: %w", err)
		}
	}
	return nil
}

// WriteFile replaces or makes a file of the game, and the folders on the way, whole
// or not at all. A file that has those bytes already is left alone.
func (c *Core) WriteFile(file asset.ID, data []byte) error {
	assets := c.App.Assets
	if old, err := assets.Read(file); err == nil && bytes.Equal(old, data) {
		return nil
	}
	name, err := assets.Path(file)
	if err != nil {
		return err
	} else if !filepath.IsAbs(name) {
		return errors.New("it is not in a folder on disk")
	} else if info, err := os.Stat(name); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	if err = os.MkdirAll(filepath.Dir(name), 0o755); err == nil {
		err = wholefile.Replace(name, data)
	}
	if err != nil {
		return err
	}
	if assets.Refresh(); !assets.Watching() { // or else scripts follow by themselves
		journal.Of(c.World).Later(func() {
			if err := c.Scripts.Reload(); err != nil {
				c.App.Log.Error(err.Error())
			}
		})
	}
	return nil
}

// afterAsking goes on once some documents are saved, or the user has let their work go.
func (c *Core) afterAsking(among []*opened, then func()) {
	c.finishTyping()
	c.ask(c.unsaved(among), then, func() {})
}

func (c *Core) ask(unsaved []*opened, then, answered func()) {
	var names []string
	for _, o := range unsaved {
		names = append(names, o.name())
	}
	verb := " has"
	if len(names) == 0 {
		answered()
		then()
		return
	} else if len(names) > 1 {
		verb = " have"
	}
	c.Prompter.Ask("Unsaved changes", strings.Join(names, ", ")+verb+" unsaved changes.", []string{"Save", "Don't Save", "Cancel"}, func(button int) {
		switch answered(); button {
		case 0:
			c.saveInTurn(unsaved, then)
		case 1:
			then()
		}
	})
}

func (c *Core) saveInTurn(list []*opened, then func()) {
	if len(list) == 0 {
		then()
	} else {
		_ = c.save(list[0], func() { c.saveInTurn(list[1:], then) }) // it is shown
	}
}

// Quit ends the editor, after asking about unsaved work.
func (c *Core) Quit() {
	if !c.quitting {
		c.finishTyping()
		c.quitting = true
		c.ask(c.unsaved(c.open), func() {
			c.SetMode(Editing)
			c.letGo = true
			c.App.Quit()
		}, func() { c.quitting = false })
	}
}
