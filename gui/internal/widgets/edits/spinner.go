package edits

import (
	"math"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Mode says how a Spinner writes its number.
type Mode uint8

// The modes, in the order of modeNames.
const (
	FloatingPoint Mode = iota
	Integer            // but with a step that has a fraction, FloatingPoint
	Hexadecimal
	Octal
)

var (
	modeNames    = []string{"FloatingPoint", "Integer", "Hexadecimal", "Octal"}
	modePatterns = [...]string{`[-+]?\d*[.,]?\d*([eE][-+]?\d*)?`, `[-+]?\d*`, `-?[0-9a-fA-F]*`, `-?[0-7]*`}
	modeBases    = [...]int{10, 10, 16, 8}
)

const (
	pageSteps = 10
	// digits is how many a step's sum keeps, so that 0.1 + 0.2 is 0.3.
	digits = 14
)

// A Spinner is a number that is typed or stepped.
type Spinner struct {
	w, box, more, less *ui.Widget
	// asked is the value before the range is applied, so that a file may give them in any order.
	asked, low, high, step float64
	mode                   Mode
	typed                  bool // the box has a text that is not yet the value
	writing                bool
}

func newSpinner(w *ui.Widget) ui.Behaviour {
	return &Spinner{w: w, low: math.MinInt16, high: math.MaxInt16, step: 1, mode: Integer}
}

// Init implements [ui.Initer].
func (s *Spinner) Init() {
	s.box, s.more, s.less = s.w.Part("__auto_editbox__"), s.w.Part("__auto_incbtn__"), s.w.Part("__auto_decbtn__")
	for _, button := range [...]*ui.Widget{s.more, s.less} {
		if button != nil {
			button.SetAutoRepeat(true)
		}
	}
	s.write()
}

func (s *Spinner) effectiveMode() Mode {
	if s.mode == Integer && s.step != math.Trunc(s.step) {
		return FloatingPoint
	}
	return s.mode
}

// Value returns the number, which is within the range.
func (s *Spinner) Value() float64 {
	v := s.asked
	if s.effectiveMode() != FloatingPoint {
		v = math.Round(v)
	}
	return max(min(v, s.high), s.low)
}

// change sets one of the numbers.
func (s *Spinner) change(field *float64, to float64) {
	if !math.IsNaN(to) && !math.IsInf(to, 0) {
		*field = to
	}
	s.write()
}

// choose sets the value for the user.
func (s *Spinner) choose(v float64) {
	before := s.Value()
	if s.change(&s.asked, max(min(v, s.high), s.low)); s.Value() != before {
		s.w.Emit(ui.Changed, s.Value())
	}
}

// SetValue sets the number.
func (s *Spinner) SetValue(v float64) {
	// A binding that repeats the value must not disturb typing.
	if v != s.asked {
		s.change(&s.asked, v)
	}
}

// Min returns the least value.
func (s *Spinner) Min() float64 { return s.low }

// SetMin sets the least value.
func (s *Spinner) SetMin(v float64) { s.change(&s.low, v) }

// Max returns the greatest value.
func (s *Spinner) Max() float64 { return s.high }

// SetMax sets the greatest value.
func (s *Spinner) SetMax(v float64) { s.change(&s.high, v) }

// Step returns what a button adds or takes away.
func (s *Spinner) Step() float64 { return s.step }

// SetStep sets what a button adds or takes away.
func (s *Spinner) SetStep(v float64) { s.change(&s.step, math.Abs(v)) }

// Mode returns how the number is written.
func (s *Spinner) Mode() Mode { return s.mode }

// SetMode says how the number is written.
func (s *Spinner) SetMode(m Mode) {
	s.mode = m
	s.write()
}

func (s *Spinner) format() string {
	v, mode := s.Value(), s.effectiveMode()
	switch {
	case v == 0:
		return "0"
	case modeBases[mode] != 10 && math.Abs(v) < 1<<63:
		return strings.ToUpper(strconv.FormatInt(int64(v), modeBases[mode]))
	case mode == FloatingPoint && (math.Abs(v) >= 1e15 || math.Abs(v) < 1e-6):
		return strconv.FormatFloat(v, 'g', -1, 64)
	case mode == FloatingPoint && float64(float32(v)) == v: // as the engine's own numbers are
		return strconv.FormatFloat(v, 'f', -1, 32)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

func (s *Spinner) write() {
	s.typed, s.writing = false, true
	if s.box != nil {
		if b, ok := s.box.Behaviour.(*Box); ok && b.Pattern() != modePatterns[s.effectiveMode()] {
			_ = b.SetPattern(modePatterns[s.effectiveMode()]) // the patterns are ours
		}
	}
	s.box.SetText(s.format())
	s.w.SetText(s.format())
	s.writing = false
}

// parse returns the number in a text, or else the value.
func (s *Spinner) parse(text string) float64 {
	if base := modeBases[s.mode]; base != 10 {
		if n, err := strconv.ParseInt(text, base, 64); err == nil {
			return float64(n)
		}
	} else if v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		return v
	}
	return s.Value()
}

// TextChanged implements [ui.TextWatcher].
func (s *Spinner) TextChanged() {
	if !s.writing {
		s.change(&s.asked, s.parse(s.w.Text()))
	}
}

func (s *Spinner) turn(steps float64) {
	v := s.Value()
	if s.typed {
		v = s.parse(s.box.Text())
	}
	// Rounding at the size of the step, too, keeps 0.3 - 3*0.1 from being 1e-17.
	scale := math.Pow10(digits - int(math.Ceil(math.Log10(max(math.Abs(v), s.step, 1e-100)))))
	if v += float64(steps * s.step); scale > 1 {
		v = math.Round(v*scale) / scale
	}
	s.choose(v)
}

// Heard implements [ui.Listener].
func (s *Spinner) Heard(part *ui.Widget, signal ui.Signal) {
	switch {
	case part == s.more && signal == ui.Clicked:
		s.turn(1)
	case part == s.less && signal == ui.Clicked:
		s.turn(-1)
	case part != s.box:
	case signal == ui.Changed:
		s.typed = true
	case signal == ui.Accepted || signal == ui.Blurred:
		if s.typed {
			s.choose(s.parse(part.Text()))
		}
		if signal == ui.Accepted {
			s.w.Emit(ui.Accepted, s.Value())
		}
	}
}

// Key implements [ui.KeyHandler]. A gamepad steps with left and right, as up and down move the focus.
func (s *Spinner) Key(k ui.Key) bool {
	switch {
	case k.Name == "up" && !k.Pad, k.Name == "right" && k.Pad:
		s.turn(1)
	case k.Name == "down" && !k.Pad, k.Name == "left" && k.Pad:
		s.turn(-1)
	case k.Name == "pageup":
		s.turn(pageSteps)
	case k.Name == "pagedown":
		s.turn(-pageSteps)
	case k.Name == "escape" && s.typed:
		s.write()
	default:
		return false
	}
	return true
}

// Wheel implements [ui.WheelHandler]. Without the focus it leaves the wheel to a pane that is being scrolled.
func (s *Spinner) Wheel(delta geom.Vec2) bool {
	if !s.w.FocusedWithin() || delta.Y == 0 {
		return false
	}
	s.turn(math.Copysign(1, float64(delta.Y)))
	return true
}

// Measure implements [ui.Measurer].
func (s *Spinner) Measure() geom.Vec2 {
	const ems = 5
	height := s.w.Font().Height
	return geom.V2(ems*height, height).Add(s.w.Padding().Mul(2))
}
