package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8

// Predicates of VCMPPS.
const (
	less         = 0x11
	notLess      = 0x15 // true for NaN
	greaterEqual = 0x1d
	greater      = 0x1e
)

// value is eight floats, in a register or in memory.
type value = operand.Op

// constants are single floats in the data section.
type constants struct{ one, two, minNorm, sign operand.Mem }

func newConstants() constants {
	return constants{
		one:     asm.ConstData("one", operand.F32(1)),
		two:     asm.ConstData("two", operand.F32(2)),
		minNorm: asm.ConstData("minNorm", operand.F32(1e-36)),
		sign:    asm.ConstData("sign", operand.U32(1<<31)),
	}
}

// binary emits a op b into a new register. Only b may be in memory.
func binary(op func(...operand.Op), a, b value) value {
	r := asm.YMM()
	op(b, a, r)
	return r
}

func add(a, b value) value { return binary(asm.VADDPS, a, b) }
func sub(a, b value) value { return binary(asm.VSUBPS, a, b) }
func mul(a, b value) value { return binary(asm.VMULPS, a, b) }
func and(a, b value) value { return binary(asm.VANDPS, a, b) }
func xor(a, b value) value { return binary(asm.VXORPS, a, b) }

// compare returns all ones in the lanes where the predicate holds for a and b.
func compare(a value, predicate uint8, b value) value {
	r := asm.YMM()
	asm.VCMPPS(operand.U8(predicate), b, a, r)
	return r
}

// load returns v in a register.
func load(v value) value {
	if operand.IsRegister(v) {
		return v
	}
	r := asm.YMM()
	asm.VMOVUPS(v, r)
	return r
}

// splat returns the float at m in every lane.
func splat(m operand.Mem) value {
	r := asm.YMM()
	asm.VBROADCASTSS(m, r)
	return r
}

// dot3 sums from the left, as geom does.
func dot3(a, b []value) value {
	return add(add(mul(a[0], b[0]), mul(a[1], b[1])), mul(a[2], b[2]))
}

// dot4 sums in pairs, as geom.Quat.Dot does.
func dot4(a, b []value) value {
	return add(add(mul(a[0], b[0]), mul(a[1], b[1])), add(mul(a[2], b[2]), mul(a[3], b[3])))
}

// transpose swaps rows and columns of the 4x4 matrix in each half of four
// registers, and returns columns from to to-1.
func transpose(r []value, from, to int) []value {
	// In this order each input is finished with early, and five registers are enough.
	var pairs [2][]value
	for _, i := range []int{0, 2} {
		pairs[0] = append(pairs[0], binary(asm.VUNPCKLPS, r[i], r[i+1]))
		pairs[1] = append(pairs[1], binary(asm.VUNPCKHPS, r[i], r[i+1]))
	}
	var out []value
	for column := from; column < to; column++ {
		c, pair := asm.YMM(), pairs[column/2]
		asm.VSHUFPS([]operand.U8{0x44, 0xee}[column%2], pair[1], pair[0], c)
		out = append(out, c)
	}
	return out
}

// items gives the address of each item of the current block.
type items func(lane int) operand.Mem

// array is items that lie side by side from base.
func array(base reg.Register, size int) items {
	return func(lane int) operand.Mem { return operand.Mem{Base: base, Disp: lane * size} }
}

// pointers follows the pointer at offset in each item, at every use.
func (it items) pointers(offset int) items {
	return func(lane int) operand.Mem {
		p := asm.GP64()
		asm.MOVQ(it(lane).Offset(offset), p)
		return operand.Mem{Base: p}
	}
}

// held works out each address once, and keeps it in a register.
func (it items) held() items {
	known := map[int]operand.Mem{}
	return func(lane int) operand.Mem {
		if _, ok := known[lane]; !ok {
			known[lane] = it(lane)
		}
		return known[lane]
	}
}

// read loads the four floats at offset in each item, and returns floats from
// to to-1 of them, each across the lanes.
func (it items) read(offset, from, to int) []value {
	var rows []value
	for lane := range lanes / 2 {
		r := asm.YMM()
		// A broadcast costs no more than a load, and shows avo that all of r is new.
		asm.VBROADCASTF128(it(lane).Offset(offset), r)
		asm.VINSERTF128(operand.U8(1), it(lane+lanes/2).Offset(offset), r, r)
		rows = append(rows, r)
	}
	return transpose(rows, from, to)
}

// write is the reverse of reading all four floats.
func (it items) write(offset int, columns []value) {
	for lane, row := range transpose(columns, 0, 4) {
		asm.VMOVUPS(row.(reg.Vec).AsX(), it(lane).Offset(offset))
		asm.VEXTRACTF128(operand.U8(1), row, it(lane+lanes/2).Offset(offset))
	}
}

// scratch is stack space for the values that do not fit in 16 registers. It is
// aligned, so that no slot straddles a cache line.
type scratch struct {
	base       reg.Register
	used, room int
}

func newScratch(slots int) *scratch {
	base := asm.GP64()
	asm.LEAQ(asm.AllocLocal(32*slots+32).Offset(31), base)
	asm.ANDQ(operand.I8(-32), base)
	return &scratch{base: base, room: slots}
}

// keep moves values to new slots.
func (s *scratch) keep(values ...value) []value {
	var slots []value
	for _, v := range values {
		if s.used == s.room {
			panic("gen: out of scratch slots")
		}
		slot := operand.Mem{Base: s.base, Disp: 32 * s.used}
		s.used++
		asm.VMOVUPS(load(v), slot)
		slots = append(slots, slot)
	}
	return slots
}

// param loads a pointer or integer argument.
func param(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// splatParam loads a 32-bit argument into every lane.
func splatParam(name string) value {
	arg, err := asm.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return splat(arg.Addr)
}

// advance moves a pointer past one block of items.
func advance(base reg.Register, size int) { asm.ADDQ(operand.U32(lanes*size), base) }

// prefetch asks for the block of items that is some way past base. A kernel runs
// too many instructions for each line for the CPU to see that far by itself.
func prefetch(base reg.Register, size int) {
	const line, blocksAhead = 64, 16
	for at := 0; at < lanes*size; at += line {
		asm.PREFETCHT0(operand.Mem{Base: base, Disp: blocksAhead*lanes*size + at})
	}
}

// eachBlock emits a loop that runs body as often as the argument "blocks"
// says, which must be at least once.
func eachBlock(body func()) {
	left := param("blocks")
	asm.Label("block")
	body()
	asm.DECQ(left)
	asm.JNZ(operand.LabelRef("block"))
}

// leave returns to Go, whose SSE code is slow while upper halves are in use.
func leave() {
	asm.VZEROUPPER()
	asm.RET()
}
