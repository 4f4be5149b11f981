package scriptjs

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/scriptjs/internal/vecmath"
)

// operation gives a value of the kind that it is called on.
type operation = func(self vecmath.Lanes, a operands) vecmath.Lanes

// methodSet adds methods to some kinds of vector.
type methodSet struct {
	rt    *runtime
	kinds []int
}

func (s methodSet) add(signature string, fn func(v *vector, a operands) goja.Value) {
	rt := s.rt
	name, _, _ := strings.Cut(signature, "(")
	for _, kind := range s.kinds {
		site := &callSite{rt, signature, kind}
		rt.access.methods[kind][name] = guard.Function(rt.vm, name, func(call goja.FunctionCall) goja.Value {
			v := rt.asVector(call.This)
			if v == nil || v.kind() != kind {
				panic(rt.errorf("%s must be called on %s, as in v.%s", name, kindNames[kind], signature))
			}
			return fn(v, operands{site, call.Arguments})
		})
	}
}

// value adds a method that returns a new value.
func (s methodSet) value(signature string, op operation) {
	s.add(signature, func(v *vector, a operands) goja.Value { return s.rt.newVector(a.kind, op(v.all(), a)) })
}

// change adds a method that changes its receiver, and returns that.
func (s methodSet) change(signature string, op operation) {
	s.add(signature, func(v *vector, a operands) goja.Value {
		v.store(op(v.all(), a))
		return v.object
	})
}

// both adds a method and its twin that works in place.
func (s methodSet) both(signature string, op operation) {
	s.value(signature, op)
	s.change(strings.Replace(signature, "(", "InPlace(", 1), op)
}

func (s methodSet) number(signature string, op func(self vecmath.Lanes, a operands) float64) {
	s.add(signature, func(v *vector, a operands) goja.Value { return s.rt.vm.ToValue(op(v.all(), a)) })
}

func (rt *runtime) installVectorMethods() {
	type lanes = vecmath.Lanes
	for kind := range rt.access.methods {
		rt.access.methods[kind] = map[string]goja.Value{}
	}
	every := methodSet{rt, []int{vec2Kind, vec3Kind, quatKind, colorKind}}
	every.value("clone()", func(v lanes, _ operands) lanes { return v })
	every.change("set(...values)", func(_ lanes, a operands) lanes { return a.whole() })
	every.add("toArray()", func(v *vector, _ operands) goja.Value { return v.list() })
	every.add("equals(other, tolerance?)", func(v *vector, a operands) goja.Value {
		return rt.vm.ToValue(v.all().Within(a.like(0), a.numberOr(1, 1e-6)))
	})

	s := methodSet{rt, []int{vec2Kind, vec3Kind}}
	s.both("add(other, times?)", func(v lanes, a operands) lanes { return v.Add(a.like(0), a.numberOr(1, 1)) })
	s.both("sub(other)", func(v lanes, a operands) lanes { return v.Add(a.like(0), -1) })
	s.both("scale(factor)", func(v lanes, a operands) lanes { return v.Scale(a.spread(0)) })
	s.both("normalize()", func(v lanes, _ operands) lanes { return v.Normalize() })
	s.both("lerp(other, t)", func(v lanes, a operands) lanes { return v.Lerp(a.like(0), a.number(1)) })
	s.both("moveToward(target, step)", func(v lanes, a operands) lanes { return v.MoveToward(a.like(0), a.number(1)) })
	s.both("clamp(min, max)", func(v lanes, a operands) lanes { return v.Max(a.spread(0)).Min(a.spread(1)) })
	s.both("clampLength(max)", func(v lanes, a operands) lanes { return lanes{}.MoveToward(v, max(a.number(0), 0)) })
	s.both("reflect(normal)", func(v lanes, a operands) lanes { return v.Add(v.Project(a.like(0)), -2) })
	s.value("project(onto)", func(v lanes, a operands) lanes { return v.Project(a.like(0)) })
	s.value("slide(normal)", func(v lanes, a operands) lanes { return v.Add(v.Project(a.like(0)), -1) })
	s.value("negate()", func(v lanes, _ operands) lanes { return lanes{}.Add(v, -1) })
	s.value("directionTo(target)", func(v lanes, a operands) lanes { return a.like(0).Add(v, -1).Normalize() })
	s.value("min(other)", func(v lanes, a operands) lanes { return v.Min(a.spread(0)) })
	s.value("max(other)", func(v lanes, a operands) lanes { return v.Max(a.spread(0)) })
	s.value("abs()", func(v lanes, _ operands) lanes { return v.Map(math.Abs) })
	s.value("floor()", func(v lanes, _ operands) lanes { return v.Map(math.Floor) })
	s.value("round()", func(v lanes, _ operands) lanes { return v.Map(vecmath.Round) })
	s.number("dot(other)", func(v lanes, a operands) float64 { return v.Dot(a.like(0)) })
	s.number("length()", func(v lanes, _ operands) float64 { return v.Len() })
	s.number("lengthSquared()", func(v lanes, _ operands) float64 { return v.Dot(v) })
	s.number("distance(other)", func(v lanes, a operands) float64 { return v.Add(a.like(0), -1).Len() })
	s.number("distanceSquared(other)", func(v lanes, a operands) float64 {
		d := v.Add(a.like(0), -1)
		return d.Dot(d)
	})
	s.number("angleTo(other)", func(v lanes, a operands) float64 { return v.Angle(a.like(0)) })

	s = methodSet{rt, []int{vec2Kind}}
	s.number("cross(other)", func(v lanes, a operands) float64 { return v.Cross(a.like(0))[2] })
	s.number("angle()", func(v lanes, _ operands) float64 { return math.Atan2(v[1], v[0]) })
	s.both("rotate(radians)", func(v lanes, a operands) lanes { return v.Turn(a.number(0)) })

	s = methodSet{rt, []int{vec3Kind}}
	s.value("cross(other)", func(v lanes, a operands) lanes { return v.Cross(a.like(0)) })
	s.both("rotate(rotation)", func(v lanes, a operands) lanes {
		return vecmath.OfVec3(a.vector(0, quatKind).Quat().Rotate(v.Vec3()))
	})

	rt.installRotationMethods()
	rt.installColorMethods()
}

func (rt *runtime) installRotationMethods() {
	type lanes = vecmath.Lanes
	s, of := methodSet{rt, []int{quatKind}}, vecmath.OfQuat
	s.both("multiply(other)", func(q lanes, a operands) lanes { return of(q.Quat().Mul(a.like(0).Quat()).Normalize()) })
	s.both("slerp(other, t)", func(q lanes, a operands) lanes { return of(q.Quat().Slerp(a.like(0).Quat(), float32(a.number(1)))) })
	s.both("rotateToward(target, radians)", func(q lanes, a operands) lanes {
		return of(q.Quat().RotateToward(a.like(0).Quat(), float32(a.number(1))))
	})
	s.value("inverse()", func(q lanes, _ operands) lanes { return lanes{0 - q[0], 0 - q[1], 0 - q[2], q[3]} })
	s.value("normalize()", func(q lanes, _ operands) lanes { return of(q.Quat().Normalize()) })
	s.number("dot(other)", func(q lanes, a operands) float64 { return q.Dot(a.like(0)) })
	s.number("angleTo(other)", func(q lanes, a operands) float64 { return float64(q.Quat().Angle(a.like(0).Quat())) })
	s.add("rotate(vector)", func(q *vector, a operands) goja.Value {
		return rt.newVector(vec3Kind, vecmath.OfVec3(q.all().Quat().Rotate(a.vector(0, vec3Kind).Vec3())))
	})
	s.add("toEuler()", func(q *vector, _ operands) goja.Value {
		return rt.newVector(vec3Kind, vecmath.OfVec3(q.all().Quat().Euler()))
	})
}

func (rt *runtime) installColorMethods() {
	type lanes = vecmath.Lanes
	s := methodSet{rt, []int{colorKind}}
	s.both("mix(other, t)", func(c lanes, a operands) lanes { return c.Lerp(a.like(0), a.number(1)) })
	s.value("multiply(other)", func(c lanes, a operands) lanes { return c.Scale(a.like(0)) })
	s.value("scale(factor)", func(c lanes, a operands) lanes {
		k := a.number(0)
		return c.Scale(lanes{k, k, k, 1})
	})
	s.value("withAlpha(alpha)", func(c lanes, a operands) lanes { return lanes{c[0], c[1], c[2], a.number(0)} })
	s.add("toHex()", func(c *vector, _ operands) goja.Value { return rt.vm.ToValue(c.all().Color().Hex()) })
	s.add("toHSV()", func(c *vector, _ operands) goja.Value {
		h, saturation, v := c.all().Color().HSV()
		return rt.vm.NewArray(h, saturation, v)
	})
}
