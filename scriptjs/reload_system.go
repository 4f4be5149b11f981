package scriptjs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/registry"
)

// declaredSystem is a call of system, kept so that it can be made again.
type declaredSystem struct {
	name  string
	args  []goja.Value
	scope *scope
}

func (rt *runtime) declareSystem(call goja.FunctionCall) goja.Value {
	result := rt.system(call)
	s := &declaredSystem{call.Argument(0).String(), slices.Clone(call.Arguments), &scope{module: rt.scope.module}}
	rt.reloads.systems = append(rt.reloads.systems, s)
	return result
}

func (rt *runtime) removeRetiredSystems() {
	rt.reloads.systems = slices.DeleteFunc(rt.reloads.systems, func(s *declaredSystem) bool {
		if s.scope.ended() {
			rt.removeSystem(s.name)
		}
		return s.scope.ended()
	})
}

// settleSystems declares all systems anew if their order is not a new game's,
// or if they may have been compiled for other columns.
func (rt *runtime) settleSystems(failed, redefined bool, ranks moduleRanks) {
	r := &rt.reloads
	wanted := r.attempt.systems
	if !failed {
		wanted = slices.SortedStableFunc(slices.Values(r.systems), func(a, b *declaredSystem) int { return ranks.compare(a.scope, b.scope) })
	}
	if !redefined && slices.Equal(wanted, r.systems) {
		return
	}
	for _, s := range r.systems {
		rt.removeSystem(s.name)
	}
	r.systems = nil
	for _, s := range wanted {
		if f := rt.do(s.scope, rt.plugin.limits.call, func() { rt.declareSystem(goja.FunctionCall{Arguments: s.args}) }); f != nil {
			rt.report(f)
		}
	}
}

// definition is a call of component.
type definition struct {
	fields []registry.Prop
	by     *evaluation
}

// defineComponent defines a component, or changes one whose module was reloaded.
func (rt *runtime) defineComponent(name string, fields []registry.Prop) error {
	r := &rt.reloads
	old := r.components[name]
	if earlier := rt.plugin.parking.defined[name]; old == nil && earlier != nil {
		old = new(*earlier)
		r.components[name] = old
	}
	if old == nil || old.by == nil || !old.by.retired {
		_, err := rt.registry.Define(name, fields...)
		if err == nil {
			r.components[name] = &definition{fields, rt.scope.module}
		}
		return err
	}
	if r.attempt == nil { // after a top-level await
		r.attempt = &attempt{definitions: map[string]definition{}}
		defer func() {
			rt.settleSystems(false, rt.settleComponents(false), rt.rankModules())
			r.attempt = nil
		}()
	}
	// The dropped fields stay until it is known that the old code will not need them.
	both := slices.Clone(fields)
	for _, f := range old.fields {
		if !slices.ContainsFunc(fields, func(kept registry.Prop) bool { return kept.Name == f.Name }) {
			both = append(both, f)
		}
	}
	if err := rt.registry.Redefine(name, both...); err != nil {
		return err
	}
	r.attempt.definitions[name], *old = *old, definition{fields, rt.scope.module}
	return nil
}

// settleComponents gives the redefined components their final fields, and
// reports whether any has been different.
func (rt *runtime) settleComponents(failed bool) (redefined bool) {
	r := &rt.reloads
	for _, name := range slices.Sorted(maps.Keys(r.attempt.definitions)) {
		old, now := r.attempt.definitions[name], r.components[name]
		redefined = redefined || fmt.Sprintf("%#v", old.fields) != fmt.Sprintf("%#v", now.fields)
		if failed {
			*now = old
		}
		rt.app.Fail(rt.registry.Redefine(name, now.fields...))
		rt.forgetMembers()
	}
	return redefined
}
