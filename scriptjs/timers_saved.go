package scriptjs

import (
	"cmp"
	"container/heap"
	"maps"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
)

// timerKey names a timer that a module's top-level code set. It is the same in
// every process of one release.
type timerKey struct {
	module  asset.ID
	ordinal uint64
}

// timerLook is what such a timer is recognised by in another release.
type timerLook struct {
	repeats bool
	ticks   float64
	text    uint64 // its function's digest
}

func (a timerLook) sameFunction(b timerLook) bool { return a.repeats == b.repeats && a.text == b.text }
func (a timerLook) sameDelay(b timerLook) bool    { return a.repeats == b.repeats && a.ticks == b.ticks }

func (ts *timers) name(t *timer) {
	ev := t.scope.module
	t.key = timerKey{ev.id, ts.ordinals[ev]}
	ts.ordinals[ev]++
}

// keepTimer gives a new timer its key, if it has one, and reports whether a
// restore has already said when it fires.
func (rt *runtime) keepTimer(t *timer, ticks float64) bool {
	ts := &rt.timers
	parent := ts.firing
	switch may, after := rt.settingUp(); {
	case t.scope.presenting || t.scope.owner != nil:
		return false
	case may:
		if t.look = (timerLook{t.period >= 0, ticks, digest(t.callback.String())}); after != nil {
			after.timers = append(after.timers, t)
			return false
		}
		ts.name(t)
	case parent != nil && ts.kept[parent.key] == parent && parent.period < 0 && t.period < 0 &&
		parent.callback.SameAs(t.callback) && len(t.args)+len(parent.args) == 0:
		t.key, t.look = parent.key, parent.look // a timeout that sets itself again stays the same timer
	default:
		return false
	}
	restored := ts.kept[t.key]
	if restored != nil && restored.fn == nil && !restored.look.sameDelay(t.look) {
		restored.stopped, restored = true, nil // it is another release's
	}
	if restored == nil || restored.fn != nil {
		ts.kept[t.key] = t
		return false
	}
	restored.hook, restored.id, restored.callback, restored.args = t.hook, t.id, t.callback, t.args
	if restored.look, restored.period = t.look, t.period; restored.queued {
		ts.byID[t.id] = restored
	}
	return true
}

// installMethodTimers adds after, every and cancel to the class Behaviour.
func (rt *runtime) installMethodTimers(prototype *goja.Object) {
	for _, name := range []string{"after", "every"} {
		rt.define(prototype, name, func(call goja.FunctionCall) goja.Value {
			rt.setMethodTimer(name+"(seconds, method, ...args)", name == "every", call)
			return nil
		})
	}
	rt.define(prototype, "cancel", func(call goja.FunctionCall) goja.Value {
		const signature = "cancel(method)"
		if in, method := rt.timerOwner(call.This, call.Argument(0), signature); in != nil {
			for _, t := range in.timers {
				t.stopped = t.stopped || t.method == method
			}
		}
		return nil
	})
}

// timerOwner returns the behaviour that this is, or nil if it is to set no
// timers: it has ended, or is being constructed again and has its timers already.
func (rt *runtime) timerOwner(this, method goja.Value, signature string) (*instance, string) {
	b := rt.plugin.behaviours
	object := this.ToObject(rt.vm)
	n, ok := handlerOf(object.Get("node")).(*node)
	if !ok {
		panic(rt.errorf("%s must be called on a behaviour, as in this.%[1]s", signature))
	} else if _, ok := goja.AssertFunction(method); ok {
		panic(rt.errorf("%s: give the method's name, which a snapshot can hold; setTimeout takes a function", signature))
	}
	in, name := b.of[n.e], rt.text(method, signature, "method")
	if in == nil || in.stopped || in.object != object && (b.building.in != in || in.object != nil || in.saved != nil) {
		return nil, ""
	}
	if _, err := rt.methodIn(object, in.source, name); err != nil {
		panic(rt.errorf("%s: %v", signature, err))
	}
	rt.checkWritable(in.e)
	return in, name
}

func (rt *runtime) setMethodTimer(signature string, repeats bool, call goja.FunctionCall) {
	ticks := rt.ticksIn(rt.delay(call.Argument(0), signature))
	in, method := rt.timerOwner(call.This, call.Argument(1), signature)
	if in == nil {
		return
	}
	args := make([]any, len(call.Arguments)-2)
	for i := range args {
		args[i] = call.Arguments[i+2]
	}
	w := stateWriter{rt: rt, numbers: map[*goja.Object]int{}}
	if bad := w.value(rt.vm.NewArray(args...)); bad != nil {
		panic(rt.errorf("%s: args%s %s", signature, bad.path, bad.problem))
	}
	rt.addMethodTimer(in, rt.newTimer(nil, ticks, repeats), method, w.b)
}

func (rt *runtime) addMethodTimer(in *instance, t *timer, method string, packed []byte) {
	fire, _ := goja.AssertFunction(rt.vm.ToValue(func(goja.FunctionCall) goja.Value {
		t.stopped = t.period < 0
		fn, err := rt.methodOf(in, method)
		if err != nil {
			panic(rt.errorf("a timer: %v", err))
		}
		args, _ := rt.items(rt.decodeState(packed))
		_, err = fn(in.object, args...)
		rethrow(err)
		return nil
	}))
	t.hook, t.method, t.packed = &hook{fn: fire, scope: &in.inTicks}, method, packed
	if len(in.timers) == cap(in.timers) {
		in.timers = slices.DeleteFunc(in.timers, func(old *timer) bool { return old.stopped })
		in.timers = slices.Grow(in.timers, len(in.timers))
	}
	in.timers = append(in.timers, t)
	rt.timers.enqueue(t)
}

// reclaim gives keys back to their timers after a reload that was undone.
func (ts *timers) reclaim() {
	for _, t := range ts.ofTicks.waiting {
		if t.key.module != "" && !t.over() {
			ts.kept[t.key] = t
		}
	}
}

func byOrder(a, b *timer) int { return cmp.Compare(a.order, b.order) }

// held lists the waiting timers that a record holds, in their order.
func (ts *timers) held() (waiting []*timer) {
	for _, t := range ts.ofTicks.waiting {
		if !t.over() && (t.method != "" || ts.kept[t.key] == t) {
			waiting = append(waiting, t)
		}
	}
	slices.SortFunc(waiting, byOrder)
	return waiting
}

func (ts *timers) keys() []timerKey {
	return slices.SortedFunc(maps.Keys(ts.kept), func(a, b timerKey) int {
		return cmp.Or(cmp.Compare(a.module, b.module), cmp.Compare(a.ordinal, b.ordinal))
	})
}

// saved lists the timers for a snapshot: the waiting ones in their order, then
// the modules' others by key. index numbers the behaviours.
func (ts *timers) saved(index map[*instance]int) (saved []savedTimer) {
	ts.reclaim()
	for _, t := range ts.held() {
		s := savedTimer{kind: moduleTimer, name: string(t.key.module), number: t.key.ordinal, exact: t.exact, due: t.due, period: t.period}
		if t.method != "" {
			s.kind, s.name, s.number, s.args = methodTimer, t.method, uint64(index[t.scope.owner]), t.packed
		}
		saved = append(saved, s)
	}
	for _, key := range ts.keys() {
		if t := ts.kept[key]; (t.stopped || !t.queued) && !t.scope.ended() {
			saved = append(saved, savedTimer{kind: spentTimer, name: string(key.module), number: key.ordinal})
		}
	}
	return saved
}

// recognise returns this process's timer for each of a snapshot's keys. That of
// a module which has not set it here has no function, until keepTimer gives it one.
func (rt *runtime) recognise(noted []notedTimer) map[timerKey]*timer {
	ts, found := &rt.timers, map[timerKey]*timer{}
	var own []*timer
	for _, key := range ts.keys() {
		own = append(own, ts.kept[key])
	}
	by := func(alike func(a, b timerLook) bool) func(notedTimer, *timer) bool {
		return func(n notedTimer, t *timer) bool { return n.key.module == t.key.module && alike(n.timerLook, t.look) }
	}
	for i, match := range pair(noted, own, by(func(a, b timerLook) bool { return a == b }), by(timerLook.sameFunction), by(timerLook.sameDelay)) {
		if n := noted[i]; match >= 0 {
			found[n.key] = own[match]
		} else if ts.kept[n.key] == nil {
			found[n.key] = &timer{hook: &hook{scope: &rt.tickScope}, key: n.key, look: n.timerLook}
			ts.kept[n.key] = found[n.key]
		}
	}
	return found
}

// restoreTimers sets a snapshot's timers, and the waits of top-level code.
func (rt *runtime) restoreTimers(saved []savedTimer, owners []*instance, noted *notes) {
	ts, now := &rt.timers, rt.app.Systems.Clock().Tick
	ts.reclaim()
	maps.DeleteFunc(ts.kept, func(_ timerKey, t *timer) bool {
		t.stopped = t.stopped || t.fn == nil
		return t.fn == nil || t.scope.ended()
	})
	found := rt.recognise(noted.timers)
	for _, s := range saved {
		if t := found[timerKey{asset.ID(s.name), s.number}]; t != nil && s.kind != methodTimer {
			t.stopped = true
		}
	}
	ts.rebase(now)
	requeue := rt.restoreWaits(noted.waits)
	for i, s := range saved {
		requeue(uint64(i))
		if s.kind == methodTimer {
			if in := owners[s.number]; in != nil {
				rt.addMethodTimer(in, &timer{exact: s.exact, due: s.due, period: s.period}, s.name, s.args)
			}
		} else if t := found[timerKey{asset.ID(s.name), s.number}]; t != nil && s.kind == moduleTimer && !t.queued {
			if t.stopped, t.exact, t.due = false, s.exact, s.due; t.fn == nil {
				t.period = s.period
			} else if t.period >= 0 && t.period != s.period {
				t.exact = min(t.exact, float64(now)+t.period)
				t.after(0, now)
			}
			ts.enqueue(t)
		}
	}
	requeue(math.MaxUint64)
	heap.Init(&ts.ofTicks)
}

// restoreWaits gives top-level waits their saved times. It returns a function
// that puts next in order those with up to so many timers before them.
func (rt *runtime) restoreWaits(noted []notedWait) func(rank uint64) {
	waiting, next := rt.startUp.pending(), 0
	timers := make([]*timer, len(noted))
	for i, match := range counterparts(waiting, noted) {
		if t := waiting[i].timer; match >= 0 && t != nil {
			t.exact, t.due, timers[match] = noted[match].exact, noted[match].due, t
		}
	}
	return func(rank uint64) {
		for ; next < len(noted) && noted[next].rank <= rank; next++ {
			if t := timers[next]; t != nil {
				rt.timers.made++
				t.order = rt.timers.made
			}
		}
	}
}

// runTimerModules evaluates the modules whose restored timers wait for a
// function. A timer that still has none is of a version of the game that is gone.
func (rt *runtime) runTimerModules() {
	orphan := func(t *timer) bool { return t.fn == nil && !t.stopped }
	for _, t := range slices.Clone(rt.timers.ofTicks.waiting) {
		if !orphan(t) {
			continue
		}
		if m, err := rt.plugin.load(t.key.module); err == nil {
			if f := rt.do(&rt.tickScope, rt.plugin.limits.startUp, func() { rt.evaluate(m) }); f != nil {
				rt.report(f.in(m.Name))
			}
		}
		t.stopped = t.stopped || orphan(t)
	}
}
