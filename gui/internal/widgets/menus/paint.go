package menus

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

const (
	separatorHeight = 9
	markGap         = 4  // between a mark and the text
	shortcutGap     = 24 // between the text and a shortcut
)

// mood is how an item looks.
type mood uint8

const (
	normal mood = iota
	lit
	pushed
	opened
	disabled
)

// The states of a mood, the best first.
var states = [...][]string{
	normal:   {"EnabledNormal"},
	lit:      {"EnabledHover", "EnabledNormal"},
	pushed:   {"EnabledPushed", "EnabledHover", "EnabledNormal"},
	opened:   {"EnabledPopupOpen", "EnabledHover", "EnabledNormal"},
	disabled: {"DisabledNormal", "EnabledNormal"},
}

func (it *Item) mood() mood {
	l, sub := it.list(), it.Submenu()
	switch {
	case it.w.Disabled():
		return disabled
	case sub != nil && sub.w.IsPopup():
		return opened
	case it.w.Pressed() && it.w.Hovered():
		return pushed
	case l != nil && l.current == it, l == nil && it.w.Hovered():
		return lit
	}
	return normal
}

// Caption implements [ui.Captioner], so that not even a layout's text is markup.
func (it *Item) Caption() skin.Text { return skin.Text{String: it.w.Text()} }

// size returns what the item needs, without a mark and a shortcut.
func (it *Item) size() geom.Vec2 {
	it.w.ContentSize() // so that the core reports when it changes
	return it.Measure()
}

// Measure implements [ui.Measurer].
func (it *Item) Measure() geom.Vec2 {
	w := it.w
	switch {
	case it.separator:
		return geom.V2(separatorHeight, separatorHeight)
	case it.Submenu() != nil && it.bar() == nil && w.Look().HasArea("HasPopupContentSize"):
		return w.NamedArea("HasPopupContentSize").Size()
	case w.Look().HasArea("ContentSize"):
		return w.NamedArea("ContentSize").Size()
	}
	return geom.V2(w.Font().Extent(w.Text()), w.Font().Spacing).Add(w.Padding().Mul(2))
}

// Arrange implements [ui.Arranger]. An open submenu follows the item.
func (it *Item) Arrange() {
	if sub := it.Submenu(); sub != nil && sub.w.IsPopup() {
		sub.w.Relayout()
	}
}

func (it *Item) shortcutWidth() float32 {
	if it.shortcut.text == "" {
		return 0
	}
	return shortcutGap + it.w.Font().Extent(it.shortcut.text)
}

func (it *Item) setGutter(width float32) {
	if width != it.gutter {
		it.gutter = width
		it.w.Repaint()
	}
}

// ink returns the colour of the text in a mood.
func (it *Item) ink(m mood) skin.Corners {
	usual := it.w.ColourProperty("NormalTextColour", 0xFFFFFFFF)
	switch m {
	case disabled:
		return it.w.ColourProperty("DisabledTextColour", 0xFF7F7F7F)
	case lit, pushed:
		return it.w.ColourProperty("HoverTextColour", usual[0])
	}
	return usual
}

// Paint implements [ui.Painter]. CEGUI's looks know no marks, shortcuts or
// separators, so those are drawn in the colour of the look's text.
func (it *Item) Paint(p *skin.Painter) {
	w, mood := it.w, it.mood()
	box, ink := w.Bounds(), it.ink(mood)
	if it.separator {
		if y := skin.Round(box.Max.Y/2) - 1; !p.State("Separator") {
			p.Fill(skin.R(markGap, y, box.Max.X-markGap, y+1), it.ink(disabled))
		}
		return
	}
	if it.gutter > 0 {
		p.SetCaption(skin.Text{})
	}
	p.State(w.FirstState(states[mood]...))
	p.ResetCaption()
	if it.menu() == nil {
		return
	}
	inset := max(w.NamedArea("ContentSize").Width()-w.Font().Extent(w.Text()), 0) / 2
	text := skin.R(skin.Round(inset), 0, box.Max.X-max(inset, markGap), box.Max.Y)
	if it.gutter > 0 {
		it.paintMark(p, skin.R(max(text.Min.X-markGap/2, markGap/2), 0, text.Min.X+it.gutter-markGap*3/2, box.Max.Y), ink)
		text.Min.X += it.gutter
		p.Text(it.Caption(), w.Font(), text, cegui.Start, cegui.Centre, ink)
	}
	switch {
	case it.Submenu() == nil:
		if mood == normal {
			ink = w.ColourProperty("ShortcutColour", ink[0])
		}
		p.Text(skin.Text{String: it.shortcut.text}, w.Font(), text, cegui.End, cegui.Centre, ink)
	case mood == opened:
		p.State("PopupOpenIcon")
	case mood == lit:
		p.State(w.FirstState("PopupHoverIcon", "PopupClosedIcon"))
	default:
		p.State("PopupClosedIcon")
	}
}

func (it *Item) paintMark(p *skin.Painter, box ui.Rect, ink skin.Corners) {
	switch {
	case it.checked && it.group != 0:
		it.drawMark(p, "Carina/Dot", box, ink)
	case it.checked:
		it.drawMark(p, "Carina/Check", box, ink)
	case it.w.Disabled():
		it.drawMark(p, it.icon, box, skin.Solid(0x60FFFFFF))
	default:
		it.drawMark(p, it.icon, box, skin.White)
	}
}

// drawMark draws an image in the middle of a box, made smaller if it does not fit.
func (it *Item) drawMark(p *skin.Painter, image string, box ui.Rect, ink skin.Corners) {
	img := it.w.Context().Library().Image(image)
	if img == nil {
		if image != "" && image == it.icon {
			it.w.Context().Warn("%s: there is no image %q", it.w.Path(), image)
		}
		return
	}
	size := img.Size.Mul(min(1, box.Width()/img.Size.X, box.Height()/img.Size.Y))
	p.Image(img, skin.At(box.Min.Add(box.Size().Sub(size).Mul(0.5)), size), ink)
}
