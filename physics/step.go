package physics

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/systems"
)

// sweepTicks is how often the shapes that nothing uses are dropped.
const sweepTicks = 256

func (p *Plugin) tick(t systems.Tick) {
	p.reportLocals()
	p.takeTeleports()
	p.syncAgain()
	if p.forms.idle > mostIdleForms || p.forms.idle > 0 && t.Number%sweepTicks == 0 {
		p.forms.sweep()
	}
	p.sim.Gravity = p.Gravity()
	for _, hook := range p.hooks.beforeStep {
		hook(t)
	}
	p.syncAgain()
	p.prepare(t.Dt)
	p.now = t
	p.sim.Step(t.Dt, &p.now)
	p.store()
	for _, id := range p.sim.Lost() {
		p.fail(p.entityOf(p.sim.BodyKey(id)), "RigidBody", errLost)
	}
	p.collectEvents()
	for _, hook := range p.hooks.afterStep {
		hook(t)
	}
	p.signal()
	for _, hook := range p.hooks.signal {
		hook(t)
	}
}

// syncAgain is a sync that looks again at what queries have synced since its
// last call. Go code may hold a pointer to a component over a query, and write
// through it afterwards, which leaves no new mark.
func (p *Plugin) syncAgain() {
	k := &p.watcher
	k.lookSince(k.settled)
	p.sync()
	k.settled = p.app.World.Checkpoint()
}

var errLost = errors.New("it was about to leave the world, or to stop being finite, and has been stopped; destroy what falls off the level, and check the forces on it")

// prepare does for the bodies that the game has touched what a sync may not,
// since it changes saved state: it wakes, drives and reports.
func (p *Plugin) prepare(dt float32) {
	var faulty []*node
	kept := p.touched[:0]
	for _, n := range p.touched {
		n.queued, n.driven = false, false
		if n.fault != nil {
			faulty = append(faulty, n)
			if b := p.Bodies.Read(n.entity); b != nil && (b.force != geom.Vec3{} || b.torque != geom.Vec3{}) {
				b = p.Bodies.Get(n.entity)
				b.force, b.torque = geom.Vec3{}, geom.Vec3{}
				p.watcher.mark(n, dirtState) // the forces may have been the fault
			}
		} else if n.id != 0 && n.kind != sim.Static {
			if p.prepareBody(n, dt); n.driven {
				n.queued, kept = true, append(kept, n) // to stop it when the game does
			}
		}
	}
	clear(p.touched[len(kept):])
	p.touched = kept
	slices.SortFunc(faulty, byEntity)
	for _, n := range faulty {
		p.app.Fail(n.fault)
	}
}

func byEntity(a, b *node) int { return cmp.Compare(a.entity.Bits(), b.entity.Bits()) }

func (p *Plugin) prepareBody(n *node, dt float32) {
	b, state := p.Bodies.Get(n.entity), p.sim.State(n.id)
	b.setDefaults()
	from, moved := b.last, b.placed && b.last != state.Pose
	if b.Kinematic && state.Velocity == b.carried {
		state.Velocity = geom.Vec3{}
	}
	if b.Kinematic && state.Spin == b.carriedSpin {
		state.Spin = geom.Vec3{}
	}
	if moved {
		state.Asleep, state.Still = false, 0
	}
	if b.last != state.Pose {
		b.rounded = 0
	}
	n.driven = moved && b.Kinematic && !b.jumps(state.Pose, dt)
	b.carried, b.carriedSpin = geom.Vec3{}, geom.Vec3{}
	b.setState(&state)
	err := p.sim.SetState(n.id, state)
	if n.driven {
		err = p.sim.Drive(n.id, from, dt)
		state = p.sim.State(n.id)
		b.Velocity, b.AngularVelocity, b.carried, b.carriedSpin = state.Velocity, state.Spin, state.Velocity, state.Spin
	}
	p.fail(n.entity, "RigidBody", err)
	if len(n.parts) == 0 && !b.Kinematic && !n.warned {
		n.warned = true
		p.app.Log.Warn(p.app.Registry.Describe(n.entity) + ": RigidBody: it has no Collider, so it passes through everything; add one to it or to a child")
	}
}

// nestling is a dynamic body under another body, with how far under.
type nestling struct {
	*node
	depth int
}

// store copies the step's results to the components.
func (p *Plugin) store() {
	k, w := &p.watcher, p.app.World
	if !k.used {
		return
	}
	// A kinematic body under another moves within it, so it goes before that.
	for _, id := range p.sim.Moved() {
		if n := p.unitOf(id); n != nil && n.nested && n.kind == sim.Kinematic {
			p.storeBody(n, p.frameOf(w.Parent(n.entity)))
		}
	}
	parent, above := ecs.Entity{}, worldFrame()
	for _, id := range p.sim.Moved() {
		n := p.unitOf(id)
		if n == nil || n.kind == sim.Static {
			continue
		}
		if n.nests && !n.driven {
			p.findNestlings(n.entity)
		}
		if !n.nested {
			if now := w.Parent(n.entity); now != parent {
				parent, above = now, p.frameOf(now)
			}
			p.storeBody(n, above)
		} else if n.kind == sim.Dynamic {
			p.addNestling(n)
		}
	}
	// A dynamic one keeps its place in the world, so it goes after.
	slices.SortFunc(p.nestlings, func(a, b nestling) int { return cmp.Or(a.depth-b.depth, byEntity(a.node, b.node)) })
	for _, n := range slices.Compact(p.nestlings) {
		p.storeBody(n.node, p.frameOf(w.Parent(n.entity)))
	}
	p.nestlings = p.nestlings[:0]
	// The sim knows all that has been written since the sync.
	k.settled = w.Checkpoint()
	k.lookSince(k.settled)
}

func (p *Plugin) storeBody(n *node, parent frame) {
	state, b := p.sim.State(n.id), p.Bodies.Get(n.entity)
	b.setState(&state)
	if n.driven {
		b.carried, b.carriedSpin = state.Velocity, state.Spin
		return // the game's Transform is the truth
	}
	t := p.scene.Transforms.Get(n.entity)
	if b.rounded = 0; parent == worldFrame() {
		t.Position, t.Rotation = state.Pose.Position, state.Pose.Rotation
	} else {
		parent.place(t, state.Pose)
		b.rounded = digestOf(parent.child(t, !b.Kinematic).Pose)
		if b.Kinematic {
			p.watcher.mark(n, dirtPlace) // turning under an uneven scale changes its own
		}
	}
	n.seen = *t
}

func (p *Plugin) findNestlings(e ecs.Entity) {
	for child := range p.app.World.Children(e) {
		n := p.watcher.find(child)
		if n == nil {
			continue
		}
		if n.id != 0 && n.kind == sim.Dynamic && n.nested {
			p.addNestling(n)
		} else if p.Bodies.Has(child) {
			p.watcher.mark(n, dirtPlace)
		}
		if n.carries {
			p.findNestlings(child)
		}
	}
}

func (p *Plugin) addNestling(n *node) {
	depth := 0
	for e := n.entity; !e.IsZero(); e = p.app.World.Parent(e) {
		depth++
	}
	p.nestlings = append(p.nestlings, nestling{n, depth})
}
