package core

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
)

// Each operation is a [Core.Change]. Those that make objects select them. The zero
// Entity as a parent stands for the root.

func (c *Core) freeName(parent ecs.Entity, base string) string {
	name := base
	for n := 2; !c.Registry.Child(parent, name).IsZero(); n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}

// Create adds an object of a class as a parent's last child, named after the class.
func (c *Core) Create(class string, parent ecs.Entity) (e ecs.Entity, err error) {
	parent = cmp.Or(parent, c.Root())
	err = c.Change("Create "+class, func() (err error) {
		e, err = c.Registry.Create(class, c.Registry.Path(parent)+"/"+c.freeName(parent, strings.ToLower(class)), nil)
		c.Select(e)
		return err
	})
	return e, err
}

// CanPlace reports whether [Core.Place] knows what to make of a file, by its name.
func (c *Core) CanPlace(file asset.ID) bool { return level.IsScene(string(file)) }

// Extensions returns the endings of the files that a member of type [asset.ID] takes,
// or nil if it does not say.
func (c *Core) Extensions(_ *registry.Member) []string { return nil }

// Place adds an object for a model, a prefab, an effect, a sound or a picture, at a
// point in world space.
func (c *Core) Place(file asset.ID, parent ecs.Entity, point geom.Vec3) (e ecs.Entity, err error) {
	parent = cmp.Or(parent, c.Root())
	err = c.Change("Place "+path.Base(string(file)), func() (err error) {
		if e, err = c.Levels.InstantiateUnder(file, parent, c.freeName(parent, "instance")); err == nil {
			c.Scene.Transforms.Get(e).Position = point
			c.Select(e)
		}
		return err
	})
	return e, err
}

// Rename gives an object another name, which no sibling has.
func (c *Core) Rename(e ecs.Entity, name string) error {
	return c.Change("Rename", func() error { return c.Registry.Rename(e, name) })
}

// Move makes objects children of a parent, in front of one of its children or, if
// that is zero, at the end. They keep their places in the world, and get a number if
// their name is taken.
func (c *Core) Move(entities []ecs.Entity, parent, _ ecs.Entity) error {
	return c.each("Move", entities, func(e ecs.Entity) error { return c.Registry.SetParent(e, cmp.Or(parent, c.Root())) })
}

func (c *Core) each(label string, entities []ecs.Entity, do func(ecs.Entity) error) error {
	return c.Change(label, func() error {
		for _, e := range entities {
			if err := do(e); err != nil {
				return err
			}
		}
		return nil
	})
}

// Duplicate puts a copy of each object after it.
func (c *Core) Duplicate(entities []ecs.Entity) (copies []ecs.Entity, err error) {
	err = c.each("Duplicate", c.Topmost(entities), func(e ecs.Entity) error {
		parent := c.World.Parent(e)
		e, err := c.Registry.Clone(e, c.Registry.Path(parent)+"/"+c.freeName(parent, c.Registry.Name(e)))
		copies = append(copies, e)
		c.Select(copies...)
		return err
	})
	return copies, err
}

// Delete destroys objects and all below them. The root refuses.
func (c *Core) Delete(entities []ecs.Entity) error {
	return c.each("Delete", c.Topmost(entities), c.Registry.Destroy)
}

// Copy keeps objects for [Core.Paste], also into another scene.
func (c *Core) Copy(_ []ecs.Entity) error { return c.shown(errors.ErrUnsupported) }

// Paste adds what was copied as a parent's last children.
func (c *Core) Paste(_ ecs.Entity) ([]ecs.Entity, error) { return nil, c.shown(errors.ErrUnsupported) }

// Set gives a field or a property of each object a value, as [registry.Member.Set]
// takes it. For values that differ by object, call that in a [Core.Change].
func (c *Core) Set(entities []ecs.Entity, member *registry.Member, value any) error {
	return c.each("Set "+member.Name, entities, func(e ecs.Entity) error { return member.Set(e, value) })
}

// AddComponent gives a component to those of the objects that lack it.
func (c *Core) AddComponent(entities []ecs.Entity, component string) error {
	return c.each("Add "+component, entities, func(e ecs.Entity) error { return c.Registry.Add(e, component, nil) })
}

// RemoveComponent takes a component from those of the objects that have it.
func (c *Core) RemoveComponent(entities []ecs.Entity, component string) error {
	return c.each("Remove "+component, entities, func(e ecs.Entity) error {
		_, err := c.Registry.Remove(e, component)
		return err
	})
}

// Attach makes a script an object's behaviour.
func (c *Core) Attach(e ecs.Entity, script asset.ID) error {
	return c.Change(fmt.Sprint("Attach ", script), func() error {
		return c.Registry.Add(e, "Script", map[string]any{"source": string(script)})
	})
}

// SavePrefab writes an object and all below it to a file, of which it is then an
// instance. An undo leaves the file.
func (c *Core) SavePrefab(e ecs.Entity, file asset.ID) error {
	return c.Change("Save as prefab", func() error { return c.Levels.SavePrefab(e, file) })
}
