package edits

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Find selects the next place where a text occurs, or the one before, going round at the ends. It reports whether
// there is any. Case counts only if the text has a capital.
func (f *Field) Find(what string, backwards bool) bool {
	if what == "" {
		return false
	}
	in := f.text
	if lowered(what) == what {
		in = lowered(in)
	}
	start, end := f.selection()
	var at int
	if backwards {
		if at = strings.LastIndex(in[:start], what); at < 0 {
			at = strings.LastIndex(in, what)
		}
	} else if at = end + strings.Index(in[end:], what); at < end {
		at = strings.Index(in, what)
	}
	if at >= 0 {
		f.selectBytes(f.whole(at), f.whole(at+len(what)))
	}
	return at >= 0
}

// lowered keeps every offset: the few capitals whose small letter has another length stay.
func lowered(s string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, s)
}
