package snapshot

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

// View shows the entities of a snapshot that is being verified.
type View struct {
	slots []viewSlot // by index
}

type viewSlot struct {
	entity ecs.Entity
	parent uint32
	table  *ecsx.LayoutTable
}

// newView needs a layout that has been checked.
func newView(l *ecsx.Layout, childOf ecs.ID) *View {
	count := 1 + len(l.Vacant)
	for _, t := range l.Tables {
		count += len(t.Entities)
	}
	v := &View{make([]viewSlot, count)}
	for i := range l.Tables {
		for _, e := range l.Tables[i].Entities {
			v.slots[e.Index()] = viewSlot{entity: e, table: &l.Tables[i]}
		}
	}
	for _, links := range l.Links {
		if links.Relation == childOf {
			for _, link := range links.Links {
				v.slots[link.Source].parent = link.Target
			}
		}
	}
	return v
}

// Alive reports whether e is in the snapshot.
func (v *View) Alive(e ecs.Entity) bool {
	return !e.IsZero() && e.Index() < len(v.slots) && v.slots[e.Index()].entity == e
}

// Has reports whether e is in the snapshot and has a component there.
func (v *View) Has(e ecs.Entity, id ecs.ID) bool {
	return v.Alive(e) && slices.Contains(v.slots[e.Index()].table.Components, id)
}

// Parent returns e's parent in the snapshot, or the zero Entity.
func (v *View) Parent(e ecs.Entity) ecs.Entity {
	if !v.Alive(e) {
		return ecs.Entity{}
	}
	return v.slots[v.slots[e.Index()].parent].entity
}
