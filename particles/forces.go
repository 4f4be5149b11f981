package particles

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// placeObstacles brings the attractors and planes into the particles' space.
func (p *pool) placeObstacles() {
	point := func(at geom.Vec3, world bool) geom.Vec3 {
		if !world {
			return p.to.places.Point(at)
		} else if p.settings.LocalSpace {
			return p.fromWorld(at.Sub(p.toWorld.Translation()))
		}
		return at
	}
	p.wells, p.walls = p.wells[:0], p.walls[:0]
	for _, a := range p.attractors {
		s := p.scale.X
		p.wells = append(p.wells, Attractor{
			Position: point(a.Position, a.World), Strength: a.Strength * s, Swirl: a.Swirl * s, Range: a.Range * s, Absorb: a.Absorb * s,
		})
	}
	for _, w := range p.planes {
		normal := cmp.Or(w.Normal, geom.V3(0, 1, 0))
		if w.Position = point(w.Position, w.World); w.World {
			w.Normal = p.fromWorld(normal).Normalize()
		} else {
			w.Normal = p.to.velocities.Vector(normal).Normalize()
		}
		p.walls = append(p.walls, w)
	}
}

// used returns the blocks that hold particles. The spare lanes of the last hold harmless leftovers.
func (pg *page) used() []simd.ParticleBlock { return pg.blocks[:(pg.n+lanes-1)/lanes] }

// steer applies what has no closed form, as a push at the step's start.
func (pg *page) steer(k simd.Kernels) {
	p := pg.pool
	if e := &p.settings; e.Turbulence > 0 {
		size := max(cmp.Or(e.TurbulenceSize, 1)*p.scale.X, 1e-6)
		k.Stir(pg.used(), &simd.Eddies{
			// An eddy is half a wave. The mean square of a wave is 8/15, and there are six.
			Frequency: 0.5 / size, Push: e.Turbulence * p.scale.X * p.step.Dt * 0.559,
			Phase: float32(math.Mod(p.flowed*eddyTurnover, simd.EddyPeriod)),
		})
	}
	for i := range p.wells {
		pg.attract(&p.wells[i])
	}
	if p.paced {
		pg.pace()
	}
}

// eddyTurnover is how many times a second the eddies renew themselves.
const eddyTurnover = 0.4

func (pg *page) attract(a *Attractor) {
	dt, blocks, fade := pg.pool.step.Dt, pg.used(), float32(0)
	if a.Range > 0 {
		fade = 1 / a.Range
	}
	strength, swirl, centre, absorb := a.Strength*dt, a.Swirl*dt, a.Position, a.Absorb
	for i := range blocks {
		b := &blocks[i]
		for j := range lanes {
			x, y, z := centre.X-b.X[j], centre.Y-b.Y[j], centre.Z-b.Z[j]
			level := x*x + z*z + 1e-12
			distance := geom.Sqrt(level + y*y)
			if distance < absorb {
				b.Age[j] = b.Life[j]
			}
			share := 1 - distance*fade
			if share <= 0 {
				continue
			}
			pull, turn := strength*share/distance, float32(0)
			if swirl != 0 {
				turn = swirl * share / geom.Sqrt(level)
			}
			b.VX[j] += x*pull - z*turn
			b.VY[j] += y * pull
			b.VZ[j] += z*pull + x*turn
		}
	}
}

// pace moves each particle by what its speed curve adds to the step that follows.
func (pg *page) pace() {
	s, speeds := pg.pool.step, &pg.pool.tables.speed
	for i := range uint(pg.n) {
		b, j := &pg.blocks[i/lanes], i%lanes
		more := lookUp(speeds, (b.Age[j]+s.Dt/2)/b.Life[j]) - 1
		b.X[j] += more * (b.VX[j]*s.Travel + s.Fall.X)
		b.Y[j] += more * (b.VY[j]*s.Travel + s.Fall.Y)
		b.Z[j] += more * (b.VZ[j]*s.Travel + s.Fall.Z)
	}
}

// collide deals with the particles that the step has left behind a plane.
func (pg *page) collide(w *Plane) {
	n, level := w.Normal, w.Normal.Dot(w.Position)
	if n.Dot(pg.bounds.Center())-n.Abs().Dot(pg.bounds.Size())/2 > level {
		return
	}
	pull, dt := n.Dot(pg.pool.pull), pg.pool.step.Dt
	for i := pg.n - 1; i >= 0; i-- {
		b, j := &pg.blocks[uint(i)/lanes], uint(i)%lanes
		at := geom.V3(b.X[j], b.Y[j], b.Z[j])
		height := n.Dot(at) - level
		if !(height < 0) {
			continue
		}
		if w.Kill {
			pg.remove(i)
			continue
		}
		v := geom.V3(b.VX[j], b.VY[j], b.VZ[j])
		rise := n.Dot(v)
		lifted, bounced := rebound(height, rise, pull, w.Bounce, dt)
		slide := v.Sub(n.Mul(rise))
		if speed := slide.Len(); speed > 0 {
			slide = slide.Mul(max(1-w.Friction*(bounced-rise)/speed, 0))
		}
		at, v = at.Add(n.Mul(lifted-height)), slide.Add(n.Mul(bounced))
		b.X[j], b.Y[j], b.Z[j], b.VX[j], b.VY[j], b.VZ[j] = at.X, at.Y, at.Z, v.X, v.Y, v.Z
		if !pg.bounds.Contains(at) {
			pg.bounds = pg.bounds.Extend(at)
		}
	}
}

// rebound goes back to the instant at which a particle under a plane met it, and
// returns the height and upward speed that it has come to since. Mirroring it
// instead would add energy at each bounce.
func rebound(height, rise, pull, bounce, dt float32) (lifted, bounced float32) {
	if rise >= 0 {
		return 0, rise
	}
	impact := geom.Sqrt(max(rise*rise-2*pull*height, 0))
	since := min(-2*height/(impact-rise), dt)
	if lifted = (bounce*impact + pull*since/2) * since; lifted < 0 {
		return 0, 0
	}
	return lifted, bounce*impact + pull*since
}
