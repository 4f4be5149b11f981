package look_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
)

func TestEveryTypeOfTheSkinIsWhole(t *testing.T) {
	var log bytes.Buffer
	e := edittest.Open(t, edittest.Game{Setup: func(a *app.App) { a.Log = app.NewLog(&log) }})
	types, layout := e.GUI.Types(), `<GUILayout version="4"><Window type="Column" name="all">`
	for _, typ := range types {
		if bare, ours := strings.CutPrefix(typ, look.Skin+"/"); ours {
			layout += `<Window type="` + bare + `"/>`
		}
	}
	e.Write("all.layout", layout+"</Window></GUILayout>")
	all, err := e.GUI.LoadAt("all.layout", "/gui/editor/all")
	e.Must(err)
	e.Frames(1)
	if n := len(all.Children()); n < 50 || !slices.Contains(types, "Editor/Splitter") || log.Len() > 0 {
		t.Errorf("%d types, and the log has: %s", n, &log)
	}
}

func TestTheSkinIgnoresTheGames(t *testing.T) {
	e := edittest.Open(t, edittest.Game{Files: map[string]string{
		"big.font":      `<Font version="3" name="Sans" filename="builtin:mono" type="FreeType" size="30"/>`,
		"big.looknfeel": `<Falagard version="7"><WidgetLook name="Carina/Button"><Property name="Padding" value="50"/></WidgetLook></Falagard>`,
	}})
	row := gui.Add[gui.Row](e.Shell.Root(), "row")
	button := gui.Add[gui.Button](row, "button")
	button.SetText("Save")
	e.Frames(1)
	was := button.WindowRect()
	e.Must(e.GUI.LoadSkin("big.font"))
	e.Must(e.GUI.LoadSkin("big.looknfeel"))
	e.Must(e.GUI.SetTheme("Carina/Light"))
	e.Must(e.GUI.SetDefaultFont("Title"))
	e.Frames(1)
	if colour, _ := button.Property("TextColour"); button.WindowRect() != was || !strings.Contains(colour, "FFDFE3EA") {
		t.Errorf("the button went from %v to %v, with the colour %s", was, button.WindowRect(), colour)
	}
	for _, w := range []gui.Widget{
		button.Widget, gui.Add[gui.EditBox](row, "box").Widget, gui.Add[gui.Spinner](row, "spinner").Widget,
		gui.Add[gui.ComboBox](row, "combo").Widget, e.Shell.ToolButton(row, "add", "", func() {}).Widget,
	} {
		if w.SetAlign(gui.Start, gui.Start); w.Rect().Height != look.RowHeight {
			t.Errorf("a %s is %v high", w.Type(), w.Rect().Height)
		}
	}
}

func TestIconsFallBack(t *testing.T) {
	type Health struct{ HP int }
	e := edittest.Open(t, edittest.Game{Setup: func(a *app.App) {
		registry.Component[Health](a.Registry)
		a.Registry.AddClass(registry.Class{Name: "Torch", Base: "Light", Components: []string{"Health"}})
		a.Registry.AddClass(registry.Class{Name: "Orc", Base: "Node", Components: []string{"Health"}})
	}})
	for name, icon := range map[string]string{"Torch": "light", "Orc": "node", "Health": "component", "TextArea": "editbox", "": "component"} {
		if got := look.ClassIcon(e.Registry, name); got != look.Icon(icon) {
			t.Errorf("%q has %s, want %s", name, got, icon)
		}
	}
	for file, icon := range map[asset.ID]string{
		"a.b/Yard.Scene.JSON": "scene", "a.json": "data", "particles:fire.toml": "effect", "game.toml": "data", "x.test.ts": "script", "LICENSE": "file",
	} {
		if got := look.FileIcon(file); got != look.Icon(icon) {
			t.Errorf("%s has %s, want %s", file, got, icon)
		}
	}
	node, err := e.Registry.Create("Node", "/game/wall", nil)
	e.Must(err)
	e.Must(e.AddComponent(append(e.Selection(), node), "Collider"))
	if got := look.ObjectIcon(e.Registry, node); got != look.Icon("collider") {
		t.Errorf("a node with a collider has %s", got)
	}
}
