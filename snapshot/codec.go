package snapshot

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// codec turns values of one type into bytes and back. Equal values give equal
// bytes, so the bytes can be hashed.
type codec struct {
	typ  reflect.Type
	size uintptr
	kind codecKind

	padding []span  // flat: the bytes that belong to no field, and may hold anything
	fields  []field // record
	elem    *codec  // list, array

	zeroKnown bool
	zeroBytes []byte // nil if the zero value cannot be encoded
}

type codecKind uint8

const (
	flat codecKind = iota // copied as bytes
	text
	list
	array
	record
	custom
)

// maxNesting stops a slice that holds itself before it overflows the stack.
const maxNesting = 1 << 14

type span struct{ start, end uintptr }

type field struct {
	offset uintptr
	codec  *codec
	info   reflect.StructField
}

type binaryCodec interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (s *Store) codecOf(id ecs.ID) (*codec, error) {
	info := s.world.Info(id)
	if c := s.codecs[info.Type]; c != nil {
		return c, nil
	}
	c, err := compile(info.Type, info.Type.Name(), map[reflect.Type]*codec{})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be saved: %w; use plain data, give it MarshalBinary and UnmarshalBinary, or declare it derived or local",
			info.Name, err)
	}
	s.codecs[info.Type] = c
	return c, nil
}

// compile builds a type's codec. known ends the recursion of types that hold
// slices of themselves.
func compile(typ reflect.Type, path string, known map[reflect.Type]*codec) (c *codec, err error) {
	if c := known[typ]; c != nil {
		return c, nil
	}
	c = &codec{typ: typ, size: typ.Size()}
	known[typ] = c
	switch kind := typ.Kind(); {
	case hasCodec(typ):
		c.kind = custom
	case kind >= reflect.Bool && kind <= reflect.Complex128:
	case kind == reflect.String:
		c.kind = text
	case kind == reflect.Slice:
		c.kind = list
		c.elem, err = compile(typ.Elem(), path+"[]", known)
	case kind == reflect.Array:
		err = c.compileArray(path, known)
	case kind == reflect.Struct:
		err = c.compileStruct(path, known)
	default:
		err = fmt.Errorf("%s is a %v", path, typ)
	}
	return c, err
}

// hasCodec passes over a struct that may only have inherited the methods from
// an embedded field, since they would drop its other fields.
func hasCodec(typ reflect.Type) bool {
	codec := reflect.TypeFor[binaryCodec]()
	if typ.Kind() == reflect.Struct {
		for f := range typ.Fields() {
			if f.Anonymous && (f.Type.Implements(codec) || reflect.PointerTo(f.Type).Implements(codec)) {
				return false
			}
		}
	}
	return reflect.PointerTo(typ).Implements(codec)
}

func (c *codec) compileArray(path string, known map[reflect.Type]*codec) (err error) {
	c.kind = array
	if c.elem, err = compile(c.typ.Elem(), path+"[]", known); err != nil || c.elem.kind != flat {
		return err
	}
	c.kind = flat
	for i := uintptr(0); i < uintptr(c.typ.Len()) && len(c.elem.padding) > 0; i++ {
		c.addPadding(c.elem.padding, i*c.elem.size)
	}
	return nil
}

func (c *codec) compileStruct(path string, known map[reflect.Type]*codec) error {
	c.kind = record
	var end uintptr
	for f := range c.typ.Fields() {
		if f.Name == "_" {
			continue
		}
		inner, err := compile(f.Type, path+"."+f.Name, known)
		if err != nil {
			return err
		}
		c.fields = append(c.fields, field{f.Offset, inner, f})
		c.addPadding([]span{{end, f.Offset}}, 0)
		c.addPadding(inner.padding, f.Offset)
		end = f.Offset + inner.size
	}
	c.addPadding([]span{{end, c.size}}, 0)
	if !slices.ContainsFunc(c.fields, func(f field) bool { return f.codec.kind != flat }) {
		c.kind = flat
	}
	return nil
}

func (c *codec) addPadding(spans []span, offset uintptr) {
	for _, s := range spans {
		if s.start < s.end {
			c.padding = append(c.padding, span{s.start + offset, s.end + offset})
		}
	}
}

// isZero reports whether b encodes the zero value.
func (c *codec) isZero(b []byte) bool { return c.zero() != nil && bytes.Equal(b, c.zeroBytes) }

// zero returns the encoded zero value, or nil if there is none.
func (c *codec) zero() []byte {
	if !c.zeroKnown {
		c.zeroKnown = true
		// A codec need not work on a value that no constructor has made.
		defer func() { _ = recover() }()
		if zero, err := c.encode([]byte{}, reflect.New(c.typ).UnsafePointer(), 1, 0); err == nil {
			c.zeroBytes = zero
		}
	}
	return c.zeroBytes
}

func (c *codec) at(p unsafe.Pointer) reflect.Value { return reflect.NewAt(c.typ, p) }

// encode appends n values that lie side by side at p, inside depth slices.
func (c *codec) encode(b []byte, p unsafe.Pointer, n, depth int) (_ []byte, err error) {
	if c.kind != flat {
		for i := uintptr(0); i < uintptr(n) && err == nil; i++ {
			b, err = c.encodeOne(b, unsafe.Add(p, i*c.size), depth)
		}
		return b, err
	}
	start := len(b)
	b = append(b, unsafe.Slice((*byte)(p), uintptr(n)*c.size)...)
	for _, gap := range c.padding {
		for at := gap.start; at < gap.end; at++ {
			for i := start + int(at); i < len(b); i += int(c.size) {
				b[i] = 0
			}
		}
	}
	return b, nil
}

func (c *codec) encodeOne(b []byte, p unsafe.Pointer, depth int) (_ []byte, err error) {
	switch c.kind {
	case text:
		return appendBlock(b, *(*string)(p)), nil
	case list:
		if depth == maxNesting {
			return b, fmt.Errorf("a %v holds itself, or passes the limit of %d nested slices", c.typ, maxNesting)
		}
		// Every slice has this header; reflection would cost more than the copy.
		elements := *(*[]struct{})(p)
		return c.elem.encode(appendLength(b, len(elements)), unsafe.Pointer(unsafe.SliceData(elements)), len(elements), depth+1)
	case array:
		return c.elem.encode(b, p, c.typ.Len(), depth)
	case custom:
		value, _ := reflect.TypeAssert[binaryCodec](c.at(p))
		data, err := value.MarshalBinary()
		if _, ok := errors.AsType[explained](err); ok {
			return b, err
		} else if err != nil {
			return b, fmt.Errorf("saving a %v: %w", c.typ, err)
		}
		return appendBlock(b, data), nil
	default:
		for i := 0; i < len(c.fields) && err == nil; i++ {
			b, err = c.fields[i].codec.encode(b, unsafe.Add(p, c.fields[i].offset), 1, depth)
		}
		return b, err
	}
}

// decode reads n values into the memory at p, which is zeroed unless they are
// flat. It goes on after an error, so that one bad value costs no other.
func (c *codec) decode(r *reader, p unsafe.Pointer, n int) (err error) {
	if c.kind == flat {
		copy(unsafe.Slice((*byte)(p), uintptr(n)*c.size), r.bytes(n*int(c.size)))
		return nil
	}
	for i := range uintptr(n) {
		err = firstOf(err, c.decodeOne(r, unsafe.Add(p, i*c.size)))
	}
	return err
}

func (c *codec) decodeOne(r *reader, p unsafe.Pointer) (err error) {
	switch c.kind {
	case text:
		*(*string)(p) = string(r.block())
	case list:
		if n := r.length(); n > 0 {
			v := reflect.MakeSlice(c.typ, n, n)
			c.at(p).Elem().Set(v)
			return c.elem.decode(r, v.UnsafePointer(), n)
		}
	case array:
		return c.elem.decode(r, p, c.typ.Len())
	case custom:
		value, _ := reflect.TypeAssert[binaryCodec](c.at(p))
		if err := value.UnmarshalBinary(r.block()); err != nil {
			return fmt.Errorf("restoring a %v: %w", c.typ, err)
		}
	default:
		for _, f := range c.fields {
			err = firstOf(err, f.codec.decode(r, unsafe.Add(p, f.offset), 1))
		}
	}
	return err
}

func firstOf(a, b error) error {
	if a != nil {
		return a
	}
	return b
}

// explained is a codec's error that names its subject as the game's author knows
// it, so that a Go type's name would only confuse.
type explained interface {
	error
	Explained()
}
