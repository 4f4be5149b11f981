package gui

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// DragSource reports whether the mouse can drag it onto a drop target.
func (w Widget) DragSource() bool { return w.flag("DragSource") }

// SetDragSource sets that. A copy follows the pointer, and the widget stays where it is.
func (w Widget) SetDragSource(on bool) { w.setFlag("DragSource", on) }

// DropTarget reports whether a drag source can be dropped on it.
func (w Widget) DropTarget() bool { return w.flag("DropTarget") }

// SetDropTarget sets that.
func (w Widget) SetDropTarget(on bool) { w.setFlag("DropTarget", on) }

// OnDragStarted calls a function when the user begins to drag it. See [Widget.On].
func (w Widget) OnDragStarted(call func()) (cancel func()) { return w.hear(ui.DragStarted, call) }

// OnDragEnded calls a function with what it was dropped on, or the zero Widget. See [Widget.On].
func (w Widget) OnDragEnded(call func(target Widget)) (cancel func()) {
	return w.hearWidget(ui.DragEnded, call)
}

// OnReceived calls a function with each source that is dropped on it. See [Widget.On].
func (w Widget) OnReceived(call func(source Widget)) (cancel func()) {
	return w.hearWidget(ui.Received, call)
}

func (w Widget) hearWidget(s ui.Signal, call func(Widget)) (cancel func()) {
	return hearValue(w, s, func(e ecs.Entity) { call(Widget{w.p.tree.nodes[e]}) })
}

// Grabbable reports whether it tells of drags with the left button.
func (w Widget) Grabbable() bool { return w.flag("Grabbable") }

// SetGrabbable makes it tell of drags with the left button, in place of what it would do with
// them. A text field does so until it has the focus, which a click without a drag gives it.
func (w Widget) SetGrabbable(on bool) { w.setFlag("Grabbable", on) }

// OnGrabbed calls a function when it is pressed, with the point from its top left. See [Widget.On].
func (w Widget) OnGrabbed(call func(at geom.Vec2)) (cancel func()) {
	return hearValue(w, ui.Grabbed, call)
}

// OnDragged calls a function when the pointer that has grabbed it moves, also outside it. See [Widget.On].
func (w Widget) OnDragged(call func(at geom.Vec2)) (cancel func()) {
	return hearValue(w, ui.Dragged, call)
}

// OnReleased calls a function when a grab ends: with false if that was by Escape, or by a lost pointer. See [Widget.On].
func (w Widget) OnReleased(call func(kept bool)) (cancel func()) {
	return hearValue(w, ui.Released, call)
}

// Modifiers says which keys are held. Ctrl stands for Command too.
type Modifiers struct{ Shift, Ctrl, Alt bool }

// Modifiers returns the keys that were held at the last event of the mouse.
func (p *Plugin) Modifiers() Modifiers {
	return recorded(p, "modifiers", Modifiers(p.context().Mods()))
}

func registerDragging(k definition[Widget]) {
	k.property("grabbable", "Whether it signals drags with the left button, in place of what it would do with them.", Widget.Grabbable, Widget.SetGrabbable)
	k.signal("grabbed(point)", "It is grabbable, and was pressed at a point from its top left.")
	k.signal("dragged(point)", "The pointer that has grabbed it has moved.")
	k.signal("released(kept)", "A grab has ended: with false by Escape, or by a lost pointer.")
	k.property("dragSource", "Whether the mouse can drag it onto a drop target.", Widget.DragSource, Widget.SetDragSource)
	k.property("dropTarget", "Whether a drag source can be dropped on it.", Widget.DropTarget, Widget.SetDropTarget)
	k.signal("dragStarted()", "The user has begun to drag it.")
	k.signal("dragEnded(target)", "It was dropped on a target, or on null.")
	k.signal("received(source)", "A drag source was dropped on it.")
}
