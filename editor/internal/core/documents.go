package core

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/level"
)

// opened is a document, with what is known of its file.
type opened struct {
	Document
	plain bool
	// base is what the document may replace without a question, and seen is what the file
	// held at the last look.
	base, seen []byte
	// behind says that the file lacks what a clean document has: it was deleted, or the
	// user has turned its new text down.
	behind bool
	marked bool // it was dirty when the panes were last told
	asking bool
}

func (o *opened) unsaved() bool { return o.behind || o.Dirty() }

func (o *opened) name() string { return cmp.Or(string(o.File()), "The new scene") }

type documents struct {
	scene      *sceneDocument
	open       []*opened // the scene first
	front      Document
	openers    map[string]Opener
	unloadable map[asset.ID]bool
	wanted     asset.ID // the last of those that the user has tried to open
	quitting   bool
}

func (c *Core) openDocuments() {
	c.scene = &sceneDocument{c: c}
	c.open, c.front, c.openers, c.unloadable = []*opened{{Document: c.scene}}, c.scene, map[string]Opener{}, map[asset.ID]bool{}
	c.DocumentsChanged.On(c.setTitle)
}

func (c *Core) setTitle() {
	name := path.Base(cmp.Or(string(c.front.File()), "New scene"))
	if c.front.Dirty() {
		name += "*"
	}
	title := strings.Join(slices.DeleteFunc([]string{name, c.Title, "Carina"}, func(s string) bool { return s == "" }), " - ")
	title = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(title, "?"), unicode.IsControl), " ")
	if m := c.Render.DisplayMode(); m.Title != title {
		m.Title = title
		_ = c.Render.SetDisplayMode(m) // with one that is too long, the old title stays
	}
}

// watchMarks tells the panes when a document has gained or lost its unsaved mark.
func (c *Core) watchMarks() {
	changed := false
	for _, o := range c.open {
		if o.marked != o.Dirty() {
			o.marked, changed = !o.marked, true
		}
	}
	if changed {
		c.DocumentsChanged.Emit()
	}
}

// Register says how to open the files whose names end in some extensions, such as
// ".layout". Without any, it gives the opener of plain text, for all other files.
func (c *Core) Register(extensions []string, open Opener) {
	if len(extensions) == 0 {
		c.openers[""] = open
	}
	for _, extension := range extensions {
		c.openers[strings.ToLower(extension)] = open
	}
}

// byEnding returns the entry for the longest ending that a file has.
func byEnding[V any](entries map[string]V, file asset.ID) (found V, ending string) {
	for key, value := range entries {
		if len(key) >= len(ending) && strings.HasSuffix(strings.ToLower(string(file)), key) {
			found, ending = value, key
		}
	}
	return found, ending
}

// FileID returns the one spelling that documents and problems use for a file: its
// path within the game's folder, such as "scripts/door.js", if it is there. name is
// an asset's id or an absolute path on disk.
func (c *Core) FileID(name string) asset.ID {
	full := name
	if !filepath.IsAbs(name) {
		full, _ = c.App.Assets.Path(asset.ID(name)) // a wrong name stays as it is
	}
	if home, err := c.App.Assets.Path("home:"); err == nil && filepath.IsAbs(full) {
		if within, err := filepath.Rel(home, full); err == nil && filepath.IsLocal(within) {
			return asset.ID(filepath.ToSlash(within))
		}
	}
	if id, err := c.App.Assets.Resolve(asset.ID(name)); err == nil {
		return asset.ID(strings.TrimPrefix(string(id), "home:"))
	}
	return asset.ID(name)
}

// Open brings a file to the front, at a line unless that is 0, and opens it first if
// need be. A scene takes the edited one's place, after asking about unsaved work; with a
// line, or if it cannot be loaded, it opens as text.
func (c *Core) Open(file asset.ID, line int) error {
	switch file = c.FileID(string(file)); {
	case !level.IsScene(string(file)):
	case line > 0:
		return c.OpenText(file, line)
	case file == c.scene.file:
		c.bring(c.scene, 0)
		return nil
	default:
		return c.openScene(file)
	}
	if d := c.Document(file); d != nil {
		c.bring(d, line)
		return nil
	}
	open, ending := byEnding(c.openers, file)
	if ending == "" {
		return c.OpenText(file, line)
	}
	err := c.openWith(open, false, file, line)
	if err != nil && c.App.Assets.Exists(file) == nil {
		_ = c.OpenText(file, c.ProblemOf(err.Error()).Line) // the first error is the one to tell
	}
	return c.shown(err)
}

// OpenText is [Core.Open] with the opener of plain text, whatever the file's kind. A file
// that is open in another way then has two documents, and each takes the other's saves
// for changes from outside.
func (c *Core) OpenText(file asset.ID, line int) error {
	file = c.FileID(string(file))
	for _, o := range c.open {
		if o.plain && o.File() == file {
			c.bring(o.Document, line)
			return nil
		}
	}
	if c.openers[""] == nil {
		return c.shown(fmt.Errorf("nothing opens %s as text", file))
	}
	return c.shown(c.openWith(c.openers[""], true, file, line))
}

func (c *Core) openWith(open Opener, plain bool, file asset.ID, line int) error {
	text, err := c.App.Assets.Follow(file)
	if err != nil {
		return err
	}
	d, err := open(file, text)
	if err != nil {
		return err
	}
	c.open = append(slices.Clip(c.open), &opened{Document: d, plain: plain, base: text, seen: text})
	c.bring(d, line)
	return nil
}

func (c *Core) bring(d Document, line int) {
	c.SetFront(d)
	d.Show(line)
}

// Documents lists the open documents, the scene first.
func (c *Core) Documents() []Document {
	all := make([]Document, len(c.open))
	for i, o := range c.open {
		all[i] = o.Document
	}
	return all
}

// Document returns the first open document of a file, or nil.
func (c *Core) Document(file asset.ID) Document {
	file = c.FileID(string(file))
	for _, o := range c.open {
		if o.File() == file {
			return o.Document
		}
	}
	return nil
}

func (c *Core) entry(d Document) *opened {
	for _, o := range c.open {
		if o.Document == d {
			return o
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
	o := c.entry(d)
	if o == nil || o == c.open[0] {
		return
	}
	c.afterAsking([]*opened{o}, func() {
		if c.entry(d) == nil {
			return
		}
		c.open = slices.DeleteFunc(slices.Clone(c.open), func(other *opened) bool { return other == o })
		if c.front == d {
			c.front = c.open[len(c.open)-1].Document
		}
		d.Close()
		c.DocumentsChanged.Emit()
	})
}

// compareWithDisk follows what another program has done to a document's file.
func (c *Core) compareWithDisk(o *opened) {
	if o.File() == "" || o.asking || o == c.open[0] && c.mode != Editing {
		return
	}
	text, err := c.App.Assets.Follow(o.File())
	if errors.Is(err, fs.ErrNotExist) && o.seen != nil {
		o.seen, o.behind = nil, true
		c.Say(o.name() + " was deleted; saving brings it back")
	}
	if err != nil || o.seen != nil && bytes.Equal(text, o.seen) {
		return
	}
	gone := o.seen == nil
	if o.seen = append([]byte{}, text...); bytes.Equal(text, o.base) {
		o.behind = o.behind && !gone
		return
	}
	if o == c.open[0] {
		c.settle()
		err := c.hooks.Scenes.Adopt(o.File(), text)
		if c.noteLoad(o.File(), err); err != nil {
			return
		}
	}
	if !o.Dirty() && (gone || !o.behind) {
		c.Fail(c.reload(o))
		return
	}
	file := o.File()
	o.asking = true
	c.Prompter.Ask("Changed on disk", o.name()+" was changed by another program, and has unsaved changes here.",
		[]string{"Keep Mine", "Load Theirs"}, func(button int) {
			switch o.asking = false; {
			case c.entry(o.Document) != o || o.File() != file:
				return
			case button == 0:
				o.base, o.behind = text, true
			case button == 1:
				c.Fail(c.reload(o))
			}
			c.compareWithDisk(o)
		})
}

// reload makes a document what its file holds. That can be undone.
func (c *Core) reload(o *opened) error {
	text, err := c.App.Assets.Follow(o.File())
	if err == nil {
		err = o.Restore(text)
	}
	if err != nil {
		return err
	}
	o.Saved()
	o.base, o.seen, o.behind = text, text, false
	c.Say("Loaded " + o.name() + " again")
	c.DocumentsChanged.Emit()
	return nil
}

// Revert makes a document what its file holds, as a step that can be undone.
func (c *Core) Revert(d Document) error {
	o := c.entry(d)
	if o == nil || d.File() == "" {
		return c.shown(errors.New("there is no file to go back to"))
	}
	return c.shown(c.reload(o))
}
