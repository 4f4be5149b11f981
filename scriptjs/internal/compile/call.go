package compile

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

const mostDepth = 16

func (t *translator) callOf(e *ast.CallExpression) value {
	var callee value
	if dot, ok := e.Callee.(*ast.DotExpression); ok {
		of, key := t.property(dot)
		if of.kind == entity && key == "destroy" && len(e.ArgumentList) == 0 {
			t.faultWhere(t.doom)
			t.doom = t.or(t.doom, t.active)
			return value{kind: other}
		}
		callee = t.member(of, key)
	} else {
		callee = t.expression(e.Callee)
	}
	if callee.kind != outside {
		t.unsupported(e)
	}
	callee.capture.pinned = true
	fn, _ := callee.capture.value.(*goja.Object)
	name := t.result.compiler.maths[fn]
	if name == "" {
		t.closureFor(fn, callee.capture.name) // it explains more than its arguments would
	}
	var args []value
	for _, arg := range e.ArgumentList {
		args = append(args, t.expression(arg))
	}
	if scalars[name] > 0 {
		return t.scalar(name, args)
	} else if name != "" {
		return t.maths(name, args)
	}
	return t.inline(fn, callee.capture.name, args)
}

func (t *translator) closureFor(fn *goja.Object, name string) *closure {
	if t.closures[fn] == nil {
		t.closures[fn] = t.result.compiler.closureOf(fn)
	}
	f := t.closures[fn]
	switch {
	case f == nil:
		t.refuse("%s is built in, a method, or made within a method or callback", name)
	case f.suspends || f.params.Rest != nil:
		t.refuse("%s is async, a generator, or has a rest parameter", name)
	}
	return f
}

// inline follows a call.
func (t *translator) inline(fn *goja.Object, name string, args []value) value {
	f := t.closureFor(fn, name)
	caller, entered := t.frame, t.active
	inner := &frame{closure: f, at: f.body}
	if caller != nil {
		if inner.depth = caller.depth + 1; inner.depth > mostDepth {
			t.refuse("%s is recursive, or helpers are nested more than %d deep", name, mostDepth)
		}
	}
	t.frame = inner
	t.open()
	for _, p := range f.params.List {
		t.declare(p.Target, false)
	}
	for i, p := range f.params.List {
		var arg value
		if i < len(args) {
			arg = args[i]
		}
		if arg.kind == other && p.Initializer != nil {
			t.unsupported(p.Initializer)
		} else if arg.kind == undefined && p.Initializer != nil {
			arg = t.expression(p.Initializer)
		}
		t.bind(p.Target, arg)
	}
	for _, d := range f.hoisted {
		for _, b := range d.List {
			if name := nameOf(b.Target); name == "" || t.scopes[0][name] != nil && t.scopes[0][name].kind != undefined {
				t.unsupported(b.Target)
			}
			t.scopes[0][nameOf(b.Target)] = &variable{ready: true, set: entered, born: entered}
		}
	}
	switch body := f.body.(type) {
	case *ast.ExpressionBody:
		t.leave(t.expression(body.Expression))
	case *ast.BlockStatement:
		if t.statement(body); t.active != never {
			t.leave(value{})
		}
	}
	t.frame, t.active = caller, entered
	if caller == nil {
		return value{}
	} else if inner.vague {
		return value{kind: other}
	}
	return inner.returned
}

// leave returns v for the active entities.
func (t *translator) leave(v value) {
	switch r := &t.returned; {
	case t.exits == never:
		*r = v
	case v.kind.scalar() && r.kind.scalar():
		*r = t.merge(t.active, v, *r)
	default:
		t.vague = true
	}
	t.exits, t.active = t.or(t.exits, t.active), never
}

var unaryOps = map[string]op{"abs": opAbs, "sqrt": opSqrt, "floor": opFloor, "fround": opFround}

func (t *translator) maths(name string, given []value) value {
	args := make([]id, len(given), len(given)+2)
	for i, arg := range given {
		args[i] = t.number(arg)
	}
	nan := t.constant(math.NaN())
	a, b := append(args, nan, nan)[0], append(args, nan, nan)[1]
	var x id
	switch o, simple := unaryOps[name]; {
	case simple:
		x = t.do(o, a, never)
	case name == "ceil":
		x = t.do(opNeg, t.do(opFloor, t.do(opNeg, a, never), never), never)
	case name == "pow" && b == t.constant(2):
		x = t.do(opMul, a, a)
	case name == "hypot":
		x = t.hypot(args)
	case name == "min" || name == "max":
		if o, x = opMin, t.constant(math.Inf(1)); name == "max" {
			o, x = opMax, t.constant(math.Inf(-1))
		}
		for i, arg := range args {
			if i > 0 {
				arg = t.do(o, x, arg)
			}
			x = arg
		}
	case name == "isNaN" || name == "Number.isNaN" && len(given) > 0:
		return value{kind: boolean, id: t.not(t.do(opEqual, a, a))}
	case name == "isFinite" || name == "Number.isFinite" && len(given) > 0 && given[0].kind == numeric:
		return value{kind: boolean, id: t.do(opEqual, t.do(opSub, a, a), never)}
	case name == "random":
		t.refuse("Math.random depends on the order of the entities")
	case functionNamed(name) >= uint64(len(functions)):
		t.unsupported(t.at)
	case functions[functionNamed(name)].arity == 1:
		x = t.call(name, a, never, t.active)
	default:
		x = t.call(name, a, b, t.active)
	}
	return value{kind: numeric, id: x}
}
