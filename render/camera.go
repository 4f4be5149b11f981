package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
)

// Camera shows the scene from its entity, along -Z and in perspective. A zero
// FOV, Near or Far stands for 60 degrees, 0.1 m and 1,000 m.
//
// Frames are seen through the camera of the highest Priority. Among equals a
// local camera wins, and then the one already in use. A scene without a camera
// is seen from (4, 3, 6), looking at the origin.
type Camera struct {
	FOV      float32 `doc:"The angle from the bottom of the view to the top, in radians." carina:"fov"`
	Near     float32 `doc:"The distance in metres at which the view begins." min:"0"`
	Far      float32 `doc:"The distance in metres at which the view ends." min:"0"`
	Priority int32   `doc:"The camera with the highest priority is the one in use."`
}

func (c Camera) withDefaults() Camera {
	c.FOV, c.Near, c.Far = cmp.Or(c.FOV, math.Pi/3), cmp.Or(c.Near, 0.1), cmp.Or(c.Far, 1000)
	return c
}

func (c Camera) check() error {
	switch c = c.withDefaults(); {
	case !(c.FOV > 0 && c.FOV < math.Pi):
		return fmt.Errorf("fov is %v, but must be between 0 and pi: it is in radians, and 60 degrees is 1.05", c.FOV)
	case !(c.Near > 0 && c.Near < c.Far && c.Far <= math.MaxFloat32):
		return fmt.Errorf("near is %v and far is %v, but they must be finite, with 0 < near < far", c.Near, c.Far)
	}
	return nil
}

// cameras finds each frame's view.
type cameras struct {
	app     *app.App
	query   *ecs.Query1[Camera]
	lenses  ecs.Map[Camera]
	drawn   ecs.Map[scene.Drawn]
	current ecs.Entity
	forced  Perspective // zero unless it stands in for the cameras' own
}

func (cs *cameras) open(a *app.App) {
	w := a.World
	w.Require(ecs.IDOf[Camera](w), ecs.IDOf[scene.Transform](w), ecs.IDOf[scene.Eye](w))
	ecs.OnAdd(w, func(_ ecs.Entity, c *Camera, _ *ecs.Commands) { *c = c.withDefaults() })
	cs.app, cs.lenses, cs.drawn = a, ecs.NewMap[Camera](w), ecs.NewMap[scene.Drawn](w)
	cs.query = ecs.NewQuery1[Camera](w, ecs.ReadOnly[Camera](), ecs.IncludeLocal())
}

func (cs *cameras) choose() (best ecs.Entity) {
	highest := int64(math.MinInt64)
	for e, c := range cs.query.Each() {
		rank := int64(c.Priority) * 4
		if e.IsLocal() {
			rank += 2
		}
		if e == cs.current {
			rank++
		}
		if rank > highest {
			best, highest = e, rank
		}
	}
	return best
}

func (cs *cameras) view(s drawlist.Surface) drawlist.Lens {
	var lens Camera
	place := geom.TRS(scene.At(4, 3, 6).LookingAt(geom.Vec3{})).Affine()
	if cs.current = cs.choose(); !cs.current.IsZero() {
		lens, place = *cs.lenses.Read(cs.current), rigid(cs.drawn.Read(cs.current).Affine)
		if err := lens.check(); err != nil {
			cs.app.Fail(fmt.Errorf("%s: Camera: %w", cs.app.Registry.Describe(cs.current), err))
			lens = Camera{}
		}
	}
	lens = lens.withDefaults()
	aspect := float32(1)
	if !s.Empty() {
		aspect = float32(s.Width) / float32(s.Height)
	}
	if cs.forced != (Perspective{}) {
		lens, aspect = cs.forced.lens(), cmp.Or(cs.forced.Aspect, aspect)
	}
	projection := mgl32.Perspective(lens.FOV, aspect, lens.Near, lens.Far)
	return drawlist.Lens{
		Camera: place, Projection: projection, ViewProjection: projection.Mul4(place.Inverse().Mat4()),
		Frustum: frustum(place, lens, aspect), Near: lens.Near, Far: lens.Far,
	}
}

// frustum builds the planes from the lens. Those taken from a float32 matrix
// misplace the far plane once far/near is large.
func frustum(place geom.Affine, lens Camera, aspect float32) geom.Frustum {
	up := float32(math.Tan(float64(lens.FOV) / 2))
	right := up * aspect
	f := geom.Frustum{
		{Normal: geom.V3(1, 0, -right)}, {Normal: geom.V3(-1, 0, -right)},
		{Normal: geom.V3(0, 1, -up)}, {Normal: geom.V3(0, -1, -up)},
		{Normal: geom.V3(0, 0, -1), D: -lens.Near}, {Normal: geom.V3(0, 0, 1), D: lens.Far},
	}
	for i := range f {
		f[i].Normal = place.Vector(f[i].Normal.Normalize())
		f[i].D -= f[i].Normal.Dot(place.Translation())
	}
	return f
}

// rigid keeps where m is and which way it looks, and drops the scale, shear and
// mirroring that a camera inherits from its parents.
func rigid(m geom.Affine) geom.Affine {
	_, y, z := m.Axes()
	return geom.TRS{Position: m.Translation(), Rotation: geom.LookRotation(z, y), Scale: geom.V3(1, 1, 1)}.Affine()
}
