package core

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// Root returns the edited scene's root, at /game/scene. Its handle changes when
// another scene is opened. It is zero if the running game has destroyed it.
func (c *Core) Root() ecs.Entity { return c.Levels.Current() }

// InScene reports whether the scene's file holds e: it is the root, or below it and not
// put there by code or by a tool.
func (c *Core) InScene(e ecs.Entity) bool {
	for root := c.Root(); !e.IsZero(); e = c.World.Parent(e) {
		if e == root {
			return true
		} else if c.hooks.Guests[e] || e.IsLocal() && !c.World.Parent(e).IsLocal() && !c.Registry.ClassOf(e).Local {
			break
		}
	}
	return false
}

// Selection returns the selected objects in the order they were selected. The
// slice is never changed afterwards; do not change it either.
func (c *Core) Selection() []ecs.Entity { return c.selection }

// Select replaces the selection. The dead and repeats are left out.
func (c *Core) Select(entities ...ecs.Entity) {
	seen := make(map[ecs.Entity]bool, len(entities))
	var living []ecs.Entity
	for _, e := range entities {
		if c.World.Alive(e) && !seen[e] {
			seen[e], living = true, append(living, e)
		}
	}
	if !slices.Equal(living, c.selection) {
		c.selection, c.selected = living, seen
		c.SelectionChanged.Emit()
	}
}

// Selected reports, in constant time, whether e is selected.
func (c *Core) Selected(e ecs.Entity) bool { return c.selected[e] }

// Topmost returns those of the entities that are alive and below none of the others.
func (c *Core) Topmost(entities []ecs.Entity) (tops []ecs.Entity) {
	given := make(map[ecs.Entity]bool, len(entities))
	for _, e := range entities {
		given[e] = true
	}
	taken := map[ecs.Entity]bool{}
	for _, e := range entities {
		above := c.World.Parent(e)
		for !above.IsZero() && !given[above] {
			above = c.World.Parent(above)
		}
		if above.IsZero() && c.World.Alive(e) && !taken[e] {
			taken[e], tops = true, append(tops, e)
		}
	}
	return tops
}
