package particles

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
)

const (
	lanes      = simd.ParticleLanes
	pageSize   = simd.MaxParticles
	pageBlocks = pageSize / lanes

	// slowFrame is the longest frame, in seconds, for which a pool sized by its
	// emitter's rate has room without growing.
	slowFrame = 0.25

	// nudge is added to every velocity in every frame. It is far too small to
	// see, and stops drag from wearing a velocity down to a denormal number,
	// on which some CPUs are a hundred times slower.
	nudge = 1e-20
)

// pool holds one emitter's particles in one flat array. The array is cut into
// pages that are filled and emptied on their own, so a page is a job for any
// worker, and the result does not depend on which takes it.
type pool struct {
	memory
	live, dropped int

	owner      ecs.Entity
	inEffect   bool
	oneShot    bool      // it has no entity, and stays where it is
	scale      geom.Vec3 // of the whole effect; its Y is negative if that is upside down
	configured bool
	broken     bool    // the owner's settings did not pass their check
	settings   Emitter // the last that passed, with its defaults; of its lists only those of memory remain

	// What follows from the settings.
	look
	cone    [3]geom.Vec3 // axes in the emitter's space, with the second along its velocity
	speed   float32
	depth   float32 // of the cap of directions: 1 - cos(Spread)
	shaped  bool    // particles differ in where they start, or in what that makes of their velocity
	surface *surface
	steered bool // some force has no closed form

	ruled bool // the owner has a Visibility
	rule  drawlist.Visibility
	place geom.Affine // the owner's

	timeline
	seed     uint64
	streamed uint64  // how many particles the rate has called for
	bursted  uint64  // how many particles bursts have called for
	carry    float64 // the fraction of a particle that the rate is owed

	// This frame's orders, which the pages read.
	followed   bool        // the emitter still exists
	continuous bool        // it did in the last frame, and has not jumped
	moved      bool        // from and to differ
	from, to   nozzle      // at the frame's start and end
	toWorld    geom.Affine // from the particles' space, if that is local
	metres     float32     // that the emitter has moved
	pull       geom.Vec3   // the steady acceleration
	step       simd.ParticleStep
	stream     int     // how many new particles come from the rate; bursts follow them
	stride     float64 // of the particles that were due, one in this many is made
	rate       float32 // of the stream, in this frame
	lag        float32 // the seconds from the stream's end to the frame's
}

// memory is what a finished pool hands on to the next.
type memory struct {
	blocks []simd.ParticleBlock
	pages  []page
	shots  []shot
	tables *tables
	pieces []piece

	// An emitter's lists may change at any time, so these are copies.
	bursts     []Burst
	rates      Curve
	attractors []Attractor
	planes     []Plane
	// The last two again, in the particles' space.
	wells []Attractor
	walls []Plane
}

// page is a run of up to pageSize particles, with no gaps.
type page struct {
	pool        *pool
	blocks      []simd.ParticleBlock
	n           int
	bounds      geom.Box
	first, born int // the range of this frame's new particles that go here
}

// nozzle takes things from the emitter's space to that of its particles.
type nozzle struct {
	places     geom.Affine
	velocities geom.Affine // without the entity's scale
}

// shot is a burst that waits for the frame.
type shot struct {
	nozzle
	end int     // how many particles it and the earlier shots have
	age float32 // by the frame's end
}

// set takes on settings that have passed their check.
func (p *pool) set(e *Emitter) {
	if e.LocalSpace != p.settings.LocalSpace {
		p.empty()
		p.continuous = false
	}
	if p.settings.Stopped && !e.Stopped {
		p.started = false
	}
	p.setLook(e)
	p.bursts, p.rates = append(p.bursts[:0], e.Bursts...), append(p.rates[:0], e.RateOverTime...)
	p.attractors, p.planes = append(p.attractors[:0], e.Attractors...), append(p.planes[:0], e.Planes...)
	s := &p.settings
	*s = *e
	s.Bursts, s.RateOverTime, s.Attractors, s.Planes = p.bursts, p.rates, p.attractors, p.planes
	s.SpeedOverLife, s.SizeOverLife, s.ColorOverLife, s.AlphaOverLife, s.SpinOverLife = nil, nil, nil, nil, nil

	_, cos := geom.Sincos(min(e.Spread, math.Pi))
	p.speed, p.depth, p.cone = e.Velocity.Len(), 1-cos, axesAround(e.Velocity.Normalize())
	p.shaped = e.Outward != 0 || e.Shape > Point || e.Shape == Box && e.Extent != geom.Vec3{}
	p.steered = p.paced || e.Turbulence > 0 || len(e.Attractors) > 0
}

// empty ends every particle, and the bursts that wait.
func (p *pool) empty() {
	for i := range p.pages {
		p.pages[i].n = 0
	}
	p.live, p.shots = 0, p.shots[:0]
}

func affine(x, y, z, at geom.Vec3) geom.Affine {
	return geom.Affine{{x.X, y.X, z.X, at.X}, {x.Y, y.Y, z.Y, at.Y}, {x.Z, y.Z, z.Z, at.Z}}
}

// rigid returns m without its scale.
func rigid(m *geom.Affine) geom.Affine {
	x, y, z := m.Axes()
	return affine(x.Normalize(), y.Normalize(), z.Normalize(), m.Translation())
}

// nozzle returns that of an emitter with the world transform m.
func (p *pool) nozzle(m *geom.Affine) nozzle {
	x, y, z := m.Axes()
	at, ux, uy, uz := m.Translation(), x.Normalize(), y.Normalize(), z.Normalize()
	if p.settings.LocalSpace {
		at, ux, uy, uz = geom.Vec3{}, geom.V3(1, 0, 0), geom.V3(0, 1, 0), geom.V3(0, 0, 1)
		x, y, z = ux.Mul(x.Len()), uy.Mul(y.Len()), uz.Mul(z.Len())
	}
	s := p.scale
	return nozzle{affine(x.Mul(s.X), y.Mul(s.Y), z.Mul(s.Z), at), affine(ux.Mul(s.X), uy.Mul(s.Y), uz.Mul(s.Z), geom.Vec3{})}
}

// follow says where the emitter is at the end of this frame.
func (p *pool) follow(m *geom.Affine) {
	p.followed, p.from, p.to, p.metres = true, p.to, p.nozzle(m), m.Translation().Distance(p.place.Translation())
	if !p.continuous {
		p.from, p.metres = p.to, 0
	}
	if p.place = *m; p.settings.LocalSpace {
		p.toWorld = rigid(m)
	}
	p.placeObstacles()
}

// fromWorld turns a vector of the world into the particles' space.
func (p *pool) fromWorld(v geom.Vec3) geom.Vec3 {
	if !p.settings.LocalSpace {
		return v
	}
	x, y, z := p.toWorld.Axes()
	return geom.V3(x.Dot(v), y.Dot(v), z.Dot(v))
}

// slots returns how many particles p has memory for.
func (p *pool) slots() int { return len(p.blocks) * lanes }

// burst returns how many particles the waiting shots have.
func (p *pool) burst() int {
	if len(p.shots) == 0 {
		return 0
	}
	return p.shots[len(p.shots)-1].end
}

// plan decides what happens to p in a step of dt seconds, in which it may grow
// to most slots. It returns how many new particles there is no room for.
func (p *pool) plan(dt float32, wind geom.Vec3, most int) (dropped int) {
	e := &p.settings
	p.moved, p.flowed = p.from != p.to, p.flowed+float64(dt)
	// Drag towards the air's velocity is drag towards rest, and a steady pull.
	p.pull = p.fromWorld(e.Gravity.Scale(p.scale).Add(e.Wind.Scale(p.scale).Add(wind).Mul(e.Drag)))
	keep, travel, fall := simd.Drift(e.Drag, dt)
	p.step = simd.ParticleStep{
		Dt: dt, Keep: keep, Travel: travel,
		Boost: p.pull.Mul(travel).Add(geom.V3(nudge, nudge, nudge)), Fall: p.pull.Mul(fall),
	}

	var rate, seconds, whole float64
	steady := 0
	if p.emitting() {
		rate, seconds = p.advance(float64(dt))
		steady = int(min(math.Ceil(float64(e.Rate*e.RateOverTime.peak())*(float64(min(e.Lifetime, e.span()))+slowFrame)), MaxCapacity))
	}
	burst := p.burst()
	whole, p.carry = math.Modf(p.carry + rate*seconds)
	p.rate = float32(rate)
	p.streamed += uint64(whole)
	p.bursted += uint64(burst)
	// In a step longer than the lifetime, the oldest would be dead already.
	due := int(min(whole, math.Ceil(rate*float64(e.Lifetime)), math.MaxInt32/2))

	limit := cmp.Or(e.Capacity, MaxCapacity)
	p.reserve(max(steady, p.live+due+burst), min(limit, most))
	room := max(min(limit, p.slots())-p.live, 0)
	dropped, burst = max(due+burst-room, 0), min(burst, room)
	p.stream = min(due, room-burst)
	p.stride = float64(due) / float64(max(p.stream, 1))

	// Filling the first pages first keeps the particles in as few as possible.
	first := 0
	for i := range p.pages {
		pg := &p.pages[i]
		pg.first, pg.born = first, min(len(pg.blocks)*lanes-pg.n, p.stream+burst-first)
		first += pg.born
	}
	return dropped
}

// settle ends a step.
func (p *pool) settle() {
	p.live, p.shots = 0, p.shots[:0]
	for i := range p.pages {
		p.live += p.pages[i].n
	}
}

// reserve makes room for n particles, or as near to that as limit allows.
func (p *pool) reserve(n, limit int) {
	if min(n, limit) <= p.slots() {
		return
	}
	// Growing by half at least keeps a slowly rising rate from copying in every frame.
	n = min(max(n, p.slots()*3/2), limit)
	blocks := make([]simd.ParticleBlock, (n+lanes-1)/lanes)
	copy(blocks, p.blocks)
	p.blocks = blocks
	i := 0
	for run := range slices.Chunk(blocks, pageBlocks) {
		if i == len(p.pages) {
			p.pages = append(p.pages, page{pool: p})
		}
		p.pages[i].blocks = run
		i++
	}
}

// bounds returns a box in world space around the middles of the particles.
func (p *pool) bounds() geom.Box {
	all := geom.EmptyBox()
	for i := range p.pages {
		if pg := &p.pages[i]; pg.n > 0 {
			all = all.Union(pg.bounds)
		}
	}
	if p.settings.LocalSpace && !all.IsEmpty() {
		return all.Transform(p.toWorld)
	}
	return all
}
