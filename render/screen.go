package render

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
)

// pane is a camera's part of the window, in window pixels.
type pane struct {
	drawlist.Lens
	corner, size geom.Vec2
	layers       uint32
}

// pane returns that of one of the last frame's cameras, or false if it draws
// into a texture. Headless, the window has the size of the display mode.
func (p *Plugin) pane(i int) (pane, bool) {
	width, height := p.Size()
	if mode := p.DisplayMode(); p.stage.Framed() {
		width, height = p.stage.Rect.Dx(), p.stage.Rect.Dy()
	} else if width == 0 {
		width, height = cmp.Or(mode.Width, 1280), cmp.Or(mode.Height, 720)
	}
	s, w, h := &p.cameras.shots[i], float32(width), float32(height)
	size := geom.V2(s.Viewport.Width*w, s.Viewport.Height*h)
	return pane{p.cameras.lensOf(i, size), geom.V2(s.Viewport.X*w, s.Viewport.Y*h), size, cmp.Or(s.Layers, drawlist.AllLayers)}, s.Target == ""
}

// paneAt returns the topmost pane at a point, or else the main one.
func (p *Plugin) paneAt(at geom.Vec2) pane {
	p.needShots()
	for i := range slices.Backward(p.cameras.shots) {
		if found, ok := p.pane(i); ok && found.holds(at) || i == 0 {
			return found
		}
	}
	return pane{}
}

// needShots stands in for the last frame when there has been none.
func (p *Plugin) needShots() {
	if cs := &p.cameras; !cs.settled {
		cs.shots = slices.Clone(cs.choose())
		for i := range cs.shots {
			if s := &cs.shots[i]; !s.entity.IsZero() {
				s.place = rigid(p.picker.scene.WorldOf(s.entity))
			}
		}
	}
}

func (n *pane) holds(at geom.Vec2) bool {
	at = at.Sub(n.corner)
	return at.X >= 0 && at.X < n.size.X && at.Y >= 0 && at.Y < n.size.Y
}

func (n *pane) ray(at geom.Vec2) geom.Ray {
	at = at.Sub(n.corner)
	aside := geom.V3((2*at.X/n.size.X-1)/n.Projection[0], (1-2*at.Y/n.size.Y)/n.Projection[5], 0)
	origin, direction := geom.Vec3{}, geom.V3(aside.X, aside.Y, -1).Normalize()
	if n.Orthographic {
		origin, direction = aside, geom.V3(0, 0, -1)
	}
	return geom.Ray{Origin: n.Camera.Point(origin), Direction: n.Camera.Vector(direction)}
}

func (n *pane) project(point geom.Vec3) (geom.Vec2, bool) {
	seen := n.Camera.Inverse().Point(point)
	x, y := seen.X*n.Projection[0], seen.Y*n.Projection[5]
	if !n.Orthographic {
		x, y = x/-seen.Z, y/-seen.Z
	}
	if at := n.corner.Add(geom.V2((1+x)/2*n.size.X, (1-y)/2*n.size.Y)); seen.Z < 0 && at.IsFinite() {
		return at, true
	}
	return geom.Vec2{}, false
}

// ScreenRay returns the ray from the camera through a point of the window, in
// pixels from the top left, as the last frame showed it. With several
// viewports, the topmost one at that point counts.
//
// A tick may use it, like [Plugin.ToScreen] and [Plugin.PickAt]: what they take
// from the view is recorded input.
func (p *Plugin) ScreenRay(at geom.Vec2) geom.Ray {
	pane := p.paneAt(at)
	r := pane.ray(at)
	n := [...]float32{r.Origin.X, r.Origin.Y, r.Origin.Z, r.Direction.X, r.Direction.Y, r.Direction.Z}
	journal.Of(p.app.World).Numbers("render.ray", n[:])
	return geom.Ray{Origin: geom.V3(n[0], n[1], n[2]), Direction: geom.V3(n[3], n[4], n[5])}
}

// ToScreen returns where the main camera shows a point of the world, which may
// be outside the window, or false if it is behind the camera.
func (p *Plugin) ToScreen(point geom.Vec3) (geom.Vec2, bool) {
	p.needShots()
	pane, _ := p.pane(0)
	at, seen := pane.project(point)
	n := [...]float32{at.X, at.Y, 0}
	if seen {
		n[2] = 1
	}
	journal.Of(p.app.World).Numbers("render.point", n[:])
	return geom.V2(n[0], n[1]), n[2] == 1
}

func orNil[T any](value T, ok bool) *T {
	if ok {
		return &value
	}
	return nil
}

func (p *Plugin) registerScreen(r *registry.Registry) {
	r.Function("screen.ray(point)", "The ray from the camera through a point of the window, such as input.pointer.", p.ScreenRay)
	r.Function("screen.toWorld(point, distance)", "The place in the world that is so many metres behind a point of the window.",
		func(at geom.Vec2, distance float32) geom.Vec3 { return p.ScreenRay(at).At(distance) })
	r.Function("screen.toGround(point, height?)", "The place on a level plane that a point of the window shows, or null above the horizon.",
		func(at geom.Vec2, height float32) *geom.Vec3 {
			ray := p.ScreenRay(at)
			distance, ok := ray.HitPlane(geom.Plane{Normal: geom.V3(0, 1, 0), D: -height})
			return orNil(ray.At(distance), ok)
		})
	r.Function("screen.fromWorld(position)", "Where in the window a place in the world is shown, or null behind the camera.",
		func(point geom.Vec3) *geom.Vec2 { return orNil(p.ToScreen(point)) })
	r.Function("screen.pick(point)", "The shape or model that a point of the window shows, or null.",
		func(at geom.Vec2) *Hit { return orNil(p.PickAt(at)) })
}
