package collide

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
)

// fieldFloor is how far below its lowest sample a height field is solid.
const fieldFloor = 1

// field is a grid of heights. The diagonal of a cell joins its corners at
// (+X, -Z) and (-X, +Z).
type field struct {
	heights []float32
	xs, zs  []float32 // of the columns and rows; cells share them, so there are no cracks
	perX    float64   // cells in a metre
	perZ    float64
	bounds  geom.Box
}

// NewHeightField returns ground that is centred on the origin and solid below.
// The heights are rows of columns samples along X, from the row at -Z on.
// size.X and size.Z span them all, and size.Y multiplies them. The Part of a
// triangle is twice its cell's number, or one more. The heights are not kept.
func NewHeightField(heights []float32, columns int, size geom.Vec3) (*Shape, error) {
	if columns < 2 || len(heights)/columns < 2 || len(heights)%columns != 0 {
		return nil, fmt.Errorf("a height field has %d heights in rows of %d: it must have whole rows, and at least 2 by 2", len(heights), columns)
	}
	for _, side := range [...]float32{size.X, size.Y, size.Z} {
		if err := checkSize("a side of a height field", side); err != nil {
			return nil, err
		}
	}
	rows := len(heights) / columns
	f := &field{
		heights: make([]float32, len(heights)), xs: gridLines(columns, size.X), zs: gridLines(rows, size.Z),
		perX: float64(columns-1) / float64(size.X), perZ: float64(rows-1) / float64(size.Z),
	}
	if max(f.perX, f.perZ) > 1e4 {
		return nil, fmt.Errorf("a height field has %d by %d heights on %v by %v m: they must be at least 0.1 mm apart", columns, rows, size.X, size.Z)
	}
	low, high := float32(maxSize), float32(-maxSize)
	for i, h := range heights {
		y := h * size.Y
		if !(y >= -maxSize && y <= maxSize) {
			return nil, fmt.Errorf("height %d of a height field is %v: it must be within %v of 0", i, y, maxSize)
		}
		f.heights[i], low, high = y, min(low, y), max(high, y)
	}
	f.bounds = geom.Box{Min: geom.V3(f.xs[0], low-fieldFloor, f.zs[0]), Max: geom.V3(f.xs[columns-1], high, f.zs[rows-1])}
	return newConcave(HeightField, f, f.bounds), nil
}

func gridLines(count int, span float32) []float32 {
	lines := make([]float32, count)
	for i := range lines {
		lines[i] = float32((float64(i)/float64(count-1) - 0.5) * float64(span))
	}
	return lines
}

// cellsOf returns the cells along one axis that may touch the span from lo to
// hi: from first up to, but without, end.
func cellsOf(lines []float32, per, lo, hi float64) (first, end int) {
	count := float64(len(lines) - 1)
	pad := 1e-3 + float64(count*1e-6)
	lo, hi = float64((lo-float64(lines[0]))*per)-pad, float64((hi-float64(lines[0]))*per)+pad
	if !(hi >= 0 && lo < count) {
		return 0, 0
	}
	return int(clamp64(lo, 0, count)), int(clamp64(hi, 0, count-1)) + 1
}

// reaches reports whether a cell has heights between two levels.
func (f *field) reaches(x, z int, low, high float32) bool {
	near, far := f.heights[z*len(f.xs)+x:], f.heights[(z+1)*len(f.xs)+x:]
	a, b, c, d := near[0], near[1], far[0], far[1]
	return (a >= low || b >= low || c >= low || d >= low) && (a <= high || b <= high || c <= high || d <= high)
}

// cell returns the two triangles of a cell.
func (f *field) cell(x, z int) [2]Face {
	near, far := f.heights[z*len(f.xs)+x:], f.heights[(z+1)*len(f.xs)+x:]
	a, b := geom.V3(f.xs[x], near[0], f.zs[z]), geom.V3(f.xs[x+1], near[1], f.zs[z])
	c, d := geom.V3(f.xs[x], far[0], f.zs[z+1]), geom.V3(f.xs[x+1], far[1], f.zs[z+1])
	part := 2 * uint32(z*(len(f.xs)-1)+x)
	return [2]Face{{[3]geom.Vec3{a, c, b}, part}, {[3]geom.Vec3{d, b, c}, part + 1}}
}

// under returns the triangle in line with a point, unless the point is beyond
// the field's sides or below its floor.
func (f *field) under(p vec) (Face, bool) {
	lo, hi := widen(f.bounds.Min), widen(f.bounds.Max)
	if !(p.x >= lo.x && p.x <= hi.x && p.z >= lo.z && p.z <= hi.z && p.y >= lo.y) {
		return Face{}, false
	}
	u, v := float64((p.x-lo.x)*f.perX), float64((p.z-lo.z)*f.perZ)
	x, z := min(int(u), len(f.xs)-2), min(int(v), len(f.zs)-2)
	if u+v > float64(x+z+1) {
		return f.cell(x, z)[1], true
	}
	return f.cell(x, z)[0], true
}

func (f *field) gather(_ *Scratch, dst []Face, box geom.Box) []Face {
	x0, x1 := cellsOf(f.xs, f.perX, float64(box.Min.X), float64(box.Max.X))
	z0, z1 := cellsOf(f.zs, f.perZ, float64(box.Min.Z), float64(box.Max.Z))
	for z := z0; z < z1; z++ {
		for x := x0; x < x1; x++ {
			if f.reaches(x, z, box.Min.Y, box.Max.Y) {
				both := f.cell(x, z)
				dst = append(dst, both[0], both[1])
			}
		}
	}
	return dst
}

func (f *field) collide(s *Scratch, dst []Manifold, b *Shape, pose Pose, margin float32) []Manifold {
	v := s.visit(f, b, pose)
	if face, over := f.under(v.center); over {
		var ground facet
		if ground.set(&face); ground.height(v.center) < 0 {
			return v.unearth(dst, &ground, margin)
		}
		v.above = true
	}
	return v.collide(dst, margin)
}

func (f *field) ray(_ *Scratch, origin, direction geom.Vec3, reach float32) (Hit, bool) {
	t := tracer{box: geom.Box{Min: origin, Max: origin}, direction: direction, reach: reach, frontOnly: true}
	f.trace(&t)
	return t.hit, t.found
}

func (f *field) cast(s *Scratch, moving *Shape, from Pose, direction geom.Vec3, reach float32) (Hit, bool) {
	t := s.visit(f, moving, from).tracer(direction, reach)
	t.frontOnly = true
	f.trace(&t)
	return t.hit, t.found
}

// trace walks the strips of cells across the axis along which a tracer moves
// most, and shows it those that it passes at the right height.
func (f *field) trace(t *tracer) {
	path := bvh.PathOf(t.box, t.direction)
	enter, ok := path.Enter(&f.bounds, t.reach)
	if !ok {
		return
	}
	lo, hi, d := widen(t.box.Min), widen(t.box.Max), widen(t.direction)
	// The tracer has left the bounds by the time that it has crossed them.
	leave := float64(enter) + float64(1.01*(widen(f.bounds.Size()).length()+hi.sub(lo).length()+1))
	along, across, perAlong, perAcross := f.xs, f.zs, f.perX, f.perZ
	swapped := math.Abs(d.z) > math.Abs(d.x)
	if swapped {
		along, across, perAlong, perAcross = across, along, perAcross, perAlong
		lo.x, lo.z, hi.x, hi.z, d.x, d.z = lo.z, lo.x, hi.z, hi.x, d.z, d.x
	}
	pad := 1e-4 + float64(1e-6*(lo.length()+leave))
	lo, hi = lo.sub(vec{pad, pad, pad}), hi.add(vec{pad, pad, pad})
	// swept returns the box that the tracer covers between two distances.
	swept := func(from, to float64) (vec, vec) {
		a, b := d.mul(from), d.mul(to)
		return lo.add(vec{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}), hi.add(vec{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)})
	}
	a, b := swept(float64(enter), min(leave, float64(t.reach)))
	first, end := cellsOf(along, perAlong, a.x, b.x)
	for k := first; k < end; k++ {
		i, from, to := k, float64(enter), min(leave, float64(t.reach))
		if d.x < 0 {
			i = first + end - 1 - k
		}
		if d.x != 0 {
			s, u := (float64(along[i])-hi.x)/d.x, (float64(along[i+1])-lo.x)/d.x
			if d.x < 0 {
				s, u = u, s
			}
			if s > to {
				return
			}
			from, to = clamp64(s, from, to), clamp64(u, from, to)
		}
		a, b = swept(from, to)
		if d.y > 0 && a.y > float64(f.bounds.Max.Y) || d.y < 0 && b.y < float64(f.bounds.Min.Y) {
			return
		}
		j0, j1 := cellsOf(across, perAcross, a.z, b.z)
		for j := j0; j < j1; j++ {
			x, z := i, j
			if swapped {
				x, z = j, i
			}
			if f.reaches(x, z, float32(a.y), float32(b.y)) {
				both := f.cell(x, z)
				t.try(&both[0], &path)
				t.try(&both[1], &path)
			}
		}
	}
}
