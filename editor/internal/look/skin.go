package look

import (
	_ "embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// Skin is the skin's name, for gui.Widget.SetSkin. Its types, looks, images and fonts
// start with that and a slash.
const Skin = "Editor"

const assign = "carinaeditor"

//go:embed editor.looknfeel
var changes string

// Load adds the skin to an interface. It shares nothing with the default skin, so
// nothing that a game does to that one shows in the editor.
func Load(assets *asset.Server, ui *gui.Plugin) error {
	files, err := skinFiles()
	if err != nil {
		return err
	}
	if err := assets.AssignFS(assign, files); err != nil {
		return err
	}
	return ui.LoadSkin(assign + ":carina.scheme")
}

// SetBackground colours a widget of [BarType] or [SheetType].
func SetBackground(w gui.Widget, c geom.Color) {
	_ = w.SetProperty("Background", argb(c)) // another type has none to colour
}

func argb(c geom.Color) string {
	b := func(v float32) uint8 { return uint8(v*255 + 0.5) }
	return fmt.Sprintf("%02X%02X%02X%02X", b(c.A), b(c.R), b(c.G), b(c.B))
}

// skinFiles renames the default skin's files, and adds the editor's own.
var skinFiles = sync.OnceValues(func() (fs.FS, error) {
	files := fstest.MapFS{}
	put := func(name, text string) { files[name] = &fstest.MapFile{Data: []byte(text)} }
	own := strings.NewReplacer(
		"{Backdrop}", argb(Backdrop), "{Panel}", argb(Panel), "{Raised}", argb(Raised), "{Accent}", argb(Accent),
		"</Falagard>", theme()+"</Falagard>",
	).Replace(changes)
	var pairs []string
	for _, m := range regexp.MustCompile(`inherits="Editor/Standard(\w+)"`).FindAllStringSubmatch(own, -1) {
		pairs = append(pairs, `<WidgetLook name="Carina/`+m[1]+`"`, `<WidgetLook name="Editor/Standard`+m[1]+`"`)
	}
	rename := strings.NewReplacer(append(pairs,
		`"Carina`, `"Editor`, `windowType="`, `windowType="Editor/`, `alias="`, `alias="Editor/`, ` target="`, ` target="Editor/`,
		`name="Font" value="`, `name="Font" value="Editor/`, "</GUIScheme>", additions+"</GUIScheme>",
	)...)
	standard := gui.StandardSkin()
	names, err := fs.Glob(standard, "*")
	for i := 0; i < len(names) && err == nil; i++ {
		var data []byte
		if data, err = fs.ReadFile(standard, names[i]); path.Ext(names[i]) == ".png" {
			put(names[i], string(data))
		} else {
			put(names[i], rename.Replace(string(data)))
		}
	}
	if err != nil {
		return nil, err
	}
	picture, imageset, err := drawSheet()
	put("carina.font", fonts)
	put("editor.looknfeel", own)
	put("editor.png", picture)
	put("editor.imageset", imageset)
	return files, err
})

func theme() string {
	text := `<WidgetLook name="Editor/Theme" inherits="Editor/StandardTheme">` +
		`<PropertyDefinition name="TitleFont" initialValue="` + BoldFont + `"/>`
	for _, c := range []struct {
		name   string
		colour geom.Color
	}{
		{"Window", Panel}, {"Raised", Raised}, {"Field", Field}, {"Control", Control}, {"Border", Border}, {"Accent", Selected},
		{"Focus", Accent}, {"Text", Text}, {"MutedText", Muted}, {"DisabledText", Disabled}, {"Edge", geom.RGBA(1, 1, 1, 0.05)},
	} {
		text += fmt.Sprintf(`<PropertyDefinition name="%sColour" type="ColourRect" initialValue="%s"/>`, c.name, argb(c.colour))
	}
	return text + "</WidgetLook>"
}

const additions = `<Imageset filename="editor.imageset"/>
<LookNFeel filename="editor.looknfeel"/>
<FalagardMapping windowType="Editor/Section" targetType="CEGUI/PushButton" renderer="Core/Button" lookNFeel="Editor/Section"/>
<FalagardMapping windowType="Editor/ToolButton" targetType="CEGUI/ToggleButton" renderer="Core/ToggleButton" lookNFeel="Editor/FlatButton"/>
<FalagardMapping windowType="Editor/Tab" targetType="CEGUI/ToggleButton" renderer="Core/ToggleButton" lookNFeel="Editor/Tab"/>
<FalagardMapping windowType="Editor/Bar" targetType="HorizontalLayoutContainer" renderer="Core/Default" lookNFeel="Editor/Bar"/>
<FalagardMapping windowType="Editor/Sheet" targetType="VerticalLayoutContainer" renderer="Core/Default" lookNFeel="Editor/Sheet"/>
`

// fonts has sizes in points: 9.75 is 13 pixels.
const fonts = `<Fonts version="4">
<Font name="Editor/Sans" filename="builtin:regular" type="FreeType" size="9.75"/>
<Font name="Editor/Bold" filename="builtin:bold" type="FreeType" size="9.75"/>
<Font name="Editor/Small" filename="builtin:regular" type="FreeType" size="9"/>
<Font name="Editor/Heading" filename="builtin:bold" type="FreeType" size="11.25"/>
<Font name="Editor/Mono" filename="builtin:mono" type="FreeType" size="9.75"/>
</Fonts>`
