// Package cmdline is what consoles on the screen share: a log in colours, and a line with
// a history and completion.
package cmdline

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/registry"
)

// A Line takes the commands that are typed into a [View].
type Line struct {
	View    *View
	Backlog *Backlog
	Session *console.Session
	// Eval runs a command. It is the Session's at first.
	Eval func(command string) (string, error)

	registry *registry.Registry
	history  history
	begun    string   // the lines of a command that is not complete
	entered  []string // lines that wait for Run
}

// NewLine returns a line with a session of its own, which prints to a backlog. A file,
// unless that is empty, keeps its history from one run to the next.
func NewLine(c *console.Plugin, r *registry.Registry, v *View, b *Backlog, historyFile string) *Line {
	l := &Line{View: v, Backlog: b, Session: c.NewSession(), registry: r}
	l.Session.Out, l.Session.Viewer, l.Eval = b, true, l.Session.Eval
	l.history.load(historyFile)
	return l
}

// Run runs the lines that have been entered. Call it between ticks.
func (l *Line) Run() {
	lines := l.entered
	l.entered = nil
	for _, line := range lines {
		l.run(line)
	}
}

func (l *Line) promptText() string {
	if l.begun != "" {
		return "..."
	}
	return l.registry.Describe(l.Session.Cursor().Current()) + ">"
}

// Prompt shows the current object before the line.
func (l *Line) Prompt() {
	if l.View.Alive() {
		l.View.Prompt.SetText(l.promptText())
	}
}

// enter queues the line, since keys may come at the start of a tick, where no command can run.
func (l *Line) enter() {
	line := l.View.Box.Text()
	l.View.Box.SetText("")
	l.View.Log.ScrollToEnd()
	l.entered = append(l.entered, line)
	if err := l.history.add(line); err != nil {
		l.Backlog.Say("warning: the history is not saved: "+err.Error(), Warning)
	}
}

// paste enters all but the last of several lines. They stay out of the history.
func (l *Line) paste(text string) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	line, last := l.View.Box, len(lines)-1
	line.Insert(lines[0])
	lines[0] = line.Text()
	line.SetText(lines[last])
	l.View.Log.ScrollToEnd()
	l.entered = append(l.entered, lines[:last]...)
}

// run takes a line, and runs the command if that is then complete.
func (l *Line) run(line string) {
	defer l.Prompt()
	l.Backlog.Say(l.promptText()+" "+line, Echo)
	command := l.begun + line
	if l.begun = ""; len(command) <= console.MaxLine && consolex.Incomplete(command+"\n") {
		l.begun = command + "\n"
		return
	} else if consolex.Blank(command) {
		return
	}
	l.answer(l.Eval(command))
	l.Session.Then(l.answer)
}

func (l *Line) answer(result string, err error) {
	if err != nil {
		l.Backlog.Say("error: "+err.Error(), Failure)
	} else if result != "" {
		l.Backlog.Say(result, Plain)
	}
}

// complete extends the word before the caret as far as is certain, and lists the choices if that is no further.
func (l *Line) complete() {
	line := l.View.Box
	caret := line.Caret()
	before := string([]rune(line.Text())[:caret])
	head, candidates := l.Session.Complete(before)
	if len(candidates) == 0 {
		return
	}
	if common := commonStart(candidates); len(head+common) > len(before) || len(candidates) == 1 {
		line.Select(utf8.RuneCountInString(head), caret)
		line.Insert(common)
		return
	}
	// What all of them have up to a slash or a dot need not be repeated.
	known := strings.LastIndexAny(commonStart(candidates), "/.") + 1
	const most = 200
	var list strings.Builder
	for _, candidate := range candidates[:min(len(candidates), most)] {
		list.WriteString(candidate[min(known, len(candidate)):] + "  ")
	}
	if more := len(candidates) - most; more > 0 {
		fmt.Fprintf(&list, "and %d more", more)
	}
	l.Backlog.Say(l.promptText()+" "+before, Echo)
	l.Backlog.Say(strings.TrimSpace(list.String()), Faint)
	l.View.Log.ScrollToEnd()
}

// commonStart returns the start of the first word that all have, in any letter case.
func commonStart(words []string) string {
	common := words[0]
	for _, word := range words[1:] {
		for len(word) < len(common) || !strings.EqualFold(word[:len(common)], common) {
			_, size := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-size]
		}
	}
	return common
}

// Edit does what a line of a console does and an edit box does not, and reports whether
// the stroke was such.
func (l *Line) Edit(s input.Stroke) bool {
	switch line := l.View.Box; {
	case s.Key == "enter":
		l.enter()
	case s.Key == "tab":
		l.complete()
	case s.Key == "up":
		line.SetText(l.history.step(1, line.Text()))
	case s.Key == "down":
		line.SetText(l.history.step(-1, line.Text()))
	case s.Key == "copy" && line.SelectedText() == "":
		line.SetText("")
		l.begun, l.history.back = "", 0
		l.Prompt()
	case s.Key == "paste" && strings.Contains(strings.TrimRight(s.Text, "\r\n"), "\n"):
		l.paste(s.Text)
	default:
		return false
	}
	return true
}
