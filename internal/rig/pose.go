package rig

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// Pose is a rig at one instant. The zero value is ready to Set, and it keeps
// its memory from one rig to the next.
type Pose struct {
	Joints  []geom.Affine // each joint's space to the model's
	Weights []float32     // laid out as Rig.Weights

	local, one []geom.TRS
	oneWeights []float32
	single     Mix
}

// Set poses r as clip has it at time, or at rest if clip is nil. Times outside
// a track's keys give its first or last value.
func (p *Pose) Set(k simd.Kernels, r *Rig, clip *Clip, time float32) {
	p.single.Reset()
	p.single.Sample(clip, time, 1)
	p.Mix(k, r, &p.single)
}

func (p *Pose) rest(r *Rig) { p.Mix(simd.Kernels{}, r, nil) }

// Mix poses r as m says, or at rest if m is nil.
func (p *Pose) Mix(_ simd.Kernels, r *Rig, m *Mix) {
	p.local, p.Weights = append(p.local[:0], r.Rest...), append(p.Weights[:0], r.Weights...)
	p.Joints = slices.Grow(p.Joints[:0], len(p.local))[:len(p.local)]
	if m == nil {
		p.relink(r, 0)
		return
	}
	var sum float32
	for _, s := range m.samples {
		if s.opens {
			sum = 0
		}
		if sum += s.weight; s.clip == nil || s.layer.additive {
			continue
		}
		p.one, p.oneWeights = append(p.one[:0], p.local...), append(p.oneWeights[:0], p.Weights...)
		s.clip.sample(s.time, p.one, p.Weights)
		if m.pinned {
			t := r.trail(s.clip, m.pin)
			p.one[m.pin.Joint] = t.hold(p.one[m.pin.Joint])
		}
		for j, to := range p.one {
			if w, from := s.weight/sum*(1-s.layer.fade)*s.layer.mask.at(j), p.local[j]; w < 1 {
				to = geom.TRS{Position: from.Position.Lerp(to.Position, w), Rotation: from.Rotation.Slerp(to.Rotation, w), Scale: from.Scale.Lerp(to.Scale, w)}
			}
			p.local[j] = to
		}
	}
	for _, morph := range m.morphs() {
		p.Weights[morph.index] = morph.value
	}
	p.relink(r, 0)
	for i := range m.goals() {
		p.solve(r, &m.extras.goals[i])
	}
}

// Local returns a joint's transform in its parent's space.
func (p *Pose) Local(joint int) geom.TRS { return p.local[joint] }

func (p *Pose) setLocal(joint int, t geom.TRS) { p.local[joint] = t }

func (p *Pose) relink(r *Rig, first int) {
	for i := first; i < len(p.local); i++ {
		if p.Joints[i] = p.local[i].Affine(); r.Parents[i] != NoParent {
			p.Joints[i] = p.Joints[r.Parents[i]].Mul(p.Joints[i])
		}
	}
}
