package compile

import (
	"math"
	"math/bits"
	"slices"

	"github.com/carina-engine/carina/internal/detmath"
)

type op uint8

const (
	opConstant op = iota
	opInput       // the same for all entities of a run
	opLoad
	opAdd
	opSub
	opMul
	opDiv
	opMin
	opMax
	opLess
	opLessEqual
	opEqual
	opAnd
	opOr
	opNot
	opTruth
	opNeg
	opAbs
	opSqrt
	opFloor
	opFround
	opChoose // c ? a : b
	opCall   // where c holds
)

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// apply defines each operation. The kernels must give the same numbers.
func (o op) apply(function uint64, a, b, c float64) float64 {
	switch o {
	case opAdd:
		return a + b
	case opSub:
		return a - b
	case opMul:
		return a * b
	case opDiv:
		return a / b
	case opMin:
		return min(a, b)
	case opMax, opOr:
		return max(a, b)
	case opLess:
		return truth(a < b)
	case opLessEqual:
		return truth(a <= b)
	case opEqual:
		return truth(a == b)
	case opAnd:
		return a * b
	case opNot:
		return 1 - a
	case opTruth:
		return truth(a < 0 || a > 0)
	case opNeg:
		return -a
	case opAbs:
		return math.Abs(a)
	case opSqrt:
		return math.Sqrt(a)
	case opFloor:
		return math.Floor(a)
	case opFround:
		return float64(float32(a))
	case opChoose:
		if c != 0 {
			return a
		}
		return b
	}
	return functions[function].fn(a, b)
}

type function struct {
	name  string // in Math, or else an operator
	arity int
	fn    func(a, b float64) float64
}

func unary(name string, fn func(float64) float64) function {
	return function{name, 1, func(a, _ float64) float64 { return fn(a) }}
}

// functions must be the very ones that the interpreter uses.
var functions = []function{
	unary("acos", math.Acos), unary("acosh", math.Acosh), unary("asin", math.Asin), unary("asinh", math.Asinh),
	unary("atan", math.Atan), unary("atanh", math.Atanh), unary("cbrt", math.Cbrt), unary("cos", math.Cos),
	unary("cosh", detmath.Cosh), unary("exp", detmath.Exp), unary("expm1", math.Expm1), unary("log", math.Log),
	unary("log1p", math.Log1p), unary("log10", math.Log10), unary("log2", math.Log2), unary("sin", math.Sin),
	unary("sinh", detmath.Sinh), unary("tan", math.Tan), unary("tanh", detmath.Tanh), unary("trunc", math.Trunc),
	unary("round", round), unary("sign", sign),
	unary("clz32", func(a float64) float64 { return float64(bits.LeadingZeros32(uint32(toInt32(a)))) }),
	{"atan2", 2, math.Atan2},
	{"pow", 2, detmath.Pow},
	{"imul", 2, func(a, b float64) float64 { return float64(toInt32(a) * toInt32(b)) }},
	{"%", 2, remainder},
	{"&", 2, func(a, b float64) float64 { return float64(toInt32(a) & toInt32(b)) }},
	{"|", 2, func(a, b float64) float64 { return float64(toInt32(a) | toInt32(b)) }},
	{"^", 2, func(a, b float64) float64 { return float64(toInt32(a) ^ toInt32(b)) }},
	{"<<", 2, func(a, b float64) float64 { return float64(toInt32(a) << (toInt32(b) & 31)) }},
	{">>", 2, func(a, b float64) float64 { return float64(toInt32(a) >> (toInt32(b) & 31)) }},
	{">>>", 2, func(a, b float64) float64 { return float64(uint32(toInt32(a)) >> (toInt32(b) & 31)) }},
}

func functionNamed(name string) uint64 {
	return uint64(slices.IndexFunc(functions, func(f function) bool { return f.name == name }))
}

func toInt32(x float64) int32 {
	if math.Abs(x) < 1<<63 {
		return int32(int64(x))
	} else if x-x != 0 {
		return 0
	}
	return int32(int64(math.Mod(x, 1<<32)))
}

// remainder spares whole numbers the loop in math.Mod.
func remainder(a, b float64) float64 {
	if math.Abs(a) < 1<<53 && math.Abs(b) < 1<<53 {
		if i, j := int64(a), int64(b); float64(i) == a && float64(j) == b && j != 0 {
			return math.Copysign(float64(i%j), a)
		}
	}
	return math.Mod(a, b)
}

// round takes halves upwards.
func round(x float64) float64 {
	whole := math.Floor(x)
	if x-whole >= 0.5 {
		whole++
	}
	return math.Copysign(whole, x)
}

func sign(x float64) float64 {
	if x < 0 || x > 0 {
		return math.Copysign(1, x)
	}
	return x
}

// hypot is Math.hypot in steps that no CPU fuses. It scales by the largest
// number, so that no square overflows.
func (g *graph) hypot(args []id) id {
	largest, infinite, sum, infinity := never, never, never, g.constant(math.Inf(1))
	for _, a := range args {
		size := g.do(opAbs, a, never)
		largest, infinite = g.do(opMax, largest, size), g.or(infinite, g.do(opEqual, size, infinity))
	}
	for _, a := range args {
		part := g.do(opDiv, a, largest)
		sum = g.do(opAdd, sum, g.do(opMul, part, part))
	}
	length := g.do(opMul, g.do(opSqrt, sum, never), largest)
	return g.choose(infinite, infinity, g.choose(g.do(opEqual, largest, never), never, length))
}

// hypot is the interpreter's twin of graph.hypot.
func hypot(args []float64) float64 {
	var largest, sum float64
	for _, a := range args {
		if math.IsInf(a, 0) {
			return math.Inf(1)
		}
		largest = max(largest, math.Abs(a))
	}
	if largest == 0 {
		return 0
	}
	for _, a := range args {
		sum += float64((a / largest) * (a / largest))
	}
	return math.Sqrt(sum) * largest
}
