package controls_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

func TestASliderFollowsItsThumb(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Slider", "s", "Area", "0 0 110 10", "CurrentValue", "25.3", "MinimumValue", "-50", "MaximumValue", "150")
	s, thumb := w.Behaviour.(*controls.Slider), w.Part("__auto_thumb__")
	k.Expect(thumb, 38, 0, 48, 10)
	same(t, "the filled track", drawn(k), skin.R(0, 0, 43, 10))
	k.Heard()
	k.Click(thumb)
	same(t, "a click on the thumb", s.Value(), 25.3)
	k.Drag(40, 5, 82, 300)
	same(t, "signals", k.Heard(ui.Changed, ui.Accepted), "s.changed 68, s.changed 110, s.accepted 110")
	k.Drag(85, 5, 700, 5)
	same(t, "past the end", s.Value(), 150)

	k.Set(w, "ClickStepSize", "7")
	k.ClickAt(20, 5)
	same(t, "a click on the track", s.Value(), 143)
	k.Set(w, "JumpToClick", "true")
	k.Drag(25, 5, 35, 5)
	same(t, "a jump and a drag", s.Value(), 10)

	k.Set(thumb, "HotTracked", "false")
	k.Heard()
	k.Drag(35, 5, 55, 5)
	same(t, "only at the release", k.Heard(ui.Changed), "s.changed 50")

	s.SetMax(20)
	k.Step()
	s.SetMax(100)
	same(t, "a value that was cut", s.Value(), 20)
}

func TestAVerticalSliderGrowsUpwards(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Slider", "s", "Area", "0 0 10 110", "VerticalSlider", "true", "CurrentValue", "0.2")
	k.Expect(w.Part("__auto_thumb__"), 0, 80, 10, 90)
	same(t, "the filled track", drawn(k), skin.R(0, 85, 10, 110))
	w.Focus()
	k.Keys("up", "pad+up", "left")
	k.Scroll(w, 1)
	same(t, "three twentieths more", property(w, "CurrentValue"), "0.35")
	k.Set(w, "ReversedDirection", "true")
	k.Expect(w.Part("__auto_thumb__"), 0, 35, 10, 45)
	k.Keys("up")
	same(t, "reversed", property(w, "CurrentValue"), "0.3")
}

func TestASliderKeepsToItsSteps(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Slider", "s", "Area", "0 0 110 10", "StepSize", "0.3")
	below := k.Add(nil, "Button", "b", "Area", "0 50 110 80")
	w.Focus()
	k.Keys("right", "right", "right", "right", "right", "left", "home", "end")
	same(t, "values", strings.ReplaceAll(k.Heard(ui.Changed), "s.changed ", ""), "0.3, 0.6, 0.9, 1, 0.9, 0, 1")
	k.Keys("pad+down")
	same(t, "the focus", k.Focus(), below)
}

func TestAScrollBarStepsPagesAndDrags(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "VBar", "bar", "Area", "0 0 10 130", "ScrollPosition", "450", "DocumentSize", "1000", "PageSize", "100", "StepSize", "7", "OverlapSize", "10")
	b, thumb := w.Behaviour.(*controls.ScrollBar), w.Part("__auto_thumb__")
	k.Expect(thumb, 0, 60, 10, 70)
	k.Heard()
	k.ClickAt(5, 125)
	k.ClickAt(5, 15)
	k.ClickAt(5, 5)
	k.Scroll(w, -2)
	same(t, "signals", k.Heard(ui.Changed), "bar.changed 457, bar.changed 367, bar.changed 360, bar.changed 374")

	b.SetPosition(0)
	k.Down(5, 75)
	k.Wait(2)
	k.Up(5, 75)
	same(t, "pages until the thumb is under the pointer", b.Position(), 540)
	k.Drag(5, 75, 200, 95)
	near(t, "dragged", b.Position(), 720)

	k.Set(w, "ProportionalThumb", "true", "PageSize", "500")
	k.Expect(thumb, 0, 65, 10, 120)
	k.Set(w, "EndLockEnabled", "true", "DocumentSize", "2000")
	same(t, "locked to the end", b.Position(), 1500)
	k.Scroll(w, 1)
	b.SetDocument(3000)
	same(t, "once it has left the end", b.Position(), 1493)

	b.SetDocument(1e9)
	b.SetPosition(123456789)
	k.ClickAt(5, 125)
	same(t, "in a long document", b.Position(), 123456796)
}

func TestAProgressBarFillsItsArea(t *testing.T) {
	for _, c := range []struct {
		vertical, reversed string
		want               skin.Rect
	}{
		{"false", "false", skin.R(10, 0, 35, 40)}, {"false", "true", skin.R(85, 0, 110, 40)},
		{"true", "false", skin.R(10, 30, 110, 40)}, {"true", "true", skin.R(10, 0, 110, 10)},
	} {
		k := newKit(t)
		k.Add(nil, "Progress", "p", "Area", "0 0 120 40", "CurrentProgress", "0.25", "VerticalProgress", c.vertical, "ReversedProgress", c.reversed)
		same(t, fmt.Sprint(c), drawn(k), c.want)
	}
	w := newKit(t).Add(nil, "Progress", "p", "CurrentValue", "29", "MaximumValue", "100", "Text", "{percent}% done")
	same(t, "caption", w.Caption().String, "29% done")
	w.Behaviour.(*controls.ProgressBar).SetValue(99.9)
	same(t, "nearly", w.Caption().String, "99% done")
	w.Behaviour.(*controls.ProgressBar).SetValue(math.NaN())
	same(t, "of no number", w.Caption().String, "0% done")
}
