package rig

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// stance is a rig's joints at rest, in the model's space.
type stance struct {
	turns  []geom.Quat
	places []geom.Vec3
	height float32
}

func (r *Rig) stance() (s stance) {
	for j, m := range r.allAtRest() {
		s.turns = append(s.turns, turnOf(s.turns, r.Parents[j]).Mul(r.Rest[j].Rotation.Normalize()).Normalize())
		s.places, s.height = append(s.places, m.Translation()), max(s.height, m.Translation().Y)
	}
	return s
}

func turnOf(turns []geom.Quat, joint int32) geom.Quat {
	if joint == NoParent {
		return geom.QuatIdentity()
	}
	return turns[joint]
}

// grounded reports whether a joint is as low as a foot or a root.
func (s *stance) grounded(joint int) bool { return s.places[joint].Y < 0.15*s.height }

// correction makes one joint's rotation q into its twin's: before * q * after.
type correction struct{ before, after geom.Quat }

func isIdentity(q geom.Quat) bool { return geom.V3(q.X, q.Y, q.Z).Len() < 1e-5 }

// corrections returns one for each joint of another rig, by which its twin turns as
// it does in the model's space. It returns nil if the two rest alike.
func (r *Rig) corrections(from *Rig, twins []int) []correction {
	ours, theirs := r.stance(), from.stance()
	r.align(&ours, &theirs, twins)
	all, alike := make([]correction, len(twins)), true
	for j, twin := range twins {
		if twin != NoParent {
			all[j].before = turnOf(ours.turns, r.Parents[twin]).Inverse().Mul(turnOf(theirs.turns, from.Parents[j])).Normalize()
			all[j].after = theirs.turns[j].Inverse().Mul(ours.turns[twin]).Normalize()
			alike = alike && isIdentity(all[j].before) && isIdentity(all[j].after)
		}
	}
	if alike {
		return nil
	}
	return all
}

// align turns r's stance until its bones point as another's do, which makes a T-pose
// of an A-pose. A fork, such as the chest, has no one direction and goes with its
// parent, and feet are flat on the ground in both already.
func (r *Rig) align(ours, theirs *stance, twins []int) {
	n := len(r.Rest)
	originals := slices.Repeat([]int{NoParent}, n)
	for j, twin := range twins {
		if twin != NoParent {
			originals[twin] = j
		}
	}
	tips, branches := make([]int, n), make([]int, n) // the nearest shared joints beneath each
	for j := n - 1; j >= 0; j-- {
		if parent := r.Parents[j]; parent != NoParent && originals[j] != NoParent {
			tips[parent], branches[parent] = j, branches[parent]+1
		} else if parent != NoParent && branches[j] > 0 {
			tips[parent], branches[parent] = tips[j], branches[parent]+branches[j]
		}
	}
	swings := make([]geom.Quat, n)
	for j, original := range originals {
		swing := turnOf(swings, r.Parents[j])
		switch {
		case original == NoParent:
		case ours.grounded(j) && theirs.grounded(original):
			swing = geom.QuatIdentity()
		case branches[j] == 1:
			have := swing.Rotate(ours.places[tips[j]].Sub(ours.places[j]))
			want := theirs.places[originals[tips[j]]].Sub(theirs.places[original])
			if have.Len() > 1e-3*ours.height && want.Len() > 1e-3*theirs.height && have.Normalize().Distance(want.Normalize()) > 1e-3 {
				swing = geom.RotationBetween(have.Normalize(), want.Normalize()).Mul(swing)
			}
		}
		swings[j], ours.turns[j] = swing, swing.Mul(ours.turns[j])
	}
}

// adoptTurns returns the rotation tracks of a clip of a rig that rests otherwise.
func (r *Rig) adoptTurns(from *Rig, c *Clip, twins []int, fixes []correction) (tracks []Track) {
	given := map[int]Track{}
	for _, t := range c.tracks {
		if t.Property == Rotation {
			given[t.Target] = t
		}
	}
	for j, twin := range twins {
		if twin == NoParent {
			continue
		}
		t, keyed := given[j]
		if folded, ok := from.foldTurns(c, j, twins, given); ok {
			t, keyed = folded, true
		} else if !keyed {
			q := from.Rest[j].Rotation.Normalize()
			t = Track{Property: Rotation, Times: []float32{0}, Values: []float32{q.X, q.Y, q.Z, q.W}}
		}
		// The product is linear in a key, so it suits a cubic's tangents too.
		t.Target, t.Values = twin, slices.Clone(t.Values)
		for key := range slices.Chunk(t.Values, 4) {
			if q := quat(key); q != (geom.Quat{}) {
				q = fixes[j].before.Mul(q).Mul(fixes[j].after)
				key[0], key[1], key[2], key[3] = q.X, q.Y, q.Z, q.W
			}
		}
		if keyed || !isIdentity(quat(t.Values).Mul(r.Rest[twin].Rotation.Normalize().Inverse())) {
			tracks = append(tracks, t)
		}
	}
	return tracks
}

// foldTurns returns a joint's rotation with that of the joints just above it that have
// no twins, such as a wrist, if the clip turns any of those.
func (r *Rig) foldTurns(c *Clip, joint int, twins []int, given map[int]Track) (t Track, ok bool) {
	const most = 8
	var above []int
	for j := int(r.Parents[joint]); j != NoParent && twins[j] == NoParent && len(above) < most; j = int(r.Parents[j]) {
		above, t.Times = append(above, j), append(t.Times, given[j].Times...)
	}
	if len(t.Times) == 0 {
		return t, false
	}
	t.Times = append(t.Times, given[joint].Times...)
	slices.Sort(t.Times)
	t.Property, t.Times = Rotation, slices.Compact(t.Times)
	for _, time := range t.Times {
		q, rest := r.sampleJoint(c, joint, time).Rotation, geom.QuatIdentity()
		for _, j := range above {
			q, rest = r.sampleJoint(c, j, time).Rotation.Mul(q), r.Rest[j].Rotation.Mul(rest)
		}
		q = rest.Inverse().Mul(q).Normalize()
		t.Values = append(t.Values, q.X, q.Y, q.Z, q.W)
	}
	return t, true
}

// turn rotates a track's positions about a point.
func (t *Track) turn(q geom.Quat, about geom.Vec3) {
	for i := 0; 3*i < len(t.Values); i++ {
		v := vec3(t.Values[3*i:])
		if t.Curve == Cubic && i%3 != 1 {
			v = q.Rotate(v) // a tangent
		} else {
			v = q.Rotate(v.Sub(about)).Add(about)
		}
		t.Values[3*i], t.Values[3*i+1], t.Values[3*i+2] = v.X, v.Y, v.Z
	}
}

// swapAxes gives each axis of a track of scales the numbers of the axis that q turns
// it nearest to, and does the same for the scale at rest.
func (t *Track) swapAxes(q geom.Quat, rest geom.Vec3) geom.Vec3 {
	var nearest [3]int
	for i, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		v := q.Rotate(axis).Abs()
		nearest[i] = slices.Index([]float32{v.X, v.Y, v.Z}, max(v.X, v.Y, v.Z))
		nearest[i] = max(nearest[i], 0)
	}
	t.Values = append(slices.Clone(t.Values), rest.X, rest.Y, rest.Z)
	for v := range slices.Chunk(t.Values, 3) {
		v[0], v[1], v[2] = v[nearest[0]], v[nearest[1]], v[nearest[2]]
	}
	last := len(t.Values) - 3
	rest, t.Values = vec3(t.Values[last:]), t.Values[:last]
	return rest
}
