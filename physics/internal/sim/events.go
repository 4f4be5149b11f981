package sim

import "github.com/carina-engine/carina/geom"

// hitSpeed is the least closing speed that makes a Hit.
const hitSpeed = 0.5

// EventKind says what happened between two colliders.
type EventKind uint8

// The kinds of event. Falling asleep causes none.
const (
	Enter EventKind = iota // they began to touch, or to overlap if one is a trigger
	Hit                    // they struck each other; one for each blow, after any Enter
	Exit                   // they parted, or one was removed
)

// Event is something that happened between two colliders, of which A has the
// lower key.
type Event struct {
	Kind         EventKind
	Trigger      bool // one of them is a trigger
	A, B         Key
	BodyA, BodyB uint64 // the keys of their bodies

	// The rest is zero for an Exit and for triggers.
	Point   geom.Vec3
	Normal  geom.Vec3 // from A to B
	Impulse float32   // along the normal; for a Hit, that of the whole blow
	Speed   float32   // at which they were closing
}

func (p *pair) struck() bool { return p.impulse > 0 && p.speed >= hitSpeed }

func (p *pair) hasNews() bool {
	return p.touches != p.touching || p.touching && (p.struck() || p.owed.speed > 0 || p.trigger != p.sensing)
}

// report adds a pair's events.
func (w *World) report(p *pair) {
	_, _, a, b := w.ends(p)
	e := Event{Trigger: p.sensing, A: p.keys[0], B: p.keys[1], BodyA: a.key, BodyB: b.key}
	if p.solved && p.speed > 0 {
		e.Point, e.Normal, e.Speed = p.point, p.normal, p.speed
	} else if len(p.patches) > 0 {
		m, on := &p.patches[0], p.baseOf(a, b)
		for _, pt := range m.points[:m.count] {
			e.Point = e.Point.Add(pt.anchors[p.base].Mul(1 / float32(m.count)))
		}
		e.Point, e.Normal = on.Pose.Point(e.Point), on.axes.out(m.normal)
	}
	e.Impulse = p.impulse
	hit := e
	hit.Kind = Hit
	owed := p.owed
	if p.owed = (blow{}); owed.speed > 0 && len(p.patches) > 0 {
		hit.Impulse, hit.Speed = hit.Impulse+owed.impulse, max(hit.Speed, owed.speed)
		w.events = append(w.events, hit)
	}
	if p.touching && (!p.touches || p.trigger != p.sensing) {
		w.events = append(w.events, Event{Kind: Exit, Trigger: p.trigger, A: e.A, B: e.B, BodyA: p.owners[0], BodyB: p.owners[1]})
		p.touching, p.trigger, p.owners = false, false, [2]uint64{}
	}
	if p.touches && !p.touching {
		w.events = append(w.events, e)
		p.touching, p.trigger, p.owners = true, p.sensing, [2]uint64{a.key, b.key}
	}
	if !p.struck() || owed.speed > 0 {
		return
	}
	// A blow that falls at the very end of a step is finished by the next.
	if a.velocityAt(e.Point).Sub(b.velocityAt(e.Point)).Dot(e.Normal) > e.Speed/20 && (a.awake() || b.awake()) {
		p.owed = blow{e.Impulse, e.Speed}
	} else {
		w.events = append(w.events, hit)
	}
}
