package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/render"
)

const (
	// slab is the thickness given to a flat thing that must be solid.
	slab = 0.02
	// groundDepth is how far the solid of a level plane reaches below it.
	groundDepth = 0.2
	// roundDetail gives a round shape that has to be a hull at most collide.MaxHullPoints corners.
	roundDetail shapes.Detail = 8
)

// surface is triangles, or only points.
type surface struct {
	points  []geom.Vec3
	indices []uint32
}

func (p *Plugin) build(r recipe, c *Collider) ([]piece, error) {
	if r.kind == HeightField {
		return nil, errors.New("a height field needs a Terrain on its object")
	}
	parts, center, size, err := p.geometry(r, c)
	if err != nil {
		return nil, err
	}
	center, size = center.Scale(r.scale), size.Scale(r.scale.Abs())
	if r.kind <= Cylinder {
		shape, err := primitive(r.kind, size, r.origin == fromShape)
		return []piece{{shape, center}}, err
	}
	flip := r.scale.X*r.scale.Y*r.scale.Z < 0
	for _, part := range parts {
		for i, point := range part.points {
			part.points[i] = point.Scale(r.scale)
		}
		for i := 0; flip && i+2 < len(part.indices); i += 3 {
			part.indices[i], part.indices[i+1] = part.indices[i+1], part.indices[i]
		}
	}
	if r.kind != Hulls {
		parts = []surface{join(parts)}
	}
	if r.kind == Mesh {
		shape, err := collide.NewMesh(parts[0].points, parts[0].indices)
		return []piece{{shape: shape}}, err
	}
	var pieces []piece
	for _, part := range parts {
		shape, failure := collide.NewHull(part.points)
		if failure != nil && r.origin == fromFile {
			shape, failure = collide.NewHull(thickened(part.points)) // a model's sign or leaf
		}
		if err = cmp.Or(err, failure); failure == nil {
			pieces = append(pieces, piece{shape: shape})
		}
	}
	if len(pieces) == 0 {
		return nil, err
	}
	return pieces, nil
}

// geometry returns a copy of a recipe's points at its size, and the box around
// them. A primitive that is not fitted to points has only the box.
func (p *Plugin) geometry(r recipe, c *Collider) (parts []surface, center, size geom.Vec3, err error) {
	switch r.origin {
	case fromFile:
		if parts, err = p.modelParts(r); err != nil {
			return nil, center, size, err
		}
	case fromPoints:
		parts = []surface{{slices.Clone(c.Points), slices.Clone(c.Indices)}}
		if len(c.Indices) == 0 && r.kind == Mesh {
			parts[0].indices = inOrder(len(c.Points))
		}
	default:
		return builtIn(r)
	}
	box := geom.EmptyBox()
	for _, part := range parts {
		for _, point := range part.points {
			if !isNear(point) {
				return nil, center, size, fmt.Errorf("it has the point %v, but points must be within %v m", point, MaxSize)
			}
			box = box.Extend(point)
		}
	}
	own := box.Size()
	if r.size == (geom.Vec3{}) {
		return parts, box.Center(), own.Max(geom.V3(slab, slab, slab).Min(splat(own.Len() / 100))), nil
	}
	ratio := func(to, from float32) float32 { return to / cmp.Or(from, to) }
	stretch := geom.V3(ratio(r.size.X, own.X), ratio(r.size.Y, own.Y), ratio(r.size.Z, own.Z))
	for _, part := range parts {
		for i, point := range part.points {
			part.points[i] = point.Scale(stretch)
		}
	}
	return parts, box.Center().Scale(stretch), r.size, nil
}

func splat(x float32) geom.Vec3 { return geom.V3(x, x, x) }

// builtIn is geometry for a render.Shape, or for nothing but a size.
func builtIn(r recipe) (parts []surface, center, size geom.Vec3, err error) {
	size = r.size
	switch {
	case r.origin == fromSize:
		size = cmp.Or(size, splat(1))
	case r.shown == render.Plane:
		center.Y, size.Y = -groundDepth/2, groundDepth
	case r.shown == render.Quad:
		size.Z = slab
	}
	if err := checkSize(size); err != nil {
		return nil, center, size, fmt.Errorf("it fits the object's Shape, whose %w", err)
	}
	if r.kind > Cylinder {
		part := builtInSurface(r.shown, size, r.kind == Mesh)
		for i, point := range part.points {
			part.points[i] = point.Add(center)
		}
		parts = []surface{part}
	}
	return parts, center, size, nil
}

func builtInSurface(kind render.ShapeKind, size geom.Vec3, fine bool) surface {
	detail, sides := roundDetail, 3*roundDetail
	if fine {
		detail = sides
	}
	var m *drawlist.Mesh
	switch kind {
	case render.Sphere:
		m = detail.Sphere(false)
	case render.Capsule:
		m = detail.Capsule(min(max(size.X, size.Z)/size.Y, 1)/2, false)
	case render.Cylinder:
		m = sides.Cylinder(false)
	case render.Cone:
		m = sides.Cone(false)
	case render.Octahedron:
		m = shapes.Octahedron(false)
	default:
		m = shapes.Box(false)
	}
	return surfaceOf(m, geom.TRS{Rotation: geom.QuatIdentity(), Scale: size}.Affine())
}

// primitive returns a shape that fills a box. A round one in a box that is not
// as deep as it is wide is oval, if exact, and else takes the greater measure.
func primitive(kind ShapeKind, size geom.Vec3, exact bool) (*collide.Shape, error) {
	if err := checkSize(size); err != nil {
		return nil, fmt.Errorf("at its scale, %w", err)
	}
	width, least := max(size.X, size.Z), min(size.X, size.Z)
	if kind == Sphere || kind == Capsule && size.Y < width {
		width, least = max(width, size.Y), min(least, size.Y)
	}
	switch {
	case kind == Box:
		return collide.NewBox(size)
	case exact && least < 0.98*width:
		shown := map[ShapeKind]render.ShapeKind{Sphere: render.Sphere, Capsule: render.Capsule, Cylinder: render.Cylinder}[kind]
		return collide.NewHull(builtInSurface(shown, size, true).points)
	case kind == Sphere:
		return collide.NewSphere(width / 2)
	case kind == Capsule:
		return collide.NewCapsule(width/2, max(size.Y, width))
	}
	return collide.NewCylinder(width/2, size.Y)
}

func (p *Plugin) modelParts(r recipe) (parts []surface, err error) {
	if p.forms.models.Load == nil {
		return nil, fmt.Errorf("%s needs the model plugin", r.file)
	}
	load, which, hint := p.forms.models.Load, r.part, ""
	if r.node != 0 {
		load, which, hint = p.forms.models.LoadNode, r.node, " at this node; give the collider a size"
	}
	loaded, err := load(r.file, which)
	for _, part := range loaded {
		if part.Mesh.Primitive == drawlist.Triangles && len(part.Mesh.Positions) > 0 {
			parts = append(parts, surfaceOf(part.Mesh, part.Matrix))
		}
	}
	if err == nil && len(parts) == 0 {
		err = fmt.Errorf("%s has no triangles%s", r.file, hint)
	}
	return parts, err
}

func surfaceOf(m *drawlist.Mesh, matrix geom.Affine) surface {
	s := surface{make([]geom.Vec3, len(m.Positions)), slices.Clone(m.Indices)}
	for i, point := range m.Positions {
		s.points[i] = matrix.Point(point)
	}
	if len(s.indices) == 0 {
		s.indices = inOrder(len(s.points))
	}
	if matrix.Determinant() < 0 {
		slices.Reverse(s.indices)
	}
	return s
}

func inOrder(n int) []uint32 {
	indices := make([]uint32, n)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

func join(parts []surface) (all surface) {
	for _, part := range parts {
		for _, index := range part.indices {
			all.indices = append(all.indices, index+uint32(len(all.points)))
		}
		all.points = append(all.points, part.points...)
	}
	return all
}

// thickened returns points whose hull has a volume, even if theirs is flat.
func thickened(points []geom.Vec3) (all []geom.Vec3) {
	const d = slab / 2
	for _, point := range points {
		all = append(all, point.Add(geom.V3(d, d, d)), point.Add(geom.V3(d, -d, -d)), point.Add(geom.V3(-d, d, -d)), point.Add(geom.V3(-d, -d, d)))
	}
	return all
}
