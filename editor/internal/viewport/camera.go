package viewport

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/sprite"
)

const (
	fieldOfView     = math.Pi / 3
	tanHalfField    = 0.57735027
	radiansPerPixel = 0.005
	nearest         = 0.01 // the range of the distance
	farthest        = 1e6
)

// camera orbits a target. An orthographic one shows what a perspective one shows at the target.
type camera struct {
	Target       geom.Vec3 `json:"target"`
	Yaw          float32   `json:"yaw"`
	Pitch        float32   `json:"pitch"`
	Distance     float32   `json:"distance"`
	Orthographic bool      `json:"orthographic,omitempty"`
	// Squared says that it is orthographic only until it is turned away from an axis.
	Squared bool `json:"squared,omitempty"`
	// Flat shows the 2D world, whose Y points down.
	Flat bool `json:"flat,omitempty"`
}

func defaultCamera() camera { return camera{Yaw: math.Pi / 5, Pitch: math.Pi / 7, Distance: 10} }

func (c *camera) valid() bool {
	return c.Target.Len() < 1e9 && geom.V2(c.Yaw, c.Pitch).Len() < 10 && c.Distance >= nearest && c.Distance <= farthest
}

func (c *camera) parallel() bool { return c.Orthographic || c.Squared || c.Flat }

func (c *camera) rotation() geom.Quat {
	if c.Flat {
		return geom.Quat{X: 1}
	}
	return geom.Euler(-c.Pitch, c.Yaw, 0)
}

// height returns the metres that show at the target, from bottom to top.
func (c *camera) height() float32 { return 2 * tanHalfField * c.Distance }

func (c *camera) view(size geom.Vec2) gizmo.View {
	q, back := c.rotation(), c.Distance
	v := gizmo.View{
		Right: q.Rotate(geom.V3(1, 0, 0)), Up: q.Rotate(geom.V3(0, 1, 0)), Back: q.Rotate(geom.V3(0, 0, 1)),
		Size: size, Zoom: size.Y / (2 * tanHalfField), Near: max(c.Distance/200, min(0.02, c.Distance/10)), Orthographic: c.parallel(),
	}
	if v.Orthographic {
		// Zooming in must not cut away what stands in front of the target.
		const leastBack = 30
		v.Zoom, back = size.Y/c.height(), max(2*c.Distance, leastBack)
	}
	v.Eye = c.Target.Add(v.Back.Mul(back))
	return v
}

func (c *camera) orbit(by geom.Vec2) {
	c.Yaw = float32(math.Remainder(float64(c.Yaw-by.X*radiansPerPixel), 2*math.Pi))
	c.Pitch, c.Squared = geom.Clamp(c.Pitch+by.Y*radiansPerPixel, -math.Pi/2, math.Pi/2), false
}

// turn is orbit about the eye.
func (c *camera) turn(by geom.Vec2) {
	arm := geom.V3(0, 0, c.Distance)
	eye := c.Target.Add(c.rotation().Rotate(arm))
	c.orbit(by.Mul(0.7))
	c.Target = eye.Sub(c.rotation().Rotate(arm))
}

// aside returns the way, at the target's depth, that shows as so many pixels.
func (c *camera) aside(pixels, size geom.Vec2) geom.Vec3 {
	return c.rotation().Rotate(geom.V3(pixels.X, -pixels.Y, 0).Mul(c.height() / size.Y))
}

func (c *camera) pan(by, size geom.Vec2) { c.Target = c.Target.Sub(c.aside(by, size)) }

// zoom magnifies by a factor, and keeps what is under a pixel there.
func (c *camera) zoom(factor float32, at, size geom.Vec2) {
	distance := geom.Clamp(c.Distance/factor, nearest, farthest)
	c.Target = c.Target.Add(c.aside(at.Sub(size.Mul(0.5)), size).Mul(1 - distance/c.Distance))
	c.Distance = distance
}

// frame shows all of some points. A single one is looked at from no further than a few metres.
func (c *camera) frame(points []geom.Vec3, size geom.Vec2) {
	const margin, usual = 1.4, 5
	if len(points) == 0 {
		return
	}
	box := boxOf(points)
	distance, toView := float32(0), c.rotation().Inverse()
	for _, corner := range points {
		p := toView.Rotate(corner.Sub(box.Center()))
		needed := margin * max(p.Abs().X*size.Y/size.X, p.Abs().Y) / tanHalfField
		if !c.parallel() {
			needed += p.Z
		}
		distance = max(distance, needed)
	}
	if distance == 0 && c.Flat {
		distance = c.Distance
	} else if distance == 0 {
		distance = min(c.Distance, usual)
	}
	framed := *c
	if framed.Target, framed.Distance = box.Center(), geom.Clamp(distance, nearest, farthest); framed.valid() {
		*c = framed
	}
}

// cornersOf gives corner i the high X, Y and Z where i has bit 0, 1 and 2.
func cornersOf(b geom.Box) (corners [8]geom.Vec3) {
	ends := [2]geom.Vec3{b.Min, b.Max}
	for i := range corners {
		corners[i] = geom.V3(ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z)
	}
	return corners
}

// side is a view along an axis.
type side struct {
	name, shortcut string
	yaw, pitch     float32
}

// sides lists the views from +X, -X, +Y and so on.
func sides() [6]side {
	return [...]side{
		{"Right", "3", math.Pi / 2, 0}, {"Left", "Alt+3", -math.Pi / 2, 0},
		{"Top", "7", 0, math.Pi / 2}, {"Bottom", "Alt+7", 0, -math.Pi / 2},
		{"Front", "1", 0, 0}, {"Back", "Alt+1", math.Pi, 0},
	}
}

func (c *camera) lookFrom(s side) { c.Yaw, c.Pitch, c.Squared = s.yaw, s.pitch, true }

// side returns which of the sides it looks from, or -1.
func (c *camera) side() int {
	for i, s := range sides() {
		if c.Yaw == s.yaw && c.Pitch == s.pitch && !c.Flat {
			return i
		}
	}
	return -1
}

func (c *camera) toggleProjection() { c.Orthographic, c.Squared = !c.parallel(), false }

// aim hands the camera to the renderer.
func (v *viewport) aim() {
	c := &v.camera
	v.view = c.view(v.view.Size)
	lens := render.Camera{FOV: fieldOfView, Near: v.view.Near, Far: max(2000, 200*c.Distance), Disabled: true}
	if c.parallel() {
		lens.Height, lens.Far = c.height(), max(2000, 20*c.Distance)
	}
	*v.objects.lenses.Get(v.eye) = lens
	if place := (scene.Transform{Position: v.view.Eye, Rotation: c.rotation()}).WithDefaults(); place != *v.Scene.Transforms.Read(v.eye) {
		*v.Scene.Transforms.Get(v.eye) = place
	}
	// A 2D camera cannot be disabled, so it is there only while it is wanted.
	if flat := v.objects.flatLenses; c.Flat && v.looking() {
		flat.Set(v.eye, sprite.Camera2D{Zoom: v.view.Zoom, Background: look.Field, Priority: math.MaxInt32})
	} else if flat.Has(v.eye) {
		v.World.Remove(v.eye, flat.ID())
	}
}

// frameSelection frames the whole scene if nothing is selected.
func (v *viewport) frameSelection() {
	if len(v.Selection()) == 0 {
		v.frameAll()
		return
	}
	points := v.cornersRound(v.leadsToSelection(), v.inSelection)
	v.survey()
	for _, e := range v.icons.bearers {
		if v.Selected(e) {
			points = append(points, v.placeOf(e))
		}
	}
	if last := v.Selection()[len(v.Selection())-1]; len(points) == 0 && v.Scene.Transforms.Has(last) {
		points = append(points, v.placeOf(last))
	}
	v.camera.frame(points, v.view.Size)
}

func (v *viewport) frameAll() {
	all := func(ecs.Entity) bool { return true }
	v.camera.frame(v.cornersRound(all, all), v.view.Size)
}

// setFlat goes over to the 2D or the 3D world, and frames what is there: in 3D, the bulk of it.
func (v *viewport) setFlat(flat bool) {
	if v.camera = defaultCamera(); flat {
		v.camera.Flat, v.camera.Distance = true, max(v.view.Size.Y, 1)/(2*tanHalfField)
	}
	v.outline.stale, v.icons.stale = true, true
	all := func(ecs.Entity) bool { return true }
	points := v.cornersRound(all, all)
	if !flat {
		points = bulkOf(points)
	}
	v.camera.frame(points, v.view.Size)
}

// bulkOf takes boxes of eight corners each, and leaves out those that reach much further
// from the middle than most do, such as a sea or far hills.
func bulkOf(corners []geom.Vec3) (kept []geom.Vec3) {
	const further = 2
	var xs, ys, zs, reaches []float32
	for box := range slices.Chunk(corners, 8) {
		center := box[0].Lerp(box[7], 0.5)
		xs, ys, zs = append(xs, center.X), append(ys, center.Y), append(zs, center.Z)
	}
	if len(xs) == 0 {
		return nil
	}
	median := func(values []float32) float32 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	middle := geom.V3(median(xs), median(ys), median(zs))
	for box := range slices.Chunk(corners, 8) {
		var reach float32
		for _, corner := range box {
			reach = max(reach, corner.Distance(middle))
		}
		reaches = append(reaches, reach)
	}
	limit := further * median(reaches)
	for i, reach := range reaches {
		if reach <= limit {
			kept = append(kept, corners[8*i:8*i+8]...)
		}
	}
	return kept
}
