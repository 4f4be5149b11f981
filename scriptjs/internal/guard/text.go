package guard

import (
	"slices"

	"github.com/dop251/goja"
)

func textLength(v goja.Value) float64 {
	if s, ok := v.(goja.String); ok {
		return float64(s.Length())
	}
	return 1
}

// reading refuses a string that doubling has made longer than the limit. goja
// joins its parts only when it is read, and then asks for all the memory at once.
func (b *builtins) reading(call goja.FunctionCall, inner Native) goja.Value {
	b.checkBytes("a string", textLength(call.This))
	for _, arg := range call.Arguments {
		b.checkBytes("a string", textLength(arg))
	}
	return inner(call)
}

func (b *builtins) strings() {
	const prototype = "String.prototype"
	b.wrap(prototype, "repeat", func(call goja.FunctionCall, repeat Native) goja.Value {
		b.making("a string", textLength(call.This)*call.Argument(0).ToFloat())
		return repeat(call)
	})
	b.wrap(prototype, "padStart padEnd", func(call goja.FunctionCall, pad Native) goja.Value {
		b.making("a string", call.Argument(0).ToFloat())
		return pad(call)
	})
	b.wrap(prototype, "concat", func(call goja.FunctionCall, concat Native) goja.Value {
		total := textLength(call.This)
		for _, arg := range call.Arguments {
			total += textLength(arg)
		}
		b.checkBytes("a string", total)
		return concat(call)
	})
	b.wrap(prototype, "split", func(call goja.FunctionCall, split Native) goja.Value {
		if textLength(call.Argument(0)) == 0 {
			b.checkItems(textLength(call.This))
		}
		return split(call)
	})
	b.wrap(prototype, "replace replaceAll", b.replace)
	b.wrap(prototype, `at charAt charCodeAt codePointAt endsWith includes indexOf lastIndexOf localeCompare match matchAll normalize padEnd
		padStart replace replaceAll search slice split startsWith substr substring toLocaleLowerCase toLocaleUpperCase toLowerCase
		toUpperCase trim trimEnd trimStart`, b.reading)
	b.wrap("JSON", "parse", b.reading)
	b.wrap("RegExp.prototype", "test", b.reading)
	b.wrap("globalThis", "parseInt parseFloat encodeURI encodeURIComponent decodeURI decodeURIComponent", b.reading)
	for _, name := range []string{"parseInt", "parseFloat"} {
		_ = b.object("Number").Set(name, b.vm.Get(name))
	}
}

// replace counts the matches first, if so many are possible that it matters.
func (b *builtins) replace(call goja.FunctionCall, replace Native) goja.Value {
	if each := textLength(call.Argument(1)); textLength(call.This)*each > MaxBytes {
		total := 0.0
		count := b.vm.ToValue(func(goja.FunctionCall) goja.Value {
			total += each
			b.checkBytes("a string", total)
			return b.vm.ToValue("")
		})
		replace(goja.FunctionCall{This: call.This, Arguments: []goja.Value{call.Argument(0), count}})
	}
	return replace(call)
}

// join adds up the strings in a list, which may hold a long one many times.
func (b *builtins) join(call goja.FunctionCall, join Native) goja.Value {
	n := b.length(call.This)
	total := n * textLength(call.Argument(0))
	b.checkBytes("a string", total)
	if list, ok := call.This.(*goja.Object); ok && isArray(list) {
		for i := range int64(n) {
			if s, ok := list.GetIdx(i).(goja.String); ok {
				total += float64(s.Length())
			}
			b.step()
		}
		b.checkBytes("a string", total)
	}
	return b.nested(call, join)
}

// stringify gives JSON.stringify a replacer, through which every value passes.
func (b *builtins) stringify(call goja.FunctionCall, stringify Native) goja.Value {
	value, given, indent := call.Argument(0), call.Argument(1), call.Argument(2)
	own, _ := goja.AssertFunction(given)
	var wanted []string
	if isArray(given) {
		for i := range int64(b.length(given)) {
			if key := given.ToObject(b.vm).GetIdx(i); key != nil {
				wanted = append(wanted, key.String())
			}
		}
	}
	var open []goja.Value
	var bytes float64
	replacer := b.vm.ToValue(func(c goja.FunctionCall) goja.Value {
		key, v := c.Argument(0), c.Argument(1)
		for len(open) > 0 && open[len(open)-1] != c.This {
			open = open[:len(open)-1]
		}
		if own != nil {
			var err error
			if v, err = own(c.This, key, v); err != nil {
				panic(err)
			}
		} else if isArray(given) && len(open) > 0 && !isArray(c.This) && !slices.Contains(wanted, key.String()) {
			return goja.Undefined()
		}
		b.step()
		bytes += textLength(key) + textLength(v)
		b.checkBytes("a string", bytes)
		if _, ok := v.(*goja.Object); ok {
			if open = append(open, v); len(open) > MaxNesting {
				b.refuse("the value is nested deeper than the limit of %d", MaxNesting)
			} else if isArray(v) {
				b.length(v)
			}
		}
		return v
	})
	text := stringify(goja.FunctionCall{This: call.This, Arguments: []goja.Value{value, replacer, indent}})
	if isArray(given) { // a list of keys also decides their order, which a replacer cannot
		return stringify(call)
	}
	return text
}
