package gui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// reference is a path and a member in a binding, with what was last read there. It
// is looked up whenever the tree has changed, so its object may come late, go and be replaced.
type reference struct {
	key      string // its name as a text's argument
	readings []reading
	negated  bool
	decimals int

	way    *reading // the first that leads somewhere, or nil
	object ecs.Entity
	tree   uint64 // its version when those were found

	missing bool
	whole   any // the member's value
	lane    int // the number of that which is meant, from 1; 0 for all of it
}

// reading is one way to split a reference at its dots. Without members, it asks
// whether the object is there.
type reading struct {
	path    string
	members []string
}

// poll reads the reference again, and reports whether it has changed.
func (ref *reference) poll(b *binding) (changed bool) {
	was, lane := ref.missing, ref.lane
	changed, found := ref.read(b)
	if ref.missing = !found; !found {
		ref.whole, changed = nil, false
	}
	return changed || ref.missing != was || ref.lane != lane
}

func (ref *reference) read(b *binding) (changed, found bool) {
	r := b.n.p.app.Registry
	if now := registryx.TreeVersion(r); now != ref.tree || ref.readings[0].path == followed {
		ref.tree = now
		ref.find(b)
	}
	switch {
	case ref.way == nil:
		return false, false
	case len(ref.way.members) == 0:
		ref.lane = 0
		return become(&ref.whole, true), true
	}
	return ref.readMembers(b, ref.object, ref.way.members)
}

func (ref *reference) find(b *binding) {
	for i := range ref.readings {
		var ok bool
		if ref.way = &ref.readings[i]; ref.way.path == followed {
			ref.object, ok = b.n.subject()
		} else {
			ref.object, ok = b.n.p.app.Registry.Deref(b.n.e, registry.Ref(ref.way.path))
		}
		if ok {
			return
		}
	}
	ref.way = nil
}

func become[T comparable](value *any, now T) (changed bool) {
	if was, ok := (*value).(T); ok && was == now {
		return false
	}
	*value = now
	return true
}

func (ref *reference) readMembers(b *binding, e ecs.Entity, names []string) (changed, found bool) {
	r := b.n.p.app.Registry
	m, rest := registryx.MemberNamed(r, e, names[0]), names[1:]
	var component *registry.Type
	if m == nil {
		component = registryx.TypeNamed(r, names[0])
	}
	switch {
	case m == nil && len(names) == 1 && names[0] == "name":
		ref.lane = 0
		return become(&ref.whole, r.Name(e)), true
	case m == nil && component != nil && len(rest) > 0:
		if !r.World().Has(e, component.ID) {
			return false, false // a component may come and go, as an object does
		} else if component.Has(rest[0]) {
			m, _ = component.Member(rest[0])
			rest = rest[1:]
		}
	case m == nil && component != nil:
		ref.lane = 0
		return become(&ref.whole, r.World().Has(e, component.ID)), true
	}
	if ref.lane = 0; m != nil && len(rest) == 1 {
		ref.lane = slices.Index(registryx.Lanes(m), rest[0]) + 1
	}
	if m == nil || m.Kind == registry.Method || len(rest) > 0 && ref.lane == 0 {
		if b.complains() && !registryx.IsImplicit(r, e) {
			b.warn(noMember(r, e, names))
		}
		return false, false
	}
	var err error
	if ref.whole, changed, err = registryx.Poll(m, e, ref.whole); err != nil && b.complains() {
		b.warn(err)
	}
	return changed, err == nil
}

func noMember(r *registry.Registry, e ecs.Entity, names []string) (err error) {
	if component := registryx.TypeNamed(r, names[0]); component == nil {
		_, err = r.Member(e, names[0])
	} else if len(names) > 1 {
		_, err = component.Member(names[1])
	}
	if err == nil {
		err = fmt.Errorf("%s has no value %q", r.Describe(e), strings.Join(names, "."))
	}
	return err
}

// value returns what was last read, or nil if nothing was there.
func (ref *reference) value() any {
	value := ref.whole
	if numbers := lanesOf(value); ref.lane > 0 && ref.lane <= len(numbers) {
		value = float64(numbers[ref.lane-1])
	}
	if ref.negated {
		return !truthy(value)
	}
	return value
}

func lanesOf(value any) []float32 {
	switch v := value.(type) {
	case geom.Vec2:
		return []float32{v.X, v.Y}
	case geom.Vec3:
		return []float32{v.X, v.Y, v.Z}
	case geom.Quat:
		return []float32{v.X, v.Y, v.Z, v.W}
	case geom.Color:
		return []float32{v.R, v.G, v.B, v.A}
	}
	return nil
}

func truthy(value any) bool {
	switch v := value.(type) {
	case bool:
		return v
	case float64:
		return v != 0
	case string:
		return v != ""
	}
	return value != nil
}

// show returns a value as a player reads it.
func show(r *registry.Registry, value any, decimals int) string {
	var items []string
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return formatNumber(v, decimals)
	case ecs.Entity:
		return undirected(r.Name(v))
	case geom.Color:
		return v.Hex()
	case []any:
		for _, item := range v {
			items = append(items, show(r, item, decimals))
		}
	case geom.Vec2, geom.Vec3, geom.Quat:
		for _, x := range lanesOf(v) {
			items = append(items, formatNumber(float64(x), decimals))
		}
	default:
		return undirected(fmt.Sprint(v))
	}
	return strings.Join(items, ", ")
}
