package guard

import (
	"math/big"

	"github.com/dop251/goja"
)

// OperandCheck names a global function that returns its argument, or throws if
// that is a string too long to double or a BigInt too large to multiply.
const OperandCheck = "__carinaOperand"

// maxBits bounds the BigInts that are multiplied, since that cannot be interrupted.
const maxBits = 1 << 22

// maxDoubled is in characters. They may take two bytes each, and reading the
// result copies it.
const maxDoubled = MaxBytes / 8

func (b *builtins) operands() {
	check := Function(b.vm, "operator", func(call goja.FunctionCall) goja.Value {
		v := call.Argument(0)
		if n := textLength(v); n > maxDoubled {
			b.refuse("a string of %.0f characters is over the limit of %d for being doubled", n, maxDoubled)
		} else if goja.IsBigInt(v) {
			b.checkBits(float64(v.Export().(*big.Int).BitLen()))
		}
		return v
	})
	_ = b.vm.GlobalObject().DefineDataProperty(OperandCheck, check, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE)
	b.wrap("BigInt", "asIntN asUintN", func(call goja.FunctionCall, cut Native) goja.Value {
		b.checkBits(call.Argument(0).ToFloat())
		return cut(call)
	})
}

func (b *builtins) checkBits(n float64) {
	if n > maxBits {
		b.refuse("a BigInt of %.0f bits is over the limit of %d", n, maxBits)
	}
}
