package render

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// Hit is where a ray meets a surface.
type Hit struct {
	Entity   ecs.Entity `doc:"What was hit." carina:"node,always"`
	Point    geom.Vec3  `doc:"Where, in the world."`
	Normal   geom.Vec3  `doc:"The way that the surface faces there."`
	Distance float32    `doc:"How many metres along the ray."`
}

// picker casts rays at shapes, and at what other plugins draw.
type picker struct {
	scene   *scene.Plugin
	sources *pick.Sources
	shapes  *ecs.Query2[Shape, scene.World]
	catalog *catalog
}

func (k *picker) open(a *app.App, c *catalog) {
	snapshot.Local[pick.Sources](a.Snapshots)
	k.scene, _ = app.Find[*scene.Plugin](a) // Open has checked
	k.shapes = ecs.NewQuery2[Shape, scene.World](a.World, ecs.ReadOnly[Shape](), ecs.ReadOnly[scene.World](), ecs.IncludeLocal())
	k.sources, k.catalog = ecs.Resource[pick.Sources](a.World), c
	k.sources.List = append(k.sources.List, k.castAtShapes)
}

func (k *picker) castAtShapes(search *pick.Search) {
	for c := range k.shapes.Chunks() {
		all, places := k.shapes.Columns(c)
		for i, e := range c.Entities() {
			s := &all[i]
			scale, radius := s.extent()
			if !search.Reaches(geom.Sphere{Radius: radius}.Transform(places[i].Affine)) ||
				s.Hidden || s.Color.A <= 0 || !s.valid() || !search.Counts(e) {
				continue
			}
			key := styleOf(s, nil, 0).meshKey
			key.wire = false
			m := k.catalog.mesh(key)
			search.Mesh(e, m, m.Positions, places[i].Mul(geom.TRS{Rotation: geom.QuatIdentity(), Scale: scale}.Affine()), s.Kind == Plane || s.Kind == Quad)
		}
	}
}

// Pick returns the first shape or model along a ray, triangle by triangle, or
// false if there is none. It goes by the simulation's present places and poses,
// so it works headless and in ticks, where it passes over local entities.
func (p *Plugin) Pick(ray geom.Ray) (Hit, bool) { return p.pick(ray, drawlist.AllLayers) }

// PickAt is Pick for a point of the window, among what its camera shows.
func (p *Plugin) PickAt(at geom.Vec2) (Hit, bool) {
	layers := p.paneAt(at).layers
	halves := [...]float32{float32(layers >> 16), float32(layers & 0xffff)}
	journal.Of(p.app.World).Numbers("render.layers", halves[:])
	return p.pick(p.ScreenRay(at), uint32(halves[0])<<16|uint32(halves[1]))
}

func (p *Plugin) pick(ray geom.Ray, layers uint32) (Hit, bool) {
	ray.Direction = ray.Direction.Normalize()
	rules, local := ecs.NewMap[Visibility](p.app.World), !journal.Of(p.app.World).Simulating()
	s := &pick.Search{Ray: ray, Distance: math.MaxFloat32, Counts: func(e ecs.Entity) bool {
		v := cmp.Or(rules.Read(e), &Visibility{Layers: 1})
		return v.Layers&layers != 0 && !v.ShadowOnly && (local || !e.IsLocal())
	}}
	p.picker.scene.Propagate()
	for _, cast := range p.picker.sources.List {
		cast(s)
	}
	if s.Entity.IsZero() {
		return Hit{}, false
	}
	return Hit{s.Entity, ray.At(s.Distance), s.Normal, s.Distance}, true
}
