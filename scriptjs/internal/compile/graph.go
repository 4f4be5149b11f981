package compile

import "math"

// id names a value of the graph. Truth is 1 and falsehood 0, so a condition is
// also the number that JavaScript makes of it.
type id int32

const (
	never id = iota
	always
)

// node is one operation on earlier values. Unused operands are never.
type node struct {
	op      op
	a, b, c id
	n       uint64 // a constant's bits, or the index of an input, field or function
}

// graph is a program without branches in which each value is made once. It
// shares equal values and folds constants as it grows.
type graph struct {
	nodes   []node
	varying []bool // it differs between entities
	known   map[node]id
}

func newGraph() graph {
	g := graph{known: map[node]id{}}
	g.constant(0)
	g.constant(1)
	return g
}

func (g *graph) intern(n node) id {
	if v, ok := g.known[n]; ok {
		return v
	}
	v := id(len(g.nodes))
	g.varying = append(g.varying, n.op == opLoad || n.op > opLoad && (g.varying[n.a] || g.varying[n.b] || g.varying[n.c]))
	g.nodes, g.known[n] = append(g.nodes, n), v
	return v
}

func (g *graph) constant(x float64) id { return g.intern(node{op: opConstant, n: math.Float64bits(x)}) }

func (g *graph) valueOf(v id) (x float64, constant bool) {
	return math.Float64frombits(g.nodes[v].n), g.nodes[v].op == opConstant
}

func (g *graph) fold(n node) id {
	a, okA := g.valueOf(n.a)
	b, okB := g.valueOf(n.b)
	if c, okC := g.valueOf(n.c); okA && okB && okC {
		return g.constant(n.op.apply(n.n, a, b, c))
	}
	return g.intern(n)
}

func (g *graph) do(o op, a, b id) id { return g.fold(node{op: o, a: a, b: b}) }

// call applies one of functions. They are costly, so the result is worked out,
// and may be used, only where mask holds.
func (g *graph) call(name string, a, b, mask id) id {
	if !g.varying[a] && !g.varying[b] {
		mask = always
	}
	return g.fold(node{op: opCall, a: a, b: b, c: mask, n: functionNamed(name)})
}

func (g *graph) not(a id) id {
	if n := g.nodes[a]; n.op == opNot {
		return n.a
	}
	return g.do(opNot, a, never)
}

func (g *graph) opposite(a, b id) bool {
	return g.nodes[a] == node{op: opNot, a: b} || g.nodes[b] == node{op: opNot, a: a}
}

// implies reports whether b is plainly true wherever a is.
func (g *graph) implies(a, b id) bool {
	for ; a != b && a != never && b != always; a = g.nodes[a].a {
		if n := g.nodes[a]; n.op != opAnd || n.b == b {
			return n.op == opAnd
		}
	}
	return true
}

func (g *graph) and(a, b id) id {
	switch {
	case g.implies(a, b):
		return a
	case g.implies(b, a):
		return b
	case g.opposite(a, b):
		return never
	}
	return g.do(opAnd, a, b)
}

func (g *graph) or(a, b id) id {
	switch x, y := g.nodes[a], g.nodes[b]; {
	case g.implies(a, b):
		return b
	case g.implies(b, a):
		return a
	case g.opposite(a, b):
		return always
	case x.op == opAnd && y.op == opAnd && x.a == y.a && g.opposite(x.b, y.b):
		return x.a
	}
	return g.do(opOr, a, b)
}

func (g *graph) choose(condition, yes, no id) id {
	switch {
	case condition == always || yes == no:
		return yes
	case condition == never:
		return no
	}
	return g.fold(node{op: opChoose, a: yes, b: no, c: condition})
}
