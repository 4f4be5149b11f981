package gui

import (
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
)

var mouseButtons = map[string]ui.Button{"mouse:left": ui.ButtonLeft, "mouse:right": ui.ButtonRight, "mouse:middle": ui.ButtonMiddle}

// padKeys gives the keys that a gamepad's controls stand for.
var padKeys = map[string]string{
	"pad:up": "up", "pad:down": "down", "pad:left": "left", "pad:right": "right",
	"pad:-lefty": "up", "pad:+lefty": "down", "pad:-leftx": "left", "pad:+leftx": "right",
	"pad:a": "enter", "pad:b": "escape", "pad:y": "menu", "pad:leftbumper": "previous", "pad:rightbumper": "next",
}

// intercept gives the toolkit an event, and reports whether the game is not to have it.
func (p *Plugin) intercept(e input.Raw) bool {
	if p.pointer = e.Pointer; e.Kind == input.RawPointer {
		p.pointed = true
	}
	if p.ctx == nil {
		return false
	}
	p.fit()
	taken := p.route(e)
	// A handler of a key or a click may move the focus, and what is typed next must follow it.
	if p.dispatch() && (e.Kind == input.RawDown || e.Kind == input.RawUp) {
		inputx.Postpone(p.input)
	}
	return taken
}

func (p *Plugin) route(e input.Raw) (taken bool) {
	c, mods := p.ctx, ui.Mods{Shift: e.Shift, Ctrl: e.Ctrl || e.Super, Alt: e.Alt}
	switch e.Kind {
	case input.RawPointer:
		p.point(mods)
	case input.RawMotion:
		return p.hasPointer() && c.WantsPointer()
	case input.RawWheel:
		return p.point(mods) && c.Wheel(e.Delta, mods)
	case input.RawText:
		return c.Type(e.Stroke.Text)
	case input.RawFocusLost, input.RawUnplugged:
		c.ReleaseAll()
	case input.RawDown, input.RawRepeat, input.RawUp:
		if strings.HasPrefix(e.Control, "mouse:") {
			return p.routeButton(e, mods)
		}
		return p.routeKey(e, mods)
	}
	return false
}

// hasPointer reports whether there is a pointer to click with.
func (p *Plugin) hasPointer() bool {
	return p.lent || p.stage.Deaf || p.input.PointerMode() != input.PointerCaptured
}

// point tells the toolkit where the pointer is, and reports whether there is one.
func (p *Plugin) point(mods ui.Mods) bool {
	if !p.pointed || !p.hasPointer() {
		p.ctx.LosePointer()
		return false
	}
	p.ctx.MovePointer(p.pointer.Mul(1/p.scaleOn(false)), mods)
	return true
}

func (p *Plugin) routeButton(e input.Raw, mods ui.Mods) (taken bool) {
	button, known := mouseButtons[e.Control]
	switch {
	case !p.point(mods):
	case !known:
		return p.ctx.WantsPointer()
	case e.Kind == input.RawUp:
		p.ctx.Release(button, mods)
	default:
		return p.ctx.Press(button, mods)
	}
	return false
}

func (p *Plugin) routeKey(e input.Raw, mods ui.Mods) (taken bool) {
	k := ui.Key{Mods: mods, Name: e.Stroke.Key, Text: e.Stroke.Text, Word: e.Stroke.Word, Repeat: e.Kind == input.RawRepeat}
	if strings.HasPrefix(e.Control, "pad:") || strings.HasPrefix(e.Control, "joy:") {
		if k = (ui.Key{Name: padKeys[e.Control], Pad: true}); k.Name == "" {
			return e.Control != "pad:start" && p.ctx.Modal() != nil // Start must be able to end a pause
		}
	} else if k.Name == "" {
		k.Name = e.Control
	}
	if e.Kind == input.RawUp {
		p.ctx.KeyUp(k)
		return false
	}
	return p.ctx.KeyDown(k)
}

// WantsPointer reports whether the mouse is the interface's for now: over a widget,
// dragging one, or behind a modal one. Its buttons, wheel and motion then work no action.
func (p *Plugin) WantsPointer() bool {
	return recorded(p, "wantsPointer", p.ctx != nil && p.ctx.WantsPointer())
}

// WantsKeys reports whether keys are the interface's for now: an edit box has the
// focus, or a modal widget shows.
func (p *Plugin) WantsKeys() bool {
	return recorded(p, "wantsKeys", p.ctx != nil && p.ctx.WantsKeys())
}

// Focus returns the widget that has the keyboard, or the zero Widget.
func (p *Plugin) Focus() Widget { return p.sampledWidget("focus", p.whole(p.context().Focus())) }

// Blur takes the keyboard from the interface.
func (p *Plugin) Blur() { p.context().SetFocus(nil) }

// WidgetAt returns what a click at a point of the window would hit, or the zero Widget.
// The point is in window pixels, as [input.Plugin.Pointer] is.
func (p *Plugin) WidgetAt(at geom.Vec2) Widget {
	p.fit()
	return p.sampledWidget("widgetAt", p.whole(p.ctx.WidgetAt(at.Mul(1/p.scaleOn(p.ctx.Listening())))))
}

// whole returns a widget, or the one that it is a part of.
func (p *Plugin) whole(w *ui.Widget) Widget {
	if w != nil && w.IsPart() {
		w = w.Owner()
	}
	return p.handle(w)
}
