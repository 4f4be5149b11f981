package core

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/level"
)

// sceneDocument is the tree at /game/scene, with the history as its steps.
type sceneDocument struct {
	c      *Core
	file   asset.ID
	saved  int // the number of the step that the file holds
	played played
}

// SceneDocument returns the document of the edited scene, which is always open and
// always the same one. Its File is empty until a new scene is saved. While the game
// plays, its Text is the scene as it was before.
func (c *Core) SceneDocument() Document { return c.scene }

func (d *sceneDocument) number() int {
	if !d.c.started {
		return 0
	}
	return d.c.steps[d.c.at].number
}

func (d *sceneDocument) File() asset.ID { return d.file }
func (d *sceneDocument) Dirty() bool    { return d.number() != d.saved }
func (d *sceneDocument) Saved()         { d.saved = d.number() }
func (d *sceneDocument) Undo() bool     { return d.c.travel(-1) }
func (d *sceneDocument) Redo() bool     { return d.c.travel(1) }
func (d *sceneDocument) Show(int)       { d.c.DocumentsChanged.Emit() }
func (d *sceneDocument) Close()         {}

func (d *sceneDocument) Text() ([]byte, error) {
	if d.c.mode != Editing {
		return d.played.text, d.played.err
	} else if d.c.Root().IsZero() {
		return nil, errors.New("nothing is at " + level.CurrentPath + "; undo what has destroyed it")
	}
	return d.c.Levels.Encode(d.c.Root())
}

// freeze keeps what is needed of the scene while the game plays.
func (d *sceneDocument) freeze() {
	o := d.c.open[0]
	if d.played = (played{text: o.base, selection: d.c.selection, redefinitions: d.c.redefinitions}); o.unsaved() || d.file == "" {
		d.played.text, d.played.err = d.Text()
	}
}

func (d *sceneDocument) Restore(text []byte) error {
	d.c.SetMode(Editing)
	d.c.settle()
	return d.c.change("Load", true, func() error { return d.c.hooks.Scenes.Fit(d.file, text) })
}

// adopt says which file the scene is, and what that holds.
func (d *sceneDocument) adopt(file asset.ID, text []byte) {
	d.file, *d.c.open[0] = file, opened{Document: d, base: text, seen: text}
	if file != "" {
		_ = d.c.App.Assets.Write(lastSceneFile, []byte(file)) // an account may have no folder for it
	}
}

// readScene returns a file's text, which the engine then takes for the file's.
func (c *Core) readScene(file asset.ID) ([]byte, error) {
	text, err := c.App.Assets.Follow(file)
	if err == nil {
		err = c.hooks.Scenes.Adopt(file, text)
	}
	return text, err
}

// noteLoad puts why a scene's file cannot be loaded among the problems, or takes it away.
func (c *Core) noteLoad(file asset.ID, err error) {
	if c.unloadable[file] = true; err == nil {
		delete(c.unloadable, file)
		c.SetProblems("load " + string(file))
	} else {
		c.report("load "+string(file), err)
	}
}

// showMistake opens the text that keeps a scene from loading, which may be a prefab's.
func (c *Core) showMistake(scene asset.ID) {
	file, line := scene, 0
	for _, p := range c.bySource["load "+string(scene)] {
		if p.Line > 0 {
			file, line = p.File, p.Line
		}
	}
	c.wanted = scene
	_ = c.OpenText(file, line) // the scene's error is the one to tell
}

// retryScenes sees which of the files that could not be loaded have been repaired.
func (c *Core) retryScenes() {
	for _, file := range slices.Sorted(maps.Keys(c.unloadable)) {
		_, err := c.readScene(file)
		switch c.noteLoad(file, err); {
		case err != nil || file == c.scene.file:
		case file == c.wanted && c.scene.file == "" && len(c.steps) == 1 && c.mode == Editing && c.gesture == nil:
			// The empty scene has only stood in for it. The user may still be typing the repair.
			front := c.front
			if c.openScene(file) == nil {
				c.bring(front, 0)
				c.Say(fmt.Sprintf("%s is repaired, and open in the Scene workspace", file))
			}
		default:
			c.Say(fmt.Sprintf("%s can be opened as a scene now", file))
		}
	}
}

func (c *Core) openScene(file asset.ID) error {
	if _, err := c.readScene(file); err != nil {
		if c.App.Assets.Exists(file) != nil {
			return c.shown(err)
		}
		c.noteLoad(file, err)
		c.showMistake(file)
		return c.shown(err)
	}
	c.replaceScene(func() error {
		text, err := c.readScene(file) // saving may have changed it
		if err == nil {
			_, err = c.Levels.SwitchNow(file)
		}
		if c.noteLoad(file, err); err == nil {
			c.scene.adopt(file, text)
		}
		return err
	})
	return nil
}

// NewScene replaces the scene by an empty one, after asking about unsaved work.
func (c *Core) NewScene() { c.replaceScene(c.emptyScene) }

func (c *Core) emptyScene() error {
	c.World.Destroy(c.Root())
	c.scene.adopt("", nil)
	_, err := c.Registry.Create("Node", level.CurrentPath, nil)
	return err
}

func (c *Core) replaceScene(replace func() error) {
	c.afterAsking(c.open[:1], func() {
		c.SetMode(Editing)
		c.settle()
		if c.shown(replace()) == nil {
			c.hooks.Guests = nil
			c.sceneReplaced()
		}
	})
}

func (c *Core) sceneReplaced() {
	c.forgetHistory()
	c.scene.Saved()
	c.front = c.scene
	c.worldChanged(nil)
	c.DocumentsChanged.Emit()
}
