package physics

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	laneFlights  = 256 // the fewest projectiles that are worth a worker
	mostLanes    = 32
	mostCalibres = 256 // radii whose shapes are kept
)

// volley is the working memory of a step's projectiles.
type volley struct {
	spawner *ecs.Spawner2[scene.Transform, Projectile]
	all     *ecs.Query
	fly     func(lo, hi int)
	balls   map[float32]*collide.Shape

	dt      float32
	flights []flight
	parents []frame
	lanes   []*lane
	targets movingTargets
	strikes []strike
	ended   []ecs.Entity
}

// flight is a projectile, with all that a worker may not look up.
type flight struct {
	*Projectile
	entity    ecs.Entity
	transform *scene.Transform
	ball      *collide.Shape // nil for a point
	bearer    ecs.Entity     // it passes through this and all under it
	parent    int32          // its place in parents, counted from 1; 0 is the world
}

// strike is a projectile's hit.
type strike struct {
	projectile, owner ecs.Entity
	sim.CastHit
	impulse geom.Vec3 // on what was hit
}

// flyProjectiles moves the projectiles among the bodies as the step left them.
func (p *Plugin) flyProjectiles(t systems.Tick) {
	v := &p.volley
	if v.all.Count() == 0 {
		return
	}
	p.sync()
	v.dt, v.flights, v.parents, v.strikes = t.Dt, v.flights[:0], v.parents[:0], v.strikes[:0]
	for c := range v.all.Chunks() {
		p.listFlights(c)
	}
	v.targets.list(p, t.Dt)
	lanes := min((len(v.flights)+laneFlights-1)/laneFlights, mostLanes)
	for v.lanes = v.lanes[:min(lanes, cap(v.lanes))]; len(v.lanes) < lanes; {
		v.lanes = slices.Clip(append(v.lanes, newLane(p)))
	}
	t.For(lanes, 1, v.fly)
	clear(v.flights)
	for _, l := range v.lanes {
		v.strikes, v.ended = append(v.strikes, l.strikes...), append(v.ended, l.ended...)
	}
	v.ended = distinct(v.ended, 0)
	slices.SortStableFunc(v.strikes, func(a, b strike) int { return cmp.Compare(a.projectile.Bits(), b.projectile.Bits()) })
	for i := range v.strikes {
		s := &v.strikes[i]
		hit := p.hitOf(s.CastHit)
		p.announce(Event{
			Kind: Struck, Projectile: true, A: s.projectile, B: hit.Body, ColliderA: s.projectile, ColliderB: hit.Entity,
			Owner: s.owner, Point: s.Point, Normal: s.Normal.Neg(), Impulse: s.impulse.Len(),
		})
		if n := p.unitOf(s.Body); n != nil && n.kind == sim.Dynamic && s.impulse != (geom.Vec3{}) {
			p.strike(p.Bodies.Get(n.entity), s.Body, s.impulse, s.Point.Sub(p.sim.Center(s.Body)).Cross(s.impulse))
		}
	}
}

func (p *Plugin) listFlights(c ecs.Chunk) {
	v, all, transforms := &p.volley, p.Projectiles.Column(c), p.scene.Transforms.Column(c)
	// Neighbours tend to share these.
	var f flight
	var parent, owner ecs.Entity
	var radius float32
	for i, e := range c.Entities() {
		f.Projectile, f.entity, f.transform = &all[i], e, &transforms[i]
		f.setDefaults()
		err := f.check()
		if err == nil && !f.transform.Position.IsFinite() {
			err = frame{Pose: collide.Pose{Position: f.transform.Position}}.check()
		}
		if err != nil && !f.reported {
			p.fail(e, "Projectile", err)
		}
		if f.reported = err != nil; f.reported {
			continue
		}
		if now := p.app.World.Parent(e); now != parent {
			if parent, f.parent = now, 0; !now.IsZero() {
				v.parents = append(v.parents, p.frameOf(now))
				f.parent = int32(len(v.parents))
			}
		}
		if f.Owner != owner {
			owner = f.Owner
			f.bearer = p.bearerOf(owner)
		}
		if f.Radius != radius {
			radius, f.ball = f.Radius, v.ball(f.Radius)
		}
		v.flights = append(v.flights, f)
	}
}

// bearerOf returns the body or character that an owner is or is under, as a gun
// is under its bearer, or else the owner.
func (p *Plugin) bearerOf(owner ecs.Entity) ecs.Entity {
	for e := owner; p.app.World.Alive(e); e = p.app.World.Parent(e) {
		if p.Bodies.Has(e) || p.Characters.Has(e) {
			return e
		}
	}
	return owner
}

// ball returns the sphere of a radius, or nil for 0.
func (v *volley) ball(radius float32) *collide.Shape {
	shape := v.balls[radius]
	if shape == nil && radius > 0 {
		if v.balls == nil || len(v.balls) >= mostCalibres {
			v.balls = map[float32]*collide.Shape{}
		}
		shape, _ = collide.NewSphere(radius) // check has passed it
		v.balls[radius] = shape
	}
	return shape
}

func (p *Plugin) flyLanes(lo, hi int) {
	v := &p.volley
	for i := lo; i < hi; i++ {
		l, n := v.lanes[i], len(v.flights)
		l.strikes, l.ended = l.strikes[:0], l.ended[:0]
		for k := i * n / len(v.lanes); k < (i+1)*n/len(v.lanes); k++ {
			l.fly(&v.flights[k])
		}
	}
}

// endProjectiles destroys the spent projectiles that no handler has saved.
func (p *Plugin) endProjectiles(systems.Tick) {
	v := &p.volley
	for _, e := range v.ended {
		c := p.Projectiles.Read(e)
		if c != nil && c.Lifetime == 0 && (!c.Stopped || c.Keep) && p.app.Registry.Heard(e) {
			p.emit(e, "expire")
			c = p.Projectiles.Read(e)
		}
		if c != nil && c.spent() {
			p.app.World.Destroy(e)
		}
	}
	v.ended = v.ended[:0]
}

func (c *Projectile) spent() bool { return c.Lifetime == 0 || c.Stopped && !c.Keep }
