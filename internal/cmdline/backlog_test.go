package cmdline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTheBacklogKeepsTheNewestInTheirTones(t *testing.T) {
	var b Backlog
	for i := range 2 * KeptLines {
		fmt.Fprintln(&b, i)
	}
	fmt.Fprint(&b, "error: a\n  at b\n")
	fmt.Fprint(&b, "warning: c\n")
	fmt.Fprint(&b, strings.Repeat("字", LongestLine))
	var got []Piece
	b.Drain(func(p Piece) { got = append(got, p) })
	want := []Piece{
		{"9999\n", Plain, false}, {"error: a\n", Failure, true}, {"  at b\n", Failure, true}, {"warning: c\n", Warning, true},
		{strings.Repeat("字", LongestLine/3) + "…\n", Plain, false},
	}
	if len(got) != KeptLines || !slices.Equal(got[KeptLines-len(want):], want) {
		t.Errorf("it kept %d pieces, which end in %.40v", len(got), got[len(got)-len(want):])
	}
}
