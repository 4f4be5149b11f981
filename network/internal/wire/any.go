package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// The first byte of a value that has no declared type.
const (
	anyNil = iota
	anyFalse
	anyTrue
	anyNumber
	anyString
	anyEntity
	anyList
	anyMap
)

// The bounds of such a value.
const (
	mostDepth = 16
	mostParts = 4096
)

var (
	errComplex = fmt.Errorf("the value is nested more than %d deep, or has more than %d parts", mostDepth, mostParts)
	errFinite  = errors.New("a number is not finite")
)

// AppendAny encodes a value of the kinds that package registry returns. A vector
// becomes the list of its numbers.
func AppendAny(dst []byte, value any, entities Entities) ([]byte, error) {
	return (&untyped{entities: entities}).append(dst, value, 0)
}

// Any reads what [AppendAny] wrote.
func (r *Reader) Any(entities Entities) any { return (&untyped{entities: entities}).read(r, 0) }

type untyped struct {
	entities Entities
	parts    int
}

func numbers(lanes ...float32) (list []any) {
	for _, x := range lanes {
		list = append(list, float64(x))
	}
	return list
}

func (u *untyped) append(dst []byte, value any, depth int) (_ []byte, err error) {
	if u.parts++; depth > mostDepth || u.parts > mostParts {
		return dst, errComplex
	}
	switch v := value.(type) {
	case geom.Vec2:
		value = numbers(v.X, v.Y)
	case geom.Vec3:
		value = numbers(v.X, v.Y, v.Z)
	case geom.Quat:
		value = numbers(v.X, v.Y, v.Z, v.W)
	case geom.Color:
		value = numbers(v.R, v.G, v.B, v.A)
	}
	switch v := value.(type) {
	case nil:
		dst = append(dst, anyNil)
	case bool:
		if v {
			return append(dst, anyTrue), nil
		}
		dst = append(dst, anyFalse)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return dst, errFinite
		}
		dst = binary.LittleEndian.AppendUint64(append(dst, anyNumber), math.Float64bits(v))
	case string:
		if !utf8.ValidString(v) {
			return dst, errText
		}
		dst = AppendString(append(dst, anyString), v)
	case ecs.Entity:
		dst = binary.AppendUvarint(append(dst, anyEntity), u.entities.IDOf(v))
	case []any:
		dst = binary.AppendUvarint(append(dst, anyList), uint64(len(v)))
		for i := 0; i < len(v) && err == nil; i++ {
			dst, err = u.append(dst, v[i], depth+1)
		}
	case map[string]any:
		dst = binary.AppendUvarint(append(dst, anyMap), uint64(len(v)))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !utf8.ValidString(key) {
				return dst, errText
			} else if dst, err = u.append(AppendString(dst, key), v[key], depth+1); err != nil {
				break
			}
		}
	default:
		err = errors.New("only booleans, numbers, strings, vectors, entities, lists and plain objects can be sent")
	}
	return dst, err
}

func (u *untyped) read(r *Reader, depth int) any {
	if u.parts++; depth > mostDepth || u.parts > mostParts {
		r.Fail(errComplex)
	}
	switch tag := r.Byte(); tag {
	case anyNil:
	case anyFalse, anyTrue:
		return tag == anyTrue
	case anyNumber:
		x := r.float(8)
		if math.IsNaN(x) || math.IsInf(x, 0) {
			r.Fail(errFinite)
		}
		return x
	case anyString:
		return r.Text()
	case anyEntity:
		if e := u.entities.EntityOf(r.Uint()); !e.IsZero() {
			return e
		}
	case anyList:
		list := []any{}
		for n := r.Uint(); n > 0 && r.Err == nil; n-- {
			list = append(list, u.read(r, depth+1))
		}
		return list
	case anyMap:
		props, last := map[string]any{}, ""
		for n := r.Uint(); n > 0 && r.Err == nil; n-- {
			key := r.Text()
			if len(props) > 0 && key <= last {
				r.Fail(errors.New("an object's names are out of order"))
			}
			props[key], last = u.read(r, depth+1), key
		}
		return props
	default:
		r.Fail(fmt.Errorf("%d is no kind of value", tag))
	}
	return nil
}
