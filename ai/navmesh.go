package ai

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ai/internal/mesh"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
)

// The limits of a NavMesh.
const (
	meshFinestCell   = 0.01 // metres
	meshLargestSize  = 1000 // metres, of the walker and of a cell
	meshCellsARadius = 16
	meshSteepest     = 1.5 // radians
)

// NavMesh is the ground on which a walker of one size can stand, found from the
// static colliders of the whole world. It is baked at its first use and follows
// the colliders from then on, so only these settings are saved.
//
// The zero value suits the zero [physics.Character]. When one is added, each
// zero field that names a default takes it; see [physics.None].
type NavMesh struct {
	Radius     float32   `doc:"The room that paths keep from walls and ledges; by default 0.35." min:"0"`
	Height     float32   `doc:"The headroom that the walker needs; by default 1.8."`
	StepHeight float32   `doc:"The highest step that it takes up or down; by default 0.3." min:"0"`
	MaxSlope   float32   `doc:"The steepest slope that it walks on, in radians; by default 0.785, which is 45 degrees." min:"0" max:"1.5"`
	CellSize   float32   `doc:"The metres to which the ground is measured. Left out, it reads as 0 and is a third of the radius, or 0.1 without one." min:"0"`
	Mask       uint32    `doc:"The layers whose colliders count; by default all." carina:",bits"`
	Size       geom.Vec3 `doc:"Keeps the mesh within a box of this size about the object, along the world's axes. A side of 0 has no limit." carina:",uniform" min:"0"`

	complete bool // the defaults have been filled in
}

func (n *NavMesh) setDefaults() {
	if n.complete {
		return
	}
	n.complete, n.Mask = true, cmp.Or(n.Mask, physics.AllLayers)
	n.Radius, n.Height = orDefault(n.Radius, 0.35), cmp.Or(n.Height, 1.8)
	n.StepHeight, n.MaxSlope = orDefault(n.StepHeight, min(0.3, n.Height/2)), orDefault(n.MaxSlope, math.Pi/4)
}

func (n *NavMesh) cell() float32 {
	if n.Radius == 0 {
		return cmp.Or(n.CellSize, 0.1)
	}
	return cmp.Or(n.CellSize, max(n.Radius/3, meshFinestCell))
}

func (n *NavMesh) check() error {
	for _, f := range [...]struct {
		name               string
		value, least, most float32
	}{
		{"radius", n.Radius, 0, meshLargestSize},
		{"height", n.Height, meshFinestCell, meshLargestSize},
		{"stepHeight", n.StepHeight, 0, meshLargestSize},
		{"maxSlope", n.MaxSlope, 0, meshSteepest},
		{"cellSize", n.cell(), max(meshFinestCell, n.Radius/meshCellsARadius), meshLargestSize},
	} {
		if !(f.value >= f.least && f.value <= f.most) {
			return fmt.Errorf("%s is %v, but must be from %v to %v", f.name, f.value, f.least, f.most)
		}
	}
	if n.StepHeight > n.Height*0.75 {
		return fmt.Errorf("stepHeight is %v, but must be at most three quarters of the height, which is %v", n.StepHeight, n.Height)
	}
	return checkNavSize(n.Size)
}

func checkNavSize(size geom.Vec3) error {
	if !size.IsFinite() || min(size.X, size.Y, size.Z) < 0 {
		return fmt.Errorf("size is %v, but must be finite and not negative", size)
	}
	return nil
}

// settings is for a mesh whose object is at center.
func (n *NavMesh) settings(center geom.Vec3) mesh.Settings {
	span := func(center, size float32) (lo, hi float32) {
		if size == 0 {
			return -math.MaxFloat32, math.MaxFloat32
		}
		return center - float32(size/2), center + float32(size/2)
	}
	s := mesh.Settings{Radius: n.Radius, Height: n.Height, Step: n.StepHeight, Slope: n.MaxSlope, Cell: n.cell()}
	s.Region.Min.X, s.Region.Max.X = span(center.X, n.Size.X)
	s.Region.Min.Y, s.Region.Max.Y = span(center.Y, n.Size.Y)
	s.Region.Min.Z, s.Region.Max.Z = span(center.Z, n.Size.Z)
	return s
}

// MeshPath is a way over a [NavMesh].
type MeshPath struct {
	Points  []geom.Vec3 `doc:"Its start, its corners and its end, on the ground. Further points keep it near uneven ground."`
	Links   []PathLink  `doc:"The links that it takes, in order."`
	Length  float32     `doc:"Its length in metres."`
	Partial bool        `doc:"It ends short of the goal."`
}

// PathLink is a step of a [MeshPath] that leaves the ground.
type PathLink struct {
	Link  ecs.Entity `doc:"The NavLink." carina:"link,always"`
	Index int        `doc:"The point at which it starts; it leads to the next."`
}

// MeshHit is where a straight walk over a [NavMesh] meets its edge.
type MeshHit struct {
	Point  geom.Vec3 `doc:"The last point that can be walked to."`
	Normal geom.Vec3 `doc:"The level direction from the edge into the mesh."`
}

// MeshStats says how large a [NavMesh] is.
type MeshStats struct {
	Polygons int     `doc:"How many convex polygons it has."`
	Area     float32 `doc:"The square metres that it covers, seen from above."`
}

// FindMeshPath puts in path a straightened way over e's mesh, reusing its
// slices, and reports whether there is one. It starts at the mesh's point
// nearest to from. The goal may be above the ground, or in the margin that the
// mesh keeps from walls; further off, it cannot be reached.
func (p *Plugin) FindMeshPath(path *MeshPath, e ecs.Entity, from, to geom.Vec3, options PathOptions) (bool, error) {
	*path = MeshPath{Points: path.Points[:0], Links: path.Links[:0]}
	m, err := p.meshFor(e, from, to)
	if err != nil {
		return false, err
	}
	way, whole := m.Path(&p.scratch.mesh, p.scratch.meshPath[:0], from, to)
	if p.scratch.meshPath = way; len(way) == 0 || !whole && !options.Partial {
		return false, nil
	}
	for i, w := range way {
		if path.Points = append(path.Points, w.Point); i > 0 {
			path.Length += w.Point.Distance(way[i-1].Point)
		}
		if w.Link != 0 {
			path.Links = append(path.Links, PathLink{ecs.EntityFromBits(w.Link), i - 1})
		}
	}
	path.Partial = !whole
	return true, nil
}

// NearestOnMesh returns the point of e's mesh that is nearest to another, or
// false if the mesh is empty.
func (p *Plugin) NearestOnMesh(e ecs.Entity, point geom.Vec3) (geom.Vec3, bool, error) {
	m, err := p.meshFor(e, point)
	if err != nil {
		return geom.Vec3{}, false, err
	}
	nearest, ok := m.Nearest(point)
	return nearest, ok, nil
}

// RayCastMesh walks straight over e's mesh from its point nearest to from, until
// it is above or below to. It reports whether an edge is in the way, and where.
// It takes no links. An empty mesh is hit at from.
func (p *Plugin) RayCastMesh(e ecs.Entity, from, to geom.Vec3) (MeshHit, bool, error) {
	m, err := p.meshFor(e, from, to)
	if err != nil {
		return MeshHit{}, false, err
	}
	hit, started := m.Cast(from, to)
	if !started {
		return MeshHit{Point: from}, true, nil
	} else if hit.Normal == (geom.Vec3{}) {
		return MeshHit{}, false, nil
	}
	return MeshHit(hit), true, nil
}

// MoveOnMesh returns where a walk over e's mesh from one point straight towards
// another ends, if it slides along the edges that it meets. On an empty mesh that is from.
func (p *Plugin) MoveOnMesh(e ecs.Entity, from, to geom.Vec3) (geom.Vec3, error) {
	m, err := p.meshFor(e, from, to)
	if err != nil {
		return from, err
	}
	return m.Move(from, to), nil
}

// RandomOnMesh returns a point of e's mesh that is within a radius of its point
// nearest to center, and can be walked to from there; or false if the mesh is
// empty. The seed alone picks it, evenly by area.
func (p *Plugin) RandomOnMesh(e ecs.Entity, center geom.Vec3, radius float32, seed uint64) (geom.Vec3, bool, error) {
	m, err := p.meshFor(e, center)
	if err != nil {
		return geom.Vec3{}, false, err
	}
	if !(radius >= 0) {
		return geom.Vec3{}, false, p.fault(e, "NavMesh", fmt.Errorf("the radius is %v, but must not be negative", radius))
	}
	point, ok := m.Random(&p.scratch.mesh, center, radius, seed)
	return point, ok, nil
}

// BakeMesh brings e's mesh up to date and returns its size. Every query and
// tick does so too; call this to choose when the time is spent.
func (p *Plugin) BakeMesh(e ecs.Entity) (MeshStats, error) {
	m, err := p.meshFor(e)
	if err != nil {
		return MeshStats{}, err
	}
	return MeshStats{m.Polygons(), m.Area()}, nil
}

// meshFor returns e's mesh for a query about some points.
func (p *Plugin) meshFor(e ecs.Entity, points ...geom.Vec3) (*mesh.Mesh, error) {
	for _, point := range points {
		if err := checkNavPoint("a point", point); err != nil {
			return nil, p.fault(e, "NavMesh", err)
		}
	}
	s, err := p.meshOf(e)
	if err != nil {
		return nil, p.fault(e, "NavMesh", err)
	}
	return s.mesh, nil
}

func checkNavPoint(what string, point geom.Vec3) error {
	const most = 2 * physics.MaxSize
	if size := point.Abs(); !(max(size.X, size.Y, size.Z) <= most) {
		return fmt.Errorf("%s is %v, but must be within %v m of the origin", what, point, most)
	}
	return nil
}
