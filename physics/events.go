package physics

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/registry"
)

// EventKind says what happened between two objects.
type EventKind uint8

// The kinds of event, in the order in which two objects have them in a tick.
const (
	Entered EventKind = iota // they began to touch, or to overlap if one is a trigger
	Struck                   // they hit each other
	Exited                   // they parted, or one lost its collider or was destroyed
)

// Event is the enter, hit or exit signal of two objects, for a system to read
// from [Plugin.Events]. Each object is a trigger, a static collider or a whole
// body, and may have been destroyed since.
type Event struct {
	Kind    EventKind
	Trigger bool // one of them is a trigger
	A, B    ecs.Entity

	// The rest is for Struck.
	ColliderA, ColliderB ecs.Entity // which of a body's colliders took the most
	Point                geom.Vec3
	Normal               geom.Vec3  // from A to B
	Impulse              float32    // in newton seconds
	Projectile           bool       // A is one, and is usually gone by now
	Owner                ecs.Entity // of the projectile
}

// Other returns the object that e met, or false if the event is not about e.
func (v Event) Other(e ecs.Entity) (ecs.Entity, bool) {
	switch e {
	case v.A:
		return v.B, true
	case v.B:
		return v.A, true
	}
	return ecs.Entity{}, false
}

// meeting sums up a step's events between the shapes of two objects.
type meeting struct {
	Event
	enters, exits int
	struck        bool
	strongest     float32
	bodies        [2]sim.BodyID // 0 for one that is gone
}

// tidings holds a tick's events until its signals go out.
type tidings struct {
	meetings []meeting
	index    map[[2]ecs.Entity]int
	events   []Event
	keys     []sim.Key
}

// declareSignals gives a component the signals that events become.
func declareSignals[T any](b registry.Builder[T]) registry.Builder[T] {
	return b.Signal("enter(other)", "It has begun to touch another object, or to overlap it if one of them is a trigger.").
		Signal("hit(other, impulse, point, normal)", "It has struck another object, with so many newton seconds. The normal points away from the other.").
		Signal("exit(other)", "It has parted from another object, which may have been destroyed.")
}

// speaker returns the object that stands for a collider in events: a trigger
// itself, or else its body.
func (p *Plugin) speaker(id sim.ColliderID) ecs.Entity {
	if p.sim.Collider(id).Trigger {
		return p.entityOf(p.sim.ColliderKey(id).Entity)
	}
	return p.entityOf(p.sim.BodyKey(p.sim.ColliderBody(id)))
}

// speakers is speaker for both sides of an event, whose colliders may be gone.
func (p *Plugin) speakers(v *sim.Event) (a, b ecs.Entity) {
	if !v.Trigger {
		return p.entityOf(v.BodyA), p.entityOf(v.BodyB)
	}
	idA, idB := p.sim.FindCollider(v.A), p.sim.FindCollider(v.B)
	if idA != 0 && p.sim.Collider(idA).Trigger || idB != 0 && !p.sim.Collider(idB).Trigger {
		return p.entityOf(v.A.Entity), p.entityOf(v.BodyB)
	}
	return p.entityOf(v.BodyA), p.entityOf(v.B.Entity)
}

// collectEvents turns the step's events, which are between shapes, into those
// between objects: a table enters with its first leg and exits with its last.
func (p *Plugin) collectEvents() {
	t, events := &p.tidings, p.sim.Events()
	if len(events) == 0 {
		return
	}
	for i := range events {
		p.meet(&events[i])
	}
	for i := range t.meetings {
		m := &t.meetings[i]
		plain := Event{Trigger: m.Trigger, A: m.A, B: m.B}
		now := p.touchingShapes(m)
		if m.enters > 0 && now-m.enters+m.exits <= 0 {
			p.announce(plain)
		}
		if m.struck {
			m.Kind = Struck
			p.announce(m.Event)
		}
		if plain.Kind = Exited; m.exits > 0 && now == 0 {
			p.announce(plain)
		}
		delete(t.index, [2]ecs.Entity{m.A, m.B})
	}
	t.meetings = t.meetings[:0]
}

func (p *Plugin) meet(v *sim.Event) {
	t := &p.tidings
	a, b := p.speakers(v)
	if p.wears(a, b) || p.wears(b, a) {
		return
	}
	keyA, keyB, normal := v.A, v.B, v.Normal
	if a.Bits() > b.Bits() {
		a, b, keyA, keyB, normal = b, a, keyB, keyA, normal.Neg()
	}
	i, found := t.index[[2]ecs.Entity{a, b}]
	if !found {
		i, t.index[[2]ecs.Entity{a, b}] = len(t.meetings), len(t.meetings)
		t.meetings = append(t.meetings, meeting{
			Event: Event{Trigger: v.Trigger, A: a, B: b}, bodies: [2]sim.BodyID{p.sim.FindBody(v.BodyA), p.sim.FindBody(v.BodyB)},
		})
	}
	switch m := &t.meetings[i]; v.Kind {
	case sim.Enter:
		m.enters++
	case sim.Exit:
		m.exits++
	case sim.Hit:
		if m.Impulse += v.Impulse; !m.struck || v.Impulse > m.strongest {
			m.struck, m.strongest, m.Point, m.Normal = true, v.Impulse, v.Point, normal
			m.ColliderA, m.ColliderB = p.entityOf(keyA.Entity), p.entityOf(keyB.Entity)
		}
	}
}

// touchingShapes counts the pairs of shapes by which two objects touch now.
func (p *Plugin) touchingShapes(m *meeting) (count int) {
	a, b := m.bodies[0], m.bodies[1]
	if a == 0 || b == 0 {
		return 0
	}
	if len(p.sim.Colliders(a)) == 1 && len(p.sim.Colliders(b)) == 1 && m.exits == 0 {
		return m.enters
	}
	if p.sim.Body(b).Kind > p.sim.Body(a).Kind {
		a = b // a floor touches very many
	}
	t := &p.tidings
	for _, own := range p.sim.Colliders(a) {
		t.keys = p.sim.Touching(t.keys[:0], p.sim.ColliderKey(own))
		for _, key := range t.keys {
			if id := p.sim.FindCollider(key); id != 0 {
				if other, ok := m.Other(p.speaker(own)); ok && other == p.speaker(id) {
					count++
				}
			}
		}
	}
	return count
}

// announce adds an event to those that go out after the hooks of afterStep.
func (p *Plugin) announce(v Event) { p.tidings.events = append(p.tidings.events, v) }

// signal sends the tick's events. A handler may change anything.
func (p *Plugin) signal() {
	t := &p.tidings
	for i := 0; i < len(t.events); i++ {
		v := t.events[i]
		p.Events.Send(v)
		p.tell(v.A, v.B, &v, v.Normal.Neg())
		p.tell(v.B, v.A, &v, v.Normal)
		if v.Kind == Struck && v.ColliderA != v.A {
			p.tell(v.ColliderA, v.B, &v, v.Normal.Neg())
		}
		if v.Kind == Struck && v.ColliderB != v.B {
			p.tell(v.ColliderB, v.A, &v, v.Normal)
		}
	}
	t.events = t.events[:0]
}

func (p *Plugin) tell(e, other ecs.Entity, v *Event, normal geom.Vec3) {
	r := p.app.Registry
	if !p.app.World.Alive(e) || !r.Heard(e) {
		return
	}
	name := [...]string{Entered: "enter", Struck: "hit", Exited: "exit"}[v.Kind]
	switch {
	case !p.Colliders.Has(e) && !p.Bodies.Has(e) && !slices.ContainsFunc(r.Signals(e), func(s registry.Signal) bool { return s.Name == name }):
		// It has lost the component, and with that the signal.
	case v.Kind == Struck:
		p.emit(e, name, other, float64(v.Impulse), v.Point, normal)
	default:
		p.emit(e, name, other)
	}
}

// emit delivers a signal of an entity, if that is still there.
func (p *Plugin) emit(e ecs.Entity, signal string, args ...any) {
	if p.app.World.Alive(e) {
		p.app.Fail(p.app.Registry.Emit(e, signal, args...))
	}
}

// Touching appends the objects that e touched or, as a trigger, held at the
// last step, each once, in the order of their ids.
func (p *Plugin) Touching(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	p.sync()
	body, ok := p.bodyOf(e)
	if !ok {
		return dst
	}
	t, start := &p.tidings, len(dst)
	for _, own := range p.sim.Colliders(body) {
		if key := p.sim.ColliderKey(own); key.Entity == e.Bits() || p.speaker(own) == e {
			t.keys = p.sim.Touching(t.keys[:0], key)
			for _, key := range t.keys {
				if id := p.sim.FindCollider(key); id != 0 {
					dst = append(dst, p.speaker(id))
				}
			}
		}
	}
	return distinct(dst, start)
}
