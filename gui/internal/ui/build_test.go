package ui_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

const sample = `<Window type="Window" name="w">
<Property name="Area" value="{{0,0},{0,0},{0,200},{0,200}}"/>
<Property name="Alhpa" value="1"/>
<Property name="Visible" value="maybe"/>
<UserString name="key" value="value"/><Event name="Closed" function="bye"/>
<AutoWindow namePath="__auto_titlebar__"><Property name="Alpha" value="0.5"/></AutoWindow>
<Window type="Fancy/Chart"><Property name="Size" value="{{0,50},{0,50}}"/><Property name="Bars" value="3"/>
<Window type="Label" name="l"><Property name="Text" value="[colour='FFFF0000']red"/></Window></Window>
<Window type="Pane" name="p"><Window type="Edit" name="e"><Property name="Text" value="[x]"/></Window></Window>
</Window>`

func TestALayoutIsBuiltDespiteMistakes(t *testing.T) {
	k := newKit(t)
	var added []string
	k.Hooks.Added = func(w *ui.Widget) { added = append(added, w.Name()) }
	w := k.Load(sample)
	want(t, "the order of adding", strings.Join(added, " "), "w __cewin_uid_0 l p e")
	want(t, "warnings", strings.Join(k.Warnings, "\n"), `test.layout:3: Window has no property "Alhpa"; did you mean "Alpha"?
test.layout:4: property Visible of Window: "maybe" is neither true nor false
test.layout:7: the unknown window type "Fancy/Chart" keeps only its rectangle and children`)
	k.Expect(w.Find("__cewin_uid_0"), 4, 24, 54, 74)
	value, _ := w.UserString("key")
	want(t, "the user string and the event", value+w.Events[0].Function, "valuebye")
	want(t, "the title bar's alpha", w.Part("__auto_titlebar__").Alpha(), 0.5)
	edit, label := w.Find("p/e"), w.Find("__cewin_uid_0/l")
	want(t, "the path", edit.Path(), "w/p/__auto_pane__/e")
	want(t, "markup in a label and an edit box", [2]bool{label.RichText().Markup, edit.RichText().Markup}, [2]bool{true, false})
	k.Set(label, "Text", "[colour='FFFF0000']player")
	want(t, "markup from code", label.RichText().Markup, false)
	edit.Destroy()
	want(t, "what the pane was told", fmt.Sprint(w.Find("p").Behaviour.(*paned).held), "[+e[x] -e]")
}

func TestWhatALayoutsPropertyGoesOnToShowIsPlain(t *testing.T) {
	k := newKit(t)
	k.AddProperties(ui.String("Show", (*ui.Widget).Text, func(w *ui.Widget, _ string) { k.Set(w, "Text", "[player]") }))
	w := k.Load(`<Window type="Label"><Property name="Show" value="name"/></Window>`)
	want(t, "markup", w.RichText().Markup, false)
}

func importing(names ...string) string {
	xml := `<GUILayout version="4"><Window type="Widget" name="w">`
	for _, name := range names {
		xml += `<LayoutImport filename="` + name + `"/>`
	}
	return xml + `</Window></GUILayout>`
}

func TestImports(t *testing.T) {
	k := newKit(t)
	k.Files = map[string]string{"leaf": importing(), "a": importing("b"), "b": importing("leaf", "a")}
	for file, problem := range map[string]string{
		"a":    "b:1: layouts import each other in a cycle: test.layout -> a -> b -> a",
		"lost": "test.layout:1: there is no lost",
	} {
		_, err := k.TryLoad(importing(file))
		want(t, "the error", fmt.Sprint(err), problem)
		want(t, "widgets left behind", k.Count(), 0)
	}
	if _, err := k.TryLoad(importing("leaf", "leaf")); err != nil || k.Count() != 3 {
		t.Errorf("importing a file twice gives %d widgets and %v", k.Count(), err)
	}
}

func TestLooksThatWouldNeverEndAreCutShort(t *testing.T) {
	k := newKit(t)
	k.Define("Self", "DefaultWindow", uitest.Child("__auto_a__", "Self", "0 0 1 1")+
		`<PropertyLinkDefinition name="A" targetProperty="B"/><PropertyLinkDefinition name="B" targetProperty="A"/>`)
	value, _ := k.Add(nil, "Self", "self", "A", "1").Property("B")
	want(t, "a value round a circle of links", value, "1")
	for i := range 40 {
		next := fmt.Sprint("T", i+1)
		k.Define(fmt.Sprint("T", i), "DefaultWindow", uitest.Child("__auto_a__", next, "0 0 1 1")+uitest.Child("__auto_b__", next, "0 0 1 1"))
	}
	k.Add(nil, "T0", "tree")
	k.Step()
	if all := strings.Join(k.Warnings, "\n"); k.Count() > 1002 || !strings.Contains(all, "has itself as a child") || !strings.Contains(all, "more than 1000 parts") {
		t.Errorf("%d widgets, and the warnings\n%s", k.Count(), all)
	}
}

func TestAReloadedLookKeepsWhatTheUserSet(t *testing.T) {
	k := newKit(t)
	define := func(properties ...string) {
		k.Define("Card", "Field", `<PropertyDefinition name="Tint" initialValue="plain"/><PropertyLinkDefinition name="Note" widget="__auto_note__" targetProperty="Text"/>`+
			uitest.Properties(properties...)+uitest.Child("__auto_note__", "Label", "0 0 10 10"))
	}
	define("Alpha", "0.5", "Size", "50 50", "Tint", "red", "Text", "hint")
	plain, custom := k.Add(nil, "Card", "plain"), k.Add(nil, "Card", "custom", "Alpha", "0.5", "Note", "[mine]")
	custom.SetText("typed")
	custom.SetSize(ui.Pixels(geom.V2(50, 50)))
	note := custom.Part("__auto_note__")
	define("Alpha", "0.25", "Size", "80 80", "Text", "new")
	k.Step()
	describe := func(w *ui.Widget) string {
		tint, _ := w.Property("Tint")
		return fmt.Sprint(w.Alpha(), w.Size(), " ", tint, " ", w.Text(), w.Part("__auto_note__").RichText())
	}
	want(t, "the untouched widget", describe(plain), "0.25 {80 80} plain new{ false}")
	want(t, "the changed widget", describe(custom), "0.5 {50 50} plain typed{[mine] false}")
	want(t, "its part", custom.Part("__auto_note__"), note)
	k.Define("Card", "Field", "")
	k.Step()
	want(t, "a part that the look has lost being gone", note.Destroyed(), true)
}

func crowd(k *uitest.Kit) (grid *ui.Widget) {
	grid = k.Add(nil, "Grid", "grid", "Columns", "25")
	for i := range 1000 {
		k.Add(grid, "Button", fmt.Sprint(i), "Size", "32 15", "Text", fmt.Sprint(i))
	}
	k.Move(5, 5)
	k.Step()
	return grid
}

func TestOnlyWhatChangesCostsAnything(t *testing.T) {
	k := newKit(t)
	grid := crowd(k)
	before := k.Stats
	want(t, "allocations of a frame", testing.AllocsPerRun(5, k.Step), 0)
	want(t, "the work of idle frames", k.Stats, before)
	k.Move(6, 6)
	want(t, "the work of a move within a widget", k.Stats, before)
	grid.Find("7").SetText("new")
	k.Step()
	want(t, "widgets painted for a text", k.Stats.Painted-before.Painted, 1)
	k.Set(grid, "Position", "1 0", "Alpha", "0.5")
	k.Step()
	want(t, "widgets painted for a move and a fade", k.Stats.Painted-before.Painted, 1)
}

// Handlers run in the middle of routing, and may do anything to the tree.
func TestHandlersMayChangeAnything(t *testing.T) {
	for seed := range *seeds {
		k, rng := newKit(t), rand.New(rand.NewPCG(seed, 3))
		all := []*ui.Widget{k.Add(nil, "Widget", "top")}
		pick := func() *ui.Widget { return all[len(all)-1-rng.IntN(min(len(all), 12))] }
		meddle := func() {
			switch w := pick(); rng.IntN(16) {
			case 0:
				w.Destroy()
			case 1:
				w.SetVisible(rng.IntN(2) > 0)
			case 2:
				w.SetModal(rng.IntN(2) > 0)
			case 3:
				w.OpenPopup(pick())
			case 4:
				w.Focus()
			case 5:
				_ = w.Add(pick()) // often refused
			case 6:
				w.SetEnabled(rng.IntN(3) > 0)
			case 7:
				w.SetTopmost(rng.IntN(2) > 0)
			default:
				if w.Destroyed() {
					w = k.Root()
				}
				if made, err := k.Create([]string{"Button", "Edit", "Window", "Row", "Pane"}[rng.IntN(5)], "w", w); err == nil {
					k.Set(made, "Area", fmt.Sprint(rng.IntN(30), rng.IntN(30), 100, 100), "TooltipText", "tip")
					all = append(all, made)
				}
			}
		}
		budget := 0
		k.TooltipDelay = 0
		k.Hooks.Signal = func(*ui.Widget, ui.Signal, []any) {
			if budget--; budget > 0 {
				meddle()
			}
		}
		for range 100 {
			budget = 4
			meddle()
			k.Drag(rng.Float32()*100, rng.Float32()*100, rng.Float32()*100, rng.Float32()*100)
			k.Keys([]string{"tab", "escape", "enter", "pad+down"}[rng.IntN(4)])
			budget = 0
			k.Step()
			if w := k.Focus(); w != nil && (w.Destroyed() || !w.Showing() || w.Disabled()) {
				t.Fatalf("seed %d: the focus is on what cannot have it", seed)
			}
		}
		k.Root().Destroy()
		k.Step()
		if k.Count() != 0 || k.Modal() != nil || k.Popup() != nil || k.WantsPointer() {
			t.Fatalf("seed %d: %d widgets are left, or input is still held", seed, k.Count())
		}
	}
}

func FuzzBuild(f *testing.F) {
	f.Add(`<GUILayout version="4">` + sample + `</GUILayout>`)
	f.Add(importing("self", "self"))
	f.Add(`<GUILayout version="4"><Window type="Grid">` + uitest.Properties("Columns", "3", "Spacing", "4", "RowStretch", "1 2", "Modal", "true") + `<Window type="Label">` +
		uitest.Properties("Stretch", "1", "ColumnSpan", "2", "Margin", "1 2", "AspectMode", "Shrink", "AspectRatio", "2", "Text", "a b") + `</Window></Window></GUILayout>`)
	f.Add(`<dialog id="1" text="a" xpos="0" ypos="0" height="200" width="300"><buttom id="6" text="b" xpos="1" ypos="1" height="20" width="100"/></dialog>`)
	f.Fuzz(func(t *testing.T, xml string) {
		k := newKit(t)
		k.Files["self"] = xml
		if _, err := k.TryLoad(xml); err != nil && k.Count() != 0 {
			t.Fatalf("%d widgets outlive the error %v", k.Count(), err)
		}
		k.Drag(20, 10, 90, 90)
		k.Keys("tab", "down", "escape")
	})
}

func BenchmarkThousandWidgets(b *testing.B) {
	k := newKit(b)
	grid := crowd(k)
	k.Hooks.Signal = nil
	one := grid.Find("500")
	for _, c := range []struct {
		name   string
		change func(i int)
	}{
		{"idle", func(int) {}},
		{"hover", func(i int) { k.MovePointer(geom.V2(float32(5+i%2*40), 5), ui.Mods{}) }},
		{"text", func(i int) { one.SetText([]string{"a", "b"}[i%2]) }},
		{"move", func(i int) { grid.SetPosition(ui.Pixels(geom.V2(float32(i%2), 0))) }},
		{"resize", func(i int) { resize(k, float32(800+i%2), 600) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.change(i)
				k.Step()
			}
		})
	}
}
