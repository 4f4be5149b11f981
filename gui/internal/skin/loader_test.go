package skin

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/testenv"
)

// skinFolder is a game's files, and a loader of them.
type skinFolder struct {
	*Loader
	t        *testing.T
	files    fstest.MapFS
	edits    int64
	warnings []string
}

func (f *skinFolder) write(name, content string) {
	f.edits++
	f.files[name] = &fstest.MapFile{Data: []byte(content), ModTime: time.Unix(f.edits, 0)}
}

func (f *skinFolder) writePicture(name string, side int) {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewNRGBA(image.Rect(0, 0, side, side))); err != nil {
		f.t.Fatal(err)
	}
	f.write(name, data.String())
}

// edit replaces a text in a file, and reports whether the library then changed.
func (f *skinFolder) edit(name, old, now string) bool {
	f.write(name, strings.Replace(string(f.files[name].Data), old, now, 1))
	f.assets.Refresh()
	f.assets.Update()
	return f.Refresh()
}

func (f *skinFolder) load(id asset.ID) {
	f.t.Helper()
	if err := f.Load(id); err != nil {
		f.t.Fatal(err)
	}
}

func (f *skinFolder) wantWarning(part string) {
	f.t.Helper()
	if len(f.warnings) != 1 || !strings.Contains(f.warnings[0], part) {
		f.t.Errorf("warnings %q, want one with %q", f.warnings, part)
	}
	f.warnings = nil
}

func newSkinFolder(t *testing.T) *skinFolder {
	f := &skinFolder{t: t, files: fstest.MapFS{}}
	assets, library := asset.New(), NewLibrary()
	if err := assets.AssignFS("home", f.files); err != nil {
		t.Fatal(err)
	}
	library.Warn = func(message string) { f.warnings = append(f.warnings, message) }
	assets.OnWarning(library.Warn)
	f.Loader = NewLoader(library, assets, nil)
	f.write("schemes/oak.scheme", `<GUIScheme name="Oak">
		<Imageset filename="oak.imageset"/>
		<Font filename="..\datafiles\fonts\oak.font"/>
		<LookNFeel filename="oak.looknfeel"/>
		<WindowAlias alias="Knob" target="Press"/><WindowAlias alias="Press" target="Oak/Button"/>
		<WindowAlias alias="Hen" target="Egg"/><WindowAlias alias="Egg" target="Hen"/>
		<FalagardMapping windowType="Oak/Button" targetType="CEGUI/PushButton" renderer="Core/Button" lookNFeel="Oak/Button"/>
	</GUIScheme>`)
	f.write("schemes/oak.looknfeel", `<Falagard><WidgetLook name="Oak/Button"/></Falagard>`)
	f.write("imagesets/oak.imageset", `<Imageset name="Oak" imagefile="oak.png" density="2" autoScaled="vertical" nativeVertRes="360">
		<Image name="Leaf" xPos="2" width="6" height="8" yOffset="-8"/></Imageset>`)
	f.writePicture("imagesets/oak.png", 8)
	f.write("fonts/oak.font", `<Fonts><Font name="Mono" filename="mono.ttf" size="15"/><Font name="Bold" filename="builtin:bold"/>
		<Font name="Leaves" filename="oak.imageset" type="Pixmap"><Mapping codepoint="65" image="Leaf"/></Font></Fonts>`)
	f.write("fonts/mono.ttf", string(gomono.TTF))
	return f
}

func TestSchemeBringsAllItLists(t *testing.T) {
	f := newSkinFolder(t)
	f.load("schemes/oak.scheme")
	l := f.library
	if m, ok := l.Type("Knob"); !ok || l.Look(m.Look) == nil || m.Class != "CEGUI/PushButton" {
		t.Errorf("Knob is %+v", m)
	}
	// Half its texels, and twice that on a display of twice the native height.
	if img := l.Image("Oak/Leaf"); img.Size != geom.V2(6, 8) || img.NativeSize != geom.V2(3, 4) || img.Source != (Rect{geom.V2(2, 0), geom.V2(8, 8)}) {
		t.Errorf("the image is %+v", img)
	}
	if em := l.Font("Mono").Em.Y; em != 20 || l.Font("Bold").Face == nil {
		t.Errorf("15 points are %v pixels", em)
	}
	if leaves := l.Font("Leaves"); leaves.Extent("AAA") != 9 || leaves.Baseline != 4 {
		t.Errorf("three letters of 3x4 are %v wide and %v high", leaves.Extent("AAA"), leaves.Baseline)
	}
	if _, ok := l.Type("Hen"); ok {
		t.Error("aliases in a circle led to a type")
	}
	f.wantWarning(`oak.scheme:6: the alias "Hen" leads round in a circle`)
	version := l.Version()
	if f.load("home:fonts/../schemes/oak.scheme"); l.Version() != version {
		t.Error("loading a file again changed the library")
	}
}

func TestFailedLoadAddsNothing(t *testing.T) {
	for _, c := range [][4]string{
		{"schemes/oak.scheme", "oak.looknfeel", "oka.looknfeel", "oak.scheme:4: home:schemes/oka.looknfeel"},
		{"schemes/oak.looknfeel", "/>", ">\n", "oak.scheme:4: home:schemes/oak.looknfeel: line 2: malformed XML"},
		{"imagesets/oak.png", "PNG", "GNP", "oak.imageset:1: home:imagesets/oak.png"},
		{"fonts/oak.font", `size="15"`, `index="1"`, "there is no font with the index 1"},
		{"fonts/oak.font", "builtin:bold", "builtin:fat", `oak.font:1: there is no built-in face "fat"`},
	} {
		f := newSkinFolder(t)
		f.edit(c[0], c[1], c[2])
		if err := f.Load("schemes/oak.scheme"); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("got %v, want %s", err, c[3])
		}
		if f.library.Image("Oak/Leaf") != nil {
			t.Errorf("%s: an image was added", c[3])
		}
	}
}

func TestEveryKindReloads(t *testing.T) {
	f := newSkinFolder(t)
	f.load("schemes/oak.scheme")
	l := f.library
	if !f.edit("imagesets/oak.imageset", `width="6"`, `width="4"`) || l.Image("Oak/Leaf").NativeSize.X != 2 {
		t.Error("the imageset did not reload")
	}
	if !f.edit("fonts/oak.font", `"15"`, `"30"`) || l.Font("Mono").Em.Y != 40 {
		t.Error("the font did not reload")
	}
	if !f.edit("schemes/oak.looknfeel", "Button", "Knob") || l.Look("Oak/Knob") == nil || l.Look("Oak/Button") != nil {
		t.Error("the looks did not reload")
	}
	if f.writePicture("imagesets/oak.png", 16); !f.edit("imagesets/oak.png", "", "") || l.Image("Oak/Leaf").Texture.Width != 16 {
		t.Error("the picture did not reload")
	}
	if f.edit("schemes/oak.looknfeel", "/>", ">") || l.Look("Oak/Knob") == nil {
		t.Error("a malformed file replaced the looks")
	}
	f.wantWarning("line 1: malformed XML")
	if f.edit("schemes/oak.scheme", "oak.looknfeel", "elm.looknfeel") || l.Look("Oak/Knob") == nil {
		t.Error("a scheme that lists a missing file replaced the skin")
	}
	f.wantWarning("the skin stays as it was")
	f.write("looknfeel/elm.looknfeel", `<Falagard><WidgetLook name="Elm"/></Falagard>`)
	if !f.edit("looknfeel/elm.looknfeel", "", "") || l.Look("Elm") == nil {
		t.Error("the missing file was not taken up when it came")
	}
	if f.assets.Unload(); f.edit("looknfeel/elm.looknfeel", "Elm", "Ash") != (l.Look("Ash") != nil) || l.Look("Ash") == nil {
		t.Error("the file was not followed after unloading")
	}
	if n := testing.AllocsPerRun(10, func() { f.Refresh() }); n != 0 {
		t.Errorf("a refresh with no change allocates %v times", n)
	}
}

func TestLoadUnderOverridesNothing(t *testing.T) {
	f := newSkinFolder(t)
	f.write("mine.font", `<Font name="Bold" filename="builtin:italic" size="30"/>`)
	f.load("mine.font")
	if err := f.LoadUnder("fonts/oak.font"); err != nil || f.library.Font("Bold").Size != 30 || f.library.Font("Mono") == nil {
		t.Errorf("error %v, font %+v", err, f.library.Font("Bold"))
	}
}

func TestPictureFileIsAnImage(t *testing.T) {
	f := newSkinFolder(t)
	if img := f.library.Image("imagesets/oak.png"); img == nil || img.Size != geom.V2(8, 8) {
		t.Errorf("the image is %+v", img)
	}
	if f.library.Image("late.png") != nil {
		t.Error("a missing file is an image")
	}
	f.wantWarning("late.png")
	if f.writePicture("late.png", 3); !f.edit("late.png", "", "") || f.library.Image("late.png").Size.X != 3 {
		t.Error("the file was not taken up when it came")
	}
}

func TestImportIsFoundFromItsLayout(t *testing.T) {
	f := newSkinFolder(t)
	f.write("ui/a.layout", "<GUILayout><Window type='A'><LayoutImport filename='b.layout'/>\n<LayoutImport filename='c.layout'/></Window></GUILayout>")
	f.write("ui/b.layout", "<GUILayout><Window type='B'/></GUILayout>")
	a, err := f.Layout("ui/a.layout")
	if err != nil {
		t.Fatal(err)
	}
	if b, err := f.Import(a.Root.Children[0]); err != nil || b.Root.Type != "B" {
		t.Error(b, err)
	}
	if _, err := f.Import(a.Root.Children[1]); err == nil || !strings.Contains(err.Error(), "a.layout:2: home:ui/c.layout") {
		t.Error(err)
	}
}

func TestRealSchemesLoad(t *testing.T) {
	dir := testenv.Shared(t, "cegui")
	for _, name := range []string{"v0.6/schemes/TaharezLook", "v0.6/schemes/VanillaSkin", "v0.6/schemes/WindowsLook", "v0.8/schemes/WindowsLook"} {
		f := newSkinFolder(t)
		if err := f.assets.AssignFS("real", os.DirFS(dir)); err != nil {
			t.Fatal(err)
		}
		f.load(asset.ID("real:" + name + ".scheme"))
		if m, ok := f.library.Type(strings.TrimSuffix(filepath.Base(name), "Skin") + "/Button"); !ok || !f.library.Look(m.Look).HasState("Hover") || f.warnings != nil {
			t.Errorf("%s: its button is %+v, with the warnings %q", name, m, f.warnings)
		}
	}
}
