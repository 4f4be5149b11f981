package model

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// bounder keeps each model's bounds around all that its mix can do.
type bounder struct {
	models *ecs.Query2[scene.Bounds, rig.Playhead]
	bounds ecs.Map[scene.Bounds]
	shapes ecs.Map[render.Shape]
}

func newBounder(w *ecs.World) bounder {
	return bounder{ecs.NewQuery2[scene.Bounds, rig.Playhead](w, ecs.With[Model](), ecs.IncludeLocal(), ecs.ReadOnly[scene.Bounds](), ecs.ReadOnly[rig.Playhead]()),
		ecs.NewMap[scene.Bounds](w), ecs.NewMap[render.Shape](w)}
}

func (b bounder) update(systems.Tick) {
	for c := range b.models.Chunks() {
		bounds, heads := b.models.Columns(c)
		shapes := b.shapes.ReadColumn(c)
		for i := range heads {
			h := &heads[i]
			if h.Rig == nil {
				continue
			}
			clip, _ := h.Frame.Lead()
			s := h.Rig.Reach(clip)
			if shapes != nil {
				s = geom.Sphere{Radius: shapes[i].Size.Len() / 2}.Union(s)
			}
			if s != bounds[i].Sphere {
				b.bounds.Get(c.Entities()[i]).Sphere = s
			}
		}
	}
}
