package controls

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// flashTime is how many seconds a button looks pushed after a key has pressed it.
const flashTime = 0.1

// pushable is what all buttons share.
type pushable struct {
	w     *ui.Widget
	flash float32
}

// clicks follows the mouse. A click is a release over the button, or else the
// press and each repeat of a button that repeats.
func (b *pushable) clicks(p ui.Pointer) (clicked, handled bool) {
	if p.Button != ui.ButtonLeft {
		return false, false
	}
	switch p.Kind {
	case ui.PointerDown:
		return p.Inside && b.repeats(), true
	case ui.PointerUp:
		return p.Inside && !b.repeats(), true
	}
	return false, true
}

func (b *pushable) repeats() bool { return b.w.BoolProperty("MouseAutoRepeatEnabled", false) }

// activates reports whether a key presses the button, and shows it if so.
func (b *pushable) activates(k ui.Key) bool {
	if !k.Activates() || k.Alt || k.Ctrl || !b.w.Focused() {
		return false
	}
	b.flash = flashTime
	b.w.SetTicking(true)
	b.w.Repaint()
	return true
}

// Tick implements [ui.Ticker].
func (b *pushable) Tick(dt float32) {
	if b.flash -= dt; b.flash <= 0 {
		b.w.SetTicking(false)
		b.w.Repaint()
	}
}

// mood is how a button looks.
type mood uint8

const (
	normal mood = iota
	hover
	pushed
	pushedOff
	disabled
	moods
)

func (b *pushable) mood() mood {
	switch w := b.w; {
	case w.Disabled():
		return disabled
	case b.flash > 0 || w.Pressed() && w.HoveredWithin():
		return pushed
	case w.Pressed():
		return pushedOff
	case w.Hovered():
		return hover
	case w.ShowsFocus() && !w.Look().HasState("FocusRing"):
		return hover // CEGUI's skins have no other way to show the focus
	}
	return normal
}

// The states of a mood, the best first.
var (
	buttonStates = [moods][]string{
		normal:    {"Normal"},
		hover:     {"Hover", "Normal"},
		pushed:    {"Pushed", "Hover", "Normal"},
		pushedOff: {"PushedOff", "Normal"},
		disabled:  {"Disabled", "Normal"},
	}
	selectedStates = [moods][]string{
		normal:    {"SelectedNormal", "Pushed", "Normal"},
		hover:     {"SelectedHover", "SelectedNormal", "Pushed", "Normal"},
		pushed:    {"SelectedPushed", "SelectedHover", "SelectedNormal", "Pushed", "Normal"},
		pushedOff: {"SelectedPushedOff", "SelectedNormal", "Pushed", "Normal"},
		disabled:  {"SelectedDisabled", "SelectedNormal", "Disabled", "Normal"},
	}
)

// State implements [ui.Stater].
func (b *pushable) State() string { return b.w.FirstState(buttonStates[b.mood()]...) }

// Measure implements [ui.Measurer]: the look's area ContentSize, or else the text
// or the image, and the padding.
func (b *pushable) Measure() geom.Vec2 {
	w := b.w
	var size geom.Vec2
	switch {
	case w.Look().HasArea("ContentSize"):
		size = w.NamedArea("ContentSize").Size()
	case w.Text() != "":
		size = w.TextSize(w.Caption(), 0)
	default:
		size = imageSize(w, "Image").Max(imageSize(w, "NormalImage"))
	}
	if size == (geom.Vec2{}) {
		return size
	}
	return size.Add(w.Padding().Mul(2))
}

// Button emits [ui.Clicked].
type Button struct{ pushable }

func buttonClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/PushButton", Focus: ui.KeyFocus,
		New: func(w *ui.Widget) ui.Behaviour { return &Button{pushable{w: w}} },
	}
}

// Click does what a click does, unless the button is disabled.
func (b *Button) Click() {
	if !b.w.Disabled() {
		b.w.Emit(ui.Clicked)
	}
}

// Pointer implements [ui.PointerHandler].
func (b *Button) Pointer(p ui.Pointer) bool {
	clicked, handled := b.clicks(p)
	if clicked {
		b.Click()
	}
	return handled
}

// Key implements [ui.KeyHandler].
func (b *Button) Key(k ui.Key) bool {
	if !b.activates(k) {
		return false
	}
	b.Click()
	return true
}

// Toggle is a check box or a radio button. It emits [ui.Changed] with whether it is
// checked, and then [ui.Clicked] if it was clicked.
type Toggle struct {
	pushable
	checked, radio bool
	group          int
	// displaced lost its mark to this one since the last layout. It gets it back if
	// this one then names another group, so that the two may be set in any order.
	displaced *Toggle
}

func toggleClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/ToggleButton", Focus: ui.KeyFocus,
		New:        func(w *ui.Widget) ui.Behaviour { return &Toggle{pushable: pushable{w: w}} },
		Properties: []ui.Property{ui.Bool("Selected", (*Toggle).Checked, (*Toggle).SetChecked)},
	}
}

func radioClass(toggle *ui.Class) *ui.Class {
	return &ui.Class{
		Name: "CEGUI/RadioButton", Base: toggle, Focus: ui.KeyFocus,
		New:        func(w *ui.Widget) ui.Behaviour { return &Toggle{pushable: pushable{w: w}, radio: true} },
		Properties: []ui.Property{ui.Int("GroupID", (*Toggle).Group, (*Toggle).SetGroup)},
	}
}

// Checked reports whether the mark shows.
func (t *Toggle) Checked() bool { return t.checked }

// SetChecked sets the mark. A radio button takes it from the others of its group.
func (t *Toggle) SetChecked(on bool) {
	if on == t.checked {
		return
	}
	t.checked = on
	t.w.Repaint()
	t.exclude()
	t.w.Emit(ui.Changed, on)
}

// Group returns the number that a radio button shares with the siblings it excludes.
func (t *Toggle) Group() int { return t.group }

// SetGroup moves a radio button to another group.
func (t *Toggle) SetGroup(group int) {
	if group == t.group {
		return
	}
	t.group = group
	if old := t.displaced; old != nil && !old.w.Destroyed() && old.rival() == nil {
		old.SetChecked(true)
	}
	t.exclude()
}

// Chosen returns the radio button of the group that is checked, or nil.
func (t *Toggle) Chosen() *ui.Widget {
	if t.checked {
		return t.w
	}
	if rival := t.rival(); rival != nil {
		return rival.w
	}
	return nil
}

// rival returns another checked radio button of the group, or nil.
func (t *Toggle) rival() *Toggle {
	if !t.radio || t.w.Parent() == nil {
		return nil
	}
	for _, sibling := range t.w.Parent().Children() {
		if other := behaviour[Toggle](sibling); other != nil && other != t && other.radio && other.checked && other.group == t.group {
			return other
		}
	}
	return nil
}

func (t *Toggle) exclude() {
	for t.checked {
		rival := t.rival()
		if rival == nil {
			return
		}
		t.displaced = rival
		t.w.Relayout()
		rival.SetChecked(false)
	}
}

// Arrange implements [ui.Arranger]. A checked radio button that has been moved into a group takes the mark.
func (t *Toggle) Arrange() {
	t.exclude()
	t.displaced = nil
}

// Click does what a click does, unless the button is disabled.
func (t *Toggle) Click() {
	if !t.w.Disabled() {
		t.SetChecked(t.radio || !t.checked)
		t.w.Emit(ui.Clicked)
	}
}

// State implements [ui.Stater].
func (t *Toggle) State() string {
	if t.checked {
		return t.w.FirstState(selectedStates[t.mood()]...)
	}
	return t.pushable.State()
}

// Pointer implements [ui.PointerHandler].
func (t *Toggle) Pointer(p ui.Pointer) bool {
	clicked, handled := t.clicks(p)
	if clicked {
		t.Click()
	}
	return handled
}

// Key implements [ui.KeyHandler].
func (t *Toggle) Key(k ui.Key) bool {
	if !t.activates(k) {
		return false
	}
	t.Click()
	return true
}
