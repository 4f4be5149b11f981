package suite

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func renderWorkloads() []Workload {
	return []Workload{
		{Name: "render/cull", N: 100_000, Target: 0.2, Make: makeCull},
		{Name: "render/submit", N: 100_000, Target: 0.8, Make: makeSubmit},
		{Name: "render/cubes", N: 10_000, Target: 1.2, Make: makeCubes},
		{Name: "render/cubes-defaults", N: 10_000, Make: makeDefaultCubes},
	}
}

const (
	frameWidth, frameHeight = 1280, 720
	cubeRadius              = 0.8660254 // of a cube of side 1
)

// cloud is a cube of space filled with unit cubes, held both by an App and in
// plain slices for a floor.
type cloud struct {
	app     *app.App
	gfx     *render.Plugin
	builder *drawlist.Builder
	camera  ecs.Entity
	moving  *ecs.Query1[scene.Transform]

	places    []geom.TRS
	tints     []drawlist.Tint
	materials []uint8
	passes    [2]int // of the engine and of the floor
}

// newCloud scatters n cubes up to reach from the origin each way. Cube i has
// material i%materials at first, so that batches come in that order, and then a
// random one.
func newCloud(n, materials int, reach float32, eye scene.Transform) (*cloud, error) {
	a := app.New()
	a.Systems.SetWorkers(1)
	gfx := new(render.Plugin)
	if err := a.Use(&scene.Plugin{}, gfx); err != nil {
		return nil, err
	}
	c := &cloud{
		app: a, gfx: gfx, builder: ecs.Resource[drawlist.Builder](a.World), camera: a.World.Spawn(eye, render.Camera{}),
		moving: ecs.NewQuery1[scene.Transform](a.World, ecs.With[render.Shape]()),
	}
	random := rand.New(rand.NewPCG(3, 4))
	u := func() float32 { return 2*random.Float32() - 1 }
	ecs.NewSpawner2[scene.Transform, render.Shape](a.World).BatchFunc(n, func(i int, t *scene.Transform, s *render.Shape) {
		material := i
		if i >= materials {
			material = random.IntN(materials)
		}
		*t = scene.Transform{Position: geom.V3(u(), u(), u()).Mul(reach), Rotation: geom.Euler(3*u(), 3*u(), 3*u())}.WithDefaults()
		*s = render.Shape{Color: geom.RGB(0.6+0.4*u(), 0.6+0.4*u(), 0.6+0.4*u()), Gloss: float32(materials-material) / 32}
		c.places, c.tints = append(c.places, geom.TRS(*t)), append(c.tints, drawlist.TintOf(s.Color))
		c.materials = append(c.materials, uint8(material))
	})
	return c, nil
}

// simplify leaves the engine the job that the floors do: one view, one light
// without shadows, a clear colour and no effects.
func (c *cloud) simplify() error {
	c.app.World.Spawn(scene.At(3, 8, 5).LookingAt(geom.Vec3{}), render.Light{Shadows: render.ShadowsOff})
	c.gfx.SetClearColor(geom.RGB(0.16, 0.18, 0.22))
	return c.gfx.SetRenderPath("cheap")
}

func (c *cloud) close() { _ = c.app.Close() } // none of its plugins can fail to close

// step goes round three places, so that a run of any length sees the same scenes.
func (c *cloud) step(side int) float32 {
	c.passes[side]++
	return [...]float32{-0.5, 0.25, 0.25}[c.passes[side]%3]
}

func (c *cloud) moveEngine() {
	step := c.step(0)
	for _, t := range c.moving.Each() {
		t.Position.X += step
	}
}

func (c *cloud) moveFloor() {
	step := c.step(1)
	for i := range c.places {
		c.places[i].Position.X += step
	}
}

// frame runs a tick and a frame. A failure shows as a wrong checksum.
func (c *cloud) frame() { c.app.Fail(c.app.RunFrames(1)) }

func (c *cloud) run(system string) { c.app.Fail(c.app.Systems.RunSystem(system)) }

// noDevice stands in for OpenGL. It keeps the last frame's calls, which stay as
// they are until the next tick.
type noDevice struct{ calls []drawlist.Call }

func (*noDevice) Name() string                  { return "none" }
func (*noDevice) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (*noDevice) Surface() drawlist.Surface {
	return drawlist.Surface{Width: frameWidth, Height: frameHeight, Scale: 1}
}

func (d *noDevice) Submit(l *drawlist.List) error {
	d.calls = append(d.calls[:0], l.Opaque...)
	return nil
}

func (d *noDevice) instances() (batches [][]drawlist.Instance) {
	for _, call := range d.calls {
		batch := make([]drawlist.Instance, call.Len())
		for i := range batch {
			batch[i] = call.Instance(i)
		}
		batches = append(batches, batch)
	}
	return batches
}

func sumInstances(batches [][]drawlist.Instance) (sum uint64) {
	for _, batch := range batches {
		if len(batch) > 0 {
			sum = sum*31 + sumAffines(len(batch), func(i int) *geom.Affine { return &batch[i].Matrix })
		}
		for i := range batch {
			sum = sum*31 + uint64(batch[i].Tint[0])
		}
	}
	return sum
}

// halfSeen returns a cloud of which the camera sees about half.
func halfSeen(n, materials int) (*cloud, *noDevice, error) {
	c, err := newCloud(n, materials, 100, scene.At(0, 0, 100))
	if err == nil {
		err = c.simplify()
	}
	if err != nil {
		return nil, nil, err
	}
	device := new(noDevice)
	c.builder.Attach(device)
	return c, device, c.app.RunFrames(1)
}

// makeCull times the culling system alone. The camera turns between passes.
func makeCull(n int) (Pair, error) {
	c, device, err := halfSeen(n, 1)
	if err != nil {
		return Pair{}, err
	}
	spheres, visible, count := make([]geom.Sphere, n), make([]uint32, n), 0
	for i, place := range c.places {
		spheres[i] = geom.Sphere{Center: place.Position, Radius: cubeRadius}
	}
	transforms := ecs.NewMap[scene.Transform](c.app.World)
	sumPlaces := func(n int, at func(int) geom.Vec3) (sum uint64) {
		for i := range n {
			sum = sum*31 + uint64(math.Float32bits(at(i).X))
		}
		return sum
	}
	return Pair{
		Close: c.close,
		Engine: Side{
			Prepare: func() {
				c.step(0)
				transforms.Get(c.camera).Rotation = geom.Euler(0, float32(c.passes[0]%3)/10, 0)
				c.run(scene.InterpolateSystem)
				c.run(render.BeginSystem)
			},
			Pass: func() { c.run(render.CullSystem) },
			Sum: func() uint64 {
				c.run(render.BatchSystem)
				c.run(render.PresentSystem)
				seen := slices.Concat(device.instances()...)
				return sumPlaces(len(seen), func(i int) geom.Vec3 { return seen[i].Matrix.Translation() })
			},
		},
		Floor: Side{
			Pass: func() { count = cullSpheres(visible, spheres, &c.builder.View().Frustum) },
			Sum:  func() uint64 { return sumPlaces(count, func(i int) geom.Vec3 { return spheres[visible[i]].Center }) },
		},
	}, nil
}

// cullSpheres is the kernel's scalar twin: plain Go without branches, and the
// fastest such loop that we have found.
func cullSpheres(visible []uint32, spheres []geom.Sphere, f *geom.Frustum) int {
	return simd.Select(false).Cull(visible, spheres, f)
}

// makeSubmit times a whole tick and frame, so the engine also pays for keeping
// world transforms and for interpolating, which the floor does not do. Both
// end with a matrix for each cube and, for each material, a list of those in view.
func makeSubmit(n int) (Pair, error) {
	const materials = 20
	c, device, err := halfSeen(n, materials)
	if err != nil {
		return Pair{}, err
	}
	matrices, spheres, visible := make([]geom.Affine, n), make([]geom.Sphere, n), make([]uint32, n)
	batches := make([][]uint32, materials)
	return Pair{
		Close:  c.close,
		Engine: Side{Prepare: c.moveEngine, Pass: c.frame, Sum: func() uint64 { return sumInstances(device.instances()) }},
		Floor: Side{
			Prepare: c.moveFloor,
			Pass: func() {
				for i := range c.places {
					t := &c.places[i]
					composeInto(&matrices[i], t)
					largest := t.Scale.X
					if t.Scale.Y > largest {
						largest = t.Scale.Y
					}
					if t.Scale.Z > largest {
						largest = t.Scale.Z
					}
					spheres[i] = geom.Sphere{Center: t.Position, Radius: cubeRadius * largest}
				}
				count := cullSpheres(visible, spheres, &c.builder.View().Frustum)
				for m := range batches {
					batches[m] = batches[m][:0]
				}
				for _, i := range visible[:count] {
					batch := &batches[c.materials[i]]
					*batch = append(*batch, i)
				}
			},
			Sum: func() uint64 {
				instances := make([][]drawlist.Instance, materials)
				for m, batch := range batches {
					for _, i := range batch {
						instances[m] = append(instances[m], drawlist.Instance{Matrix: matrices[i], Tint: c.tints[i]})
					}
				}
				return sumInstances(instances)
			},
		},
	}, nil
}

// composeInto is t.Affine without the copy of its result. It rounds as the
// engine does, so that the checksums agree.
func composeInto(m *geom.Affine, t *geom.TRS) {
	q, k := &t.Rotation, &t.Scale
	s := 2 / q.Dot(*q)
	xs, ys, zs := float32(q.X*s), float32(q.Y*s), float32(q.Z*s)
	xx, yy, zz := float32(q.X*xs), float32(q.Y*ys), float32(q.Z*zs)
	xy, xz, yz := float32(q.X*ys), float32(q.X*zs), float32(q.Y*zs)
	wx, wy, wz := float32(q.W*xs), float32(q.W*ys), float32(q.W*zs)
	m[0][0], m[0][1], m[0][2], m[0][3] = (1-(yy+zz))*k.X, (xy-wz)*k.Y, (xz+wy)*k.Z, t.Position.X
	m[1][0], m[1][1], m[1][2], m[1][3] = (xy+wz)*k.X, (1-(xx+zz))*k.Y, (yz-wx)*k.Z, t.Position.Y
	m[2][0], m[2][1], m[2][2], m[2][3] = (xz-wy)*k.X, (yz+wx)*k.Y, (1-(xx+yy))*k.Z, t.Position.Z
}
