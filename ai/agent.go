package ai

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// The limits of an agent.
const (
	agentSpeed    = 200  // metres a second, as for a Character
	agentSize     = 1000 // metres
	agentSmallest = 0.01
	agentWorld    = 1e6 // metres from the origin
	agentStops    = 1 << 16
)

// Agent walks its object where it is told to, round walls and other agents. It
// steers the object's [physics.Character] if there is one, and else moves its
// Transform. Orders such as [Agent.GoTo] may be given before it is added.
//
// When one is added, each zero field that names a default takes it; see
// [physics.None].
type Agent struct {
	Speed        float32    `doc:"The most metres a second that it walks; by default 3.5." min:"0"`
	Acceleration float32    `doc:"How fast it starts, turns and stops, in metres a second each second; by default 20. At 0 that is at once." min:"0"`
	TurnSpeed    float32    `doc:"The radians a second with which it turns its +Z the way that it walks; by default 10. At 0 it leaves facing to the game." min:"0"`
	Radius       float32    `doc:"The room that it keeps from other agents; by default 0.4. The room from walls is the surface's."`
	Height       float32    `doc:"It ignores agents that are further above or below it than this; by default 1.8." min:"0"`
	Lift         float32    `doc:"How far the object's origin is above its feet."`
	Reach        float32    `doc:"How near to a goal counts as there; by default 0.1." min:"0"`
	Patience     float32    `doc:"The seconds without headway after which it gives up; by default 10. At 0 it never does." min:"0"`
	Priority     int32      `doc:"Agents make way for those of a higher priority, and equals share the effort."`
	Ghost        bool       `doc:"Neither avoid other agents nor be avoided."`
	Paused       bool       `doc:"Keep its order, but leave moving to the game. Others still walk round it."`
	Surface      ecs.Entity `doc:"The NavMesh or NavGrid that it walks on. By default that is the first there is, or else open ground."`

	order  order
	route  route
	stride stride

	complete bool // the defaults have been filled in
	reported bool // so has the fault that it has
}

// Task is the kind of an agent's order.
type Task uint8

// The tasks, each given by the method of its name.
const (
	TaskNone Task = iota
	TaskGoTo
	TaskChase
	TaskFollow
	TaskFlee
	TaskPatrol
	TaskWander
	TaskFlow
)

// Names returns the tasks as scripts spell them.
func (Task) Names() []string {
	return []string{"none", "goTo", "chase", "follow", "flee", "patrol", "wander", "flow"}
}

// Progress says how far an agent is with its last order.
type Progress uint8

const (
	// Idle is the progress before any order, and after [Agent.Stop].
	Idle Progress = iota
	// Underway lasts from the order to its end, through waits and pauses.
	Underway
	// Arrived says that the order was carried out.
	Arrived
	// GaveUp says that it could not be.
	GaveUp
)

// Names returns the kinds of progress as scripts spell them.
func (Progress) Names() []string { return []string{"idle", "underway", "arrived", "gaveUp"} }

// Task returns the kind of its last order, which may have ended.
func (a *Agent) Task() Task { return a.order.task }

// Progress returns how far it is with its last order.
func (a *Agent) Progress() Progress { return a.order.progress }

// Orders counts the orders given so far, with stops. Keep it to learn later
// whether an order has been replaced.
func (a *Agent) Orders() uint32 { return a.order.number }

// Velocity returns the velocity that it chose in the last tick, in the world.
func (a *Agent) Velocity() geom.Vec3 { return a.stride.velocity }

// Goal returns the point that it is heading for, or last headed for.
func (a *Agent) Goal() geom.Vec3 { return a.order.goal }

// Remaining returns the metres of path that were left after the last tick. It
// is 0 while the agent has no path, as before the first tick of an order.
func (a *Agent) Remaining() float32 { return a.route.remaining }

// Partial reports whether its path ends short of a goal that cannot be reached.
func (a *Agent) Partial() bool { return a.route.partial }

// Path appends the corners that it has yet to pass, and the end of its path.
func (a *Agent) Path(dst []geom.Vec3) []geom.Vec3 {
	for _, c := range a.route.ahead() {
		dst = append(dst, c.point)
	}
	return dst
}

func (a *Agent) setDefaults() {
	if a.complete {
		return
	}
	a.complete = true
	a.Speed, a.Acceleration, a.TurnSpeed = orDefault(a.Speed, 3.5), orDefault(a.Acceleration, 20), orDefault(a.TurnSpeed, 10)
	a.Radius, a.Height = cmp.Or(a.Radius, 0.4), orDefault(a.Height, 1.8)
	a.Reach, a.Patience = orDefault(a.Reach, 0.1), orDefault(a.Patience, 10)
}

func (a *Agent) check() error {
	const large = 1e9
	bad := func(name string, value, least, most float32) error {
		return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, least, most)
	}
	switch {
	case !(a.Speed >= 0 && a.Speed <= agentSpeed):
		return bad("speed", a.Speed, 0, agentSpeed)
	case !(a.Acceleration >= 0 && a.Acceleration <= large):
		return bad("acceleration", a.Acceleration, 0, large)
	case !(a.TurnSpeed >= 0 && a.TurnSpeed <= large):
		return bad("turnSpeed", a.TurnSpeed, 0, large)
	case !(a.Radius >= agentSmallest && a.Radius <= agentSize):
		return bad("radius", a.Radius, agentSmallest, agentSize)
	case !(a.Height >= 0 && a.Height <= agentSize):
		return bad("height", a.Height, 0, agentSize)
	case !(a.Lift >= -agentSize && a.Lift <= agentSize):
		return bad("lift", a.Lift, -agentSize, agentSize)
	case !(a.Reach >= 0 && a.Reach <= agentWorld):
		return bad("reach", a.Reach, 0, agentWorld)
	case !(a.Patience >= 0 && a.Patience <= large):
		return bad("patience", a.Patience, 0, large)
	}
	return nil
}

// stride is where an agent stands and how it moves.
type stride struct {
	owner    ecs.Entity // tells a copied component, which shares its slices
	placed   bool       // feet is on the surface that has this version
	floored  bool       // it has been on its surface since the game last moved it
	version  uint64
	feet     geom.Vec3
	home     geom.Vec3 // where it goes back to after making way, while it has no goal
	wish     geom.Vec2 // the velocity that it would have alone
	velocity geom.Vec3
	steered  bool    // the Character's Walk is the agent's
	veer     float32 // how far it turns aside from what holds it up, from -1 to 1
	coasting bool    // it is slowing down after an order, and home is where that ends
	strain   float32 // how long it has been held up, from 0 to 1
	brake    float32 // the part of its speed that it gives up to queue; above 1 it backs away
	yearned  float32 // seconds for which it has tried to get home
	hemmed   bool    // another stands on its home
	claim    claim
	leap     leap
}

// leap is the crossing of a link.
type leap struct {
	from, to      geom.Vec3
	arc           float32 // metres above the straight line
	time, seconds float32 // it is under way while time is below seconds
}

// route is an agent's path.
type route struct {
	corners   []corner
	next      int32
	partial   bool
	remaining float32
	goal      geom.Vec3 // that it was planned for
	wanted    bool      // a search is due
	waited    uint32    // ticks since then
	age       float32   // seconds since the last search

	astray bool // its flow field knows no way from here, so it has a path

	best    float32 // the least that remained, if measured
	stalled float32 // seconds since then, which pass slowly in a queue
	waiting float32 // the same, since it or its queue last moved up
	mark    float32 // like best, but it starts afresh after giving way
	held    float32 // seconds since that fell
	strayed float32 // seconds for which a wall has been in the way
	timed   bool    // best is measured
}

// corner is a waypoint, with what following it needs.
type corner struct {
	point geom.Vec3
	link  ecs.Entity
	rest  float32   // metres from here to the end
	turn  float32   // the sign of the path's bend here; 0 where it must be reached
	out   geom.Vec2 // the unit vector away from what the path bends round
}

func (r *route) ahead() []corner { return r.corners[min(int(max(r.next, 0)), len(r.corners)):] }

// forget drops the path, and keeps its memory.
func (r *route) forget() { *r = route{corners: r.corners[:0]} }
