package registry

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
)

// Clone copies e and its subtree to an absolute path, whose missing parents are
// made. With an empty path the copy has no name, and the parent of e. Slices in
// saved components are copied too, and their handles to entities of the subtree
// then mean the copies.
func (r *Registry) Clone(e ecs.Entity, path string) (ecs.Entity, error) {
	s, err := r.cloneSite(e, path)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("cannot clone %s: %w", r.Describe(e), err)
	}
	w := r.world
	// The list comes first, since the copy may be put within the original.
	originals, deepest := r.subtree(e)
	if depth := r.depth(s.last) + len(s.names) + deepest; path != "" && depth > ecs.MaxDepth {
		return ecs.Entity{}, fmt.Errorf("cannot clone %s: the copy would pass the tree's depth limit of %d", r.Describe(e), ecs.MaxDepth)
	}
	copies := map[ecs.Entity]ecs.Entity{}
	for i, original := range originals {
		copied, parent, name := w.Clone(original), copies[w.Parent(original)], r.Name(original)
		switch copies[original] = copied; {
		case i > 0:
		case path == "":
			w.Remove(copied, ecs.IDOf[object](w))
			continue
		default:
			parent, name = r.buildParents(s), s.names[len(s.names)-1]
		}
		_ = w.SetParent(copied, ecs.Entity{}) // a live entity can always be a root
		if name != "" {
			r.objects.Set(copied, object{Name: name, Class: r.ClassOf(original).Name, Implicit: i > 0 && r.isImplicit(original)})
		}
		_ = w.SetParent(copied, parent) // depth and locality are checked
	}
	for _, original := range originals {
		for _, id := range w.ComponentsOf(copies[original]) {
			if typ := w.Info(id).Type; snapshotx.Saved(r.snapshots, id) && holdsLinks(typ) {
				relink(valueAt(typ, w.Pointer(copies[original], id)), copies)
			}
		}
	}
	return copies[e], nil
}

func (r *Registry) cloneSite(e ecs.Entity, path string) (s site, err error) {
	if err := r.checkMovable(e); err != nil || path == "" {
		return s, err
	}
	switch s, err = r.siteOf(path); {
	case err != nil:
	case len(s.names) == 0:
		err = fmt.Errorf("%s is there already", r.Describe(s.last))
	case s.last.IsLocal() && !e.IsLocal():
		err = errors.New("it is simulated, and " + r.Describe(s.last) + " is local")
	}
	return s, err
}

// subtree lists e and its descendants a level at a time, and counts the levels
// below e.
func (r *Registry) subtree(e ecs.Entity) (all []ecs.Entity, below int) {
	all = []ecs.Entity{e}
	for start := 0; start < len(all); below++ {
		level := all[start:]
		start = len(all)
		for _, parent := range level {
			for child := range r.world.Children(parent) {
				all = append(all, child)
			}
		}
	}
	return all, below - 1
}

func (r *Registry) depth(e ecs.Entity) (levels int) {
	for ; !e.IsZero(); e = r.world.Parent(e) {
		levels++
	}
	return levels
}

func valueAt(typ reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(typ, p).Elem() }

// holdsLinks reports whether relink has anything to do in a type.
func holdsLinks(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Array:
		return holdsLinks(typ.Elem())
	case reflect.Struct:
		for i := 0; typ != entityType && i < typ.NumField(); i++ {
			if holdsLinks(typ.Field(i).Type) {
				return true
			}
		}
		return typ == entityType
	default:
		return typ.Kind() == reflect.Slice
	}
}

// relink gives an addressable value's slices memory of their own, and replaces
// the handles in it that are keys of copies.
func relink(v reflect.Value, copies map[ecs.Entity]ecs.Entity) {
	switch typ := v.Type(); {
	case typ == entityType:
		e := (*ecs.Entity)(v.Addr().UnsafePointer())
		if copied, ok := copies[*e]; ok {
			*e = copied
		}
	case typ.Kind() == reflect.Struct:
		for f := range typ.Fields() {
			relink(valueAt(f.Type, unsafe.Add(v.Addr().UnsafePointer(), f.Offset)), copies)
		}
	case typ.Kind() == reflect.Slice || typ.Kind() == reflect.Array:
		if typ.Kind() == reflect.Slice && v.Cap() > 0 {
			v.Set(reflect.AppendSlice(reflect.Zero(typ), v))
		}
		for i, deeper := 0, holdsLinks(typ.Elem()); deeper && i < v.Len(); i++ {
			relink(v.Index(i), copies)
		}
	}
}
