package code

import (
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
)

// A token is a kind of text that has its own colour.
type token uint8

const (
	plain token = iota
	comment
	quoted
	number
	keyword
	typeName
	function
	key
)

var tokenColours = [...]geom.Color{
	comment: geom.RGB(0.50, 0.55, 0.62), quoted: geom.RGB(0.90, 0.82, 0.56), number: geom.RGB(0.63, 0.93, 0.82),
	keyword: geom.RGB(1, 0.49, 0.56), typeName: geom.RGB(0.36, 0.87, 0.72), function: look.Accent, key: geom.RGB(0.70, 0.83, 1),
}

// highlight is a [gui.Highlighter].
func (l *language) highlight(line string, state int, tint func(start, end int, c geom.Color)) int {
	return l.scan(line, state, func(start, end int, t token) { tint(start, end, tokenColours[t]) })
}

// scan reports a line's tokens in order. The state is the number of the block that is open, from 1, or 0.
func (l *language) scan(line string, state int, emit func(start, end int, t token)) int {
	if l.markup {
		return scanMarkup(line, state, emit)
	} else if l == plainText {
		return 0
	}
	operand := false // one has just ended, so that a slash divides
	for at := 0; at < len(line); {
		rest, end, t := line[at:], at+1, plain
		opened := 0
		for i := 0; state == 0 && i < len(l.blocks); i++ {
			if strings.HasPrefix(rest, l.blocks[i].open) {
				state, opened = i+1, len(l.blocks[i].open)
			}
		}
		switch c := line[at]; {
		case state > 0:
			b := l.blocks[state-1]
			n, closed := b.length(rest[opened:])
			if end, t = at+opened+n, b.token; closed || !b.long {
				state = 0
			}
			operand = operand || t == quoted
		case c == ' ' || c == '\t':
		case l.comment != "" && strings.HasPrefix(rest, l.comment):
			end, t = len(line), comment
		case c == '#' && l.directives:
			end, t = at+1+wordLength(rest[1:], ""), keyword
		case c == '[' && l.tables && strings.TrimSpace(line[:at]) == "" && !strings.ContainsAny(rest, ",="):
			end, t = at+max(strings.LastIndexByte(rest, ']')+1, 1), keyword
		case c == '/' && l.patterns && !operand && patternLength(rest) > 0:
			end, t, operand = at+patternLength(rest), quoted, true
		case c >= '0' && c <= '9':
			end, t, operand = at+wordLength(rest, "."), number, true
		case wordLength(rest, "") > 0:
			end = at + wordLength(rest, "")
			t = l.word(line, at, end)
			operand = t != keyword || line[at:end] == "this"
		default:
			operand = c == ')' || c == ']'
		}
		if l.keyEnd != 0 && t != comment && (t != plain || wordLength(rest, "") > 0) && next(line[end:]) == l.keyEnd {
			t = key
		}
		if t != plain {
			emit(at, end, t)
		}
		at = end
	}
	return state
}

// length returns how much of a text is within the block, and whether it closes there.
func (b block) length(text string) (n int, closed bool) {
	for ; n < len(text); n++ {
		if strings.HasPrefix(text[n:], b.close) {
			return n + len(b.close), true
		} else if text[n] == '\\' && !b.raw {
			n++
		}
	}
	return len(text), false
}

func (l *language) word(line string, start, end int) token {
	member := start > 0 && line[start-1] == '.' && !strings.HasSuffix(line[:start], "...")
	switch t := l.words[line[start:end]]; {
	case t != plain && !member:
		return t
	case l.keyEnd != 0:
		return plain
	case next(line[end:]) == '(':
		return function
	case line[start] >= 'A' && line[start] <= 'Z' && !member:
		return typeName
	}
	return plain
}

// next returns the first byte that is not blank, or 0.
func next(text string) byte {
	if text = strings.TrimLeft(text, " \t"); text != "" {
		return text[0]
	}
	return 0
}

// wordLength counts the bytes of a name or a number, which may also have some others.
func wordLength(text, others string) (n int) {
	for ; n < len(text); n++ {
		c := text[n]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80 || c == '_' || c == '$'
		if !letter && (c < '0' || c > '9') && strings.IndexByte(others, c) < 0 {
			break
		}
	}
	return n
}

// patternLength counts the bytes of a regular expression, or returns 0 if it does not end.
func patternLength(text string) int {
	const longest = 1000 // keeps a line of slashes and brackets cheap
	set := false
	for n := 1; n < min(len(text), longest); n++ {
		switch c := text[n]; {
		case c == '\\':
			n++
		case c == '[' || c == ']':
			set = c == '['
		case c == '/' && !set:
			return n + 1 + wordLength(text[n+1:], "")
		}
	}
	return 0
}

// The states of XML. Those after inTag are in markupBlocks.
const (
	inContent = iota
	inTag
	inComment
	inData
	inDoubleQuotes
	inSingleQuotes
)

var markupBlocks = [...]block{
	inComment: {open: "<!--", close: "-->", token: comment, raw: true}, inData: {open: "<![CDATA[", close: "]]>", token: quoted, raw: true},
	inDoubleQuotes: {open: `"`, close: `"`, token: quoted, raw: true}, inSingleQuotes: {open: "'", close: "'", token: quoted, raw: true},
}

func scanMarkup(line string, state int, emit func(start, end int, t token)) int {
	const nameSigns = ":-."
	for at := 0; at < len(line); {
		rest, end, t, opened := line[at:], at+1, plain, 0
		for i := inComment; i < len(markupBlocks) && state <= inTag; i++ {
			if (state == inTag) == (i >= inDoubleQuotes) && strings.HasPrefix(rest, markupBlocks[i].open) {
				state, opened = i, len(markupBlocks[i].open)
			}
		}
		switch c := line[at]; {
		case state > inTag:
			n, closed := markupBlocks[state].length(rest[opened:])
			if end, t = at+opened+n, markupBlocks[state].token; closed && state >= inDoubleQuotes {
				state = inTag
			} else if closed {
				state = inContent
			}
		case c == '<':
			n := len(rest) - len(strings.TrimLeft(rest[1:], "/?!"))
			end, t, state = at+n+wordLength(rest[n:], nameSigns), keyword, inTag
		case state == inContent && c == '&':
			end, t = at+1+wordLength(rest[1:], "#;"), number
		case state == inContent:
		case c == '>':
			t, state = keyword, inContent
		case c == '/' || c == '?':
			t = keyword
		case wordLength(rest, nameSigns) > 0:
			end, t = at+wordLength(rest, nameSigns), key
		}
		if t != plain {
			emit(at, end, t)
		}
		at = end
	}
	return state
}
