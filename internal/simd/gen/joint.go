package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a pose, in rows, and sizes in bytes.
const (
	poseRows                           = 10
	positionRow, rotationRow, scaleRow = 0, 3, 7
	poseRowSize, bondSize, boneSize    = 32, 8, 52

	unequal = 0x04 // a predicate of VCMPPS, true for NaN
)

func joints(k constants) {
	lerpRows()
	slerpRows(k)
	blendJoints(k)
	normalizeJoints(k)
	addJoints(k)
	composeJoints(k)
	chain(k)
	skin(k)
}

// rowsAt returns the addresses of n rows.
func rowsAt(base reg.Register, first, n int) (rows []value) {
	for i := range n {
		rows = append(rows, operand.Mem{Base: base, Disp: (first + i) * poseRowSize})
	}
	return rows
}

func loadRows(rows []value) (loaded []value) {
	for _, row := range rows {
		loaded = append(loaded, load(row))
	}
	return loaded
}

func skipRows(n int, bases ...reg.Register) {
	for _, base := range bases {
		asm.ADDQ(operand.U32(n*poseRowSize), base)
	}
}

// nextPlace returns the address of the row that places names, and moves that on.
func nextPlace(pose, places reg.Register) reg.Register {
	at := asm.GP64()
	asm.MOVLQSX(operand.Mem{Base: places}, at)
	asm.SHLQ(operand.U8(5), at)
	asm.ADDQ(pose, at)
	asm.ADDQ(operand.U8(4), places)
	return at
}

func lerpRows() {
	asm.TEXT("lerpRowsAVX2", 0, "func(pose, a, b, places *byte, blocks int, t float32)")
	pose, a, b, places, t := param("pose"), param("a"), param("b"), param("places"), splatParam("t")
	eachBlock(func() {
		from := load(operand.Mem{Base: a})
		asm.VMOVUPS(add(from, mul(sub(load(operand.Mem{Base: b}), from), t)), operand.Mem{Base: nextPlace(pose, places)})
		skipRows(1, a, b)
	})
	leave()
}

func slerpRows(k constants) {
	var squares, factors [5]operand.Mem
	for i := 1; i < len(squares); i++ {
		squares[i] = asm.ConstData(fmt.Sprint("arcSquare", i), operand.F32(i*i))
		factors[i] = asm.ConstData(fmt.Sprint("arcFactor", i), operand.F32(1/float64(i*(2*i+1))))
	}
	asm.TEXT("slerpRowsAVX2", 0, "func(pose, a, b, places *byte, blocks int, t float32)")
	s := newScratch(11)
	pose, a, b, places, t := param("pose"), param("a"), param("b"), param("places"), splatParam("t")
	one := s.keep(splat(k.one))[0]
	arc := func(t value) []value {
		tt, term, terms := mul(t, t), t, s.keep(t)
		for i := 1; i < len(squares); i++ {
			term = mul(term, mul(sub(tt, splat(squares[i])), splat(factors[i])))
			terms = append(terms, s.keep(term)...)
		}
		return terms
	}
	from, to := arc(sub(load(one), t)), arc(t)
	eachBlock(func() {
		p, q := loadRows(rowsAt(a, 0, 4)), loadRows(rowsAt(b, 0, 4))
		d := sub(dot4(p, q), one)
		weight := func(c []value) value {
			sum := c[4]
			for i := 3; i >= 0; i-- {
				sum = add(mul(d, sum), c[i])
			}
			return sum
		}
		u, v := weight(from), weight(to)
		for i, out := range rowsAt(nextPlace(pose, places), 0, 4) {
			asm.VMOVUPS(add(mul(p[i], u), mul(q[i], v)), out)
		}
		skipRows(4, a, b)
	})
	leave()
}

// negativeSign returns the sign bit in the lanes where v is less than zero.
func negativeSign(v, sign value) value {
	return and(compare(v, less, xor(sign, sign)), sign)
}

func blendJoints(k constants) {
	asm.TEXT("blendJointsAVX2", 0, "func(pose, other, shares *byte, stride, blocks int, f float32)")
	pose, other, shares, stride := param("pose"), param("other"), param("shares"), param("stride")
	f, one, sign := splatParam("f"), splat(k.one), splat(k.sign)
	eachBlock(func() {
		for property, first := range []int{positionRow, rotationRow, scaleRow} {
			take := mul(f, rowsAt(shares, property, 1)[0])
			stay, n := sub(one, take), []int{3, 4, 3}[property]
			out, b := rowsAt(pose, first, n), rowsAt(other, first, n)
			a := out
			if first == rotationRow {
				a = loadRows(a)
				take = xor(take, negativeSign(dot4(a, b), sign))
			}
			for i := range out {
				asm.VMOVUPS(add(mul(stay, a[i]), mul(take, b[i])), out[i])
			}
		}
		skipRows(poseRows, pose, other)
		asm.ADDQ(stride, shares)
	})
	leave()
}

func normalizeJoints(k constants) {
	asm.TEXT("normalizeJointsAVX2", 0, "func(pose *byte, blocks int)")
	pose, one := param("pose"), splat(k.one)
	eachBlock(func() {
		out := rowsAt(pose, rotationRow, 4)
		q, length := loadRows(out), asm.YMM()
		asm.VSQRTPS(dot4(q, q), length)
		s := binary(asm.VDIVPS, one, length)
		for i := range out {
			asm.VMOVUPS(mul(q[i], s), out[i])
		}
		skipRows(poseRows, pose)
	})
	leave()
}

// product is that of two quaternions, of which r may be in memory.
func product(q, r []value) (out []value) {
	for i := range 3 {
		j, l := (i+1)%3, (i+2)%3
		out = append(out, add(add(mul(q[3], r[i]), mul(q[i], r[3])), sub(mul(q[j], r[l]), mul(q[l], r[j]))))
	}
	return append(out, sub(sub(mul(q[3], r[3]), mul(q[0], r[0])), add(mul(q[1], r[1]), mul(q[2], r[2]))))
}

func addJoints(k constants) {
	asm.TEXT("addJointsAVX2", 0, "func(pose, other, reference, shares *byte, stride, blocks int, f float32)")
	s := newScratch(4)
	pose, other, reference, shares, stride := param("pose"), param("other"), param("reference"), param("shares"), param("stride")
	f, one, sign := splatParam("f"), splat(k.one), splat(k.sign)
	eachBlock(func() {
		a, b, c, share := rowsAt(pose, 0, poseRows), rowsAt(other, 0, poseRows), rowsAt(reference, 0, poseRows), rowsAt(shares, 0, 3)
		move, grow := mul(f, share[0]), mul(f, share[2])
		for r := range 3 {
			p, q := positionRow+r, scaleRow+r
			asm.VMOVUPS(add(mul(sub(load(b[p]), c[p]), move), a[p]), a[p])
			was := load(c[q])
			change := and(binary(asm.VDIVPS, sub(load(b[q]), was), was), compare(was, unequal, xor(sign, sign)))
			asm.VMOVUPS(mul(add(one, mul(change, grow)), a[q]), a[q])
		}
		a, b, c = a[rotationRow:scaleRow], b[rotationRow:scaleRow], c[rotationRow:scaleRow]
		d := product([]value{xor(sign, c[0]), xor(sign, c[1]), xor(sign, c[2]), load(c[3])}, b)
		turn := mul(f, share[1])
		stay := sub(one, turn)
		turn = xor(turn, negativeSign(d[3], sign))
		d = s.keep(mul(d[0], turn), mul(d[1], turn), mul(d[2], turn), add(mul(d[3], turn), stay))
		for i, v := range product(loadRows(a), d) {
			asm.VMOVUPS(v, a[i])
		}
		skipRows(poseRows, pose, other, reference)
		asm.ADDQ(stride, shares)
	})
	leave()
}

func composeJoints(k constants) {
	asm.TEXT("composeJointsAVX2", 0, "func(dst, pose *byte, blocks int)")
	c := newComposer(k, false)
	dst, pose := param("dst"), param("pose")
	eachBlock(func() {
		t := trs{position: rowsAt(pose, positionRow, 3), q: loadRows(rowsAt(pose, rotationRow, 4)), scale: rowsAt(pose, scaleRow, 3)}
		t.s = c.twoOverNorm(t.q)
		c.rows(t, func(i int, row []value) {
			row[3] = load(row[3])
			array(dst, affineSize).write(i*rowSize, row)
		})
		skipRows(poseRows, pose)
		advance(dst, affineSize)
	})
	leave()
}

// multiply is geom.Affine.Mul for one pair, with the first two rows in one register.
// The result may be n. Adding -0 changes no number, so that stands for no translation.
func multiply(r, m, n operand.Mem, minusZero reg.VecVirtual) {
	var rows [3]reg.VecVirtual
	for i := range rows {
		rows[i] = asm.YMM()
		asm.VBROADCASTF128(n.Offset(i*rowSize), rows[i])
	}
	upper, lower := load(m), asm.YMM()
	asm.VBROADCASTF128(m.Offset(2*rowSize), lower)
	var pairs, singles []value
	for i := range rows {
		spread := asm.YMM()
		asm.VPERMILPS(operand.U8(0x55*i), upper, spread)
		pairs, singles = append(pairs, spread), append(singles, splat(m.Offset(2*rowSize+4*i)))
	}
	finish := func(factors []value, from value) reg.VecVirtual {
		moved := asm.YMM()
		asm.VBLENDPS(operand.U8(0x88), from, minusZero, moved)
		return add(dot3(factors, []value{rows[0], rows[1], rows[2]}), moved).(reg.VecVirtual)
	}
	asm.VMOVUPS(finish(pairs, upper), r)
	asm.VMOVUPS(finish(singles, lower).AsX(), r.Offset(2*rowSize))
}

// matrixAt returns the address of the matrix whose number is in memory.
func matrixAt(base reg.Register, number operand.Mem) operand.Mem {
	at := asm.GP64()
	asm.MOVLQSX(number, at)
	asm.IMUL3Q(operand.U8(affineSize), at, at)
	asm.ADDQ(base, at)
	return operand.Mem{Base: at}
}

func chain(k constants) {
	asm.TEXT("chainAVX2", 0, "func(joints, bonds *byte, blocks int)")
	all, bonds, minusZero := param("joints"), param("bonds"), splat(k.sign).(reg.VecVirtual)
	eachBlock(func() {
		joint := matrixAt(all, operand.Mem{Base: bonds})
		multiply(joint, matrixAt(all, operand.Mem{Base: bonds, Disp: 4}), joint, minusZero)
		asm.ADDQ(operand.U8(bondSize), bonds)
	})
	leave()
}

func skin(k constants) {
	asm.TEXT("skinAVX2", 0, "func(dst, joints, bones *byte, blocks int)")
	dst, all, bones, minusZero := param("dst"), param("joints"), param("bones"), splat(k.sign).(reg.VecVirtual)
	eachBlock(func() {
		// A crowd's skins lie end to end, so this is about where the next model's go.
		const ahead = 64 * affineSize
		asm.PREFETCHT0(operand.Mem{Base: dst, Disp: ahead})
		multiply(operand.Mem{Base: dst}, matrixAt(all, operand.Mem{Base: bones, Disp: affineSize}), operand.Mem{Base: bones}, minusZero)
		asm.ADDQ(operand.U8(affineSize), dst)
		asm.ADDQ(operand.U8(boneSize), bones)
	})
	leave()
}
