package camera

import (
	"errors"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// FlySystem steers the active Fly camera, in the FrameUpdate stage.
const FlySystem = "camera.fly"

// Fly is the component of a camera that the user flies through a scene, with WASD
// and the mouse or with a gamepad. Its place is its entity's Transform, which
// anything may change. A field that is zero when it is added gets its default.
type Fly struct {
	Speed       float32 `doc:"Metres a second. The wheel changes it." min:"0"`
	Boost       float32 `doc:"How many times faster it is with Shift." min:"0"`
	Sensitivity float32 `doc:"Scales how far the mouse and the stick turn it." min:"0"`
}

var defaultFly = Fly{Speed: 5, Boost: 4, Sensitivity: 1}

// How the mouse and a stick turn a Fly or Follow camera.
const (
	radiansPerTravel = 0.03
	radiansPerSecond = 2.5
	steepest         = math.Pi/2 - 0.01
	longestFrame     = 0.25 // after a stall a camera should not leap
)

func (p *Plugin) openFly() error {
	w := p.app.World
	snapshot.Local[Fly](p.app.Snapshots)
	p.Flies = viewCamera(w, "Fly", func(_ ecs.Entity, f *Fly) {
		*f = Fly{or(f.Speed, defaultFly.Speed), or(f.Boost, defaultFly.Boost), or(f.Sensitivity, defaultFly.Sensitivity)}
	})
	const doc = "A camera that the user flies through the scene. It is no part of the simulation."
	registry.Component[Fly](p.app.Registry).Doc(doc).Default(defaultFly)
	p.app.Registry.AddClass(registry.Class{Name: "FlyCamera", Doc: doc, Base: "Camera", Components: []string{"Fly"}, Local: true})
	v := p.input.NewView("fly")
	p.app.Systems.Add(systems.FrameUpdate, FlySystem, func(t systems.Tick) {
		if e, ok := p.render.ActiveCamera(); ok && p.Flies.Has(e) {
			p.fly(e, v, min(t.RealDt, longestFrame))
		}
	})
	return errors.Join(
		v.Bind("move", "wasd", "arrows", "pad:leftstick"),
		v.Bind("rise", "e", "pad:righttrigger"),
		v.Bind("sink", "q", "pad:lefttrigger"),
		v.Bind("boost", "shift", "pad:leftthumb"),
		v.Bind("look", "mouse:right"),
		v.Bind("turn", "mouse:motion", "pad:rightstick"),
		v.Bind("faster", "wheel:up"),
		v.Bind("slower", "wheel:down"),
	)
}

// or also stands in for a number that is not finite, which would never leave a Transform.
func or(x, fallback float32) float32 {
	if x > 0 && x <= math.MaxFloat32 {
		return x
	}
	return fallback
}

// turning gathers a frame's turn, to the right and upwards.
type turning struct{ stick, mouse geom.Vec2 }

func (t *turning) add(v *input.View, captured bool) {
	level, travel := v.Vector("turn")
	if t.stick = level; captured || v.Held("look") {
		t.mouse = t.mouse.Add(travel)
	}
}

func (t *turning) radians(dt float32) geom.Vec2 {
	return t.mouse.Mul(radiansPerTravel).Add(t.stick.Mul(radiansPerSecond * dt))
}

func (p *Plugin) fly(e ecs.Entity, v *input.View, dt float32) {
	f, captured := p.Flies.Get(e), p.input.PointerMode() == input.PointerCaptured
	var turn turning
	var way geom.Vec3
	for v.Next() {
		turn.add(v, captured)
		// As for the Maya camera, a tap within a slow frame counts for that frame.
		move, _ := v.Vector("move")
		rise, _ := axis(v, "sink", "rise")
		if now := geom.V3(move.X, rise, -move.Y); now != (geom.Vec3{}) {
			way = now
		}
		if _, notches := axis(v, "slower", "faster"); notches != 0 {
			f.Speed = geom.Clamp(f.Speed*geom.Pow(1.25, notches), 0.01, 1e5)
		}
	}
	t, by := *p.transforms.Read(e), turn.radians(dt).Mul(or(f.Sensitivity, 0))
	if by == (geom.Vec2{}) && way == (geom.Vec3{}) {
		return
	}
	// Moving along the heading half way through the turn makes a curve the same at any frame rate.
	halfWay := t.Rotation
	if by != (geom.Vec2{}) {
		right, ahead := t.Rotation.Rotate(geom.V3(1, 0, 0)), t.Rotation.Rotate(ahead)
		yaw, pitch := geom.Atan2(-right.Z, right.X), geom.Atan2(-ahead.Y, geom.V2(ahead.X, ahead.Z).Len())
		halfWay = rotationOf(yaw-by.X/2, geom.Clamp(pitch-by.Y/2, -steepest, steepest))
		t.Rotation = rotationOf(yaw-by.X, geom.Clamp(pitch-by.Y, -steepest, steepest))
	}
	step := halfWay.Rotate(geom.V3(way.X, 0, way.Z)).Add(geom.V3(0, way.Y, 0))
	if step.LenSq() > 1 {
		step = step.Normalize()
	}
	if v.Held("boost") {
		step = step.Mul(or(f.Boost, 0))
	}
	t.Position = t.Position.Add(step.Mul(or(f.Speed, 0) * dt))
	*p.transforms.Get(e) = t
}
