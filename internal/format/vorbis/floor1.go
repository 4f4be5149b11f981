package vorbis

import (
	"math"
	"slices"
)

const maxPoints = 65

// A floor is the outline of a spectrum, which the residue is multiplied by.
type floor interface {
	// read reports false if the channel is silent in this packet.
	read(r *bitReader, c *curve) bool
	apply(c *curve, spectrum []float32, long int)
}

// A curve is what a packet says of one channel's floor.
type curve struct {
	// Floor 1:
	y    [maxPoints]int
	used [maxPoints]bool

	// Floor 0:
	amplitude float64
	cosines   []float64
}

// floor1 is a line through points, in decibels.
type floor1 struct {
	partitions []*floorClass
	multiplier int
	points     []point
	sorted     []uint8 // the points by x
	gains      *[256]float32
}

type floorClass struct {
	dimensions, bits int
	master           *codebook
	books            [8]*codebook // nil reads as 0
}

type point struct {
	x         int
	low, high int // its neighbours among the earlier points
}

func (s *setup) readFloor1(r *bitReader) floor {
	f := &floor1{gains: &gains}
	classes, count := make([]floorClass, 16), 0
	for range r.read(5) {
		i := r.read(4)
		f.partitions, count = append(f.partitions, &classes[i]), max(count, i+1)
	}
	for i := range count {
		c := &classes[i]
		if c.dimensions, c.bits = r.read(3)+1, r.read(2); c.bits > 0 {
			c.master = s.book(r.read(8))
		}
		for j := range 1 << c.bits {
			if book := r.read(8); book > 0 {
				c.books[j] = s.book(book - 1)
			}
		}
	}
	f.multiplier = r.read(2) + 1
	xBits := r.read(4)
	f.points = []point{{x: 0}, {x: 1 << xBits}}
	for _, c := range f.partitions {
		for range c.dimensions {
			p := point{x: r.read(xBits), high: 1}
			for i, q := range f.points {
				switch {
				case q.x == p.x:
					s.fail("a floor has two points at %d", p.x)
				case q.x < p.x && q.x > f.points[p.low].x:
					p.low = i
				case q.x > p.x && q.x < f.points[p.high].x:
					p.high = i
				}
			}
			f.points = append(f.points, p)
		}
	}
	if len(f.points) > maxPoints {
		s.fail("a floor has %d points; the format allows %d", len(f.points), maxPoints)
	}
	for i := range f.points {
		f.sorted = append(f.sorted, uint8(i))
	}
	slices.SortFunc(f.sorted, func(a, b uint8) int { return f.points[a].x - f.points[b].x })
	return f
}

func (f *floor1) read(r *bitReader, c *curve) bool {
	if !r.flag() {
		return false
	}
	span := [...]int{256, 128, 86, 64}[f.multiplier-1]
	c.y[0], c.y[1] = r.read(width(span-1)), r.read(width(span-1))
	c.used[0], c.used[1] = true, true
	i := 2
	for _, class := range f.partitions {
		choices := 0
		if class.master != nil {
			if choices = class.master.readScalar(r); choices < 0 {
				return false
			}
		}
		for range class.dimensions {
			step := 0
			if book := class.books[choices&(1<<class.bits-1)]; book != nil {
				if step = book.readScalar(r); step < 0 {
					return false
				}
			}
			f.place(c, i, step, span)
			choices, i = choices>>class.bits, i+1
		}
	}
	return !r.ended()
}

// place sets a point by its step from the line between its neighbours. Steps
// go alternately down and up for as long as there is room on both sides.
func (f *floor1) place(c *curve, i, step, span int) {
	p := f.points[i]
	x0, x1 := f.points[p.low].x, f.points[p.high].x
	y := c.y[p.low] + int(int32((c.y[p.high]-c.y[p.low])*(p.x-x0))/int32(x1-x0))
	if c.used[i] = step != 0; step != 0 {
		c.used[p.low], c.used[p.high] = true, true
		switch above := span - y; {
		case step < 2*min(above, y):
			y += step>>1 ^ -(step & 1)
		case above > y:
			y = step
		default:
			y = span - 1 - step
		}
	}
	c.y[i] = min(max(y, 0), 255)
}

func (f *floor1) apply(c *curve, spectrum []float32, _ int) {
	x0, y0 := 0, min(c.y[0]*f.multiplier, 255)
	for _, i := range f.sorted[1:] {
		if !c.used[i] {
			continue
		}
		x1, y1 := f.points[i].x, min(c.y[i]*f.multiplier, 255)
		f.applyLine(spectrum[x0:min(x1, len(spectrum))], y0, y1-y0, x1-x0)
		if x0, y0 = x1, y1; x0 >= len(spectrum) {
			return
		}
	}
	f.applyLine(spectrum[x0:], y0, 0, 1)
}

// applyLine follows y + rise*x/run, rounded towards y. With 32 bits of fraction
// and the slope rounded up, that is exact for any run that the format allows.
func (f *floor1) applyLine(spectrum []float32, y, rise, run int) {
	level := int64(y) << 32
	slope := (int64(max(rise, -rise))<<32 + int64(run) - 1) / int64(run)
	if rise < 0 {
		level, slope = level+(1<<32-1), -slope
	}
	gains := f.gains
	for i := range spectrum {
		spectrum[i] *= gains[uint8(level>>32)]
		level += slope
	}
}

// nepers is the specification's value for ln(10)/20.
const nepers = 0.11512925

// gains rise by 140/256 dB a step, up to 1.
var gains = func() (t [256]float32) {
	for i := range t {
		t[i] = float32(math.Exp(nepers * 140 / 256 * float64(i-255)))
	}
	return t
}()
