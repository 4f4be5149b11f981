package rig

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

// Names gives each joint of a rig a path. Whole paths are made only on demand,
// since their total length grows with the square of a chain's.
type Names struct {
	joints  []step // by joint
	order   []int  // the joints, depth first
	byStep  map[step]int
	bearers map[string][]int // the joints that have each last name
	bones   map[string]int   // of names that several have, the one bearer that is no mesh
}

// step is the last part of a path.
type step struct {
	parent int
	name   string
}

// SetNames names the joints, of which siblings must differ. Lists show them in the
// given order, or if that is nil, by number.
func (r *Rig) SetNames(names []string, order []int) {
	n := Names{joints: make([]step, len(names)), byStep: map[step]int{}, bearers: map[string][]int{}}
	for j := range names {
		if order != nil {
			j = order[j]
		}
		s := step{int(r.Parents[j]), names[j]}
		n.joints[j], n.byStep[s] = s, j
		n.order, n.bearers[s.name] = append(n.order, j), append(n.bearers[s.name], j)
	}
	r.prepared()
	r.findGrips()
	r.Names, r.adopted = n, &adoptions{clips: map[origin]adoption{}}
}

// PreferBones makes a name that one bone shares with meshes mean the bone.
func (n *Names) PreferBones(isMesh func(joint int) bool) {
	n.bones = map[string]int{}
	for name, bearers := range n.bearers {
		if len(bearers) > 1 {
			if bones := slices.DeleteFunc(slices.Clone(bearers), isMesh); len(bones) == 1 {
				n.bones[name] = bones[0]
			}
		}
	}
}

// Called returns the joint that a last name means: its only bearer, or the only one
// that is no mesh.
func (n *Names) Called(name string) (joint int, found bool) {
	if joint, found = n.bones[name]; found {
		return joint, true
	}
	return n.Only(name)
}

// Joint returns the joint that [Names.Called] gives, or else the one at a path.
// The error lists the names.
func (r *Rig) Joint(path string) (int, error) {
	joint, err := r.Names.find(path)
	if err != nil {
		return 0, fmt.Errorf("%s %w", r.Source, err)
	}
	return joint, nil
}

// Paths returns the path of every joint, depth first.
func (n *Names) Paths() ([]string, error) {
	paths, byJoint, room := make([]string, 0, len(n.order)), make([]string, len(n.order)), 1<<30
	lengths := make([]int, len(n.order))
	for j, s := range n.joints {
		if lengths[j] = len(s.name); s.parent != NoParent {
			lengths[j] += lengths[s.parent] + 1
		}
		if room -= lengths[j]; room < 0 {
			return nil, errors.New("the paths of its nodes come to more than the limit of 1 GiB")
		}
	}
	for _, j := range n.order {
		s := n.joints[j]
		if byJoint[j] = s.name; s.parent != NoParent {
			byJoint[j] = byJoint[s.parent] + "/" + s.name
		}
		paths = append(paths, byJoint[j])
	}
	return paths, nil
}

// Name returns the last part of a joint's path.
func (n *Names) Name(joint int) string { return n.joints[joint].name }

// Child returns the joint with a name beneath another, or beneath NoParent.
func (n *Names) Child(parent int, name string) (joint int, found bool) {
	joint, found = n.byStep[step{parent, name}]
	return joint, found
}

// At returns the joint at a path.
func (n *Names) At(path string) (joint int, found bool) {
	joint = NoParent
	for name := range strings.SplitSeq(path, "/") {
		if joint, found = n.Child(joint, name); !found {
			break
		}
	}
	return joint, found
}

// Only returns the one joint with a last name, unless there are several.
func (n *Names) Only(name string) (joint int, found bool) {
	if bearers := n.bearers[name]; len(bearers) == 1 {
		return bearers[0], true
	}
	return 0, false
}

// Lookup is [Rig.Joint] without the cost of an error.
func (n *Names) Lookup(path string) (joint int, found bool) {
	if joint, found = n.Called(path); found {
		return joint, true
	}
	return n.At(path)
}

// Path returns a joint's path.
func (n *Names) Path(joint int) string {
	var names []string
	for ; joint != NoParent; joint = n.joints[joint].parent {
		names = append(names, n.joints[joint].name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

// find's error continues a sentence that starts with the file's name.
func (n *Names) find(path string) (int, error) {
	joint, found := n.Lookup(path)
	switch bearers := n.bearers[path]; {
	case found:
		return joint, nil
	case len(bearers) > 1:
		return 0, fmt.Errorf("has %d nodes named %q: give a path, one of %s", len(bearers), path, list(bearers, n.Path))
	case len(n.order) == 0:
		return 0, errors.New("has no nodes")
	}
	return 0, n.unknown(path)
}

func (n *Names) unknown(path string) error {
	names := make([]string, len(n.joints))
	for j, s := range n.joints {
		names[j] = s.name
	}
	nearest := suggest.Likely(path[strings.LastIndex(path, "/")+1:], names)
	hint := ""
	if bearers := n.bearers[nearest]; nearest != "" {
		if strings.Contains(path, "/") || len(bearers) > 1 {
			nearest = n.Path(bearers[0])
		}
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return fmt.Errorf("has no node %q%s", path, suggest.Then(hint, "its nodes are named "+list(n.order, func(j int) string { return names[j] })))
}

// list quotes what describe says of the first few joints.
func list(joints []int, describe func(joint int) string) string {
	const most = 64
	var quoted []string
	for _, j := range joints[:min(len(joints), most)] {
		quoted = append(quoted, strconv.Quote(describe(j)))
	}
	if len(joints) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(joints)-most))
	}
	return strings.Join(quoted, ", ")
}
