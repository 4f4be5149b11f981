package registry

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

// site is where an object is to be.
type site struct {
	last  ecs.Entity // the deepest object of the path that exists
	names []string   // those below it
}

func (r *Registry) siteOf(path string) (site, error) {
	names, err := split(path)
	if err != nil {
		return site{}, err
	}
	last, rest := r.walk(names)
	if len(rest) > 0 {
		err = r.checkUnreserved(last, rest[0])
	}
	return site{last, rest}, err
}

// buildParents makes what is missing above a site, and returns its parent.
func (r *Registry) buildParents(s site) ecs.Entity {
	if s.names = s.names[:len(s.names)-1]; len(s.names) == 0 {
		return s.last
	}
	_, parent := r.build(s, "", false, nil)
	return parent
}

// build spawns the missing parents and the object, and returns the first and
// the last of them. Without a class, the last is such a parent too.
func (r *Registry) build(s site, class string, local bool, components []any) (first, e ecs.Entity) {
	parent := s.last
	for i, name := range s.names {
		o, given := object{Name: name, Class: class}, slices.Clip(components)
		if i < len(s.names)-1 || class == "" {
			o.Class, o.Implicit, given = r.folder().Name, true, nil
			for _, t := range r.folder().types {
				given = append(given, ecs.Value{ID: t.ID, Data: t.copyOf(nil).Interface()})
			}
		}
		if parent.IsLocal() || local && !o.Implicit {
			given = append(given, ecs.Local{})
		}
		e = r.world.Spawn(append(given, o)...)
		_ = r.world.SetParent(e, parent) // split has checked the depth, and e is new
		if parent = e; i == 0 {
			first = e
		}
	}
	return first, e
}

// Create makes an object of a class at an absolute path, with its missing
// parents. props sets members by name; a component's name adds that component,
// with the members in its value.
//
// An object of that class that is there already is returned unchanged, and a
// parent that was only made on the way becomes one of the class. Over any other
// object Create fails.
func (r *Registry) Create(class, path string, props map[string]any) (ecs.Entity, error) {
	c, err := r.class(class)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(c.types) > 0 && c.types[0].service != nil {
		return r.createService(c.types[0], path, props)
	}
	s, err := r.siteOf(path)
	if err != nil {
		return ecs.Entity{}, err
	}
	d := draft{r: r, class: c, local: c.Local || s.last.IsLocal()}
	var there object
	if len(s.names) == 0 {
		there, d.base = *r.objects.Read(s.last), s.last
		if !there.Implicit && there.Class != c.Name || d.local != s.last.IsLocal() {
			return ecs.Entity{}, fmt.Errorf("cannot create a %s at %s: a %s is there", c.Name, path, there.Class)
		}
	}
	components, err := d.fillAndCheck(c.types, props, true)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("%s%w", path, err)
	}
	switch {
	case len(s.names) > 0:
		first, e := r.build(s, c.Name, d.local, components)
		return d.finish(first, e)
	case there.Implicit:
		childless := r.world.NextChild(s.last, ecs.Entity{}).IsZero()
		r.objects.Set(s.last, object{Name: there.Name, Class: c.Name}) // first, so that Init sees its class
		if err := d.commit(components); err != nil {
			if r.world.Alive(s.last) {
				r.objects.Set(s.last, there)
			}
			return ecs.Entity{}, err
		}
		if childless {
			r.created(s.last)
		}
	}
	return s.last, nil
}

func (d *draft) fillAndCheck(types []*Type, props map[string]any, nested bool) ([]any, error) {
	if err := d.fill(types, props, nested); err != nil {
		return nil, err
	}
	return d.components()
}

// finish sets a new entity's properties, and undoes its making if one refuses.
func (d *draft) finish(first, e ecs.Entity) (ecs.Entity, error) {
	if err := d.complete(e); err != nil {
		d.r.world.Destroy(first)
		return ecs.Entity{}, err
	}
	d.r.created(e)
	return e, nil
}

// Spawn is Create for an entity without a name or a parent.
func (r *Registry) Spawn(class string, props map[string]any) (ecs.Entity, error) {
	c, err := r.class(class)
	if err != nil {
		return ecs.Entity{}, err
	}
	d := draft{r: r, class: c, local: c.Local}
	components, err := d.fillAndCheck(c.types, props, true)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("a new %s%w", c.Name, err)
	}
	if c.Local {
		components = append(components, ecs.Local{})
	}
	e := r.world.Spawn(components...)
	return d.finish(e, e)
}

// Add gives e a component, and sets the members in props. If e has it already,
// its other members keep their values.
func (r *Registry) Add(e ecs.Entity, component string, props map[string]any) error {
	t, err := r.typeFor(e, component)
	if err != nil {
		return err
	}
	d := draft{r: r, base: e, local: e.IsLocal()}
	components, err := d.fillAndCheck([]*Type{t}, props, false)
	if err != nil {
		return fmt.Errorf("%s.%s%w", r.Describe(e), t.Name, err)
	}
	return d.commit(components)
}

// Remove takes a component from e, and reports whether it had one.
func (r *Registry) Remove(e ecs.Entity, component string) (bool, error) {
	t, err := r.typeFor(e, component)
	if err != nil {
		return false, err
	}
	if t.service != nil {
		return false, fmt.Errorf("%s: %s belongs to one of the engine's services", r.Describe(e), t.Name)
	}
	if other, needed := ecsx.Requirer(r.world, e, t.ID); needed {
		name := r.world.Info(other).Type.Name()
		if requirer := r.typeOf[other]; requirer != nil {
			name = requirer.Name
		}
		return false, fmt.Errorf("%s: cannot remove %s: %s needs it", r.Describe(e), t.Name, name)
	}
	return r.world.Remove(e, t.ID), nil
}

func (r *Registry) typeFor(e ecs.Entity, component string) (*Type, error) {
	if err := r.checkAlive(e); err != nil {
		return nil, err
	}
	t, err := r.Type(component)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Describe(e), err)
	}
	return t, nil
}

// Place is Create for Go: it takes components as [ecs.World.Spawn] does, and
// works out the class from them. An empty path makes an entity without a name.
// It fails if anything is at the path but a parent that was made on the way. It
// does not run the components' checks; see [Registry.Check].
func (r *Registry) Place(path string, components ...any) (ecs.Entity, error) {
	local := slices.ContainsFunc(components, func(c any) bool {
		switch c.(type) {
		case ecs.ID, ecs.Value:
			return false
		}
		return c == ecs.Local{} || r.localOnly(r.world.IDOfType(reflect.TypeOf(c)))
	})
	if path == "" {
		if local {
			components = append(slices.Clip(components), ecs.Local{})
		}
		return r.world.Spawn(components...), nil
	}
	s, err := r.siteOf(path)
	if err != nil {
		return ecs.Entity{}, err
	}
	e := s.last
	if len(s.names) > 0 {
		_, e = r.build(s, objectClass, local, components)
	} else if there := r.objects.Read(e); !there.Implicit || local && !e.IsLocal() {
		return ecs.Entity{}, fmt.Errorf("cannot create %s: a %s is there", path, there.Class)
	} else {
		r.world.Set(e, components...)
	}
	r.objects.Set(e, object{Name: r.Name(e), Class: r.inferClass(e).Name})
	return e, nil
}

// Check runs the checks that are registered for e's components.
func (r *Registry) Check(e ecs.Entity) (err error) {
	for _, id := range r.world.ComponentsOf(e) {
		if t := r.typeOf[id]; t != nil && len(t.checks) > 0 {
			if failed := t.check(t.copyOf(r.world.ReadPointer(e, id))); failed != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", r.Describe(e), failed))
			}
		}
	}
	return err
}
