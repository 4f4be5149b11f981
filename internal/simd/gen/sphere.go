package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const sphereSize, planeSize, planes = 16, 16, 6

// transformSpheres is geom.Sphere.Transform.
func transformSpheres(k constants) {
	asm.TEXT("transformSpheresAVX2", 0, "func(dst, m, local *byte, blocks int)")
	s := newScratch(8)
	dst, m, local := param("dst"), param("m"), param("local")
	sign := s.keep(splat(k.sign))[0]
	eachBlock(func() {
		prefetch(local, sphereSize)
		prefetch(dst, sphereSize)
		sphere := s.keep(array(local, sphereSize).read(0, 0, 4)...)
		// The dot products of the axes gather one row of the matrix at a time.
		var center []value
		var dots [3][3]value
		for i := range 3 {
			row := array(m, affineSize).read(i*rowSize, 0, 4)
			center = append(center, s.keep(add(dot3(row, sphere), row[3]))...)
			for a := range 3 {
				for b := a; b < 3; b++ {
					if product := mul(row[a], row[b]); i == 0 {
						dots[a][b] = product
					} else {
						dots[a][b] = add(dots[a][b], product)
					}
				}
			}
		}
		abs := func(v value) value { return binary(asm.VANDNPS, load(sign), v) }
		xy, xz, yz := abs(dots[0][1]), abs(dots[0][2]), abs(dots[1][2])
		stretch := add(add(dots[0][0], xy), xz)
		stretch = binary(asm.VMAXPS, add(add(dots[1][1], xy), yz), stretch)
		stretch = binary(asm.VMAXPS, add(add(dots[2][2], xz), yz), stretch)
		asm.VSQRTPS(stretch, stretch)
		for i, v := range append(center, mul(stretch, sphere[3])) {
			asm.VMOVUPS(load(v), operand.Mem{Base: dst, Disp: 32 * i})
		}
		advance(dst, sphereSize)
		advance(m, affineSize)
		advance(local, sphereSize)
	})
	// The results are turned from lanes into spheres afterwards, so that no
	// instruction of that waits for a square root.
	dst, left := param("dst"), param("blocks")
	asm.Label("turn")
	var columns []value
	for i := range 4 {
		columns = append(columns, load(operand.Mem{Base: dst, Disp: 32 * i}))
	}
	array(dst, sphereSize).write(0, columns)
	advance(dst, sphereSize)
	asm.DECQ(left)
	asm.JNZ(operand.LabelRef("turn"))
	leave()
}

// packTable has, for each mask of visible lanes, the numbers of their spheres
// in rising order, a byte each. Culling loads two spheres to a register, so
// its lanes hold spheres 0, 2, 4, 6, 1, 3, 5 and 7.
func packTable() operand.Mem {
	table := asm.GLOBL("pack", asm.RODATA|asm.NOPTR)
	for mask := range 1 << lanes {
		var packed uint64
		for sphere := lanes - 1; sphere >= 0; sphere-- {
			if lane := sphere/2 + sphere%2*lanes/2; mask>>lane&1 != 0 {
				packed = packed<<8 | uint64(sphere)
			}
		}
		asm.DATA(8*mask, operand.U64(packed))
	}
	return table
}

// cull is geom.Frustum.Touches. Its blocks are of sixteen spheres, two sets of
// lanes that share each load of a plane.
func cull(k constants) {
	pack, step := packTable(), asm.ConstData("lanes", operand.U32(lanes))
	asm.TEXT("cullAVX2", 0, "func(visible, spheres, f *byte, blocks int, first uint32) int")
	s := newScratch(4)
	visible, spheres, f := param("visible"), param("spheres"), param("f")
	kept := s.keep(splat(k.sign), splat(step))
	sign, eight := kept[0], kept[1]
	first := splatParam("first")
	table, count := asm.GP64(), asm.GP64()
	asm.LEAQ(pack, table)
	asm.XORQ(count, count)
	eachBlock(func() {
		prefetch(spheres, 2*sphereSize)
		var center [2][]value
		var limit, nearest [2]value
		for set := range 2 {
			var rows []value
			for i := range 4 {
				rows = append(rows, load(array(spheres, sphereSize)(set*lanes+2*i)))
			}
			center[set] = transpose(rows, 0, 4)
			limit[set] = s.keep(xor(center[set][3], sign))[0]
		}
		for i := range planes {
			plane := array(f, planeSize)(i)
			times := func(axis int) [2]value {
				n := splat(plane.Offset(4 * axis))
				return [2]value{mul(center[0][axis], n), mul(center[1][axis], n)}
			}
			x, y := times(0), times(1)
			xy := [2]value{add(x[0], y[0]), add(x[1], y[1])}
			z, d := times(2), splat(plane.Offset(12))
			for set := range 2 {
				if distance := add(xy[set], add(z[set], d)); i == 0 {
					nearest[set] = distance
				} else {
					nearest[set] = binary(asm.VMINPS, distance, nearest[set])
				}
			}
		}
		// Eight indices are stored whatever the mask says. They fit, because
		// count never runs ahead of the spheres already looked at.
		for set := range 2 {
			mask, indices := asm.GP64(), asm.YMM()
			asm.VMOVMSKPS(compare(nearest[set], greaterEqual, limit[set]), mask.As32())
			asm.VPMOVZXBD(operand.Mem{Base: table, Index: mask, Scale: 8}, indices)
			asm.VMOVDQU(binary(asm.VPADDD, indices, first), operand.Mem{Base: visible, Index: count, Scale: 4})
			asm.VPADDD(eight, first, first)
			asm.POPCNTQ(mask, mask)
			asm.ADDQ(mask, count)
		}
		advance(spheres, 2*sphereSize)
	})
	asm.Store(count, asm.ReturnIndex(0))
	leave()
}
