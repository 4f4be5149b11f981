package compile

import "math"

// scalars are the engine's own functions of numbers, by their count of
// arguments. Each repeats the steps of its namesake in package vecmath.
var scalars = map[string]int{
	"clamp": 3, "lerp": 3, "inverseLerp": 3, "remap": 5, "smoothstep": 3, "moveToward": 3, "wrap": 3, "radians": 1, "degrees": 1,
}

func (t *translator) scalar(name string, given []value) value {
	var args [5]id
	for i := range scalars[name] {
		if i >= len(given) || given[i].kind != numeric {
			t.refuse("%s needs %d numbers", name, scalars[name])
		}
		args[i] = given[i].id
	}
	var x id
	switch a, b, c := args[0], args[1], args[2]; name {
	case "clamp":
		x = t.clamp(a, b, c)
	case "lerp":
		x = t.lerp(a, b, c)
	case "inverseLerp":
		x = t.inverseLerp(a, b, c)
	case "remap":
		x = t.lerp(args[3], args[4], t.inverseLerp(b, c, a))
	case "smoothstep":
		s := t.clamp(t.inverseLerp(a, b, c), never, always)
		curve := t.do(opMul, t.do(opMul, s, s), t.do(opSub, t.constant(3), t.do(opAdd, s, s)))
		x = t.choose(t.and(t.do(opEqual, a, b), t.do(opLessEqual, b, c)), always, curve)
	case "moveToward":
		gap := t.do(opSub, b, a)
		x = t.choose(t.do(opLessEqual, t.do(opAbs, gap, never), c), b, t.do(opAdd, a, t.choose(t.do(opLess, gap, never), t.do(opNeg, c, never), c)))
		// The sign of a gap of -0 or NaN is lost here.
		t.faultWhere(t.and(t.not(t.do(opTruth, gap, never)), t.not(t.do(opLessEqual, t.do(opAbs, gap, never), c))))
	case "wrap":
		width := t.do(opSub, c, b)
		rest := t.call("%", t.do(opSub, a, b), width, t.active)
		x = t.do(opAdd, b, t.choose(t.do(opLess, rest, never), t.do(opAdd, rest, width), rest))
		x = t.choose(t.or(t.do(opLessEqual, c, b), t.do(opLessEqual, c, x)), b, x)
	case "radians":
		x = t.do(opMul, t.do(opDiv, a, t.constant(180)), t.constant(math.Pi))
	case "degrees":
		x = t.do(opMul, t.do(opDiv, a, t.constant(math.Pi)), t.constant(180))
	}
	return value{kind: numeric, id: x}
}

func (g *graph) clamp(x, least, most id) id { return g.do(opMin, g.do(opMax, x, least), most) }

func (g *graph) lerp(a, b, t id) id {
	return g.choose(g.do(opEqual, t, always), b, g.do(opAdd, a, g.do(opMul, g.do(opSub, b, a), t)))
}

func (g *graph) inverseLerp(a, b, x id) id {
	return g.choose(g.do(opEqual, a, b), never, g.do(opDiv, g.do(opSub, x, a), g.do(opSub, b, a)))
}
