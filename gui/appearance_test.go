package gui

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/tween"
)

// drawn returns the rectangles on the screen.
func (k *kit) drawn() []drawlist.Panel {
	k.fit()
	return slices.DeleteFunc(slices.Clone(k.ctx.Draw().List), func(p drawlist.Panel) bool { return p.Box == [4]float32{} })
}

// flagged returns those that have a flag: letters for CoverageOnly, and picture files for WholeTexture.
func (k *kit) flagged(flag drawlist.PanelFlags) []drawlist.Panel {
	return slices.DeleteFunc(k.drawn(), func(p drawlist.Panel) bool { return p.Flags&flag == 0 })
}

// withPicture has the file wide.png, of 400 by 200.
func withPicture(t *testing.T) *kit {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewRGBA(image.Rect(0, 0, 400, 200))); err != nil {
		t.Fatal(err)
	}
	return newKit(t, map[string]string{"wide.png": file.String()})
}

func TestAButtonFitsItsPictureBesideItsText(t *testing.T) {
	k := withPicture(t)
	b := Add[Button](k.Root(), "b")
	k.check(b.SetImage("home:wide.png"))
	for _, text := range []string{"", "Sword"} {
		for _, size := range []geom.Vec2{{}, {X: 120, Y: 120}, {X: 200, Y: 40}} {
			b.SetText(text)
			b.SetSize(size)
			picture, letters := k.flagged(drawlist.WholeTexture)[0], k.flagged(drawlist.CoverageOnly)
			box := picture.Box
			if picture.From != [4]float32{0, 0, 1, 1} || math.Abs(float64(box[2]-box[0]-2*(box[3]-box[1]))) > 2 {
				t.Errorf("%q in %v: %v of the picture is at %v", text, size, picture.From, box)
			}
			if len(letters) != len(text) || text != "" && letters[0].Box[0] < box[2] {
				t.Errorf("%q in %v: %d letters beside %v", text, size, len(letters), box)
			}
		}
	}
}

func TestAnImageKeepsItsAspect(t *testing.T) {
	k := withPicture(t)
	img := Add[Image](k.Root(), "i")
	k.check(img.SetImage("home:wide.png"))
	if img.SetSize(geom.V2(100, 0)); img.Size() != geom.V2(100, 50) {
		t.Errorf("given a width it is %v", img.Size())
	}
	img.SetSize(geom.V2(100, 100))
	for keep, want := range map[bool][4]float32{true: {0, 25, 100, 75}, false: {0, 0, 100, 100}} {
		if k.check(img.SetKeepAspect(keep)); k.drawn()[0].Box != want {
			t.Errorf("keepAspect %v draws it at %v", keep, k.drawn()[0].Box)
		}
	}
}

func TestAnOutlineSurroundsEachLetter(t *testing.T) {
	k := newKit(t, nil)
	l := Add[Label](k.Root(), "l")
	l.SetText("HI")
	l.SetOutline(2)
	l.SetOutlineColor(geom.RGB(1, 0, 0))
	all := k.drawn()
	if len(all) != 4 {
		t.Fatalf("%d rectangles", len(all))
	}
	for i, under := range all[:2] {
		b := all[2+i].Box
		if under.Box != [4]float32{b[0] - 2, b[1] - 2, b[2] + 2, b[3] + 2} || under.Colors[0] != 0xFF0000FF {
			t.Errorf("a letter at %v has an outline at %v in %08X", b, under.Box, under.Colors[0])
		}
	}
}

func TestAFontSizeScalesOneWidget(t *testing.T) {
	k := newKit(t, nil)
	l, other := Add[Label](k.Root(), "l"), Add[Label](k.Root(), "other")
	l.SetText("Some words")
	other.SetText("Some words")
	l.SetFontSize(3 * l.FontSize())
	if l.FontSize() != 42 || l.Size().Distance(other.Size().Mul(3)) > 4 {
		t.Errorf("at %v pixels it is %v, and at 14 %v", l.FontSize(), l.Size(), other.Size())
	}
	if l.SetFontSize(0); l.Size() != other.Size() {
		t.Errorf("back at the font's size it is %v", l.Size())
	}
}

func TestALongCaptionEndsInDots(t *testing.T) {
	for _, typ := range []string{"Label", "Button", "Checkbox", "Window"} {
		k := newKit(t, nil)
		w := Add[Widget](k.Root(), "w", typ)
		w.SetText("H" + strings.Repeat("m", 40))
		w.SetSize(geom.V2(150, 40))
		letters := k.flagged(drawlist.CoverageOnly)
		low := func(p drawlist.Panel) bool { return p.Box[3]-p.Box[1] < 4 }
		if n := len(letters); slices.IndexFunc(letters, low) != n-3 || letters[n-1].Box[2] > 150 || letters[0].Box[1] >= letters[1].Box[1] {
			t.Errorf("a %s does not show its first letter, some more and three dots: %v", typ, letters)
		}
	}
}

func TestALongMessageScrolls(t *testing.T) {
	k := newKit(t, nil)
	k.Message(strings.Repeat("line\n", 100), MessageOptions{Title: "Terms"})
	k.frames(1)
	box, ok := k.at("message").Rect(), k.at("message/body/buttons/0").Rect()
	bar := must(Find[ScrollBar](k.at("message/body/text").Part("__auto_vscrollbar__"), "."))
	if box.Y < 0 || ok.Y+ok.Height > 720 || !bar.Showing() || bar.Value() != 0 {
		t.Errorf("the box is at %v, its button at %v, and the bar shows: %v", box, ok, bar.Showing())
	}
	if k.keys("pad:up", "pad:down"); bar.Value() == 0 {
		t.Error("a gamepad cannot scroll it")
	}
}

func TestATallWindowKeepsItsTitleBar(t *testing.T) {
	k := newKit(t, nil)
	w := Add[Window](k.Root(), "w")
	w.SetSize(geom.V2(200, 1000))
	for _, side := range []Align{Center, End} {
		if w.SetAlign(Center, side); w.Rect().Y != 0 {
			t.Errorf("it is at %v", w.Rect())
		}
	}
}

func TestPaddingAndLimitsAreMembers(t *testing.T) {
	k := newKit(t, nil)
	k.make("Column", "/gui/c", map[string]any{"padding": []any{1.0, 2.0, 30.0, 40.0}})
	k.make("Button", "/gui/c/b", map[string]any{"text": "x", "minSize": []any{100.0, 50.0}})
	if outer, inner := k.at("c").Rect(), k.at("c/b").Rect(); outer != (Rect{0, 0, 131, 92}) || inner != (Rect{1, 2, 100, 50}) {
		t.Errorf("%v holds %v", outer, inner)
	}
	if got := propertyText(k.get("/gui/c", "padding")); got != "1 2 30 40" {
		t.Errorf("the padding reads as %s", got)
	}
}

func TestADesignSizeFitsTheWindow(t *testing.T) {
	k := newKit(t, nil)
	b, clicks := Add[Button](k.Root(), "b"), 0
	b.SetArea(Px(100), Px(100), Px(40), Px(20))
	b.OnClicked(func() { clicks++ })
	k.check(k.SetDesignSize(geom.V2(400, 360)))
	if k.Size() != geom.V2(640, 360) || b.WindowRect() != (Rect{200, 200, 80, 40}) || k.Scale() != 1 {
		t.Errorf("the interface is %v, and the button at %v", k.Size(), b.WindowRect())
	}
	k.check(k.SetScale(1.5))
	if k.clickAt(b.WindowRect().Center()); clicks != 1 || b.WindowRect().X != 300 {
		t.Errorf("%d clicks at %v", clicks, b.WindowRect())
	}
	if k.SetDesignSize(geom.V2(0, 100)) == nil {
		t.Error("a size without a width was taken")
	}
}

func TestLengthsCanBeTweened(t *testing.T) {
	tweens := &tween.Plugin{}
	k := newKit(t, nil, tweens)
	b := Add[Button](k.Root(), "b")
	b.SetText("Text")
	from := b.Size().X
	_, err := k.invoke(b, "tween", map[string]any{"x": 100.0, "width": float64(from) + 100}, 1.0)
	k.check(err)
	if k.frames(30); math.Abs(float64(b.Rect().X-50)) > 5 || math.Abs(float64(b.Size().X-from-50)) > 5 {
		t.Errorf("half way from a width of %v it is at %v", from, b.Rect())
	}
	k.check(b.SetProperty("YPosition", "50%"))
	if _, err = k.invoke(b, "tween", map[string]any{"y": 1.0}, 1.0); err == nil || !strings.Contains(err.Error(), "50%") {
		t.Errorf("a tween from a share gave %v", err)
	}
}

func TestACEGUISkinInAColumn(t *testing.T) {
	k := newKit(t, nil)
	k.check(k.Assets.AssignDir("real", filepath.Join(testenv.Shared(t, "cegui"), "v0.8")))
	k.check(k.LoadSkin("real:schemes/TaharezLook.scheme"))
	column := Add[Column](k.Root(), "c")
	column.SetSize(geom.V2(300, 0))
	var all []Widget
	for _, typ := range []string{"Combobox", "Slider", "Button", "Checkbox"} {
		all = append(all, Add[Widget](column, typ, "TaharezLook/"+typ))
	}
	if combo, slider := all[0].Size(), all[1].Size(); combo.X != 300 || combo.Y < 20 || combo.Y > 40 || slider != geom.V2(16, 256) {
		t.Errorf("the combo box is %v, and the slider %v", combo, slider)
	}
	for _, w := range all[1:] {
		w.Focus()
		r, ring := w.Rect(), k.flagged(drawlist.Untextured)
		if !slices.ContainsFunc(ring, func(p drawlist.Panel) bool { return p.Box == [4]float32{r.X, r.Y, r.X + r.Width, r.Y + 2} }) {
			t.Errorf("%s shows no focus", w.Type())
		}
	}
}

func TestMistakesSayWhatWasMeant(t *testing.T) {
	k := newKit(t, map[string]string{"m.layout": layout(window("Slider", "m", "max=3",
		`<Event name="changed" function="chnage"/>`, `<Event name="accepted" function="change"/>`))})
	for typ, class := range map[string]string{"Panel": "Column", "PrimaryButton": "Button", "Switch": "CheckBox"} {
		want := "create a " + class + ` with { type: "` + typ + `" }`
		if _, err := k.Registry.Create(typ, "/gui/x", nil); err == nil || !strings.Contains(err.Error(), want) || k.Stats().Widgets > 0 {
			t.Errorf("creating a %s gave %v", typ, err)
		}
	}
	m := k.load("m.layout")
	k.Handle("change", func(Widget, []any) {})
	k.check(Add[Image](k.Root(), "hud/icon").SetImage("Carina/Pluss"))
	k.frames(1)
	k.drawn()
	k.logged(`did you mean "MaximumValue"`, `nothing is called`, `did you mean "change"`, `/gui/hud/icon: there is no image "Carina/Pluss"`)
	if _, err := k.Registry.Listen(m.e, "pressed", nil); err == nil || !strings.Contains(err.Error(), "changed, accepted") {
		t.Errorf("an unknown signal gave %v", err)
	}
	if _, err := k.invoke(k.Root(), "push", "m"); err != nil || k.Screen() != m {
		t.Errorf("pushing a relative path gave %v", err)
	}
}
