package rig

import "slices"

// Mix says all that decides a pose. It is built by calling its methods, and the
// zero value is the rest pose. It keeps its memory from one Reset to the next, so
// copy it with [Mix.Set], never by assignment.
//
// The layers apply in order, on top of the rest pose. Then come the morph weights
// that the game has set, and then the goals, in order.
type Mix struct {
	samples []sample
	layer   layer
	opens   bool // the next sample is its layer's first
	pin     Pin
	pinned  bool
	extras  *extras // which few have
}

type extras struct {
	morphs []morphValue
	goals  []goal
}

type layer struct {
	mask     *Mask
	fade     float32 // 1 less its weight, so that the zero value is a full layer
	additive bool
}

type sample struct {
	clip         *Clip
	time, weight float32
	layer        layer
	opens        bool
}

type morphValue struct {
	index int
	value float32
}

// Reset makes m the rest pose.
func (m *Mix) Reset() {
	*m = Mix{samples: m.samples[:0], extras: m.extras}
	if x := m.extras; x != nil {
		x.morphs, x.goals = x.morphs[:0], x.goals[:0]
	}
}

// Layer starts a layer, to which the samples that follow belong. Those that come
// before any call belong to a plain layer of weight 1. The weight is held between 0
// and 1, and a nil mask stands for every joint.
//
// A plain layer blends from the pose beneath it to its own, in which whatever a
// clip does not move is as it is beneath. An additive one adds how far each of its
// clips is from its own first frame.
func (m *Mix) Layer(weight float32, mask *Mask, additive bool) {
	m.layer, m.opens = layer{mask, 1 - unit(weight), additive}, true
}

// Sample adds a clip of the rig, at a time, to the layer. If the weights of a layer
// come to less than 1, the pose beneath makes up the rest; if to more, they are
// scaled down, unless it is additive. A nil clip stands for the pose beneath, and a
// weight that is not above 0 adds nothing.
func (m *Mix) Sample(clip *Clip, time, weight float32) {
	const most = 1e6
	if weight > 0 && m.layer.fade < 1 {
		m.samples, m.opens = append(m.samples, sample{clip, time, min(weight, most), m.layer, m.opens}), false
	}
}

// Pin takes a joint's travel out of every sample of the plain layers.
func (m *Mix) Pin(p Pin) { m.pin, m.pinned = p, true }

// Morph sets the weights that [Rig.Morph] found, whatever the clips say.
func (m *Mix) Morph(target Morph, value float32) {
	if x := m.more(); value-value == 0 {
		for _, index := range target {
			x.morphs = append(x.morphs, morphValue{index, value})
		}
	}
}

func (m *Mix) more() *extras {
	if m.extras == nil {
		m.extras = &extras{}
	}
	return m.extras
}

func (m *Mix) morphs() []morphValue {
	if m.extras == nil {
		return nil
	}
	return m.extras.morphs
}

func (m *Mix) goals() []goal {
	if m.extras == nil {
		return nil
	}
	return m.extras.goals
}

// AtRest reports whether m is the rest pose, as a nil one is.
func (m *Mix) AtRest() bool {
	return m == nil || len(m.samples) == 0 && (m.extras == nil || len(m.extras.morphs)+len(m.extras.goals) == 0)
}

// Set makes m a copy of another, which may be nil.
func (m *Mix) Set(other *Mix) {
	if m.Reset(); other == nil {
		return
	}
	m.samples, m.layer, m.opens, m.pin, m.pinned = append(m.samples, other.samples...), other.layer, other.opens, other.pin, other.pinned
	if other.extras != nil {
		x := m.more()
		x.morphs, x.goals = append(x.morphs, other.extras.morphs...), append(x.goals, other.extras.goals...)
	}
}

// Lead returns the sample of the first layer that has the greatest weight, or nil.
func (m *Mix) Lead() (clip *Clip, time float32) {
	if m.AtRest() || len(m.samples) == 0 {
		return nil, 0
	}
	var most float32
	for _, s := range firstLayer(m.samples) {
		if s.weight > most {
			clip, time, most = s.clip, s.time, s.weight
		}
	}
	return clip, time
}

// Recast makes m a copy of a mix for a rig that stands in for its own, with that
// rig's clips. It reports false if clips has nil for one that plays, or if the rigs
// are not alike, joint for joint, and the mix has more than the clips listed.
func (m *Mix) Recast(other *Mix, clips map[*Clip]*Clip, alike bool) bool {
	if m.Set(other); !alike && (m.pinned || len(m.morphs())+len(m.goals()) > 0) {
		return m.AtRest()
	}
	for i := range m.samples {
		s := &m.samples[i]
		own, listed := clips[s.clip]
		if listed && own == nil || !alike && (s.layer.mask != nil || !listed && s.clip != nil) {
			return false
		} else if listed {
			s.clip = own
		}
	}
	return true
}

// Alike reports whether two rigs have the same joints and morph targets.
func (r *Rig) Alike(other *Rig) bool {
	return slices.Equal(r.Names.joints, other.Names.joints) &&
		slices.EqualFunc(r.Faces, other.Faces, func(a, b Face) bool { return a.Joint == b.Joint && a.Count == b.Count })
}

func firstLayer(samples []sample) []sample {
	n := 1
	for n < len(samples) && !samples[n].opens {
		n++
	}
	return samples[:n]
}

// unit holds x between 0 and 1. What is not a number becomes 0.
func unit(x float32) float32 {
	if x > 1 {
		return 1
	} else if x > 0 {
		return x
	}
	return 0
}
