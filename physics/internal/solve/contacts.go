package solve

import "github.com/carina-engine/carina/geom"

// run applies a kernel to some blocks.
func (s *Solver) run(k *kernel, lo, hi int) {
	if !s.Kernels.Vector() {
		for i := lo; i < hi; i++ {
			k.scalar(&s.blocks[i], s.states, s.contacts, &s.tuning)
		}
		return
	}
	// The runtime cannot preempt assembly, so a call is kept short.
	const most = 256
	for ; lo < hi; lo += most {
		k.vector(&s.blocks[lo], min(hi-lo, most), &s.states[0], &s.contacts[0], &s.tuning)
	}
}

func (s *Solver) prepareBlocks(lo, hi int) {
	for i := lo; i < hi; i++ {
		s.seat(i)
		s.run(&prepareKernel, i, i+1)
		if b := &s.blocks[i]; b.bouncy {
			b.bounced = [4]wide{}
			s.run(&aimKernel, i, i+1)
		}
	}
}

// sweep applies a kernel to every contact, a colour at a time.
func (s *Solver) sweep(k *kernel) {
	s.kernel = k
	for _, colour := range s.spans {
		s.first = colour.lo
		if n := colour.hi - colour.lo; colour.serial || n < fewestShared {
			s.sweepBlocks(0, n)
		} else {
			s.spread(n, sweepGrain, s.jobs.sweepBlocks)
		}
	}
}

func (s *Solver) sweepBlocks(lo, hi int) {
	lo, hi = s.first+lo, s.first+hi
	switch s.kernel {
	case &bounceKernel:
		for i := lo; i < hi; i++ {
			if b := &s.blocks[i]; b.bouncy && b.rebound != [4]wide{} {
				s.run(s.kernel, i, i+1)
			}
		}
		return
	case &pushKernel, &relaxKernel:
		for i := lo; i < hi; i++ {
			if s.hardBlocks[i] {
				s.run(s.kernel, lo, i)
				s.run(&landKernel, i, i+1)
				lo = i
			}
		}
	}
	s.run(s.kernel, lo, hi)
}

// finishBlocks writes the results into the contacts.
func (s *Solver) finishBlocks(lo, hi int) {
	for i := lo; i < hi; i++ {
		b := &s.blocks[i]
		for l := range min(b.used, lanes) {
			c := &s.contacts[b.contact[l]]
			c.Impulse = b.total[0][l] + b.total[1][l] + b.total[2][l] + b.total[3][l]
			// A blow is no guess at the next step's force.
			rate := pick(b.hard[l] == 0, s.timing.invH, 0)
			if b.bouncy {
				if bounced := b.bounced[0][l] + b.bounced[1][l] + b.bounced[2][l] + b.bounced[3][l]; bounced > 0 {
					c.Impulse += bounced
					rate = 0
				}
			}
			for p := range c.Points {
				c.Points[p].Force = b.impulse[p][l] * rate
			}
			x := geom.V3(b.frame[0][l], b.frame[1][l], b.frame[2][l]).Mul(rate)
			y := geom.V3(b.frame[3][l], b.frame[4][l], b.frame[5][l]).Mul(rate)
			c.Grip.Force = x.Mul(b.grip[0][l]).Add(y.Mul(b.grip[1][l]))
			c.Grip.Torque = x.Mul(b.grip[3][l]).Add(y.Mul(b.grip[4][l])).Add(c.Normal.Mul(b.grip[5][l] * rate))
		}
	}
}
