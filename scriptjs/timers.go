package scriptjs

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/systems"
)

// timers count ticks. Those that frames set fire in frames, so that the frame
// rate cannot reach the simulation through them.
type timers struct {
	ofTicks, ofFrames       timerQueue
	byID                    map[int64]*timer
	lastTickID, lastFrameID int64  // even and odd
	made                    uint64 // how many were queued for the first time, or by a restore
	seen                    uint64 // the clock, before any restore moves it

	kept     map[timerKey]*timer // the modules' own, fired or not
	ordinals map[*evaluation]uint64
	firing   *timer
}

type timer struct {
	*hook
	id     int64
	order  uint64 // among those that are due at the same time
	args   []goja.Value
	exact  float64 // the time in ticks, so that an interval does not drift
	due    float64 // the tick in which it fires
	period float64 // in ticks; negative unless it repeats
	queued bool

	// Snapshots hold a timer with a key or a method.
	key      timerKey
	callback goja.Value
	method   string
	packed   []byte // the method's arguments
	look     timerLook

	suspension *suspension // of top-level code that waits for it
}

// after moves a timer on, to a later tick than now.
func (t *timer) after(ticks float64, now uint64) {
	const rounding = 1e-6 // 0.1 s is 6 ticks, not 6.000000000000001
	t.exact += ticks
	t.due = max(math.Ceil(t.exact-rounding), float64(now+1))
}

// timerQueue holds what waits for ticks, or for frames.
type timerQueue struct {
	waiting []*timer  // a heap
	settled []settled // promises whose results have come
	overdue bool      // one of those was asked for in a pause
	sweepAt int
}

func (q *timerQueue) Len() int      { return len(q.waiting) }
func (q *timerQueue) Swap(i, j int) { q.waiting[i], q.waiting[j] = q.waiting[j], q.waiting[i] }

func (q *timerQueue) Less(i, j int) bool {
	a, b := q.waiting[i], q.waiting[j]
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.exact, b.exact), cmp.Compare(a.order, b.order)) < 0
}

func (q *timerQueue) Push(x any) {
	t, _ := x.(*timer)
	t.queued, q.waiting = true, append(q.waiting, t)
}

func (q *timerQueue) Pop() any {
	last := len(q.waiting) - 1
	t := q.waiting[last]
	t.queued, q.waiting = false, slices.Delete(q.waiting, last, last+1)
	return t
}

func (ts *timers) side(presenting bool) *timerQueue {
	if presenting {
		return &ts.ofFrames
	}
	return &ts.ofTicks
}

// sweep drops the timers that will not fire, and what they hold.
func (ts *timers) sweep(q *timerQueue) {
	q.waiting = slices.DeleteFunc(q.waiting, func(t *timer) bool {
		if t.queued = !t.over(); !t.queued {
			delete(ts.byID, t.id)
		}
		return !t.queued
	})
	heap.Init(q)
	q.sweepAt = 2*len(q.waiting) + 256
}

func (ts *timers) enqueue(t *timer) {
	q := ts.side(t.scope.presenting)
	if len(q.waiting) >= q.sweepAt {
		ts.sweep(q)
	}
	ts.made++
	if t.order = ts.made; t.id != 0 {
		ts.byID[t.id] = t
	}
	heap.Push(q, t)
}

// rebase keeps each timer's remaining time when a restore sets the clock.
func (ts *timers) rebase(now uint64) {
	shift := float64(now) - float64(ts.seen)
	for _, q := range []*timerQueue{&ts.ofTicks, &ts.ofFrames} {
		for _, t := range q.waiting {
			t.exact, t.due = t.exact+shift, t.due+shift
		}
		ts.sweep(q)
	}
	ts.seen = now
}

func (rt *runtime) installTimers() {
	rt.timers = timers{byID: map[int64]*timer{}, lastFrameID: -1, kept: map[timerKey]*timer{}, ordinals: map[*evaluation]uint64{}}
	rt.startUp = startUp{passes: map[string]uint64{}, places: map[place]string{}, batches: map[stretch]*handleSet{}}
	global := rt.vm.GlobalObject()
	for _, kind := range []string{"Timeout", "Interval"} {
		rt.define(global, "set"+kind, func(call goja.FunctionCall) goja.Value { return rt.vm.ToValue(rt.setTimer(kind, call).id) })
		rt.define(global, "clear"+kind, func(call goja.FunctionCall) goja.Value {
			if t := rt.timers.byID[call.Argument(0).ToInteger()]; t != nil {
				t.stopped = true
			}
			return nil
		})
	}
	_, err := rt.vm.RunString(`globalThis.queueMicrotask = (callback) => { Promise.resolve().then(() => callback()); }`)
	rethrow(err)
}

func (rt *runtime) setTimer(kind string, call goja.FunctionCall) *timer {
	milliseconds := call.Argument(1).ToFloat()
	if !(milliseconds > 0) {
		milliseconds = 0
	}
	ts := &rt.timers
	ticks := rt.ticksIn(milliseconds / 1000)
	t := rt.newTimer(rt.newHook(call.Argument(0), "set"+kind+"(callback, milliseconds)", false), ticks, kind == "Interval")
	t.callback, t.args = call.Argument(0), slices.Clone(call.Arguments[min(2, len(call.Arguments)):])
	// Frames' ids count apart: a behaviour may keep one of a tick's in its state.
	id := &ts.lastTickID
	if t.scope.presenting {
		id = &ts.lastFrameID
	}
	*id += 2
	t.id = *id
	// The function that resolves a promise makes a wait of a timeout.
	if rt.atTop() && t.period < 0 && len(t.args) == 0 && t.callback.String() == "function () { [native code] }" {
		rt.suspend(t.hook, t, ticks)
		ts.enqueue(t)
	} else if !rt.keepTimer(t, ticks) {
		ts.enqueue(t)
	}
	return t
}

func (rt *runtime) ticksIn(seconds float64) float64 {
	return seconds * float64(rt.app.Systems.TickRate())
}

func (rt *runtime) newTimer(h *hook, ticks float64, repeats bool) *timer {
	now := rt.app.Systems.Clock().Tick
	t := &timer{hook: h, exact: float64(now), period: -1}
	if t.after(ticks, now); repeats {
		t.period = ticks
	}
	rt.timers.seen = now
	return t
}

// delay returns an argument that must be a number and not negative.
func (rt *runtime) delay(v goja.Value, where string) float64 {
	if !goja.IsNumber(v) || !(v.ToFloat() >= 0) {
		panic(rt.errorf("%s: expected a number that is not negative, got %s", where, rt.brief(v)))
	}
	return v.ToFloat()
}

func (rt *runtime) wait(call goja.FunctionCall) goja.Value {
	return rt.sleep(rt.ticksIn(rt.delay(call.Argument(0), "wait(seconds)")))
}

func (rt *runtime) waitTicks(call goja.FunctionCall) goja.Value {
	if goja.IsUndefined(call.Argument(0)) {
		return rt.sleep(1)
	}
	return rt.sleep(rt.delay(call.Argument(0), "waitTicks(count?)"))
}

func (rt *runtime) sleep(ticks float64) goja.Value {
	promise, resolve, _ := rt.vm.NewPromise()
	resume := func(goja.Value, ...goja.Value) (goja.Value, error) { return nil, resolve(goja.Undefined()) }
	t := rt.newTimer(&hook{fn: resume, scope: rt.inherited(false), origin: rt.here()}, ticks, false)
	rt.suspend(t.hook, t, ticks)
	rt.timers.enqueue(t)
	return rt.vm.ToValue(promise)
}

func (rt *runtime) runTimers(t systems.Tick) {
	rt.timers.seen = t.Number
	rt.fireDue(&rt.timers.ofTicks, t.Number)
}

func (rt *runtime) fireDue(q *timerQueue, now uint64) {
	ts := &rt.timers
	rt.continueSettled(q)
	for len(q.waiting) > 0 && q.waiting[0].due <= float64(now) {
		t, _ := heap.Pop(q).(*timer)
		if ts.firing = t; !t.over() && t.suspension != nil {
			rt.resume(t.suspension, t.hook)
		} else if !t.over() && t.fn != nil {
			rt.fire(t.hook, t.args...)
		}
		if ts.firing = nil; t.period < 0 || t.over() {
			delete(ts.byID, t.id)
		} else {
			t.after(t.period, now)
			heap.Push(q, t)
		}
	}
}
