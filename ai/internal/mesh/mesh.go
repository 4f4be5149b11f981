// Package mesh bakes a navigation mesh from solids, and finds ways over it.
//
// The ground is cut into square tiles, each baked alone from the solids near it:
//
//  1. raster.go turns the solids into columns of spans;
//  2. floor.go joins the tops that can be walked on, and keeps those far enough from an edge;
//  3. layer.go sorts them into layers that do not overlap;
//  4. outline.go traces each layer, and straightens its walls inwards;
//  5. convex.go cuts it into convex polygons;
//  6. join.go ties those to their neighbours.
//
// A mesh depends only on its settings, solids and links, not on their history.
// Inside the package X and Z are counted in cells, and heights in metres.
package mesh

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
)

// tileSide is the cells along a tile.
const tileSide = 64

// Settings describe the walker, and how finely the ground is measured.
type Settings struct {
	Radius, Height, Step float32  // in metres; Step is less than Height
	Slope                float32  // in radians
	Cell                 float32  // in metres
	Region               geom.Box // ground outside it is left out
}

// Solid is a shape placed in the world.
type Solid struct {
	Shape   *collide.Shape
	Pose    collide.Pose
	Barrier bool // it is only in the way, and cannot be stood on or stepped over
}

// Mesh is a navigation mesh. Its queries may run at once on several goroutines,
// each with its own [Scratch], but not during an Update or SetLinks.
type Mesh struct {
	Settings
	cell float64

	solids  map[Solid]bool
	tiles   map[spot]*tile
	ordered []*tile
	polys   []*poly
	edges   int

	links   []Link
	jumps   []jump
	digest  uint64
	version uint64
	bakers  bakers
}

// tile is the polygons over one square of ground.
type tile struct {
	at        spot // counted in tiles
	polys     []poly
	low, high float64
	digest    uint64
}

// poly is a convex polygon, with its inside to the left of its edges.
type poly struct {
	baked    []corner // as its tile alone knows it
	edges    []edge   // cut so that each has at most one neighbour
	ground   *ground
	min, max vec
	jumps    []*jump // those that start here

	id, firstEdge int32
	island        int32 // the same for all that any chain of edges and links ties together
}

// corner is the start of a side of a baked polygon.
type corner struct {
	at     spot
	across int32 // a polygon of the same tile, or wall or seam
}

const (
	wall int32 = -1 // nothing is beyond the side
	seam int32 = -2 // another layer or tile goes on there; such a side lies along an axis
)

// edge is a side of a polygon, or a part of one.
type edge struct {
	a, b vec
	to   *poly // nil at a wall
}

// place is a point of a polygon.
type place struct {
	vec
	in *poly
}

// New returns an empty mesh.
func New(s Settings) *Mesh {
	return &Mesh{Settings: s, cell: float64(s.Cell), tiles: map[spot]*tile{}}
}

// Version is a digest of the polygons and links.
func (m *Mesh) Version() uint64 { return m.version }

// Polygons returns how many polygons the mesh has.
func (m *Mesh) Polygons() int { return len(m.polys) }

// Area returns the square metres that the mesh covers, seen from above.
func (m *Mesh) Area() float32 {
	var twice float64
	for _, p := range m.polys {
		for _, e := range p.edges {
			twice += side(p.edges[0].a, e.a, e.b)
		}
	}
	return float32(twice / 2 * m.cell * m.cell)
}

// Edges calls draw with pieces of line that follow the ground along every edge.
func (m *Mesh) Edges(draw func(a, b geom.Vec3, isWall bool)) {
	const stride = 4 // cells
	for _, p := range m.polys {
		for _, e := range p.edges {
			if e.to != nil && e.to.id < p.id {
				continue
			}
			pieces, last := 1.0, m.world(place{e.a, p})
			if !p.ground.level() {
				pieces = math.Ceil(e.a.distance(e.b) / stride)
			}
			for i := 1.0; i <= pieces; i++ {
				next := m.world(place{e.a.lerp(e.b, i/pieces), p})
				draw(last, next, e.to == nil)
				last = next
			}
		}
	}
}

func (m *Mesh) flat(p geom.Vec3) vec { return vec{float64(p.X) / m.cell, float64(p.Z) / m.cell} }

func (m *Mesh) world(p place) geom.Vec3 {
	return geom.V3(float32(p.x*m.cell), float32(p.in.ground.at(p.vec)), float32(p.z*m.cell))
}

// mix adds a word to a digest.
func mix(digest, word uint64) uint64 {
	x := (digest ^ word) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
