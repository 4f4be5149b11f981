package gui

import (
	"fmt"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

// heard gathers what handlers were given.
type heard []string

func note[T any](h *heard, name string) func(T) {
	return func(v T) { *h = append(*h, fmt.Sprint(name, " ", v)) }
}

func (h *heard) are(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(*h, want) {
		t.Errorf("heard %q, want %q", *h, want)
	}
	*h = nil
}

func TestAButtonClicksUnlessDisabled(t *testing.T) {
	k, clicks := newKit(t, nil), 0
	b := Add[Button](k.Root(), "b")
	b.SetText("Play")
	cancel := b.OnClicked(func() { clicks++ })
	plain := b.Size()
	k.check(b.SetImage("Carina/Plus"))
	if got := b.Size(); b.Image() != "Carina/Plus" || got != plain.Add(geom.V2(16+6, 0)) {
		t.Errorf("with the icon %q it grew from %v to %v", b.Image(), plain, got)
	}
	k.click(b)
	b.Click()
	b.SetEnabled(false)
	k.click(b)
	b.Click()
	k.frames(2)
	if clicks != 2 {
		t.Errorf("%d clicks, want 2", clicks)
	}
	b.SetEnabled(true)
	b.SetRepeat(true)
	k.push(input.ButtonEvent(input.ButtonLeft, true))
	k.frames(60)
	if !b.Repeat() || clicks < 6 {
		t.Errorf("%d clicks after a second's press", clicks)
	}
	cancel()
	before := clicks
	if k.frames(30); clicks != before {
		t.Error("a cancelled handler was called")
	}
}

func TestCheckBoxesAndRadioButtonsSignalEachChangeOnce(t *testing.T) {
	k, h := newKit(t, nil), new(heard)
	column := Add[Column](k.Root(), "c")
	box := Add[CheckBox](column, "box")
	box.OnChanged(note[bool](h, "box"))
	k.click(box)
	box.SetChecked(true)
	box.SetChecked(false)
	k.frames(2)
	h.are(t, "box true", "box false")

	a, b, other := Add[RadioButton](column, "a"), Add[RadioButton](column, "b"), Add[RadioButton](column, "other")
	if a.Chosen().Alive() {
		t.Error("one is chosen at first")
	}
	other.SetGroup(1)
	other.SetChecked(true)
	a.SetChecked(true)
	k.frames(2)
	a.OnChanged(note[bool](h, "a"))
	b.OnChanged(note[bool](h, "b"))
	k.click(b)
	k.click(b)
	h.are(t, "a false", "b true")
	if a.Chosen() != b || a.Checked() || !other.Checked() || other.Group() != 1 {
		t.Errorf("%s is chosen, and the other group's is %v", a.Chosen().Path(), other.Checked())
	}
}

func TestASliderKeepsToItsStepsAndIsAcceptedOnRelease(t *testing.T) {
	k, h := newKit(t, nil), new(heard)
	k.make("Slider", "/gui/s", map[string]any{"value": 32.0, "min": 10.0, "max": 110.0, "step": 5.0, "width": 222.0})
	s, err := Find[Slider](k.Root(), "s")
	k.check(err)
	if got := []float64{s.Value(), s.Min(), s.Max(), s.Step()}; !slices.Equal(got, []float64{30, 10, 110, 5}) {
		t.Errorf("value, min, max and step are %v", got)
	}
	k.frames(2)
	s.OnChanged(note[float64](h, "changed"))
	s.OnAccepted(note[float64](h, "accepted"))
	// The thumb's middle runs over 200 pixels, from 11.
	k.push(input.PointerEvent(111, 12), input.ButtonEvent(input.ButtonLeft, true))
	k.push(input.PointerEvent(161, 12))
	k.push(input.ButtonEvent(input.ButtonLeft, false))
	s.SetValue(1e9)
	k.frames(2)
	h.are(t, "changed 60", "changed 85", "accepted 85", "changed 110")
}

func TestBarsKeepWithinTheirRanges(t *testing.T) {
	k, h := newKit(t, nil), new(heard)
	p := Add[ProgressBar](k.Root(), "p")
	p.SetValue(30)
	p.SetMax(120)
	k.check(p.SetColor(geom.RGBA(1, 0, 0, 1)))
	right := float32(0)
	for _, r := range k.ctx.Draw().List {
		if r.Colors[0] == 0xFF0000FF {
			right = max(right, r.Box[2])
		}
	}
	if p.Value() != 30 || p.Max() != 120 || p.Color() != geom.RGBA(1, 0, 0, 1) || right != p.Size().X/4 {
		t.Errorf("%v of %v fills %v of %v pixels in %v", p.Value(), p.Max(), right, p.Size().X, p.Color())
	}
	p.SetText("{percent}")
	for value, white := range map[float64]int{30: 0, 120: len("100")} {
		if p.SetValue(value); k.rectanglesIn(0xFFFFFF) != white {
			t.Errorf("at %v, %d letters lie on the filled part", value, k.rectanglesIn(0xFFFFFF))
		}
	}

	bar := Add[ScrollBar](k.Root(), "bar")
	bar.SetPosition(geom.V2(300, 0))
	bar.SetDocument(1000)
	bar.SetPage(200)
	bar.SetStep(25)
	bar.OnChanged(note[float64](h, "bar"))
	bar.SetValue(5000)
	bar.Focus()
	k.keys("up", "pageup", "home")
	h.are(t, "bar 800", "bar 775", "bar 575", "bar 0")
	if got := []float64{bar.Value(), bar.Document(), bar.Page(), bar.Step()}; !slices.Equal(got, []float64{0, 1000, 200, 25}) {
		t.Errorf("value, document, page and step are %v", got)
	}
}

func TestAScrollPaneRevealsAndFollowsItsEnd(t *testing.T) {
	k, scrolls := newKit(t, nil), 0
	pane := Add[ScrollPane](k.Root(), "pane")
	pane.SetSize(geom.V2(200, 100))
	pane.OnChanged(func() { scrolls++ })
	add := func(i int) Button {
		b := Add[Button](pane, fmt.Sprint("b", i))
		b.SetArea(Px(0), Px(float32(50*i)), Percent(100), Px(50))
		return b
	}
	add(0)
	middle := add(5)
	add(9)
	middle.Reveal()
	k.frames(2)
	if pane.MaxScroll() != geom.V2(0, 400) || pane.Scroll() != geom.V2(0, 200) || middle.Rect().Y != 50 || scrolls != 1 {
		t.Errorf("scrolled %d times to %v of %v, with the button at %v", scrolls, pane.Scroll(), pane.MaxScroll(), middle.Rect())
	}
	pane.SetFollowEnd(true)
	pane.SetScroll(geom.V2(50, 9999))
	add(10)
	if k.frames(1); !pane.FollowEnd() || pane.Scroll() != geom.V2(0, 450) {
		t.Errorf("it is at %v after growing", pane.Scroll())
	}
}

func TestTabsShowOnePage(t *testing.T) {
	k, h := newKit(t, nil), new(heard)
	tabs := Add[Tabs](k.Root(), "tabs")
	if tabs.Selected() != -1 || tabs.Page().Alive() {
		t.Error("empty tabs have a page")
	}
	a, b, c := Add[Column](tabs, "a"), Add[GroupBox](tabs, "b"), Add[Widget](tabs, "c")
	k.frames(2)
	tabs.OnChanged(note[int](h, "page"))
	tabs.SetSelected(2)
	k.check(tabs.Select(b.Widget))
	k.frames(2)
	h.are(t, "page 2", "page 1")
	if tabs.Page() != b.Widget || a.Showing() || !b.Showing() || c.Showing() {
		t.Errorf("the page is %s", tabs.Page().Path())
	}
	tabs.SetSize(geom.V2(300, 200))
	for _, side := range []struct {
		name        string
		strip, page float32
	}{{"Top", 0, 44}, {"Bottom", 168, 0}} {
		k.check(tabs.SetProperty("TabPanePosition", side.name))
		if strip := tabs.Part("__auto_TabPane__Buttons").Rect(); strip.Y != side.strip || b.Rect() != (Rect{0, side.page, 300, 156}) {
			t.Errorf("%s puts the tabs at %v and the page at %v", side.name, strip, b.Rect())
		}
	}
	if tabs.Select(k.Root()) == nil || tabs.Select(Widget{}) == nil {
		t.Error("what is no page was selected")
	}
	if b.Destroy(); tabs.Selected() != 1 || tabs.Page() != c {
		t.Errorf("after the page was destroyed, page %d shows", tabs.Selected())
	}
}

func TestLabelsWrapAndImagesHaveTheirPicturesSize(t *testing.T) {
	k, green := newKit(t, nil), geom.RGBA(0, 1, 0, 1)
	l := Add[Label](k.Root(), "l")
	l.SetText("wide words wrap well")
	line := l.Size().Y
	l.SetTextAlign(TextRight)
	l.SetWrap(true)
	l.SetSize(geom.V2(45, 0))
	k.check(l.SetColor(green))
	if lines := l.Size().Y / line; lines < 3.5 || lines > 4.5 || l.TextAlign() != TextRight || !l.Wrap() || l.Color() != green {
		t.Errorf("%v lines, aligned %v, in %v", lines, l.TextAlign(), l.Color())
	}
	if n := k.rectanglesIn(0x00FF00); n != len("widewordswrapwell") {
		t.Errorf("%d letters are green", n)
	}

	i := Add[Image](k.Root(), "i")
	k.check(i.SetImage("Carina/Switch"))
	k.check(i.SetColor(geom.RGBA(0, 0, 1, 1)))
	if i.Image() != "Carina/Switch" || i.Size() != geom.V2(32, 18) || i.Color().B != 1 || k.rectanglesIn(0x0000FF) != 1 {
		t.Errorf("%q is %v in %v", i.Image(), i.Size(), i.Color())
	}
}

func TestABarThatIsGivenAHeightStillFillsItsColumn(t *testing.T) {
	k := newKit(t, nil)
	k.make("Column", "/gui/c", map[string]any{"width": 400.0})
	k.make("ProgressBar", "/gui/c/thin", map[string]any{"height": 10.0})
	k.make("ProgressBar", "/gui/c/both", map[string]any{"height": 10.0, "width": 160.0})
	k.make("ProgressBar", "/gui/alone", map[string]any{"height": 10.0})
	for path, width := range map[string]float32{"c/thin": 400, "c/both": 160, "alone": 160} {
		if got := k.at(path).Size(); got != geom.V2(width, 10) {
			t.Errorf("%s is %v, want %v by 10", path, got, width)
		}
	}
}

func TestALabelsPaddingSurroundsItsText(t *testing.T) {
	k := newKit(t, nil)
	l := Add[Label](k.Root(), "l")
	l.SetText("Text")
	size, letter := l.Size(), k.ctx.Draw().List[0].Box
	l.SetPadding(20, 10)
	if now := k.ctx.Draw().List[0].Box; l.Size() != size.Add(geom.V2(40, 20)) || now[0] != letter[0]+20 || now[1] != letter[1]+10 {
		t.Errorf("it grew from %v to %v, and its first letter went from %v to %v", size, l.Size(), letter, now)
	}
}
