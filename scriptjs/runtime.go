package scriptjs

import (
	"errors"
	"fmt"
	"time"
	"weak"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

type native = guard.Native

// runtime is one App's interpreter, and the one way into it.
type runtime struct {
	plugin   *Plugin
	app      *app.App
	world    *ecs.World
	registry *registry.Registry
	vm       *goja.Runtime
	watchdog *guard.Watchdog

	ended bool // it was that of a play which has stopped

	depth      int           // of calls from Go
	trampoline goja.Callable // runs body
	body       func()

	scope                 *scope // of the code that is running
	beforeJob             *scope
	tickScope, frameScope scope
	framing               bool // the outermost call is a frame's
	warnedOfLocal         bool

	rejections []rejection
	origin     string            // where the running callback was set up, for errors without a stack
	reported   map[string]logged // by place
	collected  *[]error          // takes the errors in place of the log

	modules map[*loader.Module]*evaluation
	reloads reloads
	engine  *goja.Object // the exports of "carina"
	spaces  map[string]*namespace
	methods map[*registry.Member]goja.Value
	types   map[string]*registry.Type
	queries map[string]*ecs.Query

	nodes    map[ecs.Entity]*node
	departed map[ecs.Entity]weak.Pointer[node]
	sweepAt  int
	restores int

	prototypes struct{ object, node, vector *goja.Object }
	freeze     native
	access     access

	systems         scriptSystems
	random          random
	timers          timers
	startUp         startUp
	onTick, onFrame []*hook
}

// scope says on whose behalf code runs. Timers, callbacks and the rest of an
// async function inherit it.
type scope struct {
	owner      *instance   // nil outside behaviours
	life       uint32      // of the owner, when the code started
	presenting bool        // it must leave the simulation alone
	module     *evaluation // whose top-level code started it, if any
	top        bool        // it is that code itself
}

func (s *scope) ended() bool {
	if in := s.owner; in != nil && (in.stopped || in.life != s.life || in.dark && s.presenting) {
		return true
	}
	return s.module != nil && s.module.retired
}

func newRuntime(p *Plugin) *runtime {
	a, vm := p.app, goja.New()
	rt := &runtime{
		plugin: p, app: a, world: a.World, registry: a.Registry, vm: vm,
		watchdog: guard.Watch(vm, p.limits.heap), frameScope: scope{presenting: true},
		reported: map[string]logged{}, modules: map[*loader.Module]*evaluation{}, spaces: map[string]*namespace{},
		methods: map[*registry.Member]goja.Value{}, types: map[string]*registry.Type{}, queries: map[string]*ecs.Query{},
		nodes: map[ecs.Entity]*node{}, departed: map[ecs.Entity]weak.Pointer[node]{},
	}
	rt.scope = &rt.tickScope
	rt.trampoline, _ = goja.AssertFunction(vm.ToValue(func(goja.FunctionCall) goja.Value {
		rt.body()
		return nil
	}))
	rt.prototypes.object = vm.NewObject().Prototype()
	rt.freeze, _ = vm.Get("Object").ToObject(vm).Get("freeze").Export().(native)
	vm.SetAsyncContextTracker((*jobTracker)(rt))
	vm.SetPromiseRejectionTracker(rt.trackRejection)
	guard.Install(vm, rt.watchdog)
	rt.installDeterminism()
	rt.installConsole()
	rt.installTimers()
	rt.installNodes()
	rt.installVectors()
	rt.installEngine()
	rt.installBehaviours()
	rt.installCompiler()
	rt.installReloading()
	return rt
}

// jobTracker carries the scope across an await.
type jobTracker runtime

func (t *jobTracker) Grab() any { return t.scope }
func (t *jobTracker) Exited()   { t.scope = t.beforeJob }

func (t *jobTracker) Resumed(grabbed any) {
	t.beforeJob = t.scope
	if s, ok := grabbed.(*scope); ok {
		t.scope = s
	}
}

// call calls a script's function within the limits. The outermost call also
// runs the promise jobs that fall due.
func (rt *runtime) call(s *scope, limit time.Duration, fn goja.Callable, this goja.Value, args ...goja.Value) *failure {
	outermost := rt.depth == 0
	s, err := rt.guarded(s, limit, fn, this, args)
	var f *failure
	if err != nil {
		f = rt.failureOf(err, s)
	}
	if outermost && len(rt.rejections) > 0 {
		rt.reportRejections()
	}
	return f
}

// guarded also returns the scope that was running at the end, which after an
// interrupted promise job is that job's.
func (rt *runtime) guarded(s *scope, limit time.Duration, fn goja.Callable, this goja.Value, args []goja.Value) (last *scope, err error) {
	outer := rt.scope
	var errand uint64
	if rt.depth == 0 {
		rt.framing = s.presenting
		rt.watchdog.Begin(limit)
	} else {
		errand = rt.watchdog.Resume(0)
	}
	rt.scope = s
	rt.depth++
	defer func() {
		last, rt.scope = rt.scope, outer
		if rt.depth--; rt.depth == 0 {
			rt.watchdog.End()
		} else {
			rt.watchdog.Resume(errand)
		}
		if x := recover(); x != nil {
			err = fmt.Errorf("the interpreter panicked: %v", x)
		}
	}()
	_, err = fn(this, args...)
	return nil, err
}

// do is call for Go code that uses script values, and so may throw.
func (rt *runtime) do(s *scope, limit time.Duration, body func()) *failure {
	rt.body = body
	return rt.call(s, limit, rt.trampoline, nil)
}

// ask runs a call into the engine, and throws its error or its panic.
func (rt *runtime) ask(work func() error) {
	outer := rt.watchdog.Excuse()
	err := caught(work)
	if rt.watchdog.Resume(outer); err == nil {
		return
	}
	if f, ok := errors.AsType[*failure](err); ok && f.abort != nil {
		panic(f.abort) // a callback reached a limit, which ends its caller too
	}
	panic(rt.errorf("%v", err))
}

// caught turns a panic into an error, since it would pass through a script's
// catch and end the game.
func caught(work func() error) (err error) {
	defer func() {
		if x := recover(); x != nil {
			err = fmt.Errorf("a panic in Go code: %v", x)
		}
	}()
	return work()
}

// errorf returns an exception to panic with.
func (rt *runtime) errorf(format string, args ...any) *goja.Object {
	return rt.vm.NewTypeError("%s", fmt.Sprintf(format, args...))
}

// rethrow passes on an error that goja returned.
func rethrow(err error) {
	if err != nil {
		panic(err)
	}
}

func (rt *runtime) presenting() bool { return rt.framing || rt.scope.presenting }

var errPresenting = errors.New("a frame or a local object cannot change the simulation, or the game would depend on the frame rate; do that in a tick")

// checkWritable throws if the running code may not change e.
func (rt *runtime) checkWritable(e ecs.Entity) {
	if rt.presenting() && !e.IsLocal() && !e.IsZero() {
		panic(rt.errorf("%s: %v", rt.registry.Describe(e), errPresenting))
	}
}

// define gives o a function that is not enumerable.
func (rt *runtime) define(o *goja.Object, name string, fn native) {
	rethrow(o.DefineDataProperty(name, guard.Function(rt.vm, name, fn), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// put gives o an ordinary property, even one named __proto__.
func put(o *goja.Object, name string, value goja.Value) {
	rethrow(o.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (rt *runtime) dynamic(handler goja.DynamicObject, prototype *goja.Object) *goja.Object {
	o := rt.vm.NewDynamicObject(handler)
	_ = o.SetPrototype(prototype) // a dynamic object accepts any
	return o
}

// inherited reports whether a name that an engine's object lacks is left to its
// prototype. The language probes for some, and those are no misspellings.
func inherited(name string) bool {
	switch name {
	case "then", "toJSON", "toString", "toLocaleString", "valueOf", "constructor", "__proto__",
		"hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable":
		return true
	}
	return false
}
