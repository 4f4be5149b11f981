package viewport

import (
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
)

// job is what a held button does.
type job uint8

const (
	idle job = iota
	selecting
	editing
	compassing // it was pressed on the compass
	orbiting
	panning
	zooming
	flying
)

// slack is how many pixels the pointer may stray within a click.
const slack = 4

// hand is the user's mouse and keys. Events are claimed as they come, which may be at
// a tick's start, and acted on in the frame.
type hand struct {
	events  []input.Raw
	claimed string // the button that went down over the view, until it is up

	job         job
	button      string // that holds it
	at, start   geom.Vec2
	dragged     bool
	over        bool // the pointer is on the view
	shift, ctrl bool
	keys        [6]bool // those of flyingKeys that are down
}

// pointing reports whether the pointer hovers over the view.
func (h *hand) pointing() bool { return h.over && h.job == idle }

// flyingKeys go right, left, up, down, back and forwards.
func flyingKeys() [6]string { return [...]string{"d", "a", "e", "q", "s", "w"} }

func isButton(control string) bool {
	return control == "mouse:left" || control == "mouse:middle" || control == "mouse:right"
}

// intercept leaves a press to the interface too, so that a field gives up the focus.
// While it is held it keeps the keys, so that no shortcut changes the scene under a drag.
func (v *viewport) intercept(e input.Raw) (taken bool) {
	h := &v.hand
	busy := h.claimed != ""
	onView := func() bool { return v.looking() && v.GUI.WidgetAt(e.Pointer) == v.area }
	switch e.Kind {
	case input.RawDown:
		if !busy && isButton(e.Control) {
			if !onView() || v.menuIsOpen() {
				return false
			}
			h.claimed = e.Control
		}
	case input.RawUp, input.RawFocusLost:
		if busy && (e.Control == h.claimed || e.Kind == input.RawFocusLost) {
			h.claimed = ""
			inputx.Postpone(v.Input) // a shortcut that follows must find the click or the drag done
		}
	case input.RawWheel:
		if busy = busy || onView(); !busy {
			return false
		}
	case input.RawPointer:
	default:
		return busy
	}
	h.events = append(h.events, e)
	return busy
}

// menuIsOpen reports that a press is only to close one.
func (v *viewport) menuIsOpen() bool {
	for w := v.GUI.Focus(); w.Alive(); w = w.Parent() {
		if _, ok := gui.As[gui.MenuList](w); ok {
			return true
		}
	}
	return false
}

func (v *viewport) act(seconds float32) {
	h := &v.hand
	for _, e := range h.events {
		// A modifier still counts as down in the event of its own release.
		up := e.Kind == input.RawUp
		h.shift = e.Shift && (!up || e.Control != "leftshift" && e.Control != "rightshift")
		h.ctrl = (e.Ctrl || e.Super) && (!up || !isCtrl(e.Control))
		v.moveTo(e.Pointer.Sub(v.stage.Corner()))
		switch e.Kind {
		case input.RawDown:
			v.press(e)
		case input.RawUp:
			if h.note(e.Control, false); h.job != idle && e.Control == h.button {
				v.release()
			}
		case input.RawWheel:
			v.roll(e.Delta.Y)
		case input.RawFocusLost:
			v.letGo(false)
		}
		v.view = v.camera.view(v.view.Size)
	}
	h.events, h.over = h.events[:0], v.area.Hovered()
	if v.write(); h.job == flying {
		v.fly(seconds)
	}
}

func isCtrl(control string) bool {
	return control == "leftctrl" || control == "rightctrl" || control == "leftsuper" || control == "rightsuper"
}

func (h *hand) note(key string, down bool) {
	for i, name := range flyingKeys() {
		if key == name {
			h.keys[i] = down
		}
	}
}

func (v *viewport) press(e input.Raw) {
	h := &v.hand
	switch {
	case h.job == flying && !isButton(e.Control):
		h.note(e.Control, true)
	case h.job != idle && (e.Control == "escape" || h.job == editing && e.Control == "mouse:right"):
		v.letGo(false)
	case h.job == idle && isButton(e.Control):
		v.GUI.Blur()
		h.job, h.button, h.start, h.dragged = v.jobFor(e), e.Control, h.at, false
	}
}

func (v *viewport) jobFor(e input.Raw) job {
	c, at, left := &v.camera, v.hand.at, e.Control == "mouse:left"
	switch {
	case e.Control == "mouse:right" && e.Alt:
		return zooming
	case e.Control == "mouse:middle", left && e.Alt && (e.Shift || c.Flat), !left && c.parallel():
		return panning
	case !left:
		return flying
	case e.Alt:
		return orbiting
	case v.onCompass(at):
		return compassing
	case v.handleAt(at) != gizmo.None:
		return editing
	}
	return selecting
}

func (v *viewport) moveTo(at geom.Vec2) {
	h := &v.hand
	by := at.Sub(h.at)
	h.at = at
	if h.job != idle && !h.dragged && at.Distance(h.start) >= slack {
		if h.dragged = true; h.job == editing {
			v.beginEdit(h.start)
		} else if h.job == compassing {
			h.job = orbiting
		}
	}
	switch {
	case v.edit != nil:
		v.edit.change = v.edit.To(at, v.steps())
	case by == (geom.Vec2{}):
	case h.job == orbiting:
		v.camera.orbit(by)
	case h.job == panning:
		v.camera.pan(by, v.view.Size)
	case h.job == zooming:
		v.camera.zoom(geom.Exp((by.X+by.Y)*0.005), v.view.Size.Mul(0.5), v.view.Size)
	case h.job == flying:
		v.camera.turn(by)
	}
}

func (v *viewport) release() {
	h := &v.hand
	switch {
	case h.job == compassing:
		v.clickCompass(h.start)
	case h.job == selecting && h.dragged:
		v.selectWithin(h.start, h.at, h.shift || h.ctrl)
	case (h.job == selecting || h.job == editing) && !h.dragged:
		// A click goes through the handles in the middle, which cover so much of their object.
		if handle := v.handleAt(h.start); handle == gizmo.None || handle == gizmo.Free || h.shift {
			v.click(h.start, h.shift || h.ctrl)
		}
	}
	v.write()
	v.letGo(true)
}

// letGo ends the job, and keeps or undoes what it did to the scene.
func (v *viewport) letGo(keep bool) {
	v.endEdit(keep)
	v.hand.job, v.hand.keys = idle, [6]bool{}
}

func (v *viewport) roll(notches float32) {
	factor := geom.Pow(1.15, geom.Clamp(notches, -20, 20))
	switch v.hand.job {
	case flying:
		v.Speed = geom.Clamp(v.Speed*factor, 0.01, 100)
	case idle:
		v.camera.zoom(factor, v.hand.at, v.view.Size)
	}
}

func (v *viewport) fly(seconds float32) {
	const boost, longest = 4, 0.25
	var way geom.Vec3
	for i, axis := range [...]geom.Vec3{v.view.Right, {Y: 1}, v.view.Back} {
		if v.hand.keys[2*i] {
			way = way.Add(axis)
		}
		if v.hand.keys[2*i+1] {
			way = way.Sub(axis)
		}
	}
	speed := v.Speed * max(v.camera.Distance, 2)
	if v.hand.shift {
		speed *= boost
	}
	v.camera.Target = v.camera.Target.Add(way.Normalize().Mul(speed * min(seconds, longest)))
}
