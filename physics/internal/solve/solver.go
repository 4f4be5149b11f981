package solve

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/internal/simd"
)

const (
	// A contact is a spring, and a stack of them buckles like any column that is
	// too soft for its height. No spring can be stiffer than its substeps carry:
	// from about a fifth of their rate, a pyramid shakes. So the rate is what
	// sets the tallest stack, and this one holds 20 cubes of 1 m with room to spare.
	substepRate      = 360  // per second
	contactFrequency = 0.19 // cycles per substep
	contactDamping   = 1    // ratio
	mostSubsteps     = 32

	// Sharing a job costs some microseconds, and moves its bodies between caches.
	bodyGrain    = 2048
	blockGrain   = 32
	sweepGrain   = 48
	fewestShared = 32 // blocks of one colour

	bounceSweeps = 2
)

// Solver holds the memory that steps reuse. The zero value is ready. It must
// not be copied once used.
type Solver struct {
	Settings Settings
	Kernels  simd.Kernels

	// What the step in progress was given.
	bodies   []Body
	contacts []Contact
	joints   []Joint
	parallel Parallel
	settings Settings
	timing   timing
	tuning   tuning

	// Index 0 of links and states is Static, and body i is at i+1. After the
	// bodies, states has a spare for each block.
	links  []link
	states []state

	classes []class // by contact
	members []int32 // the contact in each lane of each block, or -1
	blocks  []block
	needs   []need // by block
	spans   []span
	rigs    rigs

	ground Body // always zero

	kernel *kernel // of the sweep in progress
	first  int     // block of the colour in progress

	// Method values allocate, so these are made once.
	jobs struct {
		startBodies, accelerate, advance, finishBodies func(lo, hi int)
		prepareBlocks, sweepBlocks, finishBlocks       func(lo, hi int)
		prepareRigs, pushRigs, relaxRigs               func(lo, hi int)
	}
}

// Step advances the bodies by dt, and writes the results into its arguments.
// With a nil parallel it stays on this goroutine. It does nothing unless dt is
// positive.
func (s *Solver) Step(dt float32, bodies []Body, contacts []Contact, joints []Joint, parallel Parallel) {
	if !(dt > 0) {
		return
	}
	s.bodies, s.contacts, s.joints, s.parallel = bodies, contacts, joints, parallel
	s.configure(dt)
	rigs := s.rigs.arrange(bodies, joints, s.timing)
	s.link()
	s.colour()
	s.states = resize(s.states, len(s.links)+len(s.blocks))
	s.states[0] = state{}
	s.states[0].Turn.W = 1
	s.spread(len(bodies), bodyGrain, s.jobs.startBodies)
	s.spread(len(s.blocks), blockGrain, s.jobs.prepareBlocks)
	s.rigs.states = s.states
	s.spread(rigs, s.rigs.grain, s.jobs.prepareRigs)

	for i := range s.settings.Substeps {
		s.spread(len(bodies), bodyGrain, s.jobs.accelerate)
		if i == 0 {
			s.sweep(&warmKernel)
		}
		s.spread(rigs, s.rigs.grain, s.jobs.pushRigs)
		s.sweep(&pushKernel)
		s.spread(len(bodies), bodyGrain, s.jobs.advance)
		s.spread(rigs, s.rigs.grain, s.jobs.relaxRigs)
		s.sweep(&relaxKernel)
	}
	for range bounceSweeps {
		s.sweep(&bounceKernel)
	}

	s.rigs.finish()
	s.spread(len(s.blocks), blockGrain, s.jobs.finishBlocks)
	s.spread(len(bodies), bodyGrain, s.jobs.finishBodies)
	s.bodies, s.contacts, s.joints, s.parallel = nil, nil, nil, nil
}

func (s *Solver) configure(dt float32) {
	if j := &s.jobs; j.advance == nil {
		j.startBodies, j.accelerate, j.advance, j.finishBodies = s.startBodies, s.accelerate, s.advance, s.finishBodies
		j.prepareBlocks, j.sweepBlocks, j.finishBlocks = s.prepareBlocks, s.sweepBlocks, s.finishBlocks
		j.prepareRigs, j.pushRigs, j.relaxRigs = s.rigs.prepare, s.rigs.push, s.rigs.relax
	}
	given := s.Settings
	if given.Substeps <= 0 {
		// The slack keeps a rounded 1/60 from asking for one more.
		given.Substeps = max(1, int(min(math.Ceil(float64(dt)*substepRate*0.999), mostSubsteps)))
	}
	s.settings = Settings{
		Substeps: given.Substeps, BounceSpeed: cmp.Or(given.BounceSpeed, 1), PushSpeed: cmp.Or(given.PushSpeed, 1.5),
		MaxSpeed: cmp.Or(given.MaxSpeed, 500), MaxSpin: cmp.Or(given.MaxSpin, 200),
	}
	h := dt / float32(given.Substeps)
	s.timing = timing{dt: dt, h: h, invH: 1 / h}
	soft := soften(contactFrequency/h, contactDamping, h)
	s.tuning = tuning{
		h: broadcast(h), invH: broadcast(1 / h), biasRate: broadcast(soft.biasRate), massScale: broadcast(soft.massScale),
		pushSpeed: broadcast(s.settings.PushSpeed), bounceSpeed: broadcast(s.settings.BounceSpeed),
	}
}

func (s *Solver) link() {
	s.links = resize(s.links, len(s.bodies)+1)
	s.links[0] = link{}
	for i := range s.bodies {
		s.links[i+1] = link{movable: s.bodies[i].movable()}
	}
	for i := range s.joints {
		j := &s.joints[i]
		s.links[j.A+1].jointed, s.links[j.B+1].jointed = true, true
	}
}

func (s *Solver) spread(n, grain int, job func(lo, hi int)) {
	if s.parallel == nil || n <= grain {
		job(0, n)
		return
	}
	s.parallel.For(n, grain, job)
}
