package particles

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/internal/simd"
)

// luckBits are the bits of a particle's lifetime that are left to chance, if its
// look varies. They change it by under a two-thousandth, and save a column.
const luckBits = 1<<12 - 1

// update carries out the pool's plan for one page.
func (pg *page) update(k simd.Kernels) {
	p := pg.pool
	if p.steered && p.step.Dt > 0 {
		pg.steer(k)
	}
	pg.n, pg.bounds = k.UpdateParticles(pg.blocks, pg.n, &p.step)
	if pg.born > 0 {
		pg.fill()
	}
	for i := range p.walls {
		pg.collide(&p.walls[i])
	}
}

// fill adds the page's share of the new particles.
func (pg *page) fill() {
	p := pg.pool
	i, end := pg.first, pg.first+pg.born
	for ; i < min(end, p.stream); i++ {
		before := int(float64(i) * p.stride) // counting back from the newest
		pg.emit(&p.to, p.streamed-uint64(before), p.lag+float32(p.carry+float64(before))/p.rate)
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
		pg.emit(&p.shots[s].nozzle, ^(p.bursted - uint64(p.burst()-n)), p.shots[s].age)
	}
}

// emit adds a particle in the state that it has reached by the end of the frame,
// so that a stream stays even however long the frames are.
func (pg *page) emit(from *nozzle, number uint64, age float32) {
	p := pg.pool
	e := &p.settings
	luck := scramble(p.seed + number)
	life := e.Lifetime * (1 - e.LifetimeVariation*fraction(luck))
	if p.lucky {
		life = math.Float32frombits(math.Float32bits(life)&^luckBits | uint32(scramble(^luck))&luckBits)
	}
	if !(age < life) {
		return
	}
	stray := inCap(p.depth, fraction(luck>>16), fraction(luck>>32))
	place, aim := e.Offset, along(&p.cone, stray).Mul(p.speed)
	if p.shaped {
		place, aim = p.birth(scramble(luck), stray)
	}
	aim = aim.Mul(1 - e.SpeedVariation*fraction(luck>>48))
	at, v := from.places.Point(place), from.velocities.Vector(aim)
	if dt := p.step.Dt; p.moved && dt > 0 {
		was := p.from.places.Point(place)
		if back := min(age/dt, 1); back > 0 {
			at, v = at.Lerp(was, back), v.Lerp(p.from.velocities.Vector(aim), back).Normalize().Mul(v.Len())
		}
		v = v.Add(p.to.places.Point(place).Sub(was).Mul(e.Inherit / dt))
	}
	keep, travel, fall := simd.Drift(e.Drag, age)
	way := v.Mul(travel).Add(p.pull.Mul(fall))
	if p.paced {
		way = way.Mul(lookUp(&p.tables.speed, age/life/2))
	}
	at, v = at.Add(way), v.Mul(keep).Add(p.pull.Mul(travel))

	b, j := &pg.blocks[uint(pg.n)/lanes], uint(pg.n)%lanes
	b.X[j], b.Y[j], b.Z[j] = at.X, at.Y, at.Z
	b.VX[j], b.VY[j], b.VZ[j] = v.X, v.Y, v.Z
	b.Age[j], b.Life[j] = age, life
	pg.n++
	if !pg.bounds.Contains(at) {
		pg.bounds = pg.bounds.Extend(at)
	}
}

// remove fills a particle's place with the last one.
func (pg *page) remove(i int) {
	pg.n--
	d, j, s, k := &pg.blocks[i/lanes], i%lanes, &pg.blocks[pg.n/lanes], pg.n%lanes
	d.X[j], d.Y[j], d.Z[j] = s.X[k], s.Y[k], s.Z[k]
	d.VX[j], d.VY[j], d.VZ[j] = s.VX[k], s.VY[k], s.VZ[k]
	d.Age[j], d.Life[j] = s.Age[k], s.Life[k]
}
