package controls

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

const thumbPart = "__auto_thumb__"

// track is the line along which the thumb of a slider or a scroll bar moves.
type track struct {
	axis   direction
	area   ui.Rect
	length float32 // of the thumb
	start  float32 // where the thumb is
	grip   float32 // how far into the thumb it is held
	from   float32 // where the pointer took hold
	held   bool    // and has not moved since
}

// measure reads the look, and returns the size that it gives the thumb.
func (t *track) measure(w *ui.Widget) geom.Vec2 {
	name := "ThumbTrackArea"
	if t.axis == down && w.Look().HasArea("VerticalThumbTrackArea") {
		name = "VerticalThumbTrackArea"
	}
	t.area = w.NamedArea(name)
	var size geom.Vec2
	if thumb := w.Part(thumbPart); thumb != nil {
		size = thumb.NaturalBox().Size()
	}
	t.length = t.axis.of(size)
	return size
}

// travel returns how far the thumb can move.
func (t *track) travel() float32 { return max(t.axis.of(t.area.Size())-t.length, 0) }

// place puts the thumb at a share of its travel.
func (t *track) place(w *ui.Widget, size geom.Vec2, at float64) {
	t.start = skin.Round(t.axis.of(t.area.Min) + float32(at*float64(t.travel())))
	w.Part(thumbPart).Place(skin.At(t.axis.with(t.area.Min, t.start), t.axis.with(size, t.length)))
}

// side returns -1 for a point before the thumb, 1 for one after it, and 0 on it.
func (t *track) side(at geom.Vec2) float64 {
	switch along := t.axis.of(at); {
	case along < t.start:
		return -1
	case along >= t.start+t.length:
		return 1
	}
	return 0
}

// grab takes hold of the thumb where it is.
func (t *track) grab(at geom.Vec2) {
	t.from, t.held = t.axis.of(at), true
	t.grip = t.from - t.start
}

// jump takes hold of the thumb by its middle, wherever the pointer is.
func (t *track) jump() { t.grip, t.held = t.length/2, false }

// drag returns the share of the travel that a point stands for. It reports false
// until the pointer moves, so that a click does not round a value to a pixel's.
func (t *track) drag(at geom.Vec2) (float64, bool) {
	t.held = t.held && t.axis.of(at) == t.from
	return share(float64(t.axis.of(at)-t.grip-t.axis.of(t.area.Min)), float64(t.travel())), !t.held && t.travel() > 0
}

// A slide is a behaviour that has a thumb. Points are in its own coordinates.
type slide interface {
	grabThumb(at geom.Vec2)
	dragThumb(at geom.Vec2)
	dropThumb()
}

// Thumb is the handle of a slider or a scroll bar. On its own it moves within its
// ranges, and emits [ui.Moved].
type Thumb struct {
	pushable
	hot                bool // the owner follows during a drag, not only at its end
	freeHorz, freeVert bool
	horz, vert         limits
	from               geom.Vec2 // the position when the drag began
}

// limits are shares of the parent's size.
type limits struct{ low, high float32 }

func thumbClass() *ui.Class {
	span := func(name string, field func(*Thumb) *limits) ui.Property {
		return ui.Value(name, parseLimits, limits.String, func(t *Thumb) limits { return *field(t) }, func(t *Thumb, l limits) { *field(t) = l })
	}
	return &ui.Class{
		Name: "CEGUI/Thumb",
		New: func(w *ui.Widget) ui.Behaviour {
			return &Thumb{pushable: pushable{w: w}, hot: true, horz: limits{0, 1}, vert: limits{0, 1}}
		},
		Properties: []ui.Property{
			ui.BoolField("HotTracked", func(t *Thumb) *bool { return &t.hot }),
			ui.BoolField("HorzFree", func(t *Thumb) *bool { return &t.freeHorz }),
			ui.BoolField("VertFree", func(t *Thumb) *bool { return &t.freeVert }),
			span("HorzRange", func(t *Thumb) *limits { return &t.horz }),
			span("VertRange", func(t *Thumb) *limits { return &t.vert }),
		},
	}
}

// parseLabelled reads numbers that each follow a label, as in "min:0 max:1".
func parseLabelled(text string, labels []string, values ...*float32) error {
	words := strings.Fields(strings.ReplaceAll(text, ":", ": "))
	for i, label := range labels {
		if len(words) != 2*len(labels) || words[2*i] != label {
			return fmt.Errorf("%q is not of the form %s0", text, strings.Join(labels, "0 "))
		}
		var err error
		if *values[i], err = cegui.ParseNumber(words[2*i+1]); err != nil {
			return err
		}
	}
	return nil
}

func parseLimits(text string) (l limits, err error) {
	err = parseLabelled(text, []string{"min:", "max:"}, &l.low, &l.high)
	return limits{min(l.low, l.high), max(l.low, l.high)}, err
}

// String returns CEGUI's spelling.
func (l limits) String() string {
	return "min:" + ui.FormatNumber(l.low) + " max:" + ui.FormatNumber(l.high)
}

// State implements [ui.Stater]. A thumb looks pushed for all of a drag.
func (t *Thumb) State() string {
	m := t.mood()
	if parent := t.w.Parent(); m != disabled && t.w.IsPart() && parent != nil {
		if s := behaviour[Slider](parent); s != nil && s.dragging {
			m = pushed
		} else if parent.ShowsFocus() && m == normal {
			m = hover
		}
	}
	if m == pushedOff {
		m = pushed
	}
	return t.w.FirstState(buttonStates[m]...)
}

// Pointer implements [ui.PointerHandler].
func (t *Thumb) Pointer(p ui.Pointer) bool {
	if p.Button != ui.ButtonLeft || t.w.Parent() == nil {
		return false
	}
	owner, ok := t.w.Parent().Behaviour.(slide)
	if !ok || !t.w.IsPart() {
		t.roam(p)
		return true
	}
	switch at := p.At.Add(t.w.Box().Min); {
	case p.Kind == ui.PointerDown && !p.Repeat:
		owner.grabThumb(at)
	case p.Kind == ui.PointerMove && t.w.Pressed() && t.hot:
		owner.dragThumb(at)
	case p.Kind == ui.PointerUp:
		owner.dragThumb(at)
		owner.dropThumb()
	case p.Kind == ui.PointerCancel:
		owner.dropThumb()
	}
	return true
}

// roam drags a thumb that belongs to nothing.
func (t *Thumb) roam(p ui.Pointer) {
	room, position := t.w.Parent().Client().Size(), t.w.Area().Position
	switch {
	case p.Kind == ui.PointerDown && !p.Repeat:
		t.from = position.Of(room)
	case p.Kind == ui.PointerMove && t.w.Pressed():
		to := t.from.Add(p.Travel)
		if t.freeHorz && room.X > 0 {
			position.X = ui.Dim{Scale: geom.Clamp(to.X/room.X, t.horz.low, t.horz.high)}
		}
		if t.freeVert && room.Y > 0 {
			position.Y = ui.Dim{Scale: geom.Clamp(to.Y/room.Y, t.vert.low, t.vert.high)}
		}
		moved := position != t.w.Area().Position
		if t.w.SetPosition(position); moved && t.hot {
			t.w.Emit(ui.Moved)
		}
	case p.Kind == ui.PointerUp && !t.hot && position.Of(room) != t.from:
		t.w.Emit(ui.Moved)
	}
}
