package text

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"
)

// longestCharacter is how many bytes are searched for the other end of a character.
const longestCharacter = 256

// Next returns the end of the character that starts at an offset. A character is what a reader takes for one: a
// letter with its accents, a flag, a joined emoji.
func Next(s string, at int) int {
	if at+1 >= len(s) || s[at]|s[at+1] < utf8.RuneSelf {
		return min(at+1, len(s))
	}
	return boundaries(s, at, min(at+longestCharacter, len(s)))[1]
}

// Previous returns the start of the character that ends at an offset.
func Previous(s string, at int) int {
	if at <= 1 || s[at-2]|s[at-1] < utf8.RuneSelf {
		return max(at-1, 0)
	}
	from := max(at-longestCharacter, 0)
	for from > 0 && !utf8.RuneStart(s[from]) {
		from--
	}
	found := boundaries(s, from, at)
	return found[len(found)-2]
}

// boundaries returns the edges of the characters in s[from:to], which is not empty, from and to included.
func boundaries(s string, from, to int) []int {
	var letters []rune
	var offsets, found []int
	for at, r := range s[from:to] {
		letters, offsets = append(letters, r), append(offsets, from+at)
	}
	for at := range characters(new(segmenter.Segmenter), letters) {
		found = append(found, offsets[at])
	}
	return append(found, to)
}

// characters yields the index of each letter that starts a character.
func characters(seg *segmenter.Segmenter, letters []rune) iter.Seq[int] {
	const joiner = '\u200d'
	return func(yield func(int) bool) {
		seg.Init(letters)
		for found := seg.GraphemeIterator(); found.Next(); {
			// The segmenter splits a joined emoji that follows another.
			at := found.Grapheme().Offset
			if joined := at > 0 && letters[at-1] == joiner && unicode.Is(unicode.So, letters[at]); !joined && !yield(at) {
				return
			}
		}
	}
}

// A word is a run of characters of one kind. Chinese has no spaces, so there it is a phrase.
type kind uint8

const (
	blank kind = iota
	lineBreak
	letter
	ideograph
	sign
)

func kindAt(s string, at int) kind {
	switch r, _ := utf8.DecodeRuneInString(s[at:]); {
	case r == '\n':
		return lineBreak
	case unicode.IsSpace(r):
		return blank
	case unicode.Is(unicode.Han, r):
		return ideograph
	case r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
		return letter
	}
	return sign
}

func skipForwards(s string, at int, k kind) int {
	for at < len(s) && kindAt(s, at) == k {
		at = Next(s, at)
	}
	return at
}

func skipBackwards(s string, at int, k kind) int {
	for at > 0 {
		before := Previous(s, at)
		if kindAt(s, before) != k {
			break
		}
		at = before
	}
	return at
}

// NextWord returns the end of the word at or after an offset. It stops at the end of a line.
func NextWord(s string, at int) int {
	from := skipForwards(s, at, blank)
	switch {
	case from == len(s) || s[from] == '\n' && from > at:
		return from
	case s[from] == '\n':
		return from + 1
	}
	return skipForwards(s, from, kindAt(s, from))
}

// PreviousWord returns the start of the word before an offset. It stops at the start of a line.
func PreviousWord(s string, at int) int {
	from := skipBackwards(s, at, blank)
	switch {
	case from == 0 || s[from-1] == '\n' && from < at:
		return from
	case s[from-1] == '\n':
		return from - 1
	}
	return skipBackwards(s, from, kindAt(s, Previous(s, from)))
}

// WordAt returns the word or the run of blanks that holds the character at an offset.
func WordAt(s string, at int) (start, end int) {
	if at == len(s) || s[at] == '\n' {
		return at, at
	}
	k := kindAt(s, at)
	return skipBackwards(s, at, k), skipForwards(s, at, k)
}
