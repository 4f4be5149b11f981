// Package meshes lets a feature use the geometry of model files, which package
// model loads above it.
package meshes

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/snapshot"
)

// Part is a rigid piece of a model at rest.
type Part struct {
	Mesh     *drawlist.Mesh
	Copied   bool // the mesh is the caller's to release
	Material drawlist.Material
	Matrix   geom.Affine // to the model's space
}

// Source is a world's way to model files. Its functions are nil without the model plugin.
type Source struct {
	// Load returns a file's parts, which are good until the assets' generation
	// changes. A part other than 0 picks one primitive, counted from 1.
	Load func(id asset.ID, part int) ([]Part, error)
	// Shown returns what an entity's Model shows, or "".
	Shown func(ecs.Entity) (id asset.ID, part int)
	// NodeOf returns the file and the node, counted from 1, that an entity stands for, or "".
	NodeOf func(ecs.Entity) (id asset.ID, node int)
	// LoadNode is Load for the parts at a node or, if it has none, beneath it.
	// Their matrices lead to the node's space.
	LoadNode func(id asset.ID, node int) ([]Part, error)
	// Watches has query options, each of which watches for some of the changes to what Shown and NodeOf return.
	Watches []ecs.Option
}

// Of returns a world's source.
func Of(w *ecs.World, store *snapshot.Store) *Source {
	snapshot.Local[Source](store)
	return ecs.Resource[Source](w)
}
