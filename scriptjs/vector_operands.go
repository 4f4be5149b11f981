package scriptjs

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/scriptjs/internal/vecmath"
)

// callSite is a native function of maths, and the kind of vector that it is about.
type callSite struct {
	rt        *runtime
	signature string
	kind      int
}

// operands are the arguments of one call. Their methods throw on a wrong type.
type operands struct {
	*callSite
	given []goja.Value
}

func (a operands) at(i int) goja.Value {
	if i < len(a.given) {
		return a.given[i]
	}
	return goja.Undefined()
}

func (a operands) wrong(i int, expected string) *goja.Object {
	return a.rt.errorf("%s: argument %d: expected %s, got %s", a.signature, i+1, expected, a.rt.brief(a.at(i)))
}

func (a operands) number(i int) float64 {
	x := a.at(i)
	if !goja.IsNumber(x) {
		panic(a.wrong(i, "a number"))
	}
	return x.ToFloat()
}

func (a operands) numberOr(i int, absent float64) float64 {
	if x := a.at(i); goja.IsNumber(x) {
		return x.ToFloat()
	} else if !goja.IsUndefined(x) {
		panic(a.wrong(i, "a number"))
	}
	return absent
}

func (a operands) vector(i, kind int) vecmath.Lanes {
	values, ok := a.rt.lanesOf(a.at(i), kind)
	if !ok {
		expected := kindNames[kind] + " or [" + strings.Join(vectorKinds[kind], ", ") + "]"
		if kind == colorKind {
			expected = `a colour, [r, g, b], [r, g, b, a] or "#rrggbb"`
		}
		panic(a.wrong(i, expected))
	}
	return values
}

// like returns an argument of the call's own kind.
func (a operands) like(i int) vecmath.Lanes { return a.vector(i, a.kind) }

// spread is like, but one number may stand for all.
func (a operands) spread(i int) (values vecmath.Lanes) {
	if !goja.IsNumber(a.at(i)) {
		return a.like(i)
	}
	for lane := range vectorKinds[a.kind] {
		values[lane] = a.number(i)
	}
	return values
}

// whole reads all the arguments as one vector: its numbers, or one like it.
func (a operands) whole() (values vecmath.Lanes) {
	count := len(vectorKinds[a.kind])
	switch {
	case len(a.given) == 1 && a.kind <= vec3Kind:
		return a.spread(0)
	case len(a.given) == 1:
		return a.like(0)
	case len(a.given) > count:
		panic(a.rt.errorf("%s: %s has %d numbers, not %d", a.signature, kindNames[a.kind], count, len(a.given)))
	case a.kind == colorKind:
		return vecmath.Lanes{a.number(0), a.number(1), a.number(2), a.numberOr(3, 1)}
	}
	for i := range count {
		values[i] = a.number(i)
	}
	return values
}

// lanesOf reads any spelling of a kind of vector.
func (rt *runtime) lanesOf(value goja.Value, kind int) (values vecmath.Lanes, ok bool) {
	if v := rt.asVector(value); v != nil {
		return v.all(), v.kind() == kind
	}
	names := vectorKinds[kind]
	o, ok := value.(*goja.Object)
	if !ok {
		if text, isText := value.(goja.String); isText && kind == colorKind && text.Length() <= len("#rrggbbaa") {
			return vecmath.ParseHex(text.String())
		}
		return values, false
	}
	list, count := isList(o), len(names)
	if list {
		count = int(o.Get("length").ToInteger())
	} else if handlerOf(o) != nil || kind < quatKind && !absent(o.Get(vectorKinds[quatKind][count])) {
		return values, false
	} else if kind == colorKind && absent(o.Get("a")) {
		count = 3
	}
	if kind == colorKind && count == 3 {
		values[3] = 1
	} else if count != len(names) {
		return values, false
	}
	for i := range count {
		var item goja.Value
		if list {
			item = o.GetIdx(int64(i))
		} else {
			item = o.Get(names[i])
		}
		if !goja.IsNumber(item) {
			return values, false
		}
		values[i] = item.ToFloat()
	}
	return values, true
}
