// Package shadow places the views from which shadow maps are drawn.
package shadow

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const (
	// Whole is the part of a cascade's radius in which it alone gives the shadow. Beyond, it blends into the
	// next, or the last into none.
	Whole = 0.85
	// growth is how many times farther each cascade reaches than the one before.
	growth = 3
	// usualReach is how far shadows go, in metres, where nothing argues for more or less.
	usualReach = 100
	// thrift is how much coarser one map for the whole scene may be, since it saves the others.
	thrift = 1.25
)

// Scene is where a frame's things are. The zero value says that this is not known.
type Scene struct {
	Bounds  geom.Sphere // around them all
	Centers geom.Box    // around their middles, which unlike Bounds is flat for a flat level
	Mean    geom.Vec3   // of their middles
}

// Fit chooses one camera's cascades, frame after frame.
//
// A shadow shimmers when the texels under it move. So a cascade is a sphere, whose size does not depend on where
// the camera looks; it moves by whole texels; and the sizes that come from the scene change only in rare steps.
type Fit struct {
	start, end, scene held
	spheres           [drawlist.MaxCascades]geom.Sphere
}

// held is a length that follows a need in steps, and never falls below it.
type held float32

func (h *held) cover(need float32) float32 {
	if now := float32(*h); need > now || need < now/2 {
		*h = held(math.Exp2(math.Ceil(2*math.Log2(float64(need))) / 2))
	}
	return float32(*h)
}

// Spheres returns at most n spheres, the finest first, that hold what a lens sees up to a distance. A distance of
// 0 is chosen to suit the lens and the scene.
func (f *Fit) Spheres(lens *drawlist.Lens, scene Scene, n int, distance float32) []geom.Sphere {
	all := geom.Sphere{Center: scene.Bounds.Center, Radius: math.MaxFloat32}
	if scene.Bounds.Radius > 0 {
		all.Radius = f.scene.cover(scene.Bounds.Radius / Whole)
	}
	if lens.Orthographic {
		return f.slabs(lens, focus(lens, scene.Mean), all, n, distance)
	}
	start, end := f.span(lens, scene, distance)
	spheres, from := f.spheres[:0], start
	for i := 1; i <= n; i++ {
		var s geom.Sphere
		to := start + (end-start)/float32(math.Pow(growth, float64(n-i)))
		if i == n {
			// Around the eye, so that shadows fade at one distance, and mirrors have those behind it.
			s = geom.Sphere{Center: lens.Camera.Translation(), Radius: end}
		} else {
			s = shell(lens, from, to)
		}
		if all.Radius <= s.Radius*thrift {
			return append(spheres, all)
		}
		spheres, from = append(spheres, s), to
	}
	return spheres
}

// slabs is Spheres for an orthographic lens, in which what is near looks no larger. So the spheres nest around a
// depth, and have sizes that owe nothing to where the eye is.
func (f *Fit) slabs(lens *drawlist.Lens, depth float32, all geom.Sphere, n int, distance float32) []geom.Sphere {
	_, half := window(lens)
	length := min(max(usualReach, 8*half.Len()), lens.Far-lens.Near)
	start := max(min(depth-length/2, lens.Far-length), lens.Near)
	if distance > 0 {
		start = min(lens.Near, distance/2)
		length = min(distance, lens.Far) - start
	}
	spheres, finest := f.spheres[:0], 1.5*half.Len()
	if finest >= length {
		n = 1
	}
	for i := range n {
		part := length
		if i < n-1 {
			part = finest * float32(math.Pow(float64(length/finest), float64(i)/float64(n-1)))
		}
		from := max(min(depth-part/2, start+length-part), start)
		s := slab(lens, from, part)
		if all.Radius <= s.Radius*thrift {
			return append(spheres, all)
		}
		spheres = append(spheres, s)
	}
	return spheres
}

// focus returns the depth at which an orthographic lens most likely sees things: where it meets the level of their
// mean or, if it looks along that level, the depth of the mean itself.
func focus(lens *drawlist.Lens, mean geom.Vec3) float32 {
	middle, _ := window(lens)
	_, _, back := lens.Camera.Axes()
	offset := lens.Camera.Point(geom.V3(middle.X, middle.Y, 0)).Sub(mean)
	if max(back.Y, -back.Y) > 0.15 {
		return offset.Y / back.Y
	}
	return offset.Dot(back)
}

// span returns the distances from a perspective eye between which there are shadows.
func (f *Fit) span(lens *drawlist.Lens, scene Scene, distance float32) (start, end float32) {
	end = max(usualReach, 1000*lens.Near)
	if b := scene.Bounds; b.Radius > 0 {
		eye := lens.Camera.Translation()
		gap := eye.Distance(eye.Max(scene.Centers.Min).Min(scene.Centers.Max))
		end *= max(f.end.cover(max(4*gap/end, 0.5)), 1)
		// A camera well outside the scene need not spend cascades on the air before it.
		size := float32(f.scene)
		if free := 1 / f.start.cover(1/max(eye.Distance(b.Center)-b.Radius, size/32)); free > size/10 {
			start = free
		}
	}
	if distance > 0 {
		end = distance
	}
	if end = min(end, lens.Far*corner(lens)/Whole); start > end/2 {
		start = end / 2
	}
	return start, end
}

// window returns the middle and the half size of what a lens shows: in metres if it is orthographic, and
// otherwise at a depth of 1.
func window(lens *drawlist.Lens) (middle, half geom.Vec2) {
	p := &lens.Projection
	half = geom.V2(1/p.At(0, 0), 1/p.At(1, 1))
	middle = geom.V2(p.At(0, 2)-p.At(0, 3), p.At(1, 2)-p.At(1, 3)).Scale(half)
	return middle, half.Max(half.Neg())
}

// corner returns how much longer a perspective view's longest edge is than its depth.
func corner(lens *drawlist.Lens) float32 {
	middle, half := window(lens)
	return geom.Sqrt(1 + middle.Max(middle.Neg()).Add(half).LenSq())
}

// shell bounds what a perspective lens sees between two distances from the eye. The centre is equally far from
// the near and the far corners, unless that is beyond the far ones.
func shell(lens *drawlist.Lens, from, to float32) geom.Sphere {
	cos := 1 / corner(lens)
	depth := min((from+to)/(2*cos), to*cos)
	return geom.Sphere{Center: lens.Camera.Point(geom.V3(0, 0, -depth)), Radius: geom.Sqrt(to*to - 2*to*depth*cos + depth*depth)}
}

// slab bounds what an orthographic lens sees from a depth on for a length, with no part left to fade.
func slab(lens *drawlist.Lens, from, length float32) geom.Sphere {
	middle, half := window(lens)
	return geom.Sphere{
		Center: lens.Camera.Point(geom.V3(middle.X, middle.Y, -from-length/2)),
		Radius: geom.V3(half.X, half.Y, length/2).Len() / Whole,
	}
}

// Border returns how many texels at the edge of a tile only the filter reads.
func Border(radius float32) float32 { return radius + 2 }

// Cascade aims a view, whose Viewport is set, at a sphere from a direction.
func Cascade(v *drawlist.View, toLight geom.Vec3, s geom.Sphere, filterRadius float32) drawlist.Cascade {
	side := float32(v.Viewport.Dx())
	half := s.Radius * side / (side - 2*Border(filterRadius) - 4) // and room for snapping and the bias
	texel := 2 * float64(half) / float64(side)
	axes := basis(toLight)
	var center [3]float32
	for i, a := range axes {
		along := float64(a.X)*float64(s.Center.X) + float64(a.Y)*float64(s.Center.Y) + float64(a.Z)*float64(s.Center.Z)
		center[i] = float32(math.Round(along/texel) * texel)
	}
	x, y, z := axes[0], axes[1], axes[2]
	camera := place(x, y, z, x.Mul(center[0]).Add(y.Mul(center[1])).Add(z.Mul(center[2]+half)))
	toView := geom.Affine{{x.X, x.Y, x.Z, -center[0]}, {y.X, y.Y, y.Z, -center[1]}, {z.X, z.Y, z.Z, -center[2] - half}}
	projection := mgl32.Ortho(-half, half, -half, half, 0, 2*half)
	v.Lens = drawlist.Lens{
		Camera: camera, Projection: projection, ViewProjection: projection.Mul4(toView.Mgl()), Far: 2 * half, Orthographic: true,
		Frustum: geom.Frustum{
			{Normal: x, D: half - center[0]}, {Normal: x.Neg(), D: half + center[0]},
			{Normal: y, D: half - center[1]}, {Normal: y.Neg(), D: half + center[1]},
			// What is nearer to the light than the cube still casts: its depth is clamped.
			{Normal: z.Neg(), D: math.MaxFloat32 / 4}, {Normal: z, D: half - center[2]},
		},
	}
	return drawlist.Cascade{View: v, Center: geom.V3(center[0], center[1], center[2]), Radius: s.Radius}
}

// Narrow culls from a cascade of a sphere what can shade nothing that a lens sees there.
func Narrow(v *drawlist.View, s geom.Sphere, lens *drawlist.Lens, filterRadius float32) {
	_, _, back := lens.Camera.Axes()
	corners := Corners(lens, min(lens.Far, lens.Camera.Translation().Sub(s.Center).Dot(back)+s.Radius))
	margin := 2 * Border(filterRadius) * v.Far / float32(v.Viewport.Dx())
	for _, i := range [...]int{0, 1, 2, 3, 5} {
		plane, lowest := &v.Frustum[i], float32(math.MaxFloat32)
		for _, c := range corners {
			lowest = min(lowest, plane.Normal.Dot(c))
		}
		plane.D = min(plane.D, margin-lowest)
	}
}

// Corners returns those of what a lens sees from its near plane to a depth.
func Corners(lens *drawlist.Lens, depth float32) (corners [8]geom.Vec3) {
	middle, half := window(lens)
	for i := range corners {
		at, d := middle.Add(half.Scale(geom.V2(float32(i&1*2-1), float32(i&2-1)))), lens.Near
		if i >= 4 {
			d = depth
		}
		if !lens.Orthographic {
			at = at.Mul(d)
		}
		corners[i] = lens.Camera.Point(geom.V3(at.X, at.Y, -d))
	}
	return corners
}

// basis returns the right, up and back of a view whose back is given.
func basis(back geom.Vec3) [3]geom.Vec3 {
	right := geom.V3(back.Z, 0, -back.X)
	if right.LenSq() < 1e-10 {
		right = geom.V3(1, 0, 0)
	}
	right = right.Normalize()
	return [...]geom.Vec3{right, back.Cross(right), back}
}

func place(x, y, z, at geom.Vec3) geom.Affine {
	return geom.Affine{{x.X, y.X, z.X, at.X}, {x.Y, y.Y, z.Y, at.Y}, {x.Z, y.Z, z.Z, at.Z}}
}
