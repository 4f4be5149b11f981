package compile

import (
	"math"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

func (t *translator) expression(e ast.Expression) value {
	t.spend()
	outer := t.at
	t.at = e
	v := t.evaluate(e)
	t.at = outer
	return v
}

func (t *translator) evaluate(e ast.Expression) (v value) {
	switch e := e.(type) {
	case *ast.NumberLiteral:
		switch x := e.Value.(type) {
		case int64:
			return value{kind: numeric, id: t.constant(float64(x))}
		case float64:
			return value{kind: numeric, id: t.constant(x)}
		}
	case *ast.BooleanLiteral:
		return value{kind: boolean, id: t.constant(truth(e.Value))}
	case *ast.Identifier:
		return t.identifier(nameOf(e))
	case *ast.DotExpression, *ast.BracketExpression:
		return t.member(t.property(e))
	case *ast.SequenceExpression:
		for _, item := range e.Sequence {
			v = t.expression(item)
		}
		return v
	case *ast.UnaryExpression:
		return t.unary(e)
	case *ast.BinaryExpression:
		return t.binary(e.Operator, t.expression(e.Left), e.Right)
	case *ast.ConditionalExpression:
		return t.either(t.truth(t.expression(e.Test)), t.later(e.Consequent), t.later(e.Alternate))
	case *ast.AssignExpression:
		return t.assign(e)
	case *ast.CallExpression:
		return t.callOf(e)
	case *ast.ArrayLiteral:
		v = value{kind: record, array: true}
		for i, item := range e.Value {
			if item == nil {
				t.unsupported(e)
			}
			v.keys, v.items = append(v.keys, strconv.Itoa(i)), append(v.items, t.expression(item))
		}
		return v
	case *ast.ObjectLiteral:
		v.kind = record
		for _, p := range e.Value {
			key, item := t.keyed(p)
			if slices.Contains(v.keys, key) || key == "__proto__" {
				t.unsupported(e)
			}
			v.keys, v.items = append(v.keys, key), append(v.items, t.expression(item))
		}
		return v
	}
	return t.unsupported(e)
}

func (t *translator) later(e ast.Expression) func() value {
	return func() value { return t.expression(e) }
}

// keyed takes apart a property of an object literal or pattern.
func (t *translator) keyed(p ast.Property) (key string, item ast.Expression) {
	switch p := p.(type) {
	case *ast.PropertyShort:
		if p.Initializer == nil {
			return nameOf(&p.Name), &p.Name
		}
	case *ast.PropertyKeyed:
		if name, ok := p.Key.(*ast.StringLiteral); ok && p.Kind == ast.PropertyKindValue {
			return name.Value.String(), p.Value
		}
	}
	t.unsupported(p)
	return "", nil
}

func (t *translator) local(name string) *variable {
	for _, scope := range slices.Backward(t.scopes) {
		if v := scope[name]; v != nil {
			if !v.ready {
				t.refuse("%s is used before its declaration", name)
			}
			return v
		}
	}
	return nil
}

func (t *translator) identifier(name string) value {
	if v := t.local(name); v != nil {
		return t.get(v)
	}
	index := slices.Index(t.Names, name)
	if index < 0 || name == t.self {
		t.unsupported(t.at)
	}
	c := &capture{name: name, key: name, reader: t.reader}
	c.index = append(c.index, t.result.compiler.vm.ToValue(index))
	return t.capture(t.closure, c)
}

// property evaluates the object and the key of a.b or a[b].
func (t *translator) property(e ast.Expression) (of value, key string) {
	switch e := e.(type) {
	case *ast.DotExpression:
		return t.expression(e.Left), nameOf(&e.Identifier)
	case *ast.BracketExpression:
		of = t.expression(e.Left)
		if text, ok := e.Member.(*ast.StringLiteral); ok {
			return of, text.Value.String()
		}
		if index := t.expression(e.Member); index.kind == numeric {
			if x, ok := t.settle(index.id); ok && x == math.Trunc(x) && math.Abs(x) < math.MaxInt32 {
				return of, strconv.Itoa(int(x))
			}
		}
		t.refuse("the index in %s is not one whole number for all entities", t.quote(e))
	}
	return t.unsupported(e), ""
}

// target evaluates what is assigned to, once.
func (t *translator) target(e ast.Expression) (get func() value, set func(value)) {
	name := nameOf(e)
	if name == "" {
		of, key := t.property(e)
		return func() value { return t.member(of, key) }, func(to value) { t.setMember(of, key, to) }
	}
	v := t.local(name)
	if v == nil {
		t.refuse("it changes %s, which all entities share", name)
	} else if v.constant {
		t.refuse("%s is a constant", name)
	}
	return func() value { return t.get(v) }, func(to value) { t.set(v, to) }
}

func (t *translator) assign(e *ast.AssignExpression) (v value) {
	get, set := t.target(e.Left)
	store := func() value {
		to := t.expression(e.Right)
		set(to)
		return to
	}
	switch e.Operator {
	case token.ASSIGN:
		return store()
	case token.LOGICAL_AND, token.LOGICAL_OR:
		return t.logical(e.Operator, get(), store)
	case token.COALESCE:
		return t.unsupported(e)
	}
	v = t.binary(e.Operator, get(), e.Right)
	set(v)
	return v
}

// either evaluates each side only for the entities that take it.
func (t *translator) either(condition id, yes, no func() value) value {
	outer := t.active
	defer func() { t.active = outer }()
	taken, left := t.and(outer, condition), t.and(outer, t.not(condition))
	if left == never {
		return yes()
	} else if taken == never {
		return no()
	}
	t.active = taken
	a := yes()
	t.active = left
	b := no()
	if !a.kind.scalar() || !b.kind.scalar() {
		return value{kind: other} // of use only as a statement
	}
	return t.merge(condition, a, b)
}

func (t *translator) logical(operator token.Token, left value, right func() value) value {
	same := func() value { return left }
	if operator == token.LOGICAL_AND {
		return t.either(t.truth(left), right, same)
	}
	return t.either(t.truth(left), same, right)
}

func (t *translator) unary(e *ast.UnaryExpression) value {
	if e.Operator == token.INCREMENT || e.Operator == token.DECREMENT {
		get, set := t.target(e.Operand)
		before := value{kind: numeric, id: t.number(get())}
		after := value{kind: numeric, id: t.do(opAdd, before.id, t.constant(2*truth(e.Operator == token.INCREMENT)-1))}
		if set(after); e.Postfix {
			return before
		}
		return after
	}
	switch e.Operator {
	case token.NOT:
		return value{kind: boolean, id: t.not(t.truth(t.expression(e.Operand)))}
	case token.PLUS:
		return value{kind: numeric, id: t.number(t.expression(e.Operand))}
	case token.MINUS:
		return value{kind: numeric, id: t.do(opNeg, t.number(t.expression(e.Operand)), never)}
	case token.BITWISE_NOT:
		return value{kind: numeric, id: t.call("^", t.number(t.expression(e.Operand)), t.constant(-1), t.active)}
	case token.VOID:
		t.expression(e.Operand)
		return value{}
	}
	return t.unsupported(e)
}

var arithmetic = map[token.Token]op{token.PLUS: opAdd, token.MINUS: opSub, token.MULTIPLY: opMul, token.SLASH: opDiv}

func (t *translator) binary(operator token.Token, left value, second ast.Expression) value {
	switch {
	case operator == token.LOGICAL_AND || operator == token.LOGICAL_OR:
		return t.logical(operator, left, t.later(second))
	case operator == token.COALESCE && left.kind == undefined:
		return t.expression(second)
	case operator == token.COALESCE && left.kind.scalar():
		return left
	}
	right := t.expression(second)
	a, b := t.number(left), t.number(right)
	if o, ok := arithmetic[operator]; ok {
		return value{kind: numeric, id: t.do(o, a, b)}
	}
	var holds id
	switch operator {
	case token.REMAINDER, token.AND, token.OR, token.EXCLUSIVE_OR, token.SHIFT_LEFT, token.SHIFT_RIGHT, token.UNSIGNED_SHIFT_RIGHT:
		return value{kind: numeric, id: t.call(operator.String(), a, b, t.active)}
	case token.LESS:
		holds = t.do(opLess, a, b)
	case token.GREATER:
		holds = t.do(opLess, b, a)
	case token.LESS_OR_EQUAL:
		holds = t.do(opLessEqual, a, b)
	case token.GREATER_OR_EQUAL:
		holds = t.do(opLessEqual, b, a)
	case token.EQUAL:
		holds = t.do(opEqual, a, b)
	case token.NOT_EQUAL:
		holds = t.not(t.do(opEqual, a, b))
	case token.STRICT_EQUAL:
		holds = t.identical(left, right)
	case token.STRICT_NOT_EQUAL:
		holds = t.not(t.identical(left, right))
	default:
		t.unsupported(t.at)
	}
	return value{kind: boolean, id: holds}
}

func (t *translator) identical(a, b value) id {
	x, y := t.number(a), t.number(b)
	if a.kind == mixed || b.kind == mixed {
		t.refuse("%s compares what may be a number or a boolean", t.quote(t.at))
	} else if a.kind != b.kind {
		return never
	}
	return t.do(opEqual, x, y)
}
