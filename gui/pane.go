package gui

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

// ScrollPane shows a part of its children, with scroll bars as it needs them. A
// child's percentages are of the view.
type ScrollPane struct{ Widget }

func (s ScrollPane) pane() *controls.ScrollPane { return s.w.Behaviour.(*controls.ScrollPane) }

// Scroll returns how many pixels lie to the left of the view and above it.
func (s ScrollPane) Scroll() geom.Vec2 {
	s.w.Context().Layout()
	return sampled(s.Widget, "scroll", s.pane().Offset())
}

// SetScroll moves the view, no further than the children go.
func (s ScrollPane) SetScroll(to geom.Vec2) { s.pane().SetOffset(to) }

// MaxScroll returns how far it can scroll.
func (s ScrollPane) MaxScroll() geom.Vec2 {
	s.w.Context().Layout()
	return sampled(s.Widget, "maxScroll", geom.V2(float32(s.pane().Horz.End()), float32(s.pane().Vert.End())))
}

// FollowEnd reports whether a view at the bottom stays there as the children grow.
func (s ScrollPane) FollowEnd() bool { return s.flag("EndLockEnabled") }

// SetFollowEnd makes a view at the bottom stay there as the children grow, as a chat wants.
func (s ScrollPane) SetFollowEnd(on bool) { s.setFlag("EndLockEnabled", on) }

// OnChanged calls a function when it has scrolled. See [Widget.On].
func (s ScrollPane) OnChanged(call func()) (cancel func()) { return s.hear(ui.Changed, call) }

// Tabs shows one of its children, its pages, at a time. A page's text is its tab's,
// and a page that is not enabled cannot be chosen by the user.
type Tabs struct{ Widget }

func (t Tabs) tabs() *controls.Tabs {
	t.p.settle()
	return t.w.Behaviour.(*controls.Tabs)
}

// Selected returns the index of the page that shows, or -1 if it has none.
func (t Tabs) Selected() int { return sampled(t.Widget, "selected", t.tabs().Selected()) }

// SetSelected shows a page. One that is not there yet shows if it is added before the next layout.
func (t Tabs) SetSelected(index int) { t.tabs().Select(index) }

// Page returns the page that shows, or the zero Widget.
func (t Tabs) Page() Widget { return t.p.sampledWidget(t.Path()+".page", t.p.handle(t.tabs().Page())) }

// Select shows one of its children.
func (t Tabs) Select(page Widget) error {
	if !page.Alive() || !t.tabs().SelectPage(page.w) {
		return fmt.Errorf("that is not one of the pages of %s", t.Path())
	}
	return nil
}

// OnChanged calls a function when another page shows. See [Widget.On].
func (t Tabs) OnChanged(call func(index int)) (cancel func()) {
	return hearValue(t.Widget, ui.Changed, call)
}

// GroupBox is a frame around its children, with its text as a caption.
type GroupBox struct{ Widget }

func (p *Plugin) registerPanes() {
	pane := define[ScrollPane](p, class{
		Name: "ScrollPane", Base: baseClass, Type: "ScrollablePane", Is: behaves[*controls.ScrollPane],
		Doc: "A view of a part of its children, with scroll bars as it needs them.",
	})
	pane.property("scroll", "How many pixels lie to the left of the view and above it.", ScrollPane.Scroll, ScrollPane.SetScroll)
	pane.property("maxScroll", "How far it can scroll.", ScrollPane.MaxScroll, nil)
	pane.property("followEnd", "Whether a view at the bottom stays there as the children grow.", ScrollPane.FollowEnd, ScrollPane.SetFollowEnd)
	pane.signal("changed()", "It has scrolled.")

	tabs := define[Tabs](p, class{
		Name: "Tabs", Base: baseClass, Type: "TabControl", Is: behaves[*controls.Tabs],
		Doc: "Pages, of which one shows. Each child is a page, and its text is its tab's.",
	})
	tabs.property("selected", "The index of the page that shows, or -1.", Tabs.Selected, Tabs.SetSelected)
	tabs.method("page()", "Returns the page that shows, or null.", Tabs.Page)
	tabs.method("select(page)", "Shows one of its children.", Tabs.Select)
	tabs.signal("changed(index)", "Another page shows.")

	define[GroupBox](p, class{
		Name: "GroupBox", Base: baseClass, Type: "GroupBox",
		Is:  func(w *ui.Widget) bool { return behaves[*controls.Group](w) || drawnAs(w, "GroupBox") },
		Doc: "A frame around its children, with its text as a caption.",
	})
}
