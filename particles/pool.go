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
	blocks []simd.ParticleBlock
	pages  []page
	live   int

	owner    ecs.Entity
	given    Emitter // as the owner last had it
	broken   bool    // given did not pass its check
	settings Emitter // the last that passed, with its defaults

	// What follows from the settings.
	texture    *drawlist.Texture
	start, end simd.Look
	cone       nozzle // in the emitter's space
	boxed      bool   // births are spread over a box
	speed      float32
	depth      float32 // of the cap of directions: 1 - cos(Spread)

	ruled bool // the owner has a Visibility
	rule  drawlist.Visibility
	place geom.Affine // the owner's, if it is ruled

	seed     uint64
	streamed uint64  // how many particles the rate has called for
	bursted  uint64  // how many particles bursts have called for
	carry    float64 // the fraction of a particle that the rate is owed

	// This frame's orders, which the pages read.
	followed   bool   // the emitter still exists
	continuous bool   // it did in the last frame
	moved      bool   // from and to differ
	from, to   nozzle // at the frame's start and end
	shots      []shot
	step       simd.ParticleStep
	stream     int     // how many new particles come from the rate; bursts follow them
	stride     float64 // of the particles that were due, one in this many is made
}

// page is a run of up to pageSize particles, with no gaps.
type page struct {
	pool        *pool
	blocks      []simd.ParticleBlock
	n           int
	bounds      geom.Box
	first, born int // the range of this frame's new particles that go here
}

// nozzle is where particles start, and three axes of unit length, with y along
// their mean direction.
type nozzle struct {
	at, x, y, z geom.Vec3
	box         [3]geom.Vec3 // from at to three sides of the box of births
}

func (n *nozzle) aim(d geom.Vec3) geom.Vec3 { return n.x.Mul(d.X).Add(n.y.Mul(d.Y)).Add(n.z.Mul(d.Z)) }

// shot is a burst that waits for the frame.
type shot struct {
	nozzle
	end int // how many particles it and the earlier shots have
}

// set takes on settings that have passed their check.
func (p *pool) set(e *Emitter) {
	if e.Color != p.settings.Color || e.EndColor != p.settings.EndColor { // converting is slow
		p.start.Color, p.end.Color = drawlist.Linear(e.Color), drawlist.Linear(e.EndColor)
		if e.EndColor == (geom.Color{}) {
			copy(p.end.Color[:3], p.start.Color[:])
		}
	}
	_, cos := geom.Sincos(min(e.Spread, math.Pi))
	p.settings, p.start.Size, p.end.Size, p.speed, p.depth = *e, e.Size, e.EndSize, e.Velocity.Len(), 1-cos

	p.boxed = e.Extent != geom.Vec3{}

	y, other := e.Velocity.Normalize(), geom.V3(0, 0, 1)
	if y.Z*y.Z > 0.5 {
		other = geom.V3(1, 0, 0)
	}
	x := y.Cross(other).Normalize()
	p.cone = nozzle{x: x, y: y, z: x.Cross(y)}
}

// nozzle returns that of an emitter with the world transform m.
func (p *pool) nozzle(m *geom.Affine) nozzle {
	x, y, z := m.Axes()
	axes := nozzle{x: x.Normalize(), y: y.Normalize(), z: z.Normalize()}
	offset, extent := p.settings.Offset, p.settings.Extent
	return nozzle{
		m.Translation().Add(x.Mul(offset.X)).Add(y.Mul(offset.Y)).Add(z.Mul(offset.Z)),
		axes.aim(p.cone.x), axes.aim(p.cone.y), axes.aim(p.cone.z),
		[3]geom.Vec3{x.Mul(extent.X), y.Mul(extent.Y), z.Mul(extent.Z)},
	}
}

// follow says where the emitter is at the end of this frame.
func (p *pool) follow(m *geom.Affine) {
	if p.followed, p.from, p.to = true, p.to, p.nozzle(m); !p.continuous {
		p.from = p.to
	}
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

// plan decides what happens to p in a frame of dt seconds, in which it may grow
// to most slots. It returns how many new particles there is no room for.
func (p *pool) plan(dt float32, most int) (dropped int) {
	e := &p.settings
	p.moved = p.from != p.to
	keep, travel, fall := simd.Drift(e.Drag, dt)
	p.step = simd.ParticleStep{
		Dt: dt, Keep: keep, Travel: travel,
		Boost: e.Gravity.Mul(travel).Add(geom.V3(nudge, nudge, nudge)), Fall: e.Gravity.Mul(fall),
	}

	rate, burst := float64(e.Rate), p.burst()
	if !p.followed || p.broken {
		rate = 0
	}
	var whole float64
	whole, p.carry = math.Modf(p.carry + rate*float64(dt))
	p.streamed += uint64(whole)
	p.bursted += uint64(burst)
	// In a frame longer than the lifetime, the oldest would be dead already.
	due := int(min(whole, math.Ceil(rate*float64(e.Lifetime))))

	limit, steady := cmp.Or(e.Capacity, MaxCapacity), int(min(math.Ceil(rate*(float64(e.Lifetime)+slowFrame)), MaxCapacity))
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
