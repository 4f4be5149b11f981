package ai

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
)

const (
	defaultSightRays = 1024
	// sightSlack ends a ray short of its point, which may lie on a floor or a wall.
	sightSlack = 0.02
)

// sightHeights are the parts of a presence's height that are looked for: head and waist.
var sightHeights = [...]float32{0.9, 0.5}

// point returns the place in the world of one of sightHeights.
func (c *presence) point(i int) geom.Vec3 {
	return c.at.Add(geom.Vec3{Y: float32(sightHeights[i] * c.height)})
}

// gaze is an observer's cone of sight, in the world.
type gaze struct {
	observer
	eye, forward geom.Vec3
	cos          float32 // of half the angle
}

func (p *Plugin) eyeOf(o observer) geom.Vec3 {
	return p.scene.WorldOf(o.entity).Translation().Add(geom.Vec3{Y: o.EyeHeight})
}

func (p *Plugin) gazeOf(o observer) gaze {
	_, cos := geom.Sincos(o.SightAngle / 2)
	if cos <= -1 {
		cos = -2 // so that rounding hides nothing straight behind
	}
	return gaze{o, p.eyeOf(o), p.scene.Forward(o.entity), cos}
}

// covers reports whether a point is in the cone, for a presence of some visibility.
func (g *gaze) covers(point geom.Vec3, visibility float32) bool {
	to, reach := point.Sub(g.eye), float32(g.SightRange*visibility)
	if reach == 0 || !(to.LenSq() <= float32(reach*reach)) {
		return false
	}
	distance := to.Len()
	return distance <= g.NearRange || to.Dot(g.forward) >= float32(g.cos*distance)
}

// SightRays returns how many rays all [Senses] together cast for sight in a tick.
func (p *Plugin) SightRays() int { return cmp.Or(max(p.sensing.state.Rays, 0), defaultSightRays) }

// SetSightRays changes that budget, which is saved with the game. A look that
// has begun is finished, and those that do not fit come first in the next tick.
func (p *Plugin) SetSightRays(rays int) error {
	if rays < 1 {
		return fmt.Errorf("sightRays is %d, but must be at least 1", rays)
	}
	p.sensing.state.Rays = rays
	return nil
}

// lookAround gives the observers that are due their looks, in turn.
func (p *Plugin) lookAround() {
	k, budget := &p.sensing, p.SightRays()
	n, indexed := len(k.observers), false
	for i, first := 0, max(k.state.Next, 0)%max(n, 1); i < n; i++ {
		at := (first + i) % n
		if k.observers[at].rested {
			continue
		}
		if k.rays >= budget {
			k.state.Next = at
			return
		}
		if !indexed {
			p.indexPresences()
			indexed = true
		}
		p.look(k.observers[at])
	}
}

func (p *Plugin) look(o observer) {
	k, x, g := &p.sensing, &p.presences, p.gazeOf(o)
	o.rested = true
	// What is in view keeps its place, however many others come nearer.
	var before [mostMemories]ecs.Entity
	inView := 0
	for i := range o.held() {
		t := &o.traces[i]
		if !t.inView {
			continue
		}
		before[i] = t.Entity
		if other := x.find(t.Entity); other != nil && p.inView(&g, other) {
			t.behold(other.at)
			inView++
			continue
		}
		if t.Seen {
			p.perceive(Lost, o, t.Memory)
		}
		t.inView, t.Seen = false, false
	}
	if inView == mostMemories || o.SightRange == 0 {
		return
	}
	k.found = x.gather(k.found[:0], g.eye, o.SightRange+x.tallest, NearbyOptions{Factions: o.Notices, Ignore: o.entity})
	k.found = slices.DeleteFunc(k.found, func(h near.Hit) bool {
		other := &x.all[h.Index]
		covered := g.covers(other.point(0), other.visibility) || g.covers(other.point(1), other.visibility)
		return !covered || slices.Contains(before[:], other.entity)
	})
	near.Sort(k.found)
	for _, h := range k.found {
		other := &x.all[h.Index]
		if p.inView(&g, other) {
			o.admit(other.entity).behold(other.at)
			if inView++; inView == mostMemories {
				return
			}
		}
	}
}

// behold notes that a look has found the object at a place.
func (t *trace) behold(at geom.Vec3) {
	if t.Seen {
		if t.glimpseAge > 0 {
			t.Velocity = at.Sub(t.glimpse).Mul(1 / t.glimpseAge)
		}
		t.Place, t.Age = at, 0
	}
	t.inView, t.glimpse, t.glimpseAge = true, at, 0
}

func (p *Plugin) inView(g *gaze, other *presence) bool {
	if other.factions&g.Notices == 0 {
		return false
	}
	for i := range sightHeights {
		point := other.point(i)
		if g.covers(point, other.visibility) && !p.isUnder(g.entity, other.entity) && p.clearLine(g.observer, g.eye, other.entity, point) {
			return true
		}
		if other.height == 0 {
			break
		}
	}
	return false
}

// clearLine reports whether nothing blocks the line from an observer's eye to a
// point of another object, which may be zero.
func (p *Plugin) clearLine(o observer, eye geom.Vec3, other ecs.Entity, point geom.Vec3) bool {
	k, to := &p.sensing, point.Sub(eye)
	reach, q := to.Len()-sightSlack, physics.Query{Mask: o.Blockers, Ignore: []ecs.Entity{o.entity}}
	if k.rays++; o.Blockers == 0 || !(reach > 0) {
		return true
	}
	blocks := func(h physics.Hit) bool {
		return !p.physics.Characters.Has(h.Body) && !p.isUnder(h.Entity, other) && !p.isUnder(h.Entity, o.entity) &&
			!p.carries(h.Body, o.entity) && !p.carries(h.Body, other)
	}
	first, hit := p.physics.RayCast(eye, to, reach, q)
	if !hit || first.Entity == other {
		return true
	} else if blocks(first) {
		return false
	}
	k.hits = p.physics.RayCastAll(k.hits[:0], eye, to, reach, q)
	for _, h := range k.hits {
		if blocks(h) {
			return false
		}
	}
	return true
}

// carries reports whether body is the nearest RigidBody at or above e.
func (p *Plugin) carries(body, e ecs.Entity) bool {
	if !p.physics.Bodies.Has(body) {
		return false
	}
	for p.app.World.Alive(e) && !p.physics.Bodies.Has(e) {
		e = p.app.World.Parent(e)
	}
	return e == body
}

// isUnder reports whether e is top or one of its descendants.
func (p *Plugin) isUnder(e, top ecs.Entity) bool {
	for ; !e.IsZero(); e = p.app.World.Parent(e) {
		if e == top {
			return true
		}
	}
	return false
}

// CanSee reports whether an object is in view of another's [Senses] as things
// are now, whatever its faction and with no time to notice it. One without a
// [Presence] is looked for at its origin. It changes no memory.
func (p *Plugin) CanSee(e, other ecs.Entity) bool {
	stored := p.Senses.Read(e)
	if stored == nil || !p.app.World.Alive(other) {
		return false
	}
	s := *stored
	s.setDefaults()
	s.Notices = allFactions
	target := presence{entity: other, at: p.scene.WorldOf(other).Translation(), visibility: 1}
	if c := p.Presences.Read(other); c != nil {
		target = p.presenceOf(other, *c)
	}
	target.factions = allFactions
	g := p.gazeOf(observer{&s, e})
	return s.check() == nil && p.inView(&g, &target)
}
