package scriptjs

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/scriptjs/internal/vecmath"
)

// reference names an entity, never its row. The zero value stands for none, as
// registered functions take it.
type reference struct {
	e        ecs.Entity
	node     *node // nil in the views that a system is given
	restores int   // without a node: how many there had been
}

// target is what the objects that have members share.
type target struct {
	rt *runtime
	reference
	views []cachedView
	room  [2]cachedView // saves most of them an allocation
}

type cachedView struct {
	of     any // a member or a type
	object *goja.Object
}

// entity returns the entity, or throws if it is gone.
func (t *target) entity() ecs.Entity { return t.rt.live(t.reference) }

func (rt *runtime) live(r reference) ecs.Entity {
	switch {
	case r.node != nil:
		if !r.node.alive() {
			panic(rt.errorf("%v was destroyed", r.node))
		}
		return r.node.e // a load may have given it another
	case r.restores != rt.restores && !r.e.IsZero():
		panic(rt.errorf("this component came from a system before the world was restored; keep its node instead"))
	}
	return r.e
}

func (t *target) cached(of any) *goja.Object {
	for _, v := range t.views {
		if v.of == of {
			return v.object
		}
	}
	return nil
}

func (t *target) keep(of any, object *goja.Object) *goja.Object {
	if t.views == nil {
		t.views = t.room[:0]
	}
	t.views = append(t.views, cachedView{of, object})
	return object
}

func isFloat(m *registry.Member) bool {
	return m.Kind == registry.Field && (m.Type.Kind() == reflect.Float32 || m.Type.Kind() == reflect.Float64)
}

// read returns a member as a script sees it.
func (rt *runtime) read(t *target, m *registry.Member) goja.Value {
	if view := t.cached(m); view != nil {
		return view
	} else if m.Kind == registry.Method {
		return rt.method(m)
	} else if isFloat(m) {
		return rt.vm.ToValue(rt.number(t.entity(), m, 0))
	} else if lanes := registryx.Lanes(m); lanes != nil {
		return t.keep(m, rt.newLiveVector(t.reference, m, lanes))
	}
	// A list or an object is a copy. Frozen, a write to it throws and is not lost.
	return rt.toScript(rt.get(t.entity(), m), true)
}

func (rt *runtime) get(e ecs.Entity, m *registry.Member) (value any) {
	if e.IsLocal() {
		rt.noteLocalRead(e, m)
	}
	rt.ask(func() (err error) {
		value, err = m.Get(e)
		return err
	})
	return value
}

// noteLocalRead warns, once, of a tick that reads what frames may move. The
// engine's services mostly hold settings, and widgets record what is read, so they pass.
func (rt *runtime) noteLocalRead(e ecs.Entity, m *registry.Member) {
	a := rt.plugin.app
	if rt.warnedOfLocal || rt.presenting() || rt.collected != nil || a.Systems.Clock().Tick == 0 {
		return
	} else if path := rt.registry.Path(e); strings.HasPrefix(path, "/sys/") || strings.HasPrefix(path+"/", "/gui/") {
		return
	}
	rt.warnedOfLocal = true
	a.Log.Warn("a tick reads " + rt.nameOf(e, m) + ", which is local, so the game may depend on the frame rate; " +
		"to steer by the view, move a Camera in ticks")
}

func (rt *runtime) number(e ecs.Entity, m *registry.Member, lane int) (x float64) {
	if e.IsLocal() {
		rt.noteLocalRead(e, m)
	}
	if m.Kind == registry.Field {
		if x, err := registryx.Number(m, e, lane); err == nil {
			return x
		}
	}
	rt.ask(func() (err error) {
		x, err = registryx.Number(m, e, lane)
		return err
	})
	return x
}

func (rt *runtime) setNumber(e ecs.Entity, m *registry.Member, lane int, x float64) {
	if rt.checkChange(e, m); rt.storeInSystem(e, m, lane, x) {
		return
	}
	if err := caught(func() error { return registryx.SetNumber(m, e, lane, x) }); err != nil {
		panic(rt.errorf("%v", err))
	}
}

func (rt *runtime) numbers(e ecs.Entity, m *registry.Member) (values vecmath.Lanes) {
	if e.IsLocal() {
		rt.noteLocalRead(e, m)
	}
	if m.Kind == registry.Field {
		if values, err := registryx.Numbers(m, e); err == nil {
			return values
		}
	}
	rt.ask(func() (err error) {
		values, err = registryx.Numbers(m, e)
		return err
	})
	return values
}

func (rt *runtime) setNumbers(e ecs.Entity, m *registry.Member, values vecmath.Lanes) {
	if rt.checkChange(e, m); rt.storeInSystem(e, m, 0, values[:]...) {
		return
	}
	if err := caught(func() error { return registryx.SetNumbers(m, e, values) }); err != nil {
		panic(rt.errorf("%v", err))
	}
}

func (rt *runtime) write(e ecs.Entity, m *registry.Member, value goja.Value) {
	if isFloat(m) && goja.IsNumber(value) {
		rt.setNumber(e, m, 0, value.ToFloat())
		return
	}
	if registryx.Uniform(m) && goja.IsNumber(value) && registryx.Lanes(m) != nil {
		x := value.ToFloat()
		if rt.checkChange(e, m); rt.storeInSystem(e, m, 0, x, x, x, x) {
			return
		}
	}
	// Plain objects take the long way, which refuses those with other keys.
	if o, ok := value.(*goja.Object); ok && m.Kind == registry.Field && (o.ExportType() == vectorType || isList(o)) {
		if lanes := registryx.Lanes(m); lanes != nil {
			if values, ok := rt.lanesOf(o, kindOf(lanes)); ok {
				rt.setNumbers(e, m, values)
				return
			}
		}
	}
	rt.checkChange(e, m)
	converted, err := rt.toEngine(value)
	if err != nil {
		panic(rt.errorf("%s: %v", rt.nameOf(e, m), err))
	}
	rt.ask(func() error { return m.Set(e, converted) })
}

// checkChange throws if a frame is about to change the simulation through a member.
func (rt *runtime) checkChange(e ecs.Entity, m *registry.Member) {
	if m.Simulated && rt.presenting() {
		panic(rt.errorf("%s: %v", rt.nameOf(e, m), errPresenting))
	}
	rt.checkWritable(e)
}

func (rt *runtime) nameOf(e ecs.Entity, m *registry.Member) string {
	if m.Owner == nil {
		return m.Name
	}
	return rt.registry.Describe(e) + "." + m.Name
}

// method returns the one function of a registered method or function.
func (rt *runtime) method(m *registry.Member) goja.Value {
	if rt.methods[m] == nil {
		fn := func(call goja.FunctionCall) goja.Value { return rt.invoke(m, call) }
		if m.Owner == nil && m.Name == "spawnMany" {
			fn = rt.spawnMany
		}
		rt.methods[m] = guard.Function(rt.vm, m.Name, rt.declarable(m, fn))
	}
	return rt.methods[m]
}

func (rt *runtime) invoke(m *registry.Member, call goja.FunctionCall) goja.Value {
	var e ecs.Entity
	chains := m.Owner != nil && m.Type == nil
	if m.Owner != nil {
		this, ok := handlerOf(call.This).(interface{ entity() ecs.Entity })
		if !ok {
			panic(rt.errorf("%s must be called on a node, as in node.%s", m.Name, m.Signature()))
		}
		e = this.entity()
	}
	if m.Effect || m.Simulated {
		rt.checkChange(e, m)
	}
	given := call.Arguments
	for len(given) > 0 && goja.IsUndefined(given[len(given)-1]) {
		given = given[:len(given)-1]
	}
	args := make([]any, len(given))
	for i, arg := range given {
		var err error
		if args[i], err = rt.toEngine(arg); err != nil {
			panic(rt.errorf("%s: argument %d: %v", rt.nameOf(e, m), i+1, err))
		}
	}
	var result any
	rt.ask(func() (err error) {
		result, err = m.Call(e, args...)
		return err
	})
	if chains {
		return call.This
	} else if m.Type == nil {
		return goja.Undefined()
	}
	return rt.toScript(result, false)
}

// view is one component of one entity.
type view struct {
	target
	typ *registry.Type
}

func (rt *runtime) newView(of reference, t *registry.Type) *goja.Object {
	return rt.vm.NewDynamicObject(&view{target: target{rt: rt, reference: of}, typ: t})
}

// find returns the member with a name, or nil.
func (v *view) find(key string) *registry.Member {
	slot, found := v.rt.access.slot(unsafe.Pointer(v.typ), key)
	if !found {
		if !v.typ.Has(key) {
			return nil
		}
		m, _ := v.typ.Member(key)
		*slot = meaning{within: unsafe.Pointer(v.typ), key: key, member: m}
	}
	return slot.member
}

func (v *view) member(key string) *registry.Member {
	m := v.find(key)
	if m == nil {
		_, err := v.typ.Member(key)
		panic(v.rt.errorf("%s: %v", v.rt.registry.Describe(v.entity()), err))
	}
	return m
}

func (v *view) Get(key string) goja.Value {
	if inherited(key) {
		return nil
	}
	return v.rt.read(&v.target, v.member(key))
}

func (v *view) Set(key string, value goja.Value) bool {
	v.rt.write(v.entity(), v.member(key), value)
	return true
}

func (v *view) Has(key string) bool { return v.find(key) != nil }
func (v *view) Delete(string) bool  { return false }

// Keys lists what is stored, and so leaves out properties and methods.
func (v *view) Keys() (names []string) {
	for _, m := range v.typ.Members() {
		if m.Kind == registry.Field {
			names = append(names, m.Name)
		}
	}
	return names
}
