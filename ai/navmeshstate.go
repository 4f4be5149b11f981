package ai

import (
	"errors"
	"maps"
	"slices"

	"github.com/carina-engine/carina/ai/internal/mesh"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/internal/solids"
	"github.com/carina-engine/carina/systems"
)

// meshes keeps what is derived from NavMeshes, NavLinks and NavDoors.
type meshes struct {
	source *solids.Source
	states map[ecs.Entity]*meshState
	boxes  map[geom.Vec3]*collide.Shape
	// roles counts the changes to which colliders are those of agents or doors.
	roles uint64

	all      *ecs.Query
	allLinks *ecs.Query1[NavLink]
	allDoors *ecs.Query1[NavDoor]

	// Working memory.
	found    []solids.Solid
	solids   []mesh.Solid
	links    []mesh.Link
	entities []ecs.Entity
	path     MeshPath
}

// meshState is a baked NavMesh, with what it was baked from. It is a surface.
type meshState struct {
	mesh          *mesh.Mesh
	stamp         levelStamp
	level, closed []mesh.Solid // the static colliders, and the closed doors
	err           error        // why those could not be baked
	tilesBaked    int          // so far
	empty         bool         // at the last tick
}

// levelStamp differs whenever the level may.
type levelStamp struct {
	colliders, roles uint64
	mask             uint32
	known            bool
}

var errNoMesh = errors.New("the object has none")

func (p *Plugin) openMeshes() {
	w, k := p.app.World, &p.meshes
	p.NavMeshes, p.NavLinks, p.NavDoors = ecs.NewMap[NavMesh](w), ecs.NewMap[NavLink](w), ecs.NewMap[NavDoor](w)
	k.source, k.states, k.boxes = solids.Of(w, p.app.Snapshots), map[ecs.Entity]*meshState{}, map[geom.Vec3]*collide.Shape{}
	k.all = ecs.NewQuery(w, ecs.With[NavMesh]())
	k.allLinks, k.allDoors = ecs.NewQuery1[NavLink](w, ecs.ReadOnly[NavLink]()), ecs.NewQuery1[NavDoor](w, ecs.ReadOnly[NavDoor]())
	ecs.OnAdd(w, func(_ ecs.Entity, n *NavMesh, _ *ecs.Commands) { n.setDefaults() })
	ecs.OnRemove(w, func(e ecs.Entity, _ *NavMesh, _ *ecs.Commands) { delete(k.states, e) })
	watchRole[NavDoor](p)
	watchRole[Agent](p)
	// The other meshes stay: a rollback bakes only where the level differs.
	p.app.Snapshots.OnRestore(func() {
		maps.DeleteFunc(k.states, func(e ecs.Entity, _ *meshState) bool { return !p.NavMeshes.Has(e) })
	})
	p.sources = append(p.sources, func(e ecs.Entity) (surface, error) {
		if !p.NavMeshes.Has(e) {
			return nil, nil
		}
		s, err := p.meshOf(e)
		if err != nil {
			return nil, p.fault(e, "NavMesh", err)
		}
		return s, nil
	})
	p.registerMeshes()
	p.app.Systems.Add(systems.TickAI, "ai.meshes", p.tickMeshes, systems.If(func() bool { return k.all.Count() > 0 }))
}

// watchRole notes when a component that takes colliders out of the level comes or goes.
func watchRole[T any](p *Plugin) {
	note := func(e ecs.Entity, _ *T, _ *ecs.Commands) {
		if len(p.meshes.states) > 0 && p.mayHaveColliders(e) {
			p.meshes.roles++
		}
	}
	ecs.OnAdd(p.app.World, note)
	ecs.OnRemove(p.app.World, note)
}

func (p *Plugin) mayHaveColliders(e ecs.Entity) bool {
	if p.physics.Colliders.Has(e) {
		return true
	}
	for child := range p.app.World.Children(e) {
		if p.mayHaveColliders(child) {
			return true
		}
	}
	return false
}

// tickMeshes bakes what has changed, so that no later query has to, and reports the faults.
func (p *Plugin) tickMeshes(systems.Tick) {
	k := &p.meshes
	k.entities = slices.AppendSeq(k.entities[:0], k.all.Entities())
	for _, e := range k.entities {
		s, err := p.meshOf(e)
		if err != nil {
			p.fail(e, "NavMesh", err)
		} else if empty := s.mesh.Polygons() == 0; empty != s.empty {
			if s.empty = empty; empty {
				p.app.Log.Warn(p.fault(e, "NavMesh", s.whyEmpty()).Error())
			}
		}
	}
	for e, l := range k.allLinks.Each() {
		if err := l.check(); err != nil {
			p.fail(e, "NavLink", err)
		}
	}
	for e, d := range k.allDoors.Each() {
		if err := d.check(); err != nil {
			p.fail(e, "NavDoor", err)
		}
	}
}

func (s *meshState) whyEmpty() error {
	if len(s.level) == 0 {
		return errors.New("it is empty, since no static Collider is on its layers; a floor needs one")
	}
	return errors.New("it is empty, since no Collider has room to stand on; see its radius, height, maxSlope and size")
}

// meshOf returns e's mesh, brought up to date. It changes nothing that is saved.
func (p *Plugin) meshOf(e ecs.Entity) (*meshState, error) {
	given := p.NavMeshes.Read(e)
	if given == nil {
		return nil, errNoMesh
	}
	n, center := *given, p.scene.WorldOf(e).Translation()
	n.setDefaults() // Map.Set over one that is there fills in none
	if err := n.check(); err != nil {
		return nil, err
	} else if err := checkNavPoint("the position", center); err != nil {
		return nil, err
	}
	s := p.meshes.states[e]
	if settings := n.settings(center); s == nil || s.mesh.Settings != settings {
		s = &meshState{mesh: mesh.New(settings)}
		p.meshes.states[e] = s
	}
	if level, doors := p.followLevel(s, n.Mask), p.followDoors(s, n.Mask); level || doors {
		var baked int
		baked, s.err = s.mesh.Update(slices.Concat(s.level, s.closed), p.app.Systems.For)
		s.tilesBaked += baked
	}
	s.mesh.SetLinks(p.gatherLinks())
	return s, s.err
}

// followLevel brings s.level up to date, and reports whether that changed it.
func (p *Plugin) followLevel(s *meshState, mask uint32) bool {
	k := &p.meshes
	stamp := levelStamp{k.source.Revision(), k.roles, mask, true}
	if stamp == s.stamp {
		return false
	}
	s.stamp, k.found, k.solids = stamp, k.source.Static(k.found[:0]), k.solids[:0]
	for _, solid := range k.found {
		if solid.Layers&mask != 0 && p.isScenery(solid.Entity) {
			k.solids = append(k.solids, mesh.Solid{Shape: solid.Shape, Pose: solid.Pose})
		}
	}
	return replaceSolids(&s.level, k.solids)
}

// followDoors is followLevel for s.closed.
func (p *Plugin) followDoors(s *meshState, mask uint32) bool {
	k := &p.meshes
	k.solids = k.solids[:0]
	for e, d := range k.allDoors.Each() {
		k.solids = p.appendDoor(k.solids, e, d, mask)
	}
	return replaceSolids(&s.closed, k.solids)
}

func replaceSolids(kept *[]mesh.Solid, now []mesh.Solid) (changed bool) {
	if changed = !slices.Equal(*kept, now); changed {
		*kept = append((*kept)[:0], now...)
	}
	return changed
}

// isScenery reports whether an object is part of neither an agent nor a door.
func (p *Plugin) isScenery(e ecs.Entity) bool {
	for ; !e.IsZero(); e = p.app.World.Parent(e) {
		if p.Agents.Has(e) || p.NavDoors.Has(e) {
			return false
		}
	}
	return true
}

func (s *meshState) nearest(_ *scratch, p geom.Vec3) (geom.Vec3, bool) { return s.mesh.Nearest(p) }

func (s *meshState) beside(_ *scratch, p geom.Vec3) (geom.Vec3, bool) { return s.mesh.Beside(p) }

func (s *meshState) margin() float32 { return s.mesh.Margin() }

func (s *meshState) move(_ *scratch, from, to geom.Vec3) geom.Vec3 { return s.mesh.Move(from, to) }

func (s *meshState) version() uint64 { return s.mesh.Version() }

func (s *meshState) random(work *scratch, center geom.Vec3, radius float32, seed uint64) (geom.Vec3, bool) {
	return s.mesh.Random(&work.mesh, center, radius, seed)
}

func (s *meshState) path(work *scratch, dst []waypoint, from, to geom.Vec3) ([]waypoint, outcome) {
	var whole bool
	work.meshPath, whole = s.mesh.Path(&work.mesh, work.meshPath[:0], from, to)
	for _, w := range work.meshPath {
		dst = append(dst, waypoint{w.Point, ecs.EntityFromBits(w.Link)})
	}
	switch {
	case whole:
		return dst, wholeWay
	case len(work.meshPath) > 0:
		return dst, partWay
	}
	return dst, noWay
}
