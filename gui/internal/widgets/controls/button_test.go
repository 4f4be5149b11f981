package controls_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

func TestAButtonClicksOnAReleaseOverIt(t *testing.T) {
	k := newKit(t)
	b := k.Add(nil, "Button", "ok", "Area", "10 10 110 40")
	k.Move(20, 20)
	same(t, "under the pointer", state(b), "Hover")
	k.Down(20, 20)
	same(t, "held", state(b), "Pushed")
	k.Move(300, 20)
	same(t, "held from outside", state(b), "PushedOff")
	k.Up(300, 20)
	k.RightClick(20, 20)
	same(t, "no click", k.Heard(ui.Clicked), "")
	k.Click(b)
	k.Click(b)
	same(t, "a double click", k.Heard(ui.Clicked), "ok.clicked, ok.clicked")
	same(t, "Space after a click is the game's", k.Keys("space"), false)

	b.Focus()
	k.Keys("space", "enter", "pad+enter", "alt+enter")
	same(t, "keys", k.Heard(ui.Clicked), "ok.clicked, ok.clicked, ok.clicked")
	same(t, "just after a key", state(b), "Pushed")
	k.Move(300, 300)
	k.Wait(0.2)
	same(t, "focused, in a skin with no ring", state(b), "Hover")

	b.SetEnabled(false)
	k.Click(b)
	b.Behaviour.(*controls.Button).Click()
	same(t, "disabled", k.Heard(ui.Clicked)+state(b), "Disabled")
}

func TestAHeldButtonRepeats(t *testing.T) {
	k := newKit(t)
	k.Add(nil, "Button", "more", "Area", "0 0 50 50", "MouseAutoRepeatEnabled", "true", "AutoRepeatDelay", "0.5", "AutoRepeatRate", "0.2")
	k.Down(5, 5)
	k.Wait(1)
	k.Up(5, 5)
	same(t, "clicks at 0, 0.5, 0.7 and 0.9 s", strings.Count(k.Heard(ui.Clicked), "clicked"), 4)
}

func TestACheckBoxToggles(t *testing.T) {
	k := newKit(t)
	c := k.Add(nil, "Check", "c", "Area", "0 0 50 50")
	k.Down(5, 5)
	same(t, "a state that the look lacks", state(c), "Hover")
	k.Up(5, 5)
	same(t, "state", state(c), "SelectedHover")
	c.Focus()
	k.Keys("space")
	same(t, "signals", k.Heard(ui.Changed, ui.Clicked), "c.changed true, c.clicked, c.changed false, c.clicked")
}

func TestRadioButtonsExcludeTheirOwnGroup(t *testing.T) {
	k := newKit(t)
	a := k.Add(nil, "Radio", "a", "Area", "0 0 50 20", "Selected", "true")
	b := k.Add(nil, "Radio", "b", "Area", "0 20 50 40")
	c := k.Add(nil, "Radio", "c", "Area", "0 40 50 60", "Selected", "true", "GroupID", "2")
	box := k.Add(nil, "Check", "box", "Selected", "true")
	elsewhere := k.Add(k.Add(nil, "DefaultWindow", "panel"), "Radio", "d", "Selected", "true")
	checked := func() (names string) {
		k.Step()
		for _, w := range []*ui.Widget{a, b, c, box, elsewhere} {
			if property(w, "Selected") == "true" {
				names += w.Name() + " "
			}
		}
		return names
	}
	same(t, "with a group named after the mark", checked(), "a c box d ")
	k.Heard()
	k.Click(b)
	k.Click(b)
	same(t, "after clicks", checked(), "b c box d ")
	same(t, "signals", k.Heard(ui.Changed), "a.changed false, b.changed true")
	same(t, "chosen", a.Behaviour.(*controls.Toggle).Chosen(), b)
	same(t, "moving", k.Root().Add(elsewhere), nil)
	same(t, "after one has joined", checked(), "c box d ")
}

func TestAThumbOnItsOwnKeepsToItsRange(t *testing.T) {
	k := newKit(t)
	thumb := k.Add(nil, "Thumb", "t", "Area", "100 100 120 120", "HorzFree", "true", "HorzRange", "min:0.1 max:0.5")
	k.Drag(110, 110, 700, 300)
	k.Expect(thumb, 400, 100, 420, 120)
	if err := thumb.SetProperty("HorzRange", "0 1"); err == nil || !strings.Contains(err.Error(), "min:0 max:0") {
		t.Errorf("a bad range gave %v", err)
	}
}
