package viewport

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/sprite"
)

// objects reaches what the scene draws. The meshes come from the sources of the
// engine's picking, so whatever can be picked can be outlined and framed too.
type objects struct {
	sources    *pick.Sources
	worlds     ecs.Map[scene.World]
	eyes       ecs.Map[scene.Eye]
	models     ecs.Map[model.Model]
	nodes      ecs.Map[model.Node]
	sockets    ecs.Map[model.Socket]
	drawns     ecs.Map[scene.Drawn]
	lenses     ecs.Map[render.Camera]
	flatLenses ecs.Map[sprite.Camera2D]
	placed     *ecs.Query
}

func (v *viewport) openObjects() {
	w := v.World
	v.objects = objects{
		sources: ecs.Resource[pick.Sources](w), worlds: ecs.NewMap[scene.World](w), eyes: ecs.NewMap[scene.Eye](w),
		models: ecs.NewMap[model.Model](w), nodes: ecs.NewMap[model.Node](w),
		sockets: ecs.NewMap[model.Socket](w), drawns: ecs.NewMap[scene.Drawn](w),
		lenses: ecs.NewMap[render.Camera](w), flatLenses: ecs.NewMap[sprite.Camera2D](w),
		placed: ecs.NewQuery(w, ecs.With[scene.Transform](), ecs.IncludeLocal()),
	}
}

// piece is a mesh at its place in the world.
type piece struct {
	owner     ecs.Entity
	positions []geom.Vec3
	indices   []uint32 // without them the positions are taken in order
	place     geom.Affine
}

func (p *piece) triangles() int {
	if len(p.indices) > 0 {
		return len(p.indices) / 3
	}
	return len(p.positions) / 3
}

func (p *piece) corners(triangle int) (a, b, c int) {
	if i := 3 * triangle; len(p.indices) > 0 {
		return int(p.indices[i]), int(p.indices[i+1]), int(p.indices[i+2])
	}
	return 3 * triangle, 3*triangle + 1, 3*triangle + 2
}

func boxOf(points []geom.Vec3) geom.Box {
	box := geom.EmptyBox()
	for _, at := range points {
		box = box.Extend(at)
	}
	return box
}

// shownSources returns those of the world that the camera shows.
func (v *viewport) shownSources() []func(*pick.Search) {
	if v.camera.Flat {
		return v.objects.sources.Flat
	}
	return v.objects.sources.List
}

func (v *viewport) search(sources []func(*pick.Search), s *pick.Search) {
	v.Scene.Propagate()
	s.Nodes = true
	for _, source := range sources {
		source(s)
	}
}

// visit hands over the meshes of the objects that count.
func (v *viewport) visit(counts func(ecs.Entity) bool, each func(piece)) {
	v.search(v.shownSources(), &pick.Search{Counts: counts, Visit: func(e ecs.Entity, m *drawlist.Mesh, positions []geom.Vec3, place geom.Affine) {
		each(piece{e, positions, m.Indices, v.asDrawn(e, place)})
	}})
}

// asDrawn moves a mesh that hangs from a socket to its joint. Only a tick does that in the
// simulation, and none runs while editing.
func (v *viewport) asDrawn(owner ecs.Entity, place geom.Affine) geom.Affine {
	for e := owner; !e.IsZero(); e = v.World.Parent(e) {
		if v.objects.sockets.Has(e) {
			if drawn, world := v.objects.drawns.Read(owner), v.Scene.WorldOf(owner); drawn != nil && world.Determinant() != 0 {
				return drawn.Mul(world.Inverse()).Mul(place)
			}
		}
	}
	return place
}

// drawers names each object that some sources draw, without the cost of its meshes.
func (v *viewport) drawers(sources []func(*pick.Search), each func(ecs.Entity)) {
	v.search(sources, &pick.Search{
		Visit: func(ecs.Entity, *drawlist.Mesh, []geom.Vec3, geom.Affine) {},
		Counts: func(e ecs.Entity) bool {
			each(e)
			return false
		},
	})
}

func (v *viewport) draws(sources []func(*pick.Search)) (found bool) {
	v.drawers(sources, func(ecs.Entity) { found = true })
	return found
}

// boxes remembers the bounds of meshes, which many objects may share.
type boxes map[*geom.Vec3]geom.Box

func (b boxes) of(p *piece) geom.Box {
	if len(p.positions) < 16 {
		return boxOf(p.positions)
	}
	box, known := b[&p.positions[0]]
	if !known {
		box = boxOf(p.positions)
		b[&p.positions[0]] = box
	}
	return box
}

// cornersRound returns those of a box round each mesh whose object counts and whose owner is kept.
func (v *viewport) cornersRound(counts, keeps func(ecs.Entity) bool) (points []geom.Vec3) {
	known := boxes{}
	v.visit(counts, func(p piece) {
		if keeps(p.owner) && len(p.positions) > 0 {
			for _, corner := range cornersOf(known.of(&p)) {
				points = append(points, p.place.Point(corner))
			}
		}
	})
	return points
}

// placeOf returns an object's origin. The 2D world has no Z.
func (v *viewport) placeOf(e ecs.Entity) geom.Vec3 {
	return v.flattened(v.Scene.WorldOf(e).Translation())
}

func (v *viewport) flattened(p geom.Vec3) geom.Vec3 {
	if v.camera.Flat {
		p.Z = 0
	}
	return p
}

// inSelection reports whether an object is selected, or below one that is.
func (v *viewport) inSelection(e ecs.Entity) bool {
	for ; !e.IsZero(); e = v.World.Parent(e) {
		if v.Selected(e) {
			return true
		}
	}
	return false
}

// leadsToSelection returns a test that is inSelection, and also passes a model with a selected node.
func (v *viewport) leadsToSelection() func(ecs.Entity) bool {
	models := map[ecs.Entity]bool{}
	for _, e := range v.Selection() {
		for ; v.objects.nodes.Has(e); e = v.World.Parent(e) {
			models[v.World.Parent(e)] = true
		}
	}
	return func(e ecs.Entity) bool { return models[e] || v.inSelection(e) }
}

// surfaceAt returns what a pixel shows, triangle by triangle, or the zero Entity.
func (v *viewport) surfaceAt(at geom.Vec2) (e ecs.Entity, point, normal geom.Vec3) {
	ray, all := v.view.Ray(at), func(ecs.Entity) bool { return true }
	if !v.camera.Flat {
		ray.Origin = ray.At(v.view.Near / -ray.Direction.Dot(v.view.Back))
		s := pick.Search{Ray: ray, Distance: math.MaxFloat32, Counts: all}
		v.search(v.objects.sources.List, &s)
		return s.Entity, ray.At(s.Distance), s.Normal
	}
	point = v.flattened(ray.Origin)
	v.visit(all, func(p piece) {
		from := func(i int) geom.Vec3 { return p.place.Point(p.positions[i]).Sub(point) }
		for i := range p.triangles() {
			ia, ib, ic := p.corners(i)
			a, b, c := from(ia), from(ib), from(ic)
			if ab, bc, ca := a.Cross(b).Z, b.Cross(c).Z, c.Cross(a).Z; (min(ab, bc, ca) >= 0) != (max(ab, bc, ca) <= 0) {
				e = p.owner
			}
		}
	})
	return e, point, v.view.Back
}

// wholes lists an object after the instances and models that it is a part of, from the outermost in.
func (v *viewport) wholes(e ecs.Entity) []ecs.Entity {
	chain, root := []ecs.Entity{e}, v.Root()
	for parent := v.World.Parent(e); !parent.IsZero() && parent != root; e, parent = parent, v.World.Parent(parent) {
		if v.Levels.Source(parent) != "" || v.objects.nodes.Has(e) && v.objects.models.Has(parent) {
			chain = append(chain, parent)
		}
	}
	slices.Reverse(chain)
	return chain
}
