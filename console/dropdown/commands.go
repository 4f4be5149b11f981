package dropdown

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/carina-engine/carina/console"
)

// say prints on lines of its own.
func (p *Plugin) say(text string, tone tone) { p.backlog.add(text+"\n", tone, true) }

func (p *Plugin) promptText() string {
	if p.begun != "" {
		return "..."
	}
	return p.app.Registry.Describe(p.session.Cursor().Current()) + ">"
}

func (p *Plugin) prompt() {
	if p.view.alive() {
		p.view.prompt.SetText(p.promptText())
	}
}

// enter queues the line, since keys may come at the start of a tick, where no command can run.
func (p *Plugin) enter() {
	line := p.view.line.Text()
	p.view.line.SetText("")
	p.view.log.ScrollToEnd()
	p.entered = append(p.entered, line)
	if err := p.history.add(line); err != nil {
		p.say("warning: the history is not saved: "+err.Error(), warning)
	}
}

// paste enters all but the last of several lines. They stay out of the history.
func (p *Plugin) paste(text string) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	line, last := p.view.line, len(lines)-1
	line.Insert(lines[0])
	lines[0] = line.Text()
	line.SetText(lines[last])
	p.view.log.ScrollToEnd()
	p.entered = append(p.entered, lines[:last]...)
}

// run takes a line, and runs the command if that is then complete.
func (p *Plugin) run(line string) {
	defer p.prompt()
	p.say(p.promptText()+" "+line, echo)
	command := p.begun + line
	if p.begun = ""; len(command) <= console.MaxLine && console.Incomplete(command+"\n") {
		p.begun = command + "\n"
		return
	} else if console.Blank(command) {
		return
	}
	p.answer(p.session.Eval(command))
	p.session.Then(p.answer)
}

func (p *Plugin) answer(result string, err error) {
	if err != nil {
		p.say("error: "+err.Error(), failure)
	} else if result != "" {
		p.say(result, plain)
	}
}

// complete extends the word before the caret as far as is certain, and lists the choices if that is no further.
func (p *Plugin) complete() {
	line := p.view.line
	caret := line.Caret()
	before := string([]rune(line.Text())[:caret])
	head, candidates := p.session.Complete(before)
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
	p.say(p.promptText()+" "+before, echo)
	p.say(strings.TrimSpace(list.String()), faint)
	p.view.log.ScrollToEnd()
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
