package registry

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
)

// object is the component of every entity that has a name.
type object struct {
	Name, Class string
	Implicit    bool // made on the way to another path, and not yet created itself
}

// tree is the resource that finds the root again after a restore.
type tree struct{ Root ecs.Entity }

// edge is a key of the index, so that a lookup costs the same among any number
// of siblings.
type edge struct {
	parent ecs.Entity
	name   string
}

func (r *Registry) openTree() {
	w := r.world
	r.objects, r.tree = ecs.NewMap[object](w), ecs.Resource[tree](w)
	r.index = map[edge]ecs.Entity{}
	ecs.OnAdd(w, func(e ecs.Entity, _ *object, _ *ecs.Commands) { r.enter(e) })
	ecs.OnAdd(w, func(e ecs.Entity, _ *ecs.ChildOf, _ *ecs.Commands) { r.enter(e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *object, _ *ecs.Commands) { r.leave(e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *ecs.ChildOf, _ *ecs.Commands) { r.leave(e) })
	named := ecs.NewQuery(w, ecs.With[object](), ecs.IncludeLocal())
	r.snapshots.OnRestore(func() {
		clear(r.index)
		r.changes++
		for c := range named.Chunks() {
			for _, e := range c.Entities() {
				r.enter(e)
			}
		}
	})
	parent := r.Root()
	for name := range strings.SplitSeq(servers[1:], "/") {
		e := w.Spawn(object{Name: name, Class: objectClass}, ecs.Local{})
		_ = w.SetParent(e, parent) // a new entity near the root is always accepted
		parent = e
	}
}

// enter puts an entity in the index. One that was moved beside a namesake gets
// a number.
func (r *Registry) enter(e ecs.Entity) {
	o := r.objects.Read(e)
	if o == nil {
		return
	}
	key := edge{r.world.Parent(e), o.Name}
	if key.parent.IsZero() {
		return
	}
	if other, taken := r.index[key]; taken && other != e {
		key.name = r.freeName(key)
	}
	r.changes++
	if r.index[key] = e; key.name != o.Name {
		r.objects.Get(e).Name = key.name
	}
}

// freeName numbers a name that is taken. It doubles and halves its way to a
// free number, so that many namesakes take no quadratic time.
func (r *Registry) freeName(key edge) string {
	numbered := func(n int) string { return key.name + "_" + strconv.Itoa(n) }
	isFree := func(n int) bool { return r.index[edge{key.parent, numbered(n)}].IsZero() }
	taken, free := 1, 2
	for !isFree(free) {
		taken, free = free, 2*free
	}
	for free-taken > 1 {
		if middle := (taken + free) / 2; isFree(middle) {
			free = middle
		} else {
			taken = middle
		}
	}
	return numbered(free)
}

func (r *Registry) leave(e ecs.Entity) {
	if o := r.objects.Read(e); o != nil {
		if key := (edge{r.world.Parent(e), o.Name}); r.index[key] == e {
			delete(r.index, key)
			r.changes++
		}
	}
}

// treeVersion is never 0, and changes whenever a named object comes, goes or moves.
// Until then a path leads where it did.
func (r *Registry) treeVersion() uint64 { return r.changes + 1 }

// Root returns the object at "/".
func (r *Registry) Root() ecs.Entity {
	if !r.world.Alive(r.tree.Root) {
		r.tree.Root = r.world.Spawn(object{Class: objectClass})
	}
	return r.tree.Root
}

// walk follows names from the root as far as they exist.
func (r *Registry) walk(names []string) (last ecs.Entity, rest []string) {
	last = r.Root()
	for ; len(names) > 0; names = names[1:] {
		next, ok := r.index[edge{last, names[0]}]
		if !ok {
			break
		}
		last = next
	}
	return last, names
}

// Destroy destroys e and its subtree. The root refuses, and so do the engine's
// services, except those that can be closed.
func (r *Registry) Destroy(e ecs.Entity) error {
	err := r.checkMovable(e)
	if s := r.serviceOf(e); s != nil && s.close != nil {
		err = s.close()
	}
	if err != nil {
		return fmt.Errorf("cannot destroy %s: %w", r.Describe(e), err)
	}
	r.world.Destroy(e)
	return nil
}

// SetParent moves e under parent, keeping its name and its local transform.
// The zero Entity stands for the root if e has a name, and for no parent if not.
func (r *Registry) SetParent(e, parent ecs.Entity) error {
	if parent.IsZero() && r.objects.Has(e) {
		parent = r.Root()
	}
	err := cmp.Or(r.checkMovable(e), r.checkVacant(e, edge{parent, r.Name(e)}))
	for above := parent; err == nil && !above.IsZero(); above = r.world.Parent(above) {
		if above == e {
			err = errors.New("that would be a cycle")
		}
	}
	if err == nil && parent.IsLocal() && !e.IsLocal() {
		err = errors.New("a simulated object cannot have a local parent")
	}
	if err == nil {
		err = r.world.SetParent(e, parent)
	}
	if err != nil {
		return fmt.Errorf("cannot put %s under %s: %w", r.Describe(e), r.Describe(parent), err)
	}
	r.noteMoved(e)
	return nil
}

// Rename changes the last part of e's path. An entity without a name gets one,
// and the root as its parent if it has none.
func (r *Registry) Rename(e ecs.Entity, name string) error {
	parent := cmp.Or(r.world.Parent(e), r.Root())
	err := cmp.Or(r.checkMovable(e), r.checkVacant(e, edge{parent, name}))
	if err == nil && SafeName(name) != name {
		err = errors.New(`a name has no slash or control character, and is not empty, "." or ".."`)
	}
	if err == nil && r.world.Parent(e).IsZero() {
		err = r.world.SetParent(e, parent)
	}
	if err != nil {
		return fmt.Errorf("cannot rename %s to %s: %w", r.Describe(e), describe(name), err)
	}
	r.leave(e)
	r.objects.Set(e, object{Name: name, Class: r.ClassOf(e).Name, Implicit: r.isImplicit(e)})
	r.enter(e)
	r.noteMoved(e)
	return nil
}

// isImplicit reports whether e is a parent that was only made on the way to
// another path.
func (r *Registry) isImplicit(e ecs.Entity) bool {
	o := r.objects.Read(e)
	return o != nil && o.Implicit
}

func (r *Registry) checkVacant(e ecs.Entity, key edge) error {
	if namesake, taken := r.index[key]; taken && namesake != e {
		return fmt.Errorf("%s is there already", r.Describe(namesake))
	}
	return r.checkUnreserved(key.parent, key.name)
}

func (r *Registry) checkMovable(e ecs.Entity) error {
	if err := r.checkAlive(e); err != nil {
		return err
	}
	if e == r.tree.Root {
		return errors.New("it is the root")
	}
	for above, _ := r.Lookup(servers); !above.IsZero(); above = r.world.Parent(above) {
		if above == e {
			return errors.New("the engine's services are in it")
		}
	}
	if r.serviceOf(e) != nil {
		return errors.New("it is one of the engine's services")
	}
	return nil
}
