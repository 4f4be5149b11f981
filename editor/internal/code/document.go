package code

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/gui"
)

// checkDelay is how many seconds after the last edit a text is checked.
const checkDelay = 0.5

// Document is an open text file, with its tab. It is a [core.Document].
type Document struct {
	w        *Workspace
	file     asset.ID
	language *language
	page     gui.Column
	area     gui.TextArea

	format, savedFormat format
	saved               string

	seen    string  // the text in the last frame
	wait    float32 // until it is checked, or 0
	results chan []core.Problem
	notes   []core.Problem
}

func (w *Workspace) open(file asset.ID, data []byte) (core.Document, error) {
	text, f, err := decode(file, data)
	if err != nil {
		return nil, err
	}
	w.made++
	d := &Document{w: w, file: file, language: languageOf(file), format: f, seen: text}
	d.page = gui.Add[gui.Column](w.tabs, "page"+strconv.Itoa(w.made))
	d.area = gui.Add[gui.TextArea](d.page, "text")
	d.area.SetStretch(1)
	d.area.SetCode(true)
	d.area.SetLineNumbers(true)
	d.area.SetWrap(d.language == plainText)
	d.area.SetHighlighter(d.language.highlight)
	d.area.SetText(text)
	w.c.Fail(d.area.SetFont(look.MonoFont))
	w.c.Fail(d.area.SetProperty("IndentSpaces", strconv.Itoa(indentOf(text, d.language.indent))))
	w.documents, w.stale = append(w.documents, d), true
	d.Saved()
	d.check()
	return d, nil
}

// File implements [core.Document].
func (d *Document) File() asset.ID { return d.file }

// Dirty implements [core.Document].
func (d *Document) Dirty() bool { return d.Source() != d.saved || d.format != d.savedFormat }

// Text implements [core.Document].
func (d *Document) Text() ([]byte, error) { return d.format.encode(d.Source()) }

// Saved implements [core.Document].
func (d *Document) Saved() { d.saved, d.savedFormat = d.Source(), d.format }

// Restore implements [core.Document]. The caret keeps its line.
func (d *Document) Restore(data []byte) error {
	text, f, err := decode(d.file, data)
	if err != nil {
		return err
	}
	if d.format, d.w.stale = f, true; text != d.Source() {
		line := d.area.Line()
		d.Edit(text)
		d.area.SetLine(line)
	}
	return nil
}

// Undo implements [core.Document].
func (d *Document) Undo() bool { return d.area.Undo() }

// Redo implements [core.Document].
func (d *Document) Redo() bool { return d.area.Redo() }

// Show implements [core.Document].
func (d *Document) Show(line int) {
	if line > 0 || d.w.Elsewhere == nil || !d.w.Elsewhere(d) {
		d.ShowText(line)
	}
}

// ShowText brings up its tab, at a line unless that is 0.
func (d *Document) ShowText(line int) {
	w := d.w
	w.tabs.SetVisible(true)
	w.c.Fail(w.tabs.Select(d.page.Widget))
	w.pane.Show()
	if w.turned(); line > 0 {
		d.area.SetLine(line)
	}
}

// Close implements [core.Document].
func (d *Document) Close() {
	w := d.w
	w.documents, w.stale = slices.DeleteFunc(slices.Clone(w.documents), func(other *Document) bool { return other == d }), true
	d.page.Destroy()
	w.c.SetProblems(d.problemSource())
	w.turned()
}

// Source returns the text, whose lines end in line feeds.
func (d *Document) Source() string { return d.area.Text() }

// Edit changes the text as one step to undo, which holds only the part that differs.
func (d *Document) Edit(text string) {
	old := d.Source()
	if text == old {
		return
	}
	head, tail, most := 0, 0, min(len(old), len(text))
	for head < most && old[head] == text[head] {
		head++
	}
	for head > 0 && head < len(old) && !utf8.RuneStart(old[head]) {
		head--
	}
	for head+tail < most && old[len(old)-1-tail] == text[len(text)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(old[len(old)-tail]) {
		tail--
	}
	d.selectBytes(head, len(old)-tail)
	d.area.Insert(text[head : len(text)-tail])
}

// selection returns the selected bytes.
func (d *Document) selection() (start, end int) {
	text, skip := d.Source(), d.area.SelectionStart()
	for ; skip > 0; skip-- {
		_, size := utf8.DecodeRuneInString(text[start:])
		start += size
	}
	return start, start + len(d.area.SelectedText())
}

func (d *Document) selectBytes(start, end int) {
	text := d.Source()
	from := utf8.RuneCountInString(text[:start])
	d.area.Select(from, from+utf8.RuneCountInString(text[start:end]))
}

// goTo moves the caret to a column of its line, counted from 1.
func (d *Document) goTo(column int) {
	start, _ := d.selection()
	line, _, _ := strings.Cut(d.Source()[start:], "\n")
	d.area.SetCaret(d.area.Caret() + min(max(column-1, 0), utf8.RuneCountInString(line)))
}

func (d *Document) problemSource() string { return "syntax of " + string(d.file) }

// check starts to look for syntax errors. It drops the answer of an earlier check.
func (d *Document) check() {
	results, text := make(chan []core.Problem, 1), d.Source()
	d.results, d.wait = results, 0
	go func() { results <- d.language.findMistakes(d.file, text) }()
}

func (d *Document) update(dt float32) {
	if text := d.Source(); text != d.seen {
		d.seen, d.wait, d.results, d.w.stale = text, checkDelay, nil, true
	} else if d.wait > 0 {
		if d.wait -= dt; d.wait <= 0 {
			d.check()
		}
	}
	select {
	case found := <-d.results:
		d.results, d.notes, d.w.stale = nil, nil, true
		d.area.ClearNotes()
		d.w.c.SetProblems(d.problemSource(), found...)
	default:
	}
}

// refresh brings its tab and its notes up to date.
func (d *Document) refresh(problems []core.Problem) {
	title := path.Base(strings.Replace(string(d.file), ":", "/", 1))
	if slices.ContainsFunc(d.w.documents, func(o *Document) bool { return o != d && path.Base(string(o.file)) == title }) {
		title = string(d.file)
	}
	if d.Dirty() {
		title += " *"
	}
	d.page.SetText(title)
	own := slices.DeleteFunc(slices.Clone(problems), func(p core.Problem) bool { return p.File != d.file || p.Line == 0 })
	if slices.Equal(own, d.notes) {
		return
	}
	d.notes = own
	d.area.ClearNotes()
	for _, p := range own {
		d.area.AddNote(p.Line, p.Text, colourOf(p))
	}
}
