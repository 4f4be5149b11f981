package play

import (
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
)

// locals is a set of local objects, which no snapshot holds: widgets, view cameras, buses.
type locals map[ecs.Entity]bool

func (p *player) localList() (all []ecs.Entity) {
	if p.everyLocal == nil {
		p.everyLocal = ecs.NewQuery(p.World, ecs.With[ecs.Local]())
	}
	for c := range p.everyLocal.Chunks() {
		all = append(all, c.Entities()...)
	}
	return all
}

func (p *player) locals() locals {
	set := locals{}
	for _, e := range p.localList() {
		set[e] = true
	}
	return set
}

func (l locals) without(others locals) locals {
	maps.DeleteFunc(l, func(e ecs.Entity, _ bool) bool { return others[e] })
	return l
}

// sweep destroys some of the local objects that are not the editor's or the engine's.
func (p *player) sweep(doomed func(ecs.Entity) bool) {
	for _, e := range slices.DeleteFunc(p.localList(), func(e ecs.Entity) bool { return !doomed(e) || !p.couldBeGames(e) }) {
		p.World.Destroy(e)
	}
}

func (p *player) couldBeGames(e ecs.Entity) bool {
	path := p.Registry.Path(e)
	if strings.HasPrefix(path, "/gui/") {
		w, err := p.GUI.Widget(e)
		return err != nil || !w.IsTool()
	}
	for above := e; path == "" && !above.IsZero(); above = p.World.Parent(above) {
		path = p.Registry.Path(above)
	}
	return !strings.HasPrefix(path, "/sys/") || strings.HasPrefix(path, "/sys/buses/")
}

// placedByGame reports whether an object lies where only a game puts any.
func (p *player) placedByGame(e ecs.Entity) bool {
	path := p.Registry.Path(e)
	return strings.HasPrefix(path, "/gui/") || strings.HasPrefix(path, "/game/")
}
