package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
)

// ShapeKind names the shape of a [Collider].
type ShapeKind uint8

// The shapes. All but those of a model or of given points are centred on their
// object, and fill the box of the collider's Size.
const (
	// Auto takes the shape of the object's render.Shape or model, or else is a
	// box. A model is a Mesh, or Hulls on a dynamic body.
	Auto ShapeKind = iota
	Box
	Sphere
	Capsule     // upright, with round ends
	Cylinder    // upright
	Hull        // the least convex solid around Points, a model or a render.Shape
	Hulls       // a Hull for each part of a model
	Mesh        // triangles, without an inside
	HeightField // the object's render.Terrain
)

// Names lists the kinds as scripts spell them.
func (ShapeKind) Names() []string {
	return []string{"auto", "box", "sphere", "capsule", "cylinder", "hull", "hulls", "mesh", "heightField"}
}

// None stands for 0 in a new component's field whose zero value means its
// default: Collider{Friction: physics.None} is ice. Once the component is
// added, such a field holds 0, and 0 means what it says.
const None = math.SmallestNonzeroFloat32

// AllLayers is the mask that has every layer.
const AllLayers = math.MaxUint32

// The limits of a collider and a body.
const (
	// MaxSize is the most metres that a collider measures, and that an object
	// is from the origin along an axis.
	MaxSize = 1e6
	// MaxMass is the most kilograms that a body can be given.
	MaxMass = 1e12
	// minMass keeps an inverse inertia finite.
	minMass = 1e-6
)

const (
	defaultFriction = 0.6
	defaultDensity  = 100
	// defaultRolling is about that of a hard ball on a hard floor. With none, a
	// ball would never come to rest.
	defaultRolling = 0.005
)

// Collider makes its object solid, or a trigger. Alone it is static. With a
// [RigidBody] on its object or an ancestor, it is part of the nearest such body.
// The object's scale in the world applies to it.
//
// The zero value fits what the object shows. When one is added, a zero Size
// counts as left out, zero Friction becomes 0.6 (see [None]), zero Density 100,
// zero RollingResistance 0.005, zero Layers 1 and a zero Mask [AllLayers]. The
// slices are the collider's to keep.
type Collider struct {
	Shape  ShapeKind `doc:"The kind of solid. With auto it is that of the object's Shape or Model, or else a box."`
	Size   geom.Vec3 `doc:"The width, height and depth in metres; one number sets all three. Left out, it reads as 0 and is that of the object's Shape or Model, or of the points, or else 1." carina:",uniform"`
	Center geom.Vec3 `doc:"Moves the shape from the object's origin, in the object's own space."`

	Source  asset.ID    `doc:"A model to take the shape from, in place of the object's own." file:"model"`
	Points  []geom.Vec3 `doc:"The points of a hull, or the corners of a mesh."`
	Indices []uint32    `doc:"Three indices into points for each triangle of a mesh, anticlockwise from outside. Without them the points are taken in order."`

	Friction    float32 `doc:"The grip, from 0 for ice to about 1 for rubber. Two colliders use the geometric mean of theirs." min:"0"`
	Restitution float32 `doc:"The part of its speed with which a thing bounces back. Two colliders use the greater of theirs." min:"0" max:"1"`
	Density     float32 `doc:"Kilograms a cubic metre, for a body whose mass comes from its shape."`

	RollingResistance float32 `doc:"What slows a rolling sphere, capsule or cylinder: the slope, as rise over run, on which it just stays still." min:"0" max:"1"`

	Layers  uint32 `doc:"A bit for each of 32 layers that the collider is on." carina:",bits"`
	Mask    uint32 `doc:"The layers that it meets. Two colliders meet if each is on a layer of the other's mask." carina:",bits"`
	Trigger bool   `doc:"Let things pass through, and only signal enter and exit."`

	complete bool // the defaults have been filled in
}

func (c *Collider) setDefaults() {
	if !c.complete {
		c.complete = true
		if c.Size == (geom.Vec3{}) {
			c.Size = geom.V3(unset(), unset(), unset())
		}
		c.Friction, c.Density = orDefault(c.Friction, defaultFriction), cmp.Or(c.Density, defaultDensity)
		c.RollingResistance = orDefault(c.RollingResistance, defaultRolling)
		c.Layers, c.Mask = cmp.Or(c.Layers, 1), cmp.Or(c.Mask, AllLayers)
	}
}

// unset is what a size or mass that was left out holds: minus zero. It equals
// zero, yet a zero that a script gives by mistake can be told from it.
func unset() float32 { return math.Float32frombits(1 << 31) }

func isUnset(x float32) bool { return math.Float32bits(x) == 1<<31 }

func orDefault(value, fallback float32) float32 {
	if value == None {
		return 0
	}
	return cmp.Or(value, fallback)
}

func isAmount(x float32) bool { return x >= 0 && x <= math.MaxFloat32 }

func checkSize(size geom.Vec3) error {
	if !(min(size.X, size.Y, size.Z) > 0 && max(size.X, size.Y, size.Z) <= MaxSize) {
		return fmt.Errorf("size is %v, but must be above 0 and at most %v each way", size, MaxSize)
	}
	return nil
}

// check tests what can be told without building the shape.
func (c *Collider) check() error {
	switch {
	case c.Shape > HeightField:
		return fmt.Errorf("there is no shape %d", c.Shape)
	case !isNear(c.Center):
		return fmt.Errorf("center is %v, but must be within %v m", c.Center, MaxSize)
	case !isAmount(c.Friction):
		return fmt.Errorf("friction is %v, but must be finite and not negative", c.Friction)
	case !(c.Restitution >= 0 && c.Restitution <= 1):
		return fmt.Errorf("restitution is %v, but must be from 0 to 1", c.Restitution)
	case !(c.RollingResistance >= 0 && c.RollingResistance <= 1):
		return fmt.Errorf("rollingResistance is %v, but must be from 0 to 1", c.RollingResistance)
	case !(c.Density > 0 && c.Density <= MaxMass):
		return fmt.Errorf("density is %v, but must be above 0 and at most %v", c.Density, MaxMass)
	case isUnset(c.Size.X) && isUnset(c.Size.Y) && isUnset(c.Size.Z):
		return nil
	case isUnset(c.Size.X) || isUnset(c.Size.Y) || isUnset(c.Size.Z):
		return errors.New("size was left out, so set all three of its numbers at once")
	}
	return checkSize(c.Size)
}

// isNear reports whether a point is finite and within the world's limits.
func isNear(v geom.Vec3) bool {
	v = v.Abs()
	return max(v.X, v.Y, v.Z) <= MaxSize
}
