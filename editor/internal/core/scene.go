package core

import "github.com/carina-engine/carina/asset"

type sceneDocument struct {
	c     *Core
	file  asset.ID
	saved int
}

// SceneDocument returns the document of the edited scene, which is always open and
// always the same one. Its File is empty until a new scene is saved.
func (c *Core) SceneDocument() Document { return c.scene }

func (d *sceneDocument) File() asset.ID        { return d.file }
func (d *sceneDocument) Dirty() bool           { return len(d.c.undo) != d.saved }
func (d *sceneDocument) Text() ([]byte, error) { return d.c.Levels.Encode(d.c.Root()) }
func (d *sceneDocument) Saved()                { d.saved = len(d.c.undo) }
func (d *sceneDocument) Undo() bool            { return d.c.travel(&d.c.undo, &d.c.redo) }
func (d *sceneDocument) Redo() bool            { return d.c.travel(&d.c.redo, &d.c.undo) }
func (d *sceneDocument) Show(int)              {}
func (d *sceneDocument) Close()                {}

func (d *sceneDocument) Restore([]byte) error {
	_, err := d.c.Levels.SwitchNow(d.file)
	d.c.undo, d.c.redo = nil, nil
	d.c.Select()
	d.c.WorldChanged.Emit()
	return err
}
