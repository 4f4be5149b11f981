package physics

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/systems"
)

const (
	// bumpSpeed is the least speed at which running into a thing is a hit.
	bumpSpeed = 0.5
	// heaviestLoad limits the weight on a body to this many times its own, past
	// which the solver would squeeze it out from under the feet.
	heaviestLoad = 20
)

// touch is a body to push, or something that a character has run into.
type touch struct {
	collider      sim.ColliderID
	body          sim.BodyID // if it is dynamic
	point, normal geom.Vec3  // the normal is out of the collider
	speed         float32    // at which the character wanted to close in
	underfoot     bool
}

// noteTouches keeps the contacts that a character pressed on, for after the move.
func (p *Plugin) noteTouches(k *crew, s *stride) {
	r, first := &k.result, len(k.touches)
	for _, contact := range r.Touches {
		id := k.near[contact.Solid]
		body := p.sim.ColliderBody(id)
		t := touch{collider: id, point: contact.Point, normal: contact.Normal, underfoot: r.Grounded && contact.Solid == r.Ground.Solid}
		if p.sim.Mass(body) > 0 {
			t.body = body
		}
		if t.underfoot {
			if t.body == 0 {
				continue
			}
			t.point, t.normal = r.Ground.Point, geom.V3(0, 1, 0)
		}
		if t.speed = p.sim.VelocityAt(body, t.point).Sub(s.wanted).Dot(t.normal); t.speed > 0 || t.underfoot {
			k.touches = append(k.touches, t)
		}
	}
	s.touches = k.touches[first:]
}

// push gives the next step the forces of a character on the bodies that it touches.
func (p *Plugin) push(s *stride, dt float32) {
	c := s.c
	for _, t := range s.touches {
		if t.body == 0 {
			continue
		}
		body := t.body
		mass := p.sim.Mass(body)
		e := ecs.EntityFromBits(p.sim.BodyKey(body))
		if t.underfoot {
			force := float32(min(c.Mass, heaviestLoad*mass) * float32(p.sim.Gravity.Y*c.GravityScale))
			if s.landed { // as if the two stuck together
				force -= s.landing / dt / (1/c.Mass + p.yielding(body, t.point, t.normal))
			}
			p.ApplyForceAt(e, geom.V3(0, force, 0), t.point)
			continue
		}
		along := level(t.normal).Neg()
		// One that is being shoved resists with its feet, unless it walks against the body.
		if along.Len() < 0.5 || s.blow != (geom.Vec3{}) && c.steer.Dot(along) <= 0 {
			continue
		}
		// It leans on a body at the height of the body's middle, so as not to tip it.
		along, t.point.Y = along.Normalize(), geom.Clamp(p.sim.Center(body).Y, c.feet.Y, c.feet.Y+c.tall)
		speed := s.wanted.Sub(p.sim.VelocityAt(body, t.point)).Dot(along)
		if yields := p.yielding(body, t.point, along); speed > 0 && yields > 0 && c.Strength > 0 {
			p.ApplyForceAt(e, along.Mul(min(speed/dt/yields, c.Strength)), t.point)
		}
	}
}

// bump announces what a character has run into, above its steps. The sim does
// so for dynamic bodies, and will report the touch itself after the next step.
func (p *Plugin) bump(s *stride) {
	cs := &p.characters
	for _, t := range s.touches {
		if t.body != 0 || t.speed < bumpSpeed || t.point.Y < s.c.feet.Y+s.c.StepHeight {
			continue
		}
		body, key := p.sim.ColliderBody(t.collider), p.sim.ColliderKey(t.collider)
		if body == 0 { // a character that has just been left out
			continue
		}
		cs.keys = p.sim.Touching(cs.keys[:0], p.sim.ColliderKey(s.x.collider))
		if slices.Contains(cs.keys, key) {
			continue
		}
		other := p.entityOf(p.sim.BodyKey(body))
		told := func(u touch) bool { return u.collider == s.x.collider && u.speed >= bumpSpeed }
		if peer := cs.find(other); !s.alone && peer != nil && peer.body == body && peer.stride < s.x.stride && slices.ContainsFunc(cs.strides[peer.stride].touches, told) {
			continue
		}
		p.announce(Event{
			Kind: Struck, A: s.entity, B: other, ColliderA: s.entity, ColliderB: p.entityOf(key.Entity),
			Point: t.point, Normal: t.normal.Neg(), Impulse: s.c.Mass * t.speed,
		})
	}
}

// yielding returns the speed that a unit impulse along a direction gives a point of a body.
func (p *Plugin) yielding(body sim.BodyID, point, along geom.Vec3) float32 {
	inverseMass, inverseInertia := p.sim.Response(body)
	arm := point.Sub(p.sim.Center(body)).Cross(along)
	return along.Scale(inverseMass).Dot(along) + inverseInertia.Apply(arm).Dot(arm)
}

func (p *Plugin) signalCharacters(systems.Tick) {
	cs := &p.characters
	for i := 0; i < len(cs.strides); i++ {
		if s := &cs.strides[i]; s.landed && p.app.World.Alive(s.entity) && p.app.Registry.Heard(s.entity) {
			p.emit(s.entity, "landed", s.landing, s.ground)
		}
	}
}
