package simd

import "math"

// EddyPeriod is the phase after which eddies repeat.
const EddyPeriod = 8

// Eddies is a field of six waves, two along each axis. None varies along its own
// axis, so the field has no divergence: it stirs particles without bunching them.
type Eddies struct {
	Frequency float32 // of the longer waves, in cycles a metre
	Phase     float32
	Push      float32 // the velocity that a wave's crest adds
}

// stirring is Eddies as the kernel reads it.
type stirring struct {
	waves               [6]struct{ u, v, phase float32 } // cycles for each metre along the next axis and the one after
	push, rounder, half float32
}

// Stir adds the field to the velocity in every lane of blocks.
func (k Kernels) Stir(blocks []ParticleBlock, e *Eddies) {
	// Adding the rounder and taking it away leaves the nearest whole number.
	s := stirring{push: 16 * e.Push, rounder: 3 << 22, half: 0.5}
	for i, w := range [...][3]float32{
		{0.83, 0.47, 1}, {-1.31, 1.73, -1.375}, {-0.59, 0.89, -0.875}, {1.91, 1.13, 1.625}, {0.41, -0.97, 0.75}, {1.57, 1.49, -1.125},
	} {
		s.waves[i].u, s.waves[i].v, s.waves[i].phase = w[0]*e.Frequency, w[1]*e.Frequency, float32(w[2]*e.Phase)+float32(0.37*float32(i))
	}
	for n := k.span(len(blocks)*lanes, lanes) / lanes; n > 0; n = k.span(len(blocks)*lanes, lanes) / lanes {
		stirAVX2(&blocks[0], &s, n)
		blocks = blocks[n:]
	}
	for i := range blocks {
		b := &blocks[i]
		s.axis(&b.VX, &b.Y, &b.Z, 0)
		s.axis(&b.VY, &b.Z, &b.X, 2)
		s.axis(&b.VZ, &b.X, &b.Y, 4)
	}
}

// axis is the twin of the kernel, for one component of the velocity.
func (s *stirring) axis(velocity, u, v *[lanes]float32, first int) {
	for j := range velocity {
		velocity[j] += float32((s.wave(first, u[j], v[j]) + s.wave(first+1, u[j], v[j])) * s.push)
	}
}

// wave is a sixteenth of a sine that is made of parabolas.
func (s *stirring) wave(i int, u, v float32) float32 {
	w := &s.waves[i]
	x := float32(u*w.u) + float32(v*w.v) + w.phase
	x -= x + s.rounder - s.rounder
	return float32(x * (s.half - math.Float32frombits(math.Float32bits(x)&^(1<<31))))
}
