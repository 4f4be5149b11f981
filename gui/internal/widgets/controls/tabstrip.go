package controls

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// notchShare is how much of the strip a notch of the wheel scrolls.
const notchShare = 0.1

// tabButton is the tab of a page. It has no widget before the first layout, or if the look gives none.
type tabButton struct {
	pushable
	tabs         *Tabs // nil for one that a layout declares on its own
	page         *ui.Widget
	made         string // the type that its widget was asked to have
	start, width float32
}

func tabButtonClass() *ui.Class {
	return &ui.Class{Name: "CEGUI/TabButton", New: func(w *ui.Widget) ui.Behaviour { return &tabButton{pushable: pushable{w: w}} }}
}

// tabStates has the states of a mood, and last those of the selected tab, for each side.
var tabStates = func() (states [2][moods + 1][]string) {
	for side, prefix := range [...]string{atTop: "Top", atBottom: "Bottom"} {
		for m, name := range [...]string{normal: "Normal", hover: "Hover", pushed: "Pushed", pushedOff: "Pushed", disabled: "Disabled", moods: "Selected"} {
			states[side][m] = []string{prefix + name, name, prefix + "Normal", "Top" + name, "Normal"}
		}
	}
	return states
}()

// State implements [ui.Stater].
func (b *tabButton) State() string {
	side, m := atTop, b.mood()
	if b.tabs != nil {
		if side = b.tabs.side; b == b.tabs.current && m != disabled {
			m = moods
		}
	}
	return b.w.FirstState(tabStates[side][m]...)
}

// Pointer implements [ui.PointerHandler]. A tab is chosen by the press.
func (b *tabButton) Pointer(p ui.Pointer) bool {
	if p.Button != ui.ButtonLeft || b.tabs == nil {
		return false
	}
	if p.Kind == ui.PointerDown {
		b.tabs.show(b)
	}
	return true
}

// Key implements [ui.KeyHandler].
func (b *tabButton) Key(k ui.Key) bool {
	if way := across.arrow(k); way != 0 && b.tabs != nil {
		return b.tabs.turn(int(way))
	}
	return false
}

// Wheel implements [ui.WheelHandler].
func (b *tabButton) Wheel(delta geom.Vec2) bool {
	if b.tabs == nil {
		return false
	}
	room := b.tabs.w.Part(stripPart).Size().X
	b.tabs.scroll((delta.X - delta.Y) * room * notchShare)
	return b.tabs.length > room
}

func (t *Tabs) scroll(by float32) {
	t.offset += by
	t.w.Relayout()
}

// Heard implements [ui.Listener]. The scroll buttons go by the mean width of a tab.
func (t *Tabs) Heard(part *ui.Widget, s ui.Signal) {
	switch {
	case s != ui.Clicked || len(t.tabs) == 0:
	case part.Name() == scrollLeftPart:
		t.scroll(-t.length / float32(len(t.tabs)))
	case part.Name() == scrollRightPart:
		t.scroll(t.length / float32(len(t.tabs)))
	}
}

// dress gives a tab its widget, and to that what its page says.
func (t *Tabs) dress(tab *tabButton, strip *ui.Widget) {
	if tab.made != t.buttonType || tab.w != nil && tab.w.Destroyed() {
		if tab.w != nil {
			tab.w.Destroy()
		}
		tab.made, tab.w = t.buttonType, strip.AddPart(t.buttonType, tabButtonPrefix+tab.page.Name())
		if behaviour[tabButton](tab.w) != nil || behaviour[Button](tab.w) != nil {
			tab.w.Behaviour = tab
		} else if tab.w != nil {
			t.w.Context().Warn("the TabButtonType %q of %s is not a button", t.buttonType, t.w.Type())
			tab.w.Destroy()
			tab.w = nil
		}
	}
	if tab.w == nil {
		return
	}
	tab.w.SetRichText(tab.page.RichText())
	tab.w.SetEnabled(tab.page.Enabled())
	font, _ := t.w.Property("Font")
	if own, _ := tab.w.Property("Font"); font != "" && font != own {
		tab.w.SetFont(font)
	}
	// Tab stops once in the strip, at the current page.
	if tab == t.current {
		tab.w.SetFocusMode(ui.KeyFocus)
	} else {
		tab.w.SetFocusMode(ui.NoFocus)
	}
}

// Arrange implements [ui.Arranger].
func (t *Tabs) Arrange() {
	t.order()
	t.wanted, t.length = -1, 0
	strip := t.w.Part(stripPart)
	if strip == nil || t.buttonType == "" {
		return
	}
	room := strip.Size()
	for _, tab := range t.tabs {
		t.dress(tab, strip)
		if tab.start, tab.width = t.length, 0; tab.w != nil {
			tab.width = tab.w.TextSize(tab.w.Caption(), 0).X + 2*t.padding.Of(room.X)
		}
		t.length += tab.width
	}
	left, right := t.w.Part(scrollLeftPart), t.w.Part(scrollRightPart)
	if tab := t.current; t.reveal && tab != nil && room.X > 0 {
		from, to := uncovered(strip, left, right)
		t.offset, t.reveal = min(tab.start-from, max(t.offset, tab.start+tab.width-to)), false
	}
	end := max(t.length-room.X, 0)
	t.offset = float32(clamp(float64(t.offset), 0, float64(end)))
	left.SetVisible(t.offset > 0)
	right.SetVisible(t.offset < end)
	for _, tab := range t.tabs {
		from := tab.start - t.offset
		tab.w.Place(across.cut(strip.Bounds(), skin.Round(from), skin.Round(from+tab.width)))
	}
}

// uncovered returns the stretch of the strip that its scroll buttons leave free.
func uncovered(strip *ui.Widget, buttons ...*ui.Widget) (from, to float32) {
	to = strip.Size().X
	for _, button := range buttons {
		box := button.Box().Move(strip.Box().Min.Neg())
		switch {
		case button == nil:
		case box.Min.X < strip.Size().X/2:
			from = max(from, box.Max.X)
		default:
			to = min(to, box.Min.X)
		}
	}
	return from, to
}
