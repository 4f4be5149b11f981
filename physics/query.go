package physics

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// Query narrows a cast or an overlap. The zero value finds every solid collider.
type Query struct {
	Distance float32    `doc:"How many metres a cast reaches; 0 is no limit." min:"0"`
	Mask     uint32     `doc:"The layers to look on; 0 is all."`
	Ignore   ecs.Entity `doc:"A collider or a body to pass over, such as the one that shoots."`
	Triggers bool       `doc:"Find triggers too."`
}

// Hit is where a ray or a moving shape meets a collider.
type Hit struct {
	Entity   ecs.Entity `doc:"The object that has the collider." carina:"node,always"`
	Body     ecs.Entity `doc:"The body that the collider is part of; for a static collider, the same as node." carina:"body,always"`
	Point    geom.Vec3  `doc:"Where, in the world."`
	Normal   geom.Vec3  `doc:"The way that the collider's surface faces there."`
	Distance float32    `doc:"How many metres the ray or the shape went."`
}

// Volume is a shape placed in the world, to cast or to test for overlaps.
type Volume struct {
	Shape    ShapeKind `doc:"A box, sphere, capsule or cylinder; by default a box."`
	Size     geom.Vec3 `doc:"The width, height and depth in metres; one number sets all three. By default 1." carina:",uniform"`
	Position geom.Vec3 `doc:"Its centre, in the world."`
	Rotation geom.Quat `doc:"Its turn, as a quaternion; by default none."`
}
