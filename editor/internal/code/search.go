package code

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
)

// mostTinted is how many matches are coloured.
const mostTinted = 2000

// search is the bar that finds and replaces.
type search struct {
	w                     *Workspace
	bar, replacing        gui.Row
	what, with            gui.EditBox
	count                 gui.Label
	exact, words, pattern gui.CheckBox

	// The matches, with their groups, are those of an expression in a document's text.
	in         *Document
	text       string
	expression *regexp.Regexp
	matches    [][]int
}

func (s *search) build(w *Workspace) {
	s.w, s.bar, s.replacing = w, w.s.ToolRow(w.pane, "find"), w.s.ToolRow(w.pane, "replace")
	s.what = w.s.SearchBox(s.bar, "Find", func(string) { s.step(0) })
	s.what.OnAccepted(func(string) { s.step(1) })
	s.count = gui.Add[gui.Label](s.bar, "count", "Hint")
	w.s.ToolButton(s.bar, "up", "Previous match (Shift+F3)", func() { s.step(-1) })
	w.s.ToolButton(s.bar, "down", "Next match (F3)", func() { s.step(1) })
	option := func(name, text, tooltip string) gui.CheckBox {
		box := gui.Add[gui.CheckBox](s.bar, name)
		box.SetText(text)
		box.SetMargin(look.Gap, 0, look.Gap, 0)
		box.SetTooltip(tooltip)
		box.OnChanged(func(bool) { s.step(0) })
		return box
	}
	s.exact = option("case", "Case", "Tell capitals from small letters")
	s.words = option("words", "Words", "Find only whole words")
	s.pattern = option("pattern", "Pattern", "Find a regular expression. A replacement can use its groups as $1, $2 and so on.")
	w.s.ToolButton(s.bar, "close", "Close (Escape)", s.close)

	s.with = gui.Add[gui.EditBox](s.replacing, "with")
	s.with.SetPlaceholder("Replace with")
	s.with.SetStretch(1)
	s.with.OnAccepted(func(string) { s.replaceOne() })
	button := func(name, text string, run func()) {
		b := gui.Add[gui.Button](s.replacing, name)
		b.SetText(text)
		b.OnClicked(run)
	}
	button("one", "Replace", s.replaceOne)
	button("all", "Replace All", s.replaceAll)
	s.bar.SetVisible(false)
	s.replacing.SetVisible(false)
	w.c.Input.Intercept(s.key)
}

// key takes the keys that the fields would use otherwise.
func (s *search) key(e input.Raw) bool {
	if e.Kind != input.RawDown || !s.w.pane.Focused() {
		return false
	}
	switch {
	case e.Control == "escape" && s.w.tabs.Focused() && !s.bar.Showing():
		// The text keeps the keyboard.
	case e.Control == "escape" && s.bar.Showing():
		s.close()
	case e.Stroke.Key == "enter" && e.Shift && s.what.Focused():
		s.step(-1)
	default:
		return false
	}
	return true
}

func (s *search) open(d *Document, replace bool) {
	if selected := d.area.SelectedText(); selected != "" && !strings.Contains(selected, "\n") && !s.pattern.Checked() {
		s.what.SetText(selected)
	}
	s.bar.SetVisible(true)
	s.replacing.SetVisible(replace)
	s.what.SelectAll()
	s.what.Focus()
	s.refresh()
}

func (s *search) close() {
	s.bar.SetVisible(false)
	s.replacing.SetVisible(false)
	s.refresh()
	s.w.turned()
}

// refresh follows the text and the options while the bar shows.
func (s *search) refresh() {
	if s.in != nil {
		s.in.area.ClearTints()
	}
	if s.in = nil; !s.bar.Visible() || !s.find() {
		return
	}
	index, done := 0, 0
	for _, m := range s.matches[:min(len(s.matches), mostTinted)] {
		start := index + len([]rune(s.text[done:m[0]]))
		index, done = start+len([]rune(s.text[m[0]:m[1]])), m[1]
		s.in.area.Tint(start, index, look.Good)
	}
	s.report()
}

// find lists the matches, and reports whether there is anything to look for.
func (s *search) find() bool {
	source, d := s.what.Text(), s.w.current
	if s.count.SetText(""); source == "" || d == nil {
		return false
	}
	if !s.pattern.Checked() {
		source = regexp.QuoteMeta(source)
	}
	flags := "(?mi)"
	if s.exact.Checked() {
		flags = "(?m)"
	}
	var err error
	if s.expression, err = regexp.Compile(flags + source); err != nil {
		s.count.SetText("Not a valid pattern")
		return false
	}
	s.in, s.text = d, d.Source()
	s.matches = slices.DeleteFunc(s.expression.FindAllStringSubmatchIndex(s.text, -1), func(m []int) bool {
		inWord := func(at int) bool { return at > 0 && at < len(s.text) && wordLength(s.text[at-1:at+1], "") == 2 }
		return m[0] == m[1] || s.words.Checked() && (inWord(m[0]) || inWord(m[1]))
	})
	return true
}

// selected returns the index of the match that is selected, or else of the next.
func (s *search) selected() (index int, is bool) {
	start, end := s.in.selection()
	index, is = slices.BinarySearchFunc(s.matches, start, func(m []int, at int) int { return m[0] - at })
	return index, is && s.matches[index][1] == end
}

func (s *search) report() {
	switch i, is := s.selected(); {
	case len(s.matches) == 0:
		s.count.SetText("No matches")
	case is:
		s.count.SetText(fmt.Sprintf("%d of %d", i+1, len(s.matches)))
	default:
		s.count.SetText(fmt.Sprintf("%d found", len(s.matches)))
	}
}

// step selects the match after the selected one or before it, or with 0 the first from there.
func (s *search) step(by int) {
	if s.w.stale = true; !s.find() || len(s.matches) == 0 {
		return
	}
	i, is := s.selected()
	if is || by < 0 {
		i += by
	}
	m := s.matches[(i+len(s.matches))%len(s.matches)]
	s.in.selectBytes(m[0], m[1])
}

func (s *search) replacement(m []int) string {
	if s.pattern.Checked() {
		return string(s.expression.ExpandString(nil, s.with.Text(), s.text, m))
	}
	return s.with.Text()
}

func (s *search) replaceOne() {
	if !s.find() {
		return
	}
	if i, is := s.selected(); is {
		s.in.area.Insert(s.replacement(s.matches[i]))
	}
	s.step(0)
}

func (s *search) replaceAll() {
	if !s.find() {
		return
	}
	var out strings.Builder
	done := 0
	for _, m := range s.matches {
		out.WriteString(s.text[done:m[0]] + s.replacement(m))
		if done = m[1]; out.Len()+len(s.text)-done > maxSize {
			s.w.c.Fail(fmt.Errorf("%s would grow beyond the limit of %d MiB, so nothing was replaced", s.in.file, maxSize>>20))
			return
		}
	}
	s.in.Edit(out.String() + s.text[done:])
	s.w.c.Say(fmt.Sprintf("Replaced %d in %s", len(s.matches), s.in.file))
}
