package shadow

import (
	"cmp"
	"slices"
)

const (
	// loyalty is how many times more important a lamp must be than another, to take its shadow.
	loyalty = 1.3
	// fadeSeconds is how long a shadow takes to go, and then the next to come.
	fadeSeconds = 0.25
)

// Claim is a lamp in view that would cast a shadow.
type Claim[Key comparable] struct {
	Key        Key // the same from frame to frame
	Lamp       int // the caller's
	Importance float32
	Strength   float32 // of the shadow that it is given, from 0 to 1
}

// Budget gives shadows to the most important lamps, and fades them as they change hands.
type Budget[Key comparable] struct {
	holders, spare []Claim[Key]
}

// Grant returns at most n of the claims, which it reorders. The result is valid until the next call.
func (b *Budget[Key]) Grant(claims []Claim[Key], n int, seconds float32) []Claim[Key] {
	for i := range claims {
		c := &claims[i]
		c.Strength = -1
		for _, h := range b.holders {
			if h.Key == c.Key {
				c.Importance, c.Strength = c.Importance*loyalty, h.Strength
			}
		}
	}
	slices.SortFunc(claims, func(a, b Claim[Key]) int {
		return cmp.Or(cmp.Compare(b.Importance, a.Importance), cmp.Compare(a.Lamp, b.Lamp))
	})
	// A lamp that finds a place free has its shadow at once, since it has most likely just come into view.
	next, step, first := b.spare[:0], seconds/fadeSeconds, float32(1)
	for rank, c := range claims {
		switch {
		case c.Strength < 0 || len(next) == n:
		case rank < n:
			c.Strength = min(c.Strength+step, 1)
			next = append(next, c)
		case c.Strength > step:
			c.Strength -= step
			next = append(next, c)
		default:
			first = 0
		}
	}
	for _, c := range claims[:min(n, len(claims))] {
		if c.Strength < 0 && len(next) < n {
			c.Strength = first
			next = append(next, c)
		}
	}
	b.holders, b.spare = next, b.holders
	return next
}
