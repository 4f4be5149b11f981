package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// figure is a skinned character being built. It stands on the origin and faces
// +Z, so its left is +X.
type figure struct {
	name     string
	joints   []joint
	vertices []vertex
	indices  []uint32
	known    map[vertex]uint32
	atlas    *atlas
	clips    []clip
	morphs   []morph
}

func newFigure(name string, atlasSide int) *figure {
	return &figure{name: name, known: map[vertex]uint32{}, atlas: newAtlas(atlasSide)}
}

// joint is a pivot. At rest no joint is turned, so a position says it all.
type joint struct {
	name   string
	parent int
	at     geom.Vec3 // in the figure's space
}

const noParent = -1

func (f *figure) joint(name string, parent int, x, y, z float32) int {
	f.joints = append(f.joints, joint{name, parent, geom.V3(x, y, z)})
	return len(f.joints) - 1
}

// binding is the two joints that a vertex follows equally.
type binding [2]int

func on(joint int) binding { return binding{joint, joint} }

type vertex struct {
	position, normal geom.Vec3
	uv               geom.Vec2
	binding          binding
}

// ring is a cross-section of a shape, at height y on its axis.
type ring struct {
	y, width, depth float32 // the last two are radii
	binding         binding
	paint           patch // of the band above; the zero value continues the one below
}

// shape is a surface stretched over rings that are stacked up the Y axis.
type shape struct {
	at    geom.Vec3
	turn  geom.Quat
	sides int
	boxy  float64 // 0 gives round rings, and towards 1 they become rectangles
	rings []ring  // from the bottom; the first and last are usually points
}

// ball returns the rings of an ellipsoid.
func ball(bands int, width, height, depth float32, b binding, paint patch) []ring {
	rings := make([]ring, bands+1)
	for i := range rings {
		r, y := geom.Sincos(math.Pi * float32(i) / float32(bands))
		if i == bands {
			r = 0
		}
		rings[i] = ring{-y * height, r * width, r * depth, b, paint}
	}
	return rings
}

// point returns corner j of ring i. The seam is at the back.
func (s *shape) point(i, j int) geom.Vec3 {
	r := s.rings[max(0, min(i, len(s.rings)-1))]
	square := func(v float64) float32 {
		if math.Abs(v) < 1e-9 {
			return 0
		}
		return float32(math.Copysign(math.Pow(math.Abs(v), 1-s.boxy), v))
	}
	x, z := math.Sincos(2*math.Pi*float64((j+s.sides)%s.sides)/float64(s.sides) - math.Pi)
	return geom.V3(square(x)*r.width, r.y, square(z)*r.depth)
}

func (s *shape) vertex(i, j int, paint patch) vertex {
	p := s.point(i, j)
	around := s.point(i, j+1).Sub(p).Normalize().Add(p.Sub(s.point(i, j-1)).Normalize())
	up := s.point(i+1, j).Sub(p).Normalize().Add(p.Sub(s.point(i-1, j)).Normalize())
	normal := around.Cross(up).Normalize()
	u := float32(j) / float32(s.sides)
	if s.rings[i].width == 0 {
		normal = geom.V3(0, float32(min(i, 1)*2-1), 0)
	}
	return vertex{
		position: s.turn.Rotate(p).Add(s.at),
		normal:   s.turn.Rotate(normal),
		uv:       paint.uv(u, 1-float32(i)/float32(len(s.rings)-1)),
		binding:  s.rings[i].binding,
	}
}

func (f *figure) add(s shape) {
	var paint patch
	for i := range len(s.rings) - 1 {
		if s.rings[i].paint != (patch{}) {
			paint = s.rings[i].paint
		}
		for j := range s.sides {
			a, b := s.vertex(i, j, paint), s.vertex(i, j+1, paint)
			c, d := s.vertex(i+1, j+1, paint), s.vertex(i+1, j, paint)
			if s.rings[i].width > 0 {
				f.triangle(a, b, c)
			}
			if s.rings[i+1].width > 0 {
				f.triangle(a, c, d)
			}
		}
	}
}

func (f *figure) triangle(corners ...vertex) {
	for _, v := range corners {
		i, ok := f.known[v]
		if !ok {
			i = uint32(len(f.vertices))
			f.known[v], f.vertices = i, append(f.vertices, v)
		}
		f.indices = append(f.indices, i)
	}
}

// morph is a morph target: the offsets of a run of vertices.
type morph struct {
	name    string
	first   int
	offsets []geom.Vec3
}

// morph returns a target that moves the vertices from first to the newest.
func (f *figure) morph(name string, first int, offset func(position geom.Vec3) geom.Vec3) morph {
	m := morph{name: name, first: first}
	for _, v := range f.vertices[first:] {
		m.offsets = append(m.offsets, offset(v.position))
	}
	return m
}

// motion is how far a joint is from rest. A positive turn about X tips what is
// above the joint forward, and swings what hangs below it back.
type motion struct {
	turn geom.Vec3 // Euler angles
	move geom.Vec3
}

// clip is a cycle. Its pose function fills in the motion of each joint at a
// phase from 0 to 2π.
type clip struct {
	name    string
	seconds float32
	pose    func(phase float32, joints []motion)
	travel  geom.Vec3 // how far the first joint goes in a cycle
	once    bool      // it ends in its last pose, and not in its first
}

func sin(x float32) float32 { return float32(math.Sin(float64(x))) }
func cos(x float32) float32 { return float32(math.Cos(float64(x))) }

// side is the left or the right of a figure.
type side struct {
	suffix string
	x      float32 // the sign of its X coordinates
}

func sides() [2]side { return [2]side{{".L", 1}, {".R", -1}} }
