package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/carina-engine/carina/internal/plain"
)

const maxNesting = 256

// Decode reads any TOML file. It also returns the text, in UTF-8 and with line
// feeds, for [Line]. An error starts with "line N: " if it has a place.
func Decode(data []byte) (top map[string]any, source []byte, err error) {
	source = []byte(plain.Text(data)) // the parser would keep a carriage return in a string of several lines
	if at := tooDeep(source); at >= 0 {
		return nil, nil, fmt.Errorf("line %d: tables and lists are nested more than %d deep", 1+bytes.Count(source[:at], []byte("\n")), maxNesting)
	}
	top = map[string]any{}
	if err := toml.Unmarshal(source, &top); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			cause = fmt.Sprintf("line %d: %s", line, wholeCharacter(cause, source, line, column))
		}
		return nil, nil, errors.New(cause)
	}
	return top, source, nil
}

// wholeCharacter corrects a message in which the parser has taken the first byte
// of a character, such as a curly quote or a no-break space, for the character.
func wholeCharacter(cause string, source []byte, line, column int) string {
	for range line - 1 {
		_, source, _ = bytes.Cut(source, []byte("\n"))
	}
	if column < 1 || column > len(source) {
		return cause
	}
	whole, _ := utf8.DecodeRune(source[column-1:])
	return strings.Replace(cause, fmt.Sprintf("%#U", rune(source[column-1])), fmt.Sprintf("%#U", whole), 1)
}

// tooDeep returns the offset of the first key whose place or value passes the
// limit, or -1. The parser has a far higher limit of its own for values.
func tooDeep(source []byte) int {
	var parser unstable.Parser
	table := 0
	for parser.Reset(source); parser.NextExpression(); {
		e := parser.Expression()
		depth := depthOf(e)
		if e.Kind == unstable.KeyValue {
			depth += table
		} else {
			table = depth
		}
		if key := e.Key(); depth > maxNesting && key.Next() {
			return int(key.Node().Raw.Offset)
		}
	}
	return -1
}

// depthOf counts the names in a key, and the lists and keys within its value.
func depthOf(n *unstable.Node) (depth int) {
	switch n.Kind {
	case unstable.KeyValue, unstable.Table, unstable.ArrayTable:
		for parts := n.Key(); parts.Next(); {
			depth++
		}
		if n.Kind == unstable.KeyValue {
			depth += depthOf(n.Value())
		}
	case unstable.Array, unstable.InlineTable:
		for items := n.Children(); items.Next(); {
			depth = max(depth, depthOf(items.Node()))
		}
		if n.Kind == unstable.Array {
			depth++
		}
	default:
	}
	return depth
}
