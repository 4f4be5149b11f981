package core

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/wholefile"
	"github.com/carina-engine/carina/level"
)

// Document is an open file. It never touches the disk: core reads, writes, watches
// and recovers it. Implement it on a pointer.
type Document interface {
	File() asset.ID
	// Dirty reports whether it differs from what it was at Saved or at its opening.
	// Core asks in every frame, so it must be cheap and not allocate.
	Dirty() bool
	// Text returns the bytes to write.
	Text() ([]byte, error)
	// Saved says that the file now holds what Text returns.
	Saved()
	// Restore replaces the content, as an edit would. Core calls Saved next if the
	// text came from the file, and does not if it is recovered work. After an error
	// nothing has changed.
	Restore(text []byte) error
	// Undo and Redo report whether there was a step.
	Undo() bool
	Redo() bool
	// Show brings up its workspace and tab, and goes to a line unless that is 0.
	Show(line int)
	// Close takes it off the screen. Core has asked about unsaved work.
	Close()
}

// Opener makes a document of a file's bytes. If it fails, its error goes to the
// problems, and the file is opened as text to be repaired.
type Opener func(file asset.ID, text []byte) (Document, error)

// Prompter asks the user, without waiting. Questions asked while one is open wait
// their turn.
type Prompter interface {
	// Ask offers buttons, of which the first is the default. answer gets the index
	// of the one pressed, or -1 if the dialog was dismissed.
	Ask(title, text string, buttons []string, answer func(button int))
	// ChooseFile offers the game's files with some extensions, or all without any.
	// chosen is not called after a cancel.
	ChooseFile(title string, extensions []string, chosen func(asset.ID))
	// SaveAs asks for a name that ends in an extension, and whether to replace a file
	// that has it. chosen is not called after a cancel.
	SaveAs(title string, suggested asset.ID, extension string, chosen func(asset.ID))
}

type silent struct{}

func (silent) Ask(_, _ string, _ []string, answer func(int))   { answer(-1) }
func (silent) ChooseFile(string, []string, func(asset.ID))     {}
func (silent) SaveAs(string, asset.ID, string, func(asset.ID)) {}

type documents struct {
	scene   *sceneDocument
	open    []Document
	front   Document
	openers map[string]Opener
}

// Register says how to open the files whose names end in some extensions, such as
// ".layout". Without any, it gives the opener of plain text, for all other files.
func (c *Core) Register(extensions []string, open Opener) {
	if c.openers == nil {
		c.openers = map[string]Opener{}
	}
	if len(extensions) == 0 {
		c.openers[""] = open
	}
	for _, extension := range extensions {
		c.openers[extension] = open
	}
}

// FileID returns the one spelling that documents and problems use for a file: its
// path within the game's folder, such as "scripts/door.js", if it is there. name is
// an asset's id or a path on disk.
func (c *Core) FileID(name string) asset.ID {
	if home, err := c.App.Assets.Path("home:"); err == nil {
		if full, err := filepath.Abs(name); err == nil && strings.HasPrefix(full, home+"/") {
			if _, err := os.Stat(full); err == nil {
				name = full[len(home)+1:]
			}
		}
	}
	id, err := c.App.Assets.Resolve(asset.ID(name))
	if err != nil {
		return asset.ID(name)
	}
	return asset.ID(strings.TrimPrefix(string(id), "home:"))
}

// Open brings a file to the front, at a line unless that is 0, and opens it first if
// need be. A scene takes the edited one's place, after asking about unsaved work.
func (c *Core) Open(file asset.ID, line int) error {
	if file = c.FileID(string(file)); level.IsScene(string(file)) && c.Document(file) == nil {
		c.scene.file = file
		c.SetFront(c.scene)
		return c.shown(c.scene.Restore(nil))
	}
	for extension := range c.openers {
		if extension != "" && strings.HasSuffix(string(file), extension) {
			return c.openWith(extension, file, line)
		}
	}
	return c.OpenText(file, line)
}

// OpenText is [Core.Open] with the opener of plain text, whatever the file's kind.
func (c *Core) OpenText(file asset.ID, line int) error {
	return c.openWith("", c.FileID(string(file)), line)
}

func (c *Core) openWith(extension string, file asset.ID, line int) error {
	d := c.Document(file)
	if d == nil {
		text, err := c.App.Assets.Read(file)
		if open := c.openers[extension]; open == nil {
			err = fmt.Errorf("nothing opens %s", file)
		} else if err == nil {
			d, err = open(file, text)
		}
		if err != nil {
			return c.shown(err)
		}
		c.open = append(c.open, d)
	}
	c.SetFront(d)
	d.Show(line)
	return nil
}

// Documents lists the open documents, the scene first. Do not change the slice.
func (c *Core) Documents() []Document { return c.open }

// Document returns the open document of a file, or nil.
func (c *Core) Document(file asset.ID) Document {
	file = c.FileID(string(file))
	for _, d := range c.open {
		if d.File() == file {
			return d
		}
	}
	return nil
}

// Front returns the document that Save, Undo and Redo go to. It is never nil.
func (c *Core) Front() Document { return c.front }

// SetFront says that the user has turned to a document: a workspace calls it when it
// comes to show, or changes its tab. It does not call Show. When the scene is opened
// or shown, core calls it and emits DocumentsChanged.
func (c *Core) SetFront(d Document) {
	if d != nil && d != c.front {
		c.front = d
		c.DocumentsChanged.Emit()
	}
}

// Close closes a document other than the scene, after asking about unsaved work.
func (c *Core) Close(d Document) {
	if i := slices.Index(c.open, d); i > 0 {
		c.open = slices.Delete(slices.Clone(c.open), i, i+1)
		if c.front == d {
			c.front = c.scene
		}
		d.Close()
		c.DocumentsChanged.Emit()
	}
}

// Save writes a document if it is dirty, whole or not at all, and reloads what the
// game has made of the file. For a new scene it asks for a name.
func (c *Core) Save(d Document) error {
	if !d.Dirty() {
		return nil
	}
	text, err := d.Text()
	if err == nil {
		err = c.WriteFile(d.File(), text)
	}
	if err == nil {
		d.Saved()
		c.DocumentsChanged.Emit()
	}
	return c.shown(err)
}

// SaveAll saves every dirty document.
func (c *Core) SaveAll() (err error) {
	for _, d := range c.open {
		err = errors.Join(err, c.Save(d))
	}
	return err
}

// WriteFile replaces or makes a file of the game, and the folders on the way, whole
// or not at all. A file that has those bytes already is left alone.
func (c *Core) WriteFile(file asset.ID, data []byte) error {
	name, err := c.App.Assets.Path(file)
	if err != nil {
		return err
	}
	return wholefile.Replace(name, data)
}

// Quit ends the editor, after asking about unsaved work.
func (c *Core) Quit() { c.App.Quit() }
