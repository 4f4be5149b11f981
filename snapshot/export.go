package snapshot

import (
	"reflect"
	"slices"
	"unsafe"
)

// export turns n values, as [codec.encode] wrote them, into their portable form.
func (c *codec) export(b []byte, r *reader, n int) []byte {
	if c.kind == flat && littleEndian && len(c.padding) == 0 {
		return append(b, r.bytes(n*int(c.size))...)
	}
	for range n {
		switch c.kind {
		case flat:
			b = c.exportFlat(b, r.bytes(int(c.size)))
		case text, custom:
			b = appendText(b, r.block())
		case list:
			count := r.length()
			b = c.elem.export(appendCount(b, count), r, count)
		case array:
			b = c.elem.export(b, r, c.typ.Len())
		case record:
			for _, f := range c.fields {
				b = f.codec.export(b, r, 1)
			}
		}
	}
	return b
}

func (c *codec) exportFlat(b, memory []byte) []byte {
	if littleEndian && len(c.padding) == 0 {
		return append(b, memory[:c.size]...)
	}
	switch kind := c.typ.Kind(); kind {
	case reflect.Struct:
		for _, f := range c.fields {
			b = f.codec.exportFlat(b, memory[f.offset:])
		}
	case reflect.Array:
		for i := range uintptr(c.typ.Len()) {
			b = c.elem.exportFlat(b, memory[i*c.elem.size:])
		}
	default:
		size := int(c.size)
		if kind >= reflect.Complex64 {
			size /= 2
		}
		b = append(b, memory[:c.size]...)
		for number := range slices.Chunk(b[len(b)-int(c.size):], size) {
			slices.Reverse(number)
		}
	}
	return b
}

// pass moves past n values that [codec.encode] wrote, and returns their bytes.
func (c *codec) pass(r *reader, n int) []byte {
	if c.kind == flat {
		return r.bytes(n * int(c.size))
	}
	start := *r
	for range n {
		switch c.kind {
		case list:
			c.elem.pass(r, r.length())
		case array:
			c.elem.pass(r, c.typ.Len())
		case record:
			for _, f := range c.fields {
				f.codec.pass(r, 1)
			}
		default:
			r.block()
		}
	}
	return start[:len(start)-len(*r)]
}

func memoryAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }
