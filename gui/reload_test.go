package gui

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/carina-engine/carina/geom"
)

func TestAnEditedLayoutKeepsWhatIsAlive(t *testing.T) {
	form := func(ok string, more ...string) string {
		return layout(window("Column", "form", append(more, window("Editbox", "name"), ok)...))
	}
	const event = `<Event name="Clicked" function="submit"/>`
	k := newKit(t, map[string]string{"form.layout": form(window("Button", "ok", "Text=OK", event, `<UserString name="a" value="1"/>`), window("Label", "old"))})
	root, events, clicks := k.load("form.layout"), 0, 0
	ok, name := must(Find[Button](root, "ok")), k.at("form/name")
	k.Handle("submit", func(Widget, []any) { events++ })
	ok.OnClicked(func() { clicks++ })
	ok.SetTooltip("by code")
	Add[Label](root, "mine")
	k.click(name)
	k.write("用户")

	k.edit("form.layout", form(window("Button", "ok", "Text=Go", event), window("Label", "new", "Text=Hi")))
	if ok.Text() != "Go" || ok.UserString("a") != "" || k.exists("/gui/form/old") || k.at("form/new").Order() != 0 || !k.exists("/gui/form/mine") {
		t.Error("the edit was not applied")
	}
	k.edit("form.layout", form(window("PrimaryButton", "ok", "Text=Go", event)))
	k.edit("form.layout", "<GUILayout version='4'>\n<Window")
	k.logged("form.layout: line 2")
	k.write("名")
	k.click(ok)
	if name.Text() != "用户名" || ok.Type() != "PrimaryButton" || ok.Tooltip() != "by code" || events != 1 || clicks != 1 {
		t.Errorf("text %q, type %q, tooltip %q, %d events and %d clicks", name.Text(), ok.Type(), ok.Tooltip(), events, clicks)
	}

	k.edit("form.layout", form(window("Checkbox", "ok", event)))
	if k.click(ok); !must(Find[CheckBox](root, "ok")).Checked() || events != 2 {
		t.Errorf("as a check box it has had %d events", events)
	}
}

func TestAnEditedLayoutRebinds(t *testing.T) {
	k := newKit(t, map[string]string{"hud.layout": layout(window("Label", "hud", "Text=plain"))})
	e := k.hero("/game/player")
	k.load("hud.layout")
	for _, c := range [][3]string{
		{"Label", "Text={/game/player.hp}", "1"}, {"Label", "Text={/game/player.hp}!", "2!"}, {"Heading", "Text={/game/player.hp}!", "3!"},
		{"Button", "Text={/game/player.hp}?", "4?"}, {"Button", "Text=plain", "plain"}, {"Label", "Text={/game/player.hp}", "6"}, {"Label", "Alpha=1", ""},
	} {
		if k.healthOf(e).HP++; c[2] == "1" {
			k.healthOf(e).HP = 1
		}
		k.edit("hud.layout", layout(window(c[0], "hud", c[1])))
		k.shows("/gui/hud", "text", c[2])
	}
}

func TestAnImportedLayoutReloads(t *testing.T) {
	k := newKit(t, map[string]string{
		"outer.layout": layout(window("Widget", "outer", `<LayoutImport filename="inner.layout"/>`)),
		"inner.layout": layout(window("Label", "inner", "Text=one")),
	})
	k.load("outer.layout")
	k.edit("inner.layout", layout(window("Label", "inner", "Text=two")))
	k.shows("/gui/outer/inner", "text", "two")
	k.edit("inner.layout", layout(window("Label", "inner", `<LayoutImport filename="outer.layout"/>`)))
	k.shows("/gui/outer/inner", "text", "two")
	k.logged("in a cycle")
}

func TestEachKindOfSkinFileReloads(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewRGBA(image.Rect(0, 0, 64, 64))); err != nil {
		t.Fatal(err)
	}
	look := func(name, height string) string {
		return `<WidgetLook name="` + name + `"><Property name="Height" value="` + height + `"/><Property name="Width" value="100"/></WidgetLook>`
	}
	files := map[string]string{
		"my.png":       picture.String(),
		"my.imageset":  `<Imageset version="2" name="My" imagefile="my.png"><Image name="Icon" xPos="0" yPos="0" width="16" height="16"/></Imageset>`,
		"my.font":      `<Font version="3" name="Mine" type="FreeType" filename="my.ttf" size="10"/>`,
		"my.ttf":       string(goregular.TTF),
		"my.looknfeel": `<Falagard version="7">` + look("My/A", "30") + look("My/B", "70") + `</Falagard>`,
		"my.scheme": `<GUIScheme version="5" name="My"><Imageset filename="my.imageset"/><Font filename="my.font"/><LookNFeel filename="my.looknfeel"/>
			<FalagardMapping windowType="My/Edit" targetType="CEGUI/Editbox" renderer="Core/Editbox" lookNFeel="My/A"/></GUIScheme>`,
	}
	for _, c := range []struct{ file, from, to, widget string }{
		{"my.imageset", `height="16"`, `height="48"`, "icon"}, {"my.font", `size="10"`, `size="30"`, "label"},
		{"my.looknfeel", `"30"`, `"70"`, "box"}, {"my.scheme", `"My/A"`, `"My/B"`, "box"},
	} {
		t.Run(c.file, func(t *testing.T) {
			k := newKit(t, files)
			k.check(k.LoadSkin("my.scheme"))
			k.make("Image", "/gui/icon", map[string]any{"image": "My/Icon", "position": geom.V2(200, 0)})
			k.make("Label", "/gui/label", map[string]any{"font": "Mine", "text": "A", "position": geom.V2(300, 0)})
			box, accepted := Add[EditBox](k.Root(), "box", "My/Edit"), ""
			box.OnAccepted(func(text string) { accepted = text })
			k.click(box)
			k.write("a")
			before := k.at(c.widget).Size().Y

			k.edit(c.file, strings.Replace(files[c.file], c.from, c.to, 1))
			after := k.at(c.widget).Size().Y
			k.edit(c.file, "<broken")
			k.logged(c.file + ": line 1")
			if broken := k.at(c.widget).Size().Y; after < 2*before || broken != after {
				t.Errorf("the height was %v, then %v, and %v after an error", before, after, broken)
			}
			k.edit(c.file, files[c.file])
			k.write("b")
			if k.keys("enter"); accepted != "ab" || k.at(c.widget).Size().Y != before {
				t.Errorf("mended, the height is %v and the text %q", k.at(c.widget).Size().Y, accepted)
			}
		})
	}
}
