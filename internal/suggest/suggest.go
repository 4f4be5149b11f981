// Package suggest finds the name that a misspelt one most likely meant.
package suggest

import (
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

// Hint returns a clause to append to an error about word, such as
// `; did you mean "position"?`, or "" if there are no candidates.
func Hint(word string, candidates []string) string {
	best := Nearest(word, candidates)
	if best == "" {
		return ""
	}
	if w, b := fold(word), fold(best); 2*distance(w, b) > max(len(w), len(b)) {
		return fmt.Sprintf("; the nearest valid name is %q", best)
	}
	return fmt.Sprintf("; did you mean %q?", best)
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
