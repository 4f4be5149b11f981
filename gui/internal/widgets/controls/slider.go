package controls

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const (
	sliderNudges = 20 // from end to end, of a slider that names no step
	sliderPages  = 5
)

// Slider chooses a number. It emits [ui.Changed] with each new value, and
// [ui.Accepted] with the last when the user lets go.
type Slider struct {
	track
	w               *ui.Widget
	low, high       float64
	step, clickStep float64
	// asked is kept until the next layout, so that a value may be set before its range.
	asked           float64
	before          float64 // the value when the press began
	paging          float64 // the way that a press on the track goes
	reversed, jumps bool
	dragging        bool
	keyed           bool // a key that has moved it is still down
}

func sliderClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/Slider", Focus: ui.KeyFocus,
		New: func(w *ui.Widget) ui.Behaviour { return &Slider{w: w, high: 1} },
		Properties: []ui.Property{
			number("CurrentValue", (*Slider).Value, (*Slider).SetValue),
			number("MinimumValue", (*Slider).Min, (*Slider).SetMin),
			number("MaximumValue", (*Slider).Max, (*Slider).SetMax),
			number("StepSize", (*Slider).Step, (*Slider).SetStep),
			numberField("ClickStepSize", func(s *Slider) *float64 { return &s.clickStep }),
			ui.BoolField("VerticalSlider", func(s *Slider) *bool { return (*bool)(&s.axis) }),
			ui.BoolField("ReversedDirection", func(s *Slider) *bool { return &s.reversed }),
			ui.BoolField("JumpToClick", func(s *Slider) *bool { return &s.jumps }),
		},
	}
}

// Value returns the number: within the range, and on a step or at an end.
func (s *Slider) Value() float64 {
	v := clamp(s.asked, s.low, s.high)
	if s.step <= 0 {
		return v
	}
	stepped := s.low + float64(math.Round((v-s.low)/s.step)*s.step)
	if s.high-v <= math.Abs(stepped-v) {
		return max(s.high, s.low)
	}
	return clamp(tidy(stepped), s.low, s.high)
}

// tidy drops the noise of binary fractions, so that three steps of 0.1 make 0.3.
func tidy(v float64) float64 {
	const places = 1e10
	if math.Abs(v) > 1e5 {
		return v
	}
	if v = math.Round(v*places) / places; v == 0 {
		return 0 // without a sign
	}
	return v
}

// SetValue sets the number.
func (s *Slider) SetValue(v float64) { s.set(&s.asked, v) }

// Min returns the least value.
func (s *Slider) Min() float64 { return s.low }

// SetMin sets the least value.
func (s *Slider) SetMin(v float64) { s.set(&s.low, v) }

// Max returns the greatest value.
func (s *Slider) Max() float64 { return s.high }

// SetMax sets the greatest value.
func (s *Slider) SetMax(v float64) { s.set(&s.high, v) }

// Step returns the distance between values, or 0 if any is allowed.
func (s *Slider) Step() float64 { return s.step }

// SetStep sets the distance between values.
func (s *Slider) SetStep(v float64) { s.set(&s.step, v) }

func (s *Slider) set(field *float64, v float64) {
	if v == *field || math.IsNaN(v) {
		return
	}
	before := s.Value()
	*field = clamp(v, -largest, largest)
	s.w.Relayout()
	s.w.Repaint()
	if now := s.Value(); now != before {
		s.w.Emit(ui.Changed, now)
	}
}

// backwards reports whether values grow against the screen's axis, as they do upwards.
func (s *Slider) backwards() bool { return (s.axis == down) != s.reversed }

// flip turns a share of the range into one of the track, and back.
func (s *Slider) flip(at float64) float64 {
	if s.backwards() {
		return 1 - at
	}
	return at
}

// sense turns a way on the screen into one of the value.
func (s *Slider) sense(way float64) float64 {
	if s.backwards() {
		return -way
	}
	return way
}

// nudge returns how far a key, a notch or a click on the track goes.
func (s *Slider) nudge() float64 {
	if s.clickStep <= 0 && s.step <= 0 {
		return (s.high - s.low) / sliderNudges
	}
	return max(s.clickStep, s.step)
}

func (s *Slider) move(by float64) {
	to := s.Value() + by
	if s.step > 0 && by < 0 && s.Value() == s.high {
		// The last step may be a short one.
		to = s.low + float64(math.Ceil(tidy((to-s.low)/s.step))*s.step)
	}
	s.SetValue(clamp(tidy(to), s.low, s.high))
}

// finish ends one act of the user's.
func (s *Slider) finish() {
	if now := s.Value(); now != s.before {
		s.before = now
		s.w.Emit(ui.Accepted, now)
	}
}

// Arrange implements [ui.Arranger].
func (s *Slider) Arrange() {
	s.asked = s.Value()
	s.place(s.w, s.measure(s.w), s.flip(share(s.asked-s.low, s.high-s.low)))
}

// Paint implements [ui.Painter]. The progress state is cut at the thumb's middle.
func (s *Slider) Paint(p *skin.Painter) {
	p.State(s.w.EnabledState())
	all, middle := s.w.Bounds(), s.start+s.length/2
	filled := s.axis.cut(all, 0, middle)
	if s.backwards() {
		filled = s.axis.cut(all, middle, s.axis.of(all.Max))
	}
	clip := p.Clip(filled)
	p.State(either(s.w, "EnabledProgress", "DisabledProgress"))
	p.Clip(clip)
}

// Pointer implements [ui.PointerHandler], for the track.
func (s *Slider) Pointer(p ui.Pointer) bool {
	if p.Button != ui.ButtonLeft {
		return false
	}
	if p.Kind == ui.PointerDown && !p.Repeat {
		s.before, s.paging = s.Value(), s.side(p.At)
		s.setDragging(s.jumps != p.Shift)
		s.jump()
	}
	switch {
	case p.Kind == ui.PointerUp || p.Kind == ui.PointerCancel:
		s.dropThumb()
	case !s.w.Pressed():
	case s.dragging:
		s.dragThumb(p.At)
	case p.Kind == ui.PointerDown && s.side(p.At) == s.paging:
		s.move(s.sense(s.paging) * s.nudge())
	}
	return true
}

func (s *Slider) setDragging(on bool) {
	s.dragging = on
	s.repaintThumb()
}

func (s *Slider) repaintThumb() {
	if thumb := s.w.Part(thumbPart); thumb != nil {
		thumb.Repaint()
	}
}

// FocusChanged implements [ui.FocusWatcher].
func (s *Slider) FocusChanged(bool) {
	s.repaintThumb()
	s.KeyReleased()
}

// KeyReleased implements [ui.KeyFinisher].
func (s *Slider) KeyReleased() {
	if s.keyed {
		s.keyed = false
		s.finish()
	}
}

func (s *Slider) grabThumb(at geom.Vec2) {
	s.before = s.Value()
	s.grab(at)
}

func (s *Slider) dragThumb(at geom.Vec2) {
	if to, ok := s.drag(at); ok {
		to = s.flip(to)
		s.SetValue(tidy(float64(s.low*(1-to)) + float64(s.high*to)))
	}
}

func (s *Slider) dropThumb() {
	s.setDragging(false)
	s.finish()
}

// Wheel implements [ui.WheelHandler]. In a pane that scrolls, the wheel is the pane's.
func (s *Slider) Wheel(delta geom.Vec2) bool {
	for w := s.w; w != nil; w = w.Parent() {
		if pane := behaviour[ScrollPane](w); pane != nil && pane.Vert.End() > 0 {
			return false
		}
	}
	notches := float64(delta.X + delta.Y)
	if s.step > 0 && notches != 0 {
		notches = math.Copysign(math.Ceil(math.Abs(notches)), notches)
	}
	s.act(notches * s.nudge())
	s.KeyReleased()
	return true
}

// act begins an act of the user's or goes on with it, until KeyReleased.
func (s *Slider) act(by float64) {
	if !s.keyed {
		s.before, s.keyed = s.Value(), true
	}
	s.move(by)
}

// Key implements [ui.KeyHandler]. The arrows across the slider are left to move the focus.
func (s *Slider) Key(k ui.Key) bool {
	span := s.high - s.low
	switch way := s.axis.arrow(k); {
	case way != 0:
		s.act(s.sense(way) * s.nudge())
	case k.Name == "pageup":
		s.act(max(span/sliderPages, s.nudge()))
	case k.Name == "pagedown":
		s.act(-max(span/sliderPages, s.nudge()))
	case k.Name == "home":
		s.act(-2 * span)
	case k.Name == "end":
		s.act(2 * span)
	default:
		return false
	}
	return true
}
