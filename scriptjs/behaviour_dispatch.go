package scriptjs

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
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
}

// pass is one round of a hook through the classes.
type pass struct {
	reached asset.ID
	args    [1]goja.Value
}

// tick and update start a pass.
func (b *behaviours) tick(systems.Tick) {
	b.passes[tickHook].reached = ""
	b.settle(false)
}

func (b *behaviours) update(systems.Tick) {
	b.passes[updateHook].reached = ""
	b.settle(true)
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
		i, found := b.classIndex(b.passes[kind].reached)
		if found {
			i++
		}
		if i == len(b.classes) || until != nil && b.classes[i].source >= until.source {
			return
		}
		if c := b.classes[i]; c.rows[kind].name != "" && !c.rows[kind].live {
			b.run(kind, c, t)
		} else {
			b.passes[kind].reached = c.source
		}
	}
}

func (b *behaviours) run(kind int, c *class, t systems.Tick) {
	p, rt := &b.passes[kind], b.plugin.rt
	if p.reached = c.source; len(c.simulated)+len(c.local) == 0 {
		return
	}
	dt := float64(t.Dt)
	if kind == tickHook {
		dt = rt.tickLength()
	}
	p.args[0] = rt.vm.ToValue(dt)
	rt.callEach(c.simulated, kind, p.args[:])
	rt.callEach(c.local, kind, p.args[:])
}

// callEach calls a hook of many behaviours within one entry into the
// interpreter, which costs more than a short hook does. It leaves and enters
// again after one that failed or left promise jobs, so each is as if called alone.
func (rt *runtime) callEach(list []*instance, kind int, args []goja.Value) {
	if len(list) == 0 {
		return
	}
	outer := &rt.tickScope
	if kind == updateHook || list[0].e.IsLocal() {
		outer = &rt.frameScope
	}
	// goja runs jobs only when the outermost call returns, and does not tell
	// whether there are any.
	jobs, next := reflect.ValueOf(rt.vm).Elem().FieldByIndex(jobQueueField), 0
	batch := func() {
		for next < len(list) {
			in := list[next]
			next++
			hook := in.hooks[kind]
			if rt.scope = &in.inTicks; kind == updateHook {
				rt.scope = &in.inFrames
			}
			if hook == nil || in.stopped || kind == updateHook && in.dark {
				continue
			}
			rt.watchdog.Lap()
			hook(goja.FunctionCall{This: in.object, Arguments: args})
			if jobs.Len() > 0 || len(rt.rejections) > 0 {
				return
			}
		}
	}
	for next < len(list) {
		if f := rt.do(outer, rt.plugin.limits.call, batch); f != nil {
			rt.report(f)
		}
	}
}

var jobQueueField = func() []int {
	field, _ := reflect.TypeFor[goja.Runtime]().FieldByName("jobQueue")
	return field.Index
}()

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
