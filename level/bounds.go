package level

import (
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// Bounds returns a box in world space around the shapes and the models, at rest,
// of e and all below it. It needs no frame to have been drawn.
func (p *Plugin) Bounds(e ecs.Entity) geom.Box {
	all := geom.EmptyBox()
	places, err := app.Find[*scene.Plugin](p.app)
	if err != nil {
		return all
	}
	shapes, models, files := ecs.NewMap[render.Shape](p.w), ecs.NewMap[model.Model](p.w), map[string]geom.Box{}
	for queue := []ecs.Entity{e}; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if s := shapes.Read(e); s != nil {
			half := s.Size.Mul(0.5)
			all = all.Union(geom.Box{Min: half.Mul(-1), Max: half}.Transform(places.WorldOf(e)))
		}
		if m := models.Read(e); m != nil && m.Source != "" && !m.Hidden {
			box, known := files[string(m.Source)]
			if !known {
				facts, _ := model.Inspect(p.app.Assets, m.Source, -1, 0) // a missing one counts as a point
				box = geom.Box{Min: geom.Vec3Of(facts.Min), Max: geom.Vec3Of(facts.Max)}
				files[string(m.Source)] = box
			}
			all = all.Union(box.Transform(places.WorldOf(e)))
		}
		for child := range p.w.Children(e) {
			queue = append(queue, child)
		}
	}
	return all
}
