package shell

import (
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// ToolRow adds a row for tool buttons and a search field, spaced as all others are.
func (s *Shell) ToolRow(parent gui.Handle, name string) gui.Row {
	row := gui.Add[gui.Row](parent, name, look.BarType)
	look.SetBackground(row.Widget, look.Panel)
	row.SetSpacing(2)
	for _, d := range s.docks[:centre] {
		if d != nil && strings.HasPrefix(row.Path(), d.pages.Path()+"/") {
			row.SetPadding(0, 0) // a panel has its own
		}
	}
	return row
}

// ToolButton adds a flat button with an icon. It is named after the icon.
func (s *Shell) ToolButton(parent gui.Handle, icon, tooltip string, run func()) gui.Button {
	b := add[gui.Button](s, parent, icon, "FlatButton")
	s.core.Fail(b.SetImage(look.Icon(icon)))
	b.SetTooltip(tooltip)
	b.OnClicked(run)
	return b
}

// ToolToggle adds a flat button that stays down.
func (s *Shell) ToolToggle(parent gui.Handle, icon, tooltip string, changed func(on bool)) gui.CheckBox {
	b := add[gui.CheckBox](s, parent, icon, look.ToolType)
	s.core.Fail(b.SetImage(look.Icon(icon)))
	b.SetTooltip(tooltip)
	b.OnChanged(changed)
	return b
}

// CommandButton adds a tool button that runs one of core's commands. It has the command's
// name and shortcut as its tooltip, and follows its enabled and checked states.
func (s *Shell) CommandButton(parent gui.Handle, icon, command string) gui.Button {
	b := add[gui.CheckBox](s, parent, icon, look.ToolType)
	s.core.Fail(b.SetImage(look.Icon(icon)))
	b.OnClicked(func() { s.run(command) })
	s.menus.follow(follower{path: command, button: b})
	return b.Button
}

// ToolSeparator adds a line between two groups of tools.
func (s *Shell) ToolSeparator(parent gui.Handle) {
	add[gui.Widget](s, parent, "line", "VerticalSeparator").SetMargin(0, 3, 0, 3)
}

// SearchBox adds a field named "search" that stretches, and tells of each change to its text.
func (s *Shell) SearchBox(parent gui.Handle, placeholder string, changed func(text string)) gui.EditBox {
	box := add[gui.EditBox](s, parent, "search")
	box.SetPlaceholder(placeholder)
	box.SetStretch(1)
	box.SetMinSize(geom.V2(40, 0))
	box.OnChanged(changed)
	return box
}

// ContextMenu adds a context menu of core's commands, with "" for a line. More items can be added to it.
func (s *Shell) ContextMenu(parent gui.Handle, commands ...string) gui.Menu {
	menu := add[gui.Menu](s, parent, "menu")
	menu.SetContext(true)
	for _, command := range commands {
		if command == "" {
			menu.AddSeparator()
		} else {
			s.addItem(menu.MenuList, command)
		}
	}
	return menu
}
