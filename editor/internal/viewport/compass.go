package viewport

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

// The compass shows the world's axes in the top right corner. Its sizes are in pixels.
const (
	compassRadius = 42
	compassArm    = 30
	knobRadius    = 9
	captionHeight = 18
)

// knob is the end of an axis.
type knob struct {
	side    int // as sides lists them
	at      geom.Vec2
	towards float32 // the eye, from -1 to 1
}

func (v *viewport) compassCenter() geom.Vec2 {
	return geom.V2(v.view.Size.X-compassRadius-10, compassRadius+8)
}

// knobs lists them from far to near.
func (v *viewport) knobs() (knobs [6]knob) {
	for i := range knobs {
		axis := gizmo.WorldAxes()[i/2].Mul(float32(1 - i%2*2))
		knobs[i] = knob{i, v.compassCenter().Add(geom.V2(axis.Dot(v.view.Right), -axis.Dot(v.view.Up)).Mul(compassArm)), axis.Dot(v.view.Back)}
	}
	slices.SortFunc(knobs[:], func(a, b knob) int { return cmp.Compare(a.towards, b.towards) })
	return knobs
}

func (v *viewport) knobAt(at geom.Vec2) int {
	side := -1
	for _, k := range v.knobs() {
		if k.at.Distance(at) <= knobRadius+1 {
			side = k.side
		}
	}
	return side
}

func (v *viewport) onCaption(at geom.Vec2) bool {
	at = at.Sub(v.compassCenter())
	return max(at.X, -at.X) <= compassRadius && at.Y > compassRadius && at.Y <= compassRadius+captionHeight+2
}

func (v *viewport) onCompass(at geom.Vec2) bool {
	return !v.camera.Flat && (at.Distance(v.compassCenter()) <= compassRadius || v.onCaption(at))
}

// clickCompass looks from a knob's side, or from the other if it does so already.
func (v *viewport) clickCompass(at geom.Vec2) {
	switch side := v.knobAt(at); {
	case v.onCaption(at):
		v.camera.toggleProjection()
	case side >= 0 && side == v.camera.side():
		v.camera.lookFrom(sides()[side^1])
	case side >= 0:
		v.camera.lookFrom(sides()[side])
	}
}

func (v *viewport) drawCompass(canvas *render.Canvas) {
	if v.camera.Flat {
		return
	}
	center, lit, plate, ink := v.compassCenter(), -1, float32(0.25), look.Muted
	if h := &v.hand; h.pointing() && v.onCompass(h.at) {
		if lit, plate = v.knobAt(h.at), 0.5; v.onCaption(h.at) {
			ink = look.Accent
		}
	}
	canvas.Circle(center, compassRadius, gizmo.Faded(look.Backdrop, plate), 0)
	centred := render.TextStyle{Align: render.AlignCenter}
	for _, k := range v.knobs() {
		color := gizmo.AxisColor(k.side/2).Lerp(look.Panel, 0.2*(1-k.towards))
		if k.side%2 == 0 {
			canvas.Line(center, k.at, 2, color)
			canvas.Circle(k.at, knobRadius, color, 0)
			canvas.StyledText("XYZ"[k.side/2:][:1], k.at.X, k.at.Y-6.5, 11, geom.RGB(0, 0, 0), centred)
		} else {
			canvas.Circle(k.at, knobRadius-2, color.Lerp(look.Backdrop, 0.6), 0)
			canvas.Circle(k.at, knobRadius-2, color, 1.5)
		}
		if k.side == lit {
			canvas.Circle(k.at, knobRadius+1, geom.RGB(1, 1, 1), 1.5)
		}
	}
	caption := "Perspective"
	if side := v.camera.side(); v.camera.parallel() && side >= 0 {
		caption = sides()[side].name
	} else if v.camera.parallel() {
		caption = "Orthographic"
	}
	top := center.Y + compassRadius + 2
	canvas.RoundRect(center.X-compassRadius, top, 2*compassRadius, captionHeight, captionHeight/2, gizmo.Faded(look.Backdrop, 0.7), 0)
	canvas.StyledText(caption, center.X, top+2, 11, ink.Lerp(look.Text, 0.5), centred)
}
