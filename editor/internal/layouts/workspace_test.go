package layouts

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/code"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

const sample = `<?xml version="1.0" encoding="UTF-8"?>
<GUILayout version="4">
  <Window type="DefaultWindow" name="root">
    <!-- the way out -->
    <Window type="Button" name="quit">
      <Property name="Area" value="{{0.5, -100}, {0, 40}, {0.5, 100}, {0, 120}}"/> <!-- centred -->
      <Property name="Text">Quit
 now</Property>
      <Event name="Clicked" function="leave"/>
    </Window>
    <Window type="Panel" name="side">
      <Property name="Size" value="300 50%"/>
      <Property name="HorizontalAlignment" value="Right"/>
      <Window type="Button" name="a"><Property name="Text" value="A"/></Window>
      <Window type="Editbox" name="b"/>
    </Window>
  </Window>
</GUILayout>
`

const dialog = `<dialog id="1" text="登入" xpos="0" ypos="0" height="200" width="300">
	<!-- the password -->
	<edit id="3" xpos="80" ypos="60" height="24" width="200" type="1"/>
	<button id="4" text="确定" xpos="100" ypos="130" height="24" width="100"/>
</dialog>`

type rig struct {
	*edittest.Editor
	w *workspace
	t testing.TB
}

func openRig(t testing.TB, game edittest.Game) *rig {
	r := &rig{t: t}
	r.Editor = edittest.Open(t, game, func(c *core.Core, s *shell.Shell) (err error) {
		r.w, err = open(c, s)
		return err
	})
	return r
}

func editing(t testing.TB, file asset.ID, text string) *rig {
	return openRig(t, edittest.Game{Files: map[string]string{string(file): text}, Start: file})
}

// onDisplay returns the place in the window of a point of the layout's display.
func (r *rig) onDisplay(x, y float32) geom.Vec2 {
	box := r.w.canvas.widget.WindowRect()
	return r.w.canvas.toWidget(rect{Min: geom.V2(x, y)}).Min.Add(geom.V2(box.X, box.Y))
}

func (r *rig) named(name string) *element {
	r.t.Helper()
	for _, e := range r.w.markup.windows {
		if r.w.markup.name(e) == name {
			return e
		}
	}
	r.t.Fatalf("nothing is called %s in\n%s", name, r.w.text)
	return nil
}

func (r *rig) row(name string) geom.Vec2 {
	return r.Row(r.w.outline.tree, r.w.outline.ids[r.named(name).number])
}

func (r *rig) rectOf(name string) rect {
	box, _ := r.w.view.Box(r.named(name).number)
	return box.Rect
}

// expect compares the document with a text in which some pairs are replaced, and returns it.
func (r *rig) expect(text string, pairs ...string) string {
	r.t.Helper()
	if got, want := r.w.document.Source(), strings.NewReplacer(pairs...).Replace(text); got != want {
		r.t.Fatalf("the text is\n%s\nwant\n%s\nstatus: %v", got, want, r.Status())
	}
	return r.w.document.Source()
}

func (r *rig) field(name string) gui.Widget {
	r.t.Helper()
	var find func(w gui.Widget) gui.Widget
	find = func(w gui.Widget) gui.Widget {
		_, box := gui.As[gui.TextField](w)
		if _, check := gui.As[gui.CheckBox](w); (box || check) && w.Showing() {
			return w
		}
		for _, child := range w.Children() {
			if found := find(child); found.Alive() {
				return found
			}
		}
		return gui.Widget{}
	}
	return find(r.Widget("body/" + name))
}

func TestDraggingChangesOnlyTheOffsets(t *testing.T) {
	r := editing(t, "a.layout", sample)
	hash := r.Hash()
	r.Drag(r.onDisplay(640, 80), r.onDisplay(421, 243))
	text := r.expect(sample, "-100}, {0, 40}, {0.5, 100}, {0, 120", "-320}, {0, 200}, {0.5, -120}, {0, 280")
	r.Press("Right", "Shift+Up")
	r.expect(text, "-320}, {0, 200}, {0.5, -120}, {0, 280", "-319}, {0, 192}, {0.5, -119}, {0, 272")

	r.MoveTo(r.onDisplay(420, 230))
	r.Down("mouse:left")
	r.MoveTo(r.onDisplay(100, 500))
	if r.rectOf("quit").Min.Y < 400 {
		t.Error("the widget does not follow the drag")
	}
	r.Press("Escape")
	r.Up("mouse:left")
	r.Press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
	if r.expect(sample); r.w.document.Dirty() || r.Hash() != hash || r.rectOf("quit").Min != geom.V2(540, 40) {
		t.Errorf("after the undos it is at %v", r.rectOf("quit"))
	}
}

func TestAHandleSizesAnAlignedWidgetAndSnapsToASibling(t *testing.T) {
	r := editing(t, "a.layout", sample)
	r.ClickAt(r.onDisplay(1100, 300))
	r.Drag(r.onDisplay(980, 180), r.onDisplay(743, 180))
	r.expect(sample, "300 50%", "540 50%")
	r.Drag(r.onDisplay(1000, 360), r.onDisplay(1000, 401))
	r.expect(sample, "300 50%", "540 50%+40")
}

func TestDraggingInAContainerReorders(t *testing.T) {
	r := editing(t, "a.layout", sample)
	a := r.rectOf("a").Min
	r.Drag(r.onDisplay(a.X+50, a.Y+10), r.onDisplay(a.X+50, 300))
	const first, second = `<Window type="Button" name="a"><Property name="Text" value="A"/></Window>`, `<Window type="Editbox" name="b"/>`
	r.expect(sample, first, second, second, first)
	r.Press("Up")
	r.expect(sample)
}

func TestTheTreeRenamesAndReparents(t *testing.T) {
	r := editing(t, "a.layout", sample)
	r.ClickAt(r.row("b"))
	r.Press("F2")
	r.Type("a\n")
	if r.expect(sample); !strings.Contains(r.Status().Text, `another widget is called "a"`) {
		t.Errorf("the status is %q", r.Status().Text)
	}
	r.Press("F2")
	r.Type("\"c\"\n")
	text := r.expect(sample, `name="b"`, `name="&quot;c&quot;"`)
	r.Drag(r.row("quit"), r.row("side"))
	quit := text[strings.Index(text, "    <!-- the way"):strings.Index(text, `    <Window type="Panel"`)]
	deeper := strings.ReplaceAll("\n"+quit, "\n    ", "\n      ")[1:]
	r.expect(text, quit, "", "quot;\"/>\n", "quot;\"/>\n"+deeper)
	r.Press("Ctrl+D", "Delete", "Ctrl+Z")
	if value, _ := r.w.markup.property(r.named("quit2"), "Text"); value != "Quit\n now" {
		t.Errorf("the copy's text is %q", value)
	}
}

func TestThePaletteAndTheClipboardAdd(t *testing.T) {
	r := editing(t, "a.layout", sample)
	p := &r.w.palette
	r.Drag(r.ListRow(p.list, p.list.IndexOf("Checkbox")), r.onDisplay(200, 400))
	if at := r.rectOf("checkbox").Min; at.Distance(geom.V2(200, 400)) > 2 {
		t.Errorf("it is at %v", at)
	}
	r.Press("Ctrl+X")
	r.expect(sample)
	r.ClickAt(r.row("a"))
	r.Press("Ctrl+V")
	if e := r.named("checkbox"); e.parent != r.named("side") || e.next() != r.named("b") {
		t.Errorf("it was pasted elsewhere:\n%s", r.w.text)
	}
}

func TestTheSheetSetsProperties(t *testing.T) {
	r := editing(t, "a.layout", sample)
	r.ClickAt(r.row("a"))
	r.Fill(r.field("Text"), "<é>")
	r.Click(r.field("Disabled"))
	r.Fill(r.field("Width"), "50% - 8")
	text := r.expect(sample, `value="A"/>`, `value="&lt;é>"/><Property name="Disabled" value="true"/><Property name="Width" value="{0.5,-8}"/>`)
	r.Fill(r.field("Margin"), "wide")
	r.expect(text)
	r.Press("Escape")
	r.Click(r.field("Disabled"))
	text = r.expect(text, `<Property name="Disabled" value="true"/>`, "")

	r.Click(r.field("Text"))
	r.Press("Ctrl+A")
	r.Type("B")
	r.ClickAt(r.onDisplay(640, 80))
	r.expect(text, "&lt;é>", "B")
}

func TestADialogKeepsItsForm(t *testing.T) {
	r := editing(t, "a.xml", dialog)
	r.ClickAt(r.onDisplay(150, 140))
	r.Press("Down")
	r.Fill(r.field("Text"), "OK")
	r.Must(r.Run("Interface/Duplicate"))
	r.expect(dialog, `"确定" xpos="100" ypos="130" height="24" width="100"/>`,
		`"OK" xpos="100" ypos="131" height="24" width="100"/>`+"\n\t"+`<button id="5" text="OK" xpos="116" ypos="147" height="24" width="100"/>`)
}

func TestHandlersAreFoundAndWritten(t *testing.T) {
	const script = "import { gui } from 'carina';\n\nexport async function leave() {}\n"
	r := openRig(t, edittest.Game{Files: map[string]string{"a.layout": sample, "main.js": script}, Entry: "main.js", Start: "a.layout"})
	r.DoubleClickAt(r.onDisplay(640, 80))
	if line := edittest.Find[gui.TextArea](r.Editor, "text").Line(); r.Front().File() != "main.js" || line != 3 {
		t.Fatalf("%s:%d is in front", r.Front().File(), line)
	}
	r.Shell.Show("Interface")
	r.Frames(2)
	r.ClickAt(r.row("b"))
	list := r.w.events.list
	r.DoubleClickAt(r.ListRow(list, list.IndexOf("accepted")))
	r.Press("Enter")
	r.Click(r.WithText("Write"))
	r.expect(sample, `name="b"/>`, "name=\"b\">\n        <Event name=\"accepted\" function=\"onBAccepted\"/>\n      </Window>")
	r.Type("gui.scale = 2;")
	want := script + "\n/** Handles \"accepted\". It is given the widget, text. */\nexport function onBAccepted() {\ngui.scale = 2;\n}\n"
	if got := r.Front().(*code.Document).Source(); got != want {
		t.Errorf("the script is\n%s", got)
	}
}

func TestSavingUpdatesTheGamesCopy(t *testing.T) {
	r := editing(t, "a.layout", sample)
	live, err := r.GUI.Load("a.layout")
	r.Must(err)
	r.w.choose(r.named("a"))
	r.Must(r.w.setProperty("Text", "New"))
	r.Must(r.Save(r.w.document))
	r.Frames(3)
	if a, err := gui.Find[gui.Button](live, "side/a"); err != nil || a.Text() != "New" {
		t.Errorf("the game's button: %v", err)
	}
}

func TestAnImportFollowsItsFile(t *testing.T) {
	files := map[string]string{"a.layout": strings.Replace(sample, "<!-- the way out -->", `<LayoutImport filename="b.xml"/>`, 1), "b.xml": dialog}
	r := openRig(t, edittest.Game{Files: files, Start: "a.layout"})
	r.Drag(r.onDisplay(150, 140), r.onDisplay(400, 400))
	if r.expect(files["a.layout"]); !strings.Contains(r.Status().Text, "b.xml has no place of its own") {
		t.Errorf("the status is %q", r.Status().Text)
	}
	r.Write("b.xml", strings.Replace(dialog, `width="300"`, `width="320"`, 1))
	r.App.Assets.Refresh()
	if r.Frames(3); r.rectOf("b.xml").Max.X != 320 {
		t.Errorf("the import is at %v", r.rectOf("b.xml"))
	}
}

func TestAnEmptyLayoutShowsItsError(t *testing.T) {
	r := editing(t, "a.layout", "")
	r.Shell.Show("Interface")
	r.Press("Delete", "Ctrl+V", "Ctrl+A")
	if notice := r.w.notice; !notice.Showing() || !strings.Contains(notice.Text(), "a.layout, line 1: the file holds no XML element") {
		t.Errorf("the notice is %q", notice.Text())
	}
}

func TestABrokenLayoutOpensAsTextAndComesBack(t *testing.T) {
	r := editing(t, "a.layout", strings.Replace(sample, `"Text" value="A"/>`, `"Txt" value="A">`, 1))
	area := edittest.Find[gui.TextArea](r.Editor, "text")
	area.FindText(`"A">`, false)
	r.Type(`"A"/>`)
	r.Frames(40)
	r.Shell.Show("Interface")
	r.Frames(2)
	if p := r.Problems(); r.w.markup == nil || len(p) != 1 || p[0].Line != 14 || !p[0].Warning || p[0].File != "a.layout" {
		t.Errorf("the problems are %+v", p)
	}
	r.Must(r.Save(r.w.document))
	r.Close(r.w.document)
	if r.Frames(2); len(r.Problems()) > 0 || !r.w.notice.Showing() {
		t.Errorf("after closing, the problems are %+v", r.Problems())
	}
}

func BenchmarkALayoutOf300Widgets(b *testing.B) {
	button := `<Window type="Button"><Property name="Text" value="Press"/><Property name="Position" value="20 300"/></Window>` + "\n"
	r := editing(b, "a.layout", strings.Replace(sample, "<!-- the way out -->", strings.Repeat(button, 300), 1))
	r.ClickAt(r.onDisplay(640, 80))
	b.Run("idle", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			r.Frames(1)
		}
	})
	r.Down("mouse:left")
	b.Run("drag", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			r.MoveTo(r.onDisplay(640, float32(200+i%2*100)))
		}
	})
}
