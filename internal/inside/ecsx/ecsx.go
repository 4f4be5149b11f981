// Package ecsx is what package ecs offers to the engine alone.
package ecsx

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
)

// Package ecs documents each under the name in quotes.
var (
	AppendLayout  = inside.Borrow[func(w *ecs.World, b []byte) []byte]("ecs.appendLayout")
	RestoreLayout = inside.Borrow[func(w *ecs.World, b []byte) error]("ecs.restoreLayout")
	SplitLayout   = inside.Borrow[func(w *ecs.World, b []byte) (*Layout, error)]("ecs.splitLayout")
	JoinLayout    = inside.Borrow[func(w *ecs.World, l *Layout) ([]byte, error)]("ecs.joinLayout")
	Complete      = inside.Borrow[func(w *ecs.World, ids []ecs.ID) (all []ecs.ID)]("ecs.complete")
	Requirer      = inside.Borrow[func(w *ecs.World, e ecs.Entity, id ecs.ID) (ecs.ID, bool)]("ecs.requirer")
	Fork          = inside.Borrow[func(w *ecs.World, access *ecs.Access, cmd *ecs.Commands)]("ecs.fork")
	Join          = inside.Borrow[func(w *ecs.World, access *ecs.Access, cmd *ecs.Commands)]("ecs.join")
)

//nolint:revive // a layout and its parts, which package inside documents
type (
	Layout      = inside.Layout[ecs.ID, ecs.Entity]
	LayoutTable = inside.LayoutTable[ecs.ID, ecs.Entity]
	LayoutLinks = inside.LayoutLinks[ecs.ID]
	LayoutLink  = inside.LayoutLink
	VacantSlot  = inside.VacantSlot
)
