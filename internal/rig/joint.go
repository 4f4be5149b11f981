package rig

import "github.com/carina-engine/carina/geom"

// Properties is a set of a joint's Position, Rotation and Scale.
type Properties uint8

// Copy gives dst those properties of src that are in the set.
func (p Properties) Copy(dst, src *geom.TRS) {
	if p&(1<<Position) != 0 {
		dst.Position = src.Position
	}
	if p&(1<<Rotation) != 0 {
		dst.Rotation = src.Rotation
	}
	if p&(1<<Scale) != 0 {
		dst.Scale = src.Scale
	}
}

// Differences returns the properties in which two transforms differ.
func Differences(a, b *geom.TRS) (p Properties) {
	for property, differs := range [...]bool{Position: a.Position != b.Position, Rotation: a.Rotation != b.Rotation, Scale: a.Scale != b.Scale} {
		if differs {
			p |= 1 << property
		}
	}
	return p
}

// trackAt is a track's place in a clip.
type trackAt struct{ timeline, track int32 }

// sampleJoint returns one joint's transform at a time of a clip.
func (r *Rig) sampleJoint(c *Clip, joint int, time float32) geom.TRS {
	local := r.Rest[joint]
	for _, at := range c.byJoint[joint] {
		line := &c.timelines[at.timeline]
		t := &line.tracks[at.track]
		switch v := t.value(locate(line.times, time)); t.property {
		case Position:
			local.Position = vec3(v[:])
		case Scale:
			local.Scale = vec3(v[:])
		default:
			local.Rotation = quat(v[:])
		}
	}
	return local
}

// Drives returns the properties of a joint that m may change.
func (m *Mix) Drives(joint int) (driven Properties) {
	if m.AtRest() {
		return 0
	}
	for i := range m.samples {
		if s := &m.samples[i]; s.clip != nil && s.layer.mask.at(joint) > 0 {
			driven |= s.clip.prepared().driven[joint]
		}
	}
	for i := range m.goals() {
		if m.extras.goals[i].turns(joint) {
			driven |= 1 << Rotation
		}
	}
	return driven
}
