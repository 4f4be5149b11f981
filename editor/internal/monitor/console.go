// Package monitor has the panes that watch the game: the console and the profiler.
package monitor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/console/dropdown"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/cmdline"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/systems"
)

// keptBytes bounds the text that the console's filters choose from.
const keptBytes = 4 << 20

// console shows the log and what scripts print, and runs commands.
type console struct {
	*core.Core
	pane    *shell.Pane
	view    cmdline.View
	backlog cmdline.Backlog
	line    *cmdline.Line

	pieces []cmdline.Piece // all that could be shown, oldest first
	bytes  int
	hidden [cmdline.Tones]bool
	search string
	// The numbers of errors when the pane was last seen, and in its badge.
	seen, badge int
}

// OpenConsole adds the Console panel.
func OpenConsole(c *core.Core, s *shell.Shell) error {
	k := &console{Core: c, pane: s.Panel(shell.Bottom, "Console", "console")}
	k.backlog.Follow(c.App)
	k.addTools(s)

	v := &k.view
	v.Log = gui.Add[gui.TextArea](k.pane, "log")
	v.Log.SetReadOnly(true)
	v.Log.SetStretch(1)
	v.Log.SetMaxLines(cmdline.KeptLines)
	v.Log.On("doubleClicked", func([]any) { k.openPlace() })
	entry := s.ToolRow(k.pane, "entry")
	v.Prompt, v.Box = gui.Add[gui.Label](entry, "prompt"), gui.Add[gui.EditBox](entry, "line")
	v.Prompt.SetPadding(look.Gap, 0)
	v.Box.SetStretch(1)
	v.Box.SetPlaceholder("A command, such as help. Tab completes.")
	for _, w := range [...]gui.Widget{v.Log.Widget, v.Prompt.Widget, v.Box.Widget} {
		c.Fail(w.SetFont(look.MonoFont))
	}

	var historyFile string
	if other, err := app.Find[*dropdown.Plugin](c.App); err == nil {
		historyFile = other.HistoryFile
	}
	k.line = cmdline.NewLine(c.Console, c.Registry, v, &k.backlog, historyFile)
	k.line.Eval = k.eval
	k.line.Prompt()
	c.WorldChanged.On(k.line.Prompt)
	c.Input.Intercept(k.intercept)
	c.App.Systems.Add(systems.FrameInput, "editor.console", k.update)
	c.AddCommand(core.Command{Path: "Tools/Console Line", Shortcut: "F12", Doc: "Goes to the console's line.", Run: func() error {
		k.pane.Show()
		v.Box.Focus()
		return nil
	}})
	return v.Prompt.SetColor(cmdline.Inks[cmdline.Echo])
}

func (k *console) addTools(s *shell.Shell) {
	row := s.ToolRow(k.pane, "tools")
	s.ToolButton(row, "clear", "Clear (Ctrl+L)", k.clear)
	s.ToolSeparator(row)
	for _, f := range [...]struct {
		icon, tooltip string
		tone          cmdline.Tone
	}{{"info", "Show messages", cmdline.Plain}, {"warning", "Show warnings", cmdline.Warning}, {"error", "Show errors", cmdline.Failure}} {
		s.ToolToggle(row, f.icon, f.tooltip, func(on bool) {
			k.hidden[f.tone] = !on
			k.refill()
		}).SetChecked(true)
	}
	s.SearchBox(row, "Filter", func(text string) {
		k.search = strings.ToLower(text)
		k.refill()
	})
}

// eval makes a command that changes the edited world one step of the history.
func (k *console) eval(command string) (result string, err error) {
	run := func() error {
		j := journal.Of(k.World)
		defer j.SetSimulating(j.SetSimulating(true))
		result, err = k.line.Session.Eval(command)
		return err
	}
	if k.Mode() != core.Editing {
		defer k.WorldChanged.Emit()
		_ = run() // it is in err
		return result, err
	}
	if k.Change("Console Command", run) != nil {
		return "", nil // the error is in the log
	}
	return result, nil
}

func (k *console) intercept(e input.Raw) bool {
	if e.Kind != input.RawDown && e.Kind != input.RawRepeat || !k.view.Box.Focused() {
		return false
	}
	switch key := e.Stroke.Key; {
	case e.Ctrl && e.Control == "l":
		k.clear()
	case key == "pageup":
		k.view.Log.ScrollPages(-1)
	case key == "pagedown":
		k.view.Log.ScrollPages(1)
	default:
		return k.line.Edit(e.Stroke)
	}
	return true
}

// update leaves all in the backlog while the pane is hidden, and only counts the errors.
func (k *console) update(systems.Tick) {
	k.line.Run()
	errors := k.backlog.Counts()[cmdline.Failure]
	if k.pane.Showing() {
		k.backlog.Drain(k.add)
		k.seen = errors
	}
	if unseen := errors - k.seen; unseen != k.badge {
		if k.badge = unseen; unseen == 0 {
			k.pane.SetBadge("")
		} else {
			k.pane.SetBadge(strconv.Itoa(unseen))
		}
	}
}

func (k *console) add(p cmdline.Piece) {
	k.pieces, k.bytes = append(k.pieces, p), k.bytes+len(p.Text)
	for len(k.pieces) > cmdline.KeptLines || k.bytes > keptBytes {
		k.bytes -= len(k.pieces[0].Text)
		k.pieces[0], k.pieces = cmdline.Piece{}, k.pieces[1:]
	}
	k.show(p)
}

func (k *console) show(p cmdline.Piece) {
	if !k.hidden[p.Tone] && (k.search == "" || strings.Contains(strings.ToLower(p.Text), k.search)) {
		k.view.Print(p)
	}
}

func (k *console) refill() {
	k.view.Clear()
	for _, p := range k.pieces {
		k.show(p)
	}
	k.view.Log.ScrollToEnd()
}

func (k *console) clear() {
	k.pieces, k.bytes = nil, 0
	k.refill()
}

// openPlace opens the file that the line with the caret names, if it names one.
func (k *console) openPlace() {
	lines, at := slices.Collect(strings.Lines(k.view.Log.Text())), k.view.Log.Line()
	if at < 1 || at > len(lines) {
		return
	}
	if problem := k.ProblemOf(strings.TrimSpace(lines[at-1])); problem.File != "" {
		_ = k.Open(problem.File, problem.Line) // it is shown
	}
}
