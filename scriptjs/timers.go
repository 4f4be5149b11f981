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
	seen                    uint64 // the clock, before any restore moves it
}

type timer struct {
	*hook
	id     int64
	args   []goja.Value
	exact  float64 // the time in ticks, so that an interval does not drift
	due    float64 // the tick in which it fires
	period float64 // in ticks; negative unless it repeats
}

// after moves a timer on, to a later tick than now.
func (t *timer) after(ticks float64, now uint64) {
	const rounding = 1e-6 // 0.1 s is 6 ticks, not 6.000000000000001
	t.exact += ticks
	t.due = max(math.Ceil(t.exact-rounding), float64(now+1))
}

// timerQueue holds what waits for ticks, or for frames.
type timerQueue struct {
	waiting []*timer // a heap
	settled []*hook  // promises whose results have come
}

func (q *timerQueue) Len() int      { return len(q.waiting) }
func (q *timerQueue) Swap(i, j int) { q.waiting[i], q.waiting[j] = q.waiting[j], q.waiting[i] }
func (q *timerQueue) Push(t any)    { q.waiting = append(q.waiting, t.(*timer)) }

func (q *timerQueue) Less(i, j int) bool {
	a, b := q.waiting[i], q.waiting[j]
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.exact, b.exact), cmp.Compare(a.id, b.id)) < 0
}

func (q *timerQueue) Pop() any {
	last := len(q.waiting) - 1
	t := q.waiting[last]
	q.waiting = slices.Delete(q.waiting, last, last+1)
	return t
}

func (ts *timers) side(presenting bool) *timerQueue {
	if presenting {
		return &ts.ofFrames
	}
	return &ts.ofTicks
}

// rebase keeps each timer's remaining time when a restore sets the clock.
func (ts *timers) rebase(now uint64) {
	shift := float64(now) - float64(ts.seen)
	for _, q := range []*timerQueue{&ts.ofTicks, &ts.ofFrames} {
		for _, t := range q.waiting {
			t.exact, t.due = t.exact+shift, t.due+shift
		}
		heap.Init(q)
	}
	ts.seen = now
}

func (rt *runtime) installTimers() {
	rt.timers = timers{byID: map[int64]*timer{}, lastFrameID: -1}
	global := rt.vm.GlobalObject()
	for _, kind := range []string{"Timeout", "Interval"} {
		rt.define(global, "set"+kind, func(call goja.FunctionCall) goja.Value {
			milliseconds := call.Argument(1).ToFloat()
			if !(milliseconds > 0) {
				milliseconds = 0
			}
			t := rt.schedule(rt.newHook(call.Argument(0), "set"+kind+"(callback, milliseconds)", false), milliseconds/1000, kind == "Interval")
			t.args = slices.Clone(call.Arguments[min(2, len(call.Arguments)):])
			return rt.vm.ToValue(t.id)
		})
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

func (rt *runtime) schedule(h *hook, seconds float64, repeats bool) *timer {
	ts := &rt.timers
	ts.seen = rt.app.Systems.Clock().Tick
	// Frames' ids count apart: a behaviour may keep one of a tick's in its state.
	q, id := &ts.ofTicks, &ts.lastTickID
	if h.scope.presenting {
		q, id = &ts.ofFrames, &ts.lastFrameID
	}
	*id += 2
	t := &timer{hook: h, id: *id, exact: float64(ts.seen), period: -1}
	ticks := seconds * float64(rt.app.Systems.TickRate())
	if t.after(ticks, ts.seen); repeats {
		t.period = ticks
	}
	ts.byID[t.id] = t
	heap.Push(q, t)
	return t
}

func (rt *runtime) wait(call goja.FunctionCall) goja.Value {
	seconds := call.Argument(0)
	if !goja.IsNumber(seconds) || !(seconds.ToFloat() >= 0) {
		panic(rt.errorf("wait(seconds): expected a number that is not negative, got %s", rt.brief(seconds)))
	}
	promise, resolve, _ := rt.vm.NewPromise()
	resume := func(goja.Value, ...goja.Value) (goja.Value, error) { return nil, resolve(goja.Undefined()) }
	rt.schedule(&hook{fn: resume, scope: rt.inherited(false), origin: rt.here()}, seconds.ToFloat(), false)
	return rt.vm.ToValue(promise)
}

func (rt *runtime) runTimers(t systems.Tick) {
	rt.timers.seen = t.Number
	rt.fireDue(&rt.timers.ofTicks, t.Number)
}

func (rt *runtime) fireDue(q *timerQueue, now uint64) {
	rt.continueSettled(q)
	for len(q.waiting) > 0 && q.waiting[0].due <= float64(now) {
		t := heap.Pop(q).(*timer)
		if !t.over() {
			rt.fire(t.hook, t.args...)
		}
		if t.period < 0 || t.over() {
			delete(rt.timers.byID, t.id)
		} else {
			t.after(t.period, now)
			heap.Push(q, t)
		}
	}
}
