package particles

import (
	"cmp"
	"fmt"
	"iter"
	"sync"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// Plugin moves and draws the particles. It needs the scene plugin, and follows
// the render plugin if there is one. Call its methods between frames, or from
// systems that run alone.
type Plugin struct {
	// Emitters reaches any entity's Emitter.
	Emitters ecs.Map[Emitter]
	// Effects reaches any entity's Effect.
	Effects ecs.Map[Effect]

	app         *app.App
	scene       *scene.Plugin
	builder     *drawlist.Builder
	library     *library
	kernels     simd.Kernels
	shapes      ecs.Map[render.Shape]
	shapeNames  []string
	query       *ecs.Query2[Emitter, scene.Drawn]
	effectQuery *ecs.Query2[Effect, scene.Drawn]
	changed     *ecs.Query
	seen        ecs.Version

	// Pools are kept outside the world, so that neither a restore nor the end
	// of an emitter cuts its particles off.
	pools    []*pool // oldest first
	poolOf   map[ecs.Entity]*pool
	effects  map[ecs.Entity]*running
	spare    []*pool // finished, and kept for their memory
	made     uint64  // how many pools have been started
	slots    int     // of all pools but the spare ones
	oneShots int     // how many of the pools are Play's
	stats    Stats
	warned   bool

	disabled bool
	wind     geom.Vec3
	assets   uint64 // the generation that the pools' files are of
	frame    uint64

	// Since the last frame.
	jumping sync.Mutex
	jumped  map[ecs.Entity]bool
	resumed map[ecs.Entity]bool // they were in a restored world

	pages       []*page // this step's work
	work        int64
	waiting     []shot // while their pool warms up
	updatePages func(lo, hi int)
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	s, err := app.Find[*scene.Plugin](a)
	if err != nil {
		return fmt.Errorf("particles: %w", err)
	}
	w := a.World
	snapshot.Local[drawlist.Builder](a.Snapshots)
	w.Require(ecs.IDOf[Emitter](w), ecs.IDOf[scene.Transform](w))
	w.Require(ecs.IDOf[Effect](w), ecs.IDOf[scene.Transform](w))
	*p = Plugin{
		Emitters: ecs.NewMap[Emitter](w), Effects: ecs.NewMap[Effect](w), app: a, scene: s, kernels: simd.Select(a.SIMD()),
		builder: ecs.Resource[drawlist.Builder](w), shapes: ecs.NewMap[render.Shape](w), shapeNames: render.Box.Names(),
		query:       ecs.NewQuery2[Emitter, scene.Drawn](w, ecs.ReadOnly[Emitter](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal()),
		effectQuery: ecs.NewQuery2[Effect, scene.Drawn](w, ecs.ReadOnly[Effect](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal()),
		changed:     ecs.NewQuery(w, ecs.Watch[Emitter](), ecs.IncludeLocal()),
		poolOf:      map[ecs.Entity]*pool{}, effects: map[ecs.Entity]*running{}, jumped: map[ecs.Entity]bool{}, resumed: map[ecs.Entity]bool{},
	}
	p.library = newLibrary(a.Assets, p.builder, meshes.Of(w, a.Snapshots))
	p.updatePages = func(lo, hi int) {
		for _, pg := range p.pages[lo:hi] {
			pg.update(p.kernels)
		}
	}
	ecs.OnAdd(w, func(_ ecs.Entity, e *Emitter, _ *ecs.Commands) { *e = e.withDefaults() })
	ecs.OnAdd(w, func(_ ecs.Entity, e *Effect, _ *ecs.Commands) { e.Size = cmp.Or(e.Size, 1) })
	s.OnTeleport(p.teleported)
	a.Snapshots.OnRestore(p.restored)
	stage.Of(a.World).Keep(func() func() {
		enabled, wind := !p.disabled, p.wind
		return func() {
			p.SetEnabled(false)
			p.SetEnabled(enabled)
			p.wind, p.made = wind, 0
		}
	})
	p.register(a.Registry)
	textures.Register(a.Assets, p.builder)
	a.Assets.AddHolder(p.hold)
	a.Systems.Add(systems.FrameParticles, "particles.update", p.update)
	if _, err := app.Find[*render.Plugin](a); err == nil {
		// Only after the 2D stage is it known whether there is a 3D scene.
		a.Systems.Add(systems.FramePresent, "particles.draw", newPainter(p).draw, systems.Before(render.BatchSystem))
	}
	return nil
}

// Burst sends out count particles at once, from where e is now. They appear in
// the next frame, even if e has been moved or destroyed by then.
func (p *Plugin) Burst(e ecs.Entity, count int) error {
	emitter := p.Emitters.Read(e)
	switch {
	case emitter == nil:
		return fmt.Errorf("%s has no Emitter", p.app.Registry.Describe(e))
	case count < 0 || count > MaxCapacity:
		return fmt.Errorf("a burst has from 0 to %d particles, not %d", MaxCapacity, count)
	case p.disabled:
		return nil
	}
	pl, place := p.poolFor(e), p.scene.WorldOf(e)
	if p.configure(pl, emitter); pl.broken {
		return nil
	}
	if !pl.continuous { // the entity may be gone before any frame has seen it
		p.follow(pl, &place)
		pl.followed = false
	}
	pl.shots = append(pl.shots, shot{nozzle: pl.nozzle(&place), end: pl.burst() + count})
	return nil
}

// Restart makes e's Emitter and Effect start from the beginning. The living particles go on.
func (p *Plugin) Restart(e ecs.Entity) {
	delete(p.resumed, e)
	for pl := range p.poolsOf(e) {
		pl.started, pl.resumed = false, false
	}
}

func (p *Plugin) poolsOf(e ecs.Entity) iter.Seq[*pool] {
	return func(yield func(*pool) bool) {
		if pl := p.poolOf[e]; pl != nil && !yield(pl) || p.effects[e] == nil {
			return
		}
		for _, pl := range p.effects[e].pools {
			if !yield(pl) {
				return
			}
		}
	}
}

// Stats counts particles. It depends on the frame rate, so ticks must not use it.
type Stats struct {
	Live    int // after the last frame
	Dropped int // for want of room, since the start
}

// Stats returns the counts of all emitters together.
func (p *Plugin) Stats() Stats { return p.stats }

// Status is how an entity's Emitter and Effect stand. Ticks must not use it either.
type Status struct {
	Stats
	Done   bool     // there are no particles, and no more will come by themselves
	Bounds geom.Box // around the middles of the particles, in world space
}

// StatsOf returns what the last frame left of e's Emitter and Effect.
func (p *Plugin) StatsOf(e ecs.Entity) Status {
	s := Status{Bounds: geom.EmptyBox(), Done: p.disabled || p.poolOf[e] != nil || p.effects[e] != nil || !p.Emitters.Has(e) && !p.Effects.Has(e)}
	for pl := range p.poolsOf(e) {
		s.Live, s.Dropped, s.Bounds = s.Live+pl.live, s.Dropped+pl.dropped, s.Bounds.Union(pl.bounds())
		s.Done = s.Done && pl.live+pl.burst() == 0 && pl.spent()
	}
	return s
}

// Particle is the state of one particle, in world space.
type Particle struct {
	Position, Velocity geom.Vec3
	Age, Lifetime      float32 // seconds
}

// Particles yields e's particles as the last frame left them, in no particular
// order. They depend on the frame rate, so ticks must not use them.
func (p *Plugin) Particles(e ecs.Entity) iter.Seq[Particle] {
	return func(yield func(Particle) bool) {
		for pl := range p.poolsOf(e) {
			for _, pg := range pl.pages {
				for i := range pg.n {
					b, j := &pg.blocks[i/lanes], i%lanes
					one := Particle{geom.V3(b.X[j], b.Y[j], b.Z[j]), geom.V3(b.VX[j], b.VY[j], b.VZ[j]), b.Age[j], b.Life[j]}
					if pl.settings.LocalSpace {
						one.Position, one.Velocity = pl.toWorld.Point(one.Position), pl.toWorld.Vector(one.Velocity)
					}
					if !yield(one) {
						return
					}
				}
			}
		}
	}
}
