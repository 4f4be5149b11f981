package edits

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

func focusedArea(t testing.TB, properties ...string) (*uitest.Kit, *Area) {
	k := newKit(t)
	w := k.Add(nil, "Area", "area", append([]string{"Area", "0 0 200 100"}, properties...)...)
	w.Focus()
	k.Step()
	return k, w.Behaviour.(*Area)
}

func numbered(lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintf(&b, "line %d%s\n", i+1, strings.Repeat(" and more", i%7))
	}
	return b.String()
}

func (a *Area) measured() (n int) {
	for _, p := range a.page.paragraphs {
		if p.measured {
			n++
		}
	}
	return n
}

// caretY returns the top of the caret's row in the widget, going by what is drawn.
func (a *Area) caretY() float32 {
	row, _, _ := a.caretRow()
	y := a.top() + float32(row.y)
	for i := a.page.top.paragraph; i < row.paragraph; i++ {
		y += float32(a.page.height(i))
	}
	if row.paragraph < a.page.top.paragraph {
		return -1
	}
	return y
}

func TestUpAndDownKeepTheirColumn(t *testing.T) {
	k, a := focusedArea(t, "Text", "12345\r\n1\r\n12345")
	play(k, &a.Field,
		"end,left,down => 12345\n1|\n12345",
		"shift+down => 12345\n1^\n1234|5",
		"down => 12345\n1\n12345|",
		"home,enter,ctrl+home,up => |12345\n1\n\n12345",
	)
}

func TestHomeAndEndKeepToAWrappedRow(t *testing.T) {
	word := strings.Repeat("m", 10)
	k, a := focusedArea(t, "Text", word+" "+word)
	play(k, &a.Field, "end,end => "+word+" |"+word, "home => |"+word+" "+word, "down,end,home => "+word+" |"+word)
	if a.caretY() == 0 {
		t.Error("the caret is on the first row")
	}
	k.ClickAt(190, 5)
	if a.Caret() != 11 || a.caretY() != 0 {
		t.Errorf("a click after the first row gave %d at a height of %v", a.Caret(), a.caretY())
	}
}

func TestCodeIsIndented(t *testing.T) {
	k, a := focusedArea(t, "Code", "true", "IndentSpaces", "2")
	play(k, &a.Field,
		"'if,enter,tab,'a,enter,'b => if\n  a\n  b|",
		"home => if\n  a\n  |b",
		"shift+tab => if\n  a\n|b",
		"shift+up,shift+up,tab => ^  if\n    a|\nb",
		"shift+tab,shift+tab => ^if\na|\nb",
	)
}

func TestBracketsAndTagsIndent(t *testing.T) {
	k, a := focusedArea(t, "Code", "true", "IndentSpaces", "2")
	play(k, &a.Field,
		"'f({,enter,'a[],left,enter => f({\n  a[\n    |\n  ]",
		"ctrl+end,enter,'} => f({\n  a[\n    \n  ]\n}|",
		"selectall,'<a>,enter,'<b/>,enter,'<c></c>,enter => <a>\n  <b/>\n  <c></c>\n  |",
		"selectall,'x<y>,enter,') => x<y>\n)|",
	)
}

func TestNotesMoveWithTheirLines(t *testing.T) {
	k, a := focusedArea(t, "Text", "one\ntwo\nthree", "LineNumbers", "true")
	a.AddNote(2, "wrong\nat some place", 0xffff0000)
	play(k, &a.Field, "ctrl+home,enter,'x => \nx|one\ntwo\nthree")
	if n := a.notes[0]; a.page.at(n.at) != 2 || n.text != "wrong" {
		t.Errorf("the note is %+v", n)
	}
	play(k, &a.Field, "selectall,delete => |")
	if a.notes[0].at != 0 {
		t.Errorf("the note is at %d, beyond the text", a.notes[0].at)
	}
}

func TestFindGoesRound(t *testing.T) {
	_, a := focusedArea(t, "Text", "İ Été\nété")
	for _, c := range []struct {
		what      string
		backwards bool
		want      string
	}{{"été", false, "İ ^Été|\nété"}, {"été", false, "İ Été\n^été|"}, {"Été", false, "İ ^Été|\nété"}, {"été", true, "İ Été\n^été|"}} {
		if !a.Find(c.what, c.backwards) || marked(&a.Field) != c.want {
			t.Errorf("%v: %q", c, marked(&a.Field))
		}
	}
	if a.Find("winter", false) {
		t.Error("found what is not there")
	}
}

func TestOnlyWhatIsSeenIsShaped(t *testing.T) {
	k, a := focusedArea(t, "Text", numbered(20_000), "LineNumbers", "true")
	a.scroller.Vert.SetPosition(a.scroller.Vert.End() / 2)
	k.Step()
	if top := a.page.top.paragraph; top < 9900 || top > 10_100 {
		t.Errorf("half way is paragraph %d", top)
	}
	before := a.page.top
	k.Scroll(a.w, 4)
	k.Scroll(a.w, -4)
	if a.page.top != before {
		t.Errorf("up and down again went from %v to %v", before, a.page.top)
	}
	a.scroller.Vert.SetPosition(a.scroller.Vert.End())
	k.Step()
	k.ClickAt(100, 98)
	if a.Line() != 20_001 || a.measured() > 60 {
		t.Errorf("the bottom is line %d, and %d paragraphs were shaped", a.Line(), a.measured())
	}
	if n := testing.AllocsPerRun(1, func() { k.Wait(1.2) }); n != 0 {
		t.Errorf("blinking allocates %v times", n)
	}
}

func TestALogFollowsItsEndUntilScrolledBack(t *testing.T) {
	k, a := focusedArea(t, "MaxLines", "50", "ReadOnly", "true")
	add := func(from, to int) {
		for i := from; i < to; i++ {
			a.AppendLine(fmt.Sprint("n", i), uint32(i))
			k.Step()
		}
	}
	add(1, 80)
	last := a.shown[len(a.shown)-1]
	if !a.atEnd || !strings.HasPrefix(a.w.Text(), "n30\n") || !slices.Equal(a.spans[last.from:last.to], []skin.Span{{Start: -1, End: 3, Colour: 79}}) {
		t.Fatalf("at the end: %v, colours %v, text %q", a.atEnd, a.spans, a.w.Text())
	}
	k.Keys("pageup")
	top := a.page.textOf(a.page.top.paragraph)
	if add(80, 90); a.page.textOf(a.page.top.paragraph) != top {
		t.Errorf("the view moved from %s to %s", top, a.page.textOf(a.page.top.paragraph))
	}
}

func TestAHighlightersStateCarriesOn(t *testing.T) {
	k, a := focusedArea(t, "Text", strings.Repeat("x\n", 500))
	calls := 0
	a.SetHighlighter(func(spans []skin.Span, line string, comment int) ([]skin.Span, int) {
		if calls++; strings.Contains(line, "#") {
			comment = 1
		}
		return append(spans, skin.Span{End: len(line), Colour: uint32(comment)}), comment
	})
	k.Keys("ctrl+end", "ctrl+home")
	k.Write("#")
	k.Keys("ctrl+end")
	calls = 0
	if k.Write("y"); a.spans[0].Colour != 1 || calls > 10 {
		t.Errorf("the end has the colours %v, after %d calls", a.spans, calls)
	}
}

func TestRandomEditsKeepEverythingInStep(t *testing.T) {
	keys := strings.Fields("left right up down shift+up shift+down ctrl+left ctrl+shift+right home shift+end pageup pagedown " +
		"backspace delete ctrl+backspace enter tab shift+tab cut paste undo redo ctrl+end")
	typed := []string{"a", " ", "中文", "אב", "e\u0301", "a long stretch of words that has to be wrapped\n\n"}
	for seed := range uint64(4) {
		original := numbered(12)
		k, a := focusedArea(t, "Text", original, "Code", "true", "WordWrap", fmt.Sprint(seed != 0))
		random := rand.New(rand.NewPCG(seed, 7))
		for range 200 {
			switch random.IntN(8) {
			case 0, 1:
				k.Write("x")
				k.Type(typed[random.IntN(len(typed))])
			case 2:
				k.Drag(random.Float32()*180, random.Float32()*100, random.Float32()*220, random.Float32()*140-20)
			case 3:
				a.SetColour(random.IntN(300), random.IntN(300), random.Uint32())
			default:
				k.Keys(keys[random.IntN(len(keys))])
			}
			k.Step()
			rows := 0
			for i, want := range strings.Split(a.w.Text(), "\n") {
				if rows += int(a.page.paragraphs[i].rows); a.page.textOf(i) != want {
					t.Fatalf("seed %d: paragraph %d is %q, want %q", seed, i, a.page.textOf(i), want)
				}
			}
			if !utf8.ValidString(a.text) || a.length != utf8.RuneCountInString(a.text) || rows != a.page.rows {
				t.Fatalf("seed %d: the counts are wrong for %q", seed, a.text)
			}
			if y := a.caretY(); y < 0 || y+float32(a.page.spacing()) > 100.5 {
				t.Fatalf("seed %d: the caret is at a height of %v", seed, y)
			}
			for i, m := range a.marks {
				if m.Start >= m.End || m.End > len(a.text) || i > 0 && a.marks[i-1].End > m.Start {
					t.Fatalf("seed %d: the colours are %v", seed, a.marks)
				}
			}
		}
		for a.Undo() {
		}
		if a.w.Text() != original {
			t.Errorf("seed %d: undoing everything left %q", seed, a.w.Text())
		}
	}
}

func TestColoursMoveWithTheText(t *testing.T) {
	k, a := focusedArea(t, "Text", "red green blue")
	a.SetColour(0, 14, 1)
	a.SetColour(4, 9, 2)
	a.Select(2, 5)
	k.Write("-")
	a.SetCaret(5)
	k.Write("ee")
	var parts []string
	for _, m := range a.marks {
		parts = append(parts, fmt.Sprint(a.text[m.Start:m.End], m.Colour))
	}
	if got := strings.Join(parts, ","); got != "re1,reeeen2, blue1" {
		t.Errorf("the colours of %q are %s", a.text, got)
	}
}

func BenchmarkArea(b *testing.B) {
	for _, lines := range []int{1000, 100_000} {
		k, a := focusedArea(b, "Area", "0 0 800 600", "Text", numbered(lines), "LineNumbers", "true")
		a.SetLine(lines / 2)
		b.Run(fmt.Sprint("scroll/", lines), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				a.Wheel(geom.V2(0, float32(i/100%2*2-1)))
				k.Step()
			}
		})
		b.Run(fmt.Sprint("type/", lines), func(b *testing.B) {
			for b.Loop() {
				k.Write("x")
				k.Keys("backspace")
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(2*b.N), "ns/key")
		})
		b.Run(fmt.Sprint("append/", lines), func(b *testing.B) {
			a.SetMaxLines(lines)
			for b.Loop() {
				a.AppendLine("a line of the log", 1)
			}
		})
	}
}

func TestALogThatIsFullDropsItsOldestLines(t *testing.T) {
	k := newKit(t)
	a := k.Add(nil, "Area", "log", "Area", "0 0 200 100", "MaxLines", "100").Behaviour.(*Area)
	a.capacity = 12
	for _, line := range []string{"一二三", "four", "five", "six"} {
		a.AppendLine(line, 0xffff0000)
		k.Step()
	}
	if got := a.w.Text(); got != "five\nsix" || len(k.Warnings) > 0 {
		t.Errorf("it has %q, with the warnings %q", got, k.Warnings)
	}
}
