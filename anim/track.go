package anim

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// maxPasses bounds how often a clip goes round in one tick, as far as its events
// and root motion go.
const maxPasses = 1024

// track is one playing of a clip or blend space.
type track struct {
	Clip string // "" plays nothing
	Time float64
	Step float64 // of the last tick, in the direction that it ended in

	Played, Before float64   // passes through the clip, now and a tick ago
	At, WasAt      geom.Vec2 // in a blend space, likewise

	Speed   float32
	Share   float32 // its weight when the cross-fade started
	FadeOut float32 // how much of a one-shot's clock it fades over; 0 for any other
	Serial  uint32
	Laps    uint32
	Mode    Mode
	Back    bool // on the way back of a ping-pong
	Begun   bool // so an event at Time has been sent
	Done    bool
}

// fold brings a time within a length. What is not a number becomes 0.
func fold(time, length float64, mode Mode) float64 {
	switch {
	case time >= 0 && time <= length:
		return time
	case mode == Once && time > 0:
		return length
	case mode == Once || length == 0 || !finite(time):
		return 0
	case mode == PingPong:
		return math.Abs(math.Remainder(time, 2*length))
	}
	if time = math.Mod(time, length); time < 0 {
		time += length
	}
	return time
}

func (t *track) seek(time float64, m *motion) {
	if t.Time, t.Step, t.Begun, t.Done = time, 0, false, false; m != nil {
		if t.Time = fold(time, m.length, t.Mode); t.Mode == Loop && t.Time == m.length {
			t.Time = 0
		}
	} else if !finite(time) {
		t.Time = 0
	}
}

// shown returns the clock a part of a tick ago.
func (t *track) shown(back float64, m *motion) float64 {
	return fold(t.Time-float64(back*t.Step), m.length, t.Mode)
}

// backward reports whether the clock runs down at an animator's speed.
func (t *track) backward(speed float32) bool { return (t.Speed < 0) != (speed < 0) != t.Back }

// remaining returns how far a time is from the end that t is going to.
func (t *track) remaining(time float64, m *motion, speed float32) float64 {
	if t.backward(speed) {
		return time
	}
	return m.length - time
}

func (t *track) passes(m *motion, speed float32) float64 {
	return float64(t.Laps) + 1 - t.remaining(t.Time, m, speed)/m.length
}

// presence is what a one-shot's fade out leaves of its weight.
func (t *track) presence(back float64, m *motion, speed float32) float32 {
	if m == nil {
		return 0
	} else if t.FadeOut <= 0 {
		return 1
	}
	return min(float32(t.remaining(t.shown(back, m), m, speed))/t.FadeOut, 1)
}

// stride is one track's part of a tick.
type stride struct {
	*track
	motion *motion // nil if it plays nothing
	layer  string
	heard  bool    // whether it sends its markers
	leads  bool    // whether it says that it has ended
	weight float32 // in the root motion

	shares shares
	turned float32 // by the passes so far
}

// advance moves a track on by some seconds of its animator.
func (c *character) advance(s *stride, seconds float64) {
	t, m := s.track, s.motion
	t.Step, t.Before, t.WasAt = 0, t.Played, t.At
	if t.Back = t.Back && t.Mode == PingPong; m != nil && m.blend != nil {
		c.follow(t, m.blend, math.Abs(seconds))
	}
	left := math.Abs(seconds * float64(t.Speed))
	if m != nil {
		m.share(t.At, &s.shares)
		t.Time, left = fold(t.Time, m.length, t.Mode), float64(left*m.rate(&s.shares))
	}
	if !(left > 0 && finite(left)) {
		return
	}
	var done bool
	if m == nil || m.length == 0 {
		if m != nil && !t.Begun {
			c.sweep(s, 0, 0, true)
		}
		t.Laps++
		t.Played, done = float64(t.Laps), t.Mode == Once
	} else {
		t.Before = t.passes(m, c.Speed) // which a seek may have changed
		done = c.walk(s, left)
		t.Played = t.passes(m, c.Speed)
	}
	if done && (!t.Done || t.Step != 0) && s.leads && m != nil {
		c.send(ClipFinishedSignal, t.Clip, s.layer)
	}
	t.Begun, t.Done = true, done
}

// follow moves a track's place in a blend space towards the parameters'.
func (c *character) follow(t *track, b *blendPlan, seconds float64) {
	to := c.placeIn(b)
	if b.smooth > 0 && t.At != to && t.Begun && t.At.IsFinite() {
		if x := float32(seconds) / b.smooth; x > 0 {
			// The start of the series of exp(x), which is far quicker and near enough.
			growth := 1 + float32(x*(1+float32(x*(0.5+x/6))))
			t.At = to.Add(t.At.Sub(to).Mul(1 / growth))
		}
		if off := t.At.Sub(to); off.Dot(off) > 1e-10 { // nearer, it would keep a clip in the mix for nothing
			return
		}
	}
	if t.At = to; !t.Begun {
		t.WasAt = to
	}
}

func (c *character) placeIn(b *blendPlan) (at geom.Vec2) {
	if at.X = geom.Clamp(c.state.Parameters[b.x].Value, -farthest, farthest); b.y != noParameter {
		at.Y = geom.Clamp(c.state.Parameters[b.y].Value, -farthest, farthest)
	}
	return at
}

// walk moves the clock over a distance, from one end of the clip to the next, and
// reports whether it has stopped at one.
func (c *character) walk(s *stride, distance float64) (done bool) {
	t, length := s.track, s.motion.length
	if most := maxPasses * length; distance > most {
		distance = most + math.Mod(distance, 2*length)
	}
	for left, inclusive := distance, !t.Begun; ; {
		from, end, sign := t.Time, length, 1.0
		if t.backward(c.Speed) {
			end, sign = 0, -1
		}
		t.Time, t.Step = from+float64(sign*left), sign*distance
		if sign*(end-t.Time) > 0 {
			c.sweep(s, from, t.Time, inclusive)
			return false
		}
		c.sweep(s, from, end, inclusive)
		switch t.Time, left = end, max(left-math.Abs(end-from), 0); t.Mode {
		case Once:
			t.Step = end - from
			return true
		case PingPong:
			t.Back, inclusive = !t.Back, false
		default:
			t.Time, inclusive = length-end, true
		}
		t.Laps++
	}
}

// sweep does all that happens between two times of one pass. A marker at to counts,
// and one at from only if inclusive.
func (c *character) sweep(s *stride, from, to float64, inclusive bool) {
	if s.weight > 0 && from != to {
		c.carry(s, from, to)
	}
	if !s.heard {
		return
	}
	pass := func(k *marker) {
		if k.time >= min(from, to) && k.time <= max(from, to) && (inclusive || k.time != from) && k.heard(&s.shares) {
			c.send(EventSignal, k.name, s.layer)
		}
	}
	markers := s.motion.markers
	if to < from {
		for i := range slices.Backward(markers) {
			pass(&markers[i])
		}
		return
	}
	for i := range markers {
		pass(&markers[i])
	}
}
