package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/internal/inside"
)

// layoutParts is what appendLayout writes, taken apart.
type layoutParts = inside.Layout[ID, Entity]

// complete returns some components and all that they require, in the order of
// [World.ComponentsOf].
func (w *World) complete(ids []ID) (all []ID) {
	var set idSet
	for _, id := range ids {
		set.add(w.component(id).ID)
	}
	set = w.withRequired(set)
	for _, c := range w.components {
		if set.has(c.ID) {
			all = append(all, c.ID)
		}
	}
	slices.SortFunc(all, w.compareIDs)
	return all
}

func (w *World) compareIDs(a, b ID) int {
	return cmp.Compare(w.components[a].Name, w.components[b].Name)
}

// splitLayout takes apart what appendLayout wrote. It trusts the bytes.
func (w *World) splitLayout(b []byte) (*layoutParts, error) {
	var l layout
	if err := l.parse(w, b); err != nil {
		return nil, err
	}
	parts := &layoutParts{}
	for r := l.free; len(r) > 0; {
		parts.Vacant = append(parts.Vacant, inside.VacantSlot{Index: uint32(r.word()), Generation: uint32(r.word())})
	}
	for _, t := range l.tables {
		entities := make([]Entity, len(t.entities)/8)
		copy(asBytes(entities), t.entities)
		parts.Tables = append(parts.Tables, inside.LayoutTable[ID, Entity]{Components: t.t.ids, Entities: entities})
	}
	if 1+l.live+len(parts.Vacant) < l.slots {
		parts.Vacant = append(retiredSlots(parts, l.slots), parts.Vacant...)
	}
	for _, saved := range l.links {
		links := inside.LayoutLinks[ID]{Relation: saved.rel.comp.ID}
		for source := saved.pairs.word(); source != 0; source = saved.pairs.word() {
			links.Links = append(links.Links, inside.LayoutLink{Source: uint32(source), Target: uint32(saved.pairs.word())})
		}
		parts.Links = append(parts.Links, links)
	}
	return parts, nil
}

// retiredSlots lists the slots that have run out of generations.
func retiredSlots(l *layoutParts, slots int) (list []inside.VacantSlot) {
	listed := make([]bool, slots)
	for _, v := range l.Vacant {
		listed[v.Index] = true
	}
	for _, t := range l.Tables {
		for _, e := range t.Entities {
			listed[e.id] = true
		}
	}
	for index := 1; index < slots; index++ {
		if !listed[index] {
			list = append(list, inside.VacantSlot{Index: uint32(index), Generation: lastGeneration})
		}
	}
	return list
}

// joinLayout returns bytes for restoreLayout, or an error if this world
// could never have had the layout. It sorts l's tables and links into this
// world's order, and changes nothing in the world.
func (w *World) joinLayout(l *layoutParts) ([]byte, error) {
	slices.SortFunc(l.Tables, func(a, b inside.LayoutTable[ID, Entity]) int {
		return slices.CompareFunc(a.Components, b.Components, w.compareIDs)
	})
	slices.SortFunc(l.Links, func(a, b inside.LayoutLinks[ID]) int { return w.compareIDs(a.Relation, b.Relation) })
	tableOf, err := w.checkSlots(l)
	if err != nil {
		return nil, err
	}
	free := slices.DeleteFunc(slices.Clone(l.Vacant), func(v inside.VacantSlot) bool { return v.Generation == lastGeneration })
	b := appendWord(appendWord(make([]byte, 0, 8*len(tableOf)+1024), len(tableOf)), len(free))
	for _, v := range free {
		b = appendWord(appendWord(b, int(v.Index)), int(v.Generation))
	}
	for _, t := range l.Tables {
		b = w.appendTable(b, t.Components, t.Entities)
	}
	b = appendWord(b, 0)
	for i, links := range l.Links {
		c := w.components[links.Relation]
		if c.relation == nil || len(links.Links) == 0 || i > 0 && l.Links[i-1].Relation == c.ID {
			return nil, fmt.Errorf("%v is no relation, or its links are not in one list", c)
		}
		if err := c.relation.checkLinks(l, links.Links, tableOf); err != nil {
			return nil, fmt.Errorf("%v: %w", c, err)
		}
		slices.SortStableFunc(links.Links, func(a, b inside.LayoutLink) int { return cmp.Compare(a.Target, b.Target) })
		b = appendName(b, c.Name)
		for _, link := range links.Links {
			b = appendWord(appendWord(b, int(link.Source)), int(link.Target))
		}
		b = appendWord(b, 0)
	}
	return appendWord(b, 0), nil
}

// checkSlots returns, by entity index, one more than the number of its table, or
// -1 for a vacant slot.
func (w *World) checkSlots(l *layoutParts) (tableOf []int32, err error) {
	slots := 1 + len(l.Vacant)
	for i, t := range l.Tables {
		for _, id := range t.Components {
			if c := w.component(id); id == localID || c.events != nil || c.inbox {
				return nil, fmt.Errorf("a simulated entity cannot have %v", c)
			}
		}
		if len(t.Entities) == 0 || !slices.Equal(t.Components, w.complete(t.Components)) ||
			i > 0 && slices.Equal(t.Components, l.Tables[i-1].Components) {
			return nil, errors.New("a table is empty, incomplete or there twice")
		}
		slots += len(t.Entities)
	}
	if slots > MaxEntities+1 {
		return nil, fmt.Errorf("%d entities pass the limit of %d", slots-1, MaxEntities)
	}
	// As many different indices as slots leave no slot out.
	tableOf = make([]int32, slots)
	claim := func(index uint32, table int) bool {
		if index == 0 || uint(index) >= uint(slots) || tableOf[index] != 0 {
			return false
		}
		tableOf[index] = int32(table)
		return true
	}
	for _, v := range l.Vacant {
		if v.Generation%2 != 0 || !claim(v.Index, -1) {
			return nil, fmt.Errorf("the free id %d is out of range, in use or there twice", v.Index)
		}
	}
	for i, t := range l.Tables {
		for _, e := range t.Entities {
			if e.gen%2 != 1 || e.gen > lastGeneration || !claim(e.id, i+1) {
				return nil, fmt.Errorf("the id of %v is out of range, free or there twice", e)
			}
		}
	}
	return tableOf, nil
}

func (r *relation) checkLinks(l *layoutParts, links []inside.LayoutLink, tableOf []int32) error {
	alive := func(index uint32) bool { return uint(index) < uint(len(tableOf)) && tableOf[index] > 0 }
	targets := make([]uint32, len(tableOf))
	for _, link := range links {
		switch {
		case !alive(link.Source) || !alive(link.Target):
			return fmt.Errorf("entity %d is linked to entity %d, and one of them does not exist", link.Source, link.Target)
		case targets[link.Source] != 0:
			return fmt.Errorf("entity %d has two targets", link.Source)
		case !slices.Contains(l.Tables[tableOf[link.Source]-1].Components, r.comp.ID):
			return fmt.Errorf("entity %d has a target, but not the component", link.Source)
		}
		targets[link.Source] = link.Target
	}
	if !r.tree {
		return nil
	}
	depths := make([]uint16, len(targets))
	var path []uint32
	for _, link := range links {
		at := link.Source
		for path = path[:0]; at != 0 && depths[at] == 0 && len(path) <= MaxDepth; at = targets[at] {
			path = append(path, at)
		}
		depth := int(depths[at]) + len(path)
		if depth > MaxDepth {
			return fmt.Errorf("entity %d is in a cycle, or past the tree's depth limit of %d", link.Source, MaxDepth)
		}
		for i, index := range path {
			depths[index] = uint16(depth - i)
		}
	}
	return nil
}
