package gui

import (
	"strconv"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Window is a frame with a title bar, whose Text is the title. The player drags it
// by the bar, sizes it by its edges, and rolls it up with a double click. With
// [Widget.SetModal] it is a dialog. Given no size, it fits what is in it.
type Window struct{ Widget }

func (w Window) frame() *ui.Window { return w.w.Behaviour.(*ui.Window) }

func (w Window) flag(name string) bool { return w.text(name) == "true" }

// Movable reports whether the player can drag it.
func (w Window) Movable() bool { return w.flag("DragMovingEnabled") }

// SetMovable sets that.
func (w Window) SetMovable(on bool) { w.must("DragMovingEnabled", strconv.FormatBool(on)) }

// Resizable reports whether the player can drag its edges.
func (w Window) Resizable() bool { return w.flag("SizingEnabled") }

// SetResizable sets that.
func (w Window) SetResizable(on bool) { w.must("SizingEnabled", strconv.FormatBool(on)) }

// Titled reports whether it has a title bar.
func (w Window) Titled() bool { return w.flag("TitlebarEnabled") }

// SetTitled sets that.
func (w Window) SetTitled(on bool) { w.must("TitlebarEnabled", strconv.FormatBool(on)) }

// RolledUp reports whether only its title bar shows.
func (w Window) RolledUp() bool { return w.flag("RollUpState") }

// SetRolledUp sets that.
func (w Window) SetRolledUp(on bool) { w.must("RollUpState", strconv.FormatBool(on)) }

// HideOnClose reports whether closing hides it, as it does by default. Otherwise
// closing only signals, and the handler decides.
func (w Window) HideOnClose() bool { return w.flag("HideOnClose") }

// SetHideOnClose sets that.
func (w Window) SetHideOnClose(on bool) { w.must("HideOnClose", strconv.FormatBool(on)) }

// DefaultButton returns the path, from the window, of the button that Enter presses
// when the widget with the focus has no use for it.
func (w Window) DefaultButton() string { return w.text("DefaultButton") }

// SetDefaultButton sets that path.
func (w Window) SetDefaultButton(path string) { w.must("DefaultButton", path) }

// Open shows it, unrolled and in front of its siblings.
func (w Window) Open() {
	w.frame().SetRolledUp(false)
	w.w.SetVisible(true)
	w.w.Activate()
}

// Center puts it in the middle of its parent, where it stays until it is moved.
func (w Window) Center() {
	w.w.SetAlignment(cegui.Centre, cegui.Centre)
	w.w.SetPosition(ui.Pair{})
}

// OnMoved calls a function when the player has dragged it, until cancel is called.
func (w Window) OnMoved(call func()) (cancel func()) { return w.hear(ui.Moved, call) }

// OnResized calls a function when the player has sized it, until cancel is called.
func (w Window) OnResized(call func()) (cancel func()) { return w.hear(ui.Resized, call) }

func (p *Plugin) registerWindow() {
	k := define[Window](p, class{
		Name: "Window", Base: baseClass, Type: "FrameWindow", Is: behaves[*ui.Window],
		Doc: "A frame whose text is its title. With modal it is a dialog. Given no size, it fits what is in it.",
	})
	k.property("movable", "Whether the player can drag it.", Window.Movable, Window.SetMovable)
	k.property("resizable", "Whether the player can drag its edges.", Window.Resizable, Window.SetResizable)
	k.property("titled", "Whether it has a title bar.", Window.Titled, Window.SetTitled)
	k.property("rolledUp", "Whether only its title bar shows.", Window.RolledUp, Window.SetRolledUp)
	k.property("hideOnClose", "Whether closing hides it. Otherwise closing only signals.", Window.HideOnClose, Window.SetHideOnClose)
	k.property("defaultButton", "The path, from the window, of the button that Enter presses.", Window.DefaultButton, Window.SetDefaultButton)
	k.method("open()", "Shows it, unrolled and in front of its siblings.", Window.Open)
	k.method("center()", "Puts it in the middle of its parent.", Window.Center)
	k.signal("moved()", "The player has dragged it.")
	k.signal("resized()", "The player has sized it.")
}
