package scriptjs

import (
	"github.com/dop251/goja"

	"github.com/carina-engine/carina/registry"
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
			rethrow(refusal.Set("message", cause.Error()))
			rethrow(reject(refusal))
		case future.ResultType() == nil:
			rethrow(resolve(goja.Undefined()))
		default:
			rethrow(resolve(rt.toScript(value, false)))
		}
		return nil
	}), "", false)
	future.Await(func(result any, err error) {
		q := rt.timers.side(h.scope.presenting)
		value, cause, q.settled = result, err, append(q.settled, h)
	})
	return rt.vm.ToValue(promise)
}

// continueSettled leaves what is settled meanwhile for the next time, so that a
// loop over results that are there at once cannot hold up the game.
func (rt *runtime) continueSettled(q *timerQueue) {
	settled := q.settled
	q.settled = nil
	for _, h := range settled {
		if !h.over() {
			rt.fire(h)
		}
	}
}
