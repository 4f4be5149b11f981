package snapshot

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

// Restore replaces the simulation by a snapshot from this world, or from one
// that the same program set up alike. Handles that were alive in the snapshot
// are alive again. Those of entities spawned after it are handed out anew as
// the simulation goes on, so drop any that are kept outside it. Observers are
// not called for simulated entities. Local ones remain, unless their simulated
// parent is gone.
//
// A snapshot whose types or hooks differ from this world's is refused before
// anything changes. If a codec or hook fails, all the rest is restored.
func (s *Store) Restore(from *Snapshot) error {
	if len(from.layout) == 0 {
		return fmt.Errorf("snapshot: %w", errEmpty)
	}
	_ = s.meetAll(from) // a later release may have done away with one
	err := s.checkAlike(from)
	if err == nil {
		err = ecsx.RestoreLayout(s.world, from.layout)
	}
	if err == nil {
		err = errors.Join(s.restoreColumns(from.columns), s.restoreResources(from), s.restoreHooks(from.hooks))
		for _, rebuild := range s.rebuilds {
			rebuild()
		}
	}
	if err != nil {
		return fmt.Errorf("snapshot: %w", err)
	}
	return nil
}

// find returns this world's id for a type of a snapshot.
func (s *Store) find(k kind) (ecs.ID, error) {
	count := s.world.Components()
	for i := range count {
		// Start at the id that it had, which is nearly always the one.
		info := s.world.Info(ecs.ID((int(k.ID) + i) % count))
		switch {
		case info.Name != k.Name:
		case info.Type != k.Type:
			return 0, fmt.Errorf("%s is a %v in this world, but was a %v", k.Name, info.Type, k.Type)
		case s.policies[info.ID] != k.policy:
			return 0, fmt.Errorf("%s is %v in this world, but was %v", k.Name, s.policies[info.ID], k.policy)
		default:
			return info.ID, nil
		}
	}
	return 0, fmt.Errorf("this world does not know %s; register it first, as ecs.IDOf does", k.Name)
}

func (s *Store) checkAlike(from *Snapshot) error {
	for _, kinds := range [...][]kind{from.componentKinds, from.resourceKinds} {
		for _, k := range kinds {
			if _, err := s.find(k); err != nil {
				return err
			}
		}
	}
	r := reader(from.hooks)
	for _, h := range s.hooks {
		if len(r) == 0 || string(r.block()) != h.Name {
			return fmt.Errorf("it was taken without the hooks %q, or with others", h.Name)
		}
		r.block()
	}
	if len(r) > 0 {
		return fmt.Errorf("this world has no hooks %q", r.block())
	}
	return nil
}

func (s *Store) restoreColumns(r reader) (err error) {
	for c := range s.all.Chunks() {
		for _, id := range c.Components() {
			if p := s.world.ColumnPointer(c, id); s.policies[id] == saved {
				err = firstOf(err, s.decode(&r, id, p, c.Len()))
			} else {
				zero(s.world.Info(id).Type, p, c.Len())
			}
		}
	}
	return err
}

func (s *Store) restoreResources(from *Snapshot) (err error) {
	for _, info := range s.savedResources() {
		zero(info.Type, s.world.ResourcePointer(info.ID), 1)
	}
	r := reader(from.resources)
	for _, k := range from.resourceKinds {
		id, _ := s.find(k)
		r.block()
		data := reader(r.block())
		err = firstOf(err, s.decode(&data, id, s.world.ResourcePointer(id), 1))
	}
	return err
}

func (s *Store) decode(r *reader, id ecs.ID, p unsafe.Pointer, n int) error {
	codec, err := s.codecOf(id)
	if err != nil {
		return err
	}
	if codec.kind != flat {
		zero(codec.typ, p, n)
	}
	return codec.decode(r, p, n)
}

func zero(typ reflect.Type, p unsafe.Pointer, n int) {
	for i := range uintptr(n) {
		reflect.NewAt(typ, unsafe.Add(p, i*typ.Size())).Elem().SetZero()
	}
}

func (s *Store) restoreHooks(r reader) (err error) {
	for _, h := range s.hooks {
		r.block()
		if failed := h.Restore(r.block()); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", h.Name, failed))
		}
	}
	return err
}
