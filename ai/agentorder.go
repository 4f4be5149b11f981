package ai

import (
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// order is what an agent was last told.
type order struct {
	task     Task
	progress Progress
	number   uint32
	begun    bool    // a tick has seen it
	resumed  bool    // it goes on from the one before, which was the same
	age      float32 // seconds since it was given
	ended    ending  // how it ended; or until it is under way, how the one that it repeats did

	goal     geom.Vec3
	target   ecs.Entity // what it goes to, chases, follows, flees or flows along
	center   geom.Vec3  // of wandering; or the threat
	distance float32    // to keep, to gain, or to wander within

	stops     []geom.Vec3  // never written in place
	marks     []ecs.Entity // the objects of the stops, where known; likewise
	stop      int32
	backwards bool
	missed    int32 // stops in a row that it could not reach
	stood     int32 // stops that it has reached since it last walked
	patrol    PatrolOptions
	pause     float32
	resting   float32 // seconds that are left of a pause
}

// ending is how an order ended.
type ending struct {
	progress Progress // Idle if there is nothing to repeat
	why      reason
	at, goal geom.Vec3
	version  uint64 // of the surface
}

// fleeDistance is how far a script or a tree flees where it does not say.
const fleeDistance = 10

// lately is the seconds within which an order counts as one of a series.
const lately = 0.5

// PatrolOptions changes how an agent goes its round.
type PatrolOptions struct {
	Pause    float32 `doc:"The seconds that it waits at each point." min:"0"`
	Once     bool    `doc:"Arrive at the last point, and not go round again."`
	PingPong bool    `doc:"Turn back at each end, and not go from the last point to the first."`
	Nearest  bool    `doc:"Begin at the nearest point, and not at the first."`
}

// give replaces the order. So that one may be given in each tick, the same again
// goes on where it was, and does not end a second time; and with one of the same
// kind an agent walks on along its path until it has the new one.
func (a *Agent) give(o order) {
	was := &a.order
	same := o.repeats(was, a.Reach)
	if same && was.age <= lately {
		o.ended = was.ended
	}
	switch round := o.task == TaskPatrol || o.task == TaskWander; {
	case was.progress != Underway || was.task != o.task || was.target != o.target || round && !same:
		a.route.forget()
	case round:
		o.resumed, o.center, o.goal = was.begun || was.resumed, was.center, was.goal
		o.stop, o.backwards, o.missed, o.stood, o.resting = was.stop, was.backwards, was.missed, was.stood, was.resting
	case o.task != TaskGoTo:
		o.goal = was.goal
	}
	o.number, o.progress = was.number+1, Underway
	a.order = o
}

// repeats reports whether an order is in effect the same as another.
func (o *order) repeats(was *order, reach float32) bool {
	const drift = 0.5 // metres; a patrol's points may be objects that move
	switch {
	case o.task != was.task || o.target != was.target:
		return false
	case o.task == TaskGoTo:
		return o.goal.Distance(was.goal) <= reach
	case o.task == TaskPatrol:
		return o.patrol.Once == was.patrol.Once && o.patrol.PingPong == was.patrol.PingPong &&
			slices.EqualFunc(o.stops, was.stops, func(a, b geom.Vec3) bool { return a.Distance(b) <= drift })
	}
	return o.distance == was.distance
}

// object returns what stands at the goal, or the zero Entity.
func (o *order) object() ecs.Entity {
	if o.task == TaskPatrol && int(o.stop) < len(o.marks) {
		return o.marks[o.stop]
	} else if o.task == TaskFlee {
		return ecs.Entity{}
	}
	return o.target
}

// GoTo sends it to a point in the world. If that cannot be reached, it walks as
// near as it can, and gives up there.
func (a *Agent) GoTo(point geom.Vec3) { a.give(order{task: TaskGoTo, goal: point}) }

// Chase sends it after an object. It arrives when the two are within Reach of
// touching, and gives up if the object is destroyed.
func (a *Agent) Chase(target ecs.Entity) { a.give(order{task: TaskChase, target: target}) }

// Follow keeps it within a distance of an object, and never arrives.
func (a *Agent) Follow(target ecs.Entity, distance float32) {
	a.give(order{task: TaskFollow, target: target, distance: distance})
}

// Flee sends it away from an object. It arrives once that is a distance away or
// destroyed, and gives up when it has been cornered for its Patience.
func (a *Agent) Flee(threat ecs.Entity, distance float32) {
	a.give(order{task: TaskFlee, target: threat, distance: distance})
}

// FleePoint is Flee from a point in the world.
func (a *Agent) FleePoint(threat geom.Vec3, distance float32) {
	a.give(order{task: TaskFlee, center: threat, distance: distance})
}

// Patrol sends it round points in the world, which it copies. It passes over
// one that it cannot reach, and gives up if that is all of them.
func (a *Agent) Patrol(points []geom.Vec3, options PatrolOptions) {
	stops := a.order.stops
	if !slices.Equal(stops, points) {
		stops = slices.Clone(points)
	}
	a.give(order{task: TaskPatrol, stops: stops, patrol: options, pause: options.Pause})
}

// Wander makes it stroll between random points within a radius of where it is
// now, and wait about so many seconds at each. It never arrives.
func (a *Agent) Wander(radius, pause float32) {
	a.give(order{task: TaskWander, distance: radius, pause: pause})
}

// Flow sends it along a flow field to that field's goal, which takes no search.
// It walks on the field's grid meanwhile.
func (a *Agent) Flow(field ecs.Entity) { a.give(order{task: TaskFlow, target: field}) }

// Stop ends its order. It slows down and stands.
func (a *Agent) Stop() {
	a.route.forget()
	a.stride.coasting = true
	a.order = order{number: a.order.number + 1, goal: a.order.goal}
}

// inWorld reports whether a point is finite and within the agents' limit.
func inWorld(p geom.Vec3) bool {
	return p.X >= -agentWorld && p.X <= agentWorld && p.Y >= -agentWorld && p.Y <= agentWorld && p.Z >= -agentWorld && p.Z <= agentWorld
}

func checkAgentPoint(name string, p geom.Vec3) error {
	if !inWorld(p) {
		return fmt.Errorf("%s is %v, but must be within %v m of the origin", name, p, agentWorld)
	}
	return nil
}

// check tests an order of the agent self.
func (o *order) check(self ecs.Entity) error {
	switch {
	case o.task > TaskFlow || o.progress > GaveUp:
		return errors.New("its order is of no known kind")
	case !(o.distance >= 0 && o.distance <= agentWorld):
		return fmt.Errorf("the distance is %v, but must be from 0 to %v", o.distance, agentWorld)
	case !(o.pause >= 0 && o.pause <= 1e9):
		return fmt.Errorf("the pause is %v, but must be finite and not negative", o.pause)
	case o.target.IsLocal():
		return errors.New("its target is local, and so no part of the simulation")
	case o.target == self && !self.IsZero() && o.task != TaskGoTo:
		return errors.New("it cannot be its own target")
	case o.task == TaskPatrol && (len(o.stops) == 0 || len(o.stops) > agentStops):
		return fmt.Errorf("a patrol has %d points, but must have from 1 to %d", len(o.stops), agentStops)
	case o.task == TaskPatrol && (o.stop < 0 || int(o.stop) >= len(o.stops)):
		return fmt.Errorf("a patrol of %d points is at point %d", len(o.stops), o.stop)
	}
	for _, p := range o.stops {
		if err := checkAgentPoint("a patrol's point", p); err != nil {
			return err
		}
	}
	return errors.Join(checkAgentPoint("the goal", o.goal), checkAgentPoint("the threat", o.center))
}
