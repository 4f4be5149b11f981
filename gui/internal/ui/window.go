package ui

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
)

const (
	titlePart = "__auto_titlebar__"
	closePart = "__auto_closebutton__"
	// graspable is how many pixels of a dragged window stay within its parent.
	graspable = 32
	// cornerReach is how far from a corner, in borders, an edge still sizes both ways.
	cornerReach = 2
)

func coreClasses() []*Class {
	return append(containerClasses(),
		&Class{Name: plainType, Also: []string{"Widget", "CEGUI/DefaultWindow"}, Fills: true},
		&Class{Name: "CEGUI/Tooltip", New: newTip, Ignored: []string{"HoverTime", "DisplayTime", "FadeTime"}},
		&Class{Name: "CEGUI/Titlebar", New: newTitle, Properties: []Property{
			BoolField("DraggingEnabled", func(t *title) *bool { return &t.drags }),
		}},
		&Class{
			Name: "CEGUI/FrameWindow", New: newWindow,
			Properties: []Property{
				BoolField("SizingEnabled", func(f *Window) *bool { return &f.Resizable }),
				BoolField("DragMovingEnabled", func(f *Window) *bool { return &f.Movable }),
				BoolField("RollUpEnabled", func(f *Window) *bool { return &f.rolls }),
				BoolField("FrameEnabled", func(f *Window) *bool { return &f.framed }),
				BoolField("HideOnClose", func(f *Window) *bool { return &f.HideOnClose }),
				StringField("DefaultButton", func(f *Window) *string { return &f.DefaultButton }),
				NumberField("SizingBorderThickness", func(f *Window) *float32 { return &f.border }),
				Bool("TitlebarEnabled", func(f *Window) bool { return f.titled }, (*Window).setTitled),
				Bool("CloseButtonEnabled", (*Window).Closable, (*Window).SetClosable),
				Bool("RollUpState", (*Window).RolledUp, (*Window).SetRolledUp),
			},
			Ignored: []string{"NSSizingCursorImage", "EWSizingCursorImage", "NWSESizingCursorImage", "NESWSizingCursorImage"},
		})
}

// Window is the behaviour of a frame window, which has a title bar and a close
// button, and which the user moves, sizes and rolls up.
type Window struct {
	Movable, Resizable bool
	HideOnClose        bool   // as opposed to only signalling Closed
	DefaultButton      string // the path of what an Enter that nobody wants presses

	w                                         *Widget
	titled, framed, closable, rolls, rolledUp bool
	border                                    float32
	frame                                     geom.Vec2 // the size less the client area's
	grip                                      geom.Vec2 // the edges being dragged: -1, 0 or 1 on each axis
	start                                     Rect      // the box when the drag began
	startArea                                 Area
}

func newWindow(w *Widget) Behaviour {
	w.rises = true
	return &Window{w: w, Movable: true, Resizable: true, HideOnClose: true, titled: true, framed: true, closable: true, rolls: true, border: 8}
}

// Init passes the window's settings on to its parts.
func (f *Window) Init() {
	f.TextChanged()
	f.setTitled(f.titled)
	if button := f.w.Part(closePart); button != nil {
		button.SetAlwaysOnTop(true)
	}
}

// TextChanged shows the text in the title bar.
func (f *Window) TextChanged() { f.w.Part(titlePart).SetRichText(f.w.text) }

func (f *Window) setTitled(on bool) {
	f.titled = on
	f.w.Part(titlePart).SetVisible(on)
	f.SetClosable(f.closable)
}

// Closable reports whether the user can close the window.
func (f *Window) Closable() bool { return f.closable }

// SetClosable shows or hides the close button. Escape closes a modal window that has one.
func (f *Window) SetClosable(on bool) {
	f.closable = on
	f.w.Part(closePart).SetVisible(on && (f.titled || !f.w.natural))
}

// RolledUp reports whether only the title bar shows.
func (f *Window) RolledUp() bool { return f.rolledUp }

func (w *Widget) rolledUp() bool {
	f, ok := w.Behaviour.(*Window)
	return ok && f.rolledUp
}

// SetRolledUp shows only the title bar, or all of the window again.
func (f *Window) SetRolledUp(on bool) {
	if on == f.rolledUp {
		return
	}
	if f.rolledUp = on; on && f.w.FocusedWithin() {
		f.w.ctx.SetFocus(nil)
	}
	f.w.restyled()
	f.w.ctx.shifted = true
}

// Close does what the close button does.
func (f *Window) Close() {
	if f.HideOnClose {
		f.w.SetVisible(false)
	}
	f.w.Emit(Closed)
}

// Closable reports whether Escape closes w while it is modal.
func (w *Widget) Closable() bool {
	if f, ok := w.Behaviour.(*Window); ok {
		return f.closable
	}
	return !w.staysOpen
}

// SetClosable sets that, and for a window whether it has a close button.
func (w *Widget) SetClosable(on bool) {
	if f, ok := w.Behaviour.(*Window); ok {
		f.SetClosable(on)
	} else {
		w.staysOpen = !on
	}
}

// Close hides w and emits [Closed]. A window may be set to do only the second.
func (w *Widget) Close() {
	if f, ok := w.Behaviour.(*Window); ok {
		f.Close()
		return
	}
	w.SetVisible(false)
	w.Emit(Closed)
}

// Heard follows the close button.
func (f *Window) Heard(part *Widget, s Signal) {
	if s == Clicked && part.name == closePart && part.parent == f.w {
		f.Close()
	}
}

// Key closes a dialog, or presses the default button.
func (f *Window) Key(k Key) bool {
	switch {
	case k.Repeat:
	case k.Name == "escape" && f.w.modal && f.closable:
		f.Close()
		return true
	case k.Name == "enter" && f.DefaultButton != "":
		if button := f.w.Find(f.DefaultButton); button != nil && button.usable() {
			if c, ok := button.Behaviour.(interface{ Click() }); ok && !k.Alt { // it takes keys only with the focus
				c.Click()
				return true
			}
			h, ok := button.Behaviour.(KeyHandler)
			return ok && h.Key(k)
		}
	}
	return false
}

// variant indexes the names below.
func (f *Window) variant() (i int) {
	if !f.titled {
		i += 2
	}
	if !f.framed {
		i++
	}
	return i
}

func variants(prefix string) [4]string {
	return [4]string{prefix + "WithTitleWithFrame", prefix + "WithTitleNoFrame", prefix + "NoTitleWithFrame", prefix + "NoTitleNoFrame"}
}

var (
	clientAreas    = variants("Client")
	activeStates   = variants("Active")
	inactiveStates = variants("Inactive")
	disabledStates = variants("Disabled")
)

// State names the imagery.
func (f *Window) State() string {
	i := f.variant()
	switch {
	case f.rolledUp:
		return ""
	case f.w.Disabled():
		return f.w.FirstState(disabledStates[i], inactiveStates[i], activeStates[i])
	case f.w.Active():
		return activeStates[i]
	}
	return f.w.FirstState(inactiveStates[i], activeStates[i])
}

// ClientArea is the look's, or nothing while rolled up.
func (f *Window) ClientArea() Rect {
	if f.rolledUp {
		return Rect{}
	}
	return f.w.NamedArea(clientAreas[f.variant()])
}

// Arrange notes how much room the frame takes.
func (f *Window) Arrange() {
	const roomy = 1000
	client, _ := f.w.look.AreaIn(clientAreas[f.variant()], f.w, skin.R(0, 0, roomy, roomy))
	if frame := geom.V2(roomy, roomy).Sub(client.Size()); frame != f.frame {
		f.frame = frame
		f.w.Remeasure()
	}
}

// Measure returns the size that fits the children.
func (f *Window) Measure() geom.Vec2 {
	var size geom.Vec2
	if bar := f.w.Part(titlePart); f.titled && bar != nil {
		size.X = bar.TextSize(f.w.text, 0).X + 2*graspable
	}
	for child := range f.content {
		size = size.Max(child.Preferred(geom.Vec2{}).Add(child.surround()))
	}
	return size.Add(f.frame)
}

// HeightFor returns the height that fits the children at a width.
func (f *Window) HeightFor(width float32) (height float32) {
	room := geom.V2(width-f.frame.X, 0)
	for child := range f.content {
		size := child.Preferred(room)
		if !child.hasHeight() {
			size.Y = child.Limit(geom.V2(size.X, child.heightFor(size.X))).Y
		} else if child.area.Size.Y.Scale > 0 {
			size.Y = child.heightFor(size.X)
		}
		height = max(height, size.Y+child.surround().Y)
	}
	return height + f.frame.Y
}

func (f *Window) content(yield func(*Widget) bool) {
	for _, child := range f.w.children {
		if child.flows() && !yield(child) {
			return
		}
	}
}

// surround is what a parent needs beyond the preferred size of w: its offset, and
// for a size that follows the parent's, its content.
func (w *Widget) surround() geom.Vec2 {
	a, extra := w.area, geom.V2(max(0, w.area.Position.X.Offset), max(0, w.area.Position.Y.Offset))
	if a.Size.X.Scale > 0 && w.sizedBy != sizedByNobody {
		extra.X = w.contentSize().X - a.Size.X.Offset
	}
	if a.Size.Y.Scale > 0 && w.sizedBy != sizedByNobody {
		extra.Y = -a.Size.Y.Offset
	}
	return extra
}
