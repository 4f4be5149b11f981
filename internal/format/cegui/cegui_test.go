package cegui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var extensions = []string{".layout", ".scheme", ".imageset", ".font", ".looknfeel"}

func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func clean(t *testing.T, name string, data []byte) any {
	t.Helper()
	file, warnings, err := parse(name, data)
	if err != nil || warnings != nil {
		t.Fatalf("error %v, warnings %q", err, warnings)
	}
	return file
}

func TestBothSpellingsReadAlike(t *testing.T) {
	whole := func(side string) *Dim {
		return map[string]*Dim{"": {}, "w": {Kind: UnifiedDim, Scale: 1, Of: Width}, "h": {Kind: UnifiedDim, Scale: 1, Of: Height}}[side]
	}
	all := Area{Left: whole(""), Top: whole(""), Right: whole("w"), Bottom: whole("h")}
	placed, client := all, all
	placed.Property = "Place"
	client.Left = &Dim{Kind: OperatorDim, Op: Subtract, A: &Dim{Value: 10}, B: &Dim{
		Kind: OperatorDim, Op: Multiply, A: &Dim{Kind: ImageDim, Name: "Oak/Leaf", Of: Width}, B: &Dim{Kind: FontDim, Metric: Baseline, Value: 2},
	}}
	client.Bottom, client.IsHeight = &Dim{Kind: PropertyDim, Name: "TabHeight", Of: Height}, true
	white := Colours{Corners: White}
	frame := FrameComponent{Component: Component{Area: all, Colours: white}}
	for i := range frame.Parts {
		frame.Parts[i] = FramePart{Horz: Formatting{Format: Stretched}, Vert: Formatting{Format: Stretched}}
	}
	frame.Parts[PartTop].Image.Name, frame.Parts[PartBackground].Horz.Format = "Oak/Leaf", Tiled
	scaling := Scaling{ScaleBoth, 800, 600}
	for ext, want := range map[string]any{
		".layout": &Layout{Root: &Window{
			Type: "DefaultWindow", Name: "Root", Properties: []Property{{Name: "Area", Value: "{{0,0},{0,0},{1,0},{1,0}}"}},
			Children: []*Window{{
				Type: "Oak/Frame", Name: "Options",
				Properties:  []Property{{Name: "TooltipText", Value: "set:this image:that"}, {Name: "Image", Value: "Oak/Leaf"}, {Name: "Text", Value: "Größe\n设置"}},
				UserStrings: []Property{{Name: "Tooltip", Value: "3"}}, Events: []Event{{Name: "CloseClicked", Function: "close"}},
				Children: []*Window{{Kind: Auto, Name: "__auto_titlebar__/__auto_icon__"}, {Kind: Import, Filename: "page.layout"}},
			}},
		}},
		".scheme": &Scheme{
			Name: "Oak", Imagesets: []Resource{{Filename: "new.imageset"}}, Pictures: []Resource{{Name: "Logo", Filename: "logo.png"}},
			Fonts: []Resource{{Filename: "new.font"}}, Looks: []Resource{{Filename: "new.looknfeel"}},
			Aliases:  []Alias{{Alias: "Tick", Target: "Oak/Checkbox"}},
			Mappings: []Mapping{{Type: "Oak/Checkbox", Class: "CEGUI/ToggleButton", Renderer: "Core/ToggleButton", Look: "Oak/Box"}},
		},
		".imageset": &Imageset{
			Name: "Oak", Filename: "oak.png", Scaling: scaling, Density: 1,
			Images: []Image{{Name: "Leaf", X: 1, Y: 2, Width: 3, Height: 4, OffsetX: -5, OffsetY: 6, Scaling: scaling}},
		},
		".font": &FontFile{Fonts: []Font{{
			Name: "Digits", Filename: "new.imageset", Bitmap: true, Size: 12, Scaling: Scaling{ScaleNone, 640, 480},
			Glyphs: []Glyph{{Char: '0', Image: "Leaf", Advance: 7}},
		}}},
		".looknfeel": &LookFile{Looks: []*Look{{
			Name: "Oak/Box", Inherits: "Oak/Base",
			Definitions: []Definition{
				{Name: "Icon", Initial: "Oak/Leaf", Redraw: true},
				{Name: "Caption", Targets: []Target{{"__auto_label__", "Text"}, {ParentWidget, "Caption"}}},
			},
			Areas:    []NamedArea{{Name: "Client", Area: client}},
			Children: []Child{{Name: "__auto_label__", Type: "Oak/Label", Area: placed, Horz: End}},
			Sections: []Section{{
				Name: "body", Colours: white, Frames: []FrameComponent{frame},
				Images: []ImageComponent{{
					Component: Component{Area: all, Colours: Colours{Corners: Corners{0xFF000001, 0xFF000002, 0xFF000003, 0xFF000004}}},
					Image:     ImageRef{Property: "Icon"},
				}},
				Texts: []TextComponent{{Component: frame.Component, Text: "OK", Font: "Digits", Vert: Formatting{Property: "VertFormatting"}}},
			}},
			States: []State{{Name: "Normal", Unclipped: true, Layers: []Layer{
				{0, []SectionRef{{Section: "body", Colours: Colours{White, "Tint"}}}},
				{2, []SectionRef{{Look: "Oak/Base", Section: "over", Colours: white, ControlProperty: "Selected"}}},
			}}},
		}}},
	} {
		for _, name := range []string{"new" + ext, "old" + ext} {
			switch file := want.(type) {
			case *Layout:
				file.Old = name[0] == 'o'
			case *LookFile:
				file.Old = name[0] == 'o'
			}
			if diff := cmp.Diff(want, clean(t, name, sample(t, name)), cmpopts.IgnoreTypes(Pos{})); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	}
}

func TestEncodingsAndLineEndsReadAlike(t *testing.T) {
	text := string(sample(t, "login.xml"))
	want := clean(t, "f", []byte("<?xml version='1.0'?>"+text))
	for name, variant := range map[string]struct {
		declared string
		encoding encoding.Encoding
	}{
		"BOM":              {"UTF-8", unicode.UTF8BOM},
		"BOM over GBK":     {"GBK", unicode.UTF8BOM},
		"UTF-8 called 16":  {"utf-16", unicode.UTF8},
		"UTF-16LE":         {"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		"UTF-16BE":         {"UTF-8", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		"UTF-16 with none": {"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		"GBK":              {"GBK", simplifiedchinese.GBK},
		"GB2312":           {"gb2312", simplifiedchinese.GBK},
		"GB18030":          {"GB18030", simplifiedchinese.GB18030},
	} {
		for _, end := range []string{"\n", "\r\n", "\r", " \t\n"} {
			source := `<?xml version="1.0" encoding="` + variant.declared + `"?>` + strings.ReplaceAll(text, "\n", end)
			data, err := variant.encoding.NewEncoder().Bytes([]byte(source))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, clean(t, "f", data)); diff != "" {
				t.Errorf("%s with %q:\n%s", name, end, diff)
			}
		}
	}
}

func TestEveryKindReadsInOtherEncodings(t *testing.T) {
	for _, ext := range extensions {
		text := strings.ReplaceAll(strings.TrimPrefix(string(sample(t, "new"+ext)), `<?xml version="1.0"?>`), "Leaf", "树叶")
		text = strings.ReplaceAll(text, "Oak", "橡树")
		want := clean(t, "f"+ext, []byte(text))
		for name, e := range map[string]encoding.Encoding{
			"UTF-8": unicode.UTF8BOM, "UTF-16": unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "GB18030": simplifiedchinese.GB18030,
		} {
			data, err := e.NewEncoder().Bytes([]byte(`<?xml version="1.0" encoding="` + name + `"?>` + strings.ReplaceAll(text, "\n", "\r\n")))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, clean(t, "f"+ext, data)); diff != "" {
				t.Errorf("%s in %s:\n%s", ext, name, diff)
			}
		}
	}
}

func TestDialogBecomesLayout(t *testing.T) {
	l := clean(t, "login.xml", []byte(strings.Replace(string(sample(t, "login.xml")), "</dialog>",
		`<button id="8" text="a"/><listbox id="9" xpos="1" ypos="2" width="3" height="4"/></dialog>`, 1))).(*Layout)
	var got []string
	for _, w := range append([]*Window{l.Root}, l.Root.Children...) {
		values := map[string]string{}
		for _, p := range w.Properties {
			values[p.Name] = p.Value
		}
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(w.Type, w.Name, values["ID"], values["Area"], values["Text"], values["MaskText"])), " "))
	}
	want := []string{
		"FrameWindow 1 1 {{0,0},{0,0},{0,300},{0,200}} 游戏登入框",
		"Label 2 2 {{0,100},{0,40},{0,200},{0,60}} 用户名",
		"Editbox 3 3 {{0,180},{0,40},{0,380},{0,60}}",
		"Label 4 4 {{0,100},{0,80},{0,200},{0,100}} 密码",
		"Editbox 5 5 {{0,180},{0,80},{0,380},{0,100}} true",
		"Button 6 6 {{0,100},{0,130},{0,200},{0,150}} 确定",
		"Button 7 7 {{0,180},{0,130},{0,380},{0,150}} 取消",
		"Button 8 8 {{0,0},{0,0},{0,0},{0,0}} a",
		"Listbox 9 9 {{0,1},{0,2},{0,4},{0,6}}",
	}
	if diff := cmp.Diff(want, got); diff != "" || !l.Dialog {
		t.Error(l.Dialog, diff)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	const look = "<Falagard><WidgetLook name='a'><NamedArea name='b'><Area>\n%s</Area></NamedArea></WidgetLook></Falagard>"
	for _, c := range [][3]string{
		{".layout", "", "f.layout:1: the file holds no XML element"},
		{".layout", "<GUILayout>\n<Window type='a'>\n</GUILayout>", ":3: malformed XML: </GUILayout> comes while the <Window> of line 2 is open"},
		{".layout", "<GUILayout>\r<Window type='a'>\r\r", ":2: malformed XML: <Window> is never closed"},
		{".layout", "<GUILayout>\n\n<Window type=a/>", ":3: malformed XML: unquoted"},
		{".layout", "<GUILayout>\n<Window type='a' type='b'/>", ":2: malformed XML: <Window> has the attribute type twice"},
		{".layout", "<dialog/>\n<dialog/>", ":2: malformed XML: <dialog> comes after the end"},
		{".layout", "<GUILayout>\n<Window/></GUILayout>", ":2: <Window>: the attribute type is missing"},
		{".layout", "<GUILayout><Window type='a'/>\n<Window type='a'/></GUILayout>", ":2: <Window>: a layout has one root"},
		{".layout", "<GUILayout/>", "has no <Window>"},
		{".layout", "<GUILayout version='5'/>", "version 5 of the format, and the newest that can be read is 4"},
		{".layout", "<Falagard/>", "starts with <Falagard>, where <GUILayout> is expected"},
		{".layout", "<GUILayout>" + strings.Repeat("<Window>\n", 300), ":256: elements are nested more than 256 deep"},
		{".layout", "<dialog>\n<static text='\xd3\xc3\xbb\xa7'/></dialog>", `:2: the text is not in UTF-8: save the file as UTF-8, or name its encoding`},
		{".layout", "<?xml version='1.0' encoding='GBK'?>\n<dialog text='\x81\xff'/>", ":2: the text is not in GBK"},
		{".layout", "<?xml version='1.0' encoding='Klingon'?><dialog/>", `:1: the encoding "Klingon" is unknown`},
		{".layout", "<!DOCTYPE a [<!ENTITY b SYSTEM 'b.xml'>]>\n<dialog text='&b;'/>", ":2: malformed XML: invalid character entity &b;"},
		{".layout", "<dialog id='1'>\n<edit id='1'/></dialog>", ":2: <edit>: line 1 has the id 1 too"},
		{".layout", "<dialog>\n<edit width='NaN'/></dialog>", `:2: <edit>: width: "NaN" is not a number`},
		{".imageset", "<Imageset name='a' imagefile='b' autoScaled='verticle'/>", `did you mean "vertical"?`},
		{".imageset", "<Imageset name='a' imagefile='b'>\n<Image name='c' width='-1'/></Imageset>", ":2: <Image>: width is -1, but must be from 0 to 16384"},
		{".font", "<Font name='a' filename='b' size='1e6'/>", "must be from 1 to 1024"},
		{".looknfeel", fmt.Sprintf(look, "<Dim type='Widht'><AbsoluteDim/></Dim>"), `:2: <Dim>: type is "Widht"; did you mean "Width"?`},
	} {
		if _, _, err := parse("f"+c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.80q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestWhatIsUnknownWarns(t *testing.T) {
	l, err := ParseLayout("f", []byte("<GUILayout><Window type='a' nane='b'>\n<Propirty/></Window></GUILayout>"))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		`f:1: ignoring the unknown attribute "nane" of <Window>; did you mean "name"?`,
		`f:2: ignoring the unknown element <Propirty> in <Window>; did you mean "Property"?`,
	}
	if diff := cmp.Diff(want, l.Warnings); diff != "" {
		t.Error(diff)
	}
}

func TestValuesSurviveWriting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var in, out [4]float32
		var corners Corners
		for i := range in {
			in[i], corners[i] = rapid.Float32Range(-1e6, 1e6).Draw(t, "number"), rapid.Uint32().Draw(t, "colour")
		}
		if err := ParseUnified(fmt.Sprintf("{{%g, %g},{ %g,%g } }", in[0], in[1], in[2], in[3]), out[:]); err != nil || in != out {
			t.Errorf("%v became %v: %v", in, out, err)
		}
		if got, err := ParseCorners(fmt.Sprintf("tl:%08X tr:%08x bl:%X br:%08X", corners[0], corners[1], corners[2], corners[3])); err != nil || got != corners {
			t.Errorf("%x became %x: %v", corners, got, err)
		}
	})
	if ParseUnified("{1,2,3}", make([]float32, 2)) == nil || ParseUnified("{1,inf}", make([]float32, 2)) == nil {
		t.Error("a wrong count or an infinite number was taken")
	}
}

func TestScalingFactors(t *testing.T) {
	for mode, want := range map[AutoScale][2]float32{
		ScaleNone: {1, 1}, ScaleBoth: {2, 3}, ScaleVertical: {3, 3}, ScaleHorizontal: {2, 2}, ScaleMin: {2, 2}, ScaleMax: {3, 3},
	} {
		if x, y := (Scaling{mode, 100, 50}).Factors(200, 150); [2]float32{x, y} != want {
			t.Errorf("mode %d scales by %v and %v, want %v", mode, x, y, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, ext := range extensions {
		f.Add(uint8(i), sample(f, "new"+ext))
		f.Add(uint8(i), sample(f, "old"+ext))
	}
	f.Add(uint8(0), sample(f, "login.xml"))
	located := regexp.MustCompile(`^f\.\w+:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		_, messages, err := parse("f"+extensions[int(kind)%len(extensions)], data)
		if err != nil {
			messages = append(messages, err.Error())
		}
		for _, message := range messages {
			if !located.MatchString(message) {
				t.Errorf("no line in %q", message)
			}
		}
	})
}
