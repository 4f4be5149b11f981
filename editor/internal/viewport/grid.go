package viewport

import (
	"math"

	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

const (
	gridLines  = 40 // of one spacing, at each side of the middle
	gridPieces = 10 // in which a line fades, at each side
)

func gridColor(alpha float32) geom.Color { return geom.RGBA(0.8, 0.82, 0.86, alpha) }

// drawGrid draws lines at three powers of ten, of which the finest fades as the camera draws back.
func (v *viewport) drawGrid(canvas *render.Canvas) {
	if v.camera.Flat {
		v.drawFlatGrid(canvas)
		return
	}
	// It lies on the ground, unless that is seen just from the side.
	c, axes, normal := &v.camera, gizmo.WorldAxes(), 1
	if side := c.side(); side >= 0 && c.parallel() {
		normal = side / 2
	}
	size, middle := c.Distance/2, c.Target
	if !c.parallel() {
		size, middle = max(size, v.view.Eye.Abs().Y), middle.Lerp(v.view.Eye, 0.3)
	}
	level := math.Log10(float64(size) / 2.5)
	for rank := range 3 {
		power := math.Floor(level) + float64(rank)
		spacing, fineness := float32(math.Pow(10, power)), float32(level-power)
		alpha, radius := 0.34*(1-max(fineness, fineness/2, -0.5)), min(gridLines*spacing, 16*size)
		for k := range 2 {
			along, across := (normal+1+k)%3, axes[(normal+2-k)%3]
			center := middle.Dot(across)
			first := math.Ceil(float64((center - radius) / spacing))
			for i := range 2*gridLines + 1 {
				n := first + float64(i)
				color, offset := gridColor(alpha), float32(n)*spacing
				if rank < 2 && math.Mod(n, 10) == 0 {
					continue
				} else if n == 0 {
					color = gizmo.Faded(gizmo.AxisColor(along), 0.95)
				}
				v.fadingLine(across.Mul(offset).Add(axes[along].Mul(middle.Dot(axes[along]))), axes[along], (offset-center)/radius, radius, color)
			}
		}
	}
}

// fadingLine draws a chord of a disc that fades towards its rim. It is aside of the centre by a share of the radius.
func (v *viewport) fadingLine(middle, along geom.Vec3, aside, radius float32, color geom.Color) {
	lines := v.Render.Lines()
	for i := range gridPieces {
		from, to := float32(i)/gridPieces, float32(i+1)/gridPieces
		left := 1 - geom.V2(aside, (from+to)/2).Len()
		faded := gizmo.Faded(color, color.A*min(1.5*left, 1))
		if faded.A < 0.01 {
			return
		}
		lines.Line(middle.Add(along.Mul(from*radius)), middle.Add(along.Mul(to*radius)), faded)
		lines.Line(middle.Sub(along.Mul(from*radius)), middle.Sub(along.Mul(to*radius)), faded)
	}
}

// drawFlatGrid lies over the sprites, at a power of two times the step that they snap to.
func (v *viewport) drawFlatGrid(canvas *render.Canvas) {
	const leastPixels = 16
	origin, _ := v.view.Project(geom.Vec3{})
	spacing := v.Texels * v.view.Zoom
	for spacing < leastPixels {
		spacing *= 2
	}
	size := v.view.Size
	for axis, span := range [...][2]float32{{origin.X, size.X}, {origin.Y, size.Y}} {
		first := math.Ceil(float64(-span[0] / spacing))
		for i := range int(span[1]/spacing) + 1 {
			n, color := first+float64(i), gridColor(0.07)
			if n == 0 {
				color = gizmo.Faded(gizmo.AxisColor(1-axis), 0.8)
			} else if math.Mod(n, 8) == 0 {
				color = gridColor(0.18)
			}
			if at := gizmo.Snap(span[0]+float32(n)*spacing, 1); axis == 0 {
				canvas.Rect(at, 0, 1, size.Y, color)
			} else {
				canvas.Rect(0, at, size.X, 1, color)
			}
		}
	}
}
