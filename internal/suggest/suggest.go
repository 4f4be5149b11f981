// Package suggest finds the name that a misspelt one most likely meant.
package suggest

import (
	"cmp"
	"fmt"
	"strings"
)

// longest bounds the work that one absurd name can cause.
const longest = 64

// Nearest returns the candidate closest to word, ignoring letter case, or ""
// if there are none. Of equally close candidates it returns the first in
// alphabetical order.
func Nearest(word string, candidates []string) string {
	best, bestCost := "", 0
	w := fold(word)
	for _, c := range candidates {
		cost := distance(w, fold(c))
		if best == "" || cost < bestCost || cost == bestCost && c < best {
			best, bestCost = c, cost
		}
	}
	return best
}

// Likely returns the candidate that word most likely meant, or "" if all are far off.
func Likely(word string, candidates []string) string {
	best, bestRank, bestCost := "", unlike, 0
	w := fold(word)
	for _, c := range candidates {
		name := fold(c)
		cost := distance(w, name)
		rank := likeness(w, name, cost)
		if rank != unlike && cmp.Or(rank-bestRank, cost-bestCost, strings.Compare(c, best)) < 0 {
			best, bestRank, bestCost = c, rank, cost
		}
	}
	return best
}

// The ways in which a name can be like a word, the most telling first.
const (
	begins = iota
	slip
	holds
	resembles
	heldBy
	unlike
)

func likeness(word, name []rune, cost int) int {
	const telling = 3 // fewer letters are in too many names
	w, n := string(word), string(name)
	switch {
	case cost == 0 || len(word) >= telling && strings.HasPrefix(n, w):
		return begins
	case cost <= max(len(word)/4, 1) && len(word) >= telling:
		return slip
	case len(word) >= telling && strings.Contains(n, w):
		return holds
	case 2*cost <= max(len(word), len(name)):
		return resembles
	case len(name) >= telling && strings.Contains(w, n):
		return heldBy
	}
	return unlike
}

// Hint returns a clause to append to an error about word, such as
// `; did you mean "position"?`, or "" if no candidate is [Likely].
func Hint(word string, candidates []string) string {
	if best := Likely(word, candidates); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// HintOrList is [Hint], but names the candidates if none is likely.
func HintOrList(word string, candidates []string) string {
	if hint := Hint(word, candidates); hint != "" || len(candidates) == 0 {
		return hint
	}
	return fmt.Sprintf("; there are %.400s", strings.Join(candidates, ", "))
}

// Then joins a hint, which may be "", and a clause that lists the valid names.
// The hint comes first, since the list may be long.
func Then(hint, list string) string {
	if hint == "" {
		return ": " + list
	}
	return hint + " " + strings.ToUpper(list[:1]) + list[1:]
}

// Distance counts the slips of typing between two words, ignoring letter case.
func Distance(a, b string) int { return distance(fold(a), fold(b)) }

func fold(s string) []rune {
	r := []rune(strings.ToLower(s[:min(len(s), 4*longest)]))
	return r[:min(len(r), longest)]
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	var rows [3][longest + 1]int
	for i := 0; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		for j := 0; j <= len(b); j++ {
			if i == 0 || j == 0 {
				row[j] = i + j
				continue
			}
			row[j] = above[j-1]
			if a[i-1] != b[j-1] {
				row[j] = 1 + min(above[j-1], above[j], row[j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
