package guard

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/carina-engine/carina/internal/plain"
)

// The limits on a script.
const (
	MaxCallDepth = 2000
	MaxBytes     = 1 << 30
	MaxItems     = MaxBytes / 16 // the size of a value in a list
	MaxNesting   = 256
	MaxCallTime  = 2 * time.Second
)

// Native is a function as goja calls it. It throws by panicking.
type Native = func(goja.FunctionCall) goja.Value

// LimitRegexps must run before any script is compiled, since a literal takes its
// timeout then. goja has no setting for it, which leaves the default of the
// whole process.
var LimitRegexps = sync.OnceFunc(func() {
	regexp2.DefaultMatchTimeout = min(regexp2.DefaultMatchTimeout, MaxCallTime)
})

type builtins struct {
	vm         *goja.Runtime
	watchdog   *Watchdog
	rangeError goja.Value
	depth      int // of built-in functions that can call themselves
	resumed    int // generators that are running
	steps      uint
	idle       goja.Callable
}

// Install limits the call depth, and puts checks before the built-in functions
// that an interrupt cannot stop.
func Install(vm *goja.Runtime, watchdog *Watchdog) {
	LimitRegexps()
	vm.SetMaxCallStackSize(MaxCallDepth)
	b := &builtins{vm: vm, watchdog: watchdog, rangeError: vm.Get("RangeError")}
	b.idle, _ = goja.AssertFunction(b.evaluate("(function () {})"))
	b.arrays()
	b.generators()
	b.buffers()
	b.wrap("Error.prototype", "toString", b.nested)
	b.wrap("JSON", "parse", func(call goja.FunctionCall, parse Native) goja.Value {
		if goja.IsString(call.Argument(0)) && TooDeep(call.Argument(0).String()) >= 0 {
			b.refuse("the JSON is nested deeper than the limit of %d", MaxNesting)
		}
		return parse(call)
	})
	b.wrap("JSON", "stringify", b.stringify)
	b.strings()
	b.operands()
}

func (b *builtins) evaluate(code string) *goja.Object {
	value, err := b.vm.RunString(code)
	if err != nil {
		panic(err)
	}
	return value.ToObject(b.vm)
}

// step lets an interrupt end a long loop in Go, by running a script now and then.
func (b *builtins) step() {
	if b.steps++; b.steps%4096 == 0 {
		b.yield()
	}
}

func (b *builtins) yield() {
	if _, err := b.idle(nil); err != nil {
		panic(err)
	}
}

// generators have a lower limit, since each runs in a Go call of its own, and
// an overflow takes time with the square of their number to unwind.
func (b *builtins) generators() {
	b.wrapOn(b.evaluate("(function* () {})()").Prototype().Prototype(), "next", func(call goja.FunctionCall, next Native) goja.Value {
		if b.resumed >= MaxNesting {
			b.refuse("generators are nested deeper than the limit of %d; is this recursion endless?", MaxNesting)
		}
		b.resumed++
		defer func() { b.resumed-- }()
		return next(call)
	})
}

func (b *builtins) refuse(format string, args ...any) {
	thrown, err := b.vm.New(b.rangeError, b.vm.ToValue(fmt.Sprintf(format, args...)))
	if err != nil {
		panic(err)
	}
	panic(thrown)
}

func (b *builtins) object(path string) *goja.Object {
	o := b.vm.GlobalObject()
	for name := range strings.SplitSeq(path, ".") {
		o = o.Get(name).ToObject(b.vm)
	}
	return o
}

// wrap replaces the functions of an object that names lists.
func (b *builtins) wrap(path, names string, around func(goja.FunctionCall, Native) goja.Value) {
	b.wrapOn(b.object(path), names, around)
}

func (b *builtins) wrapOn(owner *goja.Object, names string, around func(goja.FunctionCall, Native) goja.Value) {
	for name := range strings.FieldsSeq(names) {
		original := owner.Get(name).ToObject(b.vm)
		inner, _ := original.Export().(Native)
		outer := Function(b.vm, name, func(call goja.FunctionCall) goja.Value { return around(call, inner) })
		_ = outer.DefineDataProperty("length", original.Get("length"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
		_ = owner.Set(name, outer)
	}
}

// Function makes a function with a name for stack traces.
func Function(vm *goja.Runtime, name string, fn Native) *goja.Object {
	f := vm.ToValue(fn).ToObject(vm)
	_ = f.DefineDataProperty("name", vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	return f
}

// nested counts calls that recurse within Go, where goja does not.
func (b *builtins) nested(call goja.FunctionCall, inner Native) goja.Value {
	if b.depth >= MaxCallDepth {
		b.refuse("the value contains itself, or is nested deeper than the limit of %d", MaxCallDepth)
	}
	b.depth++
	defer func() { b.depth-- }()
	return inner(call)
}

// length returns the length of a list or the like, which must be in the limit.
func (b *builtins) length(v goja.Value) float64 {
	o, ok := v.(*goja.Object)
	if !ok {
		return 0
	}
	length := o.Get("length")
	if !goja.IsNumber(length) {
		return 0
	}
	b.checkItems(length.ToFloat())
	return length.ToFloat()
}

func (b *builtins) checkItems(n float64) {
	if n > MaxItems {
		b.refuse("a list of %.0f items is over the limit of %d", n, MaxItems)
	}
}

func (b *builtins) checkBytes(what string, n float64) {
	if n > MaxBytes {
		b.refuse("%s of %.0f bytes is over the limit of 1 GiB", what, n)
	}
}

// making is checkBytes for what is about to be allocated.
func (b *builtins) making(what string, n float64) {
	if b.checkBytes(what, n); n > 0 && !b.watchdog.claim(uint64(n)) {
		b.yield()
	}
}

func (b *builtins) arrays() {
	const prototype = "Array.prototype"
	b.wrap(prototype, `copyWithin entries every fill filter find findIndex findLast findLastIndex flatMap forEach includes indexOf keys
		lastIndexOf map reduce reduceRight reverse shift slice some sort splice toReversed toSorted toSpliced unshift values with`,
		func(call goja.FunctionCall, inner Native) goja.Value {
			b.length(call.This)
			return inner(call)
		})
	_ = b.object(prototype).SetSymbol(goja.SymIterator, b.object(prototype).Get("values"))
	b.wrap(prototype, "join toLocaleString", b.join)
	b.wrap(prototype, "concat", func(call goja.FunctionCall, concat Native) goja.Value {
		total := b.length(call.This)
		for _, arg := range call.Arguments {
			if isArray(arg) {
				total += b.length(arg)
			}
		}
		b.checkItems(total)
		return concat(call)
	})
	b.wrap(prototype, "flat", func(call goja.FunctionCall, flat Native) goja.Value {
		levels := 1.0
		if !goja.IsUndefined(call.Argument(0)) {
			levels = call.Argument(0).ToFloat()
		}
		b.countFlat(call.This, levels, 0, new(float64))
		return flat(call)
	})
	listAt := func(i int) func(goja.FunctionCall, Native) goja.Value {
		return func(call goja.FunctionCall, inner Native) goja.Value {
			b.length(call.Argument(i))
			b.checkItems(textLength(call.Argument(i)))
			return inner(call)
		}
	}
	b.wrap("Array", "from", listAt(0))
	b.wrap("Function.prototype", "apply", listAt(1))
	b.wrap("Reflect", "construct", listAt(1))
	b.wrap("Reflect", "apply", listAt(2))
}

func isArray(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	return ok && o.ClassName() == "Array"
}

func (b *builtins) countFlat(list goja.Value, levels float64, depth int, total *float64) {
	if depth > MaxNesting {
		b.refuse("the list contains itself, or is nested deeper than the limit of %d", MaxNesting)
	}
	n := b.length(list)
	*total += n
	b.checkItems(*total)
	for i := int64(0); levels >= 1 && i < int64(n); i++ {
		b.step()
		if item := list.ToObject(b.vm).GetIdx(i); isArray(item) {
			b.countFlat(item, levels-1, depth+1, total)
		}
	}
}

func (b *builtins) buffers() {
	for name := range strings.FieldsSeq(`ArrayBuffer Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array
		Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array`) {
		original, size := b.object(name), 1.0
		if bytes := original.Get("BYTES_PER_ELEMENT"); bytes != nil {
			size = bytes.ToFloat()
		}
		construct, _ := goja.AssertConstructor(original)
		checked := b.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
			count := call.Argument(0)
			if list, ok := count.(*goja.Object); ok {
				count = list.Get("length")
			}
			if count != nil {
				b.making("a buffer", math.Trunc(count.ToFloat())*size)
			}
			buffer, err := construct(call.NewTarget, call.Arguments...)
			if err != nil {
				panic(err)
			}
			return buffer
		}).ToObject(b.vm)
		prototype := b.object(name + ".prototype")
		_ = checked.SetPrototype(original) // for its static members
		_ = checked.Set("prototype", prototype)
		_ = checked.DefineDataProperty("name", original.Get("name"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
		_ = prototype.Set("constructor", checked)
		_ = b.vm.Set(name, checked)
	}
}

// TooDeep returns the offset at which JSON text passes MaxNesting, or -1.
func TooDeep(text string) int { return plain.TooDeep(text, MaxNesting) }
