package glsl

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/suggest"
)

// Prefix is put before every global name of a user's material, so that none can clash with the engine's.
const Prefix = "user_"

// MaxTextures is the most samplers that a material's shader may declare.
const MaxTextures = 8

// Surface is a user's material, made ready for the two stages of a mesh's shader.
type Surface struct {
	Vertex, Fragment *File  // each without the other's function
	Defines          string // tell the engine's files what it has
	Uniforms         []Uniform

	// What it names, and so needs.
	Emission, Alpha, Scene bool
}

// Uniform is one of a material's params.
type Uniform struct {
	Name    string
	Lanes   int  // how many numbers it takes; 0 for a texture
	Integer bool // or a bool

	Color, Nearest, Clamp bool // from its hints
	Black, Normal         bool // what a texture is while it has no value; otherwise white
}

// Linear returns a value as the shader is to get it: a colour's is given in sRGB.
func (u *Uniform) Linear(v [4]float32) [4]float32 {
	if !u.Color || u.Lanes < 3 {
		return v
	}
	c := geom.RGB(v[0], v[1], v[2]).Linear()
	return [4]float32{c.R, c.G, c.B, v[3]}
}

// token is a word, a number or a sign. Its text is what is written out, so a pass edits it in place.
type token struct {
	text, space string // space is what comes before it
	line        int
	directive   bool // it is on a preprocessor line
	member      bool // it declares a member of a struct
}

var tokenPattern = regexp.MustCompile(`(\s*)(#[ \t]*include.*|\d[\w.]*|\w+|\S)`)

func tokenize(text string) (tokens []token) {
	line, directive := 1, false
	for _, m := range tokenPattern.FindAllStringSubmatch(text, -1) {
		if n := strings.Count(m[1], "\n"); n > 0 {
			line, directive = line+n, directive && tokens[len(tokens)-1].text == `\`
		}
		directive = directive || strings.HasPrefix(strings.TrimSpace(m[2]), "#")
		tokens = append(tokens, token{text: m[2], space: m[1], line: line, directive: directive})
	}
	return tokens
}

func isName(s string) bool {
	return s != "" && (s[0] == '_' || s[0]|0x20 >= 'a' && s[0]|0x20 <= 'z')
}

// reader finds what the files of a material declare.
type reader struct {
	Surface
	tokens            map[*File][]token
	globals           map[string]bool
	words             map[string]bool
	textures          int
	functions, macros []definition
	spans             map[string]span // of the functions vertex and fragment
}

type definition struct {
	name string
	span
}

type span struct {
	file       *File
	first, end int
}

// NewSurface reads a material's shader, which has a function vertex, a function fragment, or both.
func NewSurface(f *File) (*Surface, error) {
	r := &reader{tokens: map[*File][]token{}, globals: map[string]bool{}, words: map[string]bool{}, spans: map[string]span{}}
	if err := r.read(f); err != nil {
		return nil, err
	}
	if len(r.spans) == 0 {
		return nil, fault(f.Name, 1, "a material's shader needs void vertex() or void fragment()")
	}
	for _, d := range [...]struct {
		name string
		on   bool
	}{{"USER_VERTEX", r.spans["vertex"].file != nil}, {"USER_FRAGMENT", r.spans["fragment"].file != nil}, {"USER_NORMAL_MAP", r.words["NORMAL_MAP"]}} {
		if d.on {
			r.Defines += "#define " + d.name + "\n"
		}
	}
	r.Emission, r.Alpha = r.words["EMISSION"], r.words["ALPHA"]
	r.Scene = r.words["sceneColorAt"] || r.words["sceneDistance"]
	r.Vertex, r.Fragment = r.stage(f, "vertex"), r.stage(f, "fragment")
	return new(r.Surface), nil
}

func (r *reader) read(f *File) error {
	if _, done := r.tokens[f]; done {
		return nil
	}
	all := tokenize(f.Text)
	r.tokens[f] = all
	var statement []*token // since the last one ended, outside all brackets
	var open []*token
	first := -1
	for i := range all {
		t := &all[i]
		if r.words[t.text] = true; t.directive {
			if word, rest := directive(t.text); word == "include" {
				if name, own, _ := included(rest); own && f.includes[name] == nil {
					return fault(f.Name, t.line, "#include must start its line")
				} else if own {
					if err := r.read(f.includes[name]); err != nil {
						return err
					}
				}
			} else if t.text == "define" && i+1 < len(all) {
				end := i + 1
				for end < len(all) && all[end].directive && all[end].text != "#" {
					end++
				}
				r.macros = append(r.macros, definition{all[i+1].text, span{f, i + 1, end}})
			}
			continue
		}
		if first < 0 {
			first = i
		}
		if len(open) == 0 {
			statement = append(statement, t)
		} else if statement[0].text == "struct" && isName(t.text) && (isName(all[i-1].text) || all[i-1].text == ",") {
			t.member = true
		}
		switch t.text {
		case "(", "{", "[":
			open = append(open, t)
		case ")", "}", "]":
			if len(open) == 0 || !slices.Contains([]string{"()", "{}", "[]"}, open[len(open)-1].text+t.text) {
				return fault(f.Name, t.line, "unexpected %s", t.text)
			}
			open = open[:len(open)-1]
		}
		n := len(statement)
		function := t.text == "}" && n >= 4 && statement[n-2].text == "("
		if len(open) > 0 || t.text != ";" && !function {
			continue
		}
		if err := r.declare(f, statement, span{f, first, i + 1}, function); err != nil {
			return err
		}
		statement, first = nil, -1
	}
	if len(open) > 0 {
		return fault(f.Name, open[len(open)-1].line, "this %s is never closed", open[len(open)-1].text)
	}
	return nil
}

// declare takes in a global statement, of which it gets the tokens outside brackets, and the opening brackets.
func (r *reader) declare(f *File, statement []*token, whole span, function bool) error {
	switch statement[0].text {
	case "shader_type", "render_mode":
		return fault(f.Name, statement[0].line, "leave out %s: the Material's fields say how it is drawn", statement[0].text)
	case "precision":
		return nil
	}
	if function {
		name := statement[len(statement)-3]
		switch name.text {
		case "main":
			return fault(f.Name, name.line, "a material's shader has void vertex() or void fragment() in place of main")
		case "vertex", "fragment":
			r.spans[name.text] = whole
		}
		r.globals[name.text] = true
		r.functions = append(r.functions, definition{name.text, whole})
		return nil
	}
	uniform := slices.ContainsFunc(statement, func(t *token) bool { return t.text == "uniform" })
	kind, naming := "", true
	for i := 1; i+1 < len(statement); i++ {
		t, next := statement[i], statement[i+1].text
		switch {
		case t.text == ",":
			naming = true
		case naming && isName(t.text) && strings.ContainsAny(next, "=,;:[({") && len(next) == 1:
			if r.globals[t.text], naming = true, false; kind == "" {
				kind = statement[i-1].text
			}
			if uniform {
				n, err := r.uniform(f, kind, statement[i:], whole)
				if err != nil {
					return err
				}
				i += n
			}
		}
	}
	return nil
}

var lanesOf = map[string]int{
	"sampler2D": 0, "float": 1, "vec2": 2, "vec3": 3, "vec4": 4, "int": 1, "ivec2": 2, "ivec3": 3, "ivec4": 4, "bool": 1,
}

// uniform reads a uniform's name and the hints after it, which it erases and counts.
func (r *reader) uniform(f *File, kind string, rest []*token, whole span) (int, error) {
	name := rest[0]
	lanes, ok := lanesOf[kind]
	if !ok || rest[1].text == "[" {
		return 0, fault(f.Name, name.line, "the uniform %s must be one float, int, bool, vector or sampler2D", name.text)
	}
	u := Uniform{Name: name.text, Lanes: lanes, Integer: kind[0] == 'i' || kind == "bool"}
	var ignored bool
	hints := map[string]*bool{
		"source_color": &u.Color, "filter_nearest": &u.Nearest, "repeat_disable": &u.Clamp, "hint_default_black": &u.Black,
		"hint_normal": &u.Normal, "hint_default_white": &ignored, "hint_range": &ignored, "repeat_enable": &ignored, "filter_linear": &ignored,
	}
	n := 0
	for ; rest[1].text == ":" && n+2 < len(rest) && rest[n+1].text != "="; n++ {
		if t := rest[n+1]; hints[t.text] != nil {
			*hints[t.text] = true
		} else if isName(t.text) {
			return 0, fault(f.Name, t.line, "there is no hint %s%s", t.text, suggest.Hint(t.text, slices.Sorted(maps.Keys(hints))))
		}
	}
	for i, erasing := whole.first, false; n > 0 && &r.tokens[f][i] != rest[n+1]; i++ {
		t := &r.tokens[f][i]
		if erasing = erasing || t == rest[1]; erasing && !t.directive {
			t.text = " "
		}
	}
	if !slices.ContainsFunc(r.Uniforms, func(old Uniform) bool { return old.Name == u.Name }) {
		r.Uniforms = append(r.Uniforms, u)
		if lanes == 0 {
			r.textures++
		}
	}
	if r.textures > MaxTextures {
		return 0, fault(f.Name, name.line, "more than %d textures", MaxTextures)
	}
	return n, nil
}

// stage returns the files as one stage compiles them: with their globals renamed, and without the functions that
// only the other stage calls, which may do what is not allowed in this one.
func (r *reader) stage(top *File, entry string) *File {
	other := map[string]string{"vertex": "fragment", "fragment": "vertex"}[entry]
	mine, theirs := r.called(entry, map[string]bool{}), r.called(other, map[string]bool{})
	made := map[*File]*File{}
	for f, tokens := range r.tokens {
		tokens = slices.Clone(tokens)
		for _, d := range r.functions {
			// What nobody calls goes to the fragment stage, so that its mistakes are still found.
			if d.file != f || mine[d.name] || !theirs[d.name] && entry == "fragment" {
				continue
			}
			for i := d.first; i < d.end; i++ {
				if !tokens[i].directive {
					tokens[i].text = " "
				}
			}
		}
		var text strings.Builder
		for i, t := range tokens {
			if text.WriteString(t.space); r.globals[t.text] && !t.member && (i == 0 || tokens[i-1].text != ".") {
				text.WriteString(Prefix)
			}
			text.WriteString(t.text)
		}
		made[f] = &File{Name: f.Name, Text: text.String(), includes: map[string]*File{}}
	}
	for f, copied := range made {
		for name, included := range f.includes {
			copied.includes[name] = made[included]
		}
	}
	return made[top]
}

// called adds to found the names that a function uses, itself or through other functions and macros.
func (r *reader) called(name string, found map[string]bool) map[string]bool {
	if found[name] {
		return found
	}
	found[name] = true
	for _, definitions := range [...][]definition{r.functions, r.macros} {
		for _, d := range definitions {
			for i := d.first; d.name == name && i < d.end; i++ {
				r.called(r.tokens[d.file][i].text, found)
			}
		}
	}
	return found
}
