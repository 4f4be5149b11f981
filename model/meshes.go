package model

import (
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/model/internal/prefab"
)

// shareMeshes lets the features below this package use model files.
func (p *Plugin) shareMeshes() {
	l := p.loader
	*meshes.Of(l.app.World, l.app.Snapshots) = meshes.Source{
		Load: l.rigidParts, LoadNode: l.nodeParts, NodeOf: p.nodeOf, Watches: []ecs.Option{ecs.Watch[Model](), ecs.Watch[Node]()},
		Shown: func(e ecs.Entity) (asset.ID, int) {
			if m := l.models.Read(e); m != nil {
				return m.Source, m.Part
			}
			return "", 0
		},
	}
}

func (p *Plugin) nodeOf(e ecs.Entity) (asset.ID, int) {
	if n := p.nodes.nodes.Read(e); n != nil && n.joint != gone {
		if m := p.loader.models.Read(n.model); m != nil {
			return m.Source, int(n.joint) + 1
		}
	}
	return "", 0
}

func (l *loader) rigidParts(id asset.ID, primitive int) ([]meshes.Part, error) {
	f, err := open(l.app.Assets, &Model{Source: id, Part: primitive})
	if f == nil {
		return nil, err
	}
	return partsAtRest(f, func(p *prefab.Part) bool { return p.Is(primitive) && p.Level == 0 }), nil
}

func (l *loader) nodeParts(id asset.ID, node int) ([]meshes.Part, error) {
	f, err := open(l.app.Assets, &Model{Source: id})
	joint := node - 1
	if f == nil || joint >= len(f.Rig.Parents) {
		return nil, err
	}
	wanted := func(p *prefab.Part) bool { return p.Joint() == joint }
	if !slices.ContainsFunc(f.Parts, func(p prefab.Part) bool { return wanted(&p) }) {
		wanted = func(p *prefab.Part) bool {
			j := p.Joint()
			for j != joint && j != rig.NoParent {
				j = int(f.Rig.Parents[j])
			}
			return j == joint && p.Level == 0
		}
	}
	atRest := geom.Identity()
	for j := joint; j != rig.NoParent; j = int(f.Rig.Parents[j]) {
		atRest = f.Rig.Rest[j].Affine().Mul(atRest)
	}
	parts, toNode := partsAtRest(f, wanted), atRest.Inverse()
	for i := range parts {
		parts[i].Matrix = toNode.Mul(parts[i].Matrix)
	}
	return parts, nil
}

func partsAtRest(f *prefab.Prefab, wanted func(*prefab.Part) bool) (parts []meshes.Part) {
	for i := range f.Parts {
		from := &f.Parts[i]
		if !wanted(from) {
			continue
		}
		part := meshes.Part{Mesh: from.Batch.Mesh, Material: from.Batch.Material, Matrix: f.Rest.Parts[i]}
		if mesh := *part.Mesh; len(mesh.Joints)+len(mesh.Morphs) > 0 {
			mesh.Positions, mesh.Joints, mesh.Weights, mesh.Morphs = f.Deformed(from, f.Rest, f.Rig.Weights), nil, nil, nil
			part.Mesh, part.Copied = &mesh, true
		}
		parts = append(parts, part)
	}
	return parts
}
