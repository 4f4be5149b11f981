package scriptjs

import (
	"errors"
	"reflect"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/internal/hurry"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// promiseOf returns a promise of a future's result. The script goes on at the
// next call of continueSettled for its side, never within the engine's code
// that settles the future.
func (rt *runtime) promiseOf(future registry.Awaitable) goja.Value {
	promise, resolve, reject := rt.vm.NewPromise()
	// The stack is gone by the time of a failure, so its error is made now.
	refusal := rt.errorf("")
	var value any
	var cause error
	h := rt.newHook(rt.vm.ToValue(func(goja.FunctionCall) goja.Value {
		switch {
		case cause != nil:
			if errors.Is(cause, hurry.ErrUndone) { // no mistake, unless something waits for it
				o := rt.vm.ToValue(promise).ToObject(rt.vm)
				catch, _ := goja.AssertFunction(o.Get("catch"))
				_, err := catch(o, rt.vm.ToValue(func(goja.FunctionCall) goja.Value { return nil }))
				rethrow(err)
			}
			rethrow(refusal.Set("message", cause.Error()))
			rethrow(reject(refusal))
		case future.ResultType() == nil:
			rethrow(resolve(goja.Undefined()))
		default:
			rethrow(resolve(rt.toScript(value, false)))
		}
		return nil
	}), "", false)
	s, arrived := rt.suspend(h, nil, 0), false
	inPause := s == nil && rt.app.Systems.Paused()
	arrive := func(result any, err error) {
		if arrived {
			return
		}
		q := rt.timers.side(h.scope.presenting)
		arrived, value, cause, q.settled = true, result, err, append(q.settled, settled{h, s})
		if q.overdue = q.overdue || inPause; s != nil {
			s.arrived = true
		}
	}
	if future.Await(arrive); s != nil {
		s.hurry = func() {
			if !hurry.Of(rt.world, rt.app.Snapshots).Finish(future) {
				arrive(standIn(future.ResultType()), nil)
			}
		}
	}
	return rt.vm.ToValue(promise)
}

// Start is for [registry.Start].
func (c *callable) Start(args ...any) *registry.Future[any] {
	rt, s, result := c.rt, *c.scope, &registry.Future[any]{}
	if rt.plugin.closed || c.over() || rt.silent(c.scope) {
		result.Settle(c.Call())
		return result
	}
	s.presenting = s.presenting || !journal.Of(rt.world).Simulating()
	keep := func(call goja.FunctionCall) goja.Value {
		result.Settle(rt.resultOf(call.Argument(0)))
		return nil
	}
	fail := func(call goja.FunctionCall) goja.Value {
		// Throwing an Error again is the way to the stack that it recorded.
		result.Settle(nil, rt.failureOf(rt.vm.Try(func() { panic(call.Argument(0)) }), &s).in(c.origin))
		return nil
	}
	rt.checkDepth()
	if f := rt.do(&s, rt.plugin.limits.call, func() {
		promise, resolve, _ := rt.vm.NewPromise()
		rethrow(resolve(rt.callWith(c.fn, nil, args)))
		o := rt.vm.ToValue(promise).ToObject(rt.vm)
		then, _ := goja.AssertFunction(o.Get("then"))
		_, err := then(o, guard.Function(rt.vm, "", keep), guard.Function(rt.vm, "", fail))
		rethrow(err)
	}); f != nil {
		c.stopped = f.runaway
		result.Settle(nil, f.in(c.origin))
	}
	return result
}

// settled is a promise whose result has come.
type settled struct {
	*hook
	suspension *suspension // nil unless top-level code asked
}

// standIn is the result of what only play could bring, such as a tween's end.
func standIn(typ reflect.Type) any {
	switch {
	case typ == nil:
	case typ.Kind() == reflect.Bool:
		return true
	case typ.Kind() == reflect.Map:
		return map[string]any{}
	}
	return nil
}

// resumeCommand lets the simulation's scripts go on between two ticks.
const resumeCommand = "scripts.resume"

// continueInPause sees that what a menu's handler awaited in a pause does not wait
// for a tick. That goes by a command, since a replay knows nothing of pauses.
func (rt *runtime) continueInPause() {
	if q := &rt.timers.ofTicks; q.overdue && rt.app.Systems.Paused() {
		q.overdue = false
		journal.Of(rt.world).Post(resumeCommand, nil)
	}
}

// continueSettled leaves what is settled meanwhile for the next time, so that a
// loop over results that are there at once cannot hold up the game.
func (rt *runtime) continueSettled(q *timerQueue) {
	all := q.settled
	q.settled, q.overdue = nil, false
	for _, s := range all {
		if !s.over() {
			rt.resume(s.suspension, s.hook)
		}
	}
}
