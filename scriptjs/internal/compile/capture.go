package compile

import (
	"math"
	"reflect"
	"regexp"

	"github.com/dop251/goja"
)

// capture is a value from outside the system: a variable, or a property of
// another capture. It is read again before each run.
type capture struct {
	name   string
	reader native // of a variable
	index  []goja.Value
	of     *capture // for a property
	key    string

	holder *goja.Object // the last value of of, which the next two describe
	steady func() bool
	getter bool
	value  goja.Value // nil if it could not be read
	kind   kind
	pinned bool // the program depends on its very value
	input  int
}

// read returns the capture's value now, or nil. It may throw.
func (c *capture) read(from *Result) goja.Value {
	if c.of == nil {
		return c.reader(goja.FunctionCall{This: goja.Undefined(), Arguments: c.index})
	}
	holder, ok := c.of.value.(*goja.Object)
	if !ok {
		return nil
	}
	if holder != c.holder {
		c.steady = from.system.Steady(holder, c.key)
		c.getter, c.holder = c.steady == nil && !from.compiler.isData(holder, c.key), holder
	}
	if c.getter || c.steady != nil && !c.steady() {
		return nil
	}
	if v := holder.Get(c.key); v != nil {
		return v
	}
	return goja.Undefined()
}

func kindOf(v goja.Value) kind {
	if v == nil {
		return unreadable
	} else if _, ok := v.(*goja.Object); ok {
		return outside
	} else if goja.IsNumber(v) {
		return numeric
	} else if v.ExportType() == reflect.TypeFor[bool]() {
		return boolean
	} else if goja.IsUndefined(v) {
		return undefined
	}
	return other
}

// exportGetter matches the getters through which esbuild exports variables.
var exportGetter = regexp.MustCompile(`^\(\) => ([\w$]+|from\[key\]|import_[\w$]+\.[\w$]+)$`)

// isData reports whether reading a property runs none of the game's code.
func (c *Compiler) isData(o *goja.Object, key string) bool {
	for ; o != nil; o = o.Prototype() {
		if o.ExportType() == reflect.TypeFor[goja.Proxy]() {
			return false
		}
		found, ok := c.describe(goja.FunctionCall{Arguments: []goja.Value{o, c.vm.ToValue(key)}}).(*goja.Object)
		if ok {
			getter, ok := found.Get("get").(*goja.Object)
			return !ok || exportGetter.MatchString(c.sourceOf(goja.FunctionCall{This: getter}).String())
		}
	}
	return true
}

// Refresh reads the captured values for a run. It reports false if one has
// changed in a way that calls for compiling again. It calls into the runtime.
func (r *Result) Refresh(dt float64) (valid bool) {
	r.inputs[0] = dt
	for _, c := range r.captures {
		v := r.read(c)
		if kindOf(v) != c.kind || c.pinned && !v.SameAs(c.value) {
			return false
		}
		if c.value = v; c.kind == numeric || c.kind == boolean {
			r.inputs[c.input] = v.ToFloat()
		}
	}
	if r.Program != nil {
		r.Program.begin(r.inputs)
	}
	return true
}

// read leaves an exception to the interpreter, which may never reach it.
func (r *Result) read(c *capture) (v goja.Value) {
	_ = r.compiler.vm.Try(func() { v = c.read(r) })
	return v
}

type captureKey struct {
	of  any // a closure or a capture
	key string
}

// capture returns the value that c reads, sharing it with earlier uses.
func (t *translator) capture(of any, c *capture) value {
	if earlier := t.captured[captureKey{of, c.key}]; earlier != nil {
		c = earlier
	} else {
		r := t.result
		c.value, c.input = r.read(c), len(r.inputs)
		c.kind = kindOf(c.value)
		r.captures, r.inputs, t.captured[captureKey{of, c.key}] = append(r.captures, c), append(r.inputs, 0), c
	}
	switch c.kind {
	case unreadable:
		t.refuse("%s is a getter, has no value yet, or may change while the system runs", c.name)
	case other:
		t.refuse("%s is not a number or a boolean", c.name)
	}
	return value{kind: c.kind, id: t.intern(node{op: opInput, n: uint64(c.input)}), capture: c}
}

// settle returns the number that v is for all entities, if there is one. The
// program then holds only while the captures that went into it stay the same.
func (t *translator) settle(v id) (x float64, ok bool) {
	t.spend()
	switch n := t.nodes[v]; {
	case t.varying[v], n.op == opInput && n.n == 0:
		return 0, false
	case n.op == opConstant:
		return math.Float64frombits(n.n), true
	case n.op == opInput:
		c := t.result.captures[n.n-1]
		c.pinned = true
		return c.value.ToFloat(), true
	default:
		a, okA := t.settle(n.a)
		b, okB := t.settle(n.b)
		c, okC := t.settle(n.c)
		return n.op.apply(n.n, a, b, c), okA && okB && okC
	}
}
