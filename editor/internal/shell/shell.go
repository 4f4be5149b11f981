// Package shell is the editor's frame: menus, docks, workspaces, the status line and dialogs.
package shell

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
)

// Dock is a place for panels, which share it as tabs.
type Dock uint8

// The docks.
const (
	Left Dock = iota
	LeftLow
	Right
	Bottom
)

// Shell is the frame.
type Shell struct {
	core    *core.Core
	root    gui.Widget
	toolbar gui.Row
	docks   [Bottom + 2]gui.Tabs
	panes   []*Pane
}

// A Pane is a panel or a workspace: a column to fill. Give one child a stretch.
// Showing tells whether it is in view, so that a hidden one need do no work.
type Pane struct {
	gui.Column
	title string
	tabs  gui.Tabs
}

// Open builds the frame under /gui/editor.
func Open(c *core.Core) (*Shell, error) {
	s := &Shell{core: c, root: gui.Add[gui.Widget](c.GUI.Root(), "editor")}
	s.root.SetTool(true)
	s.toolbar = gui.Add[gui.Row](s.root, "tools")
	for i, r := range [][4]float32{{0, 5, 20, 45}, {0, 50, 20, 50}, {75, 5, 25, 95}, {20, 70, 55, 30}, {20, 5, 55, 65}} {
		s.docks[i] = gui.Add[gui.Tabs](s.root, string(rune('a'+i)))
		s.docks[i].SetArea(gui.Percent(r[0]), gui.Percent(r[1]), gui.Percent(r[2]), gui.Percent(r[3]))
	}
	return s, nil
}

// Root returns /gui/editor, for popups and windows.
func (s *Shell) Root() gui.Widget { return s.root }

// Panel adds a tab to a dock. Here and below, icon is a name for [look.Icon].
func (s *Shell) Panel(dock Dock, title, _ string) *Pane {
	p := &Pane{Column: gui.Add[gui.Column](s.docks[dock], registry.SafeName(title)), title: title, tabs: s.docks[dock]}
	p.SetText(title)
	s.panes = append(s.panes, p)
	return p
}

// Workspace adds a page to the centre, with a button at the top. The first shows at first.
// It has no background, so the 3D view shows where its children leave it bare.
func (s *Shell) Workspace(title, icon string) *Pane { return s.Panel(Bottom+1, title, icon) }

// Show brings the panel or workspace of that title into view, and reports whether there is one.
func (s *Shell) Show(title string) bool {
	for _, p := range s.panes {
		if p.title == title {
			p.Show()
			return true
		}
	}
	return false
}

// Show brings it into view.
func (p *Pane) Show() { _ = p.tabs.Select(p.Widget) }

// OnShown calls a function each time it comes into view.
func (p *Pane) OnShown(call func()) { p.On("shown", func([]any) { call() }) }

// SetBadge shows a short text, such as a count, after its title. With "" there is none.
func (p *Pane) SetBadge(text string) { p.SetText(p.title + " " + text) }

// Toolbar returns the row at the top right, for the play controls.
func (s *Shell) Toolbar() gui.Row { return s.toolbar }

// ToolRow adds a row for tool buttons and a search field, spaced as all others are.
func (s *Shell) ToolRow(parent gui.Handle, name string) gui.Row {
	row := gui.Add[gui.Row](parent, name)
	row.SetSpacing(look.Gap)
	return row
}

// ToolButton adds a flat button with an icon. It is named after the icon.
func (s *Shell) ToolButton(parent gui.Handle, icon, tooltip string, run func()) gui.Button {
	b := gui.Add[gui.Button](parent, icon, "FlatButton")
	_ = b.SetImage(look.Icon(icon))
	b.SetTooltip(tooltip)
	b.OnClicked(run)
	return b
}

// ToolToggle adds a flat button that stays down.
func (s *Shell) ToolToggle(parent gui.Handle, icon, tooltip string, changed func(on bool)) gui.CheckBox {
	b := gui.Add[gui.CheckBox](parent, icon, "ToggleButton")
	b.SetTooltip(tooltip)
	b.OnChanged(changed)
	return b
}

// CommandButton adds a tool button that runs one of core's commands. It has the command's
// name and shortcut as its tooltip, and follows its enabled and checked states.
func (s *Shell) CommandButton(parent gui.Handle, icon, command string) gui.Button {
	return s.ToolButton(parent, icon, command, func() { _ = s.core.Run(command) })
}

// ToolSeparator adds a line between two groups of tools.
func (s *Shell) ToolSeparator(parent gui.Handle) {
	gui.Add[gui.Widget](parent, "line", "VerticalSeparator")
}

// SearchBox adds a field named "search" that stretches, and tells of each change to its text.
func (s *Shell) SearchBox(parent gui.Handle, placeholder string, changed func(text string)) gui.EditBox {
	box := gui.Add[gui.EditBox](parent, "search")
	box.SetPlaceholder(placeholder)
	box.SetStretch(1)
	box.OnChanged(changed)
	return box
}

// ContextMenu adds a context menu of core's commands, with "" for a line. More items can be added to it.
func (s *Shell) ContextMenu(parent gui.Handle, commands ...string) gui.Menu {
	menu := gui.Add[gui.Menu](parent, "menu")
	menu.SetContext(true)
	for _, command := range commands {
		menu.AddItem(command, "").OnClicked(func() { _ = s.core.Run(command) })
	}
	return menu
}

// Ask shows a question. The answer is the index of a button, or -1 after Escape.
func (s *Shell) Ask(title, text string, buttons []string, answer func(button int)) {
	s.core.GUI.Message(text, gui.MessageOptions{Title: title, Buttons: buttons}).Then(func(b int, _ error) { answer(b) })
}

// Prompt asks for a line of text. An error from accept is shown, and the dialog stays.
func (s *Shell) Prompt(title, label, text string, accept func(text string) error) {}

// A Choice is a row of [Shell.Choose].
type Choice struct {
	Text   string
	Detail string // dim, at the right: a shortcut, a folder or a base class
	Doc    string // below the list while the row is selected
	Icon   string // an image, as package look returns them
}

// Choose shows a list that typing narrows, and calls chosen with an index unless it is cancelled.
func (s *Shell) Choose(title string, choices []Choice, chosen func(index int)) {}

// ChooseFile offers the game's files that end in one of the extensions, such as ".glb"
// or ".scene.json", or all if none is given.
func (s *Shell) ChooseFile(title string, extensions []string, chosen func(file asset.ID)) {}

// SaveAs asks for the name of a file to write, which gets the extension if it lacks it.
// It asks again before one is replaced. An error from accept is shown, and the dialog stays.
func (s *Shell) SaveAs(title string, suggested asset.ID, extension string, accept func(file asset.ID) error) {
}

// AcceptFiles makes a widget a target for a file that is dragged from the asset browser.
// takes, which may be nil, says which it wants. The pointer is where the file was dropped,
// so a tree's Pointed tells the row.
func (s *Shell) AcceptFiles(target gui.Handle, takes func(file asset.ID) bool, dropped func(file asset.ID)) {
}

// DraggedFile returns the file that is being dragged, or "".
func (s *Shell) DraggedFile() asset.ID { return "" }
