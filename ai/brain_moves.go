package ai

import (
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/geom"
)

// What the leaves take where an argument is left out.
const (
	leafWanderPause = 1
	leafTurnSpeed   = 5
)

var errNoAgent = errors.New("the object has no Agent")

// defineMoveLeaves adds the leaves that give orders to the object's Agent.
func (p *Plugin) defineMoveLeaves() {
	p.builtIn("goTo(place: point)", p.moveLeaf(nil, func(l *Leaf, a *Agent) bool {
		place, ok := l.Point(0)
		if ok && (l.First || place != a.Goal()) {
			object, _ := l.Object(0)
			a.give(order{task: TaskGoTo, target: object, goal: place})
		}
		return ok
	}))
	p.builtIn("chase(target: entity)", p.moveLeaf(nil, func(l *Leaf, a *Agent) bool {
		target, ok := l.Object(0)
		if ok && (l.First || target != a.order.target) {
			a.Chase(target)
		}
		return ok
	}))
	p.builtIn("follow(target: entity, metres: number)", p.moveLeaf(nil, func(l *Leaf, a *Agent) bool {
		target, ok := l.Object(0)
		if ok && (l.First || target != a.order.target) {
			a.Follow(target, l.Number(1))
		}
		return ok
	}))
	p.builtIn("flee(threat: point, metres?: number)", p.moveLeaf(nil, orderFlee))
	p.builtIn("wander(radius: number, pause?: number)", p.moveLeaf(nil, func(l *Leaf, a *Agent) bool {
		if l.First {
			a.Wander(l.Number(0), l.numberOr(1, leafWanderPause))
		}
		return true
	}))
	p.builtIn("patrol(first: point, ...others)", p.moveLeaf(checkPatrolCall, p.orderPatrol))
	p.builtIn("stop()", leafKind{run: func(l *Leaf) Outcome {
		a := p.Agents.Get(l.Entity)
		if a == nil {
			return l.Fail(errNoAgent)
		}
		a.Stop()
		return Success
	}})
	p.builtIn("face(place: point, speed?: number)", leafKind{run: p.faceLeaf, lasting: true})
}

func (l *Leaf) numberOr(i int, fallback float32) float32 {
	if i < l.Args() {
		return l.Number(i)
	}
	return fallback
}

// moveLeaf returns a leaf that lasts as long as an order, whose number is its
// memo. give is called in each think, and is false when its object is not there.
func (p *Plugin) moveLeaf(check func(*tree.Call) error, give func(*Leaf, *Agent) bool) leafKind {
	interrupt := func(l *Leaf) {
		if a := p.Agents.Get(l.Entity); a != nil && float64(a.Orders()) == l.Memo {
			a.Stop()
		}
	}
	return leafKind{lasting: true, check: check, interrupt: interrupt, run: func(l *Leaf) Outcome {
		a := p.Agents.Get(l.Entity)
		if a == nil {
			return l.Fail(errNoAgent)
		}
		before := a.Orders()
		if !l.First && (float64(before) != l.Memo || a.Progress() != Underway) {
			return SuccessIf(float64(before) == l.Memo && a.Progress() == Arrived)
		} else if !give(l, a) {
			if !l.First {
				a.Stop()
			}
			return Failure
		}
		if l.Memo = float64(a.Orders()); a.Orders() != before {
			if err := a.order.check(l.Entity); err != nil {
				a.Stop()
				return l.Fail(err)
			}
		}
		return Running
	}}
}

// orderFlee leaves a threat that is destroyed to the agent, which then arrives.
func orderFlee(l *Leaf, a *Agent) bool {
	distance := l.numberOr(1, fleeDistance)
	if threat, ok := l.Object(0); ok {
		if l.First || threat != a.order.target {
			a.Flee(threat, distance)
		}
	} else if place, ok := l.Point(0); !ok {
		return !l.First
	} else if l.First || place != a.order.center {
		a.FleePoint(place, distance)
	}
	return true
}

func checkPatrolCall(c *tree.Call) error {
	for i, arg := range c.Args {
		kind := arg.Value.Kind
		if kind != tree.Point && kind != tree.Entity && kind != tree.Text && (kind != tree.Number || i < len(c.Args)-1) {
			return fmt.Errorf("argument %d is %v, but patrol takes places, and then the seconds to pause", i+1, kind)
		}
	}
	return nil
}

// orderPatrol starts at the nearest stop, so that an interrupted round goes on from there.
func (p *Plugin) orderPatrol(l *Leaf, a *Agent) bool {
	if !l.First {
		return true
	}
	count, options := l.Args(), PatrolOptions{Nearest: true}
	if l.value(count-1).Kind == tree.Number {
		count--
		options.Pause = l.Number(count)
	}
	o := order{task: TaskPatrol, patrol: options, pause: options.Pause}
	if parent, ok := l.Object(0); ok && count == 1 {
		p.addChildStops(&o, parent)
	}
	if len(o.stops) == 0 {
		for i := range count {
			place, ok := l.Point(i)
			if !ok {
				return false
			}
			object, _ := l.Object(i)
			o.addStop(place, object)
		}
	}
	a.give(o)
	return true
}

// faceLeaf turns about the vertical.
func (p *Plugin) faceLeaf(l *Leaf) Outcome {
	place, ok := l.Point(0)
	if !ok {
		return Failure
	}
	at, from := p.scene.WorldOf(l.Entity).Translation(), p.scene.Forward(l.Entity)
	to := place.Sub(at)
	if to.X == 0 && to.Z == 0 {
		return Success
	}
	heading := math.Atan2(float64(from.X), float64(from.Z))
	turn := math.Remainder(math.Atan2(float64(to.X), float64(to.Z))-heading, 2*math.Pi)
	most := math.Abs(float64(l.numberOr(1, leafTurnSpeed) * l.Dt))
	sin, cos := math.Sincos(heading + max(-most, min(turn, most)))
	p.scene.LookAt(l.Entity, at.Add(geom.V3(float32(sin), 0, float32(cos))))
	if math.Abs(turn) > most && p.scene.Transforms.Has(l.Entity) {
		return Running
	}
	return Success
}
