package ai

import (
	"errors"

	"github.com/carina-engine/carina/ai/internal/grid"
	"github.com/carina-engine/carina/ai/internal/mesh"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// PathOptions changes what a search for a path gives.
type PathOptions struct {
	Partial bool `doc:"If the goal cannot be reached, give the way to the nearest place that can, marked partial."`
}

// surface is ground that agents walk on: a NavMesh or a NavGrid. All points are
// in the world, at the feet. The methods change nothing but the scratch, so they
// are safe on workers; they do not allocate once that and dst have grown; and
// their results depend only on the arguments and on what is saved.
type surface interface {
	// nearest returns the walkable point nearest to p, or false if there is none.
	nearest(s *scratch, p geom.Vec3) (geom.Vec3, bool)
	// beside is nearest, but keeps to p's own floor if any of that is near.
	beside(s *scratch, p geom.Vec3) (geom.Vec3, bool)
	// margin returns the most metres by which the surface stays short of an obstacle.
	margin() float32
	// path appends a straightened way, with both its ends, from the walkable
	// point nearest to from. If to cannot be reached, the way is partial and ends
	// as near as it can. It appends nothing if the outcome is noWay.
	path(s *scratch, dst []waypoint, from, to geom.Vec3) ([]waypoint, outcome)
	// move goes from a walkable point towards another, sliding along walls, and
	// returns where that ends, at the height of the ground. It takes no links.
	move(s *scratch, from, to geom.Vec3) geom.Vec3
	// random returns a point within about radius of center that can be walked to
	// from there. The seed alone picks it.
	random(s *scratch, center geom.Vec3, radius float32, seed uint64) (geom.Vec3, bool)
	// version differs whenever paths may be stale. It is the same after a save
	// and a load, so it may be saved; compare it only for equality.
	version() uint64
}

// waypoint is a corner of a path.
type waypoint struct {
	Point geom.Vec3
	// Link, unless it is zero, is the NavLink that leads here from the point
	// before. That step leaves the surface, so move cannot take it.
	Link ecs.Entity
}

// outcome says how far a path gets.
type outcome uint8

const (
	noWay outcome = iota
	partWay
	wholeWay
)

// scratch is the working memory of one goroutine's queries. The zero value is
// ready, and serves any number of surfaces.
type scratch struct {
	mesh     mesh.Scratch
	meshPath []mesh.Waypoint
	grid     grid.Scratch
}

// surfaceSource returns an entity's surface, brought up to date, or nil and no
// error if the entity is not of its kind.
type surfaceSource func(ecs.Entity) (surface, error)

var errNoSurface = errors.New("it is neither a NavMesh nor a NavGrid")

// surfaceOf returns the surface of a NavMesh or a NavGrid. Call it alone, not on
// workers, and again once the world may have changed.
func (p *Plugin) surfaceOf(e ecs.Entity) (surface, error) {
	for _, source := range p.sources {
		if s, err := source(e); s != nil || err != nil {
			return s, err
		}
	}
	return nil, errNoSurface
}
