package collide

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/geom"
)

// Kind is a family of shapes.
type Kind uint8

// The kinds. Those before Mesh are convex.
const (
	Sphere Kind = iota
	Capsule
	Box
	Cylinder
	Hull
	Triangle
	Mesh
	HeightField
)

// maxSize keeps inertia, which goes as the fifth power of size, within float32.
const maxSize = 1e7

// Shape is a solid or a surface about its own origin, with scale baked in.
type Shape struct {
	kind Kind
	// A convex shape is a core grown by radius. The core of a sphere is a
	// point and that of a capsule a segment; the other kinds have no radius.
	radius  float64
	half    vec    // half the size of the core; for a cylinder x and z are its radius
	corners [3]vec // of a triangle
	hull    *hull
	concave concave

	bounds       geom.Box
	inner, outer float32
	mass         Mass
}

// Mass is how a shape's matter lies, at a density of 1.
type Mass struct {
	Mass    float32       // the volume; 0 for a surface
	Center  geom.Vec3     // in the shape's frame
	Inertia [3][3]float32 // about Center, in the shape's axes
}

func checkSize(what string, size float32) error {
	if !(size > 0 && size <= maxSize) {
		return fmt.Errorf("%s is %v: it must be above 0 and at most %v", what, size, maxSize)
	}
	return nil
}

// primitive finishes a shape that is symmetric about its axes, given its
// volume and its inertia for a mass of 1.
func primitive(s Shape, outer, volume float64, inertia vec) *Shape {
	h := s.half.add(vec{s.radius, s.radius, s.radius}).narrow()
	s.bounds = geom.Box{Min: h.Neg(), Max: h}
	s.inner, s.outer = min(h.X, h.Y, h.Z), float32(outer)
	i := inertia.mul(volume).narrow()
	s.mass = Mass{Mass: float32(volume), Inertia: [3][3]float32{{0: i.X}, {1: i.Y}, {2: i.Z}}}
	return &s
}

// NewSphere returns a ball.
func NewSphere(radius float32) (*Shape, error) {
	if err := checkSize("a sphere's radius", radius); err != nil {
		return nil, err
	}
	r := float64(radius)
	i := 0.4 * r * r
	return primitive(Shape{kind: Sphere, radius: r}, r, 4*math.Pi/3*r*r*r, vec{i, i, i}), nil
}

// NewBox returns a box of the given full size.
func NewBox(size geom.Vec3) (*Shape, error) {
	for _, side := range [...]float32{size.X, size.Y, size.Z} {
		if err := checkSize("a side of a box", side); err != nil {
			return nil, err
		}
	}
	h := widen(size).mul(0.5)
	x, y, z := h.x*h.x/3, h.y*h.y/3, h.z*h.z/3
	return primitive(Shape{kind: Box, half: h}, h.length(), 8*h.x*h.y*h.z, vec{y + z, x + z, x + y}), nil
}

// NewCapsule returns a capsule along Y. The height is from tip to tip; one
// that leaves no room between the caps gives a sphere.
func NewCapsule(radius, height float32) (*Shape, error) {
	if err := checkSize("a capsule's radius", radius); err != nil {
		return nil, err
	}
	if err := checkSize("a capsule's height", height); err != nil {
		return nil, err
	}
	r := float64(radius)
	h := float64(float64(height)/2) - r
	if h <= 1e-6*r {
		return NewSphere(radius)
	}
	tube, caps := float64(2*math.Pi*r*r*h), float64(4*math.Pi/3*r*r*r)
	terms, volume := vec{r * r, r * h, h * h}, tube+caps
	shares := vec{x: tube / volume, y: caps / volume}
	across := shares.dot(vec{x: terms.dot(vec{0.25, 0, 1.0 / 3}), y: terms.dot(vec{0.4, 0.75, 1})})
	about := shares.dot(vec{x: 0.5, y: 0.4}) * terms.x
	return primitive(Shape{kind: Capsule, radius: r, half: vec{y: h}}, h+r, volume, vec{across, about, across}), nil
}

// NewCylinder returns a cylinder along Y, of the given full height.
func NewCylinder(radius, height float32) (*Shape, error) {
	if err := checkSize("a cylinder's radius", radius); err != nil {
		return nil, err
	}
	if err := checkSize("a cylinder's height", height); err != nil {
		return nil, err
	}
	r, h := float64(radius), float64(height)/2
	across := float64(r*r/4) + h*h/3
	s := Shape{kind: Cylinder, half: vec{r, h, r}}
	return primitive(s, vec{r, h, 0}.length(), 2*math.Pi*r*r*h, vec{across, r * r / 2, across}), nil
}

// Kind returns the shape's family.
func (s *Shape) Kind() Kind { return s.kind }

// Convex reports whether the shape is neither a mesh nor a height field.
func (s *Shape) Convex() bool { return s.kind < Mesh }

// Mass returns the shape's mass properties at a density of 1.
func (s *Shape) Mass() Mass { return s.mass }

// InnerRadius returns the radius of a ball about the centre of mass that fits
// inside the shape. A move shorter than that cannot carry it through a wall.
func (s *Shape) InnerRadius() float32 { return s.inner }

// OuterRadius returns the radius of a ball about the origin that holds the shape.
func (s *Shape) OuterRadius() float32 { return s.outer }

// Bounds returns a box that holds the shape at pose: the smallest, for a
// convex shape.
func (s *Shape) Bounds(pose Pose) geom.Box {
	var f frame
	f.place(&pose)
	return s.boundsIn(&f)
}

func (s *Shape) boundsIn(f *frame) geom.Box {
	half, center := s.half, f.at
	switch s.kind {
	case Sphere, Capsule, Box:
	case Cylinder, Hull, Triangle:
		x, y, z := vec{f.x.x, f.y.x, f.z.x}, vec{f.x.y, f.y.y, f.z.y}, vec{f.x.z, f.y.z, f.z.z}
		hi := vec{s.support(x).dot(x), s.support(y).dot(y), s.support(z).dot(z)}
		lo := hi.neg()
		if s.kind != Cylinder {
			lo = vec{s.support(x.neg()).dot(x), s.support(y.neg()).dot(y), s.support(z.neg()).dot(z)}
		}
		return geom.Box{Min: center.add(lo).narrow(), Max: center.add(hi).narrow()}
	default:
		lo, hi := widen(s.bounds.Min), widen(s.bounds.Max)
		half, center = hi.sub(lo).mul(0.5), f.point(hi.add(lo).mul(0.5))
	}
	e := vec{s.radius, s.radius, s.radius}.along(f.x.abs(), half.x).along(f.y.abs(), half.y).along(f.z.abs(), half.z)
	return geom.Box{Min: center.sub(e).narrow(), Max: center.add(e).narrow()}
}

// support returns a point of the core that lies farthest along d.
func (s *Shape) support(d vec) vec {
	switch s.kind {
	case Hull:
		return s.hull.points[farthestPoint(s.hull.points, d)]
	case Triangle:
		return s.corners[farthestPoint(s.corners[:], d)]
	case Cylinder:
		p := vec{y: math.Copysign(s.half.y, d.y)}
		if l := float64(d.x*d.x) + float64(d.z*d.z); l > 1e-200 {
			k := s.half.x / math.Sqrt(l)
			p.x, p.z = float64(d.x*k), float64(d.z*k)
		}
		return p
	}
	return vec{math.Copysign(s.half.x, d.x), math.Copysign(s.half.y, d.y), math.Copysign(s.half.z, d.z)}
}

func farthestPoint(points []vec, d vec) int {
	best, most := 0, math.Inf(-1)
	for i := range points {
		if h := points[i].dot(d); h > most {
			best, most = i, h
		}
	}
	return best
}
