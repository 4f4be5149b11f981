// Command gen writes the AVX2 kernels of package dsp. It is a module of its own
// so that games do not depend on avo. Run it with go generate in the folder above.
package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	asm.ConstraintExpr("!purego")
	short()
	long()
	addRamp()
	asm.Generate()
}

func param(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// pairs is VHADDPS, which takes longer than its three parts.
func pairs(a, b reg.VecVirtual) reg.VecVirtual {
	even := asm.YMM()
	asm.VSHUFPS(operand.U8(0x88), b, a, even)
	asm.VSHUFPS(operand.U8(0xdd), b, a, a)
	asm.VADDPS(a, even, a)
	return a
}

func repeat(label string, n reg.Register, by uint8) {
	asm.SUBQ(operand.U8(by), n)
	asm.JG(operand.LabelRef(label))
}

func short() {
	asm.TEXT("shortAVX2", asm.NOSPLIT, "func(dst, src, table *float32, pos, step uint64, n int)")
	dst, src, table, pos, step, n := param("dst"), param("src"), param("table"), param("pos"), param("step"), param("n")
	products := func() reg.VecVirtual {
		frame, row, v := asm.GP64(), asm.GP64(), asm.YMM()
		asm.MOVQ(pos, frame)
		asm.SHRQ(operand.U8(32), frame)
		asm.MOVQ(pos, row)
		asm.SHRL(operand.U8(17), row.As32())
		asm.ANDL(operand.U32(1023<<5), row.As32()) // the top ten bits of the fraction, in rows of 32 bytes
		asm.ADDQ(step, pos)
		asm.VMOVUPS(operand.Mem{Base: src, Index: frame, Scale: 4}, v)
		asm.VMULPS(operand.Mem{Base: table, Index: row, Scale: 1}, v, v)
		return v
	}
	four := func() reg.VecVirtual { return pairs(pairs(products(), products()), pairs(products(), products())) }
	asm.Label("eight")
	a, b, crossed := four(), four(), asm.YMM()
	asm.VPERM2F128(operand.U8(0x21), b, a, crossed)
	asm.VBLENDPS(operand.U8(0xf0), b, a, a)
	asm.VADDPS(crossed, a, a)
	asm.VMOVUPS(a, operand.Mem{Base: dst})
	asm.ADDQ(operand.U8(32), dst)
	repeat("eight", n, 8)
	asm.VZEROUPPER()
	asm.RET()
}

func long() {
	asm.TEXT("longAVX2", asm.NOSPLIT, "func(dst, src, table *float32, pos, step uint64, n, taps, phases int)")
	dst, src, table, pos, step := param("dst"), param("src"), param("table"), param("pos"), param("step")
	n, taps, phases := param("n"), param("taps"), param("phases")
	row, from, tap := asm.GP64(), asm.GP64(), asm.GP64()
	between, sum, weights, upper := asm.YMM(), asm.YMM(), asm.YMM(), asm.XMM()
	asm.Label("frame")
	asm.MOVQ(pos, from)
	asm.MOVL(from.As32(), row.As32())
	asm.IMULQ(phases, row)
	asm.MOVL(row.As32(), tap.As32())
	asm.SHRL(operand.U8(8), tap.As32())
	asm.VMOVD(tap.As32(), upper)
	asm.VPBROADCASTD(upper, between)
	asm.VCVTDQ2PS(between, between)
	asm.SHRQ(operand.U8(32), row)
	asm.IMULQ(taps, row)
	asm.LEAQ(operand.Mem{Base: table, Index: row, Scale: 8}, row)
	asm.SHRQ(operand.U8(32), from)
	asm.LEAQ(operand.Mem{Base: src, Index: from, Scale: 4}, from)
	asm.XORQ(tap, tap)
	asm.VXORPS(sum, sum, sum)
	asm.Label("taps")
	asm.VMULPS(operand.Mem{Base: row, Index: tap, Scale: 8, Disp: 32}, between, weights)
	asm.VADDPS(operand.Mem{Base: row, Index: tap, Scale: 8}, weights, weights)
	asm.VMULPS(operand.Mem{Base: from, Index: tap, Scale: 4}, weights, weights)
	asm.VADDPS(weights, sum, sum)
	asm.ADDQ(operand.U8(8), tap)
	asm.CMPQ(tap, taps)
	asm.JL(operand.LabelRef("taps"))
	for _, swap := range []uint8{0xb1, 0x4e} {
		asm.VSHUFPS(operand.U8(swap), sum, sum, weights)
		asm.VADDPS(weights, sum, sum)
	}
	asm.VEXTRACTF128(operand.U8(1), sum, upper)
	asm.VADDSS(upper, sum.AsX(), upper)
	asm.VMOVSS(upper, operand.Mem{Base: dst})
	asm.ADDQ(operand.U8(4), dst)
	asm.ADDQ(step, pos)
	repeat("frame", n, 1)
	asm.VZEROUPPER()
	asm.RET()
}

func addRamp() {
	counting := asm.GLOBL("counting", asm.RODATA|asm.NOPTR)
	for i := range 9 {
		asm.DATA(4*i, operand.F32(i))
	}
	asm.TEXT("addRampAVX2", asm.NOSPLIT, "func(dst, src *float32, n int, gain, slope float32)")
	dst, src, n := param("dst"), param("src"), param("n")
	spread := func(name string) reg.VecVirtual {
		v := asm.YMM()
		asm.Load(asm.Param(name), v.AsX())
		return v
	}
	gain, slope := spread("gain"), spread("slope")
	index, eight, v := asm.YMM(), asm.YMM(), asm.YMM()
	asm.VBROADCASTSS(gain.AsX(), gain)
	asm.VBROADCASTSS(slope.AsX(), slope)
	asm.VMOVUPS(counting, index)
	asm.VBROADCASTSS(counting.Offset(32), eight)
	asm.Label("eight")
	asm.VMULPS(index, slope, v)
	asm.VADDPS(gain, v, v)
	asm.VMULPS(operand.Mem{Base: src}, v, v)
	asm.VADDPS(operand.Mem{Base: dst}, v, v)
	asm.VMOVUPS(v, operand.Mem{Base: dst})
	asm.VADDPS(eight, index, index)
	asm.ADDQ(operand.U8(32), src)
	asm.ADDQ(operand.U8(32), dst)
	repeat("eight", n, 8)
	asm.VZEROUPPER()
	asm.RET()
}
