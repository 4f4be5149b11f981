package solve

import (
	"math/bits"
	"slices"
)

const (
	// colours is how many sets the contacts are dealt into, in each of which no
	// two share a movable body. What fits in none overflows: those contacts get
	// a block each, and are solved one after another.
	colours  = 32
	overflow = colours

	hardSpeed = 0.5 // m/s
)

// span is a range of blocks.
type span struct {
	lo, hi int
	serial bool // its blocks may share bodies
}

// colour deals the contacts into blocks, greedily in the order given. Those
// with an immovable body take the last colours, so that the ground has the
// last word and nothing is pressed through it.
func (s *Solver) colour() {
	var counts [colours + 1][2]int // plain contacts, and those with needs
	s.classes = resize(s.classes, len(s.contacts))
	for i := range s.contacts {
		c := &s.contacts[i]
		a, b := &s.links[c.A+1], &s.links[c.B+1]
		free := ^(a.colours | b.colours)
		colour := bits.TrailingZeros32(free)
		if free != 0 && (!a.movable || !b.movable) {
			colour = bits.Len32(free) - 1
		}
		a.take(colour)
		b.take(colour)
		s.classes[i] = class{uint8(colour), s.needsOf(c)}
		counts[colour][min(s.classes[i].needs, 1)] += stride(colour)
	}

	// Contacts with needs sit together, so that few blocks take the extra work.
	var next [colours + 1][2]int // lane, counted through all blocks
	blocks := 0
	s.spans = s.spans[:0]
	for i := range counts {
		colour := (i + overflow) % len(counts) // the overflow goes first
		if n := (counts[colour][0] + counts[colour][1] + lanes - 1) / lanes; n > 0 {
			next[colour] = [2]int{blocks * lanes, blocks*lanes + counts[colour][0]}
			s.spans = append(s.spans, span{blocks, blocks + n, colour == overflow})
			blocks += n
		}
	}
	s.members = resize(s.members, blocks*lanes)
	for i := range s.members {
		s.members[i] = -1
	}
	s.blocks, s.needs = resize(s.blocks, blocks), resize(s.needs, blocks)
	clear(s.needs)
	for i, c := range s.classes {
		lane := &next[c.colour][min(c.needs, 1)]
		s.members[*lane] = int32(i)
		s.needs[*lane/lanes] |= c.needs
		*lane += stride(int(c.colour))
	}
}

// class decides where a contact sits.
type class struct {
	colour uint8
	needs  need
}

// need is a set of the kinds of work that not every contact takes.
type need uint8

const (
	landing need = 1 << iota
	rolling
	bouncing
)

func (s *Solver) needsOf(c *Contact) (n need) {
	if s.hard(c) {
		n |= landing
	}
	if c.Rolling > 0 {
		n |= rolling
	}
	if c.Restitution > 0 {
		n |= bouncing
	}
	return n
}

// stride is the number of lanes that a contact of a colour takes.
func stride(colour int) int {
	if colour == overflow {
		return lanes
	}
	return 1
}

// hard reports whether a contact has several points, and closes fast enough to
// need them solved together.
func (s *Solver) hard(c *Contact) bool {
	a, b := &s.ground, &s.ground
	if c.A != Static {
		a = &s.bodies[c.A]
	}
	if c.B != Static {
		b = &s.bodies[c.B]
	}
	closing := a.Velocity.Sub(b.Velocity).Dot(c.Normal)
	if !(closing > hardSpeed) || c.Count == 1 {
		return false
	}
	// Bodies that turn together may close at their centres and not where they touch.
	p := &c.Points[0]
	return closing+a.Spin.Cross(p.AnchorA).Sub(b.Spin.Cross(p.AnchorB)).Dot(c.Normal) > hardSpeed
}

// link is how a body is tied to others.
type link struct {
	colours uint32 // of its contacts, if it is movable
	movable bool
	touched bool
	jointed bool
}

func (l *link) take(colour int) {
	l.touched = true
	if l.movable && colour != overflow {
		l.colours |= 1 << colour
	}
}

// free reports whether nothing but its own momentum and forces move the body.
func (l *link) free() bool { return !l.touched && !l.jointed }

// seat points a block's lanes at its contacts and their bodies.
func (s *Solver) seat(index int) {
	b := &s.blocks[index]
	spare := int32(len(s.links) + index)
	target := func(state int32) int32 {
		if s.links[state].movable {
			return state
		}
		return spare
	}
	b.used = 0
	for l, member := range s.members[index*lanes:][:lanes] {
		if member < 0 {
			b.contact[l], b.count[l] = b.contact[0], 0
			b.readA[l], b.readB[l], b.writeA[l], b.writeB[l] = 0, 0, spare, spare
			continue
		}
		c := &s.contacts[member]
		b.used++
		b.hard[l] = float32(s.classes[member].needs & landing)
		b.contact[l], b.count[l], b.staticB[l] = member, float32(c.Count), pick(c.B == Static, 1, 0)
		b.readA[l], b.readB[l], b.writeA[l], b.writeB[l] = c.A+1, c.B+1, target(c.A+1), target(c.B+1)
	}
}

// resize returns n elements, which hold anything.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
