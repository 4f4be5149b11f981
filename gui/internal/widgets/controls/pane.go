package controls

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const containerPart = "__auto_container__"

// reach returns the rectangle around the corner of a pane of some size and the
// children that show in it.
func reach(pane *ui.Widget, room geom.Vec2) (all ui.Rect) {
	for _, child := range pane.Children() {
		if child.IsPart() || !child.Visible() || child.Lifted() {
			continue
		}
		box := child.BoxIn(ui.Rect{Max: room})
		all = ui.Rect{Min: all.Min.Min(box.Min), Max: all.Max.Max(box.Max)}
	}
	return all
}

// ScrollPane shows a part of its children. Their areas are relative to the view.
// It emits [ui.Changed] when it scrolls.
type ScrollPane struct {
	Scroller
	w               *ui.Widget
	container       *ui.Widget
	content         ui.Rect // in the container's coordinates
	automatic       bool    // the content follows the children
	steps, overlaps geom.Vec2
}

func scrollPaneClass() *ui.Class {
	position := func(name string, axis func(*ScrollPane) *Axis) ui.Property {
		return number(name, func(p *ScrollPane) float64 { return axis(p).bar().Share() },
			func(p *ScrollPane, to float64) { axis(p).bar().SetShare(to) })
	}
	return &ui.Class{
		Name: "CEGUI/ScrollablePane",
		New: func(w *ui.Widget) ui.Behaviour {
			return &ScrollPane{w: w, automatic: true, steps: geom.V2(0.1, 0.1), overlaps: geom.V2(0.01, 0.01)}
		},
		Properties: append(ScrollerProperties(func(p *ScrollPane) *Scroller { return &p.Scroller }),
			ui.BoolField("ContentPaneAutoSized", func(p *ScrollPane) *bool { return &p.automatic }),
			ui.Value("ContentArea", parseRect, formatRect,
				func(p *ScrollPane) ui.Rect { return p.content }, func(p *ScrollPane, r ui.Rect) { p.content = r }),
			ui.NumberField("HorzStepSize", func(p *ScrollPane) *float32 { return &p.steps.X }),
			ui.NumberField("VertStepSize", func(p *ScrollPane) *float32 { return &p.steps.Y }),
			ui.NumberField("HorzOverlapSize", func(p *ScrollPane) *float32 { return &p.overlaps.X }),
			ui.NumberField("VertOverlapSize", func(p *ScrollPane) *float32 { return &p.overlaps.Y }),
			position("HorzScrollPosition", func(p *ScrollPane) *Axis { return &p.Horz }),
			position("VertScrollPosition", func(p *ScrollPane) *Axis { return &p.Vert }),
			ui.Bool("EndLockEnabled", func(p *ScrollPane) bool { return p.Vert.EndLock() },
				func(p *ScrollPane, on bool) { p.Vert.SetEndLock(on) }),
		),
	}
}

func parseRect(text string) (r ui.Rect, err error) {
	err = parseLabelled(text, []string{"l:", "t:", "r:", "b:"}, &r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y)
	return ui.Rect{Min: r.Min.Min(r.Max), Max: r.Min.Max(r.Max)}, err
}

func formatRect(r ui.Rect) string {
	n := ui.FormatNumber
	return fmt.Sprintf("l:%s t:%s r:%s b:%s", n(r.Min.X), n(r.Min.Y), n(r.Max.X), n(r.Max.Y))
}

// Init implements [ui.Initer].
func (p *ScrollPane) Init() {
	p.Scroller.Init(p.w)
	p.Scrolled = func() {
		p.w.Relayout()
		p.w.Emit(ui.Changed)
	}
	for _, bar := range [...]*ScrollBar{p.Horz.part, p.Vert.part} {
		if bar != nil {
			bar.w.SetNonClient(true)
		}
	}
	if p.container = p.w.Part(containerPart); p.container == nil {
		p.container = p.w.AddPart("DefaultWindow", containerPart)
	}
	if p.container != nil {
		p.container.SetClipsChildren(false)
		p.container.SetNonClient(false)
		p.container.Lower()
	}
}

// Pane implements [ui.PaneOwner].
func (p *ScrollPane) Pane(*ui.Widget) *ui.Widget { return p.container }

// ClientArea implements [ui.ClientAreaer].
func (p *ScrollPane) ClientArea() ui.Rect { return p.View }

// room returns the size that children are placed in, for a view.
func (p *ScrollPane) room(view geom.Vec2) geom.Vec2 {
	size := view.Sub(p.w.Padding().Mul(2)).Max(geom.Vec2{})
	return geom.V2(skin.Round(size.X), skin.Round(size.Y))
}

// Arrange implements [ui.Arranger].
func (p *ScrollPane) Arrange() {
	if p.container == nil {
		return
	}
	padding, corner := p.w.Padding(), p.content.Min
	view := p.Fit("ViewableArea", func(view geom.Vec2) geom.Vec2 {
		if p.automatic {
			p.content = reach(p.container, p.room(view))
		}
		p.Horz.Step, p.Vert.Step = max(1, view.X*p.steps.X), max(1, view.Y*p.steps.Y)
		return p.content.Size().Add(padding.Mul(2))
	})
	p.Horz.bar().overlap, p.Vert.bar().overlap = float64(view.Width()*p.overlaps.X), float64(view.Height()*p.overlaps.Y)
	if grown := corner.Sub(p.content.Min); grown != (geom.Vec2{}) {
		// What shows stays in its place when the content grows up or to the left.
		p.Horz.bar().move(float64(grown.X))
		p.Vert.bar().move(float64(grown.Y))
	}
	p.container.Place(skin.At(view.Min.Add(padding).Add(p.w.Shift()).Sub(p.Offset()).Sub(p.content.Min), p.room(view.Size())))
}

// Reveal implements [ui.Revealer].
func (p *ScrollPane) Reveal(r ui.Rect) {
	r, padding := r.Move(p.Offset().Sub(p.View.Min)), p.w.Padding()
	p.Scroller.Reveal(ui.Rect{Min: r.Min.Sub(padding), Max: r.Max.Add(padding)})
}
