package physics

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
)

const (
	// clearance is how far from a surface a projectile stays, in metres, so
	// that rounding never puts it on the other side.
	clearance = 0.001
	// mostStepBounces ends a step's flight early, as in a tight corner.
	mostStepBounces = 8
)

// lane is a worker's share of the projectiles.
type lane struct {
	*Plugin
	scratch sim.Scratch
	self    uint64     // the projectile in flight, which may have a collider
	bearer  ecs.Entity // of that projectile
	atRest  func(sim.ColliderID) bool
	strikes []strike
	ended   []ecs.Entity
}

func newLane(p *Plugin) *lane {
	l := &lane{Plugin: p}
	l.atRest = func(id sim.ColliderID) bool {
		return !p.volley.targets.has(id) && !l.passes(p.sim.ColliderKey(id))
	}
	return l
}

// passes reports whether the projectile in flight goes through a collider.
func (l *lane) passes(key sim.Key) bool {
	return key.Entity == l.self || !l.bearer.IsZero() && l.isUnder(l.entityOf(key.Entity), l.bearer)
}

// fly takes a projectile through a step.
func (l *lane) fly(f *flight) {
	dt := l.volley.dt
	if l.bearer = f.bearer; !f.Stopped {
		pose := collide.Pose{Position: f.transform.Position, Rotation: f.transform.Rotation}
		var parent *frame
		if f.parent != 0 {
			if parent = &l.volley.parents[f.parent-1]; *parent == worldFrame() {
				parent = nil
			} else {
				pose = parent.child(f.transform, true).Pose
			}
		}
		heading := l.travel(f, &pose.Position, dt)
		if f.FaceVelocity && heading != (geom.Vec3{}) {
			pose.Rotation = geom.LookRotation(heading, geom.Vec3{Y: 1})
		}
		switch {
		case !isNear(pose.Position):
			f.Lifetime = 0 // it has left the world
		case parent != nil:
			parent.place(f.transform, pose)
		default:
			f.transform.Position, f.transform.Rotation = pose.Position, pose.Rotation
		}
	}
	if f.Lifetime -= dt; f.Lifetime < dt/2 {
		f.Lifetime = 0
	}
	if f.spent() {
		l.ended = append(l.ended, f.entity)
	}
}

// coast returns the move and the velocity after some time in the air. Drag is
// taken at the end of that time, which is stable however strong it is, and
// exact both for the terminal speed and without gravity.
func (c *Projectile) coast(gravity geom.Vec3, dt float32) (move, velocity geom.Vec3) {
	velocity, early := c.Velocity.Add(gravity.Mul(c.GravityScale*dt)), float32(0.5)
	if c.Drag > 0 {
		loss := float32(c.Drag * c.Velocity.Len() * dt)
		// The more that it slows, the less of the time it spends at its first speed.
		velocity, early = velocity.Mul(1/(1+loss)), 1.5/(3+loss)
	}
	return velocity.Lerp(c.Velocity, early).Mul(dt), velocity
}

// travel moves a point for some time, and returns the way that it last flew.
func (l *lane) travel(f *flight, at *geom.Vec3, left float32) geom.Vec3 {
	l.self = f.entity.Bits()
	for range mostStepBounces {
		move, velocity := f.coast(l.sim.Gravity, left)
		hit, share, ok := l.sweep(f, *at, move, left)
		if !ok {
			*at, f.Velocity = at.Add(move), velocity
			break
		}
		velocity = f.Velocity.Lerp(velocity, share)
		*at, left = hit.stop, left*(1-share)
		if l.rebound(f, &hit.CastHit, velocity); f.Stopped {
			return velocity
		}
	}
	return f.Velocity
}

// rebound notes a hit, and gives a projectile its velocity after it.
func (l *lane) rebound(f *flight, hit *sim.CastHit, velocity geom.Vec3) {
	change := l.sim.VelocityAt(hit.Body, hit.Point).Sub(velocity)
	if f.Stopped = f.Bounces == 0; !f.Stopped {
		f.Bounces--
		change = hit.Normal.Mul((1 + f.Restitution) * max(change.Dot(hit.Normal), 0))
	}
	if f.Mass > 0 && l.sim.Mass(hit.Body) > 0 { // a light body gives way
		inverseMass, inverseInertia := l.sim.Response(hit.Body)
		way := change.Normalize()
		arm := hit.Point.Sub(l.sim.Center(hit.Body)).Cross(way)
		change = change.Mul(1 / (1 + float32(f.Mass*(way.Dot(way.Scale(inverseMass))+arm.Dot(inverseInertia.Apply(arm))))))
	}
	if f.Velocity = velocity.Add(change); f.Stopped {
		f.Velocity = geom.Vec3{}
	}
	l.strikes = append(l.strikes, strike{f.entity, f.Owner, *hit, change.Mul(-f.Mass)})
}

// landing is a hit, and where the projectile is after it.
type landing struct {
	sim.CastHit
	stop geom.Vec3
}

// leg is a straight piece of a flight.
type leg struct {
	from, direction geom.Vec3
	length, gap     float32
}

func legOf(from, move geom.Vec3) (g leg, ok bool) {
	far := from.Abs()
	g = leg{from: from, length: move.Len(), gap: clearance + float32(4e-7*(far.X+far.Y+far.Z))}
	g.direction = move.Mul(1 / g.length)
	return g, g.length > 1e-12
}

// land returns the share of the leg that is before a hit. The projectile stops
// short on its own path, where nothing else can be in the way.
func (g *leg) land(hit sim.CastHit) (landing, float32) {
	short := g.gap / max(-hit.Normal.Dot(g.direction), 0.02)
	return landing{hit, g.from.Add(g.direction.Mul(max(hit.Distance-short, 0)))}, min(hit.Distance/g.length, 1)
}

// sweep returns the first hit of a move that takes the last seconds of the
// step, and the share of the move that is before it.
func (l *lane) sweep(f *flight, from, move geom.Vec3, seconds float32) (first landing, share float32, found bool) {
	if f.Mask == 0 {
		return first, 0, false
	}
	if g, ok := legOf(from, move); ok {
		var hit sim.CastHit
		filter := sim.Filter{Mask: f.Mask, Accept: l.atRest}
		if f.ball == nil {
			hit, found = l.sim.Ray(&l.scratch, from, g.direction, g.length+g.gap, filter)
		} else {
			hit, found = l.sim.Cast(&l.scratch, f.ball, collide.Pose{Position: from}, g.direction, g.length+g.gap, filter)
		}
		if found {
			first, share = g.land(hit)
		}
	}
	ts := &l.volley.targets
	if len(ts.all) == 0 {
		return first, share, found
	}
	r, ball := splat(f.Radius+2*clearance), f.ball
	if ball == nil {
		ball = ts.speck // unlike a ray, it hits what has turned or grown over it
	}
	ts.tree.Sweep(geom.Box{Min: from.Sub(r), Max: from.Add(r)}, move, 1, func(i int32, limit float32) float32 {
		t := &ts.all[i]
		if t.layers&f.Mask == 0 || l.passes(t.Key) {
			return limit
		}
		// As seen from the target, which is where it ends the step.
		drift := t.velocity.Mul(seconds)
		g, ok := legOf(from.Add(drift), move.Sub(drift))
		if !ok {
			return limit
		}
		if hit, ok := l.scratch.Cast(ball, collide.Pose{Position: g.from}, g.direction, g.length+g.gap, t.shape, t.pose); ok {
			if next, s := g.land(sim.CastHit{Hit: hit, Target: t.Target}); !found || s < share || s == share && t.Key.Compare(first.Key) < 0 {
				// If it bounces on, it does so from where the target was at the time.
				if first, share, found = next, s, true; f.Bounces > 0 {
					first.stop = first.stop.Sub(drift.Mul(1 - s))
				}
			}
		}
		return limit
	})
	return first, share, found
}

// movingTargets are the colliders that moved in a step. A projectile is swept
// against their motion too, or one that comes to meet it could jump over it.
type movingTargets struct {
	all    []movingTarget
	listed []bool // by ColliderID
	tree   bvh.Tree
	speck  *collide.Shape
}

type movingTarget struct {
	sim.Target
	shape    *collide.Shape
	pose     collide.Pose
	velocity geom.Vec3
	layers   uint32
}

func (ts *movingTargets) has(id sim.ColliderID) bool {
	return int(id) < len(ts.listed) && ts.listed[id]
}

func (ts *movingTargets) list(p *Plugin, dt float32) {
	for i := range ts.all {
		ts.listed[ts.all[i].Collider] = false
	}
	clear(ts.all)
	ts.all, ts.speck = ts.all[:0], p.volley.ball(clearance/10)
	ts.tree.Clear()
	for _, id := range p.sim.Moved() {
		if state := p.sim.State(id); p.unitOf(id) != nil && (state.Velocity != geom.Vec3{} || state.Spin != geom.Vec3{}) {
			ts.add(p.sim, id, state.Velocity, dt)
		}
	}
	for i := range p.characters.strides {
		if s := &p.characters.strides[i]; s.x.body != 0 && s.c.velocity != (geom.Vec3{}) {
			ts.add(p.sim, s.x.body, s.c.velocity, dt)
		}
	}
	ts.tree.Rebuild()
}

func (ts *movingTargets) add(w *sim.World, body sim.BodyID, velocity geom.Vec3, dt float32) {
	for _, id := range w.Colliders(body) {
		c := w.Collider(id)
		if c.Trigger {
			continue
		}
		if missing := int(id) + 1 - len(ts.listed); missing > 0 {
			ts.listed = append(ts.listed, make([]bool, missing)...)
		}
		t := movingTarget{sim.Target{Collider: id, Body: body, Key: w.ColliderKey(id)}, c.Shape, w.ColliderPose(id), velocity, c.Layers}
		box, drift := c.Shape.Bounds(t.pose), velocity.Mul(dt)
		ts.tree.Stage(box.Union(geom.Box{Min: box.Min.Sub(drift), Max: box.Max.Sub(drift)}), int32(len(ts.all)))
		ts.all, ts.listed[id] = append(ts.all, t), true
	}
}
