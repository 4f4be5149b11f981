package physics

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/mover"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/systems"
)

const (
	// crewSize is how many characters a worker takes at a time.
	crewSize = 32
	// driftBrake is how fast the ground takes away the speed of a launch or a shove, in m/s².
	driftBrake = 25
)

// stride is one character's part of a tick. Characters move after the bodies,
// all at once, and each sees the others where the ground has carried them. So
// the order in which they move, and on which workers, changes nothing.
type stride struct {
	entity ecs.Entity
	c      *Character
	x      *proxy
	carry  geom.Vec3
	turn   geom.Quat // about Y, with the ground; zero for none
	floor  sim.BodyID
	dt     float32
	alone  bool // it is a manual character's, and no part of a tick's list
	// If a body has shoved it in this step, the velocity that it gained and how far it went.
	blow, shove geom.Vec3

	wanted  geom.Vec3 // its velocity, had nothing been in the way
	touches []touch
	landed  bool
	landing float32 // its speed then
	ground  ecs.Entity
}

// crew is the working memory of one range of strides.
type crew struct {
	mover   mover.Mover
	result  mover.Result
	near    []sim.ColliderID
	touches []touch
}

// listCharacters syncs every character, since an ancestor may have moved it.
func (p *Plugin) listCharacters(systems.Tick) {
	cs := &p.characters
	cs.order = cs.order[:0]
	for chunk := range cs.all.Chunks() {
		list := p.Characters.ReadColumn(chunk)
		for i, e := range chunk.Entities() {
			x := cs.find(e)
			if x == nil || x.body == 0 || !p.app.World.Parent(e).IsZero() && p.frameOf(e).Position != x.feet {
				x = p.syncCharacter(e, &list[i])
			}
			if x.body != 0 {
				cs.order = append(cs.order, e)
			}
		}
	}
	slices.SortFunc(cs.order, func(a, b ecs.Entity) int { return cmp.Compare(a.Bits(), b.Bits()) })
}

func (p *Plugin) moveCharacters(t systems.Tick) {
	cs := &p.characters
	cs.strides = cs.strides[:0]
	if len(cs.order) == 0 {
		return
	}
	for _, e := range cs.order {
		s := stride{entity: e, c: p.Characters.Get(e), x: cs.find(e), dt: t.Dt}
		s.x.stride = len(cs.strides)
		p.reportMisuse(e, s.c)
		p.takeShove(&s, t.Dt)
		if s.c.Manual {
			s.keepShove()
		} else {
			p.ride(&s, t.Dt)
		}
		cs.strides = append(cs.strides, s)
	}
	for len(cs.crews)*crewSize < len(cs.strides) {
		cs.crews = append(cs.crews, new(crew))
	}
	t.For(len(cs.strides), crewSize, cs.work)

	for i := range cs.strides {
		p.arrive(&cs.strides[i])
	}
	for range cs.all.Changed(&cs.since) { // its own writes need no sync
	}
	for i := range cs.strides {
		if s := &cs.strides[i]; s.x.body != 0 {
			p.affect(s)
		}
	}
}

// arrive brings the Transform and the proxy to a stride's end.
func (p *Plugin) arrive(s *stride) {
	feet := s.x.feet
	if s.alone || !s.c.Manual {
		if s.c.feet != feet || s.turn != (geom.Quat{}) {
			p.putCharacter(s)
		}
		feet = s.c.feet
	}
	if err := p.placeProxy(s.x, s.c, feet); err != nil {
		p.syncCharacter(s.entity, s.c) // it has fallen out of the world, which that reports
	}
}

// affect lets the rest of the world feel and hear of a stride.
func (p *Plugin) affect(s *stride) {
	p.push(s, s.dt)
	p.bump(s)
	if s.landed {
		p.Landings.Send(Landing{s.entity, s.ground, s.landing})
	}
}

// putCharacter writes a stride's end to the Transform.
func (p *Plugin) putCharacter(s *stride) {
	t, parent := p.scene.Transforms.Get(s.entity), p.frameOf(p.app.World.Parent(s.entity))
	facing := t.Rotation
	pose := collide.Pose{Position: s.c.feet, Rotation: geom.QuatIdentity()}
	if s.turn != (geom.Quat{}) {
		pose.Rotation = s.turn.Mul(parent.child(t, false).Rotation).Normalize()
	}
	if parent.place(t, pose); s.turn == (geom.Quat{}) {
		t.Rotation = facing
	}
	s.c.feet = parent.child(t, false).Position // as the next sync will round it
}

// ride works out how the ground has moved under a character.
func (p *Plugin) ride(s *stride, dt float32) {
	c := s.c
	if !c.placed {
		c.tall = c.Height
	} else if c.feet.Distance(s.x.feet) > c.Radius { // the game has put it somewhere else
		c.footing, c.ground, c.drift, c.rise, c.canJump = mover.Footing{}, ecs.Entity{}, geom.Vec3{}, 0, false
	}
	if c.ground.IsZero() {
		return
	}
	id := p.sim.FindCollider(sim.Key{Entity: c.ground.Bits(), Part: c.groundPart})
	if id == 0 {
		return
	}
	now := p.sim.ColliderPose(id)
	if now == c.groundPose {
		return
	}
	carry := now.Point(c.groundPose.Local(c.feet)).Sub(c.feet)
	if carry.Len() > characterSpeed*dt {
		return
	}
	s.carry, s.floor = carry, p.sim.ColliderBody(id)
	if q := now.Rotation.Mul(c.groundPose.Rotation.Inverse()); now.Rotation != c.groundPose.Rotation && q.Y != 0 {
		s.turn = geom.Quat{Y: q.Y, W: q.W}.Normalize()
	}
}

func (p *Plugin) moveSome(lo, hi int) {
	cs := &p.characters
	k := cs.crews[lo/crewSize]
	k.touches = k.touches[:0]
	for i := lo; i < hi; i++ {
		if s := &cs.strides[i]; !s.c.Manual {
			p.moveOne(k, s)
		}
	}
}

func (p *Plugin) moveOne(k *crew, s *stride) {
	in := s.c.intend(p.sim.Gravity.Y, s.dt, s.blow != geom.Vec3{})
	in.Carry = s.carry.Add(s.shove)
	p.sweep(k, s, &in)
	s.wanted = in.Walk.Add(geom.V3(0, in.Rise, 0)).Add(in.Carry).Mul(1 / s.dt)
	p.noteTouches(k, s)
	p.conclude(k, s, &in)
}

// sweep leaves the result of a move with the crew.
func (p *Plugin) sweep(k *crew, s *stride, in *mover.Input) {
	if p.surround(k, s, in, false); !k.mover.Move(in, &k.result) {
		p.surround(k, s, in, true)
		k.mover.Move(in, &k.result)
	}
}

func limited(v geom.Vec3, most float32) geom.Vec3 {
	if l := v.Len(); !(l <= most) {
		if !isAmount(l) {
			return geom.Vec3{}
		}
		return v.Mul(most / l)
	}
	return v
}

// intend advances a character's own velocity, and returns the move that it asks for.
// A shove has made this tick's drift already.
func (c *Character) intend(gravity, dt float32, shoved bool) mover.Input {
	gravity = float32(gravity * c.GravityScale)
	walk, shift, rate := limited(c.Walk, characterSpeed), limited(c.shift, characterSpeed*dt), c.AirAcceleration
	if c.jump > 0 {
		c.rise = geom.Sqrt(2*max(-gravity, 0)*c.jump) + c.inherited
	}
	c.jump, c.shift = 0, geom.Vec3{}
	c.drift, c.rise = limited(c.drift, characterSpeed), limited(geom.V3(0, c.rise, 0), characterSpeed).Y
	if c.footing.Grounded {
		rate = c.Acceleration
	}
	if rate > 0 {
		c.steer = c.steer.MoveToward(level(walk), rate*dt)
	} else {
		c.steer = level(walk)
	}

	// The mean of the speeds before and after follows the parabola exactly.
	before := c.rise
	c.rise += float32(gravity * dt)
	in := mover.Input{Footing: c.footing, Height: c.Height, Rise: float32((before + c.rise) / 2 * dt)}
	if gravity == 0 {
		in.Rise += float32(walk.Y*dt) + shift.Y
	}
	if in.Rise > 0 {
		in.Footing = mover.Footing{}
	} else if in.Grounded {
		c.drift = c.drift.MoveToward(geom.Vec3{}, driftBrake*dt)
	}
	own := c.steer
	if !shoved {
		own = own.Add(c.drift)
	}
	in.Walk = own.Mul(dt).Add(level(shift))
	return in
}

// surround gives the mover what is in a character's way.
func (p *Plugin) surround(k *crew, s *stride, in *mover.Input, roomy bool) {
	cs, c, x := &p.characters, s.c, s.x
	box := k.mover.Begin(x.feet, mover.Build{Radius: x.size[0], Height: x.size[1], StepHeight: c.StepHeight, MaxSlope: c.MaxSlope, Shape: x.def.Shape}, in, roomy)
	k.near = k.near[:0]
	if c.Mask == 0 || c.Layers == 0 {
		return
	}
	found := p.sim.Near(k.near, box, sim.Filter{Mask: c.Mask, Layers: c.Layers, Skip: x.body})
	k.near = found[:0]
	for _, id := range found {
		e, body := ecs.EntityFromBits(p.sim.ColliderKey(id).Entity), p.sim.ColliderBody(id)
		solid := mover.Solid{Shape: p.sim.Collider(id).Shape, Pose: p.sim.ColliderPose(id), Floor: body == s.floor}
		if peer := cs.find(e); peer != nil && peer.body == body {
			solid.Rank = mover.Peer
			if s.alone {
				solid.Aside = aside(s.entity.Index(), e.Index())
			} else {
				solid.Aside = aside(x.stride, peer.stride)
				solid.Pose.Position = peer.feet.Add(cs.strides[peer.stride].carry).Add(cs.strides[peer.stride].shove).Add(peer.def.Local.Position)
			}
		} else if p.isUnder(e, s.entity) {
			continue
		} else {
			solid.Rank = [...]mover.Rank{sim.Static: mover.Fixed, sim.Kinematic: mover.Driven, sim.Dynamic: mover.Loose}[p.sim.Body(body).Kind]
		}
		k.mover.Add(&solid)
		k.near = append(k.near, id)
	}
}

// aside returns opposite ways for the two of a pair, and others for other pairs,
// so that a crowd that is made on one spot spreads out.
func aside(self, peer int) geom.Vec3 {
	const goldenAngle = 2.3999632
	sin, cos := geom.Sincos(goldenAngle * float32((self+peer)%1024))
	if self < peer {
		return geom.V3(-cos, 0, -sin)
	}
	return geom.V3(cos, 0, sin)
}

// conclude writes what came of a move to the component.
func (p *Plugin) conclude(k *crew, s *stride, in *mover.Input) {
	c, r, dt := s.c, &k.result, s.dt
	was := c.footing.Grounded
	c.velocity, c.groundVelocity = r.Feet.Sub(s.x.feet).Mul(1/dt), s.carry.Mul(1/dt)
	c.feet, c.placed, c.footing = r.Feet, true, r.Footing
	if c.tall = min(c.tall, c.Height); r.Grew {
		c.tall = c.Height
	}
	c.steer, c.drift = r.Clip(c.steer), r.Clip(c.drift)
	c.brace(s.blow, r)

	if r.Grounded {
		body := p.standOn(c, k.near[r.Ground.Solid])
		if !was {
			s.landed, s.ground = c.air > 0, c.ground
			s.landing = max(p.sim.VelocityAt(body, r.Ground.Point).Y-in.Rise/dt, 0)
			c.drift = geom.Vec3{}
		}
		c.rise, c.air, c.inherited, c.canJump = 0, 0, 0, true
		return
	}

	if was { // it takes the ground's velocity along
		c.inherited = c.groundVelocity.Y
		c.drift, c.rise = c.drift.Add(level(c.groundVelocity)), c.rise+c.inherited
	}
	if r.Bumped {
		c.rise = min(c.rise, 0)
	}
	c.ground, c.groundBody, c.groundVelocity = ecs.Entity{}, ecs.Entity{}, geom.Vec3{}
	c.air += dt
	c.canJump = c.canJump && c.air <= c.CoyoteTime
}

// standOn notes the collider that a character stands on, and returns its body.
func (p *Plugin) standOn(c *Character, id sim.ColliderID) sim.BodyID {
	key, body := p.sim.ColliderKey(id), p.sim.ColliderBody(id)
	c.ground, c.groundPart, c.groundPose = ecs.EntityFromBits(key.Entity), key.Part, p.sim.ColliderPose(id)
	c.groundBody = ecs.Entity{}
	if p.sim.Mass(body) > 0 {
		c.groundBody = ecs.EntityFromBits(p.sim.BodyKey(body))
	}
	return body
}
