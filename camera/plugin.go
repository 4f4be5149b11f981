package camera

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// MayaSystem steers and places Maya cameras, in the FrameUpdate stage.
const MayaSystem = "camera.maya"

// Plugin runs the [Maya], [Fly] and [Follow] cameras, and turns render debugging
// on and off by a game's action "debug". It needs the scene, input and render plugins.
type Plugin struct {
	// These reach any entity's Maya, Fly and Follow.
	Mayas   ecs.Map[Maya]
	Flies   ecs.Map[Fly]
	Follows ecs.Map[Follow]

	app        *app.App
	scene      *scene.Plugin
	render     *render.Plugin
	input      *input.Plugin
	controls   *input.View
	cameras    *ecs.Query2[Maya, rig]
	rigs       ecs.Map[rig]
	lenses     ecs.Map[render.Camera]
	transforms ecs.Map[scene.Transform]
	heading    heading
	followers  followers
}

// rig is what a Maya camera remembers between frames.
type rig struct {
	home    Maya            // the view of its first frame
	homed   bool            // that frame has come
	placed  scene.Transform // as it last left it; zero before that
	fitted  float32         // the distance that it last found for itself
	refused bool            // bad numbers have been reported
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	in, err := app.Find[*input.Plugin](a)
	if err == nil {
		p.render, err = app.Find[*render.Plugin](a)
	}
	if err == nil {
		p.scene, err = app.Find[*scene.Plugin](a)
	}
	if err != nil {
		return fmt.Errorf("camera: %w", err)
	}
	p.app, p.input, p.controls = a, in, in.NewView("camera")
	w := a.World
	w.Require(ecs.IDOf[Maya](w), ecs.IDOf[rig](w))
	snapshot.Local[Maya](a.Snapshots)
	snapshot.Local[rig](a.Snapshots)
	p.rigs = ecs.NewMap[rig](w)
	p.lenses, p.transforms = ecs.NewMap[render.Camera](w), ecs.NewMap[scene.Transform](w)
	p.cameras = ecs.NewQuery2[Maya, rig](w, ecs.With[ecs.Local]())
	p.Mayas = viewCamera(w, "Maya", func(e ecs.Entity, m *Maya) {
		if *m == (Maya{}) {
			*m = defaultView()
		}
		*p.rigs.Get(e) = rig{}
	})
	p.register(a.Registry)
	a.Systems.Add(systems.FrameUpdate, MayaSystem, p.update)
	p.openHeading()
	a.Systems.Add(systems.FrameEnd, "camera.direction", p.noteHeading)
	a.Systems.Add(systems.FrameUpdate, "camera.debug", p.toggleDebug)
	return errors.Join(bindControls(p.controls), p.openFly(), p.openFollow())
}

// viewCamera makes T a component of local cameras, which added finishes.
func viewCamera[T any](w *ecs.World, name string, added func(ecs.Entity, *T)) ecs.Map[T] {
	w.Require(ecs.IDOf[T](w), ecs.IDOf[render.Camera](w))
	ecs.OnAdd(w, func(e ecs.Entity, value *T, _ *ecs.Commands) {
		if !e.IsLocal() {
			panic("camera: a " + name + " camera must be a local entity; spawn it through the registry, or with ecs.Local{}")
		}
		added(e, value)
	})
	return ecs.NewMap[T](w)
}

func (p *Plugin) toggleDebug(systems.Tick) {
	if !p.input.Has("debug") || !p.input.Pressed("debug") {
		return
	}
	view := render.DebugOff
	if p.render.DebugView() == render.DebugOff {
		view = render.DebugBounds
	}
	p.render.SetDebugView(view)
}

func (p *Plugin) register(r *registry.Registry) {
	const doc = "A camera that the user orbits, pans and zooms. It is no part of the simulation."
	registry.Component[Maya](r).Doc(doc).Default(defaultView()).Check((*Maya).check).
		Method("reset()", "Goes back to the view that it began with.", func(e ecs.Entity) {
			p.rigs.Get(e).reset(p.Mayas.Get(e), p.viewOf(e))
		}).
		Method("lookAt(target)", "Stays where it is, and orbits a point in world space or where another object is now.", p.lookAt).
		Method("frame(center, radius)", "Shows all of a sphere, and makes that the view to reset to.",
			func(e ecs.Entity, center geom.Vec3, radius float32) error {
				return p.SetHome(e, Framing(geom.Sphere{Center: center, Radius: radius}))
			})
	r.AddClass(registry.Class{Name: "MayaCamera", Doc: doc, Base: "Camera", Components: []string{"Maya"}, Local: true})
}

// SetHome gives the Maya camera e a view, and makes that the one to reset to.
func (p *Plugin) SetHome(e ecs.Entity, home Maya) error {
	if !p.Mayas.Has(e) {
		return fmt.Errorf("%s is no Maya camera", p.app.Registry.Describe(e))
	}
	if err := home.check(); err != nil {
		return err
	}
	*p.Mayas.Get(e), *p.rigs.Get(e) = home, rig{home: home, homed: true, placed: *p.transforms.Read(e)}
	return nil
}

// lookAt stands in for the Transform's, whose turn does not tell how far away
// the point is.
func (p *Plugin) lookAt(e ecs.Entity, target any) error {
	point, err := p.scene.PointOf(e, target)
	if err != nil {
		return err
	}
	m, r := *p.Mayas.Read(e), *p.rigs.Read(e)
	if err := r.catchUp(&m, *p.transforms.Read(e), p.viewOf(e)); err != nil {
		return err
	}
	m.aim(m.Eye(), p.scene.WorldOf(p.app.World.Parent(e)).Inverse().Point(point))
	if err = m.check(); err == nil && m.Distance > 0 {
		p.place(e, &m, &r)
		*p.Mayas.Get(e), *p.rigs.Get(e) = m, r
	}
	return err
}

func (p *Plugin) viewOf(e ecs.Entity) view {
	fov := p.lenses.Read(e).FOV
	if !(fov > 0 && fov < math.Pi) {
		fov = math.Pi / 3 // as the renderer does
	}
	v := view{tanUp: float32(math.Tan(float64(fov) / 2)), width: 640, height: 480}
	if width, height := p.render.Size(); width > 0 && height > 0 {
		v.width, v.height = float32(width), float32(height)
	}
	return v
}

func (p *Plugin) update(t systems.Tick) {
	active, _ := p.render.ActiveCamera()
	for c := range p.cameras.Chunks() {
		mayas, rigs := p.cameras.Columns(c)
		for i, e := range c.Entities() {
			m, r, v := &mayas[i], &rigs[i], p.viewOf(e)
			if err := r.catchUp(m, *p.transforms.Read(e), v); err != nil {
				if !r.refused {
					p.app.Fail(fmt.Errorf("%s: Maya: %w", p.app.Registry.Describe(e), err))
				}
				r.refused = true
				continue
			}
			r.rememberHome(*m)
			if e == active {
				v.tanShown = float32(math.Tan(float64(p.render.Perspective().FOV) / 2))
				r.steer(m, p.controls, v, t.RealDt)
			}
			p.place(e, m, r)
		}
	}
}

// catchUp takes in what has changed since the last frame, the user apart.
func (r *rig) catchUp(m *Maya, now scene.Transform, v view) error {
	if err := m.check(); err != nil {
		return err
	}
	r.refit(m, v)
	was := cmp.Or(r.placed, scene.At(0, 0, 0))
	if (now.Position != was.Position || now.Rotation != was.Rotation) && geom.TRS(now).IsFinite() {
		m.adopt(now, was)
	}
	r.placed = now
	return m.check()
}

func (r *rig) rememberHome(m Maya) {
	if r.homed {
		return
	}
	if m.Distance == r.fitted {
		m.Distance = 0
	}
	r.home, r.homed = m, true
}

// refit keeps the sphere in view as the window changes, until the user zooms.
func (r *rig) refit(m *Maya, v view) {
	if m.Distance == 0 || m.Distance == r.fitted {
		r.fitted = v.fit(m.Radius)
		m.Distance = r.fitted
	}
}

func (r *rig) reset(m *Maya, v view) {
	if r.homed {
		*m = r.home
		r.refit(m, v)
	}
}

func (p *Plugin) place(e ecs.Entity, m *Maya, r *rig) {
	if r.placed = m.transform(); *p.transforms.Read(e) != r.placed {
		*p.transforms.Get(e) = r.placed
	}
	if m.Radius > 0 {
		lens := p.lenses.Get(e)
		lens.Near, lens.Far = m.planes()
	}
}
