package code

import (
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
)

// A language says how a kind of file is coloured, commented and checked.
type language struct {
	name    string
	comment string // starts one that runs to the end of the line
	blocks  []block
	words   map[string]token
	indent  int // spaces in a new file, or 0 for tabs
	check   func(file asset.ID, text string) []core.Problem

	markup     bool // it is XML
	patterns   bool // a slash may start a regular expression
	directives bool // a line may start with #
	tables     bool // a line may be a TOML header
	keyEnd     byte // follows a key, if keys are marked
}

// A block is a comment or a string.
type block struct {
	open, close string
	token       token
	long        bool // it may span lines
	raw         bool // a backslash escapes nothing
}

func wordsOf(keywords, types, constants string) map[string]token {
	words := map[string]token{}
	for t, list := range map[token]string{keyword: keywords, typeName: types, number: constants} {
		for word := range strings.FieldsSeq(list) {
			words[word] = t
		}
	}
	return words
}

const (
	scriptKeywords = `as async await break case catch class const continue debugger default delete do else export extends
		finally for from function if import in instanceof let new of return static super switch this throw try typeof var
		void while yield `
	scriptConstants = "true false null undefined NaN Infinity"
)

var (
	blockComment = block{open: "/*", close: "*/", token: comment, long: true, raw: true}
	doubleQuoted = block{open: `"`, close: `"`, token: quoted}
	singleQuoted = block{open: "'", close: "'", token: quoted}
	scriptBlocks = []block{blockComment, doubleQuoted, singleQuoted, {open: "`", close: "`", token: quoted, long: true}}

	plainText  = &language{name: "Text", indent: 2}
	javaScript = &language{
		name: "JavaScript", comment: "//", blocks: scriptBlocks, patterns: true, indent: 2, check: checkScript,
		words: wordsOf(scriptKeywords, "", scriptConstants),
	}
	typeScript = &language{
		name: "TypeScript", comment: "//", blocks: scriptBlocks, patterns: true, indent: 2, check: checkScript,
		words: wordsOf(scriptKeywords+`abstract declare enum implements interface keyof namespace override private protected
			public readonly satisfies type`, "any bigint boolean never number object string symbol unknown", scriptConstants),
	}
	jsonLanguage = &language{
		name: "JSON", blocks: []block{doubleQuoted}, keyEnd: ':', indent: 2, check: checkJSON, words: wordsOf("", "", "true false null"),
	}
	xmlLanguage  = &language{name: "XML", markup: true, indent: 2, check: checkXML}
	tomlLanguage = &language{
		name: "TOML", comment: "#", tables: true, keyEnd: '=', indent: 2, check: checkTOML, words: wordsOf("", "", "true false inf nan"),
		blocks: []block{
			{open: `"""`, close: `"""`, token: quoted, long: true}, {open: "'''", close: "'''", token: quoted, long: true, raw: true},
			doubleQuoted, {open: "'", close: "'", token: quoted, raw: true},
		},
	}
	glslLanguage = &language{
		name: "GLSL", comment: "//", blocks: []block{blockComment, doubleQuoted}, directives: true, indent: 4,
		words: wordsOf(`break case const continue default discard do else flat for highp if in inout layout lowp mediump out
			precision return struct switch uniform while`,
			`void bool int uint float double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4
			mat3x4 mat4x3 sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow samplerBuffer`, "true false"),
	}
	goLanguage = &language{
		name: "Go", comment: "//", check: checkGo,
		blocks: []block{blockComment, doubleQuoted, singleQuoted, {open: "`", close: "`", token: quoted, long: true, raw: true}},
		words: wordsOf(`break case chan const continue default defer else fallthrough for func go goto if import interface map
			package range return select struct switch type var`,
			`any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8
			uint16 uint32 uint64 uintptr`, "true false nil iota"),
	}
	consoleLanguage = &language{name: "Console script", comment: "#", blocks: []block{doubleQuoted}, indent: 4, words: wordsOf("new sel delete", "", "true false")}
)

func extensionOf(file asset.ID) string { return strings.ToLower(path.Ext(string(file))) }

func languageOf(file asset.ID) *language {
	switch extensionOf(file) {
	case ".js", ".mjs":
		return javaScript
	case ".ts":
		return typeScript
	case ".json", ".gltf", ".tmj":
		return jsonLanguage
	case ".xml", ".layout", ".scheme", ".looknfeel", ".imageset", ".font":
		return xmlLanguage
	case ".toml":
		return tomlLanguage
	case ".glsl", ".vert", ".frag":
		return glslLanguage
	case ".go":
		return goLanguage
	case ".n2":
		return consoleLanguage
	}
	return plainText
}
