// Package snapshotx is what package snapshot offers to the engine alone.
package snapshotx

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/snapshot"
)

// Package snapshot documents each under the name in quotes.
var (
	SetCatalog       = inside.Borrow[func(s *snapshot.Store, catalog func(id ecs.ID) (name string, initial any))]("snapshot.setCatalog")
	SetPrerequisites = inside.Borrow[func(s *snapshot.Store, list func() []string, meet func(names []string, portable bool) error)]("snapshot.setPrerequisites")
	MigrateNamed     = inside.Borrow[func(s *snapshot.Store, name string, migrate func(old snapshot.Old, now any) error) (replaced func(snapshot.Old, any) error)]("snapshot.migrateNamed")
	NameOf           = inside.Borrow[func(s *snapshot.Store, id ecs.ID) string]("snapshot.nameOf")
	Saved            = inside.Borrow[func(s *snapshot.Store, id ecs.ID) bool]("snapshot.saved")
	Digests          = inside.Borrow[func(s *snapshot.Store, from *snapshot.Snapshot) (digests []inside.Digest)]("snapshot.digests")
	Refit            = inside.Borrow[func(s *snapshot.Store, data []byte) (*snapshot.Snapshot, error)]("snapshot.refit")
)
