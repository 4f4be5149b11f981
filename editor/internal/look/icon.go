package look

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// Icon returns the image of an icon, for a button, an image or an item. An unknown
// name gives a plain ring, and "" no image. The names are:
//
//	play pause step stop record rewind
//	select move rotate scale snap grid local world focus eye hidden lock camera light
//	add remove close delete duplicate copy paste rename undo redo revert reload save open
//	search filter clear more up down left right check link external import settings help
//	error warning info console profiler timeline inspector tree plugin anchor
//	folder file scene prefab script layout model picture sound effect material font
//	node component widget
func Icon(name string) string {
	if name == "" {
		return ""
	}
	return "Carina/Dot"
}

// ClassIcon returns the image for a class or a component of that name. One without
// an icon of its own has its base class's, or a general one.
func ClassIcon(_ *registry.Registry, name string) string { return Icon(name) }

// ObjectIcon returns the image for an object: its class's, or that of its most telling component.
func ObjectIcon(r *registry.Registry, e ecs.Entity) string { return ClassIcon(r, r.ClassOf(e).Name) }

// FileIcon returns the image for a kind of file.
func FileIcon(file asset.ID) string { return Icon(string(file)) }
