package scriptjs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// slot is a member that a declaration sets. Without a component it is one of the
// class; without a name, it stands for the component itself.
type slot struct{ component, name string }

// stamp tells whether a slot's value is written as it was before.
type stamp struct {
	slot
	sum uint64
}

// sumOf hashes a value of the types that package registry takes.
func sumOf(value any) (sum uint64) {
	switch v := value.(type) {
	case float64:
		return mix(math.Float64bits(v) + 1)
	case string:
		return xxhash.Sum64String(v)
	case []any:
		for _, item := range v {
			sum = mix(sum + 2 + sumOf(item))
		}
	case map[string]any:
		for key, item := range v {
			sum += mix(xxhash.Sum64String(key) + sumOf(item))
		}
	default:
		return xxhash.Sum64String(fmt.Sprintf("%T%[1]v", v))
	}
	return sum
}

// eachSlot visits what props sets in a component, or else in an object. A
// script's component has its defaults in the script too, so they count.
func (rt *runtime) eachSlot(component string, props map[string]any, defaults bool, visit func(slot, any)) {
	if component != "" {
		visit(slot{component, ""}, "")
		if d := rt.reloads.components[component]; d != nil && defaults {
			for _, f := range d.fields {
				if _, given := props[f.Name]; !given {
					visit(slot{component, f.Name}, f.Value)
				}
			}
		}
	}
	for name, value := range props {
		if inner, ok := value.(map[string]any); ok && component == "" {
			if t, _ := rt.typeNamed(name); t != nil {
				rt.eachSlot(name, inner, defaults, visit)
				continue
			}
		}
		visit(slot{component, name}, value)
	}
}

func (rt *runtime) stampsOf(component string, props map[string]any, defaults bool) (stamps []stamp) {
	rt.eachSlot(component, props, defaults, func(s slot, value any) { stamps = append(stamps, stamp{s, sumOf(value)}) })
	return stamps
}

// written is a declaration's properties. A batch lays each object's own over
// shared ones.
type written struct {
	component   string
	shared, own map[string]any
}

// stampAll notes what was written. Stamps of the shared properties are given,
// since a batch works them out once.
func (rt *runtime) stampAll(d *declaration, w written, shared []stamp) {
	d.shared, d.own = shared, rt.stampsOf(w.component, w.own, false)
	for _, s := range d.own {
		if s.name == "" && !slices.Contains(shared, s) {
			for _, implied := range rt.stampsOf(s.component, nil, true)[1:] {
				if !slices.ContainsFunc(d.own, func(given stamp) bool { return given.slot == implied.slot }) {
					d.own = append(d.own, implied)
				}
			}
		}
	}
}

// applyEdits sets what is written otherwise than before, and nothing else.
func (rt *runtime) applyEdits(d *declaration, w written, shared []stamp) error {
	before, e := *d, d.node.e
	rt.stampAll(d, w, shared)
	if sameStamps(before.own, d.own) && sameStamps(before.shared, d.shared) && !rt.lacks(e, w.component) {
		return nil
	}
	was, now := before.sums(), d.sums()
	edited := map[string]map[string]any{}
	edit := func(s slot, value any) error {
		if s.component == "" {
			m, err := rt.registry.Member(e, s.name)
			if err != nil {
				return err
			}
			s.component = m.Owner.Name
		}
		if edited[s.component] == nil {
			edited[s.component] = map[string]any{}
		}
		if s.name != "" {
			edited[s.component][s.name] = value
		}
		return nil
	}
	var dropped []string
	for s := range was {
		if _, kept := now[s]; kept || rt.lacks(e, s.component) {
			continue
		} else if s.name == "" {
			dropped = append(dropped, s.component)
		} else if value := rt.defaultOf(e, s); value != nil {
			_ = edit(s, value) // defaultOf has found the member
		}
	}
	var err error
	values := map[slot]any{}
	for s, sum := range now {
		// A component that the game took away returns only for add, whose caller expects it.
		_, had := was[slot{s.component, ""}]
		taken := had && rt.lacks(e, s.component)
		if old, ok := was[s]; taken && w.component == "" || !taken && ok && old == sum {
			continue
		}
		if len(values) == 0 {
			rt.eachSlot(w.component, w.shared, false, func(s slot, value any) { values[s] = value })
			rt.eachSlot(w.component, w.own, false, func(s slot, value any) { values[s] = value })
		}
		value, given := values[s]
		if !given {
			value = rt.defaultOf(e, s)
		}
		err = cmp.Or(err, edit(s, value))
	}
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		if err == nil {
			err = rt.registry.Add(e, name, edited[name])
		}
	}
	if err != nil {
		*d = before
		return err
	}
	for _, name := range slices.Sorted(slices.Values(dropped)) {
		_, _ = rt.registry.Remove(e, name) // one that another needs stays
	}
	if len(edited)+len(dropped) > 0 {
		rt.reloads.edited[d.node] = true
	}
	return nil
}

func sameStamps(a, b []stamp) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(s stamp) bool { return !slices.Contains(b, s) })
}

func (d *declaration) sums() map[slot]uint64 {
	sums := make(map[slot]uint64, len(d.shared)+len(d.own))
	for _, stamps := range [...][]stamp{d.shared, d.own} {
		for _, s := range stamps {
			sums[s.slot] = s.sum
		}
	}
	return sums
}

// lacks reports whether the game has taken a component from e.
func (rt *runtime) lacks(e ecs.Entity, component string) bool {
	t := rt.types[component]
	return t != nil && !rt.world.Has(e, t.ID)
}

// defaultOf returns nil if a slot is no field.
func (rt *runtime) defaultOf(e ecs.Entity, s slot) any {
	var m *registry.Member
	if s.component == "" {
		m, _ = rt.registry.Member(e, s.name)
	} else if t, err := rt.typeNamed(s.component); err == nil {
		m, _ = t.Member(s.name)
	}
	if m == nil || m.Kind != registry.Field {
		return nil
	}
	return m.Default()
}
