package scriptjs

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

// Call calls a function that a module exports, after running the module's
// top-level code if that has not run. Arguments and the result are converted as
// those of registered functions are; for no result, let T be any. An exception
// comes back as an error with its file and line. An async function is started,
// and gives no result.
//
// Call it where [Plugin.Run] may be called. From a frame, the function cannot
// change the simulation.
func Call[T any](p *Plugin, module asset.ID, function string, args ...any) (result T, err error) {
	value, err := p.callExport(module, function, args)
	if err != nil {
		return result, err
	}
	if result, err = registry.Convert[T](value); err != nil {
		return result, fmt.Errorf("%s: the result of %s: %w", module, function, err)
	}
	return result, nil
}

// checkExport returns an error if a module cannot be loaded, or if it has run to its end
// and exports nothing of a name. It runs no script.
func (p *Plugin) checkExport(id asset.ID, name string) error {
	if p.app == nil || p.closed {
		return errNotOpen
	}
	m, err := p.load(id)
	if err != nil {
		return err
	}
	rt := p.runtime()
	ev := rt.modules[m]
	if ev == nil || ev.err != nil || ev.promise != nil && !ev.finished {
		return nil
	}
	var names []string
	if f := rt.do(&rt.frameScope, p.limits.call, func() { names = ev.module.Get("exports").ToObject(rt.vm).Keys() }); f != nil {
		return f.in(m.Name)
	}
	if !slices.Contains(names, name) {
		return fmt.Errorf("%s exports no function %q%s", m.Name, name, suggest.Hint(name, names))
	}
	return nil
}

func (p *Plugin) callExport(id asset.ID, function string, args []any) (result any, err error) {
	if err := p.Run(id); err != nil {
		return nil, err
	}
	m, err := p.load(id)
	if err != nil {
		return nil, err
	}
	rt := p.runtime()
	s := rt.scope
	if rt.depth == 0 && systemsx.Stepping(p.app.Systems) && !journal.Of(p.app.World).Simulating() {
		s = &rt.frameScope
	}
	f := rt.do(s, p.limits.call, func() {
		exports := rt.evaluate(m).ToObject(rt.vm)
		fn, ok := goja.AssertFunction(exports.Get(function))
		if !ok {
			panic(rt.errorf("the module exports no function %q%s", function, suggest.Hint(function, exports.Keys())))
		}
		values := make([]goja.Value, len(args))
		for i, arg := range args {
			values[i] = rt.toScript(registry.Export(arg), false)
		}
		returned, thrown := fn(goja.Undefined(), values...)
		rethrow(thrown)
		if returned.ExportType() != reflect.TypeFor[*goja.Promise]() {
			if result, err = rt.toEngine(returned); err != nil {
				panic(rt.errorf("the result of %s: %v", function, err))
			}
		}
	})
	if f != nil {
		return nil, f.in(m.Name)
	}
	return result, nil
}
