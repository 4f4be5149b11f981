package physics

import (
	"cmp"
	"errors"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

// origin says where a collider's geometry comes from.
type origin uint8

const (
	fromSize   origin = iota
	fromShape         // a render.Shape
	fromFile          // a model
	fromPoints        // the collider's own
)

// recipe is all that decides a collider's shapes. Equal recipes share them.
type recipe struct {
	kind        ShapeKind // never Auto
	origin      origin
	shown       render.ShapeKind
	file        asset.ID
	part, node  int       // of the file, from 1; 0 is all
	content     digest    // of the points or heights
	size, scale geom.Vec3 // a zero size is the geometry's own
}

// digest is a hash that is the same in every process.
type digest uint64

func (d digest) word(x uint64) digest {
	d = (d ^ digest(x)) * 0x9e3779b97f4a7c15
	return d ^ d>>29 + 1
}

func (d digest) floats(values ...float32) digest {
	for _, x := range values {
		d = d.word(uint64(math.Float32bits(x)))
	}
	return d
}

func (d digest) vector(v geom.Vec3) digest { return d.floats(v.X, v.Y, v.Z) }

func (s surface) digest() digest {
	d := digest(len(s.points))
	for _, point := range s.points {
		d = d.vector(point)
	}
	for _, index := range s.indices {
		d = d.word(uint64(index))
	}
	return d
}

// recipeOf works out the recipe of a collider on an entity, which may be zero.
func (p *Plugin) recipeOf(e ecs.Entity, c *Collider, scale geom.Vec3, dynamic bool) (recipe, error) {
	r := recipe{kind: c.Shape, size: c.Size, scale: scale, file: c.Source}
	if t := p.forms.terrains.Read(e); t != nil && (r.kind == HeightField || (r.kind == Auto || r.kind == Mesh) && c.Source == "" && len(c.Points) == 0) {
		return terrainRecipe(r, t, dynamic)
	}
	shown := p.forms.shapes.Read(e)
	if r.file == "" && shown == nil && len(c.Points) == 0 && p.forms.models.Shown != nil {
		if r.file, r.part = p.forms.models.Shown(e); r.file == "" {
			r.file, r.node = p.forms.models.NodeOf(e)
		}
	}
	switch {
	case c.Source != "" && len(c.Points) > 0:
		return r, errors.New("it has both a source and points; give only one")
	case r.kind >= Box && r.kind <= Cylinder && r.size != geom.Vec3{} && c.Source == "" && len(c.Points) == 0:
		r.file, r.part, r.node = "", 0, 0
	case len(c.Points) > 0:
		r.origin, r.content = fromPoints, surface{c.Points, c.Indices}.digest()
		if r.kind == Auto {
			if r.kind = Hull; len(c.Indices) > 0 {
				r.kind = Mesh
			}
		}
	case r.file != "" && r.kind == Auto && r.size != geom.Vec3{} && c.Source == "":
		r.kind, r.file, r.part, r.node = Box, "", 0, 0
	case r.file != "":
		r.origin, r.kind = fromFile, cmp.Or(r.kind, Mesh)
	case shown != nil:
		r.origin, r.shown, r.size = fromShape, shown.Kind, cmp.Or(r.size, shown.Size)
		if r.shown > render.Octahedron {
			return r, errors.New("the object's Shape is of no known kind")
		}
		r.kind = cmp.Or(r.kind, [...]ShapeKind{
			render.Box: Box, render.Sphere: Sphere, render.Capsule: Capsule, render.Cylinder: Cylinder,
			render.Cone: Hull, render.Plane: Box, render.Quad: Box, render.Octahedron: Hull,
		}[r.shown])
	default:
		r.kind = cmp.Or(r.kind, Box)
	}
	// Triangles have no inside, and so no mass.
	if dynamic && r.kind == Mesh {
		r.kind = Hulls
	}
	return r, nil
}

// fitted lists the options that watch what a collider can fit.
func (p *Plugin) fitted() []ecs.Option {
	options := []ecs.Option{ecs.With[Collider](), ecs.Watch[render.Shape](), ecs.Watch[render.Terrain]()}
	return append(options, p.forms.models.Watches...)
}
