package controls

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// flashTime is how many seconds a button looks pushed after a key has pressed it.
const flashTime = 0.1

const (
	iconGap   = 6 // pixels between a button's picture and its text
	iconLines = 2 // the tallest that a picture beside a text asks to be
)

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
// and the image, with the padding.
func (b *pushable) Measure() geom.Vec2 {
	w := b.w
	var size geom.Vec2
	switch {
	case w.Look().HasArea("ContentSize"):
		size = w.NamedArea("ContentSize").Size()
	case w.Text() != "":
		size = w.TextSize(w.Caption(), 0)
		if icon := shrunk(imageSize(w, "Image"), geom.V2(largest, iconLines*w.Font().Spacing)); icon.X > 0 {
			size = geom.V2(size.X+iconGap+icon.X, max(size.Y, icon.Y))
		}
	default:
		size = imageSize(w, "Image").Max(imageSize(w, "NormalImage"))
	}
	if w.Look().HasArea("LeastContentSize") {
		size = size.Max(w.NamedArea("LeastContentSize").Size())
	}
	if size == (geom.Vec2{}) {
		return size
	}
	return size.Add(w.Padding().Mul(2))
}

// shrunk returns a size that has been made to fit some room, in its own proportions.
func shrunk(size, room geom.Vec2) geom.Vec2 {
	if !(size.X > 0 && size.Y > 0) {
		return geom.Vec2{}
	}
	size = size.Mul(max(0, min(1, room.X/size.X, room.Y/size.Y)))
	return geom.V2(skin.Round(size.X), skin.Round(size.Y))
}

// Area implements [ui.Areaer]: Icon and Caption, which are centred together. The picture
// shrinks to fit, and leaves the text at least half of the width.
func (b *pushable) Area(name string) (ui.Rect, bool) {
	w := b.w
	all := w.Bounds().Move(w.Shift())
	rim := geom.Clamp(min(w.Padding().X, w.Padding().Y), 0, min(all.Width(), all.Height())/8)
	room := all.Size().Sub(geom.V2(geom.Clamp(w.Padding().X, 2*rim, all.Width()/4), 2*rim))
	text := w.TextSize(w.Caption(), 0).X
	icon, gap := imageSize(w, "Image"), float32(0)
	if icon.X > 0 && text > 0 {
		gap = iconGap
	}
	if icon.Y > all.Height() || icon.X+gap+text > all.Width() {
		icon = shrunk(icon, geom.V2(max(room.X-gap-text, room.X/2), room.Y))
	}
	if icon.X+gap+text > all.Width() {
		text = room.X - icon.X - gap
	}
	left := all.Min.X + (all.Width()-icon.X-gap-text)/2
	if name == "Icon" {
		return skin.At(geom.V2(skin.Round(left), skin.Round(all.Min.Y+(all.Height()-icon.Y)/2)), icon), true
	}
	// Letters and their outline may reach a little beyond a text that is whole.
	left += icon.X + gap
	reach := min(all.Max.X-left-text, rim/2+w.Outline())
	if text < w.TextSize(w.Caption(), 0).X {
		reach = 0
	}
	return skin.R(left-reach, all.Min.Y, left+text+reach, all.Max.Y), name == "Caption"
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
