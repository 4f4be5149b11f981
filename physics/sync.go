package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
)

// unit is a body of the sim: a RigidBody with its colliders, or a static collider.
type unit struct {
	id     sim.BodyID // 0 while it is left out
	kind   sim.Kind
	scale  geom.Vec3
	parts  []part
	fault  error // why it is left out
	added  bool  // its parts are in the sim
	nested bool  // it is a body under another
	nests  bool  // it has, or had, such a body under it

	queued bool // it is in Plugin.touched
	driven bool // the game has moved it in this tick
	warned bool
}

// part is one shape of a collider.
type part struct {
	key  sim.Key
	def  sim.Collider
	form *form
	id   sim.ColliderID
}

// sync brings the sim up to date with the components. It changes nothing that
// is saved, so it may run at any time and any number of times.
func (p *Plugin) sync() {
	if k := &p.watcher; k.used {
		p.findChanges()
		p.spread()
		// A collider that changes bodies must leave before it arrives.
		for _, n := range k.dirty {
			p.noteStatic(n) // it may be leaving
			p.syncUnit(n)
			p.noteStatic(n)
		}
		for _, n := range k.dirty {
			if n.dirt = 0; n.id != 0 && !n.added {
				p.addParts(n)
			}
		}
		clear(k.dirty)
		k.dirty = k.dirty[:0]
	}
	for _, hook := range p.hooks.synced {
		hook()
	}
}

func (p *Plugin) syncUnit(n *node) {
	b := p.Bodies.Read(n.entity)
	if n.fault = nil; b == nil && n.owner != n {
		p.leaveOut(n, nil)
	} else if err := p.update(n, b); err != nil {
		p.leaveOut(n, err)
	}
	if !n.queued && (b != nil || n.fault != nil) {
		n.queued, p.touched = true, append(p.touched, n)
	}
}

// update syncs a unit, whose RigidBody is nil if it is static.
func (p *Plugin) update(n *node, b *RigidBody) error {
	e, f := n.entity, p.frameOf(n.entity)
	def, state, component := sim.Body{}, sim.State{Pose: f.Pose}, "Collider"
	err := f.check()
	if b != nil {
		whole := *b // Map.Set over one that is there fills in no defaults
		whole.setDefaults()
		def, state, component, err = whole.settings(), whole.state(f.Pose), "RigidBody", cmp.Or(err, whole.check())
		p.watcher.kinematics = p.watcher.kinematics || b.Kinematic
	}
	if err != nil {
		return p.fault(e, component, err)
	}
	if n.id == 0 || n.dirt&dirtParts != 0 || n.scale != f.scale || n.kind != def.Kind {
		n.scale, n.kind = f.scale, def.Kind
		above := p.bodyAbove(p.app.World.Parent(e))
		if n.nested = !above.IsZero(); n.nested {
			p.watcher.node(above).nests = true
		}
		if p.gathered, err = p.gather(p.gathered[:0], n, e, unmoved(f.scale)); err != nil {
			return err
		}
		if err = p.setParts(n, p.gathered); err != nil {
			return err
		}
	}
	switch {
	case n.id != 0:
		err = errors.Join(p.sim.SetBody(n.id, def), p.sim.SetState(n.id, state))
	case p.sim.FindBody(e.Bits()) != 0:
		err = errors.New("the object has a body of another kind already")
	default:
		if n.id, err = p.sim.AddBody(e.Bits(), def, state); err == nil {
			if missing := int(n.id) + 1 - len(p.units); missing > 0 {
				p.units = append(p.units, make([]*node, missing)...)
			}
			p.units[n.id] = n
		}
	}
	return p.fault(e, component, err)
}

// gather appends the parts at and under e, whose frame in the unit's is f.
func (p *Plugin) gather(parts []part, n *node, e ecs.Entity, f frame) (_ []part, err error) {
	if given := p.Colliders.Read(e); given != nil {
		c := *given
		c.setDefaults()
		if err := f.check(); err != nil {
			return parts, p.fault(e, "Collider", err)
		}
		form, err := p.formOf(e, &c, f.scale, n.kind == sim.Dynamic)
		if err != nil {
			return parts, p.fault(e, "Collider", err)
		}
		for i, piece := range form.pieces {
			def := sim.Collider{
				Shape: piece.shape, Local: collide.Pose{Position: f.Point(piece.center.Add(c.Center.Scale(f.scale))), Rotation: f.Rotation},
				Friction: c.Friction, Restitution: c.Restitution, Density: c.Density, Layers: c.Layers, Mask: c.Mask, Trigger: c.Trigger,
			}
			if kind := piece.shape.Kind(); kind == collide.Sphere || kind == collide.Capsule || kind == collide.Cylinder {
				def.Rolling = c.RollingResistance
			}
			parts = append(parts, part{key: sim.Key{Entity: e.Bits(), Part: uint32(i)}, def: def, form: form})
		}
	}
	if n.kind == sim.Static || !p.watcher.find(e).carries {
		return parts, nil
	}
	for child := range p.app.World.Children(e) {
		if t := p.scene.Transforms.Read(child); t != nil && p.watcher.find(child) != nil && !p.Bodies.Has(child) {
			if parts, err = p.gather(parts, n, child, f.child(t, false)); err != nil {
				break
			}
		}
	}
	return parts, err
}

// setParts changes a unit's parts in place if it can, and else takes the old
// ones out of the sim and leaves the new to addParts.
func (p *Plugin) setParts(n *node, parts []part) error {
	if !n.added || !slices.EqualFunc(n.parts, parts, func(a, b part) bool { return a.key == b.key }) {
		p.removeParts(n)
		n.parts = append(n.parts, parts...)
		for _, now := range parts {
			p.forms.use(now.form)
		}
		return nil
	}
	for i, now := range parts {
		old := &n.parts[i]
		p.forms.use(now.form)
		p.forms.release(old.form)
		if old.form = now.form; old.def != now.def {
			if err := p.sim.SetCollider(old.id, now.def); err != nil {
				return p.fault(p.entityOf(now.key.Entity), "Collider", err)
			}
			old.def = now.def
		}
	}
	return nil
}

func (p *Plugin) addParts(n *node) {
	n.added = true
	for i := range n.parts {
		part := &n.parts[i]
		var err error
		if part.id, err = p.sim.AddCollider(n.id, part.key, part.def); err != nil {
			p.leaveOut(n, p.fault(p.entityOf(part.key.Entity), "Collider", err))
			if !n.queued {
				n.queued, p.touched = true, append(p.touched, n)
			}
			return
		}
	}
}

func (p *Plugin) removeParts(n *node) {
	for i := len(n.parts) - 1; i >= 0; i-- {
		if p.forms.release(n.parts[i].form); n.parts[i].id != 0 {
			p.sim.RemoveCollider(n.parts[i].id)
		}
	}
	clear(n.parts)
	n.parts, n.added = n.parts[:0], false
}

// leaveOut takes a unit out of the sim. The next step reports the fault, if it
// is still there, since a query must not decide whether a game fails.
func (p *Plugin) leaveOut(n *node, fault error) {
	if p.removeParts(n); n.id != 0 {
		p.sim.RemoveBody(n.id)
		p.units[n.id] = nil
	}
	n.id, n.fault = 0, fault
}

// fault names the object of an error, which may be nil.
func (p *Plugin) fault(e ecs.Entity, component string, err error) error {
	if err == nil {
		return nil
	}
	r := p.app.Registry
	// Game.Spawn reports a bad value in the registry's words, and the log drops only an exact repeat.
	if p.app.World.Alive(e) {
		if checked := r.Check(e); checked != nil && checked.Error() == r.Describe(e)+": "+err.Error() {
			return checked
		}
	}
	return fmt.Errorf("%s: %s: %w", r.Describe(e), component, err)
}

// fail reports an error of an object's component, if there is one.
func (p *Plugin) fail(e ecs.Entity, component string, err error) {
	p.app.Fail(p.fault(e, component, err))
}

// entityOf returns the entity of a body's or a collider's key.
func (*Plugin) entityOf(key uint64) ecs.Entity { return ecs.EntityFromBits(key) }

// bodyOf returns the sim's body of a body's or a collider's entity, as of the last sync.
func (p *Plugin) bodyOf(e ecs.Entity) (sim.BodyID, bool) {
	if n := p.watcher.find(e); n != nil && n.id != 0 {
		return n.id, true
	} else if n != nil && n.owner != nil {
		return n.owner.id, n.owner.id != 0
	}
	id := p.sim.FindBody(e.Bits())
	return id, id != 0
}

// unitOf returns the node of a sim's body, or nil if a hook owns that.
func (p *Plugin) unitOf(id sim.BodyID) *node {
	if int(id) < len(p.units) {
		return p.units[id]
	}
	return nil
}
