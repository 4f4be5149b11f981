package ui

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/preview"
)

// Host is the behaviour of a widget that shows another context, which gets no input.
type Host struct {
	// Guest returns the context, laid out, or nil.
	Guest  func() *Context
	Corner geom.Vec2 // of the guest's display
	// Under and Over paint what lies behind the guest and before it.
	Under, Over func(p *skin.Painter)

	w           *Widget
	handlers    preview.Handlers
	under, over skin.Drawing
}

// NewHost gives a plain widget the behaviour.
func NewHost(w *Widget, handlers preview.Handlers) *Host {
	h := &Host{w: w, handlers: handlers}
	w.Behaviour = h
	w.SetFocusMode(ClickFocus)
	w.SetPassThrough(false)
	return h
}

func (h *Host) draw(origin geom.Vec2, clip Rect) {
	if clip.Empty() {
		return
	}
	screen := h.w.ctx.screen
	h.Under(screen.Paint(&h.under, h.w, nil))
	screen.Add(&h.under, origin, clip, 1)
	if guest := h.Guest(); guest != nil {
		guest.screen = screen
		screen.Guest(guest.lib, origin.Add(h.Corner), clip, func() {
			display := guest.root.Bounds()
			guest.root.draw(geom.Vec2{}, display, 1)
			for _, w := range guest.lifted {
				if w.Showing() {
					w.draw(w.origin(), display, w.parent.shownAlpha())
				}
			}
		})
	}
	h.Over(screen.Paint(&h.over, h.w, nil))
	screen.Add(&h.over, origin, clip, 1)
}

// Pointer implements [PointerHandler].
func (h *Host) Pointer(p Pointer) bool {
	action := [...]preview.Action{
		PointerMove: preview.Moved, PointerDown: preview.Pressed, PointerUp: preview.Released,
		PointerCancel: preview.Cancelled, PointerLeave: preview.Left,
	}[p.Kind]
	h.handlers.Pointer(preview.Pointer{
		Action: action, At: p.At, Middle: p.Button == ButtonMiddle, Right: p.Button == ButtonRight,
		Clicks: p.Clicks, Shift: p.Shift, Alt: p.Alt,
	})
	return true
}

// Wheel implements [WheelHandler].
func (h *Host) Wheel(delta geom.Vec2) bool {
	h.handlers.Wheel(delta.Y, h.w.ctx.mouse.at.Sub(h.w.origin()))
	return true
}

// Key implements [KeyHandler].
func (h *Host) Key(k Key) bool { return !k.Pad && h.handlers.Key(k.Name, k.Text, k.Shift) }

// Cursor implements [Cursorer].
func (h *Host) Cursor(at geom.Vec2) Cursor {
	switch grip := h.handlers.Grip(at); {
	case grip.X != 0 && grip.Y != 0:
		return CursorSizeCorner
	case grip.X != 0:
		return CursorSizeH
	case grip.Y != 0:
		return CursorSizeV
	}
	return CursorArrow
}

// Front returns the widget in front at a point, whether or not the mouse would pass through it, or nil.
func (c *Context) Front(at geom.Vec2) *Widget {
	c.Layout()
	for _, w := range slices.Backward(c.lifted) {
		if w.Showing() {
			if hit := w.front(at, w.origin(), c.root.Bounds()); hit != nil {
				return hit
			}
		}
	}
	return c.root.front(at, geom.Vec2{}, c.root.Bounds())
}

// front prefers what can be seen to an empty sheet that lies over it.
func (w *Widget) front(at, origin geom.Vec2, allowed Rect) (sheet *Widget) {
	own, client, frame := w.clips(origin, allowed)
	for _, child := range slices.Backward(w.stack) {
		if child.hidden || child.layer != treeLayer {
			continue
		}
		clip := client
		if child.nonClient {
			clip = frame
		}
		if hit := child.front(at, origin.Add(child.box.Min), clip); hit != nil && hit.look != nil {
			return hit
		} else if sheet == nil {
			sheet = hit
		}
	}
	if sheet == nil && own.Contains(at) {
		return w
	}
	return sheet
}

// Geometry describes where w is, and why.
func (w *Widget) Geometry() preview.Box {
	r, a := w.Rect(), w.area
	length := func(d Dim) preview.Length { return preview.Length{Share: d.Scale, Pixels: d.Offset} }
	return preview.Box{
		Rect: preview.Rect(r), Base: preview.Rect(w.base().Move(w.parent.origin())), Client: preview.Rect(w.client.Move(r.Min)),
		Area:  [4]preview.Length{length(a.Position.X), length(a.Position.Y), length(a.Size.X), length(a.Size.Y)},
		Sized: [2]bool{w.Sized(0), w.Sized(1)}, Align: [2]float32{aligned(w.horz, 1), aligned(w.vert, 1)},
		Placed: w.placed, Showing: w.Showing(),
	}
}

// formattings gives the words of the looks' properties that are choices.
var formattings = map[string][]string{
	"HorzFormatting": {"LeftAligned", "CentreAligned", "RightAligned", "Justified", "WordWrapLeftAligned", "WordWrapCentreAligned", "WordWrapRightAligned", "WordWrapJustified"},
	"VertFormatting": {"TopAligned", "CentreAligned", "BottomAligned"},
}

// Describe returns a property with its type, or false if it cannot be set.
func (w *Widget) Describe(name string) (d preview.Property, ok bool) {
	d = preview.Property{Name: name, Common: w.ctx.common.find(name) != nil}
	d.Value, _ = w.Property(name)
	p, def := w.builtIn(name), w.definition(name)
	var zero any
	if p != nil && p.Get != nil {
		zero, d.Words, ok = p.Zero, p.Words, p.Set != nil
	} else if def != nil {
		zero, d.FromLook, ok = map[string]any{"bool": false, "float": float32(0)}[def.Type], true, true
	}
	_, notColour := cegui.ParseCorners(d.Value)
	_, notBool := cegui.ParseBool(d.Value)
	switch zero.(type) {
	case bool:
		d.Kind = preview.Bool
	case int:
		d.Kind = preview.Int
	case float32, float64:
		d.Kind = preview.Number
	default:
		switch {
		case d.Words != nil:
			d.Kind = preview.Choice
		case name == "Font":
			d.Kind, d.Words = preview.Choice, append([]string{""}, w.ctx.lib.FontNames()...)
		case formattings[name] != nil && !strings.HasSuffix(w.renderer, "Image"):
			d.Kind, d.Words = preview.Choice, formattings[name]
		case strings.Contains(name, "Colour") && (notColour == nil || d.Value == ""):
			d.Kind = preview.Colour
		case strings.HasSuffix(name, "Image") || name == "Icon":
			d.Kind = preview.Image
		case d.FromLook && notBool == nil && len(d.Value) > 1: // old looks give their properties no type
			d.Kind = preview.Bool
		}
	}
	return d, ok
}
