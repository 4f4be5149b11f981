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

// SampleJoint overwrites the properties of one joint that c drives with their
// values at a time, and returns which they are. A nil clip drives nothing.
func (c *Clip) SampleJoint(joint int, time float32, local *geom.TRS) (driven Properties) {
	if c == nil {
		return 0
	}
	for _, at := range c.byJoint[joint] {
		line := &c.timelines[at.timeline]
		t, m := &line.tracks[at.track], locate(line.times, time)
		var v [4]float32
		switch t.evaluate(v[:t.width], m); {
		case t.property == Position:
			local.Position = vec3(v[:])
		case t.property == Scale:
			local.Scale = vec3(v[:])
		case t.curve == Linear && m.t > 0:
			keys, from, to := t.values[4*m.key:], newArc(1-m.t), newArc(m.t)
			local.Rotation = slerp(quat(keys), quat(keys[4:]), &from, &to)
		default:
			local.Rotation = quat(v[:]).Normalize()
		}
		driven |= 1 << t.property
	}
	return driven
}
