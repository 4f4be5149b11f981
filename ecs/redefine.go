package ecs

import (
	"fmt"
	"reflect"
)

// Redefine gives a component that [World.Define] made another type. It keeps
// its id, and its entities keep their rows, so queries go on working. convert
// fills each new value, which starts as zero, from the old one; it must not use
// the world. This is a structural change: pointers to old values are void.
func (w *World) Redefine(id ID, typ reflect.Type, convert func(to, from reflect.Value)) error {
	c := w.component(id)
	switch {
	case !c.defined || typ == nil:
		return fmt.Errorf("ecs: Redefine needs a component that Define made and a type, not %v and %v", c, typ)
	case c.pinned || c.resource != nil:
		return fmt.Errorf("ecs: %v cannot change its type, since a spawner or a resource holds a value of it", c)
	}
	w.change()
	old := c.Type
	c.setType(typ)
	for table, col := range c.columns {
		if col == nil {
			continue
		}
		t := w.tables[table]
		from := reflect.SliceAt(old, col.data, len(t.entities))
		col.size, col.raw = c.size, c.raw
		t.setData(col, c.allocate(cap(t.entities)))
		for row := range t.entities {
			convert(valueAt(typ, col.at(uint32(row))), from.Index(row))
		}
		t.revision = w.structure
		w.markArrival(t.whole())
	}
	return nil
}
