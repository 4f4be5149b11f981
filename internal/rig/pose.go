package rig

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// Pose is a rig at one instant. The zero value is ready to Mix, and it keeps
// its memory from one rig to the next.
type Pose struct {
	Joints  []geom.Affine // each joint's space to the model's
	Weights []float32     // laid out as Rig.Weights

	kernels          simd.Kernels
	rest             *restPose
	loose            restPose // of a rig that has none
	pose, layer, one locals
	spheres          []geom.Sphere
}

// Set poses r as clip has it at time, or at rest if clip is nil. Times outside
// a track's keys give its first or last value.
func (p *Pose) Set(k simd.Kernels, r *Rig, clip *Clip, time float32) {
	p.Mix(k, r, &Mix{samples: []sample{{clip: clip, time: time, weight: 1}}})
}

// Mix poses r as m says, or at rest if m is nil. Both kinds of kernels give the same bits.
func (p *Pose) Mix(k simd.Kernels, r *Rig, m *Mix) {
	if p.kernels, p.rest = k, r.rest; r.rest == nil {
		p.loose.of(r)
		p.rest = &p.loose
	}
	if m == nil {
		m = &Mix{}
	}
	beneath := &p.rest.locals
	for left := m.samples; len(left) > 0; beneath = &p.pose {
		samples := firstLayer(left)
		if samples[0].layer.additive {
			p.own(beneath)
			p.add(r, samples)
		} else {
			p.cover(r, m, samples, beneath)
		}
		if left = left[len(samples):]; len(left) > 0 {
			k.NormalizeJoints(p.pose.rows)
		}
	}
	p.own(beneath)
	for _, morph := range m.morphs() {
		p.pose.weights[morph.index] = morph.value
	}
	p.Weights = p.pose.weights
	p.link(r)
	for i := range m.goals() {
		p.solve(r, &m.extras.goals[i])
	}
}

// own makes p.pose the pose so far.
func (p *Pose) own(beneath *locals) {
	if beneath != &p.pose {
		p.pose.set(beneath)
	}
}

// cover applies a plain layer. A running mean of its samples is their weighted sum,
// and takes each rotation on the side of those before it.
func (p *Pose) cover(r *Rig, m *Mix, samples []sample, beneath *locals) {
	var sum float32
	for i := range samples {
		s := &samples[i]
		if sum += s.weight; i == 0 {
			p.sample(r, m, s, beneath, &p.layer)
		} else {
			p.sample(r, m, s, beneath, &p.one)
			p.blend(r, &p.layer, &p.one, nil, s.weight/sum)
		}
	}
	// Weights that were meant to come to 1 may have been rounded.
	const whole = 1 - 1e-6
	layer := &samples[0].layer
	share := min(sum, 1) * (1 - layer.fade)
	if share > whole && layer.mask == nil {
		p.pose, p.layer = p.layer, p.pose
		return
	}
	if len(samples) > 1 {
		p.kernels.NormalizeJoints(p.layer.rows)
	}
	p.own(beneath)
	p.blend(r, &p.pose, &p.layer, layer.mask, share)
}

func (p *Pose) sample(r *Rig, m *Mix, s *sample, beneath, out *locals) {
	if s.clip == nil {
		out.set(beneath)
		return
	}
	c := s.clip.prepared()
	if c.sample(p.kernels, s.time, out); m.pinned {
		t := r.trail(s.clip, m.pin)
		setLocal(out.rows, m.pin.Joint, t.hold(localOf(out.rows, m.pin.Joint)))
	}
	if beneath == &s.clip.rest.locals {
		return
	}
	p.kernels.BlendJoints(out.rows, beneath.rows, c.idle, 1)
	for i, driven := range c.morphs {
		if !driven {
			out.weights[i] = beneath.weights[i]
		}
	}
}

func (p *Pose) blend(r *Rig, pose, other *locals, mask *Mask, f float32) {
	p.kernels.BlendJoints(pose.rows, other.rows, mask.all(), f)
	for i := range r.Faces {
		face := &r.Faces[i]
		share := f * mask.at(face.Joint)
		for w := face.First; w < face.First+face.Count; w++ {
			pose.weights[w] = float32(pose.weights[w]*(1-share)) + float32(other.weights[w]*share)
		}
	}
}

func (p *Pose) add(r *Rig, samples []sample) {
	for i := range samples {
		s := &samples[i]
		if s.clip == nil {
			continue
		}
		c, f := s.clip.prepared(), s.weight*(1-s.layer.fade)
		c.sample(p.kernels, s.time, &p.one)
		p.kernels.AddJoints(p.pose.rows, p.one.rows, c.first.rows, s.layer.mask.all(), f)
		for _, face := range r.Faces {
			share := f * s.layer.mask.at(face.Joint)
			for w := face.First; w < face.First+face.Count; w++ {
				p.pose.weights[w] += float32((p.one.weights[w] - c.first.weights[w]) * share)
			}
		}
	}
}

// link works out the matrices.
func (p *Pose) link(r *Rig) {
	p.Joints = resized(p.Joints, blocksOf(len(r.Rest))*simd.BlockJoints)
	p.kernels.ComposeJoints(p.Joints, p.pose.rows)
	p.kernels.Chain(p.Joints, p.rest.bonds)
	p.Joints = p.Joints[:len(r.Rest)]
}

// Local returns a joint's transform in its parent's space.
func (p *Pose) Local(joint int) geom.TRS {
	local := localOf(p.pose.rows, joint)
	local.Rotation = local.Rotation.Normalize()
	return local
}

// Skin sets each of dst to a bone's matrix in this pose.
func (p *Pose) Skin(dst []geom.Affine, bones []simd.Bone) { p.kernels.Skin(dst, p.Joints, bones) }
