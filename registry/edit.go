package registry

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// edit changes several of a component's fields at once, for code that knows them
// by offset. edit gets a copy of e's component, or of the default if e
// has none, which is stored if it passes the component's checks. The copy shares
// its slices, so replace those rather than write to them.
func (t *Type) edit(e ecs.Entity, edit func(value unsafe.Pointer) error) error {
	if err := t.r.checkAlive(e); err != nil {
		return err
	}
	w := t.r.world
	old, v := w.ReadPointer(e, t.ID), t.edited
	if t.edited = (reflect.Value{}); old != nil && v.IsValid() && v.Type() == t.typ {
		v.Set(reflect.NewAt(t.typ, old).Elem())
	} else {
		v = t.copyOf(old)
	}
	defer func() { t.edited = v }()
	if old == nil {
		if err := (&draft{r: t.r, local: e.IsLocal()}).allowed(t); err != nil {
			return fmt.Errorf("%s%w", t.r.Describe(e), err)
		}
	}
	err := edit(v.Addr().UnsafePointer())
	if err == nil {
		err = t.check(v)
	}
	if err != nil {
		return fmt.Errorf("%s.%s: %w", t.r.Describe(e), t.Name, err)
	}
	if old == nil {
		w.Set(e, ecs.Value{ID: t.ID, Data: v.Addr().Interface()})
	}
	// Observers put defaults in place of zeros, which are meant here.
	if p := w.Pointer(e, t.ID); p != nil && old == nil {
		return edit(p)
	} else if p != nil {
		reflect.NewAt(t.typ, p).Elem().Set(v)
	}
	return nil
}
