// Package code is the editor's Script workspace, which edits every kind of text file,
// and its Problems pane.
package code

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/systems"
)

// Workspace has a tab for each open text file.
type Workspace struct {
	// Elsewhere, if set, is offered a document that is to be shown at no line in
	// particular, and reports whether another workspace has taken it.
	Elsewhere func(*Document) bool

	c         *core.Core
	s         *shell.Shell
	pane      *shell.Pane
	tabs      gui.Tabs
	empty     gui.Label
	status    gui.Label
	search    search
	problems  problems
	documents []*Document
	current   *Document // whose tab is chosen, or nil
	made      int       // counts the documents, to name their pages
	line      int       // that the status shows
	stale     bool
}

// Open adds the workspace and the Problems pane.
func Open(c *core.Core, s *shell.Shell) (*Workspace, error) {
	w := &Workspace{c: c, s: s, pane: s.Workspace("Script", "script"), stale: true}
	w.addCommands()
	tools := s.ToolRow(w.pane, "tools")
	for _, b := range [][2]string{
		{"open", "Script/Open"}, {"save", "File/Save"}, {"undo", "Edit/Undo"}, {"redo", "Edit/Redo"},
		{"search", "Script/Find"}, {"external", outsideCommand}, {"close", "File/Close"},
	} {
		s.CommandButton(tools, b[0], b[1])
	}
	w.status = gui.Add[gui.Label](tools, "status", "Hint")
	w.status.SetStretch(1)
	w.status.SetTextAlign(gui.TextRight)
	w.tabs = gui.Add[gui.Tabs](w.pane, "files")
	w.tabs.SetStretch(1)
	w.tabs.OnChanged(func(int) { w.turned() })
	w.empty = gui.Add[gui.Label](w.pane, "empty", "Hint")
	w.empty.SetText("Double-click a script or any other text file among the assets.")
	w.empty.SetTextAlign(gui.TextCenter)
	w.empty.SetStretch(1)
	w.search.build(w)
	w.pane.OnShown(w.turned)
	s.AcceptFiles(w.empty, nil, func(file asset.ID) { _ = c.Open(file, 0) }) // it shows its error

	c.Register(nil, w.open)
	c.DocumentsChanged.On(func() { w.stale = true })
	c.ProblemsChanged.On(func() { w.stale = true })
	c.App.Systems.Add(systems.FrameUpdate, "editor.code", w.update, systems.After(gui.UpdateSystem))
	return w, w.problems.build(c, s)
}

// editing reports whether a text is in view.
func (w *Workspace) editing() bool { return len(w.documents) > 0 && w.pane.Showing() }

// turned follows a change of the document that is in view.
func (w *Workspace) turned() {
	w.stale, w.current = true, nil
	page := w.tabs.Page()
	for _, d := range w.documents {
		if d.page.Widget == page {
			w.current = d
		}
	}
	if w.current != nil && w.pane.Showing() {
		w.c.SetFront(w.current)
		w.current.area.Focus()
	}
}

func (w *Workspace) update(t systems.Tick) {
	for _, d := range w.documents {
		d.update(t.RealDt)
	}
	if w.stale {
		w.stale, w.line = false, 0
		w.problems.refresh()
		for _, d := range w.documents {
			d.refresh(w.problems.rows)
		}
		none := len(w.documents) == 0
		w.tabs.SetVisible(!none)
		w.empty.SetVisible(none)
		w.status.SetVisible(!none)
		w.search.refresh()
	}
	if d, ok := w.c.Front().(*Document); ok && w.editing() && d.area.Line() != w.line {
		w.line = d.area.Line()
		w.status.SetText(fmt.Sprintf("Line %d of %d   %s   %v ", w.line, d.area.Lines(), d.language.name, d.format))
	}
}

func (w *Workspace) addCommands() {
	add := func(command core.Command, run func(*Document)) {
		if command.Enabled == nil {
			command.Enabled = w.editing
		}
		command.Run = func() error {
			if d := w.current; d != nil {
				run(d)
			}
			return nil
		}
		w.c.AddCommand(command)
	}
	w.c.AddCommand(core.Command{Path: "Script/Open", Doc: "Opens a script or another text file.", Run: func() error {
		w.s.ChooseFile("Open a text file", textExtensions, func(file asset.ID) { _ = w.c.OpenText(file, 1) }) // it shows its error
		return nil
	}})
	add(core.Command{Path: "Script/Find", Shortcut: "Ctrl+F", Separator: true}, func(d *Document) { w.search.open(d, false) })
	add(core.Command{Path: "Script/Find Next", Shortcut: "F3"}, func(*Document) { w.search.step(1) })
	add(core.Command{Path: "Script/Find Previous", Shortcut: "Shift+F3"}, func(*Document) { w.search.step(-1) })
	add(core.Command{Path: "Script/Replace", Shortcut: "Ctrl+H"}, func(d *Document) { w.search.open(d, true) })
	add(core.Command{Path: "Script/Go to Line", Shortcut: "Ctrl+G"}, w.askLine)
	add(core.Command{Path: "Script/Toggle Comment", Shortcut: "Ctrl+/", Separator: true, Enabled: func() bool {
		d := w.current
		return d != nil && w.editing() && (d.language.markup || d.language.comment != "")
	}}, (*Document).toggleComment)
	add(core.Command{Path: "Script/Wrap Lines", Shortcut: "Alt+Z", Checked: func() bool {
		d := w.current
		return d != nil && d.area.Wrap()
	}}, func(d *Document) { d.area.SetWrap(!d.area.Wrap()) })
	add(core.Command{Path: "Script/Next Tab", Shortcut: "Ctrl+Tab"}, func(*Document) {
		w.tabs.SetSelected((w.tabs.Selected() + 1) % len(w.documents))
	})
	w.addOutsideCommands()
}

var textExtensions = strings.Fields(".js .ts .go .json .toml .xml .layout .scheme .looknfeel .imageset .font .glsl .vert .frag .n2 .md .txt")

func (w *Workspace) askLine(d *Document) {
	w.s.Prompt("Go to Line", fmt.Sprintf("Line, from 1 to %d", d.area.Lines()), "", func(text string) error {
		first, second, _ := strings.Cut(strings.TrimSpace(text), ":")
		line, err := strconv.Atoi(first)
		if err != nil || line < 1 {
			return errors.New("give a line's number, such as 12, or 12:5 with a column")
		}
		column, _ := strconv.Atoi(second) // it is optional
		d.area.SetLine(line)
		d.goTo(column)
		return nil
	})
}
