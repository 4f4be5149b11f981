package particles

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/internal/simd"
)

// update carries out the pool's plan for one page.
func (pg *page) update(k simd.Kernels) {
	p := pg.pool
	pg.n, pg.bounds = k.UpdateParticles(pg.blocks, pg.n, &p.step)
	i, end := pg.first, pg.first+pg.born
	for ; i < min(end, p.stream); i++ {
		before := int(float64(i) * p.stride) // counting back from the newest
		pg.emit(&p.to, p.streamed-uint64(before), float32(p.carry+float64(before))/p.settings.Rate)
	}
	if i == end {
		return
	}
	s, _ := slices.BinarySearchFunc(p.shots, i-p.stream, func(s shot, n int) int { return cmp.Compare(s.end, n) })
	for n := i - p.stream; n < end-p.stream; n++ {
		for p.shots[s].end <= n {
			s++
		}
		// Bursts are numbered down from the top, so that they take no luck from the stream.
		pg.emit(&p.shots[s].nozzle, ^(p.bursted - uint64(p.burst()-n)), 0)
	}
}

// emit adds a particle in the state that it has reached by the end of the frame,
// so that a stream stays even however long the frames are.
func (pg *page) emit(from *nozzle, number uint64, age float32) {
	p := pg.pool
	e := &p.settings
	luck := scramble(p.seed + number)
	life := e.Lifetime * (1 - e.LifetimeVariation*fraction(luck))
	if age >= life {
		return
	}
	local := inCap(p.depth, fraction(luck>>16), fraction(luck>>32))
	at, v := from.at, from.aim(local)
	if age > 0 && p.moved {
		back := min(age/p.step.Dt, 1)
		at, v = at.Lerp(p.from.at, back), v.Lerp(p.from.aim(local), back).Normalize()
	}
	if p.boxed {
		place := scramble(luck)
		for i, side := range &from.box {
			at = at.Add(side.Mul(2*fraction(place>>(16*i)) - 1))
		}
	}
	v = v.Mul(p.speed * (1 - e.SpeedVariation*fraction(luck>>48)))
	keep, travel, fall := simd.Drift(e.Drag, age)
	at, v = at.Add(v.Mul(travel)).Add(e.Gravity.Mul(fall)), v.Mul(keep).Add(e.Gravity.Mul(travel))

	b, j := &pg.blocks[uint(pg.n)/lanes], uint(pg.n)%lanes
	b.X[j], b.Y[j], b.Z[j] = at.X, at.Y, at.Z
	b.VX[j], b.VY[j], b.VZ[j] = v.X, v.Y, v.Z
	b.Age[j], b.Life[j] = age, life
	pg.n++
	if !pg.bounds.Contains(at) {
		pg.bounds = pg.bounds.Extend(at)
	}
}
