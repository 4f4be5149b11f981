package network

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/shown"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// The defaults of [Predicted].
const (
	defaultSmoothing = 0.06
	defaultSnap      = 4
)

// glide is how far from its true place a corrected entity is drawn. The simulation
// never sees it.
type glide struct {
	entity      ecs.Entity
	before, now offset // at the ends of the last two ticks

	from scene.Transform // where it was before the correction that is under way
}

// offset is a move in the parent's space, and a turn in the entity's own.
type offset struct {
	move geom.Vec3
	turn geom.Quat
}

func noOffset() offset { return offset{turn: geom.QuatIdentity()} }

func (o offset) toward(to offset, t float32) offset {
	return offset{o.move.Lerp(to.move, t), o.turn.Slerp(to.turn, t)}
}

func (o offset) isTiny() bool {
	return o.move.Len() < 1e-4 && geom.V3(o.turn.X, o.turn.Y, o.turn.Z).Len() < 1e-4
}

// ageGlides shrinks the offsets by a tick.
func (p *Plugin) ageGlides(dt float32) {
	pr := &p.prediction
	c := pr.client
	c.glides = slices.DeleteFunc(c.glides, func(g glide) bool {
		pr.scene.Transforms.Get(g.entity) // so that frames work out afresh where it is drawn
		return !pr.marks.Has(g.entity) || g.now.isTiny()
	})
	for i := range c.glides {
		g := &c.glides[i]
		g.before, g.now = g.now, pr.faded(g.entity, g.now, dt)
	}
}

func (pr *prediction) faded(e ecs.Entity, o offset, dt float32) offset {
	halfLife := cmp.Or(max(pr.marks.Read(e).Smoothing, 0), defaultSmoothing)
	return noOffset().toward(o, geom.Pow(0.5, dt/halfLife))
}

// markPlaces notes where the entities are before a correction. One that is only
// now becoming predicted has no place worth gliding from.
func (p *Plugin) markPlaces() {
	pr := &p.prediction
	c := pr.client
	for _, s := range c.owned {
		if !pr.marks.Has(s.entity) {
			pr.scene.Teleport(s.entity)
			continue
		}
		i := slices.IndexFunc(c.glides, func(g glide) bool { return g.entity == s.entity })
		if i < 0 {
			i, c.glides = len(c.glides), append(c.glides, glide{entity: s.entity, before: noOffset(), now: noOffset()})
		}
		c.glides[i].from = *pr.scene.Transforms.Read(s.entity)
	}
}

// startGlides adds what a correction has changed to the offsets.
func (p *Plugin) startGlides() {
	pr := &p.prediction
	for i := range pr.client.glides {
		g := &pr.client.glides[i]
		mark, to := pr.marks.Read(g.entity), pr.scene.Transforms.Read(g.entity)
		if mark == nil {
			continue
		}
		g.now.move = g.now.move.Add(g.from.Position.Sub(to.Position))
		g.now.turn = to.Rotation.Normalize().Inverse().Mul(g.from.Rotation).Mul(g.now.turn).Normalize()
		if !(g.now.move.Len() < cmp.Or(mark.Snap, defaultSnap)) || !g.now.turn.IsFinite() {
			g.before, g.now = noOffset(), noOffset()
			pr.scene.Teleport(g.entity)
		}
	}
}

// smooth draws corrected entities at their offsets.
func (p *Plugin) smooth(t systems.Tick) {
	pr, w := &p.prediction, p.app.World
	if pr.client == nil {
		return
	}
	for _, g := range pr.client.glides {
		drawn := pr.drawn.Read(g.entity)
		if drawn == nil {
			continue
		}
		o := g.before.toward(g.now, t.Alpha)
		move := geom.TRS{Position: pr.scene.WorldOf(w.Parent(g.entity)).Vector(o.move), Rotation: geom.QuatIdentity(), Scale: geom.V3(1, 1, 1)}
		turn := geom.TRS{Rotation: o.turn, Scale: geom.V3(1, 1, 1)}
		ecs.Resource[shown.Mover](w).Move(g.entity, move.Affine().Mul(drawn.Affine).Mul(turn.Affine()))
	}
}
