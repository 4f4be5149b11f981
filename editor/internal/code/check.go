package code

import (
	"encoding/json"
	"errors"
	"go/parser"
	"go/scanner"
	gotoken "go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/pelletier/go-toml/v2"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/format/xmltree"
	"github.com/carina-engine/carina/level"
)

// A text is not checked beyond these, since the parsers recurse.
const (
	maxChecked = 1 << 20
	maxNesting = 2000
)

const mostProblems = 20

// findMistakes lists a text's syntax errors. Any goroutine may call it.
func (l *language) findMistakes(file asset.ID, text string) []core.Problem {
	if l.check == nil || len(text) > maxChecked || !l.markup && nesting(text) > maxNesting {
		return nil
	}
	found := l.check(file, text)
	for i := range found {
		found[i].File = file
	}
	return found[:min(len(found), mostProblems)]
}

func nesting(text string) (deepest int) {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// problemAt places a message at a byte of a text.
func problemAt(text string, offset int, message string) core.Problem {
	before := text[:min(max(offset, 0), len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return core.Problem{Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(line), Text: message}
}

func checkScript(file asset.ID, text string) (found []core.Problem) {
	options := api.TransformOptions{Loader: api.LoaderJS, Format: api.FormatESModule, LogLevel: api.LogLevelSilent, Sourcefile: path.Base(string(file))}
	if extensionOf(file) == ".ts" {
		options.Loader = api.LoaderTS
	}
	if strings.HasSuffix(string(file), ".d.ts") {
		return nil // esbuild takes it for a module, where a constant needs a value
	}
	result := api.Transform(text, options)
	for i, message := range append(result.Errors, result.Warnings...) {
		f := core.Problem{Text: message.Text, Warning: i >= len(result.Errors)}
		if !f.Warning {
			f.Text = "SyntaxError: " + f.Text
		}
		if at := message.Location; at != nil {
			f.Line, f.Column = at.Line, 1+utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))])
		}
		found = append(found, f)
	}
	return found
}

func checkJSON(file asset.ID, text string) []core.Problem {
	if name := path.Base(string(file)); name == "tsconfig.json" || name == "jsconfig.json" {
		return nil // they may have comments
	}
	strict := text
	if level.IsScene(string(file)) {
		strict = blankOut(blankOut(text, jsonComment), trailingComma)
	}
	// The further space puts an early end after the last line break, where a scene's reader has it.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(strict+" "), new(json.RawMessage))); ok {
		return []core.Problem{problemAt(text, int(syntax.Offset)-1, syntax.Error())}
	}
	return nil
}

// What a scene may have beyond JSON is the group of these, which pass over strings.
var (
	jsonComment   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(//.*|/\*(?s:.*?)\*/)`)
	trailingComma = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(,)\s*[\]}]`)
)

// blankOut puts spaces in place of a pattern's group.
func blankOut(text string, pattern *regexp.Regexp) string {
	out := []byte(text)
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for i := match[2]; i < match[3]; i++ {
			out[i] = ' '
		}
	}
	return string(out)
}

func checkTOML(_ asset.ID, text string) []core.Problem {
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if err == nil {
		return nil
	}
	f := core.Problem{Text: strings.TrimPrefix(err.Error(), "toml: ")}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		f.Line, f.Column = syntax.Position()
	}
	return []core.Problem{f}
}

func checkGo(_ asset.ID, text string) (found []core.Problem) {
	_, err := parser.ParseFile(gotoken.NewFileSet(), "", text, parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	for _, e := range list {
		found = append(found, problemAt(text, e.Pos.Offset, e.Msg))
	}
	return found
}

// checkXML reads the interface's files as the game does. A layout's warnings are for its workspace to find.
func checkXML(file asset.ID, text string) []core.Problem {
	data := []byte(byteOrderMark + text) // whatever it declares, it is in UTF-8 here
	var err error
	switch extensionOf(file) {
	case ".layout":
		_, err = cegui.ParseLayout("", data)
	case ".scheme":
		_, err = cegui.ParseScheme("", data)
	case ".looknfeel":
		_, err = cegui.ParseLooks("", data)
	case ".imageset":
		_, err = cegui.ParseImageset("", data)
	case ".font":
		_, err = cegui.ParseFont("", data)
	default:
		var root *xmltree.Element
		if root, err = xmltree.Parse("", data); err == nil && root.Tag == "dialog" {
			_, err = cegui.ParseLayout("", data)
		}
	}
	if err == nil {
		return nil
	}
	place, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), ":"), ": ")
	line, _ := strconv.Atoi(place) // their errors start with one
	return []core.Problem{{Line: line, Text: message}}
}
