package scenefile

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Error is a mistake in a scene's text.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// reader reads JSON with comments and trailing commas, and knows the line of
// each key. After an error it is at the end of the text.
type reader struct {
	text        string
	line, depth int
	err         *Error
}

func (r *reader) failAt(line int, format string, args ...any) {
	if r.err == nil {
		r.err = &Error{line, fmt.Sprintf(format, args...)}
	}
	r.text = ""
}

func (r *reader) fail(format string, args ...any) { r.failAt(r.line, format, args...) }

func (r *reader) expected(what string) {
	if r.text == "" {
		r.fail("expected %s, but the file ends", what)
		return
	}
	found, _, _ := strings.Cut(r.text[:min(len(r.text), 20)], "\n")
	r.fail("expected %s, found %q", what, strings.TrimSpace(found))
}

// peek passes space and comments, and returns the next byte, or 0 at the end.
func (r *reader) peek() byte {
	for r.text != "" {
		n := 1
		switch c := r.text[0]; {
		case c == ' ' || c == '\t':
		case c == '\n' || c == '\r':
			if !strings.HasPrefix(r.text, "\r\n") {
				r.line++
			}
		case strings.HasPrefix(r.text, "//"):
			if n = strings.IndexAny(r.text, "\r\n"); n < 0 {
				n = len(r.text)
			}
		case strings.HasPrefix(r.text, "/*"):
			if n = strings.Index(r.text[2:], "*/") + 4; n < 4 {
				r.fail("this comment does not end")
				return 0
			}
			r.line += strings.Count(r.text[:n], "\n")
		default:
			return c
		}
		r.text = r.text[n:]
	}
	return 0
}

func (r *reader) take(token string) (ok bool) {
	r.peek()
	r.text, ok = strings.CutPrefix(r.text, token)
	return ok
}

func (r *reader) sequence(open, end, what string, item func()) {
	if !r.take(open) {
		r.expected(what)
	}
	if r.depth++; r.depth > MaxNesting {
		r.fail("the nesting passes the limit of %d", MaxNesting)
	}
	for r.err == nil && !r.take(end) {
		if item(); !r.take(",") && r.peek() != end[0] {
			r.expected("a comma or " + end)
		}
	}
	r.depth--
}

func (r *reader) list(item func()) { r.sequence("[", "]", "a list", item) }

func (r *reader) object(member func(key string, line int)) {
	seen := map[string]bool{}
	r.sequence("{", "}", "an object", func() {
		key, line := r.string(), r.line
		if seen[key] {
			r.fail("%q is given twice", key)
		}
		if seen[key] = true; !r.take(":") {
			r.expected("a colon")
		}
		member(key, line)
	})
}

func (r *reader) string() (s string) {
	if r.peek() != '"' {
		r.expected("a string in double quotes")
	}
	escaped := false
	for i := 1; i < len(r.text) && r.text[i] >= ' '; i++ {
		switch r.text[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			quoted := r.text[:i+1]
			if r.text = r.text[i+1:]; !utf8.ValidString(quoted) {
				r.fail("this string is not UTF-8; save the file as that")
			} else if escaped {
				return r.unquote(quoted)
			}
			return quoted[1:i]
		}
	}
	r.fail("this string does not end on its line, or has a control character")
	return s
}

func (r *reader) unquote(quoted string) (s string) {
	if json.Unmarshal([]byte(quoted), &s) != nil {
		r.fail(`this string has a bad escape; write a backslash as \\`)
	}
	return s
}

func (r *reader) strings() (all []string) {
	r.list(func() { all = append(all, r.string()) })
	return all
}

// value reads any value. lines, if not nil, gets those of an object's keys.
func (r *reader) value(lines *[]KeyLine) any {
	switch c := r.peek(); {
	case c == '"':
		return r.string()
	case c == '[':
		items := []any{}
		r.list(func() { items = append(items, r.value(nil)) })
		return items
	case c == '{':
		return r.members(lines)
	case r.take("true"):
		return true
	case r.take("false"):
		return false
	case r.take("null"):
		return nil
	}
	token := r.text[:len(r.text)-len(strings.TrimLeft(r.text, "0123456789+-.eE"))]
	x, err := strconv.ParseFloat(token, 64)
	if err != nil {
		r.expected("a value")
		return nil
	}
	if r.text = r.text[len(token):]; max(x, -x) >= 1<<53 && !strings.ContainsAny(token, ".eE") && json.Valid([]byte(token)) {
		return Whole(token)
	}
	return x
}

func (r *reader) members(lines *[]KeyLine) any {
	members := map[string]any{}
	var special any
	r.object(func(key string, line int) {
		if key == "$ref" {
			special = Ref(r.string())
			return
		} else if key == "$unset" && r.take("true") {
			special = Unset{}
			return
		} else if strings.HasPrefix(key, "$$") {
			key = key[1:]
		}
		if members[key] = r.value(nil); lines != nil {
			*lines = append(*lines, KeyLine{key, line})
		}
	})
	if special == nil {
		return members
	} else if len(members) > 0 {
		r.fail(`"$ref" and "$unset" stand alone in their objects`)
	}
	return special
}

func (r *reader) integer() int {
	value := r.value(nil)
	x, ok := value.(float64)
	if !ok || x != float64(int32(x)) {
		r.fail("expected a whole number without quotes, found %.20v", value)
	}
	return int(x)
}
