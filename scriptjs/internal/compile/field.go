package compile

import (
	"math"
	"reflect"
	"unsafe"
)

// Field is a member of a component that is stored as numbers or a boolean.
type Field struct {
	Column   int // the index of its component
	Offset   uintptr
	Kind     reflect.Kind // of each lane
	Lanes    []string     // nil unless it is a vector
	Uniform  bool         // one number sets all lanes
	Min, Max float64
	Locked   string // why compiled code cannot write it, if so
}

// Lane returns one number of a vector.
func (f Field) Lane(i int) Field {
	f.Offset, f.Lanes = f.Offset+4*uintptr(i), nil
	return f
}

// IsFloat reports whether the field is made of floating-point numbers.
func (f *Field) IsFloat() bool { return f.Kind == reflect.Float32 || f.Kind == reflect.Float64 }

// StoreFloat writes x to a floating-point field of a component, as compiled code does.
func (f *Field) StoreFloat(component unsafe.Pointer, x float64) {
	if p := unsafe.Add(component, f.Offset); f.Kind == reflect.Float32 {
		*(*float32)(p) = float32(canonical(x))
	} else {
		*(*float64)(p) = canonical(x)
	}
}

// canonical keeps the bits of a NaN, which depend on the CPU and on the order
// of operands, out of the world's hash.
func canonical(x float64) float64 {
	if math.IsNaN(x) {
		return math.Float64frombits(0x7FF8 << 48)
	}
	return x
}

// wholeRange returns the numbers of an integer kind, from least up to limit.
func wholeRange(kind reflect.Kind) (least, limit float64) {
	size := unsafe.Sizeof(0) * 8
	switch kind {
	case reflect.Int8, reflect.Uint8:
		size = 8
	case reflect.Int16, reflect.Uint16:
		size = 16
	case reflect.Int32, reflect.Uint32:
		size = 32
	case reflect.Int64, reflect.Uint64:
		size = 64
	}
	if kind >= reflect.Uint {
		return 0, math.Ldexp(1, int(size))
	}
	limit = math.Ldexp(1, int(size)-1)
	return max(-limit, math.Nextafter(-1<<63, 0)), limit
}

// mover copies n rows of a field to or from a register. A nil mask is all rows.
type mover struct {
	load  func(dst *block, p unsafe.Pointer, stride uintptr, n int)
	store func(src, mask *block, p unsafe.Pointer, stride uintptr, n int)
}

type number interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr | float32 | float64
}

func moverFor[T number]() mover { return mover{load[T], store[T]} }

var movers = [...]mover{
	reflect.Bool: moverFor[uint8](), reflect.Float32: moverFor[float32](), reflect.Float64: moverFor[float64](),
	reflect.Int: moverFor[int](), reflect.Int8: moverFor[int8](), reflect.Int16: moverFor[int16](),
	reflect.Int32: moverFor[int32](), reflect.Int64: moverFor[int64](),
	reflect.Uint: moverFor[uint](), reflect.Uint8: moverFor[uint8](), reflect.Uint16: moverFor[uint16](),
	reflect.Uint32: moverFor[uint32](), reflect.Uint64: moverFor[uint64](), reflect.Uintptr: moverFor[uintptr](),
}

func load[T number](dst *block, p unsafe.Pointer, stride uintptr, n int) {
	for i := range dst[:n] {
		dst[i] = float64(*(*T)(unsafe.Add(p, uintptr(i)*stride)))
	}
}

func store[T number](src, mask *block, p unsafe.Pointer, stride uintptr, n int) {
	for i, x := range src[:n] {
		if mask == nil || mask[i] != 0 {
			*(*T)(unsafe.Add(p, uintptr(i)*stride)) = T(canonical(x))
		}
	}
}
