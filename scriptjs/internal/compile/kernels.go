package compile

import (
	"math"
	"reflect"
	"unsafe"
)

// group is how many rows a vector kernel takes at once.
const group = 8

func (m *Machine) load(kind reflect.Kind, dst *block, p unsafe.Pointer, stride uintptr, n int) {
	switch whole := m.Vector && hasKernels && n%group == 0; {
	case whole && kind == reflect.Float32:
		load32AVX2(dst, p, stride, n)
	case whole && kind == reflect.Float64:
		load64AVX2(dst, p, stride, n)
	default:
		movers[kind].load(dst, p, stride, n)
	}
}

func (m *Machine) store(kind reflect.Kind, src, mask *block, p unsafe.Pointer, stride uintptr, n int) {
	switch whole := m.Vector && hasKernels && n%group == 0 && mask == nil; {
	case whole && kind == reflect.Float32:
		store32AVX2(src, p, stride, n)
	case whole && kind == reflect.Float64:
		store64AVX2(src, p, stride, n)
	default:
		movers[kind].store(src, mask, p, stride, n)
	}
}

// compute is op.apply on the first n lanes, and may write the others too. dst
// may be one of the operands.
func (m *Machine) compute(s *step, dst, a, b, c *block, n int) {
	if m.Vector && hasKernels {
		computeAVX2(s, dst, a, b, c, n)
		return
	}
	switch d := dst[:n]; s.op {
	case opAdd:
		for i := range d {
			d[i] = a[i] + b[i]
		}
	case opSub:
		for i := range d {
			d[i] = a[i] - b[i]
		}
	case opMul, opAnd:
		for i := range d {
			d[i] = a[i] * b[i]
		}
	case opDiv:
		for i := range d {
			d[i] = a[i] / b[i]
		}
	case opSqrt:
		for i := range d {
			d[i] = math.Sqrt(a[i])
		}
	default:
		for i := range d {
			d[i] = s.op.apply(0, a[i], b[i], c[i])
		}
	}
}
