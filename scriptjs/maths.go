package scriptjs

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/scriptjs/internal/vecmath"
)

// mathsExports names what installMaths adds to "carina".
var mathsExports = []string{
	"vec2", "vec3", "quat", "color", "random",
	"clamp", "lerp", "inverseLerp", "remap", "smoothstep", "moveToward", "wrap", "radians", "degrees",
}

// exportMaths adds a function to "carina" or, if its name has a dot, to an export.
func (rt *runtime) exportMaths(signature string, kind int, fn func(a operands) goja.Value) {
	owner, site := rt.engine, &callSite{rt, signature, kind}
	name, _, _ := strings.Cut(signature, "(")
	if outer, inner, ok := strings.Cut(name, "."); ok {
		owner, name = owner.Get(outer).ToObject(rt.vm), inner
	}
	put(owner, name, guard.Function(rt.vm, name, func(call goja.FunctionCall) goja.Value { return fn(operands{site, call.Arguments}) }))
}

func (rt *runtime) installMaths() {
	rt.installConstructors()
	rt.installScalars()
	rt.installRandom()
}

func (rt *runtime) installConstructors() {
	type lanes = vecmath.Lanes
	maker := func(signature string, kind int, build func(a operands) lanes) {
		rt.exportMaths(signature, kind, func(a operands) goja.Value { return rt.newVector(kind, build(a)) })
	}
	initial := [...]lanes{quatKind: {3: 1}, colorKind: {1, 1, 1, 1}}
	for kind, signature := range []string{"vec2(x, y)", "vec3(x, y, z)", "quat(x, y, z, w)", "color(r, g, b, a?)"} {
		maker(signature, kind, func(a operands) lanes {
			if len(a.given) == 0 {
				return initial[kind]
			}
			return a.whole()
		})
	}
	maker("vec2.fromAngle(radians)", vec2Kind, func(a operands) lanes { return lanes{1}.Turn(a.number(0)) })
	maker("quat.axisAngle(axis, radians)", quatKind, func(a operands) lanes {
		return vecmath.OfQuat(geom.AxisAngle(a.vector(0, vec3Kind).Vec3(), float32(a.number(1))))
	})
	maker("quat.euler(x, y, z)", quatKind, func(a operands) lanes {
		var v geom.Vec3
		if len(a.given) == 1 {
			v = a.vector(0, vec3Kind).Vec3()
		} else {
			v = lanes{a.number(0), a.number(1), a.number(2)}.Vec3()
		}
		return vecmath.OfQuat(geom.Euler(v.X, v.Y, v.Z))
	})
	maker("quat.look(forward, up?)", quatKind, func(a operands) lanes {
		up := geom.Vec3{Y: 1}
		if !goja.IsUndefined(a.at(1)) {
			up = a.vector(1, vec3Kind).Vec3()
		}
		return vecmath.OfQuat(geom.LookRotation(a.vector(0, vec3Kind).Vec3(), up))
	})
	maker("quat.between(from, to)", quatKind, func(a operands) lanes {
		return vecmath.OfQuat(geom.RotationBetween(a.vector(0, vec3Kind).Vec3(), a.vector(1, vec3Kind).Vec3()))
	})
	maker("color.hsv(hue, saturation, value, alpha?)", colorKind, func(a operands) lanes {
		c := geom.HSV(float32(a.number(0)), float32(a.number(1)), float32(a.number(2)))
		return lanes{float64(c.R), float64(c.G), float64(c.B), a.numberOr(3, 1)}
	})
}

func (rt *runtime) installScalars() {
	scalar := func(signature string, fn func(a operands) float64) {
		rt.exportMaths(signature, 0, func(a operands) goja.Value { return rt.vm.ToValue(fn(a)) })
	}
	scalar("clamp(x, min, max)", func(a operands) float64 { return min(max(a.number(0), a.number(1)), a.number(2)) })
	scalar("lerp(from, to, t)", func(a operands) float64 { return vecmath.Lerp(a.number(0), a.number(1), a.number(2)) })
	scalar("inverseLerp(from, to, x)", func(a operands) float64 { return vecmath.InverseLerp(a.number(0), a.number(1), a.number(2)) })
	scalar("remap(x, fromMin, fromMax, toMin, toMax)", func(a operands) float64 {
		t := vecmath.InverseLerp(a.number(1), a.number(2), a.number(0))
		return vecmath.Lerp(a.number(3), a.number(4), t)
	})
	scalar("smoothstep(from, to, x)", func(a operands) float64 { return vecmath.Smoothstep(a.number(0), a.number(1), a.number(2)) })
	scalar("moveToward(x, target, step)", func(a operands) float64 { return vecmath.MoveToward(a.number(0), a.number(1), a.number(2)) })
	scalar("wrap(x, min, max)", func(a operands) float64 { return vecmath.Wrap(a.number(0), a.number(1), a.number(2)) })
	scalar("radians(degrees)", func(a operands) float64 { return a.number(0) / 180 * math.Pi })
	scalar("degrees(radians)", func(a operands) float64 { return a.number(0) / math.Pi * 180 })
}

func (rt *runtime) installRandom() {
	put(rt.engine, "random", rt.vm.NewObject())
	below := func(n int) int { return min(int(rt.draw()*float64(n)), n-1) }
	list := func(a operands) []goja.Value {
		items, ok := rt.items(a.at(0))
		if !ok {
			panic(a.wrong(0, "a list"))
		}
		return items
	}
	rt.exportMaths("random.range(min, max)", 0, func(a operands) goja.Value {
		return rt.vm.ToValue(vecmath.Lerp(a.number(0), a.number(1), rt.draw()))
	})
	rt.exportMaths("random.int(min, max)", 0, func(a operands) goja.Value {
		lo, hi := math.Ceil(a.number(0)), math.Floor(a.number(1))
		if !(hi >= lo && hi-lo < 1<<53) {
			panic(rt.errorf("%s: expected a range with whole numbers in it, and under 2^53 of them, got %v to %v", a.signature, a.at(0), a.at(1)))
		}
		return rt.vm.ToValue(lo + float64(below(int(hi-lo)+1)))
	})
	rt.exportMaths("random.chance(probability)", 0, func(a operands) goja.Value { return rt.vm.ToValue(a.number(0) > rt.draw()) })
	rt.exportMaths("random.pick(list)", 0, func(a operands) goja.Value {
		o, ok := a.at(0).(*goja.Object)
		if !ok || !isList(o) || o.Get("length").ToInteger() == 0 {
			panic(a.wrong(0, "a list with something in it"))
		}
		return o.GetIdx(int64(below(int(o.Get("length").ToInteger()))))
	})
	rt.exportMaths("random.shuffled(list)", 0, func(a operands) goja.Value {
		items := list(a)
		shuffled := make([]any, len(items))
		for i, item := range items {
			j := below(i + 1)
			shuffled[i] = shuffled[j]
			shuffled[j] = item
		}
		return rt.vm.NewArray(shuffled...)
	})
	rt.exportMaths("random.direction()", 0, func(operands) goja.Value {
		// Slices of a sphere that are equally thick have equal areas.
		z := vecmath.Lerp(-1, 1, rt.draw())
		v := vecmath.Lanes{math.Sqrt(1 - float64(z*z))}.Turn(2 * math.Pi * rt.draw())
		v[2] = z
		return rt.newVector(vec3Kind, v)
	})
}
