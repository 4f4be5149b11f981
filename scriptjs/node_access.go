package scriptjs

import (
	"unsafe"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/registry"
)

// access holds what makes the engine's objects quick to use.
type access struct {
	methods    [len(vectorKinds)]map[string]goja.Value
	meanings   [256]meaning
	misses     uint64 // chooses what a new meaning replaces
	probing    bool   // see asVector
	probed     *vector
	lastMethod foundMethod
}

// meaning remembers what a name means within a component, or on the entities
// of one table.
type meaning struct {
	within unsafe.Pointer // a registry.Type, or a table's list of components
	key    string
	member *registry.Member
	typ    *registry.Type // on a node, in place of a member
}

// slot returns the place where a meaning is, or may go. Hashing a whole name, as
// a map does, takes longer than all the rest of an access.
func (a *access) slot(within unsafe.Pointer, key string) (m *meaning, found bool) {
	h := uint64(uintptr(within))
	if n := len(key); n > 0 {
		h += uint64(n)<<24 | uint64(key[0])<<16 | uint64(key[n/2])<<8 | uint64(key[n-1])
	}
	const ways = 4 // so that busy names with one hash do not drive each other out
	h = h * 0x9e3779b97f4a7c15 >> 56
	for i := range uint64(ways) {
		if m = &a.meanings[(h+i)&255]; m.within == nil {
			return m, false
		} else if m.within == within && m.key == key {
			return m, true
		}
	}
	a.misses++
	return &a.meanings[(h+a.misses*0x9e3779b97f4a7c15>>62)&255], false
}

// forgetMembers must follow a change to the members of a component.
func (rt *runtime) forgetMembers() { clear(rt.access.meanings[:]) }

// known returns what a name is known to mean on a live node, or nil.
func (n *node) known(key string) *meaning {
	if m, found := n.rt.access.slot(n.table(), key); found && !n.lost {
		return m
	}
	return nil
}

// table is nil for a dead entity.
func (n *node) table() unsafe.Pointer {
	if ids := n.rt.world.ComponentsOf(n.e); len(ids) > 0 {
		return unsafe.Pointer(&ids[0])
	}
	return nil
}

// remember keeps a meaning, unless components share the name: then an entity's
// class decides, and that varies within a table.
func (n *node) remember(key string, m *registry.Member, t *registry.Type) {
	owners := 0
	for _, other := range n.rt.registry.TypesOf(n.e) {
		if other.Has(key) {
			owners++
		}
	}
	if owners <= 1 {
		slot, _ := n.rt.access.slot(n.table(), key)
		*slot = meaning{n.table(), key, m, t}
	}
}
