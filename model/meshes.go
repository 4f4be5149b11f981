package model

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/meshes"
)

// shareMeshes lets the features below this package use model files.
func (l *loader) shareMeshes() {
	*meshes.Of(l.app.World, l.app.Snapshots) = meshes.Source{Load: l.rigidParts, Watch: ecs.Watch[Model], Shown: func(e ecs.Entity) (asset.ID, int) {
		if m := l.models.Read(e); m != nil {
			return m.Source, m.Part
		}
		return "", 0
	}}
}

func (l *loader) rigidParts(id asset.ID, primitive int) (parts []meshes.Part, err error) {
	f, err := open(l.app.Assets, &Model{Source: id, Part: primitive})
	if f == nil {
		return nil, err
	}
	for i := range f.Parts {
		from := &f.Parts[i]
		if !from.Is(primitive) || from.Level > 0 {
			continue
		}
		part := meshes.Part{Mesh: from.Batch.Mesh, Material: from.Batch.Material, Matrix: f.Rest.Parts[i]}
		if mesh := *part.Mesh; len(mesh.Joints)+len(mesh.Morphs) > 0 {
			mesh.Positions, mesh.Joints, mesh.Weights, mesh.Morphs = f.Deformed(from, f.Rest, f.Rig.Weights), nil, nil, nil
			part.Mesh, part.Copied = &mesh, true
		}
		parts = append(parts, part)
	}
	return parts, nil
}
