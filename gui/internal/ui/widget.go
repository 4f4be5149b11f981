package ui

import (
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// A Widget is one rectangle of the interface. A part, which CEGUI calls an
// automatic child, is a widget that a look or a behaviour made.
//
// A skin may lack a part, so these methods accept a nil widget: Part, Visible,
// SetVisible, SetEnabled, Text, SetText, Box, Size, Place and SetProperty.
type Widget struct {
	Behaviour Behaviour
	// Data is for the owner of the context.
	Data any
	// Source is where a layout declared the widget, and Events what it asked for.
	Source cegui.Pos
	Events []cegui.Event
	// Bindings are the layout's properties that [Hooks.Binds] has claimed.
	Bindings []Binding

	ctx      *Context
	parent   *Widget
	children []*Widget // in the order of adding
	stack    []*Widget // the same, from back to front
	handlers []handler
	name     string
	id       uint32

	style
	geometry
	drawing skin.Drawing

	text        skin.Text
	font        string
	tooltip     string
	tooltipType string
	userStrings map[string]string
	alpha       float32
	tabIndex    float32
	focusMode   FocusMode
	layer       layer
	popupOwner  *Widget
	lastFocus   *Widget // what had the focus before this became modal or a popup

	repeatDelay, repeatRate float32
	fontSize, distance      float32
	outline                 float32
	outlineColour           uint32

	auto, destroyed, hidden, disabled, ticks        bool
	inheritsAlpha, inheritsTip, clipped             bool
	onTop, rises, reorders, repeats                 bool
	passThrough, passThroughSet                     bool
	navigable, modal, topmost, tipMarkup, lacksFont bool
	needsPaint, needsArrange, hasWork, noClip       bool
	grabbable                                       bool
	dragSource, dropTarget, unsorted, staysOpen     bool
	ellipsis, ghostless                             bool
}

func (c *Context) newWidget(typ, name string) *Widget {
	c.count++
	return &Widget{
		ctx: c, name: name, style: style{typ: typ}, alpha: 1, outlineColour: 0xFF000000,
		geometry:      geometry{pixelAligned: true, aspectRatio: 1},
		inheritsAlpha: true, inheritsTip: true, clipped: true, reorders: true,
		repeatDelay: 0.3, repeatRate: 0.06, needsPaint: true, needsArrange: true, hasWork: true,
	}
}

// Context returns the context that made w.
func (w *Widget) Context() *Context { return w.ctx }

// Name returns the name among its siblings. In an old layout it may hold slashes.
func (w *Widget) Name() string { return w.name }

// SetName renames w.
func (w *Widget) SetName(name string) { w.name = name }

// Path returns the names from below the root to w, panes included, joined by slashes.
func (w *Widget) Path() string {
	if w.parent == nil || w.parent == w.ctx.root {
		return w.name
	}
	return w.parent.Path() + "/" + w.name
}

// Where names w for a message: by its line in a layout, or else by its path.
func (w *Widget) Where() string {
	if w = w.whole(); w.Source.File != "" {
		return w.Source.Where()
	}
	path := ""
	for ; w != nil && w != w.ctx.root; w = w.Owner() {
		path = "/" + w.name + path
	}
	return "/gui" + path
}

// ID returns the ID property.
func (w *Widget) ID() uint32 { return w.id }

// IsPart reports whether a look or a behaviour made w.
func (w *Widget) IsPart() bool { return w.auto }

// Destroyed reports whether w is gone. Its methods stay harmless.
func (w *Widget) Destroyed() bool { return w.destroyed }

// UserString returns a value that a layout or [Widget.SetUserString] attached.
func (w *Widget) UserString(name string) (string, bool) {
	value, ok := w.userStrings[name]
	return value, ok
}

// UserStrings returns all those values. Do not change the map.
func (w *Widget) UserStrings() map[string]string { return w.userStrings }

// SetUserString attaches a value.
func (w *Widget) SetUserString(name, value string) {
	if w.userStrings == nil {
		w.userStrings = map[string]string{}
	}
	w.userStrings[name] = value
}

// Text returns the text as it was set.
func (w *Widget) Text() string {
	if w == nil {
		return ""
	}
	return w.text.String
}

// RichText returns the text, and whether it is markup.
func (w *Widget) RichText() skin.Text { return w.text }

// SetText sets a plain text.
func (w *Widget) SetText(text string) { w.SetRichText(skin.Text{String: text}) }

// SetRichText sets a text that may be markup.
func (w *Widget) SetRichText(text skin.Text) {
	if w == nil || text == w.text {
		return
	}
	w.text = text
	w.Repaint()
	w.Remeasure()
	w.tellPaneOwner()
	if len(w.children) > 0 {
		w.Relayout()
	}
	if t, ok := w.Behaviour.(TextWatcher); ok {
		t.TextChanged()
	}
}

// Visible reports whether w itself is set to show. See [Widget.Showing].
func (w *Widget) Visible() bool { return w != nil && !w.hidden }

// Showing reports whether w and all above it, up to the root, are visible.
func (w *Widget) Showing() bool {
	for ; w.parent != nil; w = w.parent {
		if w.hidden {
			return false
		}
	}
	return w == w.ctx.root && !w.hidden
}

// SetVisible shows or hides w.
func (w *Widget) SetVisible(visible bool) {
	if w == nil || w.hidden != visible {
		return
	}
	w.hidden = !visible
	w.reshaped()
	if !visible {
		if w.layer == popupLayer {
			w.ClosePopup()
		}
		w.Emit(Hidden)
		return
	}
	w.ctx.raiseLiftedIn(w)
	w.Emit(Shown)
}

// Enabled reports whether w itself is enabled. See [Widget.Disabled].
func (w *Widget) Enabled() bool { return !w.disabled }

// Disabled reports whether w or anything above it is disabled.
func (w *Widget) Disabled() bool {
	for ; w != nil; w = w.parent {
		if w.disabled {
			return true
		}
	}
	return false
}

// SetEnabled enables or disables w with all that is in it.
func (w *Widget) SetEnabled(enabled bool) {
	if w == nil || w.disabled != enabled {
		return
	}
	w.disabled = !enabled
	w.tellPaneOwner()
	w.ctx.shifted = true
	w.Walk((*Widget).Repaint)
}

func (w *Widget) usable() bool { return w.Showing() && !w.Disabled() }

// Alpha returns the opacity of w itself.
func (w *Widget) Alpha() float32 { return w.alpha }

// SetAlpha sets the opacity, from 0 to 1. It repaints nothing.
func (w *Widget) SetAlpha(alpha float32) {
	if !(alpha > 0) {
		alpha = 0
	}
	if alpha = min(alpha, 1); alpha != w.alpha {
		w.alpha, w.ctx.stale = alpha, true
	}
}

// Tooltip returns the widget's own tooltip.
func (w *Widget) Tooltip() string { return w.tooltip }

// SetTooltip sets the plain text that shows when the pointer rests on w. A list may
// change it as the pointer moves.
func (w *Widget) SetTooltip(text string) { w.tooltip, w.tipMarkup = text, false }

// SetPassThrough says whether the mouse ignores w itself. By default it ignores
// widgets that have neither a look nor a [PointerHandler].
func (w *Widget) SetPassThrough(on bool) {
	w.passThrough, w.passThroughSet, w.ctx.shifted = on, true, true
}

// PassThrough reports whether the mouse ignores w itself.
func (w *Widget) PassThrough() bool {
	if w.dragSource || w.dropTarget || w.grabbable {
		return false
	}
	if w.passThroughSet {
		// The default skin lets the mouse through labels and rows, but a tooltip needs it.
		return w.passThrough && (w.tooltip == "" || !w.natural || w.userSet("MousePassThroughEnabled"))
	}
	_, handles := w.Behaviour.(PointerHandler)
	return w.look == nil && !handles
}

// SetAutoRepeat makes a held press on w repeat.
func (w *Widget) SetAutoRepeat(on bool) { w.repeats = on }

// SetClipped says whether the parent clips w.
func (w *Widget) SetClipped(on bool) {
	w.clipped = on
	w.ctx.stale, w.ctx.shifted = true, true
}

// SetClipsChildren says whether w clips its children, as it does by default.
// Without, they are clipped as w is.
func (w *Widget) SetClipsChildren(on bool) {
	w.noClip = !on
	w.ctx.stale, w.ctx.shifted = true, true
}

// Contains reports whether other is w or lies anywhere below it.
func (w *Widget) Contains(other *Widget) bool {
	for ; other != nil; other = other.parent {
		if other == w {
			return true
		}
	}
	return false
}

// Walk visits w and all below it, parts too, parents first. visit must not change the tree.
func (w *Widget) Walk(visit func(*Widget)) {
	visit(w)
	for _, child := range w.children {
		child.Walk(visit)
	}
}

// Part returns the part at a path such as "__auto_thumb__", or nil.
func (w *Widget) Part(path string) *Widget {
	if w == nil {
		return nil
	}
	name, rest, nested := strings.Cut(path, "/")
	for _, child := range w.children {
		if child.auto && child.name == name {
			if nested {
				return child.Part(rest)
			}
			return child
		}
	}
	return nil
}

// Find returns the widget at a path of names below w, or nil. Panes may be left out.
func (w *Widget) Find(path string) *Widget {
	for _, child := range w.children {
		rest, ok := strings.CutPrefix(path, child.name)
		if ok && rest == "" {
			return child
		}
		if ok && rest[0] == '/' {
			if found := child.Find(rest[1:]); found != nil {
				return found
			}
		}
	}
	for _, child := range w.children {
		if child.auto && !strings.HasPrefix(path, "__auto") {
			if found := child.Find(path); found != nil {
				return found
			}
		}
	}
	return nil
}

// FindID returns the first of w and those below it that has an ID, or nil.
func (w *Widget) FindID(id uint32) *Widget {
	if w.id == id && !w.auto {
		return w
	}
	for _, child := range w.children {
		if found := child.FindID(id); found != nil {
			return found
		}
	}
	return nil
}
