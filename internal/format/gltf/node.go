package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

func (d *decoder) skins() (err error) {
	d.file.Skins, err = each("skins", d.doc.Skins, d.skin)
	return err
}

func (d *decoder) skin(j *jsonSkin) (s Skin, err error) {
	if len(j.Joints) == 0 {
		return s, errors.New("joints: missing")
	}
	if err := d.charge(int64(len(j.Joints)) * 16 * 4); err != nil {
		return s, fmt.Errorf("joints: %w", err)
	}
	s.Joints, s.InverseBind = make([]int, len(j.Joints)), make([][16]float32, len(j.Joints))
	for i := range j.Joints {
		if s.Joints[i], err = index("joints", &j.Joints[i], len(d.doc.Nodes)); err != nil {
			return s, err
		}
		s.InverseBind[i] = [16]float32{0: 1, 5: 1, 10: 1, 15: 1}
	}
	if j.InverseBindMatrices == nil {
		return s, nil
	}
	const field = "inverseBindMatrices"
	a, err := d.accessor(field, j.InverseBindMatrices, "MAT4")
	if err != nil {
		return s, err
	}
	if a.count < len(s.Joints) {
		return s, fmt.Errorf("%s: has %d matrices for %d joints", field, a.count, len(s.Joints))
	}
	values, err := d.exact(field, &a)
	if err != nil {
		return s, err
	}
	for i := range s.InverseBind {
		s.InverseBind[i] = [16]float32(values[16*i:])
	}
	return s, nil
}

func (d *decoder) nodes() (err error) {
	d.file.Nodes, err = each("nodes", d.doc.Nodes, d.node)
	return err
}

func (d *decoder) node(j *jsonNode) (n Node, err error) {
	n = Node{Name: j.Name, Parent: None, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}}
	if err := cmp.Or(
		vector("translation", n.Translation[:], j.Translation),
		vector("rotation", n.Rotation[:], j.Rotation),
		vector("scale", n.Scale[:], j.Scale),
	); err != nil {
		return n, err
	}
	if j.Matrix != nil {
		n.Matrix = new([16]float32)
		if err := vector("matrix", n.Matrix[:], j.Matrix); err != nil {
			return n, err
		}
	}
	if err := d.equip(&n, j); err != nil {
		return n, err
	}
	if n.Skin, err = optionalIndex("skin", j.Skin, len(d.file.Skins)); err != nil {
		return n, err
	}
	if n.Mesh, err = optionalIndex("mesh", j.Mesh, len(d.file.Meshes)); err != nil || n.Mesh == None {
		return n, err
	}
	use := d.uses[n.Mesh]
	if err := d.charge(use.cost); err != nil {
		return n, fmt.Errorf("mesh: %w", err)
	}
	if n.Skin != None {
		if have := len(d.file.Skins[n.Skin].Joints); use.joints > have {
			return n, fmt.Errorf("skin: meshes[%d] uses joint %d, and skins[%d] has %d joints", n.Mesh, use.joints-1, n.Skin, have)
		}
	}
	if use.targets > 0 {
		n.Weights = make([]float32, use.targets)
		copy(n.Weights, d.doc.Meshes[n.Mesh].Weights)
		copy(n.Weights, j.Weights)
	}
	return n, nil
}

// tree sets each node's parent, and checks that they form a forest.
func (d *decoder) tree() error {
	nodes := d.file.Nodes
	for i := range nodes {
		for _, ref := range d.doc.Nodes[i].Children {
			child, err := index("children", &ref, len(nodes))
			if err != nil {
				return fmt.Errorf("nodes[%d].%w", i, err)
			}
			if other := nodes[child].Parent; other != None {
				return fmt.Errorf("nodes[%d].children: nodes[%d] is already a child of nodes[%d]", i, child, other)
			}
			nodes[child].Parent = i
		}
	}
	depth := make([]int, len(nodes))
	for _, i := range d.file.ParentsFirst() {
		depth[i] = 1
		if parent := nodes[i].Parent; parent != None {
			depth[i] += depth[parent]
		}
		if depth[i] > MaxDepth {
			return fmt.Errorf("nodes[%d]: lies deeper than the limit of %d", i, MaxDepth)
		}
	}
	// With one parent each, only a cycle keeps a node from being reached.
	if i := slices.Index(depth, 0); i >= 0 {
		for range nodes {
			i = nodes[i].Parent
		}
		return fmt.Errorf("nodes[%d].children: the node is its own ancestor", i)
	}
	return nil
}

// ParentsFirst returns the indices of the nodes, breadth first.
func (f *File) ParentsFirst() []int {
	order := make([]int, 0, len(f.Nodes))
	children := make([][]int, len(f.Nodes))
	for i := range f.Nodes {
		if parent := f.Nodes[i].Parent; parent == None {
			order = append(order, i)
		} else {
			children[parent] = append(children[parent], i)
		}
	}
	for at := 0; at < len(order); at++ {
		order = append(order, children[order[at]]...)
	}
	return order
}

// scene marks the nodes of the default scene: the one named, or else the first,
// or else all nodes.
func (d *decoder) scene() error {
	nodes := d.file.Nodes
	if len(d.doc.Scenes) == 0 {
		for i := range nodes {
			nodes[i].InScene = true
		}
		return nil
	}
	scene, err := index("scene", new(or(d.doc.Scene, 0)), len(d.doc.Scenes))
	if err != nil {
		return err
	}
	for _, ref := range d.doc.Scenes[scene].Nodes {
		root, err := index("nodes", &ref, len(nodes))
		if err != nil {
			return fmt.Errorf("scenes[%d].%w", scene, err)
		}
		nodes[root].InScene = true
	}
	for _, i := range d.file.ParentsFirst() {
		if parent := nodes[i].Parent; parent != None && nodes[parent].InScene {
			nodes[i].InScene = true
		}
	}
	return nil
}
