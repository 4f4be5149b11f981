package camera

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// FollowSystem places Follow cameras, in the FrameInterpolate stage, once it is
// known where their targets are drawn.
const FollowSystem = "camera.follow"

// Follow is the component of a camera that trails an object. It sets its entity's
// Transform each frame. Make one with [Following].
type Follow struct {
	Target       registry.Ref `carina:"targetPath" doc:"The path of what it follows. While nothing is there, the camera stays where it is."`
	Offset       geom.Vec3    `doc:"From the target's origin to the point that is looked at, in metres along the world's axes."`
	Distance     float32      `doc:"Metres from that point. At 0 it sees from there, in the first person." min:"0" max:"1e9"`
	Yaw          float32      `doc:"Radians about Y. At 0 the camera is on the target's +Z side, or behind it."`
	Pitch        float32      `doc:"Radians above the target." min:"-1.5708" max:"1.5708"`
	Smoothing    float32      `doc:"The seconds by which it lags. At 0 it is rigid." min:"0"`
	SnapDistance float32      `doc:"If the target jumps by more than these metres, the camera cuts and does not glide." min:"0"`
	Behind       bool         `doc:"It swings round to stay behind the target, and yaw counts from there."`
	Orbit        bool         `doc:"The player changes yaw and pitch with the mouse or the right stick, and distance with the wheel."`
	Sensitivity  float32      `doc:"Scales how far the mouse and the stick turn it." min:"0"`
	Player       int          `doc:"Whose devices orbit it, counted from 0." min:"0" max:"7"`
}

// Following returns a camera that trails the object at a path, from 6 m away and above.
func Following(path string) Follow {
	return Follow{Target: registry.Ref(path), Offset: geom.V3(0, 1, 0), Distance: 6, Pitch: 0.35, Smoothing: 0.15, SnapDistance: 10, Sensitivity: 1}
}

func (f *Follow) check() error {
	finite := f.Offset.IsFinite() && geom.V3(f.Distance, f.Yaw, f.Pitch).IsFinite() && geom.V3(f.Smoothing, f.SnapDistance, f.Sensitivity).IsFinite()
	if !finite || f.Player < 0 || f.Player >= input.MaxPlayers {
		return fmt.Errorf("its numbers must be finite, with a player from 0 to %d", input.MaxPlayers-1)
	}
	return nil
}

type followers struct {
	query     *ecs.Query1[Follow]
	trails    ecs.Map[trail]
	drawn     ecs.Map[scene.Drawn]
	bounds    ecs.Map[scene.WorldBounds]
	eyes      ecs.Map[scene.Eye]
	obstacles *pick.Obstacles
	view      *input.View
}

func (p *Plugin) openFollow() error {
	a, w, fs := p.app, p.app.World, &p.followers
	w.Require(ecs.IDOf[Follow](w), ecs.IDOf[trail](w))
	snapshot.Local[Follow](a.Snapshots)
	snapshot.Local[trail](a.Snapshots)
	snapshot.Local[pick.Obstacles](a.Snapshots)
	*fs = followers{
		ecs.NewQuery1[Follow](w, ecs.With[ecs.Local]()), ecs.NewMap[trail](w), ecs.NewMap[scene.Drawn](w), ecs.NewMap[scene.WorldBounds](w),
		ecs.NewMap[scene.Eye](w), ecs.Resource[pick.Obstacles](w), p.input.NewView("follow"),
	}
	p.Follows = viewCamera(w, "Follow", func(e ecs.Entity, f *Follow) {
		if *fs.trails.Get(e) = (trail{}); *f == (Follow{Target: f.Target}) {
			*f = Following(string(f.Target))
		}
	})
	a.Snapshots.OnRestore(func() {
		for c := range fs.query.Chunks() {
			for _, e := range c.Entities() {
				tr := fs.trails.Get(e)
				if tr.of = (ecs.Entity{}); !w.Alive(tr.unnamed) { // its handle will be given out again
					tr.unnamed = ecs.Entity{}
				}
			}
		}
	})
	const doc = "A camera that trails an object smoothly. It is no part of the simulation."
	registry.Component[Follow](a.Registry).Doc(doc).Default(Following("")).Check((*Follow).check).
		Property("target", "What it follows, or null. Setting it sets targetPath; an object without a path is followed for as long as it lasts.",
			func(e ecs.Entity) ecs.Entity { return p.targetOf(e, p.Follows.Read(e)) }, p.SetTarget).
		Method("snap()", "Cuts to where it belongs in the next frame, without gliding.", func(e ecs.Entity) { fs.trails.Get(e).of = ecs.Entity{} })
	a.Registry.AddClass(registry.Class{Name: "FollowCamera", Doc: doc, Base: "Camera", Components: []string{"Follow"}, Local: true})
	a.Systems.Add(systems.FrameInterpolate, FollowSystem, p.followAll, systems.After(scene.InterpolateSystem), systems.Before(render.BeginSystem))
	return errors.Join(
		fs.view.Bind("look", "mouse:right"),
		fs.view.Bind("turn", "mouse:motion", "pad:rightstick"),
		fs.view.Bind("closer", "wheel:up"),
		fs.view.Bind("farther", "wheel:down"),
	)
}

// SetTarget makes the Follow camera e trail an object, which needs no path, or
// nothing if that is the zero Entity.
func (p *Plugin) SetTarget(e, target ecs.Entity) error {
	if !p.Follows.Has(e) {
		return fmt.Errorf("%s is no Follow camera", p.app.Registry.Describe(e))
	} else if !target.IsZero() && !p.canFollow(e, target) {
		return fmt.Errorf("%s has no Transform, or moves with the camera", p.app.Registry.Describe(target))
	}
	path := p.app.Registry.Path(target)
	if path != "" {
		target = ecs.Entity{}
	}
	p.Follows.Get(e).Target, p.followers.trails.Get(e).unnamed = registry.Ref(path), target
	return nil
}

func (p *Plugin) canFollow(e, target ecs.Entity) bool {
	if !p.app.World.Alive(target) || !p.transforms.Has(target) {
		return false
	}
	for ; !target.IsZero(); target = p.app.World.Parent(target) {
		if target == e {
			return false
		}
	}
	return true
}

func (p *Plugin) targetOf(e ecs.Entity, f *Follow) ecs.Entity {
	target := p.followers.trails.Read(e).unnamed
	if f.Target != "" {
		target, _ = p.app.Registry.Deref(e, f.Target)
	}
	if !p.canFollow(e, target) {
		return ecs.Entity{}
	}
	return target
}

func (p *Plugin) followAll(t systems.Tick) {
	fs := &p.followers
	for c := range fs.query.Chunks() {
		for _, e := range c.Entities() {
			f, tr := p.Follows.Get(e), fs.trails.Get(e)
			err := f.check()
			if err != nil && !tr.refused {
				p.app.Fail(fmt.Errorf("%s: Follow: %w", p.app.Registry.Describe(e), err))
			}
			target := p.targetOf(e, f)
			if tr.refused = err != nil; tr.refused || target.IsZero() {
				continue
			}
			if f.Orbit && p.inUse(e) {
				p.orbit(f, fs.view.Player(f.Player), min(t.RealDt, longestFrame))
			}
			// Game time is what moves a drawn target. In a pause the camera comes to rest.
			dt := or(t.Dt, t.RealDt)
			tr.advance(f, target, fs.drawn.Read(target).Affine, fs.eyes.Has(target), dt)
			rotation, focus := rotationOf(f.Yaw+tr.heading+tr.swing, f.Pitch), tr.aim.Add(tr.lag)
			arm := rotation.Rotate(geom.V3(0, 0, f.Distance))
			if sweep := fs.obstacles.Sweep; sweep != nil {
				// In at once, so that no frame is seen from inside a wall, and out gently.
				const radius, easeOut = 0.2, 0.3
				tr.blocked = max(1-min(or(sweep(focus, focus.Add(arm), radius, target), 0), 1), tr.blocked*geom.Exp(-t.RealDt/easeOut))
			}
			p.show(e, geom.TRS{Position: focus.Add(arm.Mul(1 - tr.blocked)), Rotation: rotation, Scale: geom.V3(1, 1, 1)})
		}
	}
}

// inUse reports whether a camera is the main one, or has a place of its own to draw in.
func (p *Plugin) inUse(e ecs.Entity) bool {
	main, ok := p.render.ActiveCamera()
	if !ok || main == e {
		return ok
	}
	mine, other := p.lenses.Read(e), p.lenses.Read(main)
	return !mine.Disabled && (mine.Viewport != other.Viewport || mine.Target != other.Target)
}

func (p *Plugin) orbit(f *Follow, v *input.View, dt float32) {
	var turn turning
	for captured := p.input.PointerMode() == input.PointerCaptured; v.Next(); {
		turn.add(v, captured)
		if level, notches := axis(v, "closer", "farther"); (level != 0 || notches != 0) && f.Distance > 0 {
			f.Distance = geom.Clamp(f.Distance*geom.Pow(1.15, notches+10*level*dt), min(f.Distance, 0.5), max(f.Distance, 100))
		}
	}
	if by := turn.radians(dt).Mul(f.Sensitivity); by != (geom.Vec2{}) {
		f.Yaw, f.Pitch = wrapped(f.Yaw-by.X), geom.Clamp(f.Pitch-by.Y, -steepest, steepest)
	}
}
