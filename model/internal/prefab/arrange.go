package prefab

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
)

// Change is what a game has done to one joint.
type Change struct {
	Joint  int32
	Local  geom.TRS
	Hidden bool // with all that hangs from it
	// Loose says that it no longer hangs from its parent, and that Local is in the model's space.
	Loose bool
}

// Arrangement is a prefab with some joints changed. It shares the original's
// batches and clips, and keeps its memory from one Set to the next.
type Arrangement struct {
	Prefab
	pose    rig.Pose
	hidden  []bool
	groups  []rig.Extent
	sweeper rig.Sweeper
}

// Set makes a show base with changes, which are in the order of their joints.
func (a *Arrangement) Set(base *Prefab, changes []Change) {
	old := a.Prefab
	a.Prefab = *base
	moved := false
	r := &a.Rig
	r.Loosen()
	r.Rest, r.Parents = append(old.Rig.Rest[:0], r.Rest...), append(old.Rig.Parents[:0], r.Parents...)
	a.hidden = zeroed(a.hidden, len(r.Rest))
	for _, c := range changes {
		moved = moved || c.Loose || c.Local != r.Rest[c.Joint]
		if r.Rest[c.Joint], a.hidden[c.Joint] = c.Local, c.Hidden; c.Loose {
			r.Parents[c.Joint] = rig.NoParent
		}
	}
	for joint, parent := range r.Parents {
		a.hidden[joint] = a.hidden[joint] || parent != rig.NoParent && a.hidden[parent]
	}
	a.Parts = slices.DeleteFunc(append(old.Parts[:0], base.Parts...), func(p Part) bool { return a.hidden[p.joint] })
	a.Rest = Posture{Skins: zeroed(old.Rest.Skins, len(base.Rest.Skins)), Parts: zeroed(old.Rest.Parts, len(a.Parts))}
	a.pose.Mix(simd.Kernels{}, r, nil)
	if a.Place(&a.pose, a.Rest); moved {
		a.bound()
	}
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (a *Arrangement) bound() {
	a.Rig.AtRest, a.groups = a.Rig.Bounds(&a.pose), a.groups[:0]
	for i := range a.Parts {
		part := &a.Parts[i]
		if part.AtOrigin, part.Bounds = a.Rest.Parts[i] == geom.Identity(), a.Rig.AtRest; !part.skinned {
			part.Bounds = part.extent.Transform(a.Rest.Parts[i])
		}
		for len(a.groups) <= part.group {
			a.groups = append(a.groups, rig.Extent{})
		}
		a.groups[part.group].Add(part.Bounds)
	}
	for i := range a.Parts {
		a.Parts[i].Group = a.groups[a.Parts[i].group].Sphere
	}
}

// Reach is [rig.Sweeper.Reach].
func (a *Arrangement) Reach(m *rig.Mix) geom.Sphere { return a.sweeper.Reach(&a.Rig, m) }
