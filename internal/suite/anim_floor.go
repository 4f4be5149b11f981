package suite

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// pose is the floor of anim/crowd. It blends rotations along chords, normalises them
// only within the matrix, and skips the tracks that a joint does not have.
func (p *puppet) pose(skins, joints *[crowdJoints]geom.Affine, time float32) {
	var local geom.Affine
	for j := range joints {
		a, b, t := &p.clips[0][j], &p.clips[1][j], p.rest[j]
		i, f := keyAt(a.turnTimes, time)
		k, g := keyAt(b.turnTimes, time)
		q, r, weight := chord(&a.turns[i], &a.turns[i+1], f), chord(&b.turns[k], &b.turns[k+1], g), float32(crowdBlend)
		if q.Dot(r) < 0 {
			weight = -weight
		}
		const stay = 1 - crowdBlend
		t.Rotation = geom.Quat{X: q.X*stay + r.X*weight, Y: q.Y*stay + r.Y*weight, Z: q.Z*stay + r.Z*weight, W: q.W*stay + r.W*weight}
		if a.moves != nil {
			i, f = keyAt(a.moveTimes, time)
			k, g = keyAt(b.moveTimes, time)
			t.Position = a.moves[i].Lerp(a.moves[i+1], f).Lerp(b.moves[k].Lerp(b.moves[k+1], g), crowdBlend)
		}
		if parent := p.parents[j]; parent < 0 {
			composeInto(&joints[j], &t)
		} else {
			composeInto(&local, &t)
			simd.Multiply(&joints[j], &joints[parent], &local)
		}
		simd.Multiply(&skins[j], &joints[j], &p.unbind[j])
	}
}

func chord(q, r *geom.Quat, f float32) geom.Quat {
	return geom.Quat{X: q.X + (r.X-q.X)*f, Y: q.Y + (r.Y-q.Y)*f, Z: q.Z + (r.Z-q.Z)*f, W: q.W + (r.W-q.W)*f}
}

// keyAt is a binary search with no branch on the keys, which a crowd's scattered
// times would make the CPU guess wrongly.
func keyAt(times []float32, time float32) (key int, f float32) {
	for n := len(times) - 1; n > 1; n -= n / 2 {
		var after int
		if times[key+n/2] <= time {
			after = 1
		}
		key += n / 2 & -after
	}
	return key, (time - times[key]) / (times[key+1] - times[key])
}
