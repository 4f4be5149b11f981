package scriptjs

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/systems"
)

// The hooks that are called for all behaviours in turn.
const (
	tickHook = iota
	updateHook
)

// row is the system that calls one hook of one class, and so is its row in
// profiles. Classes run in the order of their sources, which does not depend on
// when each was first used.
type row struct {
	name string // empty until the system is added
	live bool   // the system has run: a new one waits for the next stage

	// Instances share the call of their method, which saves each a cache miss.
	method goja.Value
	call   native
}

// tick and update start a round of their hook through the classes.
func (b *behaviours) tick(systems.Tick) {
	b.reached[tickHook] = ""
	b.settle(false)
}

func (b *behaviours) update(systems.Tick) {
	if b.reached[updateHook] = ""; !b.plugin.editing() {
		b.settle(true)
	}
}

// schedule adds a class's system between those of its neighbours.
func (b *behaviours) schedule(c *class, kind int) {
	if c.rows[kind].name != "" {
		return
	}
	stage, name, after, before := systems.TickGame, "behaviour."+string(c.source), "scriptjs.behaviours", "scriptjs.onTick"
	if kind == updateHook {
		stage, name, after, before = systems.FrameUpdate, name+".update", "scriptjs.update", "scriptjs.onFrame"
	}
	for _, other := range b.classes {
		if other.rows[kind].name == "" {
			continue
		} else if other.source > c.source {
			before = other.rows[kind].name
			break
		}
		after = other.rows[kind].name
	}
	c.rows[kind].name = name
	b.plugin.app.Systems.Add(stage, name, func(t systems.Tick) {
		c.rows[kind].live = true
		b.catchUp(kind, c, t)
		b.run(kind, c, t)
	}, systems.After(after), systems.Before(before))
}

// catchUp runs the classes whose systems are too new to run: those before a
// class, or with nil all that are left.
func (b *behaviours) catchUp(kind int, until *class, t systems.Tick) {
	for len(b.classes) > 0 {
		i, found := b.classIndex(b.reached[kind])
		if found {
			i++
		}
		if i == len(b.classes) || until != nil && b.classes[i].source >= until.source {
			return
		}
		if c := b.classes[i]; c.rows[kind].name != "" && !c.rows[kind].live {
			b.run(kind, c, t)
		} else {
			b.reached[kind] = c.source
		}
	}
}

func (b *behaviours) run(kind int, c *class, t systems.Tick) {
	if b.reached[kind] = c.source; len(c.simulated)+len(c.local) == 0 || b.plugin.editing() {
		return
	}
	d, rt := &b.batch, b.plugin.rt
	if d.rt == nil {
		*d = batch{rt: rt, body: d.callSome, jobs: reflect.ValueOf(rt.vm).Elem().FieldByName("jobQueue")}
	}
	dt := float64(t.Dt)
	if kind == tickHook {
		dt = rt.tickLength()
	}
	if d.kind = kind; d.args[0] == nil || d.args[0].ToFloat() != dt {
		d.args[0] = rt.vm.ToValue(dt)
	}
	d.callEach(c.simulated)
	d.callEach(c.local)
}

// batch calls a hook of many behaviours within one entry into the interpreter,
// which costs more than a short hook does. It leaves and enters again after one
// that failed or left promise jobs, so each is as if called alone.
type batch struct {
	rt   *runtime
	left []*instance
	kind int
	args [1]goja.Value
	body func()
	// goja runs jobs only when the outermost call returns, and has no way to
	// ask whether there are any.
	jobs reflect.Value
}

func (d *batch) callEach(list []*instance) {
	rt := d.rt
	for d.left = list; len(d.left) > 0; {
		outer := &rt.tickScope
		if d.kind == updateHook || d.left[0].e.IsLocal() {
			outer = &rt.frameScope
		}
		if f := rt.do(outer, rt.plugin.limits.call, d.body); f != nil {
			rt.report(f)
		}
	}
}

func (d *batch) callSome() {
	rt, kind := d.rt, d.kind
	for len(d.left) > 0 {
		in := d.left[0]
		d.left = d.left[1:]
		hook, s := in.hooks[kind], &in.inTicks
		if kind == updateHook {
			s = &in.inFrames
		}
		if hook == nil || in.stopped || kind == updateHook && in.dark {
			continue
		}
		rt.scope = s
		rt.watchdog.Lap()
		hook(goja.FunctionCall{This: in.object, Arguments: d.args[:]})
		if d.jobs.Len() > 0 || len(rt.rejections) > 0 {
			return
		}
	}
}

// directCall returns a function that calls fn without catching what it throws.
func directCall(fn goja.Value) native {
	if direct, ok := fn.Export().(native); ok {
		return direct
	}
	call, _ := goja.AssertFunction(fn)
	return func(c goja.FunctionCall) goja.Value {
		v, err := call(c.This, c.Arguments...)
		rethrow(err)
		return v
	}
}
