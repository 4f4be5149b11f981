package shell

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// How well a word matches, the best first.
const (
	matchesWhole = iota
	matchesStart
	matchesWordStart
	matchesInside
	matchesDetail
	matchesLetters // they come in its order, with others between
	matchesDoc
	matchesNot
)

// search returns the indexes of the choices that have every word of a query, in any
// letter case, the best first. Without a word it returns all, in their order
// but for those that come last.
func search(query string, choices []Choice) []int {
	type match struct{ index, rank, score, length int }
	words := strings.Fields(strings.ToLower(query))
	var matches []match
	for i, c := range choices {
		m, text := match{index: i}, strings.ToLower(c.Text)
		lacksOne := slices.ContainsFunc(words, func(word string) bool {
			score := rate(word, text, c)
			m.score, m.length = m.score+score, len(text)
			return score == matchesNot
		})
		if c.Last && text != strings.Join(words, " ") {
			m.rank = 1
		}
		if !lacksOne {
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, a.score-b.score, a.length-b.length) })
	indexes := make([]int, len(matches))
	for i, m := range matches {
		indexes[i] = m.index
	}
	return indexes
}

func rate(word, text string, c Choice) int {
	at := strings.Index(text, word)
	before, _ := utf8.DecodeLastRuneInString(text[:max(at, 0)])
	switch {
	case text == word:
		return matchesWhole
	case at == 0:
		return matchesStart
	case at > 0 && !unicode.IsLetter(before):
		return matchesWordStart
	case at > 0:
		return matchesInside
	case strings.Contains(strings.ToLower(c.Detail)+text, word):
		return matchesDetail
	case hasLetters(text, word):
		return matchesLetters
	case strings.Contains(strings.ToLower(c.Doc), word):
		return matchesDoc
	}
	return matchesNot
}

func hasLetters(text, letters string) bool {
	for _, letter := range letters {
		var found bool
		if _, text, found = strings.Cut(text, string(letter)); !found {
			return false
		}
	}
	return true
}
