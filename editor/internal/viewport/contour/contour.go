// Package contour finds the line round what some triangles cover on the screen. It
// fills them into a mask of bits and follows its edge, so a mesh need not be closed,
// welded or wound one way.
package contour

import (
	"math"
	"math/bits"
	"slices"

	"github.com/carina-engine/carina/geom"
)

const (
	density = 2 // bits to a pixel, each way
	// margin is how many pixels the mask reaches past the view, so that where a shape is cut, no line shows.
	margin = 4
	// slack is how many bits a line may stray from the mask's staircase.
	slack = 1.1
	// speck is the size in bits below which a hole is not worth a line.
	speck = 6
)

// Mask is a view's worth of bits. The zero value is ready for Reset.
type Mask struct {
	width, height, stride int
	bits                  []uint64
	seen                  []uint64 // the bits whose left edge has been followed
	top, bottom           int      // the rows that may have bits

	corners []geom.Vec2
	spans   [][2]int
	points  []geom.Vec2
	ends    []int
}

// Reset empties the mask, and fits it to a view of so many pixels.
func (m *Mask) Reset(size geom.Vec2) {
	if m.top < m.bottom {
		clear(m.bits[m.top*m.stride : m.bottom*m.stride])
		clear(m.seen[m.top*m.stride : m.bottom*m.stride])
	}
	m.width, m.height = (int(size.X)+2*margin)*density, (int(size.Y)+2*margin)*density
	m.stride = m.width/64 + 1
	if n := m.stride * m.height; n > len(m.bits) {
		m.bits, m.seen = make([]uint64, n), make([]uint64, n)
	}
	m.top, m.bottom, m.points, m.ends = m.height, 0, m.points[:0], m.ends[:0]
}

type point struct{ x, y float64 }

// place puts the centres of bits at whole numbers.
func place(p geom.Vec2) point {
	return point{(float64(p.X)+margin)*density - 0.5, (float64(p.Y)+margin)*density - 0.5}
}

// ceil returns the first whole number from x on, within 0 and a limit. NaN gives 0.
func ceil(x float64, limit int) int {
	if !(x > 0) {
		return 0
	} else if x >= float64(limit) {
		return limit
	}
	return int(math.Ceil(x))
}

// Fill covers a triangle, which is given in pixels. Two that share an edge leave no gap.
func (m *Mask) Fill(p, q, r geom.Vec2) {
	a, b, c := place(p), place(q), place(r)
	if a.y > b.y {
		a, b = b, a
	}
	if b.y > c.y {
		b, c = c, b
	}
	if a.y > b.y {
		a, b = b, a
	}
	from, to := ceil(a.y, m.height), ceil(c.y, m.height)
	if from >= to {
		return
	}
	m.top, m.bottom = min(m.top, from), max(m.bottom, to)
	long, upper, lower := (c.x-a.x)/(c.y-a.y), (b.x-a.x)/(b.y-a.y), (c.x-b.x)/(c.y-b.y)
	for row := from; row < to; row++ {
		y := float64(row)
		other := b.x + float64((y-b.y)*lower)
		if y < b.y {
			other = a.x + float64((y-a.y)*upper)
		}
		x0, x1 := ceil(a.x+float64((y-a.y)*long), m.width), ceil(other, m.width)
		m.span(m.bits[row*m.stride:], min(x0, x1), max(x0, x1))
	}
}

func (m *Mask) span(row []uint64, from, to int) {
	if from == to {
		return
	}
	first, last := from/64, to/64
	head, tail := ^uint64(0)<<(from%64), uint64(1)<<(to%64)-1
	if first == last {
		row[first] |= head & tail
		return
	}
	row[first], row[last] = row[first]|head, row[last]|tail
	for i := first + 1; i < last; i++ {
		row[i] = ^uint64(0)
	}
}

func (m *Mask) at(x, y int) bool {
	return x >= 0 && y >= 0 && x < m.width && y < m.height && m.bits[y*m.stride+x/64]>>(x%64)&1 != 0
}

// Trace finds the loops round all that was filled, and round its holes.
func (m *Mask) Trace() {
	for y := m.top; y < m.bottom; y++ {
		carry := uint64(0)
		for i := y * m.stride; i < (y+1)*m.stride; i++ {
			word := m.bits[i]
			for starts := word &^ (word<<1 | carry); starts&^m.seen[i] != 0; {
				m.follow((i-y*m.stride)*64+bits.TrailingZeros64(starts&^m.seen[i]), y)
			}
			carry = word >> 63
		}
	}
}

// Loops returns how many loops Trace found.
func (m *Mask) Loops() int { return len(m.ends) }

// Loop returns the corners of one of them, in pixels.
func (m *Mask) Loop(i int) []geom.Vec2 {
	if i == 0 {
		return m.points[:m.ends[0]]
	}
	return m.points[m.ends[i-1]:m.ends[i]]
}

// follow walks between the bits, up the left side of one and on with the covered ones to its right.
func (m *Mask) follow(startX, startY int) {
	m.corners = m.corners[:0]
	x, y, dx, dy, area := startX, startY+1, 0, -1, 0
	for {
		if dy < 0 {
			m.seen[(y-1)*m.stride+x/64] |= 1 << (x % 64)
		}
		middle := geom.V2(float32(x)+float32(dx)/2, float32(y)+float32(dy)/2)
		x, y, area = x+dx, y+dy, area+x*dy
		m.corners = append(m.corners, middle)
		// The bits ahead of the corner, to the left and to the right.
		if m.at(x+(dx+dy-1)/2, y+(dy-dx-1)/2) {
			dx, dy = dy, -dx
		} else if !m.at(x+(dx-dy-1)/2, y+(dy+dx-1)/2) {
			dx, dy = -dy, dx
		}
		if x == startX && y == startY+1 && dy < 0 {
			break
		}
	}
	if area > 0 || area < -speck {
		m.simplify()
	}
}

// simplify keeps those corners that the loop needs, by the method of Douglas and Peucker.
func (m *Mask) simplify() {
	n := len(m.corners)
	m.corners = append(m.corners, m.corners[0])
	m.spans = append(m.spans[:0], [2]int{n / 2, n}, [2]int{0, n / 2})
	for len(m.spans) > 0 {
		from, to := m.spans[len(m.spans)-1][0], m.spans[len(m.spans)-1][1]
		m.spans = slices.Delete(m.spans, len(m.spans)-1, len(m.spans))
		a, along := m.corners[from], m.corners[to].Sub(m.corners[from])
		scale, worst, most := 1/max(along.LenSq(), 1e-6), 0, float32(slack*slack)
		for i := from + 1; i < to; i++ {
			p := m.corners[i].Sub(a)
			if off := p.Sub(along.Mul(geom.Clamp(p.Dot(along)*scale, 0, 1))).LenSq(); off > most {
				worst, most = i, off
			}
		}
		if worst > 0 {
			m.spans = append(m.spans, [2]int{worst, to}, [2]int{from, worst})
		} else {
			m.points = append(m.points, a.Mul(1.0/density).Sub(geom.V2(margin, margin)))
		}
	}
	m.ends = append(m.ends, len(m.points))
}
