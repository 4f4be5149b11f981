package audio

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Listener is the component of the entity from whose place spatial sounds are
// heard, instead of the camera's. Of several, the highest Priority counts.
type Listener struct {
	Priority  int  `doc:"Of several listeners, the one with the highest is used."`
	OwnFacing bool `doc:"Whether left and right are its own. Otherwise they are the camera's, and so match the picture."`
}

// An ear is the listener in this frame.
type ear struct {
	position, right, ahead geom.Vec3
	motion                 motion

	dt       float32 // real seconds since the last frame
	patience float32 // see motion.follow
	ease     float32 // how much of the way a Doppler shift goes in this frame
}

func (p *Plugin) openListeners() {
	w := p.app.World
	w.Require(ecs.IDOf[Listener](w), ecs.IDOf[scene.Transform](w))
	p.listeners = ecs.NewQuery1[Listener](w, ecs.IncludeLocal(), ecs.ReadOnly[Listener]())
	registry.Component[Listener](p.app.Registry).Doc("Spatial sounds are heard from its place, instead of the camera's.").Class("Node")
}

func (p *Plugin) placeOf(e ecs.Entity) place {
	if drawn := p.drawns.Read(e); drawn != nil {
		return place{&drawn.Affine, p.eyes.Has(e)}
	}
	return place{}
}

func (p *Plugin) listen(dt float32, timeScale float64) {
	var at, facing place
	if p.render != nil {
		if camera, ok := p.render.ActiveCamera(); ok {
			facing = p.placeOf(camera)
		}
	}
	var best *Listener
	at = facing
	for c := range p.listeners.Chunks() {
		listeners := p.listeners.Columns(c)
		for i, e := range c.Entities() {
			if best == nil || listeners[i].Priority > best.Priority {
				best, at = &listeners[i], p.placeOf(e)
			}
		}
	}
	if best != nil && (best.OwnFacing || facing.Affine == nil) {
		facing = at
	}

	e := &p.ear
	e.position, e.right, e.ahead = geom.Vec3{}, geom.V3(1, 0, 0), geom.V3(0, 0, -1)
	if at.Affine != nil {
		_, up, _ := facing.Axes()
		e.position, e.ahead = at.Translation(), facing.forward()
		e.right = e.ahead.Cross(up).Normalize()
	}
	// A jump that is not a teleport is drawn over one tick, which two frames may share.
	tick := 1 / float32(p.app.Systems.TickRate())
	if timeScale > 0 && timeScale < 1 {
		tick /= float32(timeScale)
	}
	const settling = 0.03 // seconds
	e.dt, e.patience, e.ease = dt, 2.5*tick, 1-geom.Exp(-dt/settling)
	e.motion.follow(e.position, dt, e.patience)
}
