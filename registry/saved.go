package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/snapshot"
)

// openSaving gives portable snapshots the registered names and defaults, and the
// rules that the registry's own data must keep.
func (r *Registry) openSaving() {
	s := r.snapshots
	snapshotx.SetCatalog(s, func(id ecs.ID) (string, any) {
		if t := r.typeOf[id]; t != nil {
			return t.Name, t.initial.Interface()
		}
		return "", nil
	})
	objectID := ecs.IDOf[object](r.world)
	// The services hang from the root, so it cannot be another entity.
	snapshot.Verify(s, func(in *snapshot.View, _ ecs.Entity, t *tree) error {
		if t.Root != r.tree.Root || !in.Has(t.Root, objectID) || !in.Parent(t.Root).IsZero() {
			return errors.New("the tree has no root, or not this world's")
		}
		return nil
	})
	snapshot.Verify(s, func(in *snapshot.View, e ecs.Entity, o *object) error {
		if e != r.tree.Root && SafeName(o.Name) != o.Name || o.Name == "sys" && in.Parent(e) == r.tree.Root {
			return fmt.Errorf("%.80q cannot be its name", o.Name)
		}
		return nil
	})
	snapshot.Verify(s, func(_ *snapshot.View, _ ecs.Entity, m *mail) error {
		if slices.ContainsFunc(m.Letters, func(l letter) bool { return !l.Args.wellFormed(0) }) {
			return errors.New("a posted signal has malformed arguments")
		}
		return nil
	})
}

// wellFormed reports whether p can be unpacked.
func (p parcel) wellFormed(depth int) bool {
	lanes := map[parcelKind]int{vec2Parcel: 2, vec3Parcel: 3, quatParcel: 4, colorParcel: 4}[p.Kind]
	return depth <= 2*maxNesting && len(p.Items) >= lanes && (p.Kind != mapParcel || len(p.Items)%2 == 0) &&
		!slices.ContainsFunc(p.Items, func(item parcel) bool { return !item.wellFormed(depth + 1) })
}

// Migrate is [snapshot.Migrate] for a component known by name, which need not be
// registered yet. migrate returns new values for some of its fields.
func (r *Registry) Migrate(component string, migrate func(old snapshot.Old) (map[string]any, error)) {
	old := snapshotx.MigrateNamed(r.snapshots, component, func(old snapshot.Old, now any) error {
		t, err := r.Type(component)
		if err != nil {
			return err
		}
		values, err := migrate(old)
		for _, name := range slices.Sorted(maps.Keys(values)) {
			m, missing := t.Member(name)
			if missing == nil && m.Kind != Field {
				missing = fmt.Errorf("%s is not a stored field", name)
			}
			if missing != nil {
				return cmp.Or(err, missing)
			}
			if failed := m.storeIn(reflect.ValueOf(now).Elem(), values[name], false); failed != nil {
				return fmt.Errorf("%s: %w", name, failed)
			}
		}
		return err
	})
	r.Declare(migrationKey(component), func() { snapshotx.MigrateNamed(r.snapshots, component, old) })
}

type migrationKey string
