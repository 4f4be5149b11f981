package scene

import (
	"sync/atomic"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/shown"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// The plugin's systems, for ordering others against.
const (
	// PropagateSystem brings World up to date, in the TickTransforms stage.
	PropagateSystem = "scene.propagate"
	// InterpolateSystem works out Drawn and WorldBounds, in the
	// FrameInterpolate stage.
	InterpolateSystem = "scene.interpolate"
)

// Plugin keeps the derived transforms and bounds up to date. Open it before any
// plugin that adds systems to the TickInput stage.
type Plugin struct {
	// Transforms reaches any entity's Transform.
	Transforms ecs.Map[Transform]

	world    *ecs.World
	registry *registry.Registry
	pasts    ecs.Map[past]
	eyes     ecs.Map[Eye]
	angles   ecs.Map[angles]
	kernels  simd.Kernels

	bounds      ecs.Map[Bounds]
	worldBounds ecs.Map[WorldBounds]

	onTeleport []func(ecs.Entity)

	worlds *propagator[World]
	drawns *propagator[Drawn]

	propagated ecs.Version // World includes the writes up to here
	// A row must be drawn again if it moved in the tick that the last frame
	// showed, or later.
	shownSince ecs.Version
	tickStart  ecs.Version
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	w := a.World
	p.world, p.kernels = w, simd.Select(a.SIMD())
	p.Transforms, p.pasts, p.eyes = ecs.NewMap[Transform](w), ecs.NewMap[past](w), ecs.NewMap[Eye](w)
	p.bounds, p.worldBounds = ecs.NewMap[Bounds](w), ecs.NewMap[WorldBounds](w)
	w.Require(ecs.IDOf[Transform](w), ecs.IDOf[World](w), ecs.IDOf[Drawn](w), ecs.IDOf[past](w))
	w.Require(ecs.IDOf[Bounds](w), ecs.IDOf[Transform](w), ecs.IDOf[WorldBounds](w))
	snapshot.Derived[World](a.Snapshots)
	snapshot.Derived[Drawn](a.Snapshots)
	snapshot.Derived[past](a.Snapshots)
	snapshot.Derived[Bounds](a.Snapshots)
	snapshot.Derived[WorldBounds](a.Snapshots)
	p.worlds, p.drawns = newPropagator[World](p, a.Systems, false), newPropagator[Drawn](p, a.Systems, true)
	snapshot.Local[shown.Mover](a.Snapshots)
	ecs.Resource[shown.Mover](w).Move = p.show
	p.observe()
	a.Snapshots.OnRestore(p.Propagate)
	p.register(a.Registry)
	p.registerService(a.Registry)

	remember, bound := p.rememberer(a.Fail), p.bounder()
	// World is brought up to date at a tick's start too, so that what the tick
	// reads does not depend on whether a frame came before it.
	a.Systems.Add(systems.TickInput, "scene.begin", func(t systems.Tick) {
		p.Propagate()
		remember(t)
		p.tickStart = w.Checkpoint()
	})
	a.Systems.Add(systems.TickTransforms, PropagateSystem, func(systems.Tick) { p.Propagate() })
	a.Systems.Add(systems.FrameInterpolate, InterpolateSystem, func(t systems.Tick) {
		p.Propagate()
		p.drawns.run(p.shownSince, 1-t.Alpha)
		p.shownSince = p.tickStart
		bound(t)
	})
	return nil
}

func (p *Plugin) observe() {
	ecs.OnAdd(p.world, func(e ecs.Entity, t *Transform, _ *ecs.Commands) {
		*t = t.WithDefaults()
		p.pasts.Get(e).Weight = 0 // a clone brings its original's
	})
	ecs.OnRemove(p.world, func(e ecs.Entity, _ *Transform, _ *ecs.Commands) {
		for child := range p.world.Children(e) {
			p.Teleport(child)
		}
	})
	// The past was relative to another parent.
	reparent := func(e ecs.Entity, _ *ecs.ChildOf, _ *ecs.Commands) { p.Teleport(e) }
	ecs.OnAdd(p.world, reparent)
	ecs.OnRemove(p.world, reparent)
}

// rememberer returns a system that copies moved Transforms to their pasts.
// Since it reads them anyway, it also reports any that is not finite.
func (p *Plugin) rememberer(fail func(error)) func(systems.Tick) {
	var damaged atomic.Bool
	report := p.damageReporter(fail)
	remember := systems.SpreadChanged(ecs.NewQuery(p.world, ecs.Watch[Transform]()), func(_ systems.Tick, c ecs.Chunk) {
		if !p.kernels.Remember(as[simd.Past](p.pasts.Column(c)), as[geom.TRS](p.Transforms.ReadColumn(c))) {
			damaged.Store(true)
		}
	})
	return func(t systems.Tick) {
		if remember(t); damaged.Swap(false) {
			report()
		}
	}
}

// bounder returns a system that keeps WorldBounds up to date, except for roots
// that have only moved, which their propagator does.
func (p *Plugin) bounder() func(systems.Tick) {
	w := p.world
	drawns := ecs.NewMap[Drawn](w)
	bound := func(_ systems.Tick, c ecs.Chunk) {
		p.kernels.TransformSpheres(as[geom.Sphere](p.worldBounds.Column(c)), as[geom.Affine](drawns.ReadColumn(c)), as[geom.Sphere](p.bounds.ReadColumn(c)))
	}
	roots := systems.SpreadChanged(ecs.NewQuery(w, ecs.Watch[Bounds](), ecs.Without[ecs.ChildOf](), ecs.IncludeLocal()), bound)
	kids := systems.SpreadChanged(ecs.NewQuery(w, ecs.Watch[Bounds](), ecs.Watch[Drawn](), ecs.With[ecs.ChildOf](), ecs.IncludeLocal()), bound)
	return func(t systems.Tick) {
		roots(t)
		kids(t)
	}
}

// Propagate brings every World up to date now. The plugin does that each tick;
// call it only to read the column after moves in the same tick, and not from a
// system that declares its access.
func (p *Plugin) Propagate() {
	since := p.propagated
	p.propagated = p.world.Checkpoint()
	p.worlds.run(since, 0)
}

// Teleport makes frames show e's Transform as it is, without sliding there from
// where it was at the start of this tick.
func (p *Plugin) Teleport(e ecs.Entity) {
	if p.Transforms.Get(e) != nil {
		p.pasts.Get(e).Weight = 0
		for _, jumped := range p.onTeleport {
			jumped(e)
		}
	}
}

// OnTeleport adds a function that hears of each entity that is teleported or
// reparented, on the goroutine that does it. The entity's subtree jumps with it.
func (p *Plugin) OnTeleport(jumped func(ecs.Entity)) { p.onTeleport = append(p.onTeleport, jumped) }

// WorldOf returns e's transform in world space, from its Transform and those of
// its ancestors as they are now. Without a Transform it is the identity.
func (p *Plugin) WorldOf(e ecs.Entity) geom.Affine {
	t := p.Transforms.Read(e)
	if t == nil {
		return geom.Identity()
	}
	local := geom.TRS(*t).Affine()
	if parent := p.world.Parent(e); !parent.IsZero() {
		return p.WorldOf(parent).Mul(local)
	}
	return local
}

// Forward returns the unit vector in world space along which e faces.
func (p *Plugin) Forward(e ecs.Entity) geom.Vec3 {
	_, _, z := p.WorldOf(e).Axes()
	if p.eyes.Has(e) {
		z = z.Neg()
	}
	return z.Normalize()
}

// LookAt turns e to face a point in world space, upright. It does nothing if e
// is at that point, or has no Transform.
func (p *Plugin) LookAt(e ecs.Entity, target geom.Vec3) {
	t := p.Transforms.Get(e)
	if t == nil {
		return
	}
	toParent := p.WorldOf(p.world.Parent(e)).Inverse()
	forward := toParent.Point(target).Sub(t.Position)
	if p.eyes.Has(e) {
		forward = forward.Neg()
	}
	if forward != (geom.Vec3{}) && forward.IsFinite() {
		t.Rotation = geom.LookRotation(forward, toParent.Vector(geom.V3(0, 1, 0)))
	}
}
