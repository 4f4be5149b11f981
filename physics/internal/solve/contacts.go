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
		if s.needs[i]&bouncing != 0 {
			s.blocks[i].bounced = [4]wide{}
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
			s.spread(n, min((n+1)/2, sweepGrain), s.jobs.sweepBlocks)
		}
	}
}

// sweepBlocks takes blocks with the same needs together.
func (s *Solver) sweepBlocks(lo, hi int) {
	for lo, hi = s.first+lo, s.first+hi; lo < hi; {
		k, needs, end := s.kernel, s.needs[lo], lo+1
		for needs&landing == 0 && end < hi && s.needs[end] == needs {
			end++
		}
		if needs&landing != 0 && (k == &pushKernel || k == &relaxKernel) {
			s.run(&landKernel, lo, end)
		}
		switch {
		case k == &relaxKernel && needs&rolling != 0:
			s.run(&rollKernel, lo, end)
		case k != &bounceKernel:
			s.run(k, lo, end)
		case needs&bouncing != 0:
			for i := lo; i < end; i++ {
				if s.blocks[i].rebound != [4]wide{} {
					s.run(k, i, i+1)
				}
			}
		}
		lo = end
	}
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
			if s.needs[i]&bouncing != 0 {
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
