package lists

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// order is the sorting of a model. It is worked out when it is next needed.
type order struct {
	column     int // -1 for the order of the indexes
	descending bool
	stale      bool
	indexes    []int32 // by row
	rows       []int32 // by index
}

// Sorting returns the column that the rows are sorted by, or -1, and which way.
func (o *order) Sorting() (column int, descending bool) { return o.column, o.descending }

// Sort keeps the rows sorted by a column, or for -1 as the items were given.
func (m *Model) Sort(column int, descending bool) error {
	if column < -1 || column >= MaxColumns {
		return fmt.Errorf("a column is from 0 to %d, or -1 for none, not %d", MaxColumns-1, column)
	}
	if column != m.column || descending != m.descending {
		m.order = order{column: column, descending: descending, stale: true}
		m.announce(chosen)
	}
	return nil
}

// sorted brings the order up to date, and reports whether there is one.
func (m *Model) sorted() bool {
	if m.column >= 0 && m.stale && !m.reading {
		m.sort()
	}
	return m.column >= 0 && !m.stale
}

func (m *Model) sort() {
	column, sign := m.column, 1
	if m.descending {
		sign = -1
	}
	keys, indexes, rows := make([]sortKey, m.count), make([]int32, m.count), make([]int32, m.count)
	for i := range keys {
		item := m.Item(i)
		keys[i], indexes[i] = keyOf(item.Cell(column)), int32(i)
	}
	slices.SortFunc(indexes, func(a, b int32) int { return cmp.Or(sign*keys[a].compare(&keys[b]), int(a-b)) })
	for row, index := range indexes {
		rows[index] = int32(row)
	}
	m.indexes, m.rows, m.stale = indexes, rows, false
}

// indexAt returns the item that shows in a row, or -1.
func (m *Model) indexAt(row int) int {
	switch {
	case !m.has(row):
		return -1
	case m.sorted():
		return int(m.indexes[row])
	}
	return row
}

// rowOf returns the row that an item shows in, or -1.
func (m *Model) rowOf(index int) int {
	switch {
	case !m.has(index):
		return -1
	case m.sorted():
		return int(m.rows[index])
	}
	return index
}

// Order returns the indexes as they show, from the top.
func (m *Model) Order() []int {
	indexes := make([]int, m.count)
	for row := range indexes {
		indexes[row] = m.indexAt(row)
	}
	return indexes
}

// sortKey puts texts that start with a number first, by its value, and then the rest.
type sortKey struct {
	number float64 // infinite without one
	rest   string  // in lower case
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// digits returns where the digits that start at an offset end.
func digits(s string, at int) int {
	for at < len(s) && isDigit(s[at]) {
		at++
	}
	return at
}

func keyOf(text string) sortKey {
	text = strings.ToLower(strings.TrimSpace(text))
	start := 0
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		start = 1
	}
	end := digits(text, start)
	if end == start {
		return sortKey{math.Inf(1), text}
	}
	// With two points it is a version or an address, whose parts are whole numbers.
	if strings.HasPrefix(text[end:], ".") && strings.Count(text, ".") == 1 {
		end = digits(text, end+1)
	}
	number, _ := strconv.ParseFloat(text[:end], 64) // too many digits are infinity
	return sortKey{number, text[end:]}
}

func (k *sortKey) compare(other *sortKey) int {
	if k.number != other.number {
		return cmp.Compare(k.number, other.number)
	}
	return natural(k.rest, other.rest)
}

// natural compares texts with their runs of digits as numbers, so that "room 9" is before "room 10".
func natural(a, b string) int {
	for a != "" && b != "" {
		if !isDigit(a[0]) || !isDigit(b[0]) {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			a, b = a[1:], b[1:]
			continue
		}
		i, j := digits(a, 0), digits(b, 0)
		x, y := strings.TrimLeft(a[:i], "0"), strings.TrimLeft(b[:j], "0")
		if c := cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y)); c != 0 {
			return c
		}
		a, b = a[i:], b[j:]
	}
	return cmp.Compare(len(a), len(b))
}

// startsWith reports whether a text has a prefix, in any letter case.
func startsWith(text, prefix string) bool {
	for _, wanted := range prefix {
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 || unicode.ToLower(r) != unicode.ToLower(wanted) {
			return false
		}
		text = text[size:]
	}
	return true
}

// search returns the first enabled item from a row on, and round again, whose text has a prefix, or -1.
func (m *Model) search(row int, prefix string) int {
	for n := 0; n < m.count; n++ {
		index := m.indexAt((row + n) % m.count)
		if item := m.Item(index); !item.Disabled && startsWith(item.Text, prefix) {
			return index
		}
	}
	return -1
}

// enabled returns the first enabled item from a row on, going by a step of 1 or -1, or -1.
func (m *Model) enabled(row, step int) int {
	for ; m.has(row); row += step {
		if index := m.indexAt(row); !m.Item(index).Disabled {
			return index
		}
	}
	return -1
}
