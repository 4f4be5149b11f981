package viewport

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// edit is a drag of a gizmo. Each frame's transforms are worked out from those at
// its start, so that no error builds up.
type edit struct {
	gizmo.Drag
	label    string
	gesture  *core.Gesture
	subjects []subject
	change   gizmo.Change
	written  gizmo.Change // what the world has
	readOut  string
	writing  bool // the world's change is this one's
}

type subject struct {
	e      ecs.Entity
	parent geom.Affine
	start  geom.TRS
}

// gizmo returns that of the selection: at the middle of the objects' origins, and with the last one's axes.
func (v *viewport) gizmo() (g gizmo.Gizmo, ok bool) {
	// The middle of a sample serves as well for a crowd, and keeps a frame short.
	const mostSampled = 1000
	g = gizmo.Gizmo{View: v.view, Tool: v.tool, Axes: gizmo.WorldAxes(), Flat: v.camera.Flat}
	var last ecs.Entity
	box, selection := geom.EmptyBox(), v.Selection()
	for i := len(selection) - 1; i >= 0; i -= 1 + len(selection)/mostSampled {
		if e := selection[i]; v.Scene.Transforms.Has(e) && !v.carried(e) {
			if box = box.Extend(v.placeOf(e)); last.IsZero() {
				last = e
			}
		}
	}
	if g.Origin = box.Center(); last.IsZero() || v.tool == gizmo.Select {
		return g, false
	}
	if s := v.subject(last); (v.Local || v.tool == gizmo.Scale) && s.parent.Determinant() != 0 {
		g.Axes = gizmo.LocalAxes(s.parent, s.start)
	}
	return g, g.Origin.IsFinite()
}

// carried reports whether an object moves with another that is selected.
func (v *viewport) carried(e ecs.Entity) bool {
	for e = v.World.Parent(e); v.Scene.Transforms.Has(e); e = v.World.Parent(e) {
		if v.Selected(e) {
			return true
		}
	}
	return false
}

func (v *viewport) subject(e ecs.Entity) subject {
	return subject{e, v.Scene.WorldOf(v.World.Parent(e)), geom.TRS(*v.Scene.Transforms.Read(e))}
}

func (v *viewport) handleAt(at geom.Vec2) gizmo.Handle {
	if g, ok := v.gizmo(); ok {
		return g.HandleAt(at)
	}
	return gizmo.None
}

func (v *viewport) beginEdit(at geom.Vec2) {
	g, ok := v.gizmo()
	if !ok {
		return
	}
	e := &edit{Drag: g.Grab(g.HandleAt(at), at), label: tools()[v.tool].name}
	for _, selected := range v.Selection() {
		if v.Scene.Transforms.Has(selected) && !v.carried(selected) {
			e.subjects = append(e.subjects, v.subject(selected))
		}
	}
	e.gesture = v.Begin(e.label)
	v.edit = e
}

// steps returns what a drag snaps to now.
func (v *viewport) steps() gizmo.Steps {
	if v.Snap == v.hand.ctrl {
		return gizmo.Steps{}
	}
	return gizmo.Steps{Metres: *v.stepOf(gizmo.Move), Degrees: v.Degrees, Factor: v.Factor}
}

func (v *viewport) stepOf(tool gizmo.Tool) *float32 {
	switch {
	case tool == gizmo.Rotate:
		return &v.Degrees
	case tool == gizmo.Scale:
		return &v.Factor
	case v.camera.Flat:
		return &v.Texels
	}
	return &v.Metres
}

// write gives the objects what the drag has come to.
func (v *viewport) write() {
	e := v.edit
	if e == nil || e.change == e.written {
		return
	}
	e.written, e.readOut, e.writing = e.change, e.Describe(e.change), true
	v.Fail(v.Change(e.label, func() error {
		for _, s := range e.subjects {
			if t := v.Scene.Transforms.Get(s.e); t != nil {
				*t = scene.Transform(e.Gizmo.Apply(e.change, s.parent, s.start))
				v.Scene.Teleport(s.e)
			}
		}
		return nil
	}))
	e.writing = false
}

func (v *viewport) endEdit(keep bool) {
	e := v.edit
	if v.edit = nil; e == nil {
		return
	}
	moved := slices.ContainsFunc(e.subjects, func(s subject) bool {
		t := v.Scene.Transforms.Read(s.e)
		return t == nil || geom.TRS(*t) != s.start
	})
	if keep && moved {
		e.gesture.End()
		return
	}
	// A running game has no steps to go back to.
	for _, s := range e.subjects {
		if t := v.Scene.Transforms.Get(s.e); t != nil {
			*t = scene.Transform(s.start)
		}
	}
	e.gesture.Cancel()
}

func (v *viewport) drawGizmo(canvas *render.Canvas) {
	if e := v.edit; e != nil {
		v.painter.PaintDrag(&e.Drag, e.change)
		v.drawNote(canvas, e.readOut, v.hand.at.Add(geom.V2(18, 18)))
	} else if g, ok := v.gizmo(); ok {
		lit := gizmo.None
		if v.hand.pointing() {
			lit = g.HandleAt(v.hand.at)
		}
		v.painter.Paint(&g, lit)
	}
}

// drawNote shows a line of text on a plate, as near to a corner as keeps it in view.
func (v *viewport) drawNote(canvas *render.Canvas, text string, corner geom.Vec2) {
	const size = 13
	pad := geom.V2(8, 4)
	plate := canvas.Measure(text, size).Add(pad.Mul(2))
	corner = corner.Min(v.view.Size.Sub(plate).Sub(pad)).Max(pad)
	corner = geom.V2(gizmo.Snap(corner.X, 1), gizmo.Snap(corner.Y, 1))
	canvas.RoundRect(corner.X, corner.Y, plate.X, plate.Y, 4, gizmo.Faded(look.Backdrop, 0.88), 0)
	canvas.Text(text, corner.X+pad.X, corner.Y+pad.Y, size, look.Text)
}
