package tween

import (
	"math"
	"reflect"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// slack covers the rounding by which a sum of ticks falls short of a duration.
const slack = 1e-9

// track moves one member. It is saved, so it names what it refers to.
type track struct {
	Tween             uint64 // the number of the call that started it; 0 once it has ended
	Entity            ecs.Entity
	Time              float64 // negative during the delay
	Seconds, Plays    float64
	Begun, Loop, Yoyo bool
	From, To          [4]float64
	Component, Member string
	Ease              string
}

func (t *track) slot() slot { return slot{t.Entity, t.Component, t.Member} }

// progress returns where the track is between From (0) and To (1), before easing.
func (t *track) progress() (x float64, over bool) {
	legs := 1.0
	if t.Yoyo {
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
	if t.Yoyo && x > 1 {
		x = 2 - x
	}
	return x, false
}

// binding is what a track's names stand for.
type binding struct {
	member          *registry.Member // nil if a save names one that is gone
	ease            Ease
	rotation, whole bool
	least, most     float64
}

func bind(m *registry.Member, ease Ease) binding {
	b := binding{member: m, ease: ease, least: m.Min, most: m.Max}
	switch lanes := m.Lanes(); {
	case m.Kind == registry.Method:
		return binding{}
	case len(lanes) == 4 && lanes[0] == "r":
		b.least = max(b.least, 0)
	case len(lanes) == 4:
		b.rotation = true
	case lanes == nil:
		b.whole = m.Type.Kind() != reflect.Float32 && m.Type.Kind() != reflect.Float64
	}
	return b
}

func (b *binding) between(from, to *[4]float64, progress float64) (v [4]float64) {
	x := b.ease.At(progress)
	switch {
	case x == 0:
		return *from
	case x == 1:
		return *to
	case b.rotation:
		q := quat(from).Slerp(quat(to), float32(x))
		return [4]float64{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)}
	}
	for i := range v {
		if v[i] = from[i] + float64((to[i]-from[i])*x); v[i] < b.least {
			v[i] = b.least
		} else if v[i] > b.most {
			v[i] = b.most
		}
	}
	if b.whole {
		v[0] = math.Round(v[0])
	}
	return v
}

func quat(v *[4]float64) geom.Quat {
	return geom.Quat{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2]), W: float32(v[3])}
}
