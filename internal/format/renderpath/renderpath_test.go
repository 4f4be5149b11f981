package renderpath

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/internal/testenv"
)

type folder map[string]string

func (folder) Resolve(_, reference string) string { return reference }

func (f folder) Read(id string) (File, error) {
	if _, ok := f[id]; !ok {
		return File{}, fmt.Errorf("%s: %w", id, fs.ErrNotExist)
	}
	return File{ID: id, Name: id, Data: []byte(f[id])}, nil
}

func parse(text string) (*Path, error) {
	return Parse(File{ID: "a.xml", Name: "a.xml", Data: []byte(text)}, folder{
		"a.xml": text, "e.glsl": "vec4 effect(vec2 uv) { return vec4(1); }", "bad.glsl": "\n#include \"gone.glsl\"",
		"base.xml": `<RenderPath extends="cheap"><Float name="level" value="1"/><Pass name="e" shader="e.glsl"/></RenderPath>`,
	})
}

func outline(p *Path) (passes []string) {
	for _, pass := range p.Passes {
		passes = append(passes, pass.Name+">"+pass.Target.Name)
	}
	return passes
}

func TestShippedPaths(t *testing.T) {
	if cheap := Shipped(Cheap); !slices.Equal(outline(cheap), []string{"scene>frame", "gui>frame"}) || cheap.Shadows() {
		t.Errorf("cheap is %v", outline(cheap))
	}
	if p := Shipped(Default); !p.Shadows() || p.Targets["scene"].Format != Half || Shipped("other") != nil {
		t.Errorf("default is %v", outline(p))
	}
}

func TestExtending(t *testing.T) {
	p, err := parse(`<RenderPath extends="default">
		<Pass name="late" shader="e.glsl"/>
		<Pass name="one" shader="e.glsl" after="scene"/>
		<Pass name="two" shader="e.glsl" after="scene"/>
		<Pass name="light" shader="e.glsl" before="tonemap"/>
		<Pass name="over" shader="e.glsl" after="gui"/>
		<Pass name="shadows"/>
		<RenderTarget name="scene" relSize="0.5"/>
	</RenderPath>`)
	if err != nil {
		t.Fatal(err)
	}
	got := slices.DeleteFunc(outline(p), func(s string) bool { return strings.Contains(s, ">glow") })
	want := strings.Fields("shadows>frame scene>scene one>scene two>scene light>scene tonemap>frame fxaa>frame late>frame gui>frame over>frame")
	if !slices.Equal(got, want) || p.Shadows() || p.Passes[1].Target.Scale != 0.5 {
		t.Errorf("got %v, with shadows %v and %+v", got, p.Shadows(), p.Passes[1].Target)
	}
	p, err = parse(`<RenderPath extends="base.xml"><Float name="level" value="2"/></RenderPath>`)
	if err != nil || p.Variables["level"].Value[0] != 2 || len(p.Passes) != 3 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAddedPassesKeepTheirPlaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names, text := []string{"scene", "gui"}, ""
		var pairs [][2]string
		for i := range rapid.IntRange(1, 8).Draw(t, "passes") {
			name, anchor := fmt.Sprint("p", i), rapid.SampledFrom(names).Draw(t, "anchor")
			side, pair := "after", [2]string{anchor, name}
			if rapid.Bool().Draw(t, "before") {
				side, pair = "before", [2]string{name, anchor}
			}
			text += fmt.Sprintf(`<Pass name=%q %s=%q/>`, name, side, anchor)
			names, pairs = append(names, name), append(pairs, pair)
		}
		p, err := parse(`<RenderPath extends="cheap">` + text + `</RenderPath>`)
		if err != nil || len(p.Passes) != len(names) {
			t.Fatal(p, err)
		}
		for _, pair := range pairs {
			if order := outline(p); slices.Index(order, pair[0]+">frame") > slices.Index(order, pair[1]+">frame") {
				t.Fatalf("%v is out of order in %v", pair, order)
			}
		}
	})
}

var mistakes = map[string]string{
	`<Pass name="a" shadr="e.glsl"/>`:                                 `a.xml:2: <Pass>: unknown attribute "shadr"`,
	`<Section name="screen"><Pass name="a"><Phase/></Pass></Section>`: "has no camera",
	`<Pas name="a"/>`:                                              `a.xml:2: <Pas>: unknown element "Pas"`,
	`<Pass name="a" shader="gone.glsl"/>`:                          "a.xml:2: <Pass>: gone.glsl: file does not exist",
	`<Pass name="a" shader="bad.glsl"/>`:                           "bad.glsl:2: gone.glsl",
	`<Pass name="a" shader="fxa"/>`:                                `no shader "fxa"`,
	`<Pass name="a" shader="old.fx"/>`:                             "GLSL",
	`<Pass shader="e.glsl"/>`:                                      "name is missing",
	`<Pass name="a" after="tonmap"/>`:                              `no pass "tonmap" among shadows, scene`,
	`<Pass name="fxaa" after="gui"/>`:                              "already a pass",
	`<Pass name="a" renderTarget="Scene"/>`:                        `no target "Scene"`,
	`<Pass name="a" when="blom"/>`:                                 `no variable "blom"`,
	`<Pass name="a" clearColor="red"/>`:                            "3 to 4 numbers",
	`<Pass name="a"><Phase sort="near"/></Pass>`:                   "None, FrontToBack, BackToFront",
	`<Pass name="a" shader="copy"><Phase/></Pass>`:                 "not both",
	`<Pass name="a">`:                                              "a.xml:3: element <Pass> closed by </RenderPath>",
	`<Float name="a" value="0,5"/>`:                                "must be a number",
	`<Float name="a" value="NaN"/>`:                                "must be a number",
	`<Float name="time" value="1"/>`:                               "setting of the engine",
	`<Float name="a" value="1"/><Float name="a" variable="a"/>`:    "follows itself",
	`<Texture name="a" variable="bloom"/>`:                         "another type",
	`<RenderTarget name="a" relSize="100"/>`:                       "relSize is 100",
	`<RenderTarget name="a" width="100"/>`:                         "together",
	`<RenderTarget name="frame"/>`:                                 "another name",
	`<RenderTarget name="a" format="RGB"/>`:                        "A16B16G16R16F",
	strings.Repeat("<Pass>", 300):                                  "nested more than 256",
	strings.Repeat(`<Pass name="a" />`, 2) + `<Section name="x"/>`: "named default",
}

func extending(body string) string {
	return "<RenderPath extends='default'>\n" + body + "\n</RenderPath>"
}

func TestMistakesAreNamed(t *testing.T) {
	whole := map[string]string{
		"":                                "a.xml:1: the file must hold one <RenderPath>",
		`<RenderPath/>`:                   "there is no pass",
		`<RenderPath version="2" a="b"/>`: "reads version 1, not 2",
		`<RenderPath extends="a.xml"/>`:   "in a circle",
		`<RenderPath extends="Default"/>`: "expected default, cheap",
	}
	for body, want := range mistakes {
		whole[extending(body)] = want
	}
	for text, want := range whole {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func TestEncodingsReadAlike(t *testing.T) {
	const text = "<?xml version='1.0' encoding='ISO-8859-1'?>\n<RenderPath version='1'>\n<Pass name=' été '/>\n</RenderPath>"
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	latin, _ := charmap.Windows1252.NewEncoder().String(text)
	for _, v := range []string{text, "\uFEFF" + text, wide, latin, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		if p, err := parse(v); err != nil || p.Passes[0].Name != "été" || p.Passes[0].Where != "a.xml:3" {
			t.Errorf("%q: got %+v, %v", v, p, err)
		}
	}
}

func TestNebulasSlipsAreWarnings(t *testing.T) {
	p, err := parse("<RenderPath name='x'><Section name='default'><Pass name='a'>\\\n<Phase tekknik='t'/></Pass></Section></RenderPath>")
	if err != nil || len(p.Warnings) != 1 || !strings.HasPrefix(p.Warnings[0], `a.xml:2: <Phase>: ignoring the unknown attribute "tekknik"`) {
		t.Fatalf("got %+v, %v", p, err)
	}
}

func TestNebulasFixedFunctionPathDrawsEachClassOnce(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "nebula/data/shaders/dx7_renderpath.xml"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := parse(string(data))
	if err != nil {
		t.Fatal(err)
	}
	var classes []Class
	for _, phase := range p.Passes[0].Phases {
		for _, s := range phase.Sequences {
			if s.Class != 0 {
				classes = append(classes, s.Class)
			}
		}
	}
	if !slices.Equal(classes, []Class{Sky, Opaque, Masked, Blended, Glass, Particles}) || !p.Shadows() || len(p.Passes) != 5 {
		t.Errorf("classes %v in %v", classes, outline(p))
	}
}

func FuzzParse(f *testing.F) {
	for body := range mistakes {
		f.Add(extending(body))
	}
	whole, _ := shippedFile(Default)
	f.Add(string(whole.Data))
	located := regexp.MustCompile(`^\w+\.(xml|glsl):\d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parse(text)
		if err != nil {
			if !located.MatchString(err.Error()) && len(text) < maxFileSize {
				t.Fatalf("no file and line in %q", err)
			}
			return
		}
		for _, pass := range p.Passes {
			if p.Targets[pass.Target.Name] != pass.Target {
				t.Fatalf("pass %s has a target of no path", pass.Name)
			}
		}
		for name := range p.Variables {
			for steps := 0; name != ""; steps, name = steps+1, p.Variables[name].Alias {
				if steps > len(p.Variables) {
					t.Fatalf("variable %s follows itself", name)
				}
			}
		}
	})
}
