package rig

import (
	"fmt"
	"slices"
	"sync"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// adoptions remembers the clips that a rig has taken from others. A file that is
// loaded again replaces its own.
type adoptions struct {
	sync.Mutex
	clips map[origin]adoption
}

type origin struct{ source, key string }

type adoption struct {
	original, clip *Clip
	err            error
}

// Adopt returns a clip of another rig as a clip of r, the same one each time. Joints
// are matched by name, and tracks of those that r lacks are left out; it is an error
// if that leaves none.
//
// Each joint turns as its twin does in the model's space, whatever their axes at rest.
// Positions and scales are taken as changes from rest, so r keeps its proportions,
// and the steps of a taller rig are longer.
func (r *Rig) Adopt(from *Rig, c *Clip) (*Clip, error) {
	if r.byName[c.Key] == c {
		return c, nil
	}
	if r.adopted == nil {
		return r.adopt(from, c)
	}
	r.adopted.Lock()
	defer r.adopted.Unlock()
	key := origin{from.Source, c.Key}
	a := r.adopted.clips[key]
	if a.original != c {
		a.original = c
		a.clip, a.err = r.adopt(from, c)
		r.adopted.clips[key] = a
	}
	return a.clip, a.err
}

func (r *Rig) adopt(from *Rig, c *Clip) (*Clip, error) {
	twins := r.twins(from)
	stature := r.stature(from, twins)
	fixes := r.corrections(from, twins)
	var tracks []Track
	shared := false
	for _, t := range c.tracks {
		if t.Property == Weights {
			tracks = append(tracks, r.adoptWeights(from, twins, t)...)
			continue
		}
		joint := twins[t.Target]
		if joint == NoParent {
			continue
		}
		shared = true
		twin, theirs, ours := t.Target, from.Rest[t.Target], r.Rest[joint]
		switch t.Target = joint; {
		case t.Property == Rotation && fixes != nil:
			continue
		case t.Property == Position:
			k := ratio(from.unit(twin), r.unit(joint)) * stature
			t.remap(theirs.Position, ours.Position, geom.V3(k, k, k))
			if fixes != nil {
				t.turn(fixes[twin].before, ours.Position)
			}
		case t.Property == Scale:
			if fixes != nil {
				theirs.Scale = t.swapAxes(fixes[twin].after, theirs.Scale)
			}
			if theirs.Scale != ours.Scale {
				t.remap(theirs.Scale, ours.Scale, geom.V3(ratio(ours.Scale.X, theirs.Scale.X), ratio(ours.Scale.Y, theirs.Scale.Y), ratio(ours.Scale.Z, theirs.Scale.Z)))
			}
		}
		tracks = append(tracks, t)
	}
	if shared && fixes != nil {
		tracks = append(tracks, r.adoptTurns(from, c, twins, fixes)...)
	}
	if len(tracks) == 0 && len(c.tracks) > 0 {
		return nil, fmt.Errorf("the clip %q of %s moves none of the joints of %s: the one has %s, and the other %s", c.Key, from.Source, r.Source,
			list(from.Names.order, from.Names.Name), list(r.Names.order, r.Names.Name))
	}
	clip := r.newClip(c.Name, tracks)
	clip.Key, clip.Duration = c.Key, c.Duration
	return clip, nil
}

// twins returns r's joint for each of another rig's, or NoParent. Of several with
// one name, it is the child of the parent's twin.
func (r *Rig) twins(from *Rig) []int {
	twins, taken := make([]int, len(from.Rest)), map[int]bool{}
	for j, parent := range from.Parents {
		if twins[j] = NoParent; j >= len(from.Names.joints) {
			continue
		}
		name, above := from.Names.Name(j), NoParent
		if parent != NoParent {
			above = twins[parent]
		}
		twin, ok := r.Names.Child(above, name)
		if bone, shares := from.Names.bones[name]; !ok && (!shares || bone == j) {
			twin, ok = r.Names.Called(name)
		}
		if ok && !taken[twin] {
			twins[j], taken[twin] = twin, true
		}
	}
	return twins
}

// stature returns how much larger r is than another rig: by the height of their hips,
// which are the first joints that stand clear of the ground, or else by the length of
// all the bones that they share.
func (r *Rig) stature(from *Rig, twins []int) float32 {
	var ours, theirs Pose
	ours.Mix(simd.Kernels{}, r, nil)
	theirs.Mix(simd.Kernels{}, from, nil)
	var bones, legs [2]float32
	hips := NoParent
	for j, twin := range twins {
		parent := from.Parents[j]
		if twin == NoParent || parent == NoParent || twins[parent] == NoParent {
			continue
		}
		a, b := ours.Joints[twin].Translation(), theirs.Joints[j].Translation()
		bones[0] += a.Distance(ours.Joints[twins[parent]].Translation())
		bones[1] += b.Distance(theirs.Joints[parent].Translation())
	}
	for j, twin := range twins {
		if twin != NoParent && hips == NoParent && theirs.Joints[j].Translation().Y > bones[1]/100 {
			hips, legs = j, [2]float32{ours.Joints[twin].Translation().Y, theirs.Joints[j].Translation().Y}
		}
	}
	if legs[0] > bones[0]/100 {
		return ratio(legs[0], legs[1])
	}
	return ratio(bones[0], bones[1])
}

// unit returns the size in the model's space of a joint's positions, which is small
// in a file that is in centimetres beneath a scaled root.
func (r *Rig) unit(joint int) float32 {
	x, y, z := r.atRest(int(r.Parents[joint])).Axes()
	return x.Len() + y.Len() + z.Len()
}

func ratio(a, b float32) float32 {
	if k := a / b; k != 0 && k-k == 0 {
		return k
	}
	return 1
}

// remap scales a track's vectors about one point, and moves that to another.
func (t *Track) remap(from, to, scale geom.Vec3) {
	t.Values = slices.Clone(t.Values)
	for i := 0; 3*i < len(t.Values); i++ {
		v := vec3(t.Values[3*i:])
		if t.Curve == Cubic && i%3 != 1 {
			v = v.Scale(scale) // a tangent
		} else {
			v = v.Sub(from).Scale(scale).Add(to)
		}
		t.Values[3*i], t.Values[3*i+1], t.Values[3*i+2] = v.X, v.Y, v.Z
	}
}

// adoptWeights returns a track for each morph target that the joint's twin has too.
func (r *Rig) adoptWeights(from *Rig, twins []int, t Track) (tracks []Track) {
	theirs := slices.IndexFunc(from.Faces, func(f Face) bool { return f.First == t.Target })
	if theirs < 0 {
		return nil
	}
	face := &from.Faces[theirs]
	ours := slices.IndexFunc(r.Faces, func(f Face) bool { return f.Joint == twins[face.Joint] })
	if ours < 0 {
		return nil
	}
	places := map[string]int{}
	for target := range r.Faces[ours].Count {
		places[r.Faces[ours].name(target)] = r.Faces[ours].First + target
	}
	for target := range face.Count {
		if place, ok := places[face.name(target)]; ok {
			one := Track{Target: place, Property: Weights, Curve: t.Curve, Times: t.Times}
			for i := target; i < len(t.Values); i += face.Count {
				one.Values = append(one.Values, t.Values[i])
			}
			tracks = append(tracks, one)
		}
	}
	return tracks
}
