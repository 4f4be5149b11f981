package model

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// reaches remembers what mixes can reach, by their outlines. A crowd has few.
type reaches struct {
	assets     *asset.Server
	generation uint64 // of the assets, since an outline holds only while they stay loaded
	known      map[uint64]geom.Sphere
	sweeper    rig.Sweeper
}

// of is for the rig of a file, which does not change while it is loaded.
func (c *reaches) of(r *rig.Rig, m *rig.Mix) geom.Sphere {
	const most = 4096
	if m.AtRest() {
		return r.AtRest
	}
	if now := c.assets.Generation(); now != c.generation {
		c.generation = now
		clear(c.known)
	}
	outline := r.Outline(m)
	s, ok := c.known[outline]
	if !ok {
		if len(c.known) == most {
			clear(c.known)
		}
		s = c.sweeper.Reach(r, m)
		c.known[outline] = s
	}
	return s
}

// bounder keeps each model's bounds around all that its mix can do, and around a
// shape on the same entity, which would bound only itself.
type bounder struct {
	*loader
	shapes ecs.Map[render.Shape]
	all    *ecs.Query3[look, rig.Playhead, scene.Bounds]
}

func newBounder(l *loader) *bounder {
	w := l.app.World
	return &bounder{l, ecs.NewMap[render.Shape](w), ecs.NewQuery3[look, rig.Playhead, scene.Bounds](w, ecs.With[Model](), ecs.IncludeLocal(),
		ecs.ReadOnly[look](), ecs.ReadOnly[rig.Playhead](), ecs.ReadOnly[scene.Bounds]())}
}

func (b *bounder) update(systems.Tick) {
	for c := range b.all.Chunks() {
		looks, heads, bounds := b.all.Columns(c)
		shaped := b.shapes.ReadColumn(c) != nil
		for i := range heads {
			h := &heads[i]
			if outline := h.Rig.Outline(&h.Frame); outline != looks[i].outline || shaped || bounds[i].Radius == 0 {
				b.bound(c.Entities()[i], h, outline)
			}
		}
	}
}

func (b *bounder) bound(e ecs.Entity, h *rig.Playhead, outline uint64) {
	var all rig.Extent
	if h.Rig != nil {
		all.Add(b.reaches.of(h.Rig, &h.Frame))
	}
	if outline != b.looks.Read(e).outline {
		k := b.looks.Get(e)
		k.outline, k.bulk = outline, bulkOf(h.Rig, all.Sphere)
	}
	if s := b.shapes.Read(e); s != nil {
		all.Add(geom.Sphere{Radius: s.Size.Len() / 2})
	}
	if all.Filled && all.Sphere != b.bounds.Read(e).Sphere {
		b.bounds.Get(e).Sphere = all.Sphere
	}
}

// bulkOf returns the share of its reach that a model counts as filling. It is never
// small, since a clip that goes far may bring the model close to the camera.
func bulkOf(r *rig.Rig, reach geom.Sphere) float32 {
	if r == nil || !(reach.Radius > 0) {
		return 1
	}
	return max(r.AtRest.Radius/reach.Radius, 0.25)
}
