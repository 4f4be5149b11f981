package obj

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// statement is a line of an OBJ or MTL file, with those that continue it.
type statement struct {
	line          int
	keyword, rest string
}

func statements(data []byte) iter.Seq[statement] {
	if decoded, _, err := transform.Bytes(utf.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	return func(yield func(statement) bool) {
		text, number := string(data), 0
		next := func() (line string) {
			number++
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				end = len(text)
			}
			line, text = text[:end], strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
			return strings.TrimSpace(strings.TrimRight(line, "\x00\x1a"))
		}
		for text != "" {
			line := next()
			if line == "" || line[0] == '#' {
				continue
			}
			s := statement{line: number}
			if strings.HasSuffix(line, `\`) {
				var whole strings.Builder
				for ; strings.HasSuffix(line, `\`); line = next() {
					whole.WriteString(line[:len(line)-1] + " ")
				}
				line = whole.String() + line
			}
			if s.keyword, s.rest = firstWord(strings.TrimSpace(line)); s.keyword != "" && !yield(s) {
				return
			}
		}
	}
}

func firstWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// values returns the rest without a comment. Names keep theirs, as in "Material #2".
func (s statement) values() string {
	values, _, _ := strings.Cut(s.rest, "#")
	return strings.TrimSpace(values)
}

// numbers reads as many as fit in out. Exporters leave NaN in the normals and
// texture coordinates of degenerate faces; with lenient it becomes zero.
func (s statement) numbers(out []float32, least int, lenient bool) (n int, err error) {
	for word := range strings.FieldsSeq(s.rest) {
		if n == len(out) || word[0] == '#' {
			break
		}
		v, err := strconv.ParseFloat(word, 32)
		unbounded := math.IsNaN(v) || math.IsInf(v, 0) || errors.Is(err, strconv.ErrRange) || strings.HasPrefix(word, "-nan") || strings.Contains(word, "1.#")
		switch {
		case err == nil && !math.IsNaN(v) && !math.IsInf(v, 0):
			out[n] = float32(v)
		case unbounded && lenient:
			out[n] = 0
		case strings.Contains(word, ","):
			return n, fmt.Errorf("%s: %.32q is not a number: write decimals with a point, and spaces between numbers", s.keyword, word)
		default:
			return n, fmt.Errorf("%s: %.32q is not a finite number", s.keyword, word)
		}
		n++
	}
	if n < least {
		return n, fmt.Errorf("%s needs %d numbers, and has %d", s.keyword, least, n)
	}
	return n, nil
}
