package simd

import (
	"encoding/binary"
	"unsafe"

	"github.com/carina-engine/carina/geom"
)

// Adding 1 to the exponent of a float32 carries into the sign bit only for NaN
// and the infinities. These are the bits of two numbers side by side.
const (
	exponents = 0x7F800000_7F800000
	ones      = 0x00800000_00800000
	carried   = 0x80000000_80000000
)

// carries has a bit of carried set unless all of t is finite.
func carries(t *geom.TRS) uint64 {
	b, order := (*[unsafe.Sizeof(geom.TRS{})]byte)(unsafe.Pointer(t)), binary.NativeEndian
	return (order.Uint64(b[0:])&exponents + ones) | (order.Uint64(b[8:])&exponents + ones) | (order.Uint64(b[16:])&exponents + ones) |
		(order.Uint64(b[24:])&exponents + ones) | (order.Uint64(b[32:])&exponents + ones)
}

// IsFinite reports whether t has no NaN and no infinity.
func IsFinite(t *geom.TRS) bool { return carries(t)&carried == 0 }

// Remember sets past[i] to cur[i] with a weight of 1 for all of cur, and
// reports whether all of them are finite.
func (k Kernels) Remember(past []Past, cur []geom.TRS) (finite bool) {
	past = past[:len(cur):len(past)]
	var damaged uint32
	for n := k.span(len(cur), lanes); n > 0; n = k.span(len(cur), lanes) {
		damaged |= rememberAVX2(&past[0], &cur[0], n/lanes)
		past, cur = past[n:], cur[n:]
	}
	var flags uint64
	for i := range cur {
		past[i].TRS, past[i].Weight = cur[i], 1
		flags |= carries(&cur[i])
	}
	return damaged == 0 && flags&carried == 0
}
