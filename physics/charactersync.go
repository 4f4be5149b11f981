package physics

import (
	"cmp"
	"errors"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// characters is the plugin's cache of its Characters.
type characters struct {
	all     *ecs.Query // nil until the world has had one
	since   ecs.Version
	proxies []proxy // by the entity's index

	order   []ecs.Entity
	strides []stride
	crews   []*crew
	work    func(lo, hi int)
	solo    crew // for manual characters
	keys    []sim.Key
}

// proxy is a character as others see it: a kinematic capsule in the sim, which
// rays find, triggers sense and bodies bounce off or shove.
type proxy struct {
	entity   ecs.Entity
	body     sim.BodyID // 0 while it is left out
	collider sim.ColliderID
	def      sim.Collider
	size     [2]float32 // the radius and height of def.Shape
	spare    *collide.Shape
	spareOf  [2]float32 // so that crouching and standing again allocate nothing
	feet     geom.Vec3
	stride   int // its place in strides, during a tick
	refused  bool
}

func (p *Plugin) openCharacters() {
	w, cs := p.app.World, &p.characters
	p.Characters, p.Landings = ecs.NewMap[Character](w), ecs.NewEvents[Landing](w)
	p.registerCharacter(p.app.Registry)
	ecs.OnAdd(w, func(e ecs.Entity, c *Character, _ *ecs.Commands) {
		c.setDefaults()
		p.refuseLocal(e, "Character")
	})
	// The key of a proxy must be free before the entity can be a body of another kind.
	ecs.OnRemove(w, func(e ecs.Entity, _ *Character, _ *ecs.Commands) { p.dropProxy(e) })
	ecs.OnAdd(w, func(e ecs.Entity, _ *Collider, _ *ecs.Commands) { p.dropProxy(e) })
	ecs.OnAdd(w, func(e ecs.Entity, _ *RigidBody, _ *ecs.Commands) { p.dropProxy(e) })
	cs.all = ecs.NewQuery(w, ecs.Watch[Character](), ecs.Watch[scene.Transform]())
	cs.work = p.moveSome

	p.hooks.synced = append(p.hooks.synced, p.syncCharacters)
	p.hooks.beforeStep = append(p.hooks.beforeStep, p.listCharacters)
	p.hooks.afterStep = append(p.hooks.afterStep, p.moveCharacters)
	p.hooks.signal = append(p.hooks.signal, p.signalCharacters)
	p.hooks.reset = append(p.hooks.reset, func() {
		cs.since = 0
		clear(cs.proxies)
		cs.strides = cs.strides[:0]
	})
	p.guideCameras()
}

func (cs *characters) find(e ecs.Entity) *proxy {
	if i := e.Index(); i < len(cs.proxies) && cs.proxies[i].entity == e {
		return &cs.proxies[i]
	}
	return nil
}

func (p *Plugin) dropProxy(e ecs.Entity) {
	if x := p.characters.find(e); x != nil && x.body != 0 {
		p.sim.RemoveBody(x.body)
		x.body = 0
	}
}

func (p *Plugin) syncCharacters() {
	cs := &p.characters
	for chunk := range cs.all.Changed(&cs.since) {
		list := p.Characters.ReadColumn(chunk)
		for i, e := range chunk.Entities() {
			p.syncCharacter(e, &list[i])
		}
	}
}

// syncCharacter brings a proxy up to date, or leaves a bad character out.
func (p *Plugin) syncCharacter(e ecs.Entity, c *Character) *proxy {
	cs := &p.characters
	if missing := e.Index() + 1 - len(cs.proxies); missing > 0 {
		cs.proxies = append(cs.proxies, make([]proxy, missing)...)
	}
	x := &cs.proxies[e.Index()]
	if x.entity != e {
		*x = proxy{entity: e}
	}
	f := p.frameOf(e)
	err := c.check()
	if err == nil {
		err = f.check()
	}
	if err == nil && (p.Colliders.Has(e) || p.Bodies.Has(e)) {
		err = errors.New("it is a solid capsule already, so its object cannot also have a Collider or a RigidBody; put a trigger on a child")
	}
	if err == nil {
		err = p.placeProxy(x, c, f.Position)
	}
	if err != nil {
		p.dropProxy(e)
		if !x.refused {
			p.fail(e, "Character", err)
		}
	}
	x.refused = err != nil
	return x
}

// size returns the radius and height of the capsule, which is a ball at its lowest.
func (c *Character) size() [2]float32 {
	height := c.CurrentHeight()
	return [2]float32{min(c.Radius, height/2), height}
}

func (p *Plugin) placeProxy(x *proxy, c *Character, feet geom.Vec3) (err error) {
	was := x.def
	if size := c.size(); size != x.size {
		shape := x.spare
		if size != x.spareOf {
			if shape, err = collide.NewCapsule(size[0], size[1]); err != nil {
				return err
			}
		}
		x.spare, x.spareOf, x.def.Shape, x.size = x.def.Shape, x.size, shape, size
	}
	x.def.Local = collide.Pose{Position: geom.V3(0, x.size[1]/2, 0), Rotation: geom.QuatIdentity()}
	x.def.Friction, x.def.Density, x.def.Layers, x.def.Mask = defaultFriction, defaultDensity, c.Layers, c.Mask
	x.feet = feet

	// It moves with the ground and its drift, and no more. Its own walk would push
	// with no limit to the force, and it must not pin down the body that it stands on.
	body := sim.Body{Kind: sim.Kinematic, Feels: true, Ignore: c.groundBody.Bits(), Yield: c.yield()}
	state := sim.State{Pose: collide.Pose{Position: feet, Rotation: geom.QuatIdentity()}, Velocity: c.coasting()}
	if x.body != 0 {
		if body != p.sim.Body(x.body) || x.def != was {
			err = cmp.Or(p.sim.SetBody(x.body, body), p.sim.SetCollider(x.collider, x.def))
		}
		if err == nil && state != p.sim.State(x.body) {
			err = p.sim.SetState(x.body, state)
		}
		return err
	}
	if x.body, err = p.sim.AddBody(x.entity.Bits(), body, state); err == nil {
		x.collider, err = p.sim.AddCollider(x.body, sim.Key{Entity: x.entity.Bits()}, x.def)
	}
	return err
}

// isUnder reports whether e is root or a descendant of it.
func (p *Plugin) isUnder(e, root ecs.Entity) bool {
	for !e.IsZero() && e != root {
		e = p.app.World.Parent(e)
	}
	return !e.IsZero()
}

// wears reports whether e is a character with part under it. It passes through its own parts.
func (p *Plugin) wears(e, part ecs.Entity) bool {
	return p.characters.find(e) != nil && p.app.World.Alive(part) && p.isUnder(part, e)
}

// guideCameras has follow cameras stop at static and kinematic colliders. They
// pass through bodies and characters, which would make the view jump about.
func (p *Plugin) guideCameras() {
	var (
		scratch sim.Scratch
		ball    *collide.Shape
		size    float32
		target  ecs.Entity
	)
	walls := sim.Filter{Accept: func(id sim.ColliderID) bool {
		e := ecs.EntityFromBits(p.sim.ColliderKey(id).Entity)
		return p.sim.Body(p.sim.ColliderBody(id)).Kind != sim.Dynamic && !p.Characters.Has(e) && !p.isUnder(e, target)
	}}
	snapshot.Local[pick.Obstacles](p.app.Snapshots)
	ecs.Resource[pick.Obstacles](p.app.World).Sweep = func(from, to geom.Vec3, radius float32, ignore ecs.Entity) float32 {
		if radius != size {
			size = radius
			ball, _ = collide.NewSphere(radius) // without one, nothing is in the way
		}
		length := from.Distance(to)
		if ball == nil || !(length > 0) {
			return 1
		}
		p.sync()
		// What the target would pass through, its camera does too.
		target, walls.Layers, walls.Mask = ignore, 0, 0
		if c := p.Characters.Read(ignore); c != nil {
			walls.Layers, walls.Mask = c.Layers, c.Mask
		}
		if hit, ok := p.sim.Cast(&scratch, ball, collide.Pose{Position: from}, to.Sub(from).Mul(1/length), length, walls); ok {
			return hit.Distance / length
		}
		return 1
	}
}
