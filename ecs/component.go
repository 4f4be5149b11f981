package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"
)

// MaxComponents is the most component, resource and event types that a world
// knows.
const MaxComponents = 1024

// ID names a component type within one world.
type ID uint16

// Info describes a component type.
type Info struct {
	ID ID
	// Name is unique in the world: a Go type's package path and name, or
	// the name given to [World.Define].
	Name string
	Type reflect.Type
	// Resource reports whether the world holds a resource of this type.
	Resource bool
	// Local reports whether that resource is the inbox of a local event
	// reader, which is no part of the simulation.
	Local bool
}

// Value pairs a component made by [World.Define] with its data, for Spawn and
// Set. Data has the component's type, or points to it.
type Value struct {
	ID   ID
	Data any
}

// component is what a world knows of one type.
type component struct {
	Info
	size uintptr
	raw  bool // holds no pointers, so its bytes can be copied
	// Typed copying and clearing, which the collector needs for other types.
	copyTyped  func(dst, src unsafe.Pointer, n int)
	clearTyped func(p unsafe.Pointer, n int)
	typed      bool      // those two are compiled for the type, not reflective
	handles    []uintptr // offsets of the Entity values in it

	// By table id. Entries are nil, or past the end, for other tables.
	bases                 []unsafe.Pointer
	columns               []*column
	addEdges, removeEdges edgeCache

	// A defined component's type may change, so its place among a table's
	// columns does not depend on its size. A pinned one's may no longer.
	defined, pinned bool

	requires        []*component
	watched         bool
	searched        atomic.Uint64 // when a Changed loop last looked at it
	onAdd, onRemove []*observer
	relation        *relation
	resource        unsafe.Pointer // atomic, since parallel systems may be the first to ask
	events          eventQueue
	forks           atomic.Int32 // of a queue or reader; see World.fork
	inbox           bool         // the resource belongs to an event reader, and senders write it
}

// IDOf returns the id of component type T, registering the type on first use.
func IDOf[T any](w *World) ID { return componentOf[T](w).ID }

// IDOfType is [IDOf] for a type known only at run time.
func (w *World) IDOfType(typ reflect.Type) ID { return w.componentFor(typ).ID }

// Define makes a component type at run time, usually from [reflect.StructOf].
// Several may share one Go type, so they are named by ID, or by [Value].
func (w *World) Define(name string, typ reflect.Type) (ID, error) {
	if name == "" || typ == nil {
		return 0, fmt.Errorf("ecs: a component needs a name and a type, not %q and %v", name, typ)
	}
	if w.byName[name] != nil {
		return 0, fmt.Errorf("ecs: a component named %q exists already", name)
	}
	if w.full() {
		return 0, limitError(name)
	}
	c := w.register(name, typ)
	c.defined = true
	return c.ID, nil
}

// Components returns the number of known types. Their ids count from zero.
func (w *World) Components() int { return len(w.components) }

// Info describes a component type.
func (w *World) Info(id ID) Info {
	c := w.component(id)
	info := c.Info
	info.Resource = atomic.LoadPointer(&c.resource) != nil
	return info
}

// Require makes every entity that gets component id get the others too, with
// zero values unless they are given. They cannot be removed before it. Call
// Require before the component is first used.
func (w *World) Require(id ID, others ...ID) {
	c := w.component(id)
	if len(c.columns) > 0 {
		panic(fmt.Sprintf("ecs: %v is in use already; call Require before spawning it", c))
	}
	for _, other := range others {
		c.requires = append(c.requires, w.component(other))
	}
}

// withRequired adds to a set all that its components require.
func (w *World) withRequired(set idSet) idSet {
	for grew := true; grew; {
		grew = false
		for _, c := range w.components {
			for _, needed := range c.requires {
				if set.has(c.ID) && !set.has(needed.ID) {
					set.add(needed.ID)
					grew = true
				}
			}
		}
	}
	return set
}

func (c *component) String() string {
	if c.Type.Name() == "" || c.Name != typeName(c.Type) {
		return c.Name
	}
	return c.Type.String()
}

func (w *World) component(id ID) *component {
	if int(id) >= len(w.components) {
		panic(fmt.Sprintf("ecs: no component has id %d; ids belong to the world that made them", id))
	}
	return w.components[id]
}

func componentOf[T any](w *World) *component {
	c := w.componentFor(reflect.TypeFor[T]())
	if !c.typed && w.blocked&frozen == 0 {
		compileCopy[T](c)
	}
	return c
}

func compileCopy[T any](c *component) {
	c.typed = true
	c.copyTyped = func(dst, src unsafe.Pointer, n int) {
		copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n))
	}
	c.clearTyped = func(p unsafe.Pointer, n int) { clear(unsafe.Slice((*T)(p), n)) }
}

func (w *World) componentFor(typ reflect.Type) *component {
	if c := w.byType[typ]; c != nil {
		return c
	}
	if typ == nil || typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Interface {
		panic(fmt.Sprintf("ecs: %v cannot be a component; pass a value, or wrap it in a struct", typ))
	}
	c := w.register(w.freeName(typeName(typ)), typ)
	w.byType[typ] = c
	return c
}

func typeName(typ reflect.Type) string {
	if typ.PkgPath() == "" {
		return typ.String()
	}
	return typ.PkgPath() + "." + typ.Name()
}

// freeName numbers a name that is taken, as those of types declared in
// different functions can be.
func (w *World) freeName(base string) string {
	name := base
	for n := 2; w.byName[name] != nil; n++ {
		name = fmt.Sprintf("%s#%d", base, n)
	}
	return name
}

func (w *World) full() bool { return len(w.components) == MaxComponents && len(w.closed) == 0 }

func limitError(name string) error {
	return fmt.Errorf("ecs: %s would pass the limit of %d component types", name, MaxComponents)
}

func (w *World) register(name string, typ reflect.Type) *component {
	w.checkMade()
	if w.blocked&frozen != 0 {
		panic(fmt.Sprintf("ecs: first use of %v while systems run in parallel; make its map or query beforehand, or declare it with Reads or Writes", typ))
	}
	if w.full() {
		panic(limitError(name).Error())
	}
	c := &component{Info: Info{ID: ID(len(w.components)), Name: name}}
	c.setType(typ)
	if len(w.components) < MaxComponents {
		w.components = append(w.components, c)
	} else {
		// A closed reader gives up its id only now, since a snapshot may name it.
		old := w.closed[0]
		delete(w.byName, old.Name)
		c.ID, w.components[old.ID], w.closed = old.ID, c, w.closed[1:]
	}
	w.byName[name] = c
	return c
}

func (c *component) setType(typ reflect.Type) {
	size := typ.Size()
	c.Type, c.size, c.raw, c.handles = typ, size, size == 0 || pointerFree(typ), handleOffsets(typ, 0, nil)
	c.copyTyped = func(dst, src unsafe.Pointer, n int) {
		for i := range uintptr(n) {
			valueAt(typ, unsafe.Add(dst, i*size)).Set(valueAt(typ, unsafe.Add(src, i*size)))
		}
	}
	c.clearTyped = func(p unsafe.Pointer, n int) {
		for i := range uintptr(n) {
			valueAt(typ, unsafe.Add(p, i*size)).SetZero()
		}
	}
}

func valueAt(typ reflect.Type, p unsafe.Pointer) reflect.Value {
	return reflect.NewAt(typ, p).Elem()
}

// isIn reports whether a table has c.
func (c *component) isIn(table uint32) bool {
	return int(table) < len(c.bases) && c.bases[table] != nil
}

// columnIn returns c's column in a table, or nil.
func (c *component) columnIn(table uint32) *column {
	if int(table) < len(c.columns) {
		return c.columns[table]
	}
	return nil
}

// setAt stores v at index i, lengthening s as needed.
func setAt[T any](s *[]T, i uint32, v T) {
	if int(i) >= len(*s) {
		*s = slices.Grow(*s, int(i)+1-len(*s))[:i+1]
	}
	(*s)[i] = v
}
