// Package camera has cameras that orbit a point, fly through a scene, or follow
// an object.
//
// They are local entities with actions of their own, so they work while the
// game is paused, and change neither its input nor its hash.
package camera

import (
	"errors"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

// Maya is the component of a camera that orbits a point. Dragging with the left
// button turns it, with the middle one pans, and with the right one zooms, as
// does the wheel. Space takes it back to the view that it began with.
//
// It sets its entity's Transform each frame, and takes over any change that
// something else has made to that. The zero Maya looks at the origin from
// (9, 9, 9).
type Maya struct {
	Target   geom.Vec3 `doc:"The point that it orbits and looks at, in the parent's space."`
	Yaw      float32   `doc:"Radians about Y. At 0 the camera is on the target's +Z side, and at pi/2 on its +X side."`
	Pitch    float32   `doc:"Radians above the target." min:"-1.5708" max:"1.5708"`
	Distance float32   `doc:"Metres from the target. At 0 the camera finds the distance at which radius fits the view." min:"0"`
	Radius   float32   `doc:"The size of what is looked at. Unless it is 0, the near and far planes follow it and the distance." min:"0"`
}

// Orbit returns a camera at eye that orbits target.
func Orbit(eye, target geom.Vec3) Maya {
	offset := eye.Sub(target)
	return Maya{
		Target: target, Distance: offset.Len(),
		Yaw: geom.Atan2(offset.X, offset.Z), Pitch: geom.Atan2(offset.Y, geom.V2(offset.X, offset.Z).Len()),
	}
}

// Framing returns a camera that shows all of a sphere, from in front and a
// little to the side and above, whatever its size and the window's shape. A
// sphere without a size counts as one of 1 m.
func Framing(s geom.Sphere) Maya {
	if !(s.Radius > 0) {
		s.Radius = 1
	}
	return Maya{Target: s.Center, Yaw: math.Pi / 5, Pitch: math.Pi / 9, Radius: s.Radius}
}

// Eye returns the camera's position.
func (m Maya) Eye() geom.Vec3 { return m.transform().Position }

const defaultDistance = 15.588457 // that of (9, 9, 9)

func defaultView() Maya {
	m := Orbit(geom.V3(9, 9, 9), geom.Vec3{})
	m.Distance = 0
	return m
}

func (m Maya) rotation() geom.Quat { return rotationOf(m.Yaw, m.Pitch) }

// rotationOf turns an upright camera to the left by yaw, and down by pitch.
func rotationOf(yaw, pitch float32) geom.Quat {
	return geom.AxisAngle(geom.V3(0, 1, 0), yaw).Mul(geom.AxisAngle(geom.V3(1, 0, 0), -pitch))
}

func (m Maya) transform() scene.Transform {
	q := m.rotation()
	return scene.Transform{Position: m.Target.Add(q.Rotate(geom.V3(0, 0, m.Distance))), Rotation: q}.WithDefaults()
}

func (m *Maya) check() error {
	// Beyond this the squares in a length overflow.
	const largest = 1e15
	if !m.Target.IsFinite() || !geom.V2(m.Yaw, m.Pitch).IsFinite() ||
		!(m.Distance >= 0 && m.Distance <= largest && m.Radius >= 0 && m.Radius <= largest) {
		return errors.New("its numbers must be finite, with distance and radius from 0 to 1e15")
	}
	return nil
}

// A view is what the camera's arithmetic needs of the lens and the window.
type view struct {
	tanUp         float32 // of half the vertical field
	tanShown      float32 // the same, of the field that the renderer may have put in its place
	width, height float32 // in points
}

// fit returns the distance at which a sphere, with a margin, touches the
// nearer edges of the view.
func (v view) fit(radius float32) float32 {
	const margin = 1.1
	if radius == 0 {
		return defaultDistance
	}
	tan := v.tanUp * min(1, v.width/v.height)
	return margin * radius * geom.Sqrt(1+tan*tan) / tan // radius / sin
}

// planes returns a near and a far plane. Depth is as fine as the near plane is
// far, so that follows the zoom.
func (m Maya) planes() (near, far float32) {
	return m.Distance / 100, 100 * (m.Distance + m.Radius)
}

const radiansPerPoint = 0.005

// orbit turns the scene with a drag of so many points, rightwards and downwards.
func (m *Maya) orbit(drag geom.Vec2) {
	m.Yaw = float32(math.Remainder(float64(m.Yaw-drag.X*radiansPerPoint), 2*math.Pi))
	m.Pitch = geom.Clamp(m.Pitch+drag.Y*radiansPerPoint, -math.Pi/2, math.Pi/2)
}

// pan keeps what is as far away as the target under the pointer.
func (m *Maya) pan(drag geom.Vec2, v view) {
	metresPerPoint := 2 * m.Distance * v.tanShown / v.height
	m.Target = m.Target.Add(m.rotation().Rotate(geom.V3(-drag.X, drag.Y, 0).Mul(metresPerPoint)))
}

// zoom goes closer by a factor, so that it suits any scale and never passes the
// target, and stays within reach of the usual distance.
func (m *Maya) zoom(points, usual float32) {
	const perPoint, reach = 0.005, 1e4
	m.Distance = geom.Clamp(m.Distance*geom.Exp(-points*perPoint), min(m.Distance, usual/reach), max(m.Distance, usual*reach))
}

// adopt takes over a Transform that something else has changed from was. A new
// position alone keeps the target, and a new rotation moves it.
func (m *Maya) adopt(t, was scene.Transform) {
	eye, target := t.Position, m.Target
	if t.Position == was.Position {
		eye = m.Eye()
	}
	if t.Rotation != was.Rotation || eye == target {
		distance := eye.Distance(target)
		if distance == 0 {
			distance = m.Distance
		}
		target = eye.Add(t.Rotation.Rotate(geom.V3(0, 0, -distance)))
	}
	m.aim(eye, target)
}

func (m *Maya) aim(eye, target geom.Vec3) {
	radius := m.Radius
	*m = Orbit(eye, target)
	m.Radius = radius
}
