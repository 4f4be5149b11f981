package physics

import (
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/scene"
)

// frame is a transform without shear: a pose, and a scale that shapes bake in.
// It is composed from Transforms and not taken from a matrix, so that a body
// at the top of the tree has exactly the bits of its Transform.
type frame struct {
	collide.Pose
	scale geom.Vec3
}

func unmoved(scale geom.Vec3) frame {
	return frame{collide.Pose{Rotation: geom.QuatIdentity()}, scale}
}

func worldFrame() frame { return unmoved(geom.V3(1, 1, 1)) }

// child returns the frame of a child with a Transform. An uneven scale above a
// turned child would shear it; the child's axes keep their lengths instead. A
// tumbling child does without that, lest its shape change at each step.
func (f frame) child(t *scene.Transform, tumbles bool) frame {
	rotation := t.Rotation
	if n := rotation.Dot(rotation); n < 0.9999 || n > 1.0001 {
		rotation = rotation.Normalize()
	}
	if f == worldFrame() {
		return frame{collide.Pose{Position: t.Position, Rotation: rotation}, t.Scale}
	}
	scale := f.scale
	if size := scale.Abs(); !tumbles && (size.X != size.Y || size.Y != size.Z) && rotation != geom.QuatIdentity() {
		length := func(axis geom.Vec3) float32 { return rotation.Rotate(axis).Scale(size).Len() }
		scale = signs(scale).Scale(geom.V3(length(geom.V3(1, 0, 0)), length(geom.V3(0, 1, 0)), length(geom.V3(0, 0, 1))))
	}
	local := collide.Pose{Position: t.Position.Scale(f.scale), Rotation: mirrored(rotation, f.scale)}
	return frame{f.Mul(local), scale.Scale(t.Scale)}
}

// place sets the position and rotation that give a child a pose in the world.
func (f frame) place(t *scene.Transform, pose collide.Pose) {
	if f == worldFrame() {
		t.Position, t.Rotation = pose.Position, pose.Rotation
		return
	}
	local := f.Relative(pose)
	t.Position = geom.V3(local.Position.X/f.scale.X, local.Position.Y/f.scale.Y, local.Position.Z/f.scale.Z)
	t.Rotation = mirrored(local.Rotation, f.scale).Normalize()
}

func signs(v geom.Vec3) geom.Vec3 {
	sign := func(x float32) float32 {
		if x < 0 {
			return -1
		}
		return 1
	}
	return geom.V3(sign(v.X), sign(v.Y), sign(v.Z))
}

// mirrored returns a turn as it looks through the mirrors of a scale.
func mirrored(q geom.Quat, scale geom.Vec3) geom.Quat {
	s := signs(scale)
	return geom.Quat{X: q.X * s.Y * s.Z, Y: q.Y * s.X * s.Z, Z: q.Z * s.X * s.Y, W: q.W}
}

func (f frame) check() error {
	switch size := f.scale.Abs(); {
	case !isNear(f.Position):
		return fmt.Errorf("it is at %v, but must be within %v m of the origin", f.Position, MaxSize)
	case !f.Rotation.IsFinite():
		return fmt.Errorf("its rotation is %v, which is not finite", f.Rotation)
	case !(min(size.X, size.Y, size.Z) > 0) || !size.IsFinite():
		return fmt.Errorf("its scale in the world is %v, but must be finite and not 0", f.scale)
	}
	return nil
}

// frameOf returns e's frame in the world, as its Transforms are now.
func (p *Plugin) frameOf(e ecs.Entity) frame {
	t := p.scene.Transforms.Read(e)
	if t == nil {
		return worldFrame()
	}
	parent := p.frameOf(p.app.World.Parent(e))
	tumbles := false
	if parent != worldFrame() {
		b := p.Bodies.Read(e)
		tumbles = b != nil && !b.Kinematic
	}
	return parent.child(t, tumbles)
}
