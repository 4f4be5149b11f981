package viewport

import (
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

func (v *viewport) takes(file asset.ID) bool { return v.looking() && v.CanPlace(file) }

func (v *viewport) drop(file asset.ID) {
	v.act(0) // the pointer's last moves may not have had their frame
	point, _ := v.landing(v.hand.at)
	if e, err := v.Place(file, v.Root(), point); err == nil { // Place has shown any error
		v.Select(e)
	}
}

// landing returns where a file that is dropped at a pixel goes: on a surface, else on
// the ground, else as far away as the camera's target.
func (v *viewport) landing(at geom.Vec2) (point, normal geom.Vec3) {
	const reach = 20 // times the camera's distance
	hit, point, normal := v.surfaceAt(at)
	if c := &v.camera; hit.IsZero() && !c.Flat {
		ray := v.view.Ray(at)
		normal = geom.V3(0, 1, 0)
		if distance, ok := ray.HitPlane(geom.Plane{Normal: normal}); ok && distance < reach*v.view.Depth(c.Target) {
			point = ray.At(distance).Scale(geom.V3(1, 0, 1))
		} else {
			point = c.Target.Add(c.aside(at.Sub(v.view.Size.Mul(0.5)), v.view.Size))
		}
	}
	// It snaps only along a level or an upright surface, so that it never leaves it.
	const square = 1e-4
	snap := func(x, normal float32) float32 {
		if step := v.steps().Metres; step > 0 && normal < square {
			return gizmo.Snap(x, step)
		} else if normal < square {
			return gizmo.Snap(x, v.view.FineStep(point))
		}
		return gizmo.Snap(x, square)
	}
	n := normal.Abs()
	return geom.V3(snap(point.X, n.X), snap(point.Y, n.Y), snap(point.Z, n.Z)), normal
}

// drawLanding marks that place while a file is dragged over the view.
func (v *viewport) drawLanding(canvas *render.Canvas) {
	const steps, radius = 32, 24
	file := v.shell.DraggedFile()
	if file == "" || !v.takes(file) || v.GUI.WidgetAt(v.hand.at.Add(v.stage.Corner())) != v.area {
		return
	}
	point, normal := v.landing(v.hand.at)
	turn, size := geom.RotationBetween(geom.V3(0, 0, 1), normal), radius*v.view.Unit(point)
	v.points = v.points[:0]
	for i := range steps {
		sin, cos := geom.Sincos(2 * math.Pi * float32(i) / steps)
		at, _ := v.view.Project(point.Add(turn.Rotate(geom.V3(cos, sin, 0).Mul(size))))
		v.points = append(v.points, at)
	}
	center, _ := v.view.Project(point)
	canvas.Polygon(v.points, gizmo.Faded(look.Accent, 0.3), 0)
	canvas.Polygon(v.points, look.Accent, 2)
	canvas.Circle(center, 3, look.Text, 0)
}
