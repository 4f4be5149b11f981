package glsl

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

type files map[string]string

func (f files) engine(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

func (f files) parse() (*File, error) {
	return Parse("a", "a", []byte(f["a"]), func(_, name string) (string, string, []byte, error) {
		text, err := f.engine(name)
		return name, name, text, err
	})
}

func (f files) surface() (*Surface, error) {
	file, err := f.parse()
	if err != nil {
		return nil, err
	}
	return NewSurface(file)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryDriversLogNamesTheUsersLine(t *testing.T) {
	user := must(files{"a": "/* 1\n2 */\n#include \"b\"\n#include <base>\nouter", "b": "#include \"a\"\ninner"}.parse())
	engine := files{"main": "#include \"base\"\n#include \"user\"\nafter", "base": "one\ntwo"}
	s := must(Assemble("#version 410\n#define X\n", "main", engine.engine, user))
	for word, want := range map[string]string{"inner": "b:2: oops", "outer": "a:5: oops", "after": "a: it does not fit with the engine's main:3: oops"} {
		line := slices.Index(strings.Split(s.Text(), "\n"), word) + 1
		for _, log := range []string{
			"0:1(1): warning: unused\n0:%d(12): error: oops\n0:1(1): error: an echo",
			"0:%d(1): preprocessor error: oops",
			"0(1) : warning C7050: unused\n0(%d) : error C1008: oops",
			"Fragment shader failed to compile with the following errors:\r\nERROR: 0:%d: error(#143) oops\r\nERROR: error(#273) 1 compilation errors.",
			"WARNING: 0:1: unused\nERROR: 0:%d: oops",
		} {
			if got := s.Explain(fmt.Sprintf(log, line)).Error(); got != want {
				t.Errorf("%q gave %q, want %q", log, got, want)
			}
		}
	}
	if got, want := s.Explain("error: user_wave has\nno output").Error(), "a: error: wave has no output"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMistakesAreFoundWithoutAGPU(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "a:1: a material's shader needs void vertex() or void fragment()",
		"\n#version 330":                         "a:2: leave out #version",
		"\n#include \"gone\"":                    "a:2: gone: file does not exist",
		`int i; #include "b"`:                    "a:1: #include must start its line",
		"#include gone":                          `a:1: write #include "file"`,
		"#include \"b\"":                         "b:2: this { is never closed",
		"\n\n/* open":                            "a:3: this comment has no end",
		"// é\nfloat é;":                         "a:2: 'é' may stand only in a comment",
		"void fragment() {\n)}":                  "a:2: unexpected )",
		"\nvoid main() {}":                       "a:2: a material's shader has void vertex() or void fragment() in place of main",
		"shader_type spatial;":                   "a:1: leave out shader_type",
		"uniform mat4 m;":                        "a:1: the uniform m must be one float",
		"uniform float m[2];":                    "a:1: the uniform m must be one float",
		"uniform float[2] m;":                    "a:1: the uniform",
		"uniform vec3 c :\nsource_colour;":       "a:2: there is no hint source_colour",
		"uniform sampler2D a,b,c,d,e,f,g,h,\ni;": "a:2: more than 8 textures",
	} {
		if _, err := (files{"a": text, "b": "\nvoid f() {"}).surface(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

const sample = `// Größe
uniform vec3 tint : source_color = vec3(1, 0, 0), a;
uniform sampler2D bumps : hint_normal, filter_nearest;
uniform int steps : hint_range(1, 9) = 2;
#define EDGE(x) edge(x)
float edge(float x) { return fwidth(x); }
float both(float x) { return x; }
void vertex() { VERTEX.x = both(a.x); }
void fragment() { ALPHA = EDGE(both(COLOR.a)); }
`

func TestEachStageGetsItsOwnFunctions(t *testing.T) {
	s := must(files{"a": sample}.surface())
	want := []Uniform{
		{Name: "tint", Lanes: 3, Color: true}, {Name: "a", Lanes: 3}, {Name: "bumps", Normal: true, Nearest: true}, {Name: "steps", Lanes: 1, Integer: true},
	}
	if !slices.Equal(s.Uniforms, want) || !s.Alpha || s.Emission || s.Scene {
		t.Errorf("got %+v", s)
	}
	for line, want := range map[int][2]string{
		2: {"uniform vec3 user_tint = vec3(1, 0, 0), user_a;", "uniform vec3 user_tint = vec3(1, 0, 0), user_a;"},
		4: {"uniform int user_steps = 2;", "uniform int user_steps = 2;"},
		6: {"", "float user_edge(float x) { return fwidth(x); }"},
		8: {"void user_vertex() { VERTEX.x = user_both(user_a.x); }", ""},
		9: {"", "void user_fragment() { ALPHA = EDGE(user_both(COLOR.a)); }"},
	} {
		for i, f := range []*File{s.Vertex, s.Fragment} {
			if got := strings.Join(strings.Fields(strings.Split(f.Text, "\n")[line-1]), " "); got != want[i] {
				t.Errorf("line %d of stage %d is %q, want %q", line, i, got, want[i])
			}
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := must(files{"a": sample}.parse()).Text
	for _, text := range []string{
		"\uFEFF" + sample, string(wide), strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"),
		strings.ReplaceAll(sample, " ", "\u00a0"), strings.ReplaceAll(sample, "ö", "\xf6"),
	} {
		if got := must(files{"a": text}.parse()).Text; got != want {
			t.Errorf("%q was read as %q", text, got)
		}
	}
}

func FuzzSurface(f *testing.F) {
	f.Add(sample, "")
	f.Add("#include \"b\"\nstruct S { float x, y; };\nvoid fragment() { f(); }", "#include \"a\"\n#define A \\\n 1\nvoid f() {}")
	f.Fuzz(func(t *testing.T, a, b string) {
		s, err := files{"a": a, "b": b}.surface()
		if err != nil {
			return
		}
		for _, stage := range []*File{s.Vertex, s.Fragment} {
			if source, err := Assemble("", "main", files{"main": `#include "user"`}.engine, stage); err == nil && source.Explain(b) == nil {
				t.Error("a log gave no error")
			}
		}
	})
}
