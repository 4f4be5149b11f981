package core

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// localObject is a tree that a scene holds and a snapshot does not, such as a view camera.
type localObject struct {
	e, parent  ecs.Entity
	name, text string
}

// localRoots returns the tops of such trees, by parent and in their order.
func (c *Core) localRoots() (roots []ecs.Entity) {
	var parents []ecs.Entity
	for chunk := range c.locals.Chunks() {
		for _, e := range chunk.Entities() {
			if parent := c.World.Parent(e); !parent.IsLocal() && c.InScene(e) {
				parents = append(parents, parent)
			}
		}
	}
	slices.SortFunc(parents, func(a, b ecs.Entity) int { return cmp.Compare(a.Bits(), b.Bits()) })
	for _, parent := range slices.Compact(parents) {
		for e := range c.World.Children(parent) {
			if e.IsLocal() && c.InScene(e) {
				roots = append(roots, e)
			}
		}
	}
	return roots
}

func (c *Core) localObjects() (all []localObject) {
	for _, e := range c.localRoots() {
		text, _ := c.hooks.Scenes.Copy(e) // a save says what is wrong with it
		all = append(all, localObject{e, c.World.Parent(e), c.Registry.Name(e), string(text)})
	}
	return all
}

func sameLocals(a, b []localObject) bool {
	return slices.EqualFunc(a, b, func(a, b localObject) bool { return a.parent == b.parent && a.name == b.name && a.text == b.text })
}

// today returns the object that stands for one which an undo had to make anew.
func (c *Core) today(e ecs.Entity) ecs.Entity {
	for !c.reborn[e].IsZero() {
		e = c.reborn[e]
	}
	return e
}

func (c *Core) restoreLocals(wanted []localObject) (err error) {
	if sameLocals(c.localObjects(), wanted) {
		return nil
	}
	present := c.localRoots()
	for _, o := range wanted {
		present = append(present, c.today(o.e))
	}
	for _, e := range present { // so that none is in another's way
		_ = c.World.SetParent(e, ecs.Entity{}) // only the dead refuse
	}
	for _, o := range wanted {
		e := c.today(o.e)
		if c.Registry.Name(e) == o.name && c.World.SetParent(e, o.parent) == nil {
			continue
		}
		made, failed := c.hooks.Scenes.Paste([]byte(o.text), o.parent, o.name)
		if err = errors.Join(err, failed); failed == nil {
			c.reborn[e] = made
		}
	}
	for _, e := range present {
		if c.World.Parent(e).IsZero() {
			c.World.Destroy(e)
		}
	}
	for _, o := range wanted { // now that they can refer to one another
		if e := c.today(o.e); c.World.Alive(e) {
			err = errors.Join(err, c.hooks.Scenes.PasteOver([]byte(o.text), e))
		}
	}
	return err
}
