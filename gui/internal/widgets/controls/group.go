package controls

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const groupPanePart = "__auto_contentpane__"

// Group is a frame with a caption around its children.
type Group struct{ w *ui.Widget }

func groupClass() *ui.Class {
	return &ui.Class{Name: "CEGUI/GroupBox", New: func(w *ui.Widget) ui.Behaviour { return &Group{w} }}
}

// Pane implements [ui.PaneOwner].
func (g *Group) Pane(*ui.Widget) *ui.Widget { return g.w.Part(groupPanePart) }

// inside returns what holds the children, and how much smaller than the group their room is.
func (g *Group) inside() (pane *ui.Widget, frame geom.Vec2) {
	look := g.w.Look()
	if pane = g.w.Part(groupPanePart); pane != nil && look != nil {
		for i := range look.Children {
			if part := &look.Children[i]; part.Name == groupPanePart {
				return pane, g.w.Size().Sub(look.Place(&part.Area, g.w).Size()).Max(geom.Vec2{})
			}
		}
	}
	return g.w, inset(g.w, "inner_rect")
}

// Measure implements [ui.Measurer]: the children or the caption, and the frame.
func (g *Group) Measure() geom.Vec2 {
	pane, frame := g.inside()
	size := wanted(pane, 0)
	size.X = max(size.X, g.w.TextSize(g.w.Caption(), 0).X)
	return size.Add(frame)
}

// HeightFor implements [ui.Folder].
func (g *Group) HeightFor(width float32) float32 {
	pane, frame := g.inside()
	return wanted(pane, max(width-frame.X, 1)).Y + frame.Y
}

// inset returns how much smaller than w one of its look's areas is.
func inset(w *ui.Widget, area string) geom.Vec2 {
	return w.Size().Sub(w.NamedArea(area).Size()).Max(geom.Vec2{})
}

// wanted returns the size of a pane that holds all of its children. Texts wrap for a
// pane of some width, unless that is 0.
func wanted(pane *ui.Widget, width float32) (size geom.Vec2) {
	for _, child := range pane.Children() {
		if !child.IsPart() && child.Visible() && !child.Lifted() {
			size = size.Max(least(child, width))
		}
	}
	return size
}

// least returns the room that a child needs. Where its size is a share of that room,
// it is what makes the share hold its content.
func least(child *ui.Widget, width float32) geom.Vec2 {
	size, given := child.BoxIn(ui.Rect{}).Size(), child.Area().Size
	corner := child.Area().Position.Of(geom.Vec2{}).Max(geom.Vec2{})
	need := size.Add(corner)
	if given.X.Scale > 0 {
		need.X = max(need.X, (child.ContentSize().X-given.X.Offset)/given.X.Scale)
	}
	if width > 0 {
		size = child.BoxIn(ui.Rect{Max: geom.V2(width, 0)}).Size()
		need.Y = size.Y + corner.Y
	} else if given.X.Scale > 0 {
		size.X = 0
		if given.Y == (ui.Dim{}) {
			need.Y = child.ContentSize().Y + corner.Y
		}
	}
	if given.Y.Scale > 0 {
		need.Y = max(need.Y, (child.ContentHeight(size.X)-given.Y.Offset)/given.Y.Scale)
	}
	return need
}
