package registry

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// maxBatch keeps a mistaken count from taking all memory.
const maxBatch = 1 << 21

// SpawnMany is [Registry.Spawn] for up to 2^21 entities, which all get props.
// each, unless it is nil, returns further properties for entity i, which are
// laid over those. If anything fails, none of the entities remains.
func (r *Registry) SpawnMany(class string, count int, props map[string]any, each func(i int) (map[string]any, error)) ([]ecs.Entity, error) {
	c, err := r.class(class)
	if err != nil {
		return nil, err
	} else if count < 0 || count > maxBatch {
		return nil, fmt.Errorf("the count must be from 0 to the limit of %d, not %d", maxBatch, count)
	}
	b := batch{draft: draft{r: r, class: c, local: c.Local}}
	if err := b.begin(props); err != nil {
		return nil, fmt.Errorf("a new %s%w", c.Name, err)
	}
	made, complete := make([]ecs.Entity, 0, count), false
	defer func() { // each may panic, as a script's exception does
		for i := len(made) - 1; i >= 0 && !complete; i-- {
			if r.world.Alive(made[i]) {
				r.world.Destroy(made[i])
			}
		}
	}()
	for i := range count {
		var own map[string]any
		if each != nil {
			if own, err = each(i); err != nil {
				return nil, fmt.Errorf("new %s %d: %w", c.Name, i, err)
			}
		}
		components, err := b.next(own)
		if err != nil {
			return nil, fmt.Errorf("new %s %d%w", c.Name, i, err)
		}
		made = append(made, r.world.Spawn(components...))
		if err := b.complete(made[i]); err != nil {
			return nil, err
		}
		r.created(made[i])
	}
	complete = true
	return made, nil
}

// batch is a draft that goes back to the shared properties for each entity.
type batch struct {
	draft
	shared  draft
	deep    []bool // whether a shared value holds memory that entities must not share
	checked []bool // whether a shared value has passed its checks
	given   []any
}

func (b *batch) begin(props map[string]any) error {
	if err := b.fill(b.class.types, props, true); err != nil {
		return err
	}
	b.shared = draft{types: slices.Clone(b.types), setters: slices.Clone(b.setters), zeros: slices.Clone(b.zeros)}
	for i, t := range b.types {
		b.shared.values = append(b.shared.values, t.copyOf(b.values[i].Addr().UnsafePointer()))
		b.deep = append(b.deep, holdsMemory(t.typ))
	}
	b.checked = make([]bool, len(b.types))
	return nil
}

// next returns the components of an entity with properties of its own. Checks
// wait until here, since the shared values alone need not pass them.
func (b *batch) next(own map[string]any) ([]any, error) {
	shared := &b.shared
	for i, v := range shared.values {
		if b.values[i].Set(v); b.deep[i] {
			relink(b.values[i], nil)
		}
	}
	b.types, b.values, b.touched = b.types[:len(shared.types)], b.values[:len(shared.types)], b.touched[:0]
	b.setters, b.zeros = append(b.setters[:0], shared.setters...), append(b.zeros[:0], shared.zeros...)
	if err := b.fill(b.class.types, own, true); err != nil {
		return nil, err
	}
	b.given = b.given[:min(len(b.given), len(shared.types))]
	for i, t := range b.types {
		asShared := i < len(shared.types) && !slices.Contains(b.touched, t)
		if i >= len(b.given) {
			if err := b.allowed(t); err != nil {
				return nil, err
			}
			b.given = append(b.given, ecs.Value{ID: t.ID, Data: b.values[i].Addr().Interface()})
		}
		if asShared && b.checked[i] {
			continue
		}
		if err := t.check(b.values[i]); err != nil {
			return nil, fmt.Errorf(": %w", err)
		}
		if asShared && !b.deep[i] && b.values[i].Equal(shared.values[i]) { // a check may fill things in
			b.checked[i] = true
		}
	}
	if b.local {
		b.given = append(b.given, ecs.Local{})
	}
	return b.given, nil
}

func holdsMemory(typ reflect.Type) bool {
	switch kind := typ.Kind(); kind {
	case reflect.Struct:
		for f := range typ.Fields() {
			if holdsMemory(f.Type) {
				return true
			}
		}
		return false
	case reflect.Array:
		return holdsMemory(typ.Elem())
	default:
		return !isNumber(kind) && kind != reflect.Bool && kind != reflect.String
	}
}

func (r *Registry) registerBatch() {
	r.Function("spawnMany(className, count, properties?, each?)",
		"Makes many objects without names. each(i) returns the properties of one, which are laid over the shared ones.",
		func(class string, count int, shared any, each *Callable) ([]ecs.Entity, error) {
			props, ok := shared.(map[string]any)
			if !ok && shared != nil {
				return nil, fmt.Errorf("expected an object of properties, got %s", describe(shared))
			}
			if each == nil {
				return r.SpawnMany(class, count, props, nil)
			}
			return r.SpawnMany(class, count, props, func(i int) (map[string]any, error) {
				own, err := (*each).Call(i)
				if own == nil || err != nil {
					return nil, err
				}
				return Convert[map[string]any](own)
			})
		})
}
