package scriptjs

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// A saved value is a tag and its contents. Two states give the same bytes just
// when a script cannot tell them apart, so the order of keys is kept, and so is
// an object that is reached twice.
const (
	tagUndefined = iota
	tagNull
	tagFalse
	tagTrue
	tagNumber   // 8 bytes
	tagString   // a count, and that many UTF-16 units
	tagList     // a count and the items
	tagObject   // a count, and each key and value
	tagVector   // its kind and its numbers
	tagNode     // the entity
	tagDeadNode // its id would mean nothing after a restore
	tagShared   // the number of an earlier list, object or vector
)

type stateWriter struct {
	rt      *runtime
	b       []byte
	numbers map[*goja.Object]int
	above   []*goja.Object
}

// stateError gathers the path to a value on the way out.
type stateError struct{ path, problem string }

func (e *stateError) Error() string {
	const longest = 200
	if len(e.path) > longest {
		e.path = strings.ToValidUTF8(e.path[:longest], "") + "…"
	}
	return "state" + e.path + " " + e.problem
}

// encode returns a behaviour's state.
func (w *stateWriter) encode(rt *runtime, behaviour *goja.Object) ([]byte, error) {
	if w.numbers == nil {
		w.numbers = map[*goja.Object]int{}
	}
	clear(w.numbers)
	w.rt, w.b, w.above = rt, w.b[len(w.b):], w.above[:0]
	var bad *stateError
	if f := rt.do(&rt.frameScope, rt.plugin.limits.call, func() { bad = w.value(behaviour.Get("state")) }); f != nil {
		return nil, f
	} else if bad != nil {
		return nil, bad
	}
	return w.b, nil
}

func (w *stateWriter) refuse(what string) *stateError {
	return &stateError{problem: "is " + what + "; state holds only numbers, strings, booleans, null, nodes, vectors, arrays and plain objects"}
}

func (w *stateWriter) count(tag byte, n int) { w.b = binary.AppendUvarint(append(w.b, tag), uint64(n)) }

func (w *stateWriter) number(x float64) { w.b = appendFloat(w.b, x) }

func (w *stateWriter) value(v goja.Value) *stateError {
	switch v := v.(type) {
	case *goja.Object:
		return w.object(v)
	case goja.String:
		if v.Length() > guard.MaxBytes {
			return &stateError{problem: "is a string over the limit of 1 GiB"}
		}
		w.count(tagString, v.Length())
		for i := range v.Length() {
			w.b = binary.AppendUvarint(w.b, uint64(v.CharAt(i)))
		}
		return nil
	}
	switch {
	case v == nil || goja.IsUndefined(v):
		w.b = append(w.b, tagUndefined)
	case goja.IsNull(v):
		w.b = append(w.b, tagNull)
	case goja.IsNumber(v):
		w.b = append(w.b, tagNumber)
		w.number(v.ToFloat())
	case v.ExportType() != reflect.TypeFor[bool]():
		return w.refuse(w.rt.brief(v))
	case v.ToBoolean():
		w.b = append(w.b, tagTrue)
	default:
		w.b = append(w.b, tagFalse)
	}
	return nil
}

func (w *stateWriter) object(o *goja.Object) *stateError {
	handler := handlerOf(o)
	if n, ok := handler.(*node); ok {
		return w.node(n)
	}
	if number, seen := w.numbers[o]; seen {
		if slices.Contains(w.above, o) {
			return &stateError{problem: "refers back to an object that contains it; state cannot have a cycle"}
		}
		w.count(tagShared, number)
		return nil
	} else if len(w.above) == guard.MaxNesting {
		return &stateError{problem: fmt.Sprintf("is nested deeper than the limit of %d", guard.MaxNesting)}
	}
	w.numbers[o], w.above = len(w.numbers), append(w.above, o)
	defer func() { w.above = w.above[:len(w.above)-1] }()

	if v, ok := handler.(*vector); ok {
		if v.member != nil {
			return &stateError{problem: fmt.Sprintf("is a live view of %s; keep %[1]s.clone() instead", v.member.Name)}
		}
		w.count(tagVector, v.kind())
		for i := range v.lanes {
			w.number(v.at(i))
		}
		return nil
	}
	switch _, callable := goja.AssertFunction(o); {
	case callable:
		return w.refuse("a function")
	case handler != nil:
		return w.refuse("a view of the engine")
	case o.ClassName() == "Array":
		items, _ := w.rt.items(o)
		w.count(tagList, len(items))
		for i, item := range items {
			if bad := w.value(item); bad != nil {
				return &stateError{fmt.Sprintf("[%d]%s", i, bad.path), bad.problem}
			}
		}
		return nil
	case o.Prototype() != w.rt.prototypes.object:
		return w.refuse("an instance of " + cmp.Or(className(o), "no named class"))
	}
	keys := o.Keys()
	w.count(tagObject, len(keys))
	for _, key := range keys {
		w.b = appendBlock(w.b, key)
		if bad := w.value(o.Get(key)); bad != nil {
			return &stateError{"." + keyText(key) + bad.path, bad.problem}
		}
	}
	return nil
}

func (w *stateWriter) node(n *node) *stateError {
	switch {
	case n.e.IsLocal():
		return &stateError{problem: fmt.Sprintf("is the local object %v, and the simulation cannot refer to it", n)}
	case n.alive():
		w.b = appendEntity(append(w.b, tagNode), n.e)
	default:
		w.b = append(w.b, tagDeadNode)
	}
	return nil
}

type stateReader struct {
	reader
	rt      *runtime
	objects []*goja.Object
}

// decodeState takes what a stateWriter wrote, or validState has passed.
func (rt *runtime) decodeState(data []byte) goja.Value {
	r := stateReader{reader: reader{data: data}, rt: rt}
	return r.value()
}

func (r *stateReader) numbered(o *goja.Object) *goja.Object {
	r.objects = append(r.objects, o)
	return o
}

func (r *stateReader) value() goja.Value {
	rt := r.rt
	switch tag := r.uvarint(); tag {
	case tagNull:
		return goja.Null()
	case tagFalse, tagTrue:
		return rt.vm.ToValue(tag == tagTrue)
	case tagNumber:
		return rt.vm.ToValue(r.float())
	case tagString:
		units := make([]uint16, r.count())
		for i := range units {
			units[i] = uint16(r.uvarint())
		}
		return goja.StringFromUTF16(units)
	case tagList:
		slot, items := len(r.objects), make([]any, r.count())
		r.numbered(nil)
		for i := range items {
			items[i] = r.value()
		}
		r.objects[slot] = rt.vm.NewArray(items...)
		return r.objects[slot]
	case tagObject:
		o := r.numbered(rt.vm.NewObject())
		for range r.count() {
			put(o, string(r.block()), r.value())
		}
		return o
	case tagVector:
		var values [4]float64
		kind := r.uvarint()
		for i := range vectorKinds[kind] {
			values[i] = r.float()
		}
		return r.numbered(rt.newVector(int(kind), values))
	case tagNode:
		return rt.nodeOrNull(r.entity())
	case tagDeadNode:
		return rt.newNode(ecs.Entity{}).object
	case tagShared:
		return r.objects[r.uvarint()]
	}
	return goja.Undefined()
}
