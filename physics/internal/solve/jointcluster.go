package solve

// mostRetries is how often a pass factorizes again as gears slip, before it lets
// them all go.
const mostRetries = 3

// cluster is ties whose locks are solved at once.
type cluster struct {
	ties     []tie
	matrix   skyline
	impulses []float64
	geared   bool // it has room for gears
	// A cluster that is only part of its rig is soft, as contacts are, so that it
	// and its neighbours settle. It has no gears.
	soft  bool
	stale bool // the matrix is not that of the rows
}

// size returns a bound on the rows and entries of its matrix.
func (c *cluster) size() (rows, entries int) {
	for i := range c.ties {
		l := &c.ties[i]
		rows += l.rows
		entries += l.rows * (rows - c.ties[l.first].row)
	}
	return rows, entries
}

// linearize works out the ties' rows.
func (c *cluster) linearize() {
	for i := range c.ties {
		l := &c.ties[i]
		l.linearize()
		mass := l.ends[0].mass.plus(l.ends[1].mass, 1)
		for k := range l.locked {
			// Counting the levers would make a small body on a long arm soft.
			if r := &l.locks[k]; r.line != (triple{}) {
				l.slack[k] = give * r.line.dot(r.line.scale(mass))
			} else {
				l.slack[k] = give * l.coupling(r, r)
			}
		}
	}
	c.stale = true
}

// factorize lays out, fills and factorizes the matrix of the present rows.
func (c *cluster) factorize() {
	c.matrix.starts = append(c.matrix.starts[:0], 0)
	for i := range c.ties {
		l := &c.ties[i]
		l.row = len(c.matrix.starts) - 1
		base, mass := c.ties[l.first].row, l.ends[0].mass.plus(l.ends[1].mass, 1)
		for k := range l.rows {
			c.matrix.starts = append(c.matrix.starts, c.matrix.starts[l.row+k]+int32(l.row+k+1-base))
			r, line := &l.locks[k], c.matrix.line(l.row+k)
			clear(line)
			own, moved := line[l.row-base:], r.line.scale(mass)
			for n := range own {
				s := &l.locks[n]
				own[n] = moved.dot(s.line) + r.turn[0].dot(s.arm[0]) + r.turn[1].dot(s.arm[1])
			}
			if k < l.locked {
				own[k] += l.slack[k] + 1e-9*own[k]
			} else {
				own[k] *= 1 + give*give
			}
		}
		for n := l.first; n < i && l.rows > 0; n++ {
			c.couple(l, &c.ties[n], base)
		}
	}
	c.matrix.factorize()
	c.impulses, c.stale = c.impulses[:len(c.matrix.starts)-1], false
}

// couple fills in what a tie's rows do to an earlier one's.
func (c *cluster) couple(l, earlier *tie, base int) {
	for side := range 2 {
		e := &l.ends[side]
		for other := range 2 {
			if e.body == Static || e.body != earlier.ends[other].body {
				continue
			}
			mass := e.mass
			if side != other {
				mass = mass.mul(-1)
			}
			for k := range l.rows {
				moved, turned := l.locks[k].line.scale(mass), l.locks[k].turn[side]
				line := c.matrix.line(l.row + k)[earlier.row-base:][:earlier.rows]
				for n := range line {
					line[n] += moved.dot(earlier.locks[n].line) + turned.dot(earlier.locks[n].arm[other])
				}
			}
		}
	}
}

// solve runs the drives one by one, and then the locks at once.
func (c *cluster) solve(t *jointTiming, bias bool) {
	for i := range c.ties {
		if l := &c.ties[i]; l.driven {
			l.solveDrives(t, bias)
		}
	}
	scale, fade := 1.0, 0.0
	if c.soft && bias {
		scale, fade = t.massScale, t.impulseScale
	}
	for i := range c.ties {
		l := &c.ties[i]
		for k := range l.locked {
			if l.goals[k] = 0; bias {
				r := &l.locks[k]
				l.goals[k] = -t.correction(r.value) - r.curve*t.h/2 - l.slack[k]*l.held[k]
			}
		}
		if c.geared && l.driven && l.engage(t, bias) {
			c.stale = true
		}
	}
	for try := 0; !c.try(scale); try++ {
		for i := 0; try >= mostRetries && i < len(c.ties); i++ {
			c.ties[i].rows = c.ties[i].locked
		}
	}
	c.apply(fade)
}

// try works out the impulses that bring the rows to their goals. It fails if that
// is too much for some gears, which it leaves at their bounds.
func (c *cluster) try(scale float64) bool {
	if c.stale {
		c.factorize()
	}
	for i := range c.ties {
		l := &c.ties[i]
		m := l.motion()
		for k := range l.rows {
			c.impulses[l.row+k] = scale * (l.goals[k] - l.locks[k].rate(&m))
		}
	}
	c.matrix.solve(c.impulses)
	for i := range c.ties {
		l := &c.ties[i]
		for k := l.rows - 1; k >= l.locked; k-- {
			c.stale = l.slip(k, c.impulses[l.row+k]) || c.stale
		}
	}
	return !c.stale
}

// apply gives the bodies the cluster's impulses, less a share of those so far.
func (c *cluster) apply(fade float64) {
	for i := range c.ties {
		l := &c.ties[i]
		var change motion
		for k, impulse := range c.impulses[l.row:][:l.rows] {
			sum := &l.held[k]
			if k >= l.locked {
				sum = l.gears[k-l.locked].sum
			}
			impulse -= fade * *sum
			*sum += impulse
			change.gather(&l.locks[k], impulse)
		}
		l.push(&change)
	}
}
