package drawlist

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Order is a way to sort by depth.
type Order uint8

// The orders.
const (
	// FarToNear orders every instance, and splits calls where they interleave.
	FarToNear Order = iota
	// NearToFar orders each call's instances, and the calls by their nearest. It splits none, since what
	// is solid looks the same in any order.
	NearToFar
)

// Sorter orders calls by the depth of their instances' centres. It sorts 8-byte keys, a depth above an
// index. The zero value is ready.
type Sorter struct {
	keys, spare []uint64
	items       []item
	next        []int // by call, where its next row goes, counted from 1
	rows        []uint32
	calls       []Call
}

type item struct{ call, row uint32 }

// Sort returns the calls as a camera should draw them, and leaves its arguments as they are. Equals keep
// their order. The result is valid until the next Sort.
func (s *Sorter) Sort(calls []Call, camera *geom.Affine, order Order) []Call {
	s.keys, s.items, s.calls = s.keys[:0], s.items[:0], emptied(s.calls)
	_, _, back := camera.Axes()
	if order == NearToFar {
		back = back.Neg()
	}
	for i := range calls {
		c := &calls[i]
		for _, row := range c.Rows {
			m, look := c.Table.Row(row)
			center := m.Point(geom.V3(c.Center.X*look.Scale.X, c.Center.Y*look.Scale.Y, c.Center.Z*look.Scale.Z))
			s.keys = append(s.keys, uint64(ordered(center.Dot(back)))<<32|uint64(len(s.items)))
			s.items = append(s.items, item{uint32(i), row})
		}
	}
	s.sortKeys()
	if s.rows = slices.Grow(s.rows[:0], len(s.keys))[:len(s.keys)]; order == FarToNear {
		s.split(calls)
	} else {
		s.regroup(calls)
	}
	return s.calls
}

func (s *Sorter) split(calls []Call) {
	start := 0
	for i, key := range s.keys {
		it := s.items[uint32(key)]
		if s.rows[i] = it.row; i+1 == len(s.keys) || s.items[uint32(s.keys[i+1])].call != it.call {
			s.calls = append(s.calls, calls[it.call])
			s.calls[len(s.calls)-1].Rows, start = s.rows[start:i+1], i+1
		}
	}
}

func (s *Sorter) regroup(calls []Call) {
	s.next = slices.Grow(s.next[:0], len(calls))[:len(calls)]
	clear(s.next)
	taken := 0
	for _, key := range s.keys {
		it := s.items[uint32(key)]
		if s.next[it.call] == 0 {
			c := calls[it.call]
			c.Rows, s.next[it.call] = s.rows[taken:taken+len(c.Rows)], taken+1
			s.calls, taken = append(s.calls, c), taken+len(c.Rows)
		}
		s.rows[s.next[it.call]-1] = it.row
		s.next[it.call]++
	}
}

// ordered returns an integer that orders as the float does.
func ordered(v float32) uint32 {
	bits := math.Float32bits(v + 0) // which makes the two zeros one
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// sortKeys is a radix sort of the upper halves, a byte at a time.
func (s *Sorter) sortKeys() {
	const fewestForRadix = 128
	if len(s.keys) < fewestForRadix {
		slices.Sort(s.keys)
		return
	}
	s.spare = slices.Grow(s.spare[:0], len(s.keys))[:len(s.keys)]
	for shift := 32; shift < 64; shift += 8 {
		var next [256]int
		for _, key := range s.keys {
			next[uint8(key>>shift)]++
		}
		total := 0
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, key := range s.keys {
			digit := uint8(key >> shift)
			s.spare[next[digit]] = key
			next[digit]++
		}
		s.keys, s.spare = s.spare, s.keys
	}
}
