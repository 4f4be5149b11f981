package prefab

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

// Names gives each joint of a rig a path. Whole paths are made only on demand,
// since their total length grows with the square of a chain's.
type Names struct {
	joints  []step // by joint
	order   []int  // the joints, depth first
	byStep  map[step]int
	bearers map[string][]int // the joints that have each last name
}

// step is the last part of a path.
type step struct {
	parent int
	name   string
}

// newNames is given each node's joint.
func newNames(nodes []gltf.Node, joints []int) Names {
	n := Names{joints: make([]step, len(nodes)), byStep: map[step]int{}, bearers: map[string][]int{}}
	children := map[int][]int{}
	// The scene that is drawn keeps its names, whatever other scenes call theirs.
	for _, inScene := range [...]bool{true, false} {
		for i := range nodes {
			if nodes[i].InScene == inScene {
				children[nodes[i].Parent] = append(children[nodes[i].Parent], i)
			}
		}
	}
	var name func(node, joint int)
	name = func(node, joint int) {
		var given []string
		for _, child := range children[node] {
			given = append(given, nodes[child].Name)
		}
		for i, safe := range registry.SafeNames(given) {
			child := children[node][i]
			j, s := joints[child], step{joint, safe}
			n.joints[j], n.byStep[s] = s, j
			n.order, n.bearers[safe] = append(n.order, j), append(n.bearers[safe], j)
			name(child, j)
		}
	}
	name(gltf.None, rig.NoParent)
	return n
}

// Paths returns the path of every joint, depth first.
func (n *Names) Paths() ([]string, error) {
	paths, byJoint, room := make([]string, 0, len(n.order)), make([]string, len(n.order)), gltf.MaxBytes
	lengths := make([]int, len(n.order))
	for j, s := range n.joints {
		if lengths[j] = len(s.name); s.parent != rig.NoParent {
			lengths[j] += lengths[s.parent] + 1
		}
		if room -= lengths[j]; room < 0 {
			return nil, errors.New("the paths of its nodes come to more than the limit of 1 GiB")
		}
	}
	for _, j := range n.order {
		s := n.joints[j]
		if byJoint[j] = s.name; s.parent != rig.NoParent {
			byJoint[j] = byJoint[s.parent] + "/" + s.name
		}
		paths = append(paths, byJoint[j])
	}
	return paths, nil
}

// Name returns the last part of a joint's path.
func (n *Names) Name(joint int) string { return n.joints[joint].name }

// Child returns the joint with a name beneath another, or beneath rig.NoParent.
func (n *Names) Child(parent int, name string) (joint int, found bool) {
	joint, found = n.byStep[step{parent, name}]
	return joint, found
}

// At returns the joint at a path.
func (n *Names) At(path string) (joint int, found bool) {
	joint = rig.NoParent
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

// Path returns a joint's path.
func (n *Names) Path(joint int) string {
	var names []string
	for ; joint != rig.NoParent; joint = n.joints[joint].parent {
		names = append(names, n.joints[joint].name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

// Find returns the joint at a path, or else the only one with that last name.
// Its error continues a sentence that starts with the file's name.
func (n *Names) Find(path string) (int, error) {
	joint, found := n.At(path)
	switch bearers := n.bearers[path]; {
	case found:
		return joint, nil
	case len(bearers) == 1:
		return bearers[0], nil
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
	nearest := suggest.Nearest(path[strings.LastIndex(path, "/")+1:], names)
	if bearers := n.bearers[nearest]; strings.Contains(path, "/") || len(bearers) > 1 {
		nearest = n.Path(bearers[0])
	}
	return fmt.Errorf("has no node %q: its nodes are named %s; did you mean %q?",
		path, list(n.order, func(j int) string { return names[j] }), nearest)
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
