package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes and field offsets of the Go structs, in bytes.
const (
	trsSize, pastSize   = 40, 44
	rotationAt, scaleAt = 12, 28
	affineSize, rowSize = 48, 16
	linkSize            = 24
	blendLinkSize       = 32
	localAt, parentAt   = 0, 8
	worldAt, pastAt     = 16, 24
	transformSlots      = 24
)

// composer turns a block of TRS into matrices.
type composer struct {
	*scratch
	one, two, minNorm value
	sign, back        value // only for blending
}

func newComposer(k constants, blended bool) *composer {
	c := &composer{scratch: newScratch(transformSlots)}
	kept := c.keep(splat(k.one), splat(k.two), splat(k.minNorm))
	c.one, c.two, c.minNorm = kept[0], kept[1], kept[2]
	if blended {
		kept = c.keep(splat(k.sign), splatParam("back"))
		c.sign, c.back = kept[0], kept[1]
	}
	return c
}

// trs is a block of transforms, with s = 2/|q|² or 0.
type trs struct {
	position, q, scale []value
	s                  value
}

// read loads transforms. The rotation comes first, so that the other loads
// overlap its division.
func (c *composer) read(cur items) (t trs) {
	t.q = cur.read(rotationAt, 0, 4)
	t.s = c.twoOverNorm(t.q)
	t.position = c.keep(cur.read(0, 0, 3)...)
	t.scale = c.keep(readScale(cur)...)
	return t
}

// readScale starts a float early, so as to end with the struct.
func readScale(cur items) []value { return cur.read(scaleAt-4, 1, 4) }

// readBlended is simd.Blend.
func (c *composer) readBlended(cur, past items) (t trs) {
	scaleAndWeight := past.read(scaleAt, 0, 4)
	f := mul(scaleAndWeight[3], c.back)
	lerp := func(a, b []value) (r []value) {
		for i := range a {
			r = append(r, add(a[i], mul(sub(b[i], a[i]), f)))
		}
		return r
	}
	t.scale = c.keep(lerp(readScale(cur), scaleAndWeight)...)

	q, r := cur.read(rotationAt, 0, 4), past.read(rotationAt, 0, 4)
	zero := asm.YMM()
	asm.VXORPS(f, f, zero)
	flip := and(compare(dot4(q, r), less, zero), c.sign)
	for i := range r {
		r[i] = xor(r[i], flip)
	}
	t.q = lerp(q, r)
	t.s = c.twoOverNorm(t.q)
	t.position = c.keep(lerp(cur.read(0, 0, 3), past.read(0, 0, 3))...)
	return t
}

func (c *composer) twoOverNorm(q []value) value {
	n := dot4(q, q)
	return and(binary(asm.VDIVPS, load(c.two), n), compare(n, greater, c.minNorm))
}

// rows is geom.TRS.Affine. It hands over each row as soon as it is ready, which
// frees its registers.
func (c *composer) rows(t trs, use func(i int, row []value)) {
	x, y, z, w := t.q[0], t.q[1], t.q[2], t.q[3]
	xs, ys, zs := mul(x, t.s), mul(y, t.s), mul(z, t.s)
	wx, xx := mul(w, xs), mul(x, xs)
	wy, yy, xy := mul(w, ys), mul(y, ys), mul(x, ys)
	wz, zz, xz, yz := mul(w, zs), mul(z, zs), mul(x, zs), mul(y, zs)
	diagonal := func(a, b value) value { return sub(load(c.one), add(a, b)) }
	row := func(i int, a, b, d value) {
		use(i, []value{mul(a, t.scale[0]), mul(b, t.scale[1]), mul(d, t.scale[2]), t.position[i]})
	}
	row(0, diagonal(yy, zz), sub(xy, wz), add(xz, wy))
	row(1, add(xy, wz), diagonal(xx, zz), sub(yz, wx))
	row(2, sub(xz, wy), add(yz, wx), diagonal(xx, yy))
}

func compose(k constants, blended bool) {
	if blended {
		asm.TEXT("composeBlendedAVX2", 0, "func(dst, cur, past *byte, blocks int, back float32)")
	} else {
		asm.TEXT("composeAVX2", 0, "func(dst, cur *byte, blocks int)")
	}
	c := newComposer(k, blended)
	dst, cur := param("dst"), param("cur")
	var past reg.Register
	if blended {
		past = param("past")
	}
	eachBlock(func() {
		prefetch(cur, trsSize)
		prefetch(dst, affineSize)
		var t trs
		if blended {
			prefetch(past, pastSize)
			t = c.readBlended(array(cur, trsSize), array(past, pastSize))
			advance(past, pastSize)
		} else {
			t = c.read(array(cur, trsSize))
		}
		c.rows(t, func(i int, row []value) {
			row[3] = load(row[3])
			array(dst, affineSize).write(i*rowSize, row)
		})
		advance(cur, trsSize)
		advance(dst, affineSize)
	})
	leave()
}

func composeLinks(k constants, blended bool) {
	size := linkSize
	if blended {
		size = blendLinkSize
		asm.TEXT("composeBlendedLinksAVX2", 0, "func(links *byte, blocks int, back float32)")
	} else {
		asm.TEXT("composeLinksAVX2", 0, "func(links *byte, blocks int)")
	}
	c := newComposer(k, blended)
	base := param("links")
	links := array(base, size)
	last := asm.GP64()
	asm.IMUL3Q(operand.U32(lanes*size), param("blocks"), last)
	asm.LEAQ(operand.Mem{Base: base, Index: last, Scale: 1, Disp: -lanes * size}, last)
	eachBlock(func() {
		ahead := asm.GP64()
		asm.LEAQ(links(2*lanes), ahead)
		asm.CMPQ(ahead, last)
		asm.CMOVQHI(last, ahead)
		prefetchScattered(array(ahead, size), blended)

		var t trs
		if cur := links.pointers(localAt).held(); blended {
			t = c.readBlended(cur, links.pointers(pastAt))
		} else {
			t = c.read(cur)
		}
		var columns [4][]value
		c.rows(t, func(_ int, row []value) {
			for j, v := range append(c.keep(row[:3]...), row[3]) {
				columns[j] = append(columns[j], v)
			}
		})

		// This is geom.Affine.Mul.
		parent, world := links.pointers(parentAt).held(), links.pointers(worldAt)
		for i := range 3 {
			p := parent.read(i*rowSize, 0, 4)
			world.write(i*rowSize, []value{
				dot3(p, columns[0]), dot3(p, columns[1]), dot3(p, columns[2]), add(dot3(p, columns[3]), p[3]),
			})
		}
		advance(base, size)
	})
	leave()
}

// prefetchScattered asks for both ends of all that a block of links points at,
// unless its worlds lie side by side: the CPU foresees that case by itself, and
// asking would only slow it.
func prefetchScattered(links items, blended bool) {
	apart := asm.GP64()
	asm.MOVQ(links(lanes-1).Offset(worldAt), apart)
	asm.SUBQ(links(0).Offset(worldAt), apart)
	asm.CMPQ(apart, operand.U32((lanes-1)*affineSize))
	asm.JEQ(operand.LabelRef("fetched"))
	fetch := func(field, size int) {
		for lane := range lanes {
			item := links.pointers(field)(lane)
			asm.PREFETCHT0(item)
			asm.PREFETCHT0(item.Offset(size - 1))
		}
	}
	fetch(localAt, trsSize)
	fetch(parentAt, affineSize)
	fetch(worldAt, affineSize)
	if blended {
		fetch(pastAt, pastSize)
	}
	asm.Label("fetched")
}

// remember is the loop of simd.Remember. It keeps the greatest exponent of all
// the floats, which is all ones only for NaN and the infinities.
func remember(k constants) {
	exponent := asm.ConstData("exponent", operand.U32(0x7f800000))
	asm.TEXT("rememberAVX2", 0, "func(past, cur *byte, blocks int) uint32")
	past, cur := param("past"), param("cur")
	mask, one, greatest := splat(exponent), splat(k.one), asm.YMM()
	asm.VXORPS(mask, mask, greatest)
	eachBlock(func() {
		prefetch(cur, trsSize)
		prefetch(past, pastSize)
		for lane := range lanes {
			from, to := array(cur, trsSize)(lane), array(past, pastSize)(lane)
			head, tail := load(from), asm.YMM()
			asm.VBROADCASTF128(from.Offset(trsSize-16), tail)
			asm.VMOVUPS(head, to)
			asm.VPMAXUD(binary(asm.VPMAXUD, and(head, mask), and(tail, mask)), greatest, greatest)
			asm.VPALIGNR(operand.U8(4), tail, one, tail) // the scale, and a weight of 1
			asm.VMOVUPS(tail.AsX(), to.Offset(scaleAt))
		}
		advance(cur, trsSize)
		advance(past, pastSize)
	})
	damaged := asm.GP32()
	asm.VMOVMSKPS(binary(asm.VPCMPEQD, greatest, mask), damaged)
	asm.Store(damaged, asm.ReturnIndex(0))
	leave()
}
