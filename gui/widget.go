package gui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Widget is the handle of any widget. The handles of the classes embed it, and all
// can be copied and compared. The zero Widget stands for none, and has only Alive
// and Entity. A destroyed widget's methods do no harm.
//
// What a tick or a handler reads through a handle is recorded input.
type Widget struct{ *node }

// Text returns its text, which for markup is what shows of it.
func (w Widget) Text() string {
	text := w.w.RichText()
	if text.Markup {
		text.String = w.w.Font().Plain(text)
	}
	return sampledSecret(w, "text", text.String)
}

// SetText sets a text that is shown as it is, so it is safe for what players write.
func (w Widget) SetText(text string) { w.w.SetText(text) }

// Markup returns its text as markup.
func (w Widget) Markup() string {
	if text := w.w.RichText(); !text.Markup {
		return sampledSecret(w, "markup", skin.EscapeMarkup(text.String))
	}
	return sampledSecret(w, "markup", w.w.Text())
}

// SetMarkup sets a text with tags, such as [colour='FFFF0000']. See [Escape].
func (w Widget) SetMarkup(text string) {
	_, typed := w.w.Behaviour.(ui.Typer)
	w.w.SetRichText(skin.Text{String: text, Markup: !typed})
}

// Escape returns markup that shows a text as it is. It leaves out the invisible
// characters that would change the direction of what follows.
func Escape(text string) string { return skin.EscapeMarkup(undirected(text)) }

// undirected drops Unicode's directional embeddings, overrides and isolates.
func undirected(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' {
			return -1
		}
		return r
	}, text)
}

// Visible reports whether the widget itself is set to show.
func (w Widget) Visible() bool { return sampled(w, "visible", w.w.Visible()) }

// SetVisible shows or hides it, with all that is in it.
func (w Widget) SetVisible(on bool) { w.w.SetVisible(on) }

// Showing reports whether it and all that it is in are visible, and the node that
// they follow, if any, is in view.
func (w Widget) Showing() bool { return sampled(w, "showing", w.w.Showing() && !w.away()) }

// Enabled reports whether the widget itself is set to take input.
func (w Widget) Enabled() bool { return sampled(w, "enabled", w.w.Enabled()) }

// SetEnabled enables or disables it, with all that is in it.
func (w Widget) SetEnabled(on bool) { w.w.SetEnabled(on) }

// Alpha returns its opacity, from 0 to 1.
func (w Widget) Alpha() float32 { return sampled(w, "alpha", w.w.Alpha()) }

// SetAlpha fades it, with all that is in it.
func (w Widget) SetAlpha(alpha float32) { w.w.SetAlpha(alpha) }

// Tooltip returns the text that shows when the pointer rests on it.
func (w Widget) Tooltip() string { return sampled(w, "tooltip", w.w.Tooltip()) }

// SetTooltip sets that text.
func (w Widget) SetTooltip(text string) { w.w.SetTooltip(text) }

// Font returns the name of its font, or "" for the default.
func (w Widget) Font() string { return w.text("Font") }

// SetFont names a font that a skin has loaded, or with "" the default.
func (w Widget) SetFont(name string) error {
	if err := w.p.checkFont(name); err != nil {
		return err
	}
	w.w.SetFont(name)
	return nil
}

// Skin returns the skin of the widgets that are made in it, or "" for the default one.
func (w Widget) Skin() string { return w.text("Skin") }

// SetSkin makes the widgets that are made in it from now on take a skin's types in place
// of the default skin's: with "Steel", a button is a "Steel/Button" if there is that type.
// Their default font is then "Steel/Sans", if there is that.
func (w Widget) SetSkin(name string) { w.w.SetSkin(name) }

// FontSize returns the size of its text, in pixels to the em.
func (w Widget) FontSize() float32 {
	font := w.w.Font()
	size := font.Em.Y
	if font.Face == nil {
		size = font.Height
	}
	return sampled(w, "fontSize", cmp.Or(w.w.NumberProperty("FontSize", 0), size))
}

// SetFontSize sets that, up to 1024. With 0 it is the font's own.
func (w Widget) SetFontSize(pixels float32) { w.must("FontSize", ui.FormatNumber(pixels)) }

// Outline returns the width of the line round its letters.
func (w Widget) Outline() float32 { return sampled(w, "outline", w.w.Outline()) }

// SetOutline draws a line of up to 16 pixels round its letters, which keeps them readable over any scene.
func (w Widget) SetOutline(pixels float32) { w.must("Outline", ui.FormatNumber(pixels)) }

// OutlineColor returns the colour of that line.
func (w Widget) OutlineColor() geom.Color { return w.colorOf("OutlineColour") }

// SetOutlineColor sets that colour.
func (w Widget) SetOutlineColor(c geom.Color) { w.must("OutlineColour", colorText(c)) }

// Closable reports whether Escape and a gamepad's B close it while it is modal, as they do at first.
func (w Widget) Closable() bool { return w.flag("Closable") }

// SetClosable sets that, and whether a window has a close button.
func (w Widget) SetClosable(on bool) { w.setFlag("Closable", on) }

// Close hides it and signals that, as a window's close button does.
func (w Widget) Close() { w.w.Close() }

// OnClosed calls a function when it is closed or leaves the stack of screens. See [Widget.On].
func (w Widget) OnClosed(call func()) (cancel func()) { return w.hear(ui.Closed, call) }

// ID returns the number that [Widget.ByID] finds it by.
func (w Widget) ID() uint32 { return w.w.ID() }

// SetID sets that number.
func (w Widget) SetID(id uint32) { w.must("ID", fmt.Sprint(id)) }

// Modal reports whether it takes all input while it shows.
func (w Widget) Modal() bool { return sampled(w, "modal", w.w.Modal()) }

// SetModal makes it, whenever it shows, dim all that is behind it and take all input.
func (w Widget) SetModal(on bool) { w.w.SetModal(on) }

// Navigable reports whether keys and gamepads enter it by themselves.
func (w Widget) Navigable() bool { return w.text("Navigable") == "true" }

// SetNavigable makes Tab, the arrows and a gamepad enter it while it shows, as a menu
// wants. Otherwise they are the game's until a widget has the focus.
func (w Widget) SetNavigable(on bool) { w.w.SetNavigable(on) }

// Focus gives the keyboard to it, or to the first widget in it that takes keys.
func (w Widget) Focus() {
	w.p.settle()
	w.w.Focus()
}

// Focused reports whether it, or anything in it, has the keyboard.
func (w Widget) Focused() bool { return sampled(w, "focused", w.w.FocusedWithin()) }

// Hovered reports whether the pointer is over it, or over anything in it.
func (w Widget) Hovered() bool { return sampled(w, "hovered", w.w.HoveredWithin()) }

// Raise puts it in front of its siblings.
func (w Widget) Raise() { w.w.Raise() }

// Lower puts it behind its siblings.
func (w Widget) Lower() { w.w.Lower() }

// Reveal scrolls the panes that it is in to show it.
func (w Widget) Reveal() { w.w.ScrollIntoView() }

// Order returns its place among its siblings, for containers and for Tab.
func (w Widget) Order() int { return sampled(w, "order", w.w.Index()) }

// SetOrder moves it among its siblings.
func (w Widget) SetOrder(index int) { w.w.SetIndex(index) }

// Property returns any of its class's or its look's properties, as a layout spells them.
func (w Widget) Property(name string) (string, error) {
	text, ok := w.w.Property(name)
	if !ok {
		return "", fmt.Errorf("%s has no property %q%s", w.w.Type(), name, w.w.PropertyHint(name))
	}
	if strings.HasSuffix(name, "Text") && name != "MaskText" {
		return sampledSecret(w, name, text), nil
	}
	return sampled(w, name, text), nil
}

// SetProperty sets any of those. Text is never markup here.
func (w Widget) SetProperty(name, text string) error { return w.w.SetProperty(name, text) }

// PropertyNames lists those, sorted.
func (w Widget) PropertyNames() []string { return w.w.PropertyNames() }

// UserString returns what a layout's UserString element or SetUserString attached, or "".
func (w Widget) UserString(name string) string {
	value, _ := w.w.UserString(name)
	return sampled(w, "userString:"+name, value)
}

// SetUserString attaches a text under a name.
func (w Widget) SetUserString(name, value string) { w.w.SetUserString(name, value) }

// text returns a property that every widget has.
func (w Widget) text(name string) string {
	text, _ := w.w.Property(name)
	return sampled(w, name, text)
}

// must sets a property that every widget has to a value that is known to be good.
func (w Widget) must(name, text string) { w.p.app.Fail(w.w.SetProperty(name, text)) }
