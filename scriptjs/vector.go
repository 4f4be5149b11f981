package scriptjs

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/vecmath"
)

// vectorKinds names the numbers of a Vec2, a Vec3, a Quat and a Color.
var vectorKinds = [...][]string{{"x", "y"}, {"x", "y", "z"}, {"x", "y", "z", "w"}, {"r", "g", "b", "a"}}

// The indices of vectorKinds.
const (
	vec2Kind = iota
	vec3Kind
	quatKind
	colorKind
)

var kindNames = [...]string{"a vec2", "a vec3", "a rotation", "a colour"}

// vector is a vector, rotation or colour: a live view of a member, or else a
// value of its own.
type vector struct {
	rt     *runtime
	object *goja.Object
	member *registry.Member
	of     reference
	sort   uint8 // its kind
	lanes  []string
	values vecmath.Lanes
}

func (rt *runtime) newVector(kind int, values [4]float64) *goja.Object {
	v := &vector{rt: rt, sort: uint8(kind), lanes: vectorKinds[kind]}
	v.store(values)
	v.object = rt.dynamic(v, rt.prototypes.vector)
	return v.object
}

// newLiveVector returns a view of a member that has lanes.
func (rt *runtime) newLiveVector(of reference, m *registry.Member, lanes []string) *goja.Object {
	v := &vector{rt: rt, sort: uint8(kindOf(lanes)), lanes: lanes, member: m, of: of}
	v.object = rt.dynamic(v, rt.prototypes.vector)
	return v.object
}

func kindOf(lanes []string) int {
	if lanes[0] == "r" {
		return colorKind
	}
	return len(lanes) - 2
}

// foundMethod is a lookup that is likely to be made again, of a method that is
// about to be called on receiver.
type foundMethod struct {
	receiver *vector
	name     string
	method   goja.Value
}

var vectorType = reflect.TypeFor[*vector]()

// asVector returns the Go side of a vector, or nil. Export would allocate, so
// it reads a property instead, for which Get leaves its receiver behind.
func (rt *runtime) asVector(value goja.Value) *vector {
	o, ok := value.(*goja.Object)
	if last := rt.access.lastMethod.receiver; last != nil && last.object == o {
		return last
	} else if !ok || o.ExportType() != vectorType {
		return nil
	}
	rt.access.probing = true
	o.Get("")
	return rt.access.probed
}

func (rt *runtime) vectorOf(kind int, values ...float32) *goja.Object {
	var wide [4]float64
	for i, x := range values {
		wide[i] = float64(x)
	}
	return rt.newVector(kind, wide)
}

func (v *vector) kind() int { return int(v.sort) }

// lane returns the index that a name or a digit stands for, or -1.
func (v *vector) lane(key string) int {
	if len(key) != 1 {
		return -1
	}
	for i, name := range v.lanes {
		if key[0] == name[0] || int(key[0]) == '0'+i {
			return i
		}
	}
	return -1
}

func (v *vector) at(lane int) float64 {
	if v.member == nil {
		return v.values[lane]
	}
	return v.rt.number(v.rt.live(v.of), v.member, lane)
}

func (v *vector) all() vecmath.Lanes {
	if v.member == nil {
		return v.values
	}
	return v.rt.numbers(v.rt.live(v.of), v.member)
}

func (v *vector) store(values vecmath.Lanes) {
	if v.member == nil {
		copy(v.values[:len(v.lanes)], values[:])
	} else {
		v.rt.setNumbers(v.rt.live(v.of), v.member, values)
	}
}

func (v *vector) list() *goja.Object {
	all := v.all()
	return v.rt.vm.NewArray([]any{all[0], all[1], all[2], all[3]}[:len(v.lanes)]...)
}

func (v *vector) geom() any {
	all := v.all()
	switch v.kind() {
	case vec2Kind:
		return geom.V2(float32(all[0]), float32(all[1]))
	case vec3Kind:
		return all.Vec3()
	case quatKind:
		return all.Quat()
	}
	return all.Color()
}

// name is for messages.
func (v *vector) name() string {
	if v.member == nil {
		return "the vector"
	}
	return v.rt.nameOf(v.rt.live(v.of), v.member)
}

func (v *vector) missing(key string) *goja.Object {
	names := v.lanes
	if len(key) > 2 {
		names = slices.Collect(maps.Keys(v.rt.access.methods[v.sort]))
	}
	return v.rt.errorf("%s has no property %q%s", v.name(), key, suggest.Hint(key, names))
}

func (v *vector) Get(key string) goja.Value {
	if a := &v.rt.access; a.probing {
		a.probing, a.probed = false, v
		return v.object
	} else if lane := v.lane(key); lane >= 0 {
		return v.rt.vm.ToValue(v.at(lane))
	} else if last := &a.lastMethod; last.receiver != nil && last.receiver.sort == v.sort && last.name == key {
		last.receiver = v
		return last.method
	} else if method := a.methods[v.sort][key]; method != nil {
		*last = foundMethod{v, key, method}
		return method
	} else if inherited(key) {
		return nil
	}
	panic(v.missing(key))
}

func (v *vector) Set(key string, value goja.Value) bool {
	switch lane := v.lane(key); {
	case lane < 0:
		panic(v.missing(key))
	case !goja.IsNumber(value):
		panic(v.rt.errorf("%s: %s: expected a number, got %s", v.name(), v.lanes[lane], v.rt.brief(value)))
	case v.member == nil:
		v.values[lane] = value.ToFloat()
	default:
		v.rt.setNumber(v.rt.live(v.of), v.member, lane, value.ToFloat())
	}
	return true
}

func (v *vector) Has(key string) bool { return v.lane(key) >= 0 }
func (v *vector) Delete(string) bool  { return false }
func (v *vector) Keys() []string      { return slices.Clone(v.lanes) }

// String shows 0.1 for the float32 nearest to it.
func (v *vector) String() string {
	items, all := make([]string, len(v.lanes)), v.all()
	for i := range items {
		x := all[i]
		if float64(float32(x)) == x {
			x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
		}
		items[i] = v.rt.vm.ToValue(x).String()
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (rt *runtime) installVectors() {
	prototype := rt.vm.NewObject()
	rt.prototypes.vector = prototype
	this := func(call goja.FunctionCall) *vector {
		v, ok := handlerOf(call.This).(*vector)
		if !ok {
			panic(rt.errorf("this method must be called on a vector"))
		}
		return v
	}
	list := func(call goja.FunctionCall) goja.Value { return this(call).list() }
	rt.define(prototype, "toJSON", list)
	rt.define(prototype, "toString", func(call goja.FunctionCall) goja.Value { return rt.vm.ToValue(this(call).String()) })
	rt.installVectorMethods()
	values, _ := rt.vm.NewArray().Get("values").Export().(native)
	rethrow(prototype.SetSymbol(goja.SymIterator, func(call goja.FunctionCall) goja.Value {
		return values(goja.FunctionCall{This: list(call)})
	}))
}
