package lists

import (
	"strings"
	"unicode/utf8"
)

// searchPause is how many seconds without typing start a new search.
const searchPause = 1

// walk returns the enabled item that a key leads to from another, or -1 if there is none
// that way. known is false for a key that does not move.
func (m *Model) walk(key string, from, page int) (to int, known bool) {
	row, last := m.rowOf(from), m.count-1
	var step int
	switch key {
	case "up":
		row, step = row-1, -1
	case "down":
		row, step = row+1, 1
	case "pageup", "previous":
		row, step = max(row-page, 0), -1
	case "pagedown", "next":
		row, step = min(row+page, last), 1
	case "home":
		row, step = 0, 1
	case "end":
		row, step = last, -1
	default:
		return -1, false
	}
	if key == "up" && from < 0 {
		row, step = 0, 1
	}
	if to = m.enabled(row, step); to < 0 && key != "up" && key != "down" {
		to = m.enabled(row, -step)
	}
	return to, true
}

// typeAhead collects the letters that are typed to find an item.
type typeAhead struct {
	typed string
	until float64
}

func (t *typeAhead) active(now float64) bool { return t.typed != "" && now < t.until }

// find adds a text, and returns the item to go to from another, or -1.
func (t *typeAhead) find(m *Model, from int, text string) int {
	now := m.owner.Context().Now()
	if !t.active(now) {
		t.typed = ""
	}
	if t.typed == "" && strings.TrimSpace(text) == "" {
		return -1
	}
	t.typed, t.until = t.typed+text, now+searchPause
	row := m.rowOf(from)
	// One letter, however often, steps through the items that start with it. Digits
	// are not taken so, or 11 could never be typed.
	_, size := utf8.DecodeRuneInString(t.typed)
	if first := t.typed[:size]; t.typed == first || strings.Trim(t.typed, first) == "" && !isDigit(first[0]) {
		return m.search(row+1, first)
	}
	return m.search(max(row, 0), t.typed)
}
