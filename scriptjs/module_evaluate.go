package scriptjs

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

// evaluation is one run of a module's top-level code. A reload makes another.
type evaluation struct {
	id      asset.ID
	source  *loader.Module
	module  *goja.Object
	err     error
	promise *goja.Object // nil unless it had to wait

	tool     bool // it extends an editor
	running  bool // its top-level code, up to the first await
	finished bool
	retired  bool // a reload has replaced it, and what it set up has ended
	onTrial  bool // it is retired by a reload that may yet fail
	rejected bool // it is the new code of a reload that failed
}

// evaluate returns the exports of a behaviour's module, running it first if need be.
func (rt *runtime) evaluate(m *loader.Module) goja.Value {
	ev := rt.enter(m)
	if ev.promise != nil && !ev.finished {
		panic(rt.errorf("a behaviour cannot wait for a top-level await in its module or its imports; await in start, or import %s from the entry module", m.Name))
	}
	return ev.module.Get("exports")
}

// enter runs a module for its own sake, not for an import.
func (rt *runtime) enter(m *loader.Module) *evaluation {
	if r := &rt.reloads; !slices.Contains(r.entries, m.ID) {
		r.entries = append(r.entries, m.ID)
	}
	return rt.evaluationOf(m)
}

func (rt *runtime) evaluationOf(m *loader.Module) *evaluation {
	ev := rt.modules[m]
	if ev == nil {
		ev = &evaluation{id: m.ID, source: m, module: rt.vm.NewObject(), tool: rt.isTool(m)}
		rt.modules[m] = ev
		put(ev.module, "exports", rt.vm.NewObject())
		ev.err = rt.runModule(ev)
	}
	rethrow(ev.err)
	return ev
}

const afterImports = `((imports, run, done) => (imports.length ? Promise.all(imports).then(run) : run()).then(done))`

func (rt *runtime) runModule(ev *evaluation) error {
	var unfinished []any
	for i := 0; ev.source.Async && i < len(ev.source.Static); i++ {
		var imported *evaluation
		if thrown := rt.vm.Try(func() { imported = rt.evaluationOf(ev.source.Static[i]) }); thrown != nil {
			return thrown
		} else if !imported.finished {
			unfinished = append(unfinished, imported.promise)
		}
	}
	if len(unfinished) == 0 && !ev.source.Awaits {
		_, err := rt.runBody(ev)
		ev.finished = err == nil
		return err
	}
	run := func(goja.FunctionCall) goja.Value {
		result, err := rt.runBody(ev)
		rethrow(err)
		return result
	}
	done := func(goja.FunctionCall) goja.Value {
		if ev.finished = true; rt.reloads.attempt == nil {
			rt.dropUndeclared()
			rt.plugin.settleRules()
		}
		return goja.Undefined()
	}
	chain, err := rt.vm.RunProgram(goja.MustCompile("", afterImports, true))
	if err == nil {
		fn, _ := goja.AssertFunction(chain)
		chain, err = fn(nil, rt.vm.NewArray(unfinished...), rt.vm.ToValue(run), rt.vm.ToValue(done))
	}
	ev.promise, _ = chain.(*goja.Object)
	return err
}

func (rt *runtime) runBody(ev *evaluation) (goja.Value, error) {
	if ev.retired {
		return goja.Undefined(), nil
	}
	// A module belongs to no behaviour, and draws the same random numbers
	// whenever it is first needed.
	outerScope, outerStream := rt.scope, rt.random.aside
	defer func() { rt.scope, rt.random.aside, ev.running = outerScope, outerStream, false }()
	rt.scope, rt.random.aside, ev.running = &scope{module: ev, top: true}, newStream(string(ev.id)), true

	wrapper, err := rt.vm.RunProgram(ev.source.Program)
	if err != nil {
		return nil, err
	}
	run, _ := goja.AssertFunction(wrapper)
	require := func(call goja.FunctionCall) goja.Value { return rt.require(ev.source, call.Argument(0).String()) }
	return run(nil, guard.Function(rt.vm, "require", require), ev.module, ev.module.Get("exports"))
}

func (rt *runtime) require(from *loader.Module, specifier string) goja.Value {
	if specifier == loader.Engine {
		rt.exportRegistered()
		return rt.engine
	} else if from.Imports[specifier] == nil {
		panic(rt.errorf("cannot import %q: a module must be named by a string literal", specifier))
	}
	// Code that outlives a reload gets the new version.
	m := from.Imports[specifier]
	if current := rt.plugin.loader.Loaded(m.ID); current != nil {
		m = current
	}
	ev := rt.evaluationOf(m)
	if ev.promise == nil || ev.finished {
		return ev.module.Get("exports")
	}
	// Only import() gets here, and its promise follows anything that has a then.
	later := rt.vm.NewObject()
	put(later, "then", rt.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		resolve, _ := goja.AssertFunction(call.Argument(0))
		then, _ := goja.AssertFunction(ev.promise.Get("then"))
		_, err := then(ev.promise, rt.vm.ToValue(func(goja.FunctionCall) goja.Value {
			_, err := resolve(nil, ev.module.Get("exports"))
			rethrow(err)
			return goja.Undefined()
		}), call.Argument(1))
		rethrow(err)
		return goja.Undefined()
	}))
	return later
}
