package scriptjs

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/systems"
)

// hook is a function that a script asked to have called.
type hook struct {
	fn      goja.Callable
	scope   *scope
	origin  string
	stopped bool
}

func (h *hook) over() bool { return h.stopped || h.scope.ended() }

// inherited returns the scope of something that the running code sets up.
func (rt *runtime) inherited(presenting bool) *scope {
	s := *rt.scope
	s.presenting, s.top = presenting || rt.presenting(), false
	return &s
}

// newHook makes a hook that ends with the running behaviour or module.
func (rt *runtime) newHook(v goja.Value, where string, presenting bool) *hook {
	fn, ok := goja.AssertFunction(v)
	if !ok {
		panic(rt.errorf("%s: expected a function, got %s", where, rt.brief(v)))
	}
	return &hook{fn: fn, scope: rt.inherited(presenting), origin: rt.here()}
}

// fire calls a hook. An exception does not stop it, but reaching a limit does.
func (rt *runtime) fire(h *hook, args ...goja.Value) {
	if rt.silent(h.scope) || h.scope.presenting && rt.plugin.editing() && h.scope.ofGame() {
		return
	}
	rt.origin = h.origin
	if f := rt.call(h.scope, rt.plugin.limits.call, h.fn, nil, args...); f != nil {
		h.stopped = h.stopped || f.runaway
		rt.report(f.in(h.origin))
	}
}

func (rt *runtime) stopper(h *hook) goja.Value {
	return guard.Function(rt.vm, "stop", func(goja.FunctionCall) goja.Value {
		h.stopped = true
		return nil
	})
}

func (rt *runtime) addOnTick(call goja.FunctionCall) goja.Value {
	h := rt.newHook(call.Argument(0), "onTick(callback)", false)
	rt.onTick = append(rt.onTick, h)
	return rt.stopper(h)
}

func (rt *runtime) addOnFrame(call goja.FunctionCall) goja.Value {
	h := rt.newHook(call.Argument(0), "onFrame(callback)", true)
	rt.onFrame = append(rt.onFrame, h)
	return rt.stopper(h)
}

// tickLength is the same number as time.dt, which the float32 of a Tick is not.
func (rt *runtime) tickLength() float64 { return 1 / float64(rt.app.Systems.TickRate()) }

func (rt *runtime) runOnTick(systems.Tick) { rt.fireAll(&rt.onTick, rt.tickLength()) }

func (rt *runtime) runOnFrame(t systems.Tick) {
	rt.fireDue(&rt.timers.ofFrames, t.Number)
	rt.fireAll(&rt.onFrame, float64(t.Dt))
}

// fireAll leaves hooks that are added meanwhile for the next time.
func (rt *runtime) fireAll(hooks *[]*hook, dt float64) {
	if len(*hooks) == 0 {
		return
	}
	args := []goja.Value{rt.vm.ToValue(dt)}
	for _, h := range *hooks {
		if !h.over() {
			rt.fire(h, args...)
		}
	}
	*hooks = slices.DeleteFunc(*hooks, (*hook).over)
}
