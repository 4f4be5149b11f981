package core

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/naming"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Each operation is a [Core.Change]. Those that make objects select them. The zero
// Entity as a parent stands for the root.

// freeName returns a name that no child of some parents has: the wanted one, or else that
// with a higher number.
func (c *Core) freeName(wanted string, parents ...ecs.Entity) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(parents, func(parent ecs.Entity) bool { return !c.Registry.Child(parent, name).IsZero() })
	}
	if wanted = registry.SafeName(wanted); !taken(wanted) {
		return wanted
	}
	stem := stemOf(wanted)
	numbered := func(n int) string { return stem + strconv.Itoa(n) }
	// Doubling and halving keeps many namesakes from taking quadratic time.
	used, free := 1, 2
	for taken(numbered(free)) {
		used, free = free, 2*free
	}
	for free-used > 1 {
		if middle := (used + free) / 2; taken(numbered(middle)) {
			used = middle
		} else {
			free = middle
		}
	}
	return numbered(free)
}

func stemOf(name string) string { return strings.TrimRight(name, "0123456789") }

// parentFor returns where new objects go. Outside the scene they would be lost unseen.
func (c *Core) parentFor(parent ecs.Entity) (ecs.Entity, error) {
	if parent = cmp.Or(parent, c.Root()); !c.World.Alive(parent) {
		return parent, errors.New("the parent has been destroyed")
	} else if c.mode == Editing && !c.InScene(parent) {
		return parent, fmt.Errorf("%s is not part of the scene, so no file would hold what is put in it", c.Registry.Describe(parent))
	}
	return parent, nil
}

// makeUnder has build make an object at a path, and puts it under a parent, which need have no path.
func (c *Core) makeUnder(parent ecs.Entity, name string, build func(path string) (ecs.Entity, error)) (ecs.Entity, error) {
	if above := c.Registry.Path(parent); above != "" {
		return build(above + "/" + c.freeName(name, parent))
	}
	e, err := build("/" + c.freeName(name, parent, c.Registry.Root()))
	if err == nil {
		err = c.Registry.SetParent(e, parent)
	}
	return e, err
}

// add is a change that makes one object under a parent.
func (c *Core) add(label string, parent ecs.Entity, build func(parent ecs.Entity) (ecs.Entity, error)) (made ecs.Entity, err error) {
	err = c.Change(label, func() error {
		parent, err := c.parentFor(parent)
		if err == nil {
			made, err = build(parent)
		}
		if err == nil {
			c.Select(made)
		}
		return err
	})
	if err != nil {
		return ecs.Entity{}, err
	}
	return made, nil
}

// Create adds an object of a class as a parent's last child, named after the class.
func (c *Core) Create(class string, parent ecs.Entity) (ecs.Entity, error) {
	return c.add("Create "+class, parent, func(parent ecs.Entity) (ecs.Entity, error) {
		return c.makeUnder(parent, naming.LowerFirstWord(class), func(at string) (ecs.Entity, error) { return c.Registry.Create(class, at, nil) })
	})
}

// Rename gives an object another name, which no sibling has.
func (c *Core) Rename(e ecs.Entity, name string) error {
	return c.each("Rename", []ecs.Entity{e}, func(e ecs.Entity) error {
		if err := c.checkStructural(e); err != nil || name == c.Registry.Name(e) {
			return err
		}
		return c.Registry.Rename(e, name)
	})
}

// checkStructural refuses to let an object move or go that no undo would bring back.
func (c *Core) checkStructural(e ecs.Entity) error {
	if e == c.Root() && c.mode == Editing {
		return errRoot
	} else if e.IsLocal() && !c.InScene(e) {
		return fmt.Errorf("%s is neither in the scene nor in the simulation, so the editor could not undo that", c.Registry.Describe(e))
	}
	return nil
}

func (c *Core) each(label string, entities []ecs.Entity, do func(ecs.Entity) error) error {
	return c.Change(label, func() error {
		for _, e := range entities {
			if !c.World.Alive(e) {
				return fmt.Errorf("%s: the object has been destroyed", label)
			} else if err := do(e); err != nil {
				return err
			}
		}
		return nil
	})
}

// Move makes objects children of a parent, in front of one of its children or, if
// that is zero, at the end. They keep their places in the world, and get a number if
// their name is taken.
func (c *Core) Move(entities []ecs.Entity, parent, before ecs.Entity) error {
	return c.Change("Move", func() error {
		parent, moved := cmp.Or(parent, c.Root()), c.Topmost(entities)
		if !before.IsZero() && c.World.Parent(before) != parent {
			return fmt.Errorf("%s is no child of %s", c.Registry.Describe(before), c.Registry.Describe(parent))
		}
		if err := c.each("Move", moved, func(e ecs.Entity) error { return c.reparent(e, parent) }); err != nil {
			return err
		}
		c.arrange(parent, moved, before)
		return nil
	})
}

func (c *Core) reparent(e, parent ecs.Entity) error {
	r, old := c.Registry, c.World.Parent(e)
	if err := c.checkStructural(e); err != nil || old == parent {
		return err
	} else if c.mode == Editing && c.InScene(e) != c.InScene(parent) {
		return fmt.Errorf("%s cannot go under %s: only one of them is in the scene's file", r.Describe(e), r.Describe(parent))
	}
	if name := r.Name(e); name != "" && !r.Child(parent, name).IsZero() {
		if err := r.Rename(e, c.freeName(name, parent, old)); err != nil {
			return err
		}
	}
	world, from, to := c.Scene.WorldOf(e), c.Scene.WorldOf(old), c.Scene.WorldOf(parent)
	if err := r.SetParent(e, parent); err != nil {
		return err
	}
	if local := to.Inverse().Mul(world).TRS(); from != to && to.Determinant() != 0 && local.IsFinite() && c.Scene.Transforms.Has(e) {
		*c.Scene.Transforms.Get(e) = scene.Transform(local)
	}
	return nil
}

// arrange puts some of a parent's children in front of another, or at the end.
func (c *Core) arrange(parent ecs.Entity, moved []ecs.Entity, before ecs.Entity) {
	isMoved := map[ecs.Entity]bool{}
	for _, e := range moved {
		isMoved[e] = true
	}
	var order []ecs.Entity
	for e := range c.World.Children(parent) {
		if e == before {
			order, moved = append(order, moved...), nil
		}
		if !isMoved[e] {
			order = append(order, e)
		}
	}
	c.reorder(parent, append(order, moved...))
}

func (c *Core) reorder(parent ecs.Entity, order []ecs.Entity) {
	for next := c.World.NextChild(parent, ecs.Entity{}); len(order) > 0 && next == order[0]; next = c.World.NextChild(parent, next) {
		order = order[1:]
	}
	for _, e := range order {
		_ = cmp.Or(c.World.SetParent(e, ecs.Entity{}), c.World.SetParent(e, parent)) // it goes back to where it was, as the last
	}
}

// Duplicate puts a copy of each object after it, and after the numbered namesakes that follow it.
func (c *Core) Duplicate(entities []ecs.Entity) (copies []ecs.Entity, err error) {
	err = c.Change("Duplicate", func() error {
		copyOf, isCopy, parents := map[ecs.Entity]ecs.Entity{}, map[ecs.Entity]bool{}, []ecs.Entity(nil)
		for _, e := range c.Topmost(entities) {
			parent, err := c.parentFor(c.World.Parent(e))
			if err = cmp.Or(c.checkStructural(e), err); err != nil {
				return err
			}
			made, err := c.makeUnder(parent, c.nameFor(e), func(at string) (ecs.Entity, error) { return c.Registry.Clone(e, at) })
			if err != nil {
				return err
			}
			copyOf[e], isCopy[made], copies, parents = made, true, append(copies, made), append(parents, parent)
		}
		done := map[ecs.Entity]bool{}
		for _, parent := range parents {
			if done[parent] {
				continue
			}
			var order, waiting []ecs.Entity
			for e := range c.World.Children(parent) {
				if isCopy[e] {
					continue
				} else if len(waiting) > 0 && stemOf(c.Registry.Name(e)) != stemOf(c.Registry.Name(waiting[0])) {
					order, waiting = append(order, waiting...), nil
				}
				if order = append(order, e); !copyOf[e].IsZero() {
					waiting = append(waiting, copyOf[e])
				}
			}
			done[parent] = true
			c.reorder(parent, append(order, waiting...))
		}
		c.Select(copies...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return copies, nil
}

func (c *Core) nameFor(e ecs.Entity) string {
	return cmp.Or(c.Registry.Name(e), naming.LowerFirstWord(c.Registry.ClassOf(e).Name))
}

// Delete destroys objects and all below them. The root refuses.
func (c *Core) Delete(entities []ecs.Entity) error {
	return c.each("Delete", c.Topmost(entities), func(e ecs.Entity) error {
		if err := c.checkStructural(e); err != nil {
			return err
		}
		return c.Registry.Destroy(e)
	})
}

// copied is an object on the clipboard.
type copied struct {
	name string
	text []byte
}

// Copy keeps objects for [Core.Paste], also into another scene.
func (c *Core) Copy(entities []ecs.Entity) error {
	var all []copied
	for _, e := range c.Topmost(entities) {
		if e == c.Root() {
			return c.shown(errors.New("the scene's root cannot be copied; place its file in the other scene"))
		}
		text, err := c.hooks.Scenes.Copy(e)
		if err != nil {
			return c.shown(err)
		}
		all = append(all, copied{c.nameFor(e), text})
	}
	c.clipboard = all
	return nil
}

// Paste adds what was copied as a parent's last children.
func (c *Core) Paste(parent ecs.Entity) (made []ecs.Entity, err error) {
	err = c.Change("Paste", func() error {
		parent, err := c.parentFor(parent)
		for i := 0; i < len(c.clipboard) && err == nil; i++ {
			var e ecs.Entity
			e, err = c.hooks.Scenes.Paste(c.clipboard[i].text, parent, c.freeName(c.clipboard[i].name, parent))
			made, err = append(made, e), cmp.Or(err, c.checkAcyclic(e))
		}
		c.Select(made...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return made, nil
}

// checkAcyclic refuses a tree that holds an instance of the edited scene.
func (c *Core) checkAcyclic(top ecs.Entity) (err error) {
	sources := map[asset.ID]bool{"": true}
	c.walk(top, func(e ecs.Entity) bool {
		if source := c.Levels.Source(e); !sources[source] && e != c.Root() {
			if sources[source] = true; c.FileID(string(source)) == c.scene.file {
				err = fmt.Errorf("a scene cannot contain itself, and this is %s", c.scene.file)
			}
		}
		return err == nil
	})
	return err
}

// Set gives a field or a property of each object a value, as [registry.Member.Set]
// takes it. For values that differ by object, call that in a [Core.Change].
func (c *Core) Set(entities []ecs.Entity, member *registry.Member, value any) error {
	return c.each("Set "+member.Name, entities, func(e ecs.Entity) error {
		was := c.Levels.Source(e)
		if err := member.Set(e, value); err != nil || c.Levels.Source(e) == was {
			return err
		}
		return c.checkAcyclic(e)
	})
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
	return c.each("Attach "+path.Base(string(script)), []ecs.Entity{e}, func(e ecs.Entity) error {
		props := map[string]any{"source": string(script)}
		if m, err := registryx.TypeNamed(c.Registry, "Script").Member("source"); err == nil {
			if old, err := m.Get(e); err == nil && c.FileID(fmt.Sprint(old)) != c.FileID(string(script)) {
				props["props"] = map[string]any{} // they were another class's
			}
		}
		return c.Registry.Add(e, "Script", props)
	})
}

// SavePrefab writes an object and all below it to a file, of which it is then an
// instance. The position stays the instance's own. An undo leaves the file.
func (c *Core) SavePrefab(e ecs.Entity, file asset.ID) error {
	return c.each("Save as prefab", []ecs.Entity{e}, func(e ecs.Entity) error {
		if err := c.checkSceneTarget(file); err != nil {
			return fmt.Errorf("%s is not saved: %w", file, err)
		} else if e == c.Root() || c.FileID(string(file)) == c.scene.file {
			return errors.New("a prefab is a part of the scene, in a file of its own; the scene itself has Save As")
		}
		t := c.Scene.Transforms.Get(e)
		if t == nil {
			return c.Levels.SavePrefab(e, file)
		}
		at := t.Position
		t.Position = geom.Vec3{}
		err := c.Levels.SavePrefab(e, file)
		c.Scene.Transforms.Get(e).Position = at
		return err
	})
}
