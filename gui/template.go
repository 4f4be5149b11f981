package gui

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	// followed stands for the path of the node that a widget follows.
	followed = ""
	// percentMark belongs to a progress bar, which fills it in itself.
	percentMark = "{percent}"
	// freeDecimals shows up to two decimals, and no zeros at the end.
	freeDecimals = -1
)

var (
	// holeStart tells a layout's binding from other values with braces, such as {{.5,0},{0,1}}.
	holeStart   = regexp.MustCompile(`\{!?(/|@|\.\.?/|\.[\pL_])`)
	holeFormat  = regexp.MustCompile(`:([0-9])$`)
	pathStart   = regexp.MustCompile(`^(/|\.\.?/|\.[\pL_][^/]*$)`)
	argumentKey = regexp.MustCompile(`^([\pL_][\pL\pN_]*)=`)
)

// piece is a part of a binding's source: a literal, one reference, or a text of the
// locale server with references for its arguments.
type piece struct {
	literal    string
	id         string
	references []reference
}

// parseSource reads a text with holes in braces, or else one hole without them.
func parseSource(source string) (pieces []piece, err error) {
	if !strings.ContainsAny(source, "{}") {
		hole, err := parseHole(source)
		return []piece{hole}, err
	}
	for source != "" {
		next, length := piece{}, strings.IndexAny(source+"{", "{}")
		switch {
		case length > 0:
			next.literal = source[:length]
		case strings.HasPrefix(source, "{{") || strings.HasPrefix(source, "}}"):
			next.literal, length = source[:1], 2
		case strings.HasPrefix(source, percentMark):
			next.literal, length = percentMark, len(percentMark)
		default:
			if length = strings.IndexByte(source, '}') + 1; length < 2 || strings.Contains(source[1:length], "{") {
				return nil, errors.New("a brace has no partner; write {{ or }} to show one")
			}
			if next, err = parseHole(source[1 : length-1]); err != nil {
				return nil, err
			}
		}
		pieces, source = append(pieces, next), source[length:]
	}
	return pieces, nil
}

func parseHole(text string) (hole piece, err error) {
	words := []string{strings.TrimSpace(text)}
	if strings.HasPrefix(words[0], "@") {
		words = strings.Fields(text)
		if hole.id, words = words[0][1:], words[1:]; hole.id == "" {
			return hole, errors.New("the id of a text must follow @")
		}
	}
	for i, word := range words {
		key := ""
		if named := argumentKey.FindStringSubmatch(word); named != nil && hole.id != "" {
			key, word = named[1], word[len(named[0]):]
		}
		ref, err := parseReference(word)
		if ref.key = key; err != nil {
			return hole, err
		} else if i > 0 && (key == "") != (hole.references[0].key == "") {
			return hole, errors.New("give all of a text's arguments names, or none")
		}
		hole.references = append(hole.references, ref)
	}
	return hole, nil
}

func parseReference(text string) (ref reference, err error) {
	ref.decimals = freeDecimals
	if format := holeFormat.FindStringSubmatch(text); format != nil {
		ref.decimals, _ = strconv.Atoi(format[1]) // one digit
		text = strings.TrimSuffix(text, format[0])
	}
	if text, ref.negated = strings.CutPrefix(text, "!"); !pathStart.MatchString(text) {
		return ref, fmt.Errorf("%q is neither a path with a member, such as /game/player.hp or ../volume.value, nor @ and a text's id", text)
	}
	if ref.missing = true; text[0] == '.' && !strings.Contains(text, "/") {
		ref.readings = []reading{{followed, strings.Split(text[1:], ".")}}
		return ref, nil
	}
	// Names may have dots too, so which of them ends the path is only known later.
	const mostMembers = 3 // as in Transform.position.x
	ref.readings = []reading{{path: text}}
	for path := text; len(ref.readings) <= mostMembers; {
		dot := strings.LastIndexByte(path, '.')
		if dot < strings.LastIndexByte(path, '/') || dot == len(path)-1 {
			break
		}
		path = path[:dot]
		ref.readings = append(ref.readings, reading{path, strings.Split(text[dot+1:], ".")})
	}
	return ref, nil
}

// formatNumber writes a number with so many decimals, and never as -0.
func formatNumber(x float64, decimals int) string {
	const most = 2
	var text string
	if decimals == freeDecimals {
		text = strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', most, 64), "0"), ".")
	} else {
		text = strconv.FormatFloat(x, 'f', decimals, 64)
	}
	if strings.Trim(text, "-0.") == "" {
		return cmp.Or(strings.TrimPrefix(text, "-"), "0")
	}
	return text
}
