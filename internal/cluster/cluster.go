// Package cluster cuts a view into cells and lists the lights that may reach each, so that a pixel pays only
// for those near it.
package cluster

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
)

// The cells across, up and into a view. lights.glsl has the same numbers.
const (
	Columns = 32
	Rows    = 16
	Slices  = 32

	perSlice = Columns * Rows
	// Cells is how many there are in all.
	Cells = perSlice * Slices
)

const (
	// deepest is the most by which the last slice is farther than the first. The first takes all that is nearer.
	deepest = 128
	// slack widens lights, in cells, by more than a shader's rounding can move a point.
	slack = 0.01
	// fewestForWorkers is the number of lights at which waking the workers pays.
	fewestForWorkers = 48
)

// Workers calls fn on ranges that together cover 0 to n.
type Workers interface {
	For(n, grain int, fn func(lo, hi int))
}

// Grid is the cells of one view. The zero value is ready, and keeps its memory from one Build to the next.
type Grid struct {
	// Data starts with Cells+1 offsets into itself. The lights of cell i, in rising order, are
	// Data[Data[i]:Data[i+1]]. It is empty if no light is in view.
	Data []uint32

	Eye, Right, Up, Forward geom.Vec3
	Orthographic            bool
	// A point at x, y and depth d from the eye is in column x/d*Scale[0] + Offset[0], the like row, and slice
	// log2(d)*Scale[2] + Offset[2]. An orthographic view has x, y and d in their place.
	Scale, Offset [3]float32

	lights      []light
	depths      [Slices + 1]float32 // between the slices
	slices      [Slices]slice
	count, fill func(lo, hi int)
}

// light is a sphere in the view's own space.
type light struct {
	x, y, depth, radius float32
	index               uint32
}

// slice is the work on one layer of cells, which one worker does.
type slice struct {
	spans []span
	next  [perSlice + 1]uint32 // first the changes of the count from cell to cell, then where to write
	total uint32
	start uint32
}

// span is a run of cells in one row that a light reaches.
type span struct {
	index      uint32
	first, end uint16
}

// Build lists the spheres that reach each cell, by their index plus base. The camera may mirror, and the
// projection may be off centre. Its depth row is not read, so it may be oblique.
func (g *Grid) Build(w Workers, camera *geom.Affine, projection *mgl32.Mat4, frustum *geom.Frustum, spheres []geom.Sphere, base int) {
	g.Data = g.Data[:0]
	g.aim(camera, projection)
	near, far := g.take(frustum, spheres, base)
	if len(g.lights) == 0 {
		return
	}
	g.cut(near, far)
	if g.count == nil {
		g.count, g.fill = g.countSlices, g.fillSlices
	}
	g.run(w, g.count)
	size := uint32(Cells + 1)
	for i := range g.slices {
		g.slices[i].start = size
		size += g.slices[i].total
	}
	g.Data = slices.Grow(g.Data, int(size))[:size]
	g.Data[Cells] = size
	g.run(w, g.fill)
}

func (g *Grid) run(w Workers, fn func(lo, hi int)) {
	if len(g.lights) < fewestForWorkers {
		fn(0, Slices)
	} else {
		w.For(Slices, 1, fn)
	}
}

func (g *Grid) aim(camera *geom.Affine, p *mgl32.Mat4) {
	x, y, z := camera.Axes()
	g.Eye, g.Right, g.Up, g.Forward = camera.Translation(), x, y, z.Neg()
	g.Orthographic = p.At(3, 2) == 0
	for i, cells := range [...]float32{Columns, Rows} {
		scale, shift := p.At(i, i), -p.At(i, 2)
		if g.Orthographic {
			shift = p.At(i, 3)
		}
		if scale < 0 { // count the cells from the other side
			scale, shift = -scale, -shift
		}
		g.Scale[i], g.Offset[i] = scale*cells/2, (shift+1)*cells/2
	}
}

// take keeps the lights in view, and returns the depths between which most of their light lies.
func (g *Grid) take(frustum *geom.Frustum, spheres []geom.Sphere, base int) (near, far float32) {
	g.lights = g.lights[:0]
	near, far = math.MaxFloat32, -math.MaxFloat32
	rounding := g.Eye.Len() * 1e-6
	for i, s := range spheres {
		if !frustum.Touches(s) {
			continue
		}
		p := s.Center.Sub(g.Eye)
		l := light{p.Dot(g.Right), p.Dot(g.Up), p.Dot(g.Forward), s.Radius*1.001 + rounding, uint32(base + i)}
		l.radius += 1e-4 * max(l.depth, -l.depth)
		if g.Orthographic || l.depth+l.radius > 0 {
			g.lights = append(g.lights, l)
			// One light of a vast range must not stretch the slices for all.
			reach := min(l.radius, 4*max(l.depth, -l.depth)+1)
			near, far = min(near, l.depth-reach), max(far, l.depth+reach)
		}
	}
	return near, far
}

// cut fits the slices to the lights. The last begins beyond them, so that what lies there pays little.
func (g *Grid) cut(near, far float32) {
	lo, hi := float64(near), float64(far)
	if !g.Orthographic {
		lo, hi = math.Log2(max(lo, hi/deepest)), math.Log2(hi)
	}
	step := max(hi-lo, 1e-3) / (Slices - 1)
	g.Scale[2], g.Offset[2] = float32(1/step), float32(-lo/step)
	for i := range g.depths {
		d := lo + float64(i)*step
		if !g.Orthographic {
			d = math.Exp2(d)
		}
		g.depths[i] = float32(d)
	}
	// The first and the last take all that is left.
	if g.depths[0], g.depths[Slices] = g.depths[0]*1e-6, math.MaxFloat32; g.Orthographic {
		g.depths[0] = -math.MaxFloat32
	}
}

func (g *Grid) countSlices(lo, hi int) {
	for i := lo; i < hi; i++ {
		s := &g.slices[i]
		s.spans, s.total = s.spans[:0], 0
		clear(s.next[:])
		near, far := g.depths[i], g.depths[i+1]
		for j := range g.lights {
			if l := &g.lights[j]; l.depth+l.radius > near && l.depth-l.radius < far {
				g.cover(s, l, near, far)
			}
		}
	}
}

// cover adds a light's spans to a slice. The slice cuts the sphere down to a disc, and each row cuts that to a
// chord, so the cells follow its outline and not a box around it.
func (g *Grid) cover(s *slice, l *light, near, far float32) {
	gap := outside(l.depth, near, far)
	disc := l.radius*l.radius - gap*gap
	if disc <= 0 {
		return
	}
	if near, far = larger(near, l.depth-l.radius), smaller(far, l.depth+l.radius); g.Orthographic {
		near, far = 1, 1
	}
	byNear, byFar, rowHeight := 1/near, 1/far, 1/g.Scale[1]
	first, end := g.cells(1, Rows, l.y, geom.Sqrt(disc), byNear, byFar)
	for row := first; row < end; row++ {
		below := (float32(row) - slack - g.Offset[1]) * rowHeight
		above := below + (1+2*slack)*rowHeight
		gap := outside(l.y, smaller(below*near, below*far), larger(above*near, above*far))
		chord := disc - gap*gap
		if chord <= 0 {
			continue
		}
		if from, to := g.cells(0, Columns, l.x, geom.Sqrt(chord), byNear, byFar); from < to {
			from, to = from+row*Columns, to+row*Columns
			s.spans = append(s.spans, span{l.index, uint16(from), uint16(to)})
			s.next[from]++
			s.next[to]--
			s.total += uint32(to - from)
		}
	}
}

// cells returns those of n along an axis that middle ± half covers, anywhere between two depths.
func (g *Grid) cells(axis int, n, middle, half, byNear, byFar float32) (first, end int) {
	lo, hi := middle-half, middle+half
	lo = smaller(lo*byNear, lo*byFar)*g.Scale[axis] + g.Offset[axis] - slack
	hi = larger(hi*byNear, hi*byFar)*g.Scale[axis] + g.Offset[axis] + slack
	return int(smaller(larger(lo, 0), n)), int(smaller(larger(hi+1, 0), n))
}

func (g *Grid) fillSlices(lo, hi int) {
	for i := lo; i < hi; i++ {
		s := &g.slices[i]
		at, count := s.start, uint32(0)
		for cell := range perSlice {
			count += s.next[cell]
			s.next[cell] = at
			at += count
		}
		data := g.Data
		copy(data[i*perSlice:], s.next[:perSlice])
		for _, run := range s.spans {
			next := s.next[run.first:run.end]
			for j, at := range next {
				data[at] = run.index
				next[j]++
			}
		}
	}
}

// outside returns how far x is from the range lo to hi.
func outside(x, lo, hi float32) float32 { return larger(larger(lo-x, x-hi), 0) }

// larger and smaller are quicker than max and min, and return b if a is not a number.
func larger(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func smaller(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}
