package outline

import (
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

var dimmed = look.Disabled.Lerp(look.Muted, 0.6)

// world is the source of the scene, followed by what code has made outside it.
type world struct {
	*core.Core
	loose *ecs.Query // the objects without a parent
}

func newWorld(c *core.Core) world {
	return world{c, ecs.NewQuery(c.World, ecs.With[scene.Transform](), ecs.Without[ecs.ChildOf]())}
}

func (w world) appendChildren(to []ecs.Entity, of ecs.Entity) []ecs.Entity {
	switch {
	case of.IsZero():
		for chunk := range w.loose.Chunks() {
			to = append(to, chunk.Entities()...)
		}
		return to
	case of == w.Registry.Root():
		return w.appendTop(to)
	}
	return slices.AppendSeq(to, w.World.Children(of))
}

// appendTop leaves out the engine's services and the widgets, and has /game's children in place of that.
func (w world) appendTop(to []ecs.Entity) []ecs.Entity {
	root := w.Root()
	if !root.IsZero() {
		to = append(to, root)
	}
	for e := range w.World.Children(w.Registry.Root()) {
		switch w.Registry.Name(e) {
		case "sys", "gui":
		case "game":
			for child := range w.World.Children(e) {
				if child != root {
					to = append(to, child)
				}
			}
		default:
			to = append(to, e)
		}
	}
	if w.hasChildren(ecs.Entity{}) {
		to = append(to, ecs.Entity{})
	}
	return to
}

func (w world) hasChildren(e ecs.Entity) bool {
	if e.IsZero() {
		return w.loose.Count() > 0
	}
	return !w.World.NextChild(e, ecs.Entity{}).IsZero()
}

func (w world) dim(e ecs.Entity) bool { return !w.InScene(e) }

// describe returns what an object's row shows.
func describe(c *core.Core, e ecs.Entity) (item gui.TreeItem) {
	if e.IsZero() {
		return gui.TreeItem{Text: "Unnamed objects", Icon: look.Icon("folder"), Tooltip: "What code has made without a parent."}
	}
	class := c.Registry.ClassOf(e).Name
	item = gui.TreeItem{Text: c.Registry.Name(e), Icon: look.ObjectIcon(c.Registry, e), Tooltip: class}
	if item.Text == "" {
		item.Text = "(" + class + ")"
	}
	for _, file := range filesOf(c, e) {
		item.Marks = append(item.Marks, look.FileIcon(file))
		item.Tooltip += "\n" + string(file)
	}
	if !c.InScene(e) {
		item.Tooltip += "\nMade by code. No file holds it."
	}
	return item
}

// filesOf returns an object's prefab and its script, if it has them.
func filesOf(c *core.Core, e ecs.Entity) []asset.ID {
	return slices.DeleteFunc([]asset.ID{prefabOf(c, e), scriptOf(c, e)}, func(file asset.ID) bool { return file == "" })
}

func prefabOf(c *core.Core, e ecs.Entity) asset.ID {
	if e == c.Root() {
		return "" // its source is the edited file
	}
	return c.Levels.Source(e)
}

func scriptOf(c *core.Core, e ecs.Entity) asset.ID {
	if b := ecs.NewMap[scriptjs.Behaviour](c.World).Read(e); b != nil {
		return b.Source
	}
	return ""
}
