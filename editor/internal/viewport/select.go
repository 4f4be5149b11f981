package viewport

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
)

// click selects what is at a pixel: first the whole that it is a part of, and with each
// further click the next part within. With toggle, it adds to the selection or takes away.
func (v *viewport) click(at geom.Vec2, toggle bool) {
	hit := v.iconAt(at)
	if hit.IsZero() {
		hit, _, _ = v.surfaceAt(at)
	}
	if hit.IsZero() {
		if !toggle {
			v.Select()
		}
		return
	}
	chain, deepest := v.wholes(hit), -1
	for i, e := range chain {
		if v.Selected(e) {
			deepest = i
		}
	}
	switch selection := slices.Clone(v.Selection()); {
	case toggle && deepest >= 0:
		v.Select(slices.DeleteFunc(selection, func(e ecs.Entity) bool { return e == chain[deepest] })...)
	case toggle:
		v.Select(append(selection, chain[0])...)
	case len(selection) > 1:
		v.Select(chain[max(deepest, 0)])
	default:
		v.Select(chain[min(deepest+1, len(chain)-1)])
	}
}

// selectWithin selects the objects that lie wholly inside a rectangle, so that it can be
// drawn across a floor. An instance or a model is one object.
func (v *viewport) selectWithin(from, to geom.Vec2, add bool) {
	low, high := from.Min(to), from.Max(to)
	holds := func(p geom.Vec3) bool {
		at, ok := v.view.Project(p)
		return ok && at.X >= low.X && at.Y >= low.Y && at.X <= high.X && at.Y <= high.Y
	}
	var found []ecs.Entity
	inside, known := map[ecs.Entity]bool{}, boxes{}
	v.visit(func(ecs.Entity) bool { return true }, func(p piece) {
		whole := v.wholes(p.owner)[0]
		was, met := inside[whole]
		if met && !was {
			return
		} else if !met {
			found = append(found, whole)
		}
		outside := func(at geom.Vec3) bool { return !holds(p.place.Point(at)) }
		corners := cornersOf(known.of(&p))
		inside[whole] = len(p.positions) > 0 && (!slices.ContainsFunc(corners[:], outside) || !slices.ContainsFunc(p.positions, outside))
	})
	found = slices.DeleteFunc(found, func(e ecs.Entity) bool { return !inside[e] })
	if v.Icons {
		v.survey()
		for _, e := range v.icons.bearers {
			if !holds(v.placeOf(e)) {
				continue
			}
			whole := v.wholes(e)[0]
			if _, draws := inside[whole]; !draws {
				found = append(found, whole)
			}
		}
	}
	if add {
		found = slices.Concat(v.Selection(), found)
	}
	v.Select(found...)
}

func (v *viewport) drawBand(canvas *render.Canvas) {
	if h := &v.hand; h.job == selecting && h.dragged {
		low := h.start.Min(h.at)
		size := h.start.Max(h.at).Sub(low)
		canvas.Rect(low.X, low.Y, size.X, size.Y, gizmo.Faded(look.Accent, 0.18))
		canvas.RoundRect(low.X, low.Y, size.X, size.Y, 0, look.Accent, 1)
	}
}
