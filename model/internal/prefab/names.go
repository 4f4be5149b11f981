package prefab

import (
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/registry"
)

// nameJoints gives each joint a name that can be part of a path, and lists them depth first.
func (b *builder) nameJoints() {
	nodes, children := b.file.Nodes, map[int][]int{}
	// The scene that is drawn keeps its names, whatever other scenes call theirs.
	for _, inScene := range [...]bool{true, false} {
		for i := range nodes {
			if nodes[i].InScene == inScene {
				children[nodes[i].Parent] = append(children[nodes[i].Parent], i)
			}
		}
	}
	names, order := make([]string, len(nodes)), make([]int, 0, len(nodes))
	var name func(node int)
	name = func(node int) {
		var given []string
		for _, child := range children[node] {
			given = append(given, nodes[child].Name)
		}
		for i, safe := range registry.SafeNames(given) {
			child := children[node][i]
			names[b.joints[child]], order = safe, append(order, b.joints[child])
			name(child)
		}
	}
	name(gltf.None)
	b.Rig.SetNames(names, order)
	meshes := make([]bool, len(names))
	for i := range b.file.Nodes {
		meshes[b.joints[i]] = b.file.Nodes[i].Mesh >= 0
	}
	b.Rig.Names.PreferBones(func(joint int) bool { return meshes[joint] })
}
