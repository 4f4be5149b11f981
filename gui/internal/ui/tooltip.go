package ui

import (
	"cmp"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

const (
	tipFade     = 0.12 // seconds
	tipWarmth   = 0.4  // for so long after one tooltip, the next shows at once
	tipMaxWidth = 360  // pixels, where the look wraps text
	tipName     = "__auto_tooltip__"
)

// tipOffset is where a tooltip hangs from the pointer, clear of an arrow.
var tipOffset = geom.V2(12, 20)

type tip struct {
	widget    *Widget
	target    *Widget // whose text is shown or waited for
	text      string
	since     float64 // when the pointer came to rest
	shownAt   float64
	warmUntil float64
	staged    bool
	dismissed bool // until the target changes
}

func (t *tip) moved(now float64) { t.since = now }

// A Tipper has a plain tooltip for the place that is pointed at, such as a row.
// Where it returns "", the widget's own applies.
type Tipper interface{ Tip() string }

func (w *Widget) tipText() skin.Text {
	if t, ok := w.Behaviour.(Tipper); ok {
		if text := t.Tip(); text != "" {
			return skin.Text{String: text}
		}
	}
	return skin.Text{String: w.tooltip, Markup: w.tipMarkup}
}

// Tooltip returns the tooltip that shows, or nil.
func (c *Context) Tooltip() *Widget {
	if c.tip.widget.Visible() && !c.tip.widget.destroyed {
		return c.tip.widget
	}
	return nil
}

func (c *Context) hideTip() {
	c.tip.dismissed, c.tip.warmUntil = true, 0
	c.tip.widget.SetVisible(false)
}

// tipTarget returns the widget whose tooltip applies: the one under the pointer,
// or the one that keys have moved to.
func (c *Context) tipTarget() *Widget {
	w := c.mouse.hit
	if w == nil && c.keys.ring {
		w = c.keys.focus
	}
	for ; w != nil; w = w.bubble() {
		if w.tipText().String != "" {
			return w
		}
		if !w.inheritsTip {
			break
		}
	}
	return nil
}

func (c *Context) updateTip() {
	t, target, text := &c.tip, c.tipTarget(), ""
	if target != nil {
		text = target.tipText().String
	}
	if c.Tooltip() != nil {
		t.warmUntil = c.now + tipWarmth
	}
	if target != t.target || text != t.text {
		byPlace := target != nil && text != target.tooltip
		t.dismissed = t.dismissed && target == t.target && !byPlace
		t.target, t.text, t.since = target, text, c.now
		t.widget.SetVisible(false)
	}
	if target == nil || t.dismissed || c.mouse.held != 0 {
		return
	}
	if c.Tooltip() == nil {
		warm := c.now < t.warmUntil
		if !warm && c.now-t.since < float64(c.TooltipDelay) {
			return
		}
		if t.shownAt = c.now; warm {
			t.shownAt -= tipFade
		}
		if t.dismissed = !c.showTip(); t.dismissed {
			return
		}
	}
	t.widget.SetAlpha(float32((c.now - t.shownAt + 0.01) / tipFade))
}

// tipType returns the type for a widget's tooltip: the one that it names, or its
// own skin's, or the context's.
func (c *Context) tipType(w *Widget) string {
	for p := w; p != nil; p = p.parent {
		if p.tooltipType != "" {
			return p.tooltipType
		}
	}
	if own := w.Sibling("Tooltip"); own != "Tooltip" {
		return own
	}
	return cmp.Or(c.typeIn(w.wears, "Tooltip"), c.TooltipType)
}

func (c *Context) showTip() bool {
	t := &c.tip
	typ := c.tipType(t.target)
	if _, ok := c.mapping(typ); !ok {
		return false
	}
	if t.widget != nil && t.widget.typ != typ {
		t.widget.Destroy()
	}
	if t.widget == nil || t.widget.destroyed {
		if t.widget = c.root.AddPart(typ, tipName); t.widget == nil {
			return false
		}
		t.widget.setLayer(tipLayer)
	}
	w := t.widget
	t.staged = t.target.Staged()
	c.sortLifted()
	w.SetRichText(t.target.tipText())
	w.SetVisible(true)
	anchor := Rect{Min: c.mouse.at.Add(geom.V2(tipOffset.X, -4)), Max: c.mouse.at.Add(tipOffset)}
	if c.mouse.hit == nil {
		anchor = t.target.Rect()
	}
	w.PlaceBeside(anchor, w.tipSize(), true)
	return true
}

func (w *Widget) tipSize() geom.Vec2 {
	const roomy = 1000
	area, ok := w.look.AreaIn("TextArea", w, skin.R(0, 0, roomy, roomy))
	frame := geom.V2(roomy, roomy).Sub(area.Size())
	if !ok {
		frame = w.padding.Mul(2)
	}
	var width float32
	if w.wraps() {
		width = max(1, min(tipMaxWidth, w.Display().X)-frame.X)
	}
	return ceilVec(w.TextSize(w.text, width).Add(frame)).Add(geom.V2(1, 0))
}
