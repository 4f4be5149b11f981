package model

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// openPicking lets rays hit models, in the pose of their animators' clocks.
func (p *Plugin) openPicking() {
	a := p.loader.app
	models := ecs.NewQuery2[Model, scene.World](a.World, ecs.ReadOnly[Model](), ecs.ReadOnly[scene.World](), ecs.IncludeLocal())
	snapshot.Local[pick.Sources](a.Snapshots)
	sources := ecs.Resource[pick.Sources](a.World)
	sources.List = append(sources.List, func(s *pick.Search) {
		for c := range models.Chunks() {
			all, places := models.Columns(c)
			for i, e := range c.Entities() {
				if all[i].Hidden {
					continue
				}
				if f, _ := p.loader.fileOf(e); f != nil && s.Counts(e) { // the loader reports a fault
					p.castAt(s, e, f, all[i].Part, places[i].Affine)
				}
			}
		}
	})
}

func (p *Plugin) castAt(s *pick.Search, e ecs.Entity, f *prefab.Prefab, only int, place geom.Affine) {
	mix := p.loader.finder.Now(e, &f.Rig)
	reach := p.loader.reaches.of(&f.Rig, mix)
	if arranged := p.nodes.now(e, f); arranged != nil {
		f, reach = &arranged.Prefab, arranged.Reach(mix)
	}
	if !s.Reaches(reach.Transform(place)) {
		return
	}
	pose := &p.nodes.pose
	pose.Mix(p.nodes.kernels, &f.Rig, mix)
	posture := f.NewPosture()
	f.Place(pose, posture)
	for i := range f.Parts {
		if part := &f.Parts[i]; part.Is(only) && part.Level == 0 && (!mix.AtRest() || s.Reaches(part.Bounds.Transform(place))) {
			s.Mesh(p.ownerOf(s, e, part), part.Batch.Mesh, f.Deformed(part, posture, pose.Weights), place.Mul(posture.Parts[i]), part.Batch.Material.DoubleSided)
		}
	}
}

// ownerOf returns what a part of a model counts as in a search.
func (p *Plugin) ownerOf(s *pick.Search, e ecs.Entity, part *prefab.Part) ecs.Entity {
	u := p.nodes.unpacker
	if state := u.of(e); s.Nodes && state != nil {
		if i, ok := state.find(part.Joint()); ok && u.object(e, &state.Entries[i]) != nil {
			return state.Entries[i].Entity
		}
	}
	return e
}
