package ai

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// searchBudget is the saved resource that limits the agents' searches.
type searchBudget struct {
	PerTick int32 // 0 for the default
}

func (b *searchBudget) perTick() int { return int(cmp.Or(max(b.PerTick, 0), 64)) }

// PathsPerTick returns the most searches that agents make in one tick.
func (p *Plugin) PathsPerTick() int { return p.crowd.budget.perTick() }

// SetPathsPerTick changes that, from 64 at first. Agents beyond it wait their
// turn, the longest waiting first. The setting is saved.
func (p *Plugin) SetPathsPerTick(count int) error {
	const most = 1 << 28
	if count < 1 || count > most {
		return fmt.Errorf("pathsPerTick is %d, but must be from 1 to %d", count, most)
	}
	p.crowd.budget.PerTick = int32(count)
	return nil
}

func (p *Plugin) openAgents() {
	w, c := p.app.World, &p.crowd
	p.Agents = ecs.NewMap[Agent](w)
	w.Require(p.Agents.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(e ecs.Entity, a *Agent, _ *ecs.Commands) {
		if a.setDefaults(); e.IsLocal() {
			p.fail(e, "Agent", errors.New("a local object is no part of the simulation, so it cannot walk"))
		}
	})
	ecs.OnRemove(w, func(e ecs.Entity, a *Agent, _ *ecs.Commands) {
		if k := p.physics.Characters.Get(e); k != nil && a.stride.steered {
			k.Walk = geom.Vec3{}
		}
	})
	c.all = ecs.NewQuery(w, ecs.With[Agent]())
	c.characters = ecs.NewQuery(w, ecs.With[physics.Character](), ecs.Without[Agent]())
	c.surfaces = []*ecs.Query{ecs.NewQuery(w, ecs.With[NavMesh]()), ecs.NewQuery(w, ecs.With[NavGrid]())}
	c.gathered = map[geom.Vec2]float32{}
	c.budget, c.search, c.walk = ecs.Resource[searchBudget](w), c.searchSome, c.walkSome
	p.app.Systems.Add(systems.TickAI, "ai.agents", p.stepAgents, systems.If(func() bool { return len(c.waiting) > 0 || c.all.Count() > 0 }))

	p.registerAgent()
	snapshot.Verify(p.app.Snapshots, func(_ *snapshot.View, _ ecs.Entity, a *Agent) error { return a.verify() })
	p.server.Property("pathsPerTick", "The most searches that agents make in one tick; by default 64. The others wait their turn.",
		func(ecs.Entity) int { return p.PathsPerTick() }, func(_ ecs.Entity, count int) error { return p.SetPathsPerTick(count) }).
		Simulated("pathsPerTick")
	p.addView("showPaths", "Draws each agent's radius, velocity and path: green, or orange if partial.", &p.ShowPaths, p.drawPaths)
}

// verify tests what a tick relies on, in an agent that comes from a file.
func (a *Agent) verify() error {
	r, st := &a.route, &a.stride
	if n := len(r.corners); n == 1 || n > 0 && (r.next < 1 || int(r.next) > n || int(r.next) == n && a.order.progress == Underway) {
		return fmt.Errorf("an agent is at corner %d of %d", r.next, n)
	}
	sound := inWorld(st.velocity) && st.feet.IsFinite() && st.home.IsFinite() && st.wish.IsFinite() && st.leap.from.IsFinite() && st.leap.to.IsFinite() &&
		inWorld(geom.V3(st.veer, st.brake, st.strain)) && inWorld(geom.V3(st.leap.arc, st.leap.time, 0)) && inWorld(geom.V3(st.claim.retreat.X, st.claim.retreat.Y, st.claim.left))
	for _, c := range r.corners {
		sound = sound && c.point.IsFinite() && c.out.IsFinite()
	}
	if !sound {
		return errors.New("an agent's place, velocity or path is not finite")
	}
	if a.order.begun && a.order.progress == Underway {
		return a.order.check(ecs.Entity{})
	}
	return nil
}

// checkAgent is for members that are set by name.
func (p *Plugin) checkAgent(a *Agent) error {
	if e := a.Surface; p.app.World.Alive(e) && !p.NavMeshes.Has(e) && !p.NavGrids.Has(e) && !p.FlowFields.Has(e) {
		return p.fault(e, "as a surface", errNoSurface)
	}
	return a.check()
}

func (p *Plugin) registerAgent() {
	read := p.Agents.Read
	var walker Agent
	walker.setDefaults()
	registry.Component[Agent](p.app.Registry).Default(walker).Check(p.checkAgent).
		Doc("Walks its object where it is told to, round walls and other agents. It steers a Character if the object has one.").
		Property("task", "The kind of its last order.", func(e ecs.Entity) Task { return read(e).Task() }, nil).
		Property("progress", "How far it is with its last order.", func(e ecs.Entity) Progress { return read(e).Progress() }, nil).
		Property("velocity", "The velocity that it chose in the last tick, in the world.", func(e ecs.Entity) geom.Vec3 { return read(e).Velocity() }, nil).
		Property("goal", "The point that it is heading for.", func(e ecs.Entity) geom.Vec3 { return read(e).Goal() }, nil).
		Property("remaining", "The metres of path that are left, or 0 while it has none.", func(e ecs.Entity) float32 { return read(e).Remaining() }, nil).
		Property("partial", "Whether its path ends short of a goal that cannot be reached.", func(e ecs.Entity) bool { return read(e).Partial() }, nil).
		Method("corners()", "Returns the corners that it has yet to pass, and the end of its path.", func(e ecs.Entity) []geom.Vec3 { return read(e).Path([]geom.Vec3{}) }).
		Method("goTo(goal)", "Walks to a point, to where an object is now, or along a FlowField. The result is true once it arrives, or false if it gives up or gets another order.", p.goToByName).
		Method("chase(target)", "Runs after an object. The result is true once they touch.", func(e ecs.Entity, target any) (*registry.Future[bool], error) {
			other, err := p.agentTarget(e, target)
			return p.command(e, order{task: TaskChase, target: other}, err)
		}).
		Method("follow(target, distance)", "Keeps within a distance of an object, until another order.", func(e ecs.Entity, target any, distance float32) error {
			other, err := p.agentTarget(e, target)
			return p.instruct(e, order{task: TaskFollow, target: other, distance: distance}, err)
		}).
		Method("flee(threat, distance?)", "Runs from an object or a point. The result is true once that is the distance away, by default 10.", p.fleeByName).
		Method("patrol(points, options?)", "Goes round a list of points or objects, or the children of one object. The result comes when the patrol ends, and is true if it did so at its last point.", p.patrolByName).
		Method("wander(radius, pause?)", "Strolls within a radius of where it is, waiting about pause seconds at each spot, until another order.",
			func(e ecs.Entity, radius, pause float32) error {
				return p.instruct(e, order{task: TaskWander, distance: radius, pause: pause}, nil)
			}).
		Method("stop()", "Ends its order.", func(e ecs.Entity) { p.Agents.Get(e).Stop() }).
		Effects("goTo", "chase", "flee", "patrol").Lasting("goTo", "chase", "flee", "patrol").
		Signal("arrive()", "It has carried out its order.").
		Signal("giveUp(reason)", `It cannot carry out its order. The reason is "unreachable", "stuck", "gone" or "error".`).
		Signal("reach(index)", "It has come to a point of its patrol.").
		Signal("cross(link)", "It has set out across a NavLink.").
		Class("Node")
}

// instruct gives an order by name, unless that or its arguments are at fault.
func (p *Plugin) instruct(e ecs.Entity, o order, err error) error {
	if err = cmp.Or(err, o.check(e)); err == nil {
		p.Agents.Get(e).give(o)
	}
	return err
}

// command is instruct for an order that can be awaited.
func (p *Plugin) command(e ecs.Entity, o order, err error) (*registry.Future[bool], error) {
	if err := p.instruct(e, o, err); err != nil {
		return nil, err
	}
	return p.await(e), nil
}

// agentTarget returns the object that an argument is, or is the path of.
func (p *Plugin) agentTarget(from ecs.Entity, target any) (ecs.Entity, error) {
	if path, ok := target.(string); ok {
		return p.app.Registry.FindFrom(from, path)
	} else if target == nil {
		return ecs.Entity{}, errors.New("expected an object or its path, got nothing")
	}
	e, err := registry.Convert[ecs.Entity](target)
	if err == nil && !p.app.World.Alive(e) {
		err = errors.New("expected an object or its path, got one that is destroyed")
	}
	return e, err
}

// typedPoint reads three numbers in one word, which is how the console gives {1 0 2}.
func typedPoint(value any) (point []any) {
	text, _ := value.(string)
	for word := range strings.FieldsSeq(text) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil
		}
		point = append(point, x)
	}
	if len(point) < 2 {
		return nil // an object's name may be a number
	}
	return point
}

func namesObject(value any) bool {
	_, path := value.(string)
	_, object := value.(ecs.Entity)
	return path && typedPoint(value) == nil || object
}

// agentPlace returns the point that an argument is, or its object and where that is.
func (p *Plugin) agentPlace(from ecs.Entity, value any) (point geom.Vec3, object ecs.Entity, err error) {
	if namesObject(value) {
		if object, err = p.agentTarget(from, value); err == nil {
			point = p.scene.WorldOf(object).Translation()
		}
		return point, object, err
	} else if value == nil {
		return point, object, errors.New("expected [x, y, z], an object or its path, got nothing")
	} else if typed := typedPoint(value); typed != nil {
		value = typed
	}
	point, err = registry.Convert[geom.Vec3](value)
	return point, object, err
}

// simulated returns an object, unless that is local and so must not be referred to.
func simulated(e ecs.Entity) ecs.Entity {
	if e.IsLocal() {
		return ecs.Entity{}
	}
	return e
}

func (p *Plugin) goToByName(e ecs.Entity, goal any) (*registry.Future[bool], error) {
	point, object, err := p.agentPlace(e, goal)
	if err == nil && p.FlowFields.Has(object) {
		return p.command(e, order{task: TaskFlow, target: object}, nil)
	}
	return p.command(e, order{task: TaskGoTo, goal: point, target: simulated(object)}, err)
}

func (p *Plugin) fleeByName(e ecs.Entity, threat any, distance *float32) (_ *registry.Future[bool], err error) {
	o := order{task: TaskFlee, distance: fleeDistance}
	if distance != nil {
		o.distance = *distance
	}
	o.center, o.target, err = p.agentPlace(e, threat)
	return p.command(e, o, err)
}

func (p *Plugin) patrolByName(e ecs.Entity, points any, options PatrolOptions) (*registry.Future[bool], error) {
	o := order{task: TaskPatrol, patrol: options, pause: options.Pause}
	if namesObject(points) {
		parent, err := p.agentTarget(e, points)
		if err != nil {
			return nil, err
		} else if p.addChildStops(&o, parent); len(o.stops) == 0 {
			return nil, fmt.Errorf("%s has no children to be the points; to patrol objects, give a list of them", p.app.Registry.Describe(parent))
		}
		return p.command(e, o, nil)
	}
	list, err := registry.Convert[[]any](points)
	if text, ok := points.(string); ok {
		list = []any{text}
	} else if err != nil {
		return nil, err
	}
	for i, item := range list {
		point, object, err := p.agentPlace(e, item)
		if err != nil {
			return nil, fmt.Errorf("point %d: %w", i, err)
		}
		o.addStop(point, object)
	}
	return p.command(e, o, nil)
}

func (o *order) addStop(point geom.Vec3, object ecs.Entity) {
	o.stops, o.marks = append(o.stops, point), append(o.marks, simulated(object))
}

func (p *Plugin) addChildStops(o *order, parent ecs.Entity) {
	for child := range p.app.World.Children(parent) {
		o.addStop(p.scene.WorldOf(child).Translation(), child)
	}
}
