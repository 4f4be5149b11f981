package gui

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

// rectanglesIn counts what is drawn in an opaque colour, given as 0xRRGGBB.
func (k *kit) rectanglesIn(rgb uint32) (n int) {
	k.frames(1)
	for _, p := range k.ctx.Draw().List {
		if p.Colors[0] == 0xFF<<24|rgb&0xFF<<16|rgb&0xFF00|rgb>>16 {
			n++
		}
	}
	return n
}

func looks(text string) string { return `<Falagard version="7">` + text + `</Falagard>` }

// A frame is nine rectangles.
const boxParts = 9

func TestEditingALookRestylesEveryWidgetOfItsKind(t *testing.T) {
	button := func(colour string) string {
		return looks(`<WidgetLook name="Carina/Button" inherits="Carina/Base"><StateImagery name="Normal"><Layer>
			<Section section="box"><Colour colour="` + colour + `"/></Section></Layer></StateImagery></WidgetLook>`)
	}
	k := newKit(t, map[string]string{"mine.looknfeel": button("FF112233")})
	column := Add[Column](k.Root(), "c")
	for i := range 3 {
		Add[Button](column, fmt.Sprint("b", i)).SetSize(geom.V2(80, 30))
	}
	Add[CheckBox](column, "box").SetChecked(true)
	if n := k.rectanglesIn(0x39404D); n != 3*boxParts {
		t.Fatalf("%d rectangles are in the colour of controls", n)
	}
	k.check(k.LoadSkin("mine.looknfeel"))
	if old, now := k.rectanglesIn(0x39404D), k.rectanglesIn(0x112233); old != 0 || now != 3*boxParts {
		t.Errorf("after loading, %d rectangles have the old colour and %d the new", old, now)
	}
	k.edit("mine.looknfeel", button("FF445566"))
	if old, now, box := k.rectanglesIn(0x112233), k.rectanglesIn(0x445566), k.rectanglesIn(0x2F6FE4); old != 0 || now != 3*boxParts || box != 1 {
		t.Errorf("after editing, %d rectangles have the old colour, %d the new and %d the check box's", old, now, box)
	}
}

func TestAThemeColoursAllButWhatAWidgetHasSet(t *testing.T) {
	theme := func(accent string) string {
		return looks(`<WidgetLook name="Mine" inherits="Carina/Light">
			<PropertyDefinition name="AccentColour" type="ColourRect" initialValue="` + accent + `"/></WidgetLook>`)
	}
	k := newKit(t, map[string]string{"mine.looknfeel": theme("FF00AA00")})
	column := Add[Column](k.Root(), "c")
	Add[Button](column, "ok", "PrimaryButton").SetText("OK")
	Add[CheckBox](column, "box").SetChecked(true)
	own := Add[CheckBox](column, "own")
	own.SetChecked(true)
	k.check(own.SetProperty("AccentColour", "FFAA0000"))
	check := func(name string, accent uint32) {
		t.Helper()
		if themed, kept := k.rectanglesIn(accent), k.rectanglesIn(0xAA0000); k.Theme() != name || themed != boxParts+1 || kept != 1 {
			t.Errorf("the theme %s, for %s, colours %d rectangles and leaves %d", k.Theme(), name, themed, kept)
		}
	}
	check("Carina/Dark", 0x2F6FE4)
	for _, name := range []string{"Mine", "Carina/Button", "Carina/Theme"} {
		if err := k.SetTheme(name); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s as a theme: %v", name, err)
		}
	}
	k.check(k.LoadSkin("mine.looknfeel"))
	k.check(k.SetTheme("Mine"))
	check("Mine", 0x00AA00)
	k.edit("mine.looknfeel", theme("FF0000AA"))
	check("Mine", 0x0000AA)
	k.check(k.SetTheme(""))
	check("Carina/Dark", 0x2F6FE4)
}

func TestEveryTypeOfTheDefaultSkinDrawsWithoutAWarning(t *testing.T) {
	k := newKit(t, nil)
	var all []Widget
	for i, typ := range k.Types() {
		if strings.Contains(typ, "/") || typ == "Titlebar" { // which is only ever a part
			continue
		}
		w := Add[Widget](k.Root(), fmt.Sprint("w", i), typ)
		w.SetArea(Px(float32(i%10*125)), Px(float32(i/10*70)), Px(120), Px(60))
		w.SetText("12")
		all = append(all, w)
	}
	for _, w := range all {
		at := w.Rect().Center()
		for _, e := range []input.Event{input.PointerEvent(at.X, at.Y), input.ButtonEvent(input.ButtonLeft, true), input.ButtonEvent(input.ButtonLeft, false)} {
			k.push(e)
			k.ctx.Draw()
		}
		k.keys("escape", "tab")
		k.ctx.Draw()
		w.SetEnabled(false)
		k.ctx.Draw()
	}
	if len(all) < 30 || k.log.Len() > 0 {
		t.Errorf("%d types logged:\n%s", len(all), &k.log)
	}
}

func TestACopyOfTheDefaultSkinLoadsAsAGamesOwn(t *testing.T) {
	files := map[string]string{}
	names, _ := fs.Glob(StandardSkin(), "*")
	for _, name := range names {
		data, _ := fs.ReadFile(StandardSkin(), name)
		files["skin/"+name] = strings.ReplaceAll(string(data), "FF39404D", "FF123456")
	}
	k := newKit(t, files)
	Add[Button](k.Root(), "b").SetText("OK")
	k.check(k.LoadSkin("skin/carina.scheme"))
	if n := k.rectanglesIn(0x123456); n != boxParts || k.log.Len() > 0 {
		t.Errorf("%d rectangles have the copy's colour\n%s", n, &k.log)
	}
}
