package ai

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

func (p *Plugin) registerMeshes() {
	r := p.app.Registry
	var usual NavMesh
	usual.setDefaults()
	registry.Component[NavMesh](r).
		Doc("The ground on which a walker of one size can stand. It is baked from the static colliders, and follows their changes.").
		Default(usual).Check((*NavMesh).checkNew).
		Method("findPath(from, to, options?)", "Returns a straightened way between two points of the world, or null.",
			func(e ecs.Entity, from, to geom.Vec3, options PathOptions) (*MeshPath, error) {
				if found, err := p.FindMeshPath(&p.meshes.path, e, from, to, options); !found {
					return nil, err
				}
				return &p.meshes.path, nil
			}).
		Method("nearestPoint(point)", "Returns the point of the mesh that is nearest to another, or null if the mesh is empty.",
			func(e ecs.Entity, point geom.Vec3) (*geom.Vec3, error) { return nullUnless(p.NearestOnMesh(e, point)) }).
		Method("rayCast(from, to)", "Walks straight towards a point, and returns where the edge of the mesh is in the way, or null if it is not.",
			func(e ecs.Entity, from, to geom.Vec3) (*MeshHit, error) {
				return nullUnless(p.RayCastMesh(e, from, to))
			}).
		Method("slide(from, to)", "Walks straight towards a point, sliding along the edges of the mesh, and returns where that ends.", p.MoveOnMesh).
		Method("randomPoint(center, radius)", "Returns a point within a radius that can be walked to from the centre, or null if the mesh is empty.",
			func(e ecs.Entity, center geom.Vec3, radius float32) (*geom.Vec3, error) {
				return nullUnless(p.RandomOnMesh(e, center, radius, p.app.Systems.Rand("ai.randomPoint").Uint64()))
			}).
		Effects("randomPoint").
		Method("bake()", "Bakes now what the next query or tick would, and returns the size of the mesh.", p.BakeMesh).
		Class("Node")
	registry.Component[NavLink](r).
		Doc("A way between two points of a NavMesh that cannot be walked, such as a jump, a drop or a ladder.").
		Check((*NavLink).check).Class("Node")
	registry.Component[NavDoor](r).
		Doc("Blocks every NavMesh while it is closed, with the colliders on and under its object. Moving the door is left to the game.").
		Check((*NavDoor).check).Class("Node")
	p.addView("showNavMeshes", "Draws the polygons of NavMeshes in blue, links in yellow, and in red what is closed or does not reach the mesh.",
		&p.ShowNavMeshes, p.drawMeshes)
}

// checkNew is check for a NavMesh that may not have its defaults yet.
func (n *NavMesh) checkNew() error {
	whole := *n
	whole.setDefaults()
	return whole.check()
}

// nullUnless makes a script's result of an answer that may be missing.
func nullUnless[T any](answer T, found bool, err error) (*T, error) {
	if !found {
		return nil, err
	}
	return &answer, nil
}
