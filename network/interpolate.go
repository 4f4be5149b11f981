package network

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

// Times in seconds.
const (
	// mostGuessed is how far motion is carried on past the last that was heard.
	mostGuessed = 0.2
	// mostMargin bounds how far behind a bad connection puts the replicas.
	mostMargin = 0.5
	// mostDrift is the error at which the clock jumps, rather than catches up.
	mostDrift = 0.5
	// mendTime is how long a wrong guess takes to fade to about a third.
	mendTime = 0.1
)

// showClock chooses the frame that replicas show: far enough behind the newest that
// the next has nearly always arrived. It runs on ticks, so a replay has it too.
type showClock struct {
	shown    float64
	newest   float64 // as expected from the recent past
	variance float64
}

func (c *showClock) advance(dt, frameSeconds, newest float64) {
	step := dt / frameSeconds
	c.newest += step
	miss, share := newest-c.newest, min(dt/2, 1)
	if c.shown == 0 || math.Abs(miss) > max(mostDrift/frameSeconds, 2) {
		c.newest, c.variance, miss = newest, max(c.variance, 0.25), 0
	}
	c.newest += float64(miss * min(2*share, 1))
	c.variance += float64((float64(miss*miss) - c.variance) * share)
	target := c.newest - 0.5 - min(float64(3*math.Sqrt(c.variance)), max(mostMargin/frameSeconds, 1))
	behind := target - c.shown - step
	if c.shown == 0 || behind > mostDrift/frameSeconds {
		c.shown = max(target, math.SmallestNonzeroFloat64)
		return
	}
	// Within a tenth, a change of pace is hard to see; far ahead, it waits.
	pace := 1 + max(-0.1, min(float64(behind*frameSeconds), 0.1))
	if behind < -mostDrift/frameSeconds {
		pace = 0.5
	}
	c.shown = max(c.shown, min(c.shown+float64(step*pace), newest+mostGuessed/frameSeconds))
}

// lanes are a Transform's numbers: position, rotation, scale.
type lanes [10]float32

const guessedLanes = 7 // a guessed scale could turn an entity inside out

func lanesOf(t *scene.Transform) lanes {
	p, q, s := t.Position, t.Rotation.Normalize(), t.Scale
	return lanes{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, s.X, s.Y, s.Z}
}

func (l *lanes) rotation() geom.Quat { return geom.Quat{X: l[3], Y: l[4], Z: l[5], W: l[6]} }

func (l *lanes) transform() scene.Transform {
	return scene.Transform{Position: geom.V3(l[0], l[1], l[2]), Rotation: l.rotation().Normalize(), Scale: geom.V3(l[7], l[8], l[9])}
}

// pose is where an entity was in one frame.
type pose struct {
	lanes
	frame, since  float64
	jumped        int64
	known, moving bool
}

// continues reports whether the entity went from one pose to the next without a jump.
func (a *pose) continues(b *pose) bool { return b != nil && a.known && b.known && a.jumped == b.jumped }

// span returns the frames between which the entity moved from a to b.
func (a *pose) span(b *pose) (start, end float64) {
	if start, end = a.frame, b.frame; !b.moving && b.since > start {
		end = min(end, b.since)
	}
	switch {
	case a.moving:
	case b.moving:
		start = max(start, min(b.since, end-1))
	default:
		start = max(start, end-1)
	}
	return start, end
}

// track is a replica's way through its poses.
type track struct {
	last     pose
	velocity [guessedLanes]float32 // per frame, as it came to last
	error    lanes                 // of guesses, still fading
	guessing bool                  // it was last shown without a next pose
	shown    bool                  // the Transform is at rest where it belongs
}

// reach makes p the last pose, and reports whether that was a jump.
func (t *track) reach(p *pose) (jumped bool) {
	jumped, t.velocity = !t.last.continues(p), [guessedLanes]float32{}
	if jumped {
		t.error = lanes{}
	} else if t.last.moving && p.moving { // a single step is no speed
		for i := range t.velocity {
			t.velocity[i] = (p.lanes[i] - t.last.lanes[i]) / float32(p.frame-t.last.frame)
		}
	}
	t.last, t.shown = *p, false
	return jumped
}

// at returns the place in a frame from the last pose on. next may be nil, and
// mostAhead is in frames.
func (t *track) at(frame float64, next *pose, mostAhead float64) lanes {
	l := t.last.lanes
	if !t.last.continues(next) {
		ahead := float32(max(0, min(frame-t.last.frame, mostAhead)))
		for i, v := range t.velocity {
			l[i] += float32(v * ahead)
		}
		return l
	}
	start, end := t.last.span(next)
	share := float32(max(0, min((frame-start)/(end-start), 1)))
	for i := range l {
		l[i] += float32((next.lanes[i] - l[i]) * share)
	}
	return l
}

// mend adds what is left of the error to a place, and reports whether any is.
func (t *track) mend(l *lanes, dt float64) (left bool) {
	const unseen = 1e-4
	keep := float32(max(0, 1-dt/mendTime))
	for i := range l {
		if t.error[i] *= keep; !(t.error[i] > unseen || t.error[i] < -unseen) || math.IsInf(float64(t.error[i]), 0) {
			t.error[i] = 0
		}
		l[i], left = l[i]+t.error[i], left || t.error[i] != 0
	}
	return left
}
