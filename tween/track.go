package tween

import (
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drive"
)

// slack covers the rounding by which a sum of ticks falls short of a duration.
const slack = 1e-9

// track moves one member. It is saved, so it names what it refers to.
type track struct {
	Tween                 uint64 // the number of the call that started it; 0 once it has ended
	Entity                ecs.Entity
	Time                  float64 // negative during the delay
	Seconds, Plays        float64
	Begun, Loop, PingPong bool
	From, To              [4]float64
	Component, Member     string
	Ease                  string
	Lane                  string // "" for the whole member
}

func (t *track) slot() slot { return slot{t.Entity, t.Component, t.Member, t.Lane} }

// progress returns where the track is between From (0) and To (1), before easing.
func (t *track) progress() (x float64, over bool) {
	legs := 1.0
	if t.PingPong {
		legs = 2
	}
	if !t.Loop && !(t.Time+slack < t.Seconds*t.Plays*legs) {
		return 2 - legs, true
	}
	if x = t.Time / t.Seconds; x <= 1 {
		return x, false
	}
	// A play that ends on a tick shows its end there, not the next one's start.
	x -= float64(legs * math.Floor((t.Time-slack)/t.Seconds/legs))
	if t.PingPong && x > 1 {
		x = 2 - x
	}
	return x, false
}

// binding is what a track's names stand for.
type binding struct {
	drive.Target // its Member is nil if a save names one that is gone
	ease         Ease
}

func (b *binding) between(from, to *drive.Numbers, progress float64) drive.Numbers {
	x := b.ease.At(progress)
	switch x {
	case 0:
		return *from
	case 1:
		return *to
	}
	v := b.Kind.Mix(from, to, x)
	b.Fit(&v)
	return v
}
