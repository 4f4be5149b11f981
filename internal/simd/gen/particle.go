package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// The columns of simd.ParticleBlock, and the floats of simd.ParticleStep.
const (
	positionColumn, velocityColumn, ageColumn, lifeColumn, columns = 0, 3, 6, 7, 8
	stepDt, stepKeep, stepTravel, stepBoost, stepFall              = 0, 1, 2, 3, 6
)

// stepParticles moves particles, writes a byte of dead lanes for each block,
// and extends a geom.Box by the new positions.
func stepParticles() {
	asm.TEXT("stepParticlesAVX2", 0, "func(p, dead, step, bounds *byte, blocks int)")
	s := newScratch(3)
	p, dead := param("p"), param("dead")
	step, bounds, column := array(param("step"), 4), array(param("bounds"), 4), array(p, 4*lanes)
	dt, keep, travel := splat(step(stepDt)), splat(step(stepKeep)), splat(step(stepTravel))
	var boost, fall, low, high []value
	for axis := range 3 {
		boost = append(boost, splat(step(stepBoost+axis)))
		fall = append(fall, s.keep(splat(step(stepFall+axis)))...)
		low, high = append(low, splat(bounds(axis))), append(high, splat(bounds(3+axis)))
	}
	eachBlock(func() {
		// A prefetch is only a hint, and is harmless past the end.
		for line := range 4 {
			asm.PREFETCHT0(operand.Mem{Base: p, Disp: 1024 + 64*line})
		}
		for axis := range 3 {
			v := load(column(velocityColumn + axis))
			x := add(add(mul(v, travel), fall[axis]), column(positionColumn+axis))
			asm.VMOVUPS(x, column(positionColumn+axis))
			asm.VMOVUPS(add(mul(v, keep), boost[axis]), column(velocityColumn+axis))
			asm.VMINPS(low[axis], x, low[axis])
			asm.VMAXPS(high[axis], x, high[axis])
		}
		age, mask := add(dt, column(ageColumn)), asm.GP32()
		asm.VMOVUPS(age, column(ageColumn))
		asm.VMOVMSKPS(compare(age, notLess, column(lifeColumn)), mask)
		asm.MOVB(mask.As8(), operand.Mem{Base: dead})
		asm.INCQ(dead)
		advance(p, 4*columns)
	})
	for axis := range 3 {
		reduce(asm.VMINPS, low[axis], bounds(axis))
		reduce(asm.VMAXPS, high[axis], bounds(3+axis))
	}
	leave()
}

// sprites writes a simd.Sprite for each particle.
func sprites() {
	const spriteSize, colorAt, lookFloats = 32, 16, 5
	asm.TEXT("spritesAVX2", 0, "func(dst, p, start, change *byte, blocks int)")
	s := newScratch(2 * lookFloats)
	dst, p := param("dst"), param("p")
	starts, changes, column := array(param("start"), 4), array(param("change"), 4), array(p, 4*lanes)
	var looks [lookFloats][]value
	for i := range looks {
		looks[i] = s.keep(splat(starts(i)), splat(changes(i)))
	}
	eachBlock(func() {
		t := binary(asm.VDIVPS, load(column(ageColumn)), column(lifeColumn))
		look := func(i int) value { return add(mul(t, looks[i][1]), looks[i][0]) }
		position := func(axis int) value { return load(column(positionColumn + axis)) }
		array(dst, spriteSize).write(0, []value{position(0), position(1), position(2), look(0)})
		array(dst, spriteSize).write(colorAt, []value{look(1), look(2), look(3), look(4)})
		advance(dst, spriteSize)
		advance(p, 4*columns)
	})
	leave()
}

// reduce folds the lanes of v with op and stores the result.
func reduce(op func(...operand.Op), v value, dst operand.Mem) {
	r := asm.YMM()
	asm.VPERM2F128(operand.U8(1), v, v, r)
	op(v, r, r)
	for _, swap := range []uint8{0x4e, 0xb1} {
		other := asm.YMM()
		asm.VPERMILPS(operand.U8(swap), r, other)
		op(other, r, r)
	}
	asm.VMOVSS(r.AsX(), dst)
}

// stir adds six waves to the velocities.
func stir(k constants) {
	const waveFloats, push, rounder, half = 3, 18, 19, 20
	asm.TEXT("stirAVX2", 0, "func(p, s *byte, blocks int)")
	p := param("p")
	field, column := array(param("s"), 4), array(p, 4*lanes)
	strength, round, middle, sign := splat(field(push)), splat(field(rounder)), splat(field(half)), splat(k.sign)
	eachBlock(func() {
		for line := range 4 {
			asm.PREFETCHT0(operand.Mem{Base: p, Disp: 1024 + 64*line})
		}
		for axis := range 3 {
			u, v := load(column(positionColumn+(axis+1)%3)), load(column(positionColumn+(axis+2)%3))
			wave := func(i int) value {
				at := waveFloats * (2*axis + i)
				x := add(add(mul(u, splat(field(at))), mul(v, splat(field(at+1)))), splat(field(at+2)))
				x = sub(x, sub(add(x, round), round))
				return mul(x, sub(middle, binary(asm.VANDNPS, sign, x)))
			}
			asm.VMOVUPS(add(mul(add(wave(0), wave(1)), strength), column(velocityColumn+axis)), column(velocityColumn+axis))
		}
		advance(p, 4*columns)
	})
	leave()
}
