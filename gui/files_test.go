package gui

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/standard"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

func TestMistakesInALayoutWarnOnceWithTheirLine(t *testing.T) {
	k := newKit(t, map[string]string{"a.layout": layout(`<Window type="Image" name="a">
		<Property name="Visible" value="false"/>
		<Property name="Image" value="Oak/Leaf"/>
		<Property name="Alhpa" value="1"/>
		<Propety/>
		<Window type="Oak/Chart" name="chart"><Property name="Area" value="10 20 110 70"/><Property name="Bars" value="3"/>
			<Window type="Button" name="ok"><Property name="Area" value="50% 0 100% 100%"/></Window></Window></Window>`)})
	root, err := k.Load("a.layout")
	k.check(err)
	root.SetVisible(true)
	root.Inspect()
	want := []string{
		`a.layout:5: ignoring the unknown element <Propety>`, `a.layout:3: there is no image "Oak/Leaf"`,
		`a.layout:4: Image has no property "Alhpa"; did you mean "Alpha"?`, `a.layout:6: the unknown window type "Oak/Chart"`,
	}
	if got := strings.Split(strings.TrimSpace(k.log.String()), "\n"); !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("warnings:\n%s", &k.log)
	}
	if got := k.at("a/chart/ok").Rect(); got != (Rect{60, 20, 50, 50}) {
		t.Errorf("the child of an unknown type is at %v", got)
	}
}

func TestSiblingsOfOneNameAreNumbered(t *testing.T) {
	k := newKit(t, map[string]string{"a.layout": layout(`<Window type="Widget">` + strings.Repeat(`<Window type="Widget" name="w"/>`, 20) + `</Window>`)})
	root, err := k.Load("a.layout")
	k.check(err)
	for i, w := range root.Children() {
		if want := strings.TrimSuffix(fmt.Sprint("w_", i+1), "_1"); w.Name() != want {
			t.Errorf("%s, want %s", w.Name(), want)
		}
	}
}

func TestFilesPastALimitAreRefusedBeforeAnythingIsMade(t *testing.T) {
	holding := func(inner string) string { return layout(`<Window type="Widget">` + inner + `</Window>`) }
	imports := func(name string, n, times int) string {
		return holding(strings.Repeat(fmt.Sprintf(`<LayoutImport filename="%s%d.layout"/>`, name, n), times))
	}
	looks := func(inner string) string { return `<Falagard version="7">` + inner + `</Falagard>` }
	files := map[string]string{
		"cycle0.layout": imports("cycle", 1, 1), "cycle1.layout": imports("cycle", 0, 1), "bomb40.layout": holding(""),
		"wordy0.layout": imports("wordy", 1, 2001), "wordy1.layout": holding(strings.Repeat(`<Property name="Text" value=""/>`, 1000)),
		"deep.layout": layout(strings.Repeat(`<Window type="Widget">`, 300)), "cut.layout": "<GUILayout>\n<Window type='Widget'>\n</GUILayout>",
		"named.layout": layout(`<Window type="Widget" name="` + strings.Repeat("n", 1025) + `"/>`),
		"cycle.scheme": `<GUIScheme><LookNFeel filename="a.looknfeel"/><LookNFeel filename="b.looknfeel"/></GUIScheme>`,
		"a.looknfeel":  looks(`<WidgetLook name="Heir" inherits="A"/>` + "\n" + `<WidgetLook name="A" inherits="B"/>`),
		"b.looknfeel":  looks(`<WidgetLook name="B" inherits="A"/>`),
	}
	var up, down string
	for i := range 300 {
		files[fmt.Sprint("chain", i, ".layout")] = imports("chain", i+1, 1)
		if i < 40 {
			files[fmt.Sprint("bomb", i, ".layout")] = imports("bomb", i+1, 2)
		}
		look := fmt.Sprintf(`<WidgetLook name="L%d" inherits="L%d"/>`, i, i+1)
		up, down = up+look, look+down
	}
	files["up.looknfeel"], files["down.looknfeel"] = looks(up), looks(down)
	k := newKit(t, files)
	before := k.context().Count()
	for file, want := range map[asset.ID]string{
		"cycle0.layout": "cycle1.layout:1: layouts import each other in a cycle", "chain0.layout": "imports nest more than 256 deep",
		"bomb0.layout": "more than 200000 windows", "wordy0.layout": "more than 2000000 properties", "named.layout": "longer than 1024 bytes",
		"deep.layout": "line 1: elements are nested more than 256 deep", "cut.layout": "line 3: malformed XML",
		"cycle.scheme": "a.looknfeel:2: looks inherit from each other in a cycle: A -> B -> A",
		"up.looknfeel": "inherits through more than 256", "down.looknfeel": "inherits through more than 256",
	} {
		var err error
		if skin.IsFile(string(file)) {
			err = k.LoadSkin(file)
		} else {
			_, err = k.Load(file)
		}
		if err == nil || !strings.Contains(err.Error(), want) || k.ctx.Count() != before || k.library.Look("A") != nil {
			t.Errorf("%s: the error is %v, want %q and nothing made", file, err, want)
		}
	}
}

var attributeValue = regexp.MustCompile(`="[^"]*"`)

// withValue gives one of a file's attributes another value, so that most fuzzing leaves the XML well formed.
func withValue(xml string, which uint16, value string) string {
	all := attributeValue.FindAllStringIndex(xml, -1)
	if len(all) == 0 || value == "" {
		return xml
	}
	at := all[int(which)%len(all)]
	return xml[:at[0]+2] + value + xml[at[1]-1:]
}

// exercise paints and works what is loaded, at two sizes, and takes it down again.
func exercise(t *testing.T, k *uitest.Kit) {
	k.Step()
	var all []*ui.Widget
	k.Root().Walk(func(w *ui.Widget) {
		if all = append(all, w); !w.Box().Min.IsFinite() || !w.Box().Max.IsFinite() {
			t.Fatalf("%s is at %v", w.Path(), w.Box())
		}
	})
	for i := 1; i < len(all); i += 1 + len(all)/8 {
		at := uitest.Centre(all[i])
		k.Drag(at.X, at.Y, at.X+5, at.Y+5)
		k.Scroll(all[i], -1)
	}
	k.Write("a")
	k.Keys("tab", "down", "enter", "escape")
	k.Library().SetDisplay(geom.V2(333, 777), 1.5)
	k.Step()
	k.Library().SetDisplay(geom.V2(800, 600), 1)
	if k.Root().Destroy(); k.Count() != 0 {
		t.Fatalf("%d widgets outlive the layout", k.Count())
	}
}

func newLoader(tb testing.TB, k *uitest.Kit, files fs.FS) *skin.Loader {
	assets := asset.New()
	if err := assets.AssignFS("home", files); err != nil {
		tb.Fatal(err)
	}
	return skin.NewLoader(k.Library(), assets, nil)
}

func readFile(tb testing.TB, files fs.FS, name string) string {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// layoutSeeds returns our own layouts, and one for each type that sets all its properties.
func layoutSeeds(tb testing.TB, k *uitest.Kit) (seeds []string) {
	for _, name := range []string{"login.xml", "new.layout", "old.layout"} {
		seeds = append(seeds, readFile(tb, os.DirFS("../internal/format/cegui/testdata"), name))
	}
	for _, typ := range k.Library().TypeNames() {
		w := k.Add(nil, typ, "w", "Area", "10 10 210 110", "Text", "1 a")
		if k.Library().Unalias(typ) == typ {
			var pairs []string
			for _, name := range w.PropertyNames() {
				value, _ := w.Property(name)
				pairs = append(pairs, name, value)
			}
			seeds = append(seeds, layout(`<Window type="`+typ+`">`+uitest.Properties(pairs...)+`<Window type="Label"/><Window type="Button"/></Window>`))
		}
		w.Destroy()
	}
	return seeds
}

// FuzzLayout takes a layout or a dialog from its text to the screen, in the default skin.
func FuzzLayout(f *testing.F) {
	skinned := uitest.New(f, toolkitClasses()...)
	if err := newLoader(f, skinned, standard.Files()).Load(standard.Scheme); err != nil {
		f.Fatal(err)
	}
	for i, seed := range layoutSeeds(f, skinned) {
		f.Add(seed, uint16(i), "")
	}
	skinned.Library().Warn = nil
	f.Fuzz(func(t *testing.T, xml string, which uint16, value string) {
		xml = withValue(xml, which, value)
		k := &uitest.Kit{Context: ui.New(skinned.Library(), toolkitClasses()...), T: t}
		k.Files = map[string]string{"page.layout": layout(`<Window type="Button"/>`), "self": xml}
		if _, err := k.TryLoad(xml); err != nil {
			if k.Count() != 0 {
				t.Fatalf("%d widgets outlive the error %v", k.Count(), err)
			}
			return
		}
		exercise(t, k)
	})
}

// FuzzSkin changes one file of a small skin, and has a widget of some class wear it.
func FuzzSkin(f *testing.F) {
	files := fstest.MapFS{"oak.png": {Data: []byte(readFile(f, os.DirFS("testdata/oak"), "oak.png"))}}
	names := []string{"oak.scheme", "oak.looknfeel", "oak.imageset", "oak.font"}
	classes := uitest.New(f, toolkitClasses()...).TypeNames()
	for i, name := range names {
		files[name] = &fstest.MapFile{Data: []byte(readFile(f, os.DirFS("testdata/oak"), name))}
		for class := i; class < len(classes); class += len(names) {
			f.Add(uint8(i), uint8(class), string(files[name].Data), uint16(class), "")
		}
	}
	f.Fuzz(func(t *testing.T, file, class uint8, xml string, which uint16, value string) {
		name, changed := names[int(file)%len(names)], maps.Clone(files)
		xml = withValue(xml, which, value)
		changed[name] = &fstest.MapFile{Data: []byte(xml)}
		changed["oak.scheme"] = &fstest.MapFile{Data: []byte(strings.Replace(string(changed["oak.scheme"].Data), "CEGUI/FrameWindow", classes[int(class)%len(classes)], 1))}
		k := uitest.New(t, toolkitClasses()...)
		if err := newLoader(t, k, changed).Load("oak.scheme"); err != nil {
			if xml == string(files[name].Data) || len(k.Library().LookNames()) > 0 {
				t.Fatalf("the clean skin is refused, or a refused one has left looks: %v", err)
			}
			return
		}
		k.Library().SetDefaultFont("Oak")
		k.Load(`<Window type="Oak/Box">` + uitest.Properties("Area", "10 10 310 210", "Text", "1 a [image='Oak/Leaf']b") +
			`<Window type="Box">` + uitest.Properties("Area", "10% 10% 90% 90%", "Font", "Leaves", "Text", "aa a") + `</Window></Window>`)
		exercise(t, k)
	})
}

// FuzzLoadAndReload takes a layout and a change to it through the whole plugin.
func FuzzLoadAndReload(f *testing.F) {
	for _, name := range []string{"login.xml", "new.layout", "old.layout"} {
		f.Add(readFile(f, os.DirFS("../internal/format/cegui/testdata"), name), uint16(3), "9")
	}
	f.Fuzz(func(t *testing.T, xml string, which uint16, value string) {
		k := newKit(t, map[string]string{"a.layout": xml, "page.layout": layout(`<Window type="Button"/>`)})
		before := k.context().Count()
		if root, err := k.Load("a.layout"); err == nil {
			root.Inspect()
			k.edit("a.layout", withValue(xml, which, value))
			root.Inspect()
			root.Destroy()
		}
		if k.ctx.Count() != before || k.exists("/gui/a") {
			t.Fatalf("%d widgets are left, of %d before", k.ctx.Count(), before)
		}
	})
}
