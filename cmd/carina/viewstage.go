package main

import (
	"math"

	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const stageFOV = math.Pi / 4

// stage frames a model's box, and stands it on a disc that is hidden from below.
func (v *viewer) stage(box geom.Box) {
	view, color := closeUp(box), geom.RGB(0.66, 0.65, 0.62)
	if !v.effect.IsZero() { // which leaves the corners of its box empty
		view.Radius, color = 0.75*view.Radius, geom.RGB(0.25, 0.26, 0.29)
	}
	if !v.plain && (len(v.clips) > 0 || !v.effect.IsZero()) { // room for the bar
		view.Target.Y -= 0.14 * view.Radius
		view.Radius *= 1.1
	}
	eye := v.Spawn("/game/camera", render.Camera{FOV: stageFOV}, view)
	s := box.Sphere()
	middle := footing(box)
	reach := box.Max.Sub(middle).Max(middle.Sub(box.Min))
	width := 2.2 * max(s.Radius, geom.V2(reach.X, reach.Z).Len())
	// The gap keeps a flat model from flickering against the disc.
	top, thickness := box.Min.Y-s.Radius/500, s.Radius/50
	v.floor = v.Spawn("/game/floor", scene.At(middle.X, top-thickness/2, middle.Z), render.Visibility{NoShadow: true},
		render.Shape{Kind: render.Cylinder, Size: geom.V3(width, thickness, width), Color: color})
	shapes := ecs.NewMap[render.Shape](v.World)
	v.OnFrame("view.floor", func(systems.Tick) {
		if maya, floor := v.Cameras.Mayas.Read(eye), shapes.Get(v.floor); maya != nil && floor != nil {
			floor.Hidden = maya.Distance > 0 && maya.Eye().Y < top
		}
	})
}

// footing returns where a model stands: over its origin, since what it holds
// may stretch its box to one side, unless it was built away from there.
func footing(box geom.Box) geom.Vec3 {
	if box.Min.X < 0 && box.Max.X > 0 && box.Min.Z < 0 && box.Max.Z > 0 {
		return geom.Vec3{}
	}
	return box.Sphere().Center
}

// closeUp returns a camera that just holds a box's corners in a view of 4 by 3.
func closeUp(box geom.Box) camera.Maya {
	m := camera.Framing(box.Sphere())
	m.Pitch = math.Pi / 14
	back := geom.AxisAngle(geom.V3(0, 1, 0), m.Yaw).Rotate(geom.AxisAngle(geom.V3(1, 0, 0), -m.Pitch).Rotate(geom.V3(0, 0, 1)))
	right := geom.V3(back.Z, 0, -back.X).Normalize()
	up, half := back.Cross(right), box.Max.Sub(m.Target)
	sin, cos := geom.Sincos(stageFOV / 2)
	distance := float32(0)
	for i := range 8 {
		c := half.Scale(geom.V3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1)))
		x, y := c.Dot(right)*3/4, c.Dot(up)
		distance = max(distance, c.Dot(back)+max(x, -x, y, -y)*cos/sin)
	}
	m.Radius = distance * sin // the camera fits this to the window, with a margin
	return m
}
