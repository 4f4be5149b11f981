package keyframes

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drive"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

const (
	// slack covers the rounding by which a sum of ticks falls short of a key's time.
	slack = 1e-9
	// mostLaps bounds the passes through a clip whose events one tick gives. It is
	// even, so that a ping-pong keeps its direction.
	mostLaps = 256
)

// notice is a signal to give once all timelines have moved.
type notice struct {
	e     ecs.Entity
	event string // "" for the end
}

func (p *Plugin) advance(systems.Tick) {
	dt := 1 / float64(p.app.Systems.TickRate())
	// A property's setter may make and destroy entities.
	p.list = p.list[:0]
	for rows := range p.all.Chunks() {
		p.list = append(p.list, rows.Entities()...)
	}
	for _, e := range p.list {
		if t := p.Timelines.Get(e); t != nil {
			p.step(e, t, dt)
		}
	}
	for _, n := range p.notices {
		switch r := p.app.Registry; {
		case !p.Timelines.Has(n.e) || !r.Heard(n.e):
		case n.event == "":
			p.app.Fail(r.Emit(n.e, "finished"))
		default:
			p.app.Fail(r.Emit(n.e, "event", n.event))
		}
	}
	p.notices = p.notices[:0]
	p.settle()
}

func (p *Plugin) step(e ecs.Entity, t *Timeline, dt float64) {
	b := p.bindings.Get(e)
	if err := p.bind(e, t, b); err != nil {
		p.fail(e, err)
	}
	c, s := b.clip, &t.State
	if c == nil {
		return
	}
	if t.Time != s.Shown {
		t.Time, s.Written, s.Moved = c.fit(t.Time, t.Mode), false, false
	}
	wrapped := false
	if step := float64(t.Speed) * dt; !t.Paused && step != 0 && step-step == 0 {
		wrapped = p.move(e, t, c, step)
	}
	finished := c.isOver(t) && (s.Finished || !t.Paused)
	if finished && !s.Finished {
		p.notices = append(p.notices, notice{e: e})
		p.release(e, true)
	}
	s.Finished = finished
	p.show(e, t, b, wrapped)
}

// fail reports a mistake once in a tick, however large the crowd that shares it.
func (p *Plugin) fail(e ecs.Entity, err error) {
	if tick := p.app.Systems.Clock().Tick + 1; p.failed.tick != tick || p.failed.clip != p.bindings.Read(e).clip {
		p.failed.tick, p.failed.clip = tick, p.bindings.Read(e).clip
		p.app.Fail(fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err))
	}
}

// fit brings any time into the clip.
func (c *clip) fit(time float64, mode Mode) float64 {
	switch {
	case !(time > 0):
		return 0
	case mode == Loop && time > c.duration && c.duration > 0 && time < math.MaxFloat64:
		return math.Mod(time, c.duration)
	}
	return min(time, c.duration)
}

func (c *clip) isOver(t *Timeline) bool {
	if t.Speed < 0 {
		return t.Mode == Once && t.Time <= 0
	}
	return t.Mode == Once && t.Time >= c.duration
}

// move takes the time on, notes the events on the way, and reports whether a loop
// started again.
func (p *Plugin) move(e ecs.Entity, t *Timeline, c *clip, step float64) (wrapped bool) {
	s := &t.State
	s.Returning = s.Returning && t.Mode == PingPong
	left, back := math.Abs(step), step < 0 != s.Returning
	if most := mostLaps * c.duration; left > most && most > 0 {
		left = most + math.Mod(left, 2*c.duration)
	}
	for {
		from, end, to := t.Time, c.duration, t.Time+left
		if back {
			end, to = 0, t.Time-left
		}
		room := math.Abs(end - from)
		if left >= room-slack {
			to = end
		}
		p.pass(e, c, from, to, back, !s.Moved)
		t.Time, s.Moved = to, true
		// A pass that ends on a tick shows its end there, not the next one's start.
		if left -= room; left <= slack || t.Mode == Once || c.duration <= slack {
			return wrapped
		}
		if t.Mode == PingPong {
			back, s.Returning = !back, !s.Returning
		} else {
			t.Time, s.Moved, wrapped = c.duration-end, false, true
		}
	}
}

// pass notes the events after from, or at it too, up to and at another time.
func (p *Plugin) pass(e ecs.Entity, c *clip, from, to float64, back, atStart bool) {
	if len(c.events) == 0 {
		return
	}
	behind := slack
	if atStart {
		behind = -slack
	}
	low, high := from+behind, to+slack
	if back {
		low, high = to-slack, from-behind
	}
	i, _ := slices.BinarySearchFunc(c.events, low, func(e Event, time float64) int { return cmp.Compare(e.Time, time) })
	first := len(p.notices)
	for ; i < len(c.events) && c.events[i].Time < high; i++ {
		p.notices = append(p.notices, notice{e, c.events[i].Name})
	}
	if back {
		slices.Reverse(p.notices[first:])
	}
}

// show writes the values that differ from those at the time last shown. After it,
// t and b may have moved.
func (p *Plugin) show(e ecs.Entity, t *Timeline, b *binding, wrapped bool) {
	before, time, source, w := t.State, t.Time, t.Source, p.app.World
	if t.State.Shown, t.State.Written = time, true; before.Written && before.Shown == time {
		return
	}
	clip, links := b.clip, b.links
	for n := range links {
		l, fresh := &links[n], !before.Written
		if !w.Alive(l.e) || l.curve == nil {
			if fresh = p.relink(e, l, &clip.tracks[n]); !fresh {
				continue
			}
			before.remember(n, l.e)
		}
		c := l.curve
		i := c.index(time + slack)
		if fresh || i < 0 || !c.points[i].moving || c.Kind == drive.Whole || c.placement && before.Shown < c.points[i].time || wrapped {
			changed, jumped := c.compare(before.Shown, time, i, wrapped)
			if !changed && !fresh {
				continue
			}
			if c.placement && (jumped || fresh) {
				p.scene.Teleport(l.e)
			}
		}
		// A value between keys that is refused, as an overshoot may be, is left out.
		if err := c.write(l.e, i, max(time, c.points[max(i, 0)].time)); err != nil && p.Timelines.Has(e) &&
			(fresh || i < 0 || !c.points[i].moving) && w.Has(l.e, c.Member.Owner.ID) {
			p.fail(e, clip.about(source, n, err))
		}
	}
}

// relink looks again for a target that was missing, or has been destroyed.
func (p *Plugin) relink(owner ecs.Entity, l *link, t *track) bool {
	if p.app.World.Alive(l.e) {
		return false
	}
	e, found := p.app.Registry.Deref(owner, registry.Ref(cmp.Or(t.Path, ".")))
	if found {
		l.e = e
		l.curve, _ = p.curveOf(owner, e, t)
	}
	return found && l.curve != nil
}

// compare reports whether the value changes between two times, of which the
// second has index i, and whether it does so at a stroke.
func (c *curve) compare(from, to float64, i int, wrapped bool) (changed, jumped bool) {
	j, p := c.index(from+slack), c.points
	if c.Kind == drive.Other {
		return max(i, 0) != max(j, 0), true
	}
	if i == j && (i < 0 || !p[i].moving) || c.at(i, to) == c.at(j, from) {
		return false, false
	}
	if wrapped {
		return true, c.Member.Name == "position" && p[0].value != p[len(p)-1].value
	}
	for k := max(min(i, j), 0); k < max(i, j); k++ {
		jumped = jumped || c.style == Step || p[k].time == p[k+1].time
	}
	return true, jumped
}
