package scriptjs

import (
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

// node is the one handle of an entity.
type node struct {
	target
	object *goja.Object
	path   string // as last known, for messages after its death
	born   moment
	number uint64 // counts the handles
	lost   bool   // a restore lacked it, so its id may now be another entity's
}

// The members that every node has. They hide components' members of the same name.
var (
	nodeProperties = []string{"alive", "path", "name", "parent", "children"}
	nodeMethods    = []string{"add", "remove", "has", "destroy"}
)

func (rt *runtime) nodeOf(e ecs.Entity) *node {
	if n := rt.nodes[e]; n != nil {
		return n
	}
	if n := rt.departed[e].Value(); n != nil {
		return n
	}
	if len(rt.nodes) >= rt.sweepAt {
		rt.sweepNodes()
	}
	n := rt.newNode(e)
	n.path, rt.nodes[e] = rt.registry.Path(e), n
	rt.enrol(n)
	return n
}

func (rt *runtime) newNode(e ecs.Entity) *node {
	l := &rt.plugin.behaviours.lineage
	l.handles++
	n := &node{born: l.now, number: l.handles}
	n.target = target{rt: rt, reference: reference{e: e, node: n}}
	n.object = rt.dynamic(n, rt.prototypes.node)
	return n
}

func (rt *runtime) nodeOrNull(e ecs.Entity) goja.Value {
	if e.IsZero() {
		return goja.Null()
	}
	return rt.nodeOf(e).object
}

// sweepNodes lets go of the nodes of destroyed entities. While a script keeps
// one it stays known, since a restore may bring its entity back.
func (rt *runtime) sweepNodes() {
	for e, n := range rt.departed {
		if n.Value() == nil {
			delete(rt.departed, e)
		}
	}
	for e, n := range rt.nodes {
		if !rt.world.Alive(e) {
			rt.departed[e] = weak.Make(n)
			delete(rt.nodes, e)
		}
	}
	rt.sweepAt = 2*len(rt.nodes) + len(rt.departed)/2 + 1024
}

func (n *node) alive() bool { return !n.lost && n.rt.world.Alive(n.e) }

// String names the node, dead or alive.
func (n *node) String() string {
	switch {
	case n.alive():
		return n.rt.registry.Describe(n.e)
	case n.path != "":
		return n.path
	case n.e.IsZero():
		return "a node"
	}
	return n.e.String()
}

func (n *node) Get(key string) goja.Value {
	rt := n.rt
	if known := n.known(key); known != nil {
		return n.read(known.member, known.typ)
	}
	switch key {
	case "alive":
		return rt.vm.ToValue(n.alive())
	case "path":
		return rt.vm.ToValue(rt.registry.Path(n.entity()))
	case "name":
		return rt.vm.ToValue(rt.registry.Name(n.entity()))
	case "parent":
		return rt.nodeOrNull(rt.world.Parent(n.entity()))
	case "children":
		var children []any
		for child := range rt.world.Children(n.entity()) {
			// Frames make local objects, so the simulation must not count them.
			if !child.IsLocal() || n.e.IsLocal() || rt.presenting() {
				children = append(children, rt.nodeOf(child).object)
			}
		}
		return rt.vm.NewArray(children...)
	case "add", "remove", "has", "destroy":
		return nil
	}
	if inherited(key) {
		return nil
	}
	return n.read(n.resolve(key))
}

// read returns a member or else a component.
func (n *node) read(m *registry.Member, t *registry.Type) goja.Value {
	if m != nil {
		return n.rt.read(&n.target, m)
	}
	view := n.cached(t)
	if view == nil {
		view = n.keep(t, n.rt.newView(n.reference, t))
	}
	return view
}

// resolve returns the member or else the component that a name means.
func (n *node) resolve(key string) (*registry.Member, *registry.Type) {
	if known := n.known(key); known != nil {
		return known.member, known.typ
	}
	m, t := n.search(key)
	if !inherited(key) {
		n.remember(key, m, t)
	}
	return m, t
}

func (n *node) search(key string) (*registry.Member, *registry.Type) {
	rt, e := n.rt, n.entity()
	if t := rt.types[key]; t != nil && rt.world.Has(e, t.ID) {
		return nil, t
	}
	m, err := rt.registry.Member(e, key)
	if err == nil {
		return m, nil
	}
	if t, _ := rt.typeNamed(key); t != nil && rt.world.Has(e, t.ID) {
		return nil, t
	} else if t == nil {
		// The registry's hint does not know the members of nodes.
		own := slices.Concat(nodeProperties, nodeMethods)
		if nearest := suggest.Nearest(key, append(n.memberNames(), own...)); slices.Contains(own, nearest) && !rt.isMember(key) {
			panic(rt.errorf("%v has no property %q%s", n, key, suggest.Hint(key, own)))
		}
	}
	panic(rt.errorf("%v", err))
}

// isMember reports whether any component has a member of this name.
func (rt *runtime) isMember(name string) bool {
	return slices.ContainsFunc(rt.registry.Types(), func(t *registry.Type) bool { return t.Has(name) })
}

func (n *node) memberNames() (names []string) {
	for _, t := range append(n.rt.registry.TypesOf(n.e), n.rt.registry.Common()) {
		names = append(names, t.Name)
		for _, m := range t.Members() {
			names = append(names, m.Name)
		}
	}
	return names
}

func (n *node) Set(key string, value goja.Value) bool {
	rt, e := n.rt, n.entity()
	switch key {
	case "parent":
		var parent ecs.Entity
		if !goja.IsNull(value) {
			parent = rt.entityAt(value, n.String()+".parent")
		}
		rt.checkWritable(e)
		rt.ask(func() error { return rt.registry.SetParent(e, parent) })
		n.path = rt.registry.Path(e)
		return true
	case "alive", "path", "name", "children", "add", "remove", "has", "destroy":
		panic(rt.errorf("%v.%s: is read-only", n, key))
	}
	m, t := n.resolve(key)
	if m == nil {
		panic(rt.errorf("%v.%s: a component cannot be assigned; set its members, or use add(%[2]q, { ... })", n, t.Name))
	}
	rt.write(e, m, value)
	return true
}

func (n *node) Has(key string) bool {
	if n.known(key) != nil {
		return true
	}
	if own := slices.Contains(nodeProperties, key); own || !n.alive() {
		return own
	}
	if _, err := n.rt.registry.Member(n.e, key); err == nil {
		return true
	}
	return slices.Contains(n.Keys(), key)
}

func (n *node) Delete(string) bool { return false }

// Keys lists the components.
func (n *node) Keys() (names []string) {
	if n.alive() {
		for _, t := range n.rt.registry.TypesOf(n.e) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (rt *runtime) installNodes() {
	rt.prototypes.node = rt.vm.NewObject()
	method := func(name string, fn func(n *node, call goja.FunctionCall) goja.Value) {
		rt.define(rt.prototypes.node, name, func(call goja.FunctionCall) goja.Value {
			n, ok := handlerOf(call.This).(*node)
			if !ok {
				panic(rt.errorf("%s must be called on a node, as in node.%[1]s(...)", name))
			}
			return fn(n, call)
		})
	}
	method("add", (*node).add)
	method("remove", (*node).remove)
	method("has", func(n *node, call goja.FunctionCall) goja.Value {
		return rt.vm.ToValue(rt.world.Has(n.entity(), n.componentType(call, "has(component)").ID))
	})
	method("destroy", func(n *node, _ goja.FunctionCall) goja.Value {
		return rt.destroy(goja.FunctionCall{Arguments: []goja.Value{n.object}})
	})
	for _, name := range []string{"toString", "toJSON"} {
		method(name, func(n *node, _ goja.FunctionCall) goja.Value { return rt.vm.ToValue(n.String()) })
	}
}

func (n *node) componentType(call goja.FunctionCall, signature string) *registry.Type {
	t, err := n.rt.typeNamed(n.rt.text(call.Argument(0), signature, "component"))
	if err != nil {
		panic(n.rt.errorf("%v: %v", n, err))
	}
	return t
}

func (n *node) add(call goja.FunctionCall) goja.Value {
	rt, t := n.rt, n.componentType(call, "add(component, properties?)")
	props, e := rt.properties(call.Argument(1), n.String()+"."+t.Name), n.entity()
	rt.checkWritable(e)
	rt.ask(func() error { return rt.registry.Add(e, t.Name, props) })
	return n.object
}

func (n *node) remove(call goja.FunctionCall) goja.Value {
	rt, t, e := n.rt, n.componentType(call, "remove(component)"), n.entity()
	rt.checkWritable(e)
	if b := rt.plugin.behaviours; t.ID == b.id {
		b.retire(b.of[e])
	}
	if rt.world.Alive(e) { // the destroy hook may have destroyed it
		rt.ask(func() error {
			_, err := rt.registry.Remove(e, t.Name)
			return err
		})
	}
	return n.object
}
