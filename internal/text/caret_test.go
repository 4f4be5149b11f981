package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTheCaretStandsWhereThePrefixEnds(t *testing.T) {
	var s Shaper
	const sample = "mill\t1 x "
	line := &s.Layout(Request{Text: sample, Cells: true, Width: 100}).Lines[0]
	for at := range len(sample) + 1 {
		want := s.Layout(Request{Text: sample[:at]}).Width
		if got := line.X(at); got != want || line.Offset(want+0.01) != at {
			t.Errorf("offset %d is at %v, want %v; a click there gives %d", at, got, want, line.Offset(want+0.01))
		}
	}
}

func TestCellsFollowTheOrderOfReading(t *testing.T) {
	var s Shaper
	line := &s.Layout(Request{Text: "ab אבג c", Cells: true}).Lines[0]
	var starts []int32
	for _, c := range line.Cells {
		starts = append(starts, c.Start)
	}
	if want := []int32{0, 1, 2, 7, 5, 3, 9, 10}; !slices.Equal(starts, want) {
		t.Fatalf("cells start at %v, want %v", starts, want)
	}
	var edges []float32
	for left, right := range line.Stretches(1, 5) { // "b א"
		edges = append(edges, left, right)
	}
	c := line.Cells
	if want := []float32{c[1].Left, c[2].Right, c[5].Left, c[5].Right}; !slices.Equal(edges, want) {
		t.Errorf("the selection covers %v, want %v", edges, want)
	}
	if line.X(5) != c[5].Left || line.Offset(c[5].Right-0.01) != 3 {
		t.Error("the first Hebrew letter does not run from right to left")
	}
}

func TestCellsCoverAnyTextOnceAndAgreeWithTheSteps(t *testing.T) {
	pieces := []string{"a", "fi", " ", "\t", "e\u0301", "中", "אב", "لا", "12", "🇫🇷", "👩\u200d👧", "\n", "-"}
	var s Shaper
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var b strings.Builder
		for range random.IntN(14) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		sample, at := b.String(), 0
		for _, line := range s.Layout(Request{Text: sample, Cells: true, Width: float32(random.IntN(3) * 4)}).Lines {
			cells := slices.SortedFunc(slices.Values(line.Cells), func(a, b Cell) int { return int(a.Start - b.Start) })
			if line.Start == at+1 && sample[at] == '\n' {
				at++
			}
			for _, c := range cells {
				if int(c.Start) != at || int(c.End) != Next(sample, at) || Previous(sample, int(c.End)) != at || c.Right < c.Left {
					t.Fatalf("%q: the cell at %d is %+v", sample, at, c)
				}
				at = int(c.End)
			}
			if line.End != at {
				t.Fatalf("%q: a line ends at %d, and its cells at %d", sample, line.End, at)
			}
		}
		if at != len(sample) {
			t.Fatalf("%q: the cells end at %d", sample, at)
		}
	}
}

func TestWords(t *testing.T) {
	const sample = "let a_1 = 你好，x  \n  y"
	var forwards, backwards []string
	for at := 0; at < len(sample); at = NextWord(sample, at) {
		forwards = append(forwards, sample[at:NextWord(sample, at)])
	}
	for at := len(sample); at > 0; at = PreviousWord(sample, at) {
		backwards = slices.Insert(backwards, 0, sample[PreviousWord(sample, at):at])
	}
	if got := strings.Join(forwards, "|"); got != "let| a_1| =| 你好|，|x|  |\n|  y" {
		t.Errorf("forwards: %q", got)
	}
	if got := strings.Join(backwards, "|"); got != "let |a_1 |= |你好|，|x  |\n|  |y" {
		t.Errorf("backwards: %q", got)
	}
	if start, end := WordAt(sample, 5); sample[start:end] != "a_1" {
		t.Errorf("the word at 5 is %q", sample[start:end])
	}
}
