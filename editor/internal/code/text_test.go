package code

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/carina-engine/carina/asset"
)

func TestAnEditKeepsTheOtherBytes(t *testing.T) {
	const gbk = "<?xml version=\"1.0\" encoding=\"GBK\"?>\r\n"
	for _, c := range []struct{ name, data, old, now, want string }{
		{"LF", "a\nb\n", "b", "b\nc", "a\nb\nc\n"},
		{"CRLF with a mark", "\ufeffa \r\nb", "b", "b\nc", "\ufeffa \r\nb\r\nc"},
		{"CR", "a\rb\r", "b", "c", "a\rc\r"},
		{"mixed", "a\r\nb\nc\r\nd\ne\r\n", "a\nb\nc\nd\ne", "x\nb\nnew\nc\nd\ny", "x\r\nb\nnew\r\nc\r\nd\ny\r\n"},
		{"UTF-16", "\xff\xfea\x00\r\x00\n\x00", "a", "é", "\xff\xfe\xe9\x00\r\x00\n\x00"},
		{"GBK", gbk + "<a>\xc3\xdc</a>", "密", "密码😀", gbk + "<a>\xc3\xdc\xc2\xeb&#128512;</a>"},
		{"another declaration", gbk + "<a>\xc3\xdc</a>", "GBK", "UTF-8", strings.Replace(gbk, "GBK", "UTF-8", 1) + "<a>密</a>"},
	} {
		text, f, err := decode("f", []byte(c.data))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got, err := f.encode(strings.Replace(text, c.old, c.now, 1)); err != nil || string(got) != c.want {
			t.Errorf("%s: %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestWhatCannotBeKeptIsRefused(t *testing.T) {
	for data, want := range map[string]string{
		"\x89PNG\r\n\x1a\n\x00\x00":           "f is not a text file",
		"ok\ncaf\xe9":                         "f:2: this is not UTF-8",
		"\xff\xfea\x00\x00\xd8":               "f is not a text in UTF-16LE",
		strings.Repeat("a\n", maxSize/2+1):    "the limit for a text is 8 MiB",
		"\n" + strings.Repeat("a", maxLine+1): "f:2: the line is longer",
	} {
		if _, _, err := decode("f", []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v; want %q", data, err, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a\r\n\n\rb", "\ufeff`a${/x/}\n/*\\", "<a b='\n'><!-- &", "[t]\nk = '''\n", "\xfe\xff\x00a"} {
		f.Add([]byte(seed), "x\n\n")
	}
	f.Fuzz(func(t *testing.T, data []byte, added string) {
		text, format, err := decode("f", data)
		if err != nil {
			return
		}
		if back, err := format.encode(text); err != nil || !slices.Equal(back, data) {
			t.Fatalf("%q is written back as %q, %v", data, back, err)
		}
		if edited := added + text + added; format.encoding == utf8Name && utf8.ValidString(added) && !strings.ContainsAny(edited, "\r\x00<\ufeff") {
			written, _ := format.encode(edited)
			if again, _, err := decode("f", written); err != nil || again != edited {
				t.Fatalf("%q is read back as %q, %v", edited, again, err)
			}
		}
		for _, l := range []*language{typeScript, jsonLanguage, xmlLanguage, tomlLanguage, glslLanguage, goLanguage} {
			state := 0
			for line := range strings.SplitSeq(text, "\n") {
				done := 0
				state = l.scan(line, state, func(start, end int, _ token) {
					if start < done || end <= start || end > len(line) {
						t.Fatalf("%s: the token %d to %d of %q", l.name, start, end, line)
					}
					done = end
				})
			}
			l.findMistakes("f", text)
		}
	})
}

func TestTokens(t *testing.T) {
	for file, c := range map[asset.ID][2]string{
		"a.js":   {"let r = /[/]\\//g, x = a.if / 2 / f(`s\n`) // c", "k:let q:/[/]\\//g n:2 f:f q:`s q:` c:// c"},
		"a.ts":   {"type A = string /* a\nb */ 'it\\'s'", "k:type t:A t:string c:/* a c:b */ q:'it\\'s'"},
		"a.json": {`{"a": ["b", 1.5, null]}`, `y:"a" q:"b" n:1.5 n:null`},
		"a.xml":  {"<a b=\"1\n>\"/> it's <!-- <c>\n-->", `k:<a y:b q:"1 q:>" k:/ k:> c:<!-- <c> c:-->`},
		"a.toml": {"[t.u]\nk = 'C:\\' # c", `k:[t.u] y:k q:'C:\' c:# c`},
		"a.glsl": {"#define A 1\nuniform vec3 v;", "k:#define t:A n:1 k:uniform t:vec3"},
		"a.go":   {"func f() { _ = `\\` + nil }", "k:func f:f q:`\\` n:nil"},
	} {
		var got []string
		state := 0
		for line := range strings.SplitSeq(c[0], "\n") {
			state = languageOf(file).scan(line, state, func(start, end int, t token) { got = append(got, string(" cqnktfy"[t])+":"+line[start:end]) })
		}
		if strings.Join(got, " ") != c[1] || state != 0 {
			t.Errorf("%s: %s, and the state %d", file, strings.Join(got, " "), state)
		}
	}
}

func TestMistakesHaveTheirLines(t *testing.T) {
	for _, c := range []struct {
		file       asset.ID
		text, want string
	}{
		{"a.js", "await 1;\nconst é = ;", "2:11"},
		{"a.js", "import { a } from './b.js';\nexport const c = await a;", ""},
		{"a.js", "let a: number", "1:6"},
		{"a.ts", "let a: number", ""},
		{"a.json", "{\n\"a\": 1,\n}", "3:1"},
		{"a.scene.json", "// \"\n{ \"a//\": [1, /* two */ ], }", ""},
		{"a.scene.json", "/* é\n*/{ \"a\" 1 }", "2:9"},
		{"tsconfig.json", "{ // fine\n}", ""},
		{"a.toml", "a = 1\nb = ?", "2:5"},
		{"a.go", "package a\n\nvar = 1", "3:5"},
		{"a.xml", "<a>\n<b>\n</a>", "3:0"},
		{"a.layout", "<GUILayout>\n<Window/></GUILayout>", "2:0"},
		{"a.js", strings.Repeat("(", 500_000), ""},
	} {
		got := ""
		if found := languageOf(c.file).findMistakes(c.file, c.text); len(found) > 0 {
			got = fmt.Sprintf("%d:%d", found[0].Line, found[0].Column)
		}
		if got != c.want {
			t.Errorf("%s %.40q: at %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

func TestCommentingTwiceChangesNothing(t *testing.T) {
	if got := javaScript.toggleComment("  a\n\n    // b"); got != "  // a\n\n  //   // b" {
		t.Errorf("%q", got)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\t", "\n", "<b/>", "é"}
	for range 500 {
		text := ""
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, l := range []*language{goLanguage, xmlLanguage, tomlLanguage} {
			if got := l.toggleComment(l.toggleComment(text)); got != text {
				t.Fatalf("%s: %q became %q", l.name, text, got)
			}
		}
	}
}

func TestIndentationIsTheFilesOwn(t *testing.T) {
	for text, want := range map[string]int{"a {\n\tb\n}": 0, "/**\n * a\n */\na {\n    b {\n        c\n": 4, "a\nb": 2} {
		if got := indentOf(text, 2); got != want {
			t.Errorf("%q: %d", text, got)
		}
	}
}

func TestTheCommandOfAnEditor(t *testing.T) {
	const file = "/a b/$(x);{line}.js"
	for _, c := range []struct {
		choices  []string
		terminal bool
		want     string
	}{
		{[]string{"", "code -r", "vim"}, false, "code|-r|--goto|" + file + ":7"},
		{[]string{`"C:\Program Files\ed.exe" -l{line} {file}`}, false, `C:\Program Files\ed.exe|-l7|` + file},
		{[]string{"/usr/bin/vim", "subl"}, true, "/usr/bin/vim|+7|" + file},
		{[]string{"/usr/bin/vim", "subl"}, false, "subl|" + file + ":7"},
		{[]string{"other"}, false, "other|" + file},
	} {
		if words, _ := commandFor(c.choices, c.terminal, file, 7); strings.Join(words, "|") != c.want {
			t.Errorf("%q: %q", c.choices, words)
		}
	}
}
